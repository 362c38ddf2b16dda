"""One model's predictions beside the actual values, and the conditions under which they are judged."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ..settings import Task
from . import dependence
from .estimate import Array, Numbers


@dataclass(frozen=True)
class Costs:
    miss: float = 0.0
    false_alarm: float = 0.0
    review: float = 0.0
    too_high: float = 0.0
    too_low: float = 0.0


@dataclass(frozen=True)
class Conditions:
    at: Numbers = 0.5
    """The slider: a threshold, a margin or a confidence. An array asks for many stops at once."""
    strict: bool = False
    """Flag scores above the threshold only."""
    negative_weight: float | None = None
    """How many negatives each one here stands for, to reach the production rate. It holds for any part too."""
    relative: bool = False
    """Margins are shares of the actual value."""
    low_margin: float | None = None
    features: int | None = None
    costs: Costs | None = None
    volume: float = 1.0
    """The number of cases that money is stated for."""

    @property
    def below(self) -> Numbers:
        """The margin for predictions that are too low: its own, or else the slider's."""
        return self.at if self.low_margin is None else self.low_margin

    def moved(self, at: Numbers) -> "Conditions":
        return replace(self, at=at)


@dataclass(frozen=True, eq=False)
class Sample(ABC):
    """Every array field has one entry a row. Costly summaries are cached, so estimates from them are cheap."""

    task: ClassVar[Task]
    actual: Array
    links: tuple[dependence.Link, ...] = field(default=(), kw_only=True)

    def __len__(self) -> int:
        return len(self.actual)

    def take(self, rows: Array | slice) -> Self:
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        arrays: dict[str, Any] = {name: value[rows] for name, value in values.items() if isinstance(value, np.ndarray)}
        return replace(self, **arrays, links=tuple(link.take(rows) for link in self.links))

    @cached_property
    def dependence(self) -> dependence.Dependence:
        return dependence.measure(self.links, self.influences()) if self.links else dependence.Dependence()

    @property
    def inflation(self) -> float:
        return self.dependence.inflation

    def at_rate_of(self, other: "Sample", conditions: Conditions) -> Conditions:
        """Conditions under which this sample has the production rate that `other` has under the given ones."""
        return conditions

    @abstractmethod
    def influences(self) -> Iterator[Array]:
        """Per-row series that stand for the metrics when testing for dependence."""

    @abstractmethod
    def losses(self, conditions: Conditions) -> Array:
        """How wrong each row is: zero where it is right, larger where worse."""

    @abstractmethod
    def worst_cases(self, skipped_actuals: Array) -> list[Self]:
        """This sample with skipped rows added as mistakes. Their actual values are NaN where unknown."""
