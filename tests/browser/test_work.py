"""Work outlasts a reload, a dropped connection and a restart, and what is shown is what is applied."""

import socket
import threading
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests import driving, support
from tests.browser.test_live import BINARY, REGRESSION, assert_shows_binary, card, opened, typed
from tests.driving import click, hold_slider, upload


class Cable:
    """A relay to the test's own server, which can be pulled out."""

    def __init__(self, port):
        self.listener, self.port, self.ends, self.is_plugged = socket.create_server(("127.0.0.1", 0)), port, [], True
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                if not self.is_plugged:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self.port))
                self.ends += [near, far]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def pull(self):
        self.is_plugged = False
        for end in self.ends:
            with suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def cable(server):
    yield (made := Cable(server.port))
    made.pull()
    made.listener.close()


def marked(page):
    return page.locator("tr.mr-marked td").first


def test_a_reload_and_back_return_to_the_same_work_and_a_sample_discards_nothing(visit, server):
    page = opened(visit, server, "mine.csv", BINARY)
    driving.add_target(page, "90")
    typed(page).fill("0.41")
    page.get_by_role("link", name="Metric guide").click()
    expect(page.get_by_text("How it misleads").first).to_be_visible()
    page.go_back()
    expect(typed(page)).to_be_visible()
    expect(marked(page)).to_have_text(typed(page).input_value())
    value = typed(page).input_value()
    page.reload()
    expect(typed(page)).to_have_value(value)
    expect(page.locator('[data-slot="verdict.reason"]')).to_contain_text("at least 90%")
    page.goto(server.url)
    expect(page.get_by_text("Open now: mine.csv")).to_be_visible()
    click(page, "See it live on a sample")
    click(page, "Undo")
    expect(page.locator(".mr-page-title")).to_have_text("mine")
    expect(visit(f"{server.url}/classification").get_by_text("Or try a sample")).to_be_visible()


def test_a_drag_while_the_connection_is_down_is_what_gets_saved(visit, server, cable):
    BINARY.to_csv(server.folder / "drop.csv", index=False)
    page = visit(f"{cable.url}/classification")
    upload(page, server.folder / "drop.csv")
    expect(marked(page)).to_have_text("0.5")
    cable.pull()
    page.wait_for_timeout(500)
    hold_slider(page, 0.15)
    page.mouse.up()
    value, cable.is_plugged = typed(page).input_value(), True
    expect(marked(page)).to_have_text(value)
    click(page, "Save")
    click(page, "Save report")
    page.wait_for_url("**/reports?id=*")
    expect(page.get_by_text(f"Threshold {value}.")).to_be_visible()
    assert value != "0.5"


def test_a_finger_drags_the_slider(visit, server):
    page = opened(
        visit, server, "touch.csv", BINARY, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 900}
    )
    slider, screen = page.locator("input[type=range]"), page.context.new_cdp_session(page)
    slider.scroll_into_view_if_needed()
    box, start = slider.bounding_box(), slider.evaluate("e => e.value / e.max")
    for kind, share in (("touchStart", start), ("touchMove", 0.4), ("touchMove", 0.3), ("touchMove", 0.2)):
        point = {"x": box["x"] + 12 + (box["width"] - 24) * share, "y": box["y"] + box["height"] / 2}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(typed(page)).not_to_have_value("0.5")
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(marked(page)).not_to_have_text("0.5")
    expect(marked(page)).to_have_text(typed(page).input_value())
    assert_shows_binary(page)


def test_typed_values_are_applied_or_refused_beside_their_field(visit, server):
    page = opened(visit, server, "typed.csv", REGRESSION, path="regression")
    typed(page).fill("25,000")
    page.keyboard.press("Enter")
    expect(typed(page)).to_have_value("25000")
    page.get_by_role("button", name="Tolerance").click()
    page.get_by_label("Separate limit for too low").fill("10%")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Switch it to percent")
    expect(page.get_by_label("Separate limit for too low")).to_have_value("10%")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Targets").click()
    page.get_by_label("At least (%)", exact=True).fill("0.7")
    click(page, "Add target")
    click(page, "70%")
    page.get_by_label("Within tolerance at least 70%").fill("80")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Within tolerance at least 80%")).to_be_visible()
    expect(card(page, "within_tolerance")).to_have_text("100.0%")


def test_the_second_models_worst_rows_are_its_own(visit, server):
    page = opened(visit, server, "two.csv", BINARY.assign(b_score=BINARY["score"][::-1].to_numpy()))
    page.get_by_role("tab", name="Worst rows").click()
    expect(page.locator(".mr-lead:visible")).to_contain_text("the worst is in row")
    first = page.locator(".mr-lead:visible").inner_text()
    page.get_by_role("tab", name="Compare").click()
    page.get_by_role("combobox", name="In the live panel").click()
    page.get_by_role("option", name="b_score").click()
    expect(page.locator(".mr-page-detail")).to_contain_text("b_score")
    page.get_by_role("tab", name="Worst rows").click()
    expect(page.locator(".mr-lead:visible")).to_contain_text("the worst is in row")
    expect(page.locator(".mr-lead:visible")).not_to_have_text(first)


def test_a_half_filled_sign_off_outlasts_a_restart(visit, tmp_path):
    server = driving.Server(tmp_path)
    with server:
        server.run("evaluate", support.SAMPLES / "fraud.csv", "--save", "--title", "Ours")
        page = visit(f"{server.url}/reports")
        page.get_by_role("link", name="Ours").click()
        page.get_by_role("button", name="Sign off").click()
        page.get_by_text("Approve", exact=True).click()
        page.get_by_label("Your name").fill("Mina")
        page.get_by_label("Comment").click()
    with server:
        page.wait_for_timeout(3000)
        click(page, "Record")
        expect(page.locator(".mr-page-detail")).to_contain_text("Approved by Mina")


def test_each_of_two_tabs_reloads_to_its_own_work(visit, server):
    first = opened(visit, server, "first.csv", BINARY)
    second = first.context.new_page()
    second.goto(server.url)
    BINARY[:300].to_csv(server.folder / "second.csv", index=False)
    upload(second, server.folder / "second.csv")
    expect(second.locator(".mr-page-title")).to_have_text("second")
    first.bring_to_front()
    hold_slider(first, 0.2)
    first.mouse.up()
    expect(marked(first)).not_to_have_text("0.5")
    for page, title in ((first, "first"), (second, "second"), (second, "second"), (first, "first")):
        page.bring_to_front()
        page.reload()
        expect(page.locator(".mr-page-title")).to_have_text(title)
