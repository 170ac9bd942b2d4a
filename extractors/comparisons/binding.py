"""What ties a stated result to its operands."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .known import CLAUSE_END, REACH, Known, Spot, clause_after
from .sentence import Sentence

_NAME = re.compile(
    r"\b[A-Z]{1,3}\d{1,4}[A-Za-z]{0,2}\b|(?<=the )[A-Z][a-z]{2,24}\b|\b[A-Z][a-z]{2,24}(?=['’]s)"
)


class Binding(NamedTuple):
    """The likeliest figure stands first on each side."""

    left: Sequence[Spot]
    right: Sequence[Spot]
    certain: bool
    ordered: bool


def metrics_of(spot: Spot, known: Known, extra: str = "") -> set[str]:
    """What a figure may measure; empty where nothing says."""
    if spot.claims:
        return {claim.metric for claim in spot.claims}
    return known.words.metrics(f"{extra} {spot.words}", spot.dimension)


def alike(one: Spot, other: Spot, known: Known, said: str = "") -> bool:
    """Nothing shows that two figures, and the words `said` of them, measure different things."""
    if one.dimension != other.dimension:
        return False
    named = [metrics_of(one, known), metrics_of(other, known), known.words.metrics(said, one.dimension)]
    if any(named) and not set.intersection(*filter(None, named)):
        return False
    if not one.claims or not other.claims:
        return True
    parts = {spot.claims[0].qualifiers.get("of") for spot in (one, other)}
    return len(parts) == 1 or (None in parts and "host" not in parts)


def are_rivals(one: Spot, other: Spot, sentence: Sentence, known: Known) -> bool:
    """The figures are of different products. A name or "predecessor" tells of a rival that is no subject."""
    ours, theirs = (spot.subjects or {m.subject for m in known.mentions(spot.words)} for spot in (one, other))
    if ours and theirs and min(ours) != min(theirs):
        return True
    text = f"{one.words}, {other.words}"
    if own := [spot for spot in sentence.spots if spot is one or spot is other]:
        start = min([own[0].start, *(result.start for result in sentence.results)])
        ending = clause_after(sentence.place.text, own[-1].end, sentence.edge_after(own[-1].end))
        text += f", {sentence.between(max(start, own[-1].start - 2 * REACH), own[-1].end)}{ending}"
    if known.words.has(text, "rival"):
        return True
    home = min(ours | theirs, default="")
    names = {name.lower() for name in _NAME.findall(text) if _is_unknown(name, known)}
    names = {name for name in names if name not in home} | {m.subject for m in known.mentions(text)}
    others = {name for name in names if name != home}
    return len(others) > (0 if home else 1)


def _is_unknown(name: str, known: Known) -> bool:
    return not known.lexicon.terms(name) and not known.lexicon.is_ordinary(name)


def is_lead_in(text: str, dimension: str, known: Known) -> bool:
    """The words between a figure and a result keep to that figure: ", which is", but not "and trains"."""
    last = re.split(rf"{CLAUSE_END.pattern}|\((?![^()]*\))", text)[-1]
    if known.words.has(re.sub(r"\b(?:with|when) (?:\w+ )?spars", "", text), "joiner"):
        return False
    return known.words.is_about(last, dimension)


def variants(spot: Spot, spots: Sequence[Spot], step: int, known: Known) -> list[Spot]:
    """A figure and the like ones after it (or, with -1, before it): "2 PFLOPS dense or 4 sparse"."""
    index = next(position for position, each in enumerate(spots) if each is spot)
    further = spots[index + 1 :] if step > 0 else spots[:index][::-1]
    is_own = (
        each for each in further if not (each.subjects and spot.subjects) or each.subjects == spot.subjects
    )
    return [spot, *(each for each in is_own if alike(spot, each, known))]


def plainly(text: str) -> str:
    """Without the "to" and "with" of "compared to" and "compared with", which elsewhere end a phrase."""
    return re.sub(r"(?i)compared (?:to|with)|relative to", "vs", text)
