"""How much input is accepted. Each limit is checked before the memory for it is spent."""

from ...errors import InputError
from ...language import N_, Message

MOST_BYTES = 1_500_000_000
MOST_ROWS = 25_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 400_000_000
MOST_CLASSES = 2_000

_REMEDY = Message("Keep only the columns that you need, or evaluate a random sample of the rows.")


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            "too_large",
            "The data is larger than the limit of {limit:g} GB, unpacked. {remedy}",
            limit=MOST_BYTES / 1e9,
            remedy=_REMEDY,
        )


def check_shape(rows: int, columns: int) -> None:
    for count, most, template in (
        (rows, MOST_ROWS, N_("The data has {count:,} rows, more than the limit of {limit:,}. {remedy}")),
        (columns, MOST_COLUMNS, N_("The data has {count:,} columns, more than the limit of {limit:,}. {remedy}")),
        (rows * columns, MOST_CELLS, N_("The data has {count:,} cells, more than the limit of {limit:,}. {remedy}")),
    ):
        if count > most:
            raise InputError("too_large", template, count=count, limit=most, remedy=_REMEDY)


def check_classes(count: int) -> None:
    if count > MOST_CLASSES:
        raise InputError("too_many_classes", "There are more classes than the limit of {limit:,}.", limit=MOST_CLASSES)
