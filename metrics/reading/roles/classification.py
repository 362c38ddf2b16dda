"""A classifier's columns as samples: which class is positive, and what its scores mean."""

import numpy as np

from ...errors import InputError, Option, Question, ask
from ...language import N_, Message, gettext, listed
from ...settings import Reading
from ...stats import chances
from ...stats.estimate import Array
from ...tasks.binary.sample import BinarySample
from ...tasks.binary.task import BINARY
from ...tasks.multiclass.sample import MulticlassSample
from ...tasks.multiclass.task import MULTICLASS
from ..tables import labels
from ..vocabulary import has
from . import scores
from .drafts import Draft
from .models import Classes, ModelColumns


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
        raise _one_score_for_many(classes, lone_scores[0].columns[0], reading)
    if reading.task == "binary":
        raise ask(
            "which_positive",
            "There are {count:,} classes. Which one should be set against the rest?",
            "positive",
            classes.names,
            count=len(classes.names),
        )
    return _multiclass(classes, [model for model in models if model not in lone_scores])


def _one_score_for_many(classes: Classes, score: str, reading: Reading) -> InputError:
    codes = classes.codes(classes.actual)
    sizes = np.bincount(codes[codes >= 0])
    rarest = int(np.argmax(codes == np.argmin(np.where(sizes > 0, sizes, np.inf))))
    answers: dict[str, dict[str, object]] = {}
    strays = np.argsort(-sizes)[2:]
    if len(strays) <= 3 and sizes[strays].sum() < 0.2 * sizes.sum():
        names = [classes.names[code] for code in strays]
        where = (*reading.where, *(f"{classes.actual}!={name}" for name in names))
        answers[gettext("Leave out {names}", names=listed(names))] = {"where": where}
    answers |= {
        gettext("{name} against the rest", name=name): {"task": "binary", "positive": name}
        for name in classes.names[:50]
    }
    if classes.table.is_numeric(classes.actual):
        answers[gettext("They are amounts, not classes")] = {"task": "regression"}
    return Question(
        "one_score_many_classes",
        '"{score}" is one score, but "{actual}" has {count:,} classes ({names}). Is the rarest a stray label? {cell}.',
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
            probabilities = _chances(classes, [model.by_class[name] for name in classes.names], found)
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


def _chances(classes: Classes, columns: list[str], found: Draft) -> Array:
    given = np.array([classes.table.numbers(name) for name in columns]).T
    if (values := chances.of_scores(given, are_logits=has(columns[0], "logit"))) is not given:
        found.notes.append(Message("{names} were turned into probabilities.", names=listed(columns, 3)))
    return values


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


def _binary(classes: Classes, models: list[ModelColumns], reading: Reading) -> Draft:
    table, actual = classes.table, classes.codes(classes.actual)
    reversals = scores.reversed_models(classes, models, reading)
    meanings = [scores.of(classes, m, reading, is_reversed=each) for m, each in zip(models, reversals, strict=True)]
    positive, note = _positive(classes, actual, meanings[0], reading)
    others = [name for place, name in enumerate(classes.names) if place != positive]
    name = classes.names[positive]
    is_positive = actual == positive
    found = Draft(BINARY, is_positive * 1.0, positive=name)
    found.actual[actual < 0] = np.nan
    found.negative = others[0] if len(others) == 1 else Message("not {name}", name=name)
    found.notes.append(note)
    if len(others) > 1:
        found.is_one_against_rest = True
        found.notes.append(Message("The other {count:,} classes together count as negative.", count=len(others)))
    for model, score, is_reversed in zip(models, meanings, reversals, strict=True):
        column = model.by_class.get(name) or model.columns[0]
        used = [column]
        if score and is_reversed:
            values = score.values
        elif name in model.by_class:
            values, every = table.numbers(column), list(model.by_class.values())
            if len(every) > 1 and (has(column, "logit") or ((values < 0) | (values > 1)).any()):
                values, used = (
                    _chances(classes, every, found)[:, every.index(column)].copy(),
                    list(dict.fromkeys([column, *every])),
                )
        elif score is None or (score.predicted is not None and len(others) > 1):
            assert model.label is not None
            predicted, column, used, score = classes.codes(model.label), model.label, [model.label], None
            values = np.where(predicted < 0, np.nan, predicted == positive)
        elif score.predicted is not None:
            assert model.label is not None
            values, used = (
                np.where(score.predicted == positive, score.values, scores.opposite(score.values)),
                model.columns,
            )
            values[score.predicted < 0] = np.nan
            found.notes.append(
                Message(
                    '"{column}" is confidence in the predicted class; it was turned into the probability of "{name}".',
                    column=column,
                    name=name,
                )
            )
        elif score.of_class not in (None, positive):
            values = scores.opposite(score.values)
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
        flags = None
        if model.label and score is not None and score.predicted is None and len(others) == 1:
            predicted = classes.codes(model.label)
            flags = np.where(predicted < 0, -1, predicted == positive).astype(np.int8)
            found.flags[column] = model.label, flags
        is_lone = len(model.by_class) < 2 and score is not None
        is_raw = is_reversed or (is_lone and scores.is_raw(column, values, flags, reading))
        found.models[column] = BinarySample(
            is_positive, values, score is not None, is_raw=is_raw, is_reversed=is_reversed
        )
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


def _positive(classes: Classes, actual: Array, meaning: scores.Scores | None, reading: Reading) -> tuple[int, Message]:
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
    if meaning and meaning.of_class is not None and meaning.note:
        return meaning.of_class, meaning.note
    by_convention = N_('The positive class is "{name}", by convention.')
    if conventional := labels.conventional_positive(names):
        return noted(names.index(conventional), by_convention)
    if len(names) == 1 and labels.convention(names[0]) is False:
        return noted(classes.add("1" if names[0].lstrip("-").isdecimal() else "positive"), by_convention)
    sizes = np.bincount(actual + 1, classes.counts, 3)[1:]
    if len(names) == 2 and sizes[0] != sizes[1]:
        rarer = int(sizes.argmin())
        if meaning is None or meaning.predicted is not None or not len(meaning.values):
            return noted(rarer, N_('The positive class is "{name}", the rarer class.'))
        known = (actual >= 0) & np.isfinite(meaning.values)
        ranked = BinarySample(actual == rarer, meaning.values, count=classes.counts).take(known)
        if ranked.has_both_classes and ranked.ranking.area.value > 0.5:
            return noted(rarer, N_('The positive class is "{name}", the rarer class, which the scores point to.'))
    raise ask("which_positive", "Which class is the positive one, that high scores stand for?", "positive", names)
