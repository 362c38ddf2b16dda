"""The one place that the page, the command line and Python all get their findings from."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, cast

import numpy as np

from ..errors import InputError, Option, ask
from ..expressions import Requirement
from ..language import N_, Message, listed
from ..reading import features, placeholders
from ..reading.vocabulary import stem, words
from ..settings import Settings
from ..stats.dependence import Dependence
from ..stats.estimate import Array, Figure
from ..tasks.metric import Metric
from ..tasks.task import C, Finding, Risk, S, Task
from . import comparison, gaps, targets
from . import risks as risk_search
from .baseline import Today
from .model import Model, Suggestion
from .segments import Segment, rank
from .subject import Study, Subject
from .trend import Trend
from .verdict import Scope, Verdict, Verdicts
from .weak_spots import WeakSpot


class Evaluation(Generic[S, C]):
    """The model in view, the `lead`, with what it takes the whole file to say: rivals, segments and the trend."""

    def __init__(self, study: Study, settings: Settings, suggestion: Suggestion | None = None) -> None:
        """`suggestion` says how the threshold in the settings was chosen."""
        self.study, self.settings = study, settings
        self.task: Task[S, C] = study.predictions.task
        self.task.check_options(settings)
        if settings.goal and settings.threshold is not None:
            options = {"threshold": Option("threshold"), "goal": Option("goal")}
            raise InputError("bad_goal", "Give either {threshold} or {goal}, not both.", **options)
        self._own_thresholds = {study.find(own.model).name: own.threshold for own in settings.model_thresholds}
        self.own_margins = {self._output(own.output): own.margin for own in settings.output_tolerances}
        subject = study.find(settings.model) if settings.model else next(iter(study.subjects.values()))
        self.predictions = subject.predictions
        threshold = self._own_thresholds.get(subject.name) if settings.threshold is None else settings.threshold
        if subject.name == study.predictions.baseline:
            raise InputError(
                "bad_baseline",
                "The baseline cannot be the model that is judged. Change {option}.",
                option=Option("model"),
            )
        lead = self._model(subject, threshold)
        lead = replace(lead, today=self._today(lead))
        lead = replace(lead, targets=[self._target(wanted, lead) for wanted in settings.targets], suggestion=suggestion)
        self.lead = lead.aimed_at(settings.goal) if settings.goal else lead
        self.name, self.sample, self.conditions, self.at = subject.name, lead.sample, self.lead.conditions, self.lead.at
        self.metrics, self.targets = self.lead.metrics, self.lead.targets
        chosen = [self._segment_column(name) for name in settings.by]
        self.segment_columns = list(dict.fromkeys(chosen + [target.column for target in self.targets if target.column]))
        self.focus = self._focus()

    def _model(self, subject: Subject, threshold: float | None) -> Model[S, C]:
        margin = self.own_margins.get(subject.name)
        settings = self.settings.changed(tolerance=margin, tolerance_low=None) if margin else self.settings
        return Model(self.task, subject, self.task.conditions(cast(S, subject.sample), settings, threshold))

    def _output(self, name: str) -> str:
        """By its column of actual values, or of predictions."""
        columns = self.study.predictions.actual_columns
        if not self.study.predictions.has_outputs:
            raise InputError("no_such_output", 'The data has one output, so leave "{name}" out.', name=name)
        for output, actual in columns.items():
            if words(name) in (words(output), words(actual), stem(actual) or None):
                return output
        template = N_('There is no output "{name}". The outputs are {names}.')
        raise InputError("no_such_output", template, name=name, names=listed(columns.values(), 12))

    def with_own_margin(self, changes: dict[str, Any]) -> dict[str, Any]:
        """A new tolerance is that of the output in view, if it has its own."""
        if self.name not in self.own_margins or not changes.get("tolerance"):
            return changes
        margins = self.own_margins | {self.name: changes["tolerance"]}
        return {name: value for name, value in changes.items() if name != "tolerance"} | {"output_tolerances": margins}

    def _today(self, lead: Model[S, C]) -> Today | None:
        """It starts at the model's threshold, where that means the same to it, and no goal moves it."""
        if (name := self.predictions.baseline) is None:
            return None
        subject, own = self.study.subjects[name], self._own_thresholds.get(name)
        old = self._model(subject, self.task.shared_threshold(lead, cast(S, subject.sample)) if own is None else own)
        is_backwards = self.task.runs_backwards
        if is_backwards(old.sample, old.conditions) and not is_backwards(lead.sample, lead.conditions):
            raise InputError(
                "bad_baseline",
                '"{name}" does clearly worse than guessing, so it probably runs the other way, as a credit score does.'
                " Say which end of it means positive with {direction}, or change {option}.",
                direction=Option("baseline_direction"),
                name=name,
                option=Option("baseline"),
            )
        return Today(
            name, lead.subject.beside_today.pair(), None if lead.slider and not lead.slider.is_per_model else old.at
        )

    def _target(self, wanted: Requirement, lead: Model[S, C]) -> targets.Target:
        target = replace(targets.resolve(wanted, self.task), output=wanted.output and self._output(wanted.output))
        others = self.study.subjects.values() if self.predictions.has_outputs else ()
        for model in (lead, *(self._model(subject, None) for subject in others)):
            if target.is_for(model.name) or not target.metric.is_shown(lead.sample, lead.conditions):
                target.metric.require(model.sample, model.conditions)
        if target.factor and lead.today is None:
            template = N_('The target "{text}" needs the model in use today. Set {option}.')
            raise InputError("needs_baseline", template, text=wanted, option=Option("baseline"))
        if target.factor and lead.today:
            target.metric.require(lead.today.pair.old, lead.conditions)
        if target.metric.unit == "money" and not self.settings.monthly_cases:
            raise InputError(
                "needs_volume",
                "A target on money needs the cases a month ({option}), or a larger file alone would meet it.",
                option=Option("monthly_cases"),
            )
        if target.column is None:
            return target
        if not target.spread and self._means_the_classes(target.column):
            if (metric := self.task.class_metric(target.metric)) is None:
                template = N_("{name} cannot be required in every class. Use one such as recall, precision or f1.")
                raise InputError("bad_target", template, name=Message(target.metric.name))
            return replace(target, metric=metric, column=None, in_every_class=True)
        column = self._segment_column(target.column)
        lead.subject.scopes(column)  # refuses a column that cannot be judged
        return replace(target, column=column)

    def _segment_column(self, name: str) -> str:
        table = self.predictions.table
        if not table.has(name) and words(name) in map(words, self.predictions.ways_to_total):
            template = N_('"{name}" differs within a total. To judge by it, add it to {option}.')
            raise ask("no_such_column", template, "by", table.columns, many=True, name=name, option=Option("total_by"))
        return table.find(name, "by", many=True)

    def _means_the_classes(self, name: str) -> bool:
        """ "class" does, unless another column has that name, and so does the name of the actual values."""
        named = [column for column in self.predictions.table.columns if words(column) == words(name)]
        is_actual = bool(named) and named[0] in self.predictions.actual_columns.values()
        return self.task.has_classes and (is_actual or (not named and words(name) in (("class",), ("label",))))

    def _focus(self) -> Metric:
        """The metric that segments and the trend are judged on."""
        if not self.settings.metric:
            return next(iter(self._aimed_at), self._comparable(self.metrics[self.task.focus]))
        chosen = self.task.find_metric(self.settings.metric)
        chosen.require(self.sample, self.conditions)
        if chosen.grows_with_rows:
            raise InputError(
                "metric_unavailable",
                "Segments and periods cannot be judged on {name}. Choose another with {option}.",
                name=Message(chosen.term),
                option=Option("metric"),
            )
        return chosen

    def _comparable(self, metric: Metric) -> Metric:
        is_unfair = metric.scale_free and self.task.has_mixed_scales(self.sample)
        return self.metrics[metric.scale_free if is_unfair and metric.scale_free else metric.key]

    @property
    def _aimed_at(self) -> list[Metric]:
        """The targets' metrics, for comparing parts. One that is required in every segment is meant as it is."""
        aims = sorted((t for t in self.targets if not t.spread), key=lambda target: target.column is None)
        found = (self.metrics[t.metric.key] if t.column else self._comparable(t.metric) for t in aims)
        return [metric for metric in found if metric.key in self.part_metrics]

    @property
    def part_metrics(self) -> dict[str, Metric]:
        """The metrics on which one part of the rows can be set against another."""
        usable = {key: metric for key, metric in self.metrics.items() if not metric.lacks(self.sample, self.conditions)}
        return {key: metric for key, metric in usable.items() if not metric.grows_with_rows}

    @property
    def figures(self) -> dict[str, Figure]:
        return self.lead.figures

    def gain(self, key: str) -> Figure:
        """Against today if there is a baseline, and else the figure itself."""
        today = self.lead.today
        return today.difference(self.metrics[key], self.conditions).figure() if today else self.figures[key]

    def settings_without_goal(self) -> Settings:
        """The goal replaced by the threshold that it gave each model. The baseline's is fixed where it stands."""
        if not self.settings.goal:
            today = self.lead.today and self.models[self.lead.today.name]
            if not today or today.threshold is None or today.name in self._own_thresholds:
                return self.settings
            return self.settings.changed(model_thresholds=self._own_thresholds | {today.name: today.threshold})
        own = {name: m.threshold for name, m in self.models.items() if m is not self.lead and m.threshold is not None}
        return self.settings.changed(goal=None, threshold=self.lead.threshold, model_thresholds=own)

    def pinned_settings(self) -> Settings:
        """The settings with the guesses filled in, so that next month's file is judged alike."""
        return self.settings_without_goal().changed(**self.predictions.guesses(), threshold=self.lead.threshold)

    def has_own_margin(self, output: str) -> bool:
        """An output follows the slider, unless it or the one in view has a margin of its own."""
        return output != self.name and not self.own_margins.keys().isdisjoint((output, self.name))

    def _conditions_of(self, model: Model[S, C], conditions: C) -> C:
        return model.conditions if self.has_own_margin(model.name) else conditions

    def verdicts(self, conditions: C) -> Verdicts:
        """Every output of a regression must meet the targets that are for it."""
        if not self.predictions.has_outputs:
            return self.lead.verdicts(conditions)

        def scopes(target: targets.Target) -> list[Scope]:
            each = ((m, self._conditions_of(m, conditions)) for name, m in self.models.items() if target.is_for(name))
            return [replace(s, output=m.name, conditions=own) for m, own in each for s in m.scopes(target, own)]

        return Verdicts([(target, scopes(target)) for target in self.targets], conditions)

    @cached_property
    def verdict(self) -> Verdict:
        return self.verdicts(self.conditions).at() if self.predictions.has_outputs else self.lead.verdict

    @cached_property
    def cautions(self) -> list[Finding]:
        """What would mislead on this data, wherever the slider stands."""
        found, weights = [*self.task.cautions(self), *self.task.comparison_cautions(self)], self.sample.weights
        if self.predictions.weight_column and weights.evidence < 0.8 * weights.cases:
            found.append(Finding("uneven_weights", {"rows": weights.cases, "worth": weights.evidence}))
        facts: dict[str, Any] = {"rows": weights.cases, "worth": self.independent_rows}
        if 2 * self.focus.dependence(self.sample, self.conditions).inflation < self.dependence.inflation:
            facts["only"] = self._most_widened.term
        if link := self.dependence.link:
            code = (
                "streaks"
                if link.is_time and (link.periods is not None or not self.dependence.correlation)
                else "alike_rows"
            )
            found.append(
                Finding(code if self.dependence.correlation else f"maybe_{code}", facts | {"column": link.column})
            )
        elif self.dependence.inflation > 1:
            found.append(Finding("copied_rows", facts))
        for name, value, rows in placeholders.find(self.predictions, self.name):
            found.append(Finding("placeholder", {"column": name, "value": value, "rows": rows}))
        if (column := self.predictions.time_column) and not self.lead.subject.has_timeline:
            found.append(Finding("dates_unread", {"column": column}))
        today = self.lead.today and self.models[self.lead.today.name]
        if today and today.threshold is not None and today.name not in self._own_thresholds:
            found.append(Finding("assumed_today", {"name": today.name, "threshold": today.threshold}))
        for name, subject in self.study.subjects.items() if self.predictions.has_outputs else ():
            if name != self.name and (rows := subject.predictions.skipped_weights.cases):
                found.append(Finding("output_lacks_rows", {"name": name, "rows": rows}))
        if rows := self.predictions.left_out_of_totals:
            found.append(Finding("partial_totals", {"rows": rows}))
        if rows := self.rows_today_lacks:
            found.append(Finding("today_lacks_rows", {"name": self.predictions.baseline, "rows": rows}))
        if overruled := self.predictions.independent:
            found.append(Finding("declared_independent", {"columns": overruled}))
        return found

    @cached_property
    def _most_widened(self) -> Metric:
        shown = [metric for key, metric in self.metrics.items() if key in self.lead.leading or metric in self.watched]
        return max(shown, key=lambda metric: metric.dependence(self.sample, self.conditions).inflation)

    @property
    def dependence(self) -> Dependence:
        """The most that any range on the first screen is widened."""
        return self._most_widened.dependence(self.sample, self.conditions)

    @property
    def widening_column(self) -> str | None:
        """The one to name as `independent`, to overrule that. Copies are told by their predictions."""
        if self.dependence.link:
            return self.dependence.link.column
        return self.predictions.predicted_columns[self.name][0] if self.dependence.inflation > 1 else None

    @property
    def independent_rows(self) -> float:
        return self.sample.weights.evidence / self.dependence.inflation

    @cached_property
    def watched(self) -> list[Metric]:
        """The metrics on which declines and weak segments are looked for."""
        return list({metric.key: metric for metric in (self.focus, *self._aimed_at)}.values())

    def risks_at(self, conditions: C) -> list[Risk]:
        """Of every output of a regression, as the verdict is."""
        if not self.predictions.has_outputs:
            return risk_search.find(self.lead, self.watched, self.segment_columns, conditions)
        return [
            replace(risk, facts={**risk.facts, "output": name})
            for name, model in self.models.items()
            for risk in risk_search.find(
                model,
                [metric for metric in self.watched if not metric.lacks(model.sample, model.conditions)],
                self.segment_columns,
                self._conditions_of(model, conditions),
            )
        ]

    @cached_property
    def risks(self) -> list[tuple[Risk, list[Risk]]]:
        """Worst first, each with the other segments or classes that share it."""
        return risk_search.at(self.risks_at(self.conditions), 0)

    def segments_by(self, columns: list[str]) -> list[Segment]:
        cuts = [self.lead.subject.parts(column) for column in columns]
        looks = sum(map(len, cuts))
        return [segment for parts in cuts for segment in rank(self.sample, parts, self.focus, self.conditions, looks)]

    @cached_property
    def segments(self) -> list[Segment]:
        return self.segments_by(self.segment_columns)

    def gaps(self, column: str) -> list[gaps.Gap]:
        parts = self.lead.subject.parts(column)
        spreads = (gaps.among(parts, self.metrics[key], self.conditions) for key in self.task.gap_metrics)
        return [gap for spread in spreads if spread and (gap := spread.gap())]

    @cached_property
    def weak_spots(self) -> list[WeakSpot] | None:
        """None if there is no column to search."""
        if not features.searched_columns(self.predictions):
            return None
        return sorted(self.lead.weak_spots(self.watched, self.conditions), key=lambda spot: -spot.severity[0])

    def timed(self) -> Trend:
        """Raises if the dates cannot be read."""
        subject = self.lead.subject
        return subject.timeline().trend(subject.timeline(self.settings.period), self.focus, self.conditions)

    @cached_property
    def trend(self) -> Trend | None:
        """None without dates. Dates that nobody asked for are no reason to refuse a file."""
        try:
            return self.timed() if self.predictions.time_column else None
        except InputError:
            if self.settings.time or self.settings.period:
                raise
            return None

    @cached_property
    def models(self) -> dict[str, Model[S, C]]:
        """The lead, and then the other models (or outputs), each at its own threshold."""
        others = {name: self._rival(subject) for name, subject in self.study.subjects.items() if name != self.name}
        return {self.name: self.lead, **others}

    def _rival(self, subject: Subject) -> Model[S, C]:
        sample, own = cast(S, subject.sample), self._own_thresholds.get(subject.name)
        today = self.lead.today
        rival = replace(today, pair=subject.beside_today.pair()) if today and subject.name != today.name else None
        fitting = [t for t in self.targets if not t.metric.lacks(sample, self.conditions) and (rival or not t.factor)]

        def at(threshold: float | None) -> Model[S, C]:
            return replace(self._model(subject, threshold), targets=fitting, today=rival)

        if today and subject.name == today.name:
            start = at(None)
            return start if start.threshold is None else replace(start, conditions=today.conditions(start.conditions))
        if self.settings.equal_workload:
            return at(self.task.threshold_at_equal_workload(self.lead, sample))
        if own is None and self.settings.goal:
            with suppress(InputError):  # a model that cannot reach the goal is judged like one without a goal
                return at(None).aimed_at(self.settings.goal)
        return at(self.task.shared_threshold(self.lead, sample) if own is None else own)

    @cached_property
    def on_same_rows(self) -> dict[str, Model[S, C]]:
        """The models without the rows that the baseline lacks."""
        if not self.rows_today_lacks:
            return self.models
        return {name: replace(model, subject=model.subject.beside_today) for name, model in self.models.items()}

    @property
    def rows_today_lacks(self) -> int:
        return self.sample.cases - self.lead.subject.beside_today.sample.cases

    @cached_property
    def comparisons(self) -> list[comparison.Difference]:
        if self.predictions.has_outputs or len(self.models) < 2:
            return []
        models = list(self.on_same_rows.values())
        named = [self.focus.key] if self.settings.metric else []
        keys = dict.fromkeys(
            [*named, *(t.metric.key for t in self.targets if not t.spread), *self.task.compared(models)]
        )
        return [item for key in keys for item in comparison.compare(models, self.metrics[key])]

    @cached_property
    def ranking(self) -> comparison.Ranking | None:
        if not self.comparisons:
            return None
        deciding = self.metrics[self.comparisons[0].metric]
        return comparison.rank(list(self.on_same_rows.values()), deciding, self.comparisons)

    def worst_rows(self, most: int) -> Array:
        """The largest errors or the most confident mistakes, as rows of the sample."""
        wrong = np.flatnonzero(self.sample.losses(self.conditions))
        badness = self.sample.severities(wrong, self.conditions)
        top = np.argpartition(-badness, most)[:most] if len(wrong) > most else np.arange(len(wrong))
        return wrong[top[np.lexsort((top, -badness[top]))]]
