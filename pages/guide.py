"""What each metric means, and how it misleads."""

import streamlit as st

from metrics.report import guide
from metrics.report.sentences import TASKS

from .widgets import views


def show() -> None:
    views.heading(
        "Metric guide", "Every figure comes with a 95% range: what the true value could be, given only this many rows."
    )
    for task, tab in zip(TASKS, st.tabs(list(TASKS.values())), strict=True):
        with tab:
            views.blocks(guide.blocks(task), f"guide:{task}")
