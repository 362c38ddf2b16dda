"""The metrics of models with three or more classes. Macro averages count every class equally."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from . import intervals
from .estimate import Array, Estimate, ratio, undefined
from .intervals import FEWEST_ROWS_FOR_MEAN
from .metric import NOT_NEGATIVE, Baseline, Compute, Metric
from .multiclass import MulticlassSample
from .sample import Conditions

_NO_PROBABILITIES = "Needs one probability column for each class."
_MAJORITY = "Always the largest class"
_FEWEST_IN_A_CLASS = 5

PER_CLASS = {"precision": (0.0, 1.0), "recall": (1.0, 0.0), "f1": (0.5, 0.5)}
"""Each is the rows that are right, over this blend of the actual and the predicted size of the class."""


def per_class(sample: MulticlassSample, key: str) -> tuple[Array, Array]:
    """A metric for each class, NaN where undefined, and its denominators."""
    right, actual, predicted = sample.margins
    cases = PER_CLASS[key][0] * actual + PER_CLASS[key][1] * predicted
    return ratio(right, cases), cases


def weighted(sample: MulticlassSample, key: str) -> float:
    return float(np.average(np.nan_to_num(per_class(sample, key)[0]), weights=sample.margins[1]))


def _macro(key: str, *, actual_classes_only: bool = False) -> Compute:
    def compute(sample: MulticlassSample, conditions: Conditions, z: float) -> Estimate:
        right, actual, predicted = sample.margins
        counted = actual > 0 if actual_classes_only else actual + predicted > 0
        values, cases = per_class(sample, key)
        k, empty = int(counted.sum()), int((counted & (cases == 0)).sum())
        values = np.nan_to_num(values)
        slope = np.nan_to_num(ratio(counted, cases * k))
        by_actual, by_predicted = (-part * values * slope for part in PER_CLASS[key])
        # A small class that happens to be all right, or all wrong, shows no variance of its own.
        smoothed = (right + 1) / (cases + 2)
        floor = float((smoothed * (1 - smoothed) * cases * slope**2)[values * (1 - values) == 0].sum())
        variance = sample.variance(slope, by_actual, by_predicted) + floor
        estimate = intervals.share_like(float(values[counted].mean()), variance, len(sample), z, sample.inflation)
        note = f"{empty:,} of {k:,} classes have no {key} and count as 0, as in scikit-learn." if empty else None
        return replace(estimate, solid=_has_enough_of_each(sample), note=note)

    return compute


def _has_enough_of_each(sample: MulticlassSample) -> bool:
    sizes = sample.margins[1]
    smallest = sizes[sizes > 0].min() / sample.inflation
    return bool(smallest >= _FEWEST_IN_A_CLASS and len(sample) >= FEWEST_ROWS_FOR_MEAN)


def _agreement(sample: MulticlassSample, value: float, variance: float, z: float) -> Estimate:
    """An interval for a measure between −1 and 1, by way of the share (1 + value) / 2."""
    half = intervals.share_like((1 + value) / 2, variance / 4, 2 * len(sample), z, sample.inflation)
    return replace(half.mapped(lambda share: 2 * share - 1), value=value, solid=_has_enough_of_each(sample))


def _kappa(sample: MulticlassSample, conditions: Conditions, z: float) -> Estimate:
    right, actual, predicted = (margin / len(sample) for margin in sample.margins)
    room = 1 - float(actual @ predicted)
    if room <= 1e-15:
        return undefined("Only one class is present.")
    value = 1 - (1 - right.sum()) / room
    scale = 1 / (room * len(sample))
    slopes = np.full(len(right), scale), (value - 1) * predicted * scale, (value - 1) * actual * scale
    return _agreement(sample, value, sample.variance(*slopes), z)


def _mcc(sample: MulticlassSample, conditions: Conditions, z: float) -> Estimate:
    right, actual, predicted = (margin / len(sample) for margin in sample.margins)
    spreads = 1 - float(actual @ actual), 1 - float(predicted @ predicted)
    if min(spreads) <= 1e-15:
        return undefined("Only one class is present, or only one is predicted.")
    root = math.sqrt(spreads[0] * spreads[1])
    value = float(right.sum() - actual @ predicted) / root
    slopes = (
        np.full(len(right), 1 / root),
        value * actual / spreads[0] - predicted / root,
        value * predicted / spreads[1] - actual / root,
    )
    return _agreement(sample, value, sample.variance(*slopes) / len(sample) ** 2, z)


def class_rankings(sample: MulticlassSample, key: str, z: float) -> dict[int, Estimate]:
    """Each class's "roc_auc" or "average_precision" against the rest."""
    found = {}
    for code, (area, precision) in sample.rankings.items():
        size = int(sample.margins[1][code])
        if key == "roc_auc":
            found[code] = intervals.area(*area, size, len(sample) - size, z, sample.inflation)
        else:
            found[code] = intervals.step_sum(*precision, size, z, sample.inflation)
    return found


