"""OIDC against a local provider, directly and behind the documented nginx block."""

import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests import driving, support
from tests.browser.provider import Provider
from tests.browser.test_team import FRAUD, client, links, shared_server, sign_off
from tests.driving import click, upload

ANA = {"email": "Ana@team.example", "name": "Ana", "email_verified": True}


def configure(folder, address, provider, roles=""):
    (folder / ".streamlit").mkdir(exist_ok=True)
    (folder / ".streamlit" / "secrets.toml").write_text(f"""
[auth]
redirect_uri = "{address}/oauth2callback"
cookie_secret = "only-for-this-test-only-for-this-test"
client_id = "modelready"
client_secret = "test"
server_metadata_url = "{provider.url}/.well-known/openid-configuration"
[roles]
analysts = ["ana@team.example"]
viewers = ["*@team.example"]
{roles}
""")


@pytest.fixture(scope="module")
def oidc(tmp_path_factory):
    server = shared_server(tmp_path_factory.mktemp("oidc"))
    with Provider() as provider:
        configure(server.folder, "http://127.0.0.1:{port}", provider)
        with server:
            yield server, provider


def test_oidc_signs_off_with_a_verified_name_and_keeps_the_deep_link(visit, oidc):
    server, provider = oidc
    provider.claims = ANA
    analyst = visit(f"{server.url}/classification")
    click(analyst, "Sign in")
    upload(analyst, FRAUD)
    click(analyst, "Save")
    click(analyst, "Save report")
    analyst.wait_for_url("**/reports?id=*")
    provider.claims = ANA | {"email": "bo@team.example", "name": "Bo"}
    viewer = visit(analyst.url)
    click(viewer, "Sign in")
    sign_off(viewer)
    expect(viewer.locator(".mr-page-detail")).to_contain_text("Approved by Bo <bo@team.example> (verified name)")
    assert viewer.request.put(f"{server.url}/_stcore/upload_file/a/b").text() == "Only analysts can upload."
    assert client().get(f"{server.url}/media/any.pdf").status_code == 401
    cookies = client().get(links(server.run("links", "--url", server.url))["Analyst"]).cookies
    assert not [name for name in cookies if re.fullmatch(r"modelready_[0-9a-f]+", name)]


@pytest.mark.parametrize(
    "claims", [ANA | {"email": "eve@other.example"}, ANA | {"email_verified": False}, {"email": ANA["email"]}]
)
def test_oidc_gives_no_role_to_strangers_or_unverified_addresses(visit, oidc, claims):
    server, oidc[1].claims = oidc[0], claims
    page = visit(f"{server.url}/reports")
    click(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("has no role here")


def test_a_sign_in_ends_after_a_working_day(visit, oidc):
    server, oidc[1].claims = oidc[0], ANA | {"iat": int(time.time()) - 11 * 3600}
    page = visit(server.url)
    with page.expect_response("**/oauth2callback*"):
        click(page, "Sign in")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert page.request.put(f"{server.url}/_stcore/upload_file/a/b").status == 401


@pytest.mark.parametrize("secrets", ['[auth]\nclient_id = "unclosed', '[auht]\n[roles]\nanalysts = ["a@b.example"]'])
def test_broken_secrets_admit_nobody(secrets, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(secrets)
    with shared_server(tmp_path) as server:
        response = client().get(links(server.run("links", "--url", server.url))["Analyst"])
        assert (response.status_code, "secrets.toml" in response.text) == (503, True)
        assert "token=" not in server.log


def test_cookies_are_secure_on_https(tmp_path):
    with driving.Server(tmp_path, "--public-url", "https://127.0.0.1") as server:
        response = client().get(links(server.run("links", "--url", server.url))["Analyst"], follow_redirects=False)
        assert "Secure" in response.headers["set-cookie"]
        assert "Secure" in client().get(f"{server.url}/?language=ko", follow_redirects=False).headers["set-cookie"]


@contextmanager
def nginx(folder, port, upstream):
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("no nginx")
    [block] = re.findall(r"```nginx\n(.*?)```", (support.ROOT / "docs" / "deployment.md").read_text(), re.DOTALL)
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {temporary}"
        f" server {{ listen 127.0.0.1:{port}; {block.replace('8501', str(upstream))} }} }}"
    )
    with subprocess.Popen([program, "-e", folder / "nginx.log", "-c", folder / "nginx.conf"]) as process:
        try:
            yield
        finally:
            process.terminate()


def test_the_documented_nginx_block_signs_in_someone_with_many_groups(visit, tmp_path):
    port = driving.free_port()
    address = f"http://127.0.0.1:{port}/ready"
    server = driving.Server(tmp_path, "--public-url", address, base="/ready")
    with Provider() as provider, nginx(tmp_path, port, server.port):
        provider.claims = {"email": ANA["email"], "groups": [f"{at:036}" for at in range(40)]}
        configure(tmp_path, address, provider, "trust_addresses = true")
        with server:
            page = visit(f"{address}/")
            click(page, "Sign in")
            upload(page, FRAUD)
            page.locator("[data-drawn]").first.wait_for()
            (tmp_path / ".streamlit" / "config.toml").write_text("[theme]\nbaseFontSize = 16\n")
            page.wait_for_timeout(1500)
            page.reload()
            page.locator("[data-drawn]").first.wait_for()
            assert page.request.put(f"{address}/_stcore/upload_file/a/b").status != 401
