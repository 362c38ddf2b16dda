"""The questions that follow the verdict. Each section opens with its answer, then a chart, then a table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...judging.evaluation import Evaluation
from ...language import N_, gettext
from ..model import Block, SectionKind, Text
from ..wording import Wording

Builder = Callable[[Evaluation[Any, Any], Wording], list[Block]]


@dataclass(frozen=True)
class SectionSpec:
    key: str
    kind: SectionKind
    title: str
    blocks: Builder
    is_late: bool = False
    """A task's own section that follows the shared ones."""
    travels: bool = True
    """False for one that only the analyst has a use for."""


def money_section(blocks: Builder | None) -> SectionSpec:
    """Without costs there are no `blocks`, and the section invites them."""

    def invitation(evaluation: Evaluation, words: Wording) -> list[Block]:
        return [Text(gettext("Enter what mistakes cost to see the model in money."), "lead")]

    return SectionSpec("money", "setting", N_("Money"), blocks or invitation, travels=blocks is not None)
