"""Markdown, with front matter, footnotes, embedded HTML and the directives of documentation tools."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from ....facts.document import Document
from ....facts.limits import Limits, over_limit
from ..outline import Outline
from ..plain.records import records
from ..plain.tables import bar_cells
from ..raw import Raw
from .blocks import add_tree
from .dialects import normalise, split_front_matter
from .formulas import plain_tex
from .soup import LINE, parse, stamp_lines
from .tree import Node

_DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
_CONTAINER = re.compile(r"\{?([\w:-]*)\}?\s*(.*)")
_ROLE_TAGS = {"sup": "sup", "superscript": "sup", "del": "s", "strike": "s"}
_OPTION = re.compile(r"\s*:([\w-]+):(?:\s+(.*))?$")
_TIMES = re.compile(r"`[^`]*+`|(?<=[\dB])\*(?=\d)")
"""CommonMark takes the signs of "4*24 GB and 2*350 W" for emphasis, and joins the numbers."""
_TITLED = frozenset({"tab-item", "tab", "dropdown", "card", "grid-item-card", "rubric"})
_CODE = frozenset({"code", "code-block", "code-cell", "sourcecode", "math", "mermaid"})
_UNREAD = frozenset({"toctree", "include", "literalinclude", "image", "raw", "meta", "contents", "comment"})
_MOST_DIRECTIVE_LEVELS = 8
_MOST_INLINE_CHARACTERS = 20_000


def read_markdown(source: str, limits: Limits) -> Document:
    fields, body = split_front_matter(source)
    if re.search(rf"^(?:> ?){{{limits.max_nesting + 1}}}", body, re.MULTILINE):
        raise over_limit(f"{limits.max_nesting} levels of nesting", "max_nesting")
    outline = Outline()
    outline.margins += [f"Published {fields[key]}" for key in ("date", "ms.date") if key in fields]
    root = parse(_Renderer().blocks(normalise(body), 1), limits)
    for node in root.descendants():
        if source_in_rst := node.get("data-rst"):
            from .rst import parse_rst

            node.children = [parse_rst(source_in_rst, node.line or 0) or Node("div")]
    add_tree(outline, root)
    return outline.document("markdown", fields.get("title"))


class _Renderer:
    """Markdown to HTML in which each block says its line, so that embedded HTML needs no second path."""

    def __init__(self) -> None:
        self.parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable(["table", "strikethrough"])
        self.block_parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable("table").disable("inline")
        self.parser.use(myst_role_plugin).add_render_rule("myst_role", _role)
        self.block_parser.use(colon_fence_plugin).use(myst_block_plugin)
        self.references: dict[str, object] = {}
        self.depth = 0

    def blocks(self, source: str, first_line: int) -> str:
        return self._render(self.block_parser.parse(source, self.references), first_line)

    def _render(self, tokens: list[Token], first_line: int) -> str:
        html = []
        line = first_line
        for index, token in enumerate(tokens):
            line = token.map[0] + first_line if token.map else line
            if token.type == "inline" and tokens[index - 1].type == "paragraph_open":
                html.append(self._paragraph(token.content, line))
            elif token.type == "inline":
                html.append(self._inline(token.content))
            elif token.type == "html_block":
                html.append(stamp_lines(token.content, line))
            elif token.type in ("fence", "colon_fence", "code_block"):
                html.append(self._fence(token, line))
            elif token.tag not in ("", "p") and not token.type.startswith("myst"):
                attributes = (
                    f'{LINE}={line} start="{token.attrGet("start") or 1}" data-marker="{token.markup}"'
                )
                html.append(f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag} {attributes}>")
        return "".join(html)

    def _inline(self, source: str) -> str:
        # The inline parser is slow on long runs of signs, and no real paragraph is so long.
        if len(source) > _MOST_INLINE_CHARACTERS:
            return escape(source)
        return str(self.parser.renderInline(_TIMES.sub(_escaped, source), self.references))

    def _paragraph(self, source: str, line: int) -> str:
        """Lines between bars are a table even without a rule under the header."""
        lines = source.split("\n")
        if len(lines) > 1 and all(text.lstrip().startswith("|") for text in lines):
            rows = [(at, [cell.text for cell in bar_cells(Raw(text))]) for at, text in enumerate(lines, line)]
            return f"<table>{self._rows(rows, 0)}</table>"
        return f"<p {LINE}={line}>{self._inline(source)}</p>"

    def _rows(self, rows: list[tuple[int, list[str]]], header_rows: int) -> str:
        html = []
        for index, (line, cells) in enumerate(rows):
            tag = "th" if index < header_rows else "td"
            html += [
                f"<tr {LINE}={line}>",
                *(f"<{tag}>{self._inline(cell)}</{tag}>" for cell in cells),
                "</tr>",
            ]
        return "".join(html)

    def _fence(self, token: Token, line: int) -> str:
        pattern = _CONTAINER if token.type == "colon_fence" else _DIRECTIVE
        directive = pattern.match(token.info.strip())
        if not directive or directive[1] in _CODE or self.depth >= _MOST_DIRECTIVE_LEVELS:
            return f"<pre {LINE}={line + (token.type == 'fence')}>{escape(token.content)}</pre>"
        if directive[1] == "eval-rst":
            return f'<div {LINE}={line} data-rst="{escape(token.content)}"></div>'
        if directive[1] in _UNREAD:
            return ""
        self.depth += 1
        html = self._directive(directive[1], directive[2], token.content, line)
        self.depth -= 1
        return html

    def _directive(self, name: str, argument: str, content: str, line: int) -> str:
        options, body = _split_options(content)
        count = options.get("header-rows", "")
        header_rows = int(count) if re.fullmatch(r"[0-9]{1,3}", count) else 0
        title = self._inline(argument)
        caption = f"<caption {LINE}={line}>{title}</caption>"
        if name == "list-table":
            tokens = _list_to_rows(self.block_parser.parse(body, self.references), header_rows)
            return f"<table>{caption}{self._render(tokens, line + 1)}</table>"
        if name == "csv-table":
            header = [(line, cells) for _, cells in records(options.get("header", ""), ",")]
            rows = [(line + at, cells) for at, cells in records(body, ",") if cells]
            return f"<table>{caption}{self._rows(header + rows, header_rows + len(header))}</table>"
        html = self.blocks(body, line + 1)
        if name == "table":
            return re.sub(r"<table[^<>]*>", lambda start: start[0] + caption, html, count=1)
        if name == "figure":
            return f"<figcaption>{html}</figcaption>"
        if name in _TITLED:
            return f"<section><summary {LINE}={line}>{title}</summary>{html}</section>"
        return f"<section><p {LINE}={line}>{title if ' ' in argument else ''}</p>{html}</section>"


def _escaped(sign: re.Match[str]) -> str:
    return "\\*" if sign[0] == "*" else sign[0]


def _role(renderer: object, tokens: list[Token], index: int, options: object, env: object) -> str:
    name, content = tokens[index].meta["name"], tokens[index].content
    text = escape(plain_tex(content) if name == "math" else content.partition("<")[0].rstrip() or content)
    return f"<{tag}>{text}</{tag}>" if (tag := _ROLE_TAGS.get(name)) else text


def _split_options(content: str) -> tuple[dict[str, str], str]:
    """A directive's options, and its body with empty lines in their place."""
    options, content = split_front_matter(content)
    lines = content.split("\n")
    for index, text in enumerate(lines):
        if option := _OPTION.match(text):
            options[option[1]], lines[index] = option[2] or "", ""
        elif text.strip():
            break
    return options, "\n".join(lines)


def _list_to_rows(tokens: list[Token], header_rows: int) -> list[Token]:
    """In a list table, the outer list's items are rows and the inner lists' items are cells."""
    rows = 0
    for token in tokens:
        if token.tag == "ul" and token.level in (0, 2):
            token.tag = ""
        elif token.tag == "li" and token.level == 1:
            token.tag = "tr"
            rows += token.nesting > 0
        elif token.tag == "li" and token.level == 3:
            token.tag = "th" if rows <= header_rows else "td"
    return tokens
