"""How each metric of two classes is computed, and what each row contributes to it."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

import numpy as np

from ...language import N_
from ...stats import intervals
from ...stats.contribution import Contribution
from ...stats.estimate import Array, Estimate, Numbers, ratio, undefined
from ...stats.intervals import Level
from ...stats.moments import Moments
from ...stats.stepwise import Stepwise
from ..metric import Measure
from .sample import BinarySample, Cells, Confusion, Cut

ONE_CLASS = N_("Only one class is present.")
NO_SCORES = N_("Needs scores; this file has predicted labels only.")
_RARE_CLASS = 30
_KS_OPTIMISM = 0.65
_POSITIVES, _NEGATIVES = {"tp", "fn"}, {"fp", "tn"}

Formula = Callable[[Confusion], Numbers]


def has_enough_of_each(sample: BinarySample, level: Level) -> Array:
    return level.suffices(min(sample.positives.weights.evidence, sample.negatives.weights.evidence))


def at_production_rate(values: Array, sample: BinarySample, cut: Cut) -> Contribution:
    """For a mean over the cases in production, where the share of each class is given."""
    if cut.negative_weight is None:
        return Contribution(values)
    scales = np.where(sample.actual, 1, cut.negative_weight) * (sample.weights.mass / sample.mass(cut))
    return Contribution(values * scales, stratum=sample.actual, test=N_("Paired z"))


def _by_slopes(formula: Formula, sample: BinarySample, cut: Cut) -> Contribution:
    """A row contributes the formula's slope along its own cell. A complex step gives slopes to the last digit."""
    steps: Array = np.array(sample.mix(cut))[:, None] + 1e-30j * np.eye(4)
    slopes = np.asarray(formula(Cells(*steps))).imag * 1e30
    return at_production_rate(sample.by_cell(cut, Cells(*slopes)), sample, cut)


def by_side(values: Cells[Numbers], sample: BinarySample, cut: Cut) -> Array:
    """What a row of each cell contributes, by stop, class and side of the threshold."""
    tp, fp, fn, tn = np.broadcast_arrays(*values, np.asarray(cut.at))[:4]
    negatives = np.array([fp, tn]) * (cut.negative_weight or 1)
    return np.array([negatives, [tp, fn]]).transpose(2, 0, 1) * (sample.weights.mass / sample.mass(cut))


def _stepwise(formula: Formula) -> Callable[[BinarySample, Cut], Stepwise]:
    def by_step(sample: BinarySample, cut: Cut) -> Stepwise:
        steps: Array = np.array(sample.mix(cut))[:, None] + 1e-30j * np.eye(4)[:, :, None]
        return Stepwise(by_side(Cells(*np.asarray(formula(Cells(*steps))).imag * 1e30), sample, cut))

    return by_step


def _share(hits: set[str], misses: set[str], reason: str) -> Measure:
    """Some cells as a share of those and some more. Across both classes, a production rate restates it."""
    counted = hits | misses
    is_mixed = counted not in (_POSITIVES, _NEGATIVES)

    def formula(mix: Confusion) -> Numbers:
        return ratio(*(sum(getattr(mix, cell) for cell in sorted(cells)) for cells in (hits, counted)))

    def estimate(sample: BinarySample, cut: Cut, level: Level) -> Estimate:
        tallies = sample.tallies(cut)
        sums = [reduce(operator.add, (getattr(tallies, cell) for cell in sorted(cells))) for cells in (hits, misses)]
        tested = intervals.share(sums[0], sums[1], level, reason)
        if not is_mixed or cut.negative_weight is None:
            return tested
        restated = _from_both_classes(formula, sample, cut, level, reason)
        return replace(restated, cases=tested.cases, solid=restated.solid & tested.solid)

    def contribution(sample: BinarySample, cut: Cut) -> Contribution:
        if is_mixed and (len(counted) < 4 or cut.negative_weight is not None):
            return _by_slopes(formula, sample, cut)
        rows = None if is_mixed else sample.actual == (counted == _POSITIVES)
        values = sample.by_cell(cut, Cells(*(float(cell in hits) for cell in Cells._fields)))
        return Contribution(values, rows, are_hits=True)

    return Measure(estimate, contribution, _stepwise(formula))


RECALL = _share({"tp"}, {"fn"}, N_("There are no actual positives."))
SPECIFICITY = _share({"tn"}, {"fp"}, N_("There are no actual negatives."))
PRECISION = _share({"tp"}, {"fp"}, N_("Nothing is flagged."))
NPV = _share({"tn"}, {"fn"}, N_("Everything is flagged."))
ACCURACY = _share({"tp", "tn"}, {"fp", "fn"}, N_("No rows."))
_FALSE_ALARMS = _share({"fp"}, {"tn"}, N_("There are no actual negatives."))
_OVERLAP = _share({"tp"}, {"fp", "fn"}, N_("Nothing is positive or flagged."))
FLAGGED_OF_ALL = _share({"tp", "fp"}, {"fn", "tn"}, N_("No rows."))


