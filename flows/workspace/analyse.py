"""From a workspace's snapshots and decisions to its analysis, without Prefect.

The parser and the rules are imported only when there is work for them.
"""

import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...facts.analysis import Analysis
from ...facts.base import digest
from ...facts.case import Case
from ...facts.errors import UsageError, WorkspaceError
from ...facts.fetch import Version
from ...facts.news import SourceHealth
from ...facts.settings import calendar_date
from ...store import Results, Store
from .series import gather

if TYPE_CHECKING:
    from ...rules import Rulebook

PACKAGE = Path(__file__).parents[2]
ANALYSING_FILES = ("facts/**/*", "extractors/**/*", "rules/**/*", "flows/workspace/*")
ATTEMPTS_WITHOUT_LOCK = 2


class Outcome(NamedTuple):
    analysis: Analysis
    cases: list[Case]
    versions: list[Version]
    health: list[SourceHealth]


@cache
def _code_version() -> str:
    paths = (path for pattern in ANALYSING_FILES for path in sorted(PACKAGE.glob(pattern)))
    code = b"".join(path.read_bytes() for path in paths if path.suffix in (".py", ".toml"))
    return hashlib.sha256(code).hexdigest()


def basis_of(store: Store) -> str:
    return digest(_code_version(), store.inputs())


def current(store: Store) -> Results:
    """The analysis, for a query. A full or read-only disk does not keep a user from their facts."""
    try:
        refresh(store)
    except WorkspaceError:
        if store.database.is_in_memory:
            raise
        store.database.move_to_memory()
        refresh(store)
    return store.results


def refresh(store: Store) -> None:
    """Make the stored analysis again, if anything that it depends on has changed."""
    store.prepare_database()
    if store.database.basis() != basis_of(store):
        recompute(store)


def recompute(store: Store) -> Analysis:
    """Analyse outside the lock, and store under it. If another writer gets in between, start again."""
    for _ in range(ATTEMPTS_WITHOUT_LOCK):
        basis = basis_of(store)
        outcome = _analyse(store)
        with store.database_lock():
            if basis == basis_of(store):
                return _save(store, basis, outcome)
    with store.database_lock():
        return _save(store, basis_of(store), _analyse(store))


def _save(store: Store, basis: str, outcome: Outcome) -> Analysis:
    store.prepare_database()
    store.database.save(basis, *outcome)
    return outcome.analysis


def as_of(store: Store, date: str) -> Analysis:
    """What the documents that stood at the end of a year, month or day said, with today's decisions."""
    try:
        return _analyse(store, calendar_date(date)).analysis
    except ValueError as error:
        raise UsageError(str(error)) from None


def rulebook(store: Store) -> "Rulebook":
    from ...rules import load_rules

    return load_rules(store.vocabulary(), store.extension("rules.toml"))


def _analyse(store: Store, until: str | None = None) -> Outcome:
    from ...rules import analyse_with_cases

    rules = rulebook(store)
    held, versions, health = gather(store, until)
    every_series = [series.load() for series in held]
    analysis, cases = analyse_with_cases(every_series, store.vocabulary(), rules, store.decisions.read())
    return Outcome(analysis, cases, versions, health)
