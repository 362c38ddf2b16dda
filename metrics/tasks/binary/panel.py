"""The confusion matrix, summary and curves that follow the threshold."""

from collections.abc import Callable

import numpy as np

from ...language import N_, gettext
from ...report import charts
from ...report.model import Chart
from ...report.numerals import count, percent
from ...report.panel import Frames
from ...report.sentences import paragraph
from ...stats.estimate import pick, ratio
from . import curves, money, sentences
from .sample import BinarySample, Cells, Confusion, Cut


def cells_at(confusion: Confusion, stop: int) -> Cells[float]:
    return Cells(*(pick(values, stop) for values in confusion))


def fill(frames: Frames[BinarySample, Cut]) -> None:
    sample, cut, words, settings = frames.sample, frames.conditions, frames.words, frames.evaluation.settings
    confusion, mix, tied = sample.confusion(cut), sample.mix(cut), sample.cases_on(cut.at)

    def summary(stop: int) -> str:
        said = frames.counted(sentences.decisions(cells_at(confusion, stop), words), in_file=bool(settings.rate))
        return paragraph(said, sentences.on_threshold(tied[stop], strict=cut.strict))

    frames.fill("summary", summary)
    frames.fill("workload", lambda stop: sentences.workload(settings, cells_at(mix, stop)))
    for cell, values in confusion._asdict().items():
        shares = ratio(values, confusion.tp + confusion.fn if cell in ("tp", "fn") else confusion.fp + confusion.tn)
        frames.set(f"{cell}.count", [count(value) for value in values.tolist()])
        frames.set(f"{cell}.share", [percent(share) for share in shares.tolist()])
        frames.set(f"{cell}.shade", [f"{share:.2f}" for share in np.nan_to_num(shares).tolist()])
    if cut.costs is not None:
        saving, precision, costs = (
            (frames.gains or frames.estimates)["saving"],
            frames.estimates["precision"],
            money.total_cost(sample, cut),
        )
        rule = sentences.rule(frames.evaluation)
        frames.fill(
            "money",
            lambda s: sentences.saving(saving.figure(s), pick(costs, s), precision.figure(s).value, words, rule),
        )


def live_charts(frames: Frames[BinarySample, Cut]) -> list[Chart]:
    if not frames.sample.is_ranked:
        return []
    fpr, recall, precision = (frames.estimates[key].value for key in ("fpr", "recall", "precision"))
    roc, pr = ranking_curves({"": frames.sample}, frames.conditions)
    roc.markers, pr.markers = [charts.marker("dot", fpr, recall)], [charts.marker("dot", recall, precision)]
    return [roc, pr]


def weakest_curves(areas: dict[str, float], against_rest: Callable[[str], BinarySample]) -> list[Chart]:
    """For the classes with the smallest ROC AUC, as many as there are colours."""
    weakest = sorted(areas, key=areas.__getitem__)[: len(charts.PALETTE)]
    if not weakest:
        return []
    drawn = ranking_curves({name: against_rest(name) for name in areas if name in weakest}, Cut(), same_rate=False)
    template = (
        N_("{title}, each against the rest") if len(weakest) == len(areas) else N_("{title}, the {count} weakest")
    )
    for chart in drawn:
        chart.title = gettext(template, title=chart.title, count=len(weakest))
    return list(drawn)


def ranking_curves(samples: dict[str, BinarySample], cut: Cut, *, same_rate: bool = True) -> tuple[Chart, Chart]:
    """ROC and precision–recall curves, overlaid."""
    roc, pr = [], []
    for (name, sample), colour in zip(samples.items(), charts.PALETTE, strict=False):
        traced = curves.trace(sample, cut)
        roc.append(charts.line(name, traced.fpr, traced.recall, colour))
        recall, precision = traced.recall[1:], traced.precision[1:]
        # Steps, as average precision sums them: a straight line between two points would flatter the model.
        pr.append(charts.line(name, np.append(0, np.repeat(recall, 2)[:-1]), np.repeat(precision, 2), colour))
    roc.append(charts.reference(gettext("Chance"), [0, 1], [0, 1]))
    if same_rate:
        pr.append(charts.reference(gettext("Base rate"), [0, 1], [next(iter(samples.values())).rate(cut)] * 2))
    false_alarms, caught, right = (
        charts.share_axis(title) for title in (gettext("False-positive rate"), gettext("Recall"), gettext("Precision"))
    )
    return (
        Chart("roc", "curve", gettext("ROC curve"), false_alarms, caught, roc),
        Chart("precision_recall", "curve", gettext("Precision–recall curve"), caught, right, pr),
    )
