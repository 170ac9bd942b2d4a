"""One finding for each cause."""

from collections.abc import Iterable, Mapping, Sequence

from ..checks.discrepancy import Discrepancy

MOST_FIGURES = 10
"""A finding that cites more points at nothing."""


def distinct(found: Iterable[Discrepancy]) -> list[Discrepancy]:
    """One for each id, and one for a cell that serves several formats."""
    kept: list[Discrepancy] = []
    places: dict[object, int] = {}
    for each in sorted(found, key=lambda d: (not d.is_alarm, not d.is_serious, [e.key for e in d.cited])):
        cell = tuple((entry.product, entry.metric, entry.qualifiers.get("of")) for entry in each.cited)
        keys = (
            each.id,
            (each.kind, each.rule, cell, tuple(f.magnitude for f in each.figures), each.occasion),
        )
        place = next((places[key] for key in keys if key in places), len(kept))
        if place == len(kept):
            kept.append(each)
        else:
            against = each.against if each.is_serious else ()
            kept[place] = kept[place].plus(
                concerns=[*each.cited, *each.concerns], against=against, replaced=each.replaced
            )
        for key in keys:
            places.setdefault(key, place)
    return kept


def with_followers(found: Sequence[Discrepancy]) -> list[Discrepancy]:
    """Each discrepancy goes into the one that it follows, where that one can stand for it."""
    by_id = {each.id: each for each in found}
    leaders = dict(by_id)
    for each in found:
        first = _first_cause(each, by_id)
        if first is not each and _stands_for(leaders[first.id], each):
            leaders[first.id] = _led(leaders[first.id], leaders.pop(each.id))
    return list(leaders.values())


def _first_cause(found: Discrepancy, by_id: Mapping[str, Discrepancy]) -> Discrepancy:
    chain = [found]
    while leader := by_id.get(chain[-1].follows or ""):
        if leader in chain:
            return found
        chain.append(leader)
    return chain[-1]


def _stands_for(leader: Discrepancy, follower: Discrepancy) -> bool:
    """Accepting a new value, or dismissing a revision, does not settle a total that is still wrong."""
    action = leader.decision.action if leader.decision else None
    is_left_open = (action == "accept" and follower.kind != "revision") or (
        action == "dismiss" and follower.kind != leader.kind
    )
    if follower.disagreement or follower.decision not in (None, leader.decision):
        return False
    if is_left_open and not follower.decision:
        return False
    shown = {f.magnitude for each in (leader, *leader.followers, follower) for f in each.figures}
    return len(shown) <= MOST_FIGURES and leader.is_sure == follower.is_sure


def _led(leader: Discrepancy, follower: Discrepancy) -> Discrepancy:
    """A follower about the same two values, such as a flip, adds no line."""
    values = [{entry.reading for entry in each.cited} for each in (leader, follower)]
    is_stale = leader.kind == "revision" and follower.kind != "revision"
    lines = [follower.summary] if values[0] != values[1] else []
    return leader.plus(followers=[follower], **{"dependents" if is_stale else "support": lines})
