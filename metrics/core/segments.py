"""Parts of the data, and whether one of them is really worse than the rest."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from . import stops
from .estimate import Array, Estimate, Figure
from .intervals import stricter_z
from .metric import Metric
from .sample import Conditions, Sample

MOST_SEGMENTS = 60
FEWEST_ROWS = 5
"""Smaller groups are pooled: they say nothing, and could point to a person."""
BLANK, POOLED = "(blank)", "(other)"


@dataclass(frozen=True)
class Groups:
    codes: Array
    names: Sequence[str]

    def rows(self) -> dict[str, Array]:
        """The row numbers of each group that has any."""
        order = np.argsort(self.codes.astype(np.int16 if len(self.names) < 2**15 else np.int32), kind="stable")
        ends = np.searchsorted(self.codes[order], np.arange(len(self.names) + 1))
        return {name: order[a:b] for name, a, b in zip(self.names, ends, ends[1:], strict=False) if b > a}


def by_label(codes: Array, names: Sequence[str]) -> Groups:
    """One group a label (-1 is blank), with the rare ones pooled."""
    sizes = np.bincount(codes + 1, minlength=len(names) + 1)
    largest = np.argsort(-sizes, kind="stable")[:MOST_SEGMENTS]
    kept = np.sort(largest[sizes[largest] >= FEWEST_ROWS])
    renumbered = np.full(len(sizes), len(kept))
    renumbered[kept] = np.arange(len(kept))
    return Groups(renumbered[codes + 1], [*(names[code - 1] if code else BLANK for code in kept.tolist()), POOLED])


def unpooled(codes: Array, names: Sequence[str]) -> Groups:
    return Groups(codes + 1, [BLANK, *names])


def ranges(values: Array, bins: int = 5) -> tuple[Array, list[str]]:
    """Codes and names of ranges with round ends and about equally many rows."""
    known = values[np.isfinite(values)]
    quantiles = np.unique(np.quantile(known, np.linspace(0, 1, bins + 1)))
    room = np.minimum(np.diff(quantiles)[:-1], np.diff(quantiles)[1:]) / 8
    cuts = [stops.roundest_between(cut - gap, cut + gap) for cut, gap in zip(quantiles[1:-1], room, strict=True)]
    cuts = cuts or [float(known[known > known.min()].min(initial=known.max()))]
    shown = [f"{cut:,.12g}" for cut in cuts]
    between = [f"{low} to under {high}" for low, high in pairwise(shown)]
    names = [f"under {shown[0]}", *between, f"{shown[-1]} and over"]
    return np.where(np.isfinite(values), np.searchsorted(cuts, values, "right"), -1), names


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


@dataclass(frozen=True)
class Segment:
    column: str
    name: str
    sample: Sample
    figure: Figure
    weak: bool


def rank(column: str, parts: Mapping[str, Sample], metric: Metric, conditions: Conditions, looks: int) -> list[Segment]:
    """Segments, worst first. `looks` is how many were looked at, in this column and others."""
    z = stricter_z(looks * (2 if metric.better == "zero" else 1))
    strict = {name: metric.estimate(part, conditions, z) for name, part in parts.items()}
    found = []
    for name, part in parts.items():
        weak = is_worse(metric, strict[name], [estimate for other, estimate in strict.items() if other != name])
        found.append(Segment(column, name, part, metric.estimate(part, conditions).figure(), weak))
    return sorted(found, key=lambda s: math.inf if s.figure.value is None else -float(metric.badness(s.figure.value)))
