"""The section on each class, and which it is confused with."""

from typing import Any

import numpy as np

from ...judging.evaluation import Evaluation
from ...language import N_, gettext
from ...report.model import Block, TableBlock, Text
from ...report.numerals import DASH, count, percent
from ...report.wording import Wording
from ..binary.sample import Cut
from . import measures, panel
from .sample import MulticlassSample

_MOST_DRAWN = 12
_KEYS = ("precision", "recall", "f1")
_HEADINGS = {"precision": N_("Precision"), "recall": N_("Recall"), "f1": N_("F1"), "roc_auc": N_("ROC AUC")}
_AVERAGES = {"macro": N_("Macro"), "weighted": N_("Weighted"), "micro": N_("Micro")}


def per_class(sample: MulticlassSample) -> list[dict[str, Any]]:
    values = {key: measures.per_class(sample, key)[0].tolist() for key in _KEYS}
    areas = {code: summaries["roc_auc"].value for code, summaries in sample.rankings.items()}
    return [
        {"class": name, "rows": int(sample.class_cases[code]), "roc_auc": areas.get(code)}
        | {key: None if np.isnan(values[key][code]) else values[key][code] for key in _KEYS}
        for code, name in enumerate(sample.classes)
    ]


def averages(evaluation: Evaluation[MulticlassSample, Cut]) -> dict[str, dict[str, float | None]]:
    figures = evaluation.figures
    return {
        "macro": {key: figures[key].value for key in _KEYS},
        "weighted": {key: measures.by_class_size(evaluation.sample, key) for key in _KEYS},
        "micro": dict.fromkeys(_KEYS, figures["accuracy"].value),
    }


def blocks(evaluation: Evaluation[MulticlassSample, Cut], words: Wording) -> list[Block]:
    sample, metrics, plain = evaluation.sample, evaluation.metrics, Wording()
    names, matrix = sample.classes, sample.matrix
    pairs = [
        [names[a], names[p], count(matrix[a, p]), percent(matrix[a, p] / sample.totals.actual[a])]
        for a, p in sample.confused_pairs()
    ]
    lead = gettext("Every case gets the right class.")
    if pairs:
        lead = gettext(
            "The commonest mistake is taking “{actual}” for “{predicted}”: {count} of its cases ({share}).",
            **dict(zip(("actual", "predicted", "count", "share"), pairs[0], strict=True)),
        )
    means = [
        [gettext(_AVERAGES[kind]), *(plain.value(metrics[key], value) for key, value in row.items())]
        for kind, row in averages(evaluation).items()
    ]
    columns = [gettext("Average"), *(gettext(_HEADINGS[key]) for key in _KEYS)]
    found: list[Block] = [
        Text(lead, "lead"),
        panel.weakest(evaluation, _MOST_DRAWN, wide=True),
        panel.confusion(sample, as_shares=True),
        _class_table(evaluation, plain),
        TableBlock("averages", gettext("Averages"), columns, means, is_key=True),
    ]
    if pairs:
        amount = gettext("Rows") if sample.weight is None else gettext("Weight")
        columns = [gettext("Actual"), gettext("Predicted"), amount, gettext("Share of the actual class")]
        found.append(TableBlock("confused", gettext("Most confused pairs"), columns, pairs, [0, 1], is_key=True))
    return found


def _class_table(evaluation: Evaluation[MulticlassSample, Cut], words: Wording) -> TableBlock:
    sample, metrics, classes = evaluation.sample, evaluation.metrics, per_class(evaluation.sample)
    recall = measures.recalls(sample, metrics["accuracy"].dependence(sample, evaluation.conditions).inflation)
    shown = _KEYS if sample.probabilities is None else (*_KEYS, "roc_auc")
    rows = [
        [
            classes[code]["class"],
            count(classes[code]["rows"]),
            *(words.value(metrics[key], classes[code][key]) for key in shown),
            words.interval(metrics["recall"], recall.figure(code)) or DASH,
        ]
        for code in sorted(range(len(classes)), key=lambda code: classes[code]["f1"] or 0)
    ]
    columns = [gettext("Class"), gettext("Rows"), *(gettext(_HEADINGS[key]) for key in shown)]
    columns.append(gettext("95% range of recall"))
    return TableBlock("classes", gettext("Classes, worst first"), columns, rows, is_key=True)
