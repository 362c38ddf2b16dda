"""The page on which a model is evaluated. Classification and regression share it."""

from contextlib import nullcontext

import streamlit as st

from metrics.judging.evaluation import Evaluation
from metrics.language import gettext
from metrics.report import snapshot
from metrics.report.audience import Audience
from metrics.report.model import rows_read
from metrics.report.sections import data

from ..work.workspace import Workspace
from . import judging, mapping, session, sharing, tabs, uploads, views


def show(page: str, title: str, invitation: str) -> None:
    session.require_analyst()
    if (space := session.desk().spaces[page]).step.dataset is None:
        _empty(page, space, title, invitation)
        return
    top = st.container()
    with top, st.spinner(gettext("Reading and evaluating"), show_time=True):
        space.settle()
    if space.question or (evaluation := space.evaluation) is None:
        with top:
            mapping.question(page, space)
        return
    _carry_to_its_page(page, space, evaluation)
    with top:
        _header(page, space, evaluation)
        if space.message:
            views.say(*space.message)
        _turning_round(space, evaluation)
    views.live(space.panel, f"panel:{page}", space.hear)
    _overruling(space, evaluation)
    tabs.show(page, space, evaluation)


def _turning_round(space: Workspace, evaluation: Evaluation) -> None:
    if any(found.code == "wrong_way" and found.facts["has_scores"] for found in evaluation.cautions):
        is_reversed = space.settings.direction == "lower"
        label = (
            gettext("Higher scores mean positive")
            if is_reversed
            else gettext("Lower scores mean positive: turn it round")
        )
        change = {"direction": None if is_reversed else "lower", "threshold": None, "model_thresholds": None}
        st.button(label, "turn", on_click=space.request, kwargs=change, type="primary")


def _overruling(space: Workspace, evaluation: Evaluation) -> None:
    """Only the analyst knows whether a column's groups are a sample of future ones, or all that there will be."""
    declared, column = space.settings.independent, evaluation.widening_column
    with st.container(horizontal=True) if column or declared else nullcontext():
        if column:
            is_grouped = evaluation.dependence.link is not None
            label = (
                gettext("Don't widen the ranges for “{column}”", column=column)
                if is_grouped
                else gettext("The rows are not copies")
            )
            hint = gettext(
                "Right if future cases will come from these same groups. The report will say that you chose this."
            )
            change = {"independent": (*declared, column)}
            st.button(views.plain_label(label), "overrule", hint, space.request, kwargs=change)
        if declared:
            st.button(
                gettext("Allow for alike rows again"),
                on_click=space.request,
                kwargs={"independent": None},
                type="tertiary",
            )


def _empty(page: str, space: Workspace, title: str, invitation: str) -> None:
    with st.container(key="narrow"):
        st.title(title)
        st.markdown(invitation)
        if files := space.step.files:
            views.say(
                gettext(
                    "{files} had to be cleared from memory. Your settings are kept: drop the file again.", files=files
                ),
                "notice",
            )
        if space.step.follows:
            views.say(
                gettext(
                    "Drop the new data. It will be judged with the settings of “{title}”.", title=space.step.follows
                ),
                "notice",
            )
        with st.container(horizontal=True):
            if space.previous:
                st.button(gettext("Undo"), on_click=space.undo)
            if space.can_redo:
                st.button(gettext("Redo"), on_click=space.redo)
        if uploads.predictions(page):
            st.rerun()
        uploads.file_help(page)
        st.header(gettext("Or try a sample"))
        uploads.sample_cards(page)


def _carry_to_its_page(page: str, space: Workspace, evaluation: Evaluation) -> None:
    home = evaluation.task.page
    if home != page:
        session.desk().spaces[home].take_over(space)
        session.go(home)


def _header(page: str, space: Workspace, evaluation: Evaluation) -> None:
    predictions = evaluation.predictions
    details = [
        rows_read(predictions.used_count, predictions.skipped_count),
        *([gettext("{count:,} cases", count=evaluation.sample.cases)] if predictions.count_column else []),
        *(f"{role}: {name}" for role, name in data.mapping(evaluation)),
        *data.filters(evaluation, Audience()),
        *data.totals(evaluation),
        *(gettext("{name} has gaps and is not compared", name=name) for name in predictions.left_out),
    ]
    slider = evaluation.lead.slider
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="stretch", key="title"):
            title = space.step.about.get("title") or snapshot.default_title(evaluation)
            views.heading(title, " · ".join(details))
        with st.container(horizontal=True, width="content", gap="xsmall"):
            if space.can_redo:
                st.button(gettext("Redo"), on_click=space.redo, type="tertiary")
            st.button(gettext("Undo"), on_click=space.undo, type="tertiary", disabled=space.previous is None)
            with st.popover(gettext("Targets"), type="secondary" if evaluation.targets else "primary", key="targets"):
                judging.targets(space, evaluation)
            if slider and slider.holding:
                with st.popover(gettext("Tolerance"), key="tolerance"):
                    judging.tolerance(space, slider)
            elif slider and (offers := evaluation.task.goal_offers(evaluation)):
                with st.popover(gettext("Suggest a threshold"), key="suggest"):
                    judging.threshold(space, offers)
            if predictions.is_one_against_rest:
                st.button(
                    gettext("All labels") if predictions.labels else gettext("All classes"),
                    on_click=space.request,
                    kwargs={"task": None, "positive": None},
                )
            if st.button(gettext("Change")):
                mapping.dialog(page, space)
            if st.button(gettext("Save")):
                sharing.save_dialog(space, evaluation)
            if st.button(gettext("Export")):
                sharing.export_dialog(space, evaluation)
