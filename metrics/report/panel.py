"""The live panel: a frame of text and marker positions for every stop of the slider."""

from collections.abc import Callable

import numpy as np

from ..core import cautions, money, stops
from ..core.binary import BinarySample, Counts
from ..core.estimate import Array, Estimate, pick, ratio
from ..core.metric import Metric
from ..core.multiclass import MulticlassSample
from ..core.regression import RegressionSample
from ..core.verdict import Verdict
from ..evaluation import Evaluation
from ..evaluation.conditions import ranked_sample
from . import live_charts, sentences
from .model import Card, Panel, Slider
from .wording import Wording, count, exact, exact_percent, percent

OUTCOMES = {"tn": "Cleared", "fp": "False alarm", "fn": "Missed", "tp": "Caught"}


def slider_stops(evaluation: Evaluation) -> Array | None:
    """The usual stops, and the analyst's own value among them."""
    if isinstance(evaluation.sample, RegressionSample):
        return np.union1d(stops.margins(evaluation.sample, evaluation.conditions.relative), evaluation.at)
    ranked = ranked_sample(evaluation.sample)
    return None if ranked is None else np.union1d(stops.thresholds(ranked), evaluation.at)


def build(evaluation: Evaluation) -> Panel:
    return _Frames(evaluation).panel()


