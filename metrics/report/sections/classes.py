"""Each class of a multiclass model, and which it confuses."""

from typing import Any

import numpy as np

from ...core import intervals, multiclass_metrics
from ...core.multiclass import MulticlassSample
from ...evaluation import Evaluation
from .. import live_charts
from ..charts import PALETTE
from ..model import Block, Table, Text
from ..wording import DASH, Wording, count, percent

KEYS = ("precision", "recall", "f1")


def confused_pairs(sample: MulticlassSample, most: int = 10) -> list[tuple[int, int]]:
    actual, predicted = np.nonzero(sample.matrix)
    wrong = np.flatnonzero(actual != predicted)
    order = wrong[np.argsort(-sample.matrix[actual[wrong], predicted[wrong]], kind="stable")[:most]]
    return list(zip(actual[order].tolist(), predicted[order].tolist(), strict=True))


def per_class(sample: MulticlassSample) -> list[dict[str, Any]]:
    values = {key: multiclass_metrics.per_class(sample, key)[0].tolist() for key in KEYS}
    areas = {code: area[0] for code, (area, _) in sample.rankings.items()} if sample.probabilities is not None else {}
    return [
        {"class": name, "rows": int(sample.margins[1][code]), "roc_auc": areas.get(code)}
        | {key: None if np.isnan(values[key][code]) else values[key][code] for key in KEYS}
        for code, name in enumerate(sample.classes)
    ]


def averages(evaluation: Evaluation) -> dict[str, dict[str, float | None]]:
    sample, figures = evaluation.sample, evaluation.figures
    assert isinstance(sample, MulticlassSample)
    return {
        "macro": {key: figures[key].value for key in KEYS},
        "weighted": {key: multiclass_metrics.weighted(sample, key) for key in KEYS},
        "micro": dict.fromkeys(KEYS, figures["accuracy"].value),
    }


def blocks(evaluation: Evaluation) -> list[Block]:
    sample, words, metrics = evaluation.sample, Wording(), evaluation.metrics
    assert isinstance(sample, MulticlassSample)
    names, (right, sizes, _) = sample.classes, sample.margins
    pairs = [
        [names[a], names[p], count(sample.matrix[a, p]), percent(sample.matrix[a, p] / sizes[a])]
        for a, p in confused_pairs(sample)
    ]
    lead = "Every case gets the right class."
    if pairs:
        lead = "The commonest mistake is taking “{}” for “{}”: {} of its cases ({}).".format(*pairs[0])
    found: list[Block] = [Text(lead, "lead"), live_charts.confusion(sample, as_shares=True)]
    classes, recall = per_class(sample), intervals.share(right, sizes, intervals.Z95, sample.inflation)
    if sample.probabilities is not None and sample.rankings:
        weakest = sorted(sample.rankings, key=lambda code: classes[code]["roc_auc"])[: len(PALETTE)]
        for chart in live_charts.ranking_curves(
            {names[c]: sample.against_rest(c) for c in sorted(weakest)}, evaluation.conditions, same_rate=False
        ):
            chart.title += (
                ", each class against the rest"
                if len(weakest) == len(sample.rankings)
                else f", the {len(weakest)} weakest classes"
            )
            found.append(chart)
    shown = (*KEYS, "roc_auc") if sample.probabilities is not None else KEYS
    rows = [
        [
            names[c],
            count(sizes[c]),
            *(words.value(metrics[key], classes[c][key]) for key in shown),
            words.interval(metrics["recall"], recall.figure(c)) or DASH,
        ]
        for c in sorted(range(len(names)), key=lambda code: classes[code]["f1"] or 0)
    ]
    means = [
        [kind.capitalize(), *(words.value(metrics[key], value) for key, value in row.items())]
        for kind, row in averages(evaluation).items()
    ]
    headings = ["Precision", "Recall", "F1", "ROC AUC"]
    found.append(Table("Classes, worst first", ["Class", "Rows", *headings[: len(shown)], "95% range of recall"], rows))
    found.append(Table("Averages", ["Average", *headings[:3]], means))
    if pairs:
        found.append(
            Table("Most confused pairs", ["Actual", "Predicted", "Rows", "Share of the actual class"], pairs, [0, 1])
        )
    return found
