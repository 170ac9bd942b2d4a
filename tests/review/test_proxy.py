"""The app behind nginx, which ends TLS as the manual describes."""

import os
import re
import shutil
import socket
import ssl
import subprocess

import httpx
import pytest
from commands import ROOT
from playwright.sync_api import expect
from review_desk import visiting
from vendor_site import wait_until

from specproof.review.access import Access

TOKEN = "correct horse battery"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
CERTIFICATE = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"

pytestmark = pytest.mark.skipif(not NGINX, reason="no nginx; .ci/run installs it")


@pytest.fixture
def proxied(demo, tmp_path):
    """The proxy's address. Its `location` block is the manual's own."""
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", *CERTIFICATE.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    (location,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "review.md").read_text(), re.DOTALL)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    drafts = (f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    with visiting(demo, Access.for_address("127.0.0.1", TOKEN)) as visitor:
        (tmp_path / "nginx.conf").write_text(
            f"""daemon off; master_process off; pid nginx.pid; events {{}}
            http {{ access_log off; {" ".join(drafts)}
              server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
                {location.replace("8642", str(visitor.base_url.port))} }} }}"""
        )
        with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                wait_until(lambda: (tmp_path / "nginx.pid").exists(), seconds=30)
                yield f"https://127.0.0.1:{port}"
            finally:
                nginx.terminate()


def test_a_reviewer_signs_in_decides_and_signs_out_over_tls(proxied, browser, demo, tmp_path):
    page = browser.new_page(ignore_https_errors=True)
    page.goto(f"{proxied}/?kind=revision#queue")
    page.get_by_label("Token").fill(TOKEN)
    page.get_by_role("button", name="Sign in").click()
    expect(page).to_have_url(f"{proxied}/?kind=revision#queue")
    assert [(cookie["secure"], cookie["httpOnly"]) for cookie in page.context.cookies()] == [(True, True)]

    page.locator("#pane").get_by_role("button", name="Confirm").click()
    page.get_by_role("button", name="Record").click()
    expect(page.locator("#flash")).to_contain_text("Confirmed")
    assert page.url.startswith(proxied)
    assert [decision.action for decision in demo.decisions.read()] == ["confirm"]

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()

    trusted = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    with httpx.Client(base_url=proxied, verify=trusted, trust_env=False) as client:
        assert client.get("/api/facts").status_code == 401
        client.headers["Authorization"] = f"Bearer {TOKEN}"
        following = client.get("/api/facts?limit=1").json()["next"]
        assert client.get(following).json()["offset"] == 1
