"""The metrics of numeric predictions."""

import math
from dataclasses import replace

import numpy as np

from . import intervals, money, regression
from .estimate import Estimate, undefined
from .intervals import Z95, Moments
from .metric import NOT_NEGATIVE, UNBOUNDED, Baseline, Compute, Metric
from .regression import Loss, RegressionSample
from .sample import Conditions

_MEAN = "Always the mean"


def _mean_of(loss: Loss) -> Compute:
    def compute(sample: RegressionSample, conditions: Conditions, z: float) -> Estimate:
        moments = sample.moments(loss)
        if not moments.count:
            return undefined("Every actual value is 0.")
        if not math.isfinite(moments.mean):
            return undefined("The errors are too large to compute with.")
        estimate = intervals.mean(moments, z, sample.inflation)
        if zeros := len(sample) - int(moments.count):
            return replace(estimate, note=f"Leaves out {zeros:,} row{'s' * (zeros > 1)} whose actual value is 0.")
        return estimate

    return compute


def _against_mean(compute: Compute) -> Baseline:
    return Baseline(_MEAN, lambda sample, conditions: compute(sample.mean_model, conditions, Z95).value)


def _within(sample: RegressionSample, conditions: Conditions, z: float) -> Estimate:
    too_high, too_low = sample.outside(conditions)
    return intervals.share(len(sample) - too_high - too_low, len(sample), z, sample.inflation)


def _r2(sample: RegressionSample, conditions: Conditions, z: float) -> Estimate:
    if sample.is_constant:
        return undefined("The actual values are all the same.")
    model, baseline = (part.moments(regression.squared_error).mean for part in (sample, sample.mean_model))
    unexplained = np.divide(model, baseline)
    if not np.isfinite(unexplained):
        return undefined("The values are too large or too small to compute with.")
    pull = sample.moments(regression.unexplained_influence) if unexplained else Moments(len(sample), 0, 0, 0, 3)
    logarithm = intervals.mean(replace(pull, mean=0.0), z, sample.inflation)
    return logarithm.mapped(lambda shift: 1 - unexplained * np.exp(shift))


def _adjusted_r2(sample: RegressionSample, conditions: Conditions, z: float) -> Estimate:
    n, k = len(sample), conditions.features
    if k is None:
        return undefined("Needs the number of features.")
    if n <= k + 1:
        return undefined("Needs more rows than features plus one.")
    return _r2(sample, conditions, z).mapped(lambda r2: 1 - (1 - r2) * (n - 1) / (n - k - 1))


def _rmse(sample: RegressionSample, conditions: Conditions, z: float) -> Estimate:
    return _mse(sample, conditions, z).clipped(*NOT_NEGATIVE).mapped(np.sqrt)


def _median(sample: RegressionSample, conditions: Conditions, z: float) -> Estimate:
    return intervals.median(sample.sorted_sizes, z, sample.inflation)


def _largest(sample: RegressionSample, conditions: Conditions, z: float) -> Estimate:
    """New rows can always be worse, so the interval has no upper end."""
    largest = float(sample.sorted_sizes[-1])
    return Estimate(largest, largest, math.inf, len(sample), False, "No sample can bound the largest future error.")


_mae = _mean_of(regression.absolute_error)
_mse = _mean_of(regression.squared_error)
_mape = _mean_of(regression.absolute_percentage_error)
_mpe = _mean_of(regression.percentage_error)
_smape = _mean_of(regression.symmetric_percentage_error)

