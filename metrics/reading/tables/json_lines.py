"""JSON Lines, and an array of records."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from ...errors import InputError
from . import frames, limits

_HEAD_BYTES = 50_000
_MOST_NESTED_KEYS = 200
"""An object with more is a mapping, not a group of columns."""
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}\n'))


def columns(text: bytes) -> list[tuple[str, pa.ChunkedArray]]:
    limits.check_depth(_depth(text))
    is_array = text[:1000].lstrip().startswith(b"[")
    limits.check_shape(0 if is_array else text.count(b"\n") - 1, 1)
    if by_column := _by_column(text):
        return by_column
    with suppress(pa.ArrowException):  # Arrow takes neither an array nor a field that comes late or changes its type
        return _like_the_first_lines(text)
    records = [_flat(record) for record in _records([text] if is_array else text.splitlines())]
    nested = {name for record in records for name in record if len(name) > 1}
    parents = np.unique([name[0] for name in nested], return_counts=True)
    mappings = set(parents[0][parents[1] > _MOST_NESTED_KEYS].tolist())
    names = list(dict.fromkeys(name for record in records for name in record if name[0] not in mappings))
    limits.check_shape(len(records), len(names))
    limits.check_cells(len(records) * len(names), len(text))
    return [(".".join(name), frames.arrow_column([record.get(name) for record in records])) for name in names]


def _by_column(text: bytes) -> list[tuple[str, pa.ChunkedArray]]:
    """pandas' default: one object, with a mapping from row to value for each column."""
    if not re.match(rb'\s*\{\s*"[^"]*":\s*\{', text[:1000]) or re.search(rb"\}\s*\n\s*\{", text):
        return []
    record = next(_records([text]))
    rows = next(iter(record.values())).keys()
    if not all(isinstance(column, dict) and column.keys() == rows for column in record.values()):
        return []
    return [(name, frames.arrow_column([column[row] for row in rows])) for name, column in record.items()]


def _depth(text: bytes) -> int:
    """Measured first, since a parser that recurses too far takes the process with it."""
    plain = text.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in text else text
    marks = np.frombuffer(plain.translate(None, _NOT_STRUCTURE).replace(b'""', b""), np.uint8)
    is_quoted = np.logical_xor.accumulate(marks == ord('"'))
    if (is_open := is_quoted & (marks == ord("\n"))).any():
        raise _bad_line(int(np.count_nonzero(marks[: is_open.argmax() + 1] == ord("\n"))))
    steps = np.isin(marks, list(b"[{")).astype(np.int8) - np.isin(marks, list(b"]}"))
    depths = np.cumsum(np.append(np.int8(0), steps[~is_quoted & (steps != 0)]), dtype=np.int32)
    return int((depths - np.minimum.accumulate(depths)).max())


def _like_the_first_lines(text: bytes) -> list[tuple[str, pa.ChunkedArray]]:
    """Left to itself, Arrow adds a column for each new key at any depth, and moves zoned dates to UTC."""
    head = text if len(text) <= _HEAD_BYTES else text[: text.rfind(b"\n", 0, _HEAD_BYTES) + 1]
    first = pyarrow.json.read_json(pa.BufferReader(head))
    if (width := sum(_leaves(field.type) for field in first.schema)) > _MOST_NESTED_KEYS:
        raise pa.ArrowInvalid
    limits.check_cells(width * text.count(b"\n"), len(text))
    options = pyarrow.json.ParseOptions(pa.schema(map(_undated, first.schema)), unexpected_field_behavior="error")
    table = pyarrow.json.read_json(pa.BufferReader(text), parse_options=options).flatten()
    return list(zip(table.column_names, table.columns, strict=True))


def _leaves(kind: pa.DataType) -> int:
    return sum(_leaves(kind.field(at).type) for at in range(kind.num_fields)) or 1


def _undated(field: pa.Field) -> pa.Field:
    if pa.types.is_struct(field.type):
        return field.with_type(pa.struct(map(_undated, field.type)))
    return field.with_type(pa.string()) if pa.types.is_timestamp(field.type) else field


def _records(lines: list[bytes]) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, 1):
        try:
            found = json.loads(line) if line.strip() else []
        except ValueError:
            raise _bad_line(number) from None
        for record in found if isinstance(found, list) else [found]:
            if not isinstance(record, dict):
                raise _bad_line(number)
            yield record


def _flat(record: dict[str, Any]) -> dict[tuple[str, ...], Any]:
    found: dict[tuple[str, ...], Any] = {}
    for name, value in record.items():
        found |= {(name, key): item for key, item in value.items()} if isinstance(value, dict) else {(name,): value}
    return found


def _bad_line(number: int) -> InputError:
    return InputError(
        "bad_json", "Line {number:,} is not valid JSON Lines. Write one object on each line.", number=number
    )
