"""Numbers as readers see them. Rounding never moves a value onto or across a target, nor to 0% or 100%."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..core.estimate import Figure
from ..core.metric import Metric
from ..core.targets import Target
from ..evaluation import Evaluation
from ..reading.tables import labels

DASH = "—"


def _decimals(value: float, fewest: int, landmarks: Iterable[float]) -> int:
    for landmark in landmarks:
        if not math.isclose(value, landmark, rel_tol=1e-12, abs_tol=1e-13):
            while fewest < 12 and (round(value, fewest) - round(landmark, 12)) * (value - landmark) <= 0:
                fewest += 1
    return fewest


def fixed(value: float, fewest: int, landmarks: Iterable[float] = ()) -> str:
    places = _decimals(value, fewest, landmarks)
    return f"{round(value, places) + 0.0:,.{places}f}".replace("-", "−")


def significant(value: float, landmarks: Sequence[float] = (), digits: int = 3) -> str:
    if value == 0:
        return "0"
    if not 1e-5 <= abs(value) < 1e13:
        while digits < 16 and any(
            (float(f"{value:.{digits}g}") - mark) * (value - mark) <= 0 != value - mark for mark in landmarks
        ):
            digits += 1
        return f"{value:.{digits}g}".replace("-", "−")
    return fixed(value, max(digits - 1 - math.floor(math.log10(abs(value))), 0), landmarks)


def percent(share: float, landmarks: Sequence[float] = ()) -> str:
    if not math.isfinite(share):
        return DASH
    if abs(share) >= 10:
        return significant(100 * share, [100 * mark for mark in landmarks]) + "%"
    return fixed(100 * share, 1, [0, 100, *(100 * mark for mark in landmarks)]) + "%"


def exact(value: float) -> str:
    """All the digits that a setting has, and no more."""
    return (
        np.format_float_positional(value, trim="-") if value == 0 or 1e-6 <= abs(value) < 1e15 else repr(float(value))
    )


def exact_percent(share: float) -> str:
    return exact(float(f"{100 * share:.14g}"))


def count(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 or value == round(value) else significant(value, digits=2)


def counted(value: float, noun: str, plural: str = "") -> str:
    return f"{count(value)} {noun if value == 1 else plural or noun + 's'}"


def of_every(share: float, landmarks: Sequence[float] = ()) -> str:
    places = _decimals(share, 2, [0, 1, *landmarks])
    return f"{share * 10**places:,.0f} of every {10**places:,}"


def joined(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def p_value(p: float | None) -> str:
    return DASH if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


@dataclass(frozen=True)
class Wording:
    """An evaluation's own units, currency, class name and targets."""

    unit: str = ""
    currency: str = "$"
    positive: str = "positive"
    per: str = ""
    """What money is stated for, such as "a month"."""
    relative: bool = False
    low_margin: float | None = None
    landmarks: dict[str, list[float]] = field(default_factory=dict)

    @staticmethod
    def of(evaluation: Evaluation) -> "Wording":
        settings, positive = evaluation.settings, evaluation.predictions.positive or "positive"
        landmarks: dict[str, list[float]] = {}
        for target in evaluation.targets:
            ends = [end for end in (target.lowest, target.highest) if math.isfinite(end)]
            landmarks.setdefault(target.metric.key, []).extend(ends)
        return Wording(
            settings.unit,
            settings.currency,
            "positive" if labels.convention(positive) else f"“{positive}”",
            "a month" if settings.monthly_cases else f"on {len(evaluation.sample):,} cases",
            evaluation.conditions.relative,
            evaluation.conditions.low_margin,
            landmarks,
        )

    def money(self, amount: float, landmarks: Sequence[float] = ()) -> str:
        """Three digits at most: costs are estimates."""
        size = abs(amount)
        places = _decimals(amount, 2 - math.floor(math.log10(size)), landmarks) if size else 0
        digits = f"{round(size, places):,.{0 if places <= 0 else max(places, 2)}f}"
        sign = "−" if amount < 0 else ""
        return f"{sign}{digits} {self.currency}" if self.currency.isalpha() else f"{sign}{self.currency}{digits}"

    def in_units(self, text: str) -> str:
        return f"{text} {self.unit}".strip()

    def value(self, metric: Metric, value: float | None) -> str:
        if value is None or not math.isfinite(value):
            return DASH
        landmarks = self.landmarks.get(metric.key, ())
        if metric.unit == "share":
            return percent(value, landmarks)
        if metric.unit == "money":
            return self.money(value, landmarks)
        if metric.unit == "number" and abs(value) < 100:
            return fixed(value, 3, [1, *landmarks] if abs(value) < 1e-9 else [0, 1, *landmarks])
        return significant(value, landmarks)

    def with_unit(self, metric: Metric, value: float | None) -> str:
        text = self.value(metric, value)
        if text == DASH:
            return text
        return (
            self.in_units(text) if metric.unit == "units" else f"{text} {self.per}" if metric.unit == "money" else text
        )

    def interval(self, metric: Metric, figure: Figure) -> str:
        if figure.low is None or figure.high is None:
            return ""
        return f"{self.value(metric, figure.low)} to {self.value(metric, figure.high)}"

    def margin(self, at: float) -> str:
        def size(margin: float) -> str:
            return f"{exact_percent(margin)}%" if self.relative else exact(margin)

        text = f"±{size(at)}" if self.low_margin is None else f"−{size(self.low_margin)} to +{size(at)}"
        return text if self.relative else self.in_units(text)

    def target(self, target: Target) -> str:
        """ "at least 80%", with every digit that was asked for."""
        metric = target.metric
        bound = f"{exact_percent(target.bound)}%" if metric.unit == "share" else f"{target.bound:,.12g}"
        if metric.unit == "money":
            bound = f"{bound} {self.currency}" if self.currency.isalpha() else f"{self.currency}{bound}"
        bound = self.in_units(bound) if metric.unit == "units" else bound
        if math.isinf(target.highest):
            return f"at least {bound}"
        return f"at most {bound}" if math.isinf(target.lowest) else f"within ±{bound}"

    def target_title(self, target: Target) -> str:
        return f"{target.metric.name} {self.target(target)}" + (f" in every {target.column}" if target.column else "")

    def sentence(self, metric: Metric, figure: Figure, at: float) -> str:
        value = figure.value
        if value is None:
            return figure.reason or ""
        if value == 0 and metric.better == "zero":
            return "Runs neither high nor low on average."
        parts: dict[str, Callable[[], str]] = {
            "{of_100}": lambda: of_every(value, self.landmarks.get(metric.key, ())),
            "{value}": lambda: self.with_unit(metric, value),
            "{size}": lambda: self.with_unit(metric, abs(value)),
            "{size_share}": lambda: percent(abs(value)),
            "{side}": lambda: metric.sides[value >= 0],
            "{margin}": lambda: self.margin(at),
            "{positive}": lambda: self.positive,
        }
        return metric.sentence.format(**{name[1:-1]: part() for name, part in parts.items() if name in metric.sentence})


def lowered(name: str) -> str:
    """A metric's name inside a sentence."""
    is_proper = name[1:2].isupper() or not name[1:2].isalpha() or name.split()[0] in ("Matthews", "Brier", "Cohen's")
    return name if is_proper else name[0].lower() + name[1:]
