"""The rows themselves, how they were read, and how the numbers were made."""

from typing import Any

import numpy as np

from ...judging.evaluation import Evaluation
from ...language import N_, gettext, listed, ngettext
from ...reading.tables.table import Table
from ...settings import worded
from ..audience import Audience
from ..model import Block, TableBlock, Text
from ..numerals import count, exact
from ..sentences import joined, paragraph
from ..wording import Wording

_WORST_ROWS = 100
_FIRST_ROWS = 12


def mapping(evaluation: Evaluation) -> list[tuple[str, str]]:
    """Which column is what, for the model in view."""
    predictions, name = evaluation.predictions, evaluation.name
    columns = predictions.predicted_columns[name]
    pairs = [
        (N_("task"), None if predictions.positive else worded(evaluation.task.key)),  # a positive class says as much
        (N_("actual"), str(listed(predictions.columns_of_actuals(name), 4, quoted=False))),
        (evaluation.task.prediction_role(evaluation.sample), str(listed(columns, 4, quoted=False))),
        (N_("model"), name if name not in columns and len(predictions.models) > 1 else None),
        (N_("range"), " – ".join(predictions.range_columns.get(name, ()))),
        (N_("direction"), worded(evaluation.settings.direction or "")),
        (N_("today"), _today(evaluation)),
        (N_("positive"), predictions.positive),
        (N_("weight"), predictions.weight_column),
        (N_("count"), predictions.count_column),
    ]
    return [(gettext(role), value) for role, value in pairs if value]


def _today(evaluation: Evaluation) -> str | None:
    if (today := evaluation.lead.today) is None:
        return None
    at = evaluation.models[today.name].threshold
    return worded(today.name) if at is None else gettext("{name} at {threshold}", name=today.name, threshold=exact(at))


def filters(evaluation: Evaluation, audience: Audience) -> list[str]:
    """As they apply: values for one column are alternatives."""
    said: dict[object, str] = {}
    for condition in evaluation.settings.where:
        key, text = condition.column if condition.sign == "=" else condition, audience.filter(condition)
        said[key] = gettext("{first} or {second}", first=said[key], second=text) if key in said else text
    return [gettext("where {condition}", condition=text) for text in said.values()]


def scope(evaluation: Evaluation, audience: Audience) -> list[str]:
    """Which model and which rows a report is about, and how they count."""
    predictions = evaluation.predictions
    found = [gettext("model: {name}", name=evaluation.name)] if len(predictions.models) > 1 else []
    if predictions.baseline:
        found.append(gettext("today: {name}", name=_today(evaluation)))
    found += [*filters(evaluation, audience), *totals(evaluation)]
    if total := predictions.table.sampled_from:
        found.append(gettext("sampled from {total:,} rows", total=total))
    if predictions.weight_column:
        found.append(gettext("weighted by {column}", column=predictions.weight_column))
    if predictions.count_column:
        found.append(gettext("{count:,} cases", count=evaluation.sample.cases))
    return found


def tested_on(evaluation: Evaluation, audience: Audience) -> str:
    predictions = evaluation.predictions
    tested = ngettext("Tested on {n:,} case", "Tested on {n:,} cases", evaluation.sample.cases)
    if total := predictions.table.sampled_from:
        tested = gettext(
            "Tested on a sample of {count:,} from {total:,} rows", count=len(evaluation.sample), total=total
        )
    skipped = [gettext("{count:,} skipped", count=predictions.skipped_weights.cases)] if predictions.skipped else []
    weighted = [gettext("weighted")] if predictions.weight_column else []
    alone = [] if predictions.baseline else [gettext("not compared with today")]
    return ", ".join([tested, *totals(evaluation), *skipped, *weighted, *filters(evaluation, audience), *alone])


def totals(evaluation: Evaluation) -> list[str]:
    columns = evaluation.settings.total_by
    return [gettext("totals by {columns}", columns=joined(list(map(worded, columns))))] if columns else []


def _account(evaluation: Evaluation) -> list[Block]:
    predictions = evaluation.predictions
    rows = [list(pair) for pair in mapping(evaluation)]
    rows += [[gettext("also in the file"), name] for name in predictions.models if name != evaluation.name]
    if predictions.time_column:
        rows.append([gettext("date"), predictions.time_column])
    rows += [[gettext("note"), str(note)] for note in predictions.notes]
    columns = [gettext("What"), gettext("Read as")]
    found: list[Block] = [TableBlock("reading", gettext("How the file was read"), columns, rows, [0, 1])]
    if predictions.skipped:
        rows = []
        for item in predictions.skipped:
            numbers = ", ".join(map(str, item.first_rows))
            rows.append(
                [str(item.reason), count(item.count), f"{numbers} …" if item.count > len(item.first_rows) else numbers]
            )
        columns = [gettext("Reason"), gettext("Rows"), gettext("Row numbers")]
        found.append(TableBlock("skipped", gettext("Skipped rows"), columns, rows, [0, 2], is_key=True))
    return found


