"""The summary, charts and brief that follow the threshold."""

import math
from collections.abc import Iterator

import numpy as np

from ...language import N_, gettext
from ...report import brief, charts, sentences
from ...report.brief import Large, Story
from ...report.model import Axis, Chart
from ...report.numerals import count, of_every
from ...report.panel import Frames
from ...stats.estimate import Array, pick
from ..binary.panel import weakest_curves
from ..binary.sample import Cut
from . import labels, measures
from .metrics import METRICS
from .sample import MultilabelSample

_Frames = Frames[MultilabelSample, Cut]


def _totals(sample: MultilabelSample, cut: Cut) -> list[Array]:
    """For each stop: the labels that are caught, wrongly given, and missed."""
    return [np.sum(cell.mass, axis=1) for cell in sample.counts(cut).cells[:3]]


def fill(frames: _Frames) -> None:
    tp, fp, fn = _totals(frames.sample, frames.conditions)
    template = N_("In {cases}, catches {caught} of {labels} labels, misses {missed}, and gives {wrong} wrongly.")

    def summary(stop: int) -> str:
        counts = {"caught": tp[stop], "labels": tp[stop] + fn[stop], "missed": fn[stop], "wrong": fp[stop]}
        blanks = {name: count(number) for name, number in counts.items()}
        return frames.counted(gettext(template, cases=sentences.cases(frames.sample.weights.mass), **blanks))

    frames.fill("summary", summary)


def live_charts(frames: _Frames) -> list[Chart]:
    sample, stops = frames.sample, frames.stops
    if not sample.has_scores:
        return [labels.weakest(frames.evaluation, brief.MOST_CLASSES)]
    lines = [
        charts.line(gettext(METRICS[key].name), stops, np.asarray(frames.estimates[key].value), colour)
        for key, colour in zip(("precision", "recall", "f1"), charts.PALETTE, strict=False)
    ]
    x, marker = Axis(gettext("Threshold"), float(stops[0]), float(stops[-1])), charts.marker("line", stops, 0, stops, 1)
    rates = Chart(
        "rates_by_threshold", "curve", gettext("At each threshold"), x, charts.share_axis(""), lines, [marker]
    )
    ranked = {name: own for name, own in zip(sample.labels, sample.by_label, strict=True) if own.is_ranked}
    return [rates, *weakest_curves({name: own.ranking.area.value for name, own in ranked.items()}, ranked.__getitem__)]


def stories(frames: _Frames) -> Iterator[Story]:
    sample, volume, today = frames.sample, frames.volume(), frames.evaluation.lead.today
    own = [each * volume.cases / sample.weights.mass for each in _totals(sample, frames.conditions)]
    theirs = [math.nan] * 2
    if today and isinstance(old := today.pair.old, MultilabelSample):
        theirs = [
            float(each[0]) * volume.cases / old.weights.mass
            for each in _totals(old, today.conditions(frames.conditions))
        ]
    recalls, present = measures.by_label(sample, frames.conditions, "recall"), np.flatnonzero(sample.sizes)
    title = N_("Cases caught, by label")
    title = title if len(present) <= brief.MOST_CLASSES else N_("Cases caught, for the weakest of {count} labels")
    for stop in range(len(frames.stops)):
        of_all = gettext("of {count}", count=volume.shown(own[0][stop] + own[2][stop]))
        figures = []
        for place, (label, key) in enumerate(_COUNTED):
            found = Large(gettext(label, per=volume.per), volume.shown(own[place][stop]), "" if place else of_all)
            if math.isfinite(pick(frames.today(METRICS[key]), stop)):
                is_higher, tone = own[place][stop] > theirs[place], brief.tone(frames, key, stop)
                is_borne_out = (tone == "better") == (is_higher == (place == 0))
                found = brief.against_today(
                    found, volume.shown(theirs[place]), is_higher, tone if is_borne_out else None
                )
            figures.append(found)
        yield Story(
            "micro_recall",
            brief.share_headline(
                frames, "micro_recall", stop, N_("Catches {of_100} labels that apply"), _both(frames, stop)
            ),
            [*figures, brief.large(frames, "accuracy", stop)],
            gettext("Wrong labels {per} would be {count}.", per=volume.per, count=figures[1].value),
            brief.weakest(
                sample.labels, recalls[stop], present[np.argsort(recalls[stop][present], kind="stable")].tolist()
            ),
            gettext(title, count=len(present)),
        )


_COUNTED = ((N_("Labels caught {per}"), "micro_recall"), (N_("Wrong labels {per}"), "micro_precision"))


def _both(frames: _Frames, stop: int) -> str:
    shares = {key: pick(frames.estimates[f"micro_{key}"].value, stop) for key in ("recall", "precision")}
    said = {k: of_every(v, frames.words.landmarks.get(f"micro_{k}", ())) for k, v in shares.items() if math.isfinite(v)}
    template = N_("Catches {recall} labels that apply, and {precision} labels that it gives are right.")
    return gettext(template, **said) if len(said) == 2 else ""
