"""A small tree of elements, with HTML's names, in which every stretch of text knows its line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from ..marks import LOWER, RAISE, raised
from ..raw import SOFT_BREAK, Raw, join

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
TITLE = "#title"
"""The name given to what acts as a heading without being one: the title of a tab, an accordion or a card."""
TEXT = "#text"
"""The name given to a run of text between blocks."""
TOOLTIP = "tip-"
"""How the labels of the notes begin that are made from tooltips."""
NOTE = "#note"
"""The name given to a footnote's text. Its attribute `label` is the mark that points to it."""
INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "bdo",
        "big",
        "br",
        "cite",
        "code",
        "data",
        "del",
        "dfn",
        "em",
        "font",
        "i",
        "img",
        "ins",
        "kbd",
        "label",
        "mark",
        "nobr",
        "output",
        "q",
        "s",
        "samp",
        "small",
        "span",
        "strike",
        "strong",
        "sub",
        "sup",
        "time",
        "tt",
        "u",
        "var",
        "wbr",
    ]
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SEPARATE_ELEMENTS = frozenset({"span", "small", "label", "strong", "b", "a", "em", "data"})
_LABEL_MEETS_VALUE = r"[a-z]{2}\|[A-Z\d]|[A-Za-z]\d{1,2}\|\d{1,3}[ ,.]"
_UNIT_MEETS_WORD = r"(?:[A-Z]{2}|/s|\d ?W)\|[A-Za-z]{3}"
_WORDS_MEET = re.compile(f"{_LABEL_MEETS_VALUE}|{_UNIT_MEETS_WORD}")
_SEAM = 6


@dataclass(eq=False)
class Node:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Node | Raw"] = field(default_factory=list)
    line: int | None = None

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    @cached_property
    def hints(self) -> frozenset[str]:
        """The words in the class and the role, which say what the author meant the element to be."""
        return frozenset(word.lower() for word in _WORD.findall(f"{self.get('class')} {self.get('role')}"))

    @property
    def elements(self) -> list["Node"]:
        return [child for child in self.children if isinstance(child, Node)]

    def descendants(self) -> Iterator["Node"]:
        stack = self.elements[::-1]
        while stack:
            node = stack.pop()
            yield node
            stack += node.elements[::-1]

    def words(self) -> str:
        """The text, roughly, for tests on it. `raw_of` gives it as it is read."""
        texts = (child.words() if isinstance(child, Node) else child.text for child in self.children)
        return " ".join(filter(None, map(str.strip, texts)))

    def empty(self) -> None:
        """A cell keeps its place, or the next ones would move into its column."""
        self.tag, self.children = self.tag if self.tag in ("td", "th") else "span", []

    def remove(self) -> None:
        self.tag, self.children = "span", []


def heading_in(node: Node) -> str | None:
    """The tag of the first heading in a node."""
    return next((inner.tag for inner in chain([node], node.descendants()) if inner.tag in HEADINGS), None)


def text_lines(text: str, line: int) -> Raw:
    """Source text that begins on `line`. Its line ends read as spaces."""
    if "\n" not in text:
        return Raw.on_line(text, line)
    return join((Raw.on_line(part, number) for number, part in enumerate(text.split("\n"), line)), SOFT_BREAK)


def raw_of(node: Node) -> Raw:
    """An element's text, with a line break between its blocks. Footnotes inside it are left out."""
    pieces: list[Raw] = []
    _gather(node, pieces)
    return join(pieces)


def _gather(node: Node, pieces: list[Raw]) -> None:
    previous: Node | Raw | None = None
    for child in node.children:
        if previous and _stand_apart(previous, child):
            pieces.append(Raw(" "))
        if isinstance(child, Raw):
            pieces.append(child)
        elif child.tag == "sup" or _is_small_mark(child, pieces):
            inner = raw_of(child)
            text = inner.text.replace(RAISE, "").replace(LOWER, "").replace("\n", " ")
            pieces.append(Raw.on_line(raised(text), inner.line))
        elif child.tag in ("td", "th"):
            _gather(child, pieces)
            pieces.append(Raw(" "))
        elif child.tag in INLINE and child.tag != "br":
            _gather(child, pieces)
        elif child.tag != NOTE:
            pieces.append(Raw("\n"))
            _gather(child, pieces)
            pieces.append(Raw("\n"))
        previous = child


def _is_small_mark(node: Node, pieces: list[Raw]) -> bool:
    """Small digits that touch a number are not more of its own."""
    follows_digit = node.tag in ("sub", "small") and bool(pieces) and pieces[-1].text[-1:].isdigit()
    return follows_digit and node.words().isdigit()


def _stand_apart(left: Node | Raw, right: Node | Raw) -> bool:
    """Style sheets part `<b>HBM4</b><span>23 TB/s</span>`, but editors also split words and numbers."""
    elements = [side for side in (left, right) if isinstance(side, Node)]
    if not elements or any(element.tag not in _SEPARATE_ELEMENTS for element in elements):
        return False
    before, after = (side.words() if isinstance(side, Node) else side.text for side in (left, right))
    seam = f"{before[-_SEAM:]}|{after[:_SEAM]}"
    if len({(element.tag, element.get("class")) for element in elements}) == 2:
        return bool(re.search(r"\w\|\w", seam))
    return bool(_WORDS_MEET.search(seam))
