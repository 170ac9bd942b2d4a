"""Results whose baseline is a product, not a figure: "twice the memory bandwidth of the Kite 2"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...facts.claim import Claim
from ..lexicon import SYSTEM_NOUNS
from .binding import Binding, is_lead_in, plainly
from .known import MOST_OPERANDS, Known, Spot, clause_after, clause_before
from .results import Result
from .sentence import Sentence

CLAIMS_SEARCHED = 200
"""Of one product and metric, which keeps the work linear."""

_NEW_VALUE = re.compile(r"\b(?:to|at|from)\b")
_OPENING_RIVAL = re.compile(r"(?i)(?:compared (?:to|with)|relative to|versus|against|next to) [^,]{1,60},")
_COUNTED = re.compile(r"(?i)(?:\b\d{1,4}x?|two|three|four|six|eight|sixteen|dual|pair of) $")


class _Rival(NamedTuple):
    subject: str
    said: str
    """The words after the result, without the rival's name."""


def named_binding(
    result: Result, sentence: Sentence, earlier: Sequence[Sentence], known: Known
) -> Binding | None:
    """The baseline's figure is looked up in the same document, and so may the other be."""
    words, rival = known.words, _rival(result, sentence, known)
    if result.kind == "equal" or rival is None:
        return None
    said, lead = rival.said, sentence.between(sentence.edge_before(result.start), result.start)
    own = _own_figures(result, sentence, said, lead, known)
    dimension = own[0].dimension if own else words.dimension(said)
    if dimension is None or not words.is_about(said, dimension) or not result.suits(dimension):
        return None
    metrics = {own[0].claims[0].metric} if own else words.metrics(said, dimension)
    metric = min(metrics) if len(metrics) == 1 else _default_metric(dimension, known)
    wanted = words.qualifiers(said)
    part = own[0].claims[0].qualifiers.get("of") if own else _part_named(said, metric, known)
    subject = None if own else _subject(result, sentence, earlier, rival.subject, known)
    left = own or _looked_up(known.by_metric[metric].get(subject or "", ()), wanted, part)
    right = _looked_up(known.by_metric[metric].get(rival.subject, ()), wanted, part)
    # A figure later in the sentence that the grammar did not tie to the result is about something else.
    later = {claim.id for spot in sentence.spots if spot.start > result.start for claim in spot.claims}
    right = [spot for spot in right if spot.claims[0].id not in later]
    if own and (formats := {claim.qualifiers.get("format") for claim in own[0].claims} - {None}):
        right = [spot for spot in right if spot.claims[0].qualifiers.get("format") in formats] or right
    if not left or not right or rival.subject in left[0].subjects:
        return None
    opening = words.pattern("joiner").split(clause_before(lead, 0, len(lead)))[-1]
    certain = words.is_about(opening, dimension) and not re.search(r"(?i)\bup to ~?$", lead)
    return Binding(left, right, certain and _is_on_paper(said, opening, own, right, known), True)


def _is_on_paper(said: str, opening: str, own: Sequence[Spot], right: Sequence[Spot], known: Known) -> bool:
    """The words name one specification. "3x the FP8 performance" and "uses less power" may be measured."""
    words, dimension = known.words, right[0].dimension
    if dimension == "OP/s":
        stated = [claim.qualifiers for spot in own[:1] for claim in spot.claims] or [words.qualifiers(said)]
        formats = {each["format"] for each in stated if "format" in each}
        has_format = any(spot.claims[0].qualifiers.get("format") in formats for spot in right)
        return has_format and (words.has(said, "on_paper") or (bool(own) and not words.has(said, "OP/s")))
    if own:
        return True
    is_rating = any(term.values("metric") for term in known.lexicon.terms(said))
    is_use = dimension == "W" or words.has(opening, "W")
    return len(words.metrics(said, dimension)) == 1 and (is_rating or not is_use)


def _tail(result: Result, sentence: Sentence, known: Known) -> str:
    tail = clause_after(sentence.place.text, result.end, sentence.edge_after(result.end))
    return known.words.pattern("joiner").split(plainly(tail))[0]


