"""The first slide: the whole decision, in shapes that can be edited."""

from collections.abc import Sequence
from typing import Any

from ...language import gettext, shortened
from ...report.model import COLOURS, TONES, Marks, Report, SignOff
from .. import brief, svg
from .canvas import FULL, INK, LEFT, RULE, SOFT, Box, Canvas, rgb

_DARK = {"good": "#0a6b52", "bad": "#a04408", "second": "#7d5200", "muted": SOFT}
_STANDINGS = {"met": _DARK["good"], "missed": _DARK["bad"], "unproven": _DARK["second"]}
_GAP, _BOTTOM, _ROW = 10, 526, 46
_MOST_RISKS_DRAWN = 2


def add(presentation: Any, report: Report, sign_offs: Sequence[SignOff]) -> Canvas:
    panel, slide = report.panel, Canvas(presentation, shortened(report.title, 110), 18)
    about = brief.about(report, sign_offs)
    slide.text(shortened(about, 300), (LEFT, 42, FULL, 16), 12, SOFT)
    top = 66.0
    if report.warnings:
        slide.shape((LEFT, top, FULL, 26), rgb(COLOURS["bad"], 0.15), radius=6)
        slide.text(shortened(" ".join(report.warnings), 300), (LEFT + 10, top, FULL - 20, 26), 14, bold=True)
        top += 32
    _verdict(slide, report, top)
    is_crowded = len(panel.targets) > 4
    for text, height, size, is_bold in (
        (panel.text("brief.headline"), 36 if is_crowded else 46, 28, True),
        (
            shortened(" ".join(brief.recommended(report).split()) if is_crowded else brief.recommended(report), 420),
            30 if is_crowded else 40,
            16,
            False,
        ),
    ):
        slide.text(text, (LEFT, top + 32, FULL, height), size, bold=is_bold)
        top += height if text else 0
    top = _figures(slide, report, top + 38, 64 if is_crowded else 88) + _GAP
    third = (FULL - 2 * _GAP) / 3
    side = LEFT + 2 * (third + _GAP) if panel.targets or report.brief.weakest else LEFT
    _targets(slide, report, (LEFT, top, side - LEFT - _GAP, _BOTTOM - top))
    _outlook(slide, report, (side, top, LEFT + FULL - side, _BOTTOM - top))
    return slide


def _verdict(slide: Canvas, report: Report, top: float) -> None:
    panel, left = report.panel, float(LEFT)
    verdict = f"{panel.text('verdict.icon')} {panel.text('verdict.title')}"
    for text, hue in ((verdict, TONES[report.status]), (panel.text("risks.count"), TONES["not_proven"])):
        if text:
            box = (left, top, svg.text_width(text, 18) + 22, 30)
            slide.shape(box, rgb(COLOURS[hue], 0.18), radius=15)
            slide.text(text, box, 18, _DARK[hue], bold=True, align="center")
            left += box[2] + 8
    slide.text(panel.text("brief.standing"), (left + 2, top, LEFT + FULL - left, 30), 14, SOFT)


def _tile(slide: Canvas, box: Box, title: str, outline: str = RULE) -> Box:
    """Returns the room under its title."""
    slide.shape(box, outline=outline, radius=8)
    slide.text(title, (box[0] + 12, box[1] + 6, box[2] - 24, 17), 12, SOFT, bold=True)
    return box[0] + 12, box[1] + 24, box[2] - 24, box[3] - 30


def _figures(slide: Canvas, report: Report, top: float, height: float) -> float:
    slots = report.panel.figure_slots
    width = (FULL + _GAP) / len(slots) - _GAP
    for place, part in enumerate(map(report.panel.parts, slots)):
        x, y, wide, high = _tile(slide, (LEFT + place * (width + _GAP), top, width, height), part["label"])
        slide.figure(part["value"], shortened(part["unit"], 60), (x, y, wide, high - 15), int((high - 16) / 1.2))
        colour = {"better": _DARK["good"], "worse": _DARK["bad"]}.get(part["tone"], SOFT)
        slide.text(part["detail"], (x, y + high - 15, wide, 17), 13, colour, bold=bool(part["tone"]))
    return top + height


def _targets(slide: Canvas, report: Report, box: Box) -> None:
    """With the weakest classes or the slider under them, where there is room."""
    panel, weakest, (left, top, width, height) = report.panel, report.brief.weakest, box
    if slots := panel.target_slots:
        wanted = 30 + _ROW * len(slots)
        has_room = wanted <= height - 90 if weakest else panel.brief_moves and wanted <= height - 70
        x, y, wide, high = _tile(slide, (left, top, width, wanted if has_room else height), gettext("Targets"))
        key = gettext("new, with likely range") if panel.draws_today else gettext("value, with likely range")
        today = f"   ○ {gettext('today')}" if panel.draws_today else ""
        if panel.text("target0.marks"):
            slide.text(f"● {key}{today}", (x + wide / 3, top + 6, wide * 2 / 3, 17), 11, SOFT, align="right")
        row = min(high / len(slots), 1.3 * _ROW)
        for place, part in enumerate(map(panel.parts, slots)):
            _target(slide, part, (x, y + place * row, wide, row))
        top, height, weakest = top + wanted + _GAP, height - wanted - _GAP, weakest if has_room else ""
        if has_room and not weakest:
            _what_if(slide, report, _tile(slide, (left, top, width, height), report.brief.question))
    if weakest:
        rows = [(bar.name, bar.length, bar.value, "main") for bar in panel.bars]
        _bars(slide, rows, _tile(slide, (left, top, width, height), weakest))


