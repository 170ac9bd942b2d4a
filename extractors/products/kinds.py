"""What kind of thing a name stands for, from all its mentions together."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from ..lexicon import SYSTEM_NOUNS, Lexicon
from .mentions import Mention, is_known_chip

Kind = Literal["chip", "system", "family", "host", "other"]

VOTES: dict[str, tuple[Kind, int]] = {
    "chip_noun": ("chip", 2),
    "counted": ("chip", 1),
    "is chip_noun": ("chip", 3),
    "chip column": ("chip", 3),
    "machine_noun": ("system", 1),
    "site_noun": ("system", 1),
    **{f"is {noun}": ("system", 4) for noun in SYSTEM_NOUNS},
    "machine column": ("system", 4),
    "holds accelerators": ("system", 3),
    "holds many accelerators": ("system", 7),
    "system's name": ("system", 20),
    "architecture_noun": ("family", 1),
    "architecture's name": ("family", 20),
    "host": ("host", 3),
    "processor column": ("host", 2),
    "rated for inference": ("host", -10),
    "other_noun": ("other", 1),
}
"""Each sign of a kind, and its weight."""

MOST_VOTES = 3
"""A sign counts this often at most, so that one repeated phrase does not decide."""

_INSTANCE_TYPE = re.compile(r"[A-Za-z]\w*[._]\w*(?:large|small|medium|metal)\b")


def signs_of_kind(mention: Mention, lexicon: Lexicon) -> Iterator[str]:
    # "Kite Architecture" heads a page on any kind of product.
    if (
        mention.noun
        and not mention.is_implied
        and not (mention.noun == "architecture_noun" and mention.heads)
    ):
        yield mention.noun
    if is_known_chip(mention, lexicon):
        yield "is chip_noun"
    if re.split("[^a-z]", mention.name.lower())[0] in lexicon.vocabulary.cues["architecture_line"]:
        yield "architecture's name"
    if mention.predicate:
        yield f"is {mention.predicate}"
    if mention.counted and mention.noun in ("", "chip_noun"):
        yield "counted"
    suffixes = "|".join(lexicon.vocabulary.cues["system_suffix"])
    has_suffix = re.search(rf"(?i)\b(?:{suffixes}) ?[0-9]{{1,4}}\b(?! ?G)", mention.name)
    has_prefix = any(word.shape == "prefix" for word in mention.words)
    if has_suffix or has_prefix or _INSTANCE_TYPE.search(mention.name):
        yield "system's name"


def votes_of(signs: Counter[str]) -> Counter[Kind]:
    votes = Counter[Kind]()
    for sign, times in signs.items():
        if sign in VOTES:
            kind, weight = VOTES[sign]
            votes[kind] += weight * min(times, MOST_VOTES)
    return votes


def kind_of(votes: Counter[Kind], mentions: Sequence[Mention]) -> Kind:
    """A chip by default. "Kite software" says little of a name that is used in other ways too."""
    is_mostly_other = 2 * sum(mention.noun == "other_noun" for mention in mentions) > len(mentions)
    order: list[Kind] = ["chip", "system", "host", "family"]
    if is_mostly_other:
        order.append("other")
    return max(order, key=votes.__getitem__)
