"""The third stage: what stands around each block, and so what it is about."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ..facts.document import Block, Footnote, Heading, Paragraph, Table
from .products.texts import Named, Texts, remembered

LONGEST_HEAD = 60
"""A line up to this length that opens with a name heads what follows, as a heading does."""
RECENT_BLOCKS = 8
LIST_REACH = 2

_HOST_WORDS = re.compile(r"(?i)\b(?:v?CPUs?|VRAM|SSD|NVMe|[0-9]+ cores)\b")
_NOTE_LABEL = re.compile(r"([0-9])\.? ")
_ENDS_A_SENTENCE = re.compile(r"[.!?]$")


@dataclass(frozen=True, slots=True)
class Setting:
    """Where a block stands. Each list has the nearest first."""

    headings: tuple[Named, ...] = ()
    lead_ins: tuple[Named, ...] = ()
    """The lines that introduce its list or table."""
    parents: tuple[Named, ...] = ()
    """The items of its list that it stands under."""
    head: Named | None = None
    """The last line of its section that is little more than a name."""
    recent: tuple[Named, ...] = ()
    """The paragraphs before it that name something, those of the sections above included."""
    in_section: int = 0
    """How many of `recent` are in its own section."""
    topics: frozenset[str] = frozenset()
    """Those of the nearest heading that has any."""
    has_host: bool = False
    """It, or a short line next to it, gives a host's processors."""
    is_head_listed: bool = False
    """Its `head` is only another item of its list."""


def settings_of(texts: Texts) -> list[Setting]:
    """One for each block."""
    return list(_settings(texts))


def _settings(texts: Texts) -> Iterator[Setting]:
    levels: list[int] = []
    headings: tuple[Named, ...] = ()
    lead_ins: tuple[Named, ...] = ()
    recent: tuple[Named, ...] = ()
    items: list[tuple[int, Named]] = []
    head, in_section, topics = None, 0, frozenset[str]()
    for index, block in enumerate(texts.document.blocks):
        named = texts.at.get((index, None))
        is_listed = isinstance(block, Table) or _is_item(block)
        if isinstance(block, Heading) and named:
            levels = [level for level in levels if level < block.level]
            headings = headings[len(headings) - len(levels) :]
            levels, lead_ins, head, in_section = [*levels, block.level], (), None, 0
        depth = block.depth if isinstance(block, Paragraph) else 0
        items = [(level, item) for level, item in items if level < depth]
        parents, has_host = tuple(item for _, item in reversed(items)), _has_host(index, texts)
        is_beside = (
            head is not None and head not in parents and _is_item(texts.document.blocks[head.passage.block])
        )
        yield Setting(
            headings,
            lead_ins if is_listed else (),
            parents,
            head,
            recent,
            in_section,
            topics,
            has_host,
            is_beside,
        )
        items += [(depth, named)] if named and is_listed else []
        if named is None or isinstance(block, Footnote):
            continue
        if isinstance(block, Heading):
            headings = (named, *headings)
            topics = _inherited(headings, texts)
            continue
        if not is_listed:
            lead_ins = (named,)
        elif named.text.endswith(":"):
            lead_ins = (named, *lead_ins[-1:])
        head = named if _is_head(named) else head if is_listed or len(named.text) < LONGEST_HEAD else None
        if named.mentions:
            recent, in_section = (named, *recent[: RECENT_BLOCKS - 1]), in_section + 1


def _is_item(block: Block) -> bool:
    return isinstance(block, Paragraph) and block.role == "item"


def _has_host(index: int, texts: Texts) -> bool:
    near = (texts.at.get((other, None)) for other in range(index - LIST_REACH, index + LIST_REACH + 1))
    lines = (
        each for each in near if each and (each.passage.block == index or len(each.text) < 2 * LONGEST_HEAD)
    )
    return any(map(_names_host, lines))


@remembered
def _names_host(named: Named) -> bool:
    return bool(_HOST_WORDS.search(named.plain)) or any(name.noun == "host" for name in named.mentions)


def _inherited(headings: tuple[Named, ...], texts: Texts) -> frozenset[str]:
    """A title says what the whole document is for, which tells little of any one section."""
    found = (texts.lexicon.topics(heading.plain) for heading in headings[:-1] or headings)
    # A heading with a name starts a subject of its own. Contents end where the next heading starts.
    for depth, (heading, topics) in enumerate(zip(headings, found, strict=False)):
        if topics := topics - ({"navigation"} if depth else set()):
            return topics
        if any(mention.is_numbered for mention in heading.mentions):
            break
    return frozenset()


def _is_head(named: Named) -> bool:
    if len(named.text) > LONGEST_HEAD or not named.mentions or _ENDS_A_SENTENCE.search(named.text):
        return False
    first = named.mentions[0]
    is_product = first.shown and first.may_be_product and first.noun != "architecture_noun"
    return is_product and first.lead < 3 and not first.counted


class Notes:
    """A document's footnotes. Labels repeat, so the next note after a mark is meant."""

    def __init__(self, texts: Texts) -> None:
        self._by_label: dict[str, list[Named]] = defaultdict(list)
        for index, block in enumerate(texts.document.blocks):
            if isinstance(block, Footnote):
                self._by_label[block.label].append(texts.at[index, None])
            elif isinstance(block, Heading) and isinstance(texts.document.blocks[index - 1], Footnote):
                # A note among others may be set like a heading.
                label = _NOTE_LABEL.match(block.content.text)
                self._by_label[label[1] if label else ""].append(texts.at[index, None])

    def on(self, named: Named, start: int = 0, end: int | None = None) -> list[Named]:
        """The notes whose marks stand in this stretch of a passage."""
        passage, found = named.passage, []
        for offset, label in passage.content.marks:
            if start <= offset <= (len(named.text) if end is None else end) and (
                notes := self._by_label.get(label)
            ):
                found.append(next((note for note in notes if note.passage.block > passage.block), notes[-1]))
        return found
