"""Parts of the data, and whether one of them is really worse than the rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..stats.estimate import Estimate, Figure
from ..stats.groups import BLANK, POOLED, Name
from ..stats.intervals import stricter_z
from ..tasks.metric import Metric
from ..tasks.sample import Conditions, Sample


@dataclass(frozen=True, eq=False)
class Part:
    """The rows with one value of a column."""

    column: str
    name: Name
    sample: Sample

    @property
    def is_named(self) -> bool:
        return self.name not in (BLANK, POOLED)


@dataclass(frozen=True)
class Segment:
    part: Part
    figure: Figure
    weak: bool


@dataclass(frozen=True)
class Gap:
    """The lowest and the highest named group of one column."""

    metric: Metric
    lowest: tuple[Part, Figure]
    highest: tuple[Part, Figure]

    @property
    def size(self) -> float:
        return (self.highest[1].value or 0) - (self.lowest[1].value or 0)


def is_worse(metric: Metric, part: Estimate, others: Sequence[Estimate]) -> bool:
    """Whether `part` is worse than the average of `others`, by more than their intervals together allow."""
    usable = [other for other in others if math.isfinite(other.low) and math.isfinite(other.high) and other.cases]
    if not usable or not (math.isfinite(part.low) and math.isfinite(part.high)):
        return False
    values, lows, highs, cases = np.array([(o.value, o.low, o.high, o.cases) for o in usable], dtype=float).T
    weights = cases / cases.sum()
    rest = float(weights @ values)
    if float(metric.badness(part.value)) <= float(metric.badness(rest)):
        return False
    if part.value > rest:
        own, theirs = part.value - part.low, highs - values
    else:
        own, theirs = part.high - part.value, values - lows
    return bool(np.abs(part.value - rest) > math.hypot(float(own), *(weights * theirs)))


def rank(parts: Sequence[Part], metric: Metric, conditions: Conditions, looks: int) -> list[Segment]:
    """One column's segments, worst first. `looks` is how many were looked at, in this column and others."""
    z = stricter_z(looks * (2 if metric.better == "zero" else 1))
    strict = [metric.estimate(part.sample, conditions, z) for part in parts]
    found = []
    for at, part in enumerate(parts):
        weak = is_worse(metric, strict[at], strict[:at] + strict[at + 1 :])
        found.append(Segment(part, metric.estimate(part.sample, conditions).figure(), weak))
    return sorted(found, key=lambda s: math.inf if s.figure.value is None else -float(metric.badness(s.figure.value)))


def gap(parts: Sequence[Part], metric: Metric, conditions: Conditions) -> Gap | None:
    figures = [(part, metric.estimate(part.sample, conditions).figure()) for part in parts if part.is_named]
    ordered = sorted((pair for pair in figures if pair[1].value is not None), key=lambda pair: pair[1].value or 0)
    return Gap(metric, ordered[0], ordered[-1]) if len(ordered) > 1 else None
