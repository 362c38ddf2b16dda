"""Workbooks: Excel's formats and OpenDocument."""

import itertools
import pickle
import re
import subprocess
import sys
from datetime import time, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import InputError, ask
from ...language import N_, Message
from .. import vocabulary
from . import delimited, layout, limits
from .frames import arrow_column
from .table import Table, distinct_names

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_Rows = dict[int, list[Any]]
_MOST_SUMMARY_ROWS = 30


def _opened(data: bytes, wanted: str) -> tuple[list[str], dict[str, _Rows]]:
    worker = Path(__file__).with_name("workbook_worker.py")
    command = [sys.executable, "-P", str(worker), str(limits.most_for_workbook(len(data))), wanted]
    run = subprocess.run(command, input=data, capture_output=True, check=False)
    if run.returncode:
        raise InputError(
            "too_large",
            "The workbook unpacks past the limit of {limit:,} MB for a file of its size. Delete any stray cell far from"
            " the table, or save the table as CSV.",
            limit=limits.most_for_workbook(len(data)) // 10**6,
        )
    if isinstance(answer := pickle.loads(run.stdout), str):
        template = N_("The workbook cannot be read ({cause}). Remove any password, or save it as CSV.")
        raise InputError("damaged_file", template, cause=answer)
    return answer


def sheet_names(data: bytes) -> list[str]:
    """Empty for anything but a workbook."""
    try:
        return _opened(data, "names")[0] if data.startswith(SIGNATURES) else []
    except InputError:
        return []


def read(data: bytes, sheet: str | None) -> Table:
    names, opened = _opened(data, "" if sheet is None else f"={sheet}".replace("\0", ""))
    if sheet is not None and not opened:
        raise ask("which_sheet", 'There is no sheet "{sheet}".', "sheet", names, sheet=sheet)
    if not (sheets := {name: rows for name, rows in opened.items() if rows}):
        raise InputError("no_rows", "The workbook is empty: it has no rows.")
    likely = _likely(sheets)
    if len(likely) != 1:
        template = N_("The workbook has several sheets. Which one holds the predictions?")
        raise ask("which_sheet", template, "sheet", dict.fromkeys([*likely, *sheets]))
    return _table(sheets[likely[0]]).noted(Message('Read the sheet "{name}".', name=likely[0]))


def _likely(sheets: dict[str, _Rows]) -> list[str]:
    """Those whose headers name the most roles. Of these, a short one beside a long one is its summary."""

    def roles(rows: _Rows) -> int:
        sides = (("predicted", "probability", "score"), ("actual", "target"))
        head = ([_text(cell) for cell in row[:200]] for row in itertools.islice(rows.values(), _MOST_SUMMARY_ROWS))
        return max(sum(any(len(c) < 50 and vocabulary.has(c, *side) for c in row) for side in sides) for row in head)

    found = {name: roles(rows) for name, rows in sheets.items()}
    longest = max(sheets, key=lambda name: len(sheets[name]))
    likely = [name for name in sheets if found[name] == max(found.values())]
    short = [name for name in sheets if len(sheets[name]) <= min(_MOST_SUMMARY_ROWS, len(sheets[longest]) / 3)]
    # With the same columns and more than a few rows, it is another set of cases.
    summaries = [
        n
        for n in short
        if len(sheets[n]) <= 5 or next(iter(sheets[n].values())) != next(iter(sheets[longest].values()))
    ]
    if longest not in likely and set(likely) <= set(summaries) and (found[longest] or max(found.values()) < 2):
        return [longest, *likely] if max(found.values()) == 2 or not found[longest] else [longest]
    return [name for name in likely if name not in summaries] or likely


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _table(numbered: _Rows) -> Table:
    rows, numbers = list(numbered.values()), np.array(list(numbered))
    limits.check_shape(len(rows), len(rows[0]))
    if len(rows[0]) == 1:  # a CSV pasted into one column
        return delimited.read(("\n" * (numbers[0] - 1) + "\n".join(_text(row[0]) for row in rows)).encode())
    first = range(numbers[0], numbers[0] + min(layout.HEAD_ROWS, numbers[-1] - numbers[0] + 1))
    header = layout.find_header([[_text(cell) for cell in numbered.get(number, [])] for number in first])
    start = int(np.searchsorted(numbers, numbers[0] + header.body_start))
    if not (body := rows[start:]):
        raise InputError("no_rows", "The sheet has a header but no rows of data.")
    names = header.names or [f"column {position + 1}" for position in range(len(rows[0]))]
    columns = {}
    for position, name in enumerate(distinct_names(names)):
        column = _column([None if row[position] == "" else row[position] for row in body])
        if names[position] or column.null_count < len(column):
            columns[name] = column
    return Table(columns, numbers[start:], header.notes)


def _column(cells: list[Any]) -> pa.ChunkedArray:
    kinds = {type(cell) for cell in cells} - {type(None)}
    if kinds and kinds <= {time, timedelta}:  # a duration under a day may be formatted as a time
        return arrow_column([_duration(cell) if isinstance(cell, time) else cell for cell in cells])
    if len(kinds) > 1:
        # An exponent keeps a true 1.234 from being read as thousands, should the text cells suggest that.
        cells = [
            cell if cell is None else f"{cell}e0" if re.fullmatch(r"-?\d+\.\d{3}", repr(cell)) else _text(cell)
            for cell in cells
        ]
    is_whole = kinds == {float} and all(cell is None or (cell.is_integer() and abs(cell) < 2**53) for cell in cells)
    return arrow_column(cells).cast(pa.int64()) if is_whole else arrow_column(cells)


def _duration(cell: time) -> timedelta:
    return timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second, microseconds=cell.microsecond)
