"""Settings that are small expressions. Each is parsed once, where it enters, and keeps the text that it came from."""

import math
import re
import unicodedata
from typing import Literal

from .errors import InputError, Option
from .language import N_

_THOUSANDS = {
    ".": r"[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d*)?",
    ",": r"[1-9]\d{0,2}(?:[. '’]\d{3})+,\d+|[1-9]\d{0,2}(?:\.\d{3}){2,}",
}
"""Grouped digits, by their decimal mark."""


def parse_number(text: str, option: str) -> float:
    """Every number that is typed: "0.8", "80%", "25,000", "2,5" or "$17.25"."""
    digits = unicodedata.normalize("NFKC", text).replace("−", "-").strip().strip("$€£¥₩").strip()
    # Shifting the exponent keeps 7% equal to 0.07 to the last bit.
    digits, exponent = (digits[:-1].strip(), "e-2") if digits.endswith("%") else (digits, "")
    mark = next((mark for mark, form in _THOUSANDS.items() if re.fullmatch(f"[-+]?(?:{form})", digits)), None)
    try:
        number = float((re.sub(rf"[^-+\d{mark}]", "", digits) if mark else digits).replace(",", ".") + exponent)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(
            "not_a_number",
            'In {option}, "{text}" is not a number.',
            text=text,
            option=Option(option),
        )
    return number


class Expression:
    """Not a dataclass, which msgspec would write as a table instead of as text."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and str(other) == self.text

    def __hash__(self) -> int:
        return hash(self.text)


class Margin(Expression):
    """5 in the data's units, or 10% of the actual value."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.size, self.is_relative = parse_number(text, "tolerance"), text.strip().endswith("%")
        if self.size < 0:
            raise InputError("bad_margin", 'A margin cannot be negative, but is "{text}".', text=text)


class Filter(Expression):
    """split=test, or amount>=100."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        if not (match := re.fullmatch(r"(.+?)\s*(!=|>=|<=|==?|>|<)\s*(.*)", text, re.DOTALL)):
            raise InputError(
                "bad_filter",
                'The filter "{text}" is not understood. Write it like split=test or amount>=100.',
                text=text,
            )
        self.column, self.sign, self.value = match[1], match[2].replace("==", "="), match[3]

    @classmethod
    def equal(cls, column: str, value: str) -> "Filter":
        """Whatever signs the two hold."""
        found = cls(f"_={value}")
        found.text, found.column, found.sign, found.value = f"{column}={value}", column, "=", value
        return found


class Requirement(Expression):
    """recall>=80%, or mae<=5 in every region: a target, before its metric and column are looked up."""

    factor: float | None
    """For mae<=0.8*baseline or recall>=baseline+5%: the bound is added to this many times today's value."""

    _FORM = re.compile(
        r"([^<>=≥≤]+?)\s*(>=?|<=?|≥|≤)\s*(.+?)(?:\s+for\s+(?P<output>.+?))?(?:\s+(in every|across)\s+(?P<column>.+))?",
        re.DOTALL,
    )
    _SPREAD = re.compile(r"(?i)(.+?)[\s_]+(gap|ratio)")
    _RELATIVE = re.compile(r"(?i)(?:(\S+?)\s*[*×]\s*)?baseline\s*(?:([-+−])\s*(.+))?")

    def __init__(self, text: str, option: str = "targets") -> None:
        super().__init__(text)
        if not (match := self._FORM.fullmatch(text.strip())):
            raise InputError(
                "bad_target",
                "The target \"{text}\" is not understood. Write it like 'recall>=80%' or 'mae<=5'.",
                text=text,
            )
        self.metric, self.is_floor = match[1], match[2][0] in ">≥"
        bound, self.written_bound, self.factor = match[3], match[3], None
        if relative := self._RELATIVE.fullmatch(bound):
            bound, self.factor = f"{relative[2] or ''}{relative[3] or 0}", parse_number(relative[1] or "1", option)
        self.bound, self.in_percent = parse_number(bound, option), bound.endswith("%")
        self.column: str | None = match["column"]
        self.output: str | None = match["output"]
        self.spread: Literal["gap", "ratio"] | None = None
        """For "fpr gap<=5% across sex": how the groups are set against each other."""
        if match[5] == "across":
            if not (spread := self._SPREAD.fullmatch(self.metric)):
                template = N_('Write the target "{text}" like recall gap<=5% or flagged ratio>=0.8, with "across".')
                raise InputError("bad_target", template, text=text)
            self.metric, self.spread = spread[1], "gap" if spread[2].lower() == "gap" else "ratio"

    @property
    def scope(self) -> str:
        """What follows the bound."""
        where = f" {'across' if self.spread else 'in every'} {self.column}" if self.column else ""
        return f" for {self.output}{where}" if self.output else where


GoalKind = Literal["targets", "best-f1", "lowest-cost", "flags", "requirement"]
_NAMED_GOALS: dict[str, GoalKind] = {"targets": "targets", "best-f1": "best-f1", "lowest-cost": "lowest-cost"}


class Goal(Expression):
    """What a threshold is chosen for."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        spelled = re.sub(r"\s", "", text.lower())
        self.kind: GoalKind = _NAMED_GOALS.get(spelled, "flags" if spelled.startswith("flags<=") else "requirement")
        if spelled not in _NAMED_GOALS and not re.search("[<>≥≤]", spelled):
            raise InputError(
                "bad_goal",
                'The goal "{text}" is not known. Use targets, best-f1, lowest-cost, recall>=X or flags<=N.',
                text=text,
            )
        self.limit = None if spelled in _NAMED_GOALS else Requirement(spelled, "goal")
        if self.kind == "flags" and self.limit and self.limit.bound < 0:
            raise InputError("bad_goal", "The number of flags cannot be negative.")


class ModelThreshold(Expression):
    """NAME=0.3."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.model, _, number = text.rpartition("=")
        self.threshold = parse_number(number, "model_thresholds")


class OutputMargin(Expression):
    """Sales=10%."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.output, _, margin = text.rpartition("=")
        self.margin = Margin(margin)
