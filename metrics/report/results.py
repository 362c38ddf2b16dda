"""An evaluation as plain data: what `--json` prints."""

from typing import Any

from ..judging import history
from ..judging.evaluation import Evaluation
from ..judging.model import Model
from ..judging.trend import Period
from ..judging.verdict import Check, Verdict
from ..language import gettext
from ..stats.estimate import Figure
from ..tasks.sample import Sample
from . import baseline, risks, sentences, verdicts
from .wording import Wording

_WORST_ROWS = 20


def as_dict(evaluation: Evaluation, words: Wording) -> dict[str, Any]:
    predictions, task, lead = evaluation.predictions, evaluation.task, evaluation.lead
    found = {
        "task": task.key,
        "rows": {"used": predictions.used_count, "skipped": predictions.skipped_count},
        "cases": evaluation.sample.cases,
        "reading": {
            "actual": predictions.actual_columns[evaluation.name],
            "predicted": predictions.predicted_columns[evaluation.name],
            "weight": predictions.weight_column,
            "count": predictions.count_column,
            "sampled_from": predictions.table.sampled_from,
            "notes": [str(note) for note in predictions.notes],
            "skipped": [vars(item) | {"reason": str(item.reason)} for item in predictions.skipped],
        },
        **_model(evaluation, lead, evaluation.verdict, words),
        "baseline": baseline.as_dict(evaluation),
        "risks": [risks.as_dict(evaluation, *pair, words) for pair in evaluation.risks],
        **_cautions(evaluation, words),
        "independent_rows": round(evaluation.independent_rows),
        "distribution": evaluation.sample.once(history.distribution),
        "dependence": _dependence(evaluation),
        **task.results(evaluation),
        **_depth(evaluation, words),
        "models": [{"name": name, **_model(evaluation, m, m.verdict, words)} for name, m in evaluation.models.items()],
        "comparisons": [dict(vars(item)) for item in evaluation.comparisons],
    }
    if ranking := evaluation.ranking:
        found["best_model"] = None if ranking.contender else ranking.order[0]
    if lead.suggestion:
        found["suggestion"] = vars(lead.suggestion) | {"goal": lead.suggestion.goal.text, "threshold": lead.threshold}
    return found | _for_analyst(evaluation) if words.audience.sees_rows else found


def _for_analyst(evaluation: Evaluation) -> dict[str, Any]:
    predictions = evaluation.predictions
    worst = predictions.table.row_numbers[predictions.positions[evaluation.worst_rows(_WORST_ROWS)]]
    return {**evaluation.task.analyst_results(evaluation), "worst_rows": worst.tolist()}


def _dependence(evaluation: Evaluation) -> dict[str, Any] | None:
    found = evaluation.dependence
    return {"column": evaluation.widening_column, "inflation": found.inflation} if found.inflation > 1 else None


def _cautions(evaluation: Evaluation, words: Wording) -> dict[str, list[str]]:
    """Of the cards' own cautions, those on the first screen count."""
    said = [(found.code, sentences.finding(evaluation, found, words)) for found in evaluation.cautions]
    of_cards = {}
    for key, found in evaluation.task.card_cautions(evaluation.sample, evaluation.conditions).items():
        if found.holds and key in evaluation.lead.leading:
            warning = sentences.finding(evaluation, found, words)
            of_cards[found.code] = gettext("{name}: {value}", name=gettext(evaluation.metrics[key].name), value=warning)
    said += of_cards.items()
    return {"cautions": [text for _, text in said], "caution_codes": [code for code, _ in said]}


def _figure(figure: Figure) -> dict[str, Any]:
    found: dict[str, Any] = {"value": figure.value, "low": figure.low, "high": figure.high}
    found |= {"reason": gettext(figure.reason) if figure.reason else None}
    return found | {"note": str(figure.note)} if figure.note else found


def _model(evaluation: Evaluation, model: Model, verdict: Verdict, words: Wording) -> dict[str, Any]:
    return {
        **model.task.setting_results(model),
        "metrics": {key: _figure(figure) for key, figure in model.figures.items()},
        "verdict": {
            "status": verdict.status,
            "reason": verdicts.reason(evaluation, model, verdict, words, model.at),
            "beats_baseline": model.skill.beats,
            "targets": [_check(check, words) for check in verdict.checks],
        },
    }


def _check(check: Check, words: Wording) -> dict[str, Any]:
    return {
        "target": check.target.text,
        "metric": check.target.metric.key,
        "status": check.outcome.standing,
        "cause": check.outcome.name.lower(),
        "leans": {True: "met", False: "missed", None: None}[check.leans_met],
        "more_rows": check.more_rows,
        "output": check.scope.output,
        "segment": verdicts.scope_name(check.scope, words),
        "since": check.scope.since,
        "blank_rows": check.blank_rows,
        **_figure(check.figure),
    }


def _period(period: Period | None) -> dict[str, Any] | None:
    return {"start": period.start, "rows": period.rows, **_figure(period.figure)} if period else None


def _depth(evaluation: Evaluation, words: Wording) -> dict[str, Any]:
    name = words.audience.name

    def figures(sample: Sample) -> dict[str, Any]:
        in_parts = (metric for metric in evaluation.metrics.values() if metric.unit != "money")
        return {metric.key: _figure(metric.figure(sample, evaluation.conditions)) for metric in in_parts}

    found: dict[str, Any] = {"focus_metric": evaluation.focus.key, "trend": None}
    found["segments"] = [
        {"column": s.part.column, "value": name(s.part), "rows": s.part.sample.cases, "weak": s.weak}
        | {"metrics": figures(s.part.sample)}
        for s in evaluation.segments
    ]
    found["gaps"] = [
        {"column": column, "metric": gap.metric.key, "lowest": name(gap.lowest[0]), "highest": name(gap.highest[0])}
        | {"gap": gap.size.value, "low": gap.size.low, "high": gap.size.high, "ratio": _figure(gap.ratio)}
        for column in evaluation.segment_columns
        for gap in evaluation.gaps(column)
    ]
    found["weak_spots"] = [
        {"rule": words.audience.rule(spot.candidate.clauses), "metric": spot.metric.key, "share": spot.share}
        | {side: {"note": None} | _figure(getattr(spot, side).figure()) for side in ("inside", "outside")}
        for spot in evaluation.weak_spots or ()
    ]
    if trend := evaluation.trend:
        found["trend"] = {
            "column": evaluation.predictions.time_column,
            "period": trend.step,
            "worse": trend.worse,
            "earlier": _period(trend.earlier),
            "recent": _period(trend.recent),
            "periods": [_period(period) for period in trend.periods if words.audience.period(period)],
        }
    return found
