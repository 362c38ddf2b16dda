"""How positives rank among negatives: ROC AUC and average precision, with what each row adds to them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...stats import intervals
from ...stats.estimate import Array, Estimate, Numbers
from ...stats.intervals import Level
from ...stats.weights import Ordered


class _Steps(NamedTuple):
    """One entry for each sorted positive."""

    caught: Array
    flagged: Array
    precision: Array
    lift: Array
    """What more of this positive would add to the step sum."""
    drag: Array
    """What more of a negative just above it would take away."""


@dataclass(frozen=True)
class Summary:
    """All that the two intervals need, small enough to keep for each of many classes."""

    value: float
    variance: float
    positives: float
    negatives: float
    unseen: float
    """How much more than a usual one an unseen heavy case would take away."""
    unflattered: float | None = None
    """For average precision: the sum without each positive counting itself."""

    def estimate(self, level: Level) -> Estimate:
        if self.unflattered is None:
            found = intervals.area(self.value, self.variance, self.positives, self.negatives, level)
        else:
            found = intervals.step_sum(self.value, self.variance, self.unflattered, self.positives, level)
        return intervals.allowing_for_unseen(found, level, down=self.unseen)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Both classes must have rows."""

    positives: Ordered
    negatives: Ordered

    @cached_property
    def _negatives_under(self) -> tuple[Array, Array]:
        """For each positive, how many negative rows score less, and how many score no more."""
        scores = self.positives.values
        under = self.negatives.place(scores)
        tied = np.flatnonzero(self.negatives.values.take(under, mode="clip") == scores)
        up_to = under.copy()
        up_to[tied] = self.negatives.place(scores[tied], past_ties=True)
        return under, up_to

    @cached_property
    def weight_ratio(self) -> float:
        """What a positive weighs beside a negative of about the same score."""
        own, theirs = self.positives.weights, self.negatives.weights
        if own.weight is None or theirs.weight is None:
            return 1.0
        # Geometric means over cases, and over all negatives that share the nearest score, so row order plays no part.
        cases, scores = self.negatives.by_cases, self.negatives.values
        nearest = scores.take(self._negatives_under[0], mode="clip")
        starts, ends = cases.place(nearest), cases.place(nearest, past_ties=True)
        logarithms = cases.running_sum(np.log(theirs.weight))
        beside = (logarithms[ends] - logarithms[starts]) / (cases.below(ends).mass - cases.below(starts).mass)
        return float(np.exp(own.unweighted.mean(np.log(own.weight) - beside)))

    @cached_property
    def unseen_weights(self) -> tuple[float, float]:
        """What one more positive, and one more negative, might weigh.

        Where low scores were sampled thinly, the sample may hold no positive from among them. The negatives do show
        how heavy it would be.
        """
        positive, negative = (float(side.weights.total.typical) for side in (self.positives, self.negatives))
        return max(positive, negative * self.weight_ratio), max(negative, positive / self.weight_ratio)

    @property
    def unseen_excess(self) -> tuple[float, float]:
        """By how much that exceeds the class's average case, as a share of the class's mass."""
        sides = zip(self.unseen_weights, (self.positives.weights, self.negatives.weights), strict=True)
        positive, negative = (max(unseen / own.mass - 1 / own.cases, 0.0) for unseen, own in sides)
        return positive, negative

    def placements(self) -> tuple[Array, Array]:
        """DeLong's components: the share of the other class that each sorted positive, and negative, is right about."""
        positives, negatives, ends = self.positives.weights, self.negatives.weights, self._negatives_under
        beaten = self.negatives.below(ends[0]).mass + self.negatives.below(ends[1]).mass
        masses = None if positives.masses is None else np.tile(positives.masses, 2)
        passed = np.cumsum(np.bincount(np.concatenate(ends), masses, negatives.rows + 1)[:-1])
        return np.asarray(beaten / (2 * negatives.mass)), 1 - passed / (2 * positives.mass)

    @cached_property
    def area(self) -> Summary:
        positives, negatives, (first, second) = self.positives.weights, self.negatives.weights, self.placements()
        value = min(positives.mean(first), 1.0)
        variance = positives.variance_of_mean(first) + negatives.variance_of_mean(second)
        # An unseen positive hides among the negatives, where it would beat about half of them.
        unseen = max(self.unseen_excess) * max(value - 0.5, 0.25)
        return Summary(value, variance, positives.evidence, negatives.evidence, unseen)

    @cached_property
    def widest_cut(self) -> float:
        """The threshold at which recall is furthest above the false-positive rate."""
        scores, positives, negatives = self.positives.values, self.positives, self.negatives
        # Of tied positives, the first has the most above it, and so is the one that can win.
        caught = np.asarray(positives.above(np.arange(len(scores))).mass) / positives.weights.mass
        gaps = caught - negatives.above(self._negatives_under[0]).mass / negatives.weights.mass
        return float(scores[gaps.round(12).argmax()])

    def _steps(self, negative_weight: float) -> _Steps:
        positives, scores = self.positives, self.positives.values
        starts = np.flatnonzero(np.append(True, scores[1:] != scores[:-1]))
        sizes = np.diff(starts, append=len(scores)) if len(starts) < len(scores) else 1

        def for_each(of_ties: Numbers) -> Array:
            return np.repeat(of_ties, sizes) if len(starts) < len(scores) else np.asarray(of_ties)

        caught = for_each(positives.above(starts).mass)
        flagged = caught + self.negatives.above(self._negatives_under[0]).mass * negative_weight
        precision = caught / flagged
        lift = precision + for_each(positives.running_sum((1 - precision) / flagged)[starts + sizes])
        return _Steps(caught, flagged, precision, lift, positives.running_sum(precision / flagged) * negative_weight)

    @cached_property
    def _step_sums(self) -> dict[float, Summary]:
        return {}

    def step_sum(self, negative_weight: float) -> Summary:
        """Average precision, with each negative counting `negative_weight` times, and its delta-method variance."""
        if negative_weight not in self._step_sums:
            self._step_sums[negative_weight] = self._step_sum(negative_weight)
        return self._step_sums[negative_weight]

    def _step_sum(self, negative_weight: float) -> Summary:
        steps, positives, negatives = self._steps(negative_weight), self.positives.weights, self.negatives.weights
        value, lifts = min(positives.mean(steps.precision), 1.0), steps.lift - positives.mean(steps.lift)
        between = self.negatives.below(np.concatenate([[0], self._negatives_under[0], [negatives.rows]]))
        masses = np.diff(between.mass)
        squares = masses if between.squares is None else np.diff(between.squares)
        drags = steps.drag - masses @ steps.drag / negatives.mass
        own = 1.0 if positives.weight is None else positives.weight
        variance = (positives.sum(own * lifts**2) + float(squares @ drags**2)) / positives.mass**2
        # Heavy negatives are few, and the top of the list looks clean until one is drawn, so one more is assumed.
        heavier = own * max(negative_weight / self.weight_ratio - 1, 0)
        unflattered = positives.mean((steps.caught - own) / np.maximum(steps.flagged - own + heavier, own))
        unseen = self.unseen_excess[0] * value
        return Summary(value, variance, positives.evidence, negatives.evidence, unseen, max(unflattered, 0.0))

    def step_pulls(self, negative_weight: float) -> tuple[Array, Array]:
        """How average precision changes with the mass of each sorted positive, and of each negative."""
        steps, positives = self._steps(negative_weight), self.positives.weights
        drags = steps.drag[self.positives.place(self.negatives.values, past_ties=True)]
        return (steps.lift - positives.mean(steps.precision)) / positives.mass, -drags / positives.mass
