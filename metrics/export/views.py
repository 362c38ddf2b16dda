"""Panels and blocks as HTML, with the data that panel.js paints from. The app and exported files share them."""

import base64
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from ..language import gettext, ngettext, utc_day
from ..report import verdicts
from ..report.model import Block, Chart, Panel, Report, TableBlock
from ..settings import Settings
from . import assets, figures, files, svg, tables


class Charts:
    """Collects the charts that a template lays out. With a `stop`, each also gets a still drawing at that stop."""

    def __init__(self, stop: int | None = None) -> None:
        self.found: list[dict[str, Any]] = []
        self.stop = stop

    def add(self, chart: Chart) -> int:
        self.found.append({"figure": figures.figure(chart), "markers": chart.markers})
        return len(self.found) - 1

    def still(self, chart: Chart) -> Markup:
        if self.stop is None:
            return Markup()
        return Markup(svg.draw(chart, 760 if chart.wide else 360, figures.height(chart) or 250, self.stop))


def _longest_title(panel: Panel, target: str) -> str:
    return " ".join(max(panel.slots.get(f"{target}.{part}", [""]), key=len) for part in ("name", "shown", "segment"))


def _csv_link(table: TableBlock) -> str:
    return "data:text/csv;base64," + base64.b64encode(tables.to_csv(table)).decode()


@cache
def environment() -> jinja2.Environment:
    found = jinja2.Environment(
        loader=jinja2.FileSystemLoader(assets.FOLDER / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {
        "longest": lambda texts: max(texts, key=len),
        "longest_title": _longest_title,
        "height": figures.height,
        "csv_link": _csv_link,
        "csv_name": lambda title: files.safe_name(title, "csv"),
    }
    found.globals |= {"_": gettext, "outcomes": tables.OUTCOMES, "icons": verdicts.ICONS, "titles": verdicts.TITLES}
    found.globals |= {"ngettext": ngettext, "utc_day": utc_day}
    return found


def _macros(template: str = "views.html") -> Any:
    return environment().get_template(template).module


def as_json(html: str, charts: Charts, panel: Panel | None = None) -> str:
    moving = {name: texts for name, texts in panel.slots.items() if len(texts) > 1} if panel else {}
    view = {"html": str(html), "charts": charts.found, "slider": panel.slider if panel else None, "slots": moving}
    return msgspec.json.encode(view, enc_hook=str).decode()


def of_panel(panel: Panel, settings: Settings) -> str:
    """For the analyst, who can also fill in what a card asks for."""
    charts = Charts()
    return as_json(_macros().workbench(panel, charts, settings.to_builtins()), charts, panel)


def of_saved(report: Report) -> str:
    """The brief, over the evidence that follows its slider."""
    charts = Charts()
    return as_json(_macros().saved(report, charts), charts, report.panel)


def of_presented(report: Report, sign_offs: Sequence[str]) -> str:
    charts, sections = Charts(), [section for section in report.sections if section.kind != "method"]
    return as_json(_macros().steps(report, sections, charts, sign_offs), charts, report.panel)


def of_brief(report: Report) -> str:
    return as_json(_macros("brief.html").brief(report), Charts(), report.panel)


def of_preview(report: Report) -> str:
    """The brief at rest, with a place for the recommendation as it is typed."""
    return as_json(_macros("brief.html").brief(report, with_slider=False, echoes=True), Charts())


def of_blocks(blocks: Sequence[Block]) -> str:
    charts = Charts()
    return as_json(_macros().blocks(blocks, charts), charts)


def of_report_list(rows: Sequence[Any]) -> str:
    return as_json(_macros().report_list(rows), Charts())
