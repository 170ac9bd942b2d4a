"""A first look at a page, through pdfium: its ink, word by word, and whether it shows a figure.

That is several times as fast as pdfminer, but it knows a shape only by its bounds. So it misses the rules of
a grid that is drawn as one path, and its gaps between cells are rougher.
"""

import re
import sys
from collections.abc import Iterator
from ctypes import CFUNCTYPE, byref, c_double, c_float, c_int, c_void_p, cast, create_string_buffer
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from .faces import is_bold, is_ornamental, known
from .ink import UNKNOWN, Colour, Glyph, Ink, Run
from .shapes import Layer, Shapes

_PREFIXED = r"[kKMGTPE](?:i?B|b|Hz|T/s|F\b|W\b)|[kmgt]b\b|[mg]hz"
_WORDED = r"[Ww](?:att|\b)|[BbMmTt]r?illion|(?i:kilo|mega|giga|tera|peta|exa)[a-zA-Z]"
_PARTS = r"[Cc]ores|SMs|CUs|[CGNT]PUs"
FIGURE = re.compile(
    rf"\d[\s+-]{{0,3}}(?:{_PREFIXED}|{_WORDED})|F[Ll][Oo][Pp]|flop|[TP]OP[Ss]|[GT]i?[Bb](?:/s|ps)"
    rf"|\((?:{_PREFIXED}|W)\)|\b(?:{_PARTS})\b"
)
"""A unit or a counted part. What this misses, such as a user's own unit, is still read from the skim."""

_ROW_END = re.compile(rf"\d ?(?:{_PREFIXED}|W|[GTP]FLOPS|TOPS)(?:/s|/sec|ps)?[*\d]{{0,2}} ?\r")
_FEWEST_ROWS = 3
_LINE_END_HYPHEN = "\x02\ufffe"
_WORD = re.compile(
    rf"(?P<leader>\.{{4,}}+)|(?:[^\s.{_LINE_END_HYPHEN}]++|\.(?!\.\.\.))++[{_LINE_END_HYPHEN}]?"
)
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]++[,.]?")
_HYPHENS = str.maketrans(_LINE_END_HYPHEN, "--")
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_NARROWEST_SPACE, _WIDEST_SPACE = 0.17, 0.6
_MOST_SLANT = 0.05
_MOST_UNREAD_SHARE = 0.5
_NAME_BYTES = 256
_HALVES = range(0xD800, 0xE000)

_owner_address = cast(pdfium.FPDFText_GetTextObject, CFUNCTYPE(c_void_p, c_void_p, c_int))
"""Asked twice for every word, so it gives a plain number and builds no pointer."""


class _Style(NamedTuple):
    size: float
    bold: bool
    ornamental: bool
    colour: Colour | None
    order: int
    layer: Layer
    owner: Any


class _NeedsPainting(Exception):
    pass


def _character(code: int) -> str:
    """An emoji comes as two halves, which are left out."""
    return "\u200b" if code in _HALVES else chr(code) if 0 < code <= sys.maxunicode else UNKNOWN


