"""What changed in a workspace's facts since a cursor."""

import json

from ..facts.errors import UsageError
from ..facts.fetch import now
from ..reports.changes import Change, ChangesResult
from ..reports.export import ExportedFact
from ..store import Store
from ..store.changes import START, ChangeLog, Logged
from .queries import exported
from .workspace import analyse

LOG = "changes.db"


def changes_since(store: Store, cursor: str | None = None, limit: int | None = None) -> ChangesResult:
    """Applied in order to what the cursor stood for, the changes give today's facts."""
    if limit is not None and limit < 1:
        raise UsageError("the limit must be at least 1")
    analyse.current(store)
    log, cursor = ChangeLog(store.root / LOG), (cursor or "").strip() or START
    if not log.path.exists():
        store.prepare_for_git()
    log.catch_up(store.database.basis(), lambda: _state(store), now())
    logged = log.since(cursor, limit and limit + 1)
    changes = tuple(map(_change, logged[:limit]))
    return ChangesResult(
        changes=changes, cursor=changes[-1].cursor if changes else cursor, more=len(logged) > len(changes)
    )


def _state(store: Store) -> tuple[str | None, dict[str, str]]:
    """The facts of one analysis, even if a run stores the next one meanwhile."""
    while True:
        basis = store.database.basis()
        facts = exported(store.results, store.results.facts().items)
        if basis == store.database.basis():
            return basis, {fact.id: fact.model_dump_json() for fact in facts}


def _change(logged: Logged) -> Change:
    was, stands = json.loads(logged.before or "{}"), json.loads(logged.after or "{}")
    fields = {name: value for name, value in (stands or was).items() if name in ExportedFact.model_fields}
    return Change(
        cursor=logged.cursor,
        change="changed" if was and stands else "added" if stands else "removed",
        noticed=logged.noticed,
        before={
            name: was.get(name)
            for name in was | stands
            if was and stands and was.get(name) != stands.get(name)
        },
        fact=ExportedFact.model_validate(fields),
    )
