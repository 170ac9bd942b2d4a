"""Polling an address: a document, or a listing and the documents that it leads to."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..facts.base import digest
from ..facts.errors import DocumentError
from ..facts.fetch import Link, Visit
from ..facts.settings import Source
from . import listings
from .connection import Answer
from .fetching import Fetcher, validators_of
from .manners import HostLeftAlone
from .sighting import MAX_POLL_BYTES, Poll, Sighting, listed, missed, seen, seen_again
from .walls import refuse_wall

MAX_ENTRIES = 50_000

Render = Callable[[Answer], Answer]
Read = Callable[[Link, Answer, Visit | None], Sighting]


class WebPoll:
    """One poll of one source. `hide` takes the source's secrets out of a text."""

    def __init__(
        self,
        source: Source,
        visits: Mapping[str, Visit],
        fetcher: Fetcher,
        hide: Callable[[str], str] = str,
        render: Render | None = None,
    ) -> None:
        self._source, self._fetcher, self._hide, self._render = source, fetcher, hide, render
        self._recipe = digest(source.kind, source.pattern, source.browser)
        self._visits = dict(visits)
        self._turn = max((visit.turn for visit in visits.values()), default=0) + 1
        self._poll = Poll()

    def run(self, address: str) -> Poll:
        origin = self._source.origin
        last = self._visits.get(origin)
        try:
            own = self._sighting(Link(address=origin, secret=address), None, self._own)
        except DocumentError as error:
            return Poll([missed(origin, error, last)])
        self._poll.sightings.append(own)
        self._visits[origin] = own.visit.model_copy(update={"turn": self._turn})
        if own.outcome == "listing":
            self._discover(own.visit)
        return self._poll

    def _sighting(self, link: Link, parent: Visit | None, read: Read) -> Sighting:
        last = self._visits.get(link.address)
        last = last if last and last.recipe == self._recipe else None
        # What scripts draw can change while the page that holds them does not.
        asked = None if self._render else last
        answer = self._fetcher.get(link.secret or link.address, asked, parent.base if parent else None)
        if last and answer.is_unchanged:
            return seen_again(link.address, last)
        answer = self._render(answer) if self._render else answer
        return replace(read(link, answer, last), gap=answer.gap and self._hide(answer.gap))

    def _details(self, answer: Answer, **links: Sequence[Link]) -> dict[str, Any]:
        """A link's secret is not kept, so a page with such a link must be read anew each time."""
        is_kept = not any(link.secret for each in links.values() for link in each)
        base = str(answer.url.join("/").copy_with(userinfo=b""))
        return {"recipe": self._recipe, "base": base, **links, **(validators_of(answer) if is_kept else {})}

    def _picked(self, entries: Iterable[listings.Entry], pattern: str | None = None) -> tuple[Link, ...]:
        return listings.picked(entries, pattern, self._hide)[:MAX_ENTRIES]

    def _own(self, link: Link, answer: Answer, last: Visit | None) -> Sighting:
        source, base = self._source, str(answer.url)
        content = listings.unzipped(answer.content, self._fetcher.limits)
        kind: str | None = source.kind
        if kind == "auto":
            # What was a feed yesterday and is a page today has broken; it has not become a document.
            was_listing = last is not None and last.links is not None
            kind = listings.listing_kind(content) or (
                "index" if source.pattern else "feed" if was_listing else None
            )
        if kind is None:
            refuse_wall(content)
            return seen(link.address, content, last, charset=answer.charset, **self._details(answer))
        if kind == "sitemap":
            return self._sitemap(link, answer, last)
        entries = (listings.feed_entries if kind == "feed" else listings.page_entries)(content, base)
        links = self._picked(entries, source.pattern)
        if kind == "index" and not links:
            refuse_wall(content)
            raise DocumentError(f"no link on the page matches the pattern {source.pattern}")
        return listed(link.address, is_empty=not entries, **self._details(answer, links=links))

    def _sitemap(self, link: Link, answer: Answer, last: Visit | None) -> Sighting:
        content = listings.unzipped(answer.content, self._fetcher.limits)
        pages, parts = listings.sitemap_entries(content, str(answer.url))
        wanted = self._picked(parts, self._source.pattern)
        every = tuple({part.address: part for part in (*wanted, *self._picked(parts))}.values())
        details = self._details(answer, links=self._picked(pages, self._source.pattern), parts=every)
        return listed(link.address, is_empty=not (pages or parts), **details)

    def _page(self, link: Link, answer: Answer, last: Visit | None) -> Sighting:
        refuse_wall(answer.content)
        files = self._picked(listings.file_entries(answer.content, str(answer.url)))
        details = self._details(answer, links=files[: self._fetcher.settings.max_linked_pdfs])
        return replace(
            seen(link.address, answer.content, last, charset=answer.charset, **details), date=link.date
        )

    def _visit(self, link: Link, parent: Visit, read: Read) -> bool:
        """At most once a poll. Returns whether it answered."""
        last = self._visits.get(link.address)
        if (last and last.turn == self._turn) or not link.is_usable or self._poll.size > MAX_POLL_BYTES:
            return False
        try:
            sighting = self._sighting(link, parent, read)
        except HostLeftAlone:
            return False
        except DocumentError as error:
            sighting = missed(link.address, error, last)
        visit = sighting.visit.model_copy(update={"turn": self._turn, "stamp": link.stamp})
        self._visits[link.address] = visit
        self._poll.sightings.append(replace(sighting, visit=visit))
        return sighting.outcome != "failed"

    def _due(self, links: Iterable[Link]) -> list[Link]:
        """New links and known ones each have their own share, so that neither can starve the other."""

        def wait(link: Link) -> tuple[bool, int]:
            last = self._visits[link.address]
            return last.stamp == link.stamp, last.turn

        new, known = list[Link](), list[Link]()
        for link in (link for link in links if link.is_usable):
            (known.append if link.address in self._visits else new.append)(link)
        share = self._fetcher.settings.max_links
        return [*new[:share], *sorted(known, key=wait)[:share]]

    def _discover(self, listing: Visit) -> None:
        """Two steps deep and no further: the listing's entries, and the files that they link to."""
        parts = self._read_parts(listing)
        holders = [listing, *(self._visits[part] for part in parts if part in self._visits)]
        entries = {link.address: (link, holder) for holder in holders for link in holder.links or ()}
        for link in self._due(link for link, _ in entries.values()):
            if self._visit(link, entries[link.address][1], self._page):
                page = self._visits[link.address]
                for file in (file for file in page.links or () if file.address not in entries):
                    self._visit(file, page, self._page)
        pages = [self._visits[address] for address in entries if address in self._visits]
        self._poll.listed = {*parts, *entries, *(file.address for page in pages for file in page.links or ())}
        self._poll.is_whole = all(address in self._visits for address in (*parts, *entries))
        self._poll.is_empty = listing.is_empty or (
            listing.parts is not None and not self._poll.listed - parts
        )

    def _read_parts(self, index: Visit) -> set[str]:
        """The sitemaps below an index, and below an index among those.

        One that is not due lists what it did.
        """
        found: set[str] = set()
        for holder in self._indexes(index):
            for part in self._due(holder.parts or ()):
                self._visit(part, holder, self._sitemap)
            found |= {part.address for part in holder.parts or ()}
        return found

    def _indexes(self, index: Visit) -> Iterable[Visit]:
        yield index
        below = (self._visits.get(part.address) for part in index.parts or ())
        yield from [visit for visit in below if visit and visit.parts][: self._fetcher.settings.max_links]
