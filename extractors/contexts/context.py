"""A figure's context: layers of words, nearest first. Tables and prose differ only in how they build it."""

from dataclasses import dataclass
from typing import Literal

from ..figures.units import WrittenUnit
from ..lexicon import Lexicon, Term
from ..products.cast import Member
from ..words.names import WORD
from .figures import Found
from .passage import Passage, covers, within

Role = Literal[
    "own", "note", "neighbour", "label", "sentence", "section", "caption", "remark", "heading", "title"
]


@dataclass(frozen=True, slots=True)
class Layer:
    role: Role
    terms: tuple[Term, ...] = ()
    subjects: tuple[Member, ...] = ()
    units: tuple[WrittenUnit, ...] = ()
    strange: bool = False
    """It has words that the vocabulary lacks, so it may name something that no outer layer does."""
    text: str = ""
    is_part: bool = False
    """It is one figure's share of a label that serves several."""
    alike: bool = False
    """It is a neighbour with the same kind of unit."""

    def values(self, kind: str) -> list[str]:
        """The distinct values of one kind of meaning, nearest first."""
        return list(dict.fromkeys(value for term in self.terms for value in term.values(kind)))

    def has_cue(self, *names: str) -> bool:
        return any(term.is_cue(*names) for term in self.terms)


@dataclass(slots=True)
class Site:
    """A figure where it stands."""

    found: Found
    passage: Passage
    span: tuple[int, int]
    """Its sentence, or its whole cell."""
    block: int
    layers: list[Layer]
    cell: tuple[int, int] | None = None
    in_table: bool = False
    """It has labels. A long cell is read as running text, and has none."""
    by_row: bool = False
    """Its row names the product, so its column's header says what it is."""
    chip: Member | None = None
    """The accelerator that its table names for its product."""
    beside_host: bool = False
    """Its table also lists host processors."""
    position: tuple[int, int] = (0, 1)
    """Which of how many like figures it is, for "dense / sparse" above "312 / 624"."""
    row_label: str = ""
    header: str = ""
    refusal: str | None = None
    is_owned: bool = False
    """Its sentence names or describes its subject."""
    for_whole: bool = False
    """Its sentence has turned from "each GPU" to "the rack"."""
    explicit: bool = True
    """Its subject is stated beside it, not carried over from afar."""

    @property
    def own(self) -> Layer:
        return self.layers[0]

    def near(self, *roles: Role) -> list[Layer]:
        return [layer for layer in self.layers if layer.role in roles]


def strange_words(passage: Passage, start: int, end: int, lexicon: Lexicon) -> list[str]:
    """The words that are no term, name, number or unit."""
    units = [
        (start + begin, start + unit.end) for begin, unit in lexicon.units.in_label(passage.text[start:end])
    ]

    def is_known(at: int) -> bool:
        found = covers(passage.terms, at) or covers(passage.mentions, at) or covers(passage.numbers, at)
        return bool(found) or any(begin <= at < stop for begin, stop in units)

    words = WORD.finditer(passage.text, start, end)
    return [
        word[0]
        for word in words
        if len(word[0]) > 2 and not word[0][0].isdigit() and not is_known(word.start())
    ]


def layer_of(role: Role, passage: Passage, lexicon: Lexicon, span: tuple[int, int] | None = None) -> Layer:
    start, end = span or (0, len(passage.text))
    end = min(end, start + 400)
    text = passage.text[start:end]
    mentions = within(passage.mentions, start, end)
    # A second name in brackets is the first one's part number or code name.
    members = (m.member for m in mentions if m is mentions[0] or passage.text[m.start - 1] != "(")
    return Layer(
        role,
        tuple(within(passage.terms, start, end)),
        tuple(dict.fromkeys(member for member in members if member.kind != "other")),
        tuple(unit for _, unit in lexicon.units.in_label(text)),
        bool(strange_words(passage, start, end, lexicon)),
        text,
    )
