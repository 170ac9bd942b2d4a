"""Stated results in a text: "4x", "twice", "20% more", "64 GB less"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...facts.claim import Figure
from ...facts.quantity import Quantity
from ...facts.statement import Relation, Sense
from ..figures.numbers import Number
from .known import Known, Place, clause_after, clause_before
from .words import Words

MULTIPLES = {"double": "2", "triple": "3", "quadruple": "4", "fivefold": "5", "tenfold": "10", "half": "0.5"}
MULTIPLES |= {
    "third": "0.33",
    "two_thirds": "0.67",
    "quarter": "0.25",
    "three_quarters": "0.75",
    "tenth": "0.1",
}
LABELS = {
    "ratio": "stated ratio",
    "percent": "stated percentage",
    "difference": "stated difference",
    "equal": "stated to be equal",
}
SENSE_REACH = 3
"""Words after a number within which "more" or "gain" belongs to it."""

_VERB = re.compile(r"(?i)(?:es|ed|ing|fold|twice|thrice)$")
# "Double the", but not "double precision" or "half-height".
_AFTER_MULTIPLE = re.compile(
    r"(?i:\s(?:the|that|those|its|their|as|what|of|from|to|last)\b)|\s?(?:[,.;)]|$)|(?:\s[\w-]{1,24}){1,3}['’]s\b"
)
_NO_MULTIPLE = re.compile(r"(?i)\b(?:first|second|other|latter|and a|one and a) $")
_SIGN = re.compile(r"(?:^|[\s(])([+−–▲▼↑↓-]) ?[~≈]?$")
_BY = re.compile(r"(?i)\b(?:by|of|up|down)(?: (?:about|roughly|around|nearly|almost|some|over|just))? ~?$")
_HEDGE = re.compile(r"(?:[A-Za-z]+ ){1,3}$")
_ADVERB = re.compile(r"(?i)(?: (?:exactly|about|roughly|around|nearly|almost|just|only|over))? ~?$")


class Result(NamedTuple):
    start: int
    end: int
    kind: Relation
    quantity: Quantity
    sense: Sense | None = None
    worded: bool = False

    def suits(self, dimension: str) -> bool:
        return self.kind != "difference" or self.quantity.dimension == dimension

    def figure(self, place: Place, known: Known) -> Figure:
        return known.figure(self.quantity, place, self.start, self.end, LABELS[self.kind])


def find_results(place: Place, known: Known) -> list[Result]:
    text = place.text
    numbered = (_numbered(text, number, known) for number in place.passage.numbers)
    return sorted([*filter(None, numbered), *_worded(text, known)], key=lambda result: result.start)


def equality(start: int, end: int, known: Known) -> Result:
    return Result(start, end, "equal", known.lexicon.vocabulary.quantity("1", "x", exact=True), worded=True)


def _numbered(text: str, number: Number, known: Known) -> Result | None:
    words = known.words
    before = clause_before(text, 0, number.start)
    if end := _multiple_end(text, number, before, known):
        quantity = known.quantity(number, "x")
        after = " ".join(clause_after(text, end, len(text)).split()[:SENSE_REACH])
        is_cut = words.has(" ".join(before.split()[-2:]), "less")
        sense = _sense_in(after, words) or ("less" if is_cut else None)
        return Result(number.start, end, "ratio", quantity, sense) if quantity else None
    quantity = known.quantity(number) if number.unit and not number.doubt else None
    if quantity is None:
        return None
    kind: Relation = "percent" if number.unit == "%" else "difference"
    following = clause_after(text, number.end, len(text)).split()[: SENSE_REACH if kind == "percent" else 1]
    after = " ".join(following)
    result = Result(number.start, number.end, kind, quantity)
    if sign := _SIGN.search(text[max(0, number.start - 4) : number.start]):
        # A dash with a space after it is punctuation, or a list's bullet.
        if sign[1] in "+▲↑" and (kind == "percent" or not sign[0].endswith(" ")):
            return result._replace(sense="more")
        if sign[1] in "▼↓" or (sign[1] != "+" and not sign[0].endswith(" ")):
            return result._replace(sense="less")
    if kind == "percent" and re.match(r"of\b|as (?:much|many)", after):
        return result._replace(sense="of")
    if words.has(after, *(("more", "less", "apart") if kind == "percent" else ("excess",))):
        return result._replace(sense=_sense_in(after, words))
    lead = " ".join(before.split()[-3:])
    if (by := _BY.search(before)) and (by[0].startswith("by") or words.has(lead, "more", "less", "apart")):
        is_a_change = kind == "percent" or not by[0].startswith("of") or words.has(lead, "result", "apart")
        return result._replace(sense=_sense_in(before, words)) if is_a_change else None
    return result._replace(sense=_sense_in(lead, words)) if kind == "percent" else None


def _multiple_end(text: str, number: Number, before: str, known: Known) -> int | None:
    """Where "4x", "4 times" or "a factor of 4" ends. In "8x GPUs" and "8x 80 GB" the number is a count."""
    if number.unit:
        return None
    after = text[number.end : number.end + 40]
    if number.times:
        terms = known.lexicon.terms(after)
        counts = bool(terms) and terms[0].start <= 1 and bool(terms[0].values("part"))
        is_glued = after[:1].isalnum() or text[number.end - 1] == "*"
        return (
            None
            if is_glued or (re.match(r"\s?\(?\d", after) and "(" not in after[:2]) or counts
            else number.end
        )
    if times := known.words.pattern("times").match(after, 1):
        return None if re.match(r"\s\d", after[times.end() :]) else number.end + times.end()
    lead = _ADVERB.sub("", before[-40:], count=1)
    return (
        number.end
        if any(m.end() == len(lead) for m in known.words.pattern("factor").finditer(lead))
        else None
    )


def _sense_in(text: str, words: Words) -> Sense | None:
    more, less = words.has(re.sub(r"(?i)\bup to\b", "", text), "more"), words.has(text, "less")
    return None if more == less else "more" if more else "less"


def _worded(text: str, known: Known) -> Iterator[Result]:
    words = known.words
    for match in words.pattern(*MULTIPLES).finditer(text):
        before = text[max(0, match.start() - 24) : match.start()]
        after = text[match.end() : match.end() + 16].split()[:1]
        value = next(value for name, value in MULTIPLES.items() if words.has(match[0], name))
        number = Number(match.start(), match.end(), value, hedge=_hedge(before, known))
        # In "grew by half" and "a third more" the fraction is a change, not a ratio.
        if value.startswith("0.") and (_BY.search(before) or words.has(" ".join(after), "excess")):
            share = replace(number, value=value[2:].ljust(2, "0"), hedge=number.hedge or "approximate")
            if quantity := known.quantity(share, "%"):
                sense = _sense_in(" ".join([*after, *before.split()[-2:]]), words)
                yield Result(match.start(), match.end(), "percent", quantity, sense)
        elif _is_multiple(match, before) and (quantity := known.quantity(number, "x")):
            yield Result(match.start(), match.end(), "ratio", quantity, worded=True)
    for match in words.pattern("equal").finditer(text):
        yield equality(match.start(), match.end(), known)


def _is_multiple(word: re.Match[str], before: str) -> bool:
    is_followed = _VERB.search(word[0]) or _AFTER_MULTIPLE.match(word.string, word.end())
    return bool(is_followed) and not _NO_MULTIPLE.search(before)


def _hedge(before: str, known: Known) -> str | None:
    lead = match[0].split() if (match := _HEDGE.search(before)) else []
    phrases = (" ".join(lead[first:]) for first in range(len(lead)))
    hedges = ("approximate", "at_least", "at_most")
    return next((hedge for each in phrases for hedge in hedges if known.lexicon.is_cue(each, hedge)), None)
