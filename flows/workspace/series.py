"""What a workspace gives the rules: its series of versions, whose claims load only when asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from ...facts.base import digest
from ...facts.extraction import Series
from ...facts.fetch import Version
from ...facts.news import SourceHealth
from ...store import Store
from .claims import ClaimCache
from .health import health_of
from .versions import Edition, editions_of, trails_of, without_redesigns


class HeldSeries:
    def __init__(self, name: str, editions: Sequence[Edition], claims: ClaimCache) -> None:
        self.name = name
        self._editions, self._claims = editions, claims

    @property
    def key(self) -> str:
        """The same whenever `load` gives the same, so that what follows from a series can be kept."""
        return digest(self.name, self._claims.reader, [e.document.model_dump_json() for e in self._editions])

    def load(self) -> Series:
        versions = (
            self._claims.extraction(edition.fetch).model_copy(update={"document": edition.document})
            for edition in self._editions
        )
        return Series(name=self.name, versions=tuple(versions))


class Gathered(NamedTuple):
    series: list[HeldSeries]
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
            every_series.append(HeldSeries(name, kept, claims))
            versions += [edition.version for edition in kept]
    health = [health_of(source, list(trails[source.id].values()), claims.summary) for source in sources]
    return Gathered(every_series, versions, health)
