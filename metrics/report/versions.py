"""Two saved reports side by side, each as it was saved."""

from ..language import gettext
from .model import Block, Report, TableBlock, Text
from .numerals import DASH


def _column(report: Report) -> dict[str, tuple[str, str]]:
    """By key: a row's heading, and what this report says there."""
    panel = report.panel
    cells = {
        "verdict": (gettext("Verdict"), f"{panel.text('verdict.icon')} {panel.heading}"),
        "reason": (gettext("Why"), panel.text("verdict.reason")),
        "risks": (gettext("Risks"), " ".join(panel.risks)),
        "targets": (gettext("Targets"), "; ".join(panel.targets)),
        "data": (gettext("Data"), report.byline),
        "setting": (gettext("Setting"), panel.setting),
    }
    for card in panel.cards:
        value, unit, span = (panel.text(f"{card.key}.{part}") for part in ("value", "unit", "range"))
        cells[f"{report.task}.{card.key}"] = card.name, f"{value} {unit}".strip() + (f" ({span})" if span else "")
    return cells | {"recommendation": (gettext("Recommendation"), report.recommendation)}


def side_by_side(first: Report, second: Report) -> list[Block]:
    a, b, rows = _column(first), _column(second), []
    for key, (heading, _) in (a | b).items():
        if any(texts := [column[key][1] if key in column else "" for column in (a, b)]):
            rows.append([heading, *(text or DASH for text in texts)])
    note = gettext("Two models on the same cases are told apart more surely in one evaluation, with a baseline.")
    columns = ["", f"A: {first.title}", f"B: {second.title}"]
    return [TableBlock("versions", gettext("Two versions"), columns, rows, [0, 1, 2]), Text(note, "note")]
