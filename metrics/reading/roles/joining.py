"""Actual values from a second file, matched to the predictions by id."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, Option, ask
from ...language import Message, listed
from ...stats.estimate import Array
from .. import vocabulary
from ..tables.table import Table
from ..vocabulary import ACTUAL_MARK, PREDICTED_MARK
from . import prediction_columns


def key_codes(tables: list[Table], columns: list[list[str]]) -> list[Array]:
    """For each table, a number for each row's key that is the same in all of them; -1 if the key is blank."""
    keys = [pc.binary_join_element_wise(*map(t.ids, names), "\x1f") for t, names in zip(tables, columns, strict=True)]
    together = pa.chunked_array([chunk for key in keys for chunk in key.chunks], pa.string())
    codes = together.dictionary_encode().combine_chunks().indices.fill_null(-1).to_numpy()
    return np.split(codes, np.cumsum([len(table) for table in tables])[:-1])


def join(predictions: Table, actuals: Table, chosen_id: str | None) -> tuple[Table, list[str]]:
    """The joined table, and its columns that came from the actuals. Unmatched rows stay, to be counted as skipped."""
    pairs = _key_columns(predictions, actuals, chosen_id)
    left, right = key_codes([predictions, actuals], [list(pairs), list(pairs.values())])
    place = np.full(max(left.max(), right.max()) + 2, -1)
    place[right[::-1]] = np.arange(len(right))[::-1]
    place[-1] = -1
    repeats = np.flatnonzero((place[right] != np.arange(len(right))) & (right >= 0))
    _refuse_conflicts(actuals, repeats, place[right[repeats]], next(iter(pairs.values())))
    matches = place[left]
    if (matches < 0).all():
        raise InputError(
            "no_matching_ids",
            "The two files have no id in common in {names}. Check them, or choose another {id_option}.",
            names=listed(pairs),
            id_option=Option("id"),
        )
    unused = np.ones(len(right), dtype=bool)
    unused[matches[matches >= 0]] = unused[repeats] = False
    extra = np.flatnonzero(unused)
    from_right = np.append(matches, extra)
    columns, theirs = _side_by_side(predictions, actuals, pairs, from_right)
    matched = (matches >= 0).sum()
    notes = [Message("Joined the two files on {key}: {count:,} rows match.", key=listed(pairs), count=matched)]
    if len(repeats):
        notes.append(
            Message("The file of actual values has {count:,} duplicate rows; each counts once.", count=len(repeats))
        )
    if twice := int((left >= 0).sum() - len(np.unique(left[left >= 0]))):
        notes.append(Message("The predictions have {count:,} duplicate ids; every such row is used.", count=twice))
    is_extra = np.arange(len(from_right)) >= len(left)
    unmatched = {
        Message("unmatched id: no actual value for it"): from_right < 0,
        Message("unmatched id in the file of actual values: no prediction for it"): is_extra,
    }
    row_numbers = np.append(predictions.row_numbers, actuals.row_numbers[extra])
    disputed = frozenset(
        name for name in theirs if name in predictions.columns and _disagree(predictions, actuals, name, matches)
    )
    joined = replace(predictions, columns=columns, row_numbers=row_numbers, unmatched=unmatched, disputed=disputed)
    return joined.noted(*actuals.notes, *notes), theirs


def _disagree(predictions: Table, actuals: Table, name: str, matches: Array) -> bool:
    """Whether a column of numbers that both files have differs on matched rows."""
    try:
        if not (name in actuals.columns and predictions.is_numeric(name)):
            return False
        own, theirs = predictions.numbers(name)[matches >= 0], actuals.numbers(name)[matches[matches >= 0]]
    except InputError:
        return False
    return not np.allclose(own, theirs, rtol=1e-6, atol=0, equal_nan=True)


def _side_by_side(
    predictions: Table, actuals: Table, keys: dict[str, str], from_right: Array
) -> tuple[dict[str, pa.ChunkedArray], list[str]]:
    """A column that both files have is kept once, unless it is the prediction in one and the actual in the other."""
    padding = len(from_right) - len(predictions)
    columns = {n: pa.chunked_array([*c.chunks, pa.nulls(padding, c.type)]) for n, c in predictions.columns.items()}
    twins = {vocabulary.words(name): name for name in predictions.columns}
    their_names = {vocabulary.words(name) for name in actuals.columns}
    is_named = any(vocabulary.words(n) not in their_names for ns in prediction_columns.named(predictions) for n in ns)
    matched, theirs = pa.array(np.flatnonzero(from_right[: len(predictions)] >= 0)), []
    for name, column in actuals.columns.items():
        twin = twins.get(vocabulary.words(name))
        if name in keys.values() or (twin and vocabulary.is_named(name, "index") and actuals.is_index(name)):
            continue
        joined = column.take(pa.array(from_right, mask=from_right < 0))
        if twin:
            own = columns.pop(twin)
            is_copy = len(actuals.columns) > len(keys) + 1 and own.take(matched).equals(joined.take(matched))
            if not (is_named or is_copy):
                columns[twin + PREDICTED_MARK], name = own, name + ACTUAL_MARK
        columns[name] = joined
        theirs.append(name)
    return columns, theirs


def _key_columns(predictions: Table, actuals: Table, chosen: str | None) -> dict[str, str]:
    """Each key column of the predictions, with its name in the actuals."""
    theirs = {vocabulary.words(name): name for name in actuals.columns}
    shared = {name: theirs[vocabulary.words(name)] for name in predictions.columns if vocabulary.words(name) in theirs}
    if chosen:
        return dict(zip(predictions.find_key(chosen), actuals.find_key(chosen), strict=True))
    ids = {name: other for name, other in shared.items() if vocabulary.is_id(name)}
    dated = {name: other for name, other in shared.items() if predictions.is_date(name)}
    if ids or dated:
        described = {n: o for n, o in shared.items() if not predictions.is_numeric(n) or vocabulary.has(n, "code")}
        described = {n: o for n, o in described.items() if not vocabulary.has_role(n) and dated}
        keys = (
            key for key in (ids, ids | dated, ids | dated | described) if key and is_unique(actuals, list(key.values()))
        )
        return next(keys, ids | dated)
    # Two files' own row numbers match whether or not their rows do, so they are a key only if the user says so.
    unique = {n: o for n, o in shared.items() if not vocabulary.is_named(n, "index") and is_unique(actuals, [o])}
    if len(unique) == 1 and (len(shared) == 1 or not predictions.is_numeric(next(iter(unique)))):
        return unique
    if not shared:
        raise InputError(
            "no_shared_column",
            "The two files have no column in common. Give both an id column of the same name ({id_option}).",
            id_option=Option("id"),
        )
    raise ask("which_id", "Which column identifies a case in both files?", "id", shared)


def is_unique(table: Table, columns: list[str]) -> bool:
    codes = key_codes([table], [columns])[0]
    return bool(codes.max() + 1 == (codes >= 0).sum())


def _refuse_conflicts(actuals: Table, repeats: Array, firsts: Array, key: str) -> None:
    for name in actuals.columns if len(repeats) else ():
        later, first = (actuals.text(name).take(rows).fill_null("") for rows in (repeats, firsts))
        if not vocabulary.is_named(name, "index") and (at := pc.index(pc.equal(later, first), False).as_py()) >= 0:
            raise InputError(
                "conflicting_ids",
                "The file of actual values has duplicate ids that disagree. {cell} is also in row {row:,}, with "
                'another "{name}". Keep one row for each id.',
                cell=actuals.cell(key, int(repeats[at])),
                row=actuals.row_numbers[firsts[at]],
                name=name,
            )
