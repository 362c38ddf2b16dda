"""The ways in which ModelReady declines to give a number."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import language
from .language import Message, gettext, listed


@dataclass(frozen=True)
class Option:
    """A setting that a message names. Each interface spells it in its own way."""

    name: str
    value: str | None = None


Spelling = Callable[[Option], str]


def as_keyword(option: Option) -> str:
    return f"`{option.name}`" if option.value is None else f'{option.name}="{option.value}"'


def _worded(message: Message, spell: Spelling) -> str:
    blanks = {name: spell(value) if isinstance(value, Option) else value for name, value in message.blanks.items()}
    return gettext(message.template, **blanks)


class InputError(ValueError):
    """Bad input or options. Programs go by `code` and `options`; the message names the cause and the remedy."""

    def __init__(self, code: str, template: str, /, **blanks: Any) -> None:
        super().__init__(code, template)
        self.code, self.messages = code, [Message(template, **blanks)]
        self.source: str | None = None
        """The file that it is about, where there are several."""
        self._language = language.current.get()

    @property
    def options(self) -> tuple[str, ...]:
        """The settings that could mend it."""
        blanks = (value for message in self.messages for value in message.blanks.values())
        return tuple(dict.fromkeys(value.name for value in blanks if isinstance(value, Option)))

    def worded(self, spell: Spelling) -> str:
        """In the language that it was raised in."""
        with language.using(self._language):
            return self._in_source(" ".join(_worded(message, spell) for message in self.messages))

    def _in_source(self, text: str) -> str:
        return text if self.source is None else gettext("{file}: {problem}", file=self.source, problem=text)

    def __str__(self) -> str:
        return self.worded(as_keyword)


class Question(InputError):
    """The input can be read in more than one way, so the user must choose.

    `answers` maps each choice to the settings that it stands for. The page shows them in a picker, while the
    command line and Python go on with `remedy`.
    """

    def __init__(
        self, code: str, template: str, remedy: Message, answers: Mapping[str, Mapping[str, Any]], /, **blanks: Any
    ) -> None:
        super().__init__(code, template, **blanks)
        self.args = code, template, remedy, answers
        self.messages.append(remedy)
        self.answers = answers
        self.examples: Mapping[str, str] = {}
        """For answers that are columns: a few of their values."""

    @property
    def question(self) -> str:
        with language.using(self._language):
            return self._in_source(_worded(self.messages[0], as_keyword))


def ask(
    code: str, template: str, setting: str, choices: Iterable[str], /, *, many: bool = False, **blanks: Any
) -> Question:
    """A question that one setting answers; `many` where the setting holds a list."""
    answers = {choice: {setting: (choice,) if many else choice} for choice in choices}
    remedy = Message("Choose with {option}: {choices}.", option=Option(setting), choices=listed(answers, 12))
    return Question(code, template, remedy, answers, **blanks)


def out_of_memory() -> InputError:
    return InputError("out_of_memory", "There is not enough memory for this file. Use fewer columns or rows.")
