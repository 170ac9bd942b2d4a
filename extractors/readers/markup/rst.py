"""reStructuredText. Nothing is included, fetched or run, and Sphinx's additions are tolerated."""

import re
import textwrap
from html.entities import html5
from itertools import count

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.utils import new_document

from ....facts.document import Document
from ..outline import Outline
from ..plain.lines import is_rule
from ..plain.tables import find_aligned, find_barred
from ..plain.text import read_text
from ..raw import Raw
from .blocks import add_tree
from .formulas import plain_tex
from .tree import NOTE, TITLE, Node, text_lines

_TAGS = {
    **dict.fromkeys(("definition_list", "field_list"), "dl"),
    **dict.fromkeys(("term", "field_name"), "dt"),
    **dict.fromkeys(("definition", "field_body"), "dd"),
    **dict.fromkeys(("literal_block", "doctest_block", "math_block"), "pre"),
    "paragraph": "p",
    "line": "p",
    "bullet_list": "ul",
    "enumerated_list": "ol",
    "list_item": "li",
    "table": "table",
    "thead": "thead",
    "row": "tr",
    "entry": "td",
    "caption": "figcaption",
    "superscript": "sup",
    "strong": "strong",
    "rubric": TITLE,
}
_UNREAD = (nodes.comment, nodes.substitution_definition, nodes.raw, nodes.pending, nodes.label, nodes.image)
_DIRECTIVE = re.compile(r"\s*\.\. ([\w:-]+)::[ \t]*(.*)((?:\n[ \t]+:[\w-]+:.*)*+)")
_TITLED_DIRECTIVES = frozenset({"tab", "tab-item", "group-tab", "dropdown", "card", "grid-item-card"})
_UNREAD_DIRECTIVES = frozenset({"toctree", "include", "literalinclude", "raw", "image", "code", "code-block"})
_ROLE = re.compile(r":[\w:-]+:`[~!]?([^`<]*)(?:<[^`]*)?`")
_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
}
_MOST_DIRECTIVE_LEVELS = 8
_MOST_LINE_CHARACTERS = 10_000
_MOST_SIGNS_IN_A_BLOCK = 5000
_LINES_AHEAD = 60


def read_rst(source: str) -> Document:
    """What docutils cannot parse, or only in more than linear time, is read as plain text."""
    root = parse_rst(source)
    if root is None:
        return read_text(source)
    outline = Outline()
    add_tree(outline, root)
    return outline.document("rst")


def _is_tractable(source: str) -> bool:
    if max(map(len, source.split("\n"))) > _MOST_LINE_CHARACTERS:
        return False
    return all(sum(map(block.count, "*`|_")) <= _MOST_SIGNS_IN_A_BLOCK for block in source.split("\n\n"))


def parse_rst(source: str, lines_before: int = 0, depth: int = 0) -> Node | None:
    if not _is_tractable(source):
        return None
    settings = get_default_settings(Parser)
    vars(settings).update(_SETTINGS)
    document = new_document("document", settings)
    try:
        Parser().parse(source, document)
        return _Converter(document, source, lines_before, depth).element(document, 0)
    except Exception:  # docutils has no error of its own for input that trips it up
        return None


