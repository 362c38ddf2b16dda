"""A tab speaks one language for as long as it is open. The switch reloads it, and the work is kept."""

import html
import json
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec
from urllib.parse import urlencode

import streamlit as st

from metrics import language
from metrics.export import assets
from metrics.language import gettext

from ..server import languages

P = ParamSpec("P")


def chosen() -> str:
    return st.session_state.setdefault("language", languages.of(st.context.cookies, [st.context.locale or ""]))


def dialog(title: str, **options: Any) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """As `st.dialog`, whose reruns do not pass through the page."""

    def decorate(body: Callable[P, None]) -> Callable[P, None]:
        @wraps(body)
        def spoken(*arguments: P.args, **keywords: P.kwargs) -> None:
            with language.using(chosen()):
                body(*arguments, **keywords)

        return lambda *arguments, **keywords: st.dialog(gettext(title), **options)(spoken)(*arguments, **keywords)

    return decorate


def switch() -> None:
    """Plain links, so that the page loads afresh."""
    links = (
        f'<a lang="{code}" href="?{html.escape(urlencode({**st.query_params, languages.PARAMETER: code}))}">'
        f"{html.escape(language.own_name(code))}</a>"
        for code in language.available()
        if code != chosen()
    )
    st.html(f'<div class="mr-languages">{"".join(links)}</div>')


def reword_streamlit() -> None:
    """Its own few words have no catalogue, so a style sheet paints ours over them."""
    if chosen() == language.ENGLISH:
        return
    words = {"upload": gettext("Upload"), "skip": gettext("Skip to the content")}
    variables = "".join(f"--mr-{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in words.items())
    st.html(f"<style>:root {{ {variables} }} {assets.text('translated.css')}</style>")
    st.html(f"<script>document.documentElement.lang = {json.dumps(chosen())}</script>", unsafe_allow_javascript=True)
