"""Frames that an engine holds: DuckDB, Spark or Polars. One past the limits is sampled there, and never loaded.

A row is kept with a chance of 1 in its stride, and then stands for that many. What is rare gets a shorter stride.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
import narwhals as nw
import pyarrow as pa

from ..errors import InputError, Option
from ..language import N_, gettext
from ..settings import LAST_PERIOD, Settings
from . import vocabulary
from .dataset import Dataset
from .predictions import Predictions
from .tables import limits
from .tables.source import Source
from .tables.table import STRIDE, distinct_names

ROWS, _CELLS = 1_000_000, 20_000_000
"""The even part of the sample. Up to twice as much is added for what is rare."""
_BANDS = 32
_MOST_MODELS = 4
_DRAW, _DRAWS = "_modelready_draw", 1 << 30
Lazy = nw.LazyFrame[Any]


def _spark_draws(frame: Any) -> Any:
    from pyspark.sql import functions

    return frame.withColumn(_DRAW, functions.floor(functions.rand(0) * _DRAWS))


def _polars_draws(frame: Any) -> Any:
    import polars as pl

    return frame.with_row_index(_DRAW).with_columns(pl.col(_DRAW).hash(0) % _DRAWS)


# Narwhals has no random numbers. These are seeded, so that the same data gives the same verdict.
_WITH_DRAWS: dict[nw.Implementation, Callable[[Any], Any]] = {
    nw.Implementation.DUCKDB: lambda frame: frame.project(f"*, hash(row_number() OVER ()) % {_DRAWS} AS {_DRAW}"),
    nw.Implementation.POLARS: _polars_draws,
    nw.Implementation.PYSPARK: _spark_draws,
    nw.Implementation.PYSPARK_CONNECT: _spark_draws,
}


@dataclass(frozen=True)
class _Guarded:
    """The columns whose rare values, and the numbers whose rare sizes, the sample must hold."""

    labels: frozenset[str] = frozenset()
    measures: frozenset[str] = frozenset()
    errors: frozenset[tuple[str, str]] = frozenset()

    def __or__(self, other: "_Guarded") -> "_Guarded":
        return _Guarded(self.labels | other.labels, self.measures | other.measures, self.errors | other.errors)


def opened(given: Any, settings: Settings, *, is_alone: bool) -> Source:
    """`is_alone` says that no other input must be matched with its rows."""
    frame = nw.from_native(given, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame) or frame.implementation.is_pandas():
        return Source.of(given)
    names = frame.collect_schema().names()
    rows = len(frame) if isinstance(frame, nw.DataFrame) else frame.select(nw.len()).collect("pyarrow").item()
    if frame.implementation not in _WITH_DRAWS or rows <= min(limits.MOST_ROWS, limits.MOST_CELLS / max(len(names), 1)):
        limits.check_shape(rows, len(names))
        return Source.of(_collected(frame))
    _refuse_whole_rows(settings, rows, is_alone=is_alone)
    frame = frame.lazy()
    guarded = _asked_for(names, settings) | _found_in(
        Source.of(_collected(frame.head(_even_rows(frame) // 10))), names, settings
    )
    sample = _sample(frame, rows, guarded)
    # The first rows of sorted data may have told too little.
    wider = guarded | _found_in(sample, names, settings)
    return sample if wider == guarded else _sample(frame, rows, wider)


def _collected(frame: nw.DataFrame[Any] | Lazy) -> pa.Table:
    if frame.implementation.is_polars():
        return frame.lazy().to_native().collect(engine="streaming").to_arrow()
    return (frame.collect("pyarrow") if isinstance(frame, nw.LazyFrame) else frame).to_arrow()


def _refuse_whole_rows(settings: Settings, rows: int, *, is_alone: bool) -> None:
    """A sample would break up the rows that these bring together."""
    if not is_alone:
        template = N_("With {rows:,} rows the data is sampled, so it must be one frame. Join the inputs first.")
        raise InputError("too_large", template, rows=rows)
    needing = {"total_by": settings.total_by, "model_column": settings.model_column}
    for name, is_set in (needing | {"baseline": settings.baseline == LAST_PERIOD}).items():
        if is_set:
            template = N_("With {rows:,} rows the data is sampled, and {option} needs them all. Do that step first.")
            raise InputError("too_large", template, rows=rows, option=Option(name))


def _asked_for(names: list[str], settings: Settings) -> _Guarded:
    def own(*wanted: str | None) -> frozenset[str]:
        keys = {vocabulary.words(name) for name in wanted if name}
        return frozenset(name for name in names if vocabulary.words(name) in keys)

    parts = (*settings.by, *(t.column for t in settings.targets), *(item.column for item in settings.where))
    return _Guarded(own(*parts), own(settings.amount))


def _found_in(source: Source, names: list[str], settings: Settings) -> _Guarded:
    """What cannot be read even from the sample is asked about when that is evaluated."""
    for attempt in (settings, msgspec.structs.replace(settings, where=())):
        with suppress(InputError):
            found = _of_roles(Dataset([source]).predictions_for(attempt))
            own = dict(zip(distinct_names(names), names, strict=True))
            return _Guarded(
                frozenset(own[name] for name in found.labels if name in own),
                frozenset(own[name] for name in found.measures if name in own),
                frozenset((own[a], own[p]) for a, p in found.errors if a in own and p in own),
            )
    chosen = {vocabulary.words(name) for name in settings.actual}
    return _Guarded(frozenset(n for n in names if vocabulary.words(n) in chosen or vocabulary.has(n, "actual")))


def _of_roles(found: Predictions) -> _Guarded:
    masses = frozenset(filter(None, (found.weight_column, found.count_column)))
    columns = found.predicted_columns
    if not found.task.has_classes:
        return _Guarded(measures=masses, errors=frozenset((found.actual_columns[m], columns[m][0]) for m in columns))
    models = [*list(columns)[:_MOST_MODELS], *filter(None, [found.baseline])]
    predicted = frozenset(name for model in models if len(columns[model]) <= 2 for name in columns[model])
    scores = frozenset(name for name in predicted if found.table.has_decimals(name))
    return _Guarded(frozenset(found.columns_of_actuals(models[0])) | (predicted - scores), masses | scores)


def _even_rows(frame: Lazy) -> int:
    return min(ROWS, _CELLS // len(frame.collect_schema()))


def _sample(frame: Lazy, rows: int, guarded: _Guarded) -> Source:
    even = _even_rows(frame)
    longest, strata = math.ceil(rows / even), list(_strata(frame, guarded))
    parts = {f"{_DRAW}_{at}": stratum for at, (stratum, _) in enumerate(strata)}
    strides = [
        _strides(nw.col(name), sizes, 2 * even / len(strata) / len(sizes), longest)
        for name, (_, sizes) in zip(parts, strata, strict=True)
    ]
    drawn = nw.from_native(_WITH_DRAWS[frame.implementation](frame.to_native()))
    drawn = drawn.with_columns(**parts) if parts else drawn
    drawn = drawn.with_columns(nw.min_horizontal(nw.lit(longest, nw.Int64), *strides).alias(STRIDE))
    kept = drawn.filter(nw.col(_DRAW).cast(nw.Int64) * nw.col(STRIDE) < _DRAWS)
    return Source(gettext("data frame"), _collected(kept.drop(_DRAW, *parts)), sampled_from=rows)


def _strata(frame: Lazy, guarded: _Guarded) -> Iterator[tuple[nw.Expr, dict[Any, int]]]:
    """Ways to divide the rows, each with the sizes of its parts."""
    schema, measures = frame.collect_schema(), sorted(guarded.measures)
    for name in sorted(guarded.labels):
        if schema[name].is_nested() or schema[name] == nw.Unknown:
            continue
        label = nw.col(name) if schema[name].is_integer() else nw.col(name).cast(nw.String)
        if sizes := _sizes(frame, label):
            yield label, sizes
        else:
            measures.append(name)
    number = {name: nw.col(name).cast(nw.Float64) for name, kind in schema.items() if kind.is_numeric()}
    values = [number[name] for name in measures if name in number]
    values += [(number[a] - number[p]).abs() for a, p in sorted(guarded.errors) if a in number and p in number]
    for band in _bands(frame, values) if values else ():
        yield band, _sizes(frame, band)


def _bands(frame: Lazy, values: list[nw.Expr]) -> Iterator[nw.Expr]:
    """Of equal width. The largest value has one to itself, so the largest error is always kept."""
    values = [nw.when(value.is_finite()).then(value) for value in values]
    ends = (end for value in values for end in (value.min(), value.max()))
    found = _collected(frame.select(**{f"end{at}": end for at, end in enumerate(ends)}))
    for value, low, high in zip(values, found.columns[::2], found.columns[1::2], strict=True):
        low, high = low[0].as_py(), high[0].as_py()
        if low != high and math.isfinite(high - low):
            yield ((value - low) / (high - low) * _BANDS).floor().cast(nw.Int64)


def _sizes(frame: Lazy, stratum: nw.Expr) -> dict[Any, int]:
    """Empty if there are more parts than could be classes or segments."""
    counted = frame.select(part=stratum).group_by("part").agg(rows=nw.len())
    found = _collected(counted.head(limits.MOST_CLASSES + 2)).to_pydict()
    return {} if len(found["part"]) > limits.MOST_CLASSES + 1 else dict(zip(found["part"], found["rows"], strict=True))


def _strides(stratum: nw.Expr, sizes: dict[Any, int], wanted: float, longest: int) -> nw.Expr:
    """Short enough to keep about `wanted` rows of each part. Powers of two make for few tests of each row."""
    of_part = {part: min(2 ** max(math.ceil(math.log2(size / wanted)), 0), longest) for part, size in sizes.items()}
    found = nw.lit(of_part.get(None, longest), nw.Int64)
    if min(of_part.values()) == longest:
        return found
    for stride in sorted(set(of_part.values())):  # the commonest parts come last, and so are tested first
        if parts := [part for part, own in of_part.items() if own == stride and part is not None]:
            found = nw.when(stratum.is_in(parts)).then(nw.lit(stride, nw.Int64)).otherwise(found)
    return found
