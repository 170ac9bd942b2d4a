"""Which names a document shows to be products', from all their mentions together."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

from ..lexicon import Lexicon
from .mentions import Mention
from .shapes import Shapes, name_key

Setting = Literal["heading", "cell", "text"]
Standing = Literal["shown", "possible", "none"]

SHORT_CELL = 40
OFTEN = 3

_OWNER = r"(?:©|\(c\)|[Cc]opyright)[ ©0-9,–-]*(?P<owner>[A-Z]\w+)"
_FIRM = (
    r"(?:,| is) an? (?:[\w-]+ ){0,4}(?:start-?up|company|firm|vendor)\b|['’]s (?:CEO|CTO|(?:co-?)?founder)"
)
_ARTICLE = re.compile(r"(?i)\b(?:the|an?|each|our|my|one|single)(?: [a-z-]+)? \Z")
_RUN_IN = re.compile(r"(?: \([^()]*\))?(?::| [—–=-] )")
_HAS_A_FIGURE = re.compile(
    r"(?: [a-z]+){1,3} ~?[0-9][0-9.,]* ?(?:[GT]i?B of (?:HBM|GDDR|VRAM)|[TP](?:FL)?OPS)"
)
_FIGURES_FOLLOW = re.compile(r"(?:,| with| at|:)? \(?~?[0-9]")


def companies_in(lines: Iterable[str], lexicon: Lexicon) -> frozenset[str]:
    """The words that stand before "Inc.", after "©", or where only a company can."""
    endings, verbs = ("|".join(lexicon.vocabulary.cues[cue]) for cue in ("company", "speaks"))
    firm = rf"\b(?P<firm>[A-Z]\w+)(?:,? (?i:{endings})\b| (?:also |today )?(?:{verbs})\b|{_FIRM})"
    pattern = re.compile(f"{_OWNER}|{firm}")
    found = (match["owner"] or match["firm"] for line in lines for match in pattern.finditer(line))
    return frozenset(word.lower() for word in found if word.isalpha())


def standings(
    found: Iterable[tuple[str, Setting, Iterable[Mention]]], shapes: Shapes, companies: frozenset[str]
) -> dict[str, Standing]:
    """By the key of each name. A word with a capital and no more to show for it is no name."""
    signs: dict[str, list[set[str]]] = defaultdict(list)
    for text, setting, mentions in found:
        for mention in mentions:
            signs[name_key(mention.name)].append(set(_signs(mention, text, setting, shapes)))
    return {key: _standing(each, key in companies) for key, each in signs.items()}


def _signs(mention: Mention, text: str, setting: Setting, shapes: Shapes) -> Iterator[str]:
    before = text[max(0, mention.lead - 24) : mention.lead]
    opens = not re.search(r"\w", text[: mention.lead][:20])
    introducers = [term for term in shapes.lexicon.terms(before) if term.is_cue("introduces")]
    flags = {
        "numbered": mention.is_numbered,
        "described": bool(mention.noun or mention.predicate) or mention.name in shapes.catalogue,
        "product": bool(mention.vendor)
        or (mention.counted and mention.is_numbered)
        or any(t.end + 2 >= len(before) for t in introducers),
        "acts": mention.acts,
        "has a figure": mention.acts and bool(_HAS_A_FIGURE.match(text, mention.end)),
        "heads": mention.heads
        or (opens and (bool(_RUN_IN.match(text, mention.end)) or len(text) - mention.end < 3)),
        "heading": setting == "heading",
        "cell": setting == "cell" and opens and len(text) <= SHORT_CELL,
        "article": bool(_ARTICLE.search(before)),
        "figures": bool(_FIGURES_FOLLOW.match(text, mention.end)),
        "capitalised": setting != "heading" and bool(re.search(r"[a-z,] \Z", before)),
    }
    return (sign for sign, holds in flags.items() if holds)


def _standing(mentions: list[set[str]], is_company: bool) -> Standing:
    signs = set().union(*mentions)
    if is_company:
        return "possible" if signs & {"described", "cell"} else "none"
    if signs & {"described", "product", "has a figure"}:
        return "shown"
    if "numbered" in signs:
        is_shown = (
            signs & {"acts", "heads", "heading", "article", "figures", "cell"} or len(mentions) >= OFTEN
        )
        return "shown" if is_shown else "possible"
    is_repeated = len(mentions) > 1 and bool(signs & {"capitalised", "heading", "cell"})
    if is_repeated and (signs & {"acts", "heads", "heading", "figures"} or len(mentions) >= OFTEN):
        return "shown"
    return "possible" if signs & {"acts", "heads", "cell"} or {"capitalised", "figures"} <= signs else "none"
