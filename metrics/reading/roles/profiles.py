"""What a column holds, going by an excerpt of the file. A stray cell changes nothing here."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError
from ...stats.estimate import Array
from ..tables import labels, numbers
from ..tables.table import Table

IGNORED = -100
"""PyTorch's and Hugging Face's label for a row that is no case."""
MOST_CODES = 20


@dataclass(frozen=True, eq=False)
class Profile:
    excerpt: Table
    name: str

    @cached_property
    def numbers(self) -> Array | None:
        """NaN for gaps and for stray text. None unless most cells are numbers, with or without a unit."""
        table, name = self.excerpt, self.name
        if not (table.is_numeric(name) or table.has_units(name)):
            return None
        with suppress(InputError):
            values = table.numbers(name)
            return np.where(np.abs(values) < 1e60, values, np.nan)
        first = pc.struct_field(pc.extract_regex(table.text(name), r"(?P<number>-?\d{1,30}(?:[.,]\d+)?)"), "number")
        return numbers.floats(pc.replace_substring(first, ",", "."))

    @cached_property
    def _distinct(self) -> Array:
        return np.empty(0) if self.numbers is None else np.unique(self.numbers[np.isfinite(self.numbers)])

    @cached_property
    def has_fractions(self) -> bool:
        return bool((self._distinct % 1).any())

    @cached_property
    def holds_chances(self) -> bool:
        return self.has_fractions and bool(self._distinct[0] >= 0 and self._distinct[-1] <= 1)

    @cached_property
    def labels(self) -> labels.Labels:
        """Empty for finely graded numbers. An ignored row has none."""
        if self.has_fractions and len(self._distinct) > MOST_CODES:
            return labels.Labels(np.full(len(self.excerpt), -1), ())
        found = labels.encode(self.excerpt.encoded(self.name))
        if found.names[:1] == (str(IGNORED),) and all(name.isdecimal() for name in found.names[1:]):
            return labels.Labels(np.maximum(found.codes - 1, -1), found.names[1:])
        return found

    @cached_property
    def keys(self) -> list[str]:
        """For each label, a spelling that it shares with its equals in other columns."""
        keys = self.labels.keys
        meanings = [labels.convention(key) for key in keys]
        return keys if None in meanings or {"-1", "0"} <= set(keys) else [str(int(bool(m))) for m in meanings]

    @cached_property
    def has_two_values(self) -> bool:
        return 0 < len(set(self.keys)) <= 2

    @cached_property
    def has_words(self) -> bool:
        """Labels that no yes/no feature or code would share by chance."""
        return self.numbers is None and not set(self.keys) <= {"0", "1"}

    def codes_in(self, keys: list[str]) -> Array:
        """Each row's place among these keys, which must hold its own; -1 for a gap."""
        places = {key: place for place, key in enumerate(keys)}
        return self.labels.recoded([places[key] for key in self.keys])

    def rises_with(self, other: "Profile") -> bool:
        if self.numbers is None or other.numbers is None:
            return False
        known = np.isfinite(self.numbers) & np.isfinite(other.numbers)
        order = np.lexsort((other.numbers[known], self.numbers[known]))
        return bool((np.diff(other.numbers[known][order]) >= 0).all())

    def restates(self, other: "Profile") -> bool:
        """Whether it holds the same numbers, or the same classes under other names."""
        if self.numbers is not None and other.numbers is not None:
            return np.allclose(self.numbers, other.numbers, rtol=1e-6, atol=0, equal_nan=True)
        pairs = set(zip(self.labels.codes.tolist(), other.labels.codes.tolist(), strict=True))
        return 1 < len(pairs) == len({own for own, _ in pairs}) == len({theirs for _, theirs in pairs})
