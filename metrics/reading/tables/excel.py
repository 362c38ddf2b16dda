"""Workbooks: Excel's formats and OpenDocument."""

import io
import re
import zipfile
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import InputError, ask
from ...language import Message
from .. import vocabulary
from . import delimited, layout, limits
from .frames import arrow_column
from .table import Table, distinct_names

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def check_extent(archive: zipfile.ZipFile) -> None:
    """One stray cell in a far corner would have the reader allocate the whole grid."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                extent = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            if extent:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(extent[1])))
                if int(extent[2]) * columns > limits.MOST_CELLS // 4:
                    raise InputError(
                        "too_large",
                        "A sheet reaches to cell {cell}, past the limit of {limit:,} cells. Delete the stray cells,"
                        " or save the table as CSV.",
                        cell=(extent[1] + extent[2]).decode(),
                        limit=limits.MOST_CELLS // 4,
                    )


def sheet_names(data: bytes) -> list[str]:
    """Empty for anything but a workbook."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data)).sheet_names if data.startswith(SIGNATURES) else []
    except CalamineError:
        return []


def read(data: bytes, sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        if sheet is not None and not (names := [name for name in names if name.casefold() == sheet.casefold()]):
            raise ask("which_sheet", 'There is no sheet "{sheet}".', "sheet", book.sheet_names, sheet=sheet)
        sheets = {
            name: found for name in names if (found := book.get_sheet_by_name(name, load_merged_cells=False)).height
        }
        if not sheets:
            raise InputError("no_rows", "The workbook is empty: it has no rows.")
        likely = [name for name, found in sheets.items() if _mentions_predictions(found.to_python(nrows=30))]
        if len(sheets) > 1 and len(likely) != 1:
            raise ask(
                "which_sheet", "The workbook has several sheets. Which one holds the predictions?", "sheet", sheets
            )
        name = likely[0] if len(sheets) > 1 else next(iter(sheets))
        start = sheets[name].start or (0, 0)
        table = _table(sheets[name].to_python(), start[0])
    except CalamineError as error:
        raise InputError(
            "damaged_file",
            "The workbook cannot be read ({cause}). Remove any password, or save it as CSV.",
            cause=str(error),
        ) from None
    return table.noted(Message('Read the sheet "{name}".', name=name))


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _mentions_predictions(rows: list[list[Any]]) -> bool:
    return any(vocabulary.has(_text(cell), "predicted", "probability", "score") for row in rows for cell in row)


def _table(rows: list[list[Any]], rows_above: int) -> Table:
    limits.check_shape(len(rows), len(rows[0]))
    if len(rows[0]) == 1:  # a CSV pasted into one column
        return delimited.read(("\n" * rows_above + "\n".join(_text(row[0]) for row in rows)).encode())
    header = layout.find_header([[_text(cell) for cell in row] for row in rows[: layout.HEAD_ROWS]])
    body = rows[header.body_start :]
    if not body:
        raise InputError("no_rows", "The sheet has a header but no rows of data.")
    names = header.names or [f"column {position + 1}" for position in range(len(rows[0]))]
    columns = {}
    for position, name in enumerate(distinct_names(names)):
        cells = [None if row[position] == "" else row[position] for row in body]
        if len({type(cell) for cell in cells} - {type(None)}) > 1:
            # An exponent keeps a true 1.234 from being read as thousands, should the text cells suggest that.
            cells = [
                cell if cell is None else f"{cell}e0" if re.fullmatch(r"-?\d+\.\d{3}", repr(cell)) else _text(cell)
                for cell in cells
            ]
        column = arrow_column(cells)
        if pa.types.is_floating(column.type) and all(
            cell is None or (cell.is_integer() and abs(cell) < 2**53) for cell in cells
        ):
            column = column.cast(pa.int64())
        if names[position] or column.null_count < len(column):
            columns[name] = column
    return Table(columns, np.arange(len(body)) + rows_above + header.body_start + 1, header.notes)
