"""The summary and charts that follow the confidence needed."""

import numpy as np

from ...judging.evaluation import Evaluation
from ...language import N_, gettext, ngettext
from ...report import charts, sentences
from ...report.brief import MOST_CLASSES
from ...report.model import Axis, Chart, Series
from ...report.numerals import count, percent
from ...report.panel import Frames
from ...stats.estimate import ratio
from ..binary.metrics import METRICS as BY_TWO
from ..binary.panel import cells_at, weakest_curves
from ..binary.sample import Cells, Cut
from . import measures
from .sample import MulticlassSample

_MOST_DRAWN = 40
_MOST_NUMBERED = 12


def fill(frames: Frames[MulticlassSample, Cut]) -> None:
    if (decisions := frames.sample.decisions) is not None:
        cells = decisions.confusion(frames.conditions)
        frames.fill("summary", lambda stop: frames.counted(_automation(cells_at(cells, stop))))


def _automation(cells: Cells[float]) -> str:
    return gettext(
        "{decided} of {cases} are decided automatically, with {mistakes}; {rest} go to a person.",
        decided=count(cells.tp + cells.fp),
        cases=sentences.cases(sum(cells)),
        mistakes=ngettext("{n} mistake", "{n} mistakes", cells.fp, n=count(cells.fp)),
        rest=count(cells.fn + cells.tn),
    )


def live_charts(frames: Frames[MulticlassSample, Cut]) -> list[Chart]:
    is_legible = len(frames.sample.classes) <= _MOST_NUMBERED
    found = [
        confusion(frames.sample, as_shares=False)
        if is_legible
        else weakest(frames.evaluation, MOST_CLASSES, wide=False)
    ]
    if frames.sample.decisions is not None:
        x, y = (np.atleast_1d(frames.estimates[key].value) for key in ("automated", "automated_accuracy"))
        automated = charts.share_axis(gettext("Decided automatically"))
        accuracy = charts.metric_axis(frames.evaluation.metrics["automated_accuracy"], [*y, 1.0])
        title, series = gettext("Accuracy against automation"), [charts.line("", x, y)]
        found.append(Chart("automation", "curve", title, automated, accuracy, series, [charts.marker("dot", x, y)]))
    codes = {frames.sample.classes[code]: code for code in frames.sample.rankings}
    areas = {name: frames.sample.rankings[code]["roc_auc"].value for name, code in codes.items()}
    return [*found, *weakest_curves(areas, lambda name: frames.sample.against_rest(codes[name]))]


def weakest(evaluation: Evaluation[MulticlassSample, Cut], most: int, *, wide: bool) -> Chart:
    sample, codes = evaluation.sample, evaluation.sample.weakest_classes(most)
    inflation = evaluation.metrics["accuracy"].dependence(sample, evaluation.conditions).inflation
    is_all = len(codes) == np.count_nonzero(sample.totals.actual)
    title = N_("Recall by class") if is_all else N_("The {count} weakest of {classes:,} classes")
    recalls = measures.recalls(sample, inflation)
    rows = [(sample.classes[code], recalls.figure(code), False) for code in codes]
    chart = charts.ranges(
        "classes", gettext(title, count=len(codes), classes=len(sample.classes)), BY_TWO["recall"], rows
    )
    chart.wide = wide
    return chart


def confusion(sample: MulticlassSample, *, as_shares: bool) -> Chart:
    """Shaded within each actual class. Of many classes, those in the most mistakes are drawn."""
    right, actual, predicted = sample.totals
    drawn = np.sort(np.argsort(2 * right - actual - predicted, kind="stable")[:_MOST_DRAWN])
    counts = sample.matrix[np.ix_(drawn, drawn)][::-1]
    shares = np.nan_to_num(ratio(counts, actual[drawn][::-1, None]))
    names, places = [sample.classes[code] for code in drawn], charts.coordinates(range(len(drawn)))
    texts = [
        [percent(cell) if as_shares else count(cell) for cell in row]
        for row in (shares if as_shares else counts).tolist()
    ]
    shades = [charts.coordinates((0.75 * np.sqrt(row)).round(2)) for row in shares]
    title = gettext(N_("Confusion matrix, as shares of each actual class") if as_shares else N_("Confusion matrix"))
    if len(drawn) < len(sample.classes):
        title = gettext(
            "{title}: the {drawn} most confused of {classes:,} classes",
            title=title,
            drawn=len(drawn),
            classes=len(sample.classes),
        )
    x = Axis(gettext("Predicted"), -0.5, len(drawn) - 0.5, labels=names)
    y = Axis(gettext("Actual"), -0.5, len(drawn) - 0.5, labels=names[::-1])
    heat = Series("heat", "", places, places, cells=shades, texts=texts)
    return Chart("confusion", "matrix", title, x, y, [heat], wide=as_shares)
