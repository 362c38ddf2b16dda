"""A PDF, typeset by Typst with no browser: the brief on page one, then the evidence, then an appendix."""

from collections.abc import Sequence
from typing import Any

import msgspec

from ..language import gettext, shortened
from ..report.model import COLOURS, TONES, Block, Chart, Marks, Report, Section, SignOff, TableBlock, Text
from ..report.numerals import DASH
from ..report.sign_offs import lines
from . import assets, figures, glyphs, svg, tables

_PAGE_WIDTH, _TALLEST = 680, 860


def render(report: Report, sign_offs: Sequence[SignOff]) -> bytes:
    panel, font = report.panel, ", ".join(glyphs.families())
    sections, appendix = _sections(report)

    def laid_out(section: Section) -> dict[str, Any]:
        return {"title": section.title, "rows": _rows([_block(block, panel.start, font) for block in section.blocks])}

    said = ("verdict.reason", *panel.risk_slots, "no_slider", "summary", "switch", "workload", "money")
    cards = ({"name": card.name} | panel.parts(card.key) for card in panel.cards if card.headline)
    data = {
        "fonts": glyphs.families(),
        "language": report.language,
        "colours": COLOURS,
        "words": _words(),
        "title": report.title,
        "byline": report.byline,
        "brief": _brief(report, lines(sign_offs)),
        "sentences": list(filter(None, map(panel.text, said))),
        "cards": [card for card in cards if card["value"] != DASH],
        "matrix": {"classes": panel.classes, "cells": tables.matrix_cells(panel)} if panel.classes else None,
        "charts": [_chart(c, panel.start, font, _PAGE_WIDTH // 2, 210) for c in panel.charts if figures.has_data(c)],
        "sections": list(map(laid_out, sections)),
        "appendix": list(map(laid_out, appendix)),
    }
    return glyphs.typeset("".join(assets.text(f"templates/{name}.typ") for name in ("brief", "report")), data)


def _words() -> dict[str, str]:
    return {
        "recommended": gettext("Recommended:"),
        "targets": gettext("Targets"),
        "risks": gettext("What could go wrong"),
        "next": gettext("What would change the verdict"),
        "cautions": gettext("Cautions"),
        "sign_offs": gettext("Sign-offs"),
        "today": gettext("today"),
        "passes": gettext("settings that pass"),
        "evidence": gettext("The evidence"),
        "appendix": gettext("Appendix"),
        "matrix": gettext("Confusion matrix"),
        "actual": gettext("Actual"),
        "flagged": gettext("Flagged"),
        "not_flagged": gettext("Not flagged"),
    }


def _brief(report: Report, sign_offs: list[str]) -> dict[str, Any]:
    panel, slider = report.panel, report.panel.slider if report.panel.brief_moves else None
    risks = [{"short": panel.text(slot)} | panel.parts(slot) for slot in panel.risk_slots if panel.text(slot)]
    return {
        **panel.parts("brief"),
        **msgspec.to_builtins(report.brief),
        "bars": [(bar.name, bar.length, bar.value, "main") for bar in panel.bars],
        "subtitle": report.subtitle,
        "warnings": " ".join(report.warnings),
        "tone": COLOURS[TONES[report.status]],
        "verdict": f"{panel.text('verdict.icon')} {panel.text('verdict.title')}",
        "risk_count": panel.text("risks.count"),
        "recommendation": report.recommendation,
        "figures": [panel.parts(slot) for slot in panel.figure_slots],
        "targets": [
            part | {"marks": Marks.of_slot(part["marks"])._asdict() if part["marks"] else None}
            for part in map(panel.parts, panel.target_slots)
        ],
        "key": gettext("new, with likely range") if panel.draws_today else gettext("value, with likely range"),
        "draws_today": panel.draws_today,
        "risks": risks,
        "slider": slider and {"at": slider.place(slider.start), "passing": slider.passing, "setting": panel.setting},
        "cautions": panel.cautions,
        "sign_offs": sign_offs,
    }


def _sections(report: Report) -> tuple[list[Section], list[Section]]:
    """The findings, and what is kept for the appendix. Neither has an empty chart or an undefined row."""
    findings, tests, methods = list[Section](), list[Block](), list[Section]()
    for section in report.sections:
        blocks = [block for block in map(_without_gaps, section.blocks) if block is not None]
        tests += [block for block in blocks if isinstance(block, TableBlock) and block.is_technical]
        own = msgspec.structs.replace(section, blocks=[block for block in blocks if block not in tests])
        (methods if section.kind == "method" else findings).append(own)
    every = filter(None, [_without_gaps(tables.figures(report))])
    return findings, [Section("figures", "method", gettext("Figures and tests"), [*every, *tests]), *methods]


def _without_gaps(block: Block) -> Block | None:
    if isinstance(block, TableBlock):
        return tables.defined_rows(block)
    return block if isinstance(block, Text) or figures.has_data(block) else None


def _chart(chart: Chart, stop: int, font: str, width: int, height: int) -> dict[str, Any]:
    keys = [
        {"name": shortened(s.name, 40), "colour": COLOURS[s.colour], "dashed": s.dashed} for s in chart.series if s.name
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
