"""Cells that hold lists or mappings. One value a class, as in "[0.1 0.9]", gives a column a class.

Steps give a row a step.
"""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...language import Message, listed
from ...settings import Reading
from ...stats.estimate import Array
from .. import vocabulary
from . import limits
from .table import Table, as_text, distinct_names

_PRINTED = r"(?s)^[\w.]*\(?\[+\s*([-+0-9.][-+0-9.eE,;\s]*[0-9.]|[0-9])\s*\][^\[]*$"
_KEY, _ENTRY = ".+?", r"""\s*['"]?{}['"]?\s*:\s*(?:np\.\w+\()?(?P<number>[-+]?[0-9.][-+0-9.eE]*)"""
_CHANCE = r"^(0?\.\d+|[01](\.0*)?|[\d.]+[eE]-\d+)$"
_FEW_COLUMNS = 3


def expanded(table: Table, reading: Reading) -> Table:
    chosen = {vocabulary.words(name.partition("[")[0]) for name in (*reading.actual, *reading.predicted)}
    meant = [name for name in table.columns if vocabulary.has_role(name) or vocabulary.words(name) in chosen]
    tried = table.columns if len(table.columns) <= _FEW_COLUMNS else meant
    if mappings := {name: parts for name in meant if (parts := _by_key(table, name))}:
        each = (mappings.get(name, {name: column}) for name, column in table.columns.items())
        return replace(table, columns={name: column for part in each for name, column in part.items()})
    lists = {name: found for name in tried if (found := _as_lists(table, name)) is not None}
    if steps := _steps(table, lists):  # sets of labels differ in length between the two sides somewhere
        return _by_step(table, steps)
    sets = {name: table.text(name) for name, each in lists.items() if _holds_labels(each)}
    table, lists = replace(table, columns=table.columns | sets), {n: each for n, each in lists.items() if n not in sets}
    columns: dict[str, pa.ChunkedArray] = {}
    for name, column in table.columns.items():
        is_needed = name in meant and (len(meant) <= 2 or vocabulary.words(name) in chosen)
        columns |= (name in lists and _by_class(table, name, lists[name], is_needed=is_needed)) or {name: column}
    return replace(table, columns=columns)


def _by_key(table: Table, name: str) -> dict[str, pa.ChunkedArray]:
    """Cells such as {"spam": 0.9, "ham": 0.1} give the columns that they would in JSON Lines."""
    if not re.match(r"\{" + _ENTRY.format(_KEY), next((cell for cell in table.probe(name) if cell != "{}"), "")[:1000]):
        return {}
    entries = pc.list_flatten(pc.split_pattern_regex(table.text(name), r":\s*(np\.|null|None|[-+.\d])[^,:]*(,|$)"))
    keys = [key for key in pc.utf8_trim(entries, "{}'\" \n").unique().to_pylist() if key]
    limits.check_classes(len(keys))
    limits.check_cells(len(table) * len(keys), table.text(name).nbytes)
    found = (pc.extract_regex(table.text(name), "[{,]" + _ENTRY.format(re.escape(key))) for key in keys)
    columns = {f"{name}.{key}": pc.struct_field(each, "number") for key, each in zip(keys, found, strict=True)}
    if not all(pc.all(pc.match_substring_regex(each, _CHANCE)).as_py() for each in columns.values()):
        return columns
    is_filled = pc.starts_with(table.text(name), "{")  # a list of the likeliest leaves out those near 0
    return {own: pc.if_else(is_filled, each.fill_null("0"), None) for own, each in columns.items()}


def _holds_labels(lists: pa.ChunkedArray) -> bool:
    """Words or codes, of which rows have more or fewer."""
    head = lists[:1000]
    cells = pc.list_flatten(head).cast(pa.string())
    are_amounts = pc.any(pc.match_substring_regex(cells, r"^-?\d*\.\d")).as_py()
    return not are_amounts and (
        len(set(_lengths(head.drop_null()))) > 1 or not pc.all(pc.match_substring_regex(cells, r"^-?\d+\.?$")).as_py()
    )


def holds_lists(table: Table, name: str) -> bool:
    return name in table.columns and _as_lists(table.excerpt(), name) is not None


def _lengths(lists: pa.ChunkedArray) -> Array:
    return pc.list_value_length(lists).fill_null(0).to_numpy()


