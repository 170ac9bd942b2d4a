"""A tree to its pieces in reading order: runs of text, titles, tables, and rows of boxes."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from ..outline import split_pair
from ..raw import Raw, has_quantity, is_brief, is_figure, is_label
from .boxes import BoxRow, box_rows
from .chrome import FOOTER
from .tables import is_data_table
from .tree import HEADINGS, INLINE, NOTE, TEXT, TITLE, TOOLTIP, Node, heading_in, raw_of

_WHOLE = frozenset({"pre", "figcaption", "caption", TEXT, TITLE, NOTE, *HEADINGS})
_TITLE_HINTS = frozenset({"title", "heading", "headline", "header", "head", "name", "rubric"})
_OPENER_HINTS = frozenset({"accordion", "toggle", "collapsible", "tab"})
_ASIDE = re.compile(r"(?:notes?|tip|hint|important|warning|caution|attention|see also):?", re.IGNORECASE)
_MOST_TITLE_WORDS = 8


class Setting(NamedTuple):
    """What the elements around a piece say about it."""

    titles: int = 0
    """How many tabs, accordions and cards it stands in."""
    marker: str | None = None
    """In a list, the number or bullet of the item that it begins."""
    in_footer: bool = False
    lists: int = 0
    """How many lists it stands in."""


class Piece(NamedTuple):
    content: Node | BoxRow
    setting: Setting


def pieces_in(node: Node, setting: Setting) -> Iterator[Piece]:
    """Each `Node` that comes out is a run of text, or one that is read as a whole."""
    markers = _markers(node)
    setting = setting._replace(lists=setting.lists + (node.tag in ("ul", "ol")))
    inner = setting
    has_headings = bool(heading_in(node))
    for index, (block, following) in enumerate(pairwise([*_blocks_in(node), Node(TEXT)])):
        is_opener = _is_opener(block)
        if is_opener or (setting.marker is None and _is_title(block, following, is_first=index == 0)):
            yield Piece(Node(TITLE, children=block.children), setting)
            # A guess must not push the real headings around it down.
            if (is_opener and index == 0) or not has_headings:
                inner = setting._replace(titles=setting.titles + 1)
        else:
            yield from _pieces_of(block, inner._replace(marker=markers.get(block, inner.marker)))
        if inner.marker:
            inner = inner._replace(marker="")


def _pieces_of(node: Node, setting: Setting) -> Iterator[Piece]:
    if node.tag in _WHOLE or is_data_table(node):
        yield Piece(node, setting)
    elif setting.in_footer or node.tag == FOOTER:
        yield from pieces_in(node, setting._replace(in_footer=True))
    elif node.tag == "dl":
        yield from _definitions(node, setting)
    elif rows := box_rows(node):
        yield from (Piece(row, setting) for row in rows)
    else:
        yield from pieces_in(node, setting)


def _blocks_in(node: Node) -> Iterator[Node]:
    for is_text, children in groupby(node.children, key=_is_inline):
        run = list(children)
        blocks = [Node(TEXT, children=run)] if is_text else run
        yield from (block for block in blocks if isinstance(block, Node) and block.words())


def _is_inline(child: Node | Raw) -> bool:
    """A link may be wrapped around a whole card."""
    if isinstance(child, Raw) or child.get("label").startswith(TOOLTIP):
        return True
    return child.tag in INLINE and all(map(_is_inline, child.children))


def _markers(node: Node) -> dict[Node, str]:
    items = [child for child in node.elements if child.tag in ("li", NOTE)]
    if node.tag != "ol":
        # Markdown reads "* With sparsity" under a table as a list.
        return dict.fromkeys(items, node.get("data-marker") if len(items) == 1 else "")
    if node.get("type") == "a":
        return {item: chr(ord("a") + index % 26) for index, item in enumerate(items)}
    start = node.get("start")
    first = int(start) if start.isdecimal() and len(start) < 4 else 1
    return {item: str(number) for number, item in enumerate(items, first)}


def _wrappers(node: Node) -> list[Node]:
    """A node, and in turn each element that is all the text of the one before."""
    chain = [node]
    while True:
        children = chain[-1].children
        filled = [
            child for child in children if (child.words() if isinstance(child, Node) else child.text.strip())
        ]
        if len(filled) != 1 or not isinstance(filled[0], Node):
            return chain
        chain.append(filled[0])


def _is_opener(block: Node) -> bool:
    """What a reader clicks to see the text below it."""
    if block.tag != TITLE and (not is_brief(block.words()) or heading_in(block)):
        return False
    return any(
        node.tag in (TITLE, "summary", "legend")
        or node.get("role") == "heading"
        or "aria-expanded" in node.attributes
        or (node.tag in ("button", "label") and node.hints & _OPENER_HINTS)
        for node in _wrappers(block)
    )


def _is_title(block: Node, following: Node, *, is_first: bool) -> bool:
    """A name alone on its line: in bold, in a class that says so, or at the top of a card of figures."""
    text = block.words()
    if not text[:1].isalnum() or not is_label(text) or len(text.split()) > _MOST_TITLE_WORDS:
        return False
    if text.endswith(".") or text.startswith(("Table ", "Figure ")) or split_pair(Raw(text)):
        return False
    chain = _wrappers(block)
    if not all(map(_is_inline, chain[-1].children)) or box_rows(block):
        return False
    if any(
        node.tag in ("li", "tr", "dl", "table", "pre", "caption", "figcaption", NOTE, *HEADINGS)
        for node in chain
    ):
        return False
    if not following.words() or _ASIDE.fullmatch(text):
        return False
    if any(node.tag in ("b", "strong") or node.hints & _TITLE_HINTS for node in chain):
        return True
    is_lead_in = text.endswith(":") or has_quantity(text)
    return (
        is_first
        and not is_lead_in
        and not all(map(_is_inline, following.children))
        and not heading_in(following)
    )


def _definitions(node: Node, setting: Setting) -> Iterator[Piece]:
    """A term with a short definition is a pair; with tables or keys under it, a title."""
    for term, value in _entries(list(_terms_and_values(node))):
        key = raw_of(term)
        has_blocks = any(inner.tag in ("table", "dl", "pre", *HEADINGS) for inner in value.descendants())
        items = [Raw(inner.words()) for inner in value.descendants() if inner.tag == "li"]
        if has_blocks or (len(items) > 1 and all(map(split_pair, items))) or not is_brief(key.text):
            yield Piece(Node(TITLE if is_brief(key.text) else TEXT, children=term.children), setting)
            yield from pieces_in(value, setting._replace(titles=setting.titles + 1))
        else:
            cells = [key, raw_of(value)]
            if is_figure(key.text) and is_label(cells[1].text):
                cells.reverse()
            yield Piece(BoxRow(cells, [term, value]), setting)
    yield from (Piece(child, setting) for child in node.elements if child.tag == NOTE)


def _terms_and_values(node: Node) -> Iterator[Node]:
    for child in node.elements:
        if child.tag in ("dt", "dd"):
            yield child
        else:
            yield from _terms_and_values(child)


def _entries(parts: list[Node]) -> list[tuple[Node, Node]]:
    """Each term with all its values. Tiles put the value first."""
    opening = "dd" if parts and (parts[0].tag, parts[-1].tag) == ("dd", "dt") else "dt"
    entries: list[tuple[Node, Node]] = []
    for part in parts:
        if part.tag == opening or not entries:
            entries.append((Node("dt", {"class": "term"}), Node("dd", {"class": "value"})))
        entries[-1][part.tag == "dd"].children.append(Node("div", children=part.children))
    return entries
