"""The live panel: a frame of text and marker positions for every stop of the slider."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Generic

import numpy as np

from ..judging.evaluation import Evaluation
from ..judging.risks import at as risks_at
from ..judging.verdict import Verdict
from ..language import N_, gettext
from ..stats.estimate import Array, Estimate, Figure, Numbers, pick
from ..tasks.metric import Metric
from ..tasks.task import C, S, SliderSpec
from . import baseline, brief, drawn_targets, risks, sentences, verdicts
from .model import Card, Panel, Slider
from .numerals import DASH, as_accuracy, count, exact, exact_percent, percent
from .wording import Wording

_DRIFT = 0.25
"""The most of the difference from today that may be owed to rows which today's model lacks."""


def build(evaluation: Evaluation, words: Wording | None = None, *, with_brief: bool = False) -> Panel:
    return Frames(evaluation, words or Wording.of(evaluation)).panel(with_brief=with_brief)


@dataclass(frozen=True)
class Volume:
    """The one population whose cases the brief counts."""

    cases: float
    per: str
    is_exact: bool

    def shown(self, cases: float) -> str:
        return count(round(cases) if self.is_exact else float(f"{cases:.3g}"))


class Frames(Generic[S, C]):
    def __init__(self, evaluation: Evaluation[S, C], words: Wording) -> None:
        self.evaluation, self.sample, self.words = evaluation, evaluation.sample, words
        slider = evaluation.lead.slider
        self.stops: Array = np.union1d(slider.stops() if slider else [], evaluation.at)
        """The usual stops, and the analyst's own value among them."""
        self.conditions = evaluation.conditions.moved(self.stops)
        self.estimates = {key: m.estimate(self.sample, self.conditions) for key, m in evaluation.metrics.items()}
        today = evaluation.lead.today
        self.gains = {k: today.difference(m, self.conditions) for k, m in evaluation.metrics.items()} if today else {}
        """Each metric's difference from today."""
        self._cautions = evaluation.task.card_cautions(self.sample, self.conditions)
        self._slots: dict[str, list[str]] = {}
        self._shared: dict[str, tuple[Numbers, Numbers]] = {}

    def today(self, metric: Metric) -> Numbers:
        """Today's value at each stop. NaN without a baseline, and where it would mislead beside the model's own."""
        own, theirs = self.on_shared_rows(metric)
        if not self.evaluation.rows_today_lacks:
            return theirs
        return np.where(np.abs(self.estimates[metric.key].value - own) <= _DRIFT * np.abs(own - theirs), theirs, np.nan)

    def on_shared_rows(self, metric: Metric) -> tuple[Numbers, Numbers]:
        """The model's value and today's."""
        if (today := self.evaluation.lead.today) is None or not metric.is_shown(today.pair.old, self.conditions):
            return math.nan, math.nan
        if metric.key not in self._shared:
            own = metric.estimate(today.pair.new, self.conditions, inflation=1.0)
            theirs = metric.estimate(today.pair.old, today.conditions(self.conditions), inflation=1.0)
            self._shared[metric.key] = own.value, theirs.value
        return self._shared[metric.key]

    def volume(self, *, is_restated: bool = False) -> Volume:
        """That of the money, so that one screen never mixes this file's counts with a month's."""
        if monthly := self.evaluation.settings.monthly_cases:
            return Volume(monthly, self.words.per, is_exact=False)
        if self.sample.weight is None and not is_restated:
            return Volume(self.sample.cases, gettext("in this test"), is_exact=True)
        cases = self.sample.weights.mass if "saving" in self.estimates else 10_000
        return Volume(cases, gettext("in {count} cases", count=count(cases)), is_exact=False)

    def caution(self, metric: Metric, stop: int) -> str:
        """What makes a metric mislead at this stop, if anything."""
        found = self._cautions.get(metric.key)
        holds = found and metric is self.evaluation.metrics[metric.key] and pick(np.asarray(found.holds) * 1.0, stop)
        return sentences.finding(self.evaluation, found, self.words) if found and holds else ""

    def set(self, slot: str, texts: list[str]) -> None:
        """One text for each stop, or one for all."""
        if any(texts):
            self._slots[slot] = texts if len({*texts}) > 1 else texts[:1]

    def fill(self, slot: str, text_at: Callable[[int], str]) -> None:
        self.set(slot, [text_at(stop) for stop in range(len(self.stops))])

    def counted(self, sentence: str, *, in_file: bool = False) -> str:
        """Says what a sentence's numbers of cases are, unless they are plain counts."""
        if self.sample.weight is not None:
            template = N_("In this file, by weight: {finding}") if in_file else N_("By weight: {finding}")
            return gettext(template, finding=sentence)
        return gettext("In this file: {finding}", finding=sentence) if in_file else sentence

    def panel(self, *, with_brief: bool) -> Panel:
        evaluation, predictions, slider = self.evaluation, self.evaluation.predictions, self.evaluation.lead.slider
        at_all_stops = evaluation.verdicts(self.conditions)
        moves = any(target.metric.moves for target in evaluation.targets)
        by_stop = [at_all_stops.at(stop) for stop in range(len(self.stops) if moves else 1)]
        self._verdict(by_stop)
        self._risks(with_brief=with_brief)
        for key, metric in evaluation.metrics.items():
            self._card(metric, self.estimates[key])
        evaluation.task.fill(self)
        if (today := evaluation.lead.today) and self.sample.has_steps and today.pair.old.has_steps:
            cells = today.pair.switches(self.conditions, today.conditions(self.conditions))
            self.fill("switch", lambda stop: self.counted(evaluation.task.switch(cells[stop], self.words)))
        if slider is None:
            why = N_(
                "This file has predicted labels but no scores, so there is no threshold to move and no curves to draw."
            )
            self.set("no_slider", [gettext(why)])
        track = self._slider(slider, at_all_stops.ready) if slider else None
        return Panel(
            track,
            self._slots,
            [
                Card(key, gettext(m.name), key in evaluation.lead.leading, m.asks_for)
                for key, m in evaluation.metrics.items()
            ],
            [self.words.target_title(target) for target in evaluation.targets],
            [str(predictions.negative), predictions.positive] if predictions.positive and predictions.negative else [],
            evaluation.task.charts(self),
            [sentences.finding(evaluation, found, self.words) for found in evaluation.cautions],
            brief.build(self, by_stop, track) if with_brief else None,
        )

    def _slider(self, spec: SliderSpec, ready: Array) -> Slider:
        values, unit = (
            [self.conditions.shown(stop) for stop in self.stops.tolist()],
            self.words.unit if spec.in_units else "",
        )
        return Slider(
            gettext(spec.label),
            values,
            [exact_percent(value) if spec.in_percent else exact(value) for value in values],
            "%" if spec.in_percent else unit,
            self.stops.tolist().index(self.evaluation.at),
            ready.tolist() if any(target.metric.moves for target in self.evaluation.targets) else [],
            None if spec.is_chosen else spec.option,
        )

    def _verdict(self, by_stop: list[Verdict]) -> None:
        evaluation, words, statuses = self.evaluation, self.words, [verdict.status for verdict in by_stop]
        self.set("verdict.status", list(statuses))
        self.set("verdict.title", [gettext(verdicts.TITLES[status]) for status in statuses])
        self.set("verdict.icon", [verdicts.ICONS[status] for status in statuses])
        reasons = [verdicts.reason(evaluation, evaluation.lead, v, words, self.stops[s]) for s, v in enumerate(by_stop)]
        self.set("verdict.reason", reasons)
        for place, target in enumerate(evaluation.targets):
            drawn_targets.fill(self, f"target{place}", target, [verdict.checks[place] for verdict in by_stop])

    def _risks(self, *, with_brief: bool) -> None:
        evaluation, words, found = self.evaluation, self.words, self.evaluation.risks_at(self.conditions)
        by_stop = [risks_at(found, stop) for stop in range(len(self.stops) if found else 0)]
        self.set("risks.count", [risks.count(len(each)) for each in by_stop])
        for place, each in enumerate(zip_longest(*by_stop)):
            texts: list[dict[str, str]] = [{} for _ in each]
            for stop, (risk, alike) in ((stop, pair) for stop, pair in enumerate(each) if pair):
                texts[stop][""] = risks.sentence(evaluation, risk, alike, stop, words)
                if with_brief:
                    texts[stop] |= risks.in_brief(evaluation, risk, alike, stop, self.stops[stop], words)
            for part in max(texts, key=len):
                self.set(f"risk{place}.{part}".rstrip("."), [own.get(part, "") for own in texts])

    def _card(self, metric: Metric, estimate: Estimate) -> None:
        words, key, stops = self.words, metric.key, range(len(self.stops) if metric.moves else 1)
        figures = [estimate.figure(stop) for stop in stops]
        self.set(f"{key}.value", [words.value(metric, figure.value) for figure in figures])
        self.set(f"{key}.range", [words.interval(metric, figure) for figure in figures])
        self.set(f"{key}.sentence", [words.sentence(metric, figures[stop], self.stops[stop]) for stop in stops])
        self.set(f"{key}.unit", [words.unit if metric.unit == "units" else ""])
        self.set(f"{key}.note", [self._note(metric, figure) for figure in figures])
        if self.gains and np.isfinite(self.gains[key].value).any():
            lines = [baseline.card_line(metric, self.gains[key].figure(stop), words) for stop in stops]
        elif metric.no_model is None or all(figure.value is None for figure in figures):
            lines = [""] * len(stops)
        else:
            rule, values = gettext(metric.no_model.name), metric.no_model.value(self.sample, self.conditions)
            texts = [words.value(metric, pick(values, stop)) for stop in stops]
            lines = ["" if text == DASH else gettext("{name}: {value}", name=rule, value=text) for text in texts]
        warnings = [self.caution(metric, stop) if figures[stop].value is not None else "" for stop in stops]
        self.set(f"{key}.caution", ["yes" if warning else "" for warning in warnings])
        self.set(f"{key}.baseline", [warning or line for warning, line in zip(warnings, lines, strict=True)])

    def _note(self, metric: Metric, figure: Figure) -> str:
        if figure.value is None:
            return ""
        parts = [figure.note, self.words.reason(figure)]
        if metric.as_accuracy and not self.caution(metric, 0):
            parts.insert(0, gettext("As accuracy: {share}", share=percent(as_accuracy(figure.value))))
        if self.evaluation.settings.rate and metric.follows_rate:
            parts.append(gettext("At the production rate"))
        return " · ".join(str(part) for part in parts if part)