def _rows_used(evaluation: Evaluation) -> Text:
    predictions = evaluation.predictions
    used = ngettext("{n:,} row", "{n:,} rows", predictions.used_count)
    template = N_("{rows} used, {skipped:,} skipped.") if predictions.skipped else N_("{rows} used, none skipped.")
    said = gettext(template, rows=used, skipped=predictions.skipped_count)
    if predictions.count_column:
        said = paragraph(said, gettext("They stand for {count:,} cases.", count=evaluation.sample.cases))
    return Text(said, "lead")


def first_rows(table: Table) -> TableBlock:
    rows = table.cells(np.arange(min(_FIRST_ROWS, len(table))))
    columns = [gettext("Row"), *table.columns][: len(rows[0])]
    return TableBlock("first_rows", gettext("First rows"), columns, rows, list(range(len(columns))))


def blocks(evaluation: Evaluation, words: Wording) -> list[Block]:
    return [_rows_used(evaluation), *_account(evaluation), first_rows(evaluation.predictions.table)]


def worst_row_blocks(evaluation: Evaluation, words: Wording) -> list[Block]:
    predictions, worst = evaluation.predictions, evaluation.worst_rows(_WORST_ROWS)
    if not len(worst):
        return [Text(gettext("The model makes no mistake on these rows."), "lead")]
    mistakes, cells = (
        evaluation.task.mistakes(evaluation.lead, worst),
        predictions.table.cells(predictions.positions[worst]),
    )
    rows = [[row[0], fault, *row[1:]] for row, fault in zip(cells, mistakes.descriptions, strict=True)]
    columns = [gettext("Row"), gettext(mistakes.heading), *predictions.table.columns][: len(rows[0])]
    return [
        Text(gettext(mistakes.lead, count=len(rows), row=rows[0][0]), "lead"),
        TableBlock("worst_rows", gettext("Worst rows"), columns, rows, list(range(len(columns)))),
    ]


def shared_settings(evaluation: Evaluation, audience: Audience) -> dict[str, Any]:
    """The settings that differ from the defaults."""
    settings = evaluation.settings
    others = [own for own in settings.model_thresholds if own.model != evaluation.name and not settings.equal_workload]
    where = list(map(audience.filter, settings.where))
    return settings.changed(where=where, model_thresholds=others, language=None).to_builtins()


def _spelled(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(value)
    return exact(value) if isinstance(value, float) else str(value)


def method_blocks(evaluation: Evaluation, words: Wording) -> list[Block]:
    sources = [[source.name, str(source.size), source.sha256] for source in evaluation.predictions.sources]
    settings = shared_settings(evaluation, words.audience)
    if evaluation.lead.threshold is not None:
        settings |= {"threshold": evaluation.lead.threshold, "rule": evaluation.settings.rule}
    chosen = [[name, _spelled(value)] for name, value in settings.items()]
    methods = [[gettext(text) for text in (m.name, m.formula, m.method)] for m in evaluation.metrics.values()]
    ranges = gettext(
        "Each range is a 95% interval: what the true value could be, given only this many rows. A target is met "
        "when its whole range is on the right side, missed when the whole range is on the wrong side, and unproven "
        "otherwise. The ranges allow for chance, and for rows that a column shows to be alike. A few groups, "
        "such as four channels, are taken to be all that there will be. The ranges cannot allow for an error too rare "
        "to be in this sample, or for a future that differs from it."
    )
    found: list[Block] = [
        _rows_used(evaluation),
        Text(ranges),
        TableBlock("sources", gettext("Data"), [gettext("File"), gettext("Size"), "SHA-256"], sources, [0, 1, 2]),
        *_account(evaluation),
    ]
    if chosen:
        found.append(
            TableBlock(
                "settings",
                gettext("Settings, as a settings file writes them"),
                [gettext("Setting"), gettext("Value")],
                chosen,
                [0, 1],
            )
        )
    columns = [gettext("Metric"), gettext("Formula"), gettext("Interval")]
    return [*found, TableBlock("methods", gettext("Metrics"), columns, methods, [0, 1, 2])]
