"""Several classes in the brief: how many are right, what is left for people, and the weakest classes."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...language import N_, gettext, ngettext
from ...report import brief
from ...report.brief import Large, Story
from ...report.numerals import of_every
from ...report.panel import Frames
from ...stats.estimate import pick
from ..binary.sample import Cut
from . import measures
from .metrics import METRICS
from .sample import MulticlassSample

_Frames = Frames[MulticlassSample, Cut]


def stories(frames: _Frames) -> Iterator[Story]:
    evaluation, sample, volume = frames.evaluation, frames.sample, frames.volume()
    present, title = int(np.count_nonzero(sample.totals.actual)), N_("Cases caught, by class")
    title = title if present <= brief.MOST_CLASSES else N_("Cases caught, in the weakest of {count} classes")
    story = Story(
        "accuracy",
        brief.share_headline(frames, "accuracy", 0, N_("{of_100} cases get the right class")),
        _right_and_wrong(frames),
        weakest=brief.weakest(sample.classes, measures.per_class(sample, "recall")[0], sample.weakest_classes(present)),
        weakest_title=gettext(title, count=present),
    )
    if sample.decisions is None:
        yield story
        return
    is_automated = evaluation.settings.threshold is not None or any(t.metric.moves for t in evaluation.targets)
    unchecked = brief.large(frames, "accuracy", 0, gettext("Right class, if nobody checks"))
    for stop, (right, wrong, *rest) in enumerate(np.array(sample.decisions.mix(frames.conditions)).T * volume.cases):
        mistakes = ngettext("with {n} mistake", "with {n} mistakes", round(wrong), n=volume.shown(wrong))
        decided = Large(
            gettext("Decided automatically {per}", per=volume.per), volume.shown(right + wrong), "", mistakes
        )
        left = Large(gettext("Left for a person {per}", per=volume.per), volume.shown(sum(rest)))
        price = gettext("That leaves {count} for a person {per}.", count=left.value, per=volume.per)
        own = replace(story, figures=[decided, left, unchecked], price=price)
        yield replace(own, metric="automated", headline=_automation(frames, stop)) if is_automated and right else own


def _right_and_wrong(frames: _Frames) -> list[Large]:
    volume, tone = frames.volume(), brief.tone(frames, "accuracy", 0)
    share, today = pick(frames.estimates["accuracy"].value, 0), pick(frames.today(METRICS["accuracy"]), 0)
    found = []
    for label, own, theirs in (
        (N_("Right class {per}"), share, today),
        (N_("Wrong class {per}"), 1 - share, 1 - today),
    ):
        found.append(Large(gettext(label, per=volume.per), volume.shown(own * volume.cases)))
        if math.isfinite(theirs):
            found[-1] = brief.against_today(found[-1], volume.shown(theirs * volume.cases), own > theirs, tone)
    return found


def _automation(frames: _Frames, stop: int) -> str:
    decided, right = (
        of_every(pick(frames.estimates[key].value, stop), frames.words.landmarks.get(key, ()))
        for key in ("automated", "automated_accuracy")
    )
    return gettext("Decides {decided} cases alone, and {right} such decisions are right.", decided=decided, right=right)
