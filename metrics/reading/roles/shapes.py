"""Tables whose actual values are spread over several columns, brought to one column of them."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from ...errors import InputError
from ...language import N_, Message, listed
from ...settings import Reading
from ..tables import labels
from ..tables.table import Table, distinct_names
from ..vocabulary import ACTUAL_MARK, has, stem
from . import names

_CLASS = "actual class"


def reshaped(table: Table, reading: Reading, second_file: list[str] | None) -> tuple[Table, list[str] | None]:
    """With the columns that came from a file of actual values."""
    if found := _from_matrix(table, reading):
        return found, None
    if reading.task == "multilabel" or not (flags := _one_hot(table, reading, second_file)):
        return table, second_file
    values = _marks(table, flags)
    classes = pa.array(_class_names(flags)).take(pa.array(values.argmax(axis=0), mask=np.isnan(values).any(axis=0)))
    columns = {name: column for name, column in table.columns.items() if name not in flags}
    note = Message("The actual class is the one of {names} that holds a 1.", names=listed(flags, 3))
    found = replace(table, columns=columns | {_CLASS: pa.chunked_array([classes])}).noted(note)
    return found, second_file and [*(name for name in second_file if name not in flags), _CLASS]


def _one_hot(table: Table, reading: Reading, second_file: list[str] | None) -> list[str]:
    """Columns of actual values of which each row has a 1 in just one."""
    predicted = {stem(name) for name in table.columns if names.as_prediction(name) >= names.LIKELY} - {()}
    likely = [n for n in table.columns if names.as_actual(n) or n in (second_file or ()) or stem(n) in predicted]
    flags = [name for name in likely if not names.says_predicted(name) and _holds_flags(table, name)]
    has_plain = any(names.as_actual(name) >= names.LIKELY and not stem(name) for name in likely)
    if len(flags) < 2 or _CLASS in table.columns or (reading.actual[:1] != (_CLASS,) and (reading.actual or has_plain)):
        return []
    try:
        ones = _marks(table, flags).sum(axis=0)
    except InputError:
        return []
    return flags if np.isin(np.nan_to_num(ones, nan=1), 1).all() else []


def _marks(table: Table, flags: list[str]) -> np.ndarray:
    return table.with_blanks_as_no(flags, np.array([table.numbers(name) for name in flags]))


def _holds_flags(table: Table, name: str) -> bool:
    cells = set(table.probe(name))
    return 0 < len(cells) <= 4 and table.is_numeric(name) and {labels.key(cell) for cell in cells} <= {"0", "1"}


def _class_names(columns: list[str]) -> list[str]:
    own = (name.removesuffix(ACTUAL_MARK) if name.endswith(ACTUAL_MARK) else " ".join(stem(name)) for name in columns)
    return distinct_names(own)


def _from_matrix(table: Table, reading: Reading) -> Table | None:
    """A confusion matrix as pandas and R write it: a row for each class, and a column of the same name."""
    side, *across = table.columns
    if len(table) != len(across) or len(across) < 2 or not all(map(table.is_numeric, across)):
        return None
    down = table.text(side).fill_null("").to_pylist()
    if sorted(map(labels.key, down)) != sorted(map(labels.key, across)):
        return None
    if not (has(side, "predicted") or names.as_actual(side) or side in reading.actual):
        template = N_('This is a confusion matrix. Write "actual" or "predicted" in its corner, to name its rows.')
        raise InputError("matrix_without_sides", template)
    columns = {
        side: np.tile(down, len(across)),
        "actual" if has(side, "predicted") else "predicted": np.repeat(across, len(down)),
        "count": np.concatenate([table.numbers(name) for name in across]),
    }
    typed = {name: pa.chunked_array([values]) for name, values in columns.items()}
    note = Message('The file is a confusion matrix, whose rows are "{name}".', name=side)
    return Table(typed, np.tile(table.row_numbers, len(across)), (*table.notes, note))
