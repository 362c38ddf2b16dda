"""Tables as CSV in which no cell can run as a formula, and the panel's figures as tables."""

import csv
import io
import re

from ..report.model import Block, Panel, Report, Section, Table, Text
from ..report.panel import OUTCOMES
from .figures import shortened
from .svg import text_width

_NUMBER = re.compile(r"[-−]\d[\d,]*(\.\d+)?(e[-+−]?\d+)?%?")
# A spreadsheet set to another separator splits cells at semicolons and tabs, so a formula may start there too.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")


def to_csv(table: Table) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in (table.columns, *table.rows))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _inert(cell: str) -> str:
    return cell.replace("−", "-") if _NUMBER.fullmatch(cell) else _FORMULA_START.sub(r"\1'", cell)


def figures(panel: Panel) -> Table:
    def row(key: str, name: str) -> list[str]:
        value = f"{panel.text(f'{key}.value')} {panel.text(f'{key}.unit')}".strip()
        meaning = f"{panel.text(f'{key}.sentence')} {panel.text(f'{key}.note')}".strip()
        return [name, value, panel.text(f"{key}.range"), meaning, panel.text(f"{key}.baseline")]

    rows = [row(card.key, card.name) for card in sorted(panel.cards, key=lambda card: not card.headline)]
    return Table("All metrics", ["Metric", "Value", "95% range", "Meaning", "Without a model"], rows, [0, 3, 4])


def targets(panel: Panel) -> Table:
    rows = [
        [
            title + panel.text(f"target{place}.segment"),
            *(panel.text(f"target{place}.{part}") for part in ("value", "range", "result")),
        ]
        for place, title in enumerate(panel.targets)
    ]
    return Table("Targets", ["Target", "Measured", "95% range", "Result"], rows, [0, 3])


def matrix_cells(panel: Panel) -> list[dict[str, str]]:
    return [
        {"name": name} | {part: panel.text(f"{cell}.{part}") for part in ("count", "share", "shade")}
        for cell, name in OUTCOMES.items()
    ]


def column_shares(table: Table) -> list[float]:
    """Widths for a fixed page: numbers never wrap, and long texts share what is left."""
    wanted = []
    for at, heading in enumerate(table.columns):
        longest = max((text_width(row[at], 1) for row in table.rows), default=0.0)
        body = min(longest, 9 + max(longest - 9, 0) ** 0.65) if at in table.text_columns else longest
        wanted.append(max(body, *(text_width(word, 1.1) for word in shortened(heading, 18).split() or [""])) + 1.5)
    return [width / sum(wanted) for width in wanted]


def matrix(panel: Panel) -> Table:
    cells = ["{name}: {count} ({share})".format(**cell) for cell in matrix_cells(panel)]
    rows = [[f"Actual {panel.classes[0]}", *cells[:2]], [f"Actual {panel.classes[1]}", *cells[2:]]]
    return Table("Confusion matrix", ["", "Not flagged", "Flagged"], rows)


def with_figures(report: Report) -> list[Section]:
    """A report's sections, led by the panel's figures as tables."""
    panel, at = report.panel, report.panel.setting
    blocks: list[Block] = (
        [Text(f"These figures, and all that follow, are at the analyst's setting: {at}.", "note")] if at else []
    )
    blocks += [
        *([targets(panel)] if panel.targets else []),
        *([matrix(panel)] if panel.classes else []),
        figures(panel),
    ]
    return [Section("Figures", blocks), *report.sections]