def _from_both_classes(formula: Formula, sample: BinarySample, cut: Cut, level: Level, reason: str) -> Estimate:
    """A formula of the four outcomes, from recall and specificity, which do not depend on the mix."""
    if not sample.has_both_classes:
        return undefined(ONE_CLASS)
    rate = sample.rate(cut)

    def from_shares(recall: Numbers, cleared: Numbers) -> Numbers:
        return formula(Cells(rate * recall, (1 - rate) * (1 - cleared), rate * (1 - recall), (1 - rate) * cleared))

    parts = (measure.estimate(sample, cut, level) for measure in (RECALL, SPECIFICITY))
    return replace(intervals.combined(from_shares, *parts, reason=reason), solid=has_enough_of_each(sample, level))


def from_cells(
    formula: Callable[..., Numbers], sample: BinarySample, cut: Cut, level: Level, *more: Estimate
) -> Estimate:
    """A formula of the four outcomes' shares, and of `more`. The mix of classes is unsure too, unless it is given."""
    rate = sample.rate(cut)

    def from_masses(tp: Numbers, fp: Numbers, fn: Numbers, tn: Numbers, *others: Numbers) -> Numbers:
        positives = negatives = tp + fp + fn + tn
        if cut.negative_weight is not None:
            positives, negatives = (tp + fn) / rate, (fp + tn) / (1 - rate)
        return formula(Cells(tp / positives, fp / negatives, fn / positives, tn / negatives), *others)

    parts = (intervals.total(cell, level) for cell in sample.tallies(cut))
    found = intervals.combined(from_masses, *parts, *more)
    return replace(found, cases=sample.weights.evidence, solid=has_enough_of_each(sample, level))


def _fpr(sample: BinarySample, cut: Cut, level: Level) -> Estimate:
    """Few false alarms are the aim, so the evidence is the cleared cases."""
    return replace(_FALSE_ALARMS.estimate(sample, cut, level), solid=SPECIFICITY.estimate(sample, cut, level).solid)


def _share_flagged(sample: BinarySample, cut: Cut, level: Level) -> Estimate:
    return replace(FLAGGED_OF_ALL.estimate(sample, cut, level), solid=level.suffices(sample.weights.evidence))


def f1(mix: Confusion) -> Array:
    return ratio(2 * mix.tp, 2 * mix.tp + mix.fp + mix.fn)


def _correlation(mix: Confusion) -> Numbers:
    tp, fp, fn, tn = mix
    return ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


def _mcc(sample: BinarySample, cut: Cut, level: Level) -> Estimate:
    if not sample.has_both_classes:
        return undefined(ONE_CLASS)
    estimate = from_cells(_correlation, sample, cut, level)
    return replace(estimate, reason=N_("Everything, or nothing, is flagged."))


def _balance(mix: Confusion) -> Numbers:
    return (ratio(mix.tp, mix.tp + mix.fn) + ratio(mix.tn, mix.tn + mix.fp)) / 2


FPR = replace(_FALSE_ALARMS, estimate=_fpr)
FLAGGED = replace(FLAGGED_OF_ALL, estimate=_share_flagged)
F1 = Measure(
    lambda sample, cut, level: _OVERLAP.estimate(sample, cut, level).mapped(
        lambda overlap: 2 * overlap / (1 + overlap)
    ),
    lambda sample, cut: _by_slopes(f1, sample, cut),
    _stepwise(f1),
)
MCC = Measure(_mcc, lambda sample, cut: _by_slopes(_correlation, sample, cut), _stepwise(_correlation))
BALANCED_ACCURACY = Measure(
    lambda sample, cut, level: _from_both_classes(_balance, sample, cut, level, ONE_CLASS),
    lambda sample, cut: replace(_by_slopes(_balance, sample, cut), stratum=sample.actual, test=N_("Paired z")),
    _stepwise(_balance),
)


def _why_unranked(sample: BinarySample) -> Estimate:
    return undefined(ONE_CLASS if sample.has_scores else NO_SCORES)


def _roc_auc(sample: BinarySample, cut: Cut, level: Level) -> Estimate:
    return sample.ranking.area.estimate(level) if sample.is_ranked else _why_unranked(sample)


def area_contribution(sample: BinarySample, cut: Cut) -> Contribution:
    sides = zip(sample.ranking.placements(), (sample.positives, sample.negatives), strict=True)
    scaled = (placed * (sample.weights.mass / side.weights.mass) for placed, side in sides)
    return Contribution(sample.in_row_order(*scaled), stratum=sample.actual, test="DeLong")


