"""Cells that hold one probability for each class, such as "[0.1 0.9]", become one column a class."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from .. import vocabulary
from . import limits
from .table import Table

_PRINTED = r"(?s)^[\w.]*\(?\[+\s*([-+0-9.eE,;\s]*?)\s*\]+.*$"


def expanded(table: Table) -> Table:
    columns = {}
    for name, column in table.columns.items():
        lists = _as_lists(table, name) if vocabulary.has_role(name) or len(table.columns) <= 3 else None
        if lists is None:
            columns[name] = column
            continue
        lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
        size = int(lengths.max())
        limits.check_shape(len(table), size)
        if len(odd := np.flatnonzero((lengths != size) & (lengths > 0))):
            raise InputError(
                "uneven_lists",
                "{cell} does not have {size} values, as other rows do.",
                cell=table.cell(name, int(odd[0])),
                size=size,
            )
        lists = pc.if_else(pa.array(lengths > 0), lists, None)
        columns |= {f"{name}[{place}]" if size > 1 else name: pc.list_element(lists, place) for place in range(size)}
    return replace(table, columns=columns)


def _as_lists(table: Table, name: str) -> pa.ChunkedArray | None:
    column = table.columns[name]
    if pa.types.is_struct(column.type) and column.type.get_field_index("values") >= 0:  # Spark's vectors
        column = pc.struct_field(column, "values")
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type) or pa.types.is_fixed_size_list(column.type):
        return column if pc.max(pc.list_value_length(column)).as_py() else None
    first = re.match(_PRINTED, table.probe(name)[0]) if table.probe(name) else None
    if not first or len(re.split(r"[,;\s]+", first[1])) < 2:
        return None
    texts = pc.utf8_trim_whitespace(table.text(name))
    texts = pc.if_else(pc.is_in(pc.utf8_lower(texts), pa.array(vocabulary.VALUES["gap"], texts.type)), None, texts)
    return pc.split_pattern_regex(pc.replace_substring_regex(texts, _PRINTED, r"\1"), r"[,;\s]+")
