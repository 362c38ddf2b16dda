"""An evaluation for the terminal."""

import textwrap
import unicodedata

from ..evaluation import Evaluation
from ..report import panel, results, sections, sentences
from ..report.model import Report, Table, Text
from ..report.sections import data
from ..report.wording import Wording
from . import tables

_WIDTH = 110
_MOST_ROWS = 40


def render(evaluation: Evaluation, written: Report | None = None) -> str:
    """Beside a `written` report, which has the detail, only its panel is printed."""
    live, words, predictions = (
        written.panel if written else panel.build(evaluation),
        Wording.of(evaluation),
        evaluation.predictions,
    )
    rows = f"{len(evaluation.sample):,} rows" + (
        f" ({predictions.skipped_count:,} skipped)" if predictions.skipped else ""
    )
    names = ", ".join(source.name for source in predictions.sources)
    lines = [" · ".join([names, rows, *(f"{role}: {name}" for role, name in data.mapping(evaluation))])]
    lines += [f"  {note}" for note in predictions.notes]
    lines += ["", *_wrapped(f"{live.text('verdict.title').upper()}. {live.text('verdict.reason')}"), ""]
    setting = live.setting
    if evaluation.task == "regression" and not evaluation.settings.tolerance:
        setting += " (a starting value; choose yours with --tolerance)"
    said = (live.text(slot) for slot in ("no_slider", "summary", "workload", "money"))
    for sentence in filter(None, (setting, sentences.suggestion(evaluation, words), *said)):
        lines += _wrapped(sentence)
    for caution in live.risks + results.threshold_cautions(evaluation):
        lines += _wrapped(f"Caution. {caution}")
    figures = tables.figures(live)
    blocks = [
        *([tables.targets(live)] if live.targets else []),
        *([tables.matrix(live)] if live.classes else []),
        Table("Metrics", figures.columns[:4], [row[:4] for row in figures.rows], [0, 3]),
        *data.skipped_table(evaluation),
    ]
    asked = {
        "Segments": evaluation.segment_columns,
        "Over time": evaluation.settings.time,
        "Compare": True,
        "Outputs": True,
        "Classes": True,
    }
    for title, build in ({} if written else sections.available(evaluation)).items():
        if title not in ("Money", "Worst rows", "Data", "Trade-off") and (title != "Over time" or evaluation.trend):
            found = build(evaluation)
            blocks.append(Text(f"{title}. {found[0].text}" if isinstance(found[0], Text) else title))
            blocks += [
                b for b in found if isinstance(b, Table) and (asked.get(title) or b.title.startswith("Weak spots"))
            ]
    for block in blocks:
        lines += [
            "",
            *(_table(block) if isinstance(block, Table) else _wrapped(block.text) if isinstance(block, Text) else []),
        ]
    return "\n".join(map(printable, lines))


def printable(text: str) -> str:
    """A file's control characters must not steer the terminal."""
    return "".join(" " if unicodedata.category(character) == "Cc" else character for character in text)


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH)


def _columns_taken(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _table(table: Table) -> list[str]:
    rows = [table.columns, *table.rows[:_MOST_ROWS]]
    widths = [max(_columns_taken(row[at]) for row in rows) for at in range(len(table.columns))]

    def cell(text: str, at: int) -> str:
        padding = " " * (widths[at] - _columns_taken(text))
        return text + padding if at in table.text_columns else padding + text

    lines = [table.title, *(("  " + "  ".join(cell(text, at) for at, text in enumerate(row))).rstrip() for row in rows)]
    return lines + (
        [f"  … and {len(table.rows) - _MOST_ROWS:,} more; --json has them all"] if len(table.rows) > _MOST_ROWS else []
    )
