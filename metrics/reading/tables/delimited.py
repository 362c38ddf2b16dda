"""CSV and its relatives, as a table of text."""

import codecs
import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...errors import InputError, ask
from ...language import Message
from . import layout, limits, numbers, spaced
from .table import Table, as_text, distinct_names, is_typed_number

ENCODINGS = ("utf-8", "utf-16", "cp949", "cp1252", "cp932", "gb18030", "big5", "cp1250", "cp1251", "mac_roman")
"""Offered to the user, who may name any other."""
_RECOGNISED = ["utf_8", "utf_16", "cp1252", "cp949", "cp932", "gb18030", "big5", "cp1251"]
_SEPARATORS = {
    "\t": Message("Columns are separated by tabs."),
    ";": Message("Columns are separated by semicolons."),
    "|": Message("Columns are separated by bars."),
    ",": None,
}
_DATE = r"[\d/.-]{8,10}"
_MARKS = {"point": ".", "comma": ","}
_HEAD_BYTES = 4_000_000
_TYPED_BYTES = 2_000_000
"""Above this size, plainly written columns are parsed as they are read, which halves time and memory."""


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the encoding that it was in."""
    if encoding:
        try:
            return data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8), encoding
        except (LookupError, UnicodeError):
            raise ask(
                "which_encoding",
                'The file is not text in the encoding "{encoding}".',
                "encoding",
                ENCODINGS,
                encoding=encoding,
            ) from None
    # The default thresholds take valid UTF-8 with "£" or "°C" for Korean.
    matches = charset_normalizer.from_bytes(data, cp_isolation=_RECOGNISED, threshold=10, language_threshold=0)
    match = min(matches, key=_unlikeliness, default=None)
    if match is None:
        raise ask(
            "which_encoding", "The file is not a table in a known format or text encoding.", "encoding", ENCODINGS
        )
    text = data if match.encoding == "utf_8" else str(match).encode()
    return text.removeprefix(codecs.BOM_UTF8), match.encoding.replace("_", "-")


def as_each_encoding(data: bytes, used: str) -> dict[str, str]:
    """The first cells that are not plain ASCII, in each encoding that can read them, and in the one `used`."""
    cells = dict.fromkeys(cell for cell in re.split(rb"[,;\t\r\n]", data[:1_000_000])[:-1] if not cell.isascii())
    sample, found = b", ".join(list(cells)[:3]), {}
    for encoding in dict.fromkeys([used, *ENCODINGS[2:]]):
        text = "" if encoding.startswith("utf-16") else sample.decode(encoding, "replace")
        if encoding == used or "\ufffd" not in text:
            found[encoding] = text[:30]
    return found


def _unlikeliness(match: charset_normalizer.CharsetMatch) -> tuple[bool, float]:
    """A lone "£" or "€" is valid in most encodings, and commonest in Windows-1252. So are half-width kana, but rare."""
    is_western, is_kana = (
        "cp1252" in match.could_be_from_charset,
        match.encoding == "cp932" and not match.multi_byte_usage,
    )
    return "utf_8" not in match.could_be_from_charset, match.chaos - 0.15 * is_western + 0.3 * is_kana


def read(text: bytes, separator: str | None = None) -> Table:
    if b"\0" in text[:_HEAD_BYTES]:
        raise ask(
            "which_encoding", "The file is not a table in a known format or text encoding.", "encoding", ENCODINGS
        )
    if b"\\" in text and re.search(rb'[^\\]\\"[^",;|\t\r\n]', text):  # Spark's way, which is no valid CSV otherwise
        text = re.sub(rb'\\(?:(\\)|")', lambda match: match[1] or b'""', text)
    separator = separator or _separator(text)
    if separator is None:
        return _read_single_column(text)
    head, ends = _head(text, separator)
    header = layout.find_header(head)
    start = ends[header.body_start - 1] if header.body_start else 0
    widths = Counter(len(row) for row in head[header.body_start :] if any(row))
    width = widths.most_common(1)[0][0] if widths else len(header.names or "")
    limits.check_shape(0, width)
    if len(text) / (ends[-1] / len(ends)) * max(width, 16) > limits.MOST_CELLS / 8 or width > 50:
        lines = max(text.count(b"\n"), text.count(b"\r"))
        limits.check_shape(0 if b'"' in text[: ends[-1]] else lines - header.body_start - 1, width)
        limits.check_cells(lines * width, len(text))
    if not re.compile(rb"\S").search(text, start):
        raise InputError("no_rows", "The file has a header but no rows of data.")
    types, mark = None, "point"
    if len(text) > _TYPED_BYTES:
        each = {
            mark: _types(head[header.body_start :], width, sign) for mark, sign in _MARKS.items() if sign != separator
        }
        mark, types = max(each.items(), key=lambda item: item[1].count(pa.float64()))
    columns = _columns(text, start, separator, width, header.body_start, types, mark)
    typed_mark = mark if any(column.type == pa.float64() for column in columns) else None
    row_numbers = np.arange(len(columns[0]), dtype=np.int32) + header.body_start + 1
    notes = (note, *header.notes) if (note := _SEPARATORS[separator]) else header.notes
    return Table(
        _named(columns, header.names, row_numbers), row_numbers, notes, separator=separator, typed_mark=typed_mark
    )


def _lines(text: bytes) -> Iterator[re.Match[bytes]]:
    return (line for line in re.compile(rb"[^\r\n]*(?:\r\n|\r|\n|$)").finditer(text, 0, _HEAD_BYTES) if line[0])


def _head(text: bytes, separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, however many lines they take, and where each ends."""
    rows, ends, end = [], [], 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _lines(text):
            end = line.end()
            yield line[0].decode(errors="replace")

    csv.field_size_limit(max(csv.field_size_limit(), _HEAD_BYTES))
    for row in itertools.islice(csv.reader(lines(), delimiter=separator, skipinitialspace=True), layout.HEAD_ROWS):
        rows.append(row)
        ends.append(end)
    return (rows[:-1], ends[:-1]) if len(text) > end == _HEAD_BYTES and len(rows) > 1 else (rows, ends)


