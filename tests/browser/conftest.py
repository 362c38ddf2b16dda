from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import driving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if (found := driving.launch(playwright)) is None:
            pytest.skip("no browser: install Chromium, or run .venv/bin/playwright install chromium")
        yield found
        found.close()


@pytest.fixture
def visit(browser):
    """Opens a page as a new visitor. No page may throw, or ask anything of another host."""
    contexts, faults = [], []

    def watch(url):
        if urlsplit(url).scheme not in ("data", "blob", "file") and urlsplit(url).hostname != "127.0.0.1":
            faults.append(url)

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: watch(request.url))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with driving.Server(tmp_path_factory.mktemp("server")) as started:
        yield started
    assert "Traceback" not in started.log, started.log
