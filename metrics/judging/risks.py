"""What could go wrong whatever the targets say, at every stop of the slider at once."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..reading import features
from ..stats.estimate import Array, pick
from ..stats.intervals import stricter_z
from ..tasks.metric import Metric
from ..tasks.sample import Conditions
from ..tasks.task import Risk
from . import contrast, gaps, segments
from .baseline import Pair
from .model import Model
from .trend import Decline
from .weak_spots import FEWEST_CASES

KINDS = (
    "no_better_than_guessing",
    "loses_money",
    "worse_than_baseline",
    "decline",
    "missed_class",
    "narrow_ranges",
    "group_gap",
    "weak_segment",
)
"""From the gravest down."""
_MOST_SEGMENTS = 3
_RISK = 0.02
_Place = tuple[Metric, Pair, Conditions, Conditions, dict[str, Any]]
"""Some rows, the conditions for the model and for today's, and the facts that name them."""


def find(
    model: Model[Any, Any], watched: Sequence[Metric], columns: Sequence[str], conditions: Conditions
) -> list[Risk]:
    """`watched` are the metrics that the analyst cares about, and `columns` those chosen as segments."""
    found = [*_of_the_whole(model, conditions), *model.task.risks(model.sample, conditions, model.subject.class_names)]
    found += _worse_than_today(model, watched, columns, conditions)
    looks = sum(len(model.subject.parts(column)) for column in columns)
    for place, metric in enumerate(watched):
        found += [_decline(each, metric, conditions, {}) for each in model.subject.declines(metric, conditions)]
        # The first metric is the one that the segments are shown on. The others share as much risk again, halved.
        found += _segments(model, metric, columns, conditions, looks * (2 * (len(watched) - 1) if place else 1))
    for metric in {target.metric.key: target.metric for target in model.targets if target.in_every_class}.values():
        for view, decline in model.subject.class_declines(metric, conditions):
            found.append(_decline(decline, metric, view.conditions(conditions), {"class": view.name}))
    for spot in model.weak_spots(watched, conditions):
        if len(spot.candidate.columns) > 1 or spot.candidate.columns[0] not in columns:
            facts = {"column": spot.candidate.columns[0], "clauses": spot.candidate.clauses}
            found.append(
                Risk("weak_segment", spot.metric, spot.inside, spot.outside.value, spot.holds, spot.severity, facts)
            )
    found += _group_gaps(model, columns, conditions, found)
    return [risk for risk in found if np.any(risk.holds)]


def _group_gaps(
    model: Model[Any, Any], columns: Sequence[str], conditions: Conditions, known: list[Risk]
) -> list[Risk]:
    """In the columns that the analyst chose. A weak segment stands for its own metric, and for the share flagged."""
    found, shares = [], [model.metrics[key] for key in model.task.gap_metrics]
    columns = [column for column in columns if not features.identifies(model.subject.predictions.table, column, None)]
    for column, metric in itertools.product(columns, shares):
        spread = gaps.among(model.subject.parts(column), metric, conditions)
        weak = (risk for risk in known if risk.kind == "weak_segment" and risk.facts["column"] == column)
        said = [risk.holds for risk in weak if risk.metric is metric or not metric.subset]
        is_said = np.any(np.broadcast_arrays(False, *said), axis=0)
        for risk in spread.risks(len(columns) * len(shares)) if spread else ():
            # Unequal mistakes come before unequal flagging, which unequal rates of positives explain.
            found.append(replace(risk, holds=risk.holds & ~is_said, severity=risk.severity + bool(metric.subset)))
    return found


def at(risks: Sequence[Risk], stop: int) -> list[tuple[Risk, list[Risk]]]:
    """Those that hold at a stop, worst first. Of several about one thing, the worst, with the parts that share it."""
    holding = [risk for risk in risks if _entry(risk.holds, stop)]
    topics: dict[tuple[object, ...], list[Risk]] = {}
    for risk in sorted(holding, key=lambda risk: (KINDS.index(risk.kind), -_entry(risk.severity, stop))):
        topics.setdefault((risk.kind, risk.facts.get("column"), risk.facts.get("output")), []).append(risk)
    worst = [(first, _alike(first, others)) for first, *others in topics.values()]
    about_parts = [pair for pair in worst if pair[0].kind == "weak_segment"]
    return [pair for pair in worst if pair[0].kind != "weak_segment"] + about_parts[:_MOST_SEGMENTS]


def _alike(first: Risk, others: list[Risk]) -> list[Risk]:
    """One for each other part."""
    by_part = {_about(other): other for other in others if other.metric is first.metric}
    return [risk for part, risk in by_part.items() if part not in (_about(first), None)]


