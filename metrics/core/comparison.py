"""Paired differences between models on the same rows."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from . import dependence, regression
from .binary import BinarySample
from .estimate import Array
from .intervals import FEWEST_CASES, Z95
from .regression import RegressionSample
from .sample import Conditions, Sample

RISK = 0.04
"""Of naming a winner among equals. Under 5%, because the tests are approximate in small samples."""

Entrant = tuple[Sample, Conditions]


@dataclass(frozen=True)
class Difference:
    """a − b. `p` is unadjusted; `p_adjusted` allows for the other pairs on the same metric (Holm)."""

    a: str
    b: str
    metric: str
    test: str
    difference: float
    low: float | None
    high: float | None
    p: float | None
    p_adjusted: float | None = None

    @property
    def is_real(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < RISK


_Paired = tuple[float, float | None, float | None, float | None]


def compare(models: Mapping[str, Entrant], with_margin: bool) -> list[Difference]:
    """Every pair on every metric that can be paired. The first metric in the list decides."""
    by_metric: dict[str, list[Difference]] = {}
    scored = all(getattr(sample, "has_scores", False) for sample, _ in models.values())
    for a, b in itertools.combinations(models, 2):
        for key, test, paired in _tests(models[a], models[b], scored, with_margin):
            by_metric.setdefault(key, []).append(Difference(a, b, key, test, *paired))
    return [difference for family in by_metric.values() for difference in _holm(family)]


def _tests(a: Entrant, b: Entrant, scored: bool, with_margin: bool) -> Iterator[tuple[str, str, _Paired]]:
    (first, first_at), (second, second_at) = a, b
    links = first.links
    if isinstance(first, RegressionSample) and isinstance(second, RegressionSample):
        for key, loss in (("mae", regression.absolute_error), ("mse", regression.squared_error)):
            yield key, "Paired t", _paired_t(loss(first) - loss(second), links)
        if with_margin:
            within = first.rows_within(first_at) * 1.0 - second.rows_within(second_at)
            yield "within_tolerance", "McNemar", _mcnemar(within, links)
        return
    right = second.losses(second_at) - first.losses(first_at)
    if not (isinstance(first, BinarySample) and isinstance(second, BinarySample)):
        yield "accuracy", "McNemar", _mcnemar(right, links)
        return
    both = first.has_both_classes
    if both and scored:
        yield "roc_auc", "DeLong", _by_class(first.row_placements - second.row_placements, first, (1, 0), (1, 1))
    elif both:
        yield "balanced_accuracy", "Paired z", _by_class(right, first, (0.5, 0.5), (0.5, 0.5))
    if first_at.negative_weight is None:
        yield "accuracy", "McNemar", _mcnemar(right, links)
    for key, members in (("recall", first.actual), ("specificity", ~first.actual)):
        if members.any():
            yield key, "McNemar", _mcnemar(right[members], tuple(link.take(members) for link in links))


def _inflation(values: Array, links: tuple[dependence.Link, ...]) -> float:
    return dependence.measure(links, [values]).inflation


def _by_class(gaps: Array, sample: BinarySample, mean: tuple[float, float], spread: tuple[float, float]) -> _Paired:
    """A normal test on a weighted sum of the two classes' mean gaps."""
    sides = gaps.compress(sample.actual), gaps.compress(~sample.actual)
    difference = sum(weight * float(side.mean()) for weight, side in zip(mean, sides, strict=True))
    if not gaps.any():
        return 0.0, 0.0, 0.0, 1.0
    if min(map(len, sides)) < FEWEST_CASES:
        return difference, None, None, None
    variance = sum(w * w * float(side.var(ddof=1)) / len(side) for w, side in zip(spread, sides, strict=True))
    if sample.links:
        pulls = np.where(sample.actual, *((gaps - side.mean()) / len(side) for side in sides))
        variance *= _inflation(pulls, sample.links)
    error = math.sqrt(variance)
    p = 2 * float(special.ndtr(-abs(difference) / error)) if error else float(difference == 0)
    return difference, difference - Z95 * error, difference + Z95 * error, p


def _paired_t(gaps: Array, links: tuple[dependence.Link, ...]) -> _Paired:
    difference, n = float(gaps.mean()), len(gaps)
    if not gaps.any():
        return 0.0, 0.0, 0.0, 1.0
    if n < FEWEST_CASES:
        return difference, None, None, None
    error = math.sqrt(float(gaps.var(ddof=1)) * _inflation(gaps, links) / n)
    reach = float(special.stdtrit(n - 1, 0.975)) * error
    p = 2 * float(special.stdtr(n - 1, -abs(difference) / error)) if error else 0.0
    return difference, difference - reach, difference + reach, p


def _mcnemar(gaps: Array, links: tuple[dependence.Link, ...]) -> _Paired:
    """The exact test on the rows where just one model is right, with Bonett and Price's interval."""
    inflation = _inflation(gaps, links)
    wins, losses, n = (float(count) / inflation for count in ((gaps > 0).sum(), (gaps < 0).sum(), len(gaps)))
    fewer, more = sorted((wins, losses))
    p = min(1.0, 2 * float(special.betainc(more, fewer + 1, 0.5))) if more else 1.0
    won, lost = (wins + 1) / (n + 2), (losses + 1) / (n + 2)
    reach = Z95 * math.sqrt((won + lost - (won - lost) ** 2) / (n + 2))
    return (wins - losses) / n, max(won - lost - reach, -1.0), min(won - lost + reach, 1.0), p


def _holm(family: list[Difference]) -> list[Difference]:
    adjusted, running = {}, 0.0
    tested = sorted((item.p, index) for index, item in enumerate(family) if item.p is not None)
    for rank, (p, index) in enumerate(tested):
        running = adjusted[index] = max(running, min(1.0, p * (len(family) - rank)))
    return [replace(item, p_adjusted=adjusted.get(index)) for index, item in enumerate(family)]
