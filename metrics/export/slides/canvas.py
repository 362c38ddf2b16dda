"""Native text, shapes and tables on one slide, placed in points."""

import math
import re
from collections.abc import Sequence
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.util import Pt

from ...language import current, gettext, shortened
from ...report.model import TableBlock
from .. import svg, tables

WIDTH, HEIGHT, LEFT, FULL = 960, 540, 36, 888
INK, SOFT, RULE = "#1b2430", "#566070", "#dde1e7"
Box = tuple[float, float, float, float]
"""Left, top, width and height."""


def rgb(colour: str, strength: float = 1.0) -> Any:
    """Mixed with white unless at full strength."""
    return RGBColor(*(round(255 - (255 - part) * strength) for part in bytes.fromhex(colour[1:])))  # type: ignore[no-untyped-call]


def emu(box: Box) -> tuple[int, int, int, int]:
    return Pt(box[0]), Pt(box[1]), Pt(box[2]), Pt(box[3])


def lines(text: str, size: float, width: float) -> int:
    return sum(max(math.ceil(svg.text_width(line, size) * 0.97 / width), 1) for line in text.split("\n"))


def fill(
    frame: Any, paragraphs: Sequence[str], size: float, colour: str = INK, *, bold: bool = False, align: str = "left"
) -> None:
    frame.word_wrap = True
    for place, text in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        # Each line feed becomes a line break. Word's bullets are private characters, which only its font has.
        paragraph.text = re.sub("[\ue000-\uf8ff]", "•", svg.xml_safe(text.replace("\r\n", "\n")))
        paragraph.alignment, paragraph.space_before = getattr(PP_ALIGN, align.upper()), Pt(size / 2 if place else 0)
        for run in paragraph.runs:  # PowerPoint breaks Korean between words only if it knows the language
            run.font._element.set("lang", current.get())
        for font in (paragraph.font, *(run.font for run in paragraph.runs)):
            font.size, font.bold, font.color.rgb = Pt(size), bold, rgb(colour)


def _fitting_size(paragraphs: Sequence[str], largest: int, box: Box) -> int:
    def fits(size: int) -> bool:
        return (sum(lines(text, size, box[2]) * 1.2 + 0.5 for text in paragraphs) - 0.5) * size <= box[3]

    return next((size for size in range(largest, 7, -1) if fits(size)), 7)


def name_fonts(presentation: Any) -> None:
    """Arial is on every machine, or a font of the same widths is, so what was fitted here fits there."""
    theme = presentation.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    # Translators: the font of slides for East Asian text. Office brings this one.
    east_asian = gettext("Malgun Gothic")
    fonts = f'<a:latin typeface="Arial"/><a:ea typeface="{east_asian}"/>'
    theme._blob = re.sub(rb'<a:latin typeface="Calibri"/>\s*<a:ea typeface=""/>', fonts.encode(), theme.blob)


class Canvas:
    def __init__(self, presentation: Any, title: str, size: int = 26) -> None:
        self.slide = presentation.slides.add_slide(presentation.slide_layouts[5])
        self.shapes, box = self.slide.shapes, (LEFT, 18, FULL, 1.3 * size)
        heading = self.shapes.title
        heading.left, heading.top, heading.width, heading.height = emu(box)
        self._write(heading, [title], box, size, bold=True)

    def _write(self, shape: Any, paragraphs: Sequence[str], box: Box, size: int, *colour: str, **style: Any) -> Any:
        frame = shape.text_frame
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        frame.vertical_anchor = getattr(MSO_ANCHOR, style.pop("anchor", "middle").upper())
        fill(frame, paragraphs, _fitting_size(paragraphs, size, box), *colour, **style)
        return shape

    def text(self, paragraphs: str | Sequence[str], box: Box, size: int, colour: str = INK, **style: Any) -> None:
        """The type shrinks from `size` to fit."""
        if paragraphs:
            listed = [paragraphs] if isinstance(paragraphs, str) else paragraphs
            self._write(self.shapes.add_textbox(*emu(box)), listed, box, size, colour, **style)

    def figure(self, value: str, unit: str, box: Box, size: int) -> None:
        """A large number with its small unit."""
        shape = self._write(self.shapes.add_textbox(*emu(box)), [value], box, size, bold=True)
        run, room = shape.text_frame.paragraphs[0].add_run(), box[2] - svg.text_width(value, size)
        run.text, run.font.bold, run.font.color.rgb = f" {svg.xml_safe(unit)}", False, rgb(SOFT)
        run.font.size = Pt(_fitting_size([unit], 13, (0, 0, max(room, 20), 16)))

    def shape(
        self, box: Box, paint: Any = None, outline: str = "", *, radius: float = 0, is_round: bool = False
    ) -> None:
        found = self.shapes.add_shape(MSO_SHAPE.OVAL if is_round else MSO_SHAPE.ROUNDED_RECTANGLE, *emu(box))
        found._element.remove(found._element.find(qn("p:style")))  # the template's shadow and gradient
        if not is_round:
            found.adjustments[0] = min(radius / max(min(box[2:]), 0.1), 0.5)
        found.fill.solid()
        found.fill.fore_color.rgb = paint or rgb("#ffffff")
        found.line.fill.background()
        if outline:
            found.line.color.rgb, found.line.width = rgb(outline), Pt(1.2)

    def notes(self, paragraphs: Sequence[str]) -> None:
        self.slide.notes_slide.notes_text_frame.text = svg.xml_safe("\n".join(filter(None, paragraphs)))

    def table(self, table: TableBlock, box: Box, largest: int = 14) -> None:
        """The type shrinks to fit; rows that still do not are counted in a last row."""
        widths = [share * box[2] for share in tables.column_shares(table)]
        rows = [[shortened(cell, 160) for cell in row] for row in (table.columns, *table.rows[:40])]
        for size in range(largest, 8, -1):
            heights = [
                max(lines(c, size, max(w - 10, 8)) for c, w in zip(row, widths, strict=True)) * size * 1.2 + 8
                for row in rows
            ]
            unbroken = all(
                lines(c, size, max(w - 10, 8)) == 1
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
            self.text(more, (box[0], box[1] + sum(heights), box[2], 22), 10, SOFT)
        native = self.shapes.add_table(len(rows), len(widths), *emu((*box[:3], sum(heights)))).table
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
                fill(
                    cell.text_frame,
                    [text],
                    size,
                    bold=place == 0,
                    align="left" if at in table.text_columns else "right",
                )
