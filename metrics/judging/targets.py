"""Readiness targets, with their metrics looked up."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..errors import InputError
from ..expressions import Requirement
from ..language import N_, Message
from ..stats.estimate import Array, Numbers
from ..tasks.metric import Metric
from ..tasks.task import Task


@dataclass(frozen=True)
class Target:
    text: str
    metric: Metric
    lowest: float
    highest: float
    column: str | None = None
    """The target must hold in every segment of this column."""
    in_every_class: bool = False
    """Then `metric` is that of one class against the rest."""
    factor: float | None = None
    """If given, the ends bound the metric less this many times today's."""
    spread: Literal["gap", "ratio"] | None = None
    """If given, the ends bound the gap or the ratio between the groups of `column`."""
    output: str | None = None
    """The one of several outputs that it is for."""

    def is_for(self, model: str) -> bool:
        return self.output in (None, model)

    @cached_property
    def shown(self) -> Metric:
        """As its figure is written. A gap or a ratio is rounded against its own bound."""
        if self.spread is None:
            return self.metric
        return replace(self.metric, key=self.text, unit="share" if self.spread == "ratio" else self.metric.unit)

    @property
    def bound(self) -> float:
        return self.highest if math.isfinite(self.highest) else self.lowest

    def badness(self, value: Numbers) -> Numbers:
        """A difference from today has a side, even that of a lean."""
        if self.spread:
            return value if self.spread == "gap" else -value
        return value if self.factor and self.metric.better == "zero" else self.metric.badness(value)

    def holds(self, low: Numbers, high: Numbers) -> Array:
        """Whether all of a range is on the right side."""
        return np.asarray((low >= self.lowest) & (high <= self.highest))

    def fails(self, low: Numbers, high: Numbers) -> Array:
        """Whether all of a range is on the wrong side."""
        return np.asarray((high < self.lowest) | (low > self.highest))


def resolve(wanted: Requirement, task: Task[Any, Any]) -> Target:
    metric, bound = task.find_metric(wanted.metric), wanted.bound
    if template := (_fault_of_spread if wanted.spread else _fault)(wanted, metric):
        keys = {"key": metric.key, "share": metric.scale_free}
        raise InputError("bad_target", template, name=Message(metric.name), text=wanted, bound=bound, **keys)
    if wanted.spread:
        ends = (bound, math.inf) if wanted.is_floor else (-math.inf, bound)
        return Target(wanted.text, metric, *ends, wanted.column, spread=wanted.spread)
    if wanted.is_floor:
        return Target(wanted.text, metric, bound, math.inf, wanted.column, factor=wanted.factor)
    if wanted.factor is not None:
        return Target(wanted.text, metric, -math.inf, bound, wanted.column, factor=wanted.factor)
    # "At most 2" for a lean means within ±2: a model that runs 50 too low must not pass.
    lowest = -bound if metric.better == "zero" and bound > 0 else -math.inf
    return Target(wanted.text, metric, lowest, bound, wanted.column)


def _fault_of_spread(wanted: Requirement, metric: Metric) -> str | None:
    if metric.grows_with_rows or (wanted.spread == "ratio" and metric.span[0] < 0):
        return N_(
            'Groups cannot be set against each other as in "{text}". Use a gap, in a metric such as recall or mae.'
        )
    if wanted.factor is not None or wanted.is_floor != (wanted.spread == "ratio") or wanted.bound < 0:
        return N_('Write the target "{text}" like {key} gap<=5% or {key} ratio>=0.8.')
    is_share = wanted.spread == "ratio" or metric.unit == "share"
    if (is_share and wanted.bound > 1) or (wanted.in_percent and not is_share and metric.unit != "number"):
        return N_('The target "{text}" lies outside its range. Write a share as 0.05 or 5%, and an amount as it is.')
    return None


def _fault(wanted: Requirement, metric: Metric) -> str | None:
    if metric.better == "higher" and not wanted.is_floor:
        return N_("For {name}, higher is better: write the target as {key}>=X.")
    if metric.better == "lower" and wanted.is_floor:
        return N_("For {name}, lower is better: write the target as {key}<=X.")
    if wanted.in_percent and metric.unit not in ("share", "number"):
        if metric.scale_free:
            return N_("{name} is not a percentage. For a share of the volume, set the target on {share}.")
        return N_('{name} is not a percentage: write the target "{text}" without the % sign.')
    lacks_percent = metric.unit == "share" and not wanted.in_percent and abs(wanted.bound) > 1
    if wanted.factor is not None and (wanted.factor <= 0 or (wanted.is_floor and metric.better == "zero")):
        return N_('The target "{text}" cannot be judged. Write it like {key}<=0.8*baseline.')
    if lacks_percent or not (wanted.factor or metric.span[0] <= wanted.bound <= metric.span[1]):
        if 1 < wanted.bound <= 100 and not wanted.in_percent:
            return N_('The target "{text}" lies outside the range of {name}. For {bound:g} percent, write {bound:g}%.')
        return N_('The target "{text}" lies outside the range of {name}.')
    if wanted.column and metric.unit == "money":
        return N_('Money is stated for all cases together: write "{text}" without "in every".')
    return None
