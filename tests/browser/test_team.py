"""The library and its access rules, on servers that stay on loopback."""

import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests import driving, support
from tests.driving import click, upload

FRAUD = support.SAMPLES / "fraud.csv"


def shared_server(folder, base=""):
    port = driving.free_port()
    return driving.Server(folder, "--public-url", f"http://127.0.0.1:{port}{base}", port=port, base=base)


def links(text):
    return dict(re.findall(r"(Analyst|Viewer) link: +(\S+)", text))


def client(**options):
    return httpx.Client(trust_env=False, follow_redirects=True, **options)


def refuses_websocket(server, **options):
    try:
        with connect(server.url.replace("http", "ws") + "/_stcore/stream", proxy=None, **options):
            return False
    except InvalidStatus:
        return True


def sign_off(page, name=None):
    page.get_by_role("button", name="Sign off").click()
    page.get_by_text("Approve", exact=True).click()
    if name:
        page.get_by_label("Your name").fill(name)
    click(page, "Record")


def test_the_whole_path_under_a_sub_path(visit, tmp_path):
    server = shared_server(tmp_path, "/tools/ready")
    with server:
        analyst = visit(links(server.log)["Analyst"])
        upload(analyst, FRAUD)
        driving.add_target(analyst, "30")
        assert "token" not in analyst.url
        other = visit(links(server.log)["Analyst"].replace("/?", "/classification?"))
        expect(other.get_by_text("Or try a sample")).to_be_visible()
        click(analyst, "Save")
        analyst.get_by_label("Title", exact=True).fill("Fraud Q3")
        analyst.get_by_label("Your recommendation").fill("Launch it")
        click(analyst, "Save report")
        click(analyst, "Share")
        link = analyst.locator("code").inner_text()
        analyst.goto(link)
        expect(analyst.get_by_role("button", name="Manage")).to_be_visible()
        analyst.close()
        other.close()
    with server:
        viewer = visit(link)
        expect(viewer.locator(".mr-page-title")).to_have_text("Fraud Q3")
        expect(viewer.locator(".mr-recommended")).to_contain_text("Launch it")
        viewer.locator("[data-drawn]").first.wait_for()
        title = viewer.locator('[data-slot="verdict.title"]').first
        driving.hold_slider(viewer, 0.97)
        viewer.mouse.up()
        expect(title).to_have_text("Not ready")
        click(viewer, "Back to the saved 0.5")
        expect(title).to_have_text("Ready")
        sign_off(viewer, "Mina")
        expect(viewer.locator(".mr-page-detail")).to_contain_text("Approved by Mina (typed name, not verified)")
        assert viewer.get_by_role("button", name="Manage").count() == 0
        click(viewer, "Share")
        assert "token" not in viewer.locator("code").inner_text()
        with viewer.expect_download() as download:
            click(viewer, "HTML, with the live slider")
        assert "Mina" in download.value.path().read_text()
        assert client().get(download.value.url).status_code == 401
        viewer.goto(f"{server.url}/classification")
        expect(viewer.get_by_text("Only analysts can upload")).to_be_visible()
        assert viewer.locator("input[type=file]").count() == 0
    assert "Traceback" not in server.log


def test_nobody_gets_in_without_a_link_and_rotation_shuts_open_pages(visit, tmp_path):
    with shared_server(tmp_path) as server:
        old, claim = links(server.log), {"x-modelready-visitor": '{"role":"analyst"}'}
        for path in ("/", "/reports", "/classification", "/_stcore/metrics", "/?token=guess", "/?token="):
            assert client(headers=claim).get(server.url + path).status_code == 401
        assert refuses_websocket(server, additional_headers=claim)
        viewer = client()
        assert viewer.get(old["Viewer"]).status_code == 200
        assert viewer.put(f"{server.url}/_stcore/upload_file/a/b").text == "Only analysts can upload."
        page = visit(old["Viewer"], extra_http_headers=claim)
        expect(page.get_by_role("link", name="Card fraud")).to_be_visible()
        assert page.get_by_role("link", name="Classification").count() == 0
        new = links(server.run("links", "--rotate", "viewer", "--url", server.url))
        assert (new["Analyst"] == old["Analyst"], new["Viewer"] == old["Viewer"]) == (True, False)
        page.wait_for_timeout(1100)
        page.get_by_role("link", name="Card fraud").click()
        page.wait_for_timeout(1500)
        assert page.locator("[data-brief]").count() == 0
        assert (viewer.get(server.url).status_code, client().get(new["Viewer"]).status_code) == (401, 200)


