"""Why a product has no figure of some kind, and what is stated in its place."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..facts.finding import Fact
from ..facts.quantity import decimal_text
from ..reports.html.view import View

MOST_NAMED = 3
HALVES = {"sparsity": ("dense", "sparse"), "direction": ("unidirectional", "bidirectional")}
"""Under each of these qualifiers, the first figure is half of the second."""


def why_missing(
    metric: str, wanted: Mapping[str, str], own: Sequence[Fact], kin: Sequence[Fact], view: View
) -> str:
    """`own` are the product's current facts, and `kin` those of its variants and its family."""
    related = [fact for fact in own if fact.metric == metric]
    alike = [fact for fact in related if _has_format(fact, wanted)]
    for name, (half, whole) in HALVES.items():
        others = [f for f in alike if f.is_sure and _differs_only_in(name, f, wanted)]
        if wanted.get(name) == half and (doubled := [f for f in others if f.qualifiers[name] == whole]):
            return f"{half} not stated; half of the {whole} figure is {_halved(doubled[0])}"
        if others:
            return f"{wanted[name]} not stated; only {_listed(others, view)}"
    if alike:
        return f"only stated on another basis: {_listed(alike, view)}"
    of_kin = [f for f in kin if f.metric == metric and f.is_sure and _fits(f, wanted)]
    if named := dict.fromkeys(f"{fact.subject} {fact.text}" for fact in of_kin):
        return f"only stated for {', '.join([*named][:MOST_NAMED])}"
    formats = dict.fromkeys(f.qualifiers["format"].upper() for f in related if "format" in f.qualifiers)
    return f"not stated in this format, only in {', '.join(formats)}" if formats else "not stated"


def _has_format(fact: Fact, wanted: Mapping[str, str]) -> bool:
    """A format ends with its parent's name. A count of one part is no near miss for another's."""
    own, asked = fact.qualifiers.get("format", ""), wanted.get("format", "")
    is_same_part = fact.metric != "count" or fact.qualifiers.get("of") == wanted.get("of")
    return is_same_part and (own.endswith(asked) if asked else not own)


def _fits(fact: Fact, wanted: Mapping[str, str]) -> bool:
    names = ("of", "per", *(name for name in HALVES if name in wanted))
    return _has_format(fact, wanted) and all(fact.qualifiers.get(name) == wanted.get(name) for name in names)


def _differs_only_in(name: str, fact: Fact, wanted: Mapping[str, str]) -> bool:
    stated = fact.qualifiers.get(name)
    is_other = name in wanted and stated not in (None, wanted[name])
    is_same_engine = (fact.qualifiers.get("engine") == "vector") == (wanted.get("engine") == "vector")
    return is_other and is_same_engine and _fits(fact, {**wanted, name: stated or ""})


def _halved(fact: Fact) -> str:
    halves = {name: decimal_text(Fraction(v) / 2) for name in ("value", "low") if (v := getattr(fact, name))}
    return fact.model_copy(update=halves).text


def _listed(facts: Sequence[Fact], view: View) -> str:
    shown = dict.fromkeys(" ".join((fact.text, *view.qualifiers(fact.qualifiers))) for fact in facts)
    return ", ".join([*shown][:MOST_NAMED]) + (", …" if len(shown) > MOST_NAMED else "")
