"""Each visitor's own language."""

import re
import sys

import pytest
from playwright.sync_api import expect

from tests import driving, support
from tests.driving import click
from tests.language import pseudo

_SHOWN = """() => [...document.querySelectorAll("[placeholder], .mr [title], .mr [aria-label]")]
  .flatMap((node) => [!node.value && node.placeholder, node.title, node.closest(".mr") && node.ariaLabel])
  .concat(document.body.innerText).filter(Boolean).join(" ")"""


def test_the_page_follows_the_browser_and_a_switch_keeps_the_work(visit, server):
    korean, english = visit(server.url, locale="ko-KR"), visit(server.url)
    click(korean, "샘플로 바로 보기")
    expect(korean.locator(".mr-verdict-title")).to_contain_text("도입 가능")
    expect(english.get_by_role("button", name="See it live on a sample")).to_be_visible()
    click(korean, "변경")
    korean.get_by_label("보고서에 쓸 명칭").fill("사기")
    korean.keyboard.press("Enter")  # reruns the dialog alone
    click(korean, "완료")
    expect(korean.locator('[data-metric="recall"]')).to_contain_text("사기 100건 중 72건을 찾아냅니다")
    korean.get_by_role("link", name="English").click()
    expect(korean.locator('[data-metric="recall"]')).to_contain_text("Catches 72 of every 100 사기 cases")


def test_a_saved_report_is_live_in_the_other_language(visit, server):
    server.run("evaluate", support.SAMPLES / "fraud.csv", "--threshold", "0.1", "--target", "recall>=60%", "--save")
    page = visit(f"{server.url}/reports?id={server.run('reports', 'list').split()[0]}")
    page.get_by_role("link", name="한국어").click()
    expect(page.locator("#root [data-brief]")).to_contain_text("도입 가능")
    driving.hold_slider(page, 0.8)
    expect(page.locator("#root [data-brief]")).to_contain_text(
        re.compile("기준 미달.*임곗값 [0-9.]+에서는 목표를 충족합니다", re.S)
    )


@pytest.fixture(scope="module")
def disguised(tmp_path_factory):
    """A server that has been given one more catalogue, and no code."""
    pseudo.write(folder := tmp_path_factory.mktemp("pseudo"))
    port = driving.free_port()
    start = (
        f"import pathlib, sys; sys.path.insert(0, {str(support.ROOT)!r}); from metrics import cli, language;"
        f" language.FOLDER = pathlib.Path({str(folder)!r}); cli.main(['--no-browser', '--port', '{port}'])"
    )
    with driving.Server(folder, port=port, command=[sys.executable, "-c", start]) as server:
        yield server
    assert "Traceback" not in server.log, server.log


class Reader:
    """Collects the English on each screen that it is shown."""

    def __init__(self, page):
        self.page, self.found = page, set()

    def read(self):
        self.page.wait_for_timeout(400)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        self.page.wait_for_timeout(200)
        text = self.page.evaluate(_SHOWN)
        for code in self.page.locator(
            "code, [data-testid=stIconMaterial], [data-testid=stSkipToContent]"
        ).all_inner_texts():
            text = text.replace(code, "")
        self.found |= pseudo.english_in(text)

    def open_tabs(self, within):
        for place in range(within.get_by_role("tab").count()):
            within.get_by_role("tab").nth(place).click()
            self.read()

    def open_each(self, buttons):
        for button in buttons:
            button.click()
            self.read()
            self.open_tabs(self.page.get_by_role("dialog"))
            self.page.keyboard.press("Escape")
            expect(self.page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize("make", [pseudo.binary, pseudo.regression])
def test_no_text_of_the_workbench_bypasses_the_catalogue(visit, disguised, make):
    make().to_csv(path := disguised.folder / "시험.csv", index=False)
    page = visit(f"{disguised.url}/{'classification' if make is pseudo.binary else 'regression'}", locale=pseudo.CODE)
    page.locator("summary").click()
    (reader := Reader(page)).read()
    driving.upload(page, path)
    page.locator("[data-drawn]").first.wait_for()
    reader.open_tabs(page)
    reader.open_each(page.locator(":has(> * > .st-key-title)").last.locator("button:enabled:visible").all())
    assert reader.found == set()


def test_no_text_of_the_other_pages_bypasses_the_catalogue(visit, disguised):
    pseudo.binary().to_csv(path := disguised.folder / "시험.csv", index=False)
    pseudo.binary().iloc[:, 2:4].to_csv(asking := disguised.folder / "질문.csv", index=False)
    page = visit(disguised.url, locale=pseudo.CODE)
    page.locator("[data-brief]").wait_for()
    (reader := Reader(page)).read()
    for _ in range(2):
        driving.upload(page, path)
        page.locator("[data-drawn]").first.wait_for()
        page.locator(":has(> * > .st-key-title)").last.locator("button:visible").nth(-2).click()
        page.locator("[data-testid=stBaseButton-primaryFormSubmit]:visible").click()
        page.wait_for_url("**/reports?id=*")
        link = page.url
        page.goto(disguised.url)
    driving.upload(page, asking)
    page.locator(".mr-preview").first.wait_for()
    reader.read()
    for address in (f"{disguised.url}/reports", f"{disguised.url}/reports?project=시험", f"{link}&view=present", link):
        page.goto(address)
        page.locator("#root :is(.mr-list, [data-brief])").first.wait_for()
        reader.read()
    reader.open_each(
        page.locator(":has(> * > .st-key-title)").last.locator("button:visible").all()[i] for i in (0, 2, 4)
    )
    assert reader.found <= {"channel", "phone", "suburbs"}  # the samples' own columns and values
