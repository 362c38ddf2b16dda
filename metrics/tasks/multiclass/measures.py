"""How each metric of several classes is computed, and what each row contributes to it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...language import N_, Message
from ...stats import intervals
from ...stats.contribution import Contribution
from ...stats.estimate import Array, Estimate, ratio, undefined
from ...stats.intervals import FEWEST_ROWS_FOR_MEAN, Level
from ...stats.moments import Moments
from ...stats.weights import Tally
from ..binary import measures as binary
from ..binary.sample import BinarySample, Cut
from ..metric import Measure
from .sample import MulticlassSample

FEWEST_IN_A_CLASS = 5
PER_CLASS = {"precision": (0.0, 1.0), "recall": (1.0, 0.0), "f1": (0.5, 0.5)}
"""Each is the mass that is right, over this blend of the actual and the predicted size of the class."""
_COUNTED_AS_ZERO = N_("{empty:,} of {classes:,} classes have no precision and count as 0, as in scikit-learn.")


@dataclass(frozen=True)
class _Linear:
    """A function of the class totals, with its slopes along each of the three."""

    value: float
    by_right: Array
    by_actual: Array
    by_predicted: Array

    def slopes(self, actual: Array, predicted: Array) -> Array:
        return (
            np.where(actual == predicted, self.by_right[actual], 0)
            + self.by_actual[actual]
            + self.by_predicted[predicted]
        )

    def contribution(self, sample: MulticlassSample) -> Contribution:
        return Contribution(self.slopes(sample.actual, sample.predicted) * sample.weights.mass)

    def _centre(self, sample: MulticlassSample) -> float:
        along = self.by_right, self.by_actual, self.by_predicted
        return (
            sum(float(slope @ total) for slope, total in zip(along, sample.totals, strict=True)) / sample.weights.mass
        )

    def variance(self, sample: MulticlassSample) -> float:
        """By the delta method."""
        squares = sample.square(sample.cells.mass if sample.cells.squares is None else sample.cells.squares)
        actual, predicted = np.nonzero(squares)
        return float((squares[actual, predicted] * (self.slopes(actual, predicted) - self._centre(sample)) ** 2).sum())

    def allowing_for_unseen(self, estimate: Estimate, sample: MulticlassSample, level: Level) -> Estimate:
        """A heavy mistake lowers its own class, and the class that it is taken for: a small one most.

        Where one was drawn, the value is too low. The allowance for that is set by simulation.
        """
        if sample.weight is None:
            return estimate
        hits, misses = sample.hits_and_misses()
        heavy, usual = (hits + misses).typical, ratio(sample.totals.actual, sample.class_cases)
        heaviest = np.nanmax(heavy)
        swamping = 1 + level.z**2 * ratio(heaviest, sample.totals.predicted)
        other = (heaviest - np.nanmin(usual)) * np.nanmax((self._centre(sample) - self.by_predicted) / swamping)
        own = np.nanmax((usual - heavy) * self.by_actual)
        return intervals.allowing_for_unseen(estimate, level, down=own + other, up=own + other / 3)


def recalls(sample: MulticlassSample, inflation: float) -> Estimate:
    """With one entry for each class."""
    with np.errstate(all="ignore"):
        return intervals.share(*sample.hits_and_misses(), Level(inflation=inflation))


def per_class(sample: MulticlassSample, key: str) -> tuple[Array, Array]:
    """A metric for each class, NaN where undefined, and its denominators."""
    right, actual, predicted = sample.totals
    sizes = PER_CLASS[key][0] * actual + PER_CLASS[key][1] * predicted
    return ratio(right, sizes), sizes


def by_class_size(sample: MulticlassSample, key: str) -> float:
    return float(np.average(np.nan_to_num(per_class(sample, key)[0]), weights=sample.totals.actual))


def _has_enough_of_each(sample: MulticlassSample, level: Level) -> bool:
    hits, misses = sample.hits_and_misses()
    smallest = np.asarray((hits + misses).evidence)[sample.totals.actual > 0].min()
    in_all = Level().suffices(sample.weights.evidence, FEWEST_ROWS_FOR_MEAN)
    return bool(level.suffices(smallest, FEWEST_IN_A_CLASS) and in_all)


def _macro(key: str) -> Measure:
    def counted(sample: MulticlassSample) -> Array:
        """A class that is only ever predicted has no recall to count."""
        _, actual, predicted = sample.totals
        return actual > 0 if key == "recall" else actual + predicted > 0

    def linear(sample: MulticlassSample) -> _Linear:
        (values, sizes), classes = per_class(sample, key), counted(sample)
        values, slope = np.nan_to_num(values), np.nan_to_num(ratio(classes, sizes * classes.sum()))
        by_actual, by_predicted = (-part * values * slope for part in PER_CLASS[key])
        return _Linear(float(values[classes].mean()), slope, by_actual, by_predicted)

    def estimate(sample: MulticlassSample, cut: Cut, level: Level) -> Estimate:
        line, (values, sizes), classes = linear(sample), per_class(sample, key), counted(sample)
        # A small class that happens to be all right, or all wrong, shows no variance of its own.
        hits, misses = sample.hits_and_misses(axis=0 if key == "precision" else 1)
        unit = np.nan_to_num((hits + misses).typical, nan=float(sample.weights.total.typical))
        smoothed = (sample.totals.right + unit) / (sizes + 2 * unit)
        floors = smoothed * (1 - smoothed) * sizes * unit * line.by_right**2
        variance = line.variance(sample) + float(floors[(values == 0) | (values == 1)].sum())
        found = intervals.share_like(line.value, variance, sample.weights.evidence, level)
        empty = int((classes & (sizes == 0)).sum())
        note = Message(_COUNTED_AS_ZERO, empty=empty, classes=int(classes.sum())) if empty else None
        found = line.allowing_for_unseen(found, sample, level)
        return replace(found, solid=_has_enough_of_each(sample, level), note=note)

    return Measure(estimate, lambda sample, cut: linear(sample).contribution(sample))


def _agreement(linear: Callable[[MulticlassSample], _Linear | None], reason: str) -> Measure:
    """A measure between −1 and 1. Its interval comes by way of the share (1 + value) / 2."""

    def estimate(sample: MulticlassSample, cut: Cut, level: Level) -> Estimate:
        if (line := linear(sample)) is None:
            return undefined(reason)
        half = intervals.share_like((1 + line.value) / 2, line.variance(sample) / 4, 2 * sample.weights.evidence, level)
        found = replace(half.mapped(lambda share: 2 * share - 1), value=line.value)
        return replace(line.allowing_for_unseen(found, sample, level), solid=_has_enough_of_each(sample, level))

    def contribution(sample: MulticlassSample, cut: Cut) -> Contribution:
        line = linear(sample)
        assert line is not None
        return line.contribution(sample)

    return Measure(estimate, contribution)


def _kappa(sample: MulticlassSample) -> _Linear | None:
    right, actual, predicted = (total / sample.weights.mass for total in sample.totals)
    if (room := 1 - float(actual @ predicted)) <= 1e-13:
        return None
    value, scale = 1 - (1 - right.sum()) / room, 1 / (room * sample.weights.mass)
    return _Linear(value, np.full(len(right), scale), (value - 1) * predicted * scale, (value - 1) * actual * scale)


def _mcc(sample: MulticlassSample) -> _Linear | None:
    right, actual, predicted = (total / sample.weights.mass for total in sample.totals)
    spreads = 1 - float(actual @ actual), 1 - float(predicted @ predicted)
    if min(spreads) <= 1e-13:
        return None
    root = math.sqrt(spreads[0] * spreads[1])
    value = float(right.sum() - actual @ predicted) / root
    slopes = (
        np.full(len(right), 1 / root),
        value * actual / spreads[0] - predicted / root,
        value * predicted / spreads[1] - actual / root,
    )
    return _Linear(value, *(slope / sample.weights.mass for slope in slopes))


def _macro_ranking(key: str, of_one: Callable[[BinarySample, Cut], Contribution]) -> Measure:
    def estimate(sample: MulticlassSample, cut: Cut, level: Level) -> Estimate:
        if sample.probabilities is None:
            return undefined(N_("Needs one probability column for each class."))
        if not (parts := [summaries[key].estimate(level) for summaries in sample.rankings.values()]):
            return undefined(binary.ONE_CLASS)
        values, lows, highs = np.array([(part.value, part.low, part.high) for part in parts], dtype=float).T
        # A mistake lowers two classes' curves at once, which at most doubles the variance of their mean.
        gaps = values - np.maximum(lows, 0), highs - values
        down, up = (min(np.sqrt(2 * np.square(gap).sum()), gap.sum()) / len(parts) for gap in gaps)
        value = values.mean()
        return Estimate(value, value - down, value + up, sample.weights.evidence, _has_enough_of_each(sample, level))

    def contribution(sample: MulticlassSample, cut: Cut) -> Contribution:
        each = (of_one(sample.against_rest(code), cut).influence(sample.weights) for code in sample.rankings)
        return Contribution(sum(each, np.zeros(len(sample))) / len(sample.rankings))

    return Measure(estimate, contribution)


def _surprises(sample: MulticlassSample) -> Array:
    assert sample.probabilities is not None
    return binary.surprise(sample.probabilities[np.arange(len(sample)), sample.actual])


def _surprise_moments(sample: MulticlassSample) -> Moments:
    return Moments.of(_surprises(sample), sample.weights, tail=None)


def _log_loss(sample: MulticlassSample, cut: Cut, level: Level) -> Estimate:
    if not sample.has_distributions:
        return undefined(N_("Needs one probability column for each class, adding up to 1."))
    found, weights = intervals.mean(sample.once(_surprise_moments), level), sample.weights
    if sample.weight is None:
        return found
    # An unseen heavy mistake is taken to be nearly as surprising as the worst that was seen.
    excess = weights.total.typical / weights.mass - 1 / weights.cases
    return intervals.allowing_for_unseen(found, level, up=excess * 0.7 * _surprises(sample).max())


def _accuracy(sample: MulticlassSample, cut: Cut, level: Level) -> Estimate:
    def summed(tally: Tally) -> Tally:
        squares = None if tally.squares is None else np.sum(tally.squares)
        return Tally(np.sum(tally.mass), squares, sample.weights.total.typical)

    hits, misses = sample.hits_and_misses()
    return intervals.share(summed(hits), summed(misses), level)


def _decisions(sample: MulticlassSample) -> BinarySample:
    assert sample.decisions is not None
    return sample.decisions


def _of_decisions(measure: Measure, reason: str) -> Measure:
    def contribution(sample: MulticlassSample, cut: Cut) -> Contribution:
        assert measure.contribution is not None
        return measure.contribution(_decisions(sample), cut)

    return Measure(
        lambda sample, cut, level: replace(measure.estimate(_decisions(sample), cut, level), reason=reason),
        contribution,
        measure.stepwise and (lambda sample, cut: measure.stepwise(_decisions(sample), cut)),  # type: ignore[misc]
    )


AUTOMATED = _of_decisions(binary.FLAGGED_OF_ALL, N_("No rows."))
AUTOMATED_ACCURACY = _of_decisions(binary.PRECISION, N_("No case is this confident."))
ACCURACY = Measure(
    _accuracy, lambda sample, cut: Contribution((sample.actual == sample.predicted) * 1.0, are_hits=True)
)
RECALL = BALANCED_ACCURACY = _macro("recall")
PRECISION, F1 = _macro("precision"), _macro("f1")
ROC_AUC = _macro_ranking("roc_auc", binary.area_contribution)
AVERAGE_PRECISION = _macro_ranking("average_precision", binary.step_contribution)
MCC = _agreement(_mcc, N_("Only one class is present, or only one is predicted."))
KAPPA = _agreement(_kappa, binary.ONE_CLASS)
LOG_LOSS = Measure(_log_loss, lambda sample, cut: Contribution(_surprises(sample)))
