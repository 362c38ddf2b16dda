"""From a messy file to an exported recommendation."""

import tomllib

import pandas as pd
import pypdf
from playwright.sync_api import expect

from tests import driving, support
from tests.driving import click, upload
from tests.judging.test_dependence import shared
from tests.judging.test_risks import year

FRAME = support.binary(300).assign(id=range(300))


def saved(server, name, content):
    (server.folder / name).write_text(content if isinstance(content, str) else content.to_csv(index=False))
    return server.folder / name


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def detail(page):
    return page.locator(".mr-page-detail")


def test_a_question_is_a_picker_and_the_answer_shows(visit, server):
    page = visit(f"{server.url}/classification")
    upload(page, saved(server, "long.csv", pd.concat([FRAME.assign(split="train"), FRAME[:100].assign(split="test")])))
    choose(page, "Your answer", "Only test")
    expect(detail(page)).to_contain_text("100 rows")
    expect(detail(page)).to_contain_text("where split=test")


def test_two_files_are_joined_and_the_skipped_rows_stay_in_view(visit, server):
    page = visit(server.url)
    upload(
        page,
        saved(server, "scores.csv", FRAME[["id", "score"]][:-4]),
        saved(server, "truth.csv", FRAME[["id", "actual"]]),
    )
    expect(detail(page)).to_contain_text("296 rows, 4 skipped")
    page.get_by_role("tab", name="Data").click()
    expect(page.get_by_role("group", name="Skipped rows")).to_contain_text("298, 299, 300, 301")


def test_a_join_on_the_wrong_column_offers_the_others(visit, server):
    page = visit(server.url)
    scores = FRAME[["id", "score"]].assign(id=FRAME["id"] + 5000, site=["a", "b"] * 150)
    upload(
        page, saved(server, "scores.csv", scores), saved(server, "truth.csv", FRAME[["id", "actual"]].assign(site="a"))
    )
    page.get_by_role("combobox", name="Your answer").click()
    expect(page.get_by_role("option")).to_have_text(["id", "site"])


def test_a_bad_file_or_setting_loses_nothing(visit, server):
    page = visit(f"{server.url}/classification")
    upload(page, saved(server, "good.csv", FRAME))
    page.locator(".mr-slider .mr-typed").fill("high")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not a number")
    expect(page.get_by_role("alert")).to_contain_text("still at 0.5")
    expect(page.locator(".mr-slider .mr-typed")).to_have_value("high")
    click(page, "Change")
    page.get_by_role("tab", name="Files").click()
    upload(page, saved(server, "bad.csv", "actual,predicted\n1.5,2\n2.5,3\n3.5,oops\n"))
    expect(page.get_by_role("alert")).to_contain_text('"predicted", row 4')
    click(page, "Back to the previous file")
    expect(detail(page)).to_contain_text("300 rows")


def test_the_guesses_can_be_changed(visit, server):
    page = visit(f"{server.url}/classification")
    upload(
        page,
        saved(server, "stars.csv", pd.DataFrame({"actual": [1, 2, 3, 4, 5] * 20, "predicted": [1, 2, 3, 5, 5] * 20})),
    )
    page.get_by_role("button", name="Targets").wait_for()
    driving.add_target(page, "60")
    choose(page, "Put one against the rest in the live panel", "5")
    expect(page.locator('[data-metric="precision"] .mr-value')).to_have_text("50.0%")
    click(page, "All classes")
    expect(detail(page)).to_contain_text("multiclass")
    expect(page.locator('[data-slot="verdict.title"]')).to_have_text("Ready")
    click(page, "Change")
    choose(page, "Task", "Regression")
    click(page, "Done")
    expect(page.locator('[data-metric="mae"] .mr-value')).to_have_text("0.200")


