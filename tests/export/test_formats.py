import csv
import html
import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pptx
import pypdf
import pytest
import typst
from modelready import metrics
from modelready.metrics import export
from modelready.metrics.export import figures, files, glyphs, tables, views
from modelready.metrics.report import panel
from modelready.metrics.report.model import Chart, Report, SignOff, TableBlock

from tests import support
from tests.support import HOSTILE


def hostile_binary():
    frame = support.binary()
    return frame.assign(actual=np.where(frame["actual"], HOSTILE, "ok"), site=[HOSTILE, "=1+1"] * 200)


KINDS = {
    "binary": (hostile_binary(), {"by": "site", "targets": ["recall>=0.7"], "cost_miss": 9, "cost_false_alarm": 1}),
    "multiclass": (support.multiclass(classes=("a", "b", HOSTILE)), {}),
    "regression": (
        support.regression(4000).assign(date=np.datetime64("2026-01-01") + np.arange(4000) // 20),
        {"tolerance": 300, "unit": "=1+1"},
    ),
    "comparison": (
        support.binary().assign(**{HOSTILE: support.binary(gap=1)["score"]}),
        {"predicted": ["score", HOSTILE]},
    ),
    "labels": (support.binary().round().rename(columns={"score": "predicted"}), {}),
}


def visible(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"(?s)<(script|style).*?</\1>", "", markup)))


def text_of(kind, content):
    if kind == "html":
        return visible(content.decode())
    if kind == "pdf":
        return "".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages)
    if kind == "md":
        return re.sub(r"\\(.)", r"\1", content.decode())
    slides = pptx.Presentation(io.BytesIO(content)).slides
    notes = [slide.notes_slide.notes_text_frame.text for slide in slides if slide.has_notes_slide]
    return "".join([*map(text_on, slides), *notes])


def text_on(slide):
    cells = [cell for shape in slide.shapes if shape.has_table for row in shape.table.rows for cell in row.cells]
    return "".join(item.text_frame.text for item in [*(s for s in slide.shapes if s.has_text_frame), *cells])


def squeezed(text):
    return re.sub(r"\s", "", text)


@pytest.mark.parametrize("kind", export.FORMATS)
@pytest.mark.parametrize("task", KINDS)
def test_every_format_shows_the_pages_figures_and_keeps_text_literal(task, kind):
    frame, options = KINDS[task]
    result = metrics.evaluate(frame, title=HOSTILE, recommendation="Café advice", **options)
    on_page = panel.build(result.evaluation, with_brief=True)
    content = export.render(result.report, kind, [SignOff("approved", "Zoë", False, "Fine by me", "2026-01-05")])
    text = squeezed(text_of(kind, content))
    expected = [HOSTILE, "Café advice", "Zoë (typed name, not verified)", result.report.created[:10]]
    expected += [on_page.text(slot) for slot in ("verdict.title", "brief.headline", "figure0.value", "brief.next")]
    if kind != "md":
        expected += [on_page.text(slot) for slot in ("verdict.reason", "summary", "money", "tp.count")]
        cards = [on_page.parts(card.key) for card in on_page.cards if card.headline]
        expected += [card[part] for card in cards if card["range"] for part in ("value", "range")]
        expected += [result.report.sources[0].sha256, *(section.finding for section in result.report.sections)]
    assert [item for item in expected if squeezed(item) not in text] == []
    if kind in ("html", "md"):
        assert b"<b>x</b>" not in content
    if kind == "pptx":
        deck = zipfile.ZipFile(io.BytesIO(content))
        books = [zipfile.ZipFile(io.BytesIO(deck.read(name))) for name in deck.namelist() if name.endswith(".xlsx")]
        assert bool(books) == (task != "labels") and not any(name.startswith("ppt/media") for name in deck.namelist())
        assert not any(b"<f>" in book.read("xl/worksheets/sheet1.xml") for book in books)


@pytest.mark.parametrize("task", KINDS)
def test_charts_are_valid_plotly_with_inert_labels(task):
    report = metrics.evaluate(KINDS[task][0], **KINDS[task][1]).report
    blocks = [*report.panel.charts, *(block for section in report.sections for block in section.blocks)]
    drawn = [go.Figure(figures.figure(block)).to_dict() for block in blocks if isinstance(block, Chart)]
    assert all(
        "<" not in str(figure["data"]) + str(figure["layout"]["xaxis"]) + str(figure["layout"]["yaxis"])
        for figure in drawn
    )
    assert "<b>x</b>" not in json.loads(views.of_saved(report))["html"]


