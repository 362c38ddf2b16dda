"""How far apart the groups of a column are on one metric, at every stop of the slider at once."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from ..language import N_
from ..stats import intervals
from ..stats.estimate import Array, Estimate, Figure, ratio
from ..stats.intervals import FEWEST_CASES, Z95, stricter_z
from ..tasks.metric import Metric
from ..tasks.sample import Conditions
from ..tasks.task import Risk
from .segments import Part

TUNING_Z = 2.4
"""A gap widens and narrows along the slider, so sliding until it passes gives luck many chances."""
_RISK = 0.025
_NOTICEABLE_RATIO, _NOTICEABLE_GAP = 0.9, 0.005
TOO_FEW = N_("It needs two groups in which it can be measured.")


@dataclass(frozen=True)
class Gap:
    """The lowest and the highest named group of one column, at one setting."""

    metric: Metric
    lowest: tuple[Part, Figure]
    highest: tuple[Part, Figure]
    size: Figure
    ratio: Figure


@dataclass(frozen=True, eq=False)
class Spread:
    """`parts` are at least two named groups."""

    metric: Metric
    parts: Sequence[Part]
    conditions: Conditions

    @cached_property
    def _by_z(self) -> dict[float, Estimate]:
        return {}

    def each(self, z: float = Z95) -> Estimate:
        """With a row for each group, and a column for each stop."""
        if z not in self._by_z:
            found, shape = (
                [self.metric.estimate(p.sample, self.conditions, z) for p in self.parts],
                np.size(self.conditions.at),
            )
            ends = (
                [np.broadcast_to(getattr(e, name), shape) for e in found] for name in ("value", "low", "high", "cases")
            )
            self._by_z[z] = Estimate(*(np.array(rows, dtype=float) for rows in ends))  # type: ignore[arg-type]
        return self._by_z[z]

    def _pairs(self, kind: str, z: float) -> Iterator[Estimate]:
        """Each group less, or over, every other."""
        each, formula = self.each(z), operator.sub if kind == "gap" else np.divide
        value, low, high = map(np.asarray, (each.value, each.low, each.high))
        for place in range(len(self.parts)):
            others = Estimate(np.where(np.arange(len(value))[:, None] == place, np.nan, value), low, high)
            with np.errstate(all="ignore"):
                yield intervals.combined(formula, Estimate(value[place], low[place], high[place]), others)

    def _strict(self, risk: float) -> float:
        return stricter_z(len(self.parts) * (len(self.parts) - 1), risk)

    def estimate(self, kind: str, z: float = Z95) -> Estimate:
        """Some pair is always far apart by chance, so the end towards "level" allows for the number of pairs.

        The other end need not: it holds if it holds for the pair that is truly furthest apart.
        """
        widest = np.fmax if kind == "gap" else np.fmin

        def over_pairs(end: str, at_z: float) -> Array:
            return widest.reduce([widest.reduce(getattr(pairs, end)) for pairs in self._pairs(kind, at_z)])

        strict, value, each = self._strict(float(special.ndtr(-z))), over_pairs("value", z), self.each(z)
        if kind == "gap":
            low, high = np.maximum(over_pairs("low", strict), 0), over_pairs("high", z)
        else:
            low, high = np.maximum(over_pairs("low", z), 0), np.minimum(over_pairs("high", strict), 1)
        fewest = np.where(np.isfinite(each.low) & np.isfinite(each.high), each.cases, 0).min(axis=0)
        parts = (
            np.reshape(a, np.shape(self.conditions.at)) for a in (value, low, high, fewest, fewest >= FEWEST_CASES)
        )
        return Estimate(*parts, reason=TOO_FEW)  # type: ignore[misc, arg-type]

    def gap(self, stop: int = 0) -> Gap | None:
        values, each = np.asarray(self.each().value)[:, stop], self.each()
        if np.isfinite(values).sum() < 2:
            return None
        ends = (
            (
                self.parts[place],
                Estimate(*(np.asarray(a)[place] for a in (each.value, each.low, each.high))).figure(stop),
            )
            for place in (int(np.nanargmin(values)), len(values) - 1 - int(np.nanargmax(values[::-1])))
        )
        return Gap(self.metric, next(ends), next(ends), self._size.figure(stop), self._ratio.figure(stop))

    @cached_property
    def _size(self) -> Estimate:
        return self.estimate("gap")

    @cached_property
    def _ratio(self) -> Estimate:
        return self.estimate("ratio")

    def risks(self, looks: int) -> Iterator[Risk]:
        """For a share: at each stop, the pair that is most surely apart, if that is more than a trifle."""
        surely = np.nan_to_num([pairs.low for pairs in self._pairs("gap", self._strict(_RISK / looks))], nan=-1.0)
        each, stops = self.each(), np.arange(surely.shape[-1])
        highs, lows = np.divmod(surely.reshape(-1, len(stops)).argmax(axis=0), len(self.parts))
        high, low = (np.asarray(each.value)[places, stops] for places in (highs, lows))
        evenness = np.fmin(ratio(low, high), ratio(1 - high, 1 - low))
        is_clear = (surely[highs, lows, stops] > 0) & (evenness < _NOTICEABLE_RATIO) & (high - low > _NOTICEABLE_GAP)
        for pair in sorted({*zip(highs[is_clear].tolist(), lows[is_clear].tolist(), strict=True)}):
            worse, better = pair[::-1] if self.metric.better == "higher" else pair
            part, holds = self.parts[worse], is_clear & (highs == pair[0]) & (lows == pair[1])
            facts = {"column": part.column, "part": part, "other": self.parts[better]}
            own, severity = self.metric.estimate(part.sample, self.conditions), 1 - np.nan_to_num(evenness, nan=1.0)
            yield Risk("group_gap", self.metric, own, np.asarray(each.value)[better], holds, severity, facts)


def among(parts: Sequence[Part], metric: Metric, conditions: Conditions) -> Spread | None:
    named = [part for part in parts if part.is_named]
    return Spread(metric, named, conditions) if len(named) > 1 else None
