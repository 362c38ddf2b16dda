"""Grouping a classifier's columns into models: a label and its probability are one model, as are p0 and p1."""

from dataclasses import dataclass, field

import numpy as np

from ...errors import InputError, Option, Question
from ...language import Message, gettext, listed
from ...settings import Reading
from ...stats.estimate import Array
from ..tables import labels, limits
from ..tables.table import Table
from ..vocabulary import has, is_named, stem, words
from . import class_columns, fits
from .choice import Roles
from .names import is_doubtful, says_predicted

_YES_OR_NO = frozenset(("yes", "y", "true", "1", "no", "n", "false", "0"))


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

    def __init__(self, table: Table, actual: str, counts: Array | None) -> None:
        self.table, self.actual, self.counts = table, actual, counts
        self.names = list(table.classes(actual).names)
        self._places = {name.casefold(): place for place, name in enumerate(self.names)}
        self._by_convention: dict[bool | None, int] = {}
        self.spelled_otherwise: dict[str, list[int]] = {}
        """For a column of other labels, the class that each stands for."""
        self._merge_synonyms()

    def _merge_synonyms(self) -> None:
        """ "yes", "Y" and "1" in one column are one class, unless other classes show them to be codes."""
        kinds = [labels.convention(name) for name in self.names]
        if {"-1", "0"} <= set(self.names) or {"t", "f", "n"} <= set(self._places):
            return
        if None in kinds:  # such as "pending"
            others = [key for key in self._places if key not in _YES_OR_NO]
            if not all(key[:2].isalpha() and len(key) > 2 for key in others):
                return
            kinds = [kind if key in _YES_OR_NO else None for key, kind in zip(self._places, kinds, strict=True)]
        meanings = [name if kind is None else kind for name, kind in zip(self.names, kinds, strict=True)]
        first = {meaning: self.names[meanings.index(meaning)] for meaning in meanings}
        places = {meaning: place for place, meaning in enumerate(first)}
        self._by_convention = {} if None in kinds else {kind: places[kind] for kind in kinds if kind is not None}
        self._places = {name.casefold(): places[meaning] for name, meaning in zip(self.names, meanings, strict=True)}
        self.names = list(first.values())

    def place(self, name: str) -> int | None:
        known = self._places.get(labels.key(name))
        if known is None and labels.convention(labels.tidy(name)) is not None:
            return self._by_convention.get(labels.convention(labels.tidy(name)))
        return known

    def add(self, name: str) -> int:
        if (known := self.place(name)) is not None:
            return known
        limits.check_classes(len(self.names) + 1)
        self._places[labels.key(name)] = len(self.names)
        self.names.append(name)
        return len(self.names) - 1

    def codes(self, column: str) -> Array:
        found = self.table.classes(column)
        return found.recoded(self.spelled_otherwise.get(column) or [self.add(name) for name in found.names])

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


def group(table: Table, reading: Reading, classes: Classes, roles: Roles) -> list[ModelColumns]:
    predictions = list(roles.actuals)
    label_columns = [name for name in predictions if classes.holds_labels(name)]
    for name in label_columns:
        _learn_classes(table, classes, name, reading)
    labelled = {name for name in label_columns if not has(name, "probability") and words(name)[:1] != ("p",)}
    models = [
        ModelColumns(stem(" ".join(found.prefix)), by_class=found.columns, by_position=found.by_position)
        for found in class_columns.find(
            table, [n for n in roles.free if n not in labelled], classes.names, classes.actual
        )
    ]
    taken = {name for model in models for name in model.columns}
    models += [ModelColumns(stem(name), score=name) for name in predictions if name not in (*taken, *label_columns)]
    # A chosen score still needs its label column, which shows where it was cut, or that it is a confidence.
    for name in dict.fromkeys([*label_columns, *filter(classes.holds_labels, roles.labels)]):
        if name in taken:
            continue
        is_named = says_predicted(name) or name in predictions or roles.labels[name] is None
        is_baseline = reading.baseline is not None and words(name) == words(reading.baseline)
        if not is_baseline and (owner := _owner(name, models, reading, roles.labels.get(name), is_named=is_named)):
            owner.label = name
        elif name in label_columns:
            models.append(ModelColumns(stem(name), label=name))
    order = {name: place for place, name in enumerate(predictions)}
    models.sort(key=lambda model: _rank(model, order, is_chosen=bool(reading.predicted)))
    models.sort(key=lambda model: reading.baseline is not None and words(reading.baseline) in map(words, model.columns))
    if not reading.scores:
        _ask_if_confidence(table, classes, models[0])
    return models


