"""The device on which a page is painted to collect its ink.

pdfplumber's own objects cost more to build than all of the layout analysis, and they keep neither
clipping nor transparency.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.utils import Matrix, apply_matrix_pt, apply_matrix_rect, decode_text, mult_matrix

from ....facts.limits import Limits
from .faces import Face
from .geometry import Rect
from .ink import UNKNOWN, Colour, Fill, Glyph, Ink, Run

_INVISIBLE_MODES = (3, 7)
_OUTLINED_MODE = 2
_MOST_SLANT = 0.05
_STRAIGHT = 0.6
_LARGEST_RING = 9
_MOST_RULE_SEGMENTS = 5000


class _Veil(NamedTuple):
    """The graphics state that pdfminer does not keep. What is `blended` may let lower paint show."""

    clip: Rect
    opacity: float = 1
    blended: bool = False


class Device(PDFDevice):
    def __init__(self, resources: PDFResourceManager, limits: Limits) -> None:
        super().__init__(resources)
        self.limits = limits
        self.ink = Ink(0, 0)
        self.origin = (0.0, 0.0)
        self.page_matrix: Matrix = (1, 0, 0, 1, 0, 0)
        self.veil = _Veil(Rect(0, 0, 0, 0))
        self.outer_veils: list[_Veil] = []
        self.faces: dict[PDFFont, Face] = {}
        self.tags: list[tuple[int, str]] = []
        self.order = 0

    def begin_page(self, page: Any, ctm: Matrix) -> None:
        # A viewer shows as much of the crop box as lies on the medium, so places count from that corner.
        crop, media = apply_matrix_rect(ctm, page.cropbox), apply_matrix_rect(ctm, page.mediabox)
        left, bottom = map(max, crop[:2], media[:2])
        right, top = map(min, crop[2:], media[2:])
        if left >= right or bottom >= top:
            left, bottom, right, top = media
        self.page_matrix = ctm
        self.origin = (left, top)
        self.ink = Ink(right - left, top - bottom)
        self.veil = _Veil(Rect(0, 0, self.ink.width, self.ink.height))

    def place(self, matrix: Matrix, x: float, y: float) -> tuple[float, float]:
        x, y = apply_matrix_pt(matrix, (x, y))
        return x - self.origin[0], self.origin[1] - y

    def outlines(self, path: Sequence[Any]) -> Iterator[list[tuple[float, float]]]:
        """The corners of each subpath. A curve counts as a slanted side."""
        assert self.ctm
        points: list[tuple[float, float]] = []
        for segment in path:
            if segment[0] == "m" and points:
                yield points
                points = []
            if segment[0] != "h":
                points.append(self.place(self.ctm, segment[-2], segment[-1]))
            elif points:
                points.append(points[0])
        if points:
            yield points

    def clip_to(self, path: Sequence[Any]) -> None:
        if points := [point for outline in self.outlines(path) for point in outline]:
            blended = self.veil.blended or not _is_rectangle(points)
            self.veil = self.veil._replace(clip=self.clipped(points), blended=blended)

    def clipped(self, points: Sequence[tuple[float, float]]) -> Rect:
        xs, ys = zip(*points, strict=True)
        clip = self.veil.clip
        return Rect(
            max(min(xs), clip.left),
            max(min(ys), clip.top),
            min(max(xs), clip.right),
            min(max(ys), clip.bottom),
        )

    def add_fill(self, area: Rect, colour: Colour | None, plain: bool = False) -> None:
        if area.left <= area.right and area.top <= area.bottom:
            self.order += 1
            self.ink.fills.append(
                Fill(area.left, area.top, area.right, area.bottom, colour, self.order, plain)
            )

    def paint_path(self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Any) -> None:
        if len(path) > _MOST_RULE_SEGMENTS:
            return
        outlines = list(self.outlines(path))
        for points in outlines:
            if stroke:
                sides = (self.clipped(side) for side in pairwise(points) if _is_straight(*side))
                self.ink.strokes += [side for side in sides if side.width >= 0 and side.height >= 0]
            if (fill and self.veil.opacity > 0) or _is_ring(points):
                solid = len(outlines) == 1 and self.veil.opacity == 1 and not self.veil.blended
                self.add_fill(self.clipped(points), _colour(graphicstate), solid and _is_rectangle(points))

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        meant = props.get("ActualText") if isinstance(props, dict) else None
        self.tags.append((len(self.ink.runs), decode_text(meant) if isinstance(meant, bytes) else ""))

    def end_tag(self) -> None:
        """Browsers give a ligature or an alternative digit no character, and say beside it what is meant."""
        start, meant = self.tags.pop() if self.tags else (0, "")
        if meant and len(self.ink.runs) == start + 1:
            glyphs = self.ink.runs[start].glyphs
            if any(UNKNOWN in glyph.text for glyph in glyphs):
                glyphs[:] = [glyphs[0]._replace(text=meant, end=glyphs[-1].end)]

    def begin_figure(self, name: str, bbox: Any, matrix: Matrix) -> None:
        self.outer_veils.append(self.veil)
        self.veil = self.veil._replace(blended=self.veil.blended or self.veil.opacity < 1)

    def end_figure(self, name: str) -> None:
        self.veil = self.outer_veils.pop()

    def render_image(self, name: str, stream: Any) -> None:
        assert self.ctm
        area = self.clipped([self.place(self.ctm, 0, 0), self.place(self.ctm, 1, 1)])
        self.add_fill(area, None)
        self.ink.pictures.append(Fill(area.left, area.top, area.right, area.bottom, None, self.order))

    def render_string(self, textstate: Any, seq: Any, ncs: Any, graphicstate: Any) -> None:
        assert self.ctm
        font = textstate.font
        face = self.faces.get(font)
        if face is None:
            face = self.faces[font] = Face(font)
        matrix = mult_matrix(textstate.matrix, self.ctm)
        a, b, c, d = (value * math.copysign(1, textstate.fontsize) for value in matrix[:4])
        turns = (0 if a > 0 else 2) if abs(a) >= abs(b) else (1 if b > 0 else 3)
        pen, line = textstate.linematrix
        x, y = self.place(matrix, 0, line + textstate.rise)
        for _ in range(turns):
            x, y = -y, x
        scale = math.copysign(max(abs(a), abs(b)), textstate.fontsize)
        size = abs(textstate.fontsize * (c if turns % 2 else d))
        bold = face.bold or textstate.render == _OUTLINED_MODE
        stretch = textstate.scaling / 100
        em, tracking = textstate.fontsize * stretch, textstate.charspace * stretch
        word_space = 0 if font.is_multibyte() else textstate.wordspace * stretch
        glyphs = []
        for part in seq:
            if isinstance(part, int | float):
                pen -= part * em / 1000
            elif isinstance(part, bytes):
                for code in font.decode(part):
                    text, width = face[code]
                    start = x + pen * scale
                    glyphs.append(Glyph(text, start, start + width * em * scale, y, size, bold))
                    pen += width * em + tracking + (word_space if code == 32 else 0)
        textstate.linematrix = (pen, line)
        # Slanted text is a watermark or a chart's label.
        upright = min(abs(a), abs(b)) <= _MOST_SLANT * abs(scale)
        if glyphs and upright:
            self.order += 1
            is_painted = textstate.render not in _INVISIBLE_MODES and self.veil.opacity > 0
            colour = _colour(graphicstate) if is_painted and not textstate.render else None
            runs = self.ink.runs if is_painted else self.ink.unpainted
            runs.append(Run(glyphs, turns, colour, self.veil.clip, self.order))


def _is_straight(a: tuple[float, float], b: tuple[float, float]) -> bool:
    return min(abs(a[0] - b[0]), abs(a[1] - b[1])) < _STRAIGHT


def _is_rectangle(points: Sequence[tuple[float, float]]) -> bool:
    return len(points) <= 6 and all(_is_straight(a, b) for a, b in pairwise(points))


def _is_ring(points: Sequence[tuple[float, float]]) -> bool:
    """A hollow bullet."""
    return len(points) > 4 and all(math.dist(points[0], point) < _LARGEST_RING for point in points)


def _colour(state: Any) -> Colour | None:
    """Red, green and blue. None for patterns and spot colours, whose look the numbers do not tell."""
    value = state.ncolor if isinstance(state.ncolor, tuple | list) else (state.ncolor,)
    if state.ncs.name in ("Separation", "DeviceN", "Indexed", "Lab", "Pattern"):
        return None
    match value:
        case (int() | float() as grey,):
            return (grey, grey, grey)
        case (int() | float() as red, green, blue):
            return (red, green, blue)
        case (int() | float() as cyan, magenta, yellow, black):
            return ((1 - cyan) * (1 - black), (1 - magenta) * (1 - black), (1 - yellow) * (1 - black))
    return None
