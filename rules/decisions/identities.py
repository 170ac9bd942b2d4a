"""Applying `same` and `different`."""

from collections.abc import Sequence
from typing import NamedTuple

from ...facts.decision import Anchor, Decision
from ...facts.names import Names, plain_id
from ..index.spellings import Spellings
from .anchors import Finder, Lost
from .log import REPLACED, Log, why_opposed


class Identity(NamedTuple):
    decision: Decision
    one: str
    other: str
    """Each is a spelling's id."""
    pair: frozenset[str]
    """The two products, or the two spellings of one."""


class Identities(NamedTuple):
    spellings: Spellings
    apart: set[frozenset[str]]
    unapplied: dict[str, str]
    """By a decision's id, why."""


def apply_identities(log: Log, finder: Finder, names: Names) -> Identities:
    found, unapplied = [], {}
    for decision in (made for made in log.standing if made.action in ("same", "different")):
        try:
            found.append(_identity(decision, finder, names))
        except Lost as lost:
            unapplied[decision.id] = str(lost)
    replaced, opposed = log.contest(
        found, lambda a, b: a.pair == b.pair and a.decision.action != b.decision.action
    )
    unapplied |= {key: why_opposed(others) for key, others in opposed.items()}
    unapplied |= dict.fromkeys(replaced, REPLACED)
    standing = [
        each for each in found if each.decision.id not in replaced and each.decision.id not in opposed
    ]
    parted = [each for each in standing if each.decision.action == "different"]
    spellings = finder.filing.spellings
    for each in parted:
        spellings = _parted(spellings, each.one, each.other)
    for each in (each for each in standing if each.decision.action == "same"):
        merged = spellings.of_product[spellings.products[each.one]]
        spellings = spellings.moved(dict.fromkeys(merged, spellings.products[each.other]))
    apart = {frozenset((spellings.products[each.one], spellings.products[each.other])) for each in parted}
    return Identities(spellings, apart, unapplied)


def _parted(spellings: Spellings, one: str, other: str) -> Spellings:
    """Two spellings that were taken for one product. The one that did not give it its id leaves."""
    product = spellings.products[one]
    if product != spellings.products[other] or one == other:
        return spellings
    leaving = other if one == product else one
    return spellings.moved({leaving: leaving})


def _identity(decision: Decision, finder: Finder, names: Names) -> Identity:
    ids = (decision.target, decision.given.get("other", ""))
    called = (decision.matched.get("name", ""), decision.matched.get("other_name", ""))
    one, other = (
        find_spelling(key, name or key, [a for a in decision.anchors if a.subject_id == key], finder, names)
        for key, name in zip(ids, called, strict=True)
    )
    products = frozenset(finder.filing.spellings.products[key] for key in (one, other))
    return Identity(decision, one, other, products if len(products) > 1 else frozenset((one, other)))


def find_spelling(key: str, name: str, anchors: Sequence[Anchor], finder: Finder, names: Names) -> str:
    """By its id or name while those are known, since one figure may have been given to another product."""
    spellings = finder.filing.spellings
    if known := next((each for each in (key, plain_id(name)) if each in spellings.by_id), None):
        return known
    products = [each for each in (key, names.parse(name).key) if each in spellings.of_product][:1]
    products = products or list({claim.subject_id for claim in map(finder.claim, anchors) if claim})
    products = products or finder.namesakes(key)
    if len(products) != 1:
        raise Lost(f"{'several products' if products else 'no product'} can now be taken for {name}")
    return spellings.of_product[products[0]][0]
