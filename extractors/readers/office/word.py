"""DOCX, as it reads with every tracked change accepted."""

import io
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from ....facts.document import Document
from ....facts.limits import Limits
from ..grids import check_size, merged_rows
from ..outline import Outline
from ..raw import Raw, join
from .runs import Line, add_lines, is_name, joined_runs, run

Element = Any

_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "txbxContent", "rt"})
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FRACTION = {"num": " ", "den": "⁄"}
_NOTES = {"footnote": RELATIONSHIP_TYPE.FOOTNOTES, "endnote": RELATIONSHIP_TYPE.ENDNOTES}
_CODE_STYLE = re.compile(r"\bcode\b|preformatted|verbatim|macro")
_BODY_OUTLINE_LEVEL = 9
_MOST_BASE_STYLES = 20
_MOST_SPANNED = 64


def read_docx(content: bytes, limits: Limits) -> Document:
    source = docx.Document(io.BytesIO(content))
    reader = _Reader(source)
    reader.add_blocks(source.element.body)
    reader.flush()
    for link in source.part.rels.values():
        if link.reltype in (RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER):
            paragraphs = parse_xml(link.target_part.blob).iter(qn("w:p"))
            reader.outline.margins += [reader.text(paragraph, "").text for paragraph in paragraphs]
    return reader.outline.document("docx")


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """Also those inside content controls, links and tracked insertions."""
    for child in parent:
        if _name(child) in names:
            yield child
        elif _name(child) not in _UNREAD:
            yield from _children(child, *names)


def _setting(element: Element, path: str) -> str | None:
    """A property's value. One that stands without a value is switched on."""
    found = element.find("/".join(qn(f"w:{name}") for name in path.split("/")))
    return None if found is None else str(found.get(qn("w:val"), "1"))


def _is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


