"""What decisions would change, found by analysing with them and keeping nothing."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...facts.analysis import Analysis
from ...facts.claim import Claim, Seen
from ...facts.decision import Decision
from ...facts.finding import Fact, Finding
from ...store import Store
from .analyse import trial


class Change(NamedTuple):
    """One printed figure: its claims, or itself as unplaced."""

    before: Sequence[Seen]
    after: Sequence[Seen]


class Effects(NamedTuple):
    figures: list[Change]
    """In the documents that the decisions were made on."""
    elsewhere: int
    """How many more change, in other versions and documents."""
    cleared: list[Finding]
    raised: list[Finding]
    facts_gone: list[Fact]
    facts_come: list[Fact]


def effects_of(store: Store, made: Sequence[Decision]) -> Effects:
    update = trial(store, made)
    before, after = (
        store.results.outside(update.kept),
        Analysis.joined(part.analysis for part in update.fresh),
    )
    was, now = _by_place(before), _by_place(after)
    changes = [Change(was[at], now[at]) for at in now if at in was and _meaning(was[at]) != _meaning(now[at])]
    documents = {anchor.document for decision in made for anchor in decision.anchors}
    own = [change for change in changes if change.after[0].evidence.document in documents]
    own.sort(key=lambda change: ((at := change.after[0].evidence).block or 0, at.cell or (), at.span or ()))
    return Effects(
        own,
        len(changes) - len(own),
        _open_only_in(before, after),
        _open_only_in(after, before),
        _exported_only_in(before, after),
        _exported_only_in(after, before),
    )


def _by_place(analysis: Analysis) -> dict[object, list[Seen]]:
    figures: list[Seen] = [*analysis.claims, *analysis.unplaced]
    places: dict[object, list[Seen]] = defaultdict(list)
    for figure in figures:
        places[figure.evidence.position].append(figure)
    return dict(places)


def _meaning(figures: Sequence[Seen]) -> set[object]:
    return {
        (f.text, f.subject_id, f.metric, *f.qualifiers.items(), f.stance, f.is_sure)
        if isinstance(f, Claim)
        else f.ignored_by
        for f in figures
    }


def _open_only_in(one: Analysis, other: Analysis) -> list[Finding]:
    kept = {(finding.id, finding.level) for finding in other.findings if not finding.decision}
    return [f for f in one.findings if not f.decision and (f.id, f.level) not in kept]


def _exported_only_in(one: Analysis, other: Analysis) -> list[Fact]:
    kept = {(fact.id, fact.status, fact.is_sure) for fact in other.facts}
    return [f for f in one.facts if f.status != "superseded" and (f.id, f.status, f.is_sure) not in kept]