def _rank(model: ModelColumns, order: dict[str, int], *, is_chosen: bool) -> tuple[bool, bool, int]:
    """Unless the user chose, a model with scores leads, provided that they are surely predictions."""
    is_unsure = model.columns == [model.score] and is_doubtful(model.columns[0])
    place = min(order.get(name, -1) for name in model.columns)
    return (False, False, place) if is_chosen else (is_unsure, model.columns == [model.label], place)


def _owner(
    label: str, models: list[ModelColumns], reading: Reading, cut_from: str | None, *, is_named: bool
) -> ModelColumns | None:
    """The scores that a column of labels was made from."""
    free = [model for model in models if model.label is None]
    found = [model for model in free if model.stem == stem(label)] if is_named else []
    if not found and (shown := [model for model in free if cut_from in model.columns]):
        return shown[0]
    if is_named and not found and len(free) == 1 and (reading.scores or not (stem(label) and free[0].stem)):
        found = free
    return next((m for m in found if reading.scores or cut_from == m.score or not is_doubtful(m.score or "")), None)


def _ask_if_confidence(table: Table, classes: Classes, model: ModelColumns) -> None:
    """Scores that all lie from 0.5 to 1 may be confidence in a column of labels that has no telling name."""
    if model.score is None or model.label or len(classes.names) != 2:
        return
    scores = table.numbers(model.score)
    if len(scores) < 10 or ((scores < 0.5) | (scores > 1)).any():
        return
    others = [n for n in table.columns if n not in (classes.actual, model.score) and 0 < len(set(table.probe(n))) <= 2]
    answers: dict[str, dict[str, object]] = {
        gettext('Confidence in "{name}"', name=name): {"predicted": (model.score, name), "scores": "confidence"}
        for name in others
        if all(classes.place(cell) is not None for cell in set(table.probe(name)))
    }
    if answers or is_named(model.score, "confidence"):
        raise Question(
            "which_scores",
            'Every "{score}" is at least 0.5. Is it the probability of the positive class, or confidence in a label?',
            Message(
                "Choose with {probability}, or with {confidence} and {predicted} for both columns.",
                probability=Option("scores", "probability"),
                confidence=Option("scores", "confidence"),
                predicted=Option("predicted"),
            ),
            answers | {gettext("Probability of the positive class"): {"scores": "probability"}},
            score=model.score,
        )


def _learn_classes(table: Table, classes: Classes, column: str, reading: Reading) -> None:
    names = table.classes(column).names
    if not names:
        raise InputError(
            "empty_column",
            'Every value in "{column}" is missing. Choose another column, or export it again.',
            column=column,
        )
    strangers = [name for name in names if classes.place(name) is None]
    is_spelled_otherwise = len(classes.names) > 1 and len(strangers) == len(names)
    if len(classes.names) == len(names) == 2 and (strangers or _may_be_reversed(classes, column) or reading.flagged_as):
        _match_two(classes, column, reading)
        return
    if is_spelled_otherwise:
        raise InputError(
            "unknown_class",
            '{cell} is not one of the classes in "{actual}" ({names}). Spell the classes alike in both columns,'
            " or choose other columns.",
            cell=table.cell(column, int(np.argmax(table.classes(column).codes >= 0))),
            actual=classes.actual,
            names=listed(classes.names),
        )
    for name in strangers:
        classes.add(name)


def _may_be_reversed(classes: Classes, column: str) -> bool:
    """Beside 0 and 1, an SVM's -1 is the 0, and an isolation forest's is the 1. Only agreement shows the first."""
    pair = {frozenset(classes.names), frozenset(classes.table.classes(column).names)}
    if pair != {frozenset(("0", "1")), frozenset(("-1", "1"))}:
        return False
    return fits.of_codes(classes.codes(classes.actual), classes.codes(column)).skill <= 0


def _match_two(classes: Classes, column: str, reading: Reading) -> None:
    """Two predicted labels that are spelled otherwise than the two classes."""
    labelled, own = classes.table.classes(column), classes.names
    meant = reading.positive or labels.conventional_positive(own)
    place = classes.place(meant) if meant else None
    if place is not None and labels.key(reading.flagged_as or "") in labelled.keys:
        flagged = labels.key(reading.flagged_as or "")
        classes.spelled_otherwise[column] = [place if key == flagged else 1 - place for key in labelled.keys]
        return
    name = own[1 if place is None else place]
    raise Question(
        "unknown_class",
        '"{column}" holds {theirs}, but the classes in "{actual}" are {own}. Which prediction stands for "{name}"?',
        Message(
            "Choose with {flagged} and {positive}.", flagged=Option("flagged_as"), positive=Option("positive", name)
        ),
        {label: {"flagged_as": label, "positive": name} for label in labelled.names},
        column=column,
        theirs=listed(labelled.names),
        actual=classes.actual,
        own=listed(own),
        name=name,
    )
