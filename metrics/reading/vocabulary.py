"""Column names as words, and what vocabulary.toml says that they mean."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path

_DATA = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))


COLUMNS: dict[str, frozenset[str]] = {role: frozenset(map(_unaccented, ws)) for role, ws in _DATA["columns"].items()}
VALUES: dict[str, frozenset[str]] = {kind: frozenset(words) for kind, words in _DATA["values"].items()}

ACTUAL_MARK, PREDICTED_MARK = " (actual)", " (predicted)"
"""Added to a name that both files of a join use."""

_ROLE_WORDS = frozenset().union(
    *(COLUMNS[r] for r in ("actual", "target", "predicted", "probability", "score", "filler"))
)
_UNSPACED = sorted((w for words in COLUMNS.values() for w in words if len(w) > 1 and w[0] > "\u2e80"), key=len)[::-1]
_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)")
_INSIDE = re.compile(f"({'|'.join(_UNSPACED)})")


@lru_cache(maxsize=20_000)
def words(name: str) -> tuple[str, ...]:
    name = re.sub(r"(?<=\d)\.0+(?!\d)", "", _unaccented(name[:200]))
    for prefix, meaning in _DATA["prefixes"].items():
        name = re.sub(prefix, meaning, name)
    spaced = _INSIDE.sub(r" \1 ", _BREAKS.sub(" ", name))
    return tuple(map(_in_english, re.findall(r"(?:(?<![^\W_])-(?=\d))?[^\W_]+", spaced.casefold())))


def _in_english(word: str) -> str:
    cognates = () if word in _ROLE_WORDS else _DATA["cognates"].items()
    return next((english for english, pattern in cognates if re.match(pattern, word)), word)


def has(name: str, *roles: str) -> bool:
    """Whether any word of the name has one of these roles."""
    return any(not COLUMNS[role].isdisjoint(words(name)) for role in roles)


def is_named(name: str, role: str) -> bool:
    """Whether the whole name is one of the role's."""
    return " ".join(words(name)) in COLUMNS[role]


@lru_cache(maxsize=20_000)
def stem(name: str) -> tuple[str, ...]:
    """What is left of a name without its role: "sales" of "Predicted_Sales"."""
    return tuple(word for word in words(name) if word not in _ROLE_WORDS)


def subject(name: str) -> str:
    """What a column of yes and no is about, in its own spelling: "Fraud" of "isFraud_true"."""
    parts = re.findall(r"[^\W_]+", _INSIDE.sub(r" \1 ", _BREAKS.sub(" ", name.removesuffix(ACTUAL_MARK))))
    kept = " ".join(part for part in parts if stem(part) and not has(part, "mere_flag"))
    return kept if re.search(r"[^\W\d]{2}", kept) and len(kept) <= 30 else ""


def has_role(name: str) -> bool:
    return has(name, "actual", "target", "predicted", "probability", "score")


def is_id(name: str) -> bool:
    parts = words(name)
    return bool(parts) and not COLUMNS["id"].isdisjoint((parts[0], parts[-1]))


def is_bookkeeping(name: str) -> bool:
    return is_named(name, "bookkeeping")


def names_a_person(name: str) -> bool:
    return is_id(name) or (has(name, "person") and set(words(name)) <= COLUMNS["person"] | COLUMNS["person_detail"])
