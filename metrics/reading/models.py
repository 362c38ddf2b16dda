"""Grouping a classifier's columns into models: a label and its probability are one model, as are p0 and p1."""

from dataclasses import dataclass, field

import numpy as np

from ..core.estimate import Array
from ..errors import InputError, listed
from ..settings import Reading
from . import class_columns, labels, limits, roles
from .table import Table
from .vocabulary import has, stem


@dataclass
class ModelColumns:
    stem: tuple[str, ...]
    label: str | None = None
    score: str | None = None
    by_class: dict[str, str] = field(default_factory=dict)
    by_position: bool = False

    @property
    def columns(self) -> list[str]:
        return [name for name in (*self.by_class.values(), self.score, self.label) if name]


class Classes:
    """The classes of one file. Columns may spell them differently: TRUE in one, 1 in another."""

    def __init__(self, table: Table, actual: str) -> None:
        self.table, self.actual = table, actual
        self.names = list(table.classes(actual).names)
        self._places = {name.casefold(): place for place, name in enumerate(self.names)}
        self._by_convention: dict[bool | None, int] = {}
        self._merge_synonyms()

    def _merge_synonyms(self) -> None:
        """ "yes", "Y" and "1" in one column are one class if every value is such a word."""
        kinds = [labels.convention(name) for name in self.names]
        if None in kinds or {"-1", "0"} <= set(self.names) or {"t", "f", "n"} <= set(self._places):
            return
        first = {kind: self.names[kinds.index(kind)] for kind in kinds}
        self._by_convention = {kind: place for place, kind in enumerate(first)}
        self._places = {
            name.casefold(): self._by_convention[kind] for name, kind in zip(self.names, kinds, strict=True)
        }
        self.names = list(first.values())

    def place(self, name: str) -> int | None:
        known = self._places.get(labels.key(name))
        if known is None and labels.convention(labels.tidy(name)) is not None:
            return self._by_convention.get(labels.convention(labels.tidy(name)))
        return known

    def add(self, name: str) -> int:
        if (known := self.place(name)) is not None:
            return known
        if len(self.names) >= limits.MOST_CLASSES:
            raise InputError(f"The file has more classes than the limit of {limits.MOST_CLASSES:,}.")
        self._places[labels.key(name)] = len(self.names)
        self.names.append(name)
        return len(self.names) - 1

    def codes(self, column: str) -> Array:
        found = self.table.classes(column)
        return found.recoded([self.add(name) for name in found.names])

    def holds_labels(self, column: str) -> bool:
        """Whether a column of predictions holds classes, not scores."""
        table = self.table
        if not table.is_numeric(column):
            return True
        if not all(labels.tidy(cell).lstrip("-").isdecimal() for cell in set(table.probe(column))):
            return len(set(table.probe(column))) <= len(self.names) and self._are_known(column)
        if table.spellings(column) > 2 * limits.MOST_CLASSES:
            return False
        if self._are_known(column):
            return True
        names = table.classes(column).names
        if (
            not all(name.lstrip("-").isdecimal() for name in names)
            or has(column, "probability")
            or not has(column, "predicted")
        ):
            return len(self.names) > 2 and all(name.lstrip("-").isdecimal() for name in names)
        return len(self.names) > 2 or (len(names) <= 4 and any(self.place(name) is not None for name in names))

    def _are_known(self, column: str) -> bool:
        if self.table.spellings(column) > 4 * len(self.names) + 10:
            return False
        return all(self.place(name) is not None for name in self.table.classes(column).names)


def group(table: Table, reading: Reading, classes: Classes, predictions: list[str]) -> list[ModelColumns]:
    label_columns = [name for name in predictions if classes.holds_labels(name)]
    guessed = not reading.predicted
    if guessed:  # "prediction_reason" holds text, but not classes
        fitting = [
            name for name in label_columns if any(classes.place(cell) is not None for cell in set(table.probe(name)))
        ]
        label_columns, predictions = (
            fitting or label_columns[: len(label_columns) == len(predictions)],
            [n for n in predictions if n not in label_columns],
        )
    for name in label_columns:
        _learn_classes(table, classes, name)
    candidates = list(table.columns) if guessed else predictions
    candidates = [
        name
        for name in candidates
        if name not in label_columns or has(name, "probability") or "p" in name.lower().split("_")[:1]
    ]
    models = []
    for found in class_columns.find(table, candidates, classes.names, classes.actual):
        names = list(found.columns.values())
        if (
            len(names) == 2
            and not has(names[0], "probability")
            and class_columns.holds_chances(table, names[0])
            and not class_columns.adds_up(table, names)
        ):
            continue  # "score_0" and "score_1" that do not add up are two models
        models.append(ModelColumns(stem(" ".join(found.prefix)), by_class=found.columns, by_position=found.by_position))
    taken = {name for model in models for name in model.columns}
    label_columns = [name for name in label_columns if name not in taken]
    models += [
        ModelColumns(stem(name), score=name) for name in predictions if name not in taken and name not in label_columns
    ]
    order = {name: place for place, name in enumerate(predictions)}
    models.sort(key=lambda model: min(order.get(name, -1) for name in model.columns))
    # A chosen score still needs its label column, which may show it to be a confidence.
    helpers = (
        []
        if guessed
        else [
            n
            for n in roles.named_predictions(table)[0]
            if n not in predictions and n != classes.actual and classes.holds_labels(n)
        ]
    )
    for name in [*label_columns, *helpers]:
        free = [model for model in models if model.label is None]
        same = [model for model in free if model.stem == stem(name)]
        if (
            not same
            and len(models) == len(free) == 1
            and len(label_columns or helpers) == 1
            and not (stem(name) and free[0].stem)
        ):
            same = free
        if same:
            same[0].label = name
        elif name in label_columns:
            models.append(ModelColumns(stem(name), label=name))
    if not models:
        raise roles.ask_for_predictions(table, classes.actual)
    return models


def _learn_classes(table: Table, classes: Classes, column: str) -> None:
    names = table.classes(column).names
    if not names:
        raise InputError(f'Every value in "{column}" is missing. Choose another column, or export it again.')
    strangers = [name for name in names if classes.place(name) is None]
    is_spelled_otherwise = len(classes.names) > 1 and len(strangers) == len(names)
    if is_spelled_otherwise or (len(classes.names) == len(names) == 2 and strangers):
        at = int(np.argmax(table.classes(column).codes == names.index(strangers[0])))
        raise InputError(
            f'{table.cell(column, at)} is not one of the classes in "{classes.actual}" ({listed(classes.names)}). '
            "Spell the classes alike in both columns, or choose other columns."
        )
    for name in strangers:
        classes.add(name)
