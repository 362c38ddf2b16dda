"""The columns that hold the two ends of each prediction's range, and the share that it promises to hold."""

import re
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ...errors import InputError, Option
from ...language import N_, Message
from ...settings import Reading
from ...tasks.regression.sample import RegressionSample, central
from ..tables.table import Table
from ..vocabulary import has, stem, words
from .drafts import Draft
from .profiles import Profile
from .weighting import NONE

_QUANTILE = re.compile(
    r"(?i)(.*?)(?:(?:^|[\W_])(?:p|q|quantile|percentile)[-_ ]?(0?\.\d+|\d\d?(?:\.\d+)?)|(?:^|[-_ ])(0\.\d+))"
)
_LEVEL = re.compile(r"(?<![\d.])([5-9]\d(?:\.\d+)?|0\.[5-9]\d*)(?![\d.])")
_USUAL_LEVEL = 0.8


@dataclass(frozen=True)
class _End:
    column: str
    is_upper: bool
    quantile: float | None
    owner: tuple[str, ...]
    """The words that say whose it is."""


def _end(name: str) -> _End | None:
    if has(name, "low_end") != has(name, "high_end"):
        is_upper, level = has(name, "high_end"), (_LEVEL.findall(name) or [None])[-1]
        ends = central(level and float(level) / (100 if float(level) > 1 else 1))
        rest = (word for word in words(_LEVEL.sub("", name)) if not has(word, "low_end", "high_end", "range"))
        return _End(name, is_upper, ends and ends[is_upper], tuple(rest))
    if match := _QUANTILE.fullmatch(name):
        number = match[2] or match[3]
        quantile = float(number) / (1 if number.startswith(("0.", ".")) else 100)
        return _End(name, quantile > 0.5, quantile, words(match[1])) if 0 < quantile != 0.5 else None
    return None


def columns(table: Table, reading: Reading) -> list[str]:
    """Those that the user chose."""
    if NONE in (reading.lower, reading.upper) or not (reading.lower or reading.upper):
        return []
    if not (reading.lower and reading.upper):
        raise InputError("half_a_range", "Give both {lower} and {upper}.", lower=Option("lower"), upper=Option("upper"))
    return [table.find(reading.lower, "lower"), table.find(reading.upper, "upper")]


def attach(draft: Draft, table: Table, reading: Reading) -> None:
    """A chosen range is the first model's. Others are found by their names, if their values lie around the model's."""
    chosen = columns(table, reading)
    taken = {name for names in draft.gaps.values() for name in names}
    ends = (
        []
        if NONE in (reading.lower, reading.upper)
        else [e for n in table.columns if n not in taken and (e := _end(n))]
    )
    for place, (name, sample) in enumerate(draft.models.items()):
        assert isinstance(sample, RegressionSample)
        pairs = [pair for pair in _named_pairs(ends, name, is_first=not place) if _surround(table, name, *pair)]
        draft.aside += [end.column for pair in pairs for end in pair]
        if chosen and not place:
            pairs = [tuple(_end(column) or _End(column, False, None, ()) for column in chosen)]  # type: ignore[list-item]
            draft.aside += chosen
        if pairs:
            low, high = min(pairs, key=lambda pair: _distance(_quantiles(*pair), reading.level or _USUAL_LEVEL))
            draft.models[name], draft.ranges[name] = (
                _bounded(draft, table, sample, low, high, reading),
                (low.column, high.column),
            )
    if reading.level and not draft.ranges:
        template = N_("{level} needs a range for each prediction. Choose its columns with {lower} and {upper}.")
        raise InputError("no_range", template, level=Option("level"), lower=Option("lower"), upper=Option("upper"))


def _named_pairs(ends: list[_End], model: str, *, is_first: bool) -> list[tuple[_End, _End]]:
    """Ends that name the model, or what it predicts. Those that name nothing are the first model's."""
    own = [end for end in ends if words(model)[: len(end.owner)] == end.owner and end.owner]
    own = own or [
        end
        for end in ends
        if (is_first and not stem(" ".join(end.owner))) or stem(" ".join(end.owner)) == stem(model) != ()
    ]
    return [
        (low, high) for low, high in product(own, own) if high.is_upper and not low.is_upper and low.owner == high.owner
    ]


def _surround(table: Table, model: str, low: _End, high: _End) -> bool:
    """A day's high and low price lie around its close too, so a name without a model or a number must say more."""
    lower, centre, upper = (Profile(table.excerpt(), name).numbers for name in (low.column, model, high.column))
    is_bare = not low.owner and low.quantile is None and words(low.column) in (("low",), ("min",))
    if lower is None or centre is None or upper is None or is_bare:
        return False
    known = np.isfinite(lower + centre + upper)
    is_fixed = len(np.unique(lower[known])) == len(np.unique(upper[known])) == 1  # limits of a specification
    return bool(known.any() and not is_fixed and ((lower <= centre) & (centre <= upper))[known].mean() >= 0.5)


def _quantiles(low: _End, high: _End) -> tuple[float, float] | None:
    if (low.column, high.column) == ("yhat_lower", "yhat_upper"):  # Prophet's, unless told otherwise
        return central(_USUAL_LEVEL)
    return (low.quantile, high.quantile) if low.quantile and high.quantile and low.quantile < high.quantile else None


def _distance(quantiles: tuple[float, float] | None, level: float) -> tuple[float, float]:
    """Even ends first, and then the nearest level."""
    return (round(abs(sum(quantiles) - 1), 9), abs(quantiles[1] - quantiles[0] - level)) if quantiles else (1, 1)


def _bounded(
    draft: Draft, table: Table, sample: RegressionSample, low: _End, high: _End, reading: Reading
) -> RegressionSample:
    lower, upper = table.numbers(low.column), table.numbers(high.column)
    names = {"lower": low.column, "upper": high.column}
    if (lower > upper).mean() > 0.5:
        template = N_('"{lower}" mostly lies above "{upper}". Swap {first} and {second}.')
        raise InputError("reversed_range", template, first=Option("lower"), second=Option("upper"), **names)
    if (is_missing := np.isnan(lower + upper)).any():
        template = N_("{count:,} rows lack an end of their range, and count as having just their prediction.")
        draft.notes.append(Message(template, count=is_missing.sum()))
        lower, upper = (np.where(is_missing, sample.predicted, end) for end in (lower, upper))
    named = _quantiles(low, high)
    is_as_named = reading.level is None or (named and abs(named[1] - named[0] - reading.level) < 1e-9)
    found = replace(sample, lower=lower, upper=upper, quantiles=named if is_as_named else central(reading.level))
    if found.quantiles and reading.level is None:
        template = N_('The range from "{lower}" to "{upper}" was taken to promise {level:.1%} of the actual values.')
        draft.notes.append(Message(template, level=found.level, **names))
    return found
