"""The metrics of models that give a row any number of labels. Macro averages count every label equally."""

from collections.abc import Callable

from ...language import N_
from ...stats.estimate import Array
from ..metric import Metric, NoModel
from . import measures
from .sample import MultilabelSample

_DELTA = N_("Wilson, matched to the delta-method variance, with the labels' correlation")
_PER_LABEL = N_("Each label's interval, combined with their correlation")


def _from_rates(name: str, value: Callable[[Array], Array]) -> NoModel:
    def compute(sample: MultilabelSample, conditions: object) -> float:
        rates = sample.sizes[sample.sizes > 0] / sample.weights.mass
        return float(value(rates).mean()) if len(rates) else float("nan")

    return NoModel(name, compute)


_AT_RANDOM = _from_rates(N_("Random labels"), lambda rates: rates)

_DECLARED = (
    Metric(
        key="recall",
        name=N_("Macro recall"),
        term=N_("macro recall"),
        plain=N_("Cases caught, for an average label"),
        measure=measures.average("recall"),
        formula=N_("mean of TP / (TP + FN), over the labels that occur"),
        method=_DELTA,
        sentence=N_("Catches {of_100} cases of an average label."),
        use=N_("When a missed label is costly, and rare labels matter as much as common ones."),
        misleads=N_("Giving every row every label scores 100%. Read it with precision."),
        no_model=_AT_RANDOM,
        headline=True,
        moves=True,
    ),
    Metric(
        key="precision",
        name=N_("Macro precision"),
        term=N_("macro precision"),
        plain=N_("Right picks, for an average label"),
        measure=measures.average("precision"),
        formula=N_("mean over labels of TP / (TP + FP)"),
        method=_DELTA,
        sentence=N_("{of_100} picks of an average label are right."),
        use=N_("When each label that is given triggers its own action."),
        misleads=N_("A label that is never given counts as 0."),
        no_model=_AT_RANDOM,
        headline=True,
        moves=True,
        tuning_z=2.75,
    ),
    Metric(
        key="f1",
        name=N_("Macro F1"),
        term=N_("macro F1"),
        plain=N_("Balance of catches and right picks"),
        measure=measures.average("f1"),
        formula=N_("mean over labels of 2 TP / (2 TP + FP + FN)"),
        method=_DELTA,
        sentence=N_("Recall and precision balance at {value} for an average label."),
        use=N_("For one number that rare labels can move."),
        misleads=N_("It hides which label fails."),
        no_model=_from_rates(N_("Every label, always"), lambda rates: 2 * rates / (1 + rates)),
        unit="number",
        headline=True,
        moves=True,
        tuning_z=2.3,
    ),
    Metric(
        key="accuracy",
        name=N_("All labels right"),
        term=N_("share with all labels right"),
        measure=measures.ACCURACY,
        formula=N_("rows whose predicted labels are just their actual ones / n"),
        method=N_("Wilson"),
        sentence=N_("{of_100} cases get exactly the right labels."),
        use=N_("When one wrong label spoils a case."),
        misleads=N_("It falls as labels are added, and is high for any model where most rows have none."),
        no_model=NoModel(N_("Never a label"), lambda sample, cut: sample.weights.mean(~sample.actual.any(axis=1))),
        headline=True,
        moves=True,
        tuning_z=2.3,
    ),
    Metric(
        key="micro_f1",
        name=N_("Micro F1"),
        term=N_("micro F1"),
        measure=measures.average("f1", is_micro=True),
        formula=N_("2 TP / (2 TP + FP + FN), over all labels together"),
        method=_DELTA,
        sentence=N_("Over all labels together, recall and precision balance at {value}."),
        use=N_("For one number in which every decision counts equally."),
        misleads=N_("Common labels drown rare ones."),
        unit="number",
        headline=True,
        moves=True,
        tuning_z=2.3,
    ),
    Metric(
        key="roc_auc",
        name=N_("Macro ROC AUC"),
        term=N_("macro ROC AUC"),
        plain=N_("Quality of the ranking"),
        measure=measures.ROC_AUC,
        formula=N_("mean over labels of the ROC AUC"),
        method=_PER_LABEL,
        sentence=N_("Ranks a label's own case above another in {of_100} pairs."),
        use=N_("To compare how well models rank, before choosing a threshold."),
        misleads=N_("With rare labels it can be high while most picks are wrong."),
        no_model=NoModel(N_("Random scores"), lambda sample, conditions: 0.5),
        unit="number",
        headline=True,
        also_called=("auc",),
    ),
    Metric(
        key="micro_recall",
        name=N_("Micro recall"),
        term=N_("micro recall"),
        plain=N_("Labels caught"),
        measure=measures.average("recall", is_micro=True),
        formula=N_("TP / (TP + FN), over all labels together"),
        method=_DELTA,
        sentence=N_("Catches {of_100} labels that apply."),
        use=N_("When every missed label costs the same."),
        misleads=N_("Common labels drown rare ones."),
        moves=True,
    ),
    Metric(
        key="micro_precision",
        name=N_("Micro precision"),
        term=N_("micro precision"),
        plain=N_("Labels given that are right"),
        measure=measures.average("precision", is_micro=True),
        formula=N_("TP / (TP + FP), over all labels together"),
        method=_DELTA,
        sentence=N_("{of_100} labels that it gives are right."),
        use=N_("When every wrong label costs the same."),
        misleads=N_("It is easy to raise by giving few labels."),
        moves=True,
        tuning_z=2.75,
    ),
    Metric(
        key="average_precision",
        name=N_("Macro average precision"),
        term=N_("macro average precision"),
        measure=measures.AVERAGE_PRECISION,
        formula=N_("mean over labels of the average precision"),
        method=_PER_LABEL,
        sentence=N_("Across thresholds, {of_100} picks of an average label are right."),
        use=N_("To compare rankings when labels are rare."),
        misleads=N_("Its floor is the labels' own frequency."),
        no_model=_AT_RANDOM,
        unit="number",
    ),
)
METRICS = {metric.key: metric for metric in _DECLARED}
