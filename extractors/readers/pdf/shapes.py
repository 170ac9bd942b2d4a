"""What pdfium says is painted on a page besides its text: each shape by its bounds and its colour."""

from ctypes import addressof, c_float, c_int, c_uint
from typing import Any

import pypdfium2.raw as pdfium

from .geometry import Rect
from .ink import Colour, Fill, Ink

_RECTANGLE_SEGMENTS = 5
_THICKEST_LINE = 4
_SMALLEST = 1.5
_MOST_CLIP_SEGMENTS = 8


class Shapes:
    """Adds a page's strokes and fills to its ink. A form counts as a picture."""

    def __init__(self, page: Any, ink: Ink) -> None:
        self._left, _, _, self._top = page.get_bbox()
        self._ink = ink
        self._edges, self._rgba = [c_float() for _ in range(4)], [c_uint() for _ in range(4)]
        self._filled, self._stroked = c_int(), c_int()
        self.order_of: dict[int, int] = {}
        """When each text is painted, by its address. The texts inside forms are not among them."""
        raw = page.raw
        for order in range(pdfium.FPDFPage_CountObjects(raw)):
            shape = pdfium.FPDFPage_GetObject(raw, order)
            kind = pdfium.FPDFPageObj_GetType(shape)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self.order_of[addressof(shape.contents)] = order
            elif pdfium.FPDFPageObj_GetBounds(shape, *self._edges):
                self._add(shape, kind, order)

    def colour(self, shape: Any) -> Colour | None:
        """None where nothing shows."""
        pdfium.FPDFPageObj_GetFillColor(shape, *self._rgba)
        red, green, blue, alpha = self._rgba
        return (red.value / 255, green.value / 255, blue.value / 255) if alpha.value else None

    def clip(self, shape: Any) -> Rect:
        """The bounds of what a shape is clipped to, as far as that is simple."""
        area = Rect(0, 0, self._ink.width, self._ink.height)
        clip, x, y = pdfium.FPDFPageObj_GetClipPath(shape), c_float(), c_float()
        for path in range(pdfium.FPDFClipPath_CountPaths(clip) if clip else 0):
            if not 0 < (count := pdfium.FPDFClipPath_CountPathSegments(clip, path)) <= _MOST_CLIP_SEGMENTS:
                continue
            xs, ys = [], []
            for index in range(count):
                pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
                xs.append(x.value - self._left)
                ys.append(self._top - y.value)
            area = Rect(
                max(area.left, min(xs)),
                max(area.top, min(ys)),
                min(area.right, max(xs)),
                min(area.bottom, max(ys)),
            )
        return area

    def _add(self, shape: Any, kind: int, order: int) -> None:
        left, bottom, right, top = self._edges
        box = (
            left.value - self._left,
            self._top - top.value,
            right.value - self._left,
            self._top - bottom.value,
        )
        width, height = box[2] - box[0], box[3] - box[1]
        if width < _SMALLEST > height:
            return
        if kind != pdfium.FPDF_PAGEOBJ_PATH:
            self._ink.fills.append(Fill(*box, None, order))
            self._ink.pictures += self._ink.fills[-1:] if kind == pdfium.FPDF_PAGEOBJ_IMAGE else ()
            return
        pdfium.FPDFPath_GetDrawMode(shape, self._filled, self._stroked)
        is_simple = pdfium.FPDFPath_CountSegments(shape) <= _RECTANGLE_SEGMENTS
        if self._filled.value:
            self._add_fill(shape, Fill(*box, None, order), is_simple)
        if self._stroked.value and is_simple:
            self._add_stroke(Rect(*box), pdfium.FPDFPath_CountSegments(shape))

    def _add_fill(self, shape: Any, fill: Fill, is_simple: bool) -> None:
        if is_simple:
            fill.colour = self.colour(shape)
            if fill.colour is None:
                return
            if min(fill.width, fill.height) > _THICKEST_LINE and not pdfium.FPDFPageObj_HasTransparency(
                shape
            ):
                clip = self.clip(shape)
                fill.left, fill.top = max(fill.left, clip.left), max(fill.top, clip.top)
                fill.right, fill.bottom = min(fill.right, clip.right), min(fill.bottom, clip.bottom)
                fill.plain = pdfium.FPDFPath_CountSegments(shape) == _RECTANGLE_SEGMENTS
        if fill.width >= 0 <= fill.height:
            self._ink.fills.append(fill)

    def _add_stroke(self, box: Rect, segments: int) -> None:
        """The bounds take in the width of the pen."""
        if box.height <= _THICKEST_LINE:
            self._ink.strokes.append(Rect(box.left, box.middle, box.right, box.middle))
        elif box.width <= _THICKEST_LINE:
            self._ink.strokes.append(Rect(box.centre, box.top, box.centre, box.bottom))
        elif segments == _RECTANGLE_SEGMENTS:
            self._ink.strokes += [Rect(box.left, y, box.right, y) for y in (box.top, box.bottom)]
            self._ink.strokes += [Rect(x, box.top, x, box.bottom) for x in (box.left, box.right)]
