"""Charts as still vector drawings: for PDF, for print, and for HTML where scripts are blocked."""

import html
import re
import unicodedata
from collections.abc import Iterable

from ..language import shortened
from ..report.model import COLOURS, Axis, Chart, Series
from ..report.numerals import exact_percent
from ..stats.grids import even_grid
from . import figures

_SIZE = 11
_INK, _GRID = "#2f3946", "#e6e9ee"
Point = tuple[float | None, float | None]


def xml_safe(text: str) -> str:
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def text_width(text: str, size: float) -> float:
    """A generous estimate, since the reader's font is unknown."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" or character in "MWmw@" for character in text)
    return size * (0.58 * (len(text) - wide) + wide)


def ticks(axis: Axis, most: int = 6) -> list[tuple[float, str]]:
    if axis.labels:
        return [(place, shortened(label, 26)) for place, label in enumerate(axis.labels)]
    room = (axis.high - axis.low) * 1e-9
    values = [
        value for value in even_grid(axis.low, axis.high, most).tolist() if axis.low - room <= value <= axis.high + room
    ]
    return [
        (value, f"{exact_percent(value)}%" if axis.percent else f"{value:,.12g}".replace("-", "−")) for value in values
    ]


def draw(chart: Chart, width: int, height: int, stop: int = 0, font: str = "sans-serif") -> str:
    return _Drawing(chart, width, height).svg(stop, font)


class _Drawing:
    def __init__(self, chart: Chart, width: int, height: int) -> None:
        self.chart, self.width, self.height, self.parts = chart, width, height, list[str]()
        self.x_ticks = ticks(chart.x, 5)[:: figures.label_step(chart) or 1]
        self.y_ticks = ticks(chart.y)
        if chart.kind == "matrix":
            self.x_ticks, self.y_ticks = (
                [(at, shortened(t, 12)) for at, t in found] for found in (self.x_ticks, self.y_ticks)
            )
        widest_x, widest_y = (
            max((text_width(text, _SIZE) for _, text in found), default=0) for found in (self.x_ticks, self.y_ticks)
        )
        self.left, self.top = min(widest_y + 10 + 16 * bool(chart.y.title), width * 0.5), 8.0
        self.right = width - max(10, 0 if chart.kind == "matrix" else widest_x / 2 + 3)
        self.slanted = widest_x * len(self.x_ticks) > self.right - self.left
        self.bottom = height - 8 - 16 * bool(chart.x.title) - (0.72 * widest_x + 8 if self.slanted else 13)

    def x(self, value: float) -> float:
        axis = self.chart.x
        return self.left + (value - axis.low) / (axis.high - axis.low) * (self.right - self.left)

    def y(self, value: float) -> float:
        axis = self.chart.y
        return self.bottom - (value - axis.low) / (axis.high - axis.low) * (self.bottom - self.top)

    def pixels(self, points: Iterable[Point]) -> list[tuple[float, float]]:
        return [(round(self.x(x), 1), round(self.y(y), 1)) for x, y in points if x is not None and y is not None]

    def path(self, points: Iterable[Point], style: str, *, closed: bool = False) -> None:
        if pixels := self.pixels(points):
            steps = (f"{x:g} {y:g}" for (x, y), last in zip(pixels, [None, *pixels], strict=False) if (x, y) != last)
            self.parts.append(f'<path d="M{" ".join(steps)}{"Z" * closed}" {style}/>')

    def dots(self, points: Iterable[Point], colour: str, size: float, opacity: float = 1.0) -> None:
        if steps := "".join(f"M{x:g} {y:g}h.01" for x, y in self.pixels(points)):
            self.parts.append(
                f'<path d="{steps}" stroke="{colour}" stroke-width="{size}" stroke-linecap="round"'
                f' opacity="{opacity}"/>'
            )

    def text(self, x: float, y: float, text: str, anchor: str = "middle", angle: int = 0, size: float = _SIZE) -> None:
        place = f'transform="translate({x:.1f} {y:.1f}) rotate({angle})"'
        self.parts.append(
            f'<text {place} text-anchor="{anchor}" font-size="{size:.1f}"'
            f' fill="{_INK}">{html.escape(xml_safe(text))}</text>'
        )

    def svg(self, stop: int, font: str) -> str:
        self._axes()
        area = (
            f'x="{self.left:.1f}" y="{self.top - 4}" width="{self.right - self.left + 4:.1f}"'
            f' height="{self.bottom - self.top + 6:.1f}"'
        )
        clip = f"clip-{self.left:.0f}-{self.right:.0f}-{self.bottom:.0f}"
        self.parts.append(
            f'<clipPath id="{clip}"><rect {area}/></clipPath><g clip-path="url(#{clip})" fill="none"'
            ' stroke-linejoin="round">'
        )
        for series in self.chart.series:
            self._series(series)
        for marker in self.chart.markers:
            if marker.kind == "area":
                self.path(
                    marker.points(stop),
                    f'fill="{COLOURS["good"]}" fill-opacity=".14" stroke="{COLOURS["good"]}"',
                    closed=True,
                )
            elif marker.kind == "line":
                self.path(marker.points(stop), f'stroke="{_INK}"')
        self.parts.append("</g>")
        for marker in self.chart.markers:
            if marker.kind == "dot":
                self.dots(marker.points(stop), COLOURS["second"], 10)
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="mr-still" viewBox="0 0 {self.width} {self.height}"'
            f' font-family="{font}">'
        )
        return f"{opening}{''.join(self.parts)}</svg>"

    def _axes(self) -> None:
        x, y = self.chart.x, self.chart.y
        for value, label in self.x_ticks:
            if not x.labels:
                self.path([(value, y.low), (value, y.high)], f'stroke="{_GRID}"')
            self.text(self.x(value), self.bottom + 14, label, *(("end", -45) if self.slanted else ("middle", 0)))
        for value, label in self.y_ticks:
            if not y.labels:
                self.path([(x.low, value), (x.high, value)], f'stroke="{_GRID}"')
            self.text(self.left - 6, self.y(value) + 4, label, "end")
        self.text((self.left + self.right) / 2, self.height - 4, shortened(x.title, int(self.width / 7)))
        self.text(11, (self.top + self.bottom) / 2, shortened(y.title, int(self.height / 6.5)), angle=-90)

    def _series(self, series: Series) -> None:
        colour, points = COLOURS[series.colour], list(zip(series.x, series.y, strict=False))
        if series.kind == "heat":
            self._heat(series, colour)
        elif series.kind == "dots":
            self.dots(points, colour, *((3, 0.5) if len(points) > 200 else (5, 0.9)))
        elif series.kind == "band":
            outline = [
                *zip(series.x, series.low, strict=True),
                *reversed(list(zip(series.x, series.high, strict=True))),
            ]
            self.path(outline, f'fill="{colour}" fill-opacity=".18"', closed=True)
        elif series.kind == "ranges":
            for low, high, y in zip(series.low, series.high, series.y, strict=True):
                self.path([(low, y), (high, y)], f'stroke="{colour}" stroke-width="3.5" opacity=".5"')
            self.dots(points, colour, 8)
        elif series.kind == "area":
            self.path(points, f'stroke="{colour}" fill="{colour}" fill-opacity=".35"', closed=True)
        else:
            self.path(
                points, f'stroke="{colour}" ' + ('stroke-dasharray="5 4"' if series.dashed else 'stroke-width="1.8"')
            )

    def _heat(self, series: Series, colour: str) -> None:
        wide, high = (self.right - self.left) / len(series.x), (self.bottom - self.top) / len(series.y)
        by_shade: dict[float, list[str]] = {}
        for row, shades in enumerate(series.cells):
            for column, shade in enumerate(shades):
                if shade:
                    corner = f"M{self.left + column * wide:.2f} {self.bottom - (row + 1) * high:.2f}"
                    by_shade.setdefault(shade, []).append(f"{corner}h{wide:.2f}v{high:.2f}h-{wide:.2f}z")
        self.parts += [
            f'<path d="{"".join(cells)}" fill="{colour}" fill-opacity="{shade}"/>' for shade, cells in by_shade.items()
        ]
        if series.texts and len(series.y) <= figures.MOST_NUMBERED:
            size = min(
                _SIZE, 0.95 * wide / max(text_width(text, 1) for row in series.texts for text in row), high * 0.8
            )
            for row, texts in enumerate(series.texts):
                for column, text in enumerate(texts):
                    self.text(self.x(column), self.y(row) + size / 3, text, size=size)
