"""The ways in which a correct number can mislead on numeric predictions. Each is silent unless it applies."""

from collections.abc import Callable, Iterator

import numpy as np

from ...judging.evaluation import Evaluation
from ...language import gettext, ngettext
from ...report.numerals import percent, significant
from ..task import Finding
from .metrics import METRICS
from .sample import RegressionSample, Tolerance


def cautions(evaluation: Evaluation[RegressionSample, Tolerance]) -> Iterator[Finding]:
    sample, r2, mape = evaluation.sample, evaluation.figures["r2"].value, evaluation.figures["mape"].value
    if r2 is not None and r2 < -1e-9:
        yield Finding("negative_r2")
    if mape is not None and r2 is not None and mape < 0.05 and r2 < 0.2:
        yield Finding("narrow_range")
    if mape is not None and mape >= 0.1:
        yield from _inflated_mape(sample, mape)
    if errors_cancel(sample, evaluation.conditions, smallest_mape=0.2):
        yield Finding("errors_cancel", {"mape": mape})
    yield from _outliers(sample)


def errors_cancel(sample: RegressionSample, tolerance: Tolerance, smallest_mape: float) -> bool:
    mape, mpe = (float(METRICS[key].estimate(sample, tolerance).value) for key in ("mape", "mpe"))
    return mape >= smallest_mape and abs(mpe) < min(0.1 * mape, 0.02)


def _inflated_mape(sample: RegressionSample, mape: float) -> Iterator[Finding]:
    """Actual values near zero drive it."""
    weights, sizes, errors = sample.weights, np.abs(sample.actual), sample.sizes
    overall, counted = weights.sum(errors) / weights.sum(sizes), weights.take(sizes > 0).mass
    scale = max(weights.sum(sizes) / counted, weights.mean(np.abs(sample.predicted)))
    near_zero = (sizes > 0) & (sizes < 0.1 * scale)
    blame = weights.take(near_zero).sum(errors[near_zero] / sizes[near_zero]) / (mape * counted)
    if blame > 0.5 and (mape > 2 * overall or mape > 1):
        yield Finding("inflated_mape", {"overall": overall})


def _outliers(sample: RegressionSample) -> Iterator[Finding]:
    """The worst 1% of the cases hold most of the squared error."""
    ordered, cases = sample.sorted_sizes, sample.cases
    if cases < 20:
        return
    weights, largest = ordered.weights, float(ordered.values[-1]) or 1.0
    squares = np.square(ordered.values / largest)

    def without_worst(few: int) -> tuple[float, float]:
        """The sum of the other cases' squares, and their mass."""
        row = int(weights.rows_of_cases(np.array(cases - few)))
        before = weights.take(slice(row))
        rest = (cases - few - before.cases) * (1.0 if weights.weight is None else float(weights.weight[row]))
        return before.sum(squares[:row]) + rest * float(squares[row]), before.mass + rest

    few = max(cases // 100, 1)
    (others, mass), total = without_worst(few), weights.sum(squares)
    if total - others > (0.5 if cases >= 100 else 0.75) * total:
        few = max(min(weights.take(squares > 25 * others / mass).cases, few), 1)
        yield Finding(
            "rmse_outliers", {"rows": few, "without": float(np.sqrt(np.divide(*without_worst(few)))) * largest}
        )


SENTENCES: dict[str, Callable[..., str]] = {
    "negative_r2": lambda words: gettext(
        "R² is negative: always predicting the mean would have smaller squared errors."
    ),
    "narrow_range": lambda words: gettext(
        "MAPE looks tiny only because the actual values lie in a narrow range; R² shows little or no skill."
    ),
    "inflated_mape": lambda words, overall: gettext(
        "Actual values near zero blow up MAPE. Go by MAE; all errors together are {share} of all actual values.",
        share=percent(overall),
    ),
    "errors_cancel": lambda words, mape: gettext(
        "MPE is near zero because high and low errors cancel; predictions are still off by {share} on average.",
        share=percent(mape),
    ),
    "hollow_mpe": lambda words: gettext("Near zero only because high and low errors cancel."),
    "rmse_outliers": lambda words, rows, without: ngettext(
        "RMSE is driven by {n:,} outlier; the other rows give {value}.",
        "RMSE is driven by {n:,} outliers; the other rows give {value}.",
        rows,
        value=words.in_units(significant(without)),
    ),
}
