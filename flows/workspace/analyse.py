"""From a workspace's snapshots and decisions to its analysis, without Prefect.

The parser and the rules are imported only when there is work for them.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...facts.analysis import Analysis, Update
from ...facts.base import digest
from ...facts.claim import Seen
from ...facts.decision import Decision
from ...facts.errors import UsageError, WorkspaceError
from ...facts.fetch import Version
from ...facts.news import SourceHealth
from ...facts.settings import calendar_date
from ...facts.vocabulary import read_toml
from ...store import Results, Store
from .series import gather

if TYPE_CHECKING:
    from ...rules import Rulebook

PACKAGE = Path(__file__).parents[2]
ANALYSING_FILES = ("facts/**/*", "extractors/**/*", "rules/**/*", "flows/workspace/*", "flows/model/*")
ATTEMPTS_WITHOUT_LOCK = 2

_RULEBOOK: dict[str, "Rulebook"] = {}


class Outcome(NamedTuple):
    maker: str
    update: Update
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


def recompute(store: Store) -> None:
    """Analyse outside the lock, and store under it. If another writer gets in between, start again.

    Only the groups of products whose documents or decisions have changed are analysed again.
    """
    for _ in range(ATTEMPTS_WITHOUT_LOCK):
        basis = basis_of(store)
        outcome = _analyse(store)
        with store.database_lock():
            store.prepare_database()
            if basis == basis_of(store) and store.database.save(basis, *outcome):
                return
    with store.database_lock():
        store.database.save(basis_of(store), *_analyse(store))


def as_of(store: Store, date: str) -> Analysis:
    """What the documents that stood at the end of a year, month or day said, with today's decisions."""
    from ...rules import whole

    try:
        return whole(_analyse(store, calendar_date(date)).update)
    except ValueError as error:
        raise UsageError(str(error)) from None


def trial(store: Store, decisions: Sequence[Decision]) -> Update:
    """What these further decisions would make of the stored analysis."""
    return _analyse(store, further=decisions).update


def corrected_figures(
    store: Store, documents: Sequence[str], further: Sequence[Decision]
) -> dict[str, list[Seen]]:
    """By document, as the log and these further decisions read them."""
    from ...rules import Library, as_corrected

    gathered = gather(store)
    decisions = [*map(gathered.rebased, store.decisions.read()), *further]
    return as_corrected(Library(gathered.series), store.vocabulary(), decisions, documents)


def rulebook(store: Store) -> "Rulebook":
    """Compiling the rules costs more than analysing a change, so a process keeps the last that it made."""
    from ...rules import load_rules

    vocabulary, extension = store.vocabulary(), store.extension("rules.toml")
    key = digest(vocabulary.fingerprint, repr(extension and read_toml(extension)))
    if (rules := _RULEBOOK.get(key)) is None:
        rules = load_rules(vocabulary, extension)
        _RULEBOOK.clear()
        _RULEBOOK[key] = rules
    return rules


def _analyse(store: Store, until: str | None = None, further: Sequence[Decision] = ()) -> Outcome:
    from ...rules import Library, update

    rules = rulebook(store)
    gathered = gather(store, until)
    decisions = [gathered.rebased(decision) for decision in store.decisions.read()]
    maker = digest(_code_version(), gathered.reader, rules.fingerprint)
    store.prepare_database()
    held = {} if until else store.database.tallies(maker)
    made = update(Library(gathered.series), store.vocabulary(), rules, [*decisions, *further], held)
    return Outcome(maker, made, gathered.versions, gathered.health)