def _by_class(table: Table, name: str, lists: pa.ChunkedArray, *, is_needed: bool) -> dict[str, pa.ChunkedArray]:
    """Empty for lists that are something else, and that nothing needs."""
    lengths = _lengths(lists)
    size = int(lengths.max())
    odd = np.flatnonzero((lengths != size) & (lengths > 0))
    if not is_needed and (len(odd) or size > limits.MOST_CLASSES):
        return {}
    if len(odd):
        cell = table.cell(name, int(odd[0]))
        raise InputError("uneven_lists", "{cell} does not have {size} values, as other rows do.", cell=cell, size=size)
    limits.check_shape(len(table), size)
    limits.check_cells(len(table) * size, int(lengths.sum()))
    lists = pc.if_else(pa.array(lengths > 0), lists, None)
    return {f"{name}[{place}]" if size > 1 else name: pc.list_element(lists, place) for place in range(size)}


def _steps(table: Table, lists: dict[str, pa.ChunkedArray]) -> dict[str, pa.ChunkedArray]:
    """Lists that run side by side, where no plain column holds the actual value. Flags and chances are by class."""
    found = {name: each for name, each in lists.items() if not vocabulary.has(name, "probability")}
    if len(found) < 2 or any(vocabulary.has(name, "actual", "target") for name in table.columns if name not in lists):
        return {}
    first = next((name for name in found if not vocabulary.has(name, "predicted", "score")), None)
    if first is None or _holds_flags(found[first]):
        return {}
    steps = _lengths(found[first])
    found = {n: each for n, each in found.items() if ((own := _lengths(each)) == steps)[(own > 0) & (steps > 0)].all()}
    return found if len(found) > 1 and _lengths(found[first]).max() > 1 else {}


def _holds_flags(lists: pa.ChunkedArray) -> bool:
    with suppress(pa.ArrowException):
        return set(pc.list_flatten(lists[:1000]).cast(pa.float64()).unique().to_pylist()) <= {0, 1}
    return False


def _flattened(lists: pa.ChunkedArray, rows: Array) -> pa.ChunkedArray:
    """A value for each step, whose row is in `rows`. A blank list gives blank steps."""
    is_filled = (_lengths(lists) > 0)[rows]
    return pc.list_flatten(lists).take(pa.array(np.cumsum(is_filled) - 1, mask=~is_filled))


def _by_step(table: Table, steps: dict[str, pa.ChunkedArray]) -> Table:
    lengths, others = (
        np.max([_lengths(each) for each in steps.values()], axis=0),
        [name for name in table.columns if name not in steps],
    )
    limits.check_shape(int(lengths.sum()), len(table.columns))
    rows = np.repeat(np.arange(len(table)), lengths)
    repeated = table.take(rows, [])
    # As dictionaries, a long text is not copied for each step.
    kept = {
        name: pa.chunked_array(
            [as_text(table.columns[name]).cast(pa.string()).dictionary_encode().combine_chunks().take(rows)]
        )
        for name in others
    }
    added = repeated.row_numbers, np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows] + 1
    names = distinct_names([*table.columns, "row", "horizon"])[-2:]
    columns = {name: _flattened(steps[name], rows) if name in steps else kept[name] for name in table.columns}
    columns |= {name: pa.chunked_array([values]) for name, values in zip(names, added, strict=True)}
    note = Message("Each step of the lists in {names} counts as a row.", names=listed(steps))
    return replace(repeated, columns=columns).noted(note)


def _as_lists(table: Table, name: str) -> pa.ChunkedArray | None:
    column = table.columns[name]
    if pa.types.is_struct(column.type) and column.type.get_field_index("values") >= 0:  # Spark's vectors
        column = pc.struct_field(column, "values")
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type) or pa.types.is_fixed_size_list(column.type):
        return (
            column if pc.max(pc.list_value_length(column)).as_py() and not column.type.value_type.num_fields else None
        )
    first = re.match(_PRINTED, table.probe(name)[0][:100_000]) if table.probe(name) else None
    if not first or len(re.split(r"[,;\s]+", first[1])) < 2:
        return None
    texts = pc.utf8_trim_whitespace(table.text(name))
    texts = pc.if_else(pc.is_in(pc.utf8_lower(texts), pa.array(vocabulary.VALUES["gap"], texts.type)), None, texts)
    return pc.split_pattern_regex(pc.replace_substring_regex(texts, _PRINTED, r"\1"), r"[,;\s]+")
