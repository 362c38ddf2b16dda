"""Charts as Plotly figures. Plain dictionaries are built, since the browser is all that reads them."""

import html
from typing import Any

from ..language import shortened
from ..report.model import COLOURS, Axis, Chart, Series

MOST_NUMBERED = 12
"""Rows of a matrix above which its cells are too small for text."""
_GRID = "rgba(135,145,160,0.18)"


def label_step(chart: Chart) -> int:
    """Every how many labels the x axis shows: all classes, but only some dates."""
    return 1 if chart.kind == "matrix" else max(-(-len(chart.x.labels) // 5), 1)


def has_data(chart: Chart) -> bool:
    """Whether it shows more than guide lines and a single point."""
    points = (zip(s.x, s.y, strict=False) for s in chart.series if not s.dashed)
    return len({point for each in points for point in each if None not in point}) > 1


def height(chart: Chart) -> int | None:
    """In pixels, for charts that grow with their rows."""
    rows = len(chart.y.labels)
    if chart.kind == "matrix":
        return 130 + 22 * rows if rows > 7 else None
    return 56 + 26 * rows if rows else None


def figure(chart: Chart) -> dict[str, Any]:
    layout = {
        "xaxis": _axis(chart.x, label_step(chart), 14),
        "yaxis": _axis(chart.y, 1, 14 if chart.x.labels else 24),
        "margin": {"l": 8, "r": 18, "t": 12, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
    }
    return {"data": [trace for series in chart.series for trace in _traces(series, chart)], "layout": layout}


def _literal(text: str) -> str:
    """Plotly renders a subset of HTML in every label."""
    return html.escape(text, quote=False)


def _axis(axis: Axis, step: int, longest: int) -> dict[str, Any]:
    found: dict[str, Any] = {
        "title": {"text": _literal(axis.title), "standoff": 6},
        "type": "linear",
        "range": [axis.low, axis.high],
        "automargin": True,
        "gridcolor": _GRID,
        "zeroline": False,
        "ticklabelstandoff": 4,
        "nticks": 7,
    }
    if axis.labels:
        texts = [_literal(shortened(label, longest)) for label in axis.labels[::step]]
        return found | {"tickvals": list(range(0, len(axis.labels), step)), "ticktext": texts, "showgrid": False}
    return found | ({"tickformat": ".4~%", "hoverformat": ".1%"} if axis.percent else {"hoverformat": ",.4~g"})


def _tinted(colour: str, alpha: float) -> str:
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:], 16)},{alpha})"


def _traces(series: Series, chart: Chart) -> list[dict[str, Any]]:
    colour = COLOURS[series.colour]
    trace: dict[str, Any] = {"type": "scatter", "x": series.x, "y": series.y, "hoverinfo": "x+y"}
    if chart.x.labels and series.kind in ("line", "dots") and not series.dashed:
        trace |= {"hoverinfo": "y+text", "hovertext": [_literal(label) for label in chart.x.labels]}
    if series.kind == "heat":
        scale = [[0, _tinted(colour, 0.02)], [1, _tinted(colour, 1)]]
        trace |= {
            "type": "heatmap",
            "z": series.cells,
            "zmin": 0,
            "zmax": 1,
            "colorscale": scale,
            "showscale": False,
            "hoverinfo": "skip",
        }
        if series.texts:
            trace |= {"text": series.texts, "hoverinfo": "x+y+text", "xgap": 1, "ygap": 1}
            trace |= {"texttemplate": "%{text}"} if len(series.y) <= MOST_NUMBERED else {}
        return [trace]
    if series.kind == "band":
        edge = trace | {"mode": "lines", "line": {"width": 0}, "hoverinfo": "skip", "connectgaps": True}
        return [
            edge | {"y": series.low},
            edge | {"y": series.high, "fill": "tonexty", "fillcolor": _tinted(colour, 0.18)},
        ]
    if series.kind == "ranges":
        x = [end for low, high in zip(series.low, series.high, strict=True) for end in (low, high, None)]
        spans = {"x": x, "y": [y for y in series.y for _ in range(3)], "mode": "lines", "hoverinfo": "x"}
        dots = {"mode": "markers", "marker": {"color": colour, "size": 10}, "hoverinfo": "x", "cliponaxis": False}
        return [trace | spans | {"line": {"color": _tinted(colour, 0.5), "width": 4}}, trace | dots]
    if series.kind == "dots":
        size, opacity = (4, 0.5) if len(series.x) > 200 else (6, 0.9)
        return [trace | {"mode": "markers", "marker": {"color": colour, "size": size, "opacity": opacity}}]
    width = 1.2 if series.dashed or series.kind == "area" else 2.2
    trace |= {"mode": "lines", "line": {"color": colour, "width": width, "dash": "dash" if series.dashed else "solid"}}
    if series.kind == "area":
        trace |= {"fill": "tozeroy", "fillcolor": _tinted(colour, 0.35)}
    return [trace | {"hoverinfo": "skip"} if series.dashed else trace]
