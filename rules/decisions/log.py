"""The decision log as a history, which is the same in whatever order its lines were merged."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise
from typing import NamedTuple, Protocol, TypeVar

from ...facts.decision import Decision

REPLACED = "a later decision has taken its place"


class Made(Protocol):
    @property
    def decision(self) -> Decision: ...


Effect = TypeVar("Effect", bound=Made)


class Contest(NamedTuple):
    replaced: set[str]
    """The ids of decisions that a later one has taken the place of."""
    opposed: dict[str, list[Decision]]
    """By id, the contrary decisions of other reviewers, where neither could see the other's."""


class Log:
    def __init__(self, decisions: Sequence[Decision]) -> None:
        by_id = {decision.id: decision for decision in decisions}
        parents = {key: [each for each in made.after or () if each in by_id] for key, made in by_id.items()}
        # The first release did not record what a reviewer had seen: it was all that came before.
        early = sorted((made for made in by_id.values() if made.after is None), key=lambda made: made.when)
        parents |= {later.id: [earlier.id] for earlier, later in pairwise(early)}
        self._bits = {key: 1 << number for number, key in enumerate(by_id)}
        self._seen = dict.fromkeys(by_id, 0)
        for key in _parents_first(parents):
            for parent in parents[key]:
                self._seen[key] |= self._seen[parent] | self._bits[parent]
        ordered = sorted(
            by_id.values(), key=lambda made: (self._seen[made.id].bit_count(), made.when, made.id)
        )
        self.last = tuple(sorted(by_id.keys() - {parent for each in parents.values() for parent in each}))
        """The ids that a new decision comes after."""
        self.standing = _not_undone(ordered)

    def only(self, wanted: Callable[[Decision], bool]) -> "Log":
        """The same history, in which fewer decisions stand."""
        narrowed = copy(self)
        narrowed.standing = list(filter(wanted, self.standing))
        return narrowed

    def saw(self, later: Decision, earlier: Decision) -> bool:
        return bool(self._seen[later.id] & self._bits[earlier.id])

    def contest(
        self,
        effects: Sequence[Effect],
        contradict: Callable[[Effect, Effect], bool],
        replaces: Callable[[Effect, Effect], bool] | None = None,
    ) -> Contest:
        """Among effects in the log's order. `replaces(later, earlier)` defaults to `contradict`."""
        replaced, opposite = set(), []
        for first, second in combinations(effects, 2):
            one, other = first.decision, second.decision
            if one.who != other.who and not self.saw(other, one):
                opposite += [(one, other)] if contradict(first, second) else []
            elif (replaces or contradict)(second, first):
                replaced.add(
                    one.id if self.saw(other, one) else min(one, other, key=lambda d: (d.when, d.id)).id
                )
        opposed: dict[str, list[Decision]] = defaultdict(list)
        for one, other in (pair for pair in opposite if replaced.isdisjoint(made.id for made in pair)):
            opposed[one.id].append(other)
            opposed[other.id].append(one)
        return Contest(replaced, dict(opposed))


def why_opposed(others: Sequence[Decision]) -> str:
    other = others[0]
    return f"{other.who} disagrees ({other.action}: {other.reason}), and neither saw the other's decision"


def _parents_first(parents: dict[str, list[str]]) -> list[str]:
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError:  # Only a log that was edited by hand has one.
        return sorted(parents)


def _not_undone(ordered: Sequence[Decision]) -> list[Decision]:
    """An `undo` can itself be undone."""
    undone: set[str] = set()
    kept = []
    for decision in (made for made in reversed(ordered) if made.id not in undone):
        if decision.action == "undo":
            undone.add(decision.target)
        else:
            kept.append(decision)
    return kept[::-1]
