"""The claims of a workspace's snapshots. This is the one way in which a workspace parses."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from ...facts.base import digest
from ...facts.extraction import DocumentInfo, Extraction
from ...facts.fetch import Fetch
from ...facts.settings import is_address
from ...store import Store
from ...store.claims import Summary
from .versions import trails_of

MACHINE_LIMITS = "limits.parse_"
"""An error that names these may come from a busy machine, so each run tries again."""
MISSING_SNAPSHOT = "its snapshot is missing or damaged"

Job = Callable[[], Extraction]


@cache
def cache_key(sha256: str | None, location: str, charset: str | None) -> str:
    """Beside the bytes, a name's ending may tell the format, and the server the encoding."""
    path = urlsplit(location).path if is_address(location) else location
    return f"{sha256}-{digest(PurePosixPath(path).suffix.lower(), charset)}"


def _key(fetch: Fetch) -> str:
    return cache_key(fetch.sha256, fetch.location, fetch.charset)


class ClaimCache:
    """Every version is read by the same extractor and vocabulary, so that neither can cause a revision."""

    def __init__(self, store: Store) -> None:
        from ...extractors import extractor_version

        self._store = store
        self.vocabulary = store.vocabulary()
        self.limits = store.settings().limits
        self.reader = digest(extractor_version(), self.vocabulary.fingerprint, self.limits.model_dump())
        self._summaries: dict[str, Summary] = {}

    def unread(self) -> list[Fetch]:
        """The watchlist's documents that this extractor has yet to read."""
        trails = trails_of(self._store.settings().sources, self._store.fetches.read())
        entries = (e for of_source in trails.values() for trail in of_source.values() for e in trail.entries)
        wanted = {_key(entry.fetch): entry.fetch for entry in entries}
        known = {key: self._cached(key) for key in wanted}
        return [wanted[k] for k, s in known.items() if not s or MACHINE_LIMITS in (s.document.error or "")]

    def _cached(self, key: str) -> Summary | None:
        if key not in self._summaries and (summary := self._store.claims.summary(self.reader, key)):
            self._summaries[key] = summary
        return self._summaries.get(key)

    def add(
        self, sha256: str | None, location: str, extraction: Extraction, charset: str | None = None
    ) -> None:
        key = cache_key(sha256, location, charset)
        self._summaries[key] = Summary.of(extraction)
        if extraction.document.error != MISSING_SNAPSHOT:
            self._store.claims.keep(self.reader, key, extraction)

    def read(self, fetch: Fetch, do: Callable[[Job], Extraction] = lambda job: job()) -> Extraction:
        """Parse a snapshot and keep its claims. `do` decides where the job runs."""
        from ..processes import parsing

        if (content := self._store.snapshot(fetch.sha256)) is None:
            info = DocumentInfo(id=(fetch.sha256 or "")[:12], location=fetch.location, error=MISSING_SNAPSHOT)
            extraction = Extraction(document=info)
        else:
            extraction = do(
                partial(parsing.parse, content, fetch.location, self.vocabulary, self.limits, fetch.charset)
            )
        self.add(fetch.sha256, fetch.location, extraction, fetch.charset)
        return extraction

    def prepare(self, fetches: Iterable[Fetch]) -> None:
        """Read what the cache lacks of these, side by side."""
        missing = {key: f for f in fetches if not self._cached(key := _key(f))}
        if missing:
            from ..processes.parsing import side_by_side

            with side_by_side(self.read, missing.values()) as results:
                for _ in results:
                    pass

    def summary(self, fetch: Fetch) -> Summary:
        return self._cached(_key(fetch)) or Summary.of(self.read(fetch))

    def extraction(self, fetch: Fetch) -> Extraction:
        kept = self._store.claims.extraction(self.reader, _key(fetch))
        return kept or self.read(fetch)
