"""An address's earlier versions, from a web archive that speaks Memento (RFC 7089)."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import httpx

from ..facts.errors import DocumentError
from ..facts.fetch import TIME, Visit
from ..facts.settings import Source
from .addresses import web_address
from .connection import Answer, Request
from .fetching import PASSING_STATUSES, Fetcher
from .listings import listing_kind
from .sighting import MAX_POLL_BYTES, Sighting, listed, missed, seen
from .walls import refuse_wall

MOST_TIMEMAP_PAGES = 20

_LINK = re.compile(r'<([^<>\s]+)>((?:\s*;\s*[\w-]+\s*=\s*(?:"[^"]*"|[^\s;,]+))*)')
_ATTRIBUTE = re.compile(r'([\w-]+)\s*=\s*(?:"([^"]*)"|([^\s;,]+))')
_STAMP = re.compile(r"/(\d{14})(?:[a-z]{2}_)?/")


class Progress(NamedTuple):
    """How far a source's captures have been filed."""

    watched_since: str
    """Later captures are passed over: the workspace has seen that time for itself."""
    oldest: str | None = None
    is_finished: bool = False


def archive_location(source: Source) -> str:
    """Where the fetch log notes how asking the archive went."""
    return f"archive of {source.origin}"


def poll_archive(
    source: Source, progress: Progress, visits: Mapping[str, Visit], fetcher: Fetcher
) -> list[Sighting]:
    """Newest first.

    So what an interrupted run has filed has no gap, and the next only adds earlier revisions.
    """
    location, sightings = archive_location(source), list[Sighting]()
    if progress.is_finished:
        return [listed(location)]
    last, moment = visits.get(location), None
    try:
        archive = _Archive(source.location.written, fetcher)
        for moment, address in archive.chosen(progress):
            if sum(len(each.content or b"") for each in sightings) > MAX_POLL_BYTES:
                return sightings
            if answer := archive.capture(address, has_failed=bool(last and last.stamp == moment)):
                found = seen(source.origin, answer.content, None, charset=answer.charset)
                sightings.append(replace(found, date=moment[:10], capture=moment))
    except DocumentError as error:
        stopped = Visit(when="", stamp=moment)
        return [*sightings, missed(location, f"{error}; the next run goes on", stopped)]
    return [*sightings, listed(location)]


class _Archive:
    def __init__(self, original: str, fetcher: Fetcher) -> None:
        self._original, self._fetcher = original.partition("#")[0], fetcher
        self._root = web_address(fetcher.settings.archive)
        if fetcher.guard.is_inside(web_address(original)) and not fetcher.guard.is_inside(self._root):
            raise DocumentError("a private address is not told to a public archive (setting fetch.archive)")

    def chosen(self, progress: Progress) -> list[tuple[str, str]]:
        """The time and address of the first capture, and of the last in each equal span of time."""
        captures = sorted(
            {when: at for when, at in self._captures() if when < progress.watched_since}.items()
        )
        if len(captures) > (most := self._fetcher.settings.max_captures):
            times = [datetime.fromisoformat(when) for when, _ in captures]
            span = (times[-1] - times[0]) / (most - 1)
            spans = (-((times[0] - time) // span) for time in times)
            captures = list(
                {min(n, most - 1): each for n, each in zip(spans, captures, strict=True)}.values()
            )
        return [each for each in reversed(captures) if each[0] < (progress.oldest or progress.watched_since)]

    def _captures(self) -> Iterator[tuple[str, str]]:
        root = str(self._root).rstrip("/")
        pages = [f"{root}/{'' if 'timemap' in root else 'timemap/link/'}{self._original}"]
        for page in pages:
            answer = self._fetcher.follow(
                Request(web_address(page), None if page == pages[0] else self._root)
            )
            if answer.status == httpx.codes.NOT_FOUND:
                continue
            links = list(_links(answer))
            if answer.status != httpx.codes.OK or (answer.content.strip() and not links):
                raise DocumentError(
                    answer.refusal if answer.status != httpx.codes.OK else "the answer is no TimeMap"
                )
            for address, relations, when in links:
                if "memento" in relations and when:
                    yield when, address
                elif (
                    relations & {"timemap", "next"}
                    and address not in pages
                    and len(pages) < MOST_TIMEMAP_PAGES
                ):
                    pages.append(address)

    def capture(self, address: str, has_failed: bool) -> Answer | None:
        """The bytes as the site sent them. None for a captured error, wall or redirect to another page."""
        url = web_address(_STAMP.sub(r"/\1id_/", address, 1))
        answer = self._fetcher.follow(Request(url, self._root), may_lead_to=lambda to: _is_same_page(url, to))
        is_capture = "memento-datetime" in answer.headers
        is_broken = has_failed and answer.status != httpx.codes.TOO_MANY_REQUESTS
        if answer.status in PASSING_STATUSES and not (is_capture or is_broken):
            raise DocumentError(answer.refusal)
        if answer.status != httpx.codes.OK or not is_capture or listing_kind(answer.content):
            return None
        try:
            refuse_wall(answer.content)
        except DocumentError:
            return None
        return answer


def _is_same_page(capture: httpx.URL, target: httpx.URL) -> bool:
    """In the archive, on the same day, and at most with another scheme, `www` or last slash."""

    def page(url: httpx.URL) -> tuple[object, ...]:
        _, stamp, original = (*_STAMP.split(str(url), 1), "", "")[:3]
        return url.netloc, stamp[:8], re.sub(r"^https?:/+(?:www\.)?|/$", "", original)

    return page(capture) == page(target)


def _links(answer: Answer) -> Iterator[tuple[str, set[str], str | None]]:
    for address, parameters in _LINK.findall(answer.content.decode(errors="replace")):
        attributes = {name.lower(): quoted or bare for name, quoted, bare in _ATTRIBUTE.findall(parameters)}
        if relations := set(attributes.get("rel", "").split()):
            absolute = address if "://" in address[:8] else str(web_address(address, answer.url))
            yield absolute, relations, _moment(attributes.get("datetime", ""))


def _moment(text: str) -> str | None:
    try:
        return parsedate_to_datetime(text).astimezone(UTC).strftime(TIME)
    except (ValueError, OverflowError):
        return None
