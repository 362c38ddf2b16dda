"""A few slides whose titles state the findings, with native charts and tables."""

import io
import math
from collections.abc import Sequence
from typing import Any

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from ..language import gettext
from ..report.model import COLOURS, TONES, Chart, Report, Section, TableBlock
from . import pptx_charts, svg, tables
from .figures import MOST_NUMBERED, shortened
from .pptx_charts import rgb

_WIDTH, _HEIGHT, _MARGIN = 960, 540, 40
_LEFT, _FULL, _TOP, _BOTTOM = _MARGIN, _WIDTH - 2 * _MARGIN, 104, 500
_HALF = _FULL / 2 - 10
_INK, _SOFT = "#1b2430", "#566070"
Box = tuple[float, float, float, float]
"""Left, top, width and height, in points."""


def render(report: Report, sign_offs: Sequence[str]) -> bytes:
    deck = _Deck(report)
    deck.verdict()
    deck.figures()
    deck.pictures()
    deck.cautions(sign_offs)
    for section in report.sections:
        deck.section(section)
    file = io.BytesIO()
    deck.presentation.save(file)
    return file.getvalue()


def _lines(text: str, size: float, width: float) -> int:
    return sum(max(math.ceil(svg.text_width(line, size) * 0.95 / width), 1) for line in text.split("\n"))


def _emu(box: Box) -> tuple[int, int, int, int]:
    return Pt(box[0]), Pt(box[1]), Pt(box[2]), Pt(box[3])


def _fill(
    frame: Any, paragraphs: Sequence[str], size: float, colour: str = _INK, *, bold: bool = False, right: bool = False
) -> None:
    frame.word_wrap = True
    for place, text in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment, paragraph.font.size = PP_ALIGN.RIGHT if right else PP_ALIGN.LEFT, Pt(size)
        if place:
            paragraph.space_before = Pt(size / 2)
        run = paragraph.add_run()
        run.text = svg.xml_safe(text).replace("\n", " ")
        run.font.size, run.font.bold, run.font.color.rgb = Pt(size), bold, rgb(colour)


def _fitting_size(paragraphs: Sequence[str], largest: int, box: Box) -> int:
    def fits(size: int) -> bool:
        return sum(_lines(text, size, box[2] - 15) * 1.2 + 0.5 for text in paragraphs) * size <= box[3]

    return next((size for size in range(largest, 8, -1) if fits(size)), 8)


