"""Where rows are visibly not independent, and by how much that widens the intervals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from . import changes
from .estimate import Array
from .intervals import Z95
from .weights import Weights

_NOTICEABLE = 1.1
_BLOCK = 1 << 16
_CHANGE_RISK = 0.002
_MOST_TIME_STEPS = 2000
_MOST_BLOCKS = 120
_FEWEST_PERIODS = 6
_ROUGH_SHARE, _GROUPS_A_BEND, _MOST_BENDS = 0.25, 12, 8
_BANDS = 20
_LEANING = 0.12
"""The variance between groups, in log odds, above which a model leans one way in them."""


@dataclass(frozen=True, eq=False)
class Link:
    """A column that may tie rows together. `codes` number its values in order; -1 is blank."""

    column: str
    codes: Array
    is_time: bool = False
    may_be_measure: bool = False
    """Such as an age. Errors that vary smoothly along it are no sign that rows share anything."""
    may_be_input: bool = False
    """Errors of unequal size are usual along an input. Only a model that leans one way in a group does not know it."""
    rivals: int = 1
    """How many columns were tried on no better grounds than this one."""
    periods: Array | None = None
    """For the time that the trend is judged on: the period of each code."""
    least_correlation: float = 0.0
    """Within its groups, going by the errors. A few groups can agree on a metric by luck while their errors differ."""

    @staticmethod
    def in_time(column: str, moments: Array, periods: Array | None = None) -> "Link":
        """From each row's moment and period. Many moments are taken a few at a time."""
        codes = (moments // (max(int(moments.max()), 0) // _MOST_TIME_STEPS + 1)).astype(np.int16)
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
    correlation: float = 0.0
    """Between two rows of one group, on the high side, if there is no doubt of it."""


class _Pulls:
    """How hard one case of each row pulls on some mean. It uses up `centred`, to save memory."""

    def __init__(self, centred: Array, weights: Weights, scale: Array | None = None) -> None:
        pulls, self.cases = weights.pulls(centred if scale is None else centred * scale), weights.unweighted
        largest = max(pulls.max(), -pulls.min())
        self.is_flat = not 1e-200 < largest < np.inf
        self.values = pulls if self.is_flat else np.divide(pulls, largest, out=pulls)
        self._reach = (
            weights.pulls(np.ones(len(pulls)) if scale is None else np.abs(scale))
            if scale is not None or weights.weight is not None
            else None
        )

    def _blocks(self, size: int) -> Iterator[tuple[slice, Array, Weights]]:
        """Some rows, their squares and their cases. Blocks need little memory, and stay in the processor's cache."""
        for start in range(0, len(self.values), size):
            rows = slice(start, start + size)
            yield rows, np.square(self.values[rows]), self.cases.take(rows)

    def by_group(self, codes: Array, *terms: Callable[[slice, Array], Array]) -> Array:
        """Each term's sum over the cases, from their rows and squares: first those with a blank, then by code."""
        sums = np.zeros((len(terms), int(codes.max()) + 2))
        for rows, squares, cases in self._blocks(max(_BLOCK, 4 * sums.shape[1])):
            slots = np.add(codes[rows], 1, dtype=np.intp)
            sums += [np.bincount(slots, cases.weighted(term(rows, squares)), sums.shape[1]) for term in terms]
        return sums

    def size(self, rows: slice, squares: Array) -> Array:
        """How much of the mean each row makes up."""
        return squares > 1e-20 if self._reach is None else (squares > 1e-20) * self._reach[rows]

    @cached_property
    def fourth_powers(self) -> float:
        return sum(cases.over_cases(squares, squares) for _, squares, cases in self._blocks(_BLOCK))

    def companions(self, sizes: Array) -> float:
        """How many other cases share a case's group, on average."""
        counted = sum(cases.sum(squares > 1e-20) for _, squares, cases in self._blocks(_BLOCK))
        return max(float(np.square(sizes).sum() / sizes.sum() ** 2 * counted) - 1, 0.0)


def without_inputs(links: Sequence[Link], predictions: Array, outcomes: Array, weights: Weights) -> list[Link]:
    """Drop what may be an input, unless its groups tell much of the outcomes that the predictions do not."""
    cuts = np.unique(np.quantile(predictions[:: len(predictions) // 10_000 + 1], np.linspace(0, 1, _BANDS + 1)[1:]))
    bands = np.searchsorted(cuts[:-1], predictions)
    usual = np.bincount(bands, weights.weighted(outcomes)) / np.maximum(weights.by_code(bands, 1).mass, 1e-300)
    surprises = outcomes - usual[bands]
    least = _LEANING * weights.mean(np.square(surprises))
    pulls = _Pulls(surprises, weights)
    return [link for link in links if not link.may_be_input or _design_effect(link, pulls).correlation > least]


def suspects(
    links: Sequence[Link], errors: Iterable[Array], mix: Iterable[Array], weights: Weights
) -> tuple[Link, ...]:
    """The links along which any centred series shows dependence: of the errors, or of the cases."""
    found: dict[Link, float] = {}
    for are_errors, series in ((True, errors), (False, mix)) if links else ():
        for values in series:
            pulls = _Pulls(values, weights)
            for link in links if are_errors else [link for link in links if link not in found]:
                if (effect := _design_effect(link, pulls)).inflation > _NOTICEABLE:
                    # The sizes of errors that share ρ of their variance share about ρ² of theirs.
                    found[link] = max(found.get(link, 0.0), effect.correlation**2 if are_errors else 0.0)
    return tuple(
        replace(link, may_be_measure=False, may_be_input=False, least_correlation=found[link])
        for link in links
        if link in found
    )


def measure(links: Sequence[Link], series: Iterable[Array], weights: Weights, scale: Array | None = None) -> Dependence:
    """The largest design effect that any link shows on any centred series. `scale` multiplies each series."""
    effects: list[Dependence] = []
    for values in series if links else ():
        pulls = _Pulls(values, weights, scale)
        effects += [_design_effect(link, pulls) for link in links]
    return max(
        (e for e in effects if e.inflation > _NOTICEABLE), key=lambda e: round(e.inflation, 9), default=Dependence()
    )


def around_a_change(link: Link, series: Iterable[Array], weights: Weights) -> float:
    """The design effect along time that is left once the likeliest change of level is taken out, real or not."""
    effects = (_design_effect(link, _Pulls(values, weights), is_levelled=True) for values in series)
    return max((effect.inflation for effect in effects), default=1.0)


class _Groups:
    """One series, summed over one link's groups."""

    def __init__(self, link: Link, pulls: _Pulls) -> None:
        self._pulls, self._rows = pulls, link.codes
        sums, squares = pulls.by_group(link.codes, lambda rows, _: pulls.values[rows], lambda _, squares: squares)
        self.codes = np.flatnonzero(squares[1:] > 1e-18)
        self.sums, self.squares, self.ungrouped = sums[self.codes + 1], squares[self.codes + 1], squares[0]
        fourth_powers = (
            pulls.by_group(link.codes, lambda _, squares: np.square(squares))[0, 1:].sum()
            if self.ungrouped
            else pulls.fourth_powers
        )
        # The products of different rows in a group add up to about zero if the rows are independent.
        pairs = 2 * (np.square(self.squares).sum() - fourth_powers)
        self.freedom = max(2 * self.squares.sum() ** 2 / pairs - 1, 1.0) if pairs > 1e-9 * fourth_powers else np.inf

    @cached_property
    def sizes(self) -> Array:
        return self._pulls.by_group(self._rows, self._pulls.size)[0, self.codes + 1]

    @property
    def ratio(self) -> float:
        """The variance of the total, over what independent rows would give. Centring hides part of a large group."""
        hidden = np.minimum(self.squares / (self.squares.sum() + self.ungrouped), 0.9)
        if hidden.max() > 0.05:  # one huge error does not make its group large
            hidden = np.minimum(hidden, 3 * self.sizes / self.sizes.sum())
        return float((np.square(self.sums) / (1 - hidden)).sum() / self.squares.sum())

    def show_dependence(self, chance: float, *, in_time: bool) -> bool:
        if np.isfinite(self.freedom) and self.ratio > special.chdtri(self.freedom, chance) / self.freedom:
            return True
        return in_time and _runs_in_streaks(self.sums, max(chance, 0.005))


def _design_effect(link: Link, pulls: _Pulls, *, is_levelled: bool = False) -> Dependence:
    if pulls.is_flat or len((groups := _Groups(link, pulls)).codes) < 2:
        return Dependence()
    count = len(groups.codes)
    # Few groups can hide much, so a fainter sign counts. Even thirty hide a doubled variance from a strict test.
    few = min(groups.freedom + 1, count)
    chance = min(max(4 / few**2, min(5 / few, 0.1), 0.001) / link.rivals, 0.35)
    is_visible = groups.show_dependence(chance, in_time=link.is_time)
    if is_visible and link.may_be_measure:
        is_visible = not _is_smooth(groups)
    if is_visible and link.periods is not None:
        groups.sums = _levelled(groups, link.periods[groups.codes], always=is_levelled)
        is_visible = groups.show_dependence(chance, in_time=True)
    if not (is_visible or link.least_correlation):
        return Dependence()
    sizes, width = groups.sizes, 1
    companions = pulls.companions(sizes)
    correlation = 0.0
    if companions > 1e-9 and groups.show_dependence(chance / 20, in_time=False):
        correlation = min((groups.ratio * (count - 1) / special.chdtri(count - 1, 0.75) - 1) / companions, 1.0)
    excess = max(groups.ratio - 1, link.least_correlation * companions)
    if link.is_time and count > 3:
        variance, lags = _long_run_variance(groups.sums)
        if (long_run := variance / groups.squares.sum() / (1 - min(lags / count, 0.5))) > 1 + excess:
            excess, width = long_run - 1, lags
    # The shared part is itself estimated, from as many equal groups as would tell the same. A sample that lacks
    # the worst groups looks both better and surer than it should, which Student's t alone does not allow for.
    shares = sizes + excess * np.square(sizes) * sizes.sum() / np.square(sizes).sum()
    stretches = max(shares.sum() ** 2 / np.square(shares).sum() / width, min(count, 3))
    unsure = (special.stdtrit(stretches - 1, 0.975) / Z95 * (1 + 1 / np.sqrt(stretches))) ** 2
    excess *= groups.squares.sum() / (groups.squares.sum() + groups.ungrouped)
    return Dependence(float(min(1 + unsure * excess, pulls.cases.cases)), link, correlation)


def _runs_in_streaks(sums: Array, chance: float) -> bool:
    neighbours = sums[1:] * sums[:-1]
    return bool(len(sums) > 3 and neighbours.sum() > -special.ndtri(chance) * np.sqrt(np.square(neighbours).sum()))


def _is_smooth(groups: _Groups) -> bool:
    """Whether one curve leaves little of how the groups differ. A few lie on a curve by luck, so they need a line."""
    sizes, means = groups.sizes, groups.sums / groups.sizes
    places, telling = np.cumsum(sizes) - sizes / 2, sizes.sum() ** 2 / np.square(sizes).sum()
    degree = min(1 + int(telling // _GROUPS_A_BEND), _MOST_BENDS)
    off = means - np.polynomial.Chebyshev.fit(places, means, degree, w=np.sqrt(sizes))(places)
    noise = (groups.squares / sizes).sum() * (1 - (degree + 1) / len(sizes))
    return bool((sizes * np.square(off)).sum() - noise < _ROUGH_SHARE * ((sizes * np.square(means)).sum() - noise))


def _levelled(groups: _Groups, periods: Array, *, always: bool) -> Array:
    """Without a clear change of level. That is a finding of its own, and no noise."""

    def rise(blocks: Array) -> changes.Rise:
        """Of the sums, and of their negatives."""
        sizes = np.bincount(blocks, groups.sizes)[:, None]
        means = np.bincount(blocks, groups.sums)[:, None] / sizes * [1, -1]
        return changes.find_rise(means, sizes, groups.squares.sum() / groups.sizes.sum(), _CHANGE_RISK)

    periods = np.unique(periods, return_inverse=True)[1]
    if periods.max() + 1 < _FEWEST_PERIODS or not (
        directions := [True, False] if always else rise(periods).is_real.tolist()
    ).count(True):
        return groups.sums
    # A step need not fall between two periods, so it is placed on finer blocks.
    blocks, direction = np.arange(len(periods)) // (len(periods) // _MOST_BLOCKS + 1), directions.index(True)
    return groups.sums - (1, -1)[direction] * groups.sizes * rise(blocks).fitted[blocks, direction]


def _long_run_variance(sums: Array) -> tuple[float, int]:
    """Geyer's initial positive sequence, and the number of lags that it spans."""
    covariances = np.correlate(sums, sums, "full")[len(sums) - 1 :]
    pairs = covariances[: len(covariances) // 2 * 2].reshape(-1, 2).sum(axis=1)
    kept = int(np.argmax(np.append(pairs, 0) <= 0))
    return float(2 * np.minimum.accumulate(pairs[:kept]).sum() - covariances[0]), max(2 * kept, 1)
