"""Applying `confirm`, `dismiss` and `accept` to one group's discrepancies and claims."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...facts.decision import Decision
from ..checks.discrepancy import Discrepancy
from ..index.claims import Index
from ..index.entries import Entry
from .anchors import Lost, magnitude_of, printed_values
from .log import REPLACED, Log, why_opposed
from .rulings import Ruling, stated

NOT_RAISED = "its finding is no longer raised"


class Effect(NamedTuple):
    decision: Decision
    findings: Collection[str]
    """The ids of those that it settles."""
    accepted: Collection[Entry] = ()
    rejected: Collection[Entry] = ()


class Choices(NamedTuple):
    accepted: Mapping[Entry, Decision]
    rejected: Mapping[Entry, Decision]


class Verdicts(NamedTuple):
    decisions: dict[str, Decision]
    disagreements: dict[str, list[Decision]]
    """Both by a finding's id."""
    standing: list[Effect]
    outcomes: dict[str, str | None]
    """By a decision's id, why it is not applied; None if it is."""


class Decided(NamedTuple):
    discrepancies: list[Discrepancy]
    choices: Choices
    outcomes: dict[str, str | None]


def apply_rulings(found: Sequence[Discrepancy], rulings: Sequence[Ruling], index: Index, log: Log) -> Decided:
    effects, lost = [], dict[str, str | None]()
    for ruling in rulings:
        try:
            effects.append((_acceptance if ruling.accepted else _verdict)(ruling, found, index))
        except Lost as error:
            lost[ruling.decision.id] = str(error)
    decisions, disagreements, standing, outcomes = weigh(effects, log)
    accepted = {entry: each.decision for each in standing for entry in each.accepted}
    rejected = {entry: each.decision for each in standing for entry in each.rejected if entry not in accepted}
    decided = [
        replace(each, decision=decisions.get(each.id), disagreement=disagreements.get(each.id, ()))
        if each.id in decisions or each.id in disagreements
        else each
        for each in found
    ]
    return Decided(decided, Choices(accepted, rejected), lost | outcomes)


def weigh(effects: Sequence[Effect], log: Log) -> Verdicts:
    """Of two decisions about one thing the later stands, unless neither reviewer could see the other's."""
    replaced, opposed = log.contest(effects, _contradict, replaces=_replaces)
    standing = [
        each for each in effects if each.decision.id not in replaced and each.decision.id not in opposed
    ]
    disagreements: dict[str, list[Decision]] = {}
    for each in (each for each in effects if each.decision.id in opposed):
        for finding in each.findings:
            known = {
                made.id: made
                for made in (*disagreements.get(finding, ()), each.decision, *opposed[each.decision.id])
            }
            disagreements[finding] = sorted(known.values(), key=lambda made: (made.when, made.id))
    decisions = {key: each.decision for each in standing for key in each.findings if key not in disagreements}
    outcomes: dict[str, str | None] = {each.decision.id: None for each in effects}
    outcomes |= dict.fromkeys(replaced, REPLACED)
    return Verdicts(
        decisions, disagreements, standing, outcomes | {k: why_opposed(v) for k, v in opposed.items()}
    )


def _choose_otherwise(one: Effect, other: Effect) -> bool:
    return any(e in other.rejected for e in one.accepted) or any(e in one.rejected for e in other.accepted)


def _contradict(one: Effect, other: Effect) -> bool:
    is_real = [each.decision.action != "dismiss" for each in (one, other)]
    is_shared = any(finding in other.findings for finding in one.findings)
    return _choose_otherwise(one, other) or (is_shared and is_real[0] != is_real[1])


def _replaces(later: Effect, earlier: Effect) -> bool:
    """A value stays accepted until another one is."""
    if earlier.accepted:
        return _choose_otherwise(later, earlier)
    return any(finding in later.findings for finding in earlier.findings)


def _ids(found: Discrepancy, ruling: Ruling) -> Iterator[str]:
    """Its id, and the ids that it could have had under the names of the reader at the time."""
    yield found.id
    for anchor in ruling.anchors[:1]:
        bases = {tuple(sorted(anchor.qualifiers.items())), *(entry.basis for entry in found.cited)}
        yield from (found.id_under((anchor.subject_id, anchor.metric, basis)) for basis in bases)


def _verdict(ruling: Ruling, found: Sequence[Discrepancy], index: Index) -> Effect:
    target = ruling.decision.target
    fitting = [each for each in found if each.id == target] or [e for e in found if _has_figures(e, ruling)]
    fitting = fitting or [each for each in found if _lies_within(each, ruling, index)]
    fitting = [each for each in fitting if not each.follows] or fitting
    if len(fitting) > 1:
        fitting = [each for each in fitting if target in _ids(each, ruling)] or fitting
    if len({each.occasion for each in fitting}) != 1:
        raise Lost("several findings now fit it" if fitting else NOT_RAISED)
    return Effect(ruling.decision, [each.id for each in fitting[:1]])


def _has_figures(found: Discrepancy, ruling: Ruling) -> bool:
    """It is about the figures that the reviewer saw, whatever they are called now."""
    about = [entry for entry in found.cited if entry.claim.subject_id in ruling.products]
    if ruling.products and not any(entry.metric == ruling.metric for entry in about):
        return False
    kind, values = ruling.decision.matched.get("kind"), ruling.values
    if kind in ("conflict", "revision") and found.kind in ("conflict", "revision") and len(found.cited) == 2:
        return len(values) > 1 and _is_same_pair(found, ruling)
    shown = [figure.magnitude for figure in found.figures]
    return kind == found.kind and shown[:1] == list(values[:1]) and set(shown) <= set(values)


