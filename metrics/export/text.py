"""A report for the terminal."""

import textwrap
import unicodedata

from ..errors import Option, Spelling
from ..language import N_, gettext
from ..report.model import Report, Section, SectionKind, TableBlock
from ..report.sentences import paragraph
from . import brief, tables

KINDS: tuple[SectionKind, ...] = ("finding", "method")
"""The sections that its details draw on."""
_WIDTH = 110
_MOST_ROWS = 40


def render(report: Report, spell: Spelling, *, details: bool) -> str:
    """How the file was read, the brief and the first cards, on one screen. `details` adds the rest."""
    panel = report.panel
    rows = N_("{rows:,} rows ({skipped:,} skipped)") if report.skipped else N_("{rows:,} rows")
    heading = [
        ", ".join(source.name for source in report.sources),
        gettext(rows, rows=report.rows, skipped=report.skipped),
    ]
    lines = [" · ".join([*heading, *(f"{role}: {name}" for role, name in report.mapping)])]
    lines += [f"  {note}" for note in report.result["reading"]["notes"]]
    verdict = " · ".join(filter(None, [panel.text("verdict.title").upper(), panel.text("risks.count")]))
    setting = panel.setting
    if panel.slider and panel.slider.unset_option:
        template = N_("{setting} (a starting value; choose yours with {option})")
        setting = gettext(template, setting=setting, option=spell(Option(panel.slider.unset_option)))
    lines += ["", *_wrapped(f"{verdict}. {panel.text('brief.headline')}", brief.recommended(report))]
    lines += [f"  {label}: {paragraph(value, rest)}" for label, value, rest in brief.figures(panel)]
    lines += [f"  {line}" for line in _wrapped(*brief.weakest(report))]
    if panel.targets:
        lines += ["", *_table(TableBlock("targets", "", brief.target_columns(), brief.target_rows(report), [0, 3]))]
    suggestion = "" if report.suggestion in report.cautions else report.suggestion
    changes = (section.finding for section in report.sections if section.key == "previous" and not details)
    lines += ["", *_wrapped(*brief.notes(report, report.cautions), *changes, setting, suggestion)]
    figures = tables.figures(report)
    figures.columns, figures.rows = figures.columns[:4], [row[:4] for row in figures.rows]
    if not details:
        figures.title, figures.rows = "", figures.rows[: sum(card.headline for card in panel.cards)]
        more = gettext("Add {option} for the rest.", option=spell(Option("details")))
        return "\n".join(map(printable, [*lines, "", *_table(figures), "", more]))
    lines += _wrapped(*map(panel.text, ("verdict.reason", "no_slider", "summary", "switch", "workload", "money")))
    for table in (*([tables.matrix(panel)] if panel.classes else []), figures):
        lines += ["", *_table(table)]
    lines += [line for section in report.sections if section.kind in KINDS for line in _section(section)]
    return "\n".join(map(printable, lines))


def _section(section: Section) -> list[str]:
    lines = ["", *_wrapped(f"{section.title}. {section.finding}")] if section.kind == "finding" else []
    for block in section.blocks:
        if isinstance(block, TableBlock) and block.is_key:
            lines += ["", *_table(block)]
    return lines


def printable(text: str) -> str:
    """A file's control characters must not steer the terminal."""
    return "".join(" " if unicodedata.category(character) == "Cc" else character for character in text)


def _wrapped(*texts: str) -> list[str]:
    widths = ((text, _WIDTH * len(text) // _columns_taken(text)) for text in texts if text)  # Hangul takes two columns
    return [line for text, width in widths for line in textwrap.wrap(text, width)]


def _columns_taken(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _table(table: TableBlock) -> list[str]:
    rows = [table.columns, *table.rows[:_MOST_ROWS]]
    widths = [max(_columns_taken(row[at]) for row in rows) for at in range(len(table.columns))]

    def cell(text: str, at: int) -> str:
        padding = " " * (widths[at] - _columns_taken(text))
        return text + padding if at in table.text_columns else padding + text

    lines = [
        *filter(None, [table.title]),
        *(("  " + "  ".join(cell(text, at) for at, text in enumerate(row))).rstrip() for row in rows),
    ]
    if (more := len(table.rows) - _MOST_ROWS) > 0:
        lines.append("  " + gettext("… and {more:,} more; the JSON has them all", more=more))
    return lines
