"""The ways in which ModelReady declines to give a number."""

from collections.abc import Iterable, Mapping
from typing import Any


class InputError(ValueError):
    """Bad input or options. The message names the cause and the remedy."""


class Question(InputError):
    """The input can be read in more than one way, so the user must choose.

    `answers` maps each choice to the settings that it stands for: the page shows them in a picker, while the
    command line shows `remedy`.
    """

    def __init__(self, question: str, remedy: str, answers: Mapping[str, Mapping[str, Any]]) -> None:
        super().__init__(f"{question} {remedy}")
        self.question = question
        self.answers = answers


def ask(question: str, setting: str, choices: Iterable[str], *, many: bool = False) -> Question:
    """A question that one setting answers; `many` where the setting holds a list."""
    answers = {choice: {setting: (choice,) if many else choice} for choice in choices}
    return Question(question, f"Choose with --{setting.replace('_', '-')}: {listed(answers, 12)}.", answers)


def listed(names: Iterable[object], most: int = 5) -> str:
    """Quote a few names for a message."""
    every = [str(name) for name in names]
    shown = ", ".join(f'"{name[:60]}"' for name in every[:most])
    return f"{shown} and {len(every) - most:,} more" if len(every) > most else shown
