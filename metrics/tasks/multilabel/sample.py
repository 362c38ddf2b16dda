"""`actual` and `scores` have a column for each label. One threshold cuts them all."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from ...stats import grids
from ...stats.estimate import Array
from ...stats.stepwise import Steps
from ...stats.weights import Tally
from ..binary.sample import BinarySample, Cells, Cut
from ..sample import Gaps, Sample

_MOST_REMEMBERED = 6
_LOW_THRESHOLDS = [0.001, 0.002, 0.005]


@dataclass(frozen=True)
class Counts:
    cells: Cells[Tally]
    """With a row for each stop, and a column for each label."""
    all_right: Tally
    """For each stop, the rows whose every label is right."""


@dataclass(frozen=True, eq=False)
class MultilabelSample(Sample):
    scores: Array
    """Booleans for predicted labels."""
    labels: tuple[str, ...]
    span: tuple[float, float] = (0.0, 1.0)
    """Of the whole file's scores."""
    starting_threshold: float = 0.5

    @classmethod
    def of(cls, actual: Array, scores: Array, labels: tuple[str, ...]) -> Self:
        low, high = (
            (float(end(scores, initial=0.5)) for end in (np.nanmin, np.nanmax)) if scores.dtype != bool else (0, 1)
        )
        if low >= 0 and high <= 1:
            return cls(actual, scores, labels)
        return cls(actual, scores, labels, (low, high), 0.0 if low < 0 < high else grids.rounded((low + high) / 2))

    @property
    def has_scores(self) -> bool:
        return self.scores.dtype != bool

    @property
    def offers_choice(self) -> bool:
        return self.has_scores

    @property
    def has_steps(self) -> bool:
        """With scores, a row turns right and then wrong again as the threshold rises."""
        return not self.has_scores

    def stops(self) -> Array:
        return np.union1d(grids.even_grid(*self.span, 100), _LOW_THRESHOLDS if self.span == (0, 1) else [])

    @cached_property
    def sizes(self) -> Array:
        """The mass of each label."""
        return self.actual.sum(axis=0) * 1.0 if self.weights.masses is None else self.weights.masses @ self.actual

    @cached_property
    def label_cases(self) -> Array:
        return self.actual.sum(axis=0) if self.count is None else self.count @ self.actual

    def flags(self, cut: Cut) -> Array:
        return self.scores if not self.has_scores else self.scores > cut.at if cut.strict else self.scores >= cut.at

    @cached_property
    def _counts(self) -> dict[tuple[bytes, bool], Counts]:
        return {}

    def counts(self, cut: Cut) -> Counts:
        stops = np.atleast_1d(cut.at).astype(float)
        if (key := (stops.tobytes(), cut.strict)) not in self._counts:
            if len(self._counts) > _MOST_REMEMBERED:
                self._counts.clear()
            self._counts[key] = self._counted(stops, cut)
        return self._counts[key]

    def _counted(self, stops: Array, cut: Cut) -> Counts:
        order, size = np.argsort(stops), len(stops) + 1
        # For each row, the first stop from which no wrong label is flagged, and from which a right one is lost.
        clean_from, lost_from, each = np.zeros(len(self), dtype=np.int32), np.full(len(self), size - 1, np.int32), []
        for actual, scores in zip(self.actual.T, self.scores.T, strict=True):
            if self.has_scores and len(stops) > 1:
                dropped = np.searchsorted(stops[order], scores, "left" if cut.strict else "right").astype(np.int32)
            else:
                is_flagged = scores > stops[0] if cut.strict else scores >= stops[0]
                dropped = (is_flagged if self.has_scores else scores) * np.int32(size - 1)
            np.maximum(clean_from, dropped * ~actual, out=clean_from)
            np.minimum(lost_from, dropped + np.int32(size) * ~actual, out=lost_from)
            each.append(self.weights.by_code(dropped + np.int32(size) * actual, 2 * size))
        ends = (self.weights.by_code(np.minimum(end, lost_from), size) for end in (clean_from, lost_from))
        began, ended, back = *ends, np.argsort(order)

        def sums(field: str) -> list[Array]:
            by_stop = np.array([getattr(tally, field) for tally in each], dtype=float).reshape(-1, 2, size).T
            dropped, kept = by_stop.cumsum(axis=0)[:-1][back], by_stop[::-1].cumsum(axis=0)[::-1][1:][back]
            right = np.maximum(np.cumsum(getattr(began, field) - getattr(ended, field))[:-1][back], 0)
            return [kept[:, 1], kept[:, 0], dropped[:, 1], dropped[:, 0], right]

        squares = [None] * 5 if self.weight is None else sums("squares")
        *cells, right = (Tally(*pair) for pair in zip(sums("mass"), squares, strict=True))
        return Counts(Cells(*cells), right)

    @cached_property
    def by_label(self) -> list[BinarySample]:
        rows = partial(BinarySample, weight=self.weight, count=self.count, links=self.suspects, copies=self.copies)
        return [
            rows(np.ascontiguousarray(actual), np.ascontiguousarray(scores, dtype=float), self.has_scores)
            for actual, scores in zip(self.actual.T, self.scores.T, strict=True)
        ]

    @cached_property
    def labelled_actuals(self) -> Array:
        return self.actual @ np.array([zlib.crc32(name.casefold().encode()) for name in self.labels], dtype=float)

    def error_series(self) -> Iterator[Array]:
        flags = self.flags(Cut(self.starting_threshold))
        for mistakes in (flags & ~self.actual, self.actual & ~flags):
            counted = mistakes.sum(axis=1)
            yield counted - self.weights.mean(counted)

    def mix_series(self) -> Iterator[Array]:
        counted = self.actual.sum(axis=1)
        yield counted - self.weights.mean(counted)

    def probes(self, conditions: Cut | None) -> list[float]:
        lower = self.starting_threshold - (self.starting_threshold - self.span[0]) / 2
        return [self.starting_threshold, lower][: 1 + self.has_scores]

    def steps(self, conditions: Cut) -> Steps:
        return Steps(self.losses(conditions) == 0, np.zeros(len(self), dtype=int))

    @cached_property
    def fingerprint(self) -> tuple[Array, Array]:
        blend = np.linspace(1, 2, len(self.labels)) if self.has_scores else np.ones(len(self.labels))
        return self.scores @ (blend / blend.sum()), self.losses(Cut(self.starting_threshold)) == 0

    def losses(self, conditions: Cut) -> Array:
        return (self.flags(conditions) != self.actual).sum(axis=1) * 1.0

    def worst_cases(self, gaps: Gaps) -> list[Self]:
        """Every label is wrong. Where the actual ones are unknown, they may be all, or none."""
        guesses = [np.where(np.isnan(gaps.actual), guess, gaps.actual == 1) for guess in (True, False)]
        return [
            self.extended(gaps, actual=actual, scores=np.where(actual, *self.span).astype(self.scores.dtype))
            for actual in guesses[: 1 + bool(np.isnan(gaps.actual).any())]
        ]
