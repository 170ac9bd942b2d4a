"""The documents of an analysis, and each source's history."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ...facts.extraction import Contents, Extraction, Held, Series


class History(NamedTuple):
    """The ids of one source's readable versions, oldest first."""

    documents: tuple[str, ...]
    name: str
    is_current: bool = True
    """Otherwise a version that cannot be read came next, and nothing is compared across it."""


class Library:
    def __init__(self, series: Iterable[tuple[str, Sequence[Held]]]) -> None:
        """Each series is a name, and its versions from the oldest on."""
        listed = sorted(series, key=lambda each: each[0])
        self.held: dict[str, Held] = {}
        """Copies of one document count once. The copy that is best known stands for them."""
        for held in sorted((held for _, versions in listed for held in versions), key=_preference):
            self.held.setdefault(held.document.id, held)
        names: dict[tuple[tuple[str, ...], bool], str] = {}
        for name, versions in listed:
            runs = groupby(versions, key=lambda held: not held.document.error)
            stretches = [tuple(held.document.id for held in run) for is_readable, run in runs if is_readable]
            for number, stretch in enumerate(stretches, 1):
                names.setdefault((stretch, number == len(stretches)), name)
        self.histories = [
            History(documents, name, is_last) for (documents, is_last), name in sorted(names.items())
        ]
        self.newest = {history.documents[-1] for history in self.histories if history.is_current}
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
