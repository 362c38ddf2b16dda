"""A metric over time, and whether it has really declined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import InputError, Option
from ..language import N_
from ..stats import changes, dependence
from ..stats.estimate import Array, Figure
from ..stats.groups import FEWEST_ROWS
from ..stats.intervals import Z95
from ..stats.periods import Periods
from ..tasks.metric import Metric
from ..tasks.sample import Conditions, Sample
from . import contrast

RISK = 0.012
_MOST_PERIODS = 800
_MOST_REMEMBERED = 40

Signs = Callable[[Metric, Any], Sequence[Metric]]
"""The metrics in whose series a decline of one shows."""


@dataclass(frozen=True)
class Period:
    start: str
    rows: int
    figure: Figure


@dataclass(frozen=True)
class Trend:
    step: str
    periods: list[Period]
    undated: int
    earlier: Period | None = None
    recent: Period | None = None
    worse: bool = False


@dataclass(frozen=True)
class Decline:
    step: str
    first: int
    """The first period of the recent stretch."""
    start: str
    earlier: Sample
    recent: Sample
    holds: Array
    """At which stops of the slider."""


class Timeline:
    """A sample cut into periods."""

    def __init__(self, sample: Sample, periods: Periods, codes: Array, signs: Signs) -> None:
        """`codes` are those of the sample's rows."""
        sizes = np.bincount(codes + 1, minlength=len(periods.starts) + 1)
        self.step, self._filled = periods.step, np.flatnonzero(sizes[1:])
        if not len(self._filled):
            raise InputError(
                "empty_column", "The date column has no dates. Choose another with {option}.", option=Option("time")
            )
        if len(self._filled) > _MOST_PERIODS:
            template = N_("The trend would have over {limit} periods. Choose a longer one with {option}.")
            raise InputError("too_many_periods", template, limit=_MOST_PERIODS, option=Option("period"))
        self._sample, self._signs = sample, signs
        self.starts = [periods.starts[code] for code in self._filled]
        # In order of time, each period and each stretch is a slice of one copy.
        self._ordered = sample.reordered(
            np.argsort(codes.astype(np.int16 if len(sizes) < 2**15 else np.int32), kind="stable")
        )
        self._edges = np.append(np.cumsum(sizes)[self._filled], len(sample))
        self.undated = self._ordered.weights.take(slice(self._edges[0])).cases
        self.parts = [self._ordered.take(slice(*ends)) for ends in zip(self._edges, self._edges[1:], strict=False)]
        self._splits: dict[int, tuple[Sample, Sample]] = {}
        self._declines: dict[object, list[Decline]] = {}

    def split(self, place: int) -> tuple[Sample, Sample]:
        """The rows before a period, and from it on."""
        if place not in self._splits:
            first, cut = self._edges[[0, place]]
            self._splits[place] = self._ordered.take(slice(first, cut)), self._ordered.take(slice(cut, None))
        return self._splits[place]

    def _start(self, place: int) -> str:
        """A stretch goes by its first period that is large enough to be named, or else by its year."""
        large = (
            start
            for start, part in zip(self.starts[place:], self.parts[place:], strict=True)
            if part.cases >= FEWEST_ROWS
        )
        return next(large, self.starts[place] if self.step == "period" else self.starts[place][:4])

    def declines(self, metric: Metric, conditions: Conditions, looks: int = 1) -> list[Decline]:
        """At most one holds at any stop. `looks` is how many series, such as classes, are searched alike."""
        if len(self.parts) < 2 or metric.grows_with_rows:
            return []
        key = (metric.under(conditions), np.shape(conditions.at), np.asarray(conditions.at).tobytes())
        if key not in self._declines:
            if len(self._declines) > _MOST_REMEMBERED:
                self._declines.clear()
            self._declines[key] = self._confirmed(metric, conditions, RISK / looks)
        return self._declines[key]

    def _confirmed(self, metric: Metric, conditions: Conditions, risk: float) -> list[Decline]:
        """The periods' values can be skewed, so the two stretches must differ by their own intervals too."""
        signs = self._signs(metric, conditions)
        rises = [self._rise(sign, conditions, risk / len(signs)) for sign in signs]
        behind = {}
        for place in sorted({place for rise in rises for place in rise.recent[rise.is_real].tolist()}):
            stretches = contrast.as_if_independent(metric, self.split(place), conditions, Z95)
            is_found = np.any([rise.is_real & (rise.recent == place) for rise in rises], axis=0)
            behind[place] = is_found * contrast.shortfalls(metric, stretches)[0][1]
        clearest = np.argmax(list(behind.values()), axis=0) if behind else None
        return [
            Decline(self.step, int(self._filled[place]), self._start(place), *self.split(place), holds)
            for rank, (place, margins) in enumerate(behind.items())
            if (holds := (margins > 1) & (clearest == rank)).any()
        ]

    def _rise(self, metric: Metric, conditions: Conditions, risk: float) -> changes.Rise:
        estimates = contrast.as_if_independent(metric, self.parts, conditions, Z95)
        values, lows, highs, sizes = (
            np.array(np.broadcast_arrays(*(np.atleast_1d(getattr(e, name)) for e in estimates)), dtype=float)
            for name in ("value", "low", "high", "cases")
        )
        sizes = sizes + np.zeros_like(values)
        with np.errstate(all="ignore"):
            variances = sizes * (highs - values) * (values - lows) / Z95**2
            is_known = np.isfinite(variances)
            noise = np.nan_to_num(np.where(is_known, variances * sizes, 0).sum(axis=0) / (is_known * sizes).sum(axis=0))
        badness = np.asarray(metric.badness(values))
        rise = changes.find_rise(badness, sizes, noise, risk)
        if rise.is_real.any() and (inflation := self._day_to_day(metric, conditions)) > 1:
            again = changes.find_rise(badness, sizes, noise * inflation, risk)
            rise = replace(again, is_real=again.is_real & rise.is_real)
        late = changes.find_rise_after_spikes(badness, sizes, noise, risk)
        return replace(
            rise, is_real=rise.is_real | late.is_real, recent=np.where(rise.is_real, rise.recent, late.recent)
        )

    def _day_to_day(self, metric: Metric, conditions: Conditions) -> float:
        """The days show better than a few periods can how much noise there is beyond sampling."""
        sample, inflation = self._sample, 1.0
        for link in (link for link in sample.suspects if link.periods is not None):
            harms = (-each if metric.better == "higher" else each for each in metric.influences(sample, conditions))
            inflation = dependence.around_a_change(replace(link, least_correlation=0), harms, sample.weights)
        return inflation / sample.copies

    def periods(self, metric: Metric, conditions: Conditions) -> list[Period]:
        return [
            self._period(start, part, metric, conditions) for start, part in zip(self.starts, self.parts, strict=True)
        ]

    def _period(self, start: str, part: Sample, metric: Metric, conditions: Conditions) -> Period:
        """A few days can look alike by luck, so a part is widened no more than the whole is."""
        if (inflation := metric.dependence(self._sample, conditions).inflation) > 1:
            inflation = min(inflation, metric.dependence(part, conditions).inflation)
        return Period(start, part.cases, metric.estimate(part, conditions, inflation=inflation).figure())

    def trend(self, shown: "Timeline", metric: Metric, conditions: Conditions) -> Trend:
        """Judged on these periods, whichever are `shown`. Without a decline, the last quarter is the recent stretch."""
        periods = shown.periods(metric, conditions)
        if len(self.parts) < 2:
            return Trend(shown.step, periods, shown.undated)
        declines = self.declines(metric, conditions)
        last_quarter = len(self.parts) - max(len(self.parts) // 4, 1)
        place = int(np.searchsorted(self._filled, declines[0].first)) if declines else last_quarter
        stretches = zip((self._start(0), self._start(place)), self.split(place), strict=True)
        earlier, recent = (self._period(start, rows, metric, conditions) for start, rows in stretches)
        return Trend(shown.step, periods, shown.undated, earlier, recent, bool(declines))
