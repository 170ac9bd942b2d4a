"""What is painted on a page: characters, strokes and fills, in the order of painting."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .geometry import Rect

Colour = tuple[float, float, float]
Affine = tuple[float, float, float, float, float, float]

UNKNOWN = "\ufffd"
"""Stands for a glyph whose font does not say which character it is."""

CUT = "\x1f"
"""A space that stands where the edge of a cell cuts its text off."""


class Glyph(NamedTuple):
    """`start`, `end` and `baseline` are measured on the page turned so that the glyph is upright."""

    text: str
    start: float
    end: float
    baseline: float
    size: float
    bold: bool


class Run(NamedTuple):
    """The glyphs of one painting operation. `turns` counts quarter turns against the clock."""

    glyphs: list[Glyph]
    turns: int
    colour: Colour | None
    clip: Rect
    order: int


@dataclass(slots=True, eq=False)
class Fill(Rect):
    """A painted area. A picture or a gradient has no `colour`; a `plain` fill is an opaque rectangle."""

    colour: Colour | None
    order: int
    plain: bool = False


@dataclass
class Ink:
    width: float
    height: float
    runs: list[Run] = field(default_factory=list)
    strokes: list[Rect] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    pictures: list[Fill] = field(default_factory=list)
    unpainted: list[Run] = field(default_factory=list)
    """Hidden text, or what an OCR program laid over a scan."""
    scanned: bool = False
    to_file: Affine | None = None
    """From here to the places that evidence gives, where the two differ: a picture is scaled and turned."""


def turned(rect: Rect, turns: int) -> Rect:
    """The rectangle after the page is turned clockwise about its top left corner."""
    for _ in range(turns % 4):
        rect = Rect(-rect.bottom, rect.left, -rect.top, rect.right)
    return rect
