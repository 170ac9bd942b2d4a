"""Products side by side: a row for each kind of figure, in which each fact stands once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, get_args

from ..facts.claim import Subject
from ..facts.finding import Fact, Standing
from ..reports.html.view import View
from .gaps import HALVES, why_missing

if TYPE_CHECKING:
    from ..rules.rulebook.schema import Bases

Basis = tuple[tuple[str, str], ...]


class Cell(NamedTuple):
    facts: Sequence[Fact]
    missing: str
    """Why no figure is stated on the row's basis."""


@dataclass(frozen=True)
class Row:
    metric: str
    qualifiers: Mapping[str, str]
    cells: Sequence[Cell]
    unlike: Sequence[str]
    """Why the figures cannot be set against each other."""
    measured: Sequence[Fact]
    """The figures of which a bar is a fair picture."""

    @property
    def is_shared(self) -> bool:
        return sum(bool(cell.facts) for cell in self.cells) > 1

    def share(self, fact: Fact) -> float | None:
        """Of the row's largest figure."""
        like = [each for each in self.measured if each.dimension == fact.dimension]
        if fact not in like or len({each.subject_id for each in like}) < 2:
            return None
        return round(float(fact.magnitude / max(each.magnitude for each in like)), 3)


def compare(
    subjects: Sequence[Subject],
    facts: Sequence[Fact],
    kin: Mapping[str, Sequence[Fact]],
    view: View,
    bases: "Bases",
) -> list[Row]:
    """`kin` holds, by product, the facts of its variants and its family."""
    own = {subject.id: [fact for fact in facts if fact.subject_id == subject.id] for subject in subjects}
    rows = []
    for metric, of_metric in view.by_metric(facts):
        kinds: dict[Basis, list[Fact]] = defaultdict(list)
        for fact in of_metric:
            kinds[_kind(fact, bases)].append(fact)
        for kind, of_kind in kinds.items():
            for basis, stated in _by_basis(of_kind):
                wanted, cells = dict(kind + basis), []
                for key, all_own in own.items():
                    found = sorted((fact for fact in stated if fact.subject_id == key), key=_merit)
                    missing = "" if found else why_missing(metric, wanted, all_own, kin.get(key, ()), view)
                    cells.append(Cell(found, missing))
                rows.append(_row(subjects, wanted, cells, view, bases))
    return rows


def _merit(fact: Fact) -> tuple[object, ...]:
    is_vague = HALVES.keys().isdisjoint(fact.qualifiers)
    return not fact.is_sure, get_args(Standing).index(fact.rank), is_vague, -len(fact.claims)


def _kind(fact: Fact, bases: "Bases") -> Basis:
    """Formats with one parent share a row. An unnamed engine is the one that a format is usually run on."""
    stated = fact.qualifiers
    format = stated.get("format", "")
    has_equal_engines = bases.two_engines.get(format) == 1
    engine = stated.get("engine", "vector" if has_equal_engines else "matrix")
    kind = {
        "of": stated.get("of"),
        "per": stated.get("per"),
        "format": bases.parents.get(format, format),
        "engine": engine if has_equal_engines or engine == "vector" else None,
        "mode": "emulated" if stated.get("mode") == "emulated" else None,
    }
    return tuple((name, value) for name, value in kind.items() if value)


def _by_basis(facts: Sequence[Fact]) -> Iterator[tuple[Basis, list[Fact]]]:
    """A figure that leaves its sparsity or direction unsaid joins its product's like, or the first row."""
    rows: dict[Basis, list[Fact]] = defaultdict(list)
    for fact in facts:
        rows[tuple((name, fact.qualifiers[name]) for name in HALVES if name in fact.qualifiers)].append(fact)
    unsaid = rows.pop((), [])
    order = sorted(rows, key=lambda basis: [value not in ("dense", "bidirectional") for _, value in basis])
    for fact in unsaid:
        home = next((basis for basis in order if any(_repeats(fact, each) for each in rows[basis])), None)
        if home is None or fact.status == "disputed":
            rows[home or next(iter(order), ())].append(fact)
    for basis in order or [()]:
        yield basis, rows[basis]


def _repeats(fact: Fact, other: Fact) -> bool:
    is_same = (fact.subject_id, fact.dimension) == (other.subject_id, other.dimension)
    return is_same and other.is_sure >= fact.is_sure and fact.interval.overlaps(other.interval)


def _row(
    subjects: Sequence[Subject], wanted: dict[str, str], cells: Sequence[Cell], view: View, bases: "Bases"
) -> Row:
    facts = [fact for cell in cells for fact in cell.facts]
    formats = {fact.qualifiers.get("format") for fact in facts}
    if len(formats) == 1 and "format" in wanted:
        wanted = wanted | {"format": facts[0].qualifiers["format"]}
    kinds = sorted({subject.kind for subject, cell in zip(subjects, cells, strict=True) if cell.facts})
    unlike = [" against ".join(kinds)] if "system" in kinds and len(kinds) > 1 else []
    unlike += _sibling_formats(cells, bases)
    leading = (cell.facts[0] for cell in cells if cell.facts)
    firm = [f for f in leading if f.is_sure and f.status != "disputed" and f.magnitude > 0 and not f.bound]
    measured = [] if unlike else [fact for fact in firm if not view.unstated(fact)]
    return Row(facts[0].metric, wanted, cells, unlike, measured)


def _sibling_formats(cells: Sequence[Cell], bases: "Bases") -> list[str]:
    """A format may match its parent, but never its sibling."""
    stated = [{fact.qualifiers.get("format", "") for fact in cell.facts} for cell in cells if cell.facts]
    narrow = [formats for formats in stated if formats <= bases.parents.keys()]
    if len(narrow) < 2 or set.intersection(*narrow):
        return []
    return [" against ".join(sorted({format.upper() for formats in narrow for format in formats}))]
