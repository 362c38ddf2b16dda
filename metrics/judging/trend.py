"""A metric over time, and whether the recent period is really worse."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError, Option
from ..stats.estimate import Array, Figure
from ..stats.intervals import stricter_z
from ..tasks.metric import Metric
from ..tasks.sample import Conditions, Sample
from . import segments

_MOST_PERIODS = 800
_MOST_DAYS = {"day": 45, "week": 280, "month": np.inf}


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


class Timeline:
    """A sample cut into periods. The recent ones are the last quarter of them, whatever the results."""

    def __init__(self, sample: Sample, times: Array, step: str | None) -> None:
        days, dated = times.astype("datetime64[D]").view(np.int64), ~np.isnat(times)
        if not dated.any():
            raise InputError(
                "empty_column",
                "The date column has no dates. Choose another with {time_option}.",
                time_option=Option("time"),
            )
        last = int(days.max())  # NaT is the lowest
        first = int(days.min(where=dated, initial=last))
        self.step = step or next(name for name, most in _MOST_DAYS.items() if last - first <= most)
        calendar = np.arange(first, last + 1)
        if self.step == "week":
            calendar -= (calendar + 3) % 7  # day 0 was a Thursday; weeks start on Monday
        starts, of_day = np.unique(calendar.astype("datetime64[D]").astype(_UNITS[self.step]), return_inverse=True)
        days[~dated] = last + 1
        days -= first
        codes = np.append(of_day, len(starts)).astype(np.min_scalar_type(len(starts)))[days]
        del days
        ends = np.append(0, np.cumsum(np.bincount(codes, minlength=len(starts) + 1)))
        spans = {str(start): (a, b) for start, a, b in zip(starts, ends, ends[1:], strict=False) if b > a}
        if len(spans) > _MOST_PERIODS:
            raise InputError(
                "too_many_periods",
                "The trend would have over {limit} periods. Choose a longer {period_option}.",
                limit=_MOST_PERIODS,
                period_option=Option("period"),
            )
        # In order of time, each period and each half is a slice of one copy.
        ordered, names = sample.take(np.argsort(codes, kind="stable")), list(spans)
        self.undated = ordered.weights.take(slice(ends[-2], None)).cases
        self.parts = {start: ordered.take(slice(*span)) for start, span in spans.items()}
        recent = names[-max(len(names) // 4, 1)]
        halves = {names[0]: slice(0, spans[recent][0]), recent: slice(spans[recent][0], ends[-2])}
        self.halves = {start: ordered.take(rows) for start, rows in halves.items() if len(names) > 1}

    def trend(self, metric: Metric, conditions: Conditions) -> Trend:
        periods, halves = (
            [Period(start, part.cases, metric.estimate(part, conditions).figure()) for start, part in parts.items()]
            for parts in (self.parts, self.halves)
        )
        if not halves:
            return Trend(self.step, periods, self.undated)
        z = stricter_z(2 if metric.better == "zero" else 1, risk=0.02)
        earlier, recent = (metric.estimate(part, conditions, z) for part in self.halves.values())
        return Trend(
            self.step, periods, self.undated, halves[0], halves[1], segments.is_worse(metric, recent, [earlier])
        )


_UNITS = {"day": "datetime64[D]", "week": "datetime64[D]", "month": "datetime64[M]"}
