"""Opening a source, whatever it is packed in. Formats are told by their content, not their name."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ...errors import InputError
from ...language import Message, listed
from ...settings import Reading
from .. import vocabulary
from . import delimited, excel, frames, layout, limits, parts, vectors
from .source import Source
from .table import Table, distinct_names

_CHUNK = 1 << 24


def open_table(source: Source, reading: Reading) -> Table:
    try:
        if isinstance(source.content, bytes):
            limits.check_size(len(source.content))
            table = _from_bytes(source.content, reading)
        elif isinstance(source.content, parts.Parts):
            table = _from_parts(source.content, reading)
        else:
            limits.check_shape(*source.content.shape)
            table = replace(_typed(frames.arrow_columns(source.content)), sampled_from=source.sampled_from)
    except (InputError, MemoryError):  # the next clause would take these too
        raise
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, ValueError, pa.ArrowException) as error:
        raise InputError(
            "damaged_file", "The file is damaged or cut short ({cause}). Export it again.", cause=str(error)[:120]
        ) from None
    limits.check_shape(len(table), len(table.columns))
    if len(table) > 2_000_000:
        for name, column in table.columns.items():
            if column.type == pa.float64() or pa.types.is_dictionary(column.type):  # so that parsing needs no copy
                table.columns[name] = pa.chunked_array([column.combine_chunks()])
        pa.default_memory_pool().release_unused()
    return vectors.expanded(_with_seconds(replace(table, decimal=reading.decimal)), reading)


def _from_bytes(data: bytes, reading: Reading, *, packed: bool = False) -> Table:
    if not data:
        raise InputError("no_rows", "The file is empty: it has no rows.")
    if data.startswith(b"\x1f\x8b") and not packed:
        return _from_bytes(_gunzipped(data), reading, packed=True)
    if data.startswith(b"PK\x03\x04") and not packed and (table := _from_archive(data, reading)):
        return table
    if data.startswith(excel.SIGNATURES):
        return layout.trimmed(replace(excel.read(data, reading.sheet), decimal=reading.decimal))
    if data.startswith(b"PAR1"):
        from . import parquet

        return _typed(parquet.columns(data))
    text, encoding = delimited.as_utf8(data, reading.encoding)
    if re.match(rb'\s*((```|//|#)[^\n]*\s*)?(\[\s*)?\{\s*"', text[:10_000]):
        from . import json_lines

        return _typed(json_lines.columns(text))
    table = layout.trimmed(replace(delimited.read(text), decimal=reading.decimal, encoding=encoding), text)
    return (
        table if encoding == "utf-8" else table.noted(Message("The text is encoded in {encoding}.", encoding=encoding))
    )


def _from_archive(data: bytes, reading: Reading) -> Table | None:
    """None for a workbook."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()), len(data))
        if {"[Content_Types].xml", "content.xml", "xl/workbook.xml"} & set(archive.namelist()):
            return None
        names = [name for name in archive.namelist() if not name.endswith("/") and parts.holds_data(name)]
        if len(names) == 1:
            return _from_bytes(archive.read(names[0]), reading, packed=True)
        if not names or not all(map(parts.is_part, names)):
            raise InputError(
                "several_files", "The archive holds {names}. Unpack it, and choose one file.", names=listed(names)
            )
        return _from_parts(parts.Parts({name: archive.read(name) for name in names}), reading, packed=True)


def _from_parts(files: parts.Parts, reading: Reading, *, packed: bool = False) -> Table:
    tables, size = {}, 0
    for name, data in sorted(files.items()):
        try:
            tables[name] = _from_bytes(data, reading, packed=packed)
            limits.check_unpacked(size := size + sum(c.nbytes for c in tables[name].columns.values()), 4 * files.size)
        except InputError as error:
            if error.code != "no_rows":  # Spark writes a part for an empty partition too
                error.source = name
                raise
    return parts.together(tables)


def _gunzipped(data: bytes) -> bytes:
    """Large contents are measured first, so that one past the limit is refused without being held."""
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        start = file.read(8 * _CHUNK)
        size = len(start)
        while chunk := file.read(_CHUNK):
            limits.check_unpacked(size := size + len(chunk), len(data))
        if size == len(start):
            return start
        file.seek(0)
        return file.read(size)


def _typed(named: Iterable[tuple[str, pa.ChunkedArray]]) -> Table:
    pairs = list(named)
    if not pairs or not len(pairs[0][1]):
        raise InputError("no_rows", "The data is empty: it has no rows.")
    names, columns = zip(*pairs, strict=True)
    return Table(
        dict(zip(distinct_names(names), map(frames.plain, columns), strict=True)), np.arange(1, len(columns[0]) + 1)
    )


def _with_seconds(table: Table) -> Table:
    """Text such as 10:24:00 may as well be the time of day, unless its column is an actual value or a prediction."""
    names = [
        n
        for n, column in table.columns.items()
        if pa.types.is_duration(column.type) or not vocabulary.has(n, "date") or vocabulary.has_role(n)
    ]
    found = {name: seconds for name in names if (seconds := frames.in_seconds(table.columns[name])) is not None}
    note = Message("The durations in {names} were read as seconds.", names=listed(found))
    return replace(table, columns=table.columns | found).noted(note) if found else table
