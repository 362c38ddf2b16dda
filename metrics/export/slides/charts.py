"""Charts as native PowerPoint charts, whose data can be edited."""

from collections.abc import Sequence
from typing import Any

from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION, XL_MARKER_STYLE, XL_TICK_LABEL_POSITION
from pptx.enum.dml import MSO_LINE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from ...language import N_, gettext, shortened
from ...report import charts
from ...report.model import COLOURS, Axis, Chart, Series
from .. import svg
from .canvas import rgb

_MOST_POINTS = 240
_MOST_DOTS = 500
_MOST_BARS = 15


def _label(text: str, most: int = 40) -> str:
    """The chart's workbook would take "=1+1" for a formula, and an address for a link. A leading space stops both."""
    text = svg.xml_safe(shortened(text, most))
    return f" {text}" if text.startswith(("=", "{=")) or ":" in text else text or " "


def add(shapes: Any, chart: Chart, stop: int, box: tuple[int, int, int, int]) -> None:
    if chart.kind == "ranges":
        native = _bars(shapes, chart, box)
    elif chart.kind == "timeline":
        native = _timeline(shapes, chart, box)
    else:
        native = _scatter(shapes, chart, stop, box)
    native.font.size, native.font.color.rgb = Pt(11), rgb("#4a5463")
    native.has_title = True
    title = chart.title
    if len(chart.y.labels) > _MOST_BARS:
        title = gettext("{title}: the first {count} of {all}", title=title, count=_MOST_BARS, all=len(chart.y.labels))
    _write(native.chart_title, title, 14, bold=True)
    if native.has_legend:
        native.legend.position, native.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False


def _write(title: Any, text: str, size: int, *, bold: bool = False) -> None:
    run = title.text_frame.paragraphs[0].add_run()
    run.text, run.font.size, run.font.bold = svg.xml_safe(shortened(text, 70)), Pt(size), bold


def _scale(native: Any, axis: Axis) -> None:
    found = [value for value, _ in svg.ticks(axis)]
    if len(found) > 1:
        step = native.major_unit = found[1] - found[0]
        native.minimum_scale = found[0] - step * (found[0] - axis.low > step * 1e-6)
        native.maximum_scale = found[-1] + step * (axis.high - found[-1] > step * 1e-6)
        if axis.percent and 1 < axis.high <= 1.05:
            native.maximum_scale = 1
    elif axis.low >= 0:
        native.minimum_scale = 0
    percent = "0%" if axis.high - axis.low > 0.06 else "0.0##%"
    plain = "#,##0" if axis.high - axis.low >= 1000 else "General"
    native.tick_labels.number_format = percent if axis.percent else plain
    native.tick_labels.number_format_is_linked = False
    native.has_major_gridlines, native.tick_label_position = True, XL_TICK_LABEL_POSITION.LOW
    native.major_gridlines.format.line.color.rgb = rgb("#e6e9ee")
    native.format.line.fill.background()
    if axis.title:
        _write(native.axis_title, axis.title, 11)


def _stroke(native: Any, series: Series) -> None:
    native.smooth = False
    if series.kind == "dots":
        native.format.line.fill.background()
        native.marker.style, native.marker.size = XL_MARKER_STYLE.CIRCLE, 10 if len(series.x) == 1 else 4
        native.marker.format.fill.solid()
        native.marker.format.fill.fore_color.rgb = rgb(COLOURS[series.colour])
        native.marker.format.line.fill.background()
        return
    native.marker.style = XL_MARKER_STYLE.NONE
    native.format.line.color.rgb, native.format.line.width = (
        rgb(COLOURS[series.colour]),
        Pt(1.2 if series.dashed else 2),
    )
    if series.dashed:
        native.format.line.dash_style = MSO_LINE.DASH


