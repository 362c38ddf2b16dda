"""Widgets tied to one setting each. The workspace holds the truth, so they cannot drift from what is applied."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from metrics.report.numerals import exact_percent

from .workspace import Workspace


def bound(
    workspace: Workspace, setting: str, convert: Callable[[Any], Any] = lambda value: value, tag: str = "", **also: Any
) -> dict[str, Any]:
    """A widget's key and callback. The key changes with the setting, which resets the widget to it."""
    key = f"{setting}:{workspace.revision}:{getattr(workspace.settings, setting)}:{tag}"
    return {"key": key, "on_change": lambda: workspace.request(**{setting: convert(st.session_state[key])}, **also)}


def number(
    workspace: Workspace, label: str, setting: str, *, whole: bool = False, percent: bool = False, **options: Any
) -> None:
    value, zero = getattr(workspace.settings, setting), 0 if whole else 0.0
    tied = bound(workspace, setting, lambda typed: f"{typed}%" if percent and typed else typed or None)
    # Only a field that starts empty can be emptied again, so the value goes in through the state.
    st.session_state.setdefault(tied["key"], (float(exact_percent(value)) if percent else value) if value else None)
    st.number_input(label, zero, value=None, step=zero + 1, format="%d" if whole else "%g", **options, **tied)


def text(workspace: Workspace, label: str, setting: str, **options: Any) -> None:
    st.text_input(
        label,
        str(getattr(workspace.settings, setting) or ""),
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
