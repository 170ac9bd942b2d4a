"""Questions to a workspace. They read the stored analysis, and load no parser and no rules."""

import datetime
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..facts.claim import Subject
from ..facts.errors import UsageError
from ..facts.finding import Fact, Finding
from ..facts.names import Names, find_subjects
from ..facts.settings import calendar_date
from ..facts.vocabulary import Vocabulary
from ..reports.export import REVISABLE, ExportedFact, export_facts, revision_dates
from ..reports.history import HistoryResult, answer, trace
from ..reports.selection import (
    MOST_HINTS,
    by_publishers,
    hint,
    parse_selector,
    parse_statuses,
    select_facts,
)
from ..reports.wide import Layout, WideRow, absent_row, load_layout, wide_table
from ..store import Results, Store
from ..store.database import searchable
from .workspace import analyse

if TYPE_CHECKING:
    from ..reports.changes import ChangesResult
    from ..reports.drafts.results import DraftResult

MOST_PUBLISHERS = 30

Values = str | Iterable[str] | None
Date = str | datetime.date | None


def _listed(values: Values) -> list[str]:
    return [values] if isinstance(values, str) else list(values or ())


def _period(date: Date) -> str | None:
    try:
        day = date.date() if isinstance(date, datetime.datetime) else date
        return None if day is None else calendar_date(day)
    except ValueError as error:
        raise UsageError(str(error)) from None


class Named(NamedTuple):
    """The products that some names stand for, in the order of the names."""

    subjects: list[Subject]
    unknown: dict[str, str]
    """Each name that stands for none, with a sentence that says so."""


def name_subjects(names: Sequence[str], subjects: Sequence[Subject], vocabulary: Vocabulary) -> Named:
    spelling = Names(vocabulary)
    found = {name: find_subjects(name, subjects, spelling) for name in names}
    return Named(
        list({subject.id: subject for own in found.values() for subject in own}.values()),
        {
            name: f"no product is named {name!r}{hint(name, (subject.name for subject in subjects))}"
            for name, own in found.items()
            if not own
        },
    )


def vendor_words(vendor: str | None, vocabulary: Vocabulary) -> str:
    """Its other names and its brands too, since a product's own name has none of them."""
    known = vocabulary.vendors.get(vendor or "")
    return searchable(vendor, *((*known.aliases, *known.brands) if known else ()))


def search_products(text: str, known: Sequence[Subject], vocabulary: Vocabulary) -> list[Subject]:
    """The product that the text names, and then those with its words in a name or their vendor's."""
    words = searchable(text).split()

    def has_words(subject: Subject) -> bool:
        names = searchable(subject.name, *subject.aliases, vendor_words(subject.vendor, vocabulary))
        return all(word in names for word in words)

    named = find_subjects(text, known, Names(vocabulary)) if words else []
    return list({subject.id: subject for subject in (*named, *filter(has_words, known))}.values())


def unknown_publishers(store: Store, names: Sequence[str]) -> list[str]:
    """A sentence for each name that is the publisher of no document."""
    known = sorted({d.publisher for d in analyse.current(store).documents() if d.publisher}) if names else []
    listing = f"; the publishers are {', '.join(known[:MOST_PUBLISHERS])}" if known else ""
    unknown = (name for name in names if not any(map(by_publishers([name], store.vocabulary()), known)))
    return [f"no publisher is named {name!r}{hint(name, known) or listing}" for name in unknown]


def exported(results: Results, facts: Sequence[Fact]) -> list[ExportedFact]:
    """Stored facts, each with its source and its quote."""
    claims = results.claims(ids={id for fact in facts for id in fact.claims}).items
    documents = results.documents({claim.evidence.document for claim in claims})
    subjects = results.subjects(ids={fact.subject_id for fact in facts}).items
    cited = {id for fact in facts if fact.status in REVISABLE for id in fact.findings}
    findings = results.findings(ids=cited).items
    versions = results.versions({f.evidence.document for finding in findings for f in finding.figures})
    dates = {version.document: version.known_by for version in sorted(versions, key=lambda v: v.known_by)}
    return export_facts(facts, claims, documents, subjects, revision_dates(facts, findings, dates))


