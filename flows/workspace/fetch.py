"""Committing what polling saw: the snapshots first, then the log lines that name them."""

from collections.abc import Sequence

from ...facts.fetch import Fetch, Visit, now
from ...facts.settings import Source
from ...sources.sighting import Poll, Sighting
from ...store import Store
from .versions import Trail, trails_of


class Recorder:
    """For one run. Its log lines all bear its start, so that which host answers first orders nothing."""

    def __init__(self, store: Store, sources: Sequence[Source]) -> None:
        self._store = store
        self._when = now()
        self._trails = trails_of(sources, store.fetches.read())
        self._visits = store.visits()
        self._visits.sources.update({s.id: self._visits.sources.get(s.id, {}) for s in sources})

    def visits(self, source: Source) -> dict[str, Visit]:
        """The last visits. "Not modified" is only of use where we hold the bytes, as the newest version."""
        visits = {}
        for location, visit in self._visits.sources[source.id].items():
            trail = self._trails[source.id].get(location)
            newest = trail.entries[-1].fetch.sha256 if trail and trail.entries else None
            is_held = newest and visit.sha256 == newest and self._store.snapshot_path(newest).exists()
            is_sound = is_held or visit.sha256 is None
            visits[location] = visit if is_sound else Visit(when=visit.when, good=visit.good)
        return visits

    def commit(self, polls: Sequence[tuple[Source, Poll]]) -> None:
        for _, poll in polls:
            for sighting in poll.sightings:
                if sighting.content is not None:
                    self._store.keep(sighting.content)
        with self._store.lock():
            self._store.fetches.append([line for source, poll in polls for line in self._lines(source, poll)])
            for source, poll in polls:
                self._visits.sources[source.id].update({s.location: s.visit for s in poll.sightings})
            self._store.save_visits(self._visits)

    def _lines(self, source: Source, poll: Poll) -> list[Fetch]:
        trails = self._trails[source.id]
        sightings = _after_known_commits(poll.sightings, trails.get(source.origin))
        lines = [
            self._line(source, sighting, trails.get(sighting.location))
            for sighting in sightings
            if (sighting.commit and len(sightings) > 1)
            or _is_change(source, sighting, trails.get(sighting.location))
        ]
        for trail in trails.values() if poll.listed is not None else ():
            was_listed = not trail.is_own and trail.attempts and trail.attempts[-1].outcome != "delisted"
            if was_listed and trail.location not in (poll.listed or ()):
                place = {"source": source.id, "origin": source.origin, "location": trail.location}
                lines.append(Fetch(**place, when=self._when, outcome="delisted"))
        return lines

    def _line(self, source: Source, sighting: Sighting, trail: Trail | None) -> Fetch:
        last = self._visits.sources[source.id].get(sighting.location)
        # A feed's date is that of the first text. It says nothing of when that text was edited.
        is_dated = sighting.commit or not (trail and trail.entries)
        return Fetch(
            source=source.id,
            origin=source.origin,
            location=sighting.location,
            when=self._when,
            outcome=sighting.outcome,
            sha256=sighting.visit.sha256 if sighting.outcome == "document" else None,
            error=sighting.error,
            date=sighting.date if is_dated else None,
            last_answer=last.good if last else None,
            commit=sighting.commit,
            charset=sighting.visit.charset if sighting.outcome == "document" else None,
        )


def _is_change(source: Source, sighting: Sighting, trail: Trail | None) -> bool:
    if trail is None or not trail.attempts:
        return True
    last = trail.attempts[-1]
    # A new id or address is logged too, which ties the source's history to it.
    state = (source.id, source.origin, sighting.outcome, sighting.error)
    if (last.source, last.origin, last.outcome, last.error) != state:
        return True
    return sighting.outcome == "document" and trail.entries[-1].fetch.sha256 != sighting.visit.sha256


def _after_known_commits(sightings: list[Sighting], trail: Trail | None) -> list[Sighting]:
    """Of a history that was rewritten only the end counts, or its old changes would be reported again."""
    known = {entry.fetch.commit for entry in trail.entries if entry.fetch.commit} if trail else set()
    if not known:
        return sightings
    places = [index for index, sighting in enumerate(sightings) if sighting.commit in known]
    return (sightings[places[-1] + 1 :] if places else []) or sightings[-1:]
