"""Two classes in the brief: what is caught, missed and wrongly flagged."""

import math
from collections.abc import Iterator

from ...language import N_, gettext
from ...report import brief
from ...report.brief import Large, Story
from ...report.numerals import of_every
from ...report.panel import Frames
from ...stats.estimate import pick
from .sample import BinarySample, Cut


def stories(frames: Frames[BinarySample, Cut]) -> Iterator[Story]:
    words, metrics, cut = frames.words, frames.evaluation.metrics, frames.conditions
    volume = frames.volume(is_restated=cut.negative_weight is not None)
    positives = volume.cases * frames.sample.rate(cut)
    mix = frames.sample.mix(cut)
    of_all = gettext("of {count} {positive} cases", count=volume.shown(positives), positive=words.positive)

    def cases(label: str, cell: str, key: str, stop: int) -> Large:
        own, today = volume.cases * pick(getattr(mix, cell), stop), pick(frames.today(metrics[key]), stop)
        found = Large(gettext(label, per=volume.per), volume.shown(own), of_all if cell == "tp" else "")
        if not math.isfinite(today):
            return found
        theirs = {"tp": today * positives, "fn": (1 - today) * positives, "fp": today * (volume.cases - positives)}[
            cell
        ]
        return brief.against_today(found, volume.shown(theirs), own > theirs, brief.tone(frames, key, stop))

    for stop in range(len(frames.stops)):
        caught = cases(N_("Caught {per}"), "tp", "recall", stop)
        alarms = cases(N_("False alarms {per}"), "fp", "fpr", stop)
        money = brief.money(frames, stop)
        missed = [] if money else [cases(N_("Missed {per}"), "fn", "recall", stop)]
        headline = brief.share_headline(
            frames, "recall", stop, N_("Catches {of_100} {positive} cases"), _with_precision(frames, stop)
        )
        price = gettext("False alarms {per} would be {count}.", per=volume.per, count=alarms.value)
        yield Story("recall", headline, [*money, caught, *missed, alarms], price)


def _with_precision(frames: Frames[BinarySample, Cut], stop: int) -> str:
    shares = {key: frames.estimates[key].figure(stop).value for key in ("recall", "precision")}
    said = {k: of_every(v, frames.words.landmarks.get(k, ())) for k, v in shares.items() if v is not None}
    template = N_("Catches {recall} {positive} cases, and {precision} alerts are right.")
    return gettext(template, positive=frames.words.positive, **said) if len(said) == 2 else ""
