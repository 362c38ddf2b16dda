"""The columns that tell the same case in two tables: unique, and with values that match."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, Option, ask
from ...language import N_
from ...stats.estimate import Array
from .. import vocabulary
from ..tables.table import Table

Key = dict[str, str]
"""Each of its columns in the first table, with its name in the second."""
_NEARLY_UNIQUE = 0.9
"""An id with a few repeats is still the id, and the repeats are reported."""
_MOST_TRIED = 6


def codes(tables: list[Table], columns: list[list[str]]) -> list[Array]:
    """For each table, a number for each row's key that is the same in all of them; -1 if the key is blank."""
    keys = [pc.binary_join_element_wise(*map(t.ids, names), "\x1f") for t, names in zip(tables, columns, strict=True)]
    together = pa.chunked_array([chunk for key in keys for chunk in key.chunks], pa.string())
    found = together.dictionary_encode().combine_chunks().indices.fill_null(-1).to_numpy()
    return np.split(found, np.cumsum([len(table) for table in tables])[:-1])


def is_unique(table: Table, columns: list[str]) -> bool:
    own = codes([table], [columns])[0]
    return bool(own.max() + 1 == (own >= 0).sum())


def shared(first: Table, second: Table) -> Key:
    theirs = {vocabulary.words(name): name for name in second.columns}
    return {name: theirs[vocabulary.words(name)] for name in first.columns if vocabulary.words(name) in theirs}


def find(first: Table, second: Table, besides: str | None = None) -> tuple[Key, list[Array]] | None:
    """A key that is unique in the second table, with its codes. Failing that, the nearest, so that its fault shows."""
    nearest = None
    for key in _candidates(first, second, besides):
        left, right = codes([first, second], [list(key), list(key.values())])
        theirs = np.bincount(right + 1, minlength=max(left.max(), right.max()) + 2)[1:]
        distinct, is_id = np.count_nonzero(theirs), any(map(vocabulary.is_id, key))
        matched = np.count_nonzero(theirs[left[left >= 0]]) / min(len(left), len(right))
        if distinct == theirs.sum() and matched >= (1e-9 if is_id or len(key) > 1 else 0.5):
            return key, [left, right]
        if distinct >= _NEARLY_UNIQUE * theirs.sum() and (is_id or (len(key) == 1 and matched >= 0.5)):
            nearest = nearest or (key, [left, right])
    return nearest


def _candidates(first: Table, second: Table, besides: str | None) -> Iterator[Key]:
    """The likeliest first. Two files' own row numbers match whether or not their rows do, so they are none."""
    common = {name: other for name, other in shared(first, second).items() if name != besides}
    usable = {n: o for n, o in common.items() if not (vocabulary.has_role(n) or first.has_decimals(n))}
    usable = {n: o for n, o in usable.items() if not vocabulary.is_named(n, "index")}
    ids = {name: other for name, other in common.items() if vocabulary.is_id(name) and name in usable}
    dated = {name: other for name, other in usable.items() if first.is_date(name)}
    described = {n: o for n, o in usable.items() if not first.is_numeric(n) or vocabulary.has(n, "code", "period")}
    singles = [{n: o} for n, o in usable.items() if _varies(second, o)][:_MOST_TRIED]
    own, theirs = (
        [n for n in table.columns if n not in known and _varies(table, n) and _is_label(table, n)][:3]
        for table, known in ((first, common), (second, common.values()))
    )
    tried: list[Key] = []
    for key in (ids, ids | dated, *singles, ids | dated | described, usable, *({n: o} for n in own for o in theirs)):
        key = key | described if key and key.keys() <= dated.keys() else key  # one day holds many cases
        if key and key not in tried:
            tried.append(key)
            yield key


def _varies(table: Table, name: str) -> bool:
    return len(set(table.probe(name))) >= 0.5 * len(table.probe(name)) > 0


def _is_label(table: Table, name: str) -> bool:
    """Fit to be matched with a column of another name. Mere numbers could match by chance."""
    is_text = not table.is_numeric(name) and not vocabulary.has_role(name)
    cells = table.probe(name)
    is_numbered = not vocabulary.has_role(name) and all(cell.isdecimal() and len(cell) > 3 for cell in cells)
    return is_text or is_numbered or (vocabulary.is_id(name) and cells[:2] not in (["0", "1"], ["1", "2"]))


def for_join(first: Table, second: Table, chosen: str | None) -> tuple[Key, list[Array]]:
    if chosen:
        try:
            key = dict(zip(first.find_key(chosen), second.find_key(chosen), strict=True))
        except InputError:
            if chosen not in (*first.columns, *second.columns):
                raise
            if (found := find(first, second)) and any(chosen in pair for pair in found[0].items()):
                return found
            template = N_('Only one of the two files has a column "{name}". Which column identifies a case in both?')
            raise ask("which_id", template, "id", shared(first, second), name=chosen) from None
        return key, codes([first, second], [list(key), list(key.values())])
    if found := find(first, second):
        return found
    if not (common := shared(first, second)):
        raise InputError(
            "no_shared_column",
            "The two files have no column in common. Give both an id column of the same name ({id_option}).",
            id_option=Option("id"),
        )
    raise ask("which_id", "Which column identifies a case in both files?", "id", common)


def refuse_padding(first: Table, second: Table, key: Key, unmatched: Array) -> None:
    """A spreadsheet drops the zeros of 0001. Whether that is the same case as 1 is for the user to say."""
    for name, other in key.items() if len(unmatched) else ():
        own, theirs = first.rows_at(unmatched[:200]).ids(name), second.ids(other)
        is_alike = pc.is_in(pc.utf8_ltrim(own, "0"), pc.utf8_ltrim(theirs, "0").combine_chunks())
        is_alike = pc.and_(pc.and_not(is_alike, pc.is_in(own, theirs.combine_chunks())), own.is_valid())
        if (at := pc.index(is_alike, True).as_py()) >= 0:
            raise InputError(
                "padded_ids",
                "{cell} is in the other file only with another number of leading zeros. Write the ids alike in both.",
                cell=first.cell(name, int(unmatched[at])),
            )