def test_html_stays_small_with_many_rows_segments_and_days():
    frame = support.regression(300_000).assign(
        site=np.arange(300_000) % 60, date=np.datetime64("2025-01-01") + np.arange(300_000) % 730
    )
    frame["site"] = "site " + frame["site"].astype(str)
    report = metrics.evaluate(
        frame, period="day", tolerance=300, targets=["within_tolerance>=0.5 in every site"]
    ).report
    assert len(export.render(report, "html")) < 6_000_000


def test_page_one_stands_alone_even_when_crowded():
    frame, options = KINDS["binary"]
    report = metrics.evaluate(frame, recommendation="Many words. " * 200 + "THE END", **options).report
    first = pypdf.PdfReader(io.BytesIO(export.render(report, "pdf"))).pages[0]
    assert all(
        squeezed(part) in squeezed(first.extract_text()) for part in ("at least 70%", "What could go wrong", "THE END")
    )
    assert not first.images


def test_a_script_without_a_font_is_refused_with_what_to_install(monkeypatch):
    monkeypatch.setattr(glyphs, "fonts", lambda: typst.Fonts(include_system_fonts=False))
    plain = metrics.evaluate(hostile_binary(), title="Café", targets=["recall>=0.1", "f1>=0.99"])
    assert export.render(plain.report, "pdf")
    with pytest.raises(metrics.InputError, match="fonts-noto-core"):
        export.render(metrics.evaluate(support.binary(), title="การฉ้อโกง").report, "pdf")


def test_no_csv_cell_can_run_as_a_formula():
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =x", "\t=x", "a;=x", "−3.5", "-1,200", "plain"]
    [_, row] = csv.reader(
        io.StringIO(tables.to_csv(TableBlock("", "", ["=h"] * len(cells), [cells])).decode("utf-8-sig"))
    )
    assert row == ["'=1+1", "'+A1", "'-2+3", "'@SUM(A1)", "' =x", "'\t'=x", "a;'=x", "-3.5", "-1,200", "plain"]


def test_a_downloaded_table_holds_numbers_in_full():
    frame = support.binary(700).assign(site=["a", "b"] * 350)
    result = metrics.evaluate(frame, by="site", cost_miss=17.25, cost_review=1234)
    report, expected = Report.from_json(result.report.to_json()), result.to_dict()
    blocks = {
        block.key: block for section in report.sections for block in section.blocks if isinstance(block, TableBlock)
    }
    segments, figures = (
        pd.read_csv(io.BytesIO(tables.to_csv(t))) for t in (blocks["segments"], tables.figures(report))
    )
    worst = expected["segments"][0]["metrics"]["recall"]
    assert segments.iloc[0, 2:5].tolist() == pytest.approx([worst[end] for end in ("value", "low", "high")], rel=1e-14)
    assert figures.set_index("Metric").loc["Precision", "Value"] == pytest.approx(
        result.metrics["precision"].value, rel=1e-14
    )
    assert "A miss costs $17.25, a false alarm $0, and reviewing any flag $1,234." in str(report)


def test_writing_is_atomic_and_spares_the_input(tmp_path):
    source = tmp_path / "data.html"
    support.binary().to_csv(source, index=False)
    (tmp_path / "link.html").symlink_to(source)
    before = source.read_bytes()
    for name in ("data.html", "link.html"):
        with pytest.raises(metrics.InputError, match="input"):
            metrics.evaluate(source, output=tmp_path / name)

    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    with pytest.raises(metrics.InputError, match="No space"):
        files.write(source, failing())
    assert source.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data.html", "link.html"]


def test_a_result_displays_itself_in_a_notebook():
    frame = re.fullmatch(
        r'<iframe [^>]*srcdoc="([^"]*)"[^>]*></iframe>', metrics.evaluate(support.binary())._repr_html_()
    )
    assert "data-brief" in frame[1] and 'type="range"' in html.unescape(frame[1]) and len(frame[0]) < 500_000
