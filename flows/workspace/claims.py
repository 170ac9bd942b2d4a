"""The claims of a workspace's documents. This is the one way in which a workspace parses."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from ...facts.address import is_address
from ...facts.base import digest
from ...facts.extraction import DocumentInfo, Extraction
from ...facts.fetch import Fetch
from ...facts.opinions import Hearing
from ...store import Store
from ...store.claims import MISSING_SNAPSHOT, Summary
from ..processes.executor import Executor

MACHINE_LIMITS = "limits.parse_"
"""An error that names these may come from the machine, so each run tries again."""


@lru_cache(maxsize=100_000)
def _kind(location: str, charset: str | None) -> str:
    path = urlsplit(location).path if is_address(location) else location
    return digest(PurePosixPath(path).suffix.lower(), charset)


class ClaimCache:
    """Every version is read by the same extractor and vocabulary, so that neither can cause a revision."""

    def __init__(self, store: Store, executor: Executor | None = None) -> None:
        from ...extractors import extractor_version

        self._store, self._executor = store, executor or Executor()
        self.vocabulary = store.vocabulary()
        self.limits = store.settings().limits
        self.reader = digest(extractor_version(), self.vocabulary.fingerprint, self.limits.model_dump())
        self.parsed: set[str] = set()
        self._summaries: dict[str, Summary] = {}
        self._located: dict[tuple[str, str], Summary] = {}

    @property
    def basis(self) -> str:
        """Differs whenever the same documents may give other claims."""
        return self.reader

    def prepare(
        self,
        fetches: Iterable[Fetch],
        contents: Mapping[str | None, bytes] | None = None,
        retry: bool = False,
    ) -> None:
        """Parse what the cache lacks of these, side by side.

        `contents` are bytes that are no snapshots yet.
        """
        wanted = {self._key(fetch): fetch for fetch in fetches}
        missing = [f for key, f in wanted.items() if not self._cached(key) or (retry and self._may_pass(key))]
        if missing:
            self._executor.each(lambda fetch: self._read(fetch, (contents or {}).get(fetch.sha256)), missing)

    def summary(self, fetch: Fetch) -> Summary:
        """With what its location adds to the document's publisher and date."""
        from ...extractors.provenance import located

        place = (self._key(fetch), fetch.location)
        if place not in self._located:
            summary = self._cached(place[0]) or Summary.of(self._read(fetch))
            document = located(summary.document, fetch.location, self.vocabulary)
            self._located[place] = summary.model_copy(update={"document": document})
        return self._located[place]

    def extraction(self, fetch: Fetch) -> Extraction:
        return self._store.claims.extraction(self.reader, self._key(fetch)) or self._read(fetch)

    def is_unreadable(self, fetch: Fetch) -> bool:
        """For want of its snapshot."""
        summary = self._cached(self._key(fetch))
        return summary is None or summary.document.error == MISSING_SNAPSHOT

    def keep_only(self, fetches: Iterable[Fetch]) -> None:
        self._store.claims.keep_only(self.reader, set(map(self._key, fetches)))

    def _key(self, fetch: Fetch) -> str:
        """Beside the bytes, a name's ending may tell the format, and the server the encoding."""
        return f"{fetch.sha256}-{_kind(fetch.location, fetch.charset)}"

    def _hearing(self, fetch: Fetch) -> Hearing | None:
        return None

    def _cached(self, key: str) -> Summary | None:
        if key not in self._summaries and (summary := self._store.claims.summary(self.reader, key)):
            self._summaries[key] = summary
        return self._summaries.get(key)

    def _may_pass(self, key: str) -> bool:
        error = self._summaries[key].document.error or ""
        return error == MISSING_SNAPSHOT or (MACHINE_LIMITS in error and key not in self.parsed)

    def _read(self, fetch: Fetch, content: bytes | None = None) -> Extraction:
        from ..processes import parsing

        key = self._key(fetch)
        before = self._summaries.get(key)
        if content is None and (content := self._store.snapshot(fetch.sha256)) is None:
            info = DocumentInfo(id=(fetch.sha256 or "")[:12], location=fetch.location, error=MISSING_SNAPSHOT)
            extraction = Extraction(document=info)
        else:
            job = partial(
                parsing.parse,
                content,
                fetch.location,
                self.vocabulary,
                self.limits,
                fetch.charset,
                self._hearing(fetch),
            )
            extraction = self._executor.do("read", fetch.location, job)
            if before and before.document.error != extraction.document.error:
                self._store.claims.renew()
            self.parsed.add(key)
        self._summaries[key] = summary = Summary.of(extraction)
        if content is not None:
            self._store.claims.keep(self.reader, key, summary, extraction)
        self._located.pop((key, fetch.location), None)
        return extraction
