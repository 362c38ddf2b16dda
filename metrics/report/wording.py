"""Figures in an evaluation's own units, currency and class name."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..judging.evaluation import Evaluation
from ..judging.targets import Target
from ..language import N_, date, gettext
from ..reading import vocabulary
from ..reading.tables import labels
from ..stats.estimate import Figure
from ..tasks.metric import Metric
from . import currency
from .audience import Audience
from .numerals import (
    DASH,
    count,
    decimals,
    exact,
    exact_percent,
    fixed,
    of_every,
    percent,
    rounded_percent,
    shown,
    significant,
)

_SPREADS = {
    "gap": N_("{name}: a gap of {target} across {column}"),
    "ratio": N_("{name}: the lowest {target} of the highest, across {column}"),
}


def _positive_name(evaluation: Evaluation) -> str | None:
    """Its label, unless that is a mere 1 or "yes". Then the column says what it is, as "is_fraud" does."""
    positive, column = evaluation.predictions.positive, evaluation.predictions.actual_columns[evaluation.name]
    if positive is None or (is_yes := labels.convention(positive)) is None:
        return positive
    if not (subject := vocabulary.subject(column)):
        return None if is_yes else positive
    return subject if is_yes else f"{subject} = {positive}"


@dataclass(frozen=True)
class Wording:
    unit: str = ""
    currency: str = "$"
    positive_class: str | None = None
    per: str = ""
    """What money is stated for, such as "a month"."""
    describe: Callable[[float, "Wording"], str] | None = None
    """Puts a position of the slider in words."""
    landmarks: dict[str, list[float]] = field(default_factory=dict)
    """For each metric, the targets that rounding must not cross."""
    audience: Audience = field(default_factory=Audience)
    period_name: str = ""
    """The name of the column, where time is only numbered."""
    is_named: bool = False
    """The analyst has chosen the positive class's name, so it reads without quotation marks."""
    margins: dict[str, str] = field(default_factory=dict)
    """In words, for the outputs whose margin the slider leaves alone."""

    @staticmethod
    def of(evaluation: Evaluation, audience: Audience | None = None) -> "Wording":
        settings, predictions = evaluation.settings, evaluation.predictions
        landmarks: dict[str, list[float]] = {}
        for target in (target for target in evaluation.targets if not target.factor):
            ends = [end for end in (target.lowest, target.highest) if math.isfinite(end)]
            landmarks.setdefault(target.shown.key, []).extend(ends)
        in_file = gettext("on {count} cases", count=count(evaluation.sample.weights.mass))
        found = Wording(
            settings.unit,
            settings.currency,
            settings.positive_name.strip() or _positive_name(evaluation),
            gettext("a month") if settings.monthly_cases else in_file,
            evaluation.lead.slider.describe if evaluation.lead.slider else None,
            landmarks,
            audience or Audience(),
            str(predictions.time_column) if predictions.is_time_numbered else "",
            bool(settings.positive_name.strip()),
        )
        apart = (evaluation.models[name] for name in evaluation.study.subjects if evaluation.has_own_margin(name))
        margins = {m.name: m.slider.describe(m.at, found) for m in apart if m.slider and m.slider.describe}
        return replace(found, margins=margins)

    def about(self, output: str | None) -> "Wording":
        return replace(self, describe=lambda at, words: self.margins[output]) if output in self.margins else self

    @property
    def positive(self) -> str:
        if self.positive_class is None:
            return gettext("positive")
        return self.positive_class if self.is_named else f"“{self.positive_class}”"

    def plain_name(self, metric: Metric, at: float) -> str:
        """A metric's name for a manager."""
        return gettext(metric.plain or metric.name, setting=self.setting(at))

    def setting(self, at: float) -> str:
        return self.describe(at, self) if self.describe else ""

    def period(self, start: str) -> str:
        return f"{self.period_name} {start}" if self.period_name else date(start)

    def _in_currency(self, digits: str) -> str:
        return currency.written(digits, self.currency)

    def money(self, amount: float, landmarks: Sequence[float] = ()) -> str:
        """Three digits at most: costs are estimates."""
        size = abs(amount)
        places = decimals(amount, 2 - math.floor(math.log10(size)), landmarks) if size else 0
        text = self._in_currency(f"{round(size, places):,.{0 if places <= 0 else max(places, 2)}f}")
        return shown(f"−{text}" if amount < 0 else text, amount)

    def price(self, amount: float) -> str:
        """A cost that was typed, with every digit."""
        places = len(exact(amount).partition(".")[2])
        return self._in_currency(f"{amount:,.{places and max(places, 2)}f}")

    def in_units(self, text: str) -> str:
        return gettext("{number} {unit}", number=text, unit=self.unit) if self.unit else text

    def titled(self, title: str) -> str:
        return f"{title} ({self.unit})" if self.unit else title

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

    def rounded(self, metric: Metric, value: float | None) -> str:
        """For the brief, where a lean shows its side."""
        text = self.value(metric, value)
        if value is None or text == DASH:
            return text
        text = rounded_percent(value, self.landmarks.get(metric.key, ())) if metric.unit == "share" else text
        return f"+{text}" if metric.leans_high and value > 0 else text

    def with_unit(self, metric: Metric, value: float | None) -> str:
        text = self.value(metric, value)
        if value is None or text == DASH:
            return text
        if metric.unit == "money":
            return shown(gettext("{amount} {per}", amount=text, per=self.per), value)
        return shown(self.in_units(text), value) if metric.unit == "units" else text

    def interval(self, metric: Metric, figure: Figure) -> str:
        if figure.low is None or figure.high is None:
            return ""
        text = gettext("{low} to {high}", low=self.value(metric, figure.low), high=self.value(metric, figure.high))
        return shown(text, figure.low, figure.high)

    def change(self, metric: Metric, value: float, landmarks: Sequence[float] = (), *, is_bare: bool = False) -> str:
        """A difference, with its sign. That of two shares is in points."""
        marks = [0.0, *landmarks]
        if metric.unit == "share":
            text = fixed(100 * value, 1, [100 * mark for mark in marks])
        else:
            text = replace(self, landmarks={metric.key: marks}).value(metric, value)
        text = f"+{text}" if value > 0 else text
        if not is_bare:
            text = (
                gettext("{size} points", size=text)
                if metric.unit == "share"
                else self.in_units(text)
                if metric.unit == "units"
                else text
            )
        return shown(text, value)

    def change_range(self, metric: Metric, figure: Figure, landmarks: Sequence[float] = ()) -> str:
        if figure.low is None or figure.high is None:
            return ""
        low, high = (self.change(metric, end, landmarks, is_bare=True) for end in (figure.low, figure.high))
        return shown(gettext("{low} to {high}", low=low, high=high), figure.low, figure.high)

    def measured(self, target: Target, figure: Figure) -> tuple[str, str]:
        """The value that a target is judged on, and its range."""
        if target.spread:
            ends = self.interval(target.shown, figure)
            return self.spread(target, figure.value), ends.replace("%", "") if target.spread == "gap" else ends
        if not target.factor or figure.value is None:
            return self.value(target.metric, figure.value), self.interval(target.metric, figure)
        return self.change(target.metric, figure.value, [target.bound]), self.change_range(
            target.metric, figure, [target.bound]
        )

    def today(self, target: Target) -> str:
        """What a relative target is measured from."""
        return (
            gettext("today's")
            if target.factor == 1
            else gettext("{factor} times today's", factor=exact(target.factor or 1))
        )

    def target(self, target: Target) -> str:
        """ "at least 80%", with every digit that was asked for."""
        unit = target.shown.unit
        if target.factor:
            size = abs(target.bound)
            amount = (
                gettext("{size} points", size=exact_percent(size))
                if unit == "share"
                else self.price(size)
                if unit == "money"
                else self.in_units(exact(size))
                if unit == "units"
                else exact(size)
            )
            template = N_("{today} plus {amount}") if target.bound > 0 else N_("{today} less {amount}")
            bound = gettext(template, today=self.today(target), amount=amount) if size else self.today(target)
            return gettext(N_("at least {bound}") if math.isinf(target.highest) else N_("at most {bound}"), bound=bound)
        bound = f"{exact_percent(target.bound)}%" if unit == "share" else f"{target.bound:,.12g}"
        if target.spread == "gap" and unit == "share":
            bound = gettext("{size} points", size=exact_percent(target.bound))
        elif unit == "money":
            bound = self._in_currency(bound)
        elif unit == "units":
            bound = self.in_units(bound)
        if math.isinf(target.highest):
            return gettext("at least {bound}", bound=bound)
        return gettext(N_("at most {bound}") if math.isinf(target.lowest) else N_("within ±{bound}"), bound=bound)

    def target_title(self, target: Target) -> str:
        template = N_("{name} {target} in every {column}") if target.column else N_("{name} {target}")
        template = N_("{name} {target} in every class") if target.in_every_class else template
        template = _SPREADS[target.spread] if target.spread else template
        title = gettext(template, name=gettext(target.metric.name), target=self.target(target), column=target.column)
        return gettext("{target}, for {output}", target=title, output=target.output) if target.output else title

    def spread(self, target: Target, value: float | None) -> str:
        """A gap between shares is in points."""
        text = self.with_unit(target.shown, value)
        is_in_points = target.spread == "gap" and text.endswith("%")
        return gettext("{size} points", size=text.removesuffix("%")) if is_in_points else text

    def sentence(self, metric: Metric, figure: Figure, at: float) -> str:
        if (value := figure.value) is None:
            return self.reason(figure)
        if value == 0 and metric.better == "zero":
            return gettext("Runs neither high nor low on average.")
        template = metric.sentence_below_zero if value < 0 and metric.sentence_below_zero else metric.sentence
        blanks: dict[str, Callable[[], str]] = {
            "of_100": lambda: of_every(value, self.landmarks.get(metric.key, ())),
            "value": lambda: self.with_unit(metric, value),
            "size": lambda: self.with_unit(metric, abs(value)),
            "size_share": lambda: percent(abs(value)),
            "setting": lambda: self.setting(at),
            "positive": lambda: self.positive,
        }
        return gettext(template, **{name: text() for name, text in blanks.items() if f"{{{name}}}" in template})

    def reason(self, figure: Figure) -> str:
        """Why a value or its interval is missing."""
        return gettext(figure.reason) if figure.reason else ""
