"""Cells that hold any number of labels: "billing|delay", "['billing', 'delay']", or a blank for none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...stats.estimate import Array
from .. import vocabulary
from . import labels, limits
from .table import Table

SEPARATORS = "|;,\n"
_BRACKETS = re.compile(r"(?s)(?:array\(|c(?=\())?[\[{(](.*?)[\]})](?:, dtype=.*|\))?|set\(\)|character\(0\)")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_MOST_CODE_SETS = 500
_NO_LABELS = vocabulary.VALUES["gap"] | vocabulary.VALUES["no_label"]
_GAPS = vocabulary.VALUES["gap"] - {""}


@dataclass(frozen=True)
class Sets:
    members: list[list[str] | None]
    """For each different cell; None for a gap."""
    codes: Array
    """For each row, its place in `members`."""

    @property
    def names(self) -> list[str]:
        return list({name.casefold(): name for each in self.members for name in each or ()}.values())

    @property
    def is_gap(self) -> Array:
        return np.array([each is None for each in self.members])[self.codes]

    def as_flags(self, names: Sequence[str]) -> Array:
        """With a column for each of these labels, which must hold its own."""
        places = {name.casefold(): place for place, name in enumerate(names)}
        limits.check_shape(len(self.codes), len(names))
        flags = np.zeros((len(names), len(self.members)), dtype=bool)
        for code, each in enumerate(self.members):
            flags[[places[name.casefold()] for name in each or ()], code] = True
        return flags[:, self.codes].T


def _split(cell: str, separator: str) -> list[str] | None:
    if (cell := cell.strip()).casefold() in _GAPS:
        return None
    if cell.casefold() in vocabulary.VALUES["no_label"]:
        return []
    if listed := _BRACKETS.fullmatch(cell):
        inner = listed[1] or ""
        parts = [a or b for a, b in _QUOTED.findall(inner)] or re.split(
            "[,;]" if re.search("[,;]", inner) else r"\s", inner
        )
    else:
        parts = cell.split(separator) if separator else [cell]
    return [name for part in parts if (name := labels.tidy(part))]


def _cells(table: Table, name: str) -> list[str]:
    return [cell for cell in table.excerpt().text(name).unique().to_pylist() if cell and len(cell) < 2000]


def separator_of(table: Table, name: str) -> str:
    """Empty where no cell has one."""
    cells = _cells(table, name)
    cells = [cell for cell in map(str.strip, cells) if cell.casefold() not in _NO_LABELS]

    def divides(mark: str) -> bool:
        """As on Kaggle: "3 17 25" or "haze water". In "very good" or "TV/Audio", not every part is a label itself."""
        parts = {part.strip() for cell in cells for part in cell.split(mark)} - {""}
        are_codes = mark == " " and all(map(str.isdecimal, parts))
        if mark != " " and sum(mark in cell for cell in cells) < len(parts):  # a scale: "low", "low/high", "high"
            return False
        return are_codes or (len(parts) > 2 and len(parts & set(cells)) >= 0.85 * len(parts))

    used = (mark for mark in SEPARATORS + "/+ " if any(mark in cell for cell in cells))
    return next((mark for mark in used if mark in SEPARATORS or divides(mark)), "")


def are_in(table: Table, name: str) -> bool:
    """Unlike a path such as "Hardware|Printer", or "Smith, John", a later part of a set also comes first somewhere."""
    cells, separator = _cells(table, name), separator_of(table, name)
    sets = [] if table.is_date(name) else [each for cell in cells if (each := _split(cell, separator)) is not None]
    parts = {part for each in sets for part in each}
    if separator == "," and table.is_numeric(name) and not any(map(_BRACKETS.fullmatch, cells)):
        # Codes, unlike decimals and thousands, are few, come in threes too, and start with no zero.
        are_codes = len(parts) < len(sets) <= _MOST_CODE_SETS and all(re.fullmatch(r"0|[1-9]\d*", p) for p in parts)
        if not (are_codes and max(map(len, sets)) > 2):
            return False
    if len({len(each) for each in sets}) < 2 or any(re.fullmatch(r"-?\d*\.\d+(e.*)?", part) for part in parts):
        return False
    if all(_BRACKETS.fullmatch(cell.strip()) or cell.strip().casefold() in _GAPS for cell in cells):
        return True
    firsts, later = {each[0] for each in sets if each}, {part for each in sets for part in each[1:]}
    return bool(later) and 2 * len(later & firsts) >= len(later)


def fill(table: Table) -> bool:
    """Whether the table has no other columns, so that a row of blanks is a case without labels."""
    names = list(table.columns)
    if len(names) > 3 and all(vocabulary.has_role(name) and set(table.probe(name)) <= {"1", "1.0"} for name in names):
        return True
    is_text = len(names) <= 4 and all(map(vocabulary.has_role, names[1:])) and not any(map(table.is_index, names))
    sets = [name for name in names if is_text and are_in(table, name)]
    return bool(sets) and not any(table.has_decimals(name) for name in names if name not in sets)


def read(table: Table, name: str, separator: str) -> Sets:
    encoded = table.encoded(name)
    members = [_split(cell, separator) for cell in encoded.dictionary.cast("string").to_pylist()]
    found = Sets([*members, []], encoded.indices.fill_null(len(members)).to_numpy())
    limits.check_classes(len(found.names))
    return found
