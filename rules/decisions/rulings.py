"""Which products each `confirm`, `dismiss` and `accept` is about today."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ...facts.claim import Claim
from ...facts.decision import Anchor, Decision
from ..index.entries import Basis
from .anchors import Finder, Lost, anchors_of, place_of
from .log import Log

Stated = tuple[str, str, Basis, str]
"""A subject id, a metric, qualifiers and a value."""


class Ruling(NamedTuple):
    """A decision, in the terms of today's reader."""

    decision: Decision
    anchors: Sequence[Anchor]
    values: Sequence[Fraction]
    """Each anchor's, in base units."""
    products: Sequence[str] = ()
    """None for a finding that cites no claim."""
    metric: str = ""
    accepted: Sequence[Stated] = ()


def stated(claim: Claim) -> Stated:
    return claim.subject_id, claim.metric, tuple(sorted(claim.qualifiers.items())), str(claim.magnitude)


def find_rulings(log: Log, finder: Finder) -> tuple[list[Ruling], dict[str, str]]:
    """Also why each of the others is not applied."""
    rulings, unapplied = [], {}
    for decision in (made for made in log.standing if made.action in ("confirm", "dismiss", "accept")):
        anchors = anchors_of(decision)
        ruling = Ruling(decision, anchors, [finder.magnitude(anchor) for anchor in anchors])
        try:
            rulings.append((_acceptance if decision.action == "accept" else _verdict)(ruling, finder))
        except Lost as lost:
            unapplied[decision.id] = str(lost)
    return rulings, unapplied


def _verdict(ruling: Ruling, finder: Finder) -> Ruling:
    read = [anchor for anchor in ruling.anchors if anchor.subject_id]
    if not read:
        return ruling
    if claims := [claim for claim in map(finder.claim, read[:2]) if claim]:
        return ruling._replace(products=sorted({c.subject_id for c in claims}), metric=claims[0].metric)
    others = [anchor for anchor in ruling.anchors if anchor is not read[0]]
    return ruling._replace(products=[finder.product([read[0], *others])], metric=read[0].metric)


def _acceptance(ruling: Ruling, finder: Finder) -> Ruling:
    """It covers the whole cell, and every other claim that says the very same."""
    if not ruling.anchors:
        raise Lost("it does not say which figure it accepts")
    anchor = ruling.anchors[0]
    claim = finder.claim(anchor)
    product = claim.subject_id if claim else finder.product([anchor])
    metric = claim.metric if claim else anchor.metric
    claims = [c for c in finder.claims(product) if (c.metric, c.magnitude) == (metric, ruling.values[0])]
    chosen = [claim] if claim else _on_basis(claims, anchor)
    if not chosen:
        raise Lost("its figure is read with other qualifiers now")
    cells = set(map(place_of, chosen))
    accepted = sorted({stated(each) for each in claims if place_of(each) in cells})
    return ruling._replace(products=[product], metric=metric, accepted=accepted)


def _on_basis(claims: Sequence[Claim], anchor: Anchor) -> list[Claim]:
    """Those with its qualifiers; else those that only state more or fewer of them."""

    def fits(qualifiers: dict[str, str]) -> bool:
        is_same_scope = all(qualifiers.get(key) == anchor.qualifiers.get(key) for key in ("per", "of"))
        return is_same_scope and all(
            anchor.qualifiers.get(key, value) == value for key, value in qualifiers.items()
        )

    exact = [claim for claim in claims if claim.qualifiers == anchor.qualifiers]
    return exact or [claim for claim in claims if fits(claim.qualifiers)]


def vouched(claims: Sequence[Claim], rulings: Sequence[Ruling]) -> dict[str, Claim]:
    """By id, the claims that a reviewer accepted. They are sure from then on."""
    reviewers = {key: ruling.decision.who for ruling in rulings for key in ruling.accepted}
    return {
        claim.id: claim
        if claim.corrected_by
        else claim.model_copy(update={"confidence": 1.0, "reason": f"accepted by {who}"})
        for claim in (claims if reviewers else ())
        if (who := reviewers.get(stated(claim)))
    }
