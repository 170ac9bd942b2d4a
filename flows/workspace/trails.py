"""From the fetch log to what each location of each source has given, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...facts.address import is_address
from ...facts.fetch import Fetch
from ...facts.settings import Source
from .clock import in_order


class Entry(NamedTuple):
    moment: str
    """The date that was given for it, or else the time of the fetch. The two sort together as text."""
    given: str | None
    fetch: Fetch
    line: int


@dataclass(eq=False)
class Trail:
    """Everything that one location of one source has given."""

    source: Source
    location: str
    entries: list[Entry] = field(default_factory=list)
    """The documents, in order of time."""
    attempts: list[Fetch] = field(default_factory=list)
    """What fetching gave, in order. Filed copies and captures say nothing of the source's health."""
    accepted: set[str | None] = field(default_factory=set)
    """The snapshots that a user has vouched for, or given up as lost."""
    commits: set[str] = field(default_factory=set)
    fetched: Entry | None = None
    """The last document that came from the source itself."""

    @property
    def is_own(self) -> bool:
        return self.location == self.source.origin

    @property
    def name(self) -> str:
        return self.source.id if self.is_own else f"{self.source.id}: {self.location}"

    @property
    def is_listed(self) -> bool:
        return bool(self.attempts) and self.attempts[-1].outcome != "delisted"


Trails = dict[str, dict[str, Trail]]
"""By source id and location."""


def trails_of(sources: Sequence[Source], log: Sequence[Fetch]) -> Trails:
    trails: Trails = {source.id: {} for source in sources}
    lines = in_order(log)
    for number, (fetch, source) in enumerate(zip(lines, _owners(sources, lines), strict=True)):
        if source and fetch.outcome != "removed":
            location = _present_location(fetch, source)
            if location not in trails[source.id]:
                trails[source.id][location] = Trail(source, location)
            _extend(trails[source.id][location], fetch, number)
    for trail in (trail for of_source in trails.values() for trail in of_source.values()):
        trail.entries.sort(key=lambda entry: entry.moment)
    return trails


def removals(sources: Sequence[Source], log: Sequence[Fetch], when: str) -> list[Fetch]:
    """A line for each source that has left the watchlist, so that a new one with its id starts afresh."""
    lines = in_order(log)
    last = {line.source: (line, owner) for line, owner in zip(lines, _owners(sources, lines), strict=True)}
    return [
        Fetch(source=line.source, origin=line.origin, location=line.origin, when=when, outcome="removed")
        for line, owner in last.values()
        if owner is None and line.outcome != "removed"
    ]


def _owners(sources: Sequence[Source], lines: Sequence[Fetch]) -> list[Source | None]:
    """Each line's source. Read backwards, the log leads from today's ids and addresses to earlier ones."""
    by_both = {(source.id, source.origin): source for source in sources}
    by_origin = {source.origin: source for source in sources}
    by_id = {source.id: source for source in sources}
    owners = []
    for fetch in reversed(lines):
        if fetch.outcome == "removed":
            by_id.pop(fetch.source, None)
        owner = by_both.get((fetch.source, fetch.origin)) or by_origin.get(fetch.origin)
        if owner := owner or by_id.get(fetch.source):
            by_id[fetch.source] = owner
            by_origin.setdefault(fetch.origin, owner)
        owners.append(owner)
    return owners[::-1]


def _present_location(fetch: Fetch, source: Source) -> str:
    """A folder's files move with the folder."""
    if fetch.copy_of or fetch.location == fetch.origin:
        return source.origin
    if fetch.origin == source.origin or is_address(fetch.origin):
        return fetch.location
    return source.origin.rstrip("/") + fetch.location.removeprefix(fetch.origin.rstrip("/"))


def _extend(trail: Trail, fetch: Fetch, line: int) -> None:
    if fetch.outcome == "accepted":
        trail.accepted.add(fetch.sha256)
        return
    if not fetch.is_filed:
        trail.attempts.append(fetch)
    if fetch.outcome != "document" or fetch.commit in trail.commits:  # Each clone logs every commit.
        return
    given = fetch.date or (None if trail.fetched or fetch.is_filed else trail.source.date)
    # A copy dated today was saved after this morning's fetch.
    moment = fetch.capture or (given if given and given < fetch.when[:10] else fetch.when)
    if trail.fetched and not fetch.is_filed:  # Commits keep their order, whatever their dates say.
        given = given if fetch.commit else None
        moment = max(moment if fetch.commit else fetch.when, trail.fetched.moment)
    trail.entries.append(Entry(moment, given, fetch, line))
    trail.fetched = trail.fetched if fetch.is_filed else trail.entries[-1]
    trail.commits.update(filter(None, [fetch.commit]))
