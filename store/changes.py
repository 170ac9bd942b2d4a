"""`changes.db`: every change of a fact that has been handed out, in order, each with its cursor."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ..facts.base import digest
from ..facts.errors import UsageError, WorkspaceError
from .database import BUSY_SECONDS

START = "0-start"
TABLES = """
    CREATE TABLE IF NOT EXISTS log (number INTEGER PRIMARY KEY, chain, noticed, fact, before, after);
    CREATE TABLE IF NOT EXISTS newest (fact PRIMARY KEY, number);
    CREATE TABLE IF NOT EXISTS basis (json)
"""
_CURSOR = re.compile(r"([0-9]{1,15})-(\w+)")


class Logged(NamedTuple):
    cursor: str
    noticed: str
    before: str | None
    after: str | None


class ChangeLog:
    """A cursor holds a hash of all the entries up to it, so that it cannot be used on another history."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS)) as connection, connection:
                connection.executescript(TABLES)
                yield connection
        except sqlite3.Error as error:
            raise WorkspaceError(f"{self.path}: {error}") from None

    def catch_up(
        self, basis: str | None, state: Callable[[], tuple[str | None, Mapping[str, str]]], now: str
    ) -> None:
        """Logs how the facts differ from the last entries. `state` gives its basis, and each fact by id."""
        with self._connect() as connection:
            if connection.execute("SELECT json FROM basis").fetchall() == [(basis,)]:
                return
            connection.execute("BEGIN IMMEDIATE")
            basis, facts = state()
            held = connection.execute("SELECT newest.fact, number, after FROM newest JOIN log USING (number)")
            known = {fact: (number, after) for fact, number, after in held}
            last = connection.execute("SELECT number, chain FROM log ORDER BY number DESC LIMIT 1")
            number, chain = last.fetchone() or (0, "")
            for id in (*sorted(known.keys() - facts.keys()), *facts):
                before, was = known.get(id, (None, None))
                if was != facts.get(id):
                    number, chain = number + 1, digest(chain, id, facts.get(id))
                    entry = (number, chain, now, id, before if was else None, facts.get(id))
                    connection.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?)", entry)
                    connection.execute("REPLACE INTO newest VALUES (?, ?)", (id, number))
            connection.execute("DELETE FROM basis")
            connection.execute("INSERT INTO basis VALUES (?)", (basis,))

    def since(self, cursor: str, limit: int | None) -> list[Logged]:
        query = (
            "SELECT new.number || '-' || new.chain, new.noticed, old.after, new.after FROM log AS new "
            "LEFT JOIN log AS old ON old.number = new.before WHERE new.number > ? ORDER BY new.number LIMIT ?"
        )
        parts = _CURSOR.fullmatch(cursor)
        number = int(parts[1]) if parts else -1
        with self._connect() as connection:
            chain = connection.execute("SELECT chain FROM log WHERE number = ?", (number,)).fetchone()
            if cursor != START and not (parts and chain == (parts[2],)):
                raise UsageError(
                    f"{cursor!r} is no cursor of this workspace; start again by asking without one"
                )
            return [
                Logged(*row) for row in connection.execute(query, (number, -1 if limit is None else limit))
            ]
