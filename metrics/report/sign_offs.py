"""Where a report stands with those who decide. One person's approval never hides another's rejection."""

import textwrap
from collections.abc import Sequence

import msgspec

from ..language import gettext
from .model import Report, SignOff

_GRAVEST_FIRST = ("rejected", "changes", "approved")


def standing(history: Sequence[SignOff]) -> list[SignOff]:
    """Each person's latest decision, from a history that runs oldest first. A typed name overrules no verified one."""
    latest = {(" ".join(item.name.casefold().split()), item.verified): item for item in history}
    return sorted(latest.values(), key=lambda item: _GRAVEST_FIRST.index(item.decision))


def headline(history: Sequence[SignOff]) -> str | None:
    return "; ".join(item.headline for item in standing(history)) or None


def objections(history: Sequence[SignOff]) -> list[str]:
    """Each with the start of its reason."""
    against = [
        (i.headline, textwrap.shorten(i.comment, 160, placeholder="…"))
        for i in standing(history)
        if i.decision != "approved"
    ]
    return [f"{headline}: “{reason}”" if reason else f"{headline}." for headline, reason in against]


def with_objections(report: Report, history: Sequence[SignOff]) -> Report:
    return msgspec.structs.replace(report, warnings=[*report.warnings, *objections(history)])


def lines(history: Sequence[SignOff]) -> list[str]:
    current = standing(history)
    earlier = (item for item in reversed(history) if not any(item is other for other in current))
    return [
        *(item.summary for item in current),
        *(gettext("Since changed: {decision}", decision=i.summary) for i in earlier),
    ]