def _as_points(series: Series) -> Series:
    """PowerPoint has no density chart, so a density becomes a dot for each of its fuller cells."""
    if series.kind == "heat":
        cells = [
            (shade, x, y)
            for y, row in zip(series.y, series.cells, strict=True)
            for x, shade in zip(series.x, row, strict=True)
            if shade
        ]
        fullest = sorted(cells, reverse=True)[: 2 * _MOST_DOTS]
        return Series("dots", gettext("Where the rows lie"), [x for _, x, _ in fullest], [y for _, _, y in fullest])
    known = [at for at, point in enumerate(zip(series.x, series.y, strict=True)) if None not in point]
    step = -(-len(known) // (_MOST_DOTS if series.kind == "dots" else _MOST_POINTS)) or 1
    kept = sorted({*known[::step], *known[-1:]})
    return Series(
        series.kind,
        series.name,
        [series.x[at] for at in kept],
        [series.y[at] for at in kept],
        series.colour,
        series.dashed,
    )


def _scatter(shapes: Any, chart: Chart, stop: int, box: tuple[int, int, int, int]) -> Any:
    drawn = [_as_points(series) for series in chart.series]
    for marker in chart.markers:
        if points := marker.points(stop):
            x, y = zip(*points, *(points[:1] if marker.kind == "area" else []), strict=True)
            is_dot = marker.kind == "dot"
            name = gettext("Tolerance") if marker.kind == "area" else gettext("Chosen setting")
            drawn.append(Series("dots" if is_dot else "line", name, list(x), list(y), "second" if is_dot else "good"))
    data: Any = XyChartData()  # type: ignore[no-untyped-call]
    # LibreOffice drops a first series that is shorter than a later one, as precision is where nothing is flagged.
    for values in (drawn[0].x, drawn[0].y):
        values += values[-1:] * (max(len(series.x) for series in drawn) - len(values))
    for series in drawn:
        added = data.add_series(_label(series.name or gettext(N_("No error") if series.dashed else N_("Model"))))
        for point in zip(series.x, series.y, strict=True):
            added.add_data_point(*point)
    native = shapes.add_chart(XL_CHART_TYPE.XY_SCATTER_LINES, *box, data).chart
    for part, series in zip(native.plots[0].series, drawn, strict=True):
        _stroke(part, series)
    _scale(native.category_axis, chart.x)
    _scale(native.value_axis, chart.y)
    native.has_legend = len(drawn) > 1
    return native


def _categories(labels: list[str], series: dict[str, list[float | None]]) -> Any:
    data: Any = CategoryChartData()  # type: ignore[no-untyped-call]
    data.categories = [_label(label, 30) for label in labels]
    for name, values in series.items():
        data.add_series(_label(name), values)
    return data


def _bars(shapes: Any, chart: Chart, box: tuple[int, int, int, int]) -> Any:
    placed = {
        y: (x, low, high, series.colour)
        for series in chart.series
        if series.kind == "ranges"
        for x, y, low, high in zip(series.x, series.y, series.low, series.high, strict=True)
    }
    values, lows, highs, colours = zip(*[placed[at] for at in range(len(chart.y.labels))][-_MOST_BARS:], strict=True)
    data = _categories(chart.y.labels[-_MOST_BARS:], {chart.x.title: list(values)})
    native = shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, *box, data).chart
    native.plots[0].gap_width, native.has_legend, bars = 70, False, native.plots[0].series[0]
    bars.invert_if_negative = False
    for point, colour in zip(bars.points, colours, strict=False):
        point.format.fill.solid()
        point.format.fill.fore_color.rgb = rgb(COLOURS[colour], 0.6)
    # python-pptx has no words for these two. Without the first, PowerPoint paints a negative bar white.
    for point in bars._element.findall(qn("c:dPt")):
        point.insert(1, parse_xml(f'<c:invertIfNegative {nsdecls("c")} val="0"/>'))
    bars._element.find(qn("c:cat")).addprevious(_error_bars(values, lows, highs))
    shown = [end for end in (*values, *lows, *highs) if end is not None]
    _scale(native.value_axis, charts.axis(chart.x.title, shown, percent=chart.x.percent, from_zero=True))
    native.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    return native


def _error_bars(values: Sequence[float | None], lows: Sequence[float | None], highs: Sequence[float | None]) -> Any:
    def reach(tag: str, ends: Sequence[float | None]) -> str:
        sizes = (
            0 if end is None or value is None else abs(end - value) for value, end in zip(values, ends, strict=True)
        )
        points = "".join(f'<c:pt idx="{at}"><c:v>{size:.8g}</c:v></c:pt>' for at, size in enumerate(sizes))
        return f'<c:{tag}><c:numLit><c:ptCount val="{len(values)}"/>{points}</c:numLit></c:{tag}>'

    return parse_xml(
        f'<c:errBars {nsdecls("c", "a")}><c:errBarType val="both"/><c:errValType val="cust"/><c:noEndCap val="0"/>'
        f'{reach("plus", highs)}{reach("minus", lows)}<c:spPr><a:ln w="15875"><a:solidFill>'
        '<a:srgbClr val="1B2430"/></a:solidFill></a:ln></c:spPr></c:errBars>'
    )


def _timeline(shapes: Any, chart: Chart, box: tuple[int, int, int, int]) -> Any:
    drawn = []
    for series in chart.series:
        if series.kind == "band":
            drawn += [
                Series("line", gettext(name), [], ends, "muted", True)
                for name, ends in ((N_("95% range, low"), series.low), (N_("95% range, high"), series.high))
            ]
        elif series.kind == "line":
            drawn.append(
                Series(
                    "line",
                    series.name,
                    [],
                    series.y[:1] * len(chart.x.labels) if series.dashed else series.y,
                    series.colour,
                    series.dashed,
                )
            )
        elif series.kind == "area":
            drawn.append(Series("line", chart.y.title, [], series.y[1:-1:2], series.colour))
    native = shapes.add_chart(XL_CHART_TYPE.LINE, *box, _categories(chart.x.labels, {s.name: s.y for s in drawn})).chart
    for part, series in zip(native.plots[0].series, drawn, strict=True):
        _stroke(part, series)
    _scale(native.value_axis, chart.y)
    native.category_axis.tick_label_position, native.has_legend = XL_TICK_LABEL_POSITION.LOW, len(drawn) > 1
    return native
