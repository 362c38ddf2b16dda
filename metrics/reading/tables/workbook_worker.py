"""Reads a workbook in a process of its own, under a memory cap. Run by `excel.py`, and imports nothing of ours.

The reader allocates a sheet's whole grid and copies every shared string, and aborts the process if it cannot.
"""

import gc
import io
import pickle
import sys
from contextlib import suppress
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def _rows(sheet: CalamineSheet) -> dict[int, list[Any]]:
    """The rows that hold anything, by their numbers. A cell that is merged downwards stands in each of its rows."""
    (top, left), rows = sheet.start or (0, 0), sheet.to_python()
    with suppress(CalamineError):  # OpenDocument does not tell
        for (first, column), (last, end) in sheet.merged_cell_ranges:
            if column == end and 0 <= first - top < len(rows) and 0 <= column - left < sheet.width:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
    filled = {number: row for number, row in enumerate(rows, top + 1) if row.count("") < len(row)}
    if sheet.width > 100:  # as after a stray cell far to the right
        used = [at for at in range(sheet.width) if any(row[at] != "" for row in filled.values())]
        return {number: [row[at] for at in used] for number, row in filled.items()}
    return filled


def main(most_bytes: int, wanted: str) -> None:
    """`wanted` is empty for the visible sheets, "=NAME" for one, and anything else for just their names."""
    gc.disable()  # it would scan every row again and again
    data = sys.stdin.buffer.read()
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes if hard < 0 else min(most_bytes, hard), hard))
    answer: Any
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        names = [sheet.name for sheet in sheets]
        read = [name for name in names if f"={name}".casefold() == wanted.casefold()] if wanted else shown
        answer = names, {name: _rows(book.get_sheet_by_name(name, load_merged_cells=True)) for name in read}
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise
        answer = str(error)
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