REGRESSION = (
    Metric(
        key="within_tolerance",
        name="Within tolerance",
        compute=_within,
        formula="share of rows with |y − p| ≤ margin (the spec-in ratio)",
        method="Wilson",
        sentence="{of_100} predictions land within {margin}.",
        use="When a prediction is either close enough or not.",
        misleads="It ignores how far off the rest are, and a wide margin flatters any model.",
        baseline=_against_mean(_within),
        headline=True,
        moves=True,
    ),
    Metric(
        key="r2",
        name="R²",
        compute=_r2,
        formula="1 − Σ(y − p)² / Σ(y − ȳ)²",
        method="Hall's t on the logarithm of 1 − R²",
        sentence="Squared error is {size_share} {side} than always guessing the mean.",
        use="To see how much better the model is than always predicting the mean.",
        misleads="It depends on how spread out the actual values are, and says nothing in their units.",
        baseline=Baseline(_MEAN, lambda sample, conditions: math.nan if sample.is_constant else 0.0),
        span=(-math.inf, 1.0),
        unit="number",
        sides=("higher", "lower"),
        headline=True,
    ),
    Metric(
        key="mae",
        name="MAE",
        compute=_mae,
        formula="mean of |y − p|",
        method="Hall's t",
        sentence="Off by {value} on average.",
        use="For the typical size of an error, in the data's own units.",
        misleads="It hides rare large errors.",
        baseline=_against_mean(_mae),
        better="lower",
        span=NOT_NEGATIVE,
        unit="units",
        headline=True,
    ),
    Metric(
        key="rmse",
        name="RMSE",
        compute=_rmse,
        formula="√(mean of (y − p)²)",
        method="Hall's t on the MSE",
        sentence="Off by {value} when big errors count extra.",
        use="When one large error is worse than several small ones.",
        misleads="A few outliers can drive it.",
        baseline=_against_mean(_rmse),
        better="lower",
        span=NOT_NEGATIVE,
        unit="units",
        headline=True,
    ),
    Metric(
        key="mape",
        name="MAPE",
        compute=_mape,
        formula="mean of |(y − p) / y|, without rows where y = 0",
        method="Hall's t",
        sentence="Off by {value} of the actual value on average.",
        use="To compare errors across items of very different size.",
        misleads="It explodes near zero, favours low predictions, and is tiny for any model on a narrow range.",
        baseline=_against_mean(_mape),
        better="lower",
        span=NOT_NEGATIVE,
        as_accuracy=True,
        headline=True,
    ),
    Metric(
        key="mean_error",
        name="Mean error",
        compute=_mean_of(regression.signed_error),
        formula="mean of p − y",
        method="Hall's t",
        sentence="Runs {size} too {side} on average.",
        use="To see whether the model runs high or low.",
        misleads="Large errors in both directions cancel.",
        baseline=Baseline(_MEAN, lambda sample, conditions: 0.0),
        better="zero",
        span=UNBOUNDED,
        unit="units",
        sides=("low", "high"),
        headline=True,
    ),
    Metric(
        key="adjusted_r2",
        name="Adjusted R²",
        compute=_adjusted_r2,
        formula="1 − (1 − R²)(n − 1) / (n − k − 1), with k features",
        method="That of R², transformed",
        sentence="R² is {value} after allowing for the number of features.",
        use="When the rows are the ones that the model was fitted on.",
        misleads="On held-out rows it penalises features for no reason.",
        baseline=Baseline(_MEAN, lambda sample, conditions: math.nan if sample.is_constant else 0.0),
        span=(-math.inf, 1.0),
        unit="number",
    ),
    Metric(
        key="mse",
        name="MSE",
        compute=_mse,
        formula="mean of (y − p)²",
        method="Hall's t",
        sentence="The squared error averages {value}.",
        use="When it is the loss that the model was trained on.",
        misleads="Its units are squared, and a few outliers can drive it.",
        baseline=_against_mean(_mse),
        better="lower",
        span=NOT_NEGATIVE,
        unit="squared",
    ),
    Metric(
        key="mpe",
        name="MPE",
        compute=_mpe,
        formula="mean of (y − p) / y, without rows where y = 0",
        method="Hall's t",
        sentence="Predictions {side} the actual value by {size} on average.",
        use="To see a lean in percent. Positive means that predictions fall short.",
        misleads="Errors cancel: +50% and −50% average to 0.",
        baseline=_against_mean(_mpe),
        better="zero",
        span=UNBOUNDED,
        sides=("overshoot", "fall short of"),
        as_accuracy=True,
    ),
    Metric(
        key="smape",
        name="SMAPE",
        compute=_smape,
        formula="mean of |p − y| / (|y| + |p|), the 0–100% form",
        method="Hall's t",
        sentence="Off by {value} of actual and predicted together.",
        use="For a percentage error that stays bounded near zero.",
        misleads="This form is about half of MAPE, and other tools report twice as much.",
        baseline=_against_mean(_smape),
        better="lower",
        as_accuracy=True,
    ),
    Metric(
        key="median_ae",
        name="Median error",
        compute=_median,
        formula="median of |y − p|",
        method="Order statistics",
        sentence="Half of the predictions are off by {value} or less.",
        use="For a typical error that outliers cannot move.",
        misleads="It is blind to the worse half.",
        baseline=_against_mean(_median),
        better="lower",
        span=NOT_NEGATIVE,
        unit="units",
    ),
    Metric(
        key="max_error",
        name="Largest error",
        compute=_largest,
        formula="max of |y − p|",
        method="None: a target on it can be missed, but never proven",
        sentence="The worst prediction is off by {value}.",
        use="When a single large error is unacceptable.",
        misleads="It grows with the number of rows.",
        baseline=_against_mean(_largest),
        better="lower",
        span=NOT_NEGATIVE,
        unit="units",
    ),
    Metric(
        key="saving",
        name="Saving",
        compute=money.error_saving,
        formula="cost of always predicting the mean − cost with the model",
        method="Hall's t",
        sentence="{side} about {size} against always predicting the mean.",
        use="When each unit too high or too low has a known cost.",
        misleads="It is only as good as the costs, which seldom grow in a straight line.",
        span=UNBOUNDED,
        unit="money",
        sides=("Loses", "Saves"),
        applies=lambda sample, conditions: conditions.costs is not None,
    ),
)
