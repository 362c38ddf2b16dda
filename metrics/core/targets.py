"""Readiness targets, written as "recall>=80%" or "mae<=5 in every region"."""

import math
import re
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..settings import Task, parse_number
from . import catalogue
from .estimate import Array, Numbers
from .metric import Metric

_FORM = re.compile(r"([^<>=≥≤]+?)\s*(>=?|<=?|≥|≤)\s*(\S+(?:\s*%)?)(?:\s+in every\s+(.+))?", re.DOTALL)


@dataclass(frozen=True)
class Target:
    text: str
    metric: Metric
    lowest: float
    highest: float
    column: str | None = None
    """The target must hold in every segment of this column."""

    @property
    def bound(self) -> float:
        return self.highest if math.isfinite(self.highest) else self.lowest

    def holds(self, low: Numbers, high: Numbers) -> Array:
        """Whether all of a range is on the right side."""
        return np.asarray((low >= self.lowest) & (high <= self.highest))

    def fails(self, low: Numbers, high: Numbers) -> Array:
        """Whether all of a range is on the wrong side."""
        return np.asarray((high < self.lowest) | (low > self.highest))


def parse(text: str, task: Task) -> Target:
    if not (match := _FORM.fullmatch(text.strip())):
        raise InputError(
            "bad_option", "The target \"{text}\" is not understood. Write it like 'recall>=80%' or 'mae<=5'.", text=text
        )
    name, sign, number, column = match.groups()
    metric, bound, at_least = catalogue.find(task, name), parse_number(number), sign[0] in ">≥"
    if metric.better != "zero" and at_least != (metric.better == "higher"):
        wanted = ">=" if metric.better == "higher" else "<="
        raise InputError(
            "bad_option",
            "For {name}, {better} is better: write the target as {key}{wanted}X.",
            name=metric.name,
            better=metric.better,
            key=metric.key,
            wanted=wanted,
        )
    if number.endswith("%") and metric.unit not in ("share", "number"):
        raise InputError(
            "bad_option",
            '{name} is not a percentage: write the target "{text}" without the % sign.',
            name=metric.name,
            text=text,
        )
    fraction_meant = metric.unit == "share" and not number.endswith("%") and abs(bound) > 1
    if fraction_meant or not metric.span[0] <= bound <= metric.span[1]:
        hint = f" For {number} percent, write {number}%." if 1 < bound <= 100 and "%" not in number else ""
        raise InputError(
            "bad_option",
            'The target "{text}" lies outside the range of {name}.{hint}',
            text=text,
            name=metric.name,
            hint=hint,
        )
    if column and metric.unit == "money":
        raise InputError(
            "bad_option", 'Money is stated for all cases together: write "{text}" without "in every".', text=text
        )
    if at_least:
        return Target(text, metric, bound, math.inf, column)
    # "At most 2" for a lean means within ±2: a model that runs 50 too low must not pass.
    return Target(text, metric, -bound if metric.better == "zero" and bound > 0 else -math.inf, bound, column)
