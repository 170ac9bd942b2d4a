"""PPTX: each visible slide is its title as a heading over its text, tables and speaker notes."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from ....facts.document import Document
from ....facts.limits import Limits, over_limit
from ..grids import check_size, merged_rows, plain_row
from ..outline import Outline
from ..raw import Raw, is_figure, is_label, join
from .arrangement import Frame, Grid, in_reading_order
from .runs import Line, add_lines, is_name, joined_runs, run

Shape = Any
Element = Any

_MARGINS = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.HEADER)
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"
_ALTERNATIVE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Choice"
_TITLE_ZONE, _FOOTER_ZONE = 0.2, 0.88
_FEWEST_FOOTERS = 3


def read_pptx(content: bytes, limits: Limits) -> Document:
    deck = Presentation(io.BytesIO(content))
    if len(deck.slides) > limits.max_pages:
        raise over_limit(f"{limits.max_pages} pages", "max_pages")
    outline = Outline()
    slides = [
        _Slide(outline, slide, number, deck.slide_width or 0, deck.slide_height or 0)
        for number, slide in enumerate(deck.slides, 1)
        if slide.element.get("show") not in ("0", "false")
    ]
    feet = Counter(frame.text.text for slide in slides for frame in slide.frames if slide.is_at_foot(frame))
    footers = [text for text, count in feet.items() if count >= _FEWEST_FOOTERS and is_name(text)]
    outline.margins += footers
    for slide in slides:
        slide.add(
            [frame for frame in slide.frames if not (slide.is_at_foot(frame) and frame.text.text in footers)]
        )
    return outline.document("pptx").model_copy(update={"pages": len(deck.slides)})


class _Slide:
    def __init__(self, outline: Outline, slide: Any, number: int, width: int, height: int) -> None:
        self.outline, self.slide, self.number = outline, slide, number
        self.width, self.height = width, height
        self.place = f"slide {number}"
        self.level = 1
        self.title = Raw()
        self.lines: list[Line] = []
        self.has_subheading = False
        # A shape with an equation is wrapped, beside a picture of it for older programs.
        for choice in list(slide.element.iter(_ALTERNATIVE)):
            for shape in choice.findall(qn("p:sp")):
                choice.getparent().addprevious(shape)
        self.frames = [frame for frame in self._frames(slide.shapes) if self._is_on_slide(frame)]

    def is_at_foot(self, frame: Frame) -> bool:
        return frame.middle > _FOOTER_ZONE * self.height and frame.text.text[:1].isalnum()

    def add(self, frames: list[Frame]) -> None:
        self.level = 1 if self.outline.is_empty else 2
        if title := self._title_among(frames):
            self.title = title.text
            self.outline.heading(self.level, self.title)
        self._add_frames([frame for frame in frames if frame is not title])
        self._flush()
        if self.slide.has_notes_slide and (notes := self.slide.notes_slide.notes_placeholder):
            self.place += ", notes"
            if notes.text.strip():
                self._end_subheading()
            self.lines += [Line(self._text(paragraph)) for paragraph in notes.element.iter(qn("a:p"))]
            self._flush()

    def _frames(self, shapes: Iterable[Shape]) -> Iterator[Frame]:
        for shape in shapes:
            kind = shape.placeholder_format.type if shape.is_placeholder else None
            is_hidden = shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']")
            if is_hidden or kind == PP_PLACEHOLDER.SLIDE_NUMBER:
                continue
            text = self._all_text(shape.element)
            if kind in _MARGINS:
                self.outline.margins.append(text.text)
            elif text.text.strip() or next(shape.element.iter(_DIAGRAM), None) is not None:
                left, top = shape.left or 0, shape.top or 0
                yield Frame(left, top, left + (shape.width or 0), top + (shape.height or 0), text, shape)

    def _is_on_slide(self, frame: Frame) -> bool:
        """Authors park drafts beside the slide."""
        is_before = frame.right < 0 or frame.bottom < 0
        return not (is_before or (self.width and (frame.left >= self.width or frame.top >= self.height)))

    def _title_among(self, frames: list[Frame]) -> Frame | None:
        """The title's placeholder, or else a short text at the top."""
        if title := next((frame for frame in frames if frame.shape == self.slide.shapes.title), None):
            return title
        top = min(frames, key=lambda frame: frame.top, default=None)
        if (
            not top
            or not top.shape.has_text_frame
            or (self.level > 1 and top.top > _TITLE_ZONE * self.height)
        ):
            return None
        is_alone = all(frame is top or frame.top >= top.middle for frame in frames)
        return top if is_alone and is_label(top.text.text) and "\n" not in top.text.text.strip() else None

    def _add_frames(self, frames: list[Frame]) -> None:
        items = list(in_reading_order(frames))
        for item, following in zip(items, [*items[1:], None], strict=False):
            if not isinstance(item, Frame):
                self._flush()
                self.outline.table([plain_row([frame.text for frame in row]) for row in item], None)
            elif isinstance(item.shape, GroupShape):
                self._add_frames(list(self._frames(item.shape.shapes)))
            elif getattr(item.shape, "has_table", False):
                self._add_table(item.shape)
            elif _names_card(item, following):
                self._subheading(item.text, 0)
            else:
                self._add_text(self._paragraphs(item.shape), is_list=item.shape.is_placeholder)

    def _paragraphs(self, shape: Shape) -> list[Element]:
        """SmartArt keeps its text in a part of its own."""
        links = [self.slide.part.related_part(ids.get(qn("r:dm"))) for ids in shape.element.iter(_DIAGRAM)]
        roots = [shape.element, *(parse_xml(part.blob) for part in links)]
        return [paragraph for root in roots for paragraph in root.iter(qn("a:p"))]

    def _add_text(self, paragraphs: list[Element], *, is_list: bool) -> None:
        """A name with points indented under it, or in bold above them, is their heading."""
        filled = [(each, raw) for each in paragraphs if (raw := self._text(each)).text.strip()]
        depths = [_depth(paragraph) for paragraph, _ in filled]
        open_depths: list[int] = []
        for (paragraph, raw), depth, below in zip(filled, depths, [*depths[1:], -1], strict=False):
            had_heading, open_depths = bool(open_depths), [each for each in open_depths if each < depth]
            if is_name(raw.text) and (below > depth or (below >= 0 and _is_bold(paragraph))):
                self._subheading(raw, len(open_depths))
                open_depths.append(depth if below > depth else depth - 1)
                continue
            if had_heading and not open_depths:
                self._end_subheading()
            is_item = is_list or paragraph.find(f"{qn('a:pPr')}/{qn('a:buChar')}") is not None
            self.lines.append(Line(raw, "item" if is_item else "body", depth=depth))

    def _subheading(self, raw: Raw, depth: int) -> None:
        self.lines.append(Line(raw, level=self.level + 1 + depth))
        self.has_subheading = True

    def _end_subheading(self) -> None:
        """What follows stands under the slide's title again, and not under the last name."""
        if self.has_subheading:
            self.lines.append(Line(self.title, level=self.level))
        self.has_subheading = False

    def _flush(self) -> None:
        add_lines(self.outline, [line for line in self.lines if line.raw.text.strip()])
        self.lines = []

    def _add_table(self, shape: Shape) -> None:
        self._flush()
        cells = [list(row.cells) for row in shape.table.rows]
        elements = [row.findall(qn("a:tc")) for row in shape.element.iter(qn("a:tr"))]
        width = max(map(len, cells))
        check_size(width * len(cells))
        slots: dict[tuple[int, int], Raw] = {}
        for y, row in enumerate(cells):
            for x, cell in enumerate(row):
                if (y, x) not in slots:
                    text = self._all_text(elements[y][x])
                    rows, columns = (
                        range(y, len(cells))[: cell.span_height],
                        range(x, width)[: cell.span_width],
                    )
                    slots |= {(down, across): text for down in rows for across in columns}
        matrix = [[slots.get((y, x), Raw()) for x in range(width)] for y in range(len(cells))]
        self.outline.table(merged_rows(matrix), None)

    def _all_text(self, element: Element) -> Raw:
        return join(map(self._text, element.iter(qn("a:p"))), "\n")

    def _text(self, paragraph: Element) -> Raw:
        runs = []
        for element in paragraph.iter("{*}t", qn("a:br")):
            owner = element.getparent()
            style = owner.find(qn("a:rPr"))
            look = {} if style is None else style.attrib
            is_exponent = str(owner.getparent().tag).endswith("}sup")
            runs.append(
                run(
                    Raw.at(
                        "\n" if element.tag == qn("a:br") else element.text or "", self.place, self.number
                    ),
                    is_raised=is_exponent or float(look.get("baseline", "0").rstrip("%")) > 0,
                    is_struck=look.get("strike", "noStrike") != "noStrike",
                )
            )
        return joined_runs(runs)


def _names_card(frame: Frame, following: Frame | Grid | None) -> bool:
    """A name in a box of its own, above a box of several lines or a table."""
    name = frame.text.text.strip()
    if following is None or "\n" in name or not is_name(name):
        return False
    if not isinstance(following, Frame):
        return True
    lines = following.text.text.strip().split("\n")
    is_below = following.top >= frame.middle and following.left < frame.right and frame.left < following.right
    return is_below and (len(lines) > 1 or not (is_figure(lines[0]) or is_name(lines[0])))


def _depth(paragraph: Element) -> int:
    style = paragraph.find(qn("a:pPr"))
    return 0 if style is None else int(style.get("lvl", 0))


def _is_bold(paragraph: Element) -> bool:
    styles = [each.find(qn("a:rPr")) for each in paragraph.findall(qn("a:r"))]
    return bool(styles) and all(style is not None and style.get("b") in ("1", "true") for style in styles)
