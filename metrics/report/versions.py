"""Two saved reports side by side, each as it was saved."""

from .model import Block, Report, Table, Text
from .wording import DASH


def side_by_side(first: Report, second: Report) -> list[Block]:
    def column(report: Report) -> dict[str, str]:
        panel = report.panel
        cells = {
            "Verdict": f"{panel.text('verdict.icon')} {panel.text('verdict.title')}",
            "Why": panel.text("verdict.reason"),
            "Targets": "; ".join(panel.targets),
            "Data": report.byline,
            "Setting": panel.setting,
        }
        for card in panel.cards:
            value, unit, span = (panel.text(f"{card.key}.{part}") for part in ("value", "unit", "range"))
            cells[card.name] = f"{value} {unit}".strip() + (f" ({span})" if span else "")
        return cells | {"Recommendation": report.recommendation}

    a, b = column(first), column(second)
    rows = [[name, a.get(name) or DASH, b.get(name) or DASH] for name in a | b if a.get(name) or b.get(name)]
    note = (
        "Where two ranges overlap, the difference may be chance. To test it, evaluate both models together and open"
        " Compare."
    )
    return [Table("Two versions", ["", f"A: {first.title}", f"B: {second.title}"], rows, [0, 1, 2]), Text(note, "note")]
