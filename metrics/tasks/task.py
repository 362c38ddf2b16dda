"""All that shared code may ask of a task. It never tests which task it has."""

from __future__ import annotations

import difflib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from typing_extensions import TypeVar

from ..errors import InputError, Option
from ..expressions import Filter, Goal
from ..language import N_, Message
from ..settings import TASK_OPTIONS, Settings, TaskKey
from ..stats.estimate import Array, Estimate, Numbers
from .metric import Metric
from .pair import Pair
from .sample import Conditions, Sample

if TYPE_CHECKING:
    from ..judging.evaluation import Evaluation
    from ..judging.model import Model, Suggestion
    from ..report.brief import Story
    from ..report.model import Block, Chart
    from ..report.panel import Frames
    from ..report.sections import SectionSpec
    from ..report.wording import Wording

S = TypeVar("S", bound=Sample, default=Sample)
C = TypeVar("C", bound=Conditions, default=Conditions)
ClassNames = tuple[str | Message | None, str | None]
"""The negative and the positive class, if there are such."""


@dataclass(frozen=True)
class Finding:
    """Something that a reader should know, as a stable code and the numbers that its sentence needs."""

    code: str
    facts: Mapping[str, Any] = field(default_factory=dict)
    holds: Array | bool = True
    """At which stops of the slider."""


@dataclass(frozen=True)
class Risk:
    """Something that could go wrong, whatever the targets say. Arrays hold one entry for each stop."""

    kind: str
    metric: Metric
    estimate: Estimate
    against: Numbers
    """What the value is set against: the other rows, the time before, or using no model."""
    holds: Array | bool = True
    severity: Numbers = 0.0
    """Orders risks of one kind."""
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ClassView:
    """One class against the rest, as a sample of two classes."""

    name: str
    sample: Sample
    worst_cases: Sequence[Sample]
    conditions: Callable[[Any], Conditions]
    """From the task's own conditions to those that mean the same here."""
    rows: Array | slice = field(default_factory=lambda: slice(None))
    """Which of the task's rows it holds."""


@dataclass(frozen=True)
class GoalOffer:
    """A way of choosing the slider's position, for the page to offer."""

    label: str
    goal: str
    """With a blank {} for the analyst's number, if there is a `start` for it."""
    start: float | None = None
    is_possible: bool = True


@dataclass(frozen=True)
class SliderSpec:
    option: str
    """The setting that it moves."""
    label: str
    stops: Callable[[], Array]
    what_if: tuple[str, str, str]
    """The question that it asks in the brief, and what its two ends stand for."""
    would_pass: str
    """Says that the targets are met at another {setting}."""
    is_chosen: bool = True
    """False while it stands at a starting value that nothing is judged by."""
    in_percent: bool = False
    in_units: bool = False
    describe: Callable[[float, Wording], str] | None = None
    """Fills the blank {setting} of a metric's sentence."""
    holding: Callable[[float, bool], float] | None = None
    """For a margin: the one that holds a share of the cases, in units or else in percent."""
    held: Callable[[], float] | None = None
    """For a margin: the share of the cases that it holds now."""

    @property
    def is_per_model(self) -> bool:
        """A threshold is. A margin is the business's, and the same for all."""
        return self.holding is None


@dataclass(frozen=True)
class Mistakes:
    """How the list of the worst rows speaks of them."""

    lead: str
    """May use {count} and {row}."""
    heading: str
    descriptions: list[str]


