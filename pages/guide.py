"""What each metric means, and how it misleads."""

import streamlit as st

from metrics.language import gettext
from metrics.report import guide
from metrics.tasks.catalogue import TASKS

from .widgets import views


def show() -> None:
    views.heading(
        gettext("Metric guide"),
        gettext("Every figure comes with a 95% range: what the true value could be, given only this many rows."),
    )
    for task, tab in zip(TASKS.values(), st.tabs([gettext(task.name) for task in TASKS.values()]), strict=True):
        with tab:
            views.blocks(guide.blocks(task), f"guide:{task.key}")
