"""Recording what a reviewer decided, so that facts and checks follow at once."""

import getpass
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ...facts.analysis import Analysis
from ...facts.decision import Action, Decision
from ...facts.errors import UsageError, WorkspaceError
from ...facts.fetch import now
from ...store import Results, Store
from .analyse import basis_of, current
from .rejudging import rejudged


def reviewer() -> str:
    """Who decides when nobody is named."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"


def decide(
    store: Store,
    action: Action,
    targets: Sequence[str],
    given: Mapping[str, str],
    *,
    reason: str,
    who: str | None = None,
) -> list[Decision]:
    """One decision for each target. If any is refused, none is recorded."""
    from ...rules import make_decision

    if not targets:
        raise UsageError(f"there is nothing to {action}: select something first")
    if not reason.strip():
        raise UsageError("a decision needs a reason")
    analysis, vocabulary = _needed(current(store), action, targets), store.vocabulary()
    log = store.decisions.read()
    signature = {"who": (who or "").strip() or reviewer(), "when": now(), "reason": reason.strip()}
    made: list[Decision] = []
    for target in dict.fromkeys(targets):
        made.append(
            make_decision(
                analysis, target, action, given, vocabulary=vocabulary, log=[*log, *made], **signature
            )
        )
    record_decisions(store, made)
    return made


def record_decisions(store: Store, decisions: Sequence[Decision]) -> Results:
    """Amend the stored analysis where that is enough. Otherwise it is out of date, and is made again."""
    with store.lock():
        before = basis_of(store)
        store.decisions.append(decisions)
        after = basis_of(store)
        with suppress(WorkspaceError):
            if store.database.basis() == before and (changes := rejudged(store, decisions)):
                store.database.amend(after, *changes)
    return current(store)


def _needed(results: Results, action: Action, targets: Sequence[str]) -> Analysis:
    """As much of the analysis as it takes to check such a decision."""
    if action == "undo":
        return Analysis()
    if action in ("confirm", "dismiss"):
        starts = tuple(targets)
        ids = [id for id in results.ids("findings") if id.startswith(starts)]
        return Analysis(findings=results.findings(ids=ids).items)
    return results.analysis()
