"""Products side by side. Figures share a plain row only where their bases are known to be the same."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..facts.claim import Subject
from ..facts.finding import Fact
from ..reports.html.view import View

if TYPE_CHECKING:
    from ..rules.rulebook.schema import Bases


@dataclass(frozen=True)
class Row:
    metric: str
    qualifiers: Mapping[str, str]
    """Those that every figure in the row has."""
    cells: Sequence[Sequence[Fact]]
    unlike: Sequence[str]
    """Why the figures cannot be set against each other."""
    instead: Sequence[Sequence[Fact]]
    """For an empty cell, what its product states on other bases."""

    @property
    def is_shared(self) -> bool:
        return sum(map(bool, self.cells)) > 1

    def share(self, fact: Fact) -> float | None:
        """Of the row's largest figure, where a bar would be a fair picture."""
        settled = [each for cell in self.cells for each in cell if each.status != "disputed" and each.is_sure]
        like = [each for each in settled if each.dimension == fact.dimension and each.magnitude > 0]
        if self.unlike or fact not in like or not _is_shared(like):
            return None
        return round(float(fact.magnitude / max(each.magnitude for each in like)), 3)


def compare(subjects: Sequence[Subject], facts: Iterable[Fact], view: View, bases: "Bases") -> list[Row]:
    """Number formats with one parent stand in one row, as unlike."""
    rows = []
    for _, of_metric in view.by_metric(facts):
        kindred: dict[object, list[Fact]] = defaultdict(list)
        for fact in of_metric:
            format = fact.qualifiers.get("format", "")
            kindred[
                fact.qualifiers.get("of"), fact.qualifiers.get("per"), bases.parents.get(format, format)
            ].append(fact)
        rows += [
            _row(subjects, group, kin, view, bases) for kin in kindred.values() for group in _rows_of(kin)
        ]
    return rows


def _rows_of(facts: list[Fact]) -> Iterator[list[Fact]]:
    """Each basis that several products state, and then one row for what is left."""
    by_basis: dict[object, list[Fact]] = defaultdict(list)
    for fact in facts:
        by_basis[frozenset(_basis(fact).items())].append(fact)
    yield from (group for group in by_basis.values() if _is_shared(group))
    lone = [group for group in by_basis.values() if not _is_shared(group)]
    left = [fact for group in lone for fact in group]
    yield from [left] if _is_shared(left) else lone


def _basis(fact: Fact) -> dict[str, str]:
    """Some vendors name the matrix engine and some do not. Their figures share a row, which says so."""
    return {name: value for name, value in fact.qualifiers.items() if (name, value) != ("engine", "matrix")}


def _is_shared(facts: list[Fact]) -> bool:
    return len({fact.subject_id for fact in facts}) > 1


def _row(subjects: Sequence[Subject], facts: list[Fact], kin: list[Fact], view: View, bases: "Bases") -> Row:
    first = facts[0]
    common = {k: v for k, v in first.qualifiers.items() if all(f.qualifiers.get(k) == v for f in facts)}
    cells = [[fact for fact in facts if fact.subject_id == subject.id] for subject in subjects]
    if not _is_shared(facts):
        return Row(first.metric, common, cells, [], [[] for _ in cells])
    stating = {fact.subject_id for fact in facts}
    instead = [[f for f in kin if f.subject_id == s.id and s.id not in stating] for s in subjects]
    kinds = sorted({subject.kind for subject in subjects if subject.id in stating})
    unlike = [" against ".join(kinds)] if len(kinds) > 1 else []
    return Row(first.metric, common, cells, unlike + _differences(facts, view, bases), instead)


def _differences(facts: list[Fact], view: View, bases: "Bases") -> list[str]:
    one_engine = all(fact.qualifiers.get("format") not in (None, *bases.two_engines) for fact in facts)
    differences, unstated = [], []
    for name in sorted({name for fact in facts for name in (*fact.qualifiers, *view.unstated(fact))}):
        values = {fact.qualifiers.get(name) for fact in facts}
        stated = [view.qualifiers({name: value})[0] for value in sorted(filter(None, values))]
        if len(stated) > 1:
            differences.append(" against ".join(stated))
        elif None in values and not (name == "engine" and one_engine):
            unstated.append(name)
    return differences + ([f"{', '.join(unstated)} not stated for all"] if unstated else [])
