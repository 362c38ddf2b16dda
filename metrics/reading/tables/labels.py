"""Class labels and other categories, with different spellings of one value made one."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pyarrow as pa

from ...stats.estimate import Array
from ..vocabulary import VALUES, words
from .numbers import WRAPPER

_NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d{0,30})(?:\.\d{0,30}|,00?)?(?:[eE][-+]?\d\d?)?")
_PLAIN_FORMS = {0xFF01 + offset: 0x21 + offset for offset in range(94)} | {0xA0: " ", 0x200B: None, 0xFEFF: None}
"""Full-width letters and invisible spaces."""


@dataclass(frozen=True)
class Labels:
    codes: Array
    """For each row, its place in `names`; -1 for a gap."""
    names: tuple[str, ...]

    @property
    def keys(self) -> list[str]:
        return [name.casefold() for name in self.names]

    def recoded(self, places: list[int]) -> Array:
        return np.array([*places, -1], dtype=np.int32)[self.codes]


def tidy(text: str) -> str:
    """One spelling for "1", "1.0", "1e+00" and "[1]". Codes with a leading zero stay as they are."""
    text = unicodedata.normalize("NFC", text).translate(_PLAIN_FORMS).strip()
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = text[1:-1].strip()
    if text.endswith((")", "]")) and len(text) < 120:
        text = re.sub(WRAPPER, r"\1", text).strip()
    text = re.sub(r"^LABEL_(?=\d+$)|^\d+:(?=\?$)", "", text)  # Hugging Face, and Weka's unknown class
    if _NUMBER.fullmatch(digits := text.replace("−", "-")):
        return f"{Decimal(digits.replace(',', '.')).normalize() + 0:f}"
    return text


def key(text: str) -> str:
    return tidy(text).casefold()


def order(name: str) -> tuple[float, str]:
    return (float(name) if _NUMBER.fullmatch(name) else np.inf), name.casefold()


def encode(encoded: pa.DictionaryArray, gaps: frozenset[str] | None = None) -> Labels:
    spellings = [tidy(text) for text in encoded.dictionary.cast(pa.string()).to_pylist()]
    gaps = _gaps_among({text.casefold() for text in spellings}) if gaps is None else gaps
    first: dict[str, str] = {}
    for spelling in spellings:
        if spelling.casefold() not in gaps:
            first.setdefault(spelling.casefold(), spelling)
    names = sorted(first.values(), key=order)
    places = {name.casefold(): place for place, name in enumerate(names)}
    table = np.array([*(places.get(spelling.casefold(), -1) for spelling in spellings), -1], dtype=np.int32)
    return Labels(table[encoded.indices.fill_null(-1).to_numpy()], tuple(names))


def _gaps_among(keys: set[str]) -> frozenset[str]:
    """What counts as a gap in a column of classes: a dash does among 0 and 1, and NA does not beside EU."""
    dashes = VALUES["gap_in_numbers"] - {"none"}
    rest = keys - VALUES["gap"] - dashes
    are_coded = len(rest) > 1 and all(convention(name) is not None or _NUMBER.fullmatch(name) for name in rest)
    gaps = VALUES["gap"] | dashes if are_coded and "+" not in rest else VALUES["gap"]
    return gaps - {"na"} if rest & VALUES["region"] else gaps


def convention(name: str) -> bool | None:
    """True for 1, true and yes; False for their opposites; None for other names."""
    plain = re.sub(r"^\d+:(?=.)", "", name.casefold())  # Weka writes "2:yes"
    return True if plain in VALUES["positive"] else False if plain in VALUES["negative"] else None


def conventional_positive(names: list[str]) -> str | None:
    """The positive one of two classes (or of one), if their names tell."""
    if len(names) == 1:
        return names[0] if convention(names[0]) else None
    for name, other in (names, names[::-1]):
        negated = len(words(other)) > 1 and words(other)[0] in VALUES["negation"] and words(other)[1:] == words(name)
        if (
            negated
            or (name[-1:], other[-1:], name[:-1]) == ("+", "-", other[:-1])
            or (convention(name) and convention(other) is False)
        ):
            return name
    return None
