"""What a model's decisions cost, and what they save against the best rule that needs no model."""

import numpy as np

from . import intervals
from .binary import BinarySample, Counts
from .estimate import Array, Estimate, Numbers, ratio, undefined
from .intervals import FEWEST_CASES, FEWEST_ROWS_FOR_MEAN, Moments
from .regression import RegressionSample
from .sample import Conditions, Costs, Sample


def outcome_costs(sample: BinarySample, conditions: Conditions) -> Counts:
    """The cost of each cell of the confusion matrix, over `conditions.volume` cases."""
    costs, counts, mix = conditions.costs or Costs(), sample.counts(conditions), sample.mix(conditions)
    missed_amounts = np.append(0, np.cumsum(sample.positive_amounts))[np.asarray(counts.fn, dtype=int)]
    per_miss = costs.miss + np.nan_to_num(ratio(missed_amounts, counts.fn))
    per_case = mix.tp * costs.review, mix.fp * (costs.review + costs.false_alarm), mix.fn * per_miss, mix.tn * 0
    return Counts(*(cost * conditions.volume for cost in per_case))


def total_cost(sample: Sample, conditions: Conditions) -> Array:
    if isinstance(sample, RegressionSample):
        return np.asarray(error_costs(sample, conditions).mean() * conditions.volume)
    assert isinstance(sample, BinarySample)
    return np.asarray(sum(outcome_costs(sample, conditions)))


def blanket_costs(sample: BinarySample, conditions: Conditions) -> tuple[float, float]:
    """The cost of flagging nothing, and of flagging everything."""
    nothing, everything = total_cost(sample, conditions.moved(np.array([np.inf, -np.inf])))
    return float(nothing), float(everything)


def decision_saving(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
    """Against the cheaper blanket rule. Which one that is may be unsure too, so each end is the lower of the two."""
    m, n = len(sample.positives), len(sample.negatives)
    if not m or not n:
        return undefined("Only one class is present.")
    costs, counts, inflation = conditions.costs or Costs(), sample.counts(conditions), sample.inflation
    known = sample.rate(conditions)
    is_given = conditions.negative_weight is not None
    rate = Estimate(known, known, known) if is_given else intervals.share(m, m + n, z, inflation)

    def flagging_saves(rate: Numbers, positives: Numbers, negatives: Numbers, amount: Numbers) -> Numbers:
        """What is saved by flagging these shares of the positives and of the negatives."""
        gained = rate * positives * (amount + costs.miss - costs.review)
        return (gained - (1 - rate) * negatives * (costs.review + costs.false_alarm)) * conditions.volume

    def saving(positives: Numbers, negatives: Numbers, ordered_amounts: Array) -> Estimate:
        shares = intervals.share(positives, m, z, inflation), intervals.share(negatives, n, z, inflation)
        return intervals.combined(flagging_saves, rate, *shares, _mean_amount(sample, ordered_amounts, positives, z))

    over_nothing = saving(counts.tp, counts.fp, sample.positive_amounts[::-1])
    over_everything = saving(counts.fn, counts.tn, sample.positive_amounts).mapped(np.negative)
    ends = (np.minimum(getattr(over_nothing, end), getattr(over_everything, end)) for end in ("value", "low", "high"))
    return Estimate(next(ends), next(ends), next(ends), m + n, min(m, n) >= FEWEST_CASES * inflation)


def _mean_amount(sample: BinarySample, amounts: Array, count: Numbers, z: float) -> Estimate:
    """The mean of the first `count` amounts. A few show little spread, so they borrow that of all positives."""
    if sample.amounts is None:
        return Estimate(0.0, 0.0, 0.0)
    moments = sample.amount_moments
    overall, taken = intervals.mean(moments, z, sample.inflation), np.asarray(count, dtype=int)
    first, second = (ratio(np.append(0, np.cumsum(amounts**power))[taken], taken) for power in (1, 2))
    value = np.where(taken > 0, first, moments.mean)
    own_spread = np.nan_to_num(ratio(np.maximum(second - first**2, 0), moments.variance))
    spread = np.where(taken >= FEWEST_ROWS_FOR_MEAN, own_spread, np.maximum(own_spread, 1))
    scale = np.sqrt(spread * moments.count / np.maximum(taken, 1))
    low, high = (value + (end - overall.value) * scale for end in (overall.low, overall.high))
    return Estimate(value, np.maximum(low, 0), high)


def error_costs(sample: RegressionSample, conditions: Conditions) -> Array:
    costs = conditions.costs or Costs()
    return np.maximum(sample.errors * costs.too_high, -sample.errors * costs.too_low)


def error_saving(sample: RegressionSample, conditions: Conditions, z: float) -> Estimate:
    """Against always predicting the mean."""
    saved = Moments.of(error_costs(sample.mean_model, conditions) - error_costs(sample, conditions))

    def in_total(value: Numbers) -> Numbers:
        return value * conditions.volume

    return intervals.mean(saved, z, sample.inflation).mapped(in_total)
