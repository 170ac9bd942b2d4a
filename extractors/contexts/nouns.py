"""Reads the noun phrase after a whole number: "72 liquid-cooled Kite GPUs", "8-GPU rack"."""

from dataclasses import dataclass

from ..figures.numbers import Number
from ..lexicon import Term
from ..products.cast import Member, Mention, noun_key
from ..words.names import WORD
from .passage import Passage, covers, within

MOST_WORDS = 7
_JOINERS = ' \n-‑“”"'
_FUNCTION_WORDS = ("to", "the", "a", "an", "is", "are", "as", "times")
_ENDS_PHRASE = ("joint", "owner", "has", "against", "each", "difference", "unlisted", "hypothetical")


@dataclass(slots=True)
class Counted:
    part: str | None = None
    end: int = 0
    named: Member | None = None
    holder: str | None = None
    """The system that the count describes: "72-GPU rack"."""


def counted_by(passage: Passage, number: Number, limit: int) -> Counted | None:
    """Adjectives, a product's name and a figure may stand between a count and its noun."""
    text, position, counted = passage.text, number.end, Counted()
    is_adjective = text[position : position + 1] == "-"
    for _ in range(MOST_WORDS):
        word = WORD.search(text, position, min(limit, position + 60))
        gap = text[position : word.start()] if word else ""
        if not word or gap.strip(_JOINERS) or ("\n" in gap and word[0][0].isdigit() and counted.part):
            break
        term, position = covers(passage.terms, word.start()), word.end()
        if counted.part and is_adjective:
            counted.holder = noun_key(word[0]) if term and term.is_cue("system_noun") else None
            break
        if noun := _noun_in(passage, *word.span()):
            position = max(position, noun.end)
            if text[noun.end - 1] != "s" and text.startswith(" bandwidth", noun.end):
                break  # "4x 1.8 TB/s link bandwidth" counts no links.
            _take_noun(counted, noun, text[noun.end - 1] == "s", position)
        elif mention := covers(passage.mentions, word.start()):
            position = mention.end
            _take_name(counted, mention, text)
        elif inner := covers(passage.numbers, word.start()):
            if not (inner.unit or text[inner.end : inner.end + 1] == "-" or text[inner.start - 2].isalpha()):
                break
            position = max(position, inner.end)
        elif _ends_phrase(word[0], term, counted) or (
            is_adjective and word.start() == number.end + 1 and word[0].islower()
        ):
            break
        elif term:
            position = max(position, term.end)
    if is_adjective and counted.part == "port":
        return None  # A "dual-port" adapter has them, not the product.
    return counted if counted.part and (is_adjective or _agrees(text, number, counted)) else None


def _noun_in(passage: Passage, start: int, end: int) -> Term | None:
    """The word is a part's noun, or ends in one ("QuillLinks"), or is one with its version ("Core-v3")."""
    nouns = [term for term in within(passage.terms, start, end) if term.values("part")]
    if nouns and (nouns[-1].end >= end or (nouns[-1].start == start and end - nouns[-1].end < 3)):
        return nouns[-1]
    return None


def _take_noun(counted: Counted, noun: Term, is_plural: bool, end: int) -> None:
    """The head is the last plural: "2 GPU dies" counts dies, and "72 GPU link domain" GPUs."""
    part = noun.values("part")[0]
    if part == "core" and counted.part in ("cpu", "cpu_core", "compute_unit"):
        part = "compute_unit" if counted.part == "compute_unit" else "cpu_core"
    elif noun.is_cue("chip_noun") and counted.part in ("cpu", "accelerator"):
        part = counted.part  # "IPU processors", "CPU chips"
    if not counted.part or is_plural or counted.named or part == counted.part:
        # In "8 Kite Board GPUs" the board only says which GPUs.
        if part == "accelerator" and counted.named and counted.named.kind == "system":
            counted.named = counted.named.built_of
        counted.part, counted.end = part, end


def _take_name(counted: Counted, mention: Mention, text: str) -> None:
    """A name needs no noun: "72 Kite". A chip's name is more exact than its family's."""
    member = mention.member
    if member.kind == "other" or (counted.part and not (counted.named and counted.named.kind == "family")):
        return
    counted.named = member
    if member.kind == "system":
        is_superchip = "superchip" in text[mention.start : mention.end].lower()
        counted.part, counted.end = "superchip" if is_superchip else "node", mention.end
    elif member.established or member.seen > 1:
        counted.part, counted.end = "accelerator", mention.end


def _ends_phrase(word: str, term: Term | None, counted: Counted) -> bool:
    if term and (term.values("per") or term.is_cue(*_ENDS_PHRASE)):
        return True
    if counted.part:
        # A name may be followed by its form and then its noun: "8 Kite SXM GPUs".
        return word.islower() or not (counted.named or counted.part == "cpu_core")
    return word in _FUNCTION_WORDS or (word.islower() and word.endswith("s") and not term)


def _agrees(text: str, number: Number, counted: Counted) -> bool:
    """Several things take a plural: "an 823 sqmm die" counts no dies. "A 72 chip rack" counts chips."""
    words = text[number.end : counted.end].split()
    is_singular = bool(words) and words[-1].isalpha() and words[-1].islower() and not words[-1].endswith("s")
    return not is_singular or len(words) == 1 or number.value == "1" or number.times
