"""At most six slides: the decision, then its evidence, in native charts and tables. The method is in the notes."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec
from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR
from pptx.util import Pt

from ...language import gettext, shortened
from ...report.model import COLOURS, Chart, Panel, Report, Section, SignOff, TableBlock, Text
from ...report.sign_offs import lines
from .. import brief, figures, svg, tables
from ..figures import MOST_NUMBERED
from . import charts, decision
from .canvas import FULL, HEIGHT, LEFT, SOFT, WIDTH, Box, Canvas, emu, fill, name_fonts, rgb

_MOST_SLIDES = 6
_TOP, _BOTTOM, _HALF = 112, 504, FULL / 2 - 10
_SIDES = [(left, _TOP, _HALF, _BOTTOM - _TOP) for left in (LEFT, LEFT + _HALF + 20)]
_MOST_TELLING = ("previous", "segments", "classes", "outputs", "trend", "money", "compare", "tradeoff", "errors")
_LONG_ADVICE = 400


def render(report: Report, sign_offs: Sequence[SignOff]) -> bytes:
    presentation: Any = Presentation()
    presentation.slide_width, presentation.slide_height = Pt(WIDTH), Pt(HEIGHT)
    name_fonts(presentation)
    properties = presentation.core_properties
    properties.title, properties.author = (svg.xml_safe(text)[:255] for text in (report.title, report.author))
    properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.fromisoformat(report.created).astimezone(UTC)
    first, last_words = decision.add(presentation, report, sign_offs), _last_words(report, sign_offs)
    _measured(presentation, report, [] if last_words else lines(sign_offs))
    shown = _chosen_sections(report, _MOST_SLIDES - 2 - bool(last_words))
    for section in shown:
        _section(_slide(presentation, report, section.title, section.finding), section, report.panel)
    if last_words:
        slide = _slide(presentation, report, gettext("Before you decide"))
        slide.text(
            [shortened(text, 1500) for text in last_words[:12]], (LEFT, 76, FULL, _BOTTOM - 76), 20, anchor="top"
        )
    others = (f"{s.title}: {s.finding}" for s in report.sections if s not in shown and s.kind != "method")
    said = [
        report.panel.text("verdict.reason"),
        brief.recommended(report),
        *brief.notes(report, report.cautions),
        *lines(sign_offs),
    ]
    first.notes([*said, *others, *_method(report)])
    presentation.save(file := io.BytesIO())
    return file.getvalue()


def _last_words(report: Report, sign_offs: Sequence[SignOff]) -> list[str]:
    """What the first slide has no room for. A few words need no slide of their own."""
    advice = [brief.recommended(report)] if len(report.recommendation) > _LONG_ADVICE else []
    found = [*advice, *lines(sign_offs)]
    return found if sum(map(len, found)) > _LONG_ADVICE else []


def _method(report: Report) -> list[str]:
    found = [report.byline]
    for block in (block for section in report.sections if section.kind == "method" for block in section.blocks):
        if isinstance(block, Text):
            found.append(block.text)
        elif isinstance(block, TableBlock):
            found += [f"{block.title} ({', '.join(block.columns)})", *(" · ".join(row) for row in block.rows)]
    return found


def _slide(presentation: Any, report: Report, title: str, lead: str = "") -> Canvas:
    slide = Canvas(presentation, title)
    slide.text(lead, (LEFT, 56, FULL, 48), 18, anchor="top")
    footer = " · ".join(filter(None, [shortened(report.title, 80), report.day, report.panel.setting]))
    slide.text(footer, (LEFT, 512, FULL, 16), 10, SOFT)
    return slide


def _measured(presentation: Any, report: Report, sign_offs: list[str]) -> None:
    """The first cards as a table, beside the matrix or the first chart, over the cautions and sign-offs."""
    panel, table = report.panel, tables.figures(report)
    slide = _slide(presentation, report, gettext("What was measured"), panel.text("summary") or panel.text("no_slider"))
    cautions = [gettext("Caution. {text}", text=text) for text in report.cautions] + sign_offs
    room = min(26 * len(cautions) + 12, 120) if cautions else 0
    left, right = ((x, y, wide, high - room) for x, y, wide, high in _SIDES)
    rows = [row[:3] for row in table.rows[: sum(card.headline for card in panel.cards)]]
    if defined := tables.defined_rows(TableBlock(table.key, table.title, table.columns[:3], rows)):
        slide.table(defined, right, 16)
    if panel.classes:
        _matrix(slide, panel, left)
    elif panel.charts:
        _chart(slide, panel.charts[0], panel, left)
    slide.text(cautions, (LEFT, _BOTTOM - room + 8, FULL, room - 6), 13, SOFT)
    slide.notes([*map(panel.text, ("switch", "workload", "money")), *(" · ".join(filter(None, r)) for r in table.rows)])


def _matrix(slide: Canvas, panel: Panel, box: Box) -> None:
    native = slide.shapes.add_table(3, 3, *emu(box)).table
    for row, height in zip(native.rows, (32, *[min((box[3] - 32) / 2, 125)] * 2), strict=True):
        row.height = Pt(height)
    outcomes = iter(tables.matrix_cells(panel))
    actuals = ([gettext("Actual {name}", name=shortened(name, 40))] for name in panel.classes)
    for place, texts in enumerate((["", gettext("Not flagged"), gettext("Flagged")], *actuals)):
        for column, cell in enumerate(native.rows[place].cells):
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.fill.solid()
            if column < len(texts):
                cell.fill.fore_color.rgb = rgb("#ffffff")
                fill(cell.text_frame, [texts[column]], 14, SOFT, align="center")
            else:
                outcome, hue = next(outcomes), COLOURS["main" if place == column else "bad"]
                cell.fill.fore_color.rgb = rgb(hue, 0.06 + 0.34 * float(outcome["shade"]))
                fill(cell.text_frame, [outcome[part] for part in ("name", "count", "share")], 18, align="center")


def _chart(slide: Canvas, chart: Chart, panel: Panel, box: Box) -> None:
    if chart.kind != "matrix":
        charts.add(slide.shapes, chart, panel.start, emu(box))
        return
    # A table, as PowerPoint has no such chart. Only an older report can bring more classes than fit.
    rows = [[shortened(n, 12), *t[:MOST_NUMBERED]] for n, t in zip(chart.y.labels, chart.series[0].texts, strict=True)]
    columns = ["", *(shortened(name, 8) for name in chart.x.labels[:MOST_NUMBERED])]
    slide.text(gettext("{title}: actual down, predicted across", title=chart.title), (*box[:3], 22), 14, bold=True)
    slide.table(TableBlock(chart.key, chart.title, columns, rows[::-1]), (box[0], box[1] + 26, box[2], box[3] - 26))


def _exhibits(section: Section) -> list[Chart | TableBlock]:
    """Its first chart and its first table, or one with a marked row, of those that have something to show."""
    drawn = [b for b in section.blocks if isinstance(b, Chart) and b.kind != "matrix" and figures.has_data(b)]
    listed = (tables.defined_rows(b) for b in section.blocks if isinstance(b, TableBlock) and not b.is_technical)
    return [*drawn[:1], *sorted(filter(None, listed), key=lambda table: not table.marked)[:1]]


def _chosen_sections(report: Report, most: int) -> list[Section]:
    """Those behind a risk first, and then the most telling, in the report's order."""
    is_declining = any(risk["kind"] == "decline" for risk in report.result.get("risks", ()))
    order = ("trend", *_MOST_TELLING) if is_declining else _MOST_TELLING
    found = [section for section in report.sections if section.key in order and _exhibits(section)]
    chosen = sorted(found, key=lambda section: order.index(section.key))[:most]
    return [section for section in found if section in chosen]


def _section(slide: Canvas, section: Section, panel: Panel) -> None:
    exhibits = _exhibits(section)
    for item, (x, y, wide, high) in zip(exhibits, _SIDES, strict=False):
        wide = wide if len(exhibits) > 1 else FULL
        if isinstance(item, Chart):
            _chart(slide, item, panel, (x, y, wide, high))
            continue
        if len(exhibits) > 1:
            item = msgspec.structs.replace(item, columns=item.columns[:4], rows=[row[:4] for row in item.rows])
        slide.text(item.title, (x, y, wide, 22), 14, bold=True)
        slide.table(item, (x, y + 26, wide, high - 26))
    slide.notes([block.text for block in section.blocks if isinstance(block, Text)])
