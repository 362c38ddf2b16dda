"""What each metric means, and how it misleads."""

import streamlit as st

from metrics.report import guide
from metrics.settings import Task

from .widgets import views

_TASKS: dict[Task, str] = {"binary": "Two classes", "multiclass": "Several classes", "regression": "Regression"}


def show() -> None:
    views.heading(
        "Metric guide", "Every figure comes with a 95% range: what the true value could be, given only this many rows."
    )
    for task, tab in zip(_TASKS, st.tabs(list(_TASKS.values())), strict=True):
        with tab:
            views.blocks(guide.blocks(task), f"guide:{task}")
