"""Two bare arrays, checked but not yet given to a task."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..language import listed
from ..stats.estimate import Array


@dataclass(frozen=True, eq=False)
class Pair:
    actual: Array
    predicted: Array
    """One value a row, or one column a class in sorted order."""
    names: tuple[str, ...] = ()
    """If the actual values were text: what their codes stand for, in sorted order."""
    predicts_names: bool = False
    """The predictions were text too, and share those codes."""
    positive: str | None = None
    is_reversed: bool = False
    """Low scores mean positive."""
    bounds: tuple[Array, Array] | None = None
    """Each prediction's range."""
    level: float | None = None

    def name(self, value: float) -> str:
        return self.names[int(value)] if self.names else f"{value:.15g}"

    @cached_property
    def classes(self) -> Array:
        """The different actual values, sorted."""
        ends = np.unique([self.actual.min(), self.actual.max()])
        return ends if ((self.actual == ends[0]) | (self.actual == ends[-1])).all() else np.unique(self.actual)

    @cached_property
    def predicts_whole_numbers(self) -> bool:
        return self.predicted.ndim == 1 and _are_whole(self.predicted)

    @cached_property
    def predicts_labels(self) -> bool:
        """As opposed to scores or amounts: the actual values' own classes, or with them a short run of codes."""
        if self.names or not self.predicts_whole_numbers or not _are_whole(self.actual):
            return self.predicts_names
        every = np.union1d(self.classes, self.predicted)
        are_codes = every[0] in (-1, 0, 1) and every[-1] - every[0] < len(every) <= 2 * len(self.classes) + 1
        return bool(are_codes or len(every) == len(self.classes))

    def labels(self) -> tuple[Array, Array]:
        """Every class, and the predictions as classes. Refuses classes that are spelled otherwise on the two sides."""
        own, theirs = set(self.classes.tolist()), set(np.unique(self.predicted).tolist())
        if not self.names and own | theirs == {-1, 0, 1} and not any({-1, 0} <= side for side in (own, theirs)):
            negative = min(own)  # −1 on one side and 0 on the other both mean "no"
            return np.array([negative, 1]), np.where(self.predicted == 1, 1, negative)
        if theirs - own and (len(own) == len(theirs) == 2 or (len(own) > 1 and own.isdisjoint(theirs))):
            raise InputError(
                "unknown_class",
                'The prediction "{name}" is not one of the actual classes ({names}). Spell them alike.',
                name=self.name(min(theirs - own)),
                names=listed(map(self.name, self.classes)),
            )
        return np.array(sorted(own | theirs)), self.predicted


def _are_whole(values: Array) -> bool:
    return values.dtype.kind != "f" or not ((values[:100] % 1).any() or (values % 1).any())
