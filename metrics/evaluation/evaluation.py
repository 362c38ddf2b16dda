"""The one place that the page, the command line and Python all get their numbers from."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..core import catalogue, comparison, goals, segments, targets, weak_spots
from ..core.binary import BinarySample
from ..core.estimate import Array, Figure, pick
from ..core.metric import Metric
from ..core.regression import RegressionSample
from ..core.sample import Conditions, Sample
from ..core.trend import Trend
from ..core.verdict import Scope, Verdict, Verdicts
from ..errors import InputError, Option, ask
from ..reading import features
from ..reading.predictions import Predictions
from ..settings import Settings, parse_number
from .conditions import conditions_for, ranked_sample
from .subject import Subject

_FOCUS = {"binary": "recall", "multiclass": "accuracy", "regression": "mae"}
_NEEDS = {"saving": "costs", "automated": "probabilities", "automated_accuracy": "probabilities"}


class Evaluation:
    def __init__(
        self,
        predictions: Predictions,
        settings: Settings,
        earlier: "Evaluation | None" = None,
        *,
        anonymous: bool = False,
        alone: bool = False,
    ) -> None:
        """`earlier` lends its sorted and grouped rows. An `anonymous` evaluation names no id.

        Every output of a regression must meet the targets, unless the one in view is judged `alone`.
        """
        self.alone = alone
        self.predictions, self.settings, self.anonymous = predictions, settings, anonymous
        self.task = predictions.task
        self.name = self._model(settings.model) if settings.model else next(iter(predictions.models))
        is_alike = earlier and earlier.predictions is predictions and earlier.settings.amount == settings.amount
        self._subjects: dict[str, Subject] = earlier._subjects if earlier and is_alike else {}
        if self.name not in self._subjects:
            self._subjects[self.name] = Subject(predictions, self.name, settings)
        self.subject = self._subjects[self.name]
        self.sample = self.subject.sample
        threshold = self._own_thresholds.get(self.name) if settings.threshold is None else settings.threshold
        self.conditions = conditions_for(self.sample, settings, threshold)
        self.metrics = catalogue.applicable(self.sample, self.conditions)
        self.targets = [self._target(text) for text in settings.targets]
        self.segment_columns = list(
            dict.fromkeys(
                [predictions.table.find(name, "by", many=True) for name in settings.by]
                + [target.column for target in self.targets if target.column]
            )
        )
        self.focus = self._focus()
        self.suggestion: goals.Suggestion | None = None
        if settings.goal:
            if settings.threshold is not None:
                raise InputError(
                    "bad_option",
                    "Give either {threshold_option} or {goal_option}, not both.",
                    threshold_option=Option("threshold"),
                    goal_option=Option("goal"),
                )
            known = earlier.suggestion if earlier and is_alike and earlier.settings == settings else None
            self.suggestion = known or self.suggest(settings.goal)
            self.conditions = self.conditions.moved(self.suggestion.threshold)
        elif earlier and is_alike and (earlier.name, earlier.conditions) == (self.name, self.conditions):
            self.suggestion = earlier.suggestion  # how the threshold was chosen stays known until it moves

    def _model(self, name: str) -> str:
        found = [model for model in self.predictions.models if model.casefold() == name.strip().casefold()]
        if name not in self.predictions.models and not found:
            raise ask("bad_option", 'There is no model "{name}".', "model", self.predictions.models, name=name)
        return name if name in self.predictions.models else found[0]

    @cached_property
    def _own_thresholds(self) -> dict[str, float]:
        pairs = (text.rpartition("=") for text in self.settings.model_thresholds)
        return {self._model(name): parse_number(value) for name, _, value in pairs}

    def _usable(self, metric: Metric) -> Metric:
        if metric.key not in self.metrics:
            raise InputError(
                "bad_option",
                "{name} needs {value}, which this evaluation does not have.",
                name=metric.name,
                value=_NEEDS[metric.key],
            )
        if metric.key == "within_tolerance" and not self.settings.tolerance:
            raise InputError(
                "bad_option",
                "Within tolerance needs a margin that you chose, such as 5 or 10% ({tolerance_option}).",
                tolerance_option=Option("tolerance"),
            )
        return metric

    def _target(self, text: str) -> targets.Target:
        target = targets.parse(text, self.task)
        if self._usable(target.metric).unit == "money" and not self.settings.monthly_cases:
            raise InputError(
                "bad_option",
                "A target on money needs the cases a month ({monthly_cases_option}), or a larger file alone would "
                "meet it.",
                monthly_cases_option=Option("monthly_cases"),
            )
        if target.column is None:
            return target
        column = self.predictions.table.find(target.column, "by", many=True)
        self.subject.judged_segments(column, anonymous=False)  # refuses a column that cannot be judged
        return replace(target, column=column)

    def _focus(self) -> Metric:
        """The metric that segments and the trend are judged on."""
        if self.settings.metric:
            if (chosen := self._usable(catalogue.find(self.task, self.settings.metric))).key not in self.part_metrics:
                raise InputError(
                    "bad_option",
                    "Segments and periods cannot be judged on {name}. Choose another {metric_option}.",
                    name=chosen.name,
                    metric_option=Option("metric"),
                )
            return chosen
        wanted = sorted(self.targets, key=lambda target: target.column is None)
        return next((t.metric for t in wanted if t.metric.key in self.part_metrics), self.metrics[_FOCUS[self.task]])

    @property
    def part_metrics(self) -> dict[str, Metric]:
        """The metrics on which one part of the rows can be set against another."""
        unfit = {"saving", "max_error", "adjusted_r2", *(() if self.settings.tolerance else ["within_tolerance"])}
        return {key: metric for key, metric in self.metrics.items() if key not in unfit}

    @property
    def at(self) -> float:
        return pick(self.conditions.at, 0)

    def pinned_settings(self) -> Settings:
        """The settings with the guesses filled in, so that next month's file is judged alike."""
        predictions = self.predictions
        pinned: dict[str, object] = {"task": self.task, "positive": predictions.positive}
        pinned["actual"] = list(dict.fromkeys(predictions.actual_columns.values()))
        if len(predictions.sources) == 1:
            pinned["predicted"] = list(
                dict.fromkeys(name for names in predictions.predicted_columns.values() for name in names)
            )
        if ranked_sample(self.sample) is not None:
            pinned["threshold"] = self.at
        return self.settings_without_goal().changed(**pinned)

    def settings_without_goal(self) -> Settings:
        """The goal replaced by the threshold that it gave each model."""
        if not self.settings.goal:
            return self.settings
        own = {name: model.at for name, model in self.rivals.items() if ranked_sample(model.sample) is not None}
        return self.settings.changed(goal=None, threshold=self.at, model_thresholds=own)

    def figures_of(self, sample: Sample) -> dict[str, Figure]:
        found = {
            key: metric.estimate(sample, self.conditions).figure()
            for key, metric in self.metrics.items()
            if metric.unit != "money" or sample is self.sample
        }
        if "within_tolerance" in found and not self.settings.tolerance:
            found["within_tolerance"] = Figure(None, reason="Needs a tolerance margin.")
        return found

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return self.figures_of(self.sample)

    @property
    def _judges_outputs(self) -> bool:
        return self.predictions.has_outputs and not self.alone

    def verdicts(self, conditions: Conditions) -> Verdicts:
        scopes, columns = [], {target.column for target in self.targets if target.column}
        for model in (self.models.values() if self._judges_outputs else [self]) if self.targets else ():
            parts = {column: model.subject.judged_segments(column, anonymous=self.anonymous) for column in columns}
            scopes.append(
                Scope(model.sample, model.subject.worst_cases, parts, model.name if self._judges_outputs else None)
            )
        return Verdicts(self.targets, scopes, conditions)

    @cached_property
    def verdict(self) -> Verdict:
        return self.verdicts(self.conditions).at()

    @cached_property
    def skill(self) -> tuple[Metric, float, bool | None]:
        """The metric that tells a model from no model, its baseline, and whether that is clearly beaten or missed."""
        key = {"regression": "r2", "multiclass": "accuracy"}.get(self.task)
        metric = self.metrics[key or ("roc_auc" if ranked_sample(self.sample) is not None else "balanced_accuracy")]
        assert metric.baseline is not None
        baseline, estimate = (
            float(metric.baseline.value(self.sample, self.conditions)),
            metric.estimate(self.sample, self.conditions),
        )
        beats = True if estimate.low > baseline and estimate.solid else False if estimate.high < baseline else None
        return metric, baseline, beats

    def suggest(self, goal: str) -> goals.Suggestion:
        if not isinstance(self.sample, BinarySample):
            raise InputError("bad_option", "A goal chooses the threshold of a two-class model, which this is not.")
        return goals.suggest(goal, self.sample, self.conditions, lambda at: self.verdicts(at).ready)

    def segments_by(self, columns: list[str]) -> list[segments.Segment]:
        parts = {column: self.subject.segments(column, anonymous=self.anonymous) for column in columns}
        looks = sum(map(len, parts.values()))
        return [
            s for column in columns for s in segments.rank(column, parts[column], self.focus, self.conditions, looks)
        ]

    @cached_property
    def segments(self) -> list[segments.Segment]:
        return self.segments_by(self.segment_columns)

    @cached_property
    def weak_spots(self) -> list[weak_spots.WeakSpot] | None:
        """None if there is no column to search."""
        if not features.segment_columns(self.predictions):
            return None
        return weak_spots.search(*self.subject.searchable(self.focus), self.focus, self.conditions)

    def timed(self) -> Trend:
        """Raises if the dates cannot be read."""
        assert self.predictions.time_column is not None
        return self.subject.timeline(self.predictions.time_column, self.settings.period).trend(
            self.focus, self.conditions
        )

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
    def rivals(self) -> dict[str, "Evaluation"]:
        """The other models (or outputs), each at its own threshold."""
        return {
            name: self._rival(name, sample) for name, sample in self.predictions.models.items() if name != self.name
        }

    @property
    def models(self) -> dict[str, "Evaluation"]:
        """Each on its own."""
        lead = self._rival(self.name, self.sample) if self._judges_outputs else self
        return {self.name: lead, **self.rivals}

    def _rival(self, name: str, sample: Sample) -> "Evaluation":
        own, theirs = ranked_sample(self.sample), ranked_sample(sample)
        threshold = self._own_thresholds.get(name)
        if isinstance(self.sample, BinarySample) and theirs is not None and self.settings.equal_workload:
            mix = self.sample.mix(self.conditions)
            threshold = goals.threshold_flagging(float(mix.tp + mix.fp), theirs, self.conditions)
        elif threshold is None and theirs is not None:
            if self.settings.goal:
                try:
                    return Evaluation(
                        self.predictions, self.settings.changed(model=name), self, anonymous=self.anonymous
                    )
                except InputError:
                    pass  # the goal is beyond this model, so it is judged like one without a goal
            if own is not None and own.is_probability and theirs.is_probability:
                threshold = self.at
        fitting = [t.text for t in self.targets if t.metric.applies(sample, self.conditions)]
        settings = self.settings.changed(model=name, threshold=threshold, goal=None, targets=fitting, metric=None)
        return Evaluation(self.predictions, settings, self, anonymous=self.anonymous, alone=True)

    @cached_property
    def comparisons(self) -> list[comparison.Difference]:
        if self.predictions.has_outputs:
            return []
        entrants = {name: (model.sample, model.conditions) for name, model in self.models.items()}
        return comparison.compare(entrants, bool(self.settings.tolerance))

    @cached_property
    def r2_across_outputs(self) -> dict[str, float | None]:
        values = [model.figures["r2"].value for model in self.models.values()]
        if any(value is None for value in values):
            return {"uniform": None, "variance_weighted": None}
        weights = [model.sample.actual.var() for model in self.models.values()]
        known = np.array(values, dtype=float)
        return {"uniform": float(known.mean()), "variance_weighted": float(np.average(known, weights=weights))}

    def worst_rows(self, most: int) -> Array:
        """The largest errors or the most confident mistakes, as rows of the sample."""
        badness = self.sample.losses(self.conditions)
        wrong = np.flatnonzero(badness)
        badness = badness[wrong]
        if not isinstance(self.sample, RegressionSample) and (ranked := ranked_sample(self.sample)) is not None:
            scores = ranked.scores[wrong]
            from_right_end = np.where(self.sample.actual[wrong], ranked.span[1] - scores, scores - ranked.span[0])
            badness = from_right_end if self.task == "binary" else scores
        top = np.argpartition(-badness, most)[:most] if len(wrong) > most else np.arange(len(wrong))
        return wrong[top[np.lexsort((top, -badness[top]))]]
