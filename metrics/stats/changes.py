"""Telling a change of level from noise, in a short series of periods."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from .estimate import Array, Numbers

_MOST_STARTS = 60


@dataclass(frozen=True)
class Rise:
    """One entry, or one column, for each series."""

    is_real: Array
    recent: Array
    """The first period of the stretch that is at the new level."""
    fitted: Array
    """For each period, what the rise adds to the mean."""


def _shapes(periods: int) -> tuple[Array, Array]:
    """A step and a ramp from each period on, and where the recent stretch of each starts."""
    time, starts = np.arange(periods), np.unique(np.linspace(1, periods - 1, _MOST_STARTS).round().astype(int))
    steps, ramps = (time >= starts[:, None]) * 1.0, np.maximum(time - starts[:-1, None] + 1.0, 0)
    last_quarter = periods - np.ceil((periods - starts[:-1]) / 4).astype(int)
    return np.vstack([steps, ramps]), np.append(starts, last_quarter)


def _lag_one(series: Array) -> Array:
    return (series[1:] * series[:-1]).sum(axis=0) / np.maximum(np.square(series).sum(axis=0), 1e-300)


def find_rise(values: Array, sizes: Array, noise: Numbers, risk: float) -> Rise:
    """Fit a step or a ramp that lasts to the end, and test it against the scatter around that fit.

    `values` has a row for each of at least two periods, and a column for each series. Sampling alone gives a value
    the variance `noise` / `sizes`. Scatter beyond that is known only from the few periods, and may run in streaks.
    """
    known = np.isfinite(values) & (sizes > 0)
    weights, periods, columns = np.where(known, sizes, 0.0), known.sum(axis=0), np.arange(values.shape[1])
    shapes, recents = _shapes(len(values))
    with np.errstate(all="ignore"):
        total = weights.sum(axis=0)
        centred = np.where(known, values - (weights * np.where(known, values, 0)).sum(axis=0) / total, 0)
        spreads = np.square(shapes) @ weights - np.square(shapes @ weights) / total
        scores = np.where(spreads > 1e-9 * total, shapes @ (weights * centred) / np.sqrt(spreads), -np.inf)
        best = np.nan_to_num(scores, nan=-np.inf).argmax(axis=0)
        score, shape = scores[best, columns], shapes[best].T
        shape = shape - (shape * weights).sum(axis=0) / total
        fitted = shape * score / np.sqrt(spreads[best, columns])
        residuals = (centred - fitted) * np.sqrt(weights)
        freedom = np.maximum(periods - 2, 1)
        scatter = np.square(residuals).sum(axis=0) / freedom
        excess = np.maximum(scatter - _SURE_SHARE * noise, 0)
        # A fit takes up the slow part of the noise, so what is left understates how it runs in streaks.
        streak = np.clip(_lag_one(residuals) * (1 + _BIAS / periods) + _BIAS / 2 / periods, 0, 0.9)
        streak = streak * np.clip(scatter / noise - 1, 0, 1, where=noise > 0, out=np.ones_like(scatter))
        along = streak * _lag_one(shape * np.sqrt(weights))
        chance = risk / (1 + 3 * math.log(len(values) - 1))  # neighbouring shapes are nearly the same look
        z, t = special.ndtri(chance), special.stdtrit(freedom, chance)
        needed = z**2 * (scatter - excess + np.maximum(noise - scatter, 0)) + t**2 * excess * (1 + along) / (1 - along)
        is_real = (score > 0) & (score**2 > needed) & (score**2 > 1e-18 * total * np.nanmax(values**2, initial=0))
    return Rise(is_real & (periods >= 2), recents[best], fitted)


_SURE_SHARE, _BIAS = 1.0, 4.0
