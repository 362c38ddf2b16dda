"""The small editors behind the buttons: targets, the choice of threshold or tolerance, and costs."""

from collections.abc import Sequence

import streamlit as st

from metrics.judging.evaluation import Evaluation
from metrics.reading import features
from metrics.report.numerals import exact, exact_percent
from metrics.report.wording import Wording
from metrics.tasks.task import GoalOffer, SliderSpec

from . import controls, views
from .problems import LABELS
from .workspace import Workspace

_BOUNDS = {"higher": (">=", "At least"), "lower": ("<=", "At most"), "zero": ("<=", "Within ±")}


def targets(space: Workspace, evaluation: Evaluation) -> None:
    words, chosen = Wording.of(evaluation), space.settings.targets
    for place, target in enumerate(evaluation.targets):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            views.say(words.target_title(target))
            rest = chosen[:place] + chosen[place + 1 :]
            st.button("Remove", f"remove:{place}", on_click=space.request, kwargs={"targets": rest}, type="tertiary")
    metrics = evaluation.metrics
    metric = metrics[
        st.selectbox(
            "Metric",
            list(metrics),
            format_func=lambda key: metrics[key].name,
            key=f"target:{evaluation.task.key}",
            width=340,
        )
    ]
    sign, label = _BOUNDS[metric.better]
    suffix = "%" if metric.unit == "share" else ""
    uses_margin = metric.need is not None and metric.need.option == "tolerance"
    needs_margin = uses_margin and not space.settings.tolerance

    def add() -> None:
        state = st.session_state
        if state["target:value"] is None:
            return
        column = state.get("target:column")
        text = f"{metric.key}{sign}{exact(state['target:value'])}{suffix}" + (f" in every {column}" if column else "")
        others = [
            old.text
            for old, wanted in zip(evaluation.targets, chosen, strict=True)
            if (old.metric.key, old.column or wanted.column) != (metric.key, column)
        ]
        space.request(
            targets=[*others, text],
            **({"tolerance": state["target:margin"] or exact(evaluation.at)} if needs_margin else {}),
        )

    with st.form("target", clear_on_submit=True, border=False, width=340):
        st.number_input(f"{label} (%)" if suffix else label, value=None, format="%g", key="target:value")
        if needs_margin:
            st.text_input("Of a margin of", key="target:margin", placeholder=f"{exact(evaluation.at)}, or such as 10%")
        if uses_margin:
            st.caption("This is judged at the slider's margin, and follows it.")
        by_class = ["class"] if evaluation.task.class_metric(metric) else []
        if columns := list(dict.fromkeys([*by_class, *features.segment_columns(evaluation.predictions)])):
            st.selectbox(
                "Required in every", columns, None, key="target:column", placeholder="Optional: a segment column"
            )
        st.form_submit_button("Add target", on_click=add, type="primary")


def threshold(space: Workspace, offers: Sequence[GoalOffer]) -> None:
    def choose(offer: GoalOffer) -> None:
        number = "" if offer.start is None else exact(st.session_state[f"goal:{offer.goal}"])
        space.request(goal=offer.goal.format(number), threshold=None)

    with st.container(horizontal=True, width=380):
        for offer in (offer for offer in offers if offer.start is None):
            st.button(offer.label, on_click=choose, args=(offer,), disabled=not offer.is_possible)
    for offer in (offer for offer in offers if offer.start is not None):
        with (
            st.form(offer.goal, border=False, width=380),
            st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
        ):
            st.number_input(offer.label, 0.0, value=offer.start, step=1.0, format="%g", key=f"goal:{offer.goal}")
            st.form_submit_button("Set", on_click=choose, args=(offer,))


def tolerance(space: Workspace, evaluation: Evaluation, slider: SliderSpec) -> None:
    holding, relative = slider.holding, slider.in_percent
    assert holding is not None and slider.held is not None

    def hold(share: float, in_percent: bool) -> None:
        margin = holding(share, in_percent)
        margin = margin if margin < float("inf") else 1.0
        space.request(tolerance=f"{exact_percent(margin)}%" if in_percent else exact(margin), tolerance_low=None)

    def set_low(text: str) -> str | None:
        if not space.settings.tolerance:
            space.request(tolerance=exact(evaluation.at))
        number = text.strip().removesuffix("%")
        return f"{number}%" if number and relative else text.strip() or None

    with st.container(width=340):
        key = f"relative:{space.revision}:{relative}"
        hint = "Switching gives one ± margin that holds the same share of predictions."
        st.toggle(
            "In percent of the actual value",
            relative,
            key=key,
            help=hint,
            on_change=hold,
            args=(slider.held(), not relative),
        )
        with st.form("hold", border=False), st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            st.number_input("Find the ± margin that holds (%)", 1.0, 100.0, 90.0, 1.0, "%g", key="hold:share")
            st.form_submit_button("Set", on_click=lambda: hold(st.session_state["hold:share"] / 100, relative))
        low = controls.bound(space, "tolerance_low", set_low)
        st.text_input(
            "Separate limit for too low",
            str(space.settings.tolerance_low or ""),
            placeholder="Same as for too high",
            **low,
        )
        controls.text(space, "Unit", "unit", placeholder="minutes", max_chars=20)


def costs(space: Workspace, evaluation: Evaluation) -> None:
    options, predictions = evaluation.task.options, evaluation.predictions
    with st.container(horizontal=True):
        for option in options:
            if option.startswith("cost_"):
                controls.number(space, LABELS[option], option, width=180)
            elif option == "amount" and (columns := features.amount_columns(predictions)):
                controls.choice(
                    space,
                    LABELS[option],
                    option,
                    [None, *columns],
                    space.settings.amount,
                    format_func=lambda name: name or "No column",
                    width=170,
                )
        controls.text(space, "Currency", "currency", max_chars=5, width=90)
        controls.number(space, "Cases a month", "monthly_cases", whole=True, width=170)
        if "rate" in options:
            hint = "If the test set was rebalanced. Precision, workload, money and targets are restated at this rate."
            controls.number(space, LABELS["rate"], "rate", percent=True, width=220, help=hint)
