"""The brief, as a manager meets it."""

import json
import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import driving, support
from tests.driving import click

FRAUD = "/reports?id=sample-fraud-2"


def opened(visit, server, path=FRAUD, **options):
    page = visit(server.url + path, **options)
    page.locator("#root [data-brief]").wait_for()
    if "present" not in path:
        page.locator("[data-drawn]").first.wait_for()
    return page


def test_the_brief_is_whole_on_the_first_screen_short_and_live(visit, server):
    page = opened(visit, server)
    box, text = page.locator(".mr-columns").bounding_box(), page.locator("[data-brief]").inner_text()
    text += " ".join(page.locator(".mr-page-title, .mr-page-detail").all_inner_texts())
    assert box["y"] + box["height"] <= 900
    assert len(re.findall(r"\w[\w,.'’-]*", text)) <= 150 and len(re.findall(r"\d[\d,.-]*", text)) <= 30
    slider, passes = (page.locator(name).bounding_box() for name in ("input[type=range]", ".mr-passes"))
    assert passes["width"] >= 8 and passes["y"] >= slider["y"] + slider["height"] / 2 + 12  # under the thumb
    dot = page.locator(".mr-marks .mr-value-dot").first.bounding_box()["x"]
    driving.hold_slider(page, 0.6)
    expect(page.locator("[data-brief]")).to_contain_text(
        re.compile("Not ready.*down from 54 today.*lost a month", re.S)
    )
    expect(page.get_by_text("It would pass at a threshold of 0.1.")).to_be_visible()
    assert page.locator(".mr-marks .mr-value-dot").first.bounding_box()["x"] < dot - 50
    assert page.locator("input[type=range]").bounding_box() == slider


def test_a_link_shows_the_verdict_before_the_app_has_loaded(visit, server):
    opened(visit, server)  # adds the samples
    page = visit("about:blank")
    page.route("**/static/**", lambda route: route.abort())
    page.goto(server.url + FRAUD)
    expect(page.locator("[data-brief]")).to_contain_text("Catches 72 of every 100")
    assert opened(visit, server).locator("[data-brief]").count() == 1
    expect(visit(f"{server.url}/reports?id=gone").get_by_role("alert")).to_contain_text("no such report")


@pytest.mark.parametrize("is_exported", [False, True])
def test_presenting_fills_the_screen_steps_with_arrows_and_hides_no_warning(visit, server, is_exported):
    page = opened(visit, server)
    if is_exported:
        server.run("reports", "write", "sample-fraud-2", server.folder / "fraud.html")
        page = visit((server.folder / "fraud.html").as_uri())
    click(page, "Present")
    expect(page.get_by_role("button", name="Leave")).to_be_visible()
    assert page.evaluate("Boolean(document.fullscreenElement)")
    expect(page.locator('[data-metric="recall"]')).to_be_hidden()
    driving.hold_slider(page, 0.3)
    page.mouse.up()
    click(page, "Back to the saved 0.1")
    page.locator("h1").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator('[data-metric="accuracy"]').get_by_text("No better than always naming")).to_be_visible()
    expect(page.locator("input[type=range]")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Present")).to_be_visible()
    page.wait_for_function("() => !document.fullscreenElement")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_the_first_two_steps_fit_a_projector(visit, server, width, height):
    page = opened(visit, server, f"{FRAUD}&view=present", viewport={"width": width, "height": height})
    for name in (".mr-columns", ".mr-live .mr-plots"):
        box = page.locator(name).bounding_box()
        assert box["y"] + box["height"] <= page.get_by_role("button", name="Leave").bounding_box()["y"]
        page.keyboard.press("ArrowRight")


def test_a_long_recommendation_and_an_objection_fit_a_projector(visit, server):
    support.binary(3000).assign(shop=np.arange(3000) % 3).to_csv(server.folder / "long.csv", index=False)
    advice = "Launch on the web first.\nKeep the manual checks.\nReview in May."
    options = ("--target", "recall>=99%", "--target", "precision>=99%", "--recommendation", advice, "--save")
    server.run("evaluate", server.folder / "long.csv", *options)
    [entry] = [e for e in json.loads(server.run("reports", "list", "--json")) if e["title"] == "long"]
    page = opened(visit, server, f"/reports?id={entry['id']}", viewport={"width": 1280, "height": 640})
    click(page, "Sign off")
    page.get_by_label("Your name").fill("Bo")
    page.get_by_text("Approve", exact=True).click()
    click(page, "Record")
    expect(page.get_by_text("Say in the comment why you approve it.")).to_be_visible()
    page.get_by_text("Reject", exact=True).click()
    page.get_by_label("Comment").fill("Too many misses")
    click(page, "Record")
    expect(page.get_by_text("not verified): “Too many misses”")).to_be_visible()
    click(page, "Present")
    leave = page.get_by_role("button", name="Leave").bounding_box()
    box = page.locator(".mr-columns").bounding_box()
    assert box["y"] + box["height"] <= leave["y"]


def test_home_shows_a_brief_and_the_analyst_previews_one_while_writing(visit, server):
    page = visit(server.url)
    expect(page.locator("[data-brief]")).to_contain_text("$68,900")
    click(page, "See it live on a sample")
    expect(page.locator(".mr-page-title")).to_have_text("Card fraud, new model")
    expect(page.locator(".mr-aims .mr-marks")).to_have_count(2)
    click(page, "Save")
    page.get_by_label("Your recommendation").fill("Launch in <b>May</b>")
    expect(page.get_by_role("dialog").locator("[data-brief]")).to_contain_text("Recommended: Launch in <b>May</b>")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(("sample", "width"), [("fraud-2", 1440), ("delivery-1", 390), ("digits-1", 1440)])
def test_nothing_is_clipped_and_axe_finds_nothing_serious(visit, server, sample, width, scheme):
    size = {"width": width, "height": 900}
    page = opened(visit, server, f"/reports?id=sample-{sample}", viewport=size, color_scheme=scheme)
    assert page.locator("[data-brief], .mr-tile").evaluate_all(
        "all => all.every(e => e.scrollWidth <= e.clientWidth + 1)"
    )
    found = Axe().run(page).response["violations"]
    grave = {v["id"]: [n["html"][:150] for n in v["nodes"]] for v in found if v["impact"] in ("serious", "critical")}
    assert grave == {}