class _Deck:
    def __init__(self, report: Report) -> None:
        self.report, self.panel = report, report.panel
        self.presentation: Any = Presentation()
        self.presentation.slide_width, self.presentation.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
        properties = self.presentation.core_properties
        properties.title, properties.author = (svg.xml_safe(text)[:255] for text in (report.title, report.author))
        properties.last_modified_by = properties.comments = ""

    def slide(self, title: str) -> Any:
        slide = self.presentation.slides.add_slide(self.presentation.slide_layouts[5])
        box, heading = (_LEFT, 20, _FULL, 78), slide.shapes.title
        heading.left, heading.top, heading.width, heading.height = _emu(box)
        _fill(heading.text_frame, [title], _fitting_size([title], 24, box), bold=True)
        footer = " · ".join(filter(None, [shortened(self.report.title, 80), self.report.day, self.panel.setting]))
        self.text(slide, [footer], (_LEFT, 508, _FULL, 24), 10, _SOFT)
        return slide

    def text(self, slide: Any, paragraphs: Sequence[str], box: Box, size: int, colour: str = _INK) -> Any:
        shape = slide.shapes.add_textbox(*_emu(box))
        _fill(shape.text_frame, paragraphs, _fitting_size(paragraphs, size, box), colour)
        return shape

    def table(self, slide: Any, table: TableBlock, box: Box, largest: int = 14) -> None:
        """The type shrinks to fit; rows that still do not are counted in a last row."""
        widths = [share * box[2] for share in tables.column_shares(table)]
        rows = [[shortened(cell, 160) for cell in row] for row in (table.columns, *table.rows[:40])]
        for size in range(largest, 8, -1):
            heights = [
                max(_lines(c, size, max(w - 10, 8)) for c, w in zip(row, widths, strict=True)) * size * 1.2 + 8
                for row in rows
            ]
            unbroken = all(
                _lines(c, size, max(w - 10, 8)) == 1
                for row in rows[1:]
                for at, (c, w) in enumerate(zip(row, widths, strict=True))
                if at not in table.text_columns
            )
            if sum(heights) <= box[3] and unbroken:
                break
        if sum(heights) > box[3] or len(rows) <= len(table.rows):
            while sum(heights) > box[3] - 22 and len(rows) > 2:
                rows, heights = rows[:-1], heights[:-1]
            more = gettext(
                "… and {more:,} more rows, in the HTML and PDF reports", more=len(table.rows) + 1 - len(rows)
            )
            self.text(slide, [more], (box[0], box[1] + sum(heights), box[2], 22), 10, _SOFT)
        native = slide.shapes.add_table(len(rows), len(widths), *_emu((*box[:3], sum(heights)))).table
        native.horz_banding = False
        for column, width in zip(native.columns, widths, strict=True):
            column.width = Pt(width)
        for place, (row, texts, height) in enumerate(zip(native.rows, rows, heights, strict=True)):
            row.height = Pt(height)
            shade = "#e3e8ef" if place == 0 else "#fcf2e3" if place - 1 in table.marked else "#f7f8fa"
            for at, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
                cell.margin_left = cell.margin_right = Pt(5)
                cell.vertical_anchor = MSO_ANCHOR.MIDDLE
                cell.fill.solid()
                cell.fill.fore_color.rgb = rgb(shade)
                _fill(cell.text_frame, [text], size, bold=place == 0, right=at not in table.text_columns)

    def chart(self, slide: Any, chart: Chart, box: Box) -> None:
        if chart.kind == "matrix":  # a table, as PowerPoint has no such chart
            rows = [
                [shortened(name, 14), *texts[:MOST_NUMBERED]]
                for name, texts in zip(chart.y.labels, chart.series[0].texts, strict=True)
            ]
            columns = [
                gettext("Actual \\ predicted"),
                *(shortened(name, 10) for name in chart.x.labels[:MOST_NUMBERED]),
            ]
            self.table(slide, TableBlock(chart.key, chart.title, columns, rows[::-1][:MOST_NUMBERED]), box)
        else:
            pptx_charts.add(slide, chart, self.panel.start, _emu(box))

    def verdict(self) -> None:
        report, panel = self.report, self.panel
        slide = self.slide(f"{panel.heading}: {report.title}")
        risks = [gettext("Risk: {risk}", risk=risk) for risk in panel.risks]
        lines = [*filter(None, [shortened(" ".join(report.warnings), 300)]), panel.text("verdict.reason"), *risks]
        extra = min(14 * (len(lines) - 1), 32)
        banner = self.text(slide, lines, (_LEFT, _TOP, _FULL, 96 + 2 * extra), 20)
        banner.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        banner.fill.solid()
        banner.fill.fore_color.rgb = rgb(COLOURS[TONES[report.status]], 0.14)
        said = [text for slot in ("no_slider", "summary", "switch", "workload", "money") if (text := panel.text(slot))]
        self.text(slide, said, (_LEFT, 210 + 2 * extra, _FULL, 112 - extra), 17)
        if panel.targets:
            self.table(slide, tables.targets(self.report), (_LEFT, 330 + extra, _FULL, 140 - extra))
        self.text(slide, [report.byline], (_LEFT, 474, _FULL, 30), 12, _SOFT)

    def figures(self) -> None:
        table = tables.figures(self.report)
        table.rows = table.rows[: sum(card.headline for card in self.panel.cards)]
        self.table(self.slide(self.report.key_figure), table, (_LEFT, _TOP, _FULL, _BOTTOM - _TOP), 16)

    def pictures(self) -> None:
        panel = self.panel
        slide = self.slide(panel.text("summary") or panel.text("accuracy.sentence"))
        boxes = [(left, _TOP, _HALF, _BOTTOM - _TOP) for left in (_LEFT, _LEFT + _HALF + 20)]
        if panel.classes:
            self.matrix(slide, (_LEFT, 150, _HALF if panel.charts else _FULL, 300))
        for chart, box in zip(
            panel.charts[::-1] if panel.classes else panel.charts, boxes[1:] if panel.classes else boxes, strict=False
        ):
            self.chart(slide, chart, box)

    def matrix(self, slide: Any, box: Box) -> None:
        native = slide.shapes.add_table(3, 3, *_emu(box)).table
        native.rows[0].height, native.rows[1].height, native.rows[2].height = Pt(36), Pt(130), Pt(130)
        outcomes = iter(tables.matrix_cells(self.panel))
        actuals = ([gettext("Actual {name}", name=shortened(name, 40))] for name in self.panel.classes)
        headings = ["", gettext("Not flagged"), gettext("Flagged")], *actuals
        for row, texts in enumerate(headings):
            for column, cell in enumerate(native.rows[row].cells):
                cell.vertical_anchor = MSO_ANCHOR.MIDDLE
                cell.fill.solid()
                if column < len(texts):
                    cell.fill.fore_color.rgb = rgb("#ffffff")
                    _fill(cell.text_frame, [texts[column]], 14, _SOFT)
                else:
                    outcome, hue = next(outcomes), COLOURS["main" if row == column else "bad"]
                    cell.fill.fore_color.rgb = rgb(hue, 0.06 + 0.34 * float(outcome["shade"]))
                    _fill(cell.text_frame, [outcome[part] for part in ("name", "count", "share")], 18)

    def cautions(self, sign_offs: Sequence[str]) -> None:
        advice = self.report.recommendation
        paragraphs = [gettext("The analyst recommends: {advice}", advice=advice)] if advice else []
        paragraphs += [gettext("Caution. {text}", text=text) for text in self.panel.cautions]
        paragraphs += [shortened(line, 600) for line in sign_offs[:8]]
        if paragraphs:
            has_lead = len(paragraphs) > 1 and len(paragraphs[0]) <= 160
            slide = self.slide(paragraphs.pop(0) if has_lead else gettext("What to weigh before deciding"))
            self.text(slide, paragraphs, (_LEFT, _TOP, _FULL, _BOTTOM - _TOP), 20)

    def section(self, section: Section) -> None:
        """Its answer as the title, over its first chart and its first table."""
        charts = [b for b in section.blocks if isinstance(b, Chart) and b.kind != "matrix"]
        found = [block for block in section.blocks if isinstance(block, TableBlock)]
        slide, height = self.slide(section.finding), _BOTTOM - _TOP
        if section.kind == "method":
            by_key = {table.key: table.rows for table in found}
            rows = [[f"{origin.name} (SHA-256)", origin.sha256] for origin in self.report.sources]
            rows += [[gettext("{name} (size)", name=row[0]), row[1]] for row in by_key.get("sources", ())]
            rows += [*by_key.get("settings", ()), *by_key.get("reading", ())]
            summary = TableBlock("method", "", [gettext("Data and settings"), ""], rows, [0, 1])
            self.table(slide, summary, (_LEFT, _TOP, _FULL, height), 12)
        elif not found:
            return
        elif not charts:
            self.table(slide, found[0], (_LEFT, _TOP, _FULL, height))
        else:
            self.chart(slide, charts[0], (_LEFT, _TOP, _HALF, height))
            table, shown = found[0], min(len(found[0].columns), 4)
            brief = TableBlock(
                table.key,
                table.title,
                table.columns[:shown],
                [row[:shown] for row in table.rows],
                table.text_columns,
                table.marked,
            )
            self.text(slide, [table.title], (_LEFT + _HALF + 20, _TOP, _HALF, 28), 14, _SOFT)
            self.table(slide, brief, (_LEFT + _HALF + 20, _TOP + 30, _HALF, height - 30))
