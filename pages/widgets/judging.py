"""The small editors behind the buttons: targets, the choice of threshold or tolerance, and costs."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from metrics.expressions import Requirement, parse_number
from metrics.judging.evaluation import Evaluation
from metrics.judging.targets import Target
from metrics.language import N_, gettext
from metrics.reading import features, vocabulary
from metrics.reading.roles import baselines
from metrics.report.numerals import exact, exact_percent
from metrics.report.wording import Wording
from metrics.settings import LAST_PERIOD, worded
from metrics.tasks.metric import Metric
from metrics.tasks.task import GoalOffer, SliderSpec

from ..work import typed
from ..work.labels import label_of
from ..work.typed import Changes
from ..work.workspace import Workspace
from . import controls, views

_BOUNDS = {"higher": N_("At least"), "lower": N_("At most"), "zero": N_("Within ±")}
_WAYS = {"": N_("Against a fixed value"), "better": N_("Better than today"), "no worse": N_("No worse than today")}
_SPREADS = {"gap": N_("The gap between groups"), "ratio": N_("The lowest group over the highest")}
_WIDTH = 380


def _latest(space: Workspace) -> Evaluation:
    """A field is read when its turn comes, after the changes that were asked for before it."""
    assert space.evaluation is not None
    return space.evaluation


def _value_label(metric: Metric, way: str) -> str:
    is_share = metric.unit == "share"
    if way in _SPREADS:
        return (
            gettext("At least (%)")
            if way == "ratio"
            else gettext("At most (points)")
            if is_share
            else gettext("At most")
        )
    if way:
        return gettext("By (points)") if is_share else gettext("By (an amount, or such as 20%)")
    return gettext(_BOUNDS[metric.better]) + (" (%)" if is_share else "")


def targets(space: Workspace, evaluation: Evaluation) -> None:
    with st.container(width=_WIDTH):
        _baseline(space, evaluation)
        for target, wanted in dict(zip(evaluation.targets, space.settings.targets, strict=True)).items():
            _target(space, target, wanted, Wording.of(evaluation))
        _new_target(space, evaluation)


def _baseline(space: Workspace, evaluation: Evaluation) -> None:
    predictions = evaluation.predictions
    if not (offered := baselines.offered(predictions, evaluation.name, space.settings.reading)):
        return

    def named(name: str | None) -> str:
        if name == LAST_PERIOD:
            return gettext("The last period's actual value")
        if name is None:
            return gettext("Nothing")
        return gettext("{name} (suggested)", name=name) if vocabulary.has(name, "today") else name

    hint = gettext(
        "Cards, money and targets are then stated against it. It keeps its threshold while the slider moves."
    )
    controls.choice(
        space, label_of("baseline"), "baseline", [None, *offered], predictions.baseline, format_func=named, help=hint
    )
    if (today := predictions.baseline) and (at := evaluation.models[today].threshold) is not None:
        controls.model_threshold(space, gettext("Its threshold today"), today, at)


def _target(space: Workspace, target: Target, wanted: Requirement, words: Wording) -> None:
    def edited(text: str) -> Changes:
        new = typed.target(target.metric, text, wanted.scope, ">=" if wanted.is_floor else "<=", wanted.spread)
        return typed.with_target(_latest(space), new, instead_of=wanted)

    shown = f"{exact_percent(target.bound)}%" if target.shown.unit == "share" else exact(target.bound)
    shown = wanted.written_bound if target.factor else shown
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        controls.field(space, f"target:{wanted}", views.plain_label(words.target_title(target)), shown, edited)
        st.button(gettext("Remove"), f"remove:{wanted}", on_click=space.remove_target, args=(wanted,), type="tertiary")


def _new_target(space: Workspace, evaluation: Evaluation) -> None:
    metrics, state = evaluation.metrics, st.session_state
    label, key = (
        gettext("Add a target on") if evaluation.targets else gettext("Metric"),
        f"target:{evaluation.task.key}",
    )
    metric = metrics[st.selectbox(label, list(metrics), format_func=lambda key: gettext(metrics[key].name), key=key)]
    slider, form = evaluation.lead.slider, f"new:{space.revision}:{space.settings.targets}"
    uses_margin = slider is not None and metric.need is not None and metric.need.option == slider.option

    groups = features.segment_columns(evaluation.predictions)
    ways = {way: text for way, text in _WAYS.items() if not way or evaluation.lead.today}
    ways |= _SPREADS if groups and not metric.grows_with_rows else {}
    way = (
        st.selectbox(gettext("Judged"), list(ways), format_func=lambda way: gettext(ways[way]), key="target:way")
        if len(ways) > 1
        else ""
    )
    spread = way if way in _SPREADS else None

    def added(text: str) -> Changes:
        latest, text = _latest(space), typed.against_today(metric, way, text) if way and not spread else text
        column, output = state.get(f"{form}:column:{bool(spread)}"), state.get(f"{form}:output")
        scope = (f" for {output}" if output else "") + (
            f" {'across' if spread else 'in every'} {column}" if column else ""
        )
        changes = typed.with_target(latest, typed.target(metric, text, scope, spread=spread))
        if slider and uses_margin and not slider.is_chosen:
            changes[slider.option] = state.get(f"{form}:margin", "").strip() or exact(latest.at)
        return changes

    with st.form("target", border=False):
        st.text_input(_value_label(metric, way), key=f"{form}:value")
        if slider and uses_margin and not slider.is_chosen:
            st.text_input(
                gettext("Of a margin of"),
                key=f"{form}:margin",
                placeholder=gettext("{margin}, or such as 10%", margin=exact(evaluation.at)),
            )
        if uses_margin:
            st.caption(gettext("This is judged at the slider's margin, and follows it."))
        if evaluation.predictions.has_outputs:
            outputs = list(evaluation.predictions.actual_columns.values())
            st.selectbox(gettext("For"), outputs, None, key=f"{form}:output", placeholder=gettext("Every output"))
        if spread:
            st.selectbox(gettext("Across"), groups, key=f"{form}:column:True")
        elif columns := list(dict.fromkeys([*(["class"] if evaluation.task.class_metric(metric) else []), *groups])):
            hint = gettext("Optional: a segment column")
            st.selectbox(
                gettext("Required in every"), columns, None, worded, key=f"{form}:column:False", placeholder=hint
            )
        st.form_submit_button(
            gettext("Add target"), on_click=lambda: space.enter("target", state[f"{form}:value"], added), type="primary"
        )
    controls.refusal(space, "target", added)


def threshold(space: Workspace, offers: Sequence[GoalOffer]) -> None:
    def goal(offer: GoalOffer, text: str) -> Changes:
        in_percent = offer.goal.endswith("%")
        number = typed.percent(text, "goal", asks_up_to=0.999) if in_percent else exact(parse_number(text, "goal"))
        return {"goal": offer.goal.removesuffix("%").format(number), "threshold": None}

    with st.container(width=_WIDTH):
        with st.container(horizontal=True):
            for offer in (offer for offer in offers if offer.start is None):
                changes = {"goal": offer.goal, "threshold": None}
                st.button(gettext(offer.label), on_click=space.request, kwargs=changes, disabled=not offer.is_possible)
        for offer in offers:
            if offer.start is not None:
                controls.form(
                    space, offer.goal, gettext(offer.label), exact(offer.start), gettext("Set"), partial(goal, offer)
                )


def tolerance(space: Workspace, slider: SliderSpec) -> None:
    low, relative = space.settings.tolerance_low, slider.in_percent

    def switched(_: str) -> Changes:
        held = (_latest(space).lead.slider or slider).held
        return typed.margin_holding(_latest(space), max(held() if held else 0, 0.01), in_percent=not relative)

    def holding(text: str) -> Changes:
        share = parse_number(typed.percent(text, "tolerance", asks_up_to=0.999), "tolerance")
        return typed.margin_holding(_latest(space), share, in_percent=relative)

    with st.container(width=_WIDTH):
        st.toggle(
            gettext("In percent of the actual value"),
            relative,
            key=f"relative:{space.revision}:{relative}:{space.refusals.get('relative')}",
            help=gettext("Clear the separate limit first.")
            if low
            else gettext("Switching keeps the share of predictions that it holds."),
            on_change=space.enter,
            args=("relative", "", switched),
            disabled=low is not None,
        )
        controls.refusal(space, "relative", switched)
        label = (
            gettext("Find the limit for too high that holds (%)")
            if low
            else gettext("Find the ± margin that holds (%)")
        )
        controls.form(space, "hold", label, "90", gettext("Set"), holding)
        controls.field(
            space,
            "tolerance_low",
            label_of("tolerance_low") + (" (%)" if relative else ""),
            str(low or ""),
            lambda text: typed.low_limit(_latest(space), text),
            placeholder=gettext("Same as for too high"),
        )
        controls.setting(space, gettext("Unit"), "unit", placeholder=gettext("minutes"), max_chars=20)


def costs(space: Workspace, evaluation: Evaluation) -> None:
    options, predictions = evaluation.task.options, evaluation.predictions
    with st.container(horizontal=True):
        for option in options:
            if option.startswith("cost_"):
                controls.setting(space, label_of(option), option, width=180)
            elif option == "amount" and (columns := features.amount_columns(predictions)):
                controls.choice(
                    space,
                    label_of(option),
                    option,
                    [None, *columns],
                    space.settings.amount,
                    format_func=lambda name: name or gettext("No column"),
                    width=170,
                )
        controls.setting(space, gettext("Currency"), "currency", max_chars=5, width=90)
        controls.setting(space, gettext("Cases a month"), "monthly_cases", width=170)
        if "rate" in options:
            hint = gettext(
                "If the test set was rebalanced. Precision, workload, money and targets are restated at this rate."
            )
            controls.setting(space, label_of("rate"), "rate", in_percent=True, width=220, help=hint)
