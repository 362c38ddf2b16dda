"""What moving the threshold buys, and what it costs."""

import numpy as np

from ...core import curves, stops
from ...core.binary import BinarySample
from ...core.estimate import pick
from ...evaluation import Evaluation
from .. import charts
from ..model import Axis, Block, Chart, Table, Text
from ..wording import Wording, count, counted, exact, percent

_KEYS = ("precision", "recall", "f1")


def threshold_axis(sample: BinarySample, at: float) -> Axis:
    """Up to the highest score, so that scores under 0.01 still fill the chart."""
    edges = curves.score_edges(sample)
    return Axis("Threshold", min(float(edges[0]), at), max(float(edges[-1]), at))


def blocks(evaluation: Evaluation) -> list[Block]:
    sample, words, at = evaluation.sample, Wording.of(evaluation), evaluation.at
    assert isinstance(sample, BinarySample)
    cuts = np.union1d(stops.thresholds(sample), at)
    conditions = evaluation.conditions.moved(cuts)
    values = {key: np.asarray(evaluation.metrics[key].estimate(sample, conditions).value) for key in (*_KEYS, "fpr")}
    counts, here = sample.counts(conditions), int(np.searchsorted(cuts, at))

    x = threshold_axis(sample, at)
    lines = [
        charts.line(evaluation.metrics[key].name, cuts, values[key], colour)
        for key, colour in zip(_KEYS, charts.PALETTE, strict=False)
    ]
    rates = Chart(
        "Precision, recall and F1 at each threshold",
        x,
        charts.share_axis(""),
        lines,
        [charts.marker("line", at, 0, at, 1)],
    )
    edges = curves.score_edges(sample)
    negatives, positives = (
        curves.sorted_histogram(side, edges) / len(side) for side in (sample.negatives, sample.positives)
    )
    y = charts.axis("Share of the class", [negatives.max(), positives.max()], percent=True, from_zero=True)
    predictions = evaluation.predictions
    shapes = [
        charts.bars(f"Actual {predictions.negative}", edges, negatives),
        charts.bars(f"Actual {predictions.positive}", edges, positives, "second"),
    ]
    scores = Chart(
        "Scores by class", Axis("Score", x.low, x.high), y, shapes, [charts.marker("line", at, 0, at, y.high)]
    )

    by_recall = {
        int(np.flatnonzero(values["recall"] >= min(r, values["recall"][0]))[-1])
        for r in (1, 0.99, 0.95, *np.arange(1, 10) / 10)
    }
    shown = sorted(by_recall | {here} | set(np.flatnonzero(np.isin(cuts, stops.even_grid(x.low, x.high, 10))).tolist()))
    rows = [
        [
            exact(cuts[s]),
            *(percent(values[key][s]) for key in ("precision", "recall", "fpr")),
            *(count(pick(c, s)) for c in counts),
        ]
        for s in shown
    ]
    columns = ["Threshold", "Precision", "Recall", "False-positive rate", "Caught", "False alarms", "Missed", "Cleared"]
    columns[1] += " in production" * bool(evaluation.settings.rate)
    table = Table("Thresholds", columns, rows, [], [shown.index(here)])

    tp, fp = np.asarray(counts.tp), np.asarray(counts.fp)
    further = np.flatnonzero(tp >= min(tp[here] + max(0.1 * len(sample.positives), 1), tp.max()))
    if tp[here] == tp.max():
        lead = f"At {exact(at)}, every {words.positive} case that can be caught is caught."
    else:
        lower = further[-1]
        lead = (
            f"Lowering the threshold from {exact(at)} to {exact(cuts[lower])} would catch {count(tp[lower] - tp[here])}"
            f" more {words.positive} cases, for {counted(fp[lower] - fp[here], 'more false alarm')}."
        )
    return [Text(lead, "lead"), rates, scores, table]
