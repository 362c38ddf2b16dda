"""Actual values from a second file, matched to the predictions by id."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, ask
from ...language import N_, Message, listed
from ...stats.estimate import Array
from .. import vocabulary
from ..tables.table import Table, as_text, is_typed_number
from ..vocabulary import ACTUAL_MARK, PREDICTED_MARK
from . import keys, names


def join(predictions: Table, actuals: Table, chosen_id: str | None) -> tuple[Table, list[str]]:
    """The joined table, and its columns that came from the actuals. Unmatched rows stay, to be counted as skipped."""
    pairs, (left, right) = keys.for_join(predictions, actuals, chosen_id)
    place = np.full(max(left.max(), right.max()) + 2, -1)
    place[right[::-1]] = np.arange(len(right))[::-1]
    place[-1] = -1
    repeats = np.flatnonzero((place[right] != np.arange(len(right))) & (right >= 0))
    _refuse_conflicts(actuals, repeats, place[right[repeats]], next(iter(pairs.values())))
    matches = place[left]
    keys.refuse_padding(predictions, actuals, pairs, np.flatnonzero(matches < 0))
    if (matches < 0).all():
        template = N_("The two files have no id in common in {names}. Check them, or choose another column.")
        raise ask("no_matching_ids", template, "id", keys.shared(predictions, actuals), names=listed(pairs))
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
    joined = replace(
        predictions, columns=columns, row_numbers=row_numbers, unmatched=unmatched, disputed=disputed, key=tuple(pairs)
    )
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
    predictions: Table, actuals: Table, key: keys.Key, from_right: Array
) -> tuple[dict[str, pa.ChunkedArray], list[str]]:
    """A column that both files have is kept once, unless it is the prediction in one and the actual in the other."""
    columns = predictions.padded(actuals.take(from_right[len(predictions) :], [])).columns
    twins = {vocabulary.words(name): name for name in predictions.columns}
    their_names = {vocabulary.words(name) for name in actuals.columns}
    is_named = any(vocabulary.words(n) not in their_names and names.as_prediction(n) for n in predictions.columns)
    matched, theirs = pa.array(np.flatnonzero(from_right[: len(predictions)] >= 0)), []
    for name, column in actuals.columns.items():
        twin = twins.get(vocabulary.words(name))
        if twin and name not in key.values() and vocabulary.is_named(name, "index") and actuals.is_index(name):
            continue
        joined = column.take(pa.array(from_right, mask=from_right < 0))
        if name in key.values():
            own = next(own for own, other in key.items() if other == name)
            columns[own] = _filled(columns[own], joined)
            continue
        if twin:
            mine = columns.pop(twin)
            is_same = as_text(mine.take(matched)).equals(as_text(joined.take(matched)))
            is_label = not is_same and vocabulary.has(name, "target")  # Hugging Face calls its prediction "label"
            if is_label or not (is_named or (is_same and len(actuals.columns) > len(key) + 1)):
                columns[twin + PREDICTED_MARK], name = mine, name + ACTUAL_MARK
            elif not vocabulary.has_role(name):
                joined = _filled(joined, mine)
        columns[name] = joined
        theirs.append(name)
    return columns, theirs


def _filled(first: pa.ChunkedArray, second: pa.ChunkedArray) -> pa.ChunkedArray:
    """So that an unmatched row still has what its own file says of it."""
    if not first.null_count:
        return first
    return pc.coalesce(
        *(
            (first, second)
            if first.type == second.type and is_typed_number(first)
            else (as_text(c).cast(pa.string()) for c in (first, second))
        )
    )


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
