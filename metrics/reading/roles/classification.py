"""A classifier's columns as samples: which class is positive, and what its scores mean."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...errors import InputError, Option, Question, ask
from ...language import N_, Message, gettext, listed
from ...settings import Reading
from ...stats.estimate import Array
from ...tasks.binary.sample import BinarySample
from ...tasks.binary.task import BINARY
from ...tasks.multiclass.sample import MulticlassSample
from ...tasks.multiclass.task import MULTICLASS
from ...tasks.sample import Sample
from ...tasks.task import Task
from ..tables import labels
from ..vocabulary import is_named
from .models import Classes, ModelColumns


@dataclass
class Draft:
    """Samples over all of a table's rows, gaps included."""

    task: Task[Any, Any]
    actual: Array
    """As floats, NaN for a gap: an amount, 1 for positive and 0 for negative, or a class's code."""
    models: dict[str, Sample] = field(default_factory=dict)
    columns: dict[str, list[str]] = field(default_factory=dict)
    gaps: dict[str, dict[str, Array]] = field(default_factory=dict)
    """For each model and each of its columns, the rows that lack a value."""
    notes: list[Message] = field(default_factory=list)
    positive: str | None = None
    negative: str | None = None
    is_one_against_rest: bool = False


def draft(classes: Classes, models: list[ModelColumns], reading: Reading) -> Draft:
    for model in models:
        for name in model.by_class:
            classes.add(name)
    lone_scores = [model for model in models if not model.label and len(model.by_class) < 2]
    if len(classes.names) <= 2 and reading.task != "multiclass":
        return _binary(classes, models, reading)
    if reading.positive is not None and (reading.task == "binary" or (not reading.task and not lone_scores)):
        return _binary(classes, models, reading)
    if len(lone_scores) == len(models) or (reading.predicted and lone_scores):
        raise _one_score_for_many(classes, lone_scores[0].columns[0])
    if reading.task == "binary":
        raise ask(
            "which_positive",
            "There are {count:,} classes. Which one should be set against the rest?",
            "positive",
            classes.names,
            count=len(classes.names),
        )
    return _multiclass(classes, [model for model in models if model not in lone_scores])


def _one_score_for_many(classes: Classes, score: str) -> InputError:
    codes = classes.codes(classes.actual)
    sizes = np.bincount(codes[codes >= 0])
    rarest = int(np.argmax(codes == np.argmin(np.where(sizes > 0, sizes, np.inf))))
    answers: dict[str, dict[str, str]] = {
        gettext("{name} against the rest", name=name): {"task": "binary", "positive": name}
        for name in classes.names[:50]
    }
    if classes.table.is_numeric(classes.actual):
        answers[gettext("They are amounts, not classes")] = {"task": "regression"}
    return Question(
        "one_score_many_classes",
        '"{score}" is one score, but "{actual}" has {count:,} classes ({names}). The rarest: {cell}.',
        Message(
            "Correct stray labels or leave them out with {where}, set one class against the rest with {binary} and"
            " {positive}, or use {regression}.",
            where=Option("where"),
            binary=Option("task", "binary"),
            positive=Option("positive"),
            regression=Option("task", "regression"),
        ),
        answers,
        score=score,
        actual=classes.actual,
        count=len(classes.names),
        names=listed(classes.names),
        cell=classes.table.cell(classes.actual, rarest),
    )


def _multiclass(classes: Classes, models: list[ModelColumns]) -> Draft:
    table, actual = classes.table, classes.codes(classes.actual)
    found = Draft(MULTICLASS, np.where(actual < 0, np.nan, actual))
    for model in models:
        probabilities = confidence = None
        gaps = {name: np.isnan(table.numbers(name)) for name in model.columns if name != model.label}
        if len(model.by_class) == len(classes.names):
            probabilities = np.array([table.numbers(model.by_class[name]) for name in classes.names]).T
        if model.label:
            predicted = classes.codes(model.label)
            gaps[model.label] = predicted < 0
        elif probabilities is not None:
            predicted = _likeliest(probabilities)
        else:
            missing = listed(name for name in classes.names if name not in model.by_class)
            raise InputError(
                "missing_class_column",
                "There is no probability column for the class {missing}. Add it, or a predicted label.",
                missing=missing,
            )
        if probabilities is not None:
            confidence = probabilities[np.arange(len(table)), predicted]
            found.notes += _position_note(model, actual, probabilities)
        elif model.score:
            confidence = table.numbers(model.score)
            found.notes.append(Message('"{score}" was taken as confidence in the predicted class.', score=model.score))
        name = model.label or " ".join(model.stem) or "probabilities"
        found.models[name] = MulticlassSample(actual, predicted, tuple(classes.names), probabilities, confidence)
        found.columns[name], found.gaps[name] = model.columns, gaps
    return found


def _likeliest(probabilities: Array) -> Array:
    """The first largest of each row. `argmax` is ten times slower across an array stored by column."""
    largest, places = probabilities.max(axis=1), np.zeros(len(probabilities), dtype=np.int32)
    for place in reversed(range(probabilities.shape[1])):
        places[probabilities[:, place] == largest] = place
    return places


