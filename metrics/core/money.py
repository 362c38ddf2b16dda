"""What a model's decisions cost, and what they save against the best rule that needs no model."""

from dataclasses import replace
from math import comb

import numpy as np

from . import intervals
from .binary import BinarySample, Counts
from .estimate import Array, Estimate, Numbers, ratio, undefined
from .intervals import FEWEST_CASES, Moments
from .regression import RegressionSample
from .sample import Conditions, Costs

_POWERS = np.arange(1, 5)


def outcome_costs(sample: BinarySample, conditions: Conditions) -> Counts:
    """The cost of each cell of the confusion matrix, over `conditions.volume` cases."""
    costs, counts, mix = conditions.costs or Costs(), sample.counts(conditions), sample.mix(conditions)
    missed_amounts = np.append(0, np.cumsum(sample.positive_amounts))[np.asarray(counts.fn, dtype=int)]
    per_miss = costs.miss + np.nan_to_num(ratio(missed_amounts, counts.fn))
    per_case = mix.tp * costs.review, mix.fp * (costs.review + costs.false_alarm), mix.fn * per_miss, mix.tn * 0
    return Counts(*(cost * conditions.volume for cost in per_case))


def blanket_costs(sample: BinarySample, conditions: Conditions) -> tuple[float, float]:
    """The cost of flagging nothing, and of flagging everything."""
    nothing, everything = sum(outcome_costs(sample, conditions.moved(np.array([np.inf, -np.inf]))), np.zeros(2))
    return float(nothing), float(everything)


def decision_saving(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
    """The mean of each row's saving against the cheaper blanket rule."""
    m, n = len(sample.positives), len(sample.negatives)
    if not m or not n:
        return undefined("Only one class is present.")
    costs, counts = conditions.costs or Costs(), sample.counts(conditions)
    nothing, everything = blanket_costs(sample, conditions)
    # Only the rows that the model treats differently from the blanket rule save or lose anything.
    missed = np.asarray(counts.fn, dtype=int)
    amounts = [missed * 1.0, *(np.append(0, np.cumsum(sample.positive_amounts**k))[missed] for k in _POWERS)]
    if nothing <= everything:
        totals = [m, *((sample.positive_amounts**k).sum() for k in _POWERS)]
        amounts, negatives, sign = [total - part for total, part in zip(totals, amounts, strict=True)], counts.fp, 1
    else:
        negatives, sign = counts.tn, -1
    shift = costs.miss - costs.review
    of_positives = np.array(
        [sign**k * sum(comb(k, j) * amounts[j] * shift ** (k - j) for j in range(k + 1)) for k in range(1, 5)]
    )
    of_negatives = np.array([negatives * (-sign * (costs.review + costs.false_alarm)) ** k for k in range(1, 5)])
    rate = sample.rate(conditions)
    if conditions.negative_weight is None:
        saving = intervals.mean(Moments.of_sums(m + n, of_positives + of_negatives), z, sample.inflation)
    else:
        saving = intervals.combined(
            lambda a, b: rate * a + (1 - rate) * b,
            intervals.mean(Moments.of_sums(m, of_positives), z, sample.inflation),
            intervals.share(negatives, n, z, sample.inflation).mapped(
                lambda part: -sign * (costs.review + costs.false_alarm) * part
            ),
        )
    solid = np.minimum(counts.tp if sign > 0 else counts.tn, min(m, n)) >= FEWEST_CASES * sample.inflation
    return replace(saving.mapped(lambda value: value * conditions.volume), solid=solid)


def error_costs(sample: RegressionSample, conditions: Conditions) -> Array:
    costs = conditions.costs or Costs()
    return np.maximum(sample.errors * costs.too_high, -sample.errors * costs.too_low)


def error_saving(sample: RegressionSample, conditions: Conditions, z: float) -> Estimate:
    """Against always predicting the mean."""
    saved = Moments.of(error_costs(sample.mean_model, conditions) - error_costs(sample, conditions))

    def in_total(value: Numbers) -> Numbers:
        return value * conditions.volume

    return intervals.mean(saved, z, sample.inflation).mapped(in_total)
