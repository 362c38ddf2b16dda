"""What a two-class model's column of scores means, and where its own labels were cut."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ...errors import InputError, Option, ask
from ...language import N_, Message
from ...settings import Reading
from ...stats import grids
from ...stats.estimate import Array
from ...tasks.binary.sample import BinarySample
from ...tasks.sample import Sample
from ..tables import labels
from ..vocabulary import has, is_named, words
from . import class_columns
from .drafts import Draft
from .models import Classes, ModelColumns


@dataclass(frozen=True)
class Scores:
    """A model's scores before the positive class is settled."""

    values: Array
    of_class: int | None = None
    """The class that they rise with, where a name or the predicted labels show it."""
    predicted: Array | None = None
    """Given if the scores are confidence in these predicted classes."""
    note: Message | None = None
    """Says how `of_class` is known."""


def opposite(values: Array) -> Array:
    """1 − p, rounded so that 1 − 0.9 is 0.1 as written; for other scores, their negative."""
    return -values if ((values < 0) | (values > 1)).any() else np.round(1 - values, 15)


def reversed_models(classes: Classes, models: list[ModelColumns], reading: Reading) -> list[bool]:
    """`direction` is that of the first model, and of others on its kind of scale: probabilities, or not."""

    def scale(model: ModelColumns) -> bool | None:
        is_one_score = model.score or len(model.by_class) == 1
        return class_columns.holds_chances(classes.table, model.columns[0]) if is_one_score else None

    if reading.direction == "lower" and scale(models[0]) is None:
        template = N_("{option} needs one column of scores. Choose it with {predicted}.")
        raise InputError("needs_scores", template, option=Option("direction", "lower"), predicted=Option("predicted"))
    return [
        reading.baseline_direction == "lower" and scale(model) is not None
        if reading.baseline_direction and words(reading.baseline or "") in map(words, model.columns)
        else reading.direction == "lower" and scale(model) == scale(models[0])
        for model in models
    ]


def of(classes: Classes, model: ModelColumns, reading: Reading, *, is_reversed: bool) -> Scores | None:
    table = classes.table
    if len(model.by_class) > 1:
        return Scores(np.empty(0))
    if is_reversed:
        return Scores(0.0 - table.numbers(model.columns[0]))
    if model.by_class:
        [(name, column)] = model.by_class.items()
        note = Message('The positive class is "{name}", from the name of "{column}".', name=name, column=column)
        return Scores(table.numbers(column), classes.place(name), note=note)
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
        return Scores(values)
    predicted = classes.codes(model.label)
    sides = [side for code in (0, 1) if len(side := values[(predicted == code) & np.isfinite(values)])]
    if len(classes.names) > 2 or _is_confidence(classes, model, sides, predicted, reading):
        return Scores(values, predicted=predicted)
    if len(sides) < 2:
        return Scores(values)
    high = int(sides[1].mean() > sides[0].mean())
    note = Message(
        'The positive class is "{name}", which "{column}" predicts for high scores.',
        name=classes.names[high],
        column=model.label,
    )
    return Scores(values, high, note=note)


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


def is_raw(column: str, values: Array, flags: Array | None, reading: Reading) -> bool:
    """Whether scores are no chances although they all lie from 0 to 1, as logits can."""
    if reading.scores or not has(column, "logit") or ((values < 0) | (values > 1)).any():
        return reading.scores == "raw"
    if flags is not None:
        return not ((values > 0.5) == (flags == 1))[(flags >= 0) & (np.abs(values - 0.5) > 0)].all()
    raise ask(
        "which_scores",
        '"{score}" is called a logit, but lies between 0 and 1. Is it a probability, or a raw score?',
        "scores",
        ["probability", "raw"],
        score=column,
    )


def started(whole: Draft, draft: Draft, name: str) -> tuple[Sample, Message | None]:
    """A model's sample, whose slider starts where its labels were cut: in the whole file, or else in these rows."""
    sample = draft.models[name]
    if name not in draft.flags or not isinstance(sample, BinarySample):
        return sample, None
    low, high = next(
        (ends for ends in (_cut(d, name) for d in (whole, draft)) if ends[0] <= ends[1]), (np.inf, -np.inf)
    )
    known, column = np.isfinite(sample.scores), draft.flags[name][0]
    if not known.any() or low <= (sample if known.all() else sample.take(known)).starting_threshold <= high:
        return sample, None
    if low > high or not np.isfinite(high):
        return sample, Message(
            'No threshold gives the labels in "{label}". Results follow the threshold.', label=column
        )
    own = grids.roundest_between(low, high)
    shown = -own if sample.is_reversed else own
    note = Message('The threshold starts at {threshold:g}, where "{label}" was cut.', threshold=shown, label=column)
    return replace(sample, own_threshold=own), note


def _cut(draft: Draft, name: str) -> tuple[float, float]:
    """The highest score that is not flagged, and the lowest that is."""
    scores, flags = cast(BinarySample, draft.models[name]).scores, draft.flags[name][1]
    known = np.isfinite(scores)
    return float(scores.max(where=known & (flags == 0), initial=-np.inf)), float(
        scores.min(where=known & (flags == 1), initial=np.inf)
    )
