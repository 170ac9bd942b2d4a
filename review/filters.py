"""Searching and filtering findings. Each filter's counts follow all the other filters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from ..facts.vocabulary import Vocabulary
from ..flows.queries import vendor_words
from ..reports.html.view import KINDS
from ..store import Results
from ..store.database import searchable
from ..store.results import Heading

SEVERITIES = {"alarms": "Alarms", "error": "Errors", "warning": "Warnings", "info": "Notes"}
MOST_OPTIONS = 250
SHORTEST_ID = 6
"""Fewer digits than these are taken for a figure, and not for the start of an id."""


@dataclass(frozen=True)
class Filters:
    state: Literal["open", "decided", "all"] = "open"
    severity: str = ""
    kind: str = ""
    product: str = ""
    source: str = ""
    publisher: str = ""
    document: str = ""
    q: str = ""

    @property
    def is_narrowed(self) -> bool:
        return self != Filters(self.state)


class Option(NamedTuple):
    value: str
    label: str
    number: int


class Sifted:
    """The findings that a search finds, each with its values under every filter."""

    def __init__(self, results: Results, vocabulary: Vocabulary, filters: Filters) -> None:
        self._results, self._vocabulary, self._wanted = results, vocabulary, asdict(filters) | {"q": ""}
        headings = results.headings()
        cited = {document for heading in headings for document in heading.documents.split()}
        self._subjects = {s.id: s for s in results.subjects(ids={h.subject_id for h in headings}).items}
        self._publishers = {document.id: document.publisher for document in results.documents(cited)}
        self._sources: dict[str, set[str]] = defaultdict(set)
        for version in results.versions(cited):
            self._sources[version.document].add(version.source)
        words, typed = searchable(filters.q).split(), filters.q.strip().lower()
        named = [each for each in headings if len(typed) >= SHORTEST_ID and each.id.startswith(typed)]
        found = named or (each for each in headings if self._has_words(each, words))
        self._found = [(each, self._values(each)) for each in found]
        self.ids, self.counts = cache(self._ids), cache(self._counts)

    def _values(self, heading: Heading) -> dict[str, Collection[str]]:
        documents = heading.documents.split()
        return {
            "state": (heading.state, "all"),
            "severity": (heading.level, "alarms") if heading.level in ("error", "warning") else ("info",),
            "kind": (heading.kind,),
            "product": (heading.subject_id,) if heading.subject_id else (),
            "source": {source for document in documents for source in self._sources[document]},
            "publisher": set(filter(None, map(self._publishers.get, documents))),
            "document": documents,
        }

    def _has_words(self, heading: Heading, words: list[str]) -> bool:
        if not words:
            return True
        subject = self._subjects.get(heading.subject_id)
        text = " ".join(
            (
                heading.text,
                vendor_words(subject.vendor if subject else None, self._vocabulary),
                searchable(*map(self._publishers.get, heading.documents.split())),
            )
        )
        return all(word in text for word in words)

    def _passing(self, questions: bool, but: str = "") -> list[tuple[Heading, Mapping[str, Collection[str]]]]:
        wanted = [(name, value) for name, value in self._wanted.items() if value and name != but]
        return [
            (heading, values)
            for heading, values in self._found
            if (heading.level == "question") == questions and all(v in values[name] for name, v in wanted)
        ]

    def _ids(self, questions: bool) -> list[str]:
        """Those of one of the two lists, weightiest first."""
        return [heading.id for heading, _ in self._passing(questions)]

    def _counts(self, name: str, questions: bool) -> Counter[str]:
        return Counter(value for _, values in self._passing(questions, name) for value in values[name])

    def options(self, name: str, questions: bool) -> list[Option]:
        """Those that find most, and the chosen one. A search reaches the others."""
        counts, labels = self.counts(name, questions), self._labels.get(name, {})
        values = {*(value for value, _ in counts.most_common(MOST_OPTIONS)), self._wanted[name]} - {""}
        options = (Option(value, labels.get(value, value), counts[value]) for value in values)
        return sorted(options, key=lambda option: option.label.casefold())

    @cached_property
    def _labels(self) -> dict[str, Mapping[str, str]]:
        subjects = (*self._subjects.values(), *self._results.subjects(ids=self._wanted["product"]).items)
        return {"severity": SEVERITIES, "kind": KINDS, "product": {each.id: each.name for each in subjects}}
