"""Why a draft may have a wrong figure: most often it is the right figure of something else."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...facts.claim import Claim
from ...facts.finding import Fact
from ...facts.vocabulary import Vocabulary
from ..checks.diagnosis import is_off_by, typing_slips
from ..wording import metric_text

UNKNOWN_CAUSE = "No usual slip explains it"
TAKEN_FOR = {
    "sparse": "The sparse figure, given as dense",
    "dense": "The dense figure, given as sparse",
    "bidirectional": "The figure for both directions, given for one",
    "unidirectional": "The figure for one direction, given for both",
}
DOUBLED = {"dense": "sparse", "unidirectional": "bidirectional"}
HALVED = {twice: once for once, twice in DOUBLED.items()}


class Nearby(NamedTuple):
    """Sure facts that a figure could have been confused with."""

    own: Sequence[Fact]
    systems: Sequence[Fact]
    chips: Sequence[Fact]
    others: Sequence[Fact]


def fact_label(fact: Fact, vocabulary: Vocabulary) -> str:
    return f"{fact.subject} {metric_text(fact.metric, fact.qualifiers, vocabulary)}"


def likely_cause(claim: Claim, right: Fact, nearby: Nearby, vocabulary: Vocabulary) -> str:
    def twins(facts: Sequence[Fact], same_format: bool = True) -> list[str]:
        return [
            f"{claim.text} is the {fact_label(fact, vocabulary)}"
            for fact in facts
            if (fact.metric, fact.dimension, fact.bound) == (claim.metric, claim.dimension, None)
            and fact.interval.overlaps(claim.interval)
            and (fact.metric != "count" or fact.qualifiers.get("of") == claim.qualifiers.get("of"))
            and not (same_format and fact.qualifiers.get("format") != right.qualifiers.get("format"))
        ]

    rivals = [fact for fact in nearby.own if fact.qualifiers.items() <= right.qualifiers.items()]
    apart = [fact for fact in nearby.own if fact not in rivals]
    causes = [
        *_bases(claim, right),
        *(f"A system's figure, given for one chip: {twin}" for twin in twins(nearby.systems)),
        *(f"One chip's figure, given for the system: {twin}" for twin in twins(nearby.chips)),
        *(f"Another figure of the product: {twin}" for twin in twins(apart, same_format=False)),
        *("A source of lower rank has this value too" for _ in twins(rivals)),
        *_multiples(claim, right, nearby),
        *(f"Another product's figure: {twin}" for twin in twins(nearby.others)),
        *(slip[0].upper() + slip[1:] for slip in typing_slips(claim, right.interval)),
    ]
    return next(iter(causes), UNKNOWN_CAUSE)


def _bases(claim: Claim, right: Fact) -> Iterator[str]:
    for stated in claim.qualifiers.values():
        if stated in DOUBLED and claim.interval.overlaps(right.interval.scaled(2)):
            yield TAKEN_FOR[DOUBLED[stated]]
        if stated in HALVED and claim.interval.scaled(2).overlaps(right.interval):
            yield TAKEN_FOR[HALVED[stated]]


def _multiples(claim: Claim, right: Fact, nearby: Nearby) -> Iterator[str]:
    def counts(facts: Sequence[Fact]) -> list[Fact]:
        chips = (f for f in facts if f.metric == "count" and f.qualifiers == {"of": "accelerator"})
        return [count for count in chips if count.magnitude > 1]

    for count in counts(nearby.systems):
        if claim.interval.overlaps(right.interval.scaled(count.magnitude)):
            yield f"A system's figure, given for one chip: {count.subject} has {count.text} of them"
    for count in counts(nearby.own):
        if claim.interval.scaled(count.magnitude).overlaps(right.interval):
            yield f"One chip's figure, given for the system: {count.subject} has {count.text} of them"
    if claim.dimension in ("B", "B/s") and is_off_by(claim, right.interval, 8):
        is_unit_slip = claim.unit.endswith("b/s") != right.unit.endswith("b/s")
        yield (
            "Bits taken for bytes, or the reverse"
            if is_unit_slip
            else "Eight chips taken for one, or the reverse"
        )
    if is_off_by(claim, right.interval, 1000) or is_off_by(claim, right.interval, 1000**2):
        yield "The wrong unit prefix"
