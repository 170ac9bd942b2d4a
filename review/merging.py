"""Saying that two products are one, or are not."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from fastapi import APIRouter, Response

from ..facts.claim import Subject
from ..facts.names import plain_id
from ..flows.queries import name_subjects
from ..flows.workspace.decide import doubts_about_merging
from .desk import AtDesk, only

router = APIRouter()

MOST_SUGGESTED = 6
ALIKE = 0.6


def lookalikes(subject: Subject, subjects: Sequence[Subject]) -> list[Subject]:
    """Those with a like name. Ones of its own kind and vendor come first."""
    own = plain_id(subject.name)

    def likeness(other: Subject) -> float:
        name = plain_id(other.name)
        is_within = min(len(own), len(name)) > 2 and (own in name or name in own)
        is_linked = subject.id == other.provisional_for or other.id == subject.provisional_for
        return SequenceMatcher(None, own, name).ratio() + is_within / 2 + is_linked

    scored = [(score, other) for other in subjects if other != subject and (score := likeness(other)) > ALIKE]
    scored.sort(key=lambda pair: (len(doubts_about_merging(subject, pair[1])), -pair[0]))
    return [other for _, other in scored[:MOST_SUGGESTED]]


@router.get("/merge")
def merge(desk: AtDesk, product: str, other: str = "") -> Response:
    known = desk.subjects()
    subject = only([each for each in known if each.id == product], "product")
    named = name_subjects([other] if other.strip() else [], known, desk.vocabulary)
    others = [each for each in named.subjects if each != subject]
    chosen = others[0] if len(others) == 1 else None
    problem = next(iter(named.unknown.values()), "")
    return desk.page(
        "merge.html",
        subject=subject,
        typed=other,
        other=chosen,
        problem=problem,
        is_joined=subject in named.subjects and not others,
        doubts=doubts_about_merging(subject, chosen) if chosen else [],
        suggested=others if len(others) > 1 else lookalikes(subject, known),
        known=known,
        facts=desk.results.fact_counts([subject.id, *(each.id for each in others)]),
        view=desk.view(),
    )
