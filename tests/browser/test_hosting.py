"""The whole app as a hosted visitor meets it: every page, a restart, and nginx in front."""

import base64
import hashlib
import io
import os
import re
import secrets
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

import core
from core.words.catalogue import CACHE_VARIABLE
from tests.browser.driver import PUBLIC_NAME, ROOT, Visitor, serve
from tests.support import require

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def newcomer(browser, tmp_path):
    """On a machine without word vectors, whose first fit would take longer than all the other pages."""
    with serve(env=os.environ | {CACHE_VARIABLE: str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}) as (url, _):
        visitor = Visitor(browser, url)
        yield visitor
        visitor.page.context.close()


def test_no_page_asks_another_host_for_anything(newcomer):
    visitor = newcomer
    page, refused = visitor.page, []
    # A request that the Content-Security-Policy stops never reaches the network, but still counts.
    page.on("console", lambda line: "Content Security Policy" in line.text and refused.append(line.text))
    visitor.open_example()
    titles = page.get_by_test_id("stSidebarNavLink").all_inner_texts()
    assert len(titles) == sum("def show()" in page.read_text() for page in ROOT.glob("pages/*/__init__.py"))
    for title in titles:
        visitor.go(title.strip())
        expect(page.get_by_role("heading", level=1).first).to_be_visible()
        expect(page.get_by_text("Something went wrong")).to_have_count(0)
    assert (visitor.outside_requests, refused) == ([], [])


def test_after_a_restart_an_open_tab_and_a_deep_link_ask_for_data(browser, monkeypatch):
    monkeypatch.setenv("DSCORELAB_TEST_PORT", str(free_port()))
    with serve() as (url, _):
        tab = Visitor(browser, url)
        tab.open_example()
        expect(tab.page.get_by_text("mean D =")).to_be_visible()
    with serve():
        link = tab.page.context.new_page()
        link.goto(f"{url}/models")
        for page, title in ((link, "Model estimates"), (tab.page, "D-score results")):
            page.bring_to_front()
            expect(page.get_by_text("This page needs data")).to_be_visible(timeout=90_000)
            expect(page.get_by_role("heading", name=title)).to_be_visible()
            expect(page.get_by_test_id("stSidebarNav")).to_contain_text("1 · Upload")
        tab.open_example()
        expect(tab.page.get_by_text("mean D =")).to_be_visible()
        tab.page.context.close()


@contextmanager
def nginx(app_url):
    """The example configuration, with only its ports and files moved. Gives its address and its folder."""
    port = free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # the workers are another user
        certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out certificate.pem"
        subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
        digest = base64.b64encode(hashlib.sha1(b"secret").digest()).decode()
        (folder / "passwords").write_text(f"student:{{SHA}}{digest}\n")
        (folder / "pass.conf").write_text(f"set $dscorelab_pass {secrets.token_hex(32)};")
        site = (ROOT / "deploy" / "nginx.conf").read_text().replace("/etc/nginx/dscorelab/", f"{folder}/")
        site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
            "http://127.0.0.1:8501", app_url
        )
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        spools = "".join(f"{kind}_temp_path {folder}/spool;" for kind in kinds)
        main = f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {spools} {site} }}"
        (folder / "nginx.conf").write_text(main)
        server = subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"])
        try:
            while not (folder / "pid").exists():
                assert server.poll() is None
                time.sleep(0.05)
            yield f"https://127.0.0.1:{port}/dscorelab", folder
        finally:
            server.terminate()
            server.wait()


def check_websockets_without_a_password(browser, url, credentials):
    """As WebKit opens them. Only the password earns the cookie, and it opens nothing else."""
    with closing(browser.new_context(ignore_https_errors=True, http_credentials=credentials)) as student:
        cookie = student.request.get(f"{url}/").headers["set-cookie"].partition(";")[0]
    with closing(browser.new_context(ignore_https_errors=True)) as stranger:
        for path, shown, status in (
            ("", "a=b", 301),
            ("/", cookie, 401),
            ("/_stcore/stream", "dscorelab_pass=", 401),
            ("/_stcore/stream", f"dscorelab_pass={'0' * 64}", 401),
        ):
            reply = stranger.request.get(url + path, headers={"Cookie": shown}, max_redirects=0)
            assert reply.status == status and "set-cookie" not in reply.headers
    own_certificate = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    own_certificate.check_hostname, own_certificate.verify_mode = False, ssl.CERT_NONE
    address = f"{url.replace('https', 'wss')}/_stcore/stream"
    with connect(address, ssl=own_certificate, additional_headers={"Cookie": cookie}, proxy=None) as stream:
        assert stream.response.status_code == 101


def test_behind_nginx_with_a_password_and_a_sub_path(browser, tmp_path):
    require(NGINX and shutil.which("openssl"), "nginx and openssl")
    trials = core.simulate(400, seed=3)
    trials.to_csv(tmp_path / "trials.csv", index=False)
    assert (tmp_path / "trials.csv").stat().st_size > 2**20  # past nginx's default limit, and its buffers
    with (
        serve(env=os.environ | {"STREAMLIT_SERVER_BASE_URL_PATH": "dscorelab"}) as (app_url, _),
        nginx(app_url) as (url, folder),
    ):
        untouched = (folder / "spool").stat().st_mtime_ns
        for password in (None, {"username": "student", "password": "wrong"}):
            stranger = browser.new_context(ignore_https_errors=True, http_credentials=password)
            assert [stranger.request.get(url + path).status for path in ("/", "/_stcore/stream")] == [
                401,
                401,
            ]
            stranger.close()

        credentials = {"username": "student", "password": "secret"}
        check_websockets_without_a_password(browser, url, credentials)
        url = url.replace("127.0.0.1", PUBLIC_NAME)
        visitor = Visitor(
            browser, url.removesuffix("/dscorelab"), ignore_https_errors=True, http_credentials=credentials
        )
        visitor.upload(tmp_path / "trials.csv")
        visitor.go("Block mapping")
        visitor.click(re.compile("^Yes"))
        visitor.go("D-score results")
        assert visitor.page.url == f"{url}/results"
        visitor.click("Download")
        _, saved = visitor.download(
            visitor.page.get_by_test_id("stPopoverBody").get_by_role("button", name="CSV").first
        )
        expected = core.score(core.load(trials, algorithm="D1")).table["d"]
        assert pd.read_csv(io.BytesIO(saved))["d"].tolist() == pytest.approx(expected.tolist(), nan_ok=True)

        visitor.go("Live class")
        visitor.click("Start a class")
        link = visitor.page.locator(".address").get_attribute("href")
        assert link.startswith(f"{url}/take_iat?class=")
        visitor.page.goto(link)
        expect(visitor.page.get_by_text("You are in class")).to_be_visible(timeout=60_000)
        expect(visitor.page.get_by_text("Sort these words")).to_be_visible(timeout=60_000)
        assert visitor.outside_requests == []
        assert (folder / "spool").stat().st_mtime_ns == untouched, "nginx wrote a temporary file"
        visitor.page.context.close()
