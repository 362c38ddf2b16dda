"""Rows put in named groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..language import Message
from . import grids
from .estimate import Array
from .weights import Weights, quantiles

MOST_GROUPS = 300
FEWEST_ROWS = 5
"""Smaller groups are pooled: they say nothing, and could point to a person."""
BLANK, POOLED = Message("(blank)"), Message("(other)")

Name = str | Message
"""A value from the file, or words of ours."""


@dataclass(frozen=True)
class Groups:
    codes: Array
    names: Sequence[Name]

    def take(self, rows: Array) -> "Groups":
        return Groups(self.codes[rows], self.names)

    def rows(self) -> dict[Name, Array]:
        """The row numbers of each group that has any."""
        order = np.argsort(self.codes.astype(np.int16 if len(self.names) < 2**15 else np.int32), kind="stable")
        ends = np.append(0, np.cumsum(np.bincount(self.codes, minlength=len(self.names))))
        return {name: order[a:b] for name, a, b in zip(self.names, ends, ends[1:], strict=False) if b > a}


def pooled(codes: Array, names: Sequence[Name], weights: Weights) -> Groups:
    """One group a label (-1 is blank), with the rare ones pooled."""
    sizes = weights.cases_by_code(codes + 1, len(names) + 1)
    largest = np.argsort(-sizes, kind="stable")[:MOST_GROUPS]
    kept = np.sort(largest[sizes[largest] >= FEWEST_ROWS])
    renumbered = np.full(len(sizes), len(kept))
    renumbered[kept] = np.arange(len(kept))
    return Groups(renumbered[codes + 1], [*(names[code - 1] if code else BLANK for code in kept.tolist()), POOLED])


def unpooled(codes: Array, names: Sequence[Name]) -> Groups:
    return Groups(codes + 1, [BLANK, *names])


def round_cuts(values: Array, weights: Weights, shares: Array) -> list[float]:
    """Round numbers near these quantiles of the cases, which must run from 0 to 1."""
    is_known = np.isfinite(values)
    known = values[is_known]
    ends = np.unique(quantiles(known, shares, weights.unweighted.take(is_known)))
    room = np.minimum(np.diff(ends)[:-1], np.diff(ends)[1:]) / 8
    cuts = [grids.roundest_between(cut - gap, cut + gap) for cut, gap in zip(ends[1:-1], room, strict=True)]
    return cuts or [float(known[known > known.min()].min(initial=known.max()))]


def ranges(values: Array, weights: Weights, bins: int = 5) -> tuple[Array, list[Message]]:
    """Codes and names of ranges with round ends and about equally many cases."""
    cuts = round_cuts(values, weights, np.linspace(0, 1, bins + 1))
    shown = [f"{cut:,.12g}" for cut in cuts]
    between = [Message("{low} to under {high}", low=low, high=high) for low, high in pairwise(shown)]
    names = [Message("under {high}", high=shown[0]), *between, Message("{low} and over", low=shown[-1])]
    return np.where(np.isfinite(values), np.searchsorted(cuts, values, "right"), -1), names
