"""Which model is better, and how the outputs of one model fare."""

from ...core.binary import BinarySample
from ...core.comparison import Difference
from ...core.metric import Metric
from ...evaluation import Evaluation
from ...evaluation.conditions import ranked_sample
from .. import charts, live_charts, sentences
from ..model import Block, Table, Text
from ..wording import DASH, Wording, exact, fixed, lowered, p_value

_BESIDE = {
    "binary": ("recall", "precision", "flagged"),
    "regression": ("rmse", "r2", "within_tolerance"),
    "multiclass": ("f1",),
}


def ranking(evaluation: Evaluation) -> tuple[Metric, list[str], str | None]:
    """The deciding metric, the models from best to worst, and the best one that the leader does not really beat."""
    metric, models = evaluation.metrics[evaluation.comparisons[0].metric], evaluation.models

    def badness(name: str) -> float:
        value = models[name].figures[metric.key].value
        return float("inf") if value is None else float(metric.badness(value))

    order = sorted(models, key=badness)
    settled = [{item.a, item.b} for item in evaluation.comparisons if item.metric == metric.key and item.is_real]
    return metric, order, next((name for name in order[1:] if {order[0], name} not in settled), None)


def finding(evaluation: Evaluation) -> str:
    (metric, order, contender), words = ranking(evaluation), Wording.of(evaluation)
    best, other = order[0], contender or order[1]
    first, second = (
        words.with_unit(metric, evaluation.models[name].figures[metric.key].value) for name in (best, other)
    )
    if contender is None:
        return f"“{best}” is better: {lowered(metric.name)} {first}, against {second} for “{other}”."
    return f"Too close to call: {lowered(metric.name)} is {first} for “{best}” and {second} for “{other}”."


def blocks(evaluation: Evaluation) -> list[Block]:
    (metric, order, contender), words, models = ranking(evaluation), Wording.of(evaluation), evaluation.models
    chart = charts.ranges(
        f"{metric.name} by model", metric, [(n, models[n].figures[metric.key], False) for n in order], {}
    )
    found: list[Block] = [Text(finding(evaluation), "lead"), chart]
    scored = {
        n: s for n in order if isinstance(s := models[n].sample, BinarySample) and s.has_scores and s.has_both_classes
    }
    if scored:
        found += live_charts.ranking_curves(scored, evaluation.conditions)
    table = _model_table(evaluation, "Ranking", order, metric, words)
    table.marked = [] if contender else [0]
    columns = ["Pair", "Metric", "Difference", "95% range", "Test", "p", "p, allowing for all pairs", "Finding"]
    rows = [_difference_row(evaluation.metrics[item.metric], item) for item in evaluation.comparisons]
    return [*found, table, Table("Differences on the same rows", columns, rows, [0, 1, 4, 7])]


def _model_table(evaluation: Evaluation, title: str, order: list[str], metric: Metric, words: Wording) -> Table:
    beside = [
        evaluation.metrics[key]
        for key in _BESIDE[evaluation.task]
        if key != metric.key and key in evaluation.part_metrics
    ]
    rows = []
    for name in order:
        model = evaluation.models[name]
        figure = model.figures[metric.key]
        row = [name, words.value(metric, figure.value), words.interval(metric, figure) or DASH]
        if evaluation.task == "binary":
            row.append(DASH if ranked_sample(model.sample) is None else exact(model.at))
        row += [words.value(other, model.figures[other.key].value) for other in beside]
        status = model.verdict.status if len(model.targets) == len(evaluation.targets) else "not_proven"
        rows.append([*row, f"{sentences.ICONS[status]} {sentences.TITLES[status]}"])
    columns = [
        "Model",
        metric.name,
        "95% range",
        *["Threshold"] * (evaluation.task == "binary"),
        *(other.name for other in beside),
        "Verdict",
    ]
    return Table(title, columns, rows, [0, len(columns) - 1])


def _difference_row(metric: Metric, item: Difference) -> list[str]:
    def show(value: float | None) -> str:
        return Wording().value(metric, value)

    better = item.a if metric.badness(item.difference) < 0 else item.b
    answer = f"{better} is better" if item.is_real else "Too few rows" if item.p is None else "Too close to call"
    span = DASH if item.low is None else f"{show(item.low)} to {show(item.high)}"
    return [
        f"{item.a} − {item.b}",
        metric.name,
        show(item.difference),
        span,
        item.test,
        p_value(item.p),
        p_value(item.p_adjusted),
        answer,
    ]


def output_blocks(evaluation: Evaluation) -> list[Block]:
    across, metric, models = evaluation.r2_across_outputs, evaluation.metrics["r2"], evaluation.models
    uniform, weighted = across["uniform"], across["variance_weighted"]
    if uniform is None or weighted is None:
        lead = "R² across the outputs is undefined, because the actual values of one are all the same."
    else:
        lead = (
            f"Across {len(models)} outputs, R² is {fixed(uniform, 3, [1])} counting each equally, and"
            f" {fixed(weighted, 3, [1])} weighted by variance."
        )
    table = _model_table(evaluation, "Each output alone", list(models), metric, Wording.of(evaluation))
    table.columns[0] = "Output"
    chart = charts.ranges(
        "R² by output", metric, [(name, model.figures["r2"], False) for name, model in models.items()], {}
    )
    return [
        Text(lead, "lead"),
        chart,
        table,
        Text(f"Every output must meet the targets. The cards and charts above show “{evaluation.name}”.", "note"),
    ]
