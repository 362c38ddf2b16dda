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


def stories(frames: Frames[RegressionSample, Tolerance]) -> Iterator[Story]:
    money, by_volume = brief.money(frames, 0), "wape" in frames.evaluation.lead.leading
    size, lean = (
        brief.large(frames, key, 0) for key in (("wape", "volume_bias") if by_volume else ("mae", "mean_error"))
    )
    accuracy = _accuracy(frames, "wape" if by_volume else "mape")
    errors = [accuracy or size, lean] if by_volume or not accuracy else [accuracy, size]
    for stop in range(len(frames.stops)):
        clause = N_("{of_100} predictions land within {setting}")
        headline = brief.share_headline(frames, "within_tolerance", stop, clause)
        within = brief.large(frames, "within_tolerance", stop)
        if by_volume and not frames.conditions.is_chosen:  # among mixed sizes, a margin that nobody chose says little
            yield Story("wape", _volume_headline(frames), [*money, *errors, within])
        else:
            yield Story("within_tolerance", headline, [*money, within, *errors])


def _volume_headline(frames: Frames[RegressionSample, Tolerance]) -> str:
    metric, words = frames.evaluation.metrics["wape"], frames.words
    own, today = (
        words.rounded(metric, pick(value, 0)) for value in (frames.estimates["wape"].value, frames.today(metric))
    )
    if today == DASH:
        return gettext("The errors add up to {value} of the actual volume.", value=own)
    return gettext("The errors add up to {value} of the actual volume, against {today} today.", value=own, today=today)


def _accuracy(frames: Frames[RegressionSample, Tolerance], key: str) -> Large | None:
    """None where it would mislead."""
    evaluation, error = frames.evaluation, frames.estimates[key].figure()
    if error.value is None or error.value >= 1 or any(c.code == "narrow_range" for c in evaluation.cautions):
        return None
    ends = (error.value, error.high, error.low)
    value, low, high = (DASH if end is None else rounded_percent(as_accuracy(end)) for end in ends)
    found = Large(gettext("Accuracy (100% less the error)"), value, detail=brief.likely(low, high))
    if math.isfinite(today := pick(frames.today(evaluation.metrics[key]), 0)):
        theirs = rounded_percent(as_accuracy(today))
        return brief.against_today(found, theirs, error.value < today, brief.tone(frames, key, 0))
    return found
