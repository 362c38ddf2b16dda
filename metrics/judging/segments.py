"""Parts of the data, and whether one of them is really worse than the rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..stats.estimate import Array, Figure
from ..stats.groups import BLANK, POOLED, Name
from ..stats.intervals import stricter_z
from ..tasks.metric import Metric
from ..tasks.sample import Conditions, Sample
from . import contrast

RISK = 0.025


@dataclass(frozen=True, eq=False)
class Part:
    """The rows with one value of a column."""

    column: str
    name: Name
    sample: Sample
    rows: Array | None = None
    """Where they are in the whole sample."""

    @property
    def is_named(self) -> bool:
        return self.name not in (BLANK, POOLED)


@dataclass(frozen=True)
class Segment:
    part: Part
    figure: Figure
    weak: bool
    severity: float


def weakness(
    whole: Sample, parts: Sequence[Part], metric: Metric, conditions: Conditions, looks: float
) -> tuple[Array, Array]:
    """For each of one column's parts and each stop: whether it is really worse than the others, and their value.

    `looks` is how many parts were looked at, in this column and others.
    """
    z = stricter_z(looks * (2 if metric.better == "zero" else 1), RISK)
    behind, rest = contrast.shortfalls(
        metric, contrast.as_if_independent(metric, [p.sample for p in parts], conditions, z)
    )
    for place in np.flatnonzero((behind > 1).any(axis=1)).tolist():
        part, inside = parts[place], np.zeros(len(whole), dtype=bool)
        inside[part.rows] = True
        behind[place] /= math.sqrt(contrast.shared_inflation(metric, whole, conditions, inside, part.column))
    return behind > 1, rest


def rank(whole: Sample, parts: Sequence[Part], metric: Metric, conditions: Conditions, looks: int) -> list[Segment]:
    """One column's segments, worst first."""
    found = []
    for part, weak, rest in zip(parts, *weakness(whole, parts, metric, conditions, looks), strict=True):
        estimate = metric.estimate(part.sample, conditions)
        found.append(
            Segment(part, estimate.figure(), bool(weak[0]), contrast.severity(metric, estimate.value, rest).item())
        )
    return sorted(found, key=lambda s: math.inf if s.figure.value is None else -float(metric.badness(s.figure.value)))
