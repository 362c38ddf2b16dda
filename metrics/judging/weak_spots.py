"""A search of the other columns for rows where the model fails: found on one half, confirmed on the other."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..language import N_, Message
from ..reading.features import Feature
from ..stats import grids
from ..stats.estimate import Array, Figure
from ..stats.groups import FEWEST_ROWS, Groups, Name
from ..stats.intervals import stricter_z
from ..stats.weights import Weights
from ..tasks.metric import Metric
from ..tasks.sample import Conditions, Sample
from . import segments

_MOST_CANDIDATES = 3
_RISK = 0.01
_FEWEST_ROWS = 60
_MOST_ROWS = 60_000
_MOST_LABELS = 20


@dataclass(frozen=True)
class WeakSpot:
    rule: Message
    share: float
    """Of all rows."""
    inside: Figure
    outside: Figure
    """Both on the rows that the search did not see."""


@dataclass(frozen=True)
class _Input:
    column: str
    values: Array
    label: Name | None = None
    """For a label: what the column is where the value is 1."""
    other: Name | None = None
    """What it is elsewhere, if it has just two values."""

    def split(self, cut: float, above: bool) -> tuple[Message, Array]:
        if self.label is None:
            near = abs(cut) / 200
            cut = grids.roundest_between(cut - near, cut + near)
            rule = Message("{column} {sign} {cut:,.12g}", column=self.column, sign=">" if above else "≤", cut=cut)
            return rule, self.values > cut if above else self.values <= cut
        named = self.label if above else self.other
        template = N_("{column} is not {value}") if named is None else N_("{column} is {value}")
        return Message(template, column=self.column, value=named or self.label), (self.values > 0) == above


def cases_to_search(sample: Sample, metric: Metric) -> tuple[Array, Sample]:
    """A seeded shuffle of the cases that the metric depends on, cut off where more would only cost time."""
    rows = np.flatnonzero(metric.subset.rows(sample)) if metric.subset else np.arange(len(sample))
    weights = sample.weights.take(rows)
    cases = np.random.default_rng(0).choice(weights.cases, min(weights.cases, _MOST_ROWS), replace=False)
    rows = rows[weights.rows_of_cases(cases)]
    return rows, replace(sample.take(rows), count=None)


def search(sample: Sample, features: Mapping[str, Feature], metric: Metric, conditions: Conditions) -> list[WeakSpot]:
    """`sample` and `features` hold the rows from `cases_to_search`, in that order."""
    inputs = []
    for column, feature in features.items():
        if isinstance(feature, Groups):
            sizes, names = np.bincount(feature.codes), feature.names
            codes = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_LABELS)].tolist()
            if len(codes) == 2:
                inputs.append(_Input(column, feature.codes == codes[1], names[codes[1]], names[codes[0]]))
            else:
                inputs += [_Input(column, feature.codes == code, names[code]) for code in codes]
        else:
            inputs.append(_Input(column, np.where(np.abs(feature) < 1e30, feature, np.nan)))
    if not inputs or len(sample) < _FEWEST_ROWS:
        return []
    half = len(sample) // 2
    candidates = _candidates(inputs, sample.losses(conditions)[:half], sample.weights.take(slice(half)))
    z, found = stricter_z(len(candidates), _RISK), []
    for rule, members in candidates:
        inside, outside = (half + np.flatnonzero(side[half:]) for side in (members, ~members))
        if min(len(inside), len(outside)) < FEWEST_ROWS:
            continue
        parts = sample.take(inside), sample.take(outside)
        if segments.is_worse(
            metric, metric.estimate(parts[0], conditions, z), [metric.estimate(parts[1], conditions, z)]
        ):
            figures = (metric.estimate(part, conditions).figure() for part in parts)
            found.append(WeakSpot(rule, sample.weights.mean(members), *figures))
    return found


def _candidates(inputs: list[_Input], losses: Array, weights: Weights) -> list[tuple[Message, Array]]:
    """The rules of a shallow tree's worst nodes, none inside another, each with its members among all rows."""
    from sklearn.tree import DecisionTreeRegressor

    seen = len(losses)
    spread = losses.std()
    if not 0 < spread < math.inf:
        return []
    table = np.column_stack([item.values[:seen] for item in inputs]).astype(np.float32)
    model = DecisionTreeRegressor(max_depth=2, min_samples_leaf=max(10, seen // 100), random_state=0)
    tree = model.fit(table, (losses - weights.mean(losses)) / spread, weights.masses).tree_
    nodes: list[tuple[float, list[Message], Array]] = []
    pending: list[tuple[int, list[Message], Array]] = [(0, [], np.ones(len(inputs[0].values), dtype=bool))]
    while pending:
        node, rules, members = pending.pop()
        if rules and tree.value[node].item() > 0:
            size = tree.n_node_samples[node]
            # A second condition must earn its place, or noise would narrow every real finding.
            strength = tree.value[node].item() * math.sqrt(size / (1 - size / seen)) - len(rules)
            nodes.append((strength, rules, members))
        if tree.children_left[node] >= 0 and math.isfinite(tree.threshold[node]):
            for child, above in ((tree.children_left[node], False), (tree.children_right[node], True)):
                rule, side = inputs[tree.feature[node]].split(float(tree.threshold[node]), above)
                pending.append((child, [*rules, rule], members & side))
    chosen: list[tuple[Message, Array]] = []
    for _, rules, members in sorted(nodes, key=lambda node: -node[0]):
        if not any((members & other).any() for _, other in chosen):
            chosen.append(
                (
                    rules[0] if len(rules) == 1 else Message("{first} and {second}", first=rules[0], second=rules[1]),
                    members,
                )
            )
    return chosen[:_MOST_CANDIDATES]
