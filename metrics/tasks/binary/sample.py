"""Each class's scores are sorted once; every threshold is then a look-up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from ...stats.estimate import Array, Numbers
from ...stats.moments import Moments
from ...stats.stepwise import Steps
from ...stats.weights import Ordered, Tally
from ..sample import Conditions, Gaps, Sample
from .ranking import Ranking

T = TypeVar("T")


class Cells(NamedTuple, Generic[T]):
    """Something for each cell of the confusion matrix."""

    tp: T
    fp: T
    fn: T
    tn: T


Confusion = Cells[Numbers]


@dataclass(frozen=True)
class Costs:
    miss: float = 0.0
    false_alarm: float = 0.0
    review: float = 0.0


@dataclass(frozen=True)
class Cut(Conditions):
    """`at` is the threshold."""

    strict: bool = False
    """Flag scores above the threshold only."""
    negative_weight: float | None = None
    """How many negatives each one here stands for, to reach the production rate. It holds for any part too."""
    costs: Costs | None = None
    volume: float = 1.0
    """The number of cases that money is stated for."""
    is_reversed: bool = False
    """Low scores mean positive, so the scores and `at` are held with their signs changed."""

    def shown(self, at: T) -> T:
        return 0.0 - at if self.is_reversed else at  # type: ignore[operator, return-value]

    def without_money(self) -> Self:
        return replace(self, costs=None, volume=1.0)

    @property
    def mirrored(self) -> "Cut":
        """For the mirrored sample: it flags just what this clears."""
        return Cut(-self.at, not self.strict, self.negative_weight and 1 / self.negative_weight)


@dataclass(frozen=True, eq=False)
class BinarySample(Sample):
    scores: Array
    has_scores: bool = True
    """False for predicted labels, which are held as scores of 0 and 1."""
    amounts: Array | None = None
    is_raw: bool = False
    """The scores are no probabilities, even if they lie from 0 to 1."""
    own_threshold: float | None = None
    """Where the file's own labels were cut, if that is not the usual start."""
    is_reversed: bool = False
    """See `Cut`."""

    def reversed(self) -> Self:
        return replace(self, scores=0.0 - self.scores, is_raw=True, is_reversed=True)

    @cached_property
    def positives(self) -> Ordered:
        return Ordered.of(self.scores.compress(self.actual), self.weights.take(self.actual))

    @cached_property
    def negatives(self) -> Ordered:
        others = ~self.actual
        return Ordered.of(self.scores.compress(others), self.weights.take(others))

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.positives, self.negatives)

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.scores.min()), float(self.scores.max())

    @property
    def has_both_classes(self) -> bool:
        return 0 < len(self.positives) < len(self)

    @property
    def is_ranked(self) -> bool:
        """Whether there are curves to draw."""
        return self.has_scores and self.has_both_classes

    @property
    def is_probability(self) -> bool:
        return self.span[0] >= 0 and self.span[1] <= 1 and not self.is_raw

    @cached_property
    def starting_threshold(self) -> float:
        if self.own_threshold is not None:
            return self.own_threshold
        if self.is_probability:
            return 0.5
        if self.is_reversed and self.span[0] >= -1 and self.span[1] <= 0:
            return -0.5
        return 0.0 if self.span[0] < 0 < self.span[1] else Ordered.of(self.scores.copy(), self.weights).median

    @cached_property
    def offers_choice(self) -> bool:
        return self.has_scores and bool(((self.scores > self.span[0]) & (self.scores < self.span[1])).any())

    @property
    def odds(self) -> float:
        return self.positives.weights.mass / self.negatives.weights.mass

    def mass(self, cut: Cut) -> float:
        """Of all cases, with the negatives scaled to the production rate if there is one."""
        return self.positives.weights.mass + self.negatives.weights.mass * (cut.negative_weight or 1)

    def rate(self, cut: Cut) -> float:
        """The share of positives, in production if that is known."""
        return self.positives.weights.mass / self.mass(cut)

    def _tallies(self, cut: Cut) -> Cells[Tally]:
        missed, cleared = (side.place(cut.at, past_ties=cut.strict) for side in (self.positives, self.negatives))
        return Cells(
            self.positives.above(missed),
            self.negatives.above(cleared),
            self.positives.below(missed),
            self.negatives.below(cleared),
        )

    def tallies(self, cut: Cut) -> Cells[Tally]:
        """With weights, each cell learns what an unseen case would weigh from the other class at the same scores."""
        tp, fp, fn, tn = found = self._tallies(cut)
        if self.weight is None or not self.has_both_classes:
            return found
        factor = self.ranking.weight_ratio
        (missed, caught), (cleared, alarms) = (
            side.typical_around(side.place(cut.at, past_ties=cut.strict)) for side in (self.positives, self.negatives)
        )
        above, below = np.fmax(caught, alarms * factor), np.fmax(missed, cleared * factor)
        return Cells(
            tp.expecting(above), fp.expecting(above / factor), fn.expecting(below), tn.expecting(below / factor)
        )

    def confusion(self, cut: Cut) -> Confusion:
        return Cells(*(cell.mass for cell in self._tallies(cut)))

    def mix(self, cut: Cut) -> Confusion:
        """The four outcomes as shares of all cases, at the production rate if there is one."""
        tp, fp, fn, tn = self.confusion(cut)
        weight, total = cut.negative_weight or 1, self.mass(cut)
        return Cells(tp / total, fp * weight / total, fn / total, tn * weight / total)

    def flags(self, cut: Cut) -> Array:
        return self.scores > cut.at if cut.strict else self.scores >= cut.at

    def by_cell(self, cut: Cut, values: Cells[float]) -> Array:
        """Each row's entry of `values`."""
        return np.array(values)[~self.actual + np.int8(2) * ~self.flags(cut)]

    def cases_on(self, thresholds: Numbers) -> Array:
        """How many cases score exactly this."""
        found = np.zeros(np.shape(thresholds))
        for side in (self.positives, self.negatives):
            up_to, under = (side.by_cases.below(side.place(thresholds, past_ties=past)).mass for past in (True, False))
            found += up_to - under
        return found

    @cached_property
    def _sorted_rows(self) -> list[Array]:
        sides = (np.flatnonzero(side).astype(np.int32) for side in (self.actual, ~self.actual))
        return [rows[np.argsort(self.scores[rows])] for rows in sides]

    def in_row_order(self, of_positives: Array, of_negatives: Array) -> Array:
        """From values in the order of each class's scores. Rows with the same score must have the same value."""
        found = np.empty(len(self))
        found[self._sorted_rows[0]], found[self._sorted_rows[1]] = of_positives, of_negatives
        return found

    @cached_property
    def positive_amounts(self) -> Array:
        """Amounts in the order of `positives`."""
        if self.amounts is None:
            return np.zeros(len(self.positives))
        return self.amounts[self.actual][np.argsort(self.scores[self.actual])]

    @cached_property
    def amount_moments(self) -> Moments:
        return Moments.of(self.positive_amounts, self.positives.weights)

    def probes(self, conditions: Cut | None) -> list[float]:
        """Where half of the positives are caught, and where a tenth of the negatives are flagged."""
        if not self.has_scores:
            return [0.5]
        shares = zip((self.positives, self.negatives), (0.5, 0.9), strict=True)
        return sorted({self._cut_at(side, share) for side, share in shares if len(side)})

    def steps(self, conditions: Cut) -> Steps:
        """A row that has been passed is not flagged."""
        return Steps(self.actual, np.searchsorted(conditions.at, self.scores, "left" if conditions.strict else "right"))

    def _cut_at(self, side: Ordered, share: float) -> float:
        """Between two scores, so that either rule flags the same rows, and with some of the class on each side."""
        score = float(side.spaced(np.array(share)))
        return float(np.nextafter(score, -np.inf if score > side.values[0] else np.inf))

    def error_series(self) -> Iterator[Array]:
        for members, side, shares in (
            (self.actual, self.positives, (0.1, 0.5)),
            (~self.actual, self.negatives, (0.5, 0.9, 0.99)),
        ):
            if len(side):
                cuts = np.array([self._cut_at(side, share) for share in shares])
                passed = sum((self.scores >= at).view(np.int8) for at in cuts)
                centred = passed - np.sum(side.above(side.place(cuts)).mass) / side.weights.mass
                yield np.multiply(centred, members, out=centred)

    @property
    def fingerprint(self) -> tuple[Array, Array]:
        return self.scores, self.actual

    @cached_property
    def mirrored(self) -> "BinarySample":
        """With the negative class as the one to find."""
        return replace(self, actual=~self.actual, scores=-self.scores, amounts=None)

    def losses(self, conditions: Cut) -> Array:
        return (self.flags(conditions) != self.actual) * 1.0

    def severities(self, wrong: Array, conditions: Cut) -> Array:
        scores = self.scores[wrong]
        return np.where(self.actual[wrong], self.span[1] - scores, scores - self.span[0])

    def worst_cases(self, gaps: Gaps) -> list[Self]:
        lowest, highest = (0.0, 1.0) if self.is_probability else self.span
        amounts = np.full(len(gaps), 0.0 if self.amounts is None else self.amounts.max())
        unknown = np.isnan(gaps.actual)
        guesses = [
            np.where(unknown, guess, gaps.actual == 1) for guess in ((True, False) if unknown.any() else (True,))
        ]
        fillings = [(actual, np.where(actual, lowest, highest)) for actual in guesses]
        fillings.append((guesses[-1], np.full(len(gaps), highest)))  # all flagged: the worst for the workload
        return [self.extended(gaps, actual=actual, scores=scores, amounts=amounts) for actual, scores in fillings]

    def conditions_like(self, other: Self, conditions: Cut) -> Cut:
        if conditions.negative_weight is None or not other.has_both_classes:
            return conditions
        return replace(conditions, negative_weight=conditions.negative_weight * self.odds / other.odds)
