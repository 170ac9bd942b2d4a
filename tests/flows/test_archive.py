"""`add --history`, against a real pywb. It pins old libraries, so it lives in an environment of its own."""

import os
import shutil
import socket
import subprocess
import time
import uuid
from email.utils import formatdate

import httpx
import pytest
from commands import specproof
from vendor_site import (
    CHALLENGE,
    Reply,
    Site,
    changes,
    current,
    edit_settings,
    spec_page,
    wait_until,
    workspace,
)

from specproof.flows.run import run_once

PYWB = shutil.which("wb-manager", path=os.environ.get("PYWB_BIN"))
needs_pywb = pytest.mark.skipif(not PYWB, reason="no pywb on the PATH or in $PYWB_BIN; .ci/run installs it")


def record(address, day, body, status="200 OK", header="Content-Type: text/html"):
    answer = f"HTTP/1.1 {status}\r\n{header}\r\nContent-Length: {len(body.encode())}\r\n\r\n{body}".encode()
    fields = (
        *("WARC/1.0", "WARC-Type: response", f"WARC-Record-ID: <urn:uuid:{uuid.uuid4()}>"),
        *(f"WARC-Date: {day}T12:00:00Z", f"WARC-Target-URI: {address}"),
        *("Content-Type: application/http; msgtype=response", f"Content-Length: {len(answer)}"),
    )
    return "\r\n".join(fields).encode() + b"\r\n\r\n" + answer + b"\r\n\r\n"


def page(value, token=""):
    return spec_page(bandwidth=f"{value} TB/s", extra=f"<a href='/more'>More</a><!-- {token} -->")


LONG = page("4.8").replace("</table>", "<tr><td>L2 cache<td>64 MB<tr><td>Boost clock<td>2.1 GHz</table>")
TWO_BANNERS = "<h1>Oops</h1><p>The ZX900 has 80 GB of memory and a memory bandwidth of 2.0 TB/s.</p>"


