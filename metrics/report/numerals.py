"""Numbers as readers see them. Rounding never moves a value onto or across a target, nor to 0% or 100%."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ..language import gettext

DASH = "—"


class Shown(str):
    """Text that remembers the numbers that it rounds, so that a downloaded table can hold them in full."""

    numbers: tuple[float, ...]


def shown(text: str, *numbers: float) -> str:
    found = Shown(text)
    found.numbers = tuple(map(float, numbers))
    return found


def decimals(value: float, fewest: int, landmarks: Iterable[float]) -> int:
    for landmark in landmarks:
        if not math.isclose(value, landmark, rel_tol=1e-12, abs_tol=1e-13):
            while fewest < 12 and (round(value, fewest) - round(landmark, 12)) * (value - landmark) <= 0:
                fewest += 1
    return fewest


def fixed(value: float, fewest: int, landmarks: Iterable[float] = ()) -> str:
    places = decimals(value, fewest, landmarks)
    return shown(f"{round(value, places) + 0.0:,.{places}f}".replace("-", "−"), value)


def significant(value: float, landmarks: Sequence[float] = (), digits: int = 3) -> str:
    if value == 0:
        return "0"
    if not 1e-5 <= abs(value) < 1e13:
        while digits < 16 and any(
            (float(f"{value:.{digits}g}") - mark) * (value - mark) <= 0 != value - mark for mark in landmarks
        ):
            digits += 1
        return shown(f"{value:.{digits}g}".replace("-", "−"), value)
    return fixed(value, max(digits - 1 - math.floor(math.log10(abs(value))), 0), landmarks)


def percent(share: float, landmarks: Sequence[float] = (), fewest: int = 1) -> str:
    if not math.isfinite(share):
        return DASH
    if abs(share) >= 10:
        return shown(significant(100 * share, [100 * mark for mark in landmarks]) + "%", share)
    return shown(fixed(100 * share, fewest, [0, 100, *(100 * mark for mark in landmarks)]) + "%", share)


def rounded_percent(share: float, landmarks: Sequence[float] = ()) -> str:
    """Without the decimal, where it would add nothing."""
    return percent(share, landmarks, fewest=int(0 < abs(share) < 0.1))


def as_accuracy(error: float) -> float:
    return max(1 - abs(error), 0.0)


def exact(value: float) -> str:
    """All the digits that a setting has, and no more."""
    return (
        np.format_float_positional(value, trim="-") if value == 0 or 1e-6 <= abs(value) < 1e15 else repr(float(value))
    )


def exact_percent(share: float) -> str:
    return exact(float(f"{100 * share:.14g}"))


def count(value: float) -> str:
    return shown(f"{value:,.0f}", value) if value >= 10 or value == round(value) else significant(value, digits=2)


def in_hundred(share: float, landmarks: Sequence[float] = ()) -> str:
    """Empty if a whole number would be too coarse."""
    is_enough = decimals(share, 2, [0, 1, *landmarks]) == 2 and not 0 < share < 0.1
    return f"{round(share, 2) * 100:.0f}" if is_enough else ""


def of_every(share: float, landmarks: Sequence[float] = ()) -> str:
    """ "72 of every 100", or else "99.6% of", which compares more easily than a count in 1,000."""
    if part := in_hundred(share, landmarks):
        return gettext("{part} of every 100", part=part)
    return gettext("{share} of", share=percent(share, landmarks))


def p_value(p: float | None) -> str:
    if p is None:
        return DASH
    return shown("< 0.001" if p < 0.001 else f"{p:.3f}", p)