class _Converter:
    def __init__(self, document: nodes.document, source: str, lines_before: int, depth: int) -> None:
        self.substitutions = document.substitution_defs
        self.lines = source.split("\n")
        self.lines_before = lines_before
        self.depth = depth
        self.index = 0
        self.line = lines_before + 1
        self.unnamed_marks, self.unnamed_notes = count(1), count(1)

    def element(self, source: nodes.Element, level: int) -> Node:
        if isinstance(source, nodes.TextElement) and not isinstance(source, nodes.Inline):
            self._find_line(source.rawsource or source.astext(), source.line)
        node = Node(_TAGS.get(source.tagname, "span" if isinstance(source, nodes.Inline) else "div"))
        if isinstance(source, nodes.title):
            titles = {"section": f"h{min(level, 6)}", "table": "caption"}
            node.tag = titles.get(source.parent.tagname, TITLE)
        elif isinstance(source, nodes.entry):
            spans = {"colspan": "morecols", "rowspan": "morerows"}
            node.attributes = {name: str(source.get(more, 0) + 1) for name, more in spans.items()}
        elif isinstance(source, nodes.footnote):
            names = source["names"] or [f"auto-{next(self.unnamed_notes)}"]
            node = Node(NOTE, {"label": names[0]})
        elif isinstance(source, nodes.inline):
            node.attributes = {"class": " ".join(source["classes"])}
        elif isinstance(source, nodes.bullet_list):
            node.attributes = {"data-marker": source.get("bullet", "")}
        level += isinstance(source, nodes.section)
        node.children = [
            self._child(child, level) for child in source.children if not isinstance(child, _UNREAD)
        ]
        return node

    def _child(self, source: nodes.Node, level: int) -> Node | Raw:
        if isinstance(source, nodes.system_message):
            return self._salvage(source)
        if isinstance(source, nodes.footnote_reference):
            return Raw(f"[^{source.get('refname') or f'auto-{next(self.unnamed_marks)}'}]")
        if isinstance(source, nodes.substitution_reference):
            text = self._substitute(source["refname"])
        elif isinstance(source, nodes.math):
            text = plain_tex(source.astext())
        elif isinstance(source, nodes.problematic):
            text = _ROLE.sub(lambda role: role[1].strip(), source.astext())
            if source.astext().startswith((":strike:", ":del:")):
                return Node("s", children=[text_lines(text, self.line)])
        elif isinstance(source, nodes.Element):
            return self.element(source, level)
        else:
            text = source.astext()
        raw = text_lines(text, self.line)
        self.line += text.count("\n")
        return raw

    def _substitute(self, name: str) -> str:
        """Included files are not read. The usual ones define HTML's entities, and any other name stays."""
        if name in self.substitutions:
            return self.substitutions[name].astext()
        return html5.get(f"{name};", name)

    def _find_line(self, text: str, reported: int | None) -> None:
        """The lines that docutils gives are off for titles and in tables, so the text is looked up."""
        opening = text.strip().split("\n")[0][:40]
        hint = (reported or 0) - 1
        near = [index for index in (hint, hint - 1, hint + 1) if index >= self.index]
        candidates = (*near, *range(self.index, self.index + _LINES_AHEAD), hint, hint - 1)
        self.index = next(
            (index for index in candidates if 0 <= index < len(self.lines) and opening in self.lines[index]),
            self.index,
        )
        self.line = self.lines_before + self.index + 1

    def _salvage(self, message: nodes.system_message) -> Node:
        """An error carries the text that docutils gave up on: an unknown directive, or a crooked table."""
        block = next(iter(message.findall(nodes.literal_block)), None)
        if block is None or message["level"] < 3 or self.depth >= _MOST_DIRECTIVE_LEVELS:
            return Node("span")
        text = block.astext()
        directive = _DIRECTIVE.match(text)
        if not directive:
            # Borders are all alike, so a table is looked up by its first row.
            self._find_line(text.partition("\n")[2], None)
            return _crooked_table(text, max(1, self.line - 1))
        self._find_line(text, message.get("line"))
        if directive[1] in _UNREAD_DIRECTIVES:
            return Node("span")
        body = "\n" * directive[0].count("\n") + textwrap.dedent(text[directive.end() :])
        content = parse_rst(body, self.line - 1, self.depth + 1) or Node("div")
        if directive[1] == "list-table":
            return _uneven_list_table(content)
        if directive[1] in _TITLED_DIRECTIVES:
            content.children.insert(0, Node(TITLE, children=[Raw.on_line(directive[2], self.line)]))
        return content


def _crooked_table(text: str, first_line: int) -> Node:
    lines = [Raw.on_line(line, number) for number, line in enumerate(text.split("\n"), first_line)]
    start = int(is_rule(lines[0].text) and len(lines) > 1)
    found = find_barred(lines, 0) or find_aligned(lines, start)
    if not found:
        return Node("p", children=[text_lines(text, first_line)])
    rows = [Node("tr", children=[Node("td", children=[cell.raw]) for cell in row]) for row in found.rows]
    header = found.header_rows or 0
    return Node("table", children=[Node("thead", children=[*rows[:header]]), *rows[header:]])


def _uneven_list_table(content: Node) -> Node:
    rows = [row for outer in content.elements for row in outer.elements]
    for row in rows:
        cells = [cell for inner in row.elements for cell in inner.elements]
        row.tag, row.children = "tr", [Node("td", children=cell.children) for cell in cells]
    return Node("table", children=[*rows])
