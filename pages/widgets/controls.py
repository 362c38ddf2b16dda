"""Widgets tied to one setting each. The workspace holds the truth, so they cannot drift from what is applied."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from .workspace import Workspace


def bound(
    workspace: Workspace, setting: str, convert: Callable[[Any], Any] = lambda value: value, tag: str = "", **also: Any
) -> dict[str, Any]:
    """A widget's key and callback. The key changes with the setting, which resets the widget to it."""
    key = f"{setting}:{workspace.revision}:{getattr(workspace.settings, setting)}:{tag}"
    return {"key": key, "on_change": lambda: workspace.request(**{setting: convert(st.session_state[key])}, **also)}


def number(workspace: Workspace, label: str, setting: str, *, whole: bool = False, **options: Any) -> None:
    value, zero = getattr(workspace.settings, setting), 0 if whole else 0.0
    shown = value if whole or value else None
    st.number_input(
        label, zero, value=shown, step=zero + 1, format="%d" if whole else "%g", **options, **bound(workspace, setting)
    )


def text(workspace: Workspace, label: str, setting: str, **options: Any) -> None:
    st.text_input(
        label,
        getattr(workspace.settings, setting) or "",
        **options,
        **bound(workspace, setting, lambda value: value.strip() or None),
    )


def choice(
    workspace: Workspace,
    label: str,
    setting: str,
    choices: Iterable[str | None],
    chosen: str | None,
    also: dict[str, Any] | None = None,
    **options: Any,
) -> None:
    choices = list(choices)
    index = choices.index(chosen) if chosen in choices else None
    st.selectbox(label, choices, index, **options, **bound(workspace, setting, **(also or {})))
