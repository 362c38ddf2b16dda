"""Where a report stands with those who decide. One person's approval never hides another's rejection."""

from collections.abc import Sequence

import msgspec

from ..language import gettext, shortened
from .model import Report, SignOff

_GRAVEST_FIRST = ("rejected", "changes", "approved")


def standing(history: Sequence[SignOff]) -> list[SignOff]:
    """Each person's latest decision, from a history that runs oldest first. A typed name overrules no verified one."""
    latest = {(" ".join(item.name.casefold().split()), item.verified): item for item in history}
    return sorted(latest.values(), key=lambda item: _GRAVEST_FIRST.index(item.decision))


def headline(history: Sequence[SignOff]) -> str | None:
    return "; ".join(item.headline for item in standing(history)) or None


def is_opposed(history: Sequence[SignOff]) -> bool:
    return any(item.decision != "approved" for item in standing(history))


def objections(report: Report, history: Sequence[SignOff]) -> list[str]:
    """Each with its reason, in short. So is an approval that goes against the verdict, as it may have terms."""
    said = (item for item in standing(history) if item.decision != "approved" or report.falls_short)
    reasons = ((item.headline, shortened(" ".join(item.comment.split()), 160)) for item in said)
    return [f"{headline}: “{reason}”" if reason else f"{headline}." for headline, reason in reasons]


def with_objections(report: Report, history: Sequence[SignOff]) -> Report:
    return msgspec.structs.replace(report, warnings=[*report.warnings, *objections(report, history)])


def lines(history: Sequence[SignOff]) -> list[str]:
    current = standing(history)
    earlier = (item for item in reversed(history) if not any(item is other for other in current))
    return [
        *(item.summary for item in current),
        *(gettext("Earlier: {decision}", decision=i.summary) for i in earlier),
    ]