def _is_same_pair(found: Discrepancy, ruling: Ruling) -> bool:
    """A conflict becomes a revision once its two documents prove to be editions, but not when one changes."""
    was, anchors = ruling.decision.matched, ruling.anchors[:2]
    sides = _sides(found)
    orders = [sides] if found.kind == was.get("kind") == "revision" else [sides, sides[::-1]]
    for order in orders:
        same = [
            [e for e in side if e.magnitude == value]
            for side, value in zip(order, ruling.values, strict=False)
        ]
        if not all(same):
            continue
        if found.kind == was.get("kind") == "conflict":
            return True
        if all(anchor.document for anchor in anchors):
            return all(
                any(e.document.id == a.document for e in side) for a, side in zip(anchors, same, strict=True)
            )
        in_one_place = len({entry.document.location for entry in found.cited}) == 1
        is_versions = bool(found.occasion) and in_one_place
        return was.get("rule") == found.rule or not (is_versions or was.get("rule") == "changed")
    return False


def _lies_within(found: Discrepancy, ruling: Ruling, index: Index) -> bool:
    """It is the change that the reviewer saw, but versions that have turned up since tell better when."""
    if not (found.kind == ruling.decision.matched.get("kind") == "revision" and len(ruling.anchors) > 1):
        return False
    first, last = (anchor.document for anchor in ruling.anchors[:2])
    cited = {entry.document.id for entry in found.cited}
    ends = [[n for n, document in enumerate(each) if document in (first, last)] for each in index.histories]
    is_between = any(
        (history[start], history[end]) == (first, last) and cited <= set(history[start : end + 1])
        for history, places in zip(index.histories, ends, strict=True)
        for start, end in pairwise(places)
    )
    is_same = [(e.metric, e.magnitude) for e in found.cited] == [
        (ruling.metric, v) for v in ruling.values[:2]
    ]
    return is_between and is_same and any(e.claim.subject_id in ruling.products for e in found.cited)


def _sides(found: Discrepancy) -> list[Sequence[Entry]]:
    """The claims of each of its two values, in the order in which it cites them."""
    return [next((side for side in found.sides if entry in side), [entry]) for entry in found.cited[:2]]


def _acceptance(ruling: Ruling, found: Sequence[Discrepancy], index: Index) -> Effect:
    decision, keys = ruling.decision, set(ruling.accepted)
    about = [entry for entry in index.by_claim.values() if entry.metric == ruling.metric]
    accepted = {
        entry
        for entry in about
        if stated(entry.claim) in keys and entry.claim.stance not in ("wrong", "measured")
    }
    if not accepted:
        raise Lost("its figure no longer counts as a specification")
    ids = set(decision.matched.get("findings", "").split())
    named = [each for each in found if ids and not ids.isdisjoint(_ids(each, ruling))]
    rivals = {
        entry for entry in about if entry.stands and any(_is_rival(entry, each, index) for each in accepted)
    }
    rejected = _rejected(ruling, accepted, rivals, named, about, index)
    is_gone = not any(entry.stands for entry in accepted)
    if is_gone and (decision.matched.get("current") != "no" or rivals - rejected):
        raise Lost("its source has changed the figure since")
    settled = [each.id for each in found if each in named or _is_settled(each, accepted, rejected)]
    return Effect(decision, settled, accepted, rejected)


def _is_rival(entry: Entry, accepted: Entry, index: Index) -> bool:
    bases = index.bases
    if entry.product != accepted.product or entry.agrees(accepted) or bases.has_several(entry):
        return False
    return entry.basis == accepted.basis or (
        bases.compatible(entry.basis, accepted.basis) and not bases.excuse(entry, accepted)
    )


def _rejected(
    ruling: Ruling,
    accepted: set[Entry],
    rivals: set[Entry],
    named: Sequence[Discrepancy],
    about: Sequence[Entry],
    index: Index,
) -> set[Entry]:
    """The rivals of the time, with their whole cells. One that came later raises its own alarm."""
    printed = printed_values(ruling.decision.matched.get("rivals", ""))
    seen = {magnitude_of(each["value"], each["unit"], index.vocabulary) for each in printed}
    rejected = {entry for entry in rivals if entry.magnitude in seen}
    for each in (each for each in named if each.kind in ("conflict", "revision") and len(each.cited) == 2):
        for ours, theirs in (_sides(each), _sides(each)[::-1]):
            if any(entry.agrees(choice) for entry in ours for choice in accepted) and accepted.isdisjoint(
                theirs
            ):
                rejected.update(theirs)
    rejected |= {entry for entry in rivals if any(entry.agrees(other) for other in rejected)}
    cells = {(entry.product, entry.printed_at) for entry in rejected}
    readings = {entry.reading for entry in about if (entry.product, entry.printed_at) in cells}
    return {entry for entry in about if entry.reading in readings and entry.stands} - accepted


def _is_settled(found: Discrepancy, accepted: set[Entry], rejected: set[Entry]) -> bool:
    """It rests on a rejected value, and sets nothing new against it."""
    if rejected.isdisjoint(found.cited) or (found.kind == "revision" and found.occasion):
        return False
    others = [entry for entry in found.cited if entry not in rejected]
    return not found.sides or all(any(entry.agrees(choice) for choice in accepted) for entry in others)
