"""A metric's value with its interval, at one setting or at every stop of the slider."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import numpy.typing as npt

from ..language import N_, Message

Array = npt.NDArray[Any]
Numbers = Array | float


@dataclass(frozen=True)
class Figure:
    """One value with its 95% interval. `reason` says why the value, or only its interval, is missing."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None
    note: Message | None = None


@dataclass(frozen=True)
class Estimate:
    """Figures side by side, NaN where undefined. A metric that ignores the slider holds just one."""

    value: Numbers
    low: Numbers = math.nan
    high: Numbers = math.nan
    cases: Numbers = 0.0
    """How many rows the value rests on."""
    solid: Array | bool = True
    """Whether the sample is large enough for the interval to prove a target."""
    reason: str = N_("Too few rows for an interval.")
    note: Message | None = None
    with_left_out: float | None = None
    """If the metric leaves out some rows: what it could be with them counted as mistakes."""

    def figure(self, stop: int = 0) -> Figure:
        value, low, high = (pick(numbers, stop) for numbers in (self.value, self.low, self.high))
        if not math.isfinite(value):
            return Figure(None, reason=self.reason)
        if not (math.isfinite(low) and math.isfinite(high)):
            return Figure(value, reason=self.reason, note=self.note)
        return Figure(value, min(low, value), max(high, value), note=self.note)

    def mapped(self, function: Any) -> "Estimate":
        """The estimate of a monotone function of this quantity."""
        ends = function(self.low), function(self.high)
        return replace(self, value=function(self.value), low=np.minimum(*ends), high=np.maximum(*ends))

    def clipped(self, lowest: float, highest: float) -> "Estimate":
        return replace(self, low=np.clip(self.low, lowest, highest), high=np.clip(self.high, lowest, highest))


def undefined(reason: str) -> Estimate:
    return Estimate(math.nan, solid=False, reason=reason)


def pick(numbers: Numbers, stop: int) -> float:
    """The entry for a stop, from an array over the stops or from a constant."""
    if isinstance(numbers, np.ndarray) and numbers.ndim:
        return float(numbers[stop if len(numbers) > 1 else 0])
    return float(numbers)


def ratio(top: Numbers, bottom: Numbers) -> Array:
    """Division that gives NaN, silently, for a zero denominator."""
    with np.errstate(all="ignore"):
        return np.where(np.asarray(bottom) == 0, np.nan, np.divide(top, bottom))