def test_loopback_needs_no_login_but_refuses_other_sites_and_proxies(server):
    response = client().get(server.url)
    assert (response.status_code, "default-src 'self'" in response.headers["content-security-policy"]) == (200, True)
    assert client().get(server.url, headers={"host": "other.invalid"}).status_code == 403
    assert client().get(server.url, headers={"x-forwarded-for": "127.0.0.2"}).status_code == 401
    assert refuses_websocket(server, origin="http://other.invalid") and not refuses_websocket(server, origin=server.url)
    assert refuses_websocket(server)  # a browser always names its origin


def test_streamlit_run_works_in_the_checkout(visit, tmp_path):
    port = driving.free_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        support.ROOT / "app.py",
        f"--server.port={port}",
        "--server.headless=true",
    ]
    with driving.Server(tmp_path, port=port, command=command) as server:
        page = visit(server.url)
        click(page, "See it live on a sample")
        expect(page.locator('[data-metric="recall"]')).to_be_visible()


def test_browsing_versions_presenting_archiving_and_deleting(visit, server):
    for title, threshold in (("First", "0.5"), ("Second", "0.1")):
        server.run(
            "evaluate",
            FRAUD,
            "--threshold",
            threshold,
            "--target",
            "recall>=0.6",
            "--save",
            "--title",
            title,
            "--project",
            "Ours & co",
        )
    page = visit(f"{server.url}/reports")
    expect(page.locator(".mr-list li")).to_have_count(1)
    page.get_by_role("link", name="2 versions").click()
    expect(page.get_by_role("row", name="Verdict")).to_contain_text(re.compile("Not ready.*Ready"))
    page.get_by_role("link", name="First", exact=True).click()
    click(page, "Present")
    expect(page.get_by_role("tab")).to_have_count(0)
    click(page, "Leave")
    click(page, "Manage")
    click(page, "Archive")
    expect(page.locator(".mr-page-detail")).to_contain_text("Archived")
    click(page, "Manage")
    expect(page.get_by_role("button", name="Delete")).to_be_disabled()
    page.get_by_text("for good").click()
    click(page, "Delete")
    expect(page.locator(".mr-list li")).to_have_count(1)
    assert json.loads(server.run("reports", "list", "--json", "--archived")) == []


def test_tidying_up_after_a_visitor_frees_their_file(visit, tmp_path):
    def resident():
        return int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) * 4096

    if sys.platform != "linux":
        pytest.skip("memory is read the Linux way")
    (tmp_path / "big.csv").write_text("actual,score\n" + "1,0.71234567890123\n0,0.21234567890123\n" * 2_000_000)
    server = driving.Server(tmp_path)
    server.environment["MODELREADY_KEEP_MINUTES"] = "0.01"
    with server:
        page = visit(f"{server.url}/classification")
        upload(page, tmp_path / "big.csv")
        page.locator(".mr-lead").wait_for(timeout=120_000)
        busy = resident()
        page.goto("about:blank")
        for _ in range(120):
            if resident() < busy - (tmp_path / "big.csv").stat().st_size:
                page.goto(f"{server.url}/classification")
                expect(page.get_by_text("big.csv had to be cleared from memory")).to_be_visible()
                return
            page.wait_for_timeout(500)
        pytest.fail("the visitor's file is still in memory")


def test_a_failed_save_keeps_the_work_on_screen(visit, tmp_path):
    with driving.Server(tmp_path) as server:
        server.run("reports", "list")
        with closing(sqlite3.connect(tmp_path / "home" / "library.db")) as database:
            database.execute(
                "CREATE TRIGGER no_room BEFORE INSERT ON snapshots BEGIN SELECT RAISE(FAIL, 'disk is full'); END"
            )
            page = visit(f"{server.url}/classification")
            upload(page, FRAUD)
            click(page, "Save")
            page.get_by_label("Your recommendation").fill("Long thoughts")
            click(page, "Save report")
            expect(page.get_by_role("alert")).to_contain_text("disk is full")
            database.execute("DROP TRIGGER no_room")
        click(page, "Save report")
        expect(page.locator(".mr-recommended")).to_contain_text("Long thoughts")
