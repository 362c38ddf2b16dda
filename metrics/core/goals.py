"""Choosing a threshold for a stated goal."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..settings import parse_number
from . import money, stops, targets
from .binary import BinarySample, Counts
from .estimate import Array, ratio
from .sample import Conditions
from .verdict import Scope, Verdicts

_FOLDS = 5


@dataclass(frozen=True)
class Suggestion:
    goal: str
    threshold: float
    metric: str | None = None
    """For a "best" goal: what was maximised, as measured here and on rows that played no part in the choice."""
    measured: float | None = None
    cross_validated: float | None = None


def suggest(
    goal: str, sample: BinarySample, conditions: Conditions, ready: Callable[[Conditions], Array]
) -> Suggestion:
    """`ready` says at which of some thresholds the analyst's own targets are met."""
    spelled = re.sub(r"\s", "", goal.lower())
    if not sample.has_scores:
        raise InputError(
            "bad_option", "A threshold can only be chosen for scores; this file has predicted labels only."
        )
    if not sample.has_both_classes:
        raise InputError("bad_option", "A threshold can only be chosen when both classes are present.")
    if spelled == "best-f1":
        return _best(goal, "f1", sample, conditions)
    if spelled == "lowest-cost":
        if conditions.costs is None:
            raise InputError(
                "bad_option", "The lowest cost needs costs: set the cost of a miss and of a false alarm first."
            )
        return _best(goal, "saving", sample, conditions)
    if spelled.startswith("flags<="):
        return Suggestion(goal, _most_flags(spelled.removeprefix("flags<="), sample, conditions))
    candidates = np.union1d(stops.thresholds(sample), _cuts(sample, sample.positives, conditions, 1000))
    if spelled == "targets":
        fitting = candidates[ready(conditions.moved(candidates))]
        if not len(fitting):
            raise InputError(
                "bad_option", "No threshold proves all the targets on this sample. Relax one, or add rows."
            )
        return Suggestion(goal, _tidy(fitting[len(fitting) // 2], sample, conditions))
    if not re.search("[<>≥≤]", spelled):
        raise InputError(
            "bad_option",
            'The goal "{goal}" is not known. Use targets, best-f1, lowest-cost, recall>=X or flags<=N.',
            goal=goal,
        )
    target = targets.parse(spelled, "binary")
    fitting = candidates[Verdicts([target], [Scope(sample)], conditions.moved(candidates)).ready]
    if not len(fitting):
        raise InputError(
            "bad_option", "No threshold proves {goal} on this sample. Ask for less, or add rows.", goal=goal
        )
    # Recall is bought with false alarms, so stop as soon as it suffices; other goals catch as much as they can.
    chosen = fitting[-1] if target.metric.key in ("recall", "npv") else fitting[0]
    return Suggestion(goal, _tidy(chosen, sample, conditions))


def threshold_flagging(share: float, sample: BinarySample, conditions: Conditions) -> float:
    """The lowest threshold that flags at most this share of the cases."""
    candidates = _cuts(sample, np.sort(sample.scores), conditions)
    mix = sample.mix(conditions.moved(candidates))
    return _tidy(candidates[np.argmax(mix.tp + mix.fp <= share * (1 + 1e-12))], sample, conditions)


def _most_flags(limit: str, sample: BinarySample, conditions: Conditions) -> float:
    if (number := parse_number(limit)) < 0:
        raise InputError("bad_option", "The number of flags cannot be negative.")
    return threshold_flagging(
        number if limit.endswith("%") or number < 1 else number / conditions.volume, sample, conditions
    )


def _cuts(sample: BinarySample, ordered: Array, conditions: Conditions, most: int | None = None) -> Array:
    """Thresholds that just flag each of the ordered scores, and one that flags nothing."""
    if most and len(ordered) > most:
        ordered = ordered[np.linspace(0, len(ordered) - 1, most).astype(int)]
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])] if len(ordered) else ordered
    cuts = np.append(distinct, np.nextafter(sample.span[1], np.inf))
    return np.nextafter(cuts, -np.inf) if conditions.strict else cuts


def _tidy(threshold: float, sample: BinarySample, conditions: Conditions) -> float:
    """The roundest threshold that flags the same rows."""
    flagged = sample.flags(conditions.moved(threshold))
    below = float(sample.scores.max(where=~flagged, initial=-np.inf))
    above = float(sample.scores.min(where=flagged, initial=np.inf))
    room = (sample.span[1] - sample.span[0]) / 100 or 0.01
    below, above = (above - room if np.isinf(below) else below), (below + room if np.isinf(above) else above)
    return stops.roundest_between(below, float(np.nextafter(above, -np.inf)) if conditions.strict else above)


def _f1(mix: Counts) -> Array:
    return ratio(2 * mix.tp, 2 * mix.tp + mix.fp + mix.fn)


def _best(goal: str, key: str, sample: BinarySample, conditions: Conditions) -> Suggestion:
    def best_cut(part: BinarySample) -> float:
        at = conditions.moved(_cuts(sample, part.positives, conditions))
        return float(np.asarray(at.at)[np.nanargmax(_f1(part.mix(at)) if key == "f1" else -money.total_cost(part, at))])

    def score(part: BinarySample, threshold: float) -> float:
        at = conditions.moved(threshold)
        return float(
            _f1(part.mix(at)) if key == "f1" else min(money.blanket_costs(part, at)) - money.total_cost(part, at)
        )

    threshold = _tidy(best_cut(sample), sample, conditions)
    if min(len(sample.positives), len(sample.negatives)) < _FOLDS:
        return Suggestion(goal, threshold, key, score(sample, threshold))
    from sklearn.model_selection import StratifiedKFold

    flags = np.zeros(len(sample))
    for seen, unseen in StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(flags, sample.actual):
        flags[unseen] = sample.take(unseen).flags(conditions.moved(best_cut(sample.take(seen))))
    held_out = BinarySample(sample.actual, flags, amounts=sample.amounts)
    return Suggestion(goal, threshold, key, score(sample, threshold), score(held_out, 0.5))
