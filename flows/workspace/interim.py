"""Going on reviewing while a large group of products is analysed again, in a process of its own."""

import subprocess
import sys
from collections.abc import Sequence

from ...facts.analysis import Analysis
from ...facts.claim import Claim
from ...facts.decision import Decision
from ...facts.finding import Finding
from ...store import Results, Store
from ...store.database import Database
from .analyse import basis_of, current
from .effects import changed_figures, resting_on

MOST_CLAIMS_AT_ONCE = 400
"""A group of up to this many is analysed within half a second, which a reviewer can wait for."""


class Interim:
    """Holds a copy of the last analysis with only what is certain of the decisions since.

    Their figures are corrected and their findings decided. Findings that rest on a corrected figure are left
    out, and facts are as they were: whoever needs those waits. The workspace never holds this copy.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._process: subprocess.Popen[bytes] | None = None
        self._copy: tuple[str, Database] | None = None

    def results(self) -> Results | None:
        """None unless the analysis is under way, and nothing else has changed the workspace."""
        if self._process and self._copy and self._process.poll() is None:
            basis, database = self._copy
            return Results(database) if basis == basis_of(self._store) else None
        self._copy = None
        return None

    def wait(self) -> None:
        while (process := self._process) and process.poll() is None:
            process.wait()

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()

    def is_slow(self, made: Sequence[Decision]) -> bool:
        """Whether their whole result would keep a reviewer waiting."""
        about = self._about(made)
        products = {anchor.subject_id for each in about for anchor in each.anchors}
        products |= {each.matched.get("new_subject_id", "") for each in about}
        unread = {anchor.document or "" for each in about for anchor in each.anchors if not anchor.subject_id}
        products |= {claim.subject_id for claim in self._store.results.claims(document=unread).items}
        return bool(self.results()) or self._store.results.group_size(products) > MOST_CLAIMS_AT_ONCE

    def record(self, made: Sequence[Decision]) -> None:
        """Decisions that were drafted on `results()`, or without those on the current analysis."""
        store, is_slow = self._store, self.is_slow(made)
        copy = self._copy[1] if self._copy and self.results() else Database(store.database.path)
        with store.lock():
            self.stop()
            store.decisions.append(made)
            basis = basis_of(store)
        self._copy = None
        if not is_slow:
            current(store)
            return
        if not copy.is_in_memory:
            copy.move_to_memory()
        _amend(store, copy, made, self._about(made))
        command = [sys.executable, "-P", "-m", f"{__package__}.refresh_main", str(store.root)]
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._copy = basis, copy

    def _about(self, made: Sequence[Decision]) -> list[Decision]:
        """With each `undo` replaced by what it undoes."""
        undone = {each.target for each in made if each.action == "undo"}
        earlier = [each for each in self._store.decisions.read() if each.id in undone] if undone else []
        return [*earlier, *(each for each in made if each.action != "undo")]


def _amend(store: Store, copy: Database, made: Sequence[Decision], about: Sequence[Decision]) -> None:
    results = Results(copy)
    changes = changed_figures(store, results, about)
    gone = [figure for change in changes for figure in change.before]
    come = [figure for change in changes for figure in change.after]
    decided = _decided(results, made, about)
    dropped = {finding.id for finding in resting_on(changes, results)}
    copy.amend(
        {each.id for each in gone} | dropped | {finding.id for finding in decided},
        Analysis(
            claims=tuple(each for each in come if isinstance(each, Claim)),
            unplaced=tuple(each for each in come if not isinstance(each, Claim)),
            findings=tuple(finding for finding in decided if finding.id not in dropped),
        ),
    )


def _decided(results: Results, made: Sequence[Decision], about: Sequence[Decision]) -> list[Finding]:
    """The findings that these decide, or open again."""
    findings: dict[str, Finding] = {}
    for decision in (each for each in about if each.action in ("confirm", "dismiss", "accept")):
        for finding in results.findings(
            ids=[decision.target, *decision.matched.get("findings", "").split()]
        ).items:
            if decision in made:
                findings[finding.id] = finding.model_copy(update={"decision": decision, "disagreement": ()})
            elif finding.decision and finding.decision.id == decision.id:
                findings[finding.id] = finding.model_copy(update={"decision": None})
    return list(findings.values())
