"""The page, in headless Chromium on the same machine as the server."""

import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from modelready import metrics
from modelready.metrics.library import Library, database, store
from msgspec.structs import replace
from playwright.sync_api import Browser, Page, sync_playwright

from tests import driving

from . import inputs, light_clients
from .light_clients import Visitor

# Milliseconds from the last click, key, release or finished upload to the frame in which `done` first holds.
_WATCH = """
for (const kind of ["pointerup", "keydown"]) addEventListener(kind, () => (window.began = performance.now()), true);
const send = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (...given) {
  this.upload.addEventListener("load", () => (window.began = performance.now()));
  return send.apply(this, given);
};
window.until = (done) => new Promise((resolve) => {
  const check = () => (done() ? resolve(performance.now() - window.began) : requestAnimationFrame(check));
  check();
});
window.text = (selector) => [...document.querySelectorAll(selector)].findLast((node) => node.offsetParent)?.textContent;
window.drawn = () => ![...document.querySelectorAll("[data-chart]:not([data-drawn])")].some((box) => box.offsetParent);
"""
_FRAMES = (
    "() => { window.stamps = []; const tick = (now) => (stamps.push(now), requestAnimationFrame(tick));"
    " requestAnimationFrame(tick); }"
)


@contextmanager
def session() -> Iterator[tuple[Browser, driving.Server]]:
    folder = inputs.WORK / "server"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with sync_playwright() as playwright:
        yield driving.launch(playwright), driving.Server(folder)


