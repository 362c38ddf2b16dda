"""The only ways in which users' text reaches a page. Streamlit's own labels and messages would read it as Markdown."""

import hashlib
import html
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal

import streamlit as st

from metrics.export import assets, views
from metrics.report.model import Block

from ..server import routes


def say(text: str, tone: Literal["said", "notice", "problem"] = "said") -> None:
    role = ' role="alert"' if tone == "problem" else ""
    st.html(f'<p class="mr-said mr-{tone}"{role}>{html.escape(text)}</p>')


def heading(title: str, detail: str = "") -> None:
    st.html(f'<h1 class="mr-page-title">{html.escape(title)}</h1><p class="mr-page-detail">{html.escape(detail)}</p>')


def plain_label(text: str) -> str:
    """For a label of Streamlit's own. Markdown takes any ASCII punctuation literally after a backslash."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


@cache
def _component() -> Any:
    script = assets.text("panel/panel.js") + assets.text("panel/component.js")
    return st.components.v2.component(
        "modelready", html='<div class="mr"></div>\n', css=assets.styles(), js=script, isolate_styles=False
    )


def show(
    view: str, key: str, on_message: Callable[[str, str], None] | None = None, *, stamp: str = "", reports: bool = False
) -> None:
    """Mount a view. `on_message` gets a kind and a value: a clicked link or, if it `reports`, the slider's release."""
    stamp = stamp or hashlib.sha256(view.encode()).hexdigest()

    def received() -> None:
        message = st.session_state[key].get("message")
        if on_message and message and message.get("stamp") == stamp:
            on_message(str(message.get("kind")), str(message.get("value")))

    data = {"view": view, "stamp": stamp, "reports": reports, "plotly": routes.plotly_path()}
    _component()(key=key, data=data, on_message_change=received)


def blocks(items: Sequence[Block], key: str) -> None:
    show(views.of_blocks(items), key)
