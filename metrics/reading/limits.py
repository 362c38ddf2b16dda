"""How much input is accepted. Each limit is checked before the memory for it is spent."""

from ..errors import InputError

MOST_BYTES = 1_500_000_000
MOST_ROWS = 25_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 400_000_000
MOST_CLASSES = 2_000

_REMEDY = "Keep only the columns that you need, or evaluate a random sample of the rows."


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"The data is larger than the limit of {MOST_BYTES / 1e9:g} GB, unpacked. {_REMEDY}")


def check_shape(rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(f"The data has {count:,} {what}, more than the limit of {most:,}. {_REMEDY}")