def _rival(result: Result, sentence: Sentence, known: Known) -> _Rival | None:
    """It is named after the result, after the last of a list of results, or at the sentence's start."""
    own = _tail(result, sentence, known)
    for each in (other for other in sentence.results if other.start >= result.start):
        tail = _tail(each, sentence, known)
        if mention := next(known.mentions(tail), None):
            before, after = tail[: mention.start], tail[mention.end :]
            is_baseline = known.words.has(before, "baseline") or re.match("['’]s", after)
            if not is_baseline or _NEW_VALUE.search(before) or not _is_one(before, after, known):
                return None
            return _Rival(mention.subject, f"{before} {after}" if each is result else f"{own} {after}")
        rest = sentence.between(each.end + len(tail), sentence.edge_after(each.end))
        if not re.fullmatch(r",? ?(?:and )?(?:\w+ )?", rest):
            break
    opening = _OPENING_RIVAL.match(sentence.place.text, sentence.start, result.start)
    named = list(known.mentions(opening[0])) if opening else []
    if opening and len(named) == 1 and not _NEW_VALUE.search(own):
        before, after = opening[0][: named[0].start], opening[0][named[0].end :]
        return _Rival(named[0].subject, own) if _is_one(before, after, known) else None
    return None


def _is_one(before: str, after: str, known: Known) -> bool:
    """A name stands for one product: not "eight Kite 3", "a Kite 3 rack" or the variant "Kite 3 Max"."""
    terms = known.lexicon.terms(after[:40])
    is_other = bool(terms) and terms[0].start <= 1 and terms[0].is_cue(*SYSTEM_NOUNS, "variant")
    return not is_other and not _COUNTED.search(before[-24:]) and not after.startswith("-")


def _own_figures(result: Result, sentence: Sentence, said: str, lead: str, known: Known) -> list[Spot]:
    """The claims before the result that it is said of, nearest first."""
    before = [spot for spot in reversed(sentence.spots) if spot.end <= result.start]
    dimension = known.words.dimension(said)
    # "192 GB and 8 TB/s, 1.5x the Kite 2" could be said of either.
    if dimension is None and len({spot.dimension for spot in before}) == 1:
        dimension = before[0].dimension
    if dimension is None:
        return []
    named, wanted = known.words.metrics(said, dimension), known.words.qualifiers(said)
    if not named and not is_lead_in(lead, dimension, known):
        return []
    fitting = [spot for spot in before if spot.dimension == dimension]
    fitting = [spot for spot in fitting if any(_has(claim, wanted) for claim in spot.claims)]
    fitting = [spot for spot in fitting if not named or spot.claims[0].metric in named]
    return [spot for spot in fitting if spot.claims[0].metric == fitting[0].claims[0].metric]


def _default_metric(dimension: str, known: Known) -> str:
    metrics = known.lexicon.vocabulary.metrics
    return next((name for name, each in metrics.items() if each.default and dimension in each.dimensions), "")


def _part_named(said: str, metric: str, known: Known) -> str | None:
    """The "L2" of "twice the L2 cache"."""
    entry = known.lexicon.vocabulary.metrics.get(metric)
    named = (value for term in known.lexicon.terms(said) for value in term.values("of"))
    return next((value for value in named if entry and value in entry.of), None)


def _subject(
    result: Result, sentence: Sentence, earlier: Sequence[Sentence], rival: str, known: Known
) -> str | None:
    """The one other product that the sentence names before the result, or that its "It" points back to."""
    text = sentence.between(sentence.start, result.start)
    if earlier and text.startswith("It "):
        text = sentence.between(earlier[0].start, earlier[0].end)
    named = [each for each in known.mentions(text) if each.subject != rival]
    if len({each.subject for each in named}) != 1:
        return None
    is_one = all(_is_one(text[: each.start], text[each.end :], known) for each in named)
    return named[0].subject if is_one else None


def _has(claim: Claim, wanted: dict[str, str]) -> bool:
    return all(claim.qualifiers.get(key, value) == value for key, value in wanted.items() if key != "per")


def _looked_up(claims: Sequence[Claim], wanted: dict[str, str], part: str | None) -> list[Spot]:
    distinct = {
        (claim.magnitude, tuple(claim.qualifiers.items())): claim
        for claim in claims[:CLAIMS_SEARCHED]
        if _has(claim, wanted) and claim.qualifiers.get("of") == part
    }
    if len(distinct) > MOST_OPERANDS:
        return []
    return [Spot(0, 0, claim.figure(), [claim]) for claim in distinct.values()]
