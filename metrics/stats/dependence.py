"""Where rows are visibly not independent, and by how much that widens the intervals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from . import changes
from .estimate import Array
from .intervals import Z95
from .weights import Weights

_NOTICEABLE = 1.1
_CHANGE_RISK = 0.002
_MOST_TIME_STEPS = 2000
_ROUGH_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Link:
    """A column that may tie rows together. `codes` number its values in order; -1 is blank."""

    column: str
    codes: Array
    is_time: bool = False
    may_be_measure: bool = False
    """Such as an age. Errors that vary smoothly along it are no sign that rows share anything."""
    rivals: int = 1
    """How many columns were tried on no better grounds than this one."""
    periods: Array | None = None
    """For the time that the trend is judged on: the period of each code."""

    @staticmethod
    def in_time(column: str, moments: Array, periods: Array | None = None) -> "Link":
        """From each row's moment and period. Many moments are taken a few at a time."""
        codes = moments // (int(moments.max()) // _MOST_TIME_STEPS + 1)
        if periods is None:
            return Link(column, codes, is_time=True)
        of_code = np.zeros(int(codes.max()) + 2, dtype=np.intp)
        of_code[codes] = periods
        return Link(column, codes, is_time=True, periods=of_code[:-1])

    def take(self, rows: Array | slice) -> "Link":
        return replace(self, codes=self.codes[rows])


@dataclass(frozen=True)
class Dependence:
    inflation: float = 1.0
    """How many of the rows are worth one independent row."""
    link: Link | None = None


class _Pulls:
    """How hard one case of each row pulls on some mean."""

    def __init__(self, centred: Array, weights: Weights, scale: Array | None = None) -> None:
        pulls, self.cases = weights.pulls(centred if scale is None else centred * scale), weights.unweighted
        largest = max(pulls.max(), -pulls.min())
        self.is_flat = not 1e-200 < largest < np.inf
        self.values = pulls if self.is_flat else pulls / largest
        self.squares = np.square(self.values)
        self._reach = (
            weights.pulls(np.ones(len(pulls)) if scale is None else np.abs(scale))
            if scale is not None or weights.weight is not None
            else None
        )

    def sizes(self, slots: Array) -> Array:
        """How much of the mean each group makes up."""
        counted = self.squares > 1e-20
        return np.bincount(slots, self.cases.weighted(counted if self._reach is None else counted * self._reach))


def suspects(links: Sequence[Link], series: Iterable[Array], weights: Weights) -> tuple[Link, ...]:
    """The links along which any of these centred series shows even a hint of dependence."""
    found: set[Link] = set()
    for values in series if links else ():
        pulls = _Pulls(values, weights)
        found |= {link for link in links if link not in found and _design_effect(link, pulls, lenience=3) > _NOTICEABLE}
    return tuple(replace(link, may_be_measure=False) for link in links if link in found)


def measure(links: Sequence[Link], series: Iterable[Array], weights: Weights, scale: Array | None = None) -> Dependence:
    """The largest design effect that any link shows on any centred series. `scale` multiplies each series."""
    found = Dependence()
    for values in series if links else ():
        pulls = _Pulls(values, weights, scale)
        for link in links:
            if (inflation := _design_effect(link, pulls)) > max(found.inflation, _NOTICEABLE):
                found = Dependence(inflation, link)
    return found


def _design_effect(link: Link, pulls: _Pulls, lenience: float = 1.0) -> float:
    if pulls.is_flat:
        return 1.0
    slots = np.add(link.codes, 1, dtype=np.intp)
    sums, squares = (np.bincount(slots, pulls.cases.weighted(values)) for values in (pulls.values, pulls.squares))
    groups = np.flatnonzero(squares[1:] > 1e-18) + 1
    if len(groups) < 2:
        return 1.0
    ungrouped, sums, squares = squares[0], sums[groups], squares[groups]
    fourth_powers = pulls.cases.over_cases(pulls.squares, pulls.squares * (slots > 0) if ungrouped else pulls.squares)
    # The products of different rows in a group add up to about zero if the rows are independent.
    pairs = 2 * (np.square(squares).sum() - fourth_powers)
    freedom = max(2 * squares.sum() ** 2 / pairs - 1, 1.0) if pairs > 1e-9 * fourth_powers else np.inf
    # Few groups can hide much, so a fainter sign counts.
    chance = min(lenience * max(4 / min(freedom + 1, len(groups)) ** 2, 0.001) / link.rivals, 0.35)

    def variance_ratio(sums: Array) -> float:
        """Centring hides the more of a group's sum the larger the group is."""
        return float(
            (np.square(sums) / (1 - np.minimum(squares / (squares.sum() + ungrouped), 0.9))).sum() / squares.sum()
        )

    def is_visible(sums: Array) -> bool:
        is_clustered = np.isfinite(freedom) and variance_ratio(sums) > special.chdtri(freedom, chance) / freedom
        return bool(is_clustered or (link.is_time and _runs_in_streaks(sums, max(chance, 0.005))))

    if not is_visible(sums):
        return 1.0
    sizes = pulls.sizes(slots)[groups]
    if link.may_be_measure and _is_smooth(sums, squares, sizes):
        return 1.0
    if link.periods is not None and not is_visible(sums := _levelled(sums, squares, sizes, link.periods[groups - 1])):
        return 1.0
    ratio, width = variance_ratio(sums), 1
    if link.is_time and len(groups) > 3:
        variance, lags = _long_run_variance(sums)
        if (long_run := variance / squares.sum() / (1 - min(lags / len(groups), 0.5))) > ratio:
            ratio, width = long_run, lags
    # The shared part is itself estimated, from as many equal groups as would tell the same.
    shares = sizes + max(ratio - 1, 0) * np.square(sizes) * sizes.sum() / np.square(sizes).sum()
    stretches = max(shares.sum() ** 2 / np.square(shares).sum() / width, min(len(groups), 3))
    unsure = (special.stdtrit(stretches - 1, 0.975) / Z95) ** 2
    return float(min(1 + unsure * max(ratio - 1, 0) * squares.sum() / (squares.sum() + ungrouped), pulls.cases.cases))


