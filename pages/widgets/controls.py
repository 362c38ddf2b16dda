"""Widgets tied to the workspace. It holds the truth, so they cannot drift from what is applied."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from metrics.expressions import parse_number
from metrics.language import gettext
from metrics.report.numerals import exact, exact_percent

from ..work import typed
from ..work.typed import Changes
from ..work.workspace import Workspace
from . import views


def bound(space: Workspace, setting: str, tag: str = "", **also: Any) -> dict[str, Any]:
    """A picker's key and callback. The key changes with the setting, which resets the widget to it."""
    key = f"{setting}:{space.revision}:{getattr(space.settings, setting)}:{tag}"
    return {"key": key, "on_change": lambda: space.request(**{setting: st.session_state[key]} | also)}


def field(
    space: Workspace, name: str, label: str, applied: str, changes: Callable[[str], Changes], **options: Any
) -> None:
    """A text field that applies when it is left. What it refuses stays in it, above the reason."""
    key, refused = f"{name}:{space.revision}:{applied}", space.refusals.get(name)
    with st.container(width=options.pop("width", "stretch"), gap="xsmall"):
        st.text_input(
            label,
            refused.typed if refused else applied,
            key=key,
            on_change=lambda: space.enter(name, st.session_state[key], changes),
            **options,
        )
        refusal(space, name, changes)


def form(space: Workspace, name: str, label: str, start: str, button: str, changes: Callable[[str], Changes]) -> None:
    """A text field that applies with a button."""
    key = f"{name}:{space.revision}"
    with st.form(name, border=False), st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.text_input(label, start, key=key)
        st.form_submit_button(button, on_click=lambda: space.enter(name, st.session_state[key], changes))
    refusal(space, name, changes)


def refusal(space: Workspace, name: str, changes: Callable[[str], Changes]) -> None:
    if refused := space.refusals.get(name):
        views.say(refused.text, "refusal")
        with st.container(horizontal=True) if refused.choices else st.empty():
            for choice in refused.choices:
                st.button(choice, f"{name}:{choice}", on_click=space.enter, args=(name, choice, changes))


def setting(space: Workspace, label: str, name: str, *, in_percent: bool = False, **options: Any) -> None:
    value = getattr(space.settings, name)
    shown = (exact_percent if in_percent else exact)(value) if value and not isinstance(value, str) else value or ""

    def changes(text: str) -> Changes:
        return {name: typed.percent(text, name) if in_percent and text.strip() else text.strip() or None}

    field(space, name, label, shown, changes, **options)


def model_threshold(space: Workspace, label: str, model: str, applied: float, **options: Any) -> None:
    def changes(text: str) -> Changes:
        earlier = {own.model: own.threshold for own in space.settings.model_thresholds}
        return {"model_thresholds": earlier | {model: parse_number(text, "model_thresholds")}}

    field(space, f"{label}:{model}", label, exact(applied), changes, **options)


def choice(
    space: Workspace,
    label: str,
    setting: str,
    choices: Iterable[str | None],
    chosen: str | None,
    also: dict[str, Any] | None = None,
    tag: str = "",
    **options: Any,
) -> None:
    choices = list(choices)
    index = choices.index(chosen) if chosen in choices else None
    options.setdefault("placeholder", gettext("Choose one"))
    st.selectbox(label, choices, index, **options, **bound(space, setting, f"{tag}:{chosen}", **(also or {})))
