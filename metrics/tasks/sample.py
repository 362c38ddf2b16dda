"""One model's predictions beside the actual values, and the conditions under which they are judged."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from ..stats import dependence
from ..stats.estimate import Array, Numbers
from ..stats.stepwise import Steps
from ..stats.weights import Weights

T = TypeVar("T")


@dataclass(frozen=True)
class Conditions:
    """Each task adds its own."""

    at: Numbers = 0.5
    """The slider's position. An array asks for many stops at once."""

    def moved(self, at: Numbers) -> Self:
        return replace(self, at=at)

    def shown(self, at: T) -> T:
        """A position of the slider as people read and type it."""
        return at

    def without_money(self) -> Self:
        return self


@dataclass(frozen=True)
class Gaps:
    """Rows that had to be skipped."""

    actual: Array
    """Coded as in the sample; NaN where unknown."""
    weights: Weights

    def __len__(self) -> int:
        return len(self.actual)

    def take(self, rows: Array) -> "Gaps":
        return Gaps(self.actual[rows], self.weights.take(rows))


@dataclass(frozen=True, eq=False)
class Sample(ABC):
    """Every array field has one entry a row. Costly summaries are cached, so estimates from them are cheap."""

    actual: Array
    weight: Array | None = field(default=None, kw_only=True)
    count: Array | None = field(default=None, kw_only=True)
    """Both are above zero."""
    links: tuple[dependence.Link, ...] = field(default=(), kw_only=True)
    copies: float = field(default=1.0, kw_only=True)
    """How many times over the cases seem to be held."""

    def __len__(self) -> int:
        return len(self.actual)

    @cached_property
    def weights(self) -> Weights:
        return Weights(len(self), self.weight, self.count)

    @property
    def cases(self) -> int:
        return self.weights.cases

    @property
    def _arrays(self) -> dict[str, Array]:
        return {f.name: value for f in fields(self) if isinstance(value := getattr(self, f.name), np.ndarray)}

    def take(self, rows: Array | slice) -> Self:
        arrays: dict[str, Any] = {name: values[rows] for name, values in self._arrays.items()}
        return replace(self, **arrays, links=tuple(link.take(rows) for link in self.suspects))

    def reordered(self, order: Array) -> Self:
        """The same rows, whose links need no second test."""
        found = self.take(order)
        vars(found)["suspects"] = found.links
        return found

    def extended(self, gaps: Gaps, **added: Array) -> Self:
        """With a made-up row for each gap. `added` has their values for the task's own fields."""
        given = {"weight": gaps.weights.weight, "count": gaps.weights.count} | added
        arrays: dict[str, Any] = {
            name: np.concatenate([values, np.asarray(given[name])]) for name, values in self._arrays.items()
        }
        return replace(self, **arrays, links=())

    @cached_property
    def _summaries(self) -> dict[Callable[[Any], Any], Any]:
        return {}

    def once(self, summarise: Callable[[Self], T]) -> T:
        """A metric's own summary of the rows, computed the first time that it is asked for."""
        if summarise not in self._summaries:
            self._summaries[summarise] = summarise(self)
        return self._summaries[summarise]

    @cached_property
    def suspects(self) -> tuple[dependence.Link, ...]:
        """The links worth testing for each metric, and in each part of these rows."""
        links: Sequence[dependence.Link] = self.links
        if any(link.may_be_input for link in links):
            links = dependence.without_inputs(links, *self.fingerprint, self.weights)
        return dependence.suspects(links, self.error_series(), self.mix_series(), self.weights)

    @cached_property
    def allowances(self) -> dict[tuple[str, Conditions], dependence.Dependence]:
        """What each metric has found, by its key."""
        return {}

    @property
    def offers_choice(self) -> bool:
        """Whether the slider can split the rows in several ways, and so be tuned on them."""
        return False

    @property
    def has_steps(self) -> bool:
        """Whether the slider changes each row's standing once at most."""
        return True

    @property
    def labelled_actuals(self) -> Array:
        """The actual values in a form that is the same in every file."""
        return self.actual

    def in_classes_of(self, other: Self) -> Self:
        """Coded as the other model's rows are."""
        return self

    def conditions_like(self, other: Self, conditions: Any) -> Any:
        """The conditions that mean for these rows what the given ones mean for `other`."""
        return conditions

    @abstractmethod
    def error_series(self) -> Iterator[Array]:
        """A few centred per-row series that are quick to get, and between them stand for the errors."""

    def mix_series(self) -> Iterator[Array]:
        """The same for the actual values, on which some metrics depend whatever the errors are."""
        yield self.actual - self.weights.mean(self.actual)

    @abstractmethod
    def probes(self, conditions: Any) -> list[float]:
        """Telling positions of the slider. What is found at them holds at every stop, so ranges do not jump."""

    @abstractmethod
    def steps(self, conditions: Any) -> Steps:
        """Where rising stops of the slider pass each row."""

    @property
    @abstractmethod
    def fingerprint(self) -> tuple[Array, Array]:
        """Each row's prediction, and a yes or no about its outcome. Copies of a case agree in both."""

    @abstractmethod
    def losses(self, conditions: Any) -> Array:
        """How wrong each row is: zero where it is right, larger where worse."""

    def severities(self, wrong: Array, conditions: Any) -> Array:
        """Orders the rows that are wrong, for a list of the worst."""
        return self.losses(conditions)[wrong]

    @abstractmethod
    def worst_cases(self, gaps: Gaps) -> Sequence[Self]:
        """This sample with the skipped rows added as mistakes, in each way that could be the worst."""