def _about(risk: Risk) -> object:
    return next((risk.facts[name] for name in ("part", "class", "clauses") if name in risk.facts), None)


def _entry(values: Any, stop: int) -> float:
    return pick(np.asarray(values, dtype=float), stop)


def _of_the_whole(model: Model[Any, Any], conditions: Conditions) -> Iterator[Risk]:
    skill, estimate = model.skill, model.skill.estimate
    if skill.figure.value is not None and not skill.beats and (estimate.solid or skill.beats is False):
        # A wide range is no such risk while the model is nearer to perfect than to guessing.
        is_close = contrast.severity(skill.metric, estimate.value, skill.without) > 0.5
        facts = {"is_worse": skill.beats is False}
        yield Risk("no_better_than_guessing", skill.metric, estimate, skill.without, is_close, facts=facts)
    for metric in model.metrics.values():
        if metric.unit == "money":
            saving = metric.estimate(model.sample, conditions)
            yield Risk("loses_money", metric, saving, 0.0, np.asarray(saving.value) < -1e-9)


def _worse_than_today(
    model: Model[Any, Any], watched: Sequence[Metric], columns: Sequence[str], conditions: Conditions
) -> Iterator[Risk]:
    """Overall, in a class, or in a segment of a chosen column or of one that plainly lists things."""
    if (today := model.today) is None:
        return
    subject, theirs = model.subject.beside_today, today.conditions(conditions)
    overall = {metric.key: metric for metric in (*watched, model.skill.metric)}.values()
    listing = [name for name in features.listing_columns(subject.predictions) if name not in columns]
    parts = [
        p for c in (*columns, *listing) for p in subject.parts(c) if c in columns or p.sample.cases >= FEWEST_CASES
    ]
    places: list[_Place] = [
        (metric, subject.pair(p), conditions, theirs, {"column": p.column, "part": p})
        for p in parts
        for metric in watched
    ]
    if model.task.by_class and (metric := model.task.class_metric(model.metrics[model.task.by_class])):
        views = ((scope.view, pair) for scope, pair in subject.class_pairs(metric) if scope.view)
        places += [
            (metric, pair, v.conditions(conditions), v.conditions(theirs), {"class": v.name}) for v, pair in views
        ]
    whole: list[_Place] = [(m, today.pair, conditions, theirs, {}) for m in overall]
    is_worse_overall: Array | bool = False
    for each in (whole, places):
        for metric, pair, own, old, facts in each:
            gap = pair.difference(metric, own, old, stricter_z(len(each), _RISK))
            holds = np.asarray(gap.high < 0 if metric.better == "higher" else gap.low > 0)
            if (holds := holds & (not facts or ~np.asarray(is_worse_overall))).any():
                now, before = metric.estimate(pair.new, own), metric.estimate(pair.old, old).value
                is_worse_overall = is_worse_overall if facts else is_worse_overall | holds
                yield Risk(
                    "worse_than_baseline",
                    metric,
                    now,
                    before,
                    holds,
                    contrast.severity(metric, now.value, before),
                    facts,
                )


def _decline(decline: Decline, metric: Metric, conditions: Conditions, facts: dict[str, Any]) -> Risk:
    earlier, recent = (metric.estimate(rows, conditions) for rows in (decline.earlier, decline.recent))
    severity = contrast.severity(metric, recent.value, earlier.value)
    return Risk("decline", metric, recent, earlier.value, decline.holds, severity, facts | {"since": decline.start})


def _segments(
    model: Model[Any, Any], metric: Metric, columns: Sequence[str], conditions: Conditions, looks: int
) -> Iterator[Risk]:
    for column in columns:
        parts, found = model.subject.parts(column), []
        for part, weak, rest in zip(
            parts, *segments.weakness(model.sample, parts, metric, conditions, looks), strict=True
        ):
            if weak.any():
                own = metric.estimate(part.sample, conditions)
                severity = contrast.severity(metric, own.value, metric.estimate(model.sample, conditions).value)
                found.append(Risk("weak_segment", metric, own, rest, weak, severity, {"column": column, "part": part}))
        # The average of the other parts serves the test. The worst part is shown, beside the other rows themselves.
        ranks = np.array([np.where(risk.holds, risk.severity, -np.inf) for risk in found])
        for place in {*ranks.argmax(axis=0)[np.isfinite(ranks.max(axis=0))].tolist()} if found else ():
            others = model.subject.elsewhere(found[place].facts["part"])
            found[place] = replace(found[place], against=metric.estimate(others, conditions, inflation=1.0).value)
        yield from found