def test_roles_and_the_encoding_are_changed_over_a_preview(visit, server):
    page, frame = visit(f"{server.url}/regression"), support.regression(200)
    frame = frame.set_axis(["paid", "guess"], axis=1).assign(town="Łódź")
    (server.folder / "bare.csv").write_bytes(frame.to_csv(index=False).encode("cp1250"))
    upload(page, server.folder / "bare.csv")
    choose(page, "Garbled text", "Łódź (cp1250)")
    expect(page.locator(".mr-preview").last).to_contain_text("Łódź")
    choose(page, "Your answer", "None of these: add a file of actual values")
    expect(page.get_by_text("Add a file of actual values, to join on an id")).to_be_visible()
    click(page, "Change how it is read")
    click(page, "Done")
    expect(page.get_by_role("dialog")).to_have_count(0)
    choose(page, "Role of guess", "Prediction")
    expect(detail(page)).to_contain_text("actual: paid")
    click(page, "Change")
    choose(page, "Role of paid", "Prediction")
    expect(page.locator(".mr-has-role").nth(1)).to_be_visible()
    click(page, "Done")
    expect(detail(page)).to_contain_text("actual: guess")


def test_the_same_name_with_other_content_is_read_afresh(visit, server):
    page = visit(f"{server.url}/classification")
    upload(page, saved(server, "same.csv", support.from_counts(30, 10, 10, 50)))
    expect(page.locator('[data-metric="recall"] .mr-value')).to_have_text("75.0%")
    click(page, "Change")
    page.get_by_role("tab", name="Files").click()
    upload(page, saved(server, "same.csv", support.from_counts(20, 20, 10, 50)))
    expect(page.locator('[data-metric="recall"] .mr-value')).to_have_text("50.0%")


def test_costs_exports_and_settings(visit, server):
    page = visit(f"{server.url}/classification")
    upload(page, saved(server, "march.csv", support.from_counts(80, 20, 10, 890)))
    driving.add_target(page, "60")
    page.get_by_role("tab", name="Money").click()
    for label, cost in (("Cost of a miss", "100"), ("Cost of a false alarm", "50")):
        page.get_by_label(label).fill(cost)
        page.keyboard.press("Enter")
        expect(page.locator('[data-slot="money"]')).to_be_visible()
    expect(page.locator('[data-slot="money"]')).to_contain_text("Saves about $7,500")
    page.get_by_label("Positives in production (%)", exact=True).fill("1")
    page.keyboard.press("Enter")
    expect(page.locator('[data-metric="precision"]')).to_contain_text("At the production rate")
    page.get_by_label("Positives in production (%)", exact=True).fill("")
    page.keyboard.press("Enter")
    expect(page.locator('[data-metric="precision"]')).not_to_contain_text("At the production rate")
    click(page, "Export")
    page.get_by_label("Your recommendation").fill("Launch in March")
    click(page, "PDF")
    with page.expect_download() as download:
        click(page, "Download the .pdf file")
    assert "Launch in March" in pypdf.PdfReader(download.value.path()).pages[0].extract_text()
    expect(page.get_by_label("Your recommendation")).to_have_count(0)
    click(page, "Back")
    expect(page.get_by_label("Your recommendation")).to_have_value("Launch in March")
    page.get_by_role("tab", name="Settings file").click()
    with page.expect_download() as download:
        click(page, "Download settings")
    settings = download.value.path().read_text()
    assert tomllib.loads(settings)["targets"] == ["recall>=60%"]
    april = visit(f"{server.url}/classification")
    upload(
        april,
        saved(server, "april.csv", support.from_counts(30, 70, 10, 890)),
        saved(server, "modelready.toml", settings),
    )
    expect(april.locator('[data-slot="verdict.title"]')).to_have_text("Not ready")
    with april.expect_download() as download:
        april.get_by_role("link", name="Download CSV").first.click()
    assert download.value.path().read_text("utf-8-sig").startswith("Threshold,Precision")


def test_alike_rows_widen_the_ranges_until_the_analyst_overrules(visit, server):
    codes, frame = shared(40)
    page = visit(f"{server.url}/regression")
    upload(page, saved(server, "stores.csv", frame.assign(magasin=[f"M{code}" for code in codes])))
    expect(page.get_by_text("Rows with the same “magasin” are alike")).to_be_visible()
    page.get_by_role("button", name="widen the ranges").click()
    expect(page.get_by_text("independent along “magasin”")).to_be_visible()


def test_a_decline_stands_beside_the_verdict_unasked(visit, server):
    page = visit(f"{server.url}/classification")
    upload(page, saved(server, "year.csv", year(lambda day: 1.5 * (day >= 304))))
    expect(page.get_by_text("The model is getting worse").first).to_be_visible()
    expect(page.get_by_text("1 risk", exact=False).first).to_be_visible()
