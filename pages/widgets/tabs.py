"""The tabs under the live panel. Only the open one is computed."""

from functools import partial

import streamlit as st

from metrics.errors import InputError, Question
from metrics.export import views as markup
from metrics.expressions import Filter
from metrics.judging.evaluation import Evaluation
from metrics.language import gettext
from metrics.reading import features, forecasts
from metrics.report import outline
from metrics.report.audience import Audience
from metrics.report.numerals import exact
from metrics.report.wording import Wording
from metrics.settings import worded

from ..work import typed
from ..work.labels import label_of
from ..work.workspace import Workspace
from . import controls, judging, problems, views


def show(page: str, space: Workspace, evaluation: Evaluation) -> None:
    specs = outline.sections(evaluation, Audience(), offers_empty=True)
    titles = [gettext(spec.title) for spec in specs]
    for spec, tab in zip(specs, st.tabs(titles, key=f"tabs:{page}", on_change="rerun"), strict=True):
        if not tab.open:
            continue
        with tab:
            if spec.key in _CONTROLS:
                _CONTROLS[spec.key](space, evaluation)
            cached = space.cache
            try:
                if spec.key not in cached:
                    with st.spinner(gettext("Computing")):
                        cached[spec.key] = markup.of_blocks(spec.blocks(evaluation, Wording.of(evaluation)))
                views.show(cached[spec.key], f"tab:{page}")
            except Question as problem:
                views.say(problem.question, "notice")
                for answer, changes in problem.answers.items():
                    st.button(
                        worded(answer), on_click=space.request, kwargs=dict(changes)
                    )  # only day-first or month-first
            except InputError as problem:
                problems.show(problem)


def _metric(space: Workspace, evaluation: Evaluation) -> None:
    offered = evaluation.part_metrics
    controls.choice(
        space,
        gettext("Metric"),
        "metric",
        offered,
        evaluation.focus.key,
        format_func=lambda key: gettext(offered[key].name),
        width=240,
    )


def _segments(space: Workspace, evaluation: Evaluation) -> None:
    predictions = evaluation.predictions
    chosen = [predictions.table.find(name, "by") for name in space.settings.by]
    columns = list(dict.fromkeys([*features.segment_columns(predictions), *chosen, *predictions.other_columns]))
    with st.container(horizontal=True):
        hint = gettext("The segments that you choose go into saved and exported reports.")
        st.multiselect(
            gettext("Segment by"),
            columns,
            chosen,
            placeholder=gettext("Choose columns"),
            select_all=False,
            help=hint,
            width=400,
            **controls.bound(space, "by"),
        )
        _metric(space, evaluation)


def _trend(space: Workspace, evaluation: Evaluation) -> None:
    with st.container(horizontal=True):
        _metric(space, evaluation)
        controls.choice(
            space,
            gettext("By"),
            "period",
            ["day", "week", "month"],
            space.settings.period,
            format_func=worded,
            placeholder=gettext("Automatic"),
            width=160,
        )
        item = _item(evaluation) if "total_by" in evaluation.task.options and evaluation.trend else None
    if item:
        views.blocks(evaluation.task.over_time(evaluation, Wording.of(evaluation), item), "item")


def _item(evaluation: Evaluation) -> Filter | None:
    """It changes nothing that is judged or saved, so it is no setting."""
    if not (columns := forecasts.item_columns(evaluation.predictions)):
        return None
    column = st.selectbox(gettext("Show one"), columns, key=f"item:column:{columns}", width=180)
    names = evaluation.predictions.table.categories(column).names
    value = st.selectbox(
        gettext("Named"), names, None, key=f"item:{column}:{len(names)}", placeholder=gettext("Choose one"), width=220
    )
    return Filter.equal(column, value) if value else None


def _errors(space: Workspace, evaluation: Evaluation) -> None:
    """Planners judge by month or family as well as by item."""
    chosen = list(space.settings.total_by)
    if offered := list(dict.fromkeys([*chosen, *forecasts.ways_to_total(evaluation.predictions)])):
        hint = gettext("Judge the totals, such as of each month and product family, and not each row.")
        st.multiselect(
            label_of("total_by"),
            offered,
            chosen,
            worded,
            placeholder=gettext("Nothing"),
            select_all=False,
            help=hint,
            width=400,
            **controls.bound(space, "total_by"),
        )


def _outputs(space: Workspace, evaluation: Evaluation) -> None:
    _models(space, evaluation)
    with st.container(horizontal=True):
        for name in list(evaluation.models)[:12]:
            controls.field(
                space,
                f"output:{name}",
                gettext("Tolerance of {output}", output=views.plain_label(evaluation.predictions.actual_columns[name])),
                str(evaluation.own_margins.get(name, "")),
                partial(typed.output_margin, evaluation, name),
                placeholder=gettext("The slider's"),
                width=200,
            )


def _models(space: Workspace, evaluation: Evaluation) -> None:
    own = {name: at for name, model in evaluation.models.items() if (at := model.threshold) is not None}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # The model that leaves the panel keeps its threshold, and the one that enters brings its own.
        swap = {"threshold": None, "model_thresholds": [f"{name}={exact(at)}" for name, at in own.items()]}
        controls.choice(
            space,
            gettext("In the live panel"),
            "model",
            [name for name in evaluation.study.subjects if name != evaluation.predictions.baseline],
            evaluation.name,
            swap,
            width=260,
        )
        rivals = [name for name in own if name != evaluation.name]
        if "equal_workload" not in evaluation.task.options or not rivals:
            return
        if not space.settings.equal_workload:
            rival = st.selectbox(gettext("Other model"), rivals, width=220) if len(rivals) > 1 else rivals[0]
            controls.model_threshold(space, gettext("Other model's threshold"), rival, own[rival], width=200)
        st.toggle(
            gettext("Compare at equal workload"),
            space.settings.equal_workload,
            **controls.bound(space, "equal_workload"),
        )


def _classes(space: Workspace, evaluation: Evaluation) -> None:
    names = evaluation.task.class_names(evaluation.sample)
    controls.choice(
        space,
        gettext("Put one against the rest in the live panel"),
        "positive",
        names,
        None,
        {"task": "binary"},
        placeholder=gettext("Choose a class"),
        width=340,
    )


_CONTROLS = {
    "money": judging.costs,
    "segments": _segments,
    "trend": _trend,
    "compare": _models,
    "outputs": _outputs,
    "errors": _errors,
    "classes": _classes,
}
