"""What shared code gets when it asks about two classes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from ...errors import InputError, Option, ask
from ...expressions import Goal
from ...judging.evaluation import Evaluation
from ...judging.model import Model, Suggestion
from ...language import N_, gettext
from ...reading.tables import labels
from ...report.brief import Story
from ...report.model import Chart
from ...report.numerals import count
from ...report.panel import Frames
from ...report.sections import SectionSpec, money_section
from ...report.wording import Wording
from ...settings import Settings
from ...stats import chances
from ...stats.estimate import Array
from ..metric import Metric
from ..pair import Pair
from ..task import ClassNames, ClassView, Finding, GoalOffer, Mistakes, Risk, SliderSpec, Task
from . import bands, checks, curves, goals, money, panel, sentences, story
from .metrics import BY_CLASS, METRICS
from .sample import BinarySample, Costs, Cut
from .sections import calibration, costs, tradeoff

_Model = Model[BinarySample, Cut]
_Evaluation = Evaluation[BinarySample, Cut]
THRESHOLD_WORDS = (
    (N_("What if the threshold moved?"), N_("Catch more"), N_("Fewer false alarms")),
    N_("It would pass at a threshold of {setting}."),
)


class _Ranked(Protocol):
    @property
    def starting_threshold(self) -> float: ...


def threshold_for(ranked: _Ranked | None, chosen: float | None) -> float:
    """`ranked` holds the scores that the slider cuts, if there are any."""
    if ranked is not None:
        return ranked.starting_threshold if chosen is None else chosen
    if chosen is not None:
        raise InputError(
            "needs_scores",
            "A threshold needs scores, but this file has predicted labels only. Leave {option} out.",
            option=Option("threshold"),
        )
    return 0.5


class Binary(Task[BinarySample, Cut]):
    key = "binary"
    name = N_("Two classes")
    page = "classification"
    symbols = N_("TP is caught, FN missed, FP a false alarm, TN cleared, and n the number of rows.")
    metrics = METRICS
    options = (
        "positive",
        "positive_name",
        "direction",
        "baseline_direction",
        "threshold",
        "model_thresholds",
        "equal_workload",
        "goal",
        "cost_miss",
        "amount",
        "cost_false_alarm",
        "cost_review",
        "rate",
    )
    focus = "recall"
    gap_metrics = ("recall", "fpr", "flagged")
    beside_segments = ("precision", *gap_metrics)
    beside_models = ("recall", "precision", "flagged")
    no_model = N_("guessing")
    sentences = sentences.FINDINGS

    def suits(self, pair: Pair) -> bool:
        if pair.positive is not None or len(pair.classes) > 2:
            return pair.positive is not None
        if pair.predicted.ndim == 2:
            return pair.predicted.shape[1] == 2
        if pair.predicts_labels:
            return len(pair.labels()[0]) <= 2
        are_chances = pair.predicted.min() >= 0 and pair.predicted.max() <= 1
        are_flags = set(pair.classes.tolist()) <= {-1, 0, 1}
        return bool(pair.names or are_flags or (are_chances and not (pair.classes % 1).any()))

    def sample_of(self, pair: Pair) -> BinarySample:
        classes, predicted = pair.labels() if pair.predicts_labels else (pair.classes, pair.predicted)
        if not pair.names and set(classes.tolist()) < {0, 1}:
            classes = np.array([0, 1])
        place = _positive([pair.name(value) for value in classes], pair.positive)
        actual = pair.actual == classes[place]
        if pair.predicts_labels:
            return BinarySample(actual, (predicted == classes[place]) * 1.0, has_scores=False)
        if pair.predicted.ndim == 1:
            sample = BinarySample(actual, pair.predicted.astype(float, copy=False))
            return sample.reversed() if pair.is_reversed else sample
        if pair.predicted.shape[1] != len(classes):
            raise InputError("missing_class_column", "Give one column of scores for each class, in sorted order.")
        return BinarySample(actual, chances.of_scores(pair.predicted.astype(float, copy=False))[:, place].copy())

    def conditions(self, sample: BinarySample, settings: Settings, threshold: float | None) -> Cut:
        weight, prices = None, Costs(settings.cost_miss, settings.cost_false_alarm, settings.cost_review)
        if settings.rate is not None:
            if not sample.has_both_classes:
                raise InputError(
                    "needs_both_classes",
                    "A production rate needs both classes in the file. Leave {option} out.",
                    option=Option("rate"),
                )
            weight = (1 - settings.rate) / settings.rate * sample.odds
        if threshold is not None and sample.is_reversed:
            threshold = 0.0 - threshold
        return Cut(
            threshold_for(sample if sample.has_scores else None, threshold),
            settings.rule == "above",
            weight,
            prices if prices != Costs() or sample.amounts is not None else None,
            settings.monthly_cases or sample.weights.mass,
            sample.is_reversed,
        )

    def slider(self, sample: BinarySample, conditions: Cut) -> SliderSpec | None:
        if not sample.has_scores:
            return None
        return SliderSpec("threshold", N_("Threshold"), lambda: curves.thresholds(sample), *THRESHOLD_WORDS)

    def skill(self, sample: BinarySample) -> str:
        return "roc_auc" if sample.has_scores else "balanced_accuracy"

    def compared(self, models: Sequence[_Model]) -> list[str]:
        deciding = "roc_auc" if all(model.sample.has_scores for model in models) else "balanced_accuracy"
        as_tested = ["accuracy"] if models[0].conditions.negative_weight is None else []
        return [deciding, *as_tested, "recall", "specificity"]

    def shared_threshold(self, lead: _Model, rival: BinarySample) -> float | None:
        are_chances = all(sample.has_scores and sample.is_probability for sample in (lead.sample, rival))
        has_own = any(sample.own_threshold is not None for sample in (lead.sample, rival))
        is_alike = are_chances or (
            lead.sample.is_reversed and rival.is_reversed and rival.span[0] < lead.at < rival.span[1]
        )
        return lead.threshold if is_alike and not has_own else None

    def threshold_at_equal_workload(self, lead: _Model, rival: BinarySample) -> float | None:
        mix = lead.sample.mix(lead.conditions)
        cut = replace(lead.conditions, is_reversed=rival.is_reversed)
        return cut.shown(goals.threshold_flagging(float(mix.tp + mix.fp), rival, cut)) if rival.has_scores else None

    def goal_offers(self, evaluation: _Evaluation) -> list[GoalOffer]:
        flags = N_("Flags a month at most") if evaluation.settings.monthly_cases else N_("Flags at most")
        return [
            GoalOffer(N_("Meet my targets"), "targets", is_possible=bool(evaluation.targets)),
            GoalOffer(N_("Best F1"), "best-f1"),
            GoalOffer(N_("Lowest cost"), "lowest-cost", is_possible="saving" in evaluation.metrics),
            GoalOffer(N_("Catch at least (%)"), "recall>={}%", 80.0),
            GoalOffer(N_("Precision at least (%)"), "precision>={}%", 50.0),
            GoalOffer(flags, "flags<={}", 100.0),
            GoalOffer(N_("Share of cases flagged at most (%)"), "flags<={}%", 5.0),
        ]

    def suggest(self, goal: Goal, model: _Model) -> Suggestion:
        return goals.suggest(goal, model)

    def cautions(self, evaluation: _Evaluation) -> Iterator[Finding]:
        return checks.cautions(evaluation)

    def risks(self, sample: BinarySample, conditions: Cut, names: ClassNames) -> Iterator[Risk]:
        return checks.missed_classes(sample, conditions, names)

    def signs_of_decline(self, metric: Metric, conditions: Cut) -> Sequence[Metric]:
        """At a production rate, one false alarm more or less swings a period's precision wildly."""
        if conditions.negative_weight is not None and metric.follows_rate and metric.moves:
            return [metric, METRICS["recall"], METRICS["specificity"]]
        return [metric]

    def class_metric(self, metric: Metric) -> Metric | None:
        return metric if metric.key in BY_CLASS else None

    def class_views(
        self,
        sample: BinarySample,
        worst_cases: Sequence[BinarySample],
        metric: Metric,
        names: ClassNames,
        beside: BinarySample | None = None,
    ) -> list[ClassView]:
        return [
            ClassView(str(names[1]), sample, worst_cases, lambda cut: cut),
            ClassView(
                str(names[0]), sample.mirrored, [case.mirrored for case in worst_cases], lambda cut: cut.mirrored
            ),
        ]

    def runs_backwards(self, sample: BinarySample, conditions: Cut) -> bool:
        metric = METRICS[self.skill(sample)]
        return bool(metric.estimate(sample, conditions, inflation=1.0).value < 0.5) and bool(
            metric.estimate(sample, conditions).high < 0.5
        )

    def card_cautions(self, sample: BinarySample, conditions: Cut) -> dict[str, Finding]:
        return {"accuracy": checks.hollow_accuracy(METRICS["accuracy"], sample, conditions)}

    def money_rule(self, evaluation: _Evaluation) -> str:
        nothing, everything = money.blanket_costs(evaluation.sample, evaluation.conditions)
        return N_("flagging nothing") if nothing <= everything else N_("checking every case")

    def switch(self, cells: Array, words: Wording) -> str:
        return gettext(
            "Against today: {caught} {positive} cases newly caught and {missed} newly missed; {alarms} new false"
            " alarms, and {cleared} that go away.",
            caught=count(cells[1, 0, 1, 1]),
            missed=count(cells[1, 1, 1, 0]),
            alarms=count(cells[0, 0, 0, 1]),
            cleared=count(cells[0, 1, 0, 0]),
            positive=words.positive,
        )

    def prediction_role(self, sample: BinarySample) -> str:
        return N_("score") if sample.has_scores else N_("predicted")

    def fill(self, frames: Frames[BinarySample, Cut]) -> None:
        panel.fill(frames)

    def stories(self, frames: Frames[BinarySample, Cut]) -> Iterator[Story]:
        return story.stories(frames)

    def charts(self, frames: Frames[BinarySample, Cut]) -> list[Chart]:
        return panel.live_charts(frames)

    def comparison_charts(self, models: Sequence[_Model]) -> list[Chart]:
        ranked = {model.name: model.sample for model in models if model.sample.is_ranked}
        return list(panel.ranking_curves(ranked, models[0].conditions)) if ranked else []

    def sections(self, evaluation: _Evaluation) -> list[SectionSpec]:
        found = [money_section(costs.blocks if evaluation.conditions.costs else None)]
        if evaluation.sample.is_ranked:
            found.insert(0, SectionSpec("tradeoff", "setting", N_("Trade-off"), tradeoff.blocks))
        if calibration.applies(evaluation.sample):
            found.append(SectionSpec("calibration", "finding", N_("Calibration"), calibration.blocks, is_late=True))
        return found

    def mistakes(self, model: _Model, rows: Array) -> Mistakes:
        sample = model.sample
        said = [gettext("Missed") if actual else gettext("False alarm") for actual in sample.actual[rows]]
        return wrong_classes(said, is_ranked=sample.has_scores)

    def setting_results(self, model: _Model) -> dict[str, Any]:
        return {"threshold": model.threshold}

    def results(self, evaluation: _Evaluation) -> dict[str, Any]:
        sample, cut = evaluation.sample, evaluation.conditions
        number = int if sample.weight is None else float
        found: dict[str, Any] = {
            "positive": evaluation.predictions.positive,
            "confusion": {cell: number(value) for cell, value in sample.confusion(cut)._asdict().items()},
            "rows_on_threshold": int(sample.cases_on(cut.at)),
        }
        if sample.is_ranked:
            found["bands"] = [band._asdict() for band in bands.of(sample, cut)]
        if calibration.applies(sample):
            stated, observed = calibration.stated_and_observed(sample, cut)
            gains = {str(top): share for top, share in calibration.gains(sample, cut).items()}
            found["calibration"] = {"mean_probability": stated, "positive_rate": observed, "gains": gains}
        return found


def wrong_classes(descriptions: list[str], *, is_ranked: bool) -> Mistakes:
    if is_ranked:
        lead = N_("These are the {count} most confident mistakes; the worst is in row {row}.")
    else:
        lead = N_("These are the {count} first mistakes, from row {row} on.")
    return Mistakes(lead, N_("Mistake"), descriptions)


def _positive(names: list[str], chosen: str | None) -> int:
    """A bare number has no place to say which class was guessed, so only a convention stands in for a choice."""
    if chosen is None and len(names) <= 2:
        chosen = labels.conventional_positive(names)
    for meaning in (labels.key, labels.convention):
        if chosen is not None and (meant := meaning(chosen)) is not None and meant in (known := [*map(meaning, names)]):
            return known.index(meant)
    raise ask("which_positive", "Which class is the positive one, that high scores stand for?", "positive", names)


BINARY = Binary()
