"""Columns that say how much each row counts: weights, and counts of identical cases."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import InputError, Option, Question
from ...language import N_, Message, Plural, gettext
from ...settings import Reading, Settings
from ...stats.estimate import Array
from ...stats.weights import Weights
from .. import vocabulary
from ..predictions import Predictions
from ..tables.table import STRIDE, Table
from . import cross_tables, keys

NONE = "none"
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
    is_case: Array
    is_weightless: Array
    """These two have an entry for every row that was given."""


def refuse_blanks(table: Table, names: Iterable[str], used: Array) -> None:
    for name in names:
        if (blank := np.isnan(table.numbers(name)) & used).any():
            raise InputError(
                "bad_weight",
                "{cell} is blank or infinite, so the row cannot be weighted. Fill it in, or write 0 to leave the"
                " row out.",
                cell=table.cell(name, int(blank.argmax())),
            )


def find(table: Table, names: dict[str, str]) -> Weighting:
    values = {role: _values(table, name, role) for role, name in names.items()}
    strides = values.pop("stride", None)
    weights = Weights(len(table), **values)
    if strides is not None:  # the cases of a counted row were drawn together, so they tell no more than one
        weights = Weights(len(table), weights.weighted(strides))
        note = Message(
            "The engine drew {rows:,} of {total:,} rows at random, keeping more of what is rare, and they are weighted"
            " to stand for all. Totals are estimates, the ranges allow for that,"
            " and counts and numbers of rows are the sample's.",
            rows=len(table),
            total=table.sampled_from,
        )
        table = table.noted(note)
    if weights.masses is None:
        return Weighting(table, weights, np.ones(len(table), dtype=bool), np.zeros(len(table), dtype=bool))
    is_margin, is_zero = cross_tables.margins(table, weights.masses, names.values()), weights.masses == 0
    if is_zero.all():
        raise InputError("bad_weight", "Every row has a weight or a count of zero.")
    notes: list[Message] = []
    if is_margin.any():
        notes.append(Message("Left out {count:,} rows that are totals of the others.", count=is_margin.sum()))
    if weightless := int((is_zero & ~is_margin).sum()):
        notes.append(
            Plural(
                "{n:,} row has a weight or count of 0 and adds nothing.",
                "{n:,} rows have a weight or count of 0 and add nothing.",
                weightless,
            )
        )
    if notes:
        table, weights = table.take(~(is_margin | is_zero)), weights.take(~(is_margin | is_zero))
    if (scaled := weights.in_cases()) is not weights:
        notes.append(Message("The weights add up to 1 or less, so totals are stated for as many cases as there are."))
    return Weighting(table.noted(*notes) if notes else table, scaled, ~(is_margin | is_zero), is_zero & ~is_margin)


def columns(table: Table, reading: Reading) -> dict[str, str]:
    """For "weight" and "count": the column that was chosen, or that can be nothing else."""
    taken = {vocabulary.words(name) for name in (*reading.actual, *reading.predicted, reading.amount or "")}
    given = {role: name for role in _QUESTIONS if (name := getattr(reading, role)) and name.casefold() != NONE}
    found = {role: table.find(name, role) for role, name in given.items()}
    for role, name in found.items():
        if vocabulary.words(name) in taken or list(found.values()).count(name) > 1:
            raise InputError(
                "same_column",
                '"{column}" cannot have two roles. Choose another column, or set {option}.',
                column=name,
                option=Option(role, NONE),
            )
    found |= {"stride": STRIDE} if table.sampled_from else {}
    free = [name for name in table.columns if vocabulary.words(name) not in taken and name not in found.values()]
    if not reading.weight and len(plain := [name for name in free if _is_plain_weight(table, name)]) == 1:
        found["weight"] = plain[0]
    if not reading.count:
        counts = [n for n in cross_tables.tally_columns(table) if n in free and vocabulary.is_named(n, "count")]
        found |= {"count": counts[0]} if counts else {}
    return found


def _values(table: Table, name: str, role: str) -> Array:
    if name in table.disputed:
        raise InputError(
            "weights_differ", 'The two files have different values in "{column}". Remove it from one.', column=name
        )
    try:
        values = table.numbers(name)
    except InputError as error:
        if error.code != "not_a_number":
            raise
        template, cell = N_("{cell} is not a number. Correct it, or set {option}."), error.messages[0].blanks["cell"]
        raise InputError("bad_weight", template, cell=cell, option=Option(role, NONE)) from None
    refuse_faults(values, role, lambda row: table.cell(name, row))
    return np.nan_to_num(values, nan=np.nanmax(values))


def refuse_faults(values: Array, role: str, cell: Callable[[int], Message]) -> None:
    """NaN is let pass. `cell` names a row."""
    largest = np.nanmax(values, initial=0)
    faults = [
        (values < 0, N_("{cell} is negative, but {option} takes no negative values. Correct it.")),
        (values > 1e15, N_("{cell} is too large for {option}. Correct it, or scale all the weights down.")),
        (np.asarray(largest == 0), N_("{cell} and all other values for {option} are zero or blank.")),
        (np.asarray(largest < 1e-30), N_("{cell} and all other values for {option} are too small. Scale them up.")),
    ]
    if role == "count":
        faults.append((values % 1 > 0, N_("{cell} is not a whole number of cases. For weights, use {weight}.")))
    for rows, template in faults:
        if rows.any():
            blanks = {"option": Option(role), "weight": Option("weight")}
            named = {name: option for name, option in blanks.items() if f"{{{name}}}" in template}
            raise InputError("bad_weight", template, cell=cell(int(rows.argmax())), **named)


def _is_plain_weight(table: Table, name: str) -> bool:
    """A name such as "sample_weight". A bare "weight" may be a parcel's."""
    words = set(vocabulary.words(name))
    own = words - vocabulary.COLUMNS["weight"]
    is_a_chance = vocabulary.has(name, "probability") and words.isdisjoint(("inverse", "inv"))  # of the class "w"
    is_named = own != words and bool(own) and own <= vocabulary.COLUMNS["of_rows"] and not is_a_chance
    return (is_named or vocabulary.is_named(name, "surely_weight")) and table.is_numeric(name)


