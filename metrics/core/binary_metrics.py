"""The metrics of two-class models."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from . import intervals, money
from .binary import BinarySample, Counts, outcome_shares
from .estimate import Estimate, Numbers, ratio, undefined
from .intervals import FEWEST_CASES, Moments
from .metric import NOT_NEGATIVE, UNBOUNDED, Baseline, Compute, Metric
from .sample import Conditions

_ONE_CLASS = "Only one class is present."
_NO_SCORES = "Needs scores; this file has predicted labels only."


def _share(hits: Callable[[Counts], Numbers], cases: Callable[[Counts], Numbers], reason: str) -> Compute:
    """A share of some of the four counts."""

    def compute(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
        counts = sample.counts(conditions)
        return intervals.share(hits(counts), cases(counts), z, sample.inflation, reason)

    return compute


_recall = _share(lambda c: c.tp, lambda c: c.tp + c.fn, "There are no actual positives.")
_specificity = _share(lambda c: c.tn, lambda c: c.tn + c.fp, "There are no actual negatives.")


def _mixed_share(hits: Callable[[Counts], Numbers], cases: Callable[[Counts], Numbers], reason: str) -> Compute:
    """A share that depends on the mix of classes, so that a production rate restates it."""
    as_tested = _share(hits, cases, reason)

    def compute(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
        tested = as_tested(sample, conditions, z)
        if conditions.negative_weight is None:
            return tested
        restated = _restated(lambda mix: ratio(hits(mix), cases(mix)), sample, conditions, z, reason)
        return replace(restated, cases=tested.cases, solid=restated.solid & tested.solid)

    return compute


def _restated(
    formula: Callable[[Counts], Numbers], sample: BinarySample, conditions: Conditions, z: float, reason: str
) -> Estimate:
    """A formula of the four outcomes, from recall and specificity, which do not depend on the mix."""
    if not sample.has_both_classes:
        return undefined(_ONE_CLASS)
    rate = sample.rate(conditions)
    estimate = intervals.combined(
        lambda recall, specificity: formula(outcome_shares(recall, 1 - specificity, rate)),
        _recall(sample, conditions, z),
        _specificity(sample, conditions, z),
        reason=reason,
    )
    return replace(estimate, solid=_has_enough_of_each(sample))


def _has_enough_of_each(sample: BinarySample) -> bool:
    return min(len(sample.positives), len(sample.negatives)) >= FEWEST_CASES * sample.inflation


_overlap = _mixed_share(lambda c: c.tp, lambda c: c.tp + c.fp + c.fn, "Nothing is positive or flagged.")
_flagged = _mixed_share(lambda c: c.tp + c.fp, sum, "No rows.")


def _fpr(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
    counts = sample.counts(conditions)
    estimate = _specificity(sample, conditions, z).mapped(lambda share: 1 - share)
    return replace(estimate, value=ratio(counts.fp, counts.fp + counts.tn))


def _share_flagged(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
    return replace(_flagged(sample, conditions, z), solid=len(sample) >= FEWEST_CASES * sample.inflation)


def _correlation(counts: Counts) -> Numbers:
    tp, fp, fn, tn = counts
    return ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


def _mcc(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
    estimate = _restated(_correlation, sample, conditions, z, "Everything, or nothing, is flagged.")
    return replace(estimate, value=_correlation(sample.mix(conditions)))


def _ranking(compute: Compute) -> Compute:
    def guarded(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
        if not sample.has_scores:
            return undefined(_NO_SCORES)
        if not sample.has_both_classes:
            return undefined(_ONE_CLASS)
        return compute(sample, conditions, z)

    return guarded


def _roc_auc(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
    return intervals.area(*sample.area, len(sample.positives), len(sample.negatives), z, sample.inflation)


def _average_precision(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
    summary = sample.average_precision(conditions.negative_weight or 1.0)
    estimate = intervals.step_sum(*summary, len(sample.positives), z, sample.inflation)
    return replace(estimate, solid=_has_enough_of_each(sample))


def _mean_loss(by_class: Callable[[BinarySample], tuple[Moments, Moments]]) -> Compute:
    def compute(sample: BinarySample, conditions: Conditions, z: float) -> Estimate:
        if not sample.has_scores:
            return undefined(_NO_SCORES)
        if not sample.is_probability:
            return undefined("Needs probabilities; these scores are not between 0 and 1.")
        sides, rate = by_class(sample), sample.rate(conditions)
        if conditions.negative_weight is None:
            estimate = intervals.mean(Moments.pooled(sides), z, sample.inflation)
        elif all(side.count for side in sides):
            means = (intervals.mean(side, z, sample.inflation) for side in sides)
            estimate = intervals.combined(lambda a, b: rate * a + (1 - rate) * b, *means)
        else:
            return undefined(_ONE_CLASS)
        return replace(estimate, solid=estimate.solid & _has_enough_of_each(sample))

    return compute


def _at_base_rate(name: str, value: Callable[[float], float]) -> Baseline:
    def compute(sample: BinarySample, conditions: Conditions) -> float:
        rate = sample.rate(conditions)
        return value(rate) if 0 < rate < 1 else math.nan

    return Baseline(name, compute)


def _random_flags(sample: BinarySample, conditions: Conditions) -> Numbers:
    mix = sample.mix(conditions)
    return mix.tp + mix.fp


_RANDOM = "As many flags at random"

RECALL = Metric(
    key="recall",
    name="Recall",
    compute=_recall,
    formula="TP / (TP + FN)",
    method="Wilson",
    sentence="Catches {of_100} {positive} cases.",
    use="When a miss is costly: fraud, disease, churn.",
    misleads="Flagging everything scores 100%. Read it with precision.",
    baseline=Baseline(_RANDOM, _random_flags),
    headline=True,
    moves=True,
)
PRECISION = Metric(
    key="precision",
    name="Precision",
    compute=_mixed_share(lambda c: c.tp, lambda c: c.tp + c.fp, "Nothing is flagged."),
    formula="TP / (TP + FP)",
    method="Wilson",
    sentence="{of_100} flags are right.",
    use="When a false alarm is costly, or reviewers' time is scarce.",
    misleads="It falls when positives are rarer than in the test set, and is easy to raise by flagging little.",
    follows_rate=True,
    baseline=_at_base_rate("Random flags", lambda rate: rate),
    headline=True,
    moves=True,
    tuning_z=2.75,
)

BINARY = (
    RECALL,
    PRECISION,
    Metric(
        key="f1",
        name="F1",
        compute=lambda sample, conditions, z: _overlap(sample, conditions, z).mapped(lambda j: 2 * j / (1 + j)),
        formula="2 TP / (2 TP + FP + FN)",
        method="Wilson on TP / (TP + FP + FN), transformed",
        sentence="Recall and precision balance at {value}; 1 is perfect.",
        use="For one number when misses and false alarms matter about equally.",
        misleads="It ignores what each mistake costs, and depends on which class is called positive.",
        follows_rate=True,
        baseline=_at_base_rate("Flag everything", lambda rate: 2 * rate / (1 + rate)),
        unit="number",
        headline=True,
        moves=True,
        tuning_z=2.2,
    ),
    Metric(
        key="accuracy",
        name="Accuracy",
        compute=_mixed_share(lambda c: c.tp + c.tn, sum, "No rows."),
        formula="(TP + TN) / n",
        method="Wilson",
        sentence="{of_100} decisions are right.",
        use="When the classes are about equally common and both mistakes cost the same.",
        misleads="With 1% positives, flagging nothing scores 99%.",
        follows_rate=True,
        baseline=_at_base_rate("Always the majority", lambda rate: max(rate, 1 - rate)),
        headline=True,
        moves=True,
        tuning_z=2.2,
    ),
    Metric(
        key="roc_auc",
        name="ROC AUC",
        compute=_ranking(_roc_auc),
        formula="P(a positive scores above a negative), ties counting half",
        method="Score interval on the Hanley–McNeil variance, or DeLong's if larger",
        sentence="Ranks a {positive} case above another in {of_100} pairs.",
        use="To compare how well models rank, before choosing a threshold.",
        misleads="With rare positives it can be high while most flags are false.",
        baseline=Baseline("Random scores", lambda sample, conditions: 0.5),
        unit="number",
        headline=True,
    ),
    Metric(
        key="average_precision",
        name="Average precision",
        compute=_ranking(_average_precision),
        formula="Σ (step in recall × precision), over all thresholds",
        method="Wilson, matched to the delta-method variance; lower end corrected for bias",
        sentence="Across thresholds, {of_100} flags are right.",
        use="To compare rankings when positives are rare.",
        misleads="Its floor is the positive rate, so it cannot be compared between data sets.",
        follows_rate=True,
        baseline=_at_base_rate("Random scores", lambda rate: rate),
        unit="number",
        headline=True,
    ),
    Metric(
        key="specificity",
        name="Specificity",
        compute=_specificity,
        formula="TN / (TN + FP)",
        method="Wilson",
        sentence="Clears {of_100} cases that are not {positive}.",
        use="In screening, beside recall.",
        misleads="When negatives are many, 99% can still mean more false alarms than catches.",
        baseline=Baseline(_RANDOM, lambda sample, conditions: 1 - _random_flags(sample, conditions)),
        moves=True,
    ),
    Metric(
        key="fpr",
        name="False-positive rate",
        compute=_fpr,
        formula="FP / (FP + TN)",
        method="Wilson",
        sentence="Wrongly flags {of_100} cases that are not {positive}.",
        use="To limit how many ordinary cases are disturbed.",
        misleads="It is not the share of flags that are false: that is 1 − precision.",
        baseline=Baseline(_RANDOM, _random_flags),
        better="lower",
        moves=True,
    ),
    Metric(
        key="npv",
        name="Negative predictive value",
        compute=_mixed_share(lambda c: c.tn, lambda c: c.tn + c.fn, "Everything is flagged."),
        formula="TN / (TN + FN)",
        method="Wilson",
        sentence="{of_100} cleared cases really are not {positive}.",
        use="When cleared cases get no second look.",
        misleads="With rare positives it is near 100% for any model.",
        follows_rate=True,
        baseline=_at_base_rate("Random flags", lambda rate: 1 - rate),
        moves=True,
        tuning_z=2.75,
    ),
    Metric(
        key="balanced_accuracy",
        name="Balanced accuracy",
        compute=lambda sample, conditions, z: _restated(
            lambda c: (ratio(c.tp, c.tp + c.fn) + ratio(c.tn, c.tn + c.fp)) / 2, sample, conditions, z, _ONE_CLASS
        ),
        formula="(recall + specificity) / 2",
        method="Wilson for each class, combined (MOVER)",
        sentence="Counting both classes equally, {of_100} decisions are right.",
        use="In place of accuracy when one class is rare.",
        misleads="It hides how many of the flags are false.",
        baseline=Baseline("Any blanket rule", lambda sample, conditions: 0.5),
        moves=True,
        tuning_z=2.3,
    ),
    Metric(
        key="mcc",
        name="Matthews correlation",
        compute=_mcc,
        formula="(TP·TN − FP·FN) / √((TP+FP)(TP+FN)(TN+FP)(TN+FN))",
        method="Wilson for each class, combined (MOVER)",
        sentence="Decisions and outcomes correlate at {value}; 1 is perfect.",
        use="For one number that needs all four cells of the matrix to be good.",
        misleads="It has no meaning in cases or money.",
        follows_rate=True,
        baseline=Baseline("Random flags", lambda sample, conditions: 0.0),
        span=(-1.0, 1.0),
        unit="number",
        moves=True,
        tuning_z=2.3,
    ),
    Metric(
        key="flagged",
        name="Share flagged",
        compute=_share_flagged,
        formula="(TP + FP) / n",
        method="Wilson",
        sentence="Flags {of_100} cases.",
        use="To keep the workload within what a team can review.",
        misleads="It says nothing about whether the right cases are flagged.",
        follows_rate=True,
        baseline=_at_base_rate("Flag just the positives", lambda rate: rate),
        better="lower",
        moves=True,
    ),
    Metric(
        key="log_loss",
        name="Log loss",
        compute=_mean_loss(lambda sample: sample.log_losses),
        formula="mean of −ln(probability given to the actual class)",
        method="Hall's t",
        sentence="The probabilities' penalty for surprise is {value}; 0 is perfect.",
        use="When the probabilities themselves are used, as in pricing.",
        misleads="One confident mistake can dominate it.",
        follows_rate=True,
        baseline=_at_base_rate("Always the base rate", lambda r: -r * math.log(r) - (1 - r) * math.log(1 - r)),
        better="lower",
        span=NOT_NEGATIVE,
        unit="number",
    ),
    Metric(
        key="brier",
        name="Brier score",
        compute=_mean_loss(lambda sample: sample.squared_losses),
        formula="mean of (probability − outcome)²",
        method="Hall's t",
        sentence="The probabilities' squared error is {value}; 0 is perfect.",
        use="To judge probabilities with less weight on extremes than log loss.",
        misleads="With rare positives it is tiny for any model. Read it with its baseline.",
        follows_rate=True,
        baseline=_at_base_rate("Always the base rate", lambda rate: rate * (1 - rate)),
        better="lower",
        unit="number",
    ),
    Metric(
        key="saving",
        name="Saving",
        compute=money.decision_saving,
        formula="cost of the cheaper of flagging nothing and flagging everything − cost with the model",
        method="Wilson for each class and Hall's t for amounts, combined (MOVER)",
        sentence="{side} about {size} against using no model.",
        use="When the costs of misses, false alarms and reviews are known.",
        misleads="It is only as good as the costs, and assumes that a caught case loses nothing.",
        follows_rate=True,
        span=UNBOUNDED,
        unit="money",
        sides=("Loses", "Saves"),
        moves=True,
        tuning_z=2.4,
        applies=lambda sample, conditions: conditions.costs is not None,
    ),
)
