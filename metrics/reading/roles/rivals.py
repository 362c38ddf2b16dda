"""Models from separate files, or from the parts of a long file, lined up on the same cases."""

from dataclasses import replace
from itertools import chain

import numpy as np

from ...errors import InputError, Option
from ...language import N_, Message
from ...settings import Reading
from ...stats.estimate import Array
from ...tasks.sample import Sample
from .. import vocabulary
from ..predictions import Predictions
from . import keys


def one_output_at_a_time() -> InputError:
    template = N_("Models are compared on one output at a time. Choose it with {actual}.")
    return InputError("models_differ", template, actual=Option("actual"))


def aligned(parts: dict[str, Predictions], reading: Reading, today: str | None) -> Predictions:
    """The first part, with every part's models. Cases that some part lacks are skipped, unless that is `today`."""
    parts = {name: parts[name].with_shared_rows() for name in sorted(parts, key=lambda name: name == today)}
    first_name, first = next(iter(parts.items()))
    for name, part in parts.items():
        if part.has_outputs:
            raise one_output_at_a_time()
        if (part.task, (part.positive or "").casefold()) != (first.task, (first.positive or "").casefold()):
            raise InputError(
                "models_differ",
                '"{name}" and "{first_name}" differ in task or positive class. Set {task_option} and '
                "{positive_option}.",
                name=name,
                first_name=first_name,
                task_option=Option("task"),
                positive_option=Option("positive"),
            )
        if (part.weight_column, part.count_column).count(None) < (first.weight_column, first.count_column).count(None):
            raise InputError(
                "models_differ",
                '"{name}" has weights or counts, but "{first_name}" has none. Put the weighted file first.',
                name=name,
                first_name=first_name,
            )
        if part.count_column and not reading.id and not any(map(vocabulary.is_id, part.table.columns)):
            raise InputError(
                "unmatched_models",
                "Tables of counts do not say which cases are the same, so their models cannot be compared. Evaluate"
                " one at a time, or count the combinations of both models' predictions in one table.",
            )
    cases, note = _keys(parts, reading)
    places = {}
    for (name, part), codes in zip(parts.items(), cases, strict=True):
        lookup = np.full(max(int(own.max()) for own in cases) + 1, -1)
        lookup[codes[part.used]] = np.arange(len(part.positions))
        places[name] = lookup[cases[0]]
    lacks = {name: {Message('no prediction from "{name}"', name=name): found < 0} for name, found in places.items()}
    lead = first.without({why: rows for name in parts if name != today for why, rows in lacks[name].items()})
    if not all((found[lead.used] >= 0).any() for found in places.values()):
        raise InputError("no_shared_cases", "The models have no cases in common, so they cannot be compared.")
    reference = next(iter(lead.models.values()))
    models, actual_columns, predicted_columns = {}, {}, {}
    own_gaps: dict[str, dict[Message, Array]] = {}
    for name, part in parts.items():
        for column, sample in part.models.items():
            title = name if len(part.models) == 1 else f"{name}: {column}"
            own, has_one = sample.take(places[name][lead.used]), places[name][lead.used] >= 0
            own_gaps |= {} if has_one.all() else {title: lacks[name]}
            models[title] = replace(own.in_classes_of(reference), weight=reference.weight, count=reference.count)
            actual_columns[title] = next(iter(first.actual_columns.values()))
            predicted_columns[title] = part.predicted_columns[column]
            if (differs := _differs(own, reference) & has_one).any():
                row = lead.table.row_numbers[lead.positions[differs.argmax()]]
                raise InputError(
                    "actuals_differ",
                    '"{name}" and "{first_name}" have different actual values or weights for the case in row {row:,}.'
                    " Models are "
                    "compared on the same cases: give them an id column ({id_option}), or evaluate one at a time.",
                    name=name,
                    first_name=first_name,
                    row=row,
                    id_option=Option("id"),
                )
    lead, notes, seen = replace(lead, own_gaps=own_gaps), (*lead.notes, note), cases[0]
    for (name, part), codes in zip(parts.items(), cases, strict=True):
        reason = Message('no prediction from "{first}" for a row of "{name}"', first=first_name, name=name)
        is_new = ~np.isin(codes, seen)
        seen, absent = np.append(seen, codes[is_new]), np.flatnonzero(is_new)
        if not (part.weight_column or part.count_column):  # the first file has left out its rows of weight 0
            absent = absent[first.weightless :]
        lead = lead.with_absent(
            reason, part.table.take(absent, [n for n in part.other_columns if n in lead.other_columns])
        )
    lead = replace(
        lead, range_columns={name: ends for name, part in parts.items() for ends in part.range_columns.values()}
    )
    return replace(lead, models=models, actual_columns=actual_columns, predicted_columns=predicted_columns, notes=notes)


def _differs(sample: Sample, reference: Sample) -> Array:
    differs, own, theirs = sample.labelled_actuals != reference.labelled_actuals, sample.weights, reference.weights
    if own.masses is None or theirs.masses is None:
        return differs
    return differs | ~np.isclose(own.masses, theirs.masses, rtol=1e-6, atol=0)


def _keys(parts: dict[str, Predictions], reading: Reading) -> tuple[list[Array], Message]:
    tables = [
        part.table.without([*part.actual_columns.values(), *chain(*part.predicted_columns.values())])
        for part in parts.values()
    ]
    if reading.id:
        columns = [table.find_key(reading.id) for table in tables]
    else:
        found = [keys.find(tables[0], table, besides=reading.model_column) for table in tables[1:]]
        pairs = [each[0] for each in found if each and list(each[0]) == list(found[0][0] if found[0] else ())]
        columns = [list(pairs[0]), *(list(key.values()) for key in pairs)] if len(pairs) == len(found) else []
    codes = keys.codes(tables, columns) if columns else []
    if codes and all(own.min() >= 0 and np.bincount(own).max() == 1 for own in codes):
        return codes, Message("The models' rows were matched on {key}.", key=", ".join(columns[0]))
    if len({len(table) for table in tables}) > 1:
        raise InputError(
            "unmatched_models",
            "The models have different numbers of rows and no unique id to match them on. Add one ({id_option}).",
            id_option=Option("id"),
        )
    return [np.arange(len(table)) for table in tables], Message("The models' rows were matched by their order.")
