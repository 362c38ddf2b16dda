"""How each metric of several labels is computed, and what each row contributes to it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...language import N_
from ...stats import intervals
from ...stats.contribution import Contribution
from ...stats.estimate import Array, Estimate, ratio, undefined
from ...stats.intervals import FEWEST_ROWS_FOR_MEAN, Level
from ...stats.weights import Tally
from ..binary import measures as binary
from ..binary.sample import BinarySample, Cut
from ..metric import Measure
from ..multiclass.measures import FEWEST_IN_A_CLASS, PER_CLASS
from .sample import MultilabelSample


def by_label(sample: MultilabelSample, cut: Cut, key: str) -> Array:
    """For each stop and label; NaN where undefined."""
    tp, fp, fn, _ = (np.asarray(cell.mass) for cell in sample.counts(cut).cells)
    return ratio(tp, tp + PER_CLASS[key][0] * fn + PER_CLASS[key][1] * fp)


def _togetherness(sample: MultilabelSample, influences: Iterable[Array]) -> float:
    """By how much the variance grows because one row's labels are right or wrong together."""
    total, apart = np.zeros(len(sample)), 0.0
    for influence in influences:
        total += influence
        apart += sample.weights.variance_of_mean(influence)
    return max(sample.weights.variance_of_mean(total) / apart, 1.0) if apart else 1.0


def _has_enough(sample: MultilabelSample, level: Level, fewest: Array) -> Array:
    return level.suffices(fewest, FEWEST_IN_A_CLASS) & Level().suffices(sample.weights.evidence, FEWEST_ROWS_FOR_MEAN)


@dataclass(frozen=True)
class _Average:
    """Precision, recall or F1: of each label and then averaged, or of all labels' cases together."""

    key: str
    is_micro: bool = False

    def _cells(self, sample: MultilabelSample, cut: Cut) -> list[Tally]:
        cells = sample.counts(cut).cells[:3]
        if not self.is_micro:
            return list(cells)
        sums = (
            (np.sum(part, axis=1, keepdims=True) for part in (c.mass, c.squares) if part is not None) for c in cells
        )
        return [Tally(*each) for each in sums]

    def _linear(self, cells: list[Tally]) -> tuple[Array, Array, list[Array]]:
        """The labels' values and their shares of the average, and its slopes along tp, fp and fn."""
        (tp, fp, fn), (of_actual, of_predicted) = (np.asarray(cell.mass) for cell in cells), PER_CLASS[self.key]
        sizes = tp + of_actual * fn + of_predicted * fp
        counted = tp + fn > 0 if self.key == "recall" else tp + fp + fn > 0
        values, shares = np.nan_to_num(ratio(tp, sizes)), ratio(counted, counted.sum(axis=1, keepdims=True))
        slope = np.nan_to_num(ratio(shares, sizes))
        return values, shares, [(1 - values) * slope, -values * of_predicted * slope, -values * of_actual * slope]

    def _influences(self, sample: MultilabelSample, cut: Cut) -> Iterable[Array]:
        tp, fp, fn = (np.broadcast_to(s[0], len(sample.labels)) for s in self._linear(self._cells(sample, cut))[2])
        for place, (actual, flags) in enumerate(zip(sample.actual.T, sample.flags(cut).T, strict=True)):
            slopes = np.array([0, fp[place], fn[place], tp[place]]) * sample.weights.mass
            yield slopes[flags + np.int8(2) * actual]

    def togetherness(self, sample: MultilabelSample) -> float:
        return max(_togetherness(sample, self._influences(sample, Cut(at))) for at in sample.probes(None))

    def estimate(self, sample: MultilabelSample, cut: Cut, level: Level) -> Estimate:
        cells, unit = self._cells(sample, cut), sample.weights.total.typical
        values, shares, slopes = self._linear(cells)
        sizes = cells[0].mass + PER_CLASS[self.key][0] * cells[2].mass + PER_CLASS[self.key][1] * cells[1].mass
        variances = sum((c.mass if c.squares is None else c.squares) * s**2 for c, s in zip(cells, slopes, strict=True))
        # A small label that happens to be all right, or all wrong, shows no variance of its own.
        smoothed = (cells[0].mass + unit) / (sizes + 2 * unit)
        floors = smoothed * (1 - smoothed) * unit * shares**2 / np.maximum(sizes, unit) * (sizes > 0)
        variance = np.maximum(variances, floors * (values % 1 == 0)).sum(axis=1) * sample.once(self.togetherness)
        value, evidence = (values * shares).sum(axis=1), np.asarray((cells[0] + cells[2]).evidence)
        if self.is_micro:
            value = np.where(np.asarray(sizes)[:, 0] > 0, value, np.nan)
        found = intervals.share_like(value, variance, sample.weights.evidence, level)
        if sample.weight is not None:  # an unseen heavy mistake lowers its own label
            step = (unit - sample.weights.mass / sample.cases) * np.max(-slopes[1] - slopes[2], axis=1)
            found = intervals.allowing_for_unseen(found, level, down=step, up=step)
        solid = _has_enough(sample, level, np.where(evidence > 0, evidence, np.inf).min(axis=1))
        parts = (np.reshape(part, np.shape(cut.at)) for part in (value, found.low, found.high))
        reason = N_("Nothing is flagged.") if sample.sizes.any() else N_("No row has a label.")
        return Estimate(*parts, cases=sample.weights.evidence, solid=solid.reshape(np.shape(cut.at)), reason=reason)  # type: ignore[misc, arg-type]

    def contribution(self, sample: MultilabelSample, cut: Cut) -> Contribution:
        return Contribution(sum(self._influences(sample, cut), np.zeros(len(sample))))


