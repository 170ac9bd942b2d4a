"""The documents of an analysis, and each source's history."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...facts.extraction import Contents, Extraction, Held, Series


class History(NamedTuple):
    """The ids of one source's readable versions, oldest first."""

    documents: tuple[str, ...]
    name: str


class Library:
    def __init__(self, series: Iterable[tuple[str, Sequence[Held]]]) -> None:
        """Each series is a name, and its versions from the oldest on."""
        listed = sorted(series, key=lambda each: each[0])
        self.held: dict[str, Held] = {}
        """Copies of one document count once. The copy that is best known stands for them."""
        for held in sorted((held for _, versions in listed for held in versions), key=_preference):
            self.held.setdefault(held.document.id, held)
        names: dict[tuple[str, ...], str] = {}
        for name, versions in listed:
            if readable := tuple(held.document.id for held in versions if not held.document.error):
                names.setdefault(readable, name)
        self.histories = [History(documents, names[documents]) for documents in sorted(names)]
        self.newest = {history.documents[-1] for history in self.histories}
        self._histories: dict[str, list[History]] = {document: [] for document in self.held}
        for history in self.histories:
            for document in set(history.documents):
                self._histories[document].append(history)
        self._loaded: dict[str, Extraction] = {}

    @classmethod
    def of(cls, series: Iterable[Series]) -> "Library":
        return cls((each.name, [_held(version) for version in each.versions]) for each in series)

    def histories_of(self, document: str) -> Sequence[History]:
        return self._histories[document]

    def source_of(self, document: str) -> str:
        return min((history.name for history in self._histories[document]), default=document)

    def extraction(self, document: str) -> Extraction:
        if document not in self._loaded:
            self._loaded[document] = self.held[document].load()
        return self._loaded[document]


def _held(extraction: Extraction) -> Held:
    return Held(extraction.document, Contents.of(extraction), lambda: extraction)


def _preference(held: Held) -> tuple[object, ...]:
    info = held.document
    trust = ("full", "less", "none").index(info.trust)
    return info.id, bool(info.error), trust, not info.publisher, not info.date, info.location
