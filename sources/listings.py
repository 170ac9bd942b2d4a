"""The links in a feed, a sitemap or a page."""

import io
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple
from urllib.parse import urldefrag, urljoin, urlsplit

from lxml import etree

from ..facts.address import HIDDEN, untracked
from ..facts.base import digest
from ..facts.errors import DocumentError
from ..facts.fetch import Link
from ..facts.limits import Limits
from .bodies import capped, inflated
from .walls import parse_html

LARGEST_FEED_BYTES = 10_000_000
LONGEST_ADDRESS = 2000

_ROOT = re.compile(rb"<(?![?!])(?:\w{1,20}:)?(\w{1,20})")
_ROOT_KINDS: dict[bytes, Literal["feed", "sitemap"]] = {
    **dict.fromkeys((b"rss", b"feed", b"RDF"), "feed"),
    **dict.fromkeys((b"urlset", b"sitemapindex"), "sitemap"),
}
_FILE_ENDINGS = (".pdf", ".xlsx", ".xlsm", ".docx", ".pptx")
_FILE_TYPES = ("application/pdf", "application/vnd.openxmlformats-officedocument.")
_FILE_WORD = re.compile(r"\b(?:PDF|XLSX|DOCX|PPTX)\b")
# The machine's own table of types differs from one system to the next, and takes `v5.1` for a manual page.
_NOT_DOCUMENTS = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|mkv|webm|wav|ogg|woff2?|ttf|otf|css"
    r"|zip|tar|gz|tgz|bz2|xz|7z|rar|exe|msi|dmg|deb|rpm|iso|apk|whl|jar|doc|xls|ppt)$(?<!xml\.gz)"
)


class Entry(NamedTuple):
    address: str
    title: str = ""
    date: str | None = None
    stamp: str | None = None
    """When the listing says that it last changed."""


class Sitemap(NamedTuple):
    pages: list[Entry]
    sitemaps: list[Entry]


def unzipped(content: bytes, limits: Limits) -> bytes:
    """Sitemaps are often served as `.xml.gz` files."""
    return capped(inflated([content]), limits) if content.startswith(b"\x1f\x8b") else content


def listing_kind(content: bytes) -> Literal["feed", "sitemap"] | None:
    root = _ROOT.search(content[:4096])
    return _ROOT_KINDS.get(root[1]) if root else None


def feed_entries(content: bytes, base: str) -> list[Entry]:
    """Newest first, as feeds are written. An entry's PDF and Office enclosures follow it."""
    import feedparser

    if len(content) > LARGEST_FEED_BYTES:
        raise DocumentError(f"the feed is over {LARGEST_FEED_BYTES // 10**6} MB")
    # Given bytes, feedparser would try them as the name of a file.
    feed = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version") or (feed.bozo and not feed.entries):
        raise DocumentError("the answer is not an RSS or Atom feed")
    entries = []
    for item in feed.entries:
        moment = dict.get(item, "published_parsed") or dict.get(item, "updated_parsed")
        date = time.strftime("%Y-%m-%d", moment) if moment and moment.tm_year >= 1000 else None
        enclosures = [link.get("href") for link in item.get("links", ()) if _is_file_link(link)]
        entries += [
            Entry(href, item.get("title", ""), date, dict.get(item, "updated"))
            for href in (item.get("link"), *enclosures)
            if href
        ]
    return _absolute(entries, base)


def _is_file_link(link: dict[str, str]) -> bool:
    address = link.get("href", "").lower()
    return link.get("type", "").startswith(_FILE_TYPES) or any(ending in address for ending in _FILE_ENDINGS)


def sitemap_entries(content: bytes, base: str) -> Sitemap:
    """The most lately changed first. That date is no date of publication, so it goes no further."""
    try:
        root = etree.fromstring(content.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.LxmlError:
        root = None
    if root is None or listing_kind(content) != "sitemap":
        raise DocumentError("the answer is not a sitemap")

    def listed(tag: str) -> list[Entry]:
        items = sorted(root.iterfind(tag), key=lambda item: item.findtext("{*}lastmod") or "", reverse=True)
        return _absolute(
            (Entry(item.findtext("{*}loc") or "", stamp=item.findtext("{*}lastmod")) for item in items), base
        )

    return Sitemap(listed("{*}url"), listed("{*}sitemap"))


def page_entries(content: bytes, base: str) -> list[Entry]:
    if (page := parse_html(content)) is None:
        return []
    declared = _absolute((Entry(href) for href in page.xpath("//base/@href")), base)
    anchors = (
        Entry(a.get("href"), " ".join("".join(a.itertext()).split())) for a in page.xpath("//a[@href]")
    )
    entries = _absolute(anchors, declared[0].address if declared else base)
    return [entry for entry in entries if entry.address != base]


def file_entries(content: bytes, base: str) -> Iterable[Entry]:
    """An asset server's address may have no ending, and then the link's words say what it is."""
    return (
        entry
        for entry in page_entries(content, base)
        if urlsplit(entry.address).path.lower().endswith(_FILE_ENDINGS) or _FILE_WORD.search(entry.title)
    )


def picked(entries: Iterable[Entry], pattern: str | None, hide: Callable[[str], str]) -> tuple[Link, ...]:
    """Each document once, if the pattern is found in its address or its title."""
    wanted = re.compile(pattern or "", re.IGNORECASE)
    links: dict[str, Entry] = {}
    for entry in entries:
        is_wanted = wanted.search(entry.address) or wanted.search(entry.title[:LONGEST_ADDRESS])
        if is_wanted and not _NOT_DOCUMENTS.search(urlsplit(entry.address).path.lower()):
            links.setdefault(untracked(entry.address), entry)
    shown = {address: hide(address) for address in links}
    alike = Counter(shown.values())
    found = []
    for address, entry in links.items():
        name = shown[address]
        if alike[name] > 1:  # Their secret is all that tells these documents apart.
            name = f"{name}{'' if name.endswith(HIDDEN) else '#'}{digest(address)[:6]}"
        secret = None if name == address else address
        found.append(
            Link(address=name, date=entry.date, stamp=entry.stamp, is_secret=bool(secret), secret=secret)
        )
    return tuple(found)


def _absolute(entries: Iterable[Entry], base: str) -> list[Entry]:
    """Web addresses only: a link never leads to a local file."""
    found = []
    for entry in entries:
        try:
            address = urldefrag(urljoin(base, entry.address.strip())).url
        except ValueError:
            continue
        if (
            entry.address.strip()
            and address.lower().startswith(("http://", "https://"))
            and len(address) <= LONGEST_ADDRESS
        ):
            found.append(entry._replace(address=address))
    return found
