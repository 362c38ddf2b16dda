"""What a model's decisions cost, and what they save against the best rule that needs no model."""

from dataclasses import replace

import numpy as np

from ...stats import intervals
from ...stats.contribution import Contribution
from ...stats.estimate import Array, Estimate, Numbers, ratio, undefined
from ...stats.intervals import FEWEST_ROWS_FOR_MEAN, Level
from ...stats.stepwise import Stepwise
from ...stats.weights import Tally
from ..metric import Measure
from .measures import ONE_CLASS, at_production_rate, by_side, from_cells
from .sample import BinarySample, Cells, Confusion, Costs, Cut


def outcome_costs(sample: BinarySample, cut: Cut) -> Confusion:
    """The cost of each cell of the confusion matrix, over `cut.volume` cases."""
    costs, mix, positives = cut.costs or Costs(), sample.mix(cut), sample.positives
    amounts = positives.running_sum(sample.positive_amounts)[positives.place(cut.at, past_ties=cut.strict)]
    missed = mix.fn * costs.miss + amounts / sample.mass(cut)
    per_case = mix.tp * costs.review, mix.fp * (costs.review + costs.false_alarm), missed, mix.tn * 0
    return Cells(*(cost * cut.volume for cost in per_case))


def total_cost(sample: BinarySample, cut: Cut) -> Array:
    return np.asarray(sum(outcome_costs(sample, cut)))


def blanket_costs(sample: BinarySample, cut: Cut) -> tuple[float, float]:
    """The cost of flagging nothing, and of flagging everything."""
    nothing, everything = total_cost(sample, cut.moved(np.array([np.inf, -np.inf])))
    return float(nothing), float(everything)


def _saving(sample: BinarySample, cut: Cut, level: Level) -> Estimate:
    """Against the cheaper blanket rule. Which one that is may be unsure too, so each end is the lower of the two."""
    if not sample.has_both_classes:
        return undefined(ONE_CLASS)
    costs, tallies = cut.costs or Costs(), sample.tallies(cut)

    def flagging_saves(positives: Numbers, negatives: Numbers, amount: Numbers) -> Numbers:
        """What is saved by flagging positives and negatives that make up these shares of all cases."""
        gained = positives * (amount + costs.miss - costs.review)
        return (gained - negatives * (costs.review + costs.false_alarm)) * cut.volume

    caught = _mean_amount(sample, cut, tallies.tp, level, from_top=True)
    missed = _mean_amount(sample, cut, tallies.fn, level, from_top=False)
    over_nothing = from_cells(lambda mix, amount: flagging_saves(mix.tp, mix.fp, amount), sample, cut, level, caught)
    over_everything = from_cells(
        lambda mix, amount: -flagging_saves(mix.fn, mix.tn, amount), sample, cut, level, missed
    )
    value, low, high = (
        np.minimum(getattr(over_nothing, end), getattr(over_everything, end)) for end in ("value", "low", "high")
    )
    return replace(over_nothing, value=value, low=low, high=high)


def _mean_amount(sample: BinarySample, cut: Cut, taken: Tally, level: Level, *, from_top: bool) -> Estimate:
    """The mean amount of the positives on one side of the cut. A few show little spread, so they borrow that of all."""
    if sample.amounts is None:
        return Estimate(0.0, 0.0, 0.0)
    positives, moments, amounts = sample.positives, sample.amount_moments, sample.positive_amounts
    place, own = positives.place(cut.at, past_ties=cut.strict), positives.weights.weight

    def summed(values: Array) -> Array:
        weighted = positives.weights.weighted(values)
        if from_top:
            return np.append(0, np.cumsum(weighted[::-1]))[len(positives) - place]
        return np.append(0, np.cumsum(weighted))[place]

    value = np.where(np.asarray(taken.mass) > 0, ratio(summed(amounts), taken.mass), moments.mean)
    whole, first, second = (summed(amounts**power * (1 if own is None else own)) for power in (0, 1, 2))
    variance = np.maximum(ratio(second - 2 * value * first, whole) + value**2, 0)
    own_spread = np.nan_to_num(ratio(variance, moments.variance))
    spread = np.where(Level().suffices(taken.evidence, FEWEST_ROWS_FOR_MEAN), own_spread, np.maximum(own_spread, 1))
    overall, scale = intervals.mean(moments, level), np.sqrt(spread * moments.count / np.maximum(taken.evidence, 1))
    low, high = (value + (end - overall.value) * scale for end in (overall.low, overall.high))
    return Estimate(value, np.maximum(low, 0), high)


def _if_flagged(sample: BinarySample, cut: Cut) -> Array:
    """What flagging each row saves."""
    costs = cut.costs or Costs()
    at_stake = costs.miss + (0.0 if sample.amounts is None else sample.amounts)
    return np.where(sample.actual, at_stake, -costs.false_alarm) - costs.review


def _saved_by_row(sample: BinarySample, cut: Cut) -> Contribution:
    (nothing, everything), if_flagged = blanket_costs(sample, cut), _if_flagged(sample, cut)
    return at_production_rate((sample.flags(cut) - float(everything < nothing)) * if_flagged * cut.volume, sample, cut)


def _saved_by_step(sample: BinarySample, cut: Cut) -> Stepwise:
    return Stepwise(by_side(Cells(cut.volume, cut.volume, 0.0, 0.0), sample, cut), _if_flagged(sample, cut))


SAVING = Measure(_saving, _saved_by_row, _saved_by_step)
