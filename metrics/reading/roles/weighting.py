"""Columns that say how much each row counts: weights, and counts of identical cases."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import InputError, Option, Question
from ...language import N_, Message, Plural, gettext
from ...settings import Reading, Settings
from ...stats.estimate import Array
from ...stats.weights import Weights, first_fault
from .. import vocabulary
from ..predictions import Predictions
from ..tables.table import Table
from . import joining

NONE = "none"
_BOTH_SIDES = (("actual", "target", "event"), ("predicted", "probability", "score"))
_QUESTIONS = {
    "weight": N_('Does "{column}" weight the rows, or is it a feature? The figures depend on it.'),
    "count": N_('Is "{column}" the number of cases that each row stands for, or a feature? The figures depend on it.'),
}
_ANSWERS = {"weight": N_("It weights the rows"), "count": N_("It counts identical cases")}


@dataclass(frozen=True)
class Weighting:
    table: Table
    """Without the rows that count for nothing."""
    weights: Weights
    """A blank is held as the largest value, which is the cautious one for a skipped row."""
    weight_column: str | None = None
    count_column: str | None = None
    weightless: int = 0

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.weight_column, self.count_column) if name]

    def refuse_blanks(self, used: Array) -> None:
        for name in self.columns:
            if (blank := np.isnan(self.table.numbers(name)) & used).any():
                raise InputError(
                    "bad_weight",
                    "{cell} is blank or infinite, so the row cannot be weighted. Fill it in, or write 0 to leave the"
                    " row out.",
                    cell=self.table.cell(name, int(blank.argmax())),
                )


def find(table: Table, reading: Reading) -> Weighting:
    """The columns that were chosen, or that can be nothing else."""
    taken = {vocabulary.words(name) for name in (*reading.actual, *reading.predicted, reading.amount or "")}
    chosen = {role: _chosen(table, reading, role) for role in ("weight", "count")}
    if used := {vocabulary.words(name) for name in chosen.values() if name} & taken:
        raise InputError(
            "same_column", '"{column}" cannot weight the rows and have another role.', column=" ".join(used.pop())
        )
    if chosen["weight"] and chosen["weight"] == chosen["count"]:
        raise InputError("same_column", '"{column}" cannot be both a weight and a count.', column=chosen["weight"])
    free = [name for name in table.columns if vocabulary.words(name) not in taken and name not in chosen.values()]
    if not reading.weight and len(plain := [name for name in free if _is_plain_weight(table, name)]) == 1:
        chosen["weight"] = plain[0]
    if not reading.count:
        chosen["count"] = next((name for name in free if _is_plain_count(table, name)), None)
    names = {role: name for role, name in chosen.items() if name}
    values = {role: _values(table, name, role) for role, name in names.items()}
    weights, weightless = Weights(len(table), **values), 0
    if weights.masses is not None and not (counts := weights.masses > 0).all():
        if not counts.any():
            raise InputError("bad_weight", "Every row has a weight or a count of zero.")
        weightless = int((~counts).sum())
        note = Plural(
            "{n:,} row has a weight or count of 0 and adds nothing.",
            "{n:,} rows have a weight or count of 0 and add nothing.",
            weightless,
        )
        table, weights = table.take(counts).noted(note), weights.take(counts)
    return Weighting(table, weights, chosen["weight"], chosen["count"], weightless)


def _chosen(table: Table, reading: Reading, role: str) -> str | None:
    name: str | None = getattr(reading, role)
    return None if not name or name.casefold() == NONE else table.find(name, role)


def _values(table: Table, name: str, role: str) -> Array:
    values = table.numbers(name)
    if fault := first_fault(values, are_counts=role == "count"):
        raise InputError("bad_weight", fault[1], cell=table.cell(name, fault[0]))
    return np.nan_to_num(values, nan=np.nanmax(values))


def _is_plain_weight(table: Table, name: str) -> bool:
    """A name such as "sample_weight". A bare "weight" may be a parcel's."""
    words = set(vocabulary.words(name))
    own = words - vocabulary.COLUMNS["weight"]
    is_named = own != words and bool(own) and own <= vocabulary.COLUMNS["of_rows"]
    return (is_named or vocabulary.is_named(name, "surely_weight")) and table.is_numeric(name)


