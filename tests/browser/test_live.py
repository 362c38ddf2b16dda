"""The live panel, in the app and in an exported file."""

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from playwright.sync_api import expect
from sklearn import metrics as sk

from tests import driving, support
from tests.driving import click, hold_slider, upload

BINARY, REGRESSION = support.binary(2000), support.regression(5000)
# Where a marker is on screen, in data coordinates, judged only by the tick labels that Plotly drew.
READ_MARKER = """(box, selector) => {
  const scale = (axis, centre) => {
    const ticks = [...box.querySelectorAll(`.${axis}tick text`)].map((tick) => {
      const [x, y] = tick.getAttribute("transform").match(/-?[\\d.]+/g).map(Number);
      return [parseFloat(tick.textContent.replace("−", "-")), axis === "x" ? x : y];
    });
    const [[a, at], [b, bt]] = [ticks[0], ticks.at(-1)];
    return a + ((centre - at) * (b - a)) / (bt - at);
  };
  const [mark, svg] = [selector, ".main-svg"].map((name) => box.querySelector(name).getBoundingClientRect());
  const [x, y] = [mark.x + mark.width / 2 - svg.x, mark.y + mark.height / 2 - svg.y];
  return [scale("x", x), scale("y", y), scale("x", mark.right - svg.x)];
}"""


def card(page, key):
    return page.locator(f'[data-metric="{key}"] .mr-value')


def typed(page):
    return page.locator(".mr-slider .mr-typed")


def marker(page, chart, selector):
    return page.get_by_role("img", name=chart).first.evaluate(READ_MARKER, selector)


def opened(visit, server, name, frame, path="classification", **options):
    frame.to_csv(server.folder / name, index=False)
    page = visit(f"{server.url}/{path}", **options)
    upload(page, server.folder / name)
    page.locator("[data-drawn]").nth(1).wait_for()
    return page


def assert_shows_binary(page):
    flags, y = BINARY["score"] >= float(typed(page).input_value()), BINARY["actual"]
    recall, precision, fpr = sk.recall_score(y, flags), sk.precision_score(y, flags), flags[y == 0].mean()
    assert (card(page, "recall").inner_text(), card(page, "precision").inner_text()) == (
        f"{recall:.1%}",
        f"{precision:.1%}",
    )
    assert page.locator(".mr-cell b").all_inner_texts() == [
        f"{count:,}" for count in sk.confusion_matrix(y, flags).ravel()
    ]
    assert f"Flags {flags.sum():,} of 2,000" in page.locator('[data-slot="summary"]').inner_text()
    assert marker(page, "ROC curve", ".mr-dot")[:2] == pytest.approx([100 * fpr, 100 * recall], abs=1)
    assert marker(page, "Precision–recall curve", ".mr-dot")[:2] == pytest.approx(
        [100 * recall, 100 * precision], abs=1
    )


def test_a_deep_link_on_a_fresh_server_follows_a_drag_without_asking_the_server(visit, server):
    sent = []
    BINARY.to_csv(server.folder / "binary.csv", index=False)
    page = visit("about:blank")
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{server.url}/classification")
    upload(page, server.folder / "binary.csv")
    page.locator("[data-drawn]").nth(3).wait_for()
    assert page.get_by_role("tablist").first.bounding_box()["y"] < 900
    page.wait_for_timeout(500)
    sent.clear()
    hold_slider(page, 0.25)
    value = typed(page).input_value()
    assert value != "0.5"
    assert_shows_binary(page)
    assert sent == []
    page.mouse.up()
    expect(page.locator("tr.mr-marked td").first).to_have_text(value)


def test_typing_keys_resizing_zooming_and_a_page_switch(visit, server):
    page = opened(visit, server, "binary.csv", BINARY)
    typed(page).fill("0.31415")
    page.keyboard.press("Enter")
    expect(page.locator("tr.mr-marked td").first).to_have_text("0.31415")
    page.locator("[data-drawn]").nth(3).wait_for()
    assert_shows_binary(page)
    page.get_by_role("slider", name="Threshold").focus()
    page.wait_for_timeout(100)  # so that the panel catches up with the server while the key is waiting to settle
    page.keyboard.press("ArrowRight")
    expect(page.locator("tr.mr-marked td").first).to_have_text("0.32")
    page.get_by_role("link", name="Metric guide").click()
    expect(page.get_by_text("How it misleads").first).to_be_visible()
    page.get_by_role("link", name="Classification").click()
    expect(typed(page)).to_have_value("0.32")
    page.set_viewport_size({"width": 1100, "height": 1000})
    page.wait_for_timeout(800)
    assert_shows_binary(page)
    area = page.get_by_role("img", name="ROC curve").locator(".nsewdrag").bounding_box()
    page.mouse.move(area["x"] + 0.7 * area["width"], area["y"] + 0.5 * area["height"])
    page.mouse.down()
    page.mouse.move(area["x"] + 0.1 * area["width"], area["y"] + 2, steps=5)
    page.mouse.up()
    expect(page.get_by_role("img", name="ROC curve").locator(".xtick").last).not_to_have_text("100%")
    assert_shows_binary(page)


