"""Polling an address: a document, or a listing and the documents that it leads to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..facts.base import digest
from ..facts.errors import DocumentError
from ..facts.fetch import Link, Visit
from ..facts.settings import Source
from . import listings
from .fetching import Answer, Fetcher
from .sighting import Poll, Sighting, listed, missed, seen, seen_again
from .walls import refuse_wall

MAX_SITEMAPS = 10
MAX_ENTRIES = 50_000
MAX_POLL_BYTES = 300_000_000
"""Discovery stops here, and goes on in the next run."""


def poll_address(source: Source, visits: Mapping[str, Visit], fetcher: Fetcher) -> Poll:
    recipe = digest(source.kind, source.pattern)
    last = visits.get(source.origin)
    try:
        own = _own_sighting(source, last if last and last.recipe == recipe else None, recipe, fetcher)
    except DocumentError as error:
        return Poll([missed(source.origin, error, last)])
    poll = Poll([own])
    if own.outcome == "listing":
        _discover(poll, own.visit, visits, fetcher)
    return poll


def _validators(answer: Answer) -> dict[str, str | None]:
    return {"etag": answer.headers.get("etag"), "modified": answer.headers.get("last-modified")}


def _own_sighting(source: Source, last: Visit | None, recipe: str, fetcher: Fetcher) -> Sighting:
    answer = fetcher.get(source.location, last)
    if last and answer.is_unchanged:
        return seen_again(source.origin, last)
    content, base = listings.unzipped(answer.content, fetcher.limits), str(answer.url)
    kind: str | None = source.kind
    if kind == "auto":
        # What was a feed yesterday and is a page today has broken; it has not become a document.
        was_listing = last is not None and last.links is not None
        kind = listings.listing_kind(content) or (
            "index" if source.pattern else "feed" if was_listing else None
        )
    validators = _validators(answer)
    if kind is None:
        sighting = seen(source.origin, content, last, recipe=recipe, charset=answer.charset, **validators)
        refuse_wall(sighting.content or b"")
        return sighting
    if kind == "sitemap":
        entries, is_whole = _sitemap_pages(content, base, source, fetcher)
        validators = validators if is_whole else {}
    else:
        entries = (listings.feed_entries if kind == "feed" else listings.page_entries)(content, base)
    links = listings.picked(entries, source.pattern)[:MAX_ENTRIES]
    if kind == "index" and not links:
        refuse_wall(content)
        raise DocumentError(f"no link on the page matches the pattern {source.pattern}")
    return listed(source.origin, links=links, base=base, recipe=recipe, **validators)


def _sitemap_pages(
    content: bytes, base: str, source: Source, fetcher: Fetcher
) -> tuple[list[listings.Entry], bool]:
    """The pages, and whether the first file held them all: an index can stay while its parts change."""
    pages, parts = listings.sitemap_entries(content, base)
    wanted = {link.address for link in listings.picked(parts, source.pattern)}
    for part in sorted(parts, key=lambda part: part.address not in wanted)[:MAX_SITEMAPS]:
        try:
            answer = fetcher.get(part.address, linked_from=base)
            content = listings.unzipped(answer.content, fetcher.limits)
            pages += listings.sitemap_entries(content, str(answer.url)).pages
        except DocumentError as error:
            raise DocumentError(f"{part.address}: {error}") from None
    return pages, not parts


def _discover(poll: Poll, listing: Visit, visits: Mapping[str, Visit], fetcher: Fetcher) -> None:
    """Two steps deep and no further: the listing's entries, and the PDFs that they link to."""
    entries = listing.links or ()
    visited = {poll.sightings[0].location: listing}
    addresses = {entry.address for entry in entries}
    for entry in _most_due(entries, visits)[: fetcher.settings.max_links]:
        if poll.size > MAX_POLL_BYTES:
            break
        if entry.address in visited:
            continue
        page = _linked_sighting(entry, listing, visits.get(entry.address), fetcher)
        poll.sightings.append(page)
        visited[page.location] = page.visit
        for pdf in (page.visit.links or ()) if page.outcome == "document" else ():
            if pdf.address not in visited and pdf.address not in addresses:
                poll.sightings.append(_linked_sighting(pdf, page.visit, visits.get(pdf.address), fetcher))
                visited[pdf.address] = poll.sightings[-1].visit
    pages = (visited.get(address) or visits.get(address) for address in addresses)
    poll.listed = addresses | {pdf.address for page in pages if page for pdf in page.links or ()}


def _most_due(entries: Sequence[Link], visits: Mapping[str, Visit]) -> list[Link]:
    """New links first, then those that have waited longest, so that a bound hides nothing for good."""
    return sorted(entries, key=lambda entry: visits[entry.address].when if entry.address in visits else "")


def _linked_sighting(link: Link, parent: Visit, last: Visit | None, fetcher: Fetcher) -> Sighting:
    try:
        answer = fetcher.get(link.address, last, linked_from=parent.base)
        if last and answer.is_unchanged:
            return seen_again(link.address, last)
        refuse_wall(answer.content)
    except DocumentError as error:
        return missed(link.address, error, last)
    base = str(answer.url)
    pdfs = listings.linked_files(answer.content, base)[: fetcher.settings.max_linked_pdfs]
    sighting = seen(
        link.address,
        answer.content,
        last,
        links=pdfs,
        base=base,
        charset=answer.charset,
        **_validators(answer),
    )
    return replace(sighting, date=link.date)