def _position_note(model: ModelColumns, actual: Array, probabilities: Array | None = None) -> list[Message]:
    """Matching columns to classes by their order is a guess, so it must fit the data."""
    if not model.by_position:
        return []
    if probabilities is not None:
        known = actual >= 0
        k = probabilities.shape[1]
        matrix = np.bincount(actual[known] * k + _likeliest(probabilities)[known], minlength=k * k).reshape(k, k)
        from scipy.optimize import linear_sum_assignment

        if matrix[linear_sum_assignment(matrix, maximize=True)].sum() > np.trace(matrix) + 0.1 * known.sum() + 3:
            raise InputError(
                "class_order",
                "The order of {names} does not seem to be that of the classes. Name each column after its class, "
                "such as prob_{label}.",
                names=listed(model.by_class.values(), 3),
                label=next(iter(model.by_class)),
            )
    pairs = listed((f"{column} = {name}" for name, column in model.by_class.items()), 4)
    return [Message("Matched by order: {pairs}.", pairs=pairs)]


@dataclass(frozen=True)
class _Scores:
    """A model's scores before the positive class is settled."""

    values: Array
    of_class: int | None = None
    """The class that they rise with, where a name or the predicted labels show it."""
    predicted: Array | None = None
    """Given if the scores are confidence in these predicted classes."""
    note: Message | None = None
    """Says how `of_class` is known."""


def _binary(classes: Classes, models: list[ModelColumns], reading: Reading) -> Draft:
    table, actual = classes.table, classes.codes(classes.actual)
    scores = [_scores(classes, model, reading) for model in models]
    positive, note = _positive(classes, actual, scores[0], reading)
    others = [name for place, name in enumerate(classes.names) if place != positive]
    name = classes.names[positive]
    is_positive = actual == positive
    found = Draft(BINARY, is_positive * 1.0, positive=name)
    found.actual[actual < 0] = np.nan
    found.negative = others[0] if len(others) == 1 else gettext("not {name}", name=name)
    found.notes.append(note)
    if len(others) > 1:
        found.is_one_against_rest = True
        found.notes.append(Message("The other {count:,} classes together count as negative.", count=len(others)))
    for model, score in zip(models, scores, strict=True):
        column = model.by_class.get(name) or model.columns[0]
        used = [column]
        if name in model.by_class:
            values = table.numbers(column)
            rest = [other for other in model.by_class.values() if other != column]
            if len(rest) == 1 and ((values < 0) | (values > 1)).any():
                values, used = values - table.numbers(rest[0]), [column, *rest]
                found.notes.append(
                    Message(
                        'The score is "{column}" minus "{other}", since they are not probabilities.',
                        column=column,
                        other=rest[0],
                    )
                )
        elif score is None or (score.predicted is not None and len(others) > 1):
            assert model.label is not None
            predicted, column, used, score = classes.codes(model.label), model.label, [model.label], None
            values = np.where(predicted < 0, np.nan, predicted == positive)
        elif score.predicted is not None:
            assert model.label is not None
            values, used = np.where(score.predicted == positive, score.values, _opposite(score.values)), model.columns
            values[score.predicted < 0] = np.nan
            found.notes.append(
                Message(
                    '"{column}" is confidence in the predicted class; it was turned into the probability of "{name}".',
                    column=column,
                    name=name,
                )
            )
        elif score.of_class not in (None, positive):
            values = _opposite(score.values)
            found.notes.append(
                Message('"{column}" is the score of the other class, so it was reversed.', column=column)
            )
        else:
            values = score.values
        if model.by_position and len(model.by_class) == 2:
            _refuse_wrong_order(
                model,
                BinarySample(is_positive, values, count=classes.counts).take((actual >= 0) & np.isfinite(values)),
                name,
            )
        found.notes += _position_note(model, actual)
        if model.label and score is not None and score.predicted is None:
            found.notes += _cut_note(classes, model.label, values, positive)
        found.models[column] = BinarySample(is_positive, values, has_scores=score is not None)
        found.columns[column], found.gaps[column] = used, {column: np.isnan(values)}
    return found


def _refuse_wrong_order(model: ModelColumns, sample: BinarySample, positive: str) -> None:
    if sample.has_both_classes and sample.ranking.area.value < 0.5:
        raise ask(
            "which_predicted",
            'The names do not say which column is the probability of class "{positive}". Which is it?',
            "predicted",
            model.by_class.values(),
            many=True,
            positive=positive,
        )


def _opposite(values: Array) -> Array:
    """1 − p, rounded so that 1 − 0.9 is 0.1 as written; for other scores, their negative."""
    return -values if ((values < 0) | (values > 1)).any() else np.round(1 - values, 15)


