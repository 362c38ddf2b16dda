"""A report for the terminal."""

import textwrap
import unicodedata

from ..errors import Option, Spelling
from ..language import N_, gettext
from ..report.model import Report, Section, SectionKind, TableBlock
from . import tables

KINDS: tuple[SectionKind, ...] = ("finding", "method")
"""The sections that it draws on."""
_WIDTH = 110
_MOST_ROWS = 40


def render(report: Report, spell: Spelling, *, details: bool = True) -> str:
    panel = report.panel
    rows = N_("{rows:,} rows ({skipped:,} skipped)") if report.skipped else N_("{rows:,} rows")
    heading = [
        ", ".join(source.name for source in report.sources),
        gettext(rows, rows=report.rows, skipped=report.skipped),
    ]
    lines = [" · ".join([*heading, *(f"{role}: {name}" for role, name in report.mapping)])]
    lines += [f"  {note}" for note in report.result["reading"]["notes"]]
    lines += ["", *_wrapped(f"{panel.text('verdict.title').upper()}. {panel.text('verdict.reason')}")]
    lines += [line for risk in panel.risks for line in _wrapped(gettext("Risk: {risk}", risk=risk))] + [""]
    setting = panel.setting
    if panel.slider and panel.slider.unset_option:
        template = N_("{setting} (a starting value; choose yours with {option})")
        setting = gettext(template, setting=setting, option=spell(Option(panel.slider.unset_option)))
    for sentence in (
        setting,
        report.suggestion,
        *map(panel.text, ("no_slider", "summary", "switch", "workload", "money")),
    ):
        lines += _wrapped(sentence)
    for caution in dict.fromkeys([*panel.cautions, *report.result["cautions"]]):
        if caution != report.suggestion:
            lines += _wrapped(gettext("Caution. {text}", text=caution))
    figures = tables.figures(report)
    figures.columns, figures.rows = figures.columns[:4], [row[:4] for row in figures.rows]
    for table in (*tables.outcomes(report), figures):
        lines += ["", *_table(table)]
    for section in report.sections:
        if section.kind == "method" or (details and section.kind in KINDS):
            lines += _section(section)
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


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH)


def _columns_taken(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _table(table: TableBlock) -> list[str]:
    rows = [table.columns, *table.rows[:_MOST_ROWS]]
    widths = [max(_columns_taken(row[at]) for row in rows) for at in range(len(table.columns))]

    def cell(text: str, at: int) -> str:
        padding = " " * (widths[at] - _columns_taken(text))
        return text + padding if at in table.text_columns else padding + text

    lines = [table.title, *(("  " + "  ".join(cell(text, at) for at, text in enumerate(row))).rstrip() for row in rows)]
    if (more := len(table.rows) - _MOST_ROWS) > 0:
        lines.append("  " + gettext("… and {more:,} more; the JSON has them all", more=more))
    return lines
