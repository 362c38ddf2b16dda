"""The only ways in which users' text reaches a page. Streamlit's own labels and messages would read it as Markdown."""

import hashlib
import html
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Literal

import streamlit as st

from metrics.export import assets, views
from metrics.language import gettext
from metrics.report.model import Block

from ..server import routes
from ..work.workspace import LivePanel


def say(text: str, tone: Literal["said", "notice", "problem", "refusal"] = "said") -> None:
    role = ' role="alert"' if tone in ("problem", "refusal") else ""
    st.html(f'<p class="mr-said mr-{tone}"{role}>{html.escape(text)}</p>')


def heading(title: str, detail: str = "") -> None:
    st.html(f'<h1 class="mr-page-title">{html.escape(title)}</h1><p class="mr-page-detail">{html.escape(detail)}</p>')


def plain_label(text: str) -> str:
    """For a label of Streamlit's own. Markdown takes punctuation literally after a backslash."""
    return re.sub(r"([!#$&(-+\-/:<->@\[-`{-~]|\.(?!\d))", r"\\\1", text)


@cache
def _component() -> Any:
    script = assets.script() + assets.text("panel/component.js")
    return st.components.v2.component(
        "modelready", html='<div class="mr"></div>\n', css=assets.styles(), js=script, isolate_styles=False
    )


def _mount(view: str, key: str, stamp: str, data: dict[str, Any], **callbacks: Callable[[], None]) -> None:
    _component()(key=key, data={"view": view, "stamp": stamp, "plotly": routes.plotly_path(), **data}, **callbacks)


def show(view: str, key: str, on_link: Callable[[str], None] | None = None, leaves_to: str = "") -> None:
    """A presented view follows the link `leaves_to` when it ends."""

    def clicked() -> None:
        if on_link and (link := st.session_state[key].get("link")):
            on_link(str(link))

    data = {"links": on_link is not None, "leaves_to": leaves_to}
    _mount(view, key, hashlib.sha256(view.encode()).hexdigest(), data, on_link_change=clicked)


def live(panel: LivePanel, key: str, hear: Callable[[Mapping[str, Any]], None]) -> None:
    """The panel whose slider and boxes speak to Python."""
    refusal = None
    if refused := panel.refusal:
        text = gettext("{problem} The figures are still at {setting}.", problem=refused.text, setting=panel.at)
        refusal = {"text": text, "typed": refused.typed}
    state = {"topic": panel.topic, "live": {"at": panel.at, "heard": panel.heard, "refusal": refusal}}
    _mount(panel.view, key, panel.stamp, state, on_said_change=lambda: hear(st.session_state[key].get("said") or {}))


def blocks(items: Sequence[Block], key: str) -> None:
    show(views.of_blocks(items), key)