def _macro_ranking(key: str) -> Compute:
    def compute(sample: MulticlassSample, conditions: Conditions, z: float) -> Estimate:
        if sample.probabilities is None:
            return undefined(_NO_PROBABILITIES)
        if not (parts := list(class_rankings(sample, key, z).values())):
            return undefined("Only one class is present.")
        values, lows, highs = np.array([(part.value, part.low, part.high) for part in parts]).T
        # A mistake lowers two classes' curves at once, which at most doubles the variance of their mean.
        down, up = (min(np.sqrt(2 * np.square(gap).sum()), gap.sum()) for gap in (values - lows, highs - values))
        value, k = values.mean(), len(parts)
        return Estimate(value, value - down / k, value + up / k, len(sample), _has_enough_of_each(sample))

    return compute


def _log_loss(sample: MulticlassSample, conditions: Conditions, z: float) -> Estimate:
    if sample.log_losses is None:
        return undefined("Needs one probability column for each class, adding up to 1.")
    return intervals.mean(sample.log_losses, z, sample.inflation)


def _automated(sample: MulticlassSample, conditions: Conditions, z: float) -> Estimate:
    assert sample.decisions is not None
    counts = sample.decisions.counts(conditions)
    return intervals.share(counts.tp + counts.fp, len(sample), z, sample.inflation)


def _automated_accuracy(sample: MulticlassSample, conditions: Conditions, z: float) -> Estimate:
    assert sample.decisions is not None
    counts = sample.decisions.counts(conditions)
    return intervals.share(counts.tp, counts.tp + counts.fp, z, sample.inflation, "No case is this confident.")


def _accuracy(sample: MulticlassSample, conditions: Conditions, z: float) -> Estimate:
    return intervals.share(sample.margins[0].sum(), len(sample), z, sample.inflation)


def _from_shares(name: str, value: Callable[[Array], float]) -> Baseline:
    def compute(sample: MulticlassSample, conditions: Conditions) -> float:
        sizes = sample.margins[1]
        return float(value(sizes[sizes > 0] / len(sample)))

    return Baseline(name, compute)


_ONE_IN_K = _from_shares("Random guesses", lambda shares: 1 / len(shares))
_NO_AGREEMENT = Baseline("Random guesses", lambda sample, conditions: 0.0)
_DELTA = "Wilson, matched to the delta-method variance"
_PER_CLASS = "Each class's interval, combined"

