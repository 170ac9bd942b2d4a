"""Committing what polling saw: the snapshots first, then the log lines that name them.

Only a change is logged, and only bytes with new figures are kept. So a page that differs at every fetch, in a
token or a banner, adds nothing.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...facts.address import redacted
from ...facts.fetch import Fetch, Visit, now
from ...facts.settings import Source
from ...sources.archive import Progress, archive_location
from ...sources.sighting import Poll, Sighting, missed
from ...store import Store
from .claims import ClaimCache
from .clock import FEW_RUNS, stamp
from .trails import Trail, removals, trails_of

MOST_RESTYLES = 3
"""Snapshots in a row with the same claims, which differ only in figures that could not be placed."""
EMPTIED = "it lists nothing any more; the documents that it listed keep their facts"


class Recorder:
    """For one run. Its log lines all bear its start, so that which host answers first orders nothing."""

    def __init__(self, store: Store, claims: ClaimCache) -> None:
        self._store, self._claims, self._turn = store, claims, threading.Lock()
        with store.lock():
            sources, log, visits = store.settings().sources, store.fetches.read(), store.visits()
            self._when, corrections = stamp(log, visits.clock)
            store.fetches.append([*corrections, *removals(sources, log, self._when)])
        self._trails = trails_of(sources, store.fetches.read() if corrections else log)
        self._has_new_reader = visits.reader != claims.reader
        held = {source.id: visits.sources.get(source.id, {}) for source in sources}
        changes = {"sources": held, "reader": claims.reader, "clock": (*visits.clock, now())[-FEW_RUNS:]}
        self._visits = visits.model_copy(update=changes)
        for source in sources:
            # An earlier release filed a visit under the address with its secret.
            clean = ((at, visit) for at, visit in held[source.id].items() if at == redacted(at))
            held[source.id] = {at: self._checked(source, at, visit) for at, visit in clean}

    def _checked(self, source: Source, location: str, visit: Visit) -> Visit:
        """ "Not modified" is only of use where our newest version, undamaged, stands for those bytes."""
        trail = self._trails[source.id].get(location)
        newest = trail.entries[-1].fetch.sha256 if trail and trail.entries else None
        is_stand_in_stale = self._has_new_reader and visit.kept != visit.sha256
        is_held = visit.kept == newest and not is_stand_in_stale and self._store.snapshot(newest) is not None
        unconditional = dict.fromkeys(("sha256", "kept", "etag", "modified"))
        return visit if is_held or visit.sha256 is None else visit.model_copy(update=unconditional)

    def visits(self, source: Source) -> dict[str, Visit]:
        return dict(self._visits.sources[source.id])

    def archived(self, source: Source) -> Progress:
        trails = self._trails[source.id]
        own, asked = (trails.get(at, Trail(source, at)) for at in (source.origin, archive_location(source)))
        fetched = [entry.fetch.when for entry in own.entries if not entry.fetch.is_filed]
        captures = (entry.fetch for entry in own.entries if entry.fetch.origin == source.origin)
        return Progress(
            watched_since=min([self._when, *fetched, *(attempt.when for attempt in asked.attempts)]),
            oldest=min((fetch.capture for fetch in captures if fetch.capture), default=None),
            is_finished=any(attempt.outcome == "listing" for attempt in asked.attempts),
        )

    def commit(self, polls: Sequence[tuple[Source, Poll]], absences: dict[str, float]) -> None:
        fresh = [(source, s) for source, poll in polls for s in poll.sightings if s.content is not None]
        comparable = [(source, s) for source, s in fresh if s.capture or self._forerunners(source, s)]
        contents = {s.visit.sha256: s.content or b"" for _, s in comparable}
        self._claims.prepare((self._line(source, s) for source, s in comparable), contents)
        settled = [(source, self._settled(source, poll)) for source, poll in polls]
        with self._turn, self._store.lock():
            self._store.fetches.append(
                [line for source, poll in settled for line in self._lines(source, poll)]
            )
            for source, poll in settled:
                self._note_visits(source, poll)
            self._store.save_visits(self._visits.model_copy(update={"absences": absences}))

    def _forerunners(self, source: Source, sighting: Sighting) -> list[Trail]:
        """Its own trail or, for a new link, those of links that differ from it only in their query."""
        trails, page = self._trails[source.id], sighting.location.partition("?")
        if sighting.location in trails or not page[1]:
            found = [trails[sighting.location]] if sighting.location in trails else []
        else:
            found = [t for at, t in trails.items() if at.partition("?")[0] == page[0] and t.is_listed]
        return [trail for trail in found if trail.entries]

    def _settled(self, source: Source, poll: Poll) -> Poll:
        """Each document with the snapshot that stands for it, which is written by then."""
        trails, sightings, listed = self._trails[source.id], list[Sighting](), poll.listed
        if poll.is_empty and any(not trail.is_own for trail in trails.values()):
            return Poll([missed(source.origin, EMPTIED, poll.sightings[0].visit)])
        captures: list[Fetch] = []
        for sighting in poll.sightings:
            if sighting.content is not None:
                sighting = self._with_snapshot(source, sighting, listed or set(), captures)
                captures += [self._line(source, sighting)] if sighting.capture else []
            sightings.append(sighting)
        return replace(poll, sightings=sightings, listed=listed and listed | {s.location for s in sightings})

    def _with_snapshot(
        self, source: Source, sighting: Sighting, listed: set[str], captures: list[Fetch]
    ) -> Sighting:
        line, trails = self._line(source, sighting), self._forerunners(source, sighting)
        earlier = [
            (trail.location, fetch)
            for trail in trails
            if trail.location == sighting.location or trail.location not in listed
            for fetch in self._stand_ins(trail, line)
        ]
        earlier += [(sighting.location, f) for f in captures if self._shows(f) == self._shows(line)]
        for location, fetch in earlier:
            if self._store.snapshot(fetch.sha256) is not None:
                visit = sighting.visit.model_copy(update={"kept": fetch.sha256})
                return replace(sighting, location=location, visit=visit, stand_in=fetch)
        kept = self._store.keep(sighting.content or b"")
        return replace(sighting, visit=sighting.visit.model_copy(update={"kept": kept}))

    def _shows(self, fetch: Fetch) -> str:
        return self._claims.summary(fetch).shows

    def _stand_ins(self, trail: Trail, line: Fetch) -> Iterator[Fetch]:
        """The held documents that can stand for this one, the best first."""
        read, held = self._claims.summary, [entry.fetch for entry in reversed(trail.entries)]
        self._claims.prepare(held)
        same = [fetch for fetch in held if read(fetch).shows == read(line).shows]
        is_unchanged = read(held[0]).says == read(line).says
        has_restyles = len(held) >= MOST_RESTYLES and all(
            read(f).says == read(line).says for f in held[:MOST_RESTYLES]
        )
        # What cannot be read may hold a change, but hardly at every fetch.
        last = self._visits.sources[line.source].get(trail.location)
        is_churn = last and last.churn >= MOST_RESTYLES and read(held[0]).reads == read(line).reads
        if (is_churn or (is_unchanged and (same or has_restyles))) and not (line.commit or line.capture):
            yield held[0]
        yield from same

    def _note_visits(self, source: Source, poll: Poll) -> None:
        before = self._visits.sources[source.id]
        visits = {
            at: v for at, v in before.items() if poll.listed is None or at in poll.listed or not poll.is_whole
        }
        for sighting in (each for each in poll.sightings if not each.capture):
            last, visit = before.get(sighting.location), sighting.visit
            streak = last.streak if last and last.kept == visit.kept else 0
            streak += sighting.outcome == "document"
            churn = last.churn + 1 if last and last.sha256 != visit.sha256 else 0
            counts = {"streak": min(streak, FEW_RUNS), "churn": min(churn, MOST_RESTYLES)}
            visits[sighting.location] = visit.model_copy(update=counts)
        self._visits.sources[source.id] = visits

    def _lines(self, source: Source, poll: Poll) -> list[Fetch]:
        trails = self._trails[source.id]
        sightings = _after_known_commits(poll.sightings, trails.get(source.origin))
        is_history = sum(bool(sighting.commit) for sighting in sightings) > 1
        lines = (self._line(source, sighting) for sighting in sightings)
        changes = [
            line
            for line in lines
            if is_history or line.capture or _is_change(line, trails.get(line.location))
        ]
        for trail in trails.values() if poll.listed is not None else ():
            is_sure = poll.is_whole or (trail.attempts and trail.attempts[-1].error)
            if is_sure and not trail.is_own and trail.is_listed and trail.location not in (poll.listed or ()):
                place = {"source": source.id, "origin": source.origin, "location": trail.location}
                changes.append(Fetch.model_validate(place | {"when": self._when, "outcome": "delisted"}))
        return changes

    def _line(self, source: Source, sighting: Sighting) -> Fetch:
        last, visit = self._visits.sources[source.id].get(sighting.location), sighting.visit
        trail, is_document = self._trails[source.id].get(sighting.location), sighting.outcome == "document"
        # A feed's date is that of the first text. It says nothing of when that text was edited.
        is_dated = sighting.commit or sighting.capture or not (trail and trail.entries)
        held = sighting.stand_in or (
            trail.entries[-1].fetch if trail and trail.entries and sighting.content is None else visit
        )
        return Fetch(
            source=source.id,
            origin=source.origin,
            location=sighting.location,
            when=self._when,
            outcome=sighting.outcome,
            sha256=(visit.kept or visit.sha256) if is_document else None,
            error=sighting.error,
            date=sighting.date if is_dated else None,
            last_answer=last.good if last else None,
            commit=sighting.commit,
            capture=sighting.capture,
            gap=sighting.gap,
            charset=held.charset if is_document else None,
        )


def _is_change(line: Fetch, trail: Trail | None) -> bool:
    if trail is None or not trail.attempts:
        return True
    last = trail.attempts[-1]
    # A new id or address is logged too, which ties the source's history to it.
    if (last.source, last.origin, last.outcome, last.error) != (
        line.source,
        line.origin,
        line.outcome,
        line.error,
    ):
        return True
    if last.gap and not line.gap:  # What it lacks is then the vendor's doing.
        return True
    newest = trail.entries[-1].fetch if trail.entries else last
    return line.outcome == "document" and (newest.sha256, newest.charset) != (line.sha256, line.charset)


def _after_known_commits(sightings: list[Sighting], trail: Trail | None) -> list[Sighting]:
    """Of a history that was rewritten only the end counts, or its old changes would be reported again."""
    if not (trail and trail.commits):
        return sightings
    places = [index for index, sighting in enumerate(sightings) if sighting.commit in trail.commits]
    if places and places[-1] + 1 < len(sightings):
        return sightings[places[-1] + 1 :]
    # A branch that was set back ends in a commit that we know, and that is now the newest version.
    return [replace(each, commit=None, date=None) if places else each for each in sightings[-1:]]
