"""A search of the other columns for rows where the model fails, allowing for every rule that was tried."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..reading import features
from ..reading.features import Clause, Feature
from ..reading.predictions import Predictions
from ..stats.estimate import Array, Estimate
from ..stats.intervals import stricter_z
from ..tasks.metric import Metric
from ..tasks.sample import Conditions, Sample
from . import contrast

FEWEST_CASES = 30
"""A smaller group says little, and could point to a person."""
_RISK = 0.015
_MOST_SPOTS = 3
_MOST_CASES = 60_000
_LARGEST_SHARE = 0.7
"""Beyond it, the news is that the rest is better."""
_WORTH_SAYING = 1.25
"""How many times further from perfect than the rest. Enough rows make any trifle certain."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """Rows that look bad, wherever the slider stands."""

    clauses: tuple[Clause, ...]
    inside: Sample
    outside: Sample
    z: float
    inflation: float

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(clause.column for clause in self.clauses)


@dataclass(frozen=True)
class WeakSpot:
    candidate: Candidate
    metric: Metric
    share: float
    """Of the cases that the metric depends on."""
    inside: Estimate
    outside: Estimate
    severity: Array
    holds: Array
    """At which stops of the slider."""


def confirmed(candidates: list[Candidate], sample: Sample, metric: Metric, conditions: Conditions) -> list[WeakSpot]:
    found, overall = [], metric.estimate(sample, conditions, inflation=1.0).value
    for candidate in candidates:
        sides = candidate.inside, candidate.outside
        strict = contrast.as_if_independent(metric, sides, conditions, candidate.z)
        severity = np.atleast_1d(contrast.severity(metric, strict[0].value, overall))
        is_minority = strict[0].cases <= _LARGEST_SHARE * (strict[0].cases + strict[1].cases)
        is_behind = contrast.shortfalls(metric, strict)[0][0] > math.sqrt(candidate.inflation)
        if (
            holds := is_behind
            & is_minority
            & (contrast.severity(metric, strict[0].value, strict[1].value) >= _WORTH_SAYING)
        ).any():
            masses = [s.weights.sum(metric.subset.rows(s)) if metric.subset else s.weights.mass for s in sides]
            inside, outside = (metric.estimate(side, conditions) for side in sides)
            found.append(WeakSpot(candidate, metric, masses[0] / sum(masses), inside, outside, severity, holds))
    return found


def search(predictions: Predictions, sample: Sample, metric: Metric, conditions: Conditions) -> list[Candidate]:
    """Rules of one or two clauses. They are ranked on some of the cases, and the few best are tested on all."""
    if sample.cases < 2 * FEWEST_CASES or not features.searched_columns(predictions):
        return []
    rows, searched = _cases_to_search(sample, metric)
    badness = _badness(metric, sample, searched, conditions) if len(rows) >= FEWEST_CASES else np.zeros(0)
    if not badness.any() or not (inputs := features.searchable(predictions, rows)):
        return []
    singles = sum(len(feature.clauses) for feature in inputs) * (2 if metric.better == "zero" else 1)
    zs = stricter_z(singles, _RISK), stricter_z(singles**2, _RISK / 3)
    found: list[Candidate] = []
    taken = np.zeros(len(rows), dtype=bool)
    for strength, clauses, members in _best_rules(inputs, badness, two_sided=metric.better == "zero"):
        z = zs[len(clauses) - 1]
        if strength < z - 0.8 or (members & taken).sum() > members.sum() / 2 or len(found) == _MOST_SPOTS:
            continue
        inside = np.all([clause.rows(predictions) for clause in clauses], axis=0)
        if FEWEST_CASES <= sample.weights.take(inside).cases <= sample.cases - FEWEST_CASES:
            inflation = contrast.shared_inflation(metric, sample, conditions, inside, clauses[0].own_column)
            found.append(Candidate(clauses, sample.take(inside), sample.take(~inside), z, inflation))
            taken |= members
    return found


def _cases_to_search(sample: Sample, metric: Metric) -> tuple[Array, Sample]:
    """The cases that the metric depends on, or a seeded choice where more would only cost time."""
    rows = np.flatnonzero(metric.subset.rows(sample)) if metric.subset else np.arange(len(sample))
    weights = sample.weights.take(rows)
    cases = np.random.default_rng(0).choice(weights.cases, min(weights.cases, _MOST_CASES), replace=False)
    rows = rows[weights.rows_of_cases(np.sort(cases))]
    return rows, replace(sample.take(rows), count=None)


def _badness(metric: Metric, sample: Sample, searched: Sample, conditions: Conditions) -> Array:
    """How much each searched case harms the metric, in standard deviations."""
    total = np.zeros(len(searched))
    for influence in metric.influences(searched, conditions, probed=sample):
        pulls = searched.weights.pulls(influence)
        total += pulls / (pulls.std() or 1)
    return total / (total.std() or 1) * (-1 if metric.better == "higher" else 1)


_Rule = tuple[float, tuple[Clause, ...], Array]


def _best_rules(inputs: list[Feature], badness: Array, *, two_sided: bool) -> list[_Rule]:
    """Each column's strongest clause, and for the best of these a second clause if it earns its place."""

    def strongest(within: Array) -> Iterator[_Rule]:
        own = badness[within]
        for feature in inputs:
            codes, kinds = feature.codes[within], feature.matches.shape[1]
            sums, squares, sizes = (feature.matches @ np.bincount(codes, each, kinds) for each in (own, own**2, None))
            # Small items pull little on a share of the volume, however badly they are forecast.
            spreads = np.minimum(sizes, 2 * squares) * (1 - sizes / len(badness))
            with np.errstate(all="ignore"):
                strengths = np.where((sizes >= 5) & (spreads > 0), sums / np.sqrt(spreads), 0)
            strengths = (np.abs(strengths) if two_sided else strengths).round(9)
            best = int(strengths.argmax())
            yield float(strengths[best]), (feature.clauses[best],), within & feature.matches[best][feature.codes]

    rules = sorted(strongest(np.ones(len(badness), dtype=bool)), key=lambda rule: -rule[0])[: 2 * _MOST_SPOTS]
    for place, (strength, clauses, members) in enumerate(rules[:_MOST_SPOTS]):
        narrower, second, both = max(strongest(members), key=lambda rule: rule[0])
        if narrower > 1.2 * strength + 1.5:
            rules[place] = narrower, clauses + second, both
    return sorted(rules, key=lambda rule: -rule[0])
