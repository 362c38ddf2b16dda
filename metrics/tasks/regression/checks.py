"""The ways in which a correct number can mislead on numeric predictions. Each is silent unless it applies."""

from collections.abc import Callable, Iterator

import numpy as np

from ...judging.evaluation import Evaluation
from ...judging.model import Model
from ...language import gettext, ngettext
from ...report.numerals import percent, significant
from ..task import Finding, Risk
from .metrics import METRICS
from .sample import RegressionSample, Tolerance

SPARSE = 0.2
"""A share of zeros."""
_FAR_TOO_LITTLE = 0.1


def cautions(evaluation: Evaluation[RegressionSample, Tolerance]) -> Iterator[Finding]:
    sample, r2, mape = evaluation.sample, evaluation.figures["r2"].value, evaluation.figures["mape"].value
    if r2 is not None and r2 < -1e-9:
        yield Finding("negative_r2")
    if mape is not None and r2 is not None and mape < 0.05 and r2 < 0.2:
        yield Finding("narrow_range")
    if "mape" in evaluation.lead.leading and errors_cancel(sample, evaluation.conditions, smallest_mape=0.2):
        yield Finding("errors_cancel", {"mape": mape})
    yield from _outliers(sample)


def percentages_mislead(sample: RegressionSample) -> bool:
    """Whether MAPE and MPE leave out zeros, or speak for the small values alone."""
    mape, wape = (float(METRICS[key].estimate(sample, Tolerance(), inflation=1.0).value) for key in ("mape", "wape"))
    return 0.02 <= sample.share_of_zeros < 1 or (mape > 1.5 * wape and mape >= 0.1)


def too_little(evaluation: Evaluation[RegressionSample, Tolerance]) -> Iterator[Finding]:
    """Absolute errors are smallest at the median, which for skewed or sparse amounts lies far under the mean."""
    models = [evaluation.lead] if evaluation.predictions.has_outputs else list(evaluation.on_same_rows.values())

    def value(model: Model[RegressionSample, Tolerance], key: str) -> float:
        return float(METRICS[key].estimate(model.sample, model.conditions, inflation=1.0).value)

    best = min(models, key=lambda model: value(model, "mae"))
    bias, is_rivalled = value(best, "volume_bias"), min(value(model, "mse") for model in models) < value(best, "mse")
    if bias < -_FAR_TOO_LITTLE and (is_rivalled or best.sample.share_of_zeros >= SPARSE):
        yield Finding("wins_by_too_little" if len(models) > 1 else "too_little", {"name": best.name, "share": -bias})


def narrow_ranges(sample: RegressionSample, tolerance: Tolerance) -> Iterator[Risk]:
    if sample.quantiles:
        held = METRICS["coverage"].estimate(sample, tolerance)
        is_short = bool(held.high < sample.level and 1 - held.value > 1.15 * (1 - sample.level))
        yield Risk("narrow_ranges", METRICS["coverage"], held, sample.level, is_short)


def errors_cancel(sample: RegressionSample, tolerance: Tolerance, smallest_mape: float) -> bool:
    mape, mpe = (float(METRICS[key].estimate(sample, tolerance).value) for key in ("mape", "mpe"))
    return mape >= smallest_mape and abs(mpe) < min(0.1 * mape, 0.02)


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
    "errors_cancel": lambda words, mape: gettext(
        "MPE is near zero because high and low errors cancel; predictions are still off by {share} on average.",
        share=percent(mape),
    ),
    "wins_by_too_little": lambda words, name, share: gettext(
        "“{name}” has the smallest absolute error only because it forecasts {share} too little. Go by RMSE.",
        name=name,
        share=percent(share),
    ),
    "too_little": lambda words, name, share: gettext(
        "It forecasts {share} too little in total. With so many zeros, that flatters MAE and WAPE.",
        share=percent(share),
    ),
    "zeros_or_scales": lambda words: gettext("Zeros or small values make this mislead. Go by WAPE and volume bias."),
    "hollow_mpe": lambda words: gettext("Near zero only because high and low errors cancel."),
    "rmse_outliers": lambda words, rows, without: ngettext(
        "RMSE is driven by {n:,} outlier; the other rows give {value}.",
        "RMSE is driven by {n:,} outliers; the other rows give {value}.",
        rows,
        value=words.in_units(significant(without)),
    ),
}
