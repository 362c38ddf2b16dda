"""The section on each label."""

from typing import Any

import numpy as np

from ...judging.evaluation import Evaluation
from ...language import N_, gettext
from ...report import charts
from ...report.model import Block, Chart, TableBlock, Text
from ...report.numerals import DASH, count
from ...report.wording import Wording
from ...stats import intervals
from ...stats.estimate import Estimate, Figure
from ...stats.intervals import Z95, Level
from ..binary.metrics import METRICS as BY_TWO
from ..binary.sample import Cut
from . import measures
from .metrics import METRICS
from .sample import MultilabelSample

KEYS = ("precision", "recall", "f1")
_MOST_DRAWN = 20
_Evaluation = Evaluation[MultilabelSample, Cut]


def recalls(sample: MultilabelSample, cut: Cut, z: float = Z95) -> Estimate:
    """For each stop and label."""
    cells, level = sample.counts(cut).cells, Level(z, METRICS["recall"].dependence(sample, cut).inflation)
    with np.errstate(all="ignore"):
        return intervals.share(cells.tp, cells.fn, level)


def _recall_figures(evaluation: _Evaluation) -> list[Figure]:
    found = recalls(evaluation.sample, evaluation.conditions)
    return [Estimate(*ends).figure() for ends in np.array([found.value, found.low, found.high])[:, 0].T.tolist()]


def per_label(evaluation: _Evaluation) -> list[dict[str, Any]]:
    sample = evaluation.sample
    values = {key: measures.by_label(sample, evaluation.conditions, key)[0].tolist() for key in KEYS}
    areas = [own.ranking.area.value if own.is_ranked else None for own in sample.by_label] if sample.has_scores else []
    return [
        {"class": name, "rows": int(sample.label_cases[code]), "roc_auc": areas[code] if areas else None}
        | {key: None if np.isnan(values[key][code]) else values[key][code] for key in KEYS}
        for code, name in enumerate(sample.labels)
    ]


def averages(evaluation: _Evaluation) -> dict[str, dict[str, float | None]]:
    prefixes = {"macro": "", "micro": "micro_"}
    return {kind: {key: evaluation.figures[prefix + key].value for key in KEYS} for kind, prefix in prefixes.items()}


def weakest(evaluation: _Evaluation, most: int) -> Chart:
    named = zip(evaluation.sample.labels, _recall_figures(evaluation), strict=True)
    rows = sorted(((n, f, False) for n, f in named if f.value is not None), key=lambda row: row[1].value or 0)
    title = N_("Recall by label") if len(rows) <= most else N_("The {count} weakest of {labels:,} labels")
    return charts.ranges("classes", gettext(title, count=most, labels=len(rows)), BY_TWO["recall"], rows[:most])


def blocks(evaluation: _Evaluation, words: Wording) -> list[Block]:
    plain, each, ranges = Wording(), per_label(evaluation), _recall_figures(evaluation)
    shown = (*KEYS, "roc_auc") if evaluation.sample.has_scores else KEYS
    order = sorted(range(len(each)), key=lambda code: (not each[code]["rows"], each[code]["f1"] or 0))
    rows = [
        [
            each[code]["class"],
            count(each[code]["rows"]),
            *(plain.value(BY_TWO[key], each[code][key]) for key in shown),
            plain.interval(BY_TWO["recall"], ranges[code]) or DASH,
        ]
        for code in order
    ]
    lead = gettext(
        "The weakest label is “{name}”: recall is {recall}, and precision {precision}.",
        name=rows[0][0],
        precision=rows[0][2],
        recall=rows[0][3],
    )
    headings = [gettext(BY_TWO[key].name) for key in shown]
    means = [
        [gettext(name), *(plain.value(BY_TWO[key], value) for key, value in row.items())]
        for name, row in zip((N_("Macro"), N_("Micro")), averages(evaluation).values(), strict=True)
    ]
    columns = [gettext("Label"), gettext("Rows"), *headings, gettext("95% range of recall")]
    return [
        Text(lead, "lead"),
        weakest(evaluation, _MOST_DRAWN),
        TableBlock("classes", gettext("Labels, worst first"), columns, rows, is_key=True),
        TableBlock("averages", gettext("Averages"), [gettext("Average"), *headings[:3]], means, is_key=True),
    ]