class _Frames:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation, self.sample, self.words = evaluation, evaluation.sample, Wording.of(evaluation)
        found = slider_stops(evaluation)
        self.has_slider = found is not None
        self.stops: Array = np.array([evaluation.at]) if found is None else found
        self.conditions = evaluation.conditions.moved(self.stops)
        self.estimates = {
            key: metric.estimate(self.sample, self.conditions) for key, metric in evaluation.metrics.items()
        }
        self.slots: dict[str, list[str]] = {}

    def fill(self, slot: str, text_at: Callable[[int], str], *, moves: bool = True) -> None:
        texts = [text_at(stop) for stop in range(len(self.stops) if moves else 1)]
        if any(texts):
            self.slots[slot] = texts if len(set(texts)) > 1 else texts[:1]

    def panel(self) -> Panel:
        evaluation, predictions = self.evaluation, self.evaluation.predictions
        all_verdicts = evaluation.verdicts(self.conditions)
        moves = any(target.metric.moves for target in evaluation.targets)
        verdicts = [all_verdicts.at(stop) for stop in range(len(self.stops) if moves else 1)]
        self._verdict(verdicts, moves)
        for key, metric in evaluation.metrics.items():
            self._card(metric, self.estimates[key])
        self._summary()
        aimed = {target.metric.key for target in evaluation.targets}
        cards = [Card(key, metric.name, metric.headline or key in aimed) for key, metric in evaluation.metrics.items()]
        return Panel(
            self._slider(all_verdicts.ready) if self.has_slider else None,
            self.slots,
            cards,
            [self.words.target_title(target) for target in evaluation.targets],
            [predictions.negative, predictions.positive] if predictions.positive and predictions.negative else [],
            live_charts.build(evaluation, self.conditions, self.estimates),
            sentences.risks(evaluation, self.words),
        )

    def _slider(self, ready: Array) -> Slider:
        conditions, values = self.conditions, self.stops.tolist()
        label = {"binary": "Threshold", "multiclass": "Confidence needed", "regression": "Tolerance ±"}[
            self.sample.task
        ]
        unit = "%" if conditions.relative else self.words.unit if self.sample.task == "regression" else ""
        shown = [exact_percent(value) if conditions.relative else exact(value) for value in values]
        label = label if conditions.low_margin is None else "Limit for too high"
        return Slider(
            label,
            values,
            shown,
            unit,
            values.index(self.evaluation.at),
            ready.tolist() if self.evaluation.targets else [],
        )

    def _verdict(self, verdicts: list[Verdict], moves: bool) -> None:
        words = self.words
        self.fill("verdict.status", lambda s: verdicts[s].status, moves=moves)
        self.fill("verdict.title", lambda s: sentences.TITLES[verdicts[s].status], moves=moves)
        self.fill("verdict.icon", lambda s: sentences.ICONS[verdicts[s].status], moves=moves)
        self.fill(
            "verdict.reason",
            lambda s: sentences.verdict_reason(self.evaluation, verdicts[s], words, self.stops[s]),
            moves=moves,
        )
        for place, target in enumerate(self.evaluation.targets):
            checks = [verdict.checks[place] for verdict in verdicts]
            parts: dict[str, list[str]] = {
                "standing": [check.outcome.standing for check in checks],
                "result": [sentences.STANDINGS[check.outcome.standing] for check in checks],
                "value": [words.value(target.metric, check.figure.value) for check in checks],
                "segment": [f" (worst: {check.segment})" if check.segment else "" for check in checks],
                "range": [words.interval(target.metric, check.figure) for check in checks],
            }
            for part, texts in parts.items():
                self.fill(f"target{place}.{part}", texts.__getitem__, moves=moves)

    def _card(self, metric: Metric, estimate: Estimate) -> None:
        words, key, moves = self.words, metric.key, metric.moves
        figures = [estimate.figure(stop) for stop in range(len(self.stops) if moves else 1)]
        self.fill(f"{key}.value", lambda s: words.value(metric, figures[s].value), moves=moves)
        self.fill(f"{key}.range", lambda s: words.interval(metric, figures[s]), moves=moves)
        self.fill(f"{key}.sentence", lambda s: words.sentence(metric, figures[s], self.stops[s]), moves=moves)
        self.fill(f"{key}.unit", lambda s: words.unit if metric.unit == "units" else "", moves=False)

        restated = self.evaluation.settings.rate and metric.follows_rate

        def note(stop: int) -> str:
            figure = figures[stop]
            if figure.value is None:
                return ""
            parts = [figure.note, figure.reason, "At the production rate" * bool(restated)]
            if metric.as_accuracy:
                parts.insert(0, f"As accuracy: {percent(1 - figure.value)}")
            return " · ".join(filter(None, parts))

        self.fill(f"{key}.note", note, moves=moves)
        if metric.baseline and any(figure.value is not None for figure in figures):
            name, values = metric.baseline.name, metric.baseline.value(self.sample, self.conditions)
            texts = [words.value(metric, pick(values, stop)) for stop in range(len(figures))]
            baselines = [f"{name}: {text}" if text[-1].isdigit() or text[-1] == "%" else "" for text in texts]
            if key == "accuracy" and baselines[0]:
                hollow, majority = cautions.accuracy_is_hollow(self.sample, self.conditions)
                self.fill("accuracy.caution", lambda s: "yes" if pick(hollow, s) else "", moves=moves)
                warning = sentences.hollow_accuracy(float(majority))
                baselines = [warning if pick(hollow, stop) else text for stop, text in enumerate(baselines)]
            if key == "mpe" and cautions.errors_cancel(self.evaluation.figures, 0.02):
                self.slots["mpe.caution"], baselines = ["yes"], ["Near zero only because high and low errors cancel."]
            self.fill(f"{key}.baseline", baselines.__getitem__, moves=moves)

    def _summary(self) -> None:
        evaluation, sample, words, conditions = self.evaluation, self.sample, self.words, self.conditions
        if isinstance(sample, BinarySample):
            self._matrix(sample)
        elif isinstance(sample, RegressionSample):
            high, low = sample.outside(conditions)
            self.fill(
                "summary", lambda s: sentences.within(len(sample), pick(high, s), pick(low, s), words, self.stops[s])
            )
        elif isinstance(sample, MulticlassSample) and sample.decisions is not None:
            counts = sample.decisions.counts(conditions)
            self.fill("summary", lambda s: sentences.automation(_counts_at(counts, s)))
        if "saving" in self.estimates:
            rule, saving, precision = (
                sentences.blanket_rule(evaluation),
                self.estimates["saving"],
                self.estimates.get("precision"),
            )
            costs = money.total_cost(sample, conditions)
            self.fill(
                "money",
                lambda s: sentences.saving(
                    saving.figure(s), words, rule, pick(costs, s), precision.figure(s).value if precision else None
                ),
            )
        if not self.has_slider:
            self.slots["no_slider"] = [
                "This file has predicted labels but no scores, so there is no threshold to move and no curves to draw."
            ]

    def _matrix(self, sample: BinarySample) -> None:
        counts, mix = sample.counts(self.conditions), sample.mix(self.conditions)
        place = "In this file: " if self.evaluation.settings.rate else ""
        tied = cautions.rows_on_threshold(sample, self.conditions)
        self.fill(
            "summary",
            lambda s: (
                place + sentences.decisions(_counts_at(counts, s), self.words, int(tied[s]), self.conditions.strict)
            ),
        )
        self.fill("workload", lambda s: sentences.workload(self.evaluation, _counts_at(mix, s)))
        for cell, values in counts._asdict().items():
            shares = ratio(values, len(sample.positives if cell in ("tp", "fn") else sample.negatives))
            self.fill(f"{cell}.count", [count(value) for value in values.tolist()].__getitem__)
            self.fill(f"{cell}.share", [percent(share) for share in shares.tolist()].__getitem__)
            self.fill(f"{cell}.shade", [f"{share:.2f}" for share in np.nan_to_num(shares).tolist()].__getitem__)


def _counts_at(counts: Counts, stop: int) -> Counts:
    return Counts(*(pick(values, stop) for values in counts))
