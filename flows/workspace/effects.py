"""What decisions would change, found by analysing with them and keeping nothing."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...facts.analysis import Analysis
from ...facts.claim import Claim, Seen
from ...facts.decision import Decision
from ...facts.finding import Fact, Finding
from ...facts.regions import in_order
from ...store import Results, Store
from .analyse import corrected_figures, trial


class Change(NamedTuple):
    """One printed figure: its claims, or itself as unplaced."""

    before: Sequence[Seen]
    after: Sequence[Seen]

    @property
    def is_read_anew(self) -> bool:
        """Else a reviewer only vouches for a sure reading, which still settles the questions about it."""
        return _meaning(self.before) != _meaning(self.after)


class Consequences(NamedTuple):
    cleared: list[Finding]
    raised: list[Finding]
    facts_gone: list[Fact]
    facts_come: list[Fact]


def changed_figures(
    store: Store, results: Results, about: Sequence[Decision], further: Sequence[Decision] = ()
) -> list[Change]:
    """How the log and `further` read the versions that some decisions are `about`, where `results` differ.

    This takes no check, so it is quick. The documents that they were made on come first.
    """
    mending = (each for each in about if each.action in ("correct", "ignore"))
    if not (own := {anchor.document or "" for decision in mending for anchor in decision.anchors}):
        return []
    versions = results.versions(series={version.series for version in results.versions(own)})
    documents = [*sorted(own), *sorted({version.document for version in versions} - own)]
    changes = []
    for document, figures in corrected_figures(store, documents, further).items():
        was, now = _by_place(results.figures(document)), _by_place(figures)
        for change in (Change(was[at], now[at]) for at in now if at in was):
            was_decided, is_decided = (any(map(_is_decided, side)) for side in change)
            changes += [change] if was_decided != is_decided or (is_decided and change.is_read_anew) else []
    return changes


def resting_on(changes: Sequence[Change], results: Results) -> list[Finding]:
    """The open findings that cite one of these figures."""
    places = {change.before[0].evidence.position for change in changes}
    ids, documents = {f.id for change in changes for f in change.before}, {place[0] for place in places}
    near = (
        (h.id for h in results.headings() if not documents.isdisjoint(h.documents.split())) if places else ()
    )
    return [
        finding
        for finding in results.findings(ids=near, state="open").items
        if any(f.evidence.position in places for f in finding.figures) or ids.intersection(finding.suspects)
    ]


def consequences_of(store: Store, made: Sequence[Decision]) -> Consequences:
    """It takes as long as recording them would."""
    update = trial(store, made)
    before, after = (
        store.results.outside(update.kept),
        Analysis.joined(part.analysis for part in update.fresh),
    )
    return Consequences(
        _open_only_in(before, after),
        _open_only_in(after, before),
        _exported_only_in(before, after),
        _exported_only_in(after, before),
    )


def _is_decided(figure: Seen) -> bool:
    return bool(figure.corrected_by if isinstance(figure, Claim) else figure.ignored_by)


def _by_place(figures: Sequence[Seen]) -> dict[object, list[Seen]]:
    places: dict[object, list[Seen]] = defaultdict(list)
    for figure in in_order(figures):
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
