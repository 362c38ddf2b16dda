"""One HTML file that works offline, with the slider still live."""

from collections.abc import Sequence

from ..report.model import Report
from . import assets, tables, views


def render(report: Report, sign_offs: Sequence[str]) -> bytes:
    charts = views.Charts(report.panel.start)
    page = (
        views.environment()
        .get_template("report.html")
        .render(
            report=report,
            sections=tables.with_figures(report),
            sign_offs=sign_offs,
            charts=charts,
            # Called once the charts are laid out. With "<" escaped, no text can end the script element.
            view=lambda: views.as_json("", charts, report.panel).replace("<", "\\u003c"),
            styles=assets.styles(),
            script=assets.text("panel/panel.js"),
            plotly=assets.plotly_script().read_text(encoding="utf-8"),
        )
    )
    return page.encode()
