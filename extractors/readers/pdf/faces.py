"""What a font's glyphs mean."""

import re
from functools import lru_cache

from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdftypes import resolve1

from .ink import UNKNOWN

_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|sfbx|-medi$|[-,](?:bd|sb|blk)", re.IGNORECASE)
_BOLD_WEIGHT = 600
_ORNAMENTS = re.compile(r"wingdings|webdings|dingbats", re.IGNORECASE)
_MEANINGLESS = re.compile(r"[\0\ue000-\uf8ff]")
# Office programs put the Symbol font's signs among the private characters.
_SYMBOLS = dict(
    zip("\uf020\uf02a\uf02d\uf0a3\uf0b3\uf0b4\uf0b7\uf0d2\uf0d4\uf0e2\uf0e4", " *-≤≥×•®™®™", strict=True)
)


class Face(dict[int, tuple[str, float]]):
    """A font's characters and their widths, looked up once each."""

    def __init__(self, font: PDFFont) -> None:
        self.font = font
        weight = resolve1(font.descriptor.get("FontWeight"))
        heavy = isinstance(weight, int | float) and weight >= _BOLD_WEIGHT
        self.bold = heavy or is_bold(str(font.fontname))
        self.ornamental = is_ornamental(str(font.fontname))

    def __missing__(self, code: int) -> tuple[str, float]:
        self[code] = (self._text(code), self.font.char_width(code))
        return self[code]

    def _text(self, code: int) -> str:
        """A glyph without a meaning is kept in sight: dropped, it would turn "4.8" into "48"."""
        try:
            text = self.font.to_unichr(code)
        except PDFUnicodeNotDefined:
            text = UNKNOWN
        return known(text, self.ornamental)


@lru_cache(maxsize=256)
def is_bold(font: str) -> bool:
    return bool(_BOLD.search(font))


@lru_cache(maxsize=256)
def is_ornamental(font: str) -> bool:
    return bool(_ORNAMENTS.search(font))


def known(text: str, ornamental: bool) -> str:
    text = _SYMBOLS.get(text) or _MEANINGLESS.sub(UNKNOWN, text)
    # Slides take their bullets from fonts whose ornaments claim to be letters.
    return "•" if ornamental and text.isalpha() else text
