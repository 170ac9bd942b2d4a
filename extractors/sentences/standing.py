"""How a name stands in its sentence: as its subject, as a rival, in passing."""

import re
from typing import Literal

from ..lexicon import Lexicon, Term
from ..products.mentions import Mention
from ..products.texts import BLANK, Named

Standing = Literal["acting", "plain", "counted", "passing", "aside", "rival", "doubtful"]

FREE: tuple[Standing, ...] = ("acting", "plain")
"""A name that stands so can be what its sentence is about."""

REACH = 48
MOST_BETWEEN = 2
"""Words between a cue and the name that it governs: "than the older Kite"."""

_LIKENESS = re.compile(
    r"(?i)\b(?:identical|similar|same|equal|compar\w+|as \w+)\b[^,;:]*\b(?:to|as) (?:\w+ ){0,3}\Z"
)
_BREAK = re.compile(rf"[,;:.(){BLANK}]")


def products_in(named: Named, start: int, end: int) -> list[Mention]:
    return [mention for mention in named.between(start, end) if mention.may_be_product]


def standing_of(named: Named, mention: Mention, lexicon: Lexicon) -> Standing:
    before = named.plain[max(0, mention.lead - REACH) : mention.lead]
    cue = _governing(before, lexicon)
    if not mention.shown:
        return "doubtful"
    if mention.acts and not mention.counted and not (cue and cue.is_cue("against")):
        return "acting"
    if (cue and cue.is_cue("against")) or _LIKENESS.search(before):
        return "rival"
    if mention.counted:
        return "counted"
    if (cue and cue.is_cue("passing")) or mention.noun == "architecture_noun":
        return "passing"
    if before.count("(") > before.count(")"):
        return "aside"
    return "acting" if mention.predicate else "plain"


def _governing(before: str, lexicon: Lexicon) -> Term | None:
    cue = next(
        (term for term in reversed(lexicon.terms(before)) if term.is_cue("against", "passing", "has")), None
    )
    between = before[cue.end :] if cue else ""
    words = [word for word in between.split() if not lexicon.is_cue(word, "determiner")]
    return cue if len(words) <= MOST_BETWEEN and not _BREAK.search(between) else None


def topic_of(named: Named, span: tuple[int, int], lexicon: Lexicon) -> Mention | None:
    """The name that a sentence is about."""
    return next(
        (each for each in products_in(named, *span) if standing_of(named, each, lexicon) in FREE), None
    )
