"""One text, scanned once for terms, product names and numbers."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import TypeVar

from ...facts.document import Text
from ..figures.numbers import Number, Style, find_numbers
from ..lexicon import Lexicon, Meaning, Term
from ..products.cast import Cast, Mention, noun_key

Spanned = TypeVar("Spanned", Term, Mention, Number)

BASIS_REACH = 4
"""How many words may stand between "per" and its noun."""
UNLISTED_BASIS = "unlisted"
_RATE_WORD = re.compile(r" (?:tera|peta|exa|flop|tops|tflop|pflop)")
_PLURAL_OR_GERUND = re.compile(r" [a-z]{2,20}(?:s|ing)\b")
_HAS = re.compile(r" (?:has|contains|provides)")


@dataclass(frozen=True)
class Passage:
    content: Text
    terms: list[Term]
    mentions: list[Mention]
    numbers: list[Number]

    @property
    def text(self) -> str:
        return self.content.text


def within(items: list[Spanned], start: int, end: int) -> list[Spanned]:
    """The items that begin in a stretch of the text."""
    return items[bisect_left(items, start, key=_start) : bisect_left(items, end, key=_start)]


def covers(items: list[Spanned], offset: int) -> Spanned | None:
    index = bisect_left(items, offset + 1, key=_start)
    return items[index - 1] if index and items[index - 1].end > offset else None


def _start(item: Term | Mention | Number) -> int:
    return item.start


class Scanner:
    def __init__(self, lexicon: Lexicon, cast: Cast, style: Style) -> None:
        self.lexicon, self.cast, self.style = lexicon, cast, style
        self._scanned: dict[str, tuple[list[Term], list[Mention], list[Number]]] = {}

    def scan(self, content: Text) -> Passage:
        if content.text not in self._scanned:
            self._scanned[content.text] = self._scan(content.text)
        return Passage(content, *self._scanned[content.text])

    def _scan(self, text: str) -> tuple[list[Term], list[Mention], list[Number]]:
        mentions = self.cast.mentions(text)
        terms = [term for term in self.lexicon.terms(text) if not covers(mentions, term.start)]
        numbers = [
            number
            for number in find_numbers(text, self.lexicon, self.style)
            if not covers(mentions, number.start) and not _is_inside(covers(terms, number.start), number)
        ]
        terms = [term for term in terms if not _is_unit(covers(numbers, term.start), term)]
        terms = [_in_its_place(text, term, terms, mentions) for term in terms]
        return _with_bases(text, terms, mentions), mentions, numbers


def _is_inside(term: Term | None, number: Number) -> bool:
    """The 8 of "FP 8" and the "one" of "one way"."""
    return term is not None and (term.end >= number.end or not number.unit)


def _is_unit(number: Number | None, term: Term) -> bool:
    """The letters of a unit spell no word."""
    if number is None or term.end > number.end:
        return False
    return not (number.inner and number.inner[0] <= term.start < number.inner[1])


def _with_bases(text: str, terms: list[Term], mentions: list[Mention]) -> list[Term]:
    """Turns "per GPU", "/chip" and "each link" into one term of the kind `per`."""
    found: list[Term] = []
    index = 0
    while index < len(terms):
        term = terms[index]
        last = _basis_noun(text, terms, index) if term.is_cue("per") else None
        if last is not None:
            extra = {
                meaning
                for t in terms[index + 1 : last + 1]
                for meaning in t.meanings
                if meaning.kind in ("metric", "weak") and ("part", "link") in terms[last].meanings
            }
            basis = Meaning("per", _basis(text, terms[last]))
            found.append(Term(term.start, terms[last].end, frozenset({basis, *extra})))
            index = last
        elif _has_unlisted_basis(text, term, terms) and not within(mentions, term.end, term.end + 16):
            found.append(Term(term.start, term.end, term.meanings | {Meaning("per", UNLISTED_BASIS)}))
        elif (
            re.search(r"/\s?$", text[max(0, term.start - 2) : term.start])
            and _is_noun(term)
            and not text[term.start : term.end].endswith("s")
            and not _is_alternative(found, term)
        ):
            found.append(Term(term.start, term.end, frozenset({Meaning("per", _basis(text, term))})))
        else:
            found.append(term)
        index += 1
    return found


def _is_alternative(before: list[Term], term: Term) -> bool:
    """ "GPU/CPU" lists two things; "GB/s/chip" and "Cores / SM" divide."""
    return (
        bool(before)
        and term.start - before[-1].end == 1
        and bool({"accelerator", "cpu"} & set(before[-1].values("part")))
        and not before[-1].is_cue("plain")
    )


def _is_noun(term: Term) -> bool:
    return bool(term.values("part")) or term.is_cue("system_noun")


def _basis(text: str, term: Term) -> str:
    return noun_key(text[term.start : term.end]) if term.is_cue("system_noun") else term.values("part")[0]


def _basis_noun(text: str, terms: list[Term], first: int) -> int | None:
    for index in range(first + 1, min(len(terms), first + 1 + BASIS_REACH)):
        between = text[terms[first].end : terms[index].start]
        if (
            re.search(r"[^\w\s-]", between)
            or len(between.split()) > BASIS_REACH
            or between.startswith(" one")
        ):
            return None
        if terms[index].is_cue("joint", "owner", "has", "per") and not _is_noun(terms[index]):
            return None
        if _is_noun(terms[index]):
            # In "each fabric link" and "per GPU die" the last noun counts; "per GPU link bandwidth" has two.
            following = terms[index + 1] if index + 1 < len(terms) else None
            is_compound = (
                following
                and following.start == terms[index].end + 1
                and _is_noun(following)
                and text[following.start : following.end].islower()
            )
            return index + 1 if is_compound and "link" in terms[index].values("part") else index
    return None


def _in_its_place(text: str, term: Term, terms: list[Term], mentions: list[Mention]) -> Term:
    """A word's neighbours settle its sense."""
    name = covers(mentions, term.start - 2)
    follows_chip = name is not None and name.member.kind == "chip"
    meanings = term.meanings
    if follows_chip and term.is_cue("chip_noun"):  # "Kite processors"
        meanings = meanings - {Meaning("part", "cpu")} | {Meaning("part", "accelerator")}
    elif follows_chip and term.values("part") == ["compute_die"] and _HAS.match(text, term.end):
        meanings = frozenset({Meaning("per", "compute_die")})  # "The Kite chiplet has…"
    elif text[term.start : term.end].lower() in ("dense", "sparse") and _describes_thing(text, term, terms):
        meanings = frozenset()  # "dense racks", "sparse models"
    return term._replace(meanings=meanings)


def _has_unlisted_basis(text: str, term: Term, terms: list[Term]) -> bool:
    """ "Per cluster group" and "units/GPC": a figure for some part is not the whole's."""
    if text[term.start : term.end].lower() == "per":
        following = covers(terms, term.end + 1)
        return text[term.end + 1 : term.end + 2].isalpha() and not (
            following and following.is_cue("rate_basis")
        )
    after = re.match(r" ?/ ?([A-Z]{2,4})\b", text[term.end : term.end + 9])
    return bool(term.values("part") and after and not covers(terms, term.end + after.start(1)))


def _describes_thing(text: str, adjective: Term, terms: list[Term]) -> bool:
    if not text[adjective.end + 1 : adjective.end + 5].islower() or _RATE_WORD.match(text, adjective.end):
        return False
    following = covers(terms, adjective.end + 1)
    return (
        following.is_cue("other_noun", "system_noun", "identity")
        if following
        else bool(_PLURAL_OR_GERUND.match(text, adjective.end))
    )
