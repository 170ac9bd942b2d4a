"""Results that stand between their two figures: "192 GB, 1.5x the 128 GB of its predecessor"."""

import re
from collections.abc import Sequence

from .binding import Binding, alike, is_lead_in, metrics_of, plainly, variants
from .known import CLAUSE_END, Known, Spot, clause_after
from .links import FROM, TO
from .results import Result
from .sentence import Sentence

MOST_LINK_WORDS = 12
"""Between a result and the figure that it is measured from."""

ASIDE_REACH = 48

_ASIDE = re.compile(
    r"(?:(?<=\d)|(?<=\d[A-Z])|(?<=['’]s)|(?<=predecessor))"
    r"(?:,? which (?P<verb>[a-z ]{3,20}?)|,? at|,? with(?: its)?| and its) (?:just |only )?$"
)
BACK_REFERENCE = re.compile(r"(?:That|This)(?:['’]s| is| was| makes| represents| works| amounts| comes)\b")
_GIVES_VALUE = re.compile(r"(?:\bat|\bto|reaching|:) $")
_NAME_FOLLOWS = re.compile(r" (?:[A-Z][a-z]|[A-Z]{1,2}\d|model|version)")
_OWN_VERB = re.compile(r"\b(?:is|are|goes|go|stays|stay|remains|can|will|must)\b")


def measured_from(
    result: Result, sentence: Sentence, earlier: Sequence[Sentence], last: Binding | None, known: Known
) -> Binding | None:
    right = sentence.spot_after(result.end)
    link = plainly(sentence.between(result.end, right.start)) if right else ""
    link, is_aside = _without_aside(link, known)
    if right is None or not result.suits(right.dimension) or not _leads_to(link, right, sentence, known):
        return None
    rights = variants(right, sentence.spots, 1, known)
    before = [spot for spot in sentence.spots if spot.end <= result.start]
    lead = sentence.between(sentence.edge_before(result.start), result.start)
    if last and last.right[0] in before[-1:] and re.search(r"\band (?:\w+ ){0,2}$", lead):
        # "Twice the 96 GB of one and three times the 64 GB of another."
        return last._replace(right=rights) if alike(last.left[0], right, known, link) else None
    if not before and earlier and BACK_REFERENCE.match(lead):
        before = list(earlier[0].spots)
    left = [spot for spot in reversed(before) if alike(spot, right, known, link)]
    if not left and before and before[-1].dimension == right.dimension == "B/s" and link == " the ":
        # One interface against another: "900 GB/s of fabric, seven times the 128 GB/s of its PCIe port".
        left, is_plain = before[-1:], is_lead_in(lead, right.dimension, known)
        return Binding(left, rights, is_plain and _is_baseline(right, link, sentence, known), True)
    if not left:
        return _value_last(right, sentence, known)
    is_next = left[0] is before[-1] or bool(metrics_of(left[0], known) & metrics_of(right, known, link))
    certain = (
        is_next and is_lead_in(lead, right.dimension, known) and _is_baseline(right, link, sentence, known)
    )
    # In "5x faster than the Kite 2 at 4 TB/s" the figure may only describe the rival.
    certain = certain and not (is_aside and known.words.has(link, "OP/s"))
    # "192 GB (50% more) against a rival's 80 GB" may measure from a third figure.
    certain = certain and link.count(")") <= link.count("(")
    return Binding(left, rights, certain and (result.kind != "equal" or "," in lead), True)


def _without_aside(link: str, known: Known) -> tuple[str, bool]:
    """A rival's name may be followed by ", which has", "at" or "and its" before its figure."""
    aside = _ASIDE.search(link[-ASIDE_REACH:])
    if aside is None or (aside["verb"] and not known.words.pattern("has").fullmatch(aside["verb"])):
        return link, False
    return link[: len(link) - len(aside[0])] + " ", True


def _leads_to(link: str, right: Spot, sentence: Sentence, known: Known) -> bool:
    """The words from a result to a figure make it the baseline: "more than the", "the Kite 2's"."""
    words = known.words
    if CLAUSE_END.search(link) or len(link.split()) > MOST_LINK_WORDS or re.search(r"\b(?:to|at)\b", link):
        return False
    if words.has(link, "joiner", "comparing") or not (
        words.has(link, "baseline") or re.search("['’]s", link)
    ):
        return False
    return words.is_about(link, right.dimension) and not _opens_pair(right, link, sentence)


def _opens_pair(spot: Spot, opening: str, sentence: Sentence) -> bool:
    """In "doubles from 96 GB to 192 GB" and "twice the size (8 GB vs 4 GB)" both operands follow."""
    following = sentence.spot_after(spot.end)
    if following is None or following.dimension != spot.dimension:
        return False
    link = sentence.between(spot.end, following.start)
    return bool(FROM.search(opening) and TO.search(link)) or ("(" in opening and ")" not in link)


def _is_baseline(right: Spot, link: str, sentence: Sentence, known: Known) -> bool:
    """Not so in "40% faster than the 1.8 GHz Kite", or in "half the 64 GB reserve is freed"."""
    after = clause_after(sentence.place.text, right.end, sentence.end)
    if known.words.has(after, "adjusted") or _OWN_VERB.search(
        re.split(r"\b(?:that|which|and|so|but)\b", after)[0]
    ):
        return False
    return not _NAME_FOLLOWS.match(after) or bool(known.words.metrics(link, right.dimension))


def _value_last(right: Spot, sentence: Sentence, known: Known) -> Binding | None:
    """ "Three times the 900 TFLOPS of its predecessor, at 2.7 PFLOPS." """
    after = [spot for spot in sentence.spots if spot.start > right.start and alike(spot, right, known)]
    if not after:
        return None
    is_given = len(after) == 1 and _GIVES_VALUE.search(sentence.between(right.end, after[0].start))
    return Binding(after, [right], bool(is_given), True)


def changed_to(
    result: Result, sentence: Sentence, earlier: Sequence[Sentence], known: Known
) -> Binding | None:
    """ "The one had 128 GB; the other doubles that to 256 GB." """
    new = sentence.spot_after(result.end)
    if new is None or not re.fullmatch(
        r" (?:that|this|it)(?: figure)?,? to ", sentence.between(result.end, new.start)
    ):
        return None
    before = [spot for each in (*earlier, sentence) for spot in each.spots if spot.end <= result.start]
    old = [spot for spot in reversed(before) if alike(spot, new, known)]
    return Binding([new], old, old[0] is before[-1], True) if old else None