def test_tolerance_is_live_on_the_page_that_the_file_is_carried_to(visit, server):
    page = opened(visit, server, "regression.csv", REGRESSION, path="classification")
    assert page.url.endswith("/regression")
    hold_slider(page, 0.2)
    margin, errors = float(typed(page).input_value()), (REGRESSION["predicted"] - REGRESSION["actual"]).round(2).abs()
    assert card(page, "within_tolerance").inner_text() == f"{(errors <= margin).mean():.1%}"
    assert marker(page, "Errors", ".mr-area")[2] == pytest.approx(margin, abs=20)
    page.mouse.up()
    typed(page).fill("10%")
    page.keyboard.press("Enter")
    expect(card(page, "within_tolerance")).to_have_text(f"{(errors <= 0.1 * REGRESSION['actual']).mean():.1%}")
    page.get_by_text("More metrics").click()
    page.get_by_label("Features:").fill("2000")
    page.keyboard.press("Enter")
    expect(card(page, "adjusted_r2")).to_have_text(f"{1 - (1 - sk.r2_score(*REGRESSION.T.values)) * 4999 / 2999:.3f}")


def test_a_new_panel_from_the_server_interrupts_neither_a_drag_nor_typing(visit, server):
    page = opened(visit, server, "regression.csv", REGRESSION, path="regression")
    errors = (REGRESSION["predicted"] - REGRESSION["actual"]).round(2).abs()
    page.get_by_text("More metrics").click()
    page.get_by_label("Features:").fill("2000")
    hold_slider(page, 0.3)  # leaving the box sends its value
    held = typed(page).input_value()
    page.wait_for_timeout(1500)
    page.mouse.up()
    typed(page).fill("10%")
    page.wait_for_timeout(1500)
    assert card(page, "within_tolerance").inner_text() == f"{(errors <= float(held)).mean():.1%}"
    page.keyboard.press("Enter")
    expect(card(page, "within_tolerance")).to_have_text(f"{(errors <= 0.1 * REGRESSION['actual']).mean():.1%}")
    expect(card(page, "adjusted_r2")).not_to_have_text("—")


def test_the_verdict_moves_with_the_slider_and_a_suggestion_meets_it(visit, server):
    page = opened(visit, server, "binary.csv", BINARY)
    driving.add_target(page, "90")
    title = page.locator('[data-slot="verdict.title"]')
    expect(title).to_have_text("Not ready")
    expect(page.get_by_text("Green settings pass")).to_be_visible()
    top = page.locator("input[type=range]").bounding_box()["y"]
    hold_slider(page, 0.1)
    assert (title.inner_text(), page.locator("input[type=range]").bounding_box()["y"]) == ("Ready", top)
    page.mouse.move(1300, top + 10)
    page.mouse.up()
    page.get_by_role("button", name="Suggest a threshold").click()
    click(page, "Meet my targets")
    expect(title).to_have_text("Ready")


@pytest.mark.parametrize("sample", range(6))
def test_every_tab_of_every_sample_opens_and_fits_a_phone(visit, server, sample):
    page = visit(server.url)
    page.get_by_role("button", name="Open sample").nth(sample).click()
    page.locator(".mr-lead").wait_for()
    for tab in page.get_by_role("tab").all()[1:]:
        before = page.locator(".mr-lead:visible").inner_text()
        tab.click()
        expect(page.locator(".mr-lead:visible")).not_to_have_text(before)
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_timeout(500)
    assert page.locator(".mr-card, .mr-box, .mr-verdict").evaluate_all(
        "all => all.every(e => e.scrollWidth <= e.clientWidth + 1 && e.getBoundingClientRect().right <= 390)"
    )


def test_users_text_is_inert(visit, server):
    image = "![x](http://127.0.0.1:1/x.png) :red[y]"
    frame = pd.DataFrame(
        {
            f"actual {image}": np.where(BINARY["actual"], support.HOSTILE, "ok"),
            "score": BINARY["score"],
            image: ["<a href='x'>z</a>", image] * 1000,
        }
    )
    page = opened(visit, server, "__a__ $b$.csv", frame)
    expect(page.locator(".mr-page-title")).to_have_text("__a__ $b$")
    expect(page.locator('[data-metric="recall"]')).to_contain_text(support.HOSTILE)
    page.get_by_role("tab", name="Segments").click()
    expect(page.locator(".ytick", has_text="<a href='x'>z</a>")).to_be_visible()
    click(page, "Change")
    expect(page.get_by_role("dialog")).to_contain_text(f"actual {image}")
    assert page.locator("img[src*='x.png'], a[href='x']").count() == 0


def test_an_exported_file_is_live_offline_and_readable_without_scripts(visit, tmp_path):
    result = metrics.evaluate(BINARY, threshold=0.4, title=support.HOSTILE, output=tmp_path / "report.html")
    page = visit((tmp_path / "report.html").as_uri(), offline=True)
    page.locator("[data-drawn]").nth(1).wait_for()
    assert (page.locator("h1").inner_text(), typed(page).input_value()) == (support.HOSTILE, "0.4")
    hold_slider(page, 0.7)
    assert_shows_binary(page)
    page.mouse.up()
    typed(page).fill("0.612345")
    page.keyboard.press("Enter")
    assert typed(page).input_value() == "0.61"
    click(page, "Back to the saved 0.4")
    expect(page.get_by_text("What-if, not the saved")).to_be_hidden()
    plain = visit((tmp_path / "report.html").as_uri(), java_script_enabled=False)
    assert (
        card(plain, "recall").inner_text()
        == card(page, "recall").inner_text()
        == f"{result.metrics['recall'].value:.1%}"
    )
    expect(plain.locator(".mr-still").first).to_be_visible()