@pytest.fixture(scope="module")
def vendor():
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def archive(vendor, tmp_path_factory):
    folder, address = tmp_path_factory.mktemp("archive"), vendor.url("/zx900?part=1")
    banner = "<html><body><h1>Oops</h1><p>The ZX900 accelerator has 80 GB of memory.</p></body></html>"
    records = [
        record(address, "2023-01-05", spec_page("QR70")),
        record(address, "2024-01-05", page("4.8")),
        record(address, "2024-02-05", page("4.8", "again")),
        record(address, "2024-03-05", page("0.1"), "503 Service Unavailable"),
        record(address, "2024-04-05", CHALLENGE),
        record(address, "2024-05-05", banner),
        record(address, "2024-06-05", "", "302 Found", f"Location: {vendor.url('/other')}"),
        record(vendor.url("/other"), "2024-06-05", page("0.2")),
        record(address, "2024-07-05", page("5.2")),
        *(
            record(vendor.url("/long"), f"2024-0{month}-05", body)
            for month, body in enumerate((LONG, TWO_BANNERS, LONG), 1)
        ),
        *(
            record(vendor.url("/daily"), f"2024-{m:02}-{d:02}", page(f"{m}.5"))
            for m in range(1, 7)
            for d in range(1, 29)
        ),
    ]
    (folder / "all.warc").write_bytes(b"".join(records))
    for arguments in (("init", "web"), ("add", "web", "all.warc")):
        subprocess.run([PYWB, *arguments], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        shutil.which("wayback", path=os.path.dirname(PYWB)),
        "--bind",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        try:
            wait_until(lambda: is_up(port) or server.poll() is not None)
            yield f"http://127.0.0.1:{port}/web/"
        finally:
            server.kill()


def is_up(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/").is_success
    except httpx.TransportError:
        return False


def with_history(folder, address, archive, settings=""):
    store = workspace(folder)
    edit_settings(store, "[fetch]", f'[fetch]\narchive = "{archive}"\n{settings}')
    assert specproof("add", address, "--history", "-w", folder).status == 0
    return store


@needs_pywb
def test_the_first_run_shows_what_the_vendor_changed_and_no_error_page_is_a_version(
    vendor, archive, tmp_path
):
    store = with_history(tmp_path, vendor.serve("/zx900?part=1", page("6.1")), archive)
    news = run_once(store).news
    assert (len(news.revisions), news.failing, [product.id for product in news.products]) == (
        2,
        (),
        ["zx900"],
    )
    assert (changes(store), current(store)) == ([("4.8", "5.2"), ("5.2", "6.1")], ["6.1"])
    versions = store.results.versions()
    assert [version.date for version in versions] == ["2024-01-05", "2024-07-05", news.when[:10]]
    assert store.snapshot(versions[1].sha256) == page("5.2").encode()
    assert not vendor.asked("/other")


@needs_pywb
def test_many_captures_are_sampled_and_a_page_that_is_gone_still_has_its_history(vendor, archive, tmp_path):
    store = with_history(tmp_path, vendor.url("/daily"), archive, "max_captures = 12")
    assert "HTTP 404" in run_once(store).news.failing[0].error
    assert sum(bool(line.capture) for line in store.fetches.read()) == 12
    assert changes(store) == [(f"{month}.5", f"{month + 1}.5") for month in range(1, 6)]


@needs_pywb
def test_a_capture_that_has_lost_most_figures_is_no_version(vendor, archive, tmp_path):
    store = with_history(tmp_path, vendor.serve("/long", LONG.replace("4.8", "6.1")), archive)
    assert (run_once(store).news.failing, changes(store)) == ((), [("4.8", "6.1")])


@needs_pywb
def test_an_address_that_was_never_captured_is_no_failure(vendor, archive, tmp_path):
    store = with_history(tmp_path, vendor.serve("/new", page("6.1")), archive)
    assert (run_once(store).news.failing, current(store)) == ((), ["6.1"])


def test_an_interrupted_archive_is_taken_up_again_and_then_left_alone(site, tmp_path):
    """pywb cannot be made to refuse one request, so this archive is our own server."""
    address, links, paths = site.serve("/zx900", page("6.1")), [], []
    for month, value in enumerate(("4.1", "4.8", "5.2"), 1):
        when = formatdate(time.mktime((2024, month, 1, 12, 0, 0, 0, 0, 0)), usegmt=True)
        links.append(
            f'<{site.url(f"/web/2024{month:02}01120000/{address}")}>; rel="memento"; datetime="{when}"'
        )
        paths.append(f"/web/2024{month:02}01120000id_/{address}")
        site.serve(paths[-1], Reply(page(value), headers={"Memento-Datetime": when}))
    site.serve(f"/web/timemap/link/{address}", f'{links[0]},\n</second>; rel="timemap"')
    site.serve("/second", ",\n".join(links[1:]))
    store = with_history(tmp_path, address, site.url("/web/"))
    capture, site.pages[paths[1]] = site.pages[paths[1]], Reply(status=429)
    (source,) = run_once(store).news.failing
    assert (source.status, "429" in source.error, changes(store)) == ("partial", True, [("5.2", "6.1")])
    site.serve(paths[1], capture)
    assert run_once(store).news.recovered == ("zx900",)
    assert changes(store) == [("4.1", "4.8"), ("4.8", "5.2"), ("5.2", "6.1")]
    (store.root / "visits.json").unlink()
    assert run_once(store).news.is_empty
    assert [len(site.asked(path)) for path in (*paths, "/second")] == [1, 2, 1, 2]


@pytest.mark.parametrize("options", [("?token=abc",), ("", "--header", "X-Key: abc"), ("", "--kind", "feed")])
def test_history_is_refused_for_a_secret_or_a_listing(site, tmp_path, options):
    store = workspace(tmp_path)
    outcome = specproof("add", site.url(f"/a{options[0]}"), *options[1:], "--history", "-w", tmp_path)
    assert (outcome.status, store.settings().sources) == (2, ()) and "history" in outcome.err