class FactQuery:
    """The facts of some products, today or at a date."""

    def __init__(self, store: Store, subjects: Sequence[str] = (), as_of: Date = None) -> None:
        self.vocabulary = store.vocabulary()
        self._store = store
        self._period = period = _period(as_of)
        self._past = analyse.as_of(store, period) if period else None
        self.subjects = self._past.subjects if self._past else analyse.current(store).subjects().items
        self.named = name_subjects(subjects, self.subjects, self.vocabulary)
        self._ids = {subject.id for subject in self.named.subjects} if subjects else None

    def facts(
        self, metrics: Sequence[str] = (), statuses: Sequence[str] = (), publishers: Sequence[str] = ()
    ) -> list[ExportedFact]:
        return select_facts(
            self._exported(metrics),
            self.vocabulary,
            subject_ids=self._ids,
            metrics=metrics,
            statuses=statuses,
            publishers=publishers,
        )

    def why_none(
        self, metrics: Sequence[str] = (), statuses: Sequence[str] = (), publishers: Sequence[str] = ()
    ) -> str:
        """Why no fact passes these filters."""
        if unknown := [*self.named.unknown.values(), *unknown_publishers(self._store, publishers)]:
            return unknown[0]
        lead = "no fact matches" + (f" as of {self._period}" if self._period else "")
        if others := self.facts(metrics, ["all"]):
            held = sorted({f"{f.status} from {f.publisher or 'an unknown publisher'}" for f in others})
            return f"{lead}; there are only such that are {', '.join(held[:MOST_HINTS])}"
        if len(self.named.subjects) == len(metrics) == 1:
            (row,) = self.wide(load_layout(None, metrics), [], [], halve_sparse=False)
            forms = [s.name for s in self.subjects if row.subject_id in (s.variant_of, s.family)]
            return f"{lead}: {row.cells[metrics[0]].gap}" + (
                f"; try {' or '.join(forms[:MOST_HINTS])}" if forms else ""
            )
        return lead

    def _exported(self, metrics: Sequence[str]) -> list[ExportedFact]:
        if past := self._past:
            dates = {document.id: document.date or document.fetched for document in past.documents}
            revised = revision_dates(past.facts, past.findings, dates)
            return export_facts(past.facts, past.claims, past.documents, past.subjects, revised)
        results = self._store.results
        names = {parse_selector(metric, self.vocabulary).metric for metric in metrics}
        return exported(results, results.facts(subject_id=self._ids, metric=names or None).items)

    def wide(
        self, layout: Layout, statuses: Sequence[str], publishers: Sequence[str], halve_sparse: bool
    ) -> list[WideRow]:
        """A row for each named product; without names, for each that states one of the metrics."""
        metrics = {metric.partition(":")[0] for column in layout.columns for metric in column.metrics}
        facts = self.facts(sorted(metrics), publishers=publishers)
        own: dict[str, list[ExportedFact]] = defaultdict(list)
        for fact in facts:
            own[fact.subject_id].append(fact)
        subjects = self.named.subjects
        if self._ids is None:
            listed = (s for s in self.subjects if layout.lists(s, own[s.id], self.vocabulary))
            subjects = sorted(listed, key=lambda subject: subject.name.casefold())
        rows = wide_table(
            facts,
            subjects,
            layout,
            self.vocabulary,
            halve_sparse=halve_sparse,
            statuses=parse_statuses(statuses),
        )
        return rows + [absent_row(name, why, layout) for name, why in self.named.unknown.items()]