def average(key: str, *, is_micro: bool = False) -> Measure:
    found = _Average(key, is_micro)
    return Measure(found.estimate, found.contribution)


def _accuracy(sample: MultilabelSample, cut: Cut, level: Level) -> Estimate:
    right, total = sample.counts(cut).all_right, sample.weights.total
    sums = [np.reshape(part, np.shape(cut.at)) for part in (right.mass, right.squares) if part is not None]
    rest = (np.maximum(whole - part, 0) for whole, part in zip((total.mass, total.squares), sums, strict=False))
    return intervals.share(Tally(*sums).expecting(total.typical), Tally(*rest).expecting(total.typical), level)


ACCURACY = Measure(_accuracy, lambda sample, cut: Contribution((sample.losses(cut) == 0) * 1.0, are_hits=True))


def _macro_ranking(measure: Measure, of_one: Callable[[BinarySample, Cut], Contribution]) -> Measure:
    def ranked(sample: MultilabelSample) -> list[BinarySample]:
        return [label for label in sample.by_label if label.is_ranked]

    def influences(sample: MultilabelSample) -> Iterable[Array]:
        return (of_one(label, Cut()).influence(sample.weights) for label in ranked(sample))

    def togetherness(sample: MultilabelSample) -> float:
        return _togetherness(sample, influences(sample))

    def estimate(sample: MultilabelSample, cut: Cut, level: Level) -> Estimate:
        if not (parts := [measure.estimate(label, Cut(), level) for label in ranked(sample)]):
            return undefined(N_("No label is in some rows only.") if sample.has_scores else binary.NO_SCORES)
        values, lows, highs, cases = np.array([(p.value, p.low, p.high, p.cases) for p in parts], dtype=float).T
        gaps = values - np.maximum(lows, 0), highs - values
        down, up = (min(np.sqrt(sample.once(togetherness) * np.square(g).sum()), g.sum()) / len(parts) for g in gaps)
        # What makes one label's range lopsided, a bias, does not cancel between labels.
        bias = max(float((gaps[0] - gaps[1]).mean()), 0) * (1 - len(parts) ** -0.5) / 2
        found = Estimate(values.mean(), values.mean() - down - bias, values.mean() + up, sample.weights.evidence)
        return replace(found, solid=_has_enough(sample, level, cases.min()))

    def contribution(sample: MultilabelSample, cut: Cut) -> Contribution:
        return Contribution(sum(influences(sample), np.zeros(len(sample))) / len(ranked(sample)))

    return Measure(estimate, contribution)


ROC_AUC = _macro_ranking(binary.ROC_AUC, binary.area_contribution)
AVERAGE_PRECISION = _macro_ranking(binary.AVERAGE_PRECISION, binary.step_contribution)
