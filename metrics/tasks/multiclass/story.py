"""Several classes in the brief: how many are right, what is left for people, and the weakest classes."""

import math
from collections.abc import Iterator

import numpy as np

from ...language import N_, gettext, ngettext
from ...report import brief
from ...report.brief import Large, Story
from ...report.model import Bar, Bars
from ...report.numerals import rounded_percent
from ...report.panel import Frames
from ...stats.estimate import pick
from ..binary.sample import Cut
from . import measures
from .panel import WEAKEST
from .sample import MulticlassSample

_Frames = Frames[MulticlassSample, Cut]


def stories(frames: _Frames) -> Iterator[Story]:
    volume, accuracy = frames.volume(), frames.evaluation.metrics["accuracy"]
    share, today = pick(frames.estimates["accuracy"].value, 0), pick(frames.today(accuracy), 0)

    def cases(label: str, own: float, theirs: float) -> Large:
        found = Large(gettext(label, per=volume.per), volume.shown(own * volume.cases))
        if not math.isfinite(theirs):
            return found
        tone = brief.tone(frames, "accuracy", 0)
        return brief.against_today(found, volume.shown(theirs * volume.cases), own > theirs, tone)

    wrong = cases(N_("Wrong class {per}"), 1 - share, 1 - today)
    headline = brief.share_headline(frames, "accuracy", 0, N_("{of_100} cases get the right class"))
    if (decisions := frames.sample.decisions) is None:
        yield Story("accuracy", headline, [cases(N_("Right class {per}"), share, today), wrong])
        return
    for right, mistaken, *rest in np.array(decisions.mix(frames.conditions)).T * volume.cases:
        mistakes = ngettext("with {n} mistake", "with {n} mistakes", round(mistaken), n=volume.shown(mistaken))
        figures = [
            Large(gettext("Decided automatically {per}", per=volume.per), volume.shown(right + mistaken), "", mistakes),
            Large(gettext("Left for a person {per}", per=volume.per), volume.shown(sum(rest))),
            wrong._replace(label=gettext("Mistakes {per}, with no checks", per=volume.per)),
        ]
        yield Story("accuracy", headline, figures)


def weakest(sample: MulticlassSample) -> Bars:
    recalls, present = measures.per_class(sample, "recall")[0].tolist(), int(np.count_nonzero(sample.totals.actual))
    template = (
        N_("Cases found, by class") if present <= WEAKEST else N_("Cases found, in the weakest of {count} classes")
    )
    bars = [
        Bar(sample.classes[code], rounded_percent(recalls[code]), round(100 * recalls[code], 1))
        for code in sample.weakest_classes(WEAKEST)
    ]
    return Bars(gettext(template, count=present), bars)
