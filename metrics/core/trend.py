"""A metric over time, and whether the recent period is really worse."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from . import segments
from .estimate import Array, Figure
from .intervals import stricter_z
from .metric import Metric
from .sample import Conditions, Sample

_MOST_PERIODS = 800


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
        dated = np.flatnonzero(~np.isnat(times))
        if not len(dated):
            raise InputError("The date column has no dates. Choose another with --time.")
        days = times[dated].astype("datetime64[D]").view(np.int64)
        first, span = days.min(), int(days.max() - days.min())
        self.step = step or ("day" if span <= 45 else "week" if span <= 280 else "month")
        calendar = np.arange(first, first + span + 1)
        if self.step == "week":
            calendar -= (calendar + 3) % 7  # day 0 was a Thursday; weeks start on Monday
        starts, codes = np.unique(calendar.astype("datetime64[D]").astype(_UNITS[self.step]), return_inverse=True)
        codes = codes[days - first]
        if np.count_nonzero(np.bincount(codes)) > _MOST_PERIODS:
            raise InputError(f"By {self.step}, the trend has over {_MOST_PERIODS} periods. Choose a longer --period.")
        rows = segments.Groups(codes, [str(start) for start in starts]).rows()
        self.undated = len(times) - len(dated)
        self.parts = {start: sample.take(dated[members]) for start, members in rows.items()}
        cut = len(rows) - max(len(rows) // 4, 1)
        names, members = list(rows), list(rows.values())
        halves = {names[0]: members[:cut], names[cut]: members[cut:]} if cut else {}
        self.halves = {start: sample.take(dated[np.concatenate(part)]) for start, part in halves.items()}

    def trend(self, metric: Metric, conditions: Conditions) -> Trend:
        periods, halves = (
            [Period(start, len(part), metric.estimate(part, conditions).figure()) for start, part in parts.items()]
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
