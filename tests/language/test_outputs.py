"""Reports, exports and errors in another language."""

import gzip
import html
import io
import json
import re
import zipfile

import pypdf
import pytest
import typst
from modelready import metrics
from modelready.metrics import export, language
from modelready.metrics.cli import main
from modelready.metrics.export import glyphs
from modelready.metrics.library import Library
from modelready.metrics.report import guide, snapshot
from modelready.metrics.report.model import Report
from modelready.metrics.report.wording import Wording
from modelready.metrics.tasks.catalogue import TASKS

from tests import support
from tests.language import pseudo

MONEY = {"monthly_cases": 50_000, "currency": "₩", "by": "라인"}
CASES = {
    "binary": MONEY
    | {"baseline": "기존_예측확률", "goal": "precision>=50%", "cost_miss": 90_000, "rate": 0.1}
    | {"targets": ["recall>=baseline+2%", "fpr gap<=5% across 라인", "precision>=30% in every 라인"]},
    "regression": MONEY | {"baseline": "기존_예측값", "cost_low": 30, "targets": ["mae<=400"], "level": 0.9},
    "multiclass": {"targets": ["recall>=60% in every class", "automated>=50%"]},
    "multilabel": {"targets": ["micro_f1>=0.5"]},
}


@pytest.fixture(scope="module")
def pseudo_folder(tmp_path_factory):
    pseudo.write(folder := tmp_path_factory.mktemp("locales"))
    return folder


@pytest.fixture
def pseudo_language(pseudo_folder, monkeypatch):
    monkeypatch.setattr(language, "FOLDER", pseudo_folder)
    language.available.cache_clear()
    yield
    language.available.cache_clear()


def evaluated(task, **options):
    return metrics.evaluate(getattr(pseudo, task)(), **CASES[task] | {"title": "시험"} | options)


def text_of(content, kind):
    if kind == "pdf":
        return " ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages)
    if kind == "pptx":
        parts = zipfile.ZipFile(io.BytesIO(content))
        names = (name for name in parts.namelist() if re.search(r"/(slide|notesSlide|chart)\d+\.xml$", name))
        return html.unescape(
            " ".join(t for n in names for t in re.findall(r"<(?:a:t|c:v)>([^<]*)", parts.read(n).decode()))
        )
    page = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", content.decode())
    said = re.findall(r' (?:title|aria-label|data-longest)="([^"]*)"', page)
    return html.unescape(" ".join([re.sub(r"<[^>]*>", " ", page), *said]))


@pytest.mark.parametrize("task", CASES)
def test_no_text_of_a_report_bypasses_the_catalogue(task, pseudo_language):
    evaluation = evaluated(task).evaluation
    snapshot.build(evaluation, {})  # nothing that is kept from this may be in English
    with language.using(pseudo.CODE):
        result = metrics.Result(evaluation, title="시험")
        explained = [cell for row in guide.blocks(TASKS[task])[1].rows for cell in row[1:]]
    for section in result.report.sections:  # the settings are listed as they are typed
        section.blocks = [block for block in section.blocks if getattr(block, "key", "") != "settings"]
    texts = {kind: text_of(export.render(result.report, kind), kind) for kind in export.FORMATS}
    moving = (
        texts
        for name, texts in result.report.panel.slots.items()
        if not re.search(r"status|standing$|tone|caution|is_", name)
    )
    texts |= {
        "terminal": result.summary(lambda option: "…", details=True),
        "guide": " ".join(explained),
        "slider": " ".join(map(" ".join, moving)),
    }
    assert {kind: found for kind, text in texts.items() if (found := pseudo.english_in(text, "data", "frame"))} == {}


def leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}/{key}")
    elif not re.search(r"/(text|reason|note|rule|notes/\d+|cautions/\d+)$", path):
        yield path, value


