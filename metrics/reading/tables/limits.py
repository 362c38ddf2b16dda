"""How much input is accepted. Each limit is checked before the memory for it is spent."""

from ...errors import InputError
from ...language import N_, Message

MOST_BYTES = 1_500_000_000
MOST_ROWS = 25_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 400_000_000
MOST_CLASSES = 2_000
MOST_DEPTH = 32
SMALL_FILE_BYTES, MOST_GROWTH = 200_000_000, 100
"""Any file may unpack to the first, and a larger one to this many times its size."""

_REMEDY = Message("Keep only the columns that you need, or evaluate a random sample of the rows.")


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            "too_large",
            "The data is larger than the limit of {limit:g} GB, unpacked. {remedy}",
            limit=MOST_BYTES / 1e9,
            remedy=_REMEDY,
        )


def check_unpacked(size: int, packed: int) -> None:
    check_size(size)
    if size > (most := max(SMALL_FILE_BYTES, MOST_GROWTH * packed)):
        template = N_("The file unpacks past the limit of {limit:,} MB for a file of its size. {remedy}")
        raise InputError("too_large", template, limit=most // 10**6, remedy=_REMEDY)


def check_cells(cells: int, packed: int) -> None:
    """Blank and repeated cells take no room in the file, but do in memory."""
    check_unpacked(min(4 * cells, MOST_BYTES), packed)


def most_for_workbook(packed: int) -> int:
    """The memory that reading it may take."""
    return 2 * SMALL_FILE_BYTES + MOST_GROWTH * packed


def check_depth(depth: int) -> None:
    if depth > MOST_DEPTH:
        template = N_("The JSON is nested {depth:,} deep, past the limit of {limit}. Flatten it, or save it as CSV.")
        raise InputError("too_deep", template, depth=depth, limit=MOST_DEPTH)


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
