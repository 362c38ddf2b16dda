"""The ways in which a correct number can mislead on this data. Each test is silent unless it applies."""

from collections.abc import Mapping

import numpy as np

from . import regression
from .binary import BinarySample
from .catalogue import METRICS
from .estimate import Array, Figure, Numbers
from .regression import RegressionSample
from .sample import Conditions, Sample


def accuracy_is_hollow(sample: Sample, conditions: Conditions) -> tuple[Array, Numbers]:
    """At which stops accuracy is no better than always naming the majority class, and what that scores."""
    metric = METRICS[sample.task]["accuracy"]
    assert metric.baseline is not None
    majority = metric.baseline.value(sample, conditions)
    return np.asarray(metric.estimate(sample, conditions).value <= majority + 1e-12), majority


def points_wrong_way(figures: Mapping[str, Figure]) -> bool:
    ranking = figures["roc_auc"] if figures["roc_auc"].value is not None else figures["balanced_accuracy"]
    if ranking.value is None or ranking.high is None:
        return False
    return ranking.high < 0.5 or ranking.value <= 0.25


def rows_on_threshold(sample: BinarySample, conditions: Conditions) -> Array:
    inclusive, strict = (sample.counts(Conditions(conditions.at, strict)) for strict in (False, True))
    return np.asarray(inclusive.tp + inclusive.fp - strict.tp - strict.fp)


def range_is_narrow(figures: Mapping[str, Figure]) -> bool:
    mape, r2 = figures["mape"].value, figures["r2"].value
    return mape is not None and r2 is not None and mape < 0.05 and r2 < 0.2


def mape_is_inflated(sample: RegressionSample, figures: Mapping[str, Figure]) -> float | None:
    """If actual values near zero drive MAPE: the total error as a share of the total actual value."""
    mape = figures["mape"].value
    if mape is None or mape < 0.1:
        return None
    overall = float(sample.sizes.sum()) / float(np.abs(sample.actual).sum())
    sizes = np.abs(sample.actual[sample.actual != 0])
    near_zero = sizes < 0.1 * max(sizes.mean(), float(np.abs(sample.predicted).mean()))
    blame = regression.absolute_percentage_error(sample)[near_zero].sum() / (mape * len(sizes))
    return overall if blame > 0.5 and (mape > 2 * overall or mape > 1) else None


def errors_cancel(figures: Mapping[str, Figure], smallest_mape: float) -> bool:
    mape, mpe = figures["mape"].value, figures["mpe"].value
    return mape is not None and mpe is not None and mape >= smallest_mape and abs(mpe) < min(0.1 * mape, 0.02)


def rmse_outliers(sample: RegressionSample) -> tuple[int, float] | None:
    """If the worst 1% of rows hold most of the squared error: how many they are, and the RMSE without them."""
    few = max(len(sample) // 100, 1)
    if len(sample) < 20:
        return None
    squares = np.square(sample.sorted_sizes / (sample.sorted_sizes[-1] or 1))
    if squares[-few:].sum() <= (0.5 if len(sample) >= 100 else 0.75) * squares.sum():
        return None
    few = max(int((squares[-few:] > 25 * squares[:-few].mean()).sum()), 1)
    return few, float(np.sqrt(squares[:-few].mean()) * sample.sorted_sizes[-1])