def visit(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(180_000)
    page.add_init_script(_WATCH)
    page.goto(url)
    return page


def timed(page: Page, done: str, act: Callable[[], object]) -> float:
    page.wait_for_timeout(600)
    page.evaluate(f"() => {{ window.waiting = until(() => {done}); }}")
    act()
    return page.evaluate("window.waiting")


def enter(page: Page, label: str, value: str, watched: str) -> float:
    page.get_by_label(label, exact=True).fill(value)
    page.evaluate(f"window.before = text('{watched}')")
    return timed(page, f"text('{watched}') !== before", lambda: page.keyboard.press("Enter"))


def _slow_frame(page: Page) -> float:
    """The 95th percentile of a drag. The slider is still held afterwards."""
    driving.hold_slider(page, 0.05)
    page.evaluate(_FRAMES)
    track = page.locator("input[type=range]").bounding_box()
    for share in (0.95, 0.05, 0.4):
        page.mouse.move(track["x"] + share * track["width"], track["y"] + 17, steps=100)
    return np.percentile(np.diff(page.evaluate("stamps")), 95)


def _one_file(page: Page, path: Path, is_binary: bool) -> list[object]:
    page.locator("input[type=file]").wait_for(state="attached")
    cards = timed(page, "text('.mr-value')", lambda: driving.upload(page, path))
    page.get_by_role("button", name="Targets").click()
    if not is_binary:
        page.get_by_label("Of a margin of").fill("5")
    target = enter(page, "At least (%)", "45", ".mr-reason")
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Money").click()
    first, second = (
        ("Cost of a miss", "Cost of a false alarm")
        if is_binary
        else ("Cost per unit too high", "Cost per unit too low")
    )
    cost = max(enter(page, first, "20", ".mr-money"), enter(page, second, "2", ".mr-money"))
    page.wait_for_timeout(600)
    sent: list[object] = []
    watcher = page.context.new_cdp_session(page)
    watcher.send("Network.enable")
    watcher.on("Network.webSocketFrameSent", sent.append)
    frame, messages = _slow_frame(page), len(sent)
    page.mouse.up()
    page.get_by_role("tab").first.click()
    page.wait_for_timeout(1000)
    driving.hold_slider(page, 0.6)
    page.evaluate("window.before = [...document.querySelectorAll('.mr')].at(-1).stamp")
    release = timed(page, "[...document.querySelectorAll('.mr')].at(-1).stamp !== before && drawn()", page.mouse.up)
    tabs = {}
    for tab in page.get_by_role("tab").all()[1:]:
        page.evaluate("window.before = text('.mr-lead')")
        tabs[tab.inner_text()] = timed(page, "text('.mr-lead') && text('.mr-lead') !== before && drawn()", tab.click)
    slowest = max(tabs, key=tabs.get)
    return [
        f"{cards / 1e3:.2f} s",
        f"{frame:.1f} ms",
        messages,
        *(f"{time:.0f} ms" for time in (release, target, cost)),
        f"{tabs[slowest]:.0f} ms ({slowest})",
    ]


def page() -> None:
    rows = []
    with session() as (browser, server), server:
        time.sleep(4)
        for kind, size in [(kind, size) for kind in ("three models", "regression") for size in (10**4, 10**6, 10**7)]:
            opened = visit(browser, f"{server.url}/{'regression' if kind == 'regression' else 'classification'}")
            rows.append([kind, f"{size:,}", *_one_file(opened, inputs.file(kind, size), kind != "regression")])
            opened.close()
    columns = [
        "input",
        "rows",
        "upload to cards",
        "p95 frame",
        "messages in a drag",
        "release to tab settled",
        "new target",
        "new cost",
        "slowest tab",
    ]
    inputs.table("The page, with a target and costs set", columns, rows)


def brief() -> None:
    rows = []
    with session() as (browser, server), server:
        for size in (10**4, 10**6):
            options = "--baseline b_score --weight amount --by region --cost-miss 20 --cost-false-alarm 2 --save"
            targets = ("--target", "recall>=baseline+1%", "--target", "precision>=20%")
            server.run("evaluate", inputs.file("three models", size), *options.split(), *targets)
            opened = visit(browser, f"{server.url}/reports?id={server.run('reports', 'list').split()[0]}")
            opened.locator("#root [data-drawn]").first.wait_for(state="attached")
            opened.wait_for_timeout(2000)
            rows.append([f"{size:,}", f"{_slow_frame(opened):.1f} ms"])
            opened.close()
    inputs.table("A drag on the brief, with a baseline, weights, segments and costs", ["rows", "p95 frame"], rows)


def _gigabytes(server: driving.Server) -> str:
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
    return f"{pages * 4096 / 1e9:.2f} GB"


def team() -> None:
    rows: list[list[object]] = []
    with session() as (browser, server):
        server.environment["MODELREADY_KEEP_MINUTES"] = "2"
        start = time.perf_counter()
        with server:
            visit(browser, server.url).get_by_text("See it live on a sample").wait_for()
            rows.append(["command to first painted page", f"{time.perf_counter() - start:.1f} s"])
            time.sleep(4)
            idle, file = _gigabytes(server), inputs.file("binary", 1_000_000)
            pages = [visit(browser, "about:blank") for _ in range(20)]
            visitors = [Visitor.taking_over(opened, server.url, file) for opened in pages]
            for opened in pages:
                opened.close()
            with ThreadPoolExecutor() as pool:  # Playwright's event loop holds this thread
                median, slow = np.percentile(pool.submit(light_clients.waits, visitors).result(), [50, 90])
            what = "20 visitors with 1M rows each, releasing the slider every 1–4 s: median, p90"
            rows.append([what, f"{median:.0f} ms, {slow:.0f} ms"])
            busy = _gigabytes(server)
            time.sleep(180)
            rows.append(
                [
                    "server memory: before, with them, and once their work has expired",
                    f"{idle}, {busy}, {_gigabytes(server)}",
                ]
            )
    inputs.table("A team", ["what", "measured"], rows)


def library() -> None:
    report = metrics.evaluate(inputs.file("three models", 1_000_000), by="region", targets=["recall>=0.4"]).report
    with session() as (browser, server):
        (server.folder / "home").mkdir()
        with (
            Library.open(f"sqlite:///{server.folder}/home/library.db") as opened,
            database.transaction(opened.engine, write=True) as connection,
        ):
            for at in range(5000):
                store.insert(connection, str(at), replace(report, project=f"Project {at % 2500}"), report.to_json())
        with server:
            opened, lists, reports = visit(browser, f"{server.url}/reports"), [], []
            for at in range(6):
                reports.append(timed(opened, "text('.mr-value') && drawn()", opened.locator(".mr-title").nth(at).click))
                lists.append(timed(opened, "text('.mr-title')", lambda: driving.click(opened, "All reports")))
    rows = [
        ["the list", f"{np.median(lists[1:]):.0f} ms"],
        ["one report of 1M rows, charts drawn", f"{np.median(reports[1:]):.0f} ms"],
    ]
    inputs.table("A library of 5,000 reports, warm server", ["click to", "median"], rows)
