"""Python values, pandas frames and Arrow's many types, as the few types that the rest can work with."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...language import N_
from ...stats.estimate import Array

_DURATION = r"^(?:(?P<days>\d{1,5}) days?,? )?(?P<hours>\d{1,4}):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:\.\d+)?)$"

_ISO = (
    r"^P(?:(?P<days>\d{1,5})D)?T(?:(?P<hours>\d{1,5})H)?(?:(?P<minutes>\d{1,7})M)?(?:(?P<seconds>\d{1,9}(?:\.\d+)?)S)?$"
)


def as_array(values: Any) -> Array:
    if np.ma.is_masked(values):
        return np.array(values.tolist(), dtype=float if values.dtype.kind in "biuf" else object)
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("bad_shape", "Every row must have as many values as the others.") from None
    return np.asarray(values, dtype=object) if array.dtype.kind == "U" else array  # NumPy would spell a gap "nan"


def bad_shape(actual: Any, predicted: Any) -> InputError:
    template = N_("Give one actual value and one prediction for each row, not shapes {actual} and {predicted}.")
    return InputError("bad_shape", template, actual=np.shape(actual), predicted=np.shape(predicted))


def arrow_column(values: Any) -> pa.ChunkedArray:
    """Typed where all values agree, else text."""
    try:
        if _may_hold_mappings(values):
            raise TypeError
        column = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        texts = (None if value is None else str(value).encode(errors="replace") for value in values)
        column = pa.array(texts, pa.string())
    return column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])


def _may_hold_mappings(values: Any) -> bool:
    """Arrow would make a column of each key that any of them has. Spark's vectors are the one kind that is used."""

    def holds_one(value: Any) -> bool:
        return isinstance(value, dict) or (isinstance(value, list) and any(map(holds_one, value)))

    if not isinstance(values, list) and str(values.dtype) != "object":
        return False
    kinds = set(map(type, values))
    if dict in kinds:
        return not all(
            isinstance(value, dict) and value.keys() <= {"type", "size", "indices", "values"} for value in values
        )
    return list in kinds and any(map(holds_one, values))


def arrow_columns(frame: Any) -> Iterable[tuple[str, pa.ChunkedArray]]:
    """A named index or an index of dates counts as a column."""
    if isinstance(frame, pa.Table):
        yield from zip(frame.column_names, frame.columns, strict=True)
        return
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if (
            name is not None or values.dtype.kind == "M" or hasattr(values, "to_timestamp")
        ) and name not in frame.columns:
            yield str(name or "date"), arrow_column(values)
    for position, name in enumerate(frame.columns):
        yield " ".join(map(str, name)) if isinstance(name, tuple) else str(name), arrow_column(frame.iloc[:, position])


def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        if kind.value_type in (pa.string(), pa.large_string()) and not kind.ordered:
            return column.cast(pa.dictionary(pa.int32(), pa.string()))
        return plain(pa.chunked_array([chunk.dictionary_decode() for chunk in column.chunks], kind.value_type))
    if isinstance(kind, pa.BaseExtensionType):
        if kind.extension_name == "pandas.period":
            return arrow_column(kind.to_pandas_dtype().__from_arrow__(column).to_timestamp())
        return plain(pa.chunked_array([chunk.storage for chunk in column.chunks], kind.storage_type))
    if pa.types.is_string_view(kind):
        return column.cast(pa.large_string())
    if (
        pa.types.is_struct(kind)
        and [field.name for field in kind] == ["left", "right"]
        and not kind.field(0).type.num_fields
    ):  # from pd.cut
        ends = (pc.struct_field(column, end).cast(pa.string()) for end in ("left", "right"))
        return pc.binary_join_element_wise(*ends, " – ")
    is_unusual = pa.types.is_binary_view(kind) or pa.types.is_run_end_encoded(kind) or "view" in str(kind)
    return (
        arrow_column([None if value is None else str(value) for value in column.to_pylist()]) if is_unusual else column
    )


def in_seconds(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """None unless it holds durations, typed or written like 0:10:24."""
    if pa.types.is_duration(column.type):
        ticks = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}[column.type.unit]
        return pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), ticks)
    first = next((cell for cell in column[:20].to_pylist() if cell), None)
    if not isinstance(first, str) or not (
        form := next((f for f in (_DURATION, _ISO) if re.match(f, first) and first != "PT"), None)
    ):
        return None
    texts = column.cast(pa.string())
    parts, seconds = pc.extract_regex(texts, form), 0.0
    if parts.null_count > pc.sum(pc.is_in(texts, pa.array([None, "", "NaT", "NA"]))).as_py():
        return None
    for name, size in (("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0)):
        digits = pc.binary_join_element_wise("0", pc.struct_field(parts, name), "")
        seconds = pc.add(pc.multiply(digits.cast(pa.float64()), size), seconds)
    return seconds