def _average_precision(sample: BinarySample, cut: Cut, level: Level) -> Estimate:
    if not sample.is_ranked:
        return _why_unranked(sample)
    estimate = sample.ranking.step_sum(cut.negative_weight or 1.0).estimate(level)
    return replace(estimate, solid=has_enough_of_each(sample, level))


def step_contribution(sample: BinarySample, cut: Cut) -> Contribution:
    values = sample.in_row_order(*sample.ranking.step_pulls(cut.negative_weight or 1.0)) * sample.weights.mass
    return Contribution(values, stratum=None if cut.negative_weight is None else sample.actual)


ROC_AUC = Measure(_roc_auc, area_contribution)
GINI = Measure(
    lambda sample, cut, level: _roc_auc(sample, cut, level).mapped(lambda area: 2 * area - 1),
    lambda sample, cut: replace(area_contribution(sample, cut).scaled(2), test="DeLong"),
)


def _ks(sample: BinarySample, cut: Cut, level: Level) -> Estimate:
    """The widest of many gaps runs high, so the lower end lies further out."""
    if not sample.is_ranked:
        return _why_unranked(sample)
    cautious, plain = (
        BALANCED_ACCURACY.estimate(sample, Cut(sample.ranking.widest_cut), replace(level, z=level.z + more))
        for more in (_KS_OPTIMISM, 0.0)
    )
    return replace(plain, low=cautious.low).mapped(lambda balance: 2 * balance - 1)


def _ks_by_row(sample: BinarySample, cut: Cut) -> Contribution:
    found = _by_slopes(_balance, sample, Cut(sample.ranking.widest_cut))
    return replace(found.scaled(2), stratum=sample.actual, test=N_("Paired z"))


KS = Measure(_ks, _ks_by_row)
AVERAGE_PRECISION = Measure(_average_precision, step_contribution)


def surprise(chances: Array) -> Array:
    tiny = np.finfo(float).eps  # as scikit-learn clips
    return -np.log(np.clip(chances, tiny, 1 - tiny))


def _unseen_loss(loss: Callable[[Array], Array], sample: BinarySample, cut: Cut) -> float:
    """What a case of a rare or thinly sampled class would add, if it had a usual score of the other class."""
    sides, rate = (sample.positives, sample.negatives), sample.rate(cut)
    excess = [0.0, 0.0]
    if sample.weight is not None and sample.has_both_classes:
        lightest = min(side.weights.mass / side.weights.cases for side in sides)
        excess = [
            (w - lightest) / side.weights.mass for w, side in zip(sample.ranking.unseen_weights, sides, strict=True)
        ]
    found = 0.0
    for own, other, share, heavy in zip(sides, sides[::-1], (rate, 1 - rate), excess, strict=True):
        step = share * heavy
        if own.weights.evidence < _RARE_CLASS:
            step += share / own.weights.cases if len(own) else 1 / sample.cases
        if step and len(other):
            found = max(found, step * float(loss(np.array(other.median if own is sides[0] else 1 - other.median))))
    return found


def _mean_loss(loss: Callable[[Array], Array]) -> Measure:
    """`loss` is a function of the probability given to the actual class."""

    def by_row(sample: BinarySample) -> Array:
        return loss(np.where(sample.actual, sample.scores, 1 - sample.scores))

    def over_all(sample: BinarySample) -> Moments:
        return Moments.of(by_row(sample), sample.weights, tail=None)

    def by_class(sample: BinarySample) -> tuple[Moments, Moments]:
        positives, negatives = sample.positives, sample.negatives
        first = Moments.of(loss(positives.values), positives.weights, tail=None)
        return first, Moments.of(loss(1 - negatives.values), negatives.weights, tail=None)

    def estimate(sample: BinarySample, cut: Cut, level: Level) -> Estimate:
        if not sample.has_scores:
            return undefined(NO_SCORES)
        if not sample.is_probability:
            return undefined(N_("Needs probabilities; these scores are not between 0 and 1."))
        rate = sample.rate(cut)
        if cut.negative_weight is None:
            found = intervals.mean(sample.once(over_all), level)
        elif sample.has_both_classes:
            means = (intervals.mean(side, level) for side in sample.once(by_class))
            found = intervals.combined(lambda a, b: rate * a + (1 - rate) * b, *means)
        else:
            return undefined(ONE_CLASS)
        found = intervals.allowing_for_unseen(found, level, up=_unseen_loss(loss, sample, cut))
        return replace(found, solid=found.solid & has_enough_of_each(sample, level))

    return Measure(estimate, lambda sample, cut: at_production_rate(by_row(sample), sample, cut))


LOG_LOSS = _mean_loss(surprise)
BRIER = _mean_loss(lambda chances: (1 - chances) ** 2)
