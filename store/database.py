"""`specproof.db`: the last analysis, which can be made again."""

import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from ..facts.analysis import Analysis
from ..facts.case import Case
from ..facts.errors import WorkspaceError
from ..facts.fetch import Version
from ..facts.finding import Fact, Finding
from ..facts.news import SourceHealth
from .files import plain_errors

SCHEMA_VERSION = 4
BUSY_SECONDS = 120

# Rows are inserted in the analysis's order, so `ORDER BY rowid` is that order, within any index too.
RESULT_TABLES = {
    "documents": ("id",),
    "versions": ("document", "series"),
    "subjects": ("id", "name"),
    "claims": ("id", "subject_id", "document"),
    "unplaced": ("document",),
    "checks": ("id",),
    "findings": ("id", "subject_id", "kind", "severity", "state", "text"),
    "facts": ("id", "subject_id", "metric", "status"),
    "cases": ("subject_id", "metric"),
    "stale_decisions": (),
    "health": (),
    "counts": ("state", "severity"),
    "basis": (),
}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._address = path.as_uri()
        self._memory: sqlite3.Connection | None = None

    @property
    def is_in_memory(self) -> bool:
        return self._memory is not None

    def move_to_memory(self) -> None:
        """From now on, work on a copy that lasts as long as this object."""
        address = f"file:/{uuid.uuid4().hex}?vfs=memdb"
        memory = sqlite3.connect(address, uri=True, check_same_thread=False)
        with suppress(WorkspaceError, sqlite3.Error):
            if self.is_usable():
                with closing(self._open()) as disk:
                    disk.backup(memory)
        self._address, self._memory = address, memory

    def _open(self) -> sqlite3.Connection:
        return sqlite3.connect(self._address, uri=True, timeout=BUSY_SECONDS)

    @contextmanager
    def connect(self) -> Iterator[sqlite3.Connection]:
        """One transaction on a connection of its own, so that any thread may call."""
        try:
            with closing(self._open()) as connection, connection:
                connection.execute("BEGIN")
                yield connection
        except sqlite3.Error as error:
            damaged = getattr(error, "sqlite_errorcode", None) in _DAMAGE
            advice = "; delete it, and it is rebuilt" if damaged else ""
            raise WorkspaceError(f"{self.path}: {error}{advice}") from None

    def is_usable(self) -> bool:
        """False for a file that is missing, damaged, half made or of another release."""
        if not (self.is_in_memory or self.path.exists()):
            return False
        try:
            with closing(self._open()) as connection:
                if connection.execute("PRAGMA user_version").fetchone()[0] != SCHEMA_VERSION:
                    return False
                connection.execute("SELECT * FROM basis").fetchall()
                return True
        except sqlite3.Error as error:
            if error.sqlite_errorcode in _DAMAGE:
                return False
            raise WorkspaceError(f"{self.path}: {error}") from None

    def reset(self) -> None:
        with plain_errors(self.path):
            for suffix in () if self.is_in_memory else ("-journal", ""):
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)
        with self.connect() as connection:
            for table, columns in RESULT_TABLES.items():
                connection.execute(f"CREATE TABLE {table} ({', '.join((*columns, 'json'))})")
                for column in (column for column in columns if column != "text"):
                    connection.execute(f"CREATE INDEX {table}_{column} ON {table} ({column})")
            connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    def basis(self) -> str | None:
        """The hash of the inputs that the stored analysis came from."""
        with self.connect() as connection:
            row = connection.execute("SELECT json FROM basis").fetchone()
        return row[0] if row else None

    def save(
        self,
        basis: str,
        analysis: Analysis,
        cases: Sequence[Case],
        versions: Sequence[Version],
        health: Sequence[SourceHealth],
    ) -> None:
        """Replace the stored analysis, all of it or nothing."""
        rows: dict[str, list[tuple[Any, ...]]] = {
            "documents": [(d.id, d) for d in analysis.documents],
            "versions": [(v.document, v.series, v) for v in versions],
            "subjects": [(s.id, s.name.casefold(), s) for s in analysis.subjects],
            "claims": [(c.id, c.subject_id, c.evidence.document, c) for c in analysis.claims],
            "unplaced": [(u.evidence.document, u) for u in analysis.unplaced],
            "checks": [(c.id, c) for c in analysis.checks],
            "findings": [
                (
                    *(f.id, f.subject_id, f.kind, f.severity, _state(f)),
                    f"{f.id} {f.subject} {f.rule} {f.summary} {f.cause or ''}".casefold(),
                    f,
                )
                for f in analysis.findings
            ],
            "facts": [(f.id, f.subject_id, f.metric, f.status, f) for f in analysis.facts],
            "cases": [(*c.topic, c) for c in cases],
            "stale_decisions": [(d,) for d in analysis.stale_decisions],
            "health": [(h,) for h in health],
        }
        with self.connect() as connection:
            for table in RESULT_TABLES:
                connection.execute(f"DELETE FROM {table}")
            for table, values in rows.items():
                _insert(connection, table, values)
            _seal(connection, basis)

    def amend(self, basis: str, findings: Sequence[Finding], topics: Sequence[Sequence[Fact]]) -> None:
        """Rewrite these findings and facts. A topic is all the facts of one subject and metric, in order."""
        places = "SELECT rowid FROM facts WHERE subject_id = ? AND +metric = ? ORDER BY rowid"
        with self.connect() as connection:
            connection.executemany(
                "UPDATE findings SET state = ?, json = ? WHERE id = ?",
                [(_state(f), f.model_dump_json(), f.id) for f in findings],
            )
            for facts in topics:
                rows = connection.execute(places, (facts[0].subject_id, facts[0].metric)).fetchall()
                connection.executemany(
                    "UPDATE facts SET id = ?, status = ?, json = ? WHERE rowid = ?",
                    [(f.id, f.status, f.model_dump_json(), *row) for f, row in zip(facts, rows, strict=True)],
                )
            _seal(connection, basis)


def _state(finding: Finding) -> str:
    return "decided" if finding.decision else "open"


def _seal(connection: sqlite3.Connection, basis: str) -> None:
    """Count the findings, and note which inputs the tables now stand for."""
    connection.execute("DELETE FROM counts")
    connection.execute(
        "INSERT INTO counts SELECT state, severity, count(*) FROM findings GROUP BY state, severity"
    )
    connection.execute("DELETE FROM basis")
    connection.execute("INSERT INTO basis VALUES (?)", [basis])


def _insert(connection: sqlite3.Connection, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
    """Each row is the table's indexed columns, then the model itself."""
    slots = ", ".join("?" * (len(RESULT_TABLES[table]) + 1))
    values = ((*row[:-1], row[-1].model_dump_json()) for row in rows)
    connection.executemany(f"INSERT INTO {table} VALUES ({slots})", values)