def _doubtful_role(table: Table, name: str, tallies: list[str]) -> str | None:
    """What the column might be, going by its name or by the table's shape, if its values allow that."""
    is_glued = any(re.fullmatch(r"\w+wg?t|wt\w+", word) for word in vocabulary.words(name))  # as in surveys: "perwt"
    is_numbered = any(word.isdecimal() for word in vocabulary.words(name))  # w1 to w20
    is_worded = (
        vocabulary.has(name, "weight")
        and not is_numbered
        and not vocabulary.has(name, "of_things")
        and not vocabulary.has_role(name)
    )
    is_weight = is_glued or is_worded or vocabulary.is_named(name, "maybe_weight") or _is_plain_weight(table, name)
    if not (is_weight or name in tallies or vocabulary.is_named(name, "count")) or not table.is_numeric(name):
        return None
    try:
        values = table.numbers(name)
        role = "weight" if is_weight or (name in tallies and (values % 1 > 0).any()) else "count"
        refuse_faults(values, role, lambda row: table.cell(name, row))
    except InputError:
        return None
    return role


def settle_doubts(predictions: Predictions, reading: Reading) -> Predictions:
    """A column that may be a feature is left alone, unless using it would visibly move a figure or its range."""
    table, notes, lead = predictions.table, [], predictions.of_model(next(iter(predictions.models)))
    settled = {
        "weight": reading.weight or predictions.weight_column,
        "count": reading.count or predictions.count_column,
    }
    tallies = [] if any(settled.values()) else cross_tables.tally_columns(table)
    for name in predictions.other_columns:
        if name == reading.amount or (role := _doubtful_role(table, name, tallies)) is None or settled[role]:
            continue
        values = np.nan_to_num(lead.of_used(table.numbers(name)))
        is_feature = (
            name not in tallies and _has_own_ids(table)
            if role == "count"
            else _is_measurement(predictions, name, values)
        )
        if not is_feature and _moves_figures(lead, role, values):
            answers = {gettext(_ANSWERS[role]): {role: name}, gettext("It is a feature"): {role: NONE}}
            remedy = Message("Choose with {used}, or {unused}.", used=Option(role, name), unused=Option(role, NONE))
            raise Question(f"which_{role}", _QUESTIONS[role], remedy, answers, column=name)
        notes.append(Message('"{column}" was taken as a feature, and does not weight the rows.', column=name))
    return replace(predictions, notes=(*predictions.notes, *notes)) if notes else predictions


def _is_measurement(predictions: Predictions, name: str, values: Array) -> bool:
    """The weight of a car or a person: one of several measures, finely graded, and within a narrow range above 1."""
    table, known = predictions.table, values[values > 0]
    if not vocabulary.has(name, "heaviness") or table.spellings(name) <= 20:
        return False
    if not vocabulary.is_named(name, "heaviness") and not vocabulary.has(name, "of_rows", "final"):  # a parcel's, say
        return not 0.9 < known.mean() < 1.1
    measures = [other for other in predictions.other_columns if table.is_numeric(other) and not table.is_index(other)]
    return len(measures) > 3 and known.min() > 1 and known.max() < 6 * known.min()


def _has_own_ids(table: Table) -> bool:
    """A row with an id of its own is one case."""
    return any(vocabulary.is_id(name) and keys.is_unique(table, [name]) for name in table.columns)


def _moves_figures(predictions: Predictions, role: str, values: Array) -> bool:
    task, plain = predictions.task, next(iter(predictions.models.values()))
    if not values.any():
        return False
    change: dict[str, Any] = {role: values}
    if predictions.table.sampled_from:
        change = {"weight": plain.weights.weighted(values)}
    weighted, conditions = replace(plain, **change).take(values > 0), task.conditions(plain, Settings(), None)
    for metric in (m for key, m in task.shown_metrics(plain, conditions).items() if key in task.leading(plain)):
        estimates = (metric.estimate(sample, conditions) for sample in (plain, weighted))
        before, after = (np.array([e.value, e.low, e.high], dtype=float) for e in estimates)
        # More than a quarter of the margin of error, and enough to show on the card.
        visible = 0.001 if metric.unit in ("share", "number") else 0.002 * abs(before[0])
        if (np.abs(after - before) > np.fmax((before[2] - before[1]) / 8, visible)).any():
            return True
    return False