def _separator(text: bytes) -> str | None:
    """The one that gives the most rows of equal width. Commas come last, since they may be decimal marks."""
    evenness = {}
    for separator in _SEPARATORS:
        if text.find(separator.encode(), 0, _HEAD_BYTES) >= 0:
            rows = [row for row in _head(text, separator)[0] if any(cell.strip() for cell in row)]
            widths = Counter(len(row) for row in rows if len(row) > 1)
            evenness[separator] = max(widths.values(), default=0) / max(len(rows), 1)
    best = max(evenness, key=lambda separator: evenness[separator], default=None)
    return best if best and evenness[best] >= 0.25 else None


def _read_single_column(text: bytes) -> Table:
    lines = (line[0].strip() for line in itertools.islice(_lines(text), 4 * layout.HEAD_ROWS))
    if not (filled := [line for line in lines if line]):
        raise InputError("no_rows", "The file is empty: it has no rows.")
    limits.check_shape(text.count(b"\n"), 1)
    if all(line[:1] == line[-1:] == b'"' for line in filled) and _separator(b"\n".join(line[1:-1] for line in filled)):
        # A spreadsheet that opened a CSV as one column saves each line in quotes.
        return read(b"\n".join(line.strip()[1:-1].replace(b'""', b'"') for line in text.splitlines()))
    if (cells := spaced.as_tabs(text, filled)) is not None:
        return read(cells, "\t")
    return read(b"".join(line + b"\t\n" for line in text.replace(b"\t", b" ").splitlines()), "\t")


def _types(head: list[list[str]], width: int, sign: str) -> list[pa.DataType]:
    types, plain = [], rf"-?\d+([{sign}]\d*)?([eE][-+]?\d+)?"
    for cells in zip(*(row for row in head if len(row) == width), strict=True):
        filled = [cell for cell in cells if not numbers.is_gap(cell)]
        short = _DATE if len(set(cells)) == len(cells) else rf"{_DATE}|\w{{1,3}}"  # ids such as C1 start short too
        if all(re.fullmatch(plain, cell) for cell in filled) and numbers.mark_shown(filled):
            types.append(pa.float64())
        elif set(cells) <= {"0", "1"}:
            types.append(pa.int8())
        elif cells[0] in ("0", "1") and cells == tuple(str(int(cells[0]) + row) for row in range(len(cells))):
            types.append(pa.int64())
        elif 2 * len(set(cells)) < len(cells) or all(re.fullmatch(short, c) and not c.isdecimal() for c in cells):
            types.append(pa.dictionary(pa.int32(), pa.string()))
        else:
            types.append(pa.string())
    return types


