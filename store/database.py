"""`specproof.db`: the last analysis, which can be made again."""

import re
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import Any

from ..facts.analysis import Analysis, Part, Tally, Update, sort_key
from ..facts.errors import WorkspaceError
from ..facts.fetch import Version
from ..facts.news import SourceHealth
from .files import plain_errors

SCHEMA_VERSION = 7
BUSY_SECONDS = 120

# Each row of an analysis has its `part`, by which it is replaced, and its `place` in the analysis's order.
COLUMNS: dict[str, dict[str, Callable[[Any], object]]] = {
    "documents": {"id": attrgetter("id")},
    "subjects": {"id": attrgetter("id")},
    "claims": {
        "id": attrgetter("id"),
        "subject_id": attrgetter("subject_id"),
        "document": attrgetter("evidence.document"),
        "block": attrgetter("evidence.block"),
    },
    "unplaced": {
        "id": attrgetter("id"),
        "document": attrgetter("evidence.document"),
        "block": attrgetter("evidence.block"),
    },
    "checks": {"id": attrgetter("id")},
    "findings": {
        **{name: attrgetter(name) for name in ("id", "subject_id", "kind", "severity", "level")},
        "state": lambda finding: "decided" if finding.decision else "open",
        "documents": lambda f: " ".join({figure.evidence.document: 0 for figure in f.figures}),
        "text": lambda f: searchable(f.subject, f.rule, f.summary, f.cause, *(x.text for x in f.figures)),
    },
    "facts": {
        **{name: attrgetter(name) for name in ("id", "subject_id", "metric", "status")},
        "claims": lambda fact: " ".join(fact.claims),
        "text": lambda f: searchable(f.subject, f.metric.replace("_", " "), *f.qualifiers.values(), f.text),
    },
    "stale_decisions": {},
    "replaced_decisions": {},
}
NOT_INDEXED = {"text", "state", "documents", "claims", "block"}
OTHER_TABLES = """
    CREATE TABLE parts (key PRIMARY KEY, maker, json);
    CREATE TABLE versions (document, series, place, json);
    CREATE INDEX versions_document ON versions (document);
    CREATE INDEX versions_series ON versions (series);
    CREATE TABLE health (place, json);
    CREATE TABLE counts (state, level, number);
    CREATE TABLE basis (json);
    CREATE INDEX findings_counted ON findings (state, level);
    CREATE INDEX findings_queue ON findings (state, place)
"""
_COUNT = "INSERT INTO counts SELECT state, level, count(*) FROM findings GROUP BY 1, 2"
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
            for table, columns in COLUMNS.items():
                connection.execute(f"CREATE TABLE {table} ({', '.join((*columns, 'part', 'place', 'json'))})")
                for column in {*columns, "part", "place"} - NOT_INDEXED:
                    connection.execute(f"CREATE INDEX {table}_{column} ON {table} ({column})")
            for statement in OTHER_TABLES.split(";"):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    def basis(self) -> str | None:
        """The hash of the inputs that the stored analysis came from."""
        with self.connect() as connection:
            row = connection.execute("SELECT json FROM basis").fetchone()
        return row[0] if row else None

    def tallies(self, maker: str) -> dict[str, Tally]:
        """Of the stored parts that `maker` made: one release, with one set of words and rules."""
        with self.connect() as connection:
            rows = connection.execute("SELECT key, json FROM parts WHERE maker = ?", [maker])
            return {key: Tally.model_validate_json(text) for key, text in rows}

    def save(
        self,
        basis: str,
        maker: str,
        update: Update,
        versions: Sequence[Version],
        health: Sequence[SourceHealth],
    ) -> bool:
        """Replace all the parts that are not kept, or none. False if one to keep has gone meanwhile."""
        with self.connect() as connection:
            makers = dict(connection.execute("SELECT key, maker FROM parts"))
            if any(makers.get(key) != maker for key in update.kept):
                return False
            dropped = [(key,) for key in makers.keys() - set(update.kept)]
            connection.executemany("DELETE FROM parts WHERE key = ?", dropped)
            _insert(
                connection,
                "parts",
                [(p.key, maker, p.tally.model_dump_json(exclude_defaults=True)) for p in update.fresh],
            )
            for table in COLUMNS:
                connection.executemany(f"DELETE FROM {table} WHERE part = ?", dropped)
                _insert(connection, table, _rows(table, update.fresh))
            for table in ("versions", "health", "counts", "basis"):
                connection.execute(f"DELETE FROM {table}")
            _insert(
                connection,
                "versions",
                [(v.document, v.series, n, v.model_dump_json()) for n, v in enumerate(versions)],
            )
            _insert(connection, "health", [(n, row.model_dump_json()) for n, row in enumerate(health)])
            connection.execute(_COUNT)
            _insert(connection, "basis", [(basis,)])
        return True

    def amend(self, gone: Iterable[str], come: Analysis) -> None:
        """For a copy in memory: swap some figures and findings, by id, and leave what follows from them."""
        ids = [(id,) for id in gone]
        with self.connect() as connection:
            for table in ("claims", "unplaced", "findings"):
                connection.executemany(f"DELETE FROM {table} WHERE id = ?", ids)
                _insert(connection, table, _rows(table, [Part("", Tally(), come)]))
            connection.execute("DELETE FROM counts")
            connection.execute(_COUNT)


def searchable(*texts: str | None) -> str:
    """What is searched and what is searched for: 2,563GB and 2563 GB are the same."""
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "", " ".join(filter(None, texts)).casefold())
    return re.sub(r"(?<![\w.])([0-9][0-9.]*)(?=[a-z])", r"\1 ", text)


def _rows(table: str, parts: Sequence[Part]) -> Iterator[tuple[object, ...]]:
    for part in parts:
        for item in getattr(part.analysis, table):
            columns = (value_of(item) for value_of in COLUMNS[table].values())
            yield *columns, part.key, sort_key(item), item.model_dump_json()


def _insert(connection: sqlite3.Connection, table: str, rows: Iterable[tuple[object, ...]]) -> None:
    width = len(connection.execute(f"SELECT * FROM {table} LIMIT 0").description)
    connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)
