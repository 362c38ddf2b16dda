"""What it takes to declare a metric."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .estimate import Estimate, Numbers
from .intervals import Z95
from .sample import Conditions, Sample

Compute = Callable[[Any, Conditions, float], Estimate]
Unit = Literal["share", "number", "units", "squared", "money"]


@dataclass(frozen=True)
class Baseline:
    """What a rule that needs no model would score."""

    name: str
    value: Callable[[Any, Conditions], Numbers]


@dataclass(frozen=True, kw_only=True)
class Metric:
    key: str
    name: str
    compute: Compute
    """From a sample, the conditions and the normal quantile of the bounds."""
    formula: str
    method: str
    """How the interval is found."""
    sentence: str
    """For a manager. May use {value}, {size} and {size_share} (unsigned), {of_100}, {side}, {positive} and {margin}."""
    use: str
    misleads: str
    baseline: Baseline | None = None
    better: Literal["higher", "lower", "zero"] = "higher"
    span: tuple[float, float] = (0.0, 1.0)
    unit: Unit = "share"
    headline: bool = False
    """Has a card on the first screen."""
    moves: bool = False
    """Depends on the slider."""
    follows_rate: bool = False
    """Depends on the share of positives, so a production rate restates it."""
    tuning_z: float = Z95
    """A metric that rises and falls along the slider gives luck many chances, so a pass needs this wider bound."""
    sides: tuple[str, str] = ("", "")
    """What {side} says for a negative and for a positive value."""
    as_accuracy: bool = False
    applies: Callable[[Any, Conditions], bool] = lambda sample, conditions: True
    """False where the metric is left out altogether, as money is without costs."""

    def estimate(self, sample: Sample, conditions: Conditions, z: float = Z95) -> Estimate:
        with np.errstate(all="ignore"):  # what overflows or is undefined comes out as a reason, not a warning
            return self.compute(sample, conditions, z).clipped(*self.span)

    def badness(self, value: Numbers) -> Numbers:
        """A scale on which larger is worse."""
        return np.abs(value) if self.better == "zero" else -value if self.better == "higher" else value


UNBOUNDED = (-math.inf, math.inf)
NOT_NEGATIVE = (0.0, math.inf)
