"""From the fetch log to each source's versions in order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, zip_longest
from typing import NamedTuple

from ...facts.extraction import DocumentInfo
from ...facts.fetch import DatedBy, Fetch, Version
from ...facts.settings import Source, is_address
from ...facts.vocabulary import Vocabulary
from ...store.claims import Summary

Read = Callable[[Fetch], Summary]


class Entry(NamedTuple):
    moment: str
    """The date that was given for it, or else the time of the fetch. The two sort together as text."""
    given: str | None
    fetch: Fetch
    line: int


@dataclass
class Trail:
    """Everything that one location of one source has given."""

    source: Source
    location: str
    entries: list[Entry] = field(default_factory=list)
    """The documents, in order of time."""
    attempts: list[Fetch] = field(default_factory=list)
    """What fetching gave, in the log's order. Filed copies say nothing of the source's health."""

    @property
    def is_own(self) -> bool:
        return self.location == self.source.origin

    @property
    def name(self) -> str:
        return self.source.id if self.is_own else f"{self.source.id}: {self.location}"


Member = tuple[Trail, list[Entry]]
"""A location with its good versions."""


class Edition(NamedTuple):
    version: Version
    document: DocumentInfo
    fetch: Fetch
    says: str
    line: int
    """Its place in the fetch log."""


def trails_of(sources: Sequence[Source], log: Sequence[Fetch]) -> dict[str, dict[str, Trail]]:
    """By source id and location."""
    trails: dict[str, dict[str, Trail]] = {source.id: {} for source in sources}
    clock = ""
    for line, (fetch, source) in enumerate(zip(log, _owners(sources, log), strict=True)):
        clock = max(clock, fetch.when)  # The log's order outranks a clock that was set back.
        if source:
            location = _present_location(fetch, source)
            _extend(trails[source.id].setdefault(location, Trail(source, location)), fetch, clock, line)
    for trail in (trail for of_source in trails.values() for trail in of_source.values()):
        trail.entries.sort(key=lambda entry: entry.moment)
    return trails


def _owners(sources: Sequence[Source], log: Sequence[Fetch]) -> list[Source | None]:
    """Each line's source. Read backwards, the log leads from today's ids and addresses to earlier ones."""
    by_id = {source.id: source for source in sources}
    by_origin = {source.origin: source for source in sources}
    owners = []
    for fetch in reversed(log):
        if owner := by_id.get(fetch.source) or by_origin.get(fetch.origin):
            by_id.setdefault(fetch.source, owner)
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


def _extend(trail: Trail, fetch: Fetch, clock: str, line: int) -> None:
    if fetch.outcome == "document":
        is_first = all(earlier.outcome != "document" for earlier in trail.attempts)
        given = fetch.date or (trail.source.date if is_first else None)
        # A copy dated today was saved after this morning's fetch.
        moment = given if given and given < clock[:10] else clock
        if fetch.commit:  # Commits keep their order, whatever their dates say.
            moment = max([moment, *(entry.moment for entry in trail.entries if not entry.fetch.copy_of)])
        trail.entries.append(Entry(moment, given, fetch, line))
    if fetch.copy_of is None:
        trail.attempts.append(fetch)


def good_entries(trail: Trail, read: Read) -> list[Entry]:
    """The versions. What cannot be read, or has no figure, is a failure and not a change."""
    readable = [entry for entry in trail.entries if read(entry.fetch).document.error is None]
    good = [entry for entry in readable if read(entry.fetch).claims] or readable[-1:]
    return [next(same) for _, same in groupby(good, key=lambda entry: entry.fetch.sha256)]


def editions_of(trails: Iterable[Trail], read: Read, vocabulary: Vocabulary) -> dict[str, list[Edition]]:
    """Each series with its versions, oldest first."""
    from ...extractors.provenance import located

    @cache
    def placed(fetch: Fetch) -> Summary:
        summary = read(fetch)
        return summary.model_copy(update={"document": located(summary.document, fetch.location, vocabulary)})

    given: dict[str | None, list[Member]] = defaultdict(list)
    for trail in trails:
        if entries := good_entries(trail, read):
            given[trail.source.series].append((trail, entries))
    grouped = _by_name(given.pop(None, []), placed)
    grouped |= {name: _in_order_of_publication(members, placed) for name, members in given.items() if name}
    series: dict[str, list[Edition]] = {}
    for name, members in grouped.items():
        series[name] = []
        for trail, entries in members:
            series[name] += _editions(name, len(series[name]), trail, entries, read, placed)
    return series


def _by_name(members: Sequence[Member], read: Read) -> dict[str, list[Member]]:
    """A series for each document, which holds its other editions too where their names tell them."""
    from ...extractors.provenance.editions import Candidate, editions_among

    newest = (read(entries[-1].fetch) for _, entries in members)
    chains = editions_among([Candidate(summary.document, summary.topics) for summary in newest])
    joined = {position for chain in chains for position in chain}
    chains += [[position] for position in range(len(members)) if position not in joined]
    return {members[chain[0]][0].name: [members[position] for position in chain] for chain in sorted(chains)}


def _in_order_of_publication(members: list[Member], read: Read) -> list[Member]:
    """Address by address, or restyling an old edition's page would undo the new edition's figures."""
    firsts = [entries[0] for _, entries in members]
    dates = [first.given or read(first.fetch).document.date or "" for first in firsts]
    keys = dates if all(dates) else [first.moment for first in firsts]
    order = sorted(range(len(members)), key=lambda index: (keys[index], firsts[index].fetch.when))
    return [members[index] for index in order]


def _editions(
    series: str, start: int, trail: Trail, entries: Sequence[Entry], read: Read, placed: Read
) -> list[Edition]:
    editions: list[Edition] = []
    previous = ""
    for position, entry in enumerate(entries, start):
        summary = placed(entry.fetch)
        info, is_restyled = summary.document, bool(editions) and editions[-1].says == summary.says
        is_watched = bool(editions) or (is_address(trail.location) and not info.pages)
        date, dated_by = _date_of(entry, info.date, previous, is_watched and not entry.fetch.copy_of)
        if dated_by == "printed" and info.date != read(entry.fetch).document.date:
            dated_by = "name"
        previous = entry.moment[:10]
        known = {
            "date": date if dated_by != "fetch" else editions[-1].document.date if is_restyled else None,
            "fetched": date if dated_by == "fetch" else None,
            "trust": trail.source.trust,
            **({"publisher": name, "publisher_by": "given"} if (name := trail.source.publisher) else {}),
        }
        version = Version(
            document=info.id,
            sha256=entry.fetch.sha256 or "",
            source=trail.source.id,
            series=series,
            position=position,
            location=entry.fetch.location,
            fetched=entry.fetch.when,
            date=date,
            dated_by=dated_by,
        )
        editions.append(
            Edition(version, info.model_copy(update=known), entry.fetch, summary.says, entry.line)
        )
    return editions


def _date_of(
    entry: Entry, printed: str | None, previous: str, is_watched: bool
) -> tuple[str | None, DatedBy | None]:
    """A page that is edited in silence keeps its printed date, which then says nothing of the new text."""
    if entry.given:
        return entry.given, "given"
    if printed and previous < printed <= entry.moment:
        return printed, "printed"
    return (entry.moment[:10], "fetch") if is_watched else (None, None)


def without_redesigns(editions: Sequence[Edition]) -> list[Edition]:
    """Of neighbours that say the same, the first and the last: those that a revision can cite.

    Many pages differ in a token or a banner at every fetch, and would multiply their claims for ever.
    """
    if len(editions) < 3:
        return list(editions)
    groups = [list(same) for _, same in groupby(editions, key=lambda edition: edition.says)]
    kept = []
    for same, following in zip_longest(groups, groups[1:]):
        # A revision keeps its id and its decision when the edition that it replaced is restyled later.
        last = [each for each in same[1:] if not following or each.line < following[0].line][-1:]
        kept += [same[0], *last]
    return kept
