"""The series of a workspace: which documents are versions of each other, their order and their dates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from ...facts.address import is_address
from ...facts.extraction import DocumentInfo
from ...facts.fetch import DatedBy, Fetch, Version
from .renames import with_renames
from .screening import Read, Screened, distinct
from .trails import Entry, Trail


class Member(NamedTuple):
    """One document of a series, with its versions under all the names that it has had."""

    name: str
    trail: Trail
    versions: list[Entry]


class Edition(NamedTuple):
    version: Version
    document: DocumentInfo
    fetch: Fetch
    says: str
    line: int
    """Its place in the fetch log."""


def editions_of(documents: Iterable[Screened], read: Read) -> dict[str, list[Edition]]:
    """Each series with its versions, oldest first."""
    given: dict[str | None, list[Member]] = defaultdict(list)
    for locations in with_renames([each for each in documents if each.versions], read):
        given[locations[-1].trail.source.series].append(_member(locations, read))
    grouped = _by_name(given.pop(None, []), read)
    grouped |= {name: _in_order_of_publication(members, read) for name, members in given.items() if name}
    series: dict[str, list[Edition]] = {}
    for name, members in grouped.items():
        series[name] = []
        for member in members:
            series[name] += _editions(name, len(series[name]), member, read)
    return series


def _member(locations: Sequence[Screened], read: Read) -> Member:
    trail, versions = locations[-1].trail, locations[-1].versions
    if len(locations) > 1:
        entries = [entry for each in locations for entry in each.passed]
        entries.sort(key=lambda entry: (entry.moment if entry.fetch.is_filed else "~", entry.line))
        versions = distinct(entries, read)
    return Member(locations[0].trail.name, trail, versions)


def _by_name(members: Sequence[Member], read: Read) -> dict[str, list[Member]]:
    """A series for each document, which holds its other editions too where their names tell them."""
    from ...extractors.provenance.editions import Candidate, editions_among

    newest = ((member, read(member.versions[-1].fetch)) for member in members)
    chains = editions_among(
        [Candidate(s.document.model_copy(update={"location": m.trail.location}), s.topics) for m, s in newest]
    )
    joined = {position for chain in chains for position in chain}
    chains += [[position] for position in range(len(members)) if position not in joined]
    return {members[chain[0]].name: [members[position] for position in chain] for chain in sorted(chains)}


def _in_order_of_publication(members: list[Member], read: Read) -> list[Member]:
    """Address by address, or restyling an old edition's page would undo the new edition's figures."""
    firsts = [member.versions[0] for member in members]
    dates = [first.given or read(first.fetch).document.date or "" for first in firsts]
    keys = dates if all(dates) else [first.moment for first in firsts]
    order = sorted(range(len(members)), key=lambda index: (keys[index], firsts[index].fetch.when))
    return [members[index] for index in order]


def _editions(series: str, start: int, member: Member, read: Read) -> list[Edition]:
    editions: list[Edition] = []
    source, previous, said = member.trail.source, "", set[str]()
    for position, entry in enumerate(member.versions, start):
        fetch, summary = entry.fetch, read(entry.fetch)
        info, is_restyled = summary.document, bool(editions) and editions[-1].says == summary.says
        is_page = is_address(fetch.location) and not (fetch.is_filed or fetch.commit)
        is_watched = (is_page and not info.pages) or (bool(editions) and not fetch.copy_of)
        date, dated_by = _date_of(entry, info, previous, is_watched)
        known = {
            "location": member.trail.location
            if entry is member.versions[-1] and source.kind != "copies"
            else fetch.location,
            "date": date if dated_by != "fetch" else editions[-1].document.date if is_restyled else None,
            "fetched": date if dated_by == "fetch" else None,
            "trust": source.trust,
            **({"publisher": source.publisher, "publisher_by": "given"} if source.publisher else {}),
        }
        info = info.model_copy(update=known)
        version = Version(
            document=info.id,
            sha256=fetch.sha256 or "",
            source=source.id,
            series=series,
            position=position,
            location=info.location,
            fetched=fetch.when,
            date=date,
            dated_by=dated_by,
            is_return=editions[-1].version.is_return if is_restyled else is_page and summary.says in said,
        )
        editions.append(Edition(version, info, fetch, summary.says, entry.line))
        previous = entry.moment[:10]
        said.add(summary.says)
    return editions


def _date_of(
    entry: Entry, info: DocumentInfo, previous: str, is_watched: bool
) -> tuple[str | None, DatedBy | None]:
    """A page that is edited in silence keeps its printed date, which then says nothing of the new text."""
    from ...extractors.provenance.names import named_date

    if entry.given:
        return entry.given, "given"
    if info.date and previous < info.date <= entry.moment:
        return info.date, "name" if info.date == named_date(entry.fetch.location) else "printed"
    return (entry.moment[:10], "fetch") if is_watched else (None, None)


def without_redesigns(editions: Sequence[Edition]) -> list[Edition]:
    """Of neighbours with the same claims, the first and the last: those that a revision can cite."""
    if len(editions) < 3:
        return list(editions)
    groups = [list(same) for _, same in groupby(editions, key=lambda edition: edition.says)]
    kept = []
    for same, following in zip_longest(groups, groups[1:]):
        # A revision keeps its id and its decision when the edition that it replaced is restyled later.
        last = [each for each in same[1:] if not following or each.line < following[0].line][-1:]
        kept += [same[0], *last]
    return kept
