"""The names that a figure may belong to beyond its own sentence, the latest first."""

import re
from collections.abc import Iterator, Sequence

from ..context import Lead
from ..lexicon import Lexicon
from ..products.texts import Named, remembered
from ..topics import LONGEST_HEAD, Setting
from .leads import MOST_NAMES
from .phrase import REACH
from .splitting import sentences
from .standing import FREE, products_in, standing_of, topic_of

_RUN_IN = re.compile(r"(?: \([^()]*\))?(?::| [—–=-] )")
_PRONOUN = re.compile(r"(?:[A-Z][\w ]{1,30}, )?(?:[Ii]ts?|[Tt]hey|[Tt]heir)\b(?! is (?:not|worth|possible))")
_CONTEST = re.compile(r"(?i)§ (?:vs\.?|versus|and|or|&) §")


def paragraph_leads(
    named: Named, earlier: Sequence[tuple[int, int]], own: tuple[int, int], lexicon: Lexicon
) -> Iterator[Lead]:
    """From the sentences before the figure's own."""
    topics = (topic_of(named, span, lexicon) for span in reversed(earlier[-MOST_NAMES:]))
    if _PRONOUN.match(named.text, own[0]) and (topic := next(filter(None, topics), None)):
        yield Lead(topic, "a pronoun stands for it in its paragraph")
    if earlier and (first := topic_of(named, earlier[0], lexicon)) and first.lead < 5:
        is_headline = earlier[0][1] < LONGEST_HEAD and not re.search(
            r"\b[a-z]", named.text[first.noun_end : earlier[0][1]]
        )
        is_head = is_headline or _RUN_IN.match(named.text, first.noun_end)
        yield Lead(first, "heads its paragraph" if is_head else "opens its paragraph")
    yield from _named_in(named, earlier, "its paragraph", lexicon)


def _named_in(named: Named, spans: Sequence[tuple[int, int]], where: str, lexicon: Lexicon) -> Iterator[Lead]:
    for span in reversed(spans[-MOST_NAMES:]):
        if topic := topic_of(named, span, lexicon):
            yield Lead(topic, f"a topic in {where}")
        for mention in reversed(products_in(named, *span)[:MOST_NAMES]):
            standing = standing_of(named, mention, lexicon)
            if mention is not topic and standing != "doubtful":
                yield Lead(mention, f"{'a rival' if standing == 'rival' else 'named'} in {where}")


@remembered
def _block_leads(named: Named, where: str, lexicon: Lexicon) -> tuple[Lead, ...]:
    return tuple(_named_in(named, sentences(named.text), where, lexicon))[: 2 * MOST_NAMES]


@remembered
def line_leads(named: Named, sign: str, lexicon: Lexicon) -> tuple[Lead, ...]:
    """From a heading, a caption or a lead-in. Where it sets names side by side, none is the first."""
    names = products_in(named, max(0, len(named.text) - 2 * REACH), len(named.text))[:MOST_NAMES]
    free = [each for each in names if standing_of(named, each, lexicon) in FREE] or names[:1]
    first = [] if _CONTEST.search(named.plain) else free[:1]
    aliases = [
        each
        for each in names
        if first
        and named.text[each.lead - 1 : each.lead] == "("
        and not each.counted
        and named.text.startswith(")", each.end)
        and first[0].is_numbered
    ]
    later = (Lead(each, f"{sign}, after another") for each in names if each not in (*first, *aliases))
    return (*(Lead(each, sign) for each in first), *later)


def setting_leads(setting: Setting, lexicon: Lexicon) -> Iterator[Lead]:
    """From what stands above the figure's block."""
    for named in setting.parents:
        yield from line_leads(named, "in its list's item above", lexicon)
    if setting.head:
        yield Lead(
            setting.head.mentions[0], "opens a line above" if setting.is_head_listed else "heads its list"
        )
    for named in setting.lead_ins[:1]:
        sign = "in its lead-in" if named.text.endswith(":") else "in the line above"
        yield from line_leads(named, sign, lexicon)
    for named in setting.recent[: setting.in_section]:
        if not (setting.is_head_listed and named is setting.head):
            yield from _block_leads(named, "its section", lexicon)
    naming = [each for each in setting.headings if any(mention.may_be_product for mention in each.mentions)]
    for depth, heading in enumerate(naming):
        is_own = heading is setting.headings[0]
        sign = "in an outer heading" if depth else "in its heading" if is_own else "in a heading above"
        yield from line_leads(heading, sign, lexicon)
    for named in setting.recent[setting.in_section :][:3]:
        yield from _block_leads(named, "an earlier section", lexicon)
