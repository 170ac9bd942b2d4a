"""Whether two figures stand on one basis, and what an unstated qualifier could explain."""

from collections.abc import Collection, Mapping
from fractions import Fraction

from ...facts.claim import Claim
from ...facts.quantity import Interval
from ...facts.vocabulary import Vocabulary
from ..rulebook.agreement import NEGLIGIBLE
from ..rulebook.schema import SCOPE, Bases
from .entries import Basis, Entry

Qualifiers = Mapping[str, str]

CONVERTED = "direction"
"""A figure for one direction serves as an input for both, and the other way round."""


class Comparer:
    def __init__(self, bases: Bases, vocabulary: Vocabulary):
        self.data = bases
        self._factors: dict[tuple[str, str | None, str | None], list[Fraction]] = {}
        self._takes = {
            name: tuple(key for key in metric.qualifiers if key not in SCOPE)
            for name, metric in vocabulary.metrics.items()
        }
        self.suitable: dict[object, dict[Basis, bool]] = {}
        """Remembers which bases suit a rule's variable, for each kind of figure under test."""
        self._known: dict[tuple[Basis, Basis], bool] = {}

    def takes(self, metric: str) -> tuple[str, ...]:
        """The qualifiers that bear on a metric, scope aside."""
        return self._takes.get(metric, ())

    def matches(self, key: str, one: str | None, other: str | None) -> bool:
        """Whether two values of a qualifier could describe one figure."""
        if one == other:
            return True
        if one is None or other is None:
            # Compute without a format could be any of a dozen figures.
            return key not in (*SCOPE, "format")
        return self.data.parents.get(one) == other or self.data.parents.get(other) == one

    def compatible(self, one: Basis, other: Basis) -> bool:
        if (one, other) not in self._known:
            left, right = dict(one), dict(other)
            self._known[one, other] = all(self.matches(k, left.get(k), right.get(k)) for k in left | right)
        return self._known[one, other]

    def factors(self, key: str, to: str | None, of: str | None) -> list[Fraction]:
        """What a figure with one value of a qualifier may be multiplied by to have another; 1 first."""
        if (key, to, of) not in self._factors:
            table = self.data.factors[key]
            tops, bottoms = ([table[v]] if v and v in table else list(table.values()) for v in (to, of))
            found = {Fraction(top, bottom) for top in tops for bottom in bottoms}
            self._factors[key, to, of] = sorted(found, key=lambda factor: (factor != 1, -factor))
        return self._factors[key, to, of]

    def has_several(self, entry: Entry | Claim) -> bool:
        """A product may rightly have more than one such figure: kinds of link, say."""
        names = [entry.metric, *(f"{entry.metric}:{entry.qualifiers.get(key)}" for key in SCOPE)]
        return any(name in self.data.several for name in names)

    def open_question(
        self, one: Qualifiers, other: Qualifiers, ratio: Fraction, keys: Collection[str]
    ) -> str | None:
        """A qualifier with no fixed factor that could explain why `one` is `ratio` times `other`."""
        for key in sorted(keys):
            left, right = one.get(key), other.get(key)
            if left == right or key in self.data.factors or key in SCOPE:
                continue
            if left and right:
                return f"{left.upper()} and {right.upper()} may be different formats"
            if key != "engine" or self._engine_explains(one, other, ratio):
                return f"only one figure states its {key}"
        return None

    def _engine_explains(self, one: Qualifiers, other: Qualifiers, ratio: Fraction) -> bool:
        least = self.data.two_engines.get(one.get("format", "")) if "format" in one else 1
        if least is None:
            return False
        if not ratio:
            return True
        first_is_matrix = one.get("engine") == "matrix" or other.get("engine") == "vector"
        speedup = ratio if first_is_matrix else 1 / ratio
        return least == 1 or speedup >= least * Fraction(9, 10)

    def on_one_basis(self, key: str, one: Entry, other: Entry) -> bool:
        """Neither figure states this qualifier, yet they cannot differ in it."""
        if key == CONVERTED:
            return one.shares_table(other) and one.shares_label(other)
        if one.qualifiers.get("format") in self.data.never_sparse or one.shares_table(other):
            return True
        return one.document is other.document and key not in one.sheet.marked

    def excuse(self, one: Entry, other: Entry) -> str | None:
        """What an unstated qualifier could explain about two compatible claims that disagree."""
        for key in self.takes(one.metric):
            left, right = one.qualifiers.get(key), other.qualifiers.get(key)
            if key not in self.data.factors or (
                not left and not right and self.on_one_basis(key, one, other)
            ):
                continue
            if any(_fits(one.interval, other.interval, f) for f in self.factors(key, left, right) if f != 1):
                return f"they differ by the factor that an unstated {key} would explain"
        ratio = one.magnitude / other.magnitude if other.magnitude else Fraction(0)
        if abs(ratio - 1) < NEGLIGIBLE and not one.claim.exact:
            return "the gap is under 0.01%"
        return self.open_question(one.qualifiers, other.qualifiers, ratio, one.qualifiers | other.qualifiers)


def _fits(one: Interval, other: Interval, factor: Fraction) -> bool:
    return one.overlaps(other.scaled(factor))
