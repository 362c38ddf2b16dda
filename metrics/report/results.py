"""An evaluation as plain data: what `--json` prints."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ..core import cautions
from ..core.binary import BinarySample
from ..core.estimate import Figure
from ..core.multiclass import MulticlassSample
from ..core.regression import RegressionSample
from ..core.trend import Period
from ..evaluation import Evaluation
from ..evaluation.conditions import ranked_sample
from . import sections, sentences
from .sections import calibration, classes, compare, errors, segments
from .wording import Wording

_WORST_ROWS = 20


def as_dict(evaluation: Evaluation) -> dict[str, Any]:
    predictions, words = evaluation.predictions, Wording.of(evaluation)
    found = {
        "task": evaluation.task,
        "rows": {"used": len(evaluation.sample), "skipped": predictions.skipped_count},
        "reading": {
            "actual": predictions.actual_columns[evaluation.name],
            "predicted": predictions.predicted_columns[evaluation.name],
            "notes": [str(note) for note in predictions.notes],
            "skipped": [vars(item) | {"reason": str(item.reason)} for item in predictions.skipped],
        },
        **_setting(evaluation),
        "metrics": _figures(evaluation.figures),
        "verdict": _verdict(evaluation),
        "cautions": sentences.risks(evaluation, words) + threshold_cautions(evaluation),
        "independent_rows": round(len(evaluation.sample) / evaluation.sample.inflation),
        **_by_task(evaluation),
        **_depth(evaluation),
        "models": [
            {"name": name, **_setting(model), "metrics": _figures(model.figures), "verdict": _verdict(model)}
            for name, model in evaluation.models.items()
        ],
        "comparisons": [asdict(item) for item in evaluation.comparisons],
    }
    if evaluation.comparisons:
        _, order, contender = compare.ranking(evaluation)
        found["best_model"] = None if contender else order[0]
    if predictions.has_outputs:
        found["r2_across_outputs"] = evaluation.r2_across_outputs
    if evaluation.suggestion:
        found["suggestion"] = asdict(evaluation.suggestion)
    return found


def threshold_cautions(evaluation: Evaluation) -> list[str]:
    """What would mislead at the analyst's threshold, beside the standing risks."""
    if evaluation.task == "regression":
        return []
    hollow, majority = cautions.accuracy_is_hollow(evaluation.sample, evaluation.conditions)
    return [f"Accuracy: {sentences.hollow_accuracy(float(majority)).lower()}"] if hollow else []


def _figure(figure: Figure) -> dict[str, Any]:
    return {name: value for name, value in asdict(figure).items() if name != "note" or value}


def _figures(figures: dict[str, Figure]) -> dict[str, Any]:
    return {key: _figure(figure) for key, figure in figures.items()}


def _setting(evaluation: Evaluation) -> dict[str, Any]:
    conditions = evaluation.conditions
    if evaluation.task != "regression":
        return {"threshold": None if ranked_sample(evaluation.sample) is None else evaluation.at}
    margins = {"high": evaluation.at, "low": conditions.below}
    return {"tolerance": margins | {"relative": conditions.relative} if evaluation.settings.tolerance else None}


def _verdict(evaluation: Evaluation) -> dict[str, Any]:
    verdict = evaluation.verdict
    return {
        "status": verdict.status,
        "reason": sentences.verdict_reason(evaluation, verdict, Wording.of(evaluation), evaluation.at),
        "beats_baseline": evaluation.skill[2],
        "targets": [
            {
                "target": check.target.text,
                "metric": check.target.metric.key,
                "status": check.outcome.standing,
                "cause": check.outcome.name.lower(),
                "leans": None if check.leans_met is None else "met" if check.leans_met else "missed",
                "more_rows": check.more_rows,
                "segment": check.segment,
                **_figure(check.figure),
            }
            for check in verdict.checks
        ],
    }


def _by_task(evaluation: Evaluation) -> dict[str, Any]:
    sample, conditions = evaluation.sample, evaluation.conditions
    if isinstance(sample, RegressionSample):
        margins = {str(share): errors.margin_for(sample, share, conditions.relative) for share in errors.SHARES}
        return {"margins": {share: margin if np.isfinite(margin) else None for share, margin in margins.items()}}
    if isinstance(sample, MulticlassSample):
        pairs = [
            {"actual": sample.classes[a], "predicted": sample.classes[p], "rows": int(sample.matrix[a, p])}
            for a, p in classes.confused_pairs(sample)
        ]
        found: dict[str, Any] = {
            "classes": classes.per_class(sample),
            "averages": classes.averages(evaluation),
            "confused": pairs,
        }
        return found if evaluation.anonymous else found | {"matrix": sample.matrix.tolist()}
    assert isinstance(sample, BinarySample)
    found = {
        "positive": evaluation.predictions.positive,
        "confusion": {cell: int(value) for cell, value in sample.counts(conditions)._asdict().items()},
        "rows_on_threshold": int(cautions.rows_on_threshold(sample, conditions)),
    }
    if "Calibration" in sections.available(evaluation):
        stated, observed = calibration.stated_and_observed(evaluation)
        gains = {str(top): share for top, share in calibration.gains(evaluation).items()}
        found["calibration"] = {"mean_probability": stated, "positive_rate": observed, "gains": gains}
    return found


def _period(period: Period | None) -> dict[str, Any] | None:
    return {"start": period.start, "rows": period.rows, **_figure(period.figure)} if period else None


def _depth(evaluation: Evaluation) -> dict[str, Any]:
    found: dict[str, Any] = {"focus_metric": evaluation.focus.key, "trend": None}
    found["segments"] = [
        {
            "column": s.column,
            "value": s.name,
            "rows": len(s.sample),
            "weak": s.weak,
            "metrics": _figures(evaluation.figures_of(s.sample)),
        }
        for s in evaluation.segments
    ]
    found["gaps"] = [
        {
            "column": column,
            "metric": key,
            "lowest": low[0],
            "highest": high[0],
            "gap": (high[1].value or 0) - (low[1].value or 0),
        }
        for column in evaluation.segment_columns
        for key, (low, high) in segments.gaps(
            evaluation, [s for s in evaluation.segments if s.column == column]
        ).items()
    ]
    if trend := evaluation.trend:
        found["trend"] = {
            "column": evaluation.predictions.time_column,
            "period": trend.step,
            "worse": trend.worse,
            "earlier": _period(trend.earlier),
            "recent": _period(trend.recent),
            "periods": [_period(period) for period in trend.periods],
        }
    if not evaluation.anonymous:
        found["weak_spots"] = [asdict(spot) for spot in evaluation.weak_spots or ()]
        predictions = evaluation.predictions
        found["worst_rows"] = predictions.table.row_numbers[
            predictions.positions[evaluation.worst_rows(_WORST_ROWS)]
        ].tolist()
    return found
