"""The difference between two models on the same rows, for any metric."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from . import dependence
from .contribution import Contribution
from .intervals import FEWEST_CASES, Z95
from .weights import Weights


@dataclass(frozen=True)
class Paired:
    test: str
    difference: float
    low: float | None = None
    high: float | None = None
    p: float | None = None


def difference(
    value: float,
    first: Contribution,
    second: Contribution,
    weights: Weights,
    links: Sequence[dependence.Link],
    copies: float = 1.0,
) -> Paired:
    """`value` is the first model's metric less the second's."""
    gaps = replace(first, values=np.subtract(first.values, second.values, dtype=float))
    inflation = max(dependence.measure(links, [gaps.influence(weights)] if links else [], weights).inflation, copies)
    parts = [(gaps.values[rows], weights.take(rows)) for rows in gaps.parts()]
    if first.are_hits and second.are_hits:
        return _mcnemar(value, *parts[0], inflation)
    if not gaps.values.any():
        return Paired(gaps.test, value, value, value, 1.0)
    if min(own.evidence for _, own in parts) < FEWEST_CASES:
        return Paired(gaps.test, value)
    mass = sum(own.mass for _, own in parts)
    error = math.sqrt(inflation * sum((own.mass / mass) ** 2 * own.variance_of_mean(part) for part, own in parts))
    freedom = parts[0][1].evidence - 1 if len(parts) == 1 else math.inf
    reach = float(special.stdtrit(freedom, 0.975)) * error
    p = 2 * float(special.stdtr(freedom, -abs(value) / error)) if error else float(value == 0)
    return Paired(gaps.test, value, value - reach, value + reach, p)


def _mcnemar(value: float, gaps: np.ndarray, weights: Weights, inflation: float) -> Paired:
    """The exact test on the rows where just one model is right, with Bonett and Price's interval."""
    ahead, behind = weights.tally(gaps > 0), weights.tally(gaps < 0)
    unit = inflation * float((ahead + behind if gaps.any() else weights.total).typical)
    wins, losses, n = (float(mass) / unit for mass in (ahead.mass, behind.mass, weights.mass))
    fewer, more = sorted((wins, losses))
    p = min(1.0, 2 * float(special.betainc(more, fewer + 1, 0.5))) if more else 1.0
    won, lost = (wins + 1) / (n + 2), (losses + 1) / (n + 2)
    reach = Z95 * math.sqrt((won + lost - (won - lost) ** 2) / (n + 2))
    return Paired("McNemar", value, max(won - lost - reach, -1.0), min(won - lost + reach, 1.0), p)


def holm(tests: Sequence[Paired], untested: int = 0) -> list[float | None]:
    """Each p-value, allowing for the others, and for pairs that might have been tested instead."""
    adjusted, running = {}, 0.0
    for rank, (p, index) in enumerate(sorted((test.p, at) for at, test in enumerate(tests) if test.p is not None)):
        running = adjusted[index] = max(running, min(1.0, p * (len(tests) + untested - rank)))
    return [adjusted.get(index) for index in range(len(tests))]
