"""The live panel: a frame of text and marker positions for every stop of the slider."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Generic

import numpy as np

from ..judging.evaluation import Evaluation
from ..judging.risks import at as risks_at
from ..judging.verdict import Verdict
from ..language import N_, gettext
from ..stats.estimate import Array, Estimate, Figure, pick
from ..tasks.metric import Metric
from ..tasks.task import C, Finding, S, SliderSpec
from . import baseline, risks, sentences, verdicts
from .model import Card, Panel, Slider
from .numerals import DASH, exact, exact_percent, percent
from .wording import Wording


def build(evaluation: Evaluation, words: Wording | None = None) -> Panel:
    return Frames(evaluation, words or Wording.of(evaluation)).panel()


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
        self._slots: dict[str, list[str]] = {}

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

    def panel(self) -> Panel:
        evaluation, predictions, slider = self.evaluation, self.evaluation.predictions, self.evaluation.lead.slider
        at_all_stops = evaluation.verdicts(self.conditions)
        moves = any(target.metric.moves for target in evaluation.targets)
        self._verdict([at_all_stops.at(stop) for stop in range(len(self.stops) if moves else 1)])
        self._risks()
        cautions = evaluation.task.card_cautions(self.sample, self.conditions)
        for key, metric in evaluation.metrics.items():
            self._card(metric, self.estimates[key], cautions.get(key))
        evaluation.task.fill(self)
        if today := evaluation.lead.today:
            cells = today.pair.switches(self.conditions, today.conditions(self.conditions))
            self.fill("switch", lambda stop: self.counted(evaluation.task.switch(cells[stop], self.words)))
        if slider is None:
            why = N_(
                "This file has predicted labels but no scores, so there is no threshold to move and no curves to draw."
            )
            self.set("no_slider", [gettext(why)])
        aimed = {target.metric.key for target in evaluation.targets}
        return Panel(
            self._slider(slider, at_all_stops.ready) if slider else None,
            self._slots,
            [
                Card(key, gettext(m.name), m.headline or key in aimed, m.asks_for)
                for key, m in evaluation.metrics.items()
            ],
            [self.words.target_title(target) for target in evaluation.targets],
            [predictions.negative, predictions.positive] if predictions.positive and predictions.negative else [],
            evaluation.task.charts(self),
            [sentences.finding(evaluation, found, self.words) for found in evaluation.cautions],
        )

    def _slider(self, spec: SliderSpec, ready: Array) -> Slider:
        values, unit = self.stops.tolist(), self.words.unit if spec.in_units else ""
        return Slider(
            gettext(spec.label),
            values,
            [exact_percent(value) if spec.in_percent else exact(value) for value in values],
            "%" if spec.in_percent else unit,
            values.index(self.evaluation.at),
            ready.tolist() if self.evaluation.targets else [],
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
            checks, slot = [verdict.checks[place] for verdict in by_stop], f"target{place}"
            names = [verdicts.scope_name(check.scope, words) for check in checks]
            self.set(f"{slot}.standing", [check.outcome.standing for check in checks])
            self.set(f"{slot}.result", [gettext(verdicts.STANDINGS[check.outcome.standing]) for check in checks])
            values, ranges = zip(*(words.measured(target, check.figure) for check in checks), strict=True)
            self.set(f"{slot}.value", list(values))
            self.set(f"{slot}.segment", [" " + gettext("(worst: {name})", name=name) if name else "" for name in names])
            self.set(f"{slot}.range", list(ranges))

    def _risks(self) -> None:
        found = self.evaluation.risks_at(self.conditions)
        by_stop = [
            [risks.sentence(self.evaluation, *pair, stop, self.words) for pair in risks_at(found, stop)]
            for stop in range(len(self.stops) if found else 0)
        ]
        self.set("risks.count", [risks.count(len(texts)) for texts in by_stop])
        for place, texts in enumerate(zip_longest(*by_stop, fillvalue="")):
            self.set(f"risk{place}", list(texts))

    def _card(self, metric: Metric, estimate: Estimate, caution: Finding | None) -> None:
        words, key, stops = self.words, metric.key, range(len(self.stops) if metric.moves else 1)
        figures = [estimate.figure(stop) for stop in stops]
        self.set(f"{key}.value", [words.value(metric, figure.value) for figure in figures])
        self.set(f"{key}.range", [words.interval(metric, figure) for figure in figures])
        self.set(f"{key}.sentence", [words.sentence(metric, figures[stop], self.stops[stop]) for stop in stops])
        self.set(f"{key}.unit", [words.unit if metric.unit == "units" else ""])
        self.set(f"{key}.note", [self._note(metric, figure) for figure in figures])
        if self.gains:
            lines = [baseline.card_line(metric, self.gains[key].figure(stop), words) for stop in stops]
        elif metric.no_model is None or all(figure.value is None for figure in figures):
            return
        else:
            rule, values = gettext(metric.no_model.name), metric.no_model.value(self.sample, self.conditions)
            texts = [words.value(metric, pick(values, stop)) for stop in stops]
            lines = ["" if text == DASH else gettext("{name}: {value}", name=rule, value=text) for text in texts]
        if caution and lines[0]:
            warning = sentences.finding(self.evaluation, caution, words)
            holds = np.broadcast_to(caution.holds, len(self.stops))
            self.set(f"{key}.caution", ["yes" if holds[stop] else "" for stop in stops])
            lines = [warning if holds[stop] else line for stop, line in enumerate(lines)]
        self.set(f"{key}.baseline", lines)

    def _note(self, metric: Metric, figure: Figure) -> str:
        if figure.value is None:
            return ""
        parts = [figure.note, self.words.reason(figure)]
        if metric.as_accuracy:
            parts.insert(0, gettext("As accuracy: {share}", share=percent(1 - figure.value)))
        if self.evaluation.settings.rate and metric.follows_rate:
            parts.append(gettext("At the production rate"))
        return " · ".join(str(part) for part in parts if part)