def _target(slide: Canvas, part: dict[str, str], box: Box) -> None:
    x, y, wide, high = box
    name, about = (
        shortened(f"{part['name']} {part['shown']}{part['segment']}", 76),
        " · ".join(filter(None, [part["about"], part["caution"]])),
    )
    half = min(high / 2, 18)
    y, gauge = y + high / 2 - half, (x + 0.47 * wide, 0.35 * wide)
    slide.text(name, (x, y, 0.45 * wide, half + 2 if about else 2 * half), min(14, int(half * 0.8)), bold=True)
    slide.text(shortened(about, 110 if high > 40 else 60), (x, y + half, 0.45 * wide, high / 2), 11, SOFT, anchor="top")
    slide.text(part["bound"], (gauge[0], y, gauge[1], half), 11, align="center")
    slide.text(part["result"], (x + 0.85 * wide, y, 0.16 * wide, 2 * half), 14, _STANDINGS[part["standing"]], bold=True)
    marks, middle = Marks.of_slot(part["marks"]), y + 1.45 * half

    def stretch(start: float | None, end: float | None, thickness: float, paint: Any, least: float = 0.0) -> None:
        if start is not None and end is not None:
            length = max(gauge[1] * (end - start) / 100, least)
            slide.shape(
                (gauge[0] + gauge[1] * start / 100 - least / 2, middle - thickness / 2, length, thickness),
                paint,
                radius=3,
            )

    def dot(place: float | None, paint: str, outline: str) -> None:
        if place is not None:
            slide.shape((gauge[0] + gauge[1] * place / 100 - 5, middle - 5, 10, 10), rgb(paint), outline, is_round=True)

    if part["marks"]:
        stretch(0, 100, 7, rgb(RULE))
        stretch(marks.passes_from, marks.passes_to, 7, rgb(COLOURS["good"], 0.34))
    for end in {marks.passes_from, marks.passes_to} - {0, 100}:
        stretch(end, end, min(half, 15), rgb(INK), least=2)
    dot(marks.today, "#ffffff", SOFT)
    stretch(marks.low, marks.high, 4, rgb(COLOURS["main"]))
    dot(marks.value, COLOURS["main"], "#ffffff")


def _what_if(slide: Canvas, report: Report, box: Box) -> None:
    (x, y, wide, high), slider, ends = box, report.panel.slider, report.brief.ends
    assert slider is not None
    y += high / 2 - 10
    slide.shape((x, y - 3, wide, 6), rgb(RULE), radius=3)
    for start, end in slider.passing:
        slide.shape((x + wide * start - 3, y + 8, wide * (end - start) + 6, 4), rgb(COLOURS["good"]), radius=2)
    slide.shape((x + wide * slider.place(slider.start) - 7, y - 7, 14, 14), rgb(COLOURS["main"]), is_round=True)
    if ends:
        slide.text(f"← {ends[0]}", (x, y + 14, wide / 3, 15), 12, SOFT)
        slide.text(f"{ends[1]} →", (x + wide * 2 / 3, y + 14, wide / 3, 15), 12, SOFT, align="right")
    if slider.passing:
        slide.text(
            f"▬ {gettext('settings that pass')}",
            (x + wide / 3, y + 14, wide / 3, 15),
            12,
            _DARK["good"],
            align="center",
        )


def _bars(slide: Canvas, rows: Sequence[tuple[str, float, str, Any]], box: Box) -> None:
    x, y, wide, high = box
    row = min(high / len(rows), 24)
    for place, (name, length, value, colour) in enumerate(rows):
        top = y + place * row
        slide.text(shortened(name, 34), (x, top, 0.29 * wide, row), 12)
        bar = (x + 0.3 * wide, top + row / 2 - 4, max(0.0048 * wide * length, 2), 8)
        slide.shape(bar, rgb(COLOURS[colour]), radius=2)
        slide.text(value, (x + 0.79 * wide, top, 0.21 * wide, row), 12, align="right")


def _outlook(slide: Canvas, report: Report, box: Box) -> None:
    """What would change the verdict, over the risks."""
    panel, (left, top, width, height) = report.panel, box
    if step := panel.text("brief.next"):
        taken = 66 if len(step) < 70 else 80
        slide.text(
            step, _tile(slide, (left, top, width, taken), gettext("What would change the verdict")), 14, bold=True
        )
        top, height = top + taken + _GAP, height - taken - _GAP
    risks = [panel.parts(slot) for slot in panel.risk_slots if panel.text(slot)]
    outline = COLOURS["second"] if risks else RULE
    x, y, wide, high = _tile(slide, (left, top, width, height), gettext("What could go wrong"), outline)
    drawn = next(
        (n for n in range(min(len(risks), _MOST_RISKS_DRAWN), 0, -1) if 80 * n + 26 * (len(risks) - n) <= high), 0
    )
    for part in risks[:drawn]:
        own, other = map(float, part["lengths"].split())
        slide.text(part["short"], (x, y, wide, 32), 14, bold=True)
        slide.text(part["title"], (x, y + 32, wide, 14), 11, SOFT)
        rows = [(part["own"], own, part["value"], "bad"), (part["other"], other, part["against"], "muted")]
        _bars(slide, rows, (x, y + 46, wide, 30))
        y, high = y + 80, high - 80
    rest = [part["short"] for part in risks[drawn:]] if risks else [report.brief.no_risks]
    slide.text(rest, (x, y + 2, wide, high), 14, bold=bool(risks), anchor="top")