def _runs_in_streaks(sums: Array, chance: float) -> bool:
    neighbours = sums[1:] * sums[:-1]
    return bool(len(sums) > 3 and neighbours.sum() > -special.ndtri(chance) * np.sqrt(np.square(neighbours).sum()))


def _own_variances(means: Array) -> Array:
    """For all but the first and last mean: its variance around a smooth curve through its neighbours."""
    return (means[1:-1] - means[:-2]) * (means[1:-1] - means[2:])


def _is_smooth(sums: Array, squares: Array, sizes: Array) -> bool:
    rough = (np.square(sizes[1:-1]) * _own_variances(sums / sizes) - squares[1:-1]).sum()
    return bool(rough < _ROUGH_SHARE * (np.square(sums) - squares).sum())


def _levelled(sums: Array, squares: Array, sizes: Array, periods: Array) -> Array:
    """Without a clear change of level. That is a finding of its own, and no noise."""
    periods = np.unique(periods, return_inverse=True)[1]
    if periods.max() < 1:
        return sums
    of_period = np.bincount(periods, sizes)[:, None]
    means = np.bincount(periods, sums)[:, None] / of_period * [1, -1]
    rise = changes.find_rise(means, of_period, squares.sum() / sizes.sum(), _CHANGE_RISK)
    for direction, sign in enumerate((1, -1)):
        if rise.is_real[direction]:
            return sums - sign * sizes * rise.fitted[periods, direction]
    return sums


def _long_run_variance(sums: Array) -> tuple[float, int]:
    """Geyer's initial positive sequence, and the number of lags that it spans."""
    covariances = np.correlate(sums, sums, "full")[len(sums) - 1 :]
    pairs = covariances[: len(covariances) // 2 * 2].reshape(-1, 2).sum(axis=1)
    kept = int(np.argmax(np.append(pairs, 0) <= 0))
    return float(2 * np.minimum.accumulate(pairs[:kept]).sum() - covariances[0]), max(2 * kept, 1)


def copies(keys: Array, outcomes: Array, weights: Weights) -> float:
    """How many times over the cases seem to be held, going by a finely graded value such as the prediction.

    Different cases with the same value agree in their outcome no more than those with the next value do.
    """
    if weights.cases > _MOST_COMPARED:  # all rows of some of the values
        scrambled = (keys + 0.0).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        rows = scrambled < np.uint64(2**64 * _MOST_COMPARED // weights.cases)
        keys, outcomes, weights = keys[rows], outcomes[rows], weights.take(rows)
    distinct, codes = np.unique(keys, return_inverse=True)
    if not _FEWEST_VALUES <= len(distinct) < 0.9 * weights.cases:
        return 1.0
    sizes = weights.cases_by_code(codes, len(distinct))
    means = np.bincount(codes, weights.unweighted.weighted(outcomes)) / sizes
    within = (means * (1 - means))[1:-1]
    between, inner = _own_variances(means), sizes[1:-1] * 1.0
    excess = inner * ((inner - 1) * between - within)
    if (
        excess.sum() > _COPIES_Z * np.sqrt(np.square(excess).sum())
        and (alone := (inner * (between + within)).sum()) > 0
    ):
        found = min(1 + float(excess.sum() / alone), float(np.square(sizes * 1.0).sum() / sizes.sum()))
        return found if found > 1.3 else 1.0
    return float(np.gcd.reduce(sizes)) if not within.any() else 1.0


_MOST_COMPARED, _FEWEST_VALUES, _COPIES_Z = 100_000, 40, 3.5
