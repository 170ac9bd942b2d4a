"""Two figures that a sentence sets against each other, and a result that stands beside the pair."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .binding import Binding, alike, is_lead_in, variants
from .known import Known, Spot, clause_after, clause_before
from .results import Result
from .sentence import Sentence

MOST_LINK_WORDS = 24

FROM = re.compile(r"(?i)\bfrom\b(?:(?!\bto\b)[^,;]){0,40}$")
TO = re.compile(r"(?i)\bto (?:[a-z]+ ){0,2}~?$|(?:→|->) ?$")
# "From 4 to 6 TB/s gives a 20% gain" tells of an effect, not of the two figures.
_EFFECT = re.compile(r"\b(?:giv|mak|provid|deliver|bring|offer|mean|yield)\w*|\bfor an?\b")
_OPENING_RIVAL = re.compile(r"(?:Compared (?:to|with)|Relative to|Versus|Against|Next to) ")
_MULTIPLIED = re.compile(r"\d ?[x×*] ?$")


def find_links(sentence: Sentence, known: Known) -> Iterator[Binding]:
    """ "A versus B", "from B to A", "comparing A with B", and mere contrast: "A, while B"."""
    words = known.words
    for one, other in pairwise(sentence.spots):
        opening = sentence.between(sentence.edge_before(one.start), one.start)
        link = sentence.between(one.end, other.start)
        if sentence.spot_after(one.end) is not other or len(link.split()) > MOST_LINK_WORDS:
            continue
        if one.dimension != other.dimension or _MULTIPLIED.search(opening) or _MULTIPLIED.search(link):
            continue
        if not alike(one, other, known):
            # A link's bandwidth is set against the memory's only to give their ratio.
            yield from [Binding([one], [other], False, False)] if words.has(link, "against") else ()
            continue
        first, second = variants(one, sentence.spots, -1, known), variants(other, sentence.spots, 1, known)
        is_compared = words.has(opening, "comparing") and re.search(r"\b(?:to|with)\b", link)
        if (FROM.search(opening) and TO.search(link)) or link.strip() in ("→", "->"):
            yield Binding(second, first, True, True)
        elif TO.search(opening) and FROM.search(link):
            yield Binding(first, second, True, True)
        elif _OPENING_RIVAL.match(opening) and link.count(",") == 1 and not words.has(link, "joiner"):
            yield Binding(second, first, True, True)
        elif words.has(link, "against") or is_compared:
            yield Binding(first, second, not re.search(r"\b(?:and|but|rather)\b|;", link), False)
        elif words.has(link, "contrast"):
            yield Binding(first, second, False, False)


def beside_link(result: Result, sentence: Sentence, links: Sequence[Binding], known: Known) -> Binding | None:
    """A result right after or before two linked figures: "8 against 4 TB/s, a 2x gain"."""
    found = []
    for link in links if result.kind != "equal" else ():
        first, second = sorted([link.left[0], link.right[0]], key=lambda spot: spot.start)
        is_clear = (
            _is_said_of(result, first, second, sentence, known) if result.suits(first.dimension) else None
        )
        if is_clear is not None:
            is_contrast = known.words.has(sentence.between(first.end, second.start), "contrast")
            found.append(link._replace(certain=is_clear and (link.certain or is_contrast)))
    certain = [link for link in found if link.certain]
    return certain[0] if len(certain) == 1 else found[0]._replace(certain=False) if found else None


def _is_said_of(result: Result, first: Spot, second: Spot, sentence: Sentence, known: Known) -> bool | None:
    """Whether the words around a result keep to the pair; None where it does not stand next to them."""
    text, words, dimension = sentence.place.text, known.words, first.dimension
    start, end = sentence.edge_before(result.start), sentence.edge_after(result.end)
    if second.end == start:
        tail, lead = clause_after(text, result.end, end), text[start : result.start]
        # "Twice that with sparsity" and "doubled for both directions" give further figures.
        if result.worded and (re.match(r" (?:that|those|for|when|with)\b", tail) or words.qualifiers(tail)):
            return None
        tail = re.split(r"\b(?:and|without|that|which)\b", tail)[0]
        is_clear = is_lead_in(lead, dimension, known) and not _EFFECT.search(
            clause_before(lead, 0, len(lead))
        )
    elif first.start == end:
        tail = re.sub(r"(?i)\b(?:at|comparing|going|moving)\b", "", text[result.end : end])
        lead = re.split(r"\b(?:and|that|which)\b", clause_before(text, start, result.start))[-1]
        if re.search(r"\band\b", tail):
            return False
        is_clear = words.is_about(lead, dimension) and not re.search(
            r"(?i)\b(?:when|by) (?:going|moving)", text[result.end : end]
        )
    else:
        return None
    return is_clear and words.is_about(tail, dimension) and alike(first, second, known, tail)
