"""Where rows are visibly not independent, and by how much that widens the intervals."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import special

from .estimate import Array
from .intervals import Z95
from .weights import Weights

_CHANCE = 0.001
"""How rarely independent rows may look dependent, per series."""
_FEWEST_GROUPS = 8
_MOST_TIME_STEPS = 2000


@dataclass(frozen=True)
class Link:
    """A column that may tie rows together. `codes` number its ids or, if `ordered`, its times; -1 is blank."""

    column: str
    codes: Array
    ordered: bool = False

    def take(self, rows: Array | slice) -> "Link":
        return Link(self.column, self.codes[rows], self.ordered)


@dataclass(frozen=True)
class Dependence:
    inflation: float = 1.0
    link: Link | None = None


def time_link(column: str, times: Array) -> Link:
    seconds, known = times.astype("datetime64[s]", copy=False).view(np.int64), ~np.isnat(times)
    codes = np.full(len(times), -1, dtype=np.int32)
    if known.any():
        first, last = int(seconds.min(where=known, initial=seconds.max())), int(seconds.max())  # NaT is the lowest
        np.floor_divide(
            seconds - first, (last - first) // _MOST_TIME_STEPS + 1, out=codes, where=known, casting="unsafe"
        )
    return Link(column, codes, ordered=True)


def measure(links: Iterable[Link], series: Iterable[Array], weights: Weights) -> Dependence:
    """The largest design effect that any link shows on any per-row series."""
    found = Dependence()
    for values in series:
        for link in links:
            inflation = _design_effect(link, values, weights)
            if inflation > max(found.inflation, 1.1):
                found = Dependence(inflation, link)
    return found


def _design_effect(link: Link, values: Array, weights: Weights) -> float:
    centred = weights.pulls(values - weights.mean(values))
    scale = max(centred.max(), -centred.min())
    if not 0 < scale < np.inf:
        return 1.0
    centred /= scale
    slots = np.add(link.codes, 1, dtype=np.intp)
    cases = Weights(weights.rows, count=weights.count)
    sums = np.bincount(slots, cases.weighted(centred))[1:]
    centred *= centred
    squares = np.bincount(slots, cases.weighted(centred))[1:]
    centred = cases.weighted(centred * centred)
    fourth_powers = centred.sum(where=slots > 0) if link.codes.min() < 0 else centred.sum()
    sums, squares = sums[squares > 0], squares[squares > 0]
    if len(sums) < _FEWEST_GROUPS:
        return 1.0
    limit = -special.ndtri(_CHANCE)
    independent, variance = squares.sum(), np.square(sums).sum()
    # Products of different rows in a group: their sum is near zero if the rows are independent.
    pairs = 2 * (np.square(squares).sum() - fourth_powers)
    freedom = max(2 * independent**2 / pairs, 1.0) if pairs > 0 else np.inf
    visible = np.isfinite(freedom) and variance / independent > special.chdtri(freedom, _CHANCE) / freedom
    width = 1
    if link.ordered:
        neighbours = sums[1:] * sums[:-1]
        if neighbours.sum() > limit * np.sqrt(np.square(neighbours).sum()):
            visible = True
            variance, width = _long_run_variance(sums)
    if not visible:
        return 1.0
    # The variance is itself estimated, from this many independent stretches.
    stretches = max(len(sums) / width, 3.0)
    unsure = (special.stdtrit(stretches - 1, 0.975) / Z95) ** 2 * stretches / (stretches - 1)
    return float(min(variance / independent * unsure, weights.cases))


def _long_run_variance(sums: Array) -> tuple[float, int]:
    """Geyer's initial positive sequence, and the number of lags that it spans."""
    covariances = np.correlate(sums, sums, "full")[len(sums) - 1 :]
    pairs = covariances[: len(covariances) // 2 * 2].reshape(-1, 2).sum(axis=1)
    kept = int(np.argmax(np.append(pairs, 0) <= 0))
    return float(2 * np.minimum.accumulate(pairs[:kept]).sum() - covariances[0]), max(2 * kept, 1)
