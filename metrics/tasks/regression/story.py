"""Numeric predictions in the brief: the share within the margin, and the error as an accuracy."""

import math
from collections.abc import Iterator

from ...language import N_, gettext
from ...report import brief
from ...report.brief import Large, Story
from ...report.numerals import DASH, as_accuracy, rounded_percent
from ...report.panel import Frames
from ...stats.estimate import pick
from .sample import RegressionSample, Tolerance

_AGAINST_MAPE = ("inflated_mape", "narrow_range")


def stories(frames: Frames[RegressionSample, Tolerance]) -> Iterator[Story]:
    money, size = brief.money(frames, 0), brief.large(frames, "mae", 0)
    errors = [accuracy, size] if (accuracy := _accuracy(frames)) else [size, brief.large(frames, "mean_error", 0)]
    for stop in range(len(frames.stops)):
        clause = N_("{of_100} predictions land within {setting}")
        headline = brief.share_headline(frames, "within_tolerance", stop, clause)
        yield Story("within_tolerance", headline, [*money, brief.large(frames, "within_tolerance", stop), *errors])


def _accuracy(frames: Frames[RegressionSample, Tolerance]) -> Large | None:
    """None where it would mislead."""
    evaluation, error = frames.evaluation, frames.estimates["mape"].figure()
    if (
        error.value is None
        or error.value >= 1
        or error.note
        or any(c.code in _AGAINST_MAPE for c in evaluation.cautions)
    ):
        return None
    value, low, high = (
        DASH if e is None else rounded_percent(as_accuracy(e)) for e in (error.value, error.high, error.low)
    )
    found = Large(gettext("Accuracy (100% less the error)"), value, detail=brief.likely(low, high))
    if math.isfinite(today := pick(frames.today(evaluation.metrics["mape"]), 0)):
        theirs = rounded_percent(as_accuracy(today))
        return brief.against_today(found, theirs, error.value < today, brief.tone(frames, "mape", 0))
    return found
