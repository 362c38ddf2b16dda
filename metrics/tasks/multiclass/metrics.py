"""The metrics of models with three or more classes. Macro averages count every class equally."""

from collections.abc import Callable

import numpy as np

from ...language import N_
from ...stats.estimate import Array
from ..binary.sample import Cut
from ..metric import NOT_NEGATIVE, Metric, Need, NoModel
from . import measures
from .sample import MulticlassSample


def _from_shares(name: str, value: Callable[[Array], float]) -> NoModel:
    def compute(sample: MulticlassSample, cut: Cut) -> float:
        sizes = sample.totals.actual
        return float(value(sizes[sizes > 0] / sizes.sum()))

    return NoModel(name, compute)


_MAJORITY = N_("Always the largest class")
_ONE_IN_K = _from_shares(N_("Random guesses"), lambda shares: 1 / len(shares))
_NO_AGREEMENT = NoModel(N_("Random guesses"), lambda sample, cut: 0.0)
_CONFIDENCE = Need(lambda sample, cut: sample.confidence is not None, N_("Needs probabilities."))
_DELTA = N_("Wilson, matched to the delta-method variance")
_PER_CLASS = N_("Each class's interval, combined")

_DECLARED = (
    Metric(
        key="automated",
        name=N_("Decided automatically"),
        term=N_("decided automatically"),
        measure=measures.AUTOMATED,
        formula=N_("share of rows whose confidence reaches the threshold"),
        method=N_("Wilson"),
        sentence=N_("{of_100} cases are sure enough to decide without a person."),
        use=N_("To size the work that is left for people."),
        misleads=N_("Confidence may be misplaced. Read it with the accuracy of those cases."),
        headline=True,
        moves=True,
        need=_CONFIDENCE,
    ),
    Metric(
        key="automated_accuracy",
        name=N_("Accuracy when automatic"),
        term=N_("accuracy when automatic"),
        plain=N_("Automatic decisions that are right"),
        measure=measures.AUTOMATED_ACCURACY,
        formula=N_("accuracy on the rows whose confidence reaches the threshold"),
        method=N_("Wilson"),
        sentence=N_("{of_100} automatic decisions are right."),
        use=N_("When unsure cases go to a person."),
        misleads=N_("It is easy to raise by deciding little."),
        no_model=_from_shares(_MAJORITY, np.max),
        headline=True,
        moves=True,
        tuning_z=2.75,
        need=_CONFIDENCE,
    ),
    Metric(
        key="accuracy",
        name=N_("Accuracy"),
        term=N_("accuracy"),
        plain=N_("Cases with the right class"),
        measure=measures.ACCURACY,
        formula=N_("rows that are right / n"),
        method=N_("Wilson"),
        sentence=N_("{of_100} cases get the right class."),
        use=N_("When every case matters equally. It is also the micro average of precision, recall and F1."),
        misleads=N_("Large classes drown small ones."),
        no_model=_from_shares(_MAJORITY, np.max),
        headline=True,
    ),
    Metric(
        key="recall",
        name=N_("Macro recall"),
        term=N_("macro recall"),
        plain=N_("Cases found, in an average class"),
        measure=measures.RECALL,
        formula=N_("mean of right / actual, over the classes that occur"),
        method=_DELTA,
        sentence=N_("Finds {of_100} cases of an average class."),
        use=N_("When small classes matter as much as large ones."),
        misleads=N_("A class with few rows makes it jumpy."),
        no_model=_ONE_IN_K,
        headline=True,
        also_called=("sensitivity",),
    ),
    Metric(
        key="precision",
        name=N_("Macro precision"),
        term=N_("macro precision"),
        plain=N_("Right picks, in an average class"),
        measure=measures.PRECISION,
        formula=N_("mean over classes of right / predicted"),
        method=_DELTA,
        sentence=N_("{of_100} predictions of an average class are right."),
        use=N_("When each predicted class triggers its own action."),
        misleads=N_("A class that is never predicted counts as 0."),
        no_model=_ONE_IN_K,
        headline=True,
    ),
    Metric(
        key="f1",
        name=N_("Macro F1"),
        term=N_("macro F1"),
        plain=N_("Balance of finds and right picks"),
        measure=measures.F1,
        formula=N_("mean over classes of 2 right / (actual + predicted)"),
        method=_DELTA,
        sentence=N_("Recall and precision balance at {value} for an average class."),
        use=N_("For one number that small classes can move."),
        misleads=N_("It hides which class fails."),
        no_model=_ONE_IN_K,
        unit="number",
        headline=True,
    ),
    Metric(
        key="balanced_accuracy",
        name=N_("Balanced accuracy"),
        term=N_("balanced accuracy"),
        measure=measures.BALANCED_ACCURACY,
        formula=N_("mean recall of the classes that occur"),
        method=_DELTA,
        sentence=N_("Counting classes equally, {of_100} cases get the right one."),
        use=N_("In place of accuracy when class sizes differ."),
        misleads=N_("A class with few rows makes it jumpy."),
        no_model=_ONE_IN_K,
    ),
    Metric(
        key="roc_auc",
        name=N_("Macro ROC AUC"),
        term=N_("macro ROC AUC"),
        plain=N_("Quality of the ranking"),
        measure=measures.ROC_AUC,
        formula=N_("mean over classes of the ROC AUC against the rest"),
        method=_PER_CLASS,
        sentence=N_("Ranks a class's own case above another in {of_100} pairs."),
        use=N_("To compare how well models rank."),
        misleads=N_("With many classes it is near 1 even for a mediocre model."),
        no_model=NoModel(N_("Random scores"), lambda sample, conditions: 0.5),
        unit="number",
        also_called=("auc",),
    ),
    Metric(
        key="average_precision",
        name=N_("Macro average precision"),
        term=N_("macro average precision"),
        measure=measures.AVERAGE_PRECISION,
        formula=N_("mean over classes of the average precision against the rest"),
        method=_PER_CLASS,
        sentence=N_("Across thresholds, {of_100} picks for an average class are right."),
        use=N_("To compare rankings when classes are many or rare."),
        misleads=N_("Its floor depends on the number of classes."),
        no_model=_ONE_IN_K,
        unit="number",
    ),
    Metric(
        key="mcc",
        name=N_("Matthews correlation"),
        term=N_("Matthews correlation"),
        measure=measures.MCC,
        formula=N_("covariance of actual and predicted classes / √(product of their variances)"),
        method=_DELTA,
        sentence=N_("Predictions and outcomes correlate at {value}; 1 is perfect."),
        use=N_("For one number that a lopsided model cannot inflate."),
        misleads=N_("It has no meaning in cases or money."),
        no_model=_NO_AGREEMENT,
        span=(-1.0, 1.0),
        unit="number",
    ),
    Metric(
        key="kappa",
        name=N_("Cohen's kappa"),
        term=N_("Cohen's kappa"),
        measure=measures.KAPPA,
        formula=N_("(accuracy − chance agreement) / (1 − chance agreement)"),
        method=_DELTA,
        sentence=N_("Agreement beyond chance is {value}; 1 is perfect."),
        use=N_("To discount the agreement that chance alone gives."),
        misleads=N_("It changes with the mix of classes."),
        no_model=_NO_AGREEMENT,
        span=(-1.0, 1.0),
        unit="number",
    ),
    Metric(
        key="log_loss",
        name=N_("Log loss"),
        term=N_("log loss"),
        measure=measures.LOG_LOSS,
        formula=N_("mean of −ln(probability given to the actual class)"),
        method=N_("Hall's t"),
        sentence=N_("The probabilities' penalty for surprise is {value}; 0 is perfect."),
        use=N_("When the probabilities themselves are used."),
        misleads=N_("One confident mistake can dominate it."),
        no_model=_from_shares(N_("Always the base rates"), lambda shares: -(shares * np.log(shares)).sum()),
        better="lower",
        span=NOT_NEGATIVE,
        unit="number",
    ),
)
METRICS = {metric.key: metric for metric in _DECLARED}
