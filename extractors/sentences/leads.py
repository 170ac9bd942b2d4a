"""The names of its own sentence that a figure may belong to."""

import re
from collections.abc import Iterator, Sequence

from ..context import Lead
from ..lexicon import Lexicon
from ..products.mentions import Mention
from ..products.texts import Named
from .phrase import REACH, Phrase
from .standing import FREE, products_in, standing_of

MOST_NAMES = 6
"""Taken from one sentence or line."""

_POSSESSIVE = re.compile(r"(?:['’]s?|, whose)(?: [\w-]+){0,3} ~?")
_ADJACENT = re.compile(r"(?: [A-Z]\w+(?= [0-9]))?[ :,]{0,2}(?:[-–—=] )?\(?(?:up to |at |with |an? )?~?")
_CLAUSE = re.compile(r",? (?:which|that|each|whose|with|having|(?:is |was )?an?)\b[^;]*")
_HAS = re.compile(r"(?: [a-z]+){1,4} ~?")
_WHICH = re.compile(r", which [a-z]+s [^,;()]*")
_OWNED = re.compile(r"(?:[\w/-]+ ){0,5}?(?:on|for|in|of|from|per|across) (?:[a-z-]+ ){0,3}")
_AND_MORE = re.compile(r"(?:[\w/-]+ ){0,3}and [\w./ ]{1,24}? (?:on|for|in|of) (?:[a-z-]+ ){0,3}")
_FRONTED = re.compile(r"(?:With|At|Featuring|Offering|Boasting|Packing|Delivering|Powered|Built|Equipped)\b")
_OPENS_CLAUSE = re.compile(
    r"(?i)(?:\A\W*|[;:—] ?|, and |\b(?:while|whereas|but|so|because|although),? )"
    r"(?:(?:the|an?|each|every|our|its|this) )?(?:new )?\Z"
)
_FORMER = re.compile(r"(?i)\bthe (former|latter)\b")


def sentence_leads(named: Named, span: tuple[int, int], phrase: Phrase, lexicon: Lexicon) -> Iterator[Lead]:
    own = phrase.count.named if phrase.count else None
    before = [
        each for each in products_in(named, span[0], phrase.number.start) if each not in (own, phrase.inside)
    ]
    after = [each for each in products_in(named, phrase.number.end, span[1]) if each is not own]
    if phrase.inside:
        yield Lead(phrase.inside, "within its name")
    if paired := _paired(named, span, phrase, before, after):
        yield Lead(paired, "paired with it")
        return
    yield from _before(named, span, phrase, before, lexicon)
    is_fronted = not before and _FRONTED.match(named.text, span[0])
    for mention in after[:2]:
        is_subject = is_fronted and re.search(
            r", (?:the |our )?(?:\w+ )?\Z", named.text[: mention.lead][-20:]
        )
        yield Lead(
            mention, "the subject after it" if is_subject else _following(named, mention, phrase, lexicon)
        )


def _before(
    named: Named, span: tuple[int, int], phrase: Phrase, names: Sequence[Mention], lexicon: Lexicon
) -> Iterator[Lead]:
    turn = _last_turn(named.plain, span[0], phrase.number.start, lexicon)
    standings = {each: standing_of(named, each, lexicon) for each in (*names[:1], *names[-MOST_NAMES:])}
    if (
        names
        and not names[-1].counted
        and _WHICH.fullmatch(named.plain, names[-1].noun_end, phrase.number.start)
    ):
        standings[names[-1]] = "acting" if names[-1].shown else "doubtful"
    free = [each for each, standing in standings.items() if standing in FREE]
    if names:
        yield from _last_before(named.plain, names[-1], phrase)
    opening = [each for each in free if _OPENS_CLAUSE.search(named.plain[span[0] : each.lead][-REACH:])]
    for mention, standing in reversed(standings.items()):
        flags = {
            "opens its clause": mention in opening[-1:] and mention in free[-1:],
            f"before, {standing}": True,
            "before a turn": mention.start < turn and any(each.start >= turn for each in free),
            "first in its sentence": mention in free[:1],
            "last free name before it": mention in free[-1:],
        }
        yield from (Lead(mention, sign) for sign, holds in flags.items() if holds)


def _last_before(text: str, mention: Mention, phrase: Phrase) -> Iterator[Lead]:
    gap = text[mention.noun_end : phrase.number.start]
    if mention.acts and not mention.counted and _HAS.fullmatch(gap):
        yield Lead(mention, "said to have it")
    if _POSSESSIVE.fullmatch(gap):
        yield Lead(mention, "its possessor")
    elif _ADJACENT.fullmatch(gap):
        yield Lead(mention, "right before it")
    elif gap.startswith(" (") and ")" not in gap:
        yield Lead(mention, "before its bracket")
    elif _CLAUSE.fullmatch(gap):
        yield Lead(mention, "its clause is about it")
    yield Lead(mention, "in closed brackets" if gap.count(")") > gap.count("(") else "last name before it")


def _following(named: Named, mention: Mention, phrase: Phrase, lexicon: Lexicon) -> str:
    gap = named.plain[phrase.end : mention.lead].replace("\n", " ").lstrip(")").lstrip()
    if standing_of(named, mention, lexicon) in ("counted", "rival", "doubtful") and not phrase.baseline:
        return "later in its sentence"
    if phrase.baseline and _AND_MORE.fullmatch(gap):
        return "its owner"
    if mention.lead > phrase.after[1] + 2:
        return "later in its sentence"
    if gap in ("", "("):
        return "right after it"
    return "its owner" if _OWNED.fullmatch(gap) else "later in its phrase"


def _paired(
    named: Named, span: tuple[int, int], phrase: Phrase, before: Sequence[Mention], after: Sequence[Mention]
) -> Mention | None:
    """By "respectively", or by "the former" and "the latter"."""
    if (which := _FORMER.findall(named.text, span[0], phrase.number.start)) and len(before) == 2:
        return before[1] if which[-1].lower() == "latter" else before[0]
    index, size = phrase.position
    if size < 2 or "respectively" not in named.text[phrase.end : min(span[1], phrase.end + REACH)]:
        return None
    names = after if len(after) == size else before[-size:]
    return names[index] if len(names) == size else None


def _last_turn(text: str, start: int, end: int, lexicon: Lexicon) -> int:
    """Where the clause that holds a figure starts."""
    start = max(start, end - 3 * REACH)
    turns = [term.end for term in lexicon.terms(text[start:end]) if term.is_cue("turn")]
    return start + max([*turns, text.rfind(";", start, end) - start, 0])
