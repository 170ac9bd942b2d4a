"""A tree's pieces to the blocks of a document."""

from collections.abc import Sequence
from typing import NamedTuple

from ..outline import Outline
from ..raw import SOFT_BREAK
from .box_tables import find_grid, find_pairs, unboxed
from .boxes import BoxRow
from .chrome import strip_chrome, strip_narrow_copies
from .flow import Piece, Setting, pieces_in
from .formulas import settle_formulas
from .references import resolve_references
from .spoken import strip_spoken_copies
from .struck import strike_out
from .tables import add_table, join_split_tables
from .tree import HEADINGS, NOTE, TEXT, TITLE, Node, raw_of
from .widgets import settle_widgets


def add_tree(outline: Outline, root: Node) -> None:
    settle_formulas(root)
    strip_spoken_copies(root)
    strike_out(root)
    settle_widgets(root)
    resolve_references(root)
    strip_chrome(root)
    strip_narrow_copies(root)
    join_split_tables(root)
    _Writer(outline).add(list(pieces_in(root, Setting())))


class _Level(NamedTuple):
    """A real heading: how many titles stand around it, its own level, and the level that it is given."""

    titles: int
    own: int
    given: int


class _Writer:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.levels = [_Level(0, 1, 1)]

    def add(self, pieces: Sequence[Piece]) -> None:
        contents = [piece.content for piece in pieces]
        index = 0
        while index < len(pieces):
            content, setting = pieces[index]
            if isinstance(content, Node):
                self._add_node(content, setting)
                index += 1
            elif found := find_grid(contents, index) or find_pairs(contents, index):
                self.outline.table(found.rows, found.header_rows)
                for row in contents[index : found.end]:
                    self._add_inner_notes(row.parts if isinstance(row, BoxRow) else [row])
                index = found.end
            else:
                self.add(list(pieces_in(unboxed(content), setting)))
                index += 1

    def _add_node(self, node: Node, setting: Setting) -> None:
        if node.tag == NOTE:
            self.outline.note(node.get("label"), raw_of(node))
        elif setting.in_footer:
            self.outline.paragraph(raw_of(node), marker=setting.marker or "", only_notes=True)
        elif node.tag in HEADINGS or node.tag == TITLE:
            self.outline.heading(self._level_of(node, setting.titles), raw_of(node))
        elif node.tag == "pre":
            raw = raw_of(node)
            self.outline.code(raw.text.replace(SOFT_BREAK, "\n"), raw.line)
        elif node.tag in ("figcaption", "caption"):
            self.outline.paragraph(raw_of(node), "caption")
        elif node.tag != TEXT:
            add_table(self.outline, node)
        elif setting.marker is None:
            self.outline.paragraph(raw_of(node))
        else:
            self.outline.paragraph(raw_of(node), "item", setting.marker, depth=max(0, setting.lists - 1))
        self._add_inner_notes([node])

    def _add_inner_notes(self, nodes: Sequence[Node]) -> None:
        for inner in (inner for node in nodes for inner in node.descendants() if inner.tag == NOTE):
            self.outline.note(inner.get("label"), raw_of(inner))

    def _level_of(self, node: Node, titles: int) -> int:
        """A tab's title stands below the heading before it, and above the headings in its panel."""
        while self.levels[-1].titles > titles:
            self.levels.pop()
        if node.tag == TITLE:
            return self.levels[-1].given + titles - self.levels[-1].titles + 1
        own = given = int(node.tag[1])
        self.levels = [level for level in self.levels if level.titles < titles]
        if self.levels and own > (outer := self.levels[-1]).own:
            given = outer.given + titles - outer.titles + own - outer.own
        self.levels.append(_Level(titles, own, given))
        return given