def _is_plain_count(table: Table, name: str) -> bool:
    """A cross table: the other columns repeat their values, yet no two rows are alike."""
    if not _could_be(table, name, "count"):
        return False
    others = [other for other in table.columns if other != name and not table.is_index(other)]
    has_roles = all(any(vocabulary.has(other, *roles) for other in others) for roles in _BOTH_SIDES)
    if not 2 <= len(others) <= 8 or not (has_roles or len(others) == 2):
        return False
    sizes = [table.spellings(other) for other in others]
    is_dense = max(sizes) <= 0.75 * len(table) and math.prod(sizes) <= 4 * len(table)
    return is_dense and joining.is_unique(table, others)


def _could_be(table: Table, name: str, role: str) -> bool:
    is_named = vocabulary.is_named(name, role)
    if not (
        is_named or (role == "weight" and (vocabulary.is_named(name, "maybe_weight") or _is_plain_weight(table, name)))
    ) or not table.is_numeric(name):
        return False
    try:
        values = table.numbers(name)
    except InputError:
        return False
    return first_fault(values, are_counts=role == "count") is None and not table.is_index(name)


def settle_doubts(predictions: Predictions, reading: Reading) -> Predictions:
    """A column that may be a feature is left alone, unless using it would visibly move a figure or its range."""
    table, notes = predictions.table, []
    for role, column in (("weight", predictions.weight_column), ("count", predictions.count_column)):
        if column or getattr(reading, role):
            continue
        for name in predictions.other_columns:
            if name == reading.amount or not _could_be(table, name, role) or (role == "count" and _has_own_ids(table)):
                continue
            values = np.nan_to_num(predictions.of_used(table.numbers(name)))
            if not _is_measurement(predictions, name, values) and _moves_figures(predictions, role, values):
                answers = {gettext(_ANSWERS[role]): {role: name}, gettext("It is a feature"): {role: NONE}}
                remedy = Message("Choose with {used}, or {unused}.", used=Option(role, name), unused=Option(role, NONE))
                raise Question(f"which_{role}", _QUESTIONS[role], remedy, answers, column=name)
            notes.append(Message('"{column}" was taken as a feature, so every row counts the same.', column=name))
    return replace(predictions, notes=(*predictions.notes, *notes)) if notes else predictions


def _is_measurement(predictions: Predictions, name: str, values: Array) -> bool:
    """The weight of a car or a person: one of several measures, finely graded, and within a narrow range above 1."""
    table, known = predictions.table, values[values > 0]
    if not vocabulary.is_named(name, "heaviness") or table.spellings(name) <= 20:
        return False
    measures = [other for other in predictions.other_columns if table.is_numeric(other) and not table.is_index(other)]
    return len(measures) > 3 and known.min() > 1 and known.max() < 6 * known.min()


def _has_own_ids(table: Table) -> bool:
    """A row with an id of its own is one case."""
    return any(vocabulary.is_id(name) and joining.is_unique(table, [name]) for name in table.columns)


def _moves_figures(predictions: Predictions, role: str, values: Array) -> bool:
    task, plain = predictions.task, replace(next(iter(predictions.models.values())), links=())
    if not values.any():
        return False
    change: dict[str, Any] = {role: values}
    weighted, conditions = replace(plain, **change).take(values > 0), task.conditions(plain, Settings(), None)
    for metric in task.shown_metrics(plain, conditions).values():
        if not metric.headline:
            continue
        estimates = (metric.estimate(sample, conditions) for sample in (plain, weighted))
        before, after = (np.array([e.value, e.low, e.high], dtype=float) for e in estimates)
        # More than a quarter of the margin of error, and enough to show on the card.
        visible = 0.001 if metric.unit in ("share", "number") else 0.002 * abs(before[0])
        if (np.abs(after - before) > np.fmax((before[2] - before[1]) / 8, visible)).any():
            return True
    return False