def _scores(classes: Classes, model: ModelColumns, reading: Reading) -> _Scores | None:
    table = classes.table
    if len(model.by_class) > 1:
        return _Scores(np.empty(0))
    if model.by_class:
        [(name, column)] = model.by_class.items()
        note = Message('The positive class is "{name}", from the name of "{column}".', name=name, column=column)
        return _Scores(table.numbers(column), classes.place(name), note=note)
    if model.score is None:
        return None
    values = table.numbers(model.score)
    if "%" in model.score and (values > 1).any() and not (values > 100).any():  # the sign is in the header instead
        values = np.round(values / 100, 15)
    if model.label is None:
        if reading.scores == "confidence":
            raise InputError(
                "confidence_without_labels",
                "Confidence scores need a column of predicted labels too. Add it with {predicted_option}.",
                predicted_option=Option("predicted"),
            )
        return _Scores(values)
    predicted = classes.codes(model.label)
    sides = [side for code in (0, 1) if len(side := values[(predicted == code) & np.isfinite(values)])]
    if len(classes.names) > 2 or _is_confidence(classes, model, sides, predicted, reading):
        return _Scores(values, predicted=predicted)
    if len(sides) < 2:
        return _Scores(values)
    high = int(sides[1].mean() > sides[0].mean())
    note = Message(
        'The positive class is "{name}", which "{column}" predicts for high scores.',
        name=classes.names[high],
        column=model.label,
    )
    return _Scores(values, high, note=note)


def _is_confidence(
    classes: Classes, model: ModelColumns, sides: list[Array], predicted: Array, reading: Reading
) -> bool:
    if reading.scores:
        return reading.scores == "confidence"
    if not sides or min(side.min() for side in sides) < 0 or max(side.max() for side in sides) > 1:
        if (
            len(sides) == 2
            and min(side.min() for side in sides) >= 50
            and max(side.max() for side in sides) <= 100
            and _overlap(sides)
        ):
            raise InputError(
                "confidence_in_percent",
                '"{score}" seems to be confidence from 50 to 100. Add % signs, or divide it by 100.',
                score=model.score,
            )
        return False
    assert model.score is not None
    is_named_so, all_high = is_named(model.score, "confidence"), min(side.min() for side in sides) >= 0.5
    if len(sides) == 2 and _overlap(sides):
        if all_high or is_named_so:
            return True
        # A moved threshold leaves some confidences under a half, but both labels still lean high.
        if min(np.median(side) for side in sides) <= 0.5:
            return False
    elif not all_high:
        return False
    elif is_named_so or (len(sides) == 1 and labels.convention(classes.names[predicted.max()]) is not None):
        return True
    raise ask(
        "which_scores",
        'Is "{score}" the probability of the positive class, or confidence in the predicted class?',
        "scores",
        ["probability", "confidence"],
        score=model.score,
    )


def _overlap(sides: list[Array]) -> bool:
    """Whether no threshold on the scores gives the predicted labels."""
    return bool(sides[0].max() > sides[1].min() and sides[1].max() > sides[0].min())


def _positive(classes: Classes, actual: Array, scores: _Scores | None, reading: Reading) -> tuple[int, Message]:
    names = classes.names

    def noted(place: int, template: str) -> tuple[int, Message]:
        return place, Message(template, name=names[place])

    if reading.positive is not None:
        if classes.place(reading.positive) is None and len(names) > 1:
            raise ask(
                "no_such_class",
                'There is no class "{positive}" in "{actual}".',
                "positive",
                names,
                positive=reading.positive,
                actual=classes.actual,
            )
        return noted(classes.add(reading.positive), N_('The positive class is "{name}", as chosen.'))
    if scores and scores.of_class is not None and scores.note:
        return scores.of_class, scores.note
    by_convention = N_('The positive class is "{name}", by convention.')
    if conventional := labels.conventional_positive(names):
        return noted(names.index(conventional), by_convention)
    if len(names) == 1 and labels.convention(names[0]) is False:
        return noted(classes.add("1" if names[0].lstrip("-").isdecimal() else "positive"), by_convention)
    sizes = np.bincount(actual + 1, classes.counts, 3)[1:]
    if len(names) == 2 and sizes[0] != sizes[1]:
        rarer = int(sizes.argmin())
        if scores is None or scores.predicted is not None or not len(scores.values):
            return noted(rarer, N_('The positive class is "{name}", the rarer class.'))
        known = (actual >= 0) & np.isfinite(scores.values)
        ranked = BinarySample(actual == rarer, scores.values, count=classes.counts).take(known)
        if ranked.has_both_classes and ranked.ranking.area.value > 0.5:
            return noted(rarer, N_('The positive class is "{name}", the rarer class, which the scores rise with.'))
    raise ask("which_positive", "Which class is the positive one, that high scores stand for?", "positive", names)


def _cut_note(classes: Classes, label: str, scores: Array, positive: int) -> list[Message]:
    predicted = classes.codes(label)
    known = (predicted >= 0) & np.isfinite(scores) & (scores != 0.5)
    if (
        len(classes.names) > 2
        or ((scores < 0) | (scores > 1)).any()
        or ((scores > 0.5) == (predicted == positive))[known].all()
    ):
        return []
    lowest = scores.min(where=known & (predicted == positive), initial=1.0)
    return [
        Message(
            '"{label}" was not cut at 0.5 (its lowest positive scores {lowest:.3g}). Results follow the threshold,'
            " not that column.",
            label=label,
            lowest=lowest,
        )
    ]
