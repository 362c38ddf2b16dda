"""What changed between two versions of a project, going by the figures that each report holds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..stats.intervals import Z95, stricter_z
from ..stats.weights import Ordered
from ..tasks.metric import Metric
from ..tasks.sample import Sample

Result = Mapping[str, Any]
"""As in the JSON."""
_RISK = 0.015
"""On each side, over all the metrics that are watched."""
_SHIFT_Z, _NOTICEABLE_SHIFT = 1.63, 0.05
_MOST_SORTED = 200_000


@dataclass(frozen=True)
class Change:
    """Now less then. The two tests are taken to be on different cases."""

    metric: Metric
    now: float
    then: float
    low: float | None
    high: float | None
    is_real: bool

    @property
    def is_worse(self) -> bool:
        return bool(self.metric.badness(self.now) > self.metric.badness(self.then))


def distribution(sample: Sample) -> list[list[float]]:
    """Percentiles of the predictions, each with the share of the cases at or below it."""
    rows = slice(None, None, len(sample) // _MOST_SORTED + 1)
    ordered = Ordered.of(sample.fingerprint[0][rows].astype(float), sample.weights.take(rows))
    values = np.unique(ordered.spaced(np.linspace(0.01, 0.99, 99)))
    shares = np.asarray(ordered.below(ordered.place(values, past_ties=True)).mass) / ordered.weights.mass
    return [values.tolist(), shares.round(5).tolist()]


def watched(result: Result, metrics: Mapping[str, Metric]) -> list[Metric]:
    keys = [check["metric"] for check in result["verdict"]["targets"]] or [result.get("focus_metric")]
    return [metrics[key] for key in dict.fromkeys(keys) if key in metrics]


def changes(now: Result, then: Result, metrics: Mapping[str, Metric]) -> dict[str, Change]:
    """Each range is recovered from the two reports' own (MOVER)."""
    found, strictness = {}, stricter_z(len(watched(now, metrics)) or 1, _RISK) / Z95
    for key, own in now["metrics"].items():
        theirs = then["metrics"].get(key, {})
        if key not in metrics or None in (own["value"], theirs.get("value")):
            continue
        gap, low, high, is_real = own["value"] - theirs["value"], None, None, False
        if None not in (own["low"], theirs["low"]):
            down = math.hypot(own["value"] - own["low"], theirs["high"] - theirs["value"])
            up = math.hypot(own["high"] - own["value"], theirs["value"] - theirs["low"])
            low, high, is_real = gap - down, gap + up, gap > strictness * down or -gap > strictness * up
        found[key] = Change(metrics[key], own["value"], theirs["value"], low, high, is_real)
    return found


def has_shifted(now: Result, then: Result) -> bool | None:
    """By the least Kolmogorov distance that the percentiles allow. None if a report lacks them."""
    if not (now.get("distribution") and then.get("distribution")):
        return None

    def lead(first: Result, second: Result) -> float:
        (values, shares), (others, theirs) = first["distribution"], second["distribution"]
        return float(np.max(shares - np.append(theirs, 1.0)[np.searchsorted(others, values)]))

    chance = _SHIFT_Z * math.sqrt(sum(1 / max(result["independent_rows"], 1) for result in (now, then)))
    return max(lead(now, then), lead(then, now)) > max(chance, _NOTICEABLE_SHIFT)