class Skim:
    def __init__(self, page: Any) -> None:
        self._page, self._text_page = page, page.get_textpage()
        self._raw = self._text_page.raw
        self._address = cast(self._raw, c_void_p)
        count = self._text_page.count_chars()
        self.text: str = self._text_page.get_text_range(errors="replace") if count else ""
        if len(self.text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self._raw, index) for index in range(count))
            self.text = "".join(map(_character, codes))
        self.shows_figure = bool(FIGURE.search(self.text))
        self._left, _, _, self._top = page.get_bbox()
        self._styles: dict[int | None, _Style | None] = {None: None}
        self._x, self._y, self._box = c_double(), c_double(), pdfium.FS_RECTF()
        self._matrix, self._name = pdfium.FS_MATRIX(), create_string_buffer(_NAME_BYTES)

    def has_rows_of_figures(self) -> bool:
        """Several lines that end in a figure are a table, which spares laying the page out twice."""
        return self.shows_figure and len(_ROW_END.findall(self.text)) >= _FEWEST_ROWS

    def ink(self) -> Ink | None:
        """None if the first look cannot be trusted with this page."""
        if self._page.get_rotation() or (self.shows_figure and self._is_annotated()):
            return None
        ink = Ink(*self._page.get_size())
        self._shapes = Shapes(self._page, ink)
        try:
            unread = sum(
                self._add_word(ink, *word.span()) for word in _WORD.finditer(self.text) if not word[1]
            )
        except _NeedsPainting:
            return None
        ink.runs.sort(key=lambda run: run.order)  # pdfium gives each line from left to right.
        return None if unread > _MOST_UNREAD_SHARE * len(self.text) else ink

    def _is_annotated(self) -> bool:
        for index in range(pdfium.FPDFPage_GetAnnotCount(self._page.raw)):
            note = pdfium.FPDFPage_GetAnnot(self._page.raw, index)
            kind = pdfium.FPDFAnnot_GetSubtype(note)
            pdfium.FPDFPage_CloseAnnot(note)
            if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
                return True
        return False

    def _add_word(self, ink: Ink, start: int, end: int) -> int:
        """Gives the number of its characters that are turned or unpainted."""
        is_figure = self.shows_figure and self.text[start].isdigit()
        if is_figure and any(map(self._is_unknown, range(start, end))):
            raise _NeedsPainting
        is_first = True
        for glyph, style in self._pieces(start, end):
            last = ink.runs[-1] if ink.runs else None
            if is_first and last and self.text[start - 1] == " ":
                self._add_space(last.glyphs, glyph, start - 1)
            if (
                is_figure
                or not last
                or last.order != style.order
                or last.glyphs[0].baseline != glyph.baseline
            ):
                clip = self._shapes.clip(style.owner, style.layer) if is_figure else style.layer.clip
                ink.runs.append(Run([], 0, style.colour, clip, style.order))
            ink.runs[-1].glyphs.append(glyph)
            is_first = False
        return end - start if is_first else 0

    def _is_unknown(self, index: int) -> bool:
        """Where a font does not say which character a glyph is, pdfium gives its number, or a bullet."""
        return self.text[index] == "•" or pdfium.FPDFText_HasUnicodeMapError(self._raw, index) > 0

    def _add_space(self, glyphs: list[Glyph], following: Glyph, index: int) -> None:
        """pdfium makes up a space wherever it sees a gap, also the one before another cell."""
        text, start, end, baseline, size, bold = glyphs[-1]
        gap = following.start - end
        if gap > _WIDEST_SPACE * size and pdfium.FPDFText_IsGenerated(self._raw, index):
            return
        if gap < _NARROWEST_SPACE * size and following.start > start:
            end = following.start - _NARROWEST_SPACE * size
            glyphs[-1] = Glyph(text, start, end, baseline, size, bold)
        glyphs.append(Glyph(" ", end, end, baseline, size, bold))

    def _pieces(self, start: int, end: int) -> Iterator[tuple[Glyph, _Style]]:
        """A word is one glyph, unless it is painted in parts, as one with a footnote mark is."""
        style = self._style(start)
        if end - start > 1 and not self._is_whole(start, end, style):
            while start < end:
                stop = next((at for at in range(start + 1, end) if self._style(at) is not style), end)
                yield from [(self._glyph(start, stop, style), style)] if style else ()
                start, style = stop, self._style(min(stop, end - 1))
        elif style:
            yield self._glyph(start, end, style), style

    def _is_whole(self, start: int, end: int, style: _Style | None) -> bool:
        """Some programs paint each letter by itself. On a page without a figure, a word's ends will do."""
        last = self._style(end - 1)
        if last is style or not last or not style or self.shows_figure:
            return last is style
        is_alike = (style.size, style.bold, style.colour) == (last.size, last.bold, last.colour)
        return is_alike and _PLAIN_WORD.fullmatch(self.text, start, end) is not None

    def _glyph(self, start: int, end: int, style: _Style) -> Glyph:
        pdfium.FPDFText_GetCharOrigin(self._raw, start, self._x, self._y)
        pdfium.FPDFText_GetLooseCharBox(self._raw, end - 1, self._box)
        left, right = self._x.value - self._left, self._box.right - self._left
        text = self.text[start:end]
        if style.ornamental or not text.isascii() or text[-1] == "\x02":
            text = "".join(known(sign, style.ornamental) for sign in text.translate(_HYPHENS))
        return Glyph(text, left, max(left, right), self._top - self._y.value, style.size, style.bold)

    def _style(self, index: int) -> _Style | None:
        """None for text that is not upright, not painted, or in a font that names no characters."""
        if (address := _owner_address(self._address, index)) not in self._styles:
            owner = pdfium.FPDFText_GetTextObject(self._raw, index)
            self._styles[address] = self._style_of(owner, index, *self._shapes.texts[address])
        return self._styles[address]

    def _style_of(self, owner: Any, index: int, order: int, layer: Layer) -> _Style | None:
        matrix, size = self._matrix, c_float()
        pdfium.FPDFText_GetMatrix(self._raw, index, matrix)
        mode, colour = pdfium.FPDFTextObj_GetTextRenderMode(owner), self._shapes.colour(owner)
        if abs(matrix.b) > _MOST_SLANT * matrix.a or mode in _UNPAINTED or colour is None:
            return None
        if pdfium.FPDFText_HasUnicodeMapError(self._raw, index) > 0:
            return None
        pdfium.FPDFTextObj_GetFontSize(owner, byref(size))
        pdfium.FPDFText_GetFontInfo(self._raw, index, self._name, _NAME_BYTES, None)
        font = self._name.value.decode(errors="replace")
        bold = is_bold(font) or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
        plain_colour = None if mode else colour
        return _Style(
            round(abs(size.value * matrix.d), 3), bold, is_ornamental(font), plain_colour, order, layer, owner
        )
