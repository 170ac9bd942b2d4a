"""The address guard, on a mock transport and a mock resolver: nothing here leaves the process."""

import httpx
import pytest
from vendor_site import rss, spec_page

from specproof.facts.errors import DocumentError
from specproof.facts.limits import Limits
from specproof.facts.settings import FetchSettings, Source
from specproof.sources.addresses import Guard
from specproof.sources.fetching import Fetcher
from specproof.sources.web import WebPoll

PUBLIC = "93.184.216.34"
NAMES = {
    "vendor.example": [PUBLIC],
    "cdn.example": [PUBLIC],
    "wiki.example": ["10.0.0.5"],
    "both.example": [PUBLIC, "192.168.1.1"],
    "2130706433": ["127.0.0.1"],
}
INSIDE = [
    *("127.0.0.1:8080", "10.1.2.3", "169.254.0.9", "100.64.0.1", "0.0.0.0", "2130706433", "localhost", "nas"),
    *(
        "[::1]",
        "[fd00::1]",
        "[::ffff:10.0.0.1]",
        "[64:ff9b::a00:1]",
        "wiki.example",
        "both.example",
        "db.internal",
    ),
]


def mocked(pages):
    """A fetcher over these pages, and the hosts that it asks. An address as a page is a redirect."""
    asked = set()

    def answer(request):
        asked.add(request.url.host)
        page = pages.get(str(request.url))
        if page and not page.startswith("<"):
            return httpx.Response(302, headers={"Location": page})
        return httpx.Response(200 if page else 404, stream=httpx.ByteStream((page or "").encode()))

    guard = Guard(lambda host: NAMES.get(host, []))
    return Fetcher(Limits(), FetchSettings(delay_seconds=0), httpx.MockTransport(answer), guard), asked


@pytest.mark.parametrize(
    "target", [*(f"http://{host}/x" for host in INSIDE), "file:///x", "ftp://cdn.example/x"]
)
def test_a_public_source_is_never_redirected_inside(target):
    fetcher, asked = mocked({"http://vendor.example/a": target, "http://vendor.example/robots.txt": target})
    with pytest.raises(DocumentError, match=r"private address|not an http"):
        fetcher.get("http://vendor.example/a")
    assert asked == {"vendor.example"}


def test_discovery_from_a_public_feed_stays_public():
    links = "<a href='http://10.0.0.7/a.pdf'>a</a><a href='file:///b.pdf'>b</a>"
    links += "<a href='//cdn.example/c.pdf'>c</a>"
    fetcher, asked = mocked(
        {
            "http://vendor.example/feed": rss("http://wiki.example/x", "file:///x", "/new"),
            "http://vendor.example/new": spec_page(extra=links),
        }
    )
    poll = WebPoll(Source(location="http://vendor.example/feed"), {}, fetcher).run(
        "http://vendor.example/feed"
    )
    refused = [sighting.location for sighting in poll.sightings if "private" in (sighting.error or "")]
    assert refused == ["http://wiki.example/x", "http://10.0.0.7/a.pdf"]
    assert asked == {"vendor.example", "cdn.example"}


def test_a_source_inside_may_lead_inside_but_not_by_way_of_a_public_host():
    fetcher, _ = mocked(
        {
            "http://wiki.example/a": "http://10.0.0.6/page",
            "http://10.0.0.6/page": "<p>inside</p>",
            "http://wiki.example/b": "http://vendor.example/b",
            "http://vendor.example/b": "http://10.0.0.6/page",
            "http://wiki.example/c": "http://169.254.0.9/",
        }
    )
    assert fetcher.get("http://wiki.example/a").content == b"<p>inside</p>"
    for path in "bc":
        with pytest.raises(DocumentError, match="private address"):
            fetcher.get(f"http://wiki.example/{path}")


def test_a_name_that_turns_private_after_its_check_is_sent_nothing(site):
    """The guard is told that the test's own server is public; the socket then shows that it is not."""
    address = site.serve("/page", "text").replace("127.0.0.1", "localhost")
    fetcher = Fetcher(Limits(), FetchSettings(delay_seconds=0), guard=Guard(lambda host: [PUBLIC]))
    with pytest.raises(DocumentError, match="private address"):
        fetcher.get(address, linked_from="http://vendor.example/feed")
    assert site.requests == []
