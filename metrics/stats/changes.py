"""Telling a change of level from noise, in a short series of periods."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from .estimate import Array, Numbers

_MOST_STARTS = 120
_STREAK_BIAS = 10
_MOST_SPIKES, _SPIKE = 2, 1.5
"""A spike is this many times further above the other periods than they lie apart."""


@dataclass(frozen=True)
class Rise:
    """One entry, or one column, for each series."""

    is_real: Array
    recent: Array
    """The first period of the stretch that is at the new level."""
    fitted: Array
    """For each period, what the rise adds to the mean."""


def _shapes(periods: int) -> tuple[Array, Array]:
    """A step at each period, a ramp from it and a ramp up to it, and where the recent stretch of each starts."""
    time, starts = np.arange(periods), np.unique(np.linspace(1, periods - 1, _MOST_STARTS).round().astype(int))
    steps, ramps = (time >= starts[:, None]) * 1.0, np.maximum(time - starts[:-1, None] + 1.0, 0)
    last_quarter = periods - np.ceil((periods - starts[:-1]) / 4).astype(int)
    plateaus = np.minimum(time, starts[1:-1, None])
    return np.vstack([steps, ramps, plateaus]), np.concatenate([starts, last_quarter, starts[1:-1]])


def _lag_one(series: Array) -> Array:
    return (series[1:] * series[:-1]).sum(axis=0) / np.maximum(np.square(series).sum(axis=0), 1e-300)


@dataclass(frozen=True)
class _Fit:
    """The best shape for each series."""

    choice: Array
    score: Array
    """The rise in standard errors, if the variance of a value is 1 over its weight."""
    fitted: Array
    scatter: Array
    """What that variance is, going by the residuals."""
    streak: Array
    """How much each residual follows the last."""
    smoothness: Array
    """The same for the shape."""


def _fit(values: Array, weights: Array, shapes: Array) -> _Fit:
    total, columns = weights.sum(axis=0), np.arange(values.shape[1])
    centred = values - (weights * values).sum(axis=0) / total
    spreads = np.square(shapes) @ weights - np.square(shapes @ weights) / total
    scores = np.where(spreads > 1e-9 * total, shapes @ (weights * centred) / np.sqrt(spreads), -np.inf)
    best = np.nan_to_num(scores, nan=-np.inf).round(12).argmax(axis=0)
    score, shape = scores[best, columns], shapes[best].T
    shape = shape - (shape * weights).sum(axis=0) / total
    fitted = np.nan_to_num(shape * score / np.sqrt(spreads[best, columns]), posinf=0, neginf=0)
    residuals = (centred - fitted) * np.sqrt(weights)
    scatter = np.square(residuals).sum(axis=0) / np.maximum(np.count_nonzero(weights, axis=0) - 2, 1)
    return _Fit(best, score, fitted, scatter, _lag_one(residuals), _lag_one(shape * np.sqrt(weights)))


def find_rise(values: Array, sizes: Array, noise: Numbers, risk: float) -> Rise:
    """Fit a step or a ramp whose level lasts to the end, and test it against the scatter around that fit.

    `values` has a row for each of at least two periods, and a column for each series. Sampling alone gives a value
    the variance `noise` / `sizes`. Scatter beyond that is known only from the few periods, and may run in streaks.
    """
    known = np.isfinite(values) & (sizes > 0)
    values, sizes, periods = np.where(known, values, 0), np.where(known, sizes, 0.0), known.sum(axis=0)
    shapes, recents = _shapes(len(values))
    with np.errstate(all="ignore"):
        scale = np.abs(values).max(axis=0) + 1e-300
        values, noise = values / scale, noise / scale**2
        # What a period's rows share does not shrink with their number, so large periods count for less.
        shared = np.nan_to_num(np.clip(1 - noise / _fit(values, sizes, shapes).scatter, 0, 1))
        weights = np.where(known, 1 / ((1 - shared) / sizes + shared * periods / sizes.sum(axis=0)), 0)
        fit, freedom = _fit(values, weights, shapes), np.maximum(periods - 2, 1)
        noise = noise * (1 + 16 / periods**2)  # very few periods cannot show how much they scatter
        excess = np.maximum(fit.scatter - noise, 0)
        # A fit takes up the slow part of the noise, so what is left understates how it runs in streaks.
        streak = np.clip(fit.streak + _STREAK_BIAS * (fit.streak + 0.5) / periods, 0, 0.9)
        along = streak * fit.smoothness * np.nan_to_num(np.minimum(excess / noise, 1))
        stretch = (1 + along) / (1 - along)
        chance = risk / (1 + 3 * math.log(len(values) - 1))  # neighbouring shapes are nearly the same look
        t = special.stdtrit(np.maximum(freedom / stretch, np.minimum(freedom, 4)), chance)
        needed = special.ndtri(chance) ** 2 * noise + t**2 * excess * stretch + 1e-18 * weights.sum(axis=0)
        return Rise(fit.score > np.sqrt(needed), recents[fit.choice], fit.fitted * scale)


def find_rise_after_spikes(values: Array, sizes: Array, noise: Numbers, risk: float) -> Rise:
    """Without one or two earlier periods that stand far above all the rest. As scatter, they would hide any rise."""
    found, periods = (
        Rise(np.zeros(values.shape[1], dtype=bool), np.zeros(values.shape[1], dtype=int), values * 0),
        len(values),
    )
    early = np.where(np.isfinite(values) & (sizes > 0), values, -np.inf)[: periods - max(periods // 4, 1)]
    order, columns = np.argsort(-early, axis=0), np.arange(values.shape[1])
    for count in range(1, min((periods - 4) // 4, _MOST_SPIKES) + 1):
        with np.errstate(all="ignore"):
            rest = np.take_along_axis(early, order[count:], axis=0)
            lowest = rest.min(axis=0, where=np.isfinite(rest), initial=np.inf)
            stand_out = early[order[count - 1], columns] - rest[0] > _SPIKE * (rest[0] - lowest)
        if stand_out.any():
            kept = sizes.copy()
            kept[order[:count], columns] = 0
            rise = find_rise(values, kept, noise, risk / 10)
            is_new = rise.is_real & stand_out & (rise.recent > order[:count].max(axis=0) + 1)
            found = Rise(found.is_real | is_new, np.where(is_new, rise.recent, found.recent), found.fitted)
    return found
