"""One model at one setting of the slider, judged on its own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Self, cast

from ..expressions import Goal
from ..stats.estimate import Estimate, Figure, Numbers, pick
from ..tasks.metric import Metric
from ..tasks.task import C, S, SliderSpec, Task
from .baseline import Today
from .subject import Subject
from .targets import Target
from .verdict import Scope, Trial, Verdict, Verdicts
from .weak_spots import WeakSpot, confirmed


@dataclass(frozen=True)
class Suggestion:
    goal: Goal
    threshold: float
    metric: str | None = None
    """For a "best" goal: what was maximised, as measured here and on rows that played no part in the choice."""
    measured: float | None = None
    cross_validated: float | None = None


@dataclass(frozen=True)
class Skill:
    """How a model stands against using none."""

    metric: Metric
    estimate: Estimate
    without: float
    beats: bool | None
    """None where the sample cannot tell."""

    @property
    def figure(self) -> Figure:
        return self.estimate.figure()


@dataclass(frozen=True, eq=False)
class Model(Generic[S, C]):
    task: Task[S, C]
    subject: Subject
    conditions: C
    targets: Sequence[Target] = ()
    suggestion: Suggestion | None = None
    """How the slider's position was chosen, if by a goal."""
    today: Today | None = None

    @property
    def name(self) -> str:
        return self.subject.name

    @property
    def sample(self) -> S:
        return cast(S, self.subject.sample)

    @property
    def at(self) -> float:
        return pick(self.conditions.at, 0)

    @cached_property
    def slider(self) -> SliderSpec | None:
        return self.task.slider(self.sample, self.conditions)

    @property
    def threshold(self) -> float | None:
        """The slider's position, where each model has its own."""
        return self.conditions.shown(self.at) if self.slider and self.slider.is_per_model else None

    def aimed_at(self, goal: Goal) -> Self:
        suggestion = self.task.suggest(goal, self)
        return replace(self, conditions=self.conditions.moved(suggestion.threshold), suggestion=suggestion)

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return self.task.shown_metrics(self.sample, self.conditions)

    @cached_property
    def leading(self) -> list[str]:
        """The targets' metrics, and as many of the task's own as fill one row of cards."""
        usual = [key for key in self.task.leading(self.sample) if key in self.metrics]
        aimed = [target.metric.key for target in self.targets]
        return list(dict.fromkeys([*aimed, *usual]))[: max(len(usual), len(set(aimed)))]

    def figure(self, metric: Metric) -> Figure:
        return metric.figure(self.sample, self.conditions)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return {key: self.figure(metric) for key, metric in self.metrics.items()}

    def scopes(self, target: Target, conditions: C) -> list[Scope]:
        """The rows that a target must hold on. After a real decline, that is the recent stretch too."""

        def of(subject: Subject) -> list[Scope]:
            own = _scopes(subject, target)
            return _paired(own, subject, target, self.today) if self.today and target.factor else own

        found = list(of(self.subject))
        for decline in [] if target.spread else self.subject.declines(self.metrics[target.metric.key], conditions):
            found += [replace(s, since=decline.start, applies=decline.holds) for s in of(self.subject.since(decline))]
        for view, decline in self.subject.class_declines(target.metric, conditions) if target.in_every_class else ():
            own = (s for s in of(self.subject.since(decline)) if s.view and s.view.name == view.name)
            found += [replace(s, since=decline.start, applies=decline.holds) for s in own]
        return found

    def todays_value(self, target: Target, scope: Scope, conditions: C) -> Numbers:
        """On one of the target's scopes. NaN where there is none."""
        if self.today is None or target.metric.lacks(self.today.pair.old, conditions):
            return math.nan
        if target.spread and target.column:
            shared = self.subject.beside_today
            groups = [Scope(shared.pair(own.part).old, part=own.part) for own in shared.scopes(target.column)]
            return Trial(target, Scope(scope.sample, groups=groups), self.today.conditions(conditions)).estimate.value
        paired = (
            own for own in self.scopes(replace(target, factor=1.0), conditions) if own.key == scope.key and own.today
        )
        return next((Trial(target, own, conditions).sides[1] for own in paired), math.nan)

    def verdicts(self, conditions: C) -> Verdicts:
        each = [(target, self.scopes(target, conditions)) for target in self.targets if target.is_for(self.name)]
        return Verdicts(each, conditions, self.subject.predictions.contenders)

    def weak_spots(self, watched: Sequence[Metric], conditions: C) -> list[WeakSpot]:
        searched = [self.metrics[key] for key in dict.fromkeys(metric.searched_as or metric.key for metric in watched)]
        return [
            spot
            for m in searched
            for spot in confirmed(self.subject.candidates(m, conditions), self.sample, m, conditions)
        ]

    @cached_property
    def verdict(self) -> Verdict:
        return self.verdicts(self.conditions).at()

    @cached_property
    def skill(self) -> Skill:
        metric = self.metrics[self.task.skill(self.sample)]
        assert metric.no_model is not None
        without = float(metric.no_model.value(self.sample, self.conditions))
        estimate = metric.estimate(self.sample, self.conditions)
        is_better, is_worse = bool(estimate.low > without and estimate.solid), bool(estimate.high < without)
        return Skill(metric, estimate, without, is_better if is_better or is_worse else None)


def _scopes(subject: Subject, target: Target) -> list[Scope]:
    if target.in_every_class:
        return subject.class_scopes(target.metric)
    if target.spread and target.column:
        return [Scope(subject.sample, groups=subject.scopes(target.column))]
    return [Scope(subject.sample, subject.worst_cases), *(subject.scopes(target.column) if target.column else ())]


def _paired(scopes: list[Scope], subject: Subject, target: Target, today: Today) -> list[Scope]:
    """On the rows that the baseline has too. A scope with none of them stays as it is, and cannot be judged."""
    shared = subject.beside_today
    if target.in_every_class:
        pairs = shared.class_pairs(target.metric)
    else:
        pairs = [(scope, shared.pair(scope.part)) for scope in _scopes(shared, target)]
    found = {scope.key: replace(scope, today=replace(today, pair=pair)) for scope, pair in pairs}
    if shared is subject:
        return list(found.values())
    # The rows that the baseline lacks could be just those on which the model fails.
    return [replace(found.get(own.key, own), worst_cases=[*own.worst_cases, own.sample]) for own in scopes]
