"""Opening a source, whatever it is packed in. Formats are told by their content, not their name."""

import gzip
import io
import json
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
from . import delimited, excel, frames, layout, limits, vectors
from .source import Source
from .table import Table, distinct_names

_CHUNK = 1 << 24


def open_table(source: Source, reading: Reading) -> Table:
    if isinstance(source.content, bytes):
        limits.check_size(len(source.content))
        table = _from_bytes(source.content, reading)
    else:
        limits.check_shape(*source.content.shape)
        table = _typed(frames.arrow_columns(source.content))
    limits.check_shape(len(table), len(table.columns))
    if len(table) > 2_000_000:
        pa.default_memory_pool().release_unused()
    return vectors.expanded(replace(table, decimal=reading.decimal))


def _from_bytes(data: bytes, reading: Reading, *, packed: bool = False) -> Table:
    if not data:
        raise InputError("no_rows", "The file is empty: it has no rows.")
    try:
        if data.startswith(b"\x1f\x8b") and not packed:
            return _from_bytes(_gunzipped(data), reading, packed=True)
        if data.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                limits.check_size(sum(member.file_size for member in archive.infolist()))
                names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
                if len(names) == 1 and not packed:
                    return _from_bytes(archive.read(names[0]), reading, packed=True)
                if not {"[Content_Types].xml", "content.xml", "xl/workbook.xml"} & set(names):
                    raise InputError(
                        "several_files",
                        "The archive holds {names}. Unpack it, and choose one file.",
                        names=listed(names),
                    )
                excel.check_extent(archive)
        if data.startswith(excel.SIGNATURES):
            return layout.trimmed(replace(excel.read(data, reading.sheet), decimal=reading.decimal))
        if data.startswith(b"PAR1"):
            return _parquet(data)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, pa.ArrowException) as error:
        raise InputError(
            "damaged_file", "The file is damaged or cut short ({cause}). Export it again.", cause=str(error)[:120]
        ) from None
    text, encoding = delimited.as_utf8(data, reading.encoding)
    if re.match(rb'\s*((```|//|#).*\s*)?(\[\s*)?\{\s*"', text):
        return _json(text)
    table = layout.trimmed(replace(delimited.read(text), decimal=reading.decimal))
    return (
        table if encoding == "utf-8" else table.noted(Message("The text is encoded in {encoding}.", encoding=encoding))
    )


def _gunzipped(data: bytes) -> bytes:
    """Large contents are measured first, so that one past the limit is refused without being held."""
    limits.check_size(int.from_bytes(data[-4:], "little") if len(data) > limits.MOST_BYTES / 1100 else 0)
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        start = file.read(8 * _CHUNK)
        size = len(start)
        while chunk := file.read(_CHUNK):
            size += len(chunk)
            limits.check_size(size)
        if size == len(start):
            return start
        file.seek(0)
        return file.read(size)


def _parquet(data: bytes) -> Table:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
    limits.check_size(sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups)))
    batches, size = [], 0
    for batch in file.iter_batches():  # repeated values unpack to more than the metadata says
        limits.check_size(size := size + batch.nbytes)
        batches.append(batch)
    table = pa.Table.from_batches(batches, file.schema_arrow)
    return _typed(zip(table.column_names, table.columns, strict=True))


def _json(text: bytes) -> Table:
    import pyarrow.json

    limits.check_shape(text.count(b"\n") - 1, 1)
    try:
        table = pyarrow.json.read_json(pa.BufferReader(text)).flatten()
        return _typed(zip(table.column_names, table.columns, strict=True))
    except pa.ArrowException:
        pass  # Arrow takes neither an array of records nor a field whose type changes between lines
    is_array, records = text.lstrip().startswith(b"["), []
    for number, line in enumerate([text] if is_array else text.splitlines(), 1):
        try:
            found = json.loads(line) if is_array else [json.loads(line)] if line.strip() else []
            records += [dict(record) for record in found]
        except (ValueError, TypeError, RecursionError):
            raise InputError(
                "bad_json", "Line {number:,} is not valid JSON Lines. Write one object on each line.", number=number
            ) from None
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.check_shape(len(records), len(names))
    return _typed((name, frames.arrow_column([record.get(name) for record in records])) for name in names)


def _typed(named: Iterable[tuple[str, pa.ChunkedArray]]) -> Table:
    pairs = list(named)
    if not pairs or not len(pairs[0][1]):
        raise InputError("no_rows", "The data is empty: it has no rows.")
    names, columns = zip(*pairs, strict=True)
    plain = (c.cast(c.type.value_type) if pa.types.is_dictionary(c.type) else c for c in columns)
    return Table(dict(zip(distinct_names(names), plain, strict=True)), np.arange(1, len(columns[0]) + 1))
