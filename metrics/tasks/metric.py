"""What it takes to declare a metric."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..errors import InputError, Option
from ..language import Message
from ..stats import dependence
from ..stats.contribution import Contribution
from ..stats.dependence import Dependence
from ..stats.estimate import Array, Estimate, Figure, Numbers
from ..stats.intervals import Z95, Level
from ..stats.stepwise import Stepwise
from .sample import Conditions, Sample

Unit = Literal["share", "number", "units", "squared", "money"]
UNBOUNDED = (-math.inf, math.inf)
NOT_NEGATIVE = (0.0, math.inf)


@dataclass(frozen=True)
class Measure:
    """How a metric is computed, from a task's own sample and conditions."""

    estimate: Callable[[Any, Any, Level], Estimate]
    contribution: Callable[[Any, Any], Contribution] | None
    """At one setting, and only where the metric is defined. None for a metric that single rows decide."""
    stepwise: Callable[[Any, Any], Stepwise] | None = None
    """The same at an array of stops, for a metric that moves with the slider."""


@dataclass(frozen=True)
class NoModel:
    """What a rule that needs no model would score."""

    name: str
    value: Callable[[Any, Any], Numbers]


@dataclass(frozen=True)
class Subset:
    """The only rows that a metric depends on."""

    share_of: str
    """Words for a {share} of them."""
    rows: Callable[[Any], Array]


@dataclass(frozen=True)
class Need:
    """What a metric cannot do without."""

    is_met: Callable[[Any, Any], bool]
    reason: str
    option: str | None = None
    previews: bool = False
    """Without it the metric still has a card, at a starting value. Otherwise it is left out altogether."""


@dataclass(frozen=True, kw_only=True)
class Metric:
    key: str
    name: str
    term: str
    """Its name inside a sentence."""
    plain: str | None = None
    """Its name for a manager, if another is needed. May use {setting}."""
    measure: Measure
    formula: str
    method: str
    """How the interval is found."""
    sentence: str
    """For a manager. May use {value}, {size} and {size_share} (unsigned), {of_100}, {positive} and {setting}."""
    sentence_below_zero: str | None = None
    use: str
    misleads: str
    also_called: tuple[str, ...] = ()
    no_model: NoModel | None = None
    better: Literal["higher", "lower", "zero"] = "higher"
    span: tuple[float, float] = (0.0, 1.0)
    unit: Unit = "share"
    headline: bool = False
    """Usually has a card on the first screen. The task has the last word."""
    moves: bool = False
    """Depends on the slider."""
    follows_rate: bool = False
    """Depends on the share of positives, so a production rate restates it."""
    tuning_z: float = Z95
    """A metric that rises and falls along the slider gives luck many chances, so a pass needs this wider bound."""
    grows_with_rows: bool = False
    """So parts of different sizes cannot be set against each other."""
    searched_as: str | None = None
    """The metric to look for weak spots on instead, where this one falls in any narrow part."""
    as_accuracy: bool = False
    leans_high: bool = False
    """A value above zero means that the predictions are too high."""
    scale_free: str | None = None
    """The metric that compares parts in its place, where errors grow with the size of the values."""
    subset: Subset | None = None
    need: Need | None = None
    asks_for: str | None = None
    """An option that its card offers to fill in."""

    def estimate(
        self, sample: Sample, conditions: Conditions, z: float = Z95, inflation: float | None = None
    ) -> Estimate:
        level = Level(z, inflation or self.dependence(sample, conditions).inflation)
        with np.errstate(all="ignore"):  # what overflows or is undefined comes out as a reason, not a warning
            return self.measure.estimate(sample, conditions, level).clipped(*self.span)

    def under(self, conditions: Conditions) -> tuple[str, Conditions]:
        """A key for what holds of it at every stop, so that a new cost does not repeat the work for other metrics."""
        return self.key, (conditions if self.unit == "money" else conditions.without_money()).moved(0.0)

    def influences(self, sample: Sample, conditions: Conditions, probed: Sample | None = None) -> Iterator[Array]:
        """Each row's pull on the metric, at each of the probes of the sample, or of the one that it was drawn from."""
        for at in (probed or sample).probes(conditions) if self.moves else [0.0]:
            if (influence := self.influence(sample, conditions.moved(at))) is not None:
                yield influence

    def influence(self, sample: Sample, conditions: Conditions) -> Array | None:
        value = float(self.estimate(sample, conditions, inflation=1.0).value)
        if not (np.isfinite(value) and (contribution := self.contribution(sample, conditions))):
            return None
        with np.errstate(all="ignore"):
            influence = contribution.influence(sample.weights)
        rounding = 1e-10 * (1 if self.unit in ("share", "number") else abs(value))
        return (
            np.multiply(influence, np.abs(influence) > rounding, out=influence)
            if np.isfinite(influence).all()
            else None
        )

    def dependence(self, sample: Sample, conditions: Conditions) -> Dependence:
        """By how much dependent rows widen this metric's interval, and along which column."""
        if not sample.suspects:
            return Dependence(sample.copies)
        if (key := self.under(conditions)) not in sample.allowances:
            found = dependence.measure(sample.suspects, self.influences(sample, conditions), sample.weights)
            # Copies are alike in every column, which is no reason to blame one, unless it is their id.
            is_id = found.link is not None and 2 * int(found.link.codes.max()) * sample.copies > sample.cases
            is_of_copies = sample.copies > 1 and found.inflation < (1 if is_id else 3) * sample.copies
            sample.allowances[key] = Dependence(max(found.inflation, sample.copies)) if is_of_copies else found
        return sample.allowances[key]

    def figure(self, sample: Sample, conditions: Conditions) -> Figure:
        if need := self.lacks(sample, conditions):
            return Figure(None, reason=need.reason)
        return self.estimate(sample, conditions).figure()

    def contribution(self, sample: Sample, conditions: Conditions) -> Contribution | None:
        with np.errstate(all="ignore"):
            return self.measure.contribution(sample, conditions) if self.measure.contribution else None

    def badness(self, value: Numbers) -> Numbers:
        """A scale on which larger is worse."""
        if self.better == "zero":
            return np.abs(value)
        return -value if self.better == "higher" else value

    def lacks(self, sample: Sample, conditions: Conditions) -> Need | None:
        return None if self.need is None or self.need.is_met(sample, conditions) else self.need

    def is_shown(self, sample: Sample, conditions: Conditions) -> bool:
        return (need := self.lacks(sample, conditions)) is None or need.previews

    def require(self, sample: Sample, conditions: Conditions) -> None:
        if (need := self.lacks(sample, conditions)) is None:
            return
        name, reason = Message(self.name), Message(need.reason)
        if need.option is None:
            raise InputError("metric_unavailable", "{name} cannot be used here. {reason}", name=name, reason=reason)
        raise InputError(
            "metric_unavailable",
            "{name} cannot be used yet. {reason} Set {option}.",
            name=name,
            reason=reason,
            option=Option(need.option),
        )
