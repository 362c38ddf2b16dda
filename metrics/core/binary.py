"""Two classes. Each class's scores are sorted once; every threshold is then a look-up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .estimate import Array, Numbers
from .intervals import Moments
from .sample import Conditions, Sample


class Counts(NamedTuple):
    tp: Numbers
    fp: Numbers
    fn: Numbers
    tn: Numbers


@dataclass(frozen=True, eq=False)
class BinarySample(Sample):
    task = "binary"
    scores: Array
    has_scores: bool = True
    """False for predicted labels, which are held as scores of 0 and 1."""
    amounts: Array | None = None

    @cached_property
    def positives(self) -> Array:
        return np.sort(self.scores.compress(self.actual))

    @cached_property
    def negatives(self) -> Array:
        return np.sort(self.scores.compress(~self.actual))

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.scores.min()), float(self.scores.max())

    @property
    def has_both_classes(self) -> bool:
        return 0 < len(self.positives) < len(self)

    @property
    def is_probability(self) -> bool:
        return self.span[0] >= 0 and self.span[1] <= 1

    @cached_property
    def starting_threshold(self) -> float:
        if self.is_probability:
            return 0.5
        return 0.0 if self.span[0] < 0 < self.span[1] else float(np.median(self.scores))

    @cached_property
    def offers_choice(self) -> bool:
        """Whether there is more than one way to split the scores, and so room to tune on these rows."""
        return bool(((self.scores > self.span[0]) & (self.scores < self.span[1])).any())

    def rate(self, conditions: Conditions) -> float:
        """The share of positives, in production if that is known."""
        return len(self.positives) / (len(self.positives) + len(self.negatives) * (conditions.negative_weight or 1))

    def counts(self, conditions: Conditions) -> Counts:
        fn, tn = (
            np.searchsorted(scores, conditions.at, "right" if conditions.strict else "left") * 1.0
            for scores in (self.positives, self.negatives)
        )
        return Counts(len(self.positives) - fn, len(self.negatives) - tn, fn, tn)

    def mix(self, conditions: Conditions) -> Counts:
        """The four outcomes as shares of all cases, at the production rate if there is one."""
        tp, fp, fn, tn = self.counts(conditions)
        weight = conditions.negative_weight or 1
        total = len(self.positives) + len(self.negatives) * weight
        return Counts(tp / total, fp * weight / total, fn / total, tn * weight / total)

    def flags(self, conditions: Conditions) -> Array:
        return self.scores > conditions.at if conditions.strict else self.scores >= conditions.at

    @cached_property
    def _negatives_under(self) -> tuple[Array, Array]:
        """For each positive, how many negatives score less, and how many score no more."""
        under = np.searchsorted(self.negatives, self.positives, "left")
        tied = np.flatnonzero(self.negatives.take(under, mode="clip") == self.positives)
        up_to = under.copy()
        up_to[tied] = np.searchsorted(self.negatives, self.positives[tied], "right")
        return under, up_to

    def placements(self) -> tuple[Array, Array]:
        """DeLong's components: the share of the other class that each sorted positive, and negative, is right about."""
        m, n = len(self.positives), len(self.negatives)
        under, up_to = self._negatives_under
        passed = np.cumsum(np.bincount(np.concatenate([under, up_to]), minlength=n + 1)[:n])
        return (under + up_to) / (2 * n), 1 - passed / (2 * m)

    @cached_property
    def row_placements(self) -> Array:
        """The same in row order, for pairing with another model."""
        placed = np.empty(len(self))
        for members, values in zip((self.actual, ~self.actual), self.placements(), strict=True):
            rows = np.flatnonzero(members)
            placed[rows[np.argsort(self.scores[rows])]] = values
        return placed

    @cached_property
    def area(self) -> tuple[float, float]:
        """ROC AUC and DeLong's variance of it."""
        sides = self.placements()
        return float(sides[0].mean()), sum(float(side.var()) / max(len(side) - 1, 1) for side in sides)

    @cached_property
    def _average_precisions(self) -> dict[float, tuple[float, float, float]]:
        return {}

    def average_precision(self, negative_weight: float) -> tuple[float, float, float]:
        """The step sum, its variance by the delta method, and the sum without each positive counting itself.

        Each negative counts `negative_weight` times.
        """
        if negative_weight not in self._average_precisions:
            m, n = len(self.positives), len(self.negatives)
            under = self._negatives_under[0]
            starts = np.arange(m)
            starts[1:][self.positives[1:] == self.positives[:-1]] = 0
            caught = m - np.maximum.accumulate(starts)
            flagged = caught + (n - under) * negative_weight
            precision = caught / flagged
            lift = precision + np.cumsum((1 - precision) / flagged)
            drag, share = np.cumsum(precision / flagged) * negative_weight, np.diff(under, append=n) / n
            drag_variance = (share * drag * drag).sum() - (share * drag).sum() ** 2
            variance = (m * lift.var() + n * drag_variance) / m**2
            # Heavy negatives are few, and the top of the list looks clean until one is drawn, so one more is assumed.
            unflattered = ((caught - 1) / np.maximum(flagged - 2 + max(negative_weight, 1), 1)).mean()
            self._average_precisions[negative_weight] = float(precision.mean()), float(variance), float(unflattered)
        return self._average_precisions[negative_weight]

    @cached_property
    def log_losses(self) -> tuple[Moments, Moments]:
        tiny = np.finfo(float).eps  # as scikit-learn clips
        of_truth = self.positives, 1 - self.negatives
        first, second = (Moments.of(-np.log(np.clip(chance, tiny, 1 - tiny))) for chance in of_truth)
        return first, second

    @cached_property
    def squared_losses(self) -> tuple[Moments, Moments]:
        return Moments.of((1 - self.positives) ** 2), Moments.of(self.negatives**2)

    @cached_property
    def positive_amounts(self) -> Array:
        """Amounts in the order of `positives`."""
        if self.amounts is None:
            return np.zeros(len(self.positives))
        return self.amounts[self.actual][np.argsort(self.scores[self.actual])]

    @cached_property
    def amount_moments(self) -> Moments:
        return Moments.of(self.positive_amounts)

    def influences(self) -> Iterator[Array]:
        yield self.actual * 1.0
        for members, scores in ((self.actual, self.positives), (~self.actual, self.negatives)):
            if len(scores):
                for cut in {scores[len(scores) // 2], self.starting_threshold}:
                    flagged = self.scores >= cut
                    yield (flagged - flagged.mean(where=members)) * members

    def losses(self, conditions: Conditions) -> Array:
        return (self.flags(conditions) != self.actual) * 1.0

    def worst_cases(self, skipped_actuals: Array) -> list["BinarySample"]:
        lowest, highest = (0.0, 1.0) if self.is_probability else self.span
        amounts = self.amounts
        if amounts is not None:
            amounts = np.append(amounts, np.full(len(skipped_actuals), amounts.max()))
        unknown = np.isnan(skipped_actuals)
        guesses = [np.where(unknown, guess, skipped_actuals == 1) for guess in (True, False)[: 1 + unknown.any()]]
        fillings = [(actual, np.where(actual, lowest, highest)) for actual in guesses]
        fillings.append((guesses[-1], np.full(len(unknown), highest)))  # all flagged: the worst for the workload
        return [
            BinarySample(np.append(self.actual, actual), np.append(self.scores, scores), self.has_scores, amounts)
            for actual, scores in fillings
        ]

    def at_rate_of(self, other: Sample, conditions: Conditions) -> Conditions:
        if conditions.negative_weight is None or not isinstance(other, BinarySample) or not other.has_both_classes:
            return conditions
        odds = (len(sample.positives) / len(sample.negatives) for sample in (self, other))
        return replace(conditions, negative_weight=conditions.negative_weight * next(odds) / next(odds))


def outcome_shares(recall: Numbers, fpr: Numbers, rate: float) -> Counts:
    return Counts(rate * recall, (1 - rate) * fpr, rate * (1 - recall), (1 - rate) * (1 - fpr))
