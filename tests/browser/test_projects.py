"""One project through two months."""

from playwright.sync_api import expect

from tests import driving, support
from tests.browser.test_files import choose, detail, saved
from tests.browser.test_team import sign_off
from tests.driving import click, upload


def month(gap, seed):
    return support.binary(3000, gap=gap, seed=seed).assign(old_score=support.binary(3000, gap=0.8, seed=seed)["score"])


def test_evaluate_save_sign_off_evaluate_new_data_and_see_what_changed(visit, server):
    page = visit(f"{server.url}/classification")
    upload(page, saved(server, "September.csv", month(2.5, 1)))
    page.get_by_role("button", name="Targets").click()
    choose(page, "In use today", "old_score (suggested)")
    expect(page.locator('[data-metric="recall"]')).to_contain_text("points against today")
    choose(page, "Judged", "Better than today")
    page.get_by_label("By (points)").fill("15")
    click(page, "Add target")
    expect(page.locator('[data-slot="verdict.title"]')).to_have_text("Ready")
    page.keyboard.press("Escape")
    driving.hold_slider(page, 0.9)
    expect(page.locator('[data-slot="verdict.title"]')).to_have_text("Not ready")
    page.mouse.up()
    expect(page.locator("tr.mr-marked td").first).not_to_have_text("0.5")
    click(page, "Undo")
    expect(page.locator(".mr-slider .mr-typed")).to_have_value("0.5")
    click(page, "Save")
    page.get_by_role("combobox", name="Project").fill("Churn")
    page.keyboard.press("Enter")
    page.get_by_label("Author").fill("Ana")
    click(page, "Save report")
    sign_off(page, "Mina")
    expect(detail(page)).to_contain_text("Approved by Mina")
    first = page.url
    click(page, "Evaluate new data")
    expect(page.get_by_text("with the settings of “September”")).to_be_visible()
    upload(page, saved(server, "October.csv", month(1.0, 2)))
    expect(page.locator('[data-slot="verdict.title"]')).to_have_text("Not ready")
    click(page, "Save")
    expect(page.get_by_label("Author")).to_have_value("Ana")
    click(page, "Save report")
    expect(page.get_by_role("tab", name="Since the last version")).to_be_visible()
    page.get_by_role("link", name="Reports").click()
    expect(page.get_by_text("Awaiting a decision")).to_be_visible()
    expect(page.locator(".mr-list")).to_contain_text("Worse than the last version")
    page.get_by_role("link", name="2 versions").click()
    expect(page.locator(".mr-lead").first).to_contain_text("Worse than the last version, by more than chance: recall")
    expect(page.get_by_role("img", name="Recall by version")).to_be_visible()
    page.goto(first)
    expect(page.get_by_role("alert")).to_contain_text("Superseded by a version")


def test_search_finds_the_version_and_archived_ones_stay_in_reach(visit, server):
    for title in ("Spring", "Summer"):
        server.run("evaluate", support.SAMPLES / "fraud.csv", "--save", "--title", title, "--project", "Card fraud")
    page = visit(f"{server.url}/reports")
    page.get_by_placeholder("Search").fill("spring")
    page.keyboard.press("Enter")
    expect(page.locator(".mr-list li")).to_contain_text(["Spring"])
    page.get_by_role("link", name="2 versions").click()
    expect(page.locator(".mr-list .mr-title")).to_have_text(["Summer", "Spring"])
    page.get_by_role("link", name="Summer", exact=True).click()
    click(page, "Manage")
    page.get_by_label("Title", exact=True).fill("High summer")
    click(page, "Rename or move")
    expect(page.locator(".mr-page-title")).to_have_text("High summer")
    click(page, "Manage")
    click(page, "Archive")
    expect(detail(page)).to_contain_text("Archived")
    page.goto(f"{server.url}/reports?project=card+FRAUD")
    expect(page.locator(".mr-list li")).to_contain_text(["Archived", "Superseded by an archived version"])
