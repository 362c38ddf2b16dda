"""The tabs under the live panel. Only the open one is computed."""

import streamlit as st

from metrics.errors import InputError, Question
from metrics.evaluation import Evaluation
from metrics.evaluation.conditions import ranked_sample
from metrics.export import views as markup
from metrics.reading import features
from metrics.report import sections
from metrics.report.wording import exact

from . import controls, judging, problems, views
from .workspace import Workspace


def show(page: str, space: Workspace, evaluation: Evaluation) -> None:
    available = sections.available(evaluation)
    for title, tab in zip(available, st.tabs(list(available), key=f"tabs:{page}", on_change="rerun"), strict=True):
        if not tab.open:
            continue
        with tab:
            if title in _CONTROLS:
                _CONTROLS[title](space, evaluation)
            cached = space.tab_views
            try:
                if title not in cached:
                    with st.spinner("Computing"):
                        cached[title] = markup.of_blocks(available[title](evaluation))
                views.show(cached[title], f"tab:{page}")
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
    own = {name: model.at for name, model in evaluation.models.items() if ranked_sample(model.sample) is not None}

    def thresholds(**changed: float) -> list[str]:
        earlier = dict(text.rsplit("=", 1) for text in space.settings.model_thresholds)
        return [f"{name}={value}" for name, value in (earlier | changed).items()]

    with st.container(horizontal=True, vertical_alignment="bottom"):
        # The model that leaves the panel keeps its threshold, and the one that enters brings its own.
        swap = {"threshold": None, "model_thresholds": [f"{name}={exact(at)}" for name, at in own.items()]}
        controls.choice(
            space, "In the live panel", "model", evaluation.predictions.models, evaluation.name, swap, width=260
        )
        rivals = [name for name in own if name != evaluation.name]
        if evaluation.task != "binary" or not rivals:
            return
        if not space.settings.equal_workload:
            rival = st.selectbox("Other model", rivals, width=220) if len(rivals) > 1 else rivals[0]
            tied = controls.bound(
                space, "model_thresholds", lambda value: thresholds(**{rival: value}), tag=f"{rival}:{own[rival]}"
            )
            st.number_input("Other model's threshold", value=own[rival], format="%g", width=200, **tied)
        st.toggle("Compare at equal workload", space.settings.equal_workload, **controls.bound(space, "equal_workload"))


def _classes(space: Workspace, evaluation: Evaluation) -> None:
    names = evaluation.sample.classes  # type: ignore[attr-defined]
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
    "Money": judging.costs,
    "Segments": _segments,
    "Over time": _trend,
    "Compare": _models,
    "Outputs": _models,
    "Classes": _classes,
}