class _Reader:
    def __init__(self, source: Any) -> None:
        self.outline = Outline()
        self.styles = {style.get(qn("w:styleId")): style for style in source.styles.element}
        self.notes = {
            (kind, note.get(qn("w:id"))): note
            for link in source.part.rels.values()
            for kind, relation in _NOTES.items()
            if link.reltype == relation
            for note in parse_xml(link.target_part.blob)
        }
        self.of_style = cache(self._of_style)
        self.lines: list[Line] = []
        self.cited: list[tuple[str, Element]] = []
        self.paragraphs = self.tables = self.marks = self.level = 0

    def _of_style(self, style_id: str | None, path: str) -> str | None:
        for _ in range(_MOST_BASE_STYLES):
            if style_id is None or (style := self.styles.get(style_id)) is None:
                break
            if (value := _setting(style, path)) is not None:
                return value
            style_id = _setting(style, "basedOn")
        return None

    def _of_run(self, element: Element, paragraph: Element, name: str) -> str | None:
        path = f"rPr/{name}"
        return (
            _setting(element, path)
            or self.of_style(_setting(element, "rPr/rStyle"), path)
            or self.of_style(_setting(paragraph, "pPr/pStyle"), path)
        )

    def _of_paragraph(self, paragraph: Element, path: str) -> str | None:
        return _setting(paragraph, path) or self.of_style(_setting(paragraph, "pPr/pStyle"), path)

    def flush(self) -> None:
        add_lines(self.outline, self.lines)
        cited, self.lines, self.cited = self.cited, [], []
        for label, note in cited:
            self.outline.note(label, self._all_text(note, f"note {label}"))

    def add_blocks(self, parent: Element) -> None:
        for block in _children(parent, "p", "tbl"):
            if _name(block) == "tbl":
                self._add_table(block)
                continue
            self._add_paragraph(block)
            for box in _children(block, "txbxContent"):
                self.add_blocks(box)

    def _add_paragraph(self, paragraph: Element) -> None:
        style = (self._of_paragraph(paragraph, "name") or "").lower()
        raw = self.text(paragraph, f"paragraph {self.paragraphs + 1}")
        if not raw.text.strip():
            return
        self.paragraphs += 1
        if _CODE_STYLE.search(style):
            self.flush()
            self.outline.code(raw.text, None)
        elif level := self._heading_level(paragraph, style, raw):
            self.lines.append(Line(raw, level=level))
        elif not style.startswith(("toc ", "table of figures")):
            is_item = _is_on(self._of_paragraph(paragraph, "pPr/numPr/numId"))
            self.lines.append(Line(raw, "caption" if style == "caption" else "item" if is_item else "body"))

    def _heading_level(self, paragraph: Element, style: str, raw: Raw) -> int | None:
        """By its style, or below the last such heading if it is only a name in bold."""
        named = re.fullmatch(r"heading (\d)", style)
        depth = (
            int(named[1]) - 1
            if named
            else int(self._of_paragraph(paragraph, "pPr/outlineLvl") or _BODY_OUTLINE_LEVEL)
        )
        if style == "title" or depth < _BODY_OUTLINE_LEVEL:
            self.level = 1 if style == "title" else depth + 2
            return self.level
        if style == "caption" or not is_name(raw.text):
            return None
        runs = [each for each in _children(paragraph, "r") if "".join(each.itertext()).strip()]
        if not all(_is_on(self._of_run(each, paragraph, "b")) for each in runs):
            return None
        self.level = self.level or int(self.paragraphs > 1)
        return self.level + 1

    def _add_table(self, table: Element) -> None:
        self.flush()
        rows = [row for row in _children(table, "tr") if _setting(row, "trPr/del") is None]
        cells = [list(_children(row, "tc")) for row in rows]
        check_size(sum(map(len, cells)))
        if max(map(len, cells), default=0) < 2 or next(table.iterdescendants(qn("w:tbl")), None) is not None:
            for cell in (cell for row in cells for cell in row):  # It only lays out the page.
                self.add_blocks(cell)
            return
        self.tables += 1
        matrix: list[list[Raw]] = []
        for number, row in enumerate(rows, 1):
            matrix.append(
                self._slots(row, matrix[-1] if matrix else [], f"table {self.tables}, row {number}")
            )
        width = max(map(len, matrix))
        headers = next((y for y, row in enumerate(rows) if not _is_on(_setting(row, "trPr/tblHeader"))), 0)
        self.outline.table(
            merged_rows([row + [Raw()] * (width - len(row)) for row in matrix]), headers or None
        )
        self.flush()

    def _slots(self, row: Element, above: list[Raw], place: str) -> list[Raw]:
        slots = [Raw()] * min(int(_setting(row, "trPr/gridBefore") or 0), _MOST_SPANNED)
        for cell in _children(row, "tc"):
            if _setting(cell, "tcPr/vMerge") in ("1", "continue") and len(slots) < len(above):
                raw = above[len(slots)]
            elif _setting(cell, "tcPr/hMerge") in ("1", "continue") and slots:
                raw = slots[-1]
            else:
                raw = self._all_text(cell, place)
            slots += [raw] * min(int(_setting(cell, "tcPr/gridSpan") or 1), _MOST_SPANNED)
        return slots

    def _all_text(self, parent: Element, place: str) -> Raw:
        return join((self.text(paragraph, place) for paragraph in _children(parent, "p")), "\n")

    def text(self, paragraph: Element, place: str) -> Raw:
        runs = []
        for element in _children(paragraph, "r"):
            if _is_on(self._of_run(element, paragraph, "vanish")):
                continue
            text = "".join(map(self._characters, element))
            parent = element.getparent()
            if _name(parent) in _FRACTION and element is next(_children(parent, "r")):
                text = _FRACTION[_name(parent)] + text
            is_exponent = _name(parent) == "sup"
            is_raised = is_exponent or self._of_run(element, paragraph, "vertAlign") == "superscript"
            is_struck = any(_is_on(self._of_run(element, paragraph, name)) for name in ("strike", "dstrike"))
            runs.append(
                run(Raw.at(text, place), is_raised=is_raised and "[^" not in text, is_struck=is_struck)
            )
        return joined_runs(runs)

    def _characters(self, part: Element) -> str:
        name = _name(part)
        if name == "sym":
            return chr(int(part.get(qn("w:char"), "20"), 16))
        if (note := self.notes.get((name.removesuffix("Reference"), part.get(qn("w:id"))))) is not None:
            self.marks += 1
            self.cited.append((f"n{self.marks}", note))
            return f"[^n{self.marks}]"
        return str(part.text or "") if name == "t" else _SIGNS.get(name, "")
