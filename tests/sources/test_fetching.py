import gzip
import threading
import time
import tracemalloc
from contextlib import closing
from email.utils import formatdate
from itertools import pairwise

import pytest
from vendor_site import CHALLENGE, Reply, Site, spec_page

from specproof.facts.address import Address
from specproof.facts.errors import DocumentError
from specproof.facts.fetch import Visit
from specproof.facts.limits import Limits
from specproof.facts.settings import FetchSettings
from specproof.sources import fetching
from specproof.sources.fetching import Fetcher

SMALL = Limits(max_megabytes=1)


def fetch(address, **settings):
    return fetching.fetch(Address(address), {}, SMALL, FetchSettings(**{"retries": 0, **settings})).content


def in_turn(*replies):
    return iter(replies).__next__


@pytest.fixture
def pauses(monkeypatch):
    """What the fetcher would have slept."""
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def test_it_says_who_it_is_and_follows_redirects(site):
    site.serve("/new", "text")
    assert (
        fetch(site.serve("/old", Reply(status=301, headers={"Location": "/new"})), contact="a@b.test")
        == b"text"
    )
    agent = site.asked("/new")[0].headers["User-Agent"]
    assert agent.startswith("specproof") and "a@b.test" in agent


def test_a_second_request_is_conditional(site):
    address = site.serve("/page", Reply("text", headers={"Last-Modified": formatdate(0, usegmt=True)}))
    with closing(Fetcher(SMALL, FetchSettings())) as fetcher:
        last = Visit(when="", **fetching.validators_of(fetcher.get(address)))
        assert fetcher.get(address, last).is_unchanged
    assert site.requests[-1].headers["If-Modified-Since"] == last.modified
    assert len(site.asked("/robots.txt")) == 1


def test_it_backs_off_and_heeds_retry_after(site, pauses):
    busy = Reply(status=503)
    address = site.serve(
        "/page", in_turn(busy, busy, Reply(status=429, headers={"Retry-After": "17"}), "text")
    )
    assert fetch(address, retries=3) == b"text"
    assert pauses == [1, 2, 17]


@pytest.mark.parametrize("wait", ["86400", formatdate(2**32, usegmt=True)])
def test_a_long_retry_after_is_left_to_the_next_run(site, pauses, wait):
    with pytest.raises(DocumentError, match="HTTP 503"):
        fetch(site.serve("/page", Reply(status=503, headers={"Retry-After": wait})), retries=3)
    assert (len(site.asked("/page")), pauses) == (1, [])


@pytest.mark.parametrize("status", [204, 304, 403, 404])
def test_a_refusal_is_not_tried_again(site, status):
    with pytest.raises(DocumentError, match=f"HTTP {status}"):
        fetch(site.serve("/page", Reply(status=status)), retries=2)
    assert len(site.asked("/page")) == 1


def test_robots_txt_is_obeyed_through_a_redirect_too(site):
    site.serve("/robots.txt", "User-agent: specproof\nDisallow: /secret\n")
    site.serve("/secret", "text")
    for address in (
        site.url("/secret"),
        site.serve("/open", Reply(status=302, headers={"Location": "/secret"})),
    ):
        with pytest.raises(DocumentError, match=r"robots\.txt forbids"):
            fetch(address)
    assert not site.asked("/secret")


def test_a_failing_robots_txt_allows_nothing(site):
    site.serve("/robots.txt", Reply(status=500))
    with pytest.raises(DocumentError, match=r"HTTP 500.*robots\.txt"):
        fetch(site.serve("/page", "text"))


@pytest.mark.parametrize(("robots", "delay"), [("", 30), ("User-agent: *\nCrawl-delay: 30", None)])
def test_requests_to_one_host_are_spaced(site, pauses, robots, delay):
    site.serve("/robots.txt", robots)
    with closing(Fetcher(SMALL, FetchSettings(delay_seconds=delay))) as fetcher:
        for number in range(3):
            fetcher.get(site.serve(f"/{number}", "text"))
    assert [round(later - earlier, -1) for earlier, later in pairwise([0, *pauses[-3:]])] == [30, 30, 30]


def test_a_silent_server_times_out(site):
    released = threading.Event()
    with pytest.raises(DocumentError, match="timeout_seconds"):
        fetch(site.serve("/page", lambda: released.wait() and "text"), timeout_seconds=0.2)
    released.set()


def test_a_compressed_response_is_capped_after_decompression(site):
    zipped = {"Content-Encoding": "gzip"}
    assert (
        fetch(site.serve("/page", Reply(gzip.compress(b"ab" * 400_000), headers=zipped))) == b"ab" * 400_000
    )
    address = site.serve("/bomb", Reply(gzip.compress(bytes(100_000_000), 1), headers=zipped))
    tracemalloc.start()
    with pytest.raises(DocumentError, match=r"1 MB \(setting limits\.max_megabytes"):
        fetch(address)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(bytes(2_000_000)), "max_megabytes"),
        (Reply(bytes(2_000_000), headers={"Content-Length": None, "Connection": "close"}), "max_megabytes"),
        (Reply("half", headers={"Content-Length": 99, "Connection": "close"}), "connection failed"),
        (Reply(gzip.compress(b"text")[:-9], headers={"Content-Encoding": "gzip"}), "cut off"),
        (Reply("text", headers={"Content-Encoding": "gzip"}), "damaged"),
        (Reply("text", headers={"Content-Encoding": "gzip, gzip"}), "not asked for"),
        (Reply(status=302, headers={"Location": "/products/page"}), "redirects"),
        (Reply(status=302, headers={"Location": "/"}), "front page"),
        (CHALLENGE, "bot challenge"),
        ("<html><body><h1>Before you continue</h1><button>Accept all</button></body></html>", "consent wall"),
        (
            "<html><title>ZX900 192 GB</title><body><div id=root></div><script src=a.js></script>",
            "empty shell",
        ),
    ],
)
def test_what_is_not_the_document_is_refused(site, reply, cause):
    site.serve("/", "The front page")
    with pytest.raises(DocumentError, match=cause):
        fetch(site.serve("/products/page", reply))


@pytest.mark.parametrize(
    "page",
    [
        spec_page(extra="<div>We use cookies. Accept all</div><script src='recaptcha.js'></script>"),
        "<html><body><p>The ZX900 has 192 GB.</p><p>We use cookies.</p><script></script></body></html>",
    ],
)
def test_a_real_page_with_a_cookie_banner_is_no_wall(site, page):
    assert fetch(site.serve("/page", page)) == page.encode()


def test_the_proxy_comes_from_the_environment(site, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url(""))
        proxy.serve(site.url("/page"), "through the proxy")
        assert fetch(site.serve("/page", "direct")) == b"through the proxy"


@pytest.mark.parametrize(
    ("start", "setting"),
    [(b"HTTP/1.1 200 OK\r\nX-Slow: ", "timeout_seconds"), (b"HTTP/1.1 200 OK\r\n\r\n", "total_seconds")],
    ids=["headers", "body"],
)
def test_a_server_that_drips_for_ever_is_cut_off(site, start, setting):
    def dripping():
        yield start
        while True:
            time.sleep(0.02)
            yield b"a"

    with pytest.raises(DocumentError, match=setting):
        fetch(site.serve("/page", dripping), **{setting: 0.5})


@pytest.mark.parametrize("target", ["/en-us/", "/index.html", "/us/en/home.html"])
def test_a_redirect_to_any_front_page_is_refused(site, target):
    site.serve(target, spec_page("QR70"))
    with pytest.raises(DocumentError, match="front page"):
        fetch(site.serve("/zx900", Reply(status=302, headers={"Location": target})))
