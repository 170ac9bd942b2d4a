"""A figure's context: the words around it, and the names that it may belong to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .figures.passages import Figure
from .lexicon import Lexicon, Term
from .products.mentions import Mention

Role = Literal[
    "after",
    "before",
    "note",
    "share",
    "label",
    "shared",
    "lead",
    "beside",
    "section",
    "intro",
    "remark",
    "heading",
]
"""Nearest first: the figure's own words after and before it; its footnotes; its share of a label for several
figures; a row's label or a column's header; the words after its list; the words that lead up to it;
those of the figures beside it; a section row; a caption or a lead-in; a remark on the table; a heading."""

Source = Literal["own", "subject", "column", "around"]
"""What states a scope: the figure's words, its sentence's subject, its column's sizes, or other text."""

WHOLE = "whole"
"""What a total is of, where its table also gives figures for each node."""

MOST_IN_A_NODE = 16
"""Accelerators."""

OWN: tuple[Role, ...] = ("after", "before")
NEAR: tuple[Role, ...] = (*OWN, "share", "label")


class Layer(NamedTuple):
    role: Role
    text: str
    terms: tuple[Term, ...]

    @classmethod
    def of(cls, role: Role, text: str, lexicon: Lexicon) -> "Layer":
        return cls(role, text, lexicon.terms(text))

    def values(self, kind: str) -> list[str]:
        """In the order of the text, each once."""
        return list(dict.fromkeys([value for term in self.terms for value in term.values(kind)]))

    def has(self, *cues: str) -> bool:
        return any(term.is_cue(*cues) for term in self.terms)


class Lead(NamedTuple):
    """A name that a figure may belong to, and how it stands to the figure."""

    mention: Mention
    sign: str


class Scope(NamedTuple):
    """What a figure is said to be for."""

    level: Literal["part", "accelerator", "noun", "total"]
    what: str = ""
    """The part, or the noun as printed: "rack", "login node"."""
    source: Source = "own"


class Count(NamedTuple):
    """What a number counts: a part, a named product, or both."""

    part: str | None
    named: Mention | None = None
    noun: str = ""
    end: int = 0


@dataclass(frozen=True, slots=True)
class Context:
    figure: Figure
    layers: tuple[Layer, ...]
    leads: tuple[Lead, ...]
    signs: frozenset[str]
    scope: Scope | None = None
    count: Count | None = None
    metric: str | None = None
    """Where the figure's form alone tells it: "PCIe Gen 5"."""
    position: tuple[int, int] = (0, 1)
    """Which it is of how many figures that share their words."""
    line: tuple[int, ...] = ()
    """The same for the figures of one row or column of like figures."""

    def near(self, *roles: Role) -> Iterator[Layer]:
        return (layer for layer in self.layers if layer.role in roles)

    def own(self, role: Role) -> Layer:
        return next(self.near(role), Layer(role, "", ()))

    def has(self, cue: str, *roles: Role) -> bool:
        return any(layer.has(cue) for layer in self.near(*roles))
