"""How a file is read: the questions that it raises, and the dialog that changes the guesses."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from metrics.errors import InputError, Question
from metrics.reading import features
from metrics.reading.dataset import Dataset
from metrics.reading.roles import weighting
from metrics.reading.tables import delimited
from metrics.reading.tables.table import Table
from metrics.report.sections.data import first_rows
from metrics.settings import ALL_COLUMNS, Reading, Settings
from metrics.tasks.catalogue import TASKS

from . import problems, uploads, views, workspace
from .workspace import Workspace


def _table(space: Workspace) -> Table | None:
    try:
        return space.dataset.tables(space.settings.reading)[0][0]
    except InputError:
        return None


def question(page: str, space: Workspace) -> None:
    """In place of the results, while something stops the file from being read."""
    problem = space.question
    views.heading(", ".join(source.name for source in space.dataset.sources))
    if isinstance(problem, Question):
        views.say(problem.question, "notice")
        key = f"answer:{space.revision}:{problem.question}"

        def answered() -> None:
            space.request(**problem.answers.get(st.session_state[key], {}))

        st.selectbox("Your answer", list(problem.answers), None, key=key, on_change=answered, width=460)
    elif problem:
        problems.show(problem)
    with st.container(horizontal=True):
        if space.evaluation:
            st.button("Undo the change", on_click=space.undo)
        elif space.replaced:
            st.button("Back to the previous file", on_click=workspace.put, args=(page, space.replaced))
        if st.button("Change how it is read"):
            dialog(page, space)
        if space.evaluation is None and space.settings != Settings():
            st.button("Forget the settings", on_click=workspace.start, args=(page, space.dataset, Settings()))
    if problem and "actuals" in problem.options:
        _actuals_uploader(page, space)
    if uploads.predictions(page, "Or drop another file"):
        st.rerun()
    if table := _table(space):
        views.blocks([first_rows(table)], "preview")


def _actuals_uploader(page: str, space: Workspace) -> None:
    if found := uploads.files("Add a file of actual values, to join on an id", "actuals", many=False):
        workspace.start(page, Dataset(space.dataset.sources, found[0]), space.settings.changed(actual=None))
        st.rerun()


@st.dialog("Data and columns", width="medium")
def dialog(page: str, space: Workspace) -> None:
    columns, rows, files = st.tabs(["Columns", "Rows and format", "Files"])
    settings, table, changes = space.settings, _table(space), dict[str, Any]()

    def pick(
        label: str, setting: str, choices: Sequence[str], shown: Any = None, *, many: bool = False, **options: Any
    ) -> Any:
        """Only what the user alters becomes a setting; the rest is still guessed."""
        shown = getattr(settings, setting) or shown
        if many:
            shown = [name for name in shown or () if name in choices]
            value: Any = st.multiselect(label, choices, shown, placeholder="Guess", **options)
        else:
            shown = shown if shown in choices else None
            value = st.selectbox(
                label,
                [None, *choices],
                [None, *choices].index(shown),
                options.pop("format_func", lambda name: name or "Automatic"),
                **options,
            )
        if value != shown:
            changes[setting] = value
        return value

    found = space.evaluation.predictions if space.evaluation and not space.question else None
    names = list(table.columns) if table else []
    with columns:
        task = pick(
            "Task",
            "task",
            list(TASKS),
            found and found.task.key,
            format_func=lambda key: TASKS[key].name if key else "Automatic",
        )
        actual = pick(
            "Actual values", "actual", names, found and list(dict.fromkeys(found.actual_columns.values())), many=True
        )
        pick(
            "Predictions",
            "predicted",
            names,
            found and list(dict.fromkeys(c for cs in found.predicted_columns.values() for c in cs)),
            many=True,
            help="Choose several to compare models.",
        )
        if table and actual and (task is None or TASKS[task].has_classes) and table.spellings(actual[0]) <= 2000:
            label = "Positive class" if _takes_positive(task) else "One class against the rest"
            pick(
                label,
                "positive",
                table.classes(actual[0]).names,
                found and found.positive,
                format_func=lambda name: name or ("Automatic" if _takes_positive(task) else "No"),
            )
        pick("Date", "time", names, found and found.time_column)
        left, right = st.columns(2)
        for place, role, column, hint in (
            (left, "weight", found and found.weight_column, "How much each row matters, as in a stratified sample."),
            (right, "count", found and found.count_column, "How many identical cases each row stands for."),
        ):
            with place:
                pick(problems.LABELS[role], role, [weighting.NONE, *names], column, help=hint)
    with rows:
        if table:
            _filters(table, settings, changes)
        left, right = st.columns(2)
        with left:
            pick(
                "Text encoding",
                "encoding",
                [*dict.fromkeys([*delimited.ENCODINGS, *filter(None, [settings.encoding])])],
                accept_new_options=True,
            )
            pick("Decimal mark", "decimal", ["point", "comma"])
            pick("Order of day and month", "date_order", ["day-first", "month-first"])
            if sheets := space.dataset.sheets:
                pick("Sheet", "sheet", sheets)
        with right:
            pick("Id of a case", "id", names)
            pick("Column that names the model", "model_column", names)
            pick(problems.LABELS["independent"], "independent", [ALL_COLUMNS, *names], many=True)
            pick("Scores are", "scores", ["probability", "confidence"])
            pick("Flag scores", "rule", ["at-or-above", "above"])
    with files:
        kept = settings.changed(
            **dict.fromkeys(Reading.__struct_fields__)
            | {"positive": settings.positive, "amount": settings.amount, "model": None, "model_thresholds": None}
        )
        keeps = st.checkbox("Keep the targets, costs and slider for the new file", value=bool(settings.targets))
        if uploads.predictions(page, "Replace the data", kept if keeps else None):
            st.rerun()
        _actuals_uploader(page, space)
        if rivals := uploads.files("Add another model's file, to compare", "rivals"):
            workspace.start(
                page,
                Dataset([*space.dataset.sources, *rivals], space.dataset.actuals),
                settings.changed(predicted=None, model=None),
            )
            st.rerun()
    if st.button("Apply", type="primary"):
        space.request(**_consistent(changes, found.task.key if found else None))
        st.rerun()


def _takes_positive(task: str | None) -> bool:
    return task is None or "positive" in TASKS[task].options


def _consistent(changes: dict[str, Any], task: str | None) -> dict[str, Any]:
    """Drop choices that the changed ones make meaningless."""
    if changes.get("positive") and not _takes_positive(changes.get("task", task)):
        return changes | {"task": "binary"}
    if "actual" in changes or ("task" in changes and not (changes["task"] and _takes_positive(changes["task"]))):
        return {"positive": None} | changes
    return changes


def _filters(table: Table, settings: Settings, changes: dict[str, Any]) -> None:
    chosen = [condition.text for condition in settings.where]
    where = st.multiselect(
        "Keep only rows where",
        [*dict.fromkeys([*chosen, *features.filter_choices(table)])],
        chosen,
        accept_new_options=True,
        placeholder="Choose, or type one such as amount>=100",
    )
    if where != chosen:
        changes["where"] = where
