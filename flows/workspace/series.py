"""What a workspace gives the rules: its series of versions, whose claims load only when asked for."""

from functools import partial
from typing import NamedTuple

from ...facts.extraction import Held
from ...facts.fetch import Version
from ...facts.news import SourceHealth
from ...store import Store
from .claims import ClaimCache
from .health import health_of
from .versions import Edition, editions_of, trails_of, without_redesigns


class Gathered(NamedTuple):
    series: list[tuple[str, list[Held]]]
    """Each one's name and versions."""
    reader: str
    versions: list[Version]
    health: list[SourceHealth]


def gather(store: Store, until: str | None = None) -> Gathered:
    """With `until`, only the versions that stood by the end of that year, month or day."""
    sources = store.settings().sources
    trails = trails_of(sources, store.fetches.read())
    every_trail = [trail for of_source in trails.values() for trail in of_source.values()]
    claims = ClaimCache(store)
    claims.prepare(entry.fetch for trail in every_trail for entry in trail.entries)
    every_series, versions = [], []
    for name, editions in editions_of(every_trail, claims.summary, claims.vocabulary).items():
        standing = (e for e in editions if until is None or e.version.known_by[: len(until)] <= until)
        if kept := without_redesigns(list(standing)):
            every_series.append((name, [_held(edition, claims) for edition in kept]))
            versions += [edition.version for edition in kept]
    health = [health_of(source, list(trails[source.id].values()), claims.summary) for source in sources]
    return Gathered(every_series, claims.reader, versions, health)


def _held(edition: Edition, claims: ClaimCache) -> Held:
    return Held(
        edition.document, claims.summary(edition.fetch).contents, partial(claims.extraction, edition.fetch)
    )
