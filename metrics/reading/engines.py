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
_BANDS, _HALVINGS = 32, 40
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
    scores: frozenset[str] = frozenset()
    amounts: frozenset[str] = frozenset()
    pairs: frozenset[tuple[str, str]] = frozenset()
    """Actual and predicted amounts."""

    def __or__(self, other: "_Guarded") -> "_Guarded":
        return _Guarded(**{name: own | getattr(other, name) for name, own in vars(self).items()})


def opened(given: Any, settings: Settings, *, is_alone: bool) -> Source:
    """`is_alone` says that no other input must be matched with its rows."""
    frame = nw.from_native(given, pass_through=True)
    if isinstance(frame, nw.LazyFrame) and frame.implementation.is_spark_like():  # it takes a dot for a nested field
        frame = nw.from_native(given.toDF(*(name.replace(".", "_") for name in given.columns)))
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
    return _Guarded(own(*parts), amounts=own(settings.amount))


def _found_in(source: Source, names: list[str], settings: Settings) -> _Guarded:
    """What cannot be read even from the sample is asked about when that is evaluated."""
    for attempt in (settings, msgspec.structs.replace(settings, where=())):
        with suppress(InputError):
            found = _of_roles(Dataset([source]).predictions_for(attempt))
            own = dict(zip(distinct_names(names), names, strict=True))
            return _Guarded(
                frozenset(own[name] for name in found.labels if name in own),
                frozenset(own[name] for name in found.scores if name in own),
                frozenset(own[name] for name in found.amounts if name in own),
                frozenset((own[a], own[p]) for a, p in found.pairs if a in own and p in own),
            )
    chosen = {vocabulary.words(name) for name in settings.actual}
    return _Guarded(frozenset(n for n in names if vocabulary.words(n) in chosen or vocabulary.has(n, "actual")))


def _of_roles(found: Predictions) -> _Guarded:
    masses = frozenset(filter(None, (found.weight_column, found.count_column)))
    columns = found.predicted_columns
    if not found.task.has_classes:
        return _Guarded(amounts=masses, pairs=frozenset((found.actual_columns[m], columns[m][0]) for m in columns))
    models = [*list(columns)[:_MOST_MODELS], *filter(None, [found.baseline])]
    predicted = frozenset(name for model in models if len(columns[model]) <= 2 for name in columns[model])
    scores = frozenset(name for name in predicted if found.table.has_decimals(name))
    return _Guarded(frozenset(found.columns_of_actuals(models[0])) | (predicted - scores), scores, masses)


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
    schema, evenly = frame.collect_schema(), sorted(guarded.scores)
    for name in sorted(guarded.labels):
        if schema[name].is_nested() or schema[name] in (nw.Unknown, nw.Duration, nw.Binary, nw.Object):
            continue
        label = nw.col(name) if schema[name].is_integer() else nw.col(name).cast(nw.String)
        if parts := _sizes(frame, label):
            yield label, parts
        else:
            evenly.append(name)
    number = {name: nw.col(name).cast(nw.Float64) for name, kind in schema.items() if kind.is_numeric()}
    sizes = [number[name].abs() for name in sorted(guarded.amounts) if name in number]
    for actual, predicted in ((number[a], number[p]) for a, p in sorted(guarded.pairs) if {a, p} <= number.keys()):
        error = (actual - predicted).abs()
        sizes += [error, error / nw.when(actual != 0).then(actual.abs()), actual.abs()]
    for band in _bands(frame, [number[name] for name in evenly if name in number], sizes):
        yield band, _sizes(frame, band)


def _bands(frame: Lazy, evenly: list[nw.Expr], sizes: list[nw.Expr]) -> Iterator[nw.Expr]:
    """Of equal width, or for sizes each half the last. The largest value has one to itself, and so is always kept."""
    if not (values := [nw.when(value.is_finite()).then(value) for value in (*evenly, *sizes)]):
        return
    ends = (end for value in values for end in (value.min(), value.max()))
    found = _collected(frame.select(**{f"end{at}": end for at, end in enumerate(ends)}))
    for at, value in enumerate(values):
        low, high = (found[place][0].as_py() for place in (2 * at, 2 * at + 1))
        if low == high or not math.isfinite(high - low):
            continue
        if at < len(evenly):
            yield ((value - low) / (high - low) * _BANDS).floor().cast(nw.Int64)
        else:
            yield nw.when(value > 0).then((value / high).clip(2.0**-_HALVINGS).log(2).floor().cast(nw.Int64))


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
