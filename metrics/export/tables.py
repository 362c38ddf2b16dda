"""Tables as CSV in which no cell can run as a formula, and the panel's figures as tables."""

import csv
import io
import re

from ..report.model import Panel, Table
from ..report.panel import OUTCOMES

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
        [title, *(panel.text(f"target{place}.{part}") for part in ("value", "range", "result"))]
        for place, title in enumerate(panel.targets)
    ]
    return Table("Targets", ["Target", "Measured", "95% range", "Result"], rows, [0, 3])


def matrix(panel: Panel) -> Table:
    cells = [
        f"{name}: {panel.text(f'{cell}.count')} ({panel.text(f'{cell}.share')})" for cell, name in OUTCOMES.items()
    ]
    rows = [[f"Actual {panel.classes[0]}", *cells[:2]], [f"Actual {panel.classes[1]}", *cells[2:]]]
    return Table("Confusion matrix", ["", "Not flagged", "Flagged"], rows)


def setting(panel: Panel) -> str:
    """Where the slider stands, in words."""
    if (slider := panel.slider) is None:
        return ""
    return f"{slider.label} {slider.shown[slider.start]}{'' if slider.unit == '%' else ' '}{slider.unit}".replace(
        "± ", "±"
    ).strip()
