"""How a file is read: the questions that it raises, and the dialog that changes the guesses."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from metrics.errors import InputError, Question
from metrics.language import N_, gettext
from metrics.reading import features
from metrics.reading.dataset import Dataset
from metrics.reading.roles.weighting import NONE
from metrics.reading.tables import delimited
from metrics.reading.tables.table import Table
from metrics.settings import ALL_COLUMNS, worded
from metrics.tasks.catalogue import TASKS

from ..work.labels import label_of
from ..work.workspace import Workspace
from . import controls, preview, problems, session, speech, uploads, views

_NONE_OF_THESE = N_("None of these: add a file of actual values")


def _table(space: Workspace) -> Table | None:
    """That of the file in question, or else of the first."""
    names = [source.name for source in space.dataset.sources]
    about = space.question.source if space.question else None
    try:
        return space.dataset.tables(space.settings.reading)[names.index(about) if about in names else 0][0]
    except InputError:
        return None


def question(page: str, space: Workspace) -> None:
    """In place of the results, while something stops the file from being read."""
    views.heading(", ".join(source.name for source in space.dataset.sources))
    _problem(space, "question")
    if table := _table(space):
        preview.show(space, table, "question")
    with st.container(horizontal=True):
        if previous := space.previous:
            is_same = previous.dataset is space.dataset
            st.button(
                gettext("Undo the change") if is_same else gettext("Back to the previous file"), on_click=space.undo
            )
        if st.button(gettext("Change how it is read")):
            dialog(page, space)
    if uploads.predictions(
        page, gettext("Or drop another file"), None if space.step.is_fitted else space.settings, place="question"
    ):
        st.rerun()


def _problem(space: Workspace, place: str) -> None:
    problem, answer = space.question, None
    if isinstance(problem, Question):
        views.say(problem.question, "notice")
        key, examples = f"{place}:answer:{space.revision}:{problem.question}", problem.examples
        answer = st.selectbox(
            gettext("Your answer"),
            [*problem.answers, *([gettext(_NONE_OF_THESE)] if examples or "actuals" in problem.options else [])],
            None,
            lambda choice: f"{choice}  ·  {examples[choice]}" if examples.get(choice) else worded(choice),
            key,
            on_change=lambda: space.request(**problem.answers.get(st.session_state[key], {})),
            placeholder=gettext("Choose one"),
            width=520,
        )
    elif problem:
        problems.show(problem)
    if answer == gettext(_NONE_OF_THESE) or (
        problem and not isinstance(problem, Question) and "actuals" in problem.options
    ):
        _actuals_uploader(space, place)


def _actuals_uploader(space: Workspace, place: str) -> None:
    if found := uploads.files(gettext("Add a file of actual values, to join on an id"), f"{place}:actuals", many=False):
        space.open(Dataset(space.dataset.sources, found[0]), space.settings.changed(actual=None))
        st.rerun()


@speech.dialog(N_("Data and columns"), width="large", on_dismiss="rerun")
def dialog(page: str, space: Workspace) -> None:
    """Each change applies at once."""
    session.require_analyst()
    with st.spinner(gettext("Reading and evaluating")):
        space.settle()
    _problem(space, "dialog")
    if space.message and not space.question:
        views.say(*space.message)
    table, (columns, rows, files) = (
        _table(space),
        st.tabs([gettext("Columns"), gettext("Rows and format"), gettext("Files")]),
    )
    with columns:
        if table:
            preview.show(space, table, "dialog")
        _task_and_class(space, table)
    with rows:
        _rows_and_format(space, table)
    with files:
        _files(page, space)
    if st.button(gettext("Done"), type="primary"):
        st.rerun()


def _pick(space: Workspace, setting: str, choices: Sequence[str], guessed: str | None = None, **options: Any) -> None:
    chosen = getattr(space.settings, setting) or guessed
    offered = list(dict.fromkeys([None, *choices, *filter(None, [chosen])]))
    options.setdefault("format_func", lambda name: worded(name) if name else gettext("Automatic"))
    controls.choice(
        space, options.pop("label", label_of(setting)), setting, offered, chosen, tag="dialog", width=240, **options
    )


def _task_and_class(space: Workspace, table: Table | None) -> None:
    found = space.evaluation.predictions if space.evaluation and not space.question else None
    task = TASKS.get(space.settings.task or (found.task.key if found else ""))
    actual = next(iter(found.actual_columns.values() if found else space.settings.actual), None)
    with st.container(horizontal=True):
        _pick(
            space,
            "task",
            list(TASKS),
            task.key if task else None,
            format_func=lambda key: gettext(TASKS[key].name if key else N_("Automatic")),
            also={"positive": None},
        )
        if table and actual in table.columns and (not task or task.has_classes) and table.spellings(actual) <= 2000:
            names, positive = (found and found.labels) or table.classes(actual).names, found.positive if found else None
            if not task or "positive" in task.options:
                _pick(space, "positive", names, positive, format_func=lambda name: name or gettext("Automatic"))
                controls.setting(
                    space, label_of("positive_name"), "positive_name", placeholder=gettext("Optional"), max_chars=40
                )
            else:
                label = gettext("One class against the rest")
                _pick(
                    space,
                    "positive",
                    names,
                    label=label,
                    format_func=lambda name: name or gettext("No"),
                    also={"task": None},
                )
        if task and "direction" in task.options:
            afresh = dict.fromkeys(("threshold", "model_thresholds"))
            _pick(space, "direction", ["higher", "lower"], "higher", also=afresh)
            if space.settings.baseline:
                _pick(space, "baseline_direction", ["higher", "lower"], also={"model_thresholds": None})
        if task and "lower" in task.options and table:
            _range(space, table, found.range_columns.get(next(iter(found.models))) if found else None)
        if space.settings.actual or space.settings.predicted:
            forget = dict.fromkeys(("actual", "predicted", "positive", "flagged_as", "scores", "task"))
            st.button(gettext("Guess the columns again"), on_click=space.request, kwargs=forget, type="tertiary")


def _range(space: Workspace, table: Table, used: tuple[str, str] | None) -> None:
    """Both ends are chosen at once, since one alone means nothing."""
    key = f"range:{space.revision}:{used}"

    def chosen() -> None:
        if len(ends := st.session_state[key]) != 1:
            lower, upper = ends or (NONE, NONE)
            space.request(lower=lower, upper=upper, level=space.settings.level if ends else None)

    numeric = [name for name in list(table.columns)[:200] if table.is_numeric(name)]
    label = gettext("Each prediction's range: low end, then high end")
    st.multiselect(
        label,
        numeric,
        used,
        key=key,
        on_change=chosen,
        max_selections=2,
        placeholder=gettext("None"),
        select_all=False,
        width=340,
    )
    if used:
        controls.setting(
            space, label_of("level"), "level", in_percent=True, placeholder=gettext("As the names say"), width=220
        )


def _rows_and_format(space: Workspace, table: Table | None) -> None:
    settings = space.settings
    if table:
        chosen = [condition.text for condition in settings.where]
        st.multiselect(
            label_of("where"),
            [*dict.fromkeys([*chosen, *features.filter_choices(table)])],
            chosen,
            accept_new_options=True,
            placeholder=gettext("Choose, or type one such as amount>=100"),
            select_all=False,
            **controls.bound(space, "where"),
        )
        offered = list(dict.fromkeys([ALL_COLUMNS, *table.columns, *settings.independent]))
        label = label_of("independent")
        st.multiselect(
            label,
            offered,
            settings.independent,
            worded,
            placeholder=gettext("None"),
            select_all=False,
            **controls.bound(space, "independent"),
        )
    with st.container(horizontal=True):
        _pick(space, "encoding", delimited.ENCODINGS, accept_new_options=True)
        _pick(space, "decimal", ["point", "comma"])
        _pick(space, "date_order", ["day-first", "month-first"])
        if space.dataset.sheets:
            _pick(space, "sheet", space.dataset.sheets)
        _pick(space, "scores", ["probability", "confidence", "raw"])
        _pick(space, "rule", ["at-or-above", "above"])


def _files(page: str, space: Workspace) -> None:
    settings = space.settings
    keeps = st.checkbox(
        gettext("Keep the targets, costs and slider for the new file"), value=bool(space.settings_to_keep.targets)
    )
    if uploads.predictions(
        page, gettext("Replace the data"), space.settings_to_keep if keeps else None, place="dialog"
    ):
        st.rerun()
    _actuals_uploader(space, "files")
    if rivals := uploads.files(gettext("Add another model's file, to compare"), "rivals"):
        dataset = Dataset([*space.dataset.sources, *rivals], space.dataset.actuals)
        space.open(dataset, settings.changed(model=None))
        st.rerun()
