"""Typst with the machine's fonts and an East Asian one, and stand-ins for the odd character that none has."""

import json
import unicodedata
from functools import cache
from typing import Any

import noto_cjk_sans_otc
import typst

from ..errors import InputError
from . import svg

_FONTS = ("Segoe UI", "Helvetica Neue", "Arial", "Noto Sans", "Liberation Sans", "DejaVu Sans", "Libertinus Serif")
_EAST_ASIAN = "Noto Sans CJK KR"
_MOST_STRAY_LETTERS = 1


@cache
def fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[str(noto_cjk_sans_otc.FONT_PATH.parent)])


def families() -> list[str]:
    """The main font, and then the one for what that lacks."""
    installed = set(fonts().families())
    return [next(name for name in _FONTS if name in installed), _EAST_ASIAN]


def typeset(source: str, data: Any) -> bytes:
    """`data` reaches the source as JSON, so none of it is ever read as markup."""
    text = json.dumps(_cleaned(data), ensure_ascii=False)
    if (document := _compiled(source, text)) is None:
        document = _compiled(source, text.translate(_stand_ins(text)))
    if document is None:  # each character can be printed, but not in the company that it keeps
        raise _missing_font(letter for letter in sorted(set(text)) if unicodedata.category(letter).startswith("M"))
    return document


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_cleaned(item) for item in value]
    return svg.xml_safe(value) if isinstance(value, str) else value


def _compiled(source: str, text: str) -> bytes | None:
    """The archive standard makes a missing character an error, and not an empty box."""
    try:
        return typst.compile(source.encode(), font_paths=fonts(), sys_inputs={"data": text}, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        if "could not be displayed" not in str(error) and "disallowed codepoint" not in str(error):
            raise
        return None


def _missing(characters: list[str]) -> list[str]:
    if not characters or _compiled("#sys.inputs.data", " ".join(characters)):
        return []
    half = len(characters) // 2
    return _missing(characters[:half]) + _missing(characters[half:]) if half else characters


def _stand_ins(text: str) -> dict[int, str]:
    odd = sorted(character for character in set(text) if not character.isascii())
    found = {c: "" for c in odd if unicodedata.category(c) in ("Cf", "Me") or "VARIATION" in unicodedata.name(c, "")}
    letters = []
    for character in _missing([character for character in odd if character not in found]):
        if (plain := unicodedata.normalize("NFKC", character)).isascii() and plain.isalnum():
            found[character] = plain
        elif name := unicodedata.name(character, "").lower():
            found[character] = f"[{name}]"  # so that ✅ and ❌ stay two things
            letters += [character] * character.isalpha()
        else:
            found[character] = "•"  # Word's bullets are private characters
    if len(letters) > _MOST_STRAY_LETTERS:
        raise _missing_font(letters)
    return str.maketrans(found)


def _missing_font(letters: Any) -> InputError:
    return InputError(
        "missing_font",
        'No installed font can print "{letters}" in the PDF. Install the Noto font for that script (Debian:'
        " fonts-noto-core) and restart, or export HTML or PowerPoint.",
        letters="".join(letters)[:12],
    )
