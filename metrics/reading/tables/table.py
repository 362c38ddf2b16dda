"""Named columns of cells. A column is parsed only when it is first used, and then only once."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, Option, Question, ask
from ...language import N_, Message, gettext
from ...stats.estimate import Array
from ...stats.periods import Periods, of_dates
from .. import vocabulary
from . import dates, labels, limits, numbers
from .dates import Parsed
from .labels import Labels

T = TypeVar("T")
STRIDE = "rows_stood_for"
"""In a sample drawn by an engine: the column with the number of rows that each one stands for."""
_PROBE_SLICES, _PROBE_ROWS = 12, 25
_EXCERPT_RUNS, _EXCERPT_ROWS = 12, 250


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, pa.ChunkedArray]
    row_numbers: Array
    """As a spreadsheet would show them."""
    notes: tuple[Message, ...] = ()
    """How the file was understood. These hold no cell's value, so they may go into a shared report."""
    decimal: str | None = None
    """The user's choice of decimal mark."""
    separator: str | None = None
    typed_mark: str | None = None
    """The decimal mark of the columns that were parsed as they were read."""
    encoding: str | None = None
    unmatched: dict[Message, Array] = field(default_factory=dict)
    """After a join: by reason, the rows that lack their other half."""
    key: tuple[str, ...] = ()
    """After a join: the columns that it was made on."""
    disputed: frozenset[str] = frozenset()
    """After a join: the columns on which the two files disagree."""
    sampled_from: int | None = None
    """How many rows there were, if an engine has sampled them."""
    _parsed: dict[tuple[Any, ...], Any] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def noted(self, *notes: Message) -> "Table":
        return replace(self, notes=(*self.notes, *notes))

    def take(self, rows: Array, columns: Iterable[str] | None = None) -> "Table":
        """Some rows, by mask or by position."""
        pick = pc.filter if rows.dtype == bool else pc.take
        wanted = pa.array(rows)
        return replace(
            self,
            columns={name: pick(self.columns[name], wanted) for name in (self.columns if columns is None else columns)},
            row_numbers=self.row_numbers[rows],
            unmatched={reason: mask[rows] for reason, mask in self.unmatched.items()},
        )

    def without(self, columns: list[str]) -> "Table":
        """The other columns. What either table has parsed, both have."""
        found = replace(self, columns={name: column for name, column in self.columns.items() if name not in columns})
        object.__setattr__(found, "_parsed", self._parsed)
        return found

    def sliced(self, start: int, stop: int) -> "Table":
        """A run of rows, without copying them."""
        columns = {name: column[start:stop] for name, column in self.columns.items()}
        unmatched = {reason: mask[start:stop] for reason, mask in self.unmatched.items()}
        return replace(self, columns=columns, row_numbers=self.row_numbers[start:stop], unmatched=unmatched)

    def rows_at(self, starts: Array, length: int = 1) -> "Table":
        """A few short runs of rows. Taking them from a chunked column would first copy all of it."""
        columns = {
            name: pa.chunked_array([c for at in starts.tolist() for c in column[at : at + length].chunks], column.type)
            for name, column in self.columns.items()
        }
        rows = np.add.outer(starts.astype(int), np.arange(length)).ravel()
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows], unmatched={})

    def padded(self, rows: "Table") -> "Table":
        """With these rows at the end, blank in the columns that they lack."""

        def longer(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
            added = rows.columns.get(name, pa.chunked_array([pa.nulls(len(rows), column.type)]))
            parts = (
                (column, added)
                if added.type == column.type
                else (as_text(c).cast(pa.string()) for c in (column, added))
            )
            return pa.chunked_array([chunk for part in parts for chunk in part.chunks])

        columns = {name: longer(name, column) for name, column in self.columns.items()}
        return replace(self, columns=columns, row_numbers=np.append(self.row_numbers, rows.row_numbers), unmatched={})

    def excerpt(self) -> "Table":
        """A few thousand rows from all over the table."""
        if len(self) <= _EXCERPT_RUNS * _EXCERPT_ROWS:
            return self
        starts = np.linspace(0, len(self) - _EXCERPT_ROWS, _EXCERPT_RUNS).astype(int)
        return self.once(("excerpt", *self.columns), lambda: self.rows_at(starts, _EXCERPT_ROWS))

    def examples(self, name: str) -> str:
        cells = list(dict.fromkeys(self.probe(name)))
        cells = self.text(name).drop_null().unique()[:3].to_pylist() if len(cells) == 1 else cells  # a rare class
        return ", ".join(cell if len(cell) <= 12 else f"{cell[:11]}…" for cell in cells[:3])

    def has(self, name: str) -> bool:
        return any(vocabulary.words(column.partition("[")[0]) == vocabulary.words(name) for column in self.columns)

    def find(self, name: str, setting: str, *, many: bool = False) -> str:
        """The column that the user means, whatever its letter case and spacing."""
        if name in self.columns:
            return name
        alike = [column for column in self.columns if vocabulary.words(column) == vocabulary.words(name)]
        if len(alike) != 1:
            raise ask("no_such_column", 'There is no column "{name}".', setting, self.columns, many=many, name=name)
        return alike[0]

    def find_key(self, names: str) -> list[str]:
        """One id column, or several as "store,date"."""
        return [self.find(name, "id") for name in ([names] if names in self.columns else names.split(","))]

    def once(self, key: tuple[Any, ...], parse: Callable[[], T]) -> T:
        if key not in self._parsed:
            self._parsed[key] = parse()
        return self._parsed[key]

    def text(self, name: str) -> pa.ChunkedArray:
        return as_text(self.columns[name])

    def probe(self, name: str) -> list[str]:
        """A few hundred cells from all over the column, without gaps: enough to tell what it holds."""

        def cells() -> list[str]:
            column, step = self.columns[name], max(len(self) // _PROBE_SLICES, _PROBE_ROWS)
            parts = [
                chunk for start in range(0, len(self), step) for chunk in column[start : start + _PROBE_ROWS].chunks
            ]
            found = as_text(pa.chunked_array(parts, column.type)).drop_null().to_pylist()
            if all(numbers.is_gap(text) for text in found):
                found = self.text(name).drop_null().unique()[:300].to_pylist()
            return [text.strip() for text in found if text.strip().casefold() not in vocabulary.VALUES["gap"]]

        return self.once(("probe", name), cells)

    def is_numeric(self, name: str) -> bool:
        def mostly() -> bool:
            cells = [text for text in self.probe(name) if not numbers.is_gap(text)]
            cells = cells[:: len(cells) // 50 + 1]
            return not self.is_date(name) and 2 * sum(map(numbers.looks_numeric, cells)) > len(cells)

        return self.once(("numeric", name), mostly)

    def has_decimals(self, name: str) -> bool:
        return self.is_numeric(name) and any("." in cell.removesuffix(".0") or "," in cell for cell in self.probe(name))

    def has_units(self, name: str) -> bool:
        """Amounts such as "10.4 min", as opposed to a few classes such as "3 stars"."""
        cells = self.probe(name)[:100]
        found = {cell for cell in cells if numbers.unit(cell)}
        is_graded = len(found) > 20 or any(re.search(r"\d[.,]\d", cell) for cell in found)
        return (
            2 * sum(cell in found for cell in cells) > len(cells)
            and is_graded
            and len({numbers.unit(c) for c in found}) <= 3
        )

    def is_date(self, name: str) -> bool:
        cells = self.probe(name)[:20]
        return self.once(("date", name), lambda: 2 * sum(map(dates.looks_like_date, cells)) > len(cells))

    def is_index(self, name: str) -> bool:
        """Row numbers or ids, which are never actual values or predictions."""
        if vocabulary.is_id(name) or (vocabulary.is_named(name, "index") and self._is_distinct(name)):
            return True
        first = as_text(self.columns[name][:200]).to_pylist()
        counts_up = any(first == [str(row + start) for row in range(len(first))] for start in (0, 1))
        return counts_up and len(first) > 2 and not vocabulary.has_role(name)

    def _is_distinct(self, name: str) -> bool:
        cells = self.probe(name)
        return len(set(cells)) == len(cells) and not any("." in cell or "," in cell for cell in cells)

    def numbers(self, name: str) -> Array:
        """Floats, NaN for gaps."""
        return self.once(("numbers", name), lambda: self._numbers(name))

    def some_numbers(self, name: str) -> Array | None:
        """Those of the excerpt. None unless they all are numbers or gaps."""
        with suppress(InputError):
            return self.excerpt().numbers(name) if self.is_numeric(name) else None
        return None

    def _numbers(self, name: str) -> Array:
        column = self.columns[name]
        if is_typed_number(column):
            return numbers.floats(column)
        shown = self.decimal or numbers.mark_shown(self.probe(name))
        try:
            return numbers.parse(self.text(name), shown, lambda example: self._choose_mark(name, example))
        except numbers.NotANumberError as error:
            template = N_(
                "{cell} is not a number. Correct it, leave it blank to skip the row, or choose another column."
            )
            if self.has_units(name):
                template = N_("{cell} is not a number, since it has a unit. Move the unit to the column's name.")
            raise InputError("not_a_number", template, cell=self.cell(name, error.position)) from None

    @cached_property
    def _file_mark(self) -> set[str]:
        texts = (name for name, column in self.columns.items() if not is_typed_number(column))
        shown = (numbers.mark_shown(self.probe(name)) for name in texts if self.is_numeric(name))
        return {mark for mark in (self.typed_mark, *shown) if mark}

    def _choose_mark(self, name: str, example: str) -> str:
        if len(self._file_mark) == 1:
            return next(iter(self._file_mark))
        if self.separator == "," or ("." in example and self.separator != ";"):
            return "point"
        raise ask(
            "which_decimal",
            'In "{name}", {example} can be read in two ways. Which is the decimal mark?',
            "decimal",
            ["point", "comma"],
            name=name,
            example=example,
        )

    def cell(self, name: str, position: int) -> Message:
        text = as_text(self.columns[name][position : position + 1])[0].as_py() or ""
        row = int(self.row_numbers[position])
        return Message('Column "{column}", row {row:,}: "{text}"', column=name, row=row, text=text[:60])

    def encoded(self, name: str) -> pa.DictionaryArray:
        def encode() -> pa.DictionaryArray:
            column = self.columns[name]
            if pa.types.is_dictionary(column.type):  # after a filter, it may list values that no row has
                whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
                occurs = np.bincount(whole.indices.drop_null().to_numpy(), minlength=len(whole.dictionary))
                if occurs.all():
                    return whole
            column = column if is_typed_number(column) and column.type != pa.float16() else self.text(name)
            return column.dictionary_encode().combine_chunks()

        return self.once(("encoded", name), encode)

    def spellings(self, name: str) -> int:
        """How many different cells the column has."""
        return len(self.encoded(name).dictionary)

    def classes(self, name: str) -> Labels:
        if self.spellings(name) > 2 * limits.MOST_CLASSES:
            raise Question(
                "too_many_classes",
                '"{name}" has {count:,} different values; the limit is {limit:,} classes.',
                Message("Use {task} if they are amounts, or choose another column.", task=Option("task", "regression")),
                {gettext("Treat them as amounts"): {"task": "regression"}},
                name=name,
                count=self.spellings(name),
                limit=limits.MOST_CLASSES,
            )
        return self.once(("classes", name), lambda: labels.encode(self.encoded(name)))

    def categories(self, name: str) -> Labels:
        """Like `classes`, but only a blank is a gap: NA may be North America."""
        return self.once(("categories", name), lambda: labels.encode(self.encoded(name), frozenset([""])))

    def with_blanks_as_no(self, names: Iterable[str], flags: Array) -> Array:
        """`flags` has a row for each of these columns. Where no 0 is written, a blank is one, and NA is not."""
        return flags if (flags == 0).any() else np.where([self.categories(n).codes < 0 for n in names], 0, flags)

    def ids(self, name: str) -> pa.ChunkedArray:
        """Text to match on, null where blank. A spreadsheet's 100.0 is 100, and a day is its midnight."""
        texts = pc.utf8_trim_whitespace(self.text(name))
        if self.is_date(name) or pc.any(pc.match_substring(texts, ".0")).as_py():
            texts = pc.replace_substring_regex(texts, r"^(\d+)\.0+$|[ T]00:00(:00(\.0+)?)?$", r"\1")
        return pc.if_else(pc.equal(texts, ""), None, texts).cast(pa.string())

    def dates(self, name: str, order: str | None) -> Array:
        times, _, places = self._dates(name, order, forgives_strays=False)
        return times if places is None else times[places]

    def periods(self, name: str, order: str | None, step: str | None = None) -> Periods:
        """The odd cell that is no date counts as blank."""

        def cut() -> Periods:
            times, _, places = self._dates(name, order, forgives_strays=True)
            return of_dates(times, step) if places is None else of_dates(times, step).take(places)

        return self.once(("periods", name, order, step), cut)

    def _dates(self, name: str, order: str | None, *, forgives_strays: bool) -> Parsed:
        def parse() -> Parsed:
            column = self.columns[name]
            if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
                return Parsed(dates.from_typed(column))
            if self.is_numeric(name):
                return Parsed(dates.from_numbers(name, self.numbers(name)))
            if pa.types.is_dictionary(column.type):
                return dates.from_encoded(name, self.encoded(name), order)
            return dates.from_text(name, self.text(name), order)

        parsed = self.once(("dates", name, order), parse)
        if (fault := parsed.first_fault(forgives_strays=forgives_strays)) is not None:
            template = N_("{cell} is not a date. Write dates like 2026-01-31.")
            raise InputError("not_a_date", template, cell=self.cell(name, fault))
        return parsed

    def cells(self, positions: Array, most_columns: int = 60) -> list[list[str]]:
        """A few rows as text, each led by its row number."""
        rows = self.rows_at(positions)
        texts = [rows.text(name).fill_null("").to_pylist() for name in list(self.columns)[:most_columns]]
        return [[str(number), *row] for number, *row in zip(self.row_numbers[positions], *texts, strict=True)]


def is_typed_number(column: pa.ChunkedArray) -> bool:
    return pa.types.is_integer(column.type) or pa.types.is_floating(column.type) or pa.types.is_boolean(column.type)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return column
    try:
        return column.cast(pa.string())
    except pa.ArrowException:
        return pa.chunked_array([[None if value is None else str(value) for value in column.to_pylist()]], pa.string())


def distinct_names(names: Iterable[str]) -> list[str]:
    """Trimmed names, with a place for each blank one and a count for each repeat."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names):
        base = " ".join(name.lstrip("#\ufeff").split()) or ("index" if position == 0 else f"column {position + 1}")
        name, count = base, 1
        while name in taken:
            count += 1
            name = f"{base} ({count})"
        taken[name] = None
    return list(taken)