class Task(ABC, Generic[S, C]):
    key: ClassVar[TaskKey]
    name: ClassVar[str]
    page: ClassVar[str]
    has_classes: ClassVar[bool] = True
    symbols: ClassVar[str]
    """Explains the letters in its formulas."""
    metrics: ClassVar[Mapping[str, Metric]]
    options: ClassVar[tuple[str, ...]]
    """Those of `TASK_OPTIONS` that it takes."""
    focus: ClassVar[str]
    """The metric that segments and the trend are judged on, unless the analyst names one."""
    has_sets: ClassVar[bool] = False
    """A row's actual value is several."""
    beside_segments: ClassVar[tuple[str, ...]]
    beside_models: ClassVar[tuple[str, ...]]
    by_class: ClassVar[str | None] = None
    """The metric on which each class is set against today, where the slider does not trade one for another."""
    gap_metrics: ClassVar[tuple[str, ...]] = ()
    """Shares whose gaps between groups are reported."""
    no_model: ClassVar[str]
    """What a model must beat, as in "The model clearly beats guessing"."""
    sentences: ClassVar[Mapping[str, Callable[..., str]]]
    """For each code of its findings: from the wording and the facts to a sentence."""

    # Numbers

    @abstractmethod
    def suits(self, pair: Pair) -> bool:
        """Whether two bare arrays look like this task's."""

    @abstractmethod
    def sample_of(self, pair: Pair) -> S: ...

    @abstractmethod
    def conditions(self, sample: S, settings: Settings, threshold: float | None) -> C: ...

    @abstractmethod
    def slider(self, sample: S, conditions: C) -> SliderSpec | None: ...

    @abstractmethod
    def skill(self, sample: S) -> str:
        """The metric that tells a model from no model."""

    @abstractmethod
    def compared(self, models: Sequence[Model[S, C]]) -> list[str]:
        """The metrics on which models are set against each other. The first decides."""

    def leading(self, sample: S) -> list[str]:
        """The metrics that have a card on the first screen."""
        return [key for key, metric in self.metrics.items() if metric.headline]

    def has_mixed_scales(self, sample: S) -> bool:
        """Whether parts of the rows must be compared on a metric that is free of scale."""
        return False

    def shared_threshold(self, lead: Model[S, C], rival: S) -> float | None:
        """The lead's threshold, if it means the same for the rival."""
        return None

    def threshold_at_equal_workload(self, lead: Model[S, C], rival: S) -> float | None:
        return None

    def goal_offers(self, evaluation: Evaluation[S, C]) -> list[GoalOffer]:
        return []

    def suggest(self, goal: Goal, model: Model[S, C]) -> Suggestion:
        raise self.refusal("goal")

    def cautions(self, evaluation: Evaluation[S, C]) -> Iterator[Finding]:
        """What would mislead on this data, wherever the slider stands."""
        return iter(())

    def comparison_cautions(self, evaluation: Evaluation[S, C]) -> Iterator[Finding]:
        """What would mislead in the ranking of the models."""
        return iter(())

    def risks(self, sample: S, conditions: C, names: ClassNames) -> Iterator[Risk]:
        """Those that only this task can have."""
        return iter(())

    def signs_of_decline(self, metric: Metric, conditions: C) -> Sequence[Metric]:
        """The metrics in whose series a decline of this one shows best."""
        return [metric]

    def class_metric(self, metric: Metric) -> Metric | None:
        """What a target on this metric means in every class, if anything."""
        return None

    def class_views(
        self, sample: S, worst_cases: Sequence[S], metric: Metric, names: ClassNames, beside: S | None = None
    ) -> list[ClassView]:
        """`metric` is from `class_metric`. The views hold the same rows as those of the model `beside` would."""
        return []

    def runs_backwards(self, sample: S, conditions: C) -> bool:
        """Whether its predictions clearly stand for the opposite of what they are read as."""
        return False

    def card_cautions(self, sample: S, conditions: C) -> dict[str, Finding]:
        """What makes a single metric mislead, by its key."""
        return {}

    # Words

    @abstractmethod
    def switch(self, cells: Array, words: Wording) -> str:
        """Who is affected by a switch. `cells` has the mass by the model's kind and side, and by today's."""

    def money_rule(self, evaluation: Evaluation[S, C]) -> str:
        """What `saving` is measured against."""
        return self.no_model

    def class_names(self, sample: S) -> Sequence[str]:
        """The classes that can each be set against the rest."""
        return ()

    def prediction_role(self, sample: S) -> str:
        return N_("predicted")

    @abstractmethod
    def fill(self, frames: Frames[S, C]) -> None:
        """Write the panel's slots that are the task's own."""

    @abstractmethod
    def stories(self, frames: Frames[S, C]) -> Iterator[Story]:
        """What the brief says of the model, for each stop."""

    @abstractmethod
    def charts(self, frames: Frames[S, C]) -> list[Chart]: ...

    def over_time(self, evaluation: Evaluation[S, C], words: Wording, item: Filter | None = None) -> list[Block]:
        """The task's own part of the trend, for all rows or for those of one item."""
        return []

    def comparison_charts(self, models: Sequence[Model[S, C]]) -> list[Chart]:
        return []

    @abstractmethod
    def sections(self, evaluation: Evaluation[S, C]) -> list[SectionSpec]: ...

    @abstractmethod
    def mistakes(self, model: Model[S, C], rows: Array) -> Mistakes: ...

    @abstractmethod
    def setting_results(self, model: Model[S, C]) -> dict[str, Any]:
        """Where a model's slider stands, for the JSON."""

    @abstractmethod
    def results(self, evaluation: Evaluation[S, C]) -> dict[str, Any]:
        """The keys of the JSON that are the task's own."""

    def analyst_results(self, evaluation: Evaluation[S, C]) -> dict[str, Any]:
        """Those that stay out of saved reports."""
        return {}

    # The same for every task

    def foreign_options(self, settings: Settings) -> list[str]:
        return [name for name in settings.given if name in TASK_OPTIONS and name not in self.options]

    def check_options(self, settings: Settings) -> None:
        if foreign := self.foreign_options(settings):
            raise self.refusal(foreign[0])

    def refusal(self, option: str) -> InputError:
        return InputError(
            "option_of_other_task",
            "{option} does not apply to this task ({task}). Leave it out, or set {task_option}.",
            option=Option(option),
            task=self.key,
            task_option=Option("task"),
        )

    def shown_metrics(self, sample: S, conditions: C) -> dict[str, Metric]:
        return {key: metric for key, metric in self.metrics.items() if metric.is_shown(sample, conditions)}

    def find_metric(self, name: str) -> Metric:
        """By its key or any of its names, in any letter case."""
        metrics = self.metrics.values()
        known = {_as_key(other): metric for metric in metrics for other in (metric.name, *metric.also_called)}
        if found := (known | dict(self.metrics)).get(_as_key(name)):
            return found
        keys = Message("The metrics are: {keys}.", keys=", ".join(self.metrics))
        blanks = {"task": self.key, "name": name, "known": keys}
        if close := difflib.get_close_matches(_as_key(name), self.metrics, 1, cutoff=0.7):
            template = N_('There is no {task} metric "{name}". Did you mean "{close}"? {known}')
            raise InputError("no_such_metric", template, close=close[0], **blanks)
        raise InputError("no_such_metric", 'There is no {task} metric "{name}". {known}', **blanks)


def _as_key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())
