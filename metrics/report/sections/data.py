"""The rows themselves, how they were read, and how the numbers were made."""

import re
from typing import Any

import msgspec
import numpy as np

from ...core.regression import RegressionSample
from ...evaluation import Evaluation
from ...evaluation.conditions import ranked_sample
from ...reading import features
from ...reading.tables.table import Table as ReadTable
from ...settings import option_name
from ..model import Block, Table, Text
from ..wording import count, counted, exact, significant

_WORST_ROWS = 100
_FIRST_ROWS = 12


def mapping(evaluation: Evaluation) -> list[tuple[str, str]]:
    """Which column is what, for the model in view."""
    predictions = evaluation.predictions
    columns = predictions.predicted_columns[evaluation.name]
    shown = ", ".join(columns[:4]) + (f" and {len(columns) - 4:,} more" if len(columns) > 4 else "")
    kind = "score" if evaluation.task == "binary" and ranked_sample(evaluation.sample) is not None else "predicted"
    pairs = [("task", evaluation.task), ("actual", predictions.actual_columns[evaluation.name]), (kind, shown)]
    if evaluation.name not in columns and len(predictions.models) > 1:
        pairs.append(("model", evaluation.name))
    return pairs + ([("positive", predictions.positive)] if predictions.positive else [])


def skipped_table(evaluation: Evaluation) -> list[Block]:
    rows = [
        [
            str(item.reason),
            count(item.count),
            ", ".join(map(str, item.first_rows)) + " …" * (item.count > len(item.first_rows)),
        ]
        for item in evaluation.predictions.skipped
    ]
    return [Table("Skipped rows", ["Reason", "Rows", "Row numbers"], rows, [0, 2])] if rows else []


def _account(evaluation: Evaluation) -> list[Block]:
    predictions = evaluation.predictions
    rows = [[role.capitalize(), name] for role, name in mapping(evaluation)]
    rows += [["Also in the file", name] for name in predictions.models if name != evaluation.name]
    rows += [["Date", predictions.time_column]] if predictions.time_column else []
    rows += [["Note", str(note)] for note in predictions.notes]
    return [Table("How the file was read", ["What", "Read as"], rows, [0, 1]), *skipped_table(evaluation)]


def _rows_used(evaluation: Evaluation) -> str:
    skipped = evaluation.predictions.skipped_count
    return f"{counted(len(evaluation.sample), 'row')} used, {count(skipped) if skipped else 'none'} skipped."


def first_rows(table: ReadTable) -> Table:
    rows = table.cells(np.arange(min(_FIRST_ROWS, len(table))))
    columns = ["Row", *table.columns][: len(rows[0])]
    return Table("First rows", columns, rows, list(range(len(columns))))


def blocks(evaluation: Evaluation) -> list[Block]:
    return [Text(_rows_used(evaluation), "lead"), *_account(evaluation), first_rows(evaluation.predictions.table)]


def worst_row_blocks(evaluation: Evaluation) -> list[Block]:
    sample, predictions, worst = evaluation.sample, evaluation.predictions, evaluation.worst_rows(_WORST_ROWS)
    if not len(worst):
        return [Text("The model makes no mistake on these rows.", "lead")]
    if isinstance(sample, RegressionSample):
        kind, heading = "largest errors", "Predicted − actual"
        faults = [significant(error, digits=4) for error in sample.errors[worst].tolist()]
    else:
        kind, heading = "most confident mistakes" if ranked_sample(sample) is not None else "first mistakes", "Mistake"
        faults = ["Missed" if actual else "False alarm" for actual in sample.actual[worst]]
        if evaluation.task == "multiclass":
            faults = [f"Taken for {sample.classes[code]}" for code in sample.predicted[worst]]  # type: ignore[attr-defined]
    cells = predictions.table.cells(predictions.positions[worst])
    rows = [[row[0], fault, *row[1:]] for row, fault in zip(cells, faults, strict=True)]
    columns = ["Row", heading, *predictions.table.columns][: len(rows[0])]
    lead = f"These are the {len(rows)} {kind}; the worst is in row {rows[0][0]}."
    return [Text(lead, "lead"), Table("Worst rows", columns, rows, list(range(len(columns))))]


def shared_settings(evaluation: Evaluation) -> dict[str, Any]:
    """The settings that differ from the defaults, without any id that a filter names."""
    settings = msgspec.to_builtins(evaluation.settings)
    table = evaluation.predictions.table
    for place, text in enumerate(filters := list(settings.get("where", ()))):
        column = table.find(re.split("[=!<>]", text)[0].strip(), "where")
        filters[place] = f"{column}=…" if features.identifies(table, column, evaluation.settings.id) else text
        settings["where"] = filters
    others = [text for text in settings.pop("model_thresholds", ()) if text.rpartition("=")[0] != evaluation.name]
    if others and not evaluation.settings.equal_workload:
        settings["model_thresholds"] = others
    return {name: list(value) if isinstance(value, tuple) else value for name, value in settings.items()}


def filters(evaluation: Evaluation) -> list[str]:
    """As they apply: values for one column are alternatives."""
    by_column: dict[str, list[str]] = {}
    for text in shared_settings(evaluation).get("where", ()):
        by_column.setdefault(text if re.search("[!<>]", text) else text.partition("=")[0], []).append(text)
    return [f"where {' or '.join(texts)}" for texts in by_column.values()]


def method_blocks(evaluation: Evaluation) -> list[Block]:
    sources = [[source.name, source.size, source.sha256] for source in evaluation.predictions.sources]
    settings = shared_settings(evaluation)
    if ranked_sample(evaluation.sample) is not None:
        settings |= {"threshold": evaluation.at, "rule": evaluation.settings.rule}
    chosen = [
        [
            option_name(name)[2:],
            "; ".join(value) if isinstance(value, list) else exact(value) if isinstance(value, float) else str(value),
        ]
        for name, value in settings.items()
    ]
    methods = [[metric.name, metric.formula, metric.method] for metric in evaluation.metrics.values()]
    return [
        Text(_rows_used(evaluation), "lead"),
        Text(
            "Each range is a 95% interval: what the true value could be, given only this many rows. A target is met "
            "when its whole range is on the right side, missed when the whole range is on the wrong side, and unproven "
            "otherwise. The ranges assume that future cases resemble these."
        ),
        Table("Data", ["File", "Size", "SHA-256"], sources, [0, 1, 2]),
        *_account(evaluation),
        *([Table("Settings", ["Setting", "Value"], chosen, [0, 1])] if chosen else []),
        Table("Metrics", ["Metric", "Formula", "Interval"], methods, [0, 1, 2]),
    ]
