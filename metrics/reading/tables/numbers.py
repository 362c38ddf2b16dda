"""Numbers as people and programs write them."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...stats.estimate import Array
from ..vocabulary import VALUES

GAPS = VALUES["gap"] | VALUES["gap_in_numbers"]
GAP_SPELLINGS = sorted({spelled for gap in GAPS for spelled in (gap, gap.upper(), gap.title())} | {"NaN", "NaT"})
WRAPPER = (
    r"^(?:[\w.]*(?:tensor|Tensor|array|float\d*|int\d*|bool_?|str_)\(|\[)"
    r"[\[\s']*([^\[\]()',]*)[\]',\s]*(?:,? ?\w+=.*)?[\])]$"
)
"""One value printed by NumPy or PyTorch, such as "[3.2]" or "tensor(0.93, device='cpu')"."""

_CURRENCY = "|".join(re.escape(sign) for sign in sorted(VALUES["currency"], key=len, reverse=True))
_DECORATION = re.compile(rf"{_CURRENCY}|[\s%'’\"()]")
_BARE = re.compile(r"[-+−]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?-?")
_GROUPED = r"^[-+]?[1-9]\d{{0,2}}(?:{0}\d{{2,3}})*{0}\d{{3}}(?:{1}\d*)?(?:e-2)?$"
_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}(?:e-2)?$"
_SIGNS = {"point": (",", "."), "comma": (".", ",")}
"""For each decimal mark: the sign between thousands, and the mark."""


class NotANumberError(ValueError):
    def __init__(self, position: int) -> None:
        self.position = position


def _undecorated(text: str) -> str:
    return _DECORATION.sub("", re.sub(WRAPPER, r"\1", text.strip()))


def looks_numeric(text: str) -> bool:
    return len(text) < 120 and _BARE.fullmatch(_undecorated(text)) is not None


def unit(text: str) -> str | None:
    """ "min" of "10.4 min"."""
    found = re.fullmatch(r"[-+]?\d[\d.,]{0,30} ?([^\d\s.,:_-][^\d\s]{0,11})", text)
    return found[1] if found else None


def is_gap(text: str) -> bool:
    return text.strip().casefold() in GAPS


def mark_shown(texts: Iterable[str]) -> str | None:
    """The decimal mark, if any of these numbers gives it away. "1.234" and "1,234" do not."""
    for text in texts:
        if ("." in text or "," in text) and looks_numeric(text):
            bare = _undecorated(text)
            if not re.match(_EITHER, bare):
                for mark, (group, sign) in _SIGNS.items():
                    grouped = re.match(_GROUPED.format(re.escape(group), re.escape(sign)), bare)
                    if grouped or (group not in bare and bare.count(sign) == 1):
                        return mark
    return None


def parse(texts: pa.ChunkedArray, shown: str | None, choose_mark: Callable[[str], str]) -> Array:
    """Text to floats, NaN for gaps. `choose_mark` is given an example if the column's own values settle nothing."""
    if (plain := _plain(texts, shown)) is not None:
        return plain
    texts = pc.utf8_trim_whitespace(texts)
    texts = _without_gaps(texts)
    if (plain := _plain(texts, shown)) is not None:
        return plain
    if _any(texts, r"[^0-9.,eE+-]|-$"):
        texts = _without_gaps(_stripped(texts))
    marked = texts.filter(pc.match_substring_regex(texts, "[.,]")) if shown is None else None
    if marked is not None and len(marked):
        telling = marked.filter(pc.invert(pc.match_substring_regex(marked, _EITHER)))
        shown = mark_shown(telling[:200].to_pylist()) or choose_mark(marked[0].as_py())
    group, sign = _SIGNS[shown or "point"]
    grouped = pc.match_substring(texts, group)
    if pc.any(grouped).as_py():
        proper = pc.match_substring_regex(texts, _GROUPED.format(re.escape(group), re.escape(sign)))
        _refuse(pc.and_not(grouped, proper))
        texts = pc.replace_substring(texts, group, "")
    if sign != ".":
        texts = pc.replace_substring(texts, sign, ".")
    try:
        return floats(texts)
    except pa.ArrowInvalid:
        _refuse(pc.invert(pc.match_substring_regex(texts, r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$")))
        raise


def floats(values: pa.ChunkedArray) -> Array:
    if pa.types.is_floating(values.type) and values.type != pa.float64():
        values = values.cast(pa.float32()).cast(pa.string())  # a 32-bit 0.7 must equal a threshold of 0.7
    numbers = values.cast(pa.float64(), safe=False).to_numpy()
    infinite = np.isinf(numbers)
    return np.where(infinite, np.nan, numbers) if infinite.any() else numbers


def _plain(texts: pa.ChunkedArray, shown: str | None) -> Array | None:
    """The quick way, for columns that need no cleaning."""
    if shown == "comma":
        return None
    try:
        floats(texts[:1000])  # a failing cast is slow, so fail early
        numbers = floats(texts)
    except pa.ArrowInvalid:
        return None
    return numbers if shown == "point" or not pc.any(pc.match_substring(texts, ".")).as_py() else None


def _without_gaps(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.is_in(texts, pa.array(GAP_SPELLINGS, texts.type)), None, texts)


def _stripped(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    if _any(texts, r"[^\x00-\x7f]"):
        texts = pc.replace_substring(pc.utf8_normalize(texts, "NFKC"), "−", "-")
    steps = (
        (r"[\[(]", WRAPPER, r"\1"),
        (r"[^0-9.,eE+%-]", rf"{_CURRENCY}|\"", ""),
        (r"[ '’]", r"[ '’](\d{3})\b", r"\1"),
        (" ", r"^ +| +$|([-+(]) +| +([%)])", r"\1\2"),
        (r"\)$|-$", r"^\(([\d.,]+%?)\)$|^([\d.,]+)-$", r"-\1\2"),  # accountants' negatives
        ("%", "%$", "e-2"),
    )
    for hint, pattern, replacement in steps:
        if _any(texts, hint):
            texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _any(texts: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def _refuse(faulty: pa.ChunkedArray) -> None:
    if (position := pc.index(faulty, True).as_py()) >= 0:
        raise NotANumberError(position)
