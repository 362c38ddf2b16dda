"""Which model is better."""

from typing import Any

from ...judging.comparison import Difference, Ranking
from ...judging.evaluation import Evaluation
from ...language import N_, gettext
from ...stats.estimate import Figure
from ...tasks.metric import Metric
from .. import charts, sentences, verdicts
from ..model import Block, TableBlock, Text
from ..numerals import DASH, exact, p_value
from ..wording import Wording


def _finding(evaluation: Evaluation, ranking: Ranking, words: Wording) -> str:
    metric, best, other = ranking.metric, ranking.order[0], ranking.contender or ranking.order[1]
    first, second = (
        words.with_unit(metric, evaluation.on_same_rows[n].figures[metric.key].value) for n in (best, other)
    )
    if ranking.contender is None:
        template = N_("“{best}” is better: {term} {first}, against {second} for “{other}”.")
    else:
        template = N_("Too close to call: {term} is {first} for “{best}” and {second} for “{other}”.")
    return gettext(template, best=best, other=other, term=gettext(metric.term), first=first, second=second)


def blocks(evaluation: Evaluation, words: Wording) -> list[Block]:
    if (ranking := evaluation.ranking) is None:
        return [Text(gettext("No metric is defined for every model, so they cannot be compared."), "lead")]
    metric, models = ranking.metric, [evaluation.on_same_rows[name] for name in ranking.order]
    ranges = [(model.name, model.figures[metric.key], False) for model in models]
    table = model_table(evaluation, words, ranking.order, metric)
    table.marked = [] if ranking.contender else [0]
    columns = [gettext("Pair"), gettext("Metric"), gettext("Difference"), gettext("95% range"), gettext("Test")]
    columns += ["p", gettext("p, allowing for all pairs"), gettext("Finding")]
    rows = [_difference_row(evaluation.metrics[item.metric], item) for item in evaluation.comparisons]
    return [
        Text(_finding(evaluation, ranking, words), "lead"),
        *(
            Text(sentences.finding(evaluation, f, words), "caution")
            for f in evaluation.task.comparison_cautions(evaluation)
        ),
        charts.ranges("models", gettext("{name} by model", name=gettext(metric.name)), metric, ranges),
        *evaluation.task.comparison_charts(models),
        table,
        TableBlock(
            "differences",
            gettext("Differences on the same rows"),
            columns,
            rows,
            [0, 1, 4, 7],
            is_technical=True,
            is_key=True,
        ),
    ]


def model_table(evaluation: Evaluation[Any, Any], words: Wording, order: list[str], metric: Metric) -> TableBlock:
    usable, models = evaluation.part_metrics, [evaluation.on_same_rows[name] for name in order]
    beside = [usable[key] for key in evaluation.task.beside_models if key != metric.key and key in usable]
    has_thresholds = any(other.moves for other in beside) and any(model.threshold is not None for model in models)
    rows = []
    for model in models:
        figure = model.figures[metric.key]
        row = [model.name, words.value(metric, figure.value), words.interval(metric, figure) or DASH]
        if has_thresholds:
            row.append(DASH if model.threshold is None else exact(model.threshold))
        row += [words.value(other, model.figure(other).value) for other in beside]
        is_judged = len(model.targets) == len(evaluation.targets)
        status = evaluation.models[model.name].verdict.status if is_judged else "not_proven"
        verdict = f"{verdicts.ICONS[status]} {gettext(verdicts.TITLES[status])}"
        rows.append([*row, gettext("In use today") if model.name == evaluation.predictions.baseline else verdict])
    columns = [
        gettext("Model"),
        gettext(metric.name),
        gettext("95% range"),
        *([gettext("Threshold")] if has_thresholds else []),
        *(gettext(other.name) for other in beside),
        gettext("Verdict"),
    ]
    return TableBlock("models", gettext("Ranking"), columns, rows, [0, len(columns) - 1], is_key=True)


def _difference_row(metric: Metric, item: Difference) -> list[str]:
    plain = Wording()
    if item.is_real:
        answer = gettext(
            "{name} is better", name=item.a if (item.difference > 0) == (metric.better == "higher") else item.b
        )
    else:
        answer = gettext("Too few rows") if item.p is None else gettext("Too close to call")
    return [
        f"{item.a} − {item.b}",
        gettext(metric.name),
        plain.change(metric, item.difference),
        plain.change_range(metric, Figure(item.difference, item.low, item.high)) or DASH,
        gettext(item.test),
        p_value(item.p),
        p_value(item.p_adjusted),
        answer,
    ]
