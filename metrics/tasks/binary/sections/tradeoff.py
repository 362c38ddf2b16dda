"""What moving the threshold buys, and what it costs."""

import numpy as np

from ....judging.evaluation import Evaluation
from ....language import N_, gettext, ngettext
from ....report import charts
from ....report.model import Axis, Block, Chart, TableBlock, Text
from ....report.numerals import count, exact, fixed, percent, shown
from ....report.wording import Wording
from ....stats import grids, histograms
from ....stats.estimate import Array, pick
from .. import bands, curves
from ..sample import BinarySample, Confusion, Cut

_DRAWN = ("precision", "recall", "f1")


def threshold_axis(sample: BinarySample, cut: Cut) -> Axis:
    """Up to the highest score, so that scores under 0.01 still fill the chart."""
    ends = cut.shown(np.append(curves.score_edges(sample), cut.at))
    return Axis(gettext("Threshold"), float(ends.min()), float(ends.max()))


def class_headings(evaluation: Evaluation[BinarySample, Cut]) -> list[str]:
    """The negative class, then the positive one."""
    predictions = evaluation.predictions
    return [gettext("Actual {name}", name=name) for name in (predictions.negative, predictions.positive)]


def blocks(evaluation: Evaluation[BinarySample, Cut], words: Wording) -> list[Block]:
    sample, at, metrics = evaluation.sample, evaluation.at, evaluation.metrics
    cuts = np.union1d(curves.thresholds(sample), at)
    conditions = evaluation.conditions.moved(cuts)
    values = {key: np.asarray(metrics[key].estimate(sample, conditions).value) for key in (*_DRAWN, "fpr")}
    confusion, here = sample.confusion(conditions), int(np.searchsorted(cuts, at))
    x, cuts, at = threshold_axis(sample, evaluation.conditions), conditions.shown(cuts), conditions.shown(at)
    lines = [
        charts.line(gettext(metrics[key].name), cuts, values[key], colour)
        for key, colour in zip(_DRAWN, charts.PALETTE, strict=False)
    ]
    title, marker = gettext("Precision, recall and F1 at each threshold"), charts.marker("line", at, 0, at, 1)
    rates = Chart("rates_by_threshold", "curve", title, x, charts.share_axis(""), lines, [marker])

    recalls = (min(share, values["recall"][0]) for share in (1, 0.99, 0.95, *np.arange(1, 10) / 10))
    by_recall = {int(np.flatnonzero(values["recall"] >= share)[-1]) for share in recalls}
    round_ones = np.flatnonzero(np.isin(cuts, grids.even_grid(x.low, x.high, 10))).tolist()
    listed = sorted({here, *by_recall, *round_ones})
    rows = [
        [
            exact(cuts[stop]),
            *(percent(values[key][stop]) for key in ("precision", "recall", "fpr")),
            *(count(pick(cell, stop)) for cell in confusion),
        ]
        for stop in listed
    ]
    columns = [
        gettext("Threshold"),
        gettext("Precision in production") if evaluation.settings.rate else gettext("Precision"),
        gettext("Recall"),
        gettext("False-positive rate"),
        gettext("Caught"),
        gettext("False alarms"),
        gettext("Missed"),
        gettext("Cleared"),
    ]
    table = TableBlock("thresholds", gettext("Thresholds"), columns, rows, [], [listed.index(here)])
    return [
        Text(_lead(sample, cuts, here, confusion, words), "lead"),
        rates,
        _scores(evaluation, x),
        table,
        _bands(evaluation),
    ]


def _bands(evaluation: Evaluation[BinarySample, Cut]) -> TableBlock:
    rows = [
        [
            shown(exact(grids.rounded(band.to_score, 6)), band.to_score),
            *map(count, (band.cases, band.positives)),
            *map(percent, (band.event_rate, band.cumulative_capture)),
            *(shown(f"{fixed(lift, 2)}×", lift) for lift in (band.lift, band.cumulative_lift)),
        ]
        for band in bands.of(evaluation.sample, evaluation.conditions)
    ]
    first = N_("Scores up to") if evaluation.conditions.is_reversed else N_("Scores down to")
    columns = (
        first,
        N_("Cases"),
        N_("Positives"),
        N_("Event rate"),
        N_("Captured so far"),
        N_("Lift"),
        N_("Lift so far"),
    )
    title = N_("Score bands, at the production rate") if evaluation.settings.rate else N_("Score bands")
    return TableBlock("bands", gettext(title), list(map(gettext, columns)), rows, [])


def _scores(evaluation: Evaluation[BinarySample, Cut], x: Axis) -> Chart:
    sample, cut, edges = evaluation.sample, evaluation.conditions, curves.score_edges(evaluation.sample)
    negatives, positives = (histograms.of_ordered(side, edges) for side in (sample.negatives, sample.positives))
    y = charts.axis(gettext("Share of the class"), [negatives.max(), positives.max()], percent=True, from_zero=True)
    names = class_headings(evaluation)
    at, edges = cut.shown(evaluation.at), cut.shown(edges)
    shapes = [charts.bars(names[0], edges, negatives), charts.bars(names[1], edges, positives, "second")]
    x, marker = Axis(gettext("Score"), x.low, x.high), charts.marker("line", at, 0, at, y.high)
    return Chart("scores", "histogram", gettext("Scores by class"), x, y, shapes, [marker])


def _lead(sample: BinarySample, cuts: Array, here: int, confusion: Confusion, words: Wording) -> str:
    tp, fp, positives = np.asarray(confusion.tp), np.asarray(confusion.fp), sample.positives.weights
    if tp[here] == tp.max():
        return gettext(
            "At {threshold}, every {positive} case that can be caught is caught.",
            threshold=exact(cuts[here]),
            positive=words.positive,
        )
    lower = np.flatnonzero(tp >= min(tp[here] + positives.mass * max(0.1, 1 / positives.cases), tp.max()))[-1]
    alarms = fp[lower] - fp[here]
    return gettext(
        "Moving the threshold from {threshold} to {lower} would catch {caught} more {positive} cases, for {alarms}.",
        threshold=exact(cuts[here]),
        lower=exact(cuts[lower]),
        caught=count(tp[lower] - tp[here]),
        positive=words.positive,
        alarms=ngettext("{n} more false alarm", "{n} more false alarms", alarms, n=count(alarms)),
    )
