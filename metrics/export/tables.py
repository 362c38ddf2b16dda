"""Tables as CSV in which no cell can run as a formula, and the panel's figures as tables."""

import csv
import io
import re

from ..language import N_, gettext
from ..report.model import Block, Panel, Report, Section, TableBlock, Text
from .figures import shortened
from .svg import text_width

OUTCOMES = {"tn": N_("Cleared"), "fp": N_("False alarm"), "fn": N_("Missed"), "tp": N_("Caught")}
_NUMBER = re.compile(r"[-−]\d[\d,]*(\.\d+)?(e[-+−]?\d+)?%?")
# A spreadsheet set to another separator splits cells at semicolons and tabs, so a formula may start there too.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")


def to_csv(table: TableBlock) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in (table.columns, *table.rows))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _inert(cell: str) -> str:
    return cell.replace("−", "-") if _NUMBER.fullmatch(cell) else _FORMULA_START.sub(r"\1'", cell)


def figures(panel: Panel) -> TableBlock:
    def row(key: str, name: str) -> list[str]:
        value = f"{panel.text(f'{key}.value')} {panel.text(f'{key}.unit')}".strip()
        meaning = f"{panel.text(f'{key}.sentence')} {panel.text(f'{key}.note')}".strip()
        return [name, value, panel.text(f"{key}.range"), meaning, panel.text(f"{key}.baseline")]

    rows = [row(card.key, card.name) for card in sorted(panel.cards, key=lambda card: not card.headline)]
    columns = [
        gettext("Metric"),
        gettext("Value"),
        gettext("95% range"),
        gettext("Meaning"),
        gettext("Without a model"),
    ]
    return TableBlock("metrics", gettext("All metrics"), columns, rows, [0, 3, 4])


def targets(panel: Panel) -> TableBlock:
    rows = [
        [
            title + panel.text(f"target{place}.segment"),
            *(panel.text(f"target{place}.{part}") for part in ("value", "range", "result")),
        ]
        for place, title in enumerate(panel.targets)
    ]
    columns = [gettext("Target"), gettext("Measured"), gettext("95% range"), gettext("Result")]
    return TableBlock("targets", gettext("Targets"), columns, rows, [0, 3])


def matrix_cells(panel: Panel) -> list[dict[str, str]]:
    return [
        {"name": gettext(name)} | {part: panel.text(f"{cell}.{part}") for part in ("count", "share", "shade")}
        for cell, name in OUTCOMES.items()
    ]


def column_shares(table: TableBlock) -> list[float]:
    """Widths for a fixed page: numbers never wrap, and long texts share what is left."""
    wanted = []
    for at, heading in enumerate(table.columns):
        longest = max((text_width(row[at], 1) for row in table.rows), default=0.0)
        body = min(longest, 9 + max(longest - 9, 0) ** 0.65) if at in table.text_columns else longest
        wanted.append(max(body, *(text_width(word, 1.1) for word in shortened(heading, 18).split() or [""])) + 1.5)
    return [width / sum(wanted) for width in wanted]


def matrix(panel: Panel) -> TableBlock:
    cells = ["{name}: {count} ({share})".format(**cell) for cell in matrix_cells(panel)]
    negative, positive = (gettext("Actual {name}", name=name) for name in panel.classes)
    columns = ["", gettext("Not flagged"), gettext("Flagged")]
    return TableBlock("matrix", gettext("Confusion matrix"), columns, [[negative, *cells[:2]], [positive, *cells[2:]]])


def outcomes(panel: Panel) -> list[TableBlock]:
    """The targets and the matrix, where there are any."""
    return [*([targets(panel)] if panel.targets else []), *([matrix(panel)] if panel.classes else [])]


def with_figures(report: Report) -> list[Section]:
    """A report's sections, led by the panel's figures as tables."""
    panel = report.panel
    blocks: list[Block] = [*outcomes(panel), figures(panel)]
    if panel.setting:
        note = gettext("These figures, and all that follow, are at the analyst's setting: {at}.", at=panel.setting)
        blocks.insert(0, Text(note, "note"))
    return [Section("figures", "setting", gettext("Figures"), blocks), *report.sections]
