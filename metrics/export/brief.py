"""The brief's parts as plain text, for the outputs that cannot draw."""

from collections.abc import Sequence

from ..language import gettext
from ..report.model import Panel, Report, SignOff
from ..report.sentences import paragraph
from ..report.sign_offs import headline


def recommended(report: Report) -> str:
    return paragraph(gettext("Recommended:"), report.recommendation) if report.recommendation else ""


def about(report: Report, sign_offs: Sequence[SignOff]) -> str:
    return " · ".join(filter(None, [report.subtitle, report.panel.setting, headline(sign_offs)]))


def figures(panel: Panel) -> list[tuple[str, str, str]]:
    """Each one's label, its value, and what follows the value."""
    return [
        (part["label"], part["value"], paragraph(part["unit"], part["detail"] and f"({part['detail']})"))
        for part in map(panel.parts, panel.figure_slots)
    ]


def weakest(report: Report) -> list[str]:
    bars = ", ".join(f"{bar.name} {bar.value}" for bar in report.panel.bars)
    return [f"{report.brief.weakest}: {bars}"] if bars else []


def target_columns() -> list[str]:
    return [gettext("Target"), gettext("Measured"), gettext("Range that decides"), gettext("Result")]


def _titled(title: str, segment: str) -> str:
    """A target for one output names it already."""
    return title if segment.strip(" ()") in title else title + segment


def target_rows(report: Report) -> list[list[str]]:
    panel = report.panel
    return [
        [
            _titled(panel.targets[int(slot.removeprefix("target"))], (part := panel.parts(slot))["segment"]),
            f"{part['shown']} ({part['against']})" if part["against"] else part["value"],
            part["decisive"] or part["range"],
            paragraph(part["result"], *(f"({part[name]})" for name in ("doubt", "caution") if part[name])),
        ]
        for slot in panel.target_slots
    ]


def notes(report: Report, cautions: Sequence[str]) -> list[str]:
    """What would change the verdict, then the risks, then the cautions."""
    panel, step = report.panel, report.panel.text("brief.next")
    return [
        *([gettext("What would change the verdict: {step}", step=step)] if step else []),
        *(gettext("Risk: {risk}", risk=risk) for risk in panel.risks),
        *(gettext("Caution. {text}", text=caution) for caution in cautions),
    ]
