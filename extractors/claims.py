"""Any reader's answers to claims. Value, unit, quote and box come from the figure's own place."""

from collections.abc import Iterable

from ..facts.base import digest
from ..facts.claim import Claim, Evidence, Guesses, Unplaced
from ..facts.quantity import Quantity
from ..facts.vocabulary import Vocabulary
from .figures.passages import CAPTION, Figure
from .figures.quantities import quantity_of
from .readings import Answer, Reading

QUOTE_REACH = 200
"""A long sentence is quoted this many characters to each side of its figure."""


def claims_of(
    answers: Iterable[Answer], document: str, vocabulary: Vocabulary
) -> tuple[tuple[Claim, ...], tuple[Unplaced, ...]]:
    """In the order of the document. A refused number is listed where it has a unit and a reason."""
    claims: dict[str, Claim] = {}
    unplaced: dict[object, Unplaced] = {}
    placed = set()
    for figure, readings, refusal, guesses in sorted(answers, key=lambda answer: _place(answer.figure)):
        if (quantity := quantity_of(figure.number, vocabulary)) is None:
            continue
        if readings:
            placed.add(_place(figure))
            evidence = evidence_of(figure, document)
            made = (_claim(figure, reading, quantity, evidence, guesses) for reading in readings)
            claims |= {claim.id: claim for claim in made}
        elif refusal:
            fields = quantity.quantity_fields()
            unplaced[_place(figure)] = Unplaced(
                **fields, reason=refusal, evidence=evidence_of(figure, document), guesses=guesses
            )
    return tuple(claims.values()), tuple(each for place, each in unplaced.items() if place not in placed)


def _place(figure: Figure) -> tuple[int, tuple[int, int], int]:
    return figure.passage.block, figure.passage.cell or CAPTION, figure.number.start


def evidence_of(figure: Figure, document: str) -> Evidence:
    passage, number, sentence = figure.passage, figure.number, figure.sentence
    start = min(number.start, max(sentence[0], number.start - QUOTE_REACH))
    end = max(number.end, min(sentence[1], number.end + QUOTE_REACH))
    lead = "".join(f"{label[:QUOTE_REACH]} | " for label in figure.labels) + "…" * (start > sentence[0])
    place = passage.content.locate(number.start, number.end)
    offset = len(lead) - start
    return Evidence(
        document=document,
        page=place.page,
        line=place.line,
        place=place.place,
        quote=(lead + passage.text[start:end]).replace("\n", " ") + "…" * (end < sentence[1]),
        highlight=(number.start + offset, number.end + offset),
        box=place.box,
        block=passage.block,
        cell=None if passage.cell == CAPTION else passage.cell,
        span=(number.start, number.end),
    )


def _claim(
    figure: Figure, reading: Reading, quantity: Quantity, evidence: Evidence, guesses: Guesses
) -> Claim:
    qualifiers = dict(sorted(reading.qualifiers.items()))
    return Claim(
        **quantity.quantity_fields(),
        id=digest(evidence.document, _place(figure), reading.subject.id, reading.metric, qualifiers),
        subject=reading.subject.name,
        subject_id=reading.subject.id,
        metric=reading.metric,
        qualifiers=qualifiers,
        inferred=reading.inferred,
        stance=reading.stance,
        confidence=reading.confidence,
        reason=reading.reason,
        reader=reading.reader,
        part=reading.part.id if reading.part else None,
        row_label=figure.label.replace("\n", " "),
        evidence=evidence,
        guesses=guesses,
    )
