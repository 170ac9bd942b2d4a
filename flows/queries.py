"""Questions to a workspace. They read the stored analysis, and load no parser and no rules."""

import datetime
import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..facts.claim import Subject
from ..facts.errors import UsageError
from ..facts.finding import Finding
from ..facts.names import Names, find_subjects
from ..facts.settings import calendar_date
from ..facts.vocabulary import Vocabulary
from ..reports.export import ExportedFact, export_facts
from ..reports.history import HistoryResult, answer, trace
from ..reports.selection import (
    by_publishers,
    hint,
    parse_selector,
    parse_statuses,
    select_facts,
)
from ..reports.wide import Layout, WideRow, absent_row, wide_table
from ..store import Store
from .workspace import analyse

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


class FactQuery:
    """The facts of some products, today or at a date."""

    def __init__(self, store: Store, subjects: Sequence[str] = (), as_of: Date = None) -> None:
        self.vocabulary = store.vocabulary()
        self._store = store
        period = _period(as_of)
        self._past = analyse.as_of(store, period) if period else None
        self._subjects = self._past.subjects if self._past else analyse.current(store).subjects().items
        self.named = name_subjects(subjects, self._subjects, self.vocabulary)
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

    def _exported(self, metrics: Sequence[str]) -> list[ExportedFact]:
        if past := self._past:
            return export_facts(past.facts, past.claims, past.documents, past.subjects)
        results = self._store.results
        names = {parse_selector(metric, self.vocabulary).metric for metric in metrics}
        facts = results.facts(subject_id=self._ids, metric=names or None).items
        claims = results.claims(ids={id for fact in facts for id in fact.claims}).items
        documents = results.documents({claim.evidence.document for claim in claims})
        return export_facts(facts, claims, documents, self._subjects)

    def wide(
        self, layout: Layout, statuses: Sequence[str], publishers: Sequence[str], halve_sparse: bool
    ) -> list[WideRow]:
        """A row for each named product; without names, for each that states one of the metrics."""
        metrics = {metric.partition(":")[0] for column in layout.columns for metric in column.metrics}
        facts = self.facts(sorted(metrics), publishers=publishers)
        stating = {fact.subject_id for fact in facts}
        subjects = self.named.subjects
        if self._ids is None:
            listed = (s for s in self._subjects if s.id in stating and s.kind in layout.kinds)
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
        ids = [subject.id for subject in _all_known(named)]
    found = results.findings(
        state="all" if everything else "open", subject_id=ids, severity=severity, kind=kind
    )
    return found.items


def _all_known(named: Named) -> list[Subject]:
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

    def findings(self, subject: Values = None, *, all: bool = False) -> list[Finding]:
        """The open findings, weightiest first. With `all`, the decided ones too."""
        return list(find_findings(self._store, _listed(subject), all))

    def history(
        self, subject: str, metric: str, *, as_of: Date = None, publisher: Values = None
    ) -> HistoryResult:
        """What each held version said of one figure; with `as_of`, only those that stood in that period."""
        results, vocabulary = analyse.current(self._store), self._store.vocabulary()
        selector = parse_selector(metric, vocabulary)
        subjects = _all_known(name_subjects([subject], results.subjects().items, vocabulary))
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
        entries = trace(claims, versions, results.documents(cited), self._store.snapshot_path)
        publishers = by_publishers(_listed(publisher), vocabulary)
        return answer(entries, f"{subjects[0].name} {metric}", _period(as_of), publishers)
