"""Time cut into periods."""

from dataclasses import dataclass, replace

import numpy as np

from .estimate import Array

_MOST_DAYS = {"day": 45, "week": 280, "month": np.inf}
"""The longest span for which each step is chosen unasked."""
_MOST_NUMBERED = 60
_DECADE = 3650


@dataclass(frozen=True, eq=False)
class Periods:
    step: str
    """ "day", "week", "month", or "period" for time that is just numbered."""
    starts: list[str]
    """Only periods that have rows, in order."""
    codes: Array
    """For each row, its place in `starts`; -1 if it has no time."""
    moments: Array
    """The same for the finest steps that are told apart, such as days."""

    def take(self, rows: Array) -> "Periods":
        return replace(self, codes=self.codes[rows], moments=self.moments[rows])


def _ranked(whole: Array, known: Array) -> tuple[Array, Array]:
    """The different whole numbers, and each row's place among them. Counting is far quicker than sorting."""
    first = int(whole.min(where=known, initial=whole.max()))
    shifted = np.where(known, whole - first + 1, 0)
    is_present = np.bincount(shifted) > 0
    is_present[0] = False
    return np.flatnonzero(is_present) + first - 1, (np.cumsum(is_present, dtype=np.int32) - 1)[shifted]


def _without_placeholders(days: Array) -> Array:
    """A lone day far from all others, such as 1900-01-01, stands for "unknown"."""
    kept = np.ones(len(days), dtype=bool)
    if len(days) > 3:
        far = max(_DECADE, 3 * (days[-2] - days[1]))
        kept[[0, -1]] = days[1] - days[0] <= far, days[-1] - days[-2] <= far
    return kept


def of_dates(times: Array, step: str | None = None) -> Periods:
    seconds, dated = times.astype("datetime64[s]", copy=False).view(np.int64), ~np.isnat(times)
    if not dated.any():
        return Periods(step or "day", [], np.full(len(times), -1), np.full(len(times), -1))
    days, moments = _ranked(np.clip(seconds // 86_400, -800_000, 3_000_000), dated)
    kept = _without_placeholders(days)
    calendar = days[kept].astype("datetime64[D]")
    if step is None:
        is_monthly = len(calendar) > 1 and (calendar == calendar.astype("datetime64[M]")).all()
        span = np.inf if is_monthly else np.ptp(days[kept])
        step = next(name for name, most in _MOST_DAYS.items() if span <= most)
    if step == "week":
        calendar -= ((days[kept] + 3) % 7).astype("timedelta64[D]")  # day 0 was a Thursday; weeks start on Monday
    starts, of_kept = np.unique(calendar.astype("datetime64[M]") if step == "month" else calendar, return_inverse=True)
    of_day = np.full(len(days) + 1, -1, dtype=np.int32)
    of_day[:-1][kept] = of_kept
    codes = of_day[moments]
    if len(days) == 1:  # within one day, the minutes are all that tells rows apart
        moments = _ranked(seconds // 60, dated)[1]
    return Periods(step, [str(start) for start in starts], codes, np.where(codes < 0, -1, moments))


def of_numbers(values: Array) -> Periods:
    """Week numbers and the like. Many are taken a few at a time."""
    known = np.isfinite(values)
    distinct = np.unique(values[known])
    moments = np.where(known, np.searchsorted(distinct, values), -1)
    size = -(-len(distinct) // _MOST_NUMBERED) or 1
    return Periods("period", [f"{start:.12g}" for start in distinct[::size]], moments // size, moments)