def _columns(
    text: bytes, start: int, separator: str, width: int, rows_above: int, types: list[pa.DataType] | None, mark: str
) -> list[pa.ChunkedArray]:
    quoted = text.find(b'"', start) >= 0
    widths = {width}

    def note_width(row: pyarrow.csv.InvalidRow) -> str:
        widths.add(row.actual_columns)
        return "skip"

    named = {str(column): kind for column, kind in enumerate(types or [pa.string()] * width)}
    try:
        columns = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)[start:]),
            pyarrow.csv.ReadOptions(column_names=list(named), block_size=1 << (22 if width < 50 else 24)),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False, invalid_row_handler=note_width
            ),
            pyarrow.csv.ConvertOptions(
                column_types=named, null_values=numbers.GAP_SPELLINGS, decimal_point=_MARKS[mark]
            ),
        ).columns
    except pa.ArrowInvalid as error:
        if types:  # later rows are not as plain as the first
            return _columns(text, start, separator, width, rows_above, None, mark)
        raise InputError(
            "bad_csv",
            "The file cannot be read as CSV ({cause}). Check its quotes and encoding.",
            cause=str(error)[:120],
        ) from None
    if len(widths) > 1 or (quoted and text.count(b'"', start) % 2):
        lines = max(text.count(b"\n"), text.count(b"\r"))
        limits.check_shape(len(columns[0]), max(widths))
        limits.check_cells(4 * lines * max(widths), len(text))
        columns = _ragged_columns(text[start:], separator, max(widths), rows_above)
    if quoted:
        _refuse_swallowed_rows(columns, separator, rows_above)
    return columns


def _ragged_columns(body: bytes, separator: str, width: int, rows_above: int) -> list[pa.ChunkedArray]:
    """Arrow can only drop rows of another width; pandas pads them, and notices a quote that never closes."""
    import pandas as pd

    try:
        frame = pd.read_csv(
            io.BytesIO((separator.join("x" * width) + "\n").encode() + body),  # a first row that sets the width
            sep=separator,
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if unclosed := re.search(r"EOF inside string starting at row (\d+)", str(error)):
            row = int(unclosed[1]) + rows_above
            raise InputError(
                "bad_quote", "Row {row:,} opens a quote that is never closed. Remove or close it.", row=row
            ) from None
        raise InputError(
            "bad_csv", "The file cannot be read as CSV ({cause}). Check its quotes.", cause=str(error)[:120].strip()
        ) from None
    return [column.fill_null("")[1:] for column in pa.Table.from_pandas(frame, preserve_index=False).columns]


def _refuse_swallowed_rows(columns: list[pa.ChunkedArray], separator: str, rows_above: int) -> None:
    """Two stray quotes turn the rows between them into one cell, which is valid CSV but loses data."""
    line = rf"(?:[^\n{separator}]*\{separator}){{{min(len(columns) - 1, 200)}}}[^\n]*\n".replace("\\\t", "\t")
    for column in (as_text(column) for column in columns if not is_typed_number(column)):
        if pc.any(pc.match_substring(column, "\n")).as_py():
            position = pc.index(pc.match_substring_regex(column, rf"\n{line}{line}{line}"), True).as_py()
            inner = (
                [line.split(separator) for line in column[position].as_py().split("\n")[1:-1]] if position >= 0 else []
            )
            like_rows = [
                cells for cells in inner if len(cells) == len(columns) and any(map(numbers.looks_numeric, cells))
            ]
            if len(like_rows) >= max(0.9 * len(inner), 3):
                row = position + rows_above + 1
                raise InputError(
                    "bad_quote",
                    "Row {row:,} has a stray quote that swallows the rows after it. Remove the quote.",
                    row=row,
                )


def _named(
    columns: list[pa.ChunkedArray], names: list[str] | None, row_numbers: np.ndarray
) -> dict[str, pa.ChunkedArray]:
    def first_filled(column: pa.ChunkedArray) -> int:
        return pc.index(pc.not_equal(pc.utf8_trim_whitespace(as_text(column)), ""), True).as_py()

    while len(columns) > 1 and not any((names or [])[len(columns) - 1 :]) and first_filled(columns[-1]) < 0:
        columns = columns[:-1]
    if names is None:
        names = [f"column {position + 1}" for position in range(len(columns))]
    elif len(names) == len(columns) - 1 and _are_row_names(columns):
        names = ["", *names]
    elif len(names) < len(columns):
        position = min(found for column in columns[len(names) :] if (found := first_filled(column)) >= 0)
        raise InputError(
            "ragged_row",
            "Row {row:,} has more cells than the header has names. Put quotes around cells that contain the "
            "separator, such as decimal commas.",
            row=row_numbers[position],
        )
    blank = pa.chunked_array([pa.repeat("", len(row_numbers))]) if any(names[len(columns) :]) else None
    columns = columns + [blank for name in names[len(columns) :] if name]
    return dict(zip(distinct_names(names), columns, strict=False))


def _are_row_names(columns: list[pa.ChunkedArray]) -> bool:
    """R's write.table gives its row names no header."""
    first, last = (as_text(columns[at][:100]).fill_null("").to_pylist() for at in (0, -1))
    counting = all(cell.isdecimal() for cell in first) and sorted(first, key=int) == first
    distinct = len(set(first)) == len(first) > 2
    return all(last) and distinct and (counting or not any(map(numbers.looks_numeric, first)))
