"""A PDF, typeset by Typst with no browser. Text goes in as JSON, so none of it is ever read as markup."""

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import typst

from ..errors import InputError
from ..report.model import COLOURS, TONES, Block, Chart, Report, TableBlock, Text
from . import assets, figures, svg, tables

_FONTS = ("Segoe UI", "Helvetica Neue", "Arial", "Noto Sans", "Liberation Sans", "DejaVu Sans", "Libertinus Serif")
_PAGE_WIDTH, _TALLEST = 680, 860


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def render(report: Report, sign_offs: Sequence[str]) -> bytes:
    panel = report.panel
    installed = set(_fonts().families())
    font = next(name for name in _FONTS if name in installed)
    first_charts = panel.charts[: 1 if panel.classes else 2]
    sections = tables.with_figures(report)
    sections[0].blocks = [b for b in sections[0].blocks if not isinstance(b, TableBlock) or b.key == "metrics"] + list(
        panel.charts[len(first_charts) :]
    )
    data = {
        "font": font,
        "title": report.title,
        "byline": report.byline,
        "warnings": " ".join(report.warnings),
        "tone": COLOURS[TONES[report.status]],
        "verdict": f"{panel.text('verdict.icon')} {panel.heading}",
        "reason": panel.text("verdict.reason"),
        "summary": " ".join(
            filter(
                None,
                [
                    panel.setting and f"{panel.setting}.",
                    *map(panel.text, ("no_slider", "summary", "switch", "workload", "money")),
                ],
            )
        ),
        "targets": _block(tables.targets(report), 0, font) if panel.targets else None,
        "cards": [
            {"name": card.name}
            | {part: panel.text(f"{card.key}.{part}") for part in ("value", "unit", "range", "sentence", "baseline")}
            for card in panel.cards
            if card.headline
        ],
        "matrix": {"classes": panel.classes, "cells": tables.matrix_cells(panel)} if panel.classes else None,
        "charts": [_chart(chart, panel.start, font, _PAGE_WIDTH // 2, 200) for chart in first_charts],
        "risks": panel.risks,
        "cautions": panel.cautions,
        "recommendation": report.recommendation,
        "sign_offs": list(sign_offs),
        "sections": [
            {"title": s.title, "rows": _rows([_block(b, panel.start, font) for b in s.blocks])} for s in sections
        ],
    }
    inputs = {"report": json.dumps(_cleaned(data))}
    try:
        # The archive standard makes a missing letter an error, not an empty box.
        return typst.compile(
            assets.text("templates/report.typ").encode(), font_paths=_fonts(), sys_inputs=inputs, pdf_standards=["a-2b"]
        )
    except typst.TypstError as error:
        if not (letters := re.search(r"the text `?(.*?)`? could not be displayed", str(error), re.DOTALL)):
            raise
        raise InputError(
            "missing_font",
            "No installed font can print {letters} in the PDF. Install Noto Sans CJK (Debian: fonts-noto-cjk) or "
            "the Noto font for that script and restart, or export HTML or PowerPoint.",
            letters=letters[1],
        ) from None


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_cleaned(item) for item in value]
    return svg.xml_safe(value) if isinstance(value, str) else value


def _chart(chart: Chart, stop: int, font: str, width: int, height: int) -> dict[str, Any]:
    keys = [
        {"name": figures.shortened(s.name, 40), "colour": COLOURS[s.colour], "dashed": s.dashed}
        for s in chart.series
        if s.name
    ]
    return {
        "kind": "chart",
        "title": chart.title,
        "keys": keys,
        "half": width < _PAGE_WIDTH,
        "svg": svg.draw(chart, width, height, stop, font),
    }


def _block(block: Block, stop: int, font: str) -> dict[str, Any]:
    if isinstance(block, Text):
        return {"kind": block.tone, "text": block.text}
    if isinstance(block, Chart):
        height = min(int(0.75 * (figures.height(block) or 300)), _TALLEST)
        return _chart(block, stop, font, _PAGE_WIDTH if block.wide else _PAGE_WIDTH // 2, height)
    return {
        "kind": "table",
        "title": block.title,
        "columns": block.columns,
        "rows": block.rows,
        "left": block.text_columns,
        "marked": block.marked,
        "widths": tables.column_shares(block),
    }


def _rows(blocks: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """Half-width charts go in pairs."""
    rows: list[list[dict[str, Any]]] = []
    for block in blocks:
        if block.get("half") and rows and len(rows[-1]) == 1 and rows[-1][0].get("half"):
            rows[-1].append(block)
        else:
            rows.append([block])
    return rows
