"""One table saved as many files, as Spark, Dask and Hive write it."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from ...errors import InputError
from ...language import N_, Message
from . import limits
from .table import Table, as_text


class Parts(dict[str, bytes]):
    """The files' contents, by their paths within the folder."""

    @property
    def size(self) -> int:
        return sum(map(len, self.values()))


def holds_data(path: str) -> bool:
    """Not so _SUCCESS, a checksum, or what macOS adds."""
    return not any(step.startswith((".", "_")) for step in PurePosixPath(path).parts)


def is_part(path: str) -> bool:
    """By a name that a program gave it, or by a folder such as region=North."""
    place = PurePosixPath(path)
    return bool(re.match(r"part[-._]\d|\d{5,}_\d|[0-9a-f]{32}|data_\d+\.parquet", place.name)) or "=" in str(
        place.parent
    )


def together(tables: dict[str, Table]) -> Table:
    """A folder such as region=North is a column."""
    if not tables:
        raise InputError("no_rows", "The folder is empty: it has no rows.")
    first, pieces = next(iter(tables.values())), dict[str, list[pa.ChunkedArray]]()
    rows = sum(map(len, tables.values()))
    limits.check_shape(rows, len(first.columns))
    for path, table in tables.items():
        folders = (step.partition("=") for step in PurePosixPath(path).parts[:-1] if "=" in step)
        own = {unquote(name): pa.chunked_array([pa.repeat(unquote(value), len(table))]) for name, _, value in folders}
        own |= table.columns
        if pieces and own.keys() != pieces.keys():
            template = N_('"{part}" and "{first}" differ in columns, so they are not one table. Choose one file.')
            raise InputError("parts_differ", template, part=path, first=next(iter(tables)))
        for name, column in own.items():
            pieces.setdefault(name, []).append(column)
    columns = {}
    for name, each in pieces.items():
        alike = each if len({piece.type for piece in each}) == 1 else [as_text(p).cast(pa.large_string()) for p in each]
        columns[name] = pa.chunked_array([chunk for piece in alike for chunk in piece.chunks], alike[0].type)
    note = Message("Read {count:,} parts as one table. Rows are numbered through them.", count=len(tables))
    return replace(first, columns=columns, row_numbers=np.arange(1, rows + 1)).noted(note)
