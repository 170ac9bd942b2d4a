"""Indexed, paged queries of the stored analysis. Rows come in the analysis's own order."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple

from ..facts.analysis import Analysis
from ..facts.claim import Claim, Seen, Subject, Unplaced
from ..facts.decision import Decision, StaleDecision
from ..facts.extraction import DocumentInfo
from ..facts.fetch import Version
from ..facts.finding import Check, Fact, Finding
from ..facts.news import NEEDING_ATTENTION, SourceHealth
from .database import Database, searchable
from .files import M

Filter = str | Iterable[str] | None
"""One value, any of several, or no condition."""
Identified = Literal["findings", "facts", "claims", "unplaced"]
Where = Mapping[str, Filter | Iterable[int]]


@dataclass(frozen=True)
class Page(Generic[M]):
    items: tuple[M, ...]
    total: int
    """How many match, on all pages."""


class Counts(NamedTuple):
    open_alarms: int
    open_questions: int
    open_notes: int
    decided: int


class Heading(NamedTuple):
    """As much of a finding as it takes to search, filter and count it."""

    id: str
    state: str
    level: str
    kind: str
    subject_id: str
    documents: str
    """Their ids, with spaces between."""
    text: str


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def findings(
        self,
        *,
        ids: Filter = None,
        state: Literal["open", "decided", "all"] = "all",
        severity: Filter = None,
        level: Filter = None,
        kind: Filter = None,
        subject_id: Filter = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Page[Finding]:
        where = {"id": ids, "subject_id": subject_id, "severity": severity, "level": level, "kind": kind}
        where["state"] = None if state == "all" else state
        return self._page("findings", Finding, where, limit=limit, offset=offset)

    def headings(self) -> list[Heading]:
        query = f"SELECT {', '.join(Heading._fields)} FROM findings ORDER BY place, rowid"
        with self._database.connect() as connection:
            return [Heading(*row) for row in connection.execute(query)]

    def facts(
        self,
        *,
        ids: Filter = None,
        subject_id: Filter = None,
        metric: Filter = None,
        status: Filter = None,
        search: str = "",
        limit: int | None = None,
        offset: int = 0,
    ) -> Page[Fact]:
        where = {"id": ids, "subject_id": subject_id, "metric": metric, "status": status}
        return self._page("facts", Fact, where, ("text", searchable(search)), limit, offset)

    def facts_of(self, claim: str) -> tuple[Fact, ...]:
        return self._page("facts", Fact, {}, ("claims", claim)).items

    def claims(
        self,
        *,
        ids: Filter = None,
        subject_id: Filter = None,
        document: Filter = None,
        blocks: Iterable[int] | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Page[Claim]:
        where = {"id": ids, "subject_id": subject_id, "document": document, "block": blocks}
        return self._page("claims", Claim, where, limit=limit, offset=offset)

    def subjects(self, *, ids: Filter = None, limit: int | None = None, offset: int = 0) -> Page[Subject]:
        return self._page("subjects", Subject, {"id": ids}, limit=limit, offset=offset)

    def checks(self, ids: Filter = None) -> tuple[Check, ...]:
        return self._page("checks", Check, {"id": ids}).items

    def documents(self, ids: Filter = None) -> tuple[DocumentInfo, ...]:
        return self._page("documents", DocumentInfo, {"id": ids}).items

    def unplaced(
        self, document: Filter = None, *, ids: Filter = None, blocks: Iterable[int] | None = None
    ) -> tuple[Unplaced, ...]:
        return self._page("unplaced", Unplaced, {"id": ids, "document": document, "block": blocks}).items

    def figures(self, document: str, blocks: Sequence[int] | None = None) -> list[Seen]:
        """One document's claims and unplaced figures."""
        return [*self.claims(document=document, blocks=blocks).items, *self.unplaced(document, blocks=blocks)]

    def versions(self, document: Filter = None, series: Filter = None) -> tuple[Version, ...]:
        """Series by series, oldest first. A document that came back, or has two sources, is there twice."""
        return self._page("versions", Version, {"document": document, "series": series}).items

    def stale_decisions(self) -> tuple[StaleDecision, ...]:
        return self._page("stale_decisions", StaleDecision, {}).items

    def replaced_decisions(self) -> tuple[Decision, ...]:
        return self._page("replaced_decisions", Decision, {}).items

    def recorded_health(self) -> tuple[SourceHealth, ...]:
        """As of each source's last change. `Store.health` adds the visits that changed nothing."""
        return self._page("health", SourceHealth, {}).items

    def ids(self, table: Literal["subjects", "findings"]) -> list[str]:
        with self._database.connect() as connection:
            return [each for (each,) in connection.execute(f"SELECT id FROM {table} ORDER BY place")]

    def ids_starting(self, table: Identified, start: str) -> list[str]:
        """Enough of them to tell whether `start` names one."""
        query = f"SELECT id FROM {table} WHERE id >= :start AND id < :start || '~' ORDER BY id LIMIT 2"
        with self._database.connect() as connection:
            return [each for (each,) in connection.execute(query, {"start": start})]

    def counts(self) -> Counts:
        with self._database.connect() as connection:
            rows = connection.execute("SELECT state, level, number FROM counts").fetchall()
        open = Counter({level: number for state, level, number in rows if state == "open"})
        return Counts(
            open_alarms=open["error"] + open["warning"],
            open_questions=open["question"],
            open_notes=open["info"],
            decided=sum(number for state, _, number in rows if state == "decided"),
        )

    def fact_counts(self, subject_id: Filter) -> dict[tuple[str, str], int]:
        """How many facts there are, by subject and status."""
        condition, values = _condition({"subject_id": subject_id}, "", "")
        query = f"SELECT subject_id, status, count(*) FROM facts WHERE {condition} GROUP BY 1, 2"
        with self._database.connect() as connection:
            return {(subject, status): n for subject, status, n in connection.execute(query, values)}

    def troubled_sources(self) -> int:
        """How many sources need attention, without loading them."""
        query = "SELECT count(*) FROM health WHERE json_extract(json, '$.status') IN (?, ?, ?)"
        with self._database.connect() as connection:
            return int(connection.execute(query, NEEDING_ATTENTION).fetchone()[0])

    def analysis(self) -> Analysis:
        """Everything at once, which is slow in a large workspace."""
        return Analysis(
            documents=self.documents(),
            subjects=self.subjects().items,
            claims=self.claims().items,
            unplaced=self.unplaced(),
            checks=self.checks(),
            findings=self.findings().items,
            facts=self.facts().items,
            stale_decisions=self.stale_decisions(),
            replaced_decisions=self.replaced_decisions(),
        )

    def group_size(self, subject_ids: Iterable[str]) -> int:
        """How many claims are analysed together with these products'."""
        parts = "SELECT part FROM subjects WHERE id IN (SELECT value FROM json_each(?))"
        with self._database.connect() as connection:
            query = f"SELECT count(*) FROM claims WHERE part IN ({parts})"
            return int(connection.execute(query, [json.dumps(list(subject_ids))]).fetchone()[0])

    def outside(self, kept: Collection[str]) -> Analysis:
        """The findings and facts that an update which keeps these parts would replace."""
        with self._database.connect() as connection:
            where = {"part": {key for (key,) in connection.execute("SELECT key FROM parts")} - set(kept)}
        return Analysis(
            findings=self._page("findings", Finding, where).items,
            facts=self._page("facts", Fact, where).items,
        )

    def _page(
        self,
        table: str,
        model: type[M],
        where: Where,
        search: tuple[str, str] = ("", ""),
        limit: int | None = None,
        offset: int = 0,
    ) -> Page[M]:
        condition, values = _condition(where, *search)
        with self._database.connect() as connection:
            rows = connection.execute(
                f"SELECT json FROM {table} WHERE {condition} ORDER BY place, rowid LIMIT ? OFFSET ?",
                [*values, -1 if limit is None else limit, offset],
            )
            items = tuple(model.model_validate_json(text) for (text,) in rows)
            if limit is None and not offset:
                return Page(items, len(items))
            count = connection.execute(f"SELECT count(*) FROM {table} WHERE {condition}", values)
            return Page(items, count.fetchone()[0])


def _condition(where: Where, searched: str, words: str) -> tuple[str, list[str]]:
    """`where` names its most selective column first; a `+` keeps SQLite off the other indexes."""
    terms: list[str] = []
    values = []
    for column, wanted in where.items():
        if wanted is not None:
            test = "= ?" if isinstance(wanted, str) else "IN (SELECT value FROM json_each(?))"
            terms.append(f"{'+' if terms else ''}{column} {test}")
            values.append(wanted if isinstance(wanted, str) else json.dumps(list(wanted)))
    for word in words.split():
        terms.append(f"instr({searched}, ?)")
        values.append(word)
    return " AND ".join(terms) or "1", values
