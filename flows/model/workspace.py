"""A workspace's claims with its recorded replies, and the step of a run that asks for more."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ...facts.base import digest
from ...facts.fetch import Fetch
from ...facts.opinions import Hearing, Reply, Spending
from ...facts.settings import PART_CHARACTERS, ModelSettings
from ...store import Store
from ..processes.executor import Executor
from ..processes.threads import side_by_side
from ..workspace.claims import ClaimCache
from ..workspace.screening import screen
from ..workspace.trails import Trail, trails_of
from ..workspace.versions import editions_of
from .replies import Replies


def claim_cache(store: Store, executor: Executor | None = None) -> ClaimCache:
    """Recorded replies count whether or not a model is still named."""
    if store.settings().model or store.replies.path.exists():
        return HeardClaims(store, executor)
    return ClaimCache(store, executor)


def _id(fetch: Fetch) -> str:
    return (fetch.sha256 or "")[:12]


class HeardClaims(ClaimCache):
    """A document is read with the replies on all its versions and editions, so that they are read alike."""

    def __init__(self, store: Store, executor: Executor | None = None) -> None:
        super().__init__(store, executor)
        model = store.settings().model
        self._size = model.part_characters if model else PART_CHARACTERS
        self._replies = Replies(store.replies.read(), partial(_append, store))
        self._kin: dict[object, frozenset[str]] = {}
        """By a document's id, or by the source and location of one that is not logged yet."""
        self._link()

    @property
    def basis(self) -> str:
        return digest(self.reader, self._replies.fingerprint())

    def consult(self, settings: ModelSettings | None) -> Spending | None:
        """Ask about what is open: different documents side by side, and of each the newest version first."""
        lineages = self._link()
        if settings is None:
            return None
        from .consultation import Consultation

        consultation = Consultation(settings, self.vocabulary, self._executor, self._replies)

        def ask(trails: Sequence[Trail]) -> None:
            entries = (entry for trail in trails if trail.source.model for entry in trail.entries)
            newest = sorted(entries, key=lambda entry: (entry.moment, entry.line), reverse=True)
            for fetch in {entry.fetch.sha256: entry.fetch for entry in newest}.values():
                if self.summary(fetch).open_parts:
                    consultation.ask(self.extraction(fetch))

        with side_by_side(ask, lineages, settings.parallel_requests) as asked:
            list(asked)
        return consultation.spending()

    def _link(self) -> list[list[Trail]]:
        """The trails of each series. No reply plays a part in which those are."""
        by_source = trails_of(self._store.settings().sources, self._store.fetches.read())
        trails = [trail for own in by_source.values() for trail in own.values() if trail.entries]
        self._kin = {}
        self.prepare(entry.fetch for trail in trails for entry in trail.entries)
        lineages = list(self._by_series(trails))
        kin: dict[object, frozenset[str]] = defaultdict(frozenset)
        for lineage in lineages:
            ids = frozenset(_id(entry.fetch) for trail in lineage for entry in trail.entries)
            for key in (*ids, *((trail.source.id, trail.location) for trail in lineage)):
                kin[key] |= ids
        self._kin = dict(kin)
        return lineages

    def _by_series(self, trails: Sequence[Trail]) -> Iterator[list[Trail]]:
        series = editions_of([screen(trail, self.summary) for trail in trails], self.summary)
        names = {each.line: name for name, editions in series.items() for each in editions}
        grouped: dict[object, list[Trail]] = defaultdict(list)
        for trail in trails:
            grouped[next((names[e.line] for e in trail.entries if e.line in names), trail)].append(trail)
        yield from grouped.values()

    def _versions(self, fetch: Fetch) -> frozenset[str]:
        return self._kin.get(_id(fetch)) or self._kin.get((fetch.source, fetch.location), frozenset())

    def _hearing(self, fetch: Fetch) -> Hearing:
        return Hearing(self._replies.on(self._versions(fetch)), self._size)

    def _key(self, fetch: Fetch) -> str:
        return self._key_with(fetch, self._versions(fetch))

    def _key_with(self, fetch: Fetch, versions: Iterable[str]) -> str:
        return f"{super()._key(fetch)}-{self._size}-{self._replies.fingerprint(versions)}"

    def keep_only(self, fetches: Iterable[Fetch]) -> None:
        keys = {key for fetch in fetches for key in (self._key(fetch), self._key_with(fetch, ()))}
        self._store.claims.keep_only(self.reader, keys)


def _append(store: Store, reply: Reply) -> None:
    with store.lock():
        store.replies.append([reply])
