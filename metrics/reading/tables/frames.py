"""Python values and pandas frames as Arrow columns."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa


def arrow_column(values: Any) -> pa.ChunkedArray:
    """Typed where all values agree, else text."""
    try:
        column = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        column = pa.array([None if value is None else str(value) for value in values], pa.string())
    return column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])


def arrow_columns(frame: Any) -> Iterable[tuple[str, pa.ChunkedArray]]:
    """A named index or an index of dates counts as a column."""
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if (name is not None or values.dtype.kind == "M") and name not in frame.columns:
            yield str(name or "date"), arrow_column(values)
    for position, name in enumerate(frame.columns):
        yield " ".join(map(str, name)) if isinstance(name, tuple) else str(name), arrow_column(frame.iloc[:, position])