MULTICLASS = (
    Metric(
        key="automated",
        name="Decided automatically",
        compute=_automated,
        formula="share of rows whose confidence reaches the threshold",
        method="Wilson",
        sentence="{of_100} cases are sure enough to decide without a person.",
        use="To size the work that is left for people.",
        misleads="Confidence may be misplaced. Read it with the accuracy of those cases.",
        headline=True,
        moves=True,
        applies=lambda sample, conditions: sample.confidence is not None,
    ),
    Metric(
        key="automated_accuracy",
        name="Accuracy when automatic",
        compute=_automated_accuracy,
        formula="accuracy on the rows whose confidence reaches the threshold",
        method="Wilson",
        sentence="{of_100} automatic decisions are right.",
        use="When unsure cases go to a person.",
        misleads="It is easy to raise by deciding little.",
        baseline=_from_shares(_MAJORITY, np.max),
        headline=True,
        moves=True,
        tuning_z=2.75,
        applies=lambda sample, conditions: sample.confidence is not None,
    ),
    Metric(
        key="accuracy",
        name="Accuracy",
        compute=_accuracy,
        formula="rows that are right / n",
        method="Wilson",
        sentence="{of_100} cases get the right class.",
        use="When every case matters equally. It is also the micro average of precision, recall and F1.",
        misleads="Large classes drown small ones.",
        baseline=_from_shares(_MAJORITY, np.max),
        headline=True,
    ),
    Metric(
        key="recall",
        name="Macro recall",
        compute=_macro("recall"),
        formula="mean over classes of right / actual",
        method=_DELTA,
        sentence="Finds {of_100} cases of an average class.",
        use="When small classes matter as much as large ones.",
        misleads="A class with few rows makes it jumpy.",
        baseline=_ONE_IN_K,
        headline=True,
    ),
    Metric(
        key="precision",
        name="Macro precision",
        compute=_macro("precision"),
        formula="mean over classes of right / predicted",
        method=_DELTA,
        sentence="{of_100} predictions of an average class are right.",
        use="When each predicted class triggers its own action.",
        misleads="A class that is never predicted counts as 0.",
        baseline=_ONE_IN_K,
        headline=True,
    ),
    Metric(
        key="f1",
        name="Macro F1",
        compute=_macro("f1"),
        formula="mean over classes of 2 right / (actual + predicted)",
        method=_DELTA,
        sentence="Recall and precision balance at {value} for an average class.",
        use="For one number that small classes can move.",
        misleads="It hides which class fails.",
        baseline=_ONE_IN_K,
        unit="number",
        headline=True,
    ),
    Metric(
        key="balanced_accuracy",
        name="Balanced accuracy",
        compute=_macro("recall", actual_classes_only=True),
        formula="mean recall of the classes that occur",
        method=_DELTA,
        sentence="Counting classes equally, {of_100} cases get the right one.",
        use="In place of accuracy when class sizes differ.",
        misleads="A class with few rows makes it jumpy.",
        baseline=_ONE_IN_K,
    ),
    Metric(
        key="roc_auc",
        name="Macro ROC AUC",
        compute=_macro_ranking("roc_auc"),
        formula="mean over classes of the ROC AUC against the rest",
        method=_PER_CLASS,
        sentence="Ranks a class's own case above another in {of_100} pairs.",
        use="To compare how well models rank.",
        misleads="With many classes it is near 1 even for a mediocre model.",
        baseline=Baseline("Random scores", lambda sample, conditions: 0.5),
        unit="number",
    ),
    Metric(
        key="average_precision",
        name="Macro average precision",
        compute=_macro_ranking("average_precision"),
        formula="mean over classes of the average precision against the rest",
        method=_PER_CLASS,
        sentence="Across thresholds, {of_100} picks for an average class are right.",
        use="To compare rankings when classes are many or rare.",
        misleads="Its floor depends on the number of classes.",
        baseline=_ONE_IN_K,
        unit="number",
    ),
    Metric(
        key="mcc",
        name="Matthews correlation",
        compute=_mcc,
        formula="covariance of actual and predicted classes / √(product of their variances)",
        method=_DELTA,
        sentence="Predictions and outcomes correlate at {value}; 1 is perfect.",
        use="For one number that a lopsided model cannot inflate.",
        misleads="It has no meaning in cases or money.",
        baseline=_NO_AGREEMENT,
        span=(-1.0, 1.0),
        unit="number",
    ),
    Metric(
        key="kappa",
        name="Cohen's kappa",
        compute=_kappa,
        formula="(accuracy − chance agreement) / (1 − chance agreement)",
        method=_DELTA,
        sentence="Agreement beyond chance is {value}; 1 is perfect.",
        use="To discount the agreement that chance alone gives.",
        misleads="It changes with the mix of classes.",
        baseline=_NO_AGREEMENT,
        span=(-1.0, 1.0),
        unit="number",
    ),
    Metric(
        key="log_loss",
        name="Log loss",
        compute=_log_loss,
        formula="mean of −ln(probability given to the actual class)",
        method="Hall's t",
        sentence="The probabilities' penalty for surprise is {value}; 0 is perfect.",
        use="When the probabilities themselves are used.",
        misleads="One confident mistake can dominate it.",
        baseline=_from_shares("Always the base rates", lambda shares: -(shares * np.log(shares)).sum()),
        better="lower",
        span=NOT_NEGATIVE,
        unit="number",
    ),
)
