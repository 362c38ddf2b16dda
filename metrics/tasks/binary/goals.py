"""Choosing a threshold for a stated goal."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...expressions import Goal
from ...judging import targets
from ...judging.model import Model, Suggestion
from ...stats import grids
from ...stats.estimate import Array
from ...stats.weights import Ordered
from . import curves, measures, money
from .sample import BinarySample, Cut

_FOLDS = 5


def suggest(goal: Goal, model: Model[BinarySample, Cut]) -> Suggestion:
    sample, cut = model.sample, model.conditions
    if not sample.has_scores:
        raise InputError(
            "needs_scores", "A threshold can only be chosen for scores; this file has predicted labels only."
        )
    if not sample.has_both_classes:
        raise InputError("needs_both_classes", "A threshold can only be chosen when both classes are present.")
    if goal.kind == "best-f1":
        return _best(goal, "f1", sample, cut)
    if goal.kind == "lowest-cost":
        if cut.costs is None:
            raise InputError(
                "needs_costs", "The lowest cost needs costs: set the cost of a miss and of a false alarm first."
            )
        return _best(goal, "saving", sample, cut)
    if goal.kind == "flags" and (limit := goal.limit):
        share = limit.bound if limit.in_percent or limit.bound < 1 else limit.bound / cut.volume
        return Suggestion(goal, threshold_flagging(share, sample, cut))
    candidates = np.union1d(curves.thresholds(sample), _cuts(sample, _thinned(sample.positives, 1000), cut))
    if goal.limit is None:
        if not len(fitting := candidates[model.verdicts(cut.moved(candidates)).ready]):
            raise InputError(
                "goal_out_of_reach", "No threshold proves all the targets on this sample. Relax one, or add rows."
            )
        return Suggestion(goal, _tidy(fitting[len(fitting) // 2], sample, cut))
    target = targets.resolve(goal.limit, model.task)
    if not len(fitting := candidates[replace(model, targets=[target]).verdicts(cut.moved(candidates)).ready]):
        raise InputError(
            "goal_out_of_reach", "No threshold proves {goal} on this sample. Ask for less, or add rows.", goal=goal
        )
    # Recall is bought with false alarms, so stop as soon as it suffices; other goals catch as much as they can.
    chosen = fitting[-1] if target.metric.key in ("recall", "npv") else fitting[0]
    return Suggestion(goal, _tidy(chosen, sample, cut))


def threshold_flagging(share: float, sample: BinarySample, cut: Cut) -> float:
    """The lowest threshold that flags at most this share of the cases."""
    candidates = _cuts(sample, np.sort(sample.scores), cut)
    mix = sample.mix(cut.moved(candidates))
    return _tidy(candidates[np.argmax(mix.tp + mix.fp <= share * (1 + 1e-12))], sample, cut)


def _thinned(ordered: Ordered, most: int) -> Array:
    cases = ordered.weights.cases
    return ordered.values if cases <= most else ordered.ranked(np.linspace(0, cases - 1, most).astype(np.int64))


def _cuts(sample: BinarySample, scores: Array, cut: Cut) -> Array:
    """Thresholds that just flag each of the sorted scores, and one that flags nothing."""
    distinct = scores[np.append(True, scores[1:] != scores[:-1])] if len(scores) else scores
    cuts = np.append(distinct, np.nextafter(sample.span[1], np.inf))
    return np.nextafter(cuts, -np.inf) if cut.strict else cuts


def _tidy(threshold: float, sample: BinarySample, cut: Cut) -> float:
    """The roundest threshold that flags the same rows."""
    flagged = sample.flags(cut.moved(threshold))
    below = float(sample.scores.max(where=~flagged, initial=-np.inf))
    above = float(sample.scores.min(where=flagged, initial=np.inf))
    room = (sample.span[1] - sample.span[0]) / 100 or 0.01
    below, above = (above - room if np.isinf(below) else below), (below + room if np.isinf(above) else above)
    return grids.roundest_between(below, float(np.nextafter(above, -np.inf)) if cut.strict else above)


def _best(goal: Goal, key: str, sample: BinarySample, cut: Cut) -> Suggestion:
    def scores(part: BinarySample, at: Cut) -> Array:
        if key == "f1":
            return measures.f1(part.mix(at))
        return min(money.blanket_costs(part, at)) - money.total_cost(part, at)

    def best_cut(part: BinarySample) -> float:
        candidates = _cuts(sample, part.positives.values, cut)
        return float(candidates[np.nanargmax(scores(part, cut.moved(candidates)))])

    threshold = _tidy(best_cut(sample), sample, cut)
    measured = float(scores(sample, cut.moved(threshold)))
    if min(sample.positives.weights.cases, sample.negatives.weights.cases) < _FOLDS:
        return Suggestion(goal, threshold, key, measured)
    rows, counts, flags = [], [], []
    for held in _folds(sample):
        seen = _with_counts(sample, (1 if sample.count is None else sample.count) - held)
        rows.append(np.flatnonzero(held))
        counts.append(held[rows[-1]])
        flags.append(sample.flags(cut.moved(best_cut(seen)))[rows[-1]] * 1.0)
    held_out = replace(sample, links=()).take(np.concatenate(rows))
    held_out = replace(
        held_out, scores=np.concatenate(flags), count=None if sample.count is None else np.concatenate(counts)
    )
    return Suggestion(goal, threshold, key, measured, float(scores(held_out, cut.moved(0.5))))


def _with_counts(sample: BinarySample, counts: Array) -> BinarySample:
    return replace(sample, links=(), count=None if sample.count is None else counts).take(np.flatnonzero(counts))


def _folds(sample: BinarySample) -> Iterator[Array]:
    """For each fold, how many cases of each row it holds out."""
    if sample.count is not None:
        # The cases of a row are dealt to the folds like cards, one class after the other.
        order = np.lexsort((np.random.default_rng(0).random(len(sample)), sample.actual))
        ends = np.append(0, np.cumsum(sample.count[order]))
        for fold in range(_FOLDS):
            yield np.diff((ends + fold) // _FOLDS)[np.argsort(order)]
        return
    from sklearn.model_selection import StratifiedKFold

    for _, unseen in StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(sample.scores, sample.actual):
        yield np.bincount(unseen, minlength=len(sample))
