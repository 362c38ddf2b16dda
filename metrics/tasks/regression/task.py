"""What shared code gets when it asks about numeric predictions."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...expressions import Filter
from ...judging.evaluation import Evaluation
from ...judging.model import Model
from ...language import N_, gettext
from ...report.brief import Story
from ...report.model import Block, Chart
from ...report.numerals import count, significant
from ...report.panel import Frames
from ...report.sections import SectionSpec, money_section
from ...report.wording import Wording
from ...settings import Settings
from ...stats.estimate import Array
from ..pair import Pair
from ..task import ClassNames, Finding, Mistakes, Risk, SliderSpec, Task
from . import checks, forecasts, margins, panel, sections, story
from .metrics import METRICS
from .sample import LARGEST, Costs, RegressionSample, Tolerance, central

_Model = Model[RegressionSample, Tolerance]
_Evaluation = Evaluation[RegressionSample, Tolerance]


class Regression(Task[RegressionSample, Tolerance]):
    key = "regression"
    name = N_("Regression")
    page = "regression"
    has_classes = False
    symbols = N_("y is the actual value, p the prediction, ȳ the mean of y, and n the number of rows.")
    metrics = METRICS
    options = (
        "tolerance",
        "tolerance_low",
        "output_tolerances",
        "lower",
        "upper",
        "level",
        "total_by",
        "features",
        "cost_high",
        "cost_low",
    )
    focus = "mae"
    beside_segments = ("mae", "mean_error", "wape", "r2")
    beside_models = ("rmse", "r2", "volume_bias", "within_tolerance")
    no_model = N_("always predicting the mean")
    sentences = checks.SENTENCES

    def suits(self, pair: Pair) -> bool:
        return not pair.names and pair.predicted.ndim == 1

    def sample_of(self, pair: Pair) -> RegressionSample:
        if not self.suits(pair):
            raise InputError("not_a_number", "Give one actual number and one predicted number for each row.")
        actual, predicted = (values.astype(float, copy=False) for values in (pair.actual, pair.predicted))
        if max(np.abs(actual).max(), np.abs(predicted).max()) > LARGEST:
            raise InputError(
                "number_too_large", "Values beyond {limit:g} are too large to compute with.", limit=LARGEST
            )
        lower, upper = pair.bounds or (None, None)
        return RegressionSample(actual, predicted, 0, lower, upper, central(pair.level) if pair.bounds else None)

    def conditions(self, sample: RegressionSample, settings: Settings, threshold: float | None) -> Tolerance:
        margin, low, costs = settings.tolerance, settings.tolerance_low, Costs(settings.cost_high, settings.cost_low)
        return Tolerance(
            margin.size if margin else margins.starting(sample),
            relative=bool(margin and margin.is_relative),
            low_margin=low.size if low else None,
            is_chosen=margin is not None,
            features=settings.features,
            costs=None if costs == Costs() else costs,
            volume=settings.monthly_cases or sample.weights.mass,
        )

    def slider(self, sample: RegressionSample, conditions: Tolerance) -> SliderSpec:
        return SliderSpec(
            "tolerance",
            N_("Tolerance ±") if conditions.low_margin is None else N_("Limit for too high"),
            lambda: margins.stops(sample, conditions.relative),
            (N_("What if the tolerance changed?"), N_("Stricter"), N_("More lenient")),
            N_("It would pass if {setting} were close enough."),
            is_chosen=conditions.is_chosen,
            in_percent=conditions.relative,
            in_units=not conditions.relative,
            describe=lambda at, words: margins.described(conditions.moved(at), words),
            holding=lambda share, in_percent: margins.holding(sample, share, in_percent, conditions.low_margin),
            held=lambda: float(METRICS["within_tolerance"].estimate(sample, conditions).value),
        )

    def skill(self, sample: RegressionSample) -> str:
        return "r2"

    def compared(self, models: Sequence[_Model]) -> list[str]:
        is_sparse = models[0].sample.share_of_zeros >= checks.SPARSE
        return ["rmse", "mae", "within_tolerance"] if is_sparse else ["mae", "mse", "within_tolerance"]

    def leading(self, sample: RegressionSample) -> list[str]:
        swaps = {"mape": "wape", "mean_error": "volume_bias"} if sample.once(checks.percentages_mislead) else {}
        swaps |= {} if sample.lower is None else {"r2": "coverage"}
        return [swaps.get(key, key) for key in super().leading(sample)]

    def has_mixed_scales(self, sample: RegressionSample) -> bool:
        return sample.has_mixed_scales

    def comparison_cautions(self, evaluation: _Evaluation) -> Iterator[Finding]:
        return checks.too_little(evaluation)

    def risks(self, sample: RegressionSample, conditions: Tolerance, names: ClassNames) -> Iterator[Risk]:
        return checks.narrow_ranges(sample, conditions)

    def over_time(self, evaluation: _Evaluation, words: Wording, item: Filter | None = None) -> list[Block]:
        return forecasts.over_time(evaluation, words, item)

    def cautions(self, evaluation: _Evaluation) -> Iterator[Finding]:
        return checks.cautions(evaluation)

    def card_cautions(self, sample: RegressionSample, conditions: Tolerance) -> dict[str, Finding]:
        if sample.once(checks.percentages_mislead):
            return dict.fromkeys(("mape", "mpe", "smape"), Finding("zeros_or_scales"))
        return {"mpe": Finding("hollow_mpe", holds=checks.errors_cancel(sample, conditions, smallest_mape=0.02))}

    def fill(self, frames: Frames[RegressionSample, Tolerance]) -> None:
        panel.fill(frames)

    def stories(self, frames: Frames[RegressionSample, Tolerance]) -> Iterator[Story]:
        return story.stories(frames)

    def charts(self, frames: Frames[RegressionSample, Tolerance]) -> list[Chart]:
        return panel.live_charts(frames)

    def sections(self, evaluation: _Evaluation) -> list[SectionSpec]:
        found = [
            SectionSpec("errors", "finding", N_("Errors"), sections.errors),
            money_section(sections.costs if evaluation.conditions.costs else None),
        ]
        if evaluation.predictions.has_outputs:
            found.append(SectionSpec("outputs", "finding", N_("Outputs"), sections.outputs, is_late=True))
        return found

    def switch(self, cells: Array, words: Wording) -> str:
        template = N_("Against today: {inside} predictions newly within the margin, and {outside} newly outside it.")
        return gettext(template, inside=count(cells[0, 1, 0, 0]), outside=count(cells[0, 0, 0, 1]))

    def mistakes(self, model: _Model, rows: Array) -> Mistakes:
        sample = model.sample
        return Mistakes(
            N_("These are the {count} largest errors; the worst is in row {row}."),
            N_("Predicted − actual"),
            [significant(error, digits=4) for error in sample.errors[rows].tolist()],
        )

    def setting_results(self, model: _Model) -> dict[str, Any]:
        tolerance = model.conditions
        chosen = {"high": model.at, "low": tolerance.below, "relative": tolerance.relative}
        return {"tolerance": chosen if tolerance.is_chosen else None}

    def results(self, evaluation: _Evaluation) -> dict[str, Any]:
        sample, relative = evaluation.sample, evaluation.conditions.relative
        held = {str(share): margins.holding(sample, share, relative) for share in margins.SHARES}
        found: dict[str, Any] = {
            "margins": {share: margin if math.isfinite(margin) else None for share, margin in held.items()}
        }
        if horizons := forecasts.by_horizon(evaluation):
            found["horizons"] = forecasts.as_data(evaluation, horizons)
        if evaluation.predictions.has_outputs:
            found["r2_across_outputs"] = sections.r2_across_outputs(evaluation)
        return found


REGRESSION = Regression()
