"""One HTML file that works offline, with the slider still live."""

from collections.abc import Sequence

from ..language import using
from ..report.model import Report, SignOff
from ..report.sign_offs import lines, with_objections
from . import assets, tables, views


def render(report: Report, sign_offs: Sequence[SignOff], *, is_whole: bool = True) -> bytes:
    """The brief alone needs no charts, and so is a twentieth of the size."""
    charts = views.Charts(report.panel.start)
    page = (
        views.environment()
        .get_template("report.html")
        .render(
            report=report,
            is_whole=is_whole,
            sections=tables.with_figures(report),
            sign_offs=lines(sign_offs),
            charts=charts,
            # Called once the charts are laid out. With "<" escaped, no text can end the script element.
            view=lambda: views.as_json("", charts, report.panel).replace("<", "\\u003c"),
            styles=assets.styles(),
            script=assets.script(),
            plotly=lambda: assets.plotly_script().read_text(encoding="utf-8"),
        )
    )
    return page.encode()


def first_paint(report: Report, sign_offs: Sequence[SignOff]) -> str:
    """The brief as it was saved, to stand in front of the app while that loads."""
    template = views.environment().get_template("first_paint.html")
    with using(report.language):
        return template.render(report=with_objections(report, sign_offs), styles=assets.styles())
