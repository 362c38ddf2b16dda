"""The brief in at most 30 lines, for a pull request or a chat."""

import re
from collections.abc import Sequence

from ..language import gettext
from ..report.model import Report, SignOff
from ..report.sentences import paragraph
from . import brief

_MOST_LINES = 30


def render(report: Report, sign_offs: Sequence[SignOff]) -> bytes:
    panel, rows = report.panel, [[*map(_inert, row)] for row in brief.target_rows(report)]
    verdict = f"{panel.text('verdict.icon')} {panel.heading}"
    about = brief.about(report, sign_offs)
    opening = [
        f"### {_inert(f'{verdict}: {report.title}')}",
        *(f"> **{_inert(' '.join(report.warnings))}**\n" for _ in report.warnings[:1]),
        f"**{_inert(panel.text('brief.headline'))}** {_inert(brief.recommended(report))}".rstrip(),
        "",
        *(
            f"- {_inert(label)}: **{_inert(value)}** {_inert(rest)}".rstrip()
            for label, value, rest in brief.figures(panel)
        ),
        *(f"- {_inert(line)}" for line in brief.weakest(report)),
    ]
    notes = [_inert(note) for note in brief.notes(report, panel.cautions)]
    notes = [f"- {note}" for note in [*notes[:5], *filter(None, [paragraph(*notes[5:])])]]
    closing = ["", *notes, *([""] if notes else []), f"_{_inert(about)}_"]
    room = _MOST_LINES - len("\n".join([*opening, *closing]).splitlines()) - 3
    return "\n".join([*opening, *_targets(rows, room), *closing, ""]).encode()


def _targets(rows: list[list[str]], room: int) -> list[str]:
    """Unmet ones come first. Those that find no row of their own share a line."""
    if not rows:
        return []
    listed, rest = (rows, []) if len(rows) <= room else (rows[: room - 2], rows[room - 2 :])
    table = [brief.target_columns(), ["---"] * len(rows[0]), *listed]
    others = "; ".join(f"{row[0]}: {row[-1]}" for row in rest)
    return [
        "",
        *(f"| {' | '.join(row)} |" for row in table),
        *(["", gettext("Also: {targets}", targets=others)] if rest else []),
    ]


def _inert(text: str) -> str:
    """On one line, with no markup, link or mention. The word joiner keeps an @ from calling anyone."""
    escaped = re.sub(r"([\\`*_\[\]<>|~$#&]|:(?=\S)|(?<=www)\.)", r"\\\1", " ".join(text.split()))
    return re.sub("[\x00-\x1f\x7f-\x9f]", "", escaped).replace("@", "@\u2060")
