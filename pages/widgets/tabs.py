"""The tabs under the live panel. Only the open one is computed."""

import streamlit as st

from metrics.errors import InputError, Question
from metrics.export import views as markup
from metrics.judging.evaluation import Evaluation
from metrics.reading import features
from metrics.report import outline
from metrics.report.audience import Audience
from metrics.report.numerals import exact
from metrics.report.wording import Wording

from ..work.workspace import Workspace
from . import controls, judging, problems, views


def show(page: str, space: Workspace, evaluation: Evaluation) -> None:
    specs = outline.sections(evaluation, Audience(), offers_empty=True)
    titles = [spec.title for spec in specs]
    for spec, tab in zip(specs, st.tabs(titles, key=f"tabs:{page}", on_change="rerun"), strict=True):
        if not tab.open:
            continue
        with tab:
            if spec.key in _CONTROLS:
                _CONTROLS[spec.key](space, evaluation)
            cached = space.cache
            try:
                if spec.key not in cached:
                    with st.spinner("Computing"):
                        cached[spec.key] = markup.of_blocks(spec.blocks(evaluation, Wording.of(evaluation)))
                views.show(cached[spec.key], f"tab:{page}")
            except Question as problem:
                views.say(problem.question, "notice")
                for answer, changes in problem.answers.items():
                    st.button(answer, on_click=space.request, kwargs=dict(changes))  # only day-first or month-first
            except InputError as problem:
                problems.show(problem)


def _metric(space: Workspace, evaluation: Evaluation) -> None:
    offered = evaluation.part_metrics
    controls.choice(
        space, "Metric", "metric", offered, evaluation.focus.key, format_func=lambda key: offered[key].name, width=240
    )


def _segments(space: Workspace, evaluation: Evaluation) -> None:
    predictions = evaluation.predictions
    chosen = [predictions.table.find(name, "by") for name in space.settings.by]
    columns = list(dict.fromkeys([*features.segment_columns(predictions), *chosen, *predictions.other_columns]))
    with st.container(horizontal=True):
        hint = "The segments that you choose go into saved and exported reports."
        st.multiselect(
            "Segment by",
            columns,
            chosen,
            placeholder="Choose columns",
            help=hint,
            width=400,
            **controls.bound(space, "by"),
        )
        _metric(space, evaluation)


def _trend(space: Workspace, evaluation: Evaluation) -> None:
    with st.container(horizontal=True):
        _metric(space, evaluation)
        controls.choice(
            space, "By", "period", ["day", "week", "month"], space.settings.period, placeholder="Automatic", width=160
        )


def _models(space: Workspace, evaluation: Evaluation) -> None:
    own = {name: model.at for name, model in evaluation.models.items() if model.threshold is not None}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # The model that leaves the panel keeps its threshold, and the one that enters brings its own.
        swap = {"threshold": None, "model_thresholds": [f"{name}={exact(at)}" for name, at in own.items()]}
        controls.choice(
            space,
            "In the live panel",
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
            rival = st.selectbox("Other model", rivals, width=220) if len(rivals) > 1 else rivals[0]
            controls.model_threshold(space, "Other model's threshold", rival, own[rival], width=200)
        st.toggle("Compare at equal workload", space.settings.equal_workload, **controls.bound(space, "equal_workload"))


def _classes(space: Workspace, evaluation: Evaluation) -> None:
    names = evaluation.task.class_names(evaluation.sample)
    controls.choice(
        space,
        "Put one class against the rest in the live panel",
        "positive",
        names,
        None,
        {"task": "binary"},
        placeholder="Choose a class",
        width=340,
    )


_CONTROLS = {
    "money": judging.costs,
    "segments": _segments,
    "trend": _trend,
    "compare": _models,
    "outputs": _models,
    "classes": _classes,
}
