"""Whole sentences with named blanks, looked up through gettext. No code joins, inflects or recases words."""

from collections.abc import Iterable
from contextvars import ContextVar
from gettext import NullTranslations
from typing import Any

_ENGLISH = NullTranslations()
catalogue: ContextVar[NullTranslations] = ContextVar("catalogue", default=_ENGLISH)


def gettext(template: str, /, **blanks: Any) -> str:
    return catalogue.get().gettext(template).format_map(blanks)


def ngettext(one: str, many: str, n: float, /, **blanks: Any) -> str:
    """`n` chooses the form, and fills the blank {n} unless that is given. A fraction takes the plural."""
    return catalogue.get().ngettext(one, many, int(n) if n == int(n) else 2).format_map({"n": n} | blanks)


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


def shortened(label: str, most: int) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    return label if len(label) <= most else f"{label[: most - 1 - most // 3]}…{label[len(label) - most // 3 :]}"
