"""Whole sentences with named blanks, looked up through gettext. No code joins, inflects or recases words."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any

ENGLISH = "en"
FOLDER = Path(__file__).resolve().parents[1] / "assets" / "locales"
current: ContextVar[str] = ContextVar("language", default=ENGLISH)


@cache
def available() -> tuple[str, ...]:
    """English, and one for each catalogue."""
    return ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))


def nearest(wanted: Iterable[str]) -> str:
    """The first of some tags, such as ko-KR, that there is a catalogue for."""
    codes = (tag.strip().partition("-")[0].lower() for tag in wanted)
    return next((code for code in codes if code in available()), ENGLISH)


@contextmanager
def using(code: str | None) -> Iterator[None]:
    """None keeps the language that is in use."""
    token = current.set(code or current.get())
    try:
        yield
    finally:
        current.reset(token)


@cache
def _catalogue(code: str) -> NullTranslations:
    if code not in available()[1:]:
        return NullTranslations()
    from babel.messages import mofile, pofile

    with (FOLDER / f"{code}.po").open("rb") as file:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(file))
    return GNUTranslations(io.BytesIO(compiled.getvalue()))


def gettext(template: str, /, **blanks: Any) -> str:
    return _catalogue(current.get()).gettext(template).format_map(blanks)


def ngettext(one: str, many: str, n: float, /, **blanks: Any) -> str:
    """`n` chooses the form, and fills the blank {n} unless that is given. A fraction takes the plural."""
    template = _catalogue(current.get()).ngettext(one, many, int(n) if n == int(n) else 2)
    return template.format_map({"n": n} | blanks)


def N_(template: str) -> str:
    """Marks a template in a declaration. It is looked up where it is shown."""
    return template


class Message:
    """A sentence that is worded only when it is shown, so that what holds it serves every language."""

    def __init__(self, template: str, /, **blanks: Any) -> None:
        self.template, self.blanks = template, blanks

    def __str__(self) -> str:
        return gettext(self.template, **self.blanks)

    def __repr__(self) -> str:
        return repr(str(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.template)


class Plural(Message):
    def __init__(self, one: str, many: str, n: float, /, **blanks: Any) -> None:
        super().__init__(one, **blanks)
        self.many, self.n = many, n

    def __str__(self) -> str:
        return ngettext(self.template, self.many, self.n, **self.blanks)


def listed(names: Iterable[object], most: int = 5, *, quoted: bool = True) -> Message | str:
    """The first few of some names."""
    every = [str(name) for name in names]
    shown = ", ".join(f'"{name[:60]}"' if quoted else name for name in every[:most])
    return Message("{names} and {more:,} more", names=shown, more=len(every) - most) if len(every) > most else shown


def own_name(code: str) -> str:
    with using(code):
        # Translators: the name of this language, in this language.
        return gettext("English")


def date(text: str) -> str:
    """An ISO day or month, as the language writes it. Any other text stays as it is."""
    if not (found := re.fullmatch(r"(\d{4})-(\d\d)(?:-(\d\d))?", text)):
        return text
    template = N_("{year}-{month:02}-{day:02}") if found[3] else N_("{year}-{month:02}")
    return gettext(template, year=found[1], month=int(found[2]), day=int(found[3] or 0))


def utc_day(timestamp: str) -> str:
    return f"{date(timestamp[:10])} UTC"


def shortened(label: str, most: int) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    return label if len(label) <= most else f"{label[: most - 1 - most // 3]}…{label[len(label) - most // 3 :]}"
