"""What a workspace gives the rules: its series of versions, whose claims load only when asked for."""

from functools import partial
from itertools import chain
from typing import NamedTuple

from ...facts.decision import Decision
from ...facts.extraction import Held
from ...facts.fetch import Version
from ...facts.news import SourceHealth
from ...store import Store
from ..model.workspace import claim_cache
from .claims import ClaimCache
from .health import health_of
from .screening import Screened, screen
from .trails import trails_of
from .versions import Edition, editions_of, without_redesigns


class Gathered(NamedTuple):
    series: list[tuple[str, list[Held]]]
    """Each one's name and versions."""
    reader: str
    versions: list[Version]
    health: list[SourceHealth]
    stand_ins: dict[str | None, str]
    """By document id, the version with the same figures that stands for a snapshot which is none."""

    def rebased(self, decision: Decision) -> Decision:
        """A decision made in a clone that had kept its own snapshot of a version."""
        if not any(anchor.document in self.stand_ins for anchor in decision.anchors):
            return decision
        moved = (
            (anchor, self.stand_ins.get(anchor.document, anchor.document)) for anchor in decision.anchors
        )
        anchors = tuple(anchor.model_copy(update={"document": document}) for anchor, document in moved)
        return decision.model_copy(update={"anchors": anchors})


def screened(store: Store, claims: ClaimCache) -> dict[str, list[Screened]]:
    """Each source's documents, by its id."""
    trails = trails_of(store.settings().sources, store.fetches.read())
    claims.prepare(e.fetch for of_source in trails.values() for t in of_source.values() for e in t.entries)
    return {key: [screen(trail, claims.summary) for trail in own.values()] for key, own in trails.items()}


def gather(store: Store, until: str | None = None) -> Gathered:
    """With `until`, only the versions that stood by the end of that year, month or day."""
    claims = claim_cache(store)
    documents = screened(store, claims)
    every_series, versions = [], []
    for name, editions in editions_of(chain(*documents.values()), claims.summary).items():
        standing = (e for e in editions if until is None or e.version.known_by[: len(until)] <= until)
        if kept := without_redesigns(list(standing)):
            every_series.append((name, [_held(edition, claims) for edition in kept]))
            versions += [edition.version for edition in kept]
    health = [health_of(s, documents[s.id], claims.summary, store.holds) for s in store.settings().sources]
    return Gathered(every_series, claims.basis, versions, health, _stand_ins(documents, versions, claims))


def _held(edition: Edition, claims: ClaimCache) -> Held:
    return Held(
        edition.document, claims.summary(edition.fetch).contents, partial(claims.extraction, edition.fetch)
    )


def _stand_ins(
    documents: dict[str, list[Screened]], versions: list[Version], claims: ClaimCache
) -> dict[str | None, str]:
    held, stand_ins = {version.document for version in versions}, dict[str | None, str]()
    for own in documents.values():
        read = [claims.summary(entry.fetch) for document in own for entry in document.trail.entries]
        showing = {each.shows: each.document.id for each in read if each.document.id in held}
        stand_ins |= {
            each.document.id: showing[each.shows]
            for each in read
            if each.document.id not in held and each.shows in showing
        }
    return stand_ins