@pytest.mark.parametrize("task", CASES)
def test_keys_codes_and_figures_are_the_same_in_korean(task):
    english, korean = evaluated(task), evaluated(task, language="ko")
    assert dict(leaves(korean.to_dict())) == dict(leaves(english.to_dict()))
    for name in (f"{key}.value" for key in english.metrics if key != "saving"):
        assert korean.report.panel.slots[name] == english.report.panel.slots[name]


def test_a_weak_line_is_named_in_korean():
    assert (
        "라인 ‘1라인’에서 성능이 뚜렷이 낮습니다"
        in metrics.evaluate(pseudo.binary(), by="라인", language="ko").summary()
    )


@pytest.mark.parametrize(
    ("amount", "currency", "korean", "english"),
    [
        (68_912_345, "₩", "6,890만\u00a0원", "₩68,900,000"),
        (-123_456_789, "원", "−1.23억\u00a0원", "−123,000,000 원"),
        (2204, "KRW", "2,200원", "2,200 KRW"),
        (68_912, "$", "$68,900", "$68,900"),
    ],
)
def test_won_are_counted_in_man_and_eok(amount, currency, korean, english):
    with language.using("ko"):
        assert Wording(currency=currency).money(amount) == korean
        assert Wording(currency="₩").price(1_234_567) == "1,234,567원"
        assert language.utc_day("2026-03-07T10:00") == "2026년 3월 7일 UTC"
    assert Wording(currency=currency).money(amount) == english


@pytest.mark.parametrize("saved_in", ["en", "ko"])
def test_a_saved_report_opens_in_either_language_and_keeps_what_was_typed(saved_in):
    report_id = evaluated("binary", language=saved_in, recommendation="Go 진행").save()
    for code, verdict in (("en", "Not ready"), ("ko", "기준 미달")):
        with language.using(code), Library.open() as library:
            report, fresh = library.report(report_id), evaluated("binary", language=code).report
            assert library.localised(library.entry(report_id)).key_figure == fresh.key_figure
        assert (report.panel.slots, report.panel.text("verdict.title")) == (fresh.panel.slots, verdict)
        assert (report.title, report.recommendation) == ("시험", "Go 진행")


def test_a_report_of_format_1_stays_in_english():
    saved = gzip.decompress((support.ROOT / "tests/fixtures/report-v1.json.gz").read_bytes())
    with language.using("ko"):
        assert not re.search("[가-힣]", export.render(Report.from_json(saved).localised(), "md").decode())


def test_a_korean_pdf_needs_no_font_on_the_machine_and_slides_name_one(monkeypatch):
    bundled = typst.Fonts(include_system_fonts=False, font_paths=[str(glyphs.noto_cjk_sans_otc.FONT_PATH.parent)])
    monkeypatch.setattr(glyphs, "fonts", lambda: bundled)
    report = evaluated("binary", language="ko").report
    assert "리스크" in text_of(export.render(report, "pdf"), "pdf")
    theme = zipfile.ZipFile(io.BytesIO(export.render(report, "pptx"))).read("ppt/theme/theme1.xml")
    assert b'<a:ea typeface="Malgun Gothic"/>' in theme


def test_the_command_line_and_its_errors(tmp_path, capsys):
    pseudo.binary().to_csv(path := tmp_path / "a.csv", index=False)
    (config := tmp_path / "a.toml").write_text('language = "ko"')
    assert main(["evaluate", str(path), "--config", str(config), "--json"]) == 0
    assert "목표를 설정해 주세요" in json.loads(capsys.readouterr().out)["verdict"]["reason"]
    assert main(["evaluate", str(path), "--language", "ko", "--threshold", "x"]) == 2
    assert '--threshold 항목의 "x" 값은 숫자가 아닙니다' in capsys.readouterr().err
    assert main(["evaluate", str(path), "--language", "xx"]) == 2 and "en, ko" in capsys.readouterr().err
    with pytest.raises(metrics.InputError, match="열은 없습니다"):
        metrics.evaluate(path, language="ko", actual="x")
