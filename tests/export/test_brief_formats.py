"""What each export makes of the brief."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pptx
import pypdf
import pytest
from modelready import metrics
from modelready.metrics import export
from modelready.metrics.cli import main
from modelready.metrics.report.model import SignOff

from tests import support
from tests.export.test_formats import squeezed, text_of, text_on
from tests.judging.test_risks import year


@pytest.fixture(scope="module")
def crowded():
    frame = year(lambda day: 1.0 * (day > 270), weak=0.6, rows=4000)
    targets = [f"{key}>={bound}%" for key in ("recall", "precision", "accuracy", "npv") for bound in (1, 2, 3, 4, 99.9)]
    options = {"baseline": "old", "by": "plan", "cost_miss": 9, "cost_false_alarm": 1, "targets": targets}
    frame["old"] = frame["score"].sample(frac=1, random_state=0).to_numpy()
    return metrics.evaluate(frame, recommendation="First line\nSecond line", **options).report


def pages(report, sign_offs=()):
    return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(export.render(report, "pdf", sign_offs))).pages]


def test_the_pdf_keeps_tests_and_formulas_for_its_appendix(crowded):
    first, *rest = map(squeezed, pages(crowded))
    body, appendix = "".join(rest).split("Appendix")
    assert "Whatcouldgowrong" in first and rest[0].startswith("Theevidence")
    for technical in ("McNemar", "allowingforallpairs", "TP/(TP+FN)", "SHA-256"):
        assert technical in appendix and technical not in first + body


def test_the_pdf_has_no_undefined_row():
    text = "".join(pages(metrics.evaluate(support.binary().round().rename(columns={"score": "predicted"})).report))
    assert "Recall" in text and "Log loss —" not in text and "ROC AUC —" not in text


def test_a_character_that_no_font_has_does_not_block_the_pdf():
    frame = support.binary().assign(site=["ok \U0001fae0", "not \U0001fae8\ufe0f"] * 200)
    signed = [SignOff("approved", "Zoë", False, "\uf0b7 fine \U000e0041", "2026-01-05")]
    text = squeezed("".join(pages(metrics.evaluate(frame, by="site").report, signed)))
    assert "ok[meltingface]" in text and "•fine" in text


def test_the_deck_is_short_and_its_first_slide_is_the_whole_decision(crowded):
    deck = pptx.Presentation(io.BytesIO(export.render(crowded, "pptx")))
    first, panel = text_on(deck.slides[0]), crowded.panel
    assert len(deck.slides) == 6 and all(len(slide.shapes.title.text) <= 40 for slide in deck.slides)
    assert all(
        panel.text(slot) in first for slot in ("verdict.title", "brief.headline", "figure0.value", "risk0.short")
    )
    assert first.count("at least") == 20
    fingerprint = crowded.sources[0].sha256
    assert fingerprint in deck.slides[0].notes_slide.notes_text_frame.text
    assert not any(fingerprint in text_on(slide) for slide in deck.slides)
    assert deck.core_properties.created.isoformat()[:10] == crowded.created[:10]


def test_slides_keep_line_breaks_ranges_negative_bars_and_the_precision_line():
    frame = support.regression().assign(site=["a", "b"] * 200)
    frame["predicted"] -= 300 * (frame["site"] == "a")
    result = metrics.evaluate(frame, by="site", metric="mean_error", recommendation="One\nTwo")
    content = export.render(result.report, "pptx")
    assert "One\vTwo" in text_on(pptx.Presentation(io.BytesIO(content)).slides[0])
    deck = zipfile.ZipFile(io.BytesIO(content))
    [bars] = [text for name in deck.namelist() if "chart" in name and "errBars" in (text := str(deck.read(name)))]
    worst = result.to_dict()["segments"][0]["metrics"]["mean_error"]
    assert bars.count('<c:invertIfNegative val="0"/>') == 3
    reaches = [float(size) for size in re.findall("<c:v>(.*?)</c:v>", bars.split("c:plus>")[1])]
    assert reaches[-1] == pytest.approx(worst["high"] - worst["value"], rel=1e-4)
    slides = pptx.Presentation(io.BytesIO(export.render(metrics.evaluate(support.binary()).report, "pptx"))).slides
    precision, *others = next(shape for shape in slides[2].shapes if shape.has_chart).chart.plots[0].series
    assert precision.name == "Precision" and len(precision.values) >= max(len(series.values) for series in others)


def test_slides_say_how_many_classes_they_leave_out():
    actual = np.arange(3000) % 60
    frame = pd.DataFrame({"actual": actual, "predicted": np.where(np.arange(3000) % 7, actual, 0)}).map("c{}".format)
    text = text_of("pptx", export.render(metrics.evaluate(frame).report, "pptx"))
    assert "weakest of 60 classes" in text and "more rows, in the HTML and PDF reports" in text


def test_markdown_fits_thirty_lines_and_cuts_no_target(crowded):
    text = export.render(crowded, "md", [SignOff("rejected", "@ana [x](y)", False, "", "2026-01-05")]).decode()
    assert len(text.splitlines()) <= 30 and all(target in text for target in crowded.panel.targets)
    assert text.index("Not met") < text.index("✓ Met") and "@ana" not in text and "[x](y)" not in text


def test_the_terminal_fits_one_screen_unless_asked(capsys):
    command = ["evaluate", str(support.SAMPLES / "fraud.csv"), "--threshold", "0.1", "--target", "recall>=65%"]
    main(command)
    short = capsys.readouterr().out
    main([*command, "--details"])
    assert len(short.splitlines()) <= 30 and "Risk: " in short and "Log loss" not in short
    assert "Log loss" in capsys.readouterr().out
