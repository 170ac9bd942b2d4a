"""From claims to facts: one for each value of each key."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...facts.base import digest
from ..index.claims import Index
from ..index.entries import MOST_VALUES, Basis, Entry, best_first, by_value


@dataclass(frozen=True, eq=False)
class Value:
    """A fact before its status is known."""

    id: str
    own: Sequence[Entry]
    """Claims with exactly its qualifiers. The first gives the value."""
    vaguer: Sequence[Entry]
    """Claims with fewer qualifiers that fit this fact and no other."""

    @property
    def entries(self) -> list[Entry]:
        return [*self.own, *self.vaguer]

    @property
    def is_current(self) -> bool:
        return any(entry.stands for entry in self.own)


def find_values(index: Index, accepted: Collection[Entry], rejected: Collection[Entry]) -> list[Value]:
    """Measurements, and figures quoted as wrong, make no fact."""
    keys: dict[tuple[str, str], dict[Basis, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in index.by_claim.values():
        claim = entry.claim
        if claim.is_evidence or claim.stance == "old":
            keys[claim.subject_id, claim.metric][tuple(sorted(claim.qualifiers.items()))].append(entry)
    values: dict[str, Value] = {}
    for key in sorted(keys):
        groups = {basis: _groups(each, accepted, rejected) for basis, each in sorted(keys[key].items())}
        for basis, own, vaguer in _with_vaguer(groups, index, accepted, rejected):
            id = digest((*key, basis), str(own[0].magnitude))
            while id in values:
                id = digest(id)
            values[id] = Value(id, own, vaguer)
    return list(values.values())


def _groups(
    entries: Sequence[Entry], accepted: Collection[Entry], rejected: Collection[Entry]
) -> list[list[Entry]]:
    """An accepted claim leads its fact, and a rejected one shares a fact only with its like."""
    chosen = best_first(entry for entry in entries if entry in accepted)
    others = best_first(entry for entry in entries if entry not in accepted and entry not in rejected)
    joining = [e for e in others if chosen and e.stands and not e.is_span and e.agrees(chosen[0])]
    groups = [[*chosen, *joining]] if chosen else []
    groups += by_value(entry for entry in others if entry.stands and entry not in joining)
    groups += by_value(entry for entry in entries if entry in rejected)
    history: list[Entry] = []
    # History joins a current value only if it overlaps outright, since a revision knows no excuses.
    for entry in (each for each in others if not each.stands):
        home = next((group for group in groups[:MOST_VALUES] if _overlaps(group[0], entry)), history)
        home.append(entry)
    return groups + by_value(history)


def _overlaps(one: Entry, other: Entry) -> bool:
    return one.is_span == other.is_span and one.interval.overlaps(other.interval)


def _with_vaguer(
    groups: Mapping[Basis, list[list[Entry]]],
    index: Index,
    accepted: Collection[Entry],
    rejected: Collection[Entry],
) -> Iterator[tuple[Basis, list[Entry], list[Entry]]]:
    def can_take(home: Entry, entry: Entry) -> bool:
        """A vague claim lends a fact neither its rank nor its sureness."""
        is_alike = (home in rejected, home.is_span) == (entry in rejected, entry.is_span)
        is_no_worse = home in accepted or (home.rank <= entry.rank and home.is_sure >= entry.is_sure)
        return is_alike and is_no_worse and entry not in accepted

    kept: dict[Basis, list[tuple[list[Entry], list[Entry]]]] = {}
    for basis in sorted(groups, key=len, reverse=True):
        fuller = (other for other in kept if set(basis) < set(other) and index.bases.compatible(basis, other))
        fitting = [pair for other in fuller for pair in kept[other][:MOST_VALUES] if pair[0][0].stands]
        kept[basis] = []
        for group in groups[basis]:
            homes = [(own, vaguer) for own, vaguer in fitting if own[0].agrees(group[0])]
            if len(homes) == 1 and group[0].stands and can_take(homes[0][0][0], group[0]):
                homes[0][1].extend(group)
            else:
                kept[basis].append((group, []))
    return ((basis, own, vaguer) for basis, pairs in kept.items() for own, vaguer in pairs)
