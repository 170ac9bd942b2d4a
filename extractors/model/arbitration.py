"""Whose answer stands for a figure, and how sure it is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...facts.claim import SURE
from ..readings import Answer, Reading
from .subjects import NamedSubjects

AGREED = 0.99
ALONE = 0.95
DISPUTED = 0.7

SUREST = 0.95
"""A model is measured against the built-in claims from this confidence on."""
FEWEST_COMPARED = 8
LEAST_AGREEMENT = 0.5
"""A model that differs from more of a document's surest claims has lost its way in it."""


class Rivals(NamedTuple):
    built_in: Sequence[Answer]
    own: Answer | None
    earlier: Answer | None
    """The model's answer from before the passage was reworded."""

    @property
    def ours(self) -> Answer | None:
        return next((answer for answer in self.built_in if answer.readings), None)


def arbitrated(figures: Sequence[Rivals], subjects: NamedSubjects) -> Iterator[Answer]:
    theirs = [_steadied(each, subjects) for each in figures]
    compared = [
        _is_on_topic(each.ours, answer, subjects)
        for each, answer in zip(figures, theirs, strict=True)
        if answer and each.ours and _confidence(each.ours) >= SUREST and _is_asked_for(each.ours)
    ]
    is_proven = sum(compared) >= LEAST_AGREEMENT * len(compared)
    is_trusted = is_proven or len(compared) < FEWEST_COMPARED
    for each, answer in zip(figures, theirs, strict=True):
        if answer is None or (each.ours and not is_trusted):
            yield from each.built_in
        elif not answer.readings:
            yield from _declined(each, answer, is_proven)
        elif is_trusted:
            yield _weighed(each, answer, subjects)
        else:
            yield _doubted(answer, "the model disagrees with most of this document's surest claims")


def _steadied(figure: Rivals, subjects: NamedSubjects) -> Answer | None:
    """A reworded passage keeps its reading, unless both readers now give it another basis."""
    own, earlier, ours = figure.own, figure.earlier, figure.ours
    if earlier is None:
        return own
    if own and _agree(own, earlier, subjects) and _bases(own) == _bases(earlier):
        return earlier
    if ours and _agree(ours, earlier, subjects):
        return earlier
    is_requalified = own and _topics(own) == _topics(earlier)
    if own and ours and is_requalified and _confidence(ours) >= SURE and _agree(ours, own, subjects):
        return own
    reason = "the model reads it otherwise since its words changed" if own else "its words have changed"
    return _doubted(earlier, reason, own)


def _declined(figure: Rivals, answer: Answer, is_proven: bool) -> Sequence[Answer]:
    """Silence is cheap, so it removes a claim of the surest only where the model agrees with the others."""
    ours = figure.ours
    if ours is None or not _is_asked_for(ours):
        return figure.built_in
    if _confidence(ours) >= SUREST and not is_proven:
        return [_doubted(ours, f"the readers disagree: {answer.refusal}")]
    return [Answer(ours.figure, refusal=answer.refusal, guesses=(_as_guess(ours.readings[0]),))]


def _weighed(figure: Rivals, answer: Answer, subjects: NamedSubjects) -> Answer:
    """The built-in reader knows the figure's sentence and labels best, so its quote is kept."""
    ours = figure.ours
    if figure.built_in:
        answer = answer._replace(figure=replace(figure.built_in[0].figure, number=answer.figure.number))
    if ours is None:
        return answer
    if not _agree(ours, answer, subjects):
        return _doubted(answer, "the readers disagree", ours) if _confidence(ours) >= SURE else answer
    readings = (
        replace(each, confidence=AGREED, reason=f"{each.reader} and the built-in reader agree")
        if each.confidence >= SURE
        else each
        for each in answer.readings
    )
    return answer._replace(readings=tuple(readings))


def _is_asked_for(answer: Answer) -> bool:
    """The model is told to leave out the host, and measurements. Its silence on those says nothing."""
    reading = answer.readings[0]
    is_hosts = reading.qualifiers.get("of") in ("host", "cpu_core", "drive") or "storage" in reading.metric
    return not is_hosts and reading.stance != "measured"


def _confidence(answer: Answer) -> float:
    return max(reading.confidence for reading in answer.readings)


def _topics(answer: Answer) -> set[tuple[str, str]]:
    return {(reading.subject.id, reading.metric) for reading in answer.readings}


def _bases(answer: Answer) -> set[object]:
    return {(reading.stance, *sorted(reading.qualifiers.items())) for reading in answer.readings}


def _is_on_topic(ours: Answer, theirs: Answer, subjects: NamedSubjects) -> bool:
    """On product and metric. Where only the basis differs, the model is as often the one that is right."""
    return _agree(ours, theirs, subjects) or any(
        one.metric == other.metric and subjects.are_akin(one.subject, other.subject)
        for one in ours.readings
        for other in theirs.readings
    )


def _agree(one: Answer, other: Answer, subjects: NamedSubjects) -> bool:
    """On the unit and on some reading. Most qualifiers may be given by only one of them."""

    def alike(first: Reading, second: Reading) -> bool:
        said, also = first.qualifiers, second.qualifiers
        is_its_chip = said.get("per") == "accelerator" and "per" not in also and second.subject.kind == "chip"
        if is_its_chip:
            said = {key: value for key, value in said.items() if key != "per"}
        return (
            first.metric == second.metric
            and all(said[key] == also[key] for key in said.keys() & also.keys())
            and _decisive(said) == _decisive(also)
            and (is_its_chip or subjects.are_akin(first.subject, second.subject))
        )

    is_same_unit = (one.figure.number.unit or "") == (other.figure.number.unit or "")
    return is_same_unit and any(alike(first, second) for first in one.readings for second in other.readings)


def _decisive(qualifiers: Mapping[str, str]) -> tuple[bool, ...]:
    """What makes it another figure when it is left out."""
    return qualifiers.get("sparsity") == "sparse", qualifiers.get("of") == "host", "per" in qualifiers


def _doubted(answer: Answer, reason: str, rival: Answer | None = None) -> Answer:
    readings = tuple(replace(each, confidence=DISPUTED, reason=reason) for each in answer.readings)
    if not (rival and rival.readings):
        return answer._replace(readings=readings)
    own, other = _as_guess(readings[0]), _as_guess(rival.readings[0])
    guess = {key: other.get(key, "unknown") for key in own | other if own.get(key) != other.get(key)}
    return answer._replace(readings=readings, guesses=(guess,) if guess else ())


def _as_guess(reading: Reading) -> dict[str, str]:
    return {"subject": reading.subject.name, "metric": reading.metric, **reading.qualifiers}
