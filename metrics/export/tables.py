"""Tables as CSV in which no cell can run as a formula, and the panel's figures as tables."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from ..language import N_, gettext, shortened
from ..report.model import Block, Panel, Report, Section, TableBlock, Text
from ..report.numerals import DASH, exact, shown
from .svg import text_width

OUTCOMES = {"tn": N_("Cleared"), "fp": N_("False alarm"), "fn": N_("Missed"), "tp": N_("Caught")}
_NUMBER = re.compile(r"[-−]\d[\d,]*(\.\d+)?(e[-+−]?\d+)?%?")
# A spreadsheet set to another separator splits cells at semicolons and tabs, so a formula may start there too.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")


def to_csv(table: TableBlock) -> bytes:
    """Numbers in full, shares as fractions, and a range as two columns."""
    numbers = table.numbers or [[[]] * len(row) for row in table.rows]
    is_range = [any(len(row[at]) == 2 for row in numbers) for at in range(len(table.columns))]
    lines: list[list[str]] = [[]]
    for name, has_ends in zip(table.columns, is_range, strict=True):
        lines[0] += [gettext("{name}, from", name=name), gettext("{name}, to", name=name)] if has_ends else [name]
    lines[0] = list(map(_inert, lines[0]))
    for row, values in zip(table.rows, numbers, strict=True):
        lines.append([])
        for cell, own, has_ends in zip(row, values, is_range, strict=True):
            cells = list(map(exact, own)) or ["" if cell == DASH else _inert(cell)]
            lines[-1] += [*cells, ""][: 1 + has_ends]
    csv.writer(text := io.StringIO()).writerows(lines)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _inert(cell: str) -> str:
    return cell.replace("−", "-") if _NUMBER.fullmatch(cell) else _FORMULA_START.sub(r"\1'", cell)


def _in_full(value: str, interval: str, figure: Mapping[str, Any]) -> tuple[str, str]:
    """Texts of the panel, with the numbers that the report's result has for them."""
    own, ends = (
        [figure[name] for name in names if figure.get(name) is not None] for names in (["value"], ["low", "high"])
    )
    return shown(value, *own), shown(interval, *ends) if len(ends) == 2 else interval


def figures(report: Report) -> TableBlock:
    panel = report.panel

    def row(key: str, name: str) -> list[str]:
        value, unit = panel.text(f"{key}.value"), panel.text(f"{key}.unit")
        value = gettext("{number} {unit}", number=value, unit=unit) if unit else value
        meaning = f"{panel.text(f'{key}.sentence')} {panel.text(f'{key}.note')}".strip()
        return [
            name,
            *_in_full(value, panel.text(f"{key}.range"), report.result["metrics"].get(key, {})),
            meaning,
            panel.text(f"{key}.baseline"),
        ]

    rows = [row(card.key, card.name) for card in sorted(panel.cards, key=lambda card: not card.headline)]
    columns = [
        gettext("Metric"),
        gettext("Value"),
        gettext("95% range"),
        gettext("Meaning"),
        gettext(N_("Against today") if report.has_baseline else N_("Without a model")),
    ]
    return TableBlock("metrics", gettext("All metrics"), columns, rows, [0, 3, 4])


def targets(report: Report) -> TableBlock:
    panel, checks = report.panel, report.result["verdict"]["targets"]
    rows = [
        [
            title + panel.text(f"target{place}.segment"),
            *_in_full(panel.text(f"target{place}.value"), panel.text(f"target{place}.range"), checks[place]),
            panel.text(f"target{place}.result"),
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


def defined_rows(table: TableBlock) -> TableBlock | None:
    """Without the rows that have no number at all. None if that leaves nothing."""
    numeric = [at for at in range(1, len(table.columns)) if at not in table.text_columns]
    kept = [
        at
        for at, row in enumerate(table.rows)
        if not numeric or any(row[n].split(" ")[0] not in ("", DASH) for n in numeric)
    ]
    marked = [place for place, at in enumerate(kept) if at in table.marked]
    return msgspec.structs.replace(table, rows=[table.rows[at] for at in kept], marked=marked) if kept else None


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


def outcomes(report: Report) -> list[TableBlock]:
    """The targets and the matrix, where there are any."""
    panel = report.panel
    return [*([targets(report)] if panel.targets else []), *([matrix(panel)] if panel.classes else [])]


def with_figures(report: Report) -> list[Section]:
    """A report's sections, led by the panel's figures as tables."""
    panel = report.panel
    blocks: list[Block] = [*outcomes(report), figures(report)]
    if panel.setting:
        note = gettext("These figures, and all that follow, are at the analyst's setting: {at}.", at=panel.setting)
        blocks.insert(0, Text(note, "note"))
    return [Section("figures", "setting", gettext("Figures"), blocks), *report.sections]
