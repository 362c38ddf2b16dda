"""Each target as a picture: its line, the range that decides, the value, and today's."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..judging.targets import Target
from ..judging.verdict import Check, Outcome
from ..language import N_, gettext
from ..stats.estimate import Numbers, pick
from . import verdicts
from .model import Marks
from .numerals import DASH, rounded_percent
from .wording import Wording

if TYPE_CHECKING:
    from .panel import Frames

_MANY_BLANK = 0.01
_SPREADS = {"gap": N_("{name}: gap by {column}"), "ratio": N_("{name}: lowest over highest, by {column}")}
_DOUBTS = {
    Outcome.SKIPPED_ROWS: N_("skipped rows could overturn it"),
    Outcome.LEFT_OUT: N_("too many rows left out"),
    Outcome.THIN: N_("too few cases"),
    Outcome.UNDEFINED: N_("cannot be measured"),
}
"""Why a target is unproven, where the picture does not show it."""


def fill(frames: "Frames[Any, Any]", slot: str, target: Target, checks: Sequence[Check]) -> None:
    """`checks` has one for each stop, or one for all."""
    words, metric, todays = frames.words, target.metric, dict[object, Numbers]()
    rows = []
    for stop, check in enumerate(checks):
        scope = check.scope
        if scope.key not in todays:
            todays[scope.key] = frames.evaluation.lead.todays_value(target, scope, frames.conditions)
        today, name = pick(todays[scope.key], stop), verdicts.scope_name(scope, words)
        if frames.evaluation.rows_today_lacks and not target.factor:  # its value is of other rows
            is_comparable = scope.is_whole and not target.spread and math.isfinite(pick(frames.today(metric), stop))
            today = today if is_comparable else math.nan
        value, interval = words.measured(target, check.figure)
        shown = words.rounded(metric, check.sides[0] if check.sides else check.figure.value)
        shown = words.in_units(shown) if metric.unit == "units" and shown != DASH else shown
        doubt = gettext(_DOUBTS[check.outcome]) if check.outcome in _DOUBTS else ""
        doubt = doubt or _ungrouped(frames, check)
        if scope.part and check.figure.value == metric.span[1] == 1 and metric.better == "higher":
            name = None  # all are perfect
        deciding = [name if name == target.output else gettext("worst: {name}", name=name)] if name else []
        deciding += [gettext("since {start}", start=words.period(scope.since))] if scope.since else []
        plain = words.about(scope.output).plain_name(metric, frames.stops[stop])
        if target.spread:
            plain = gettext(_SPREADS[target.spread], name=plain, column=target.column)
        rows.append(
            {
                "standing": check.outcome.standing,
                "result": gettext(verdicts.STANDINGS[check.outcome.standing]),
                "value": value,
                "range": interval,
                "against": _against(check, value, words),
                "decisive": words.measured(target, check.decisive)[1],
                "segment": f" ({', '.join(deciding)})" if deciding else "",
                "name": plain,
                "shown": value if target.spread else shown,
                "about": " · ".join(filter(None, [*_about(target), doubt])),
                "bound": words.target(target),
                "doubt": doubt,
                "caution": frames.caution(metric, stop),
                "marks": _marks(check, today).as_slot(),
            }
        )
    for part in rows[0]:
        frames.set(f"{slot}.{part}", [row[part] for row in rows])


def _against(check: Check, change: str, words: Wording) -> str:
    return gettext("{change} against {today}", change=change, today=words.today(check.target)) if check.sides else ""


def _ungrouped(frames: "Frames[Any, Any]", check: Check) -> str:
    share = check.blank_rows / frames.sample.cases
    if share < _MANY_BLANK or (check.scope.part and not check.scope.part.is_named):
        return ""
    return gettext("{share} of cases have no {column}", share=rounded_percent(share), column=check.target.column)


def _about(target: Target) -> list[str]:
    """The analyst's term for it, and where it must hold."""
    term = gettext(target.metric.term) if target.metric.plain else ""
    if target.in_every_class:
        return [term, gettext("required in every class")]
    return [
        term,
        gettext("required in every {column}", column=target.column) if target.column and not target.spread else "",
    ]


def _marks(check: Check, today: float) -> Marks:
    """The target's line is in the middle, and the scale is as wide as it takes to show everything."""
    target, figure = check.target, check.decisive
    is_band = math.isfinite(target.lowest) and math.isfinite(target.highest)
    centre = 0.0 if is_band else target.bound
    size = abs(today if target.factor else target.bound)
    if target.factor:  # what is drawn is the difference, so today's is where that would be for an equal model
        today = (1 - target.factor) * (abs(today) if target.metric.better == "zero" else today)
    points = [math.nan if point is None else point for point in (figure.low, figure.high, figure.value, today)]
    if (target.metric.span[1] == 1 or target.spread == "ratio") and not is_band:
        size = min(size, abs(1 - size))
    least = 1.6 * size if is_band else 0.3 * size
    reach = max((abs(far) for far in (least, *(1.12 * (p - centre) for p in points)) if math.isfinite(far)), default=0)

    def placed(point: float) -> float | None:
        return None if math.isnan(point) else min(max(50 + 50 * (point - centre) / (reach or 1), 0), 100)

    return Marks(*map(placed, (target.lowest, target.highest, *points)))