def find_findings(
    store: Store, subjects: Sequence[str], everything: bool, severity: Values = None, kind: Values = None
) -> tuple[Finding, ...]:
    results = analyse.current(store)
    ids = None
    if subjects:
        named = name_subjects(subjects, results.subjects().items, store.vocabulary())
        ids = [subject.id for subject in all_known(named)]
    found = results.findings(
        state="all" if everything else "open", subject_id=ids, severity=severity, kind=kind
    )
    return found.items


def all_known(named: Named) -> list[Subject]:
    if named.unknown:
        raise UsageError(next(iter(named.unknown.values())))
    return named.subjects


class Workspace:
    """A workspace, opened for reading. Without a path: `$SPECPROOF_WORKSPACE`, or `./specproof-workspace`.

    Every call sees the latest run and decisions. Each filter takes one value or several.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._store = Store.open(path)

    def facts(
        self,
        subject: Values = None,
        metric: Values = None,
        *,
        status: Values = None,
        publisher: Values = None,
        as_of: Date = None,
    ) -> list[ExportedFact]:
        """The facts that pass every filter. Superseded ones are left out unless `status` asks for them."""
        query = FactQuery(self._store, _listed(subject), as_of)
        return query.facts(_listed(metric), _listed(status), _listed(publisher))

    def wide(
        self,
        subject: Values = None,
        metric: Values = None,
        *,
        preset: str | None = None,
        status: Values = None,
        publisher: Values = None,
        as_of: Date = None,
        halve_sparse: bool = False,
    ) -> list[WideRow]:
        """A row for each product and a cell for each metric: the best figure, or why there is none."""
        query, layout = FactQuery(self._store, _listed(subject), as_of), load_layout(preset, _listed(metric))
        return query.wide(layout, _listed(status), _listed(publisher), halve_sparse)

    def products(self, search: str = "") -> list[Subject]:
        """The product of that name in any spelling, then those whose names or vendor hold all its words."""
        known = analyse.current(self._store).subjects().items
        return search_products(search, known, self._store.vocabulary())

    def changes(self, since: str | None = None, *, limit: int | None = None) -> "ChangesResult":
        """The facts that were added, changed or removed since a cursor, and the next cursor."""
        from .changes import changes_since

        return changes_since(self._store, since, limit)

    def check_text(self, text: str) -> "DraftResult":
        """A verdict for each figure of some prose, Markdown, HTML or CSV."""
        from .drafts.check import Drafts

        return Drafts.of(self._store).check_content(text.encode(errors="replace"))

    def findings(self, subject: Values = None, *, all: bool = False) -> list[Finding]:
        """The open findings, weightiest first. With `all`, the decided ones too."""
        return list(find_findings(self._store, _listed(subject), all))

    def history(
        self, subject: str, metric: str, *, as_of: Date = None, publisher: Values = None
    ) -> HistoryResult:
        """What each held version said of one figure; with `as_of`, only those that stood in that period."""
        results, vocabulary = analyse.current(self._store), self._store.vocabulary()
        selector = parse_selector(metric, vocabulary)
        subjects = all_known(name_subjects([subject], results.subjects().items, vocabulary))
        ids = [subject.id for subject in subjects]
        # A fact also holds claims made under a provisional or a merged name.
        linked = {id for fact in results.facts(subject_id=ids).items for id in fact.claims}
        claims = [
            claim
            for claim in (*results.claims(subject_id=ids).items, *results.claims(ids=linked).items)
            if claim.is_evidence and selector.matches(claim.metric, claim.qualifiers)
        ]
        cited = {claim.evidence.document for claim in claims}
        versions = results.versions(series={version.series for version in results.versions(document=cited)})
        facts = results.facts(subject_id={*ids, *(claim.subject_id for claim in claims)}).items
        entries = trace(claims, facts, versions, results.documents(cited), self._store.snapshot_path)
        publishers = by_publishers(_listed(publisher), vocabulary)
        return answer(entries, f"{subjects[0].name} {metric}", _period(as_of), publishers)
