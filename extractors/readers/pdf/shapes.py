"""What pdfium says is painted on a page besides its text: each shape by its bounds and its colour."""

from collections.abc import Iterable
from ctypes import addressof, c_float, c_int, c_uint
from functools import partial
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from .geometry import Rect
from .ink import Colour, Fill, Ink

_RECTANGLE_SEGMENTS = 5
_THICKEST_LINE = 4
_SMALLEST = 1.5
_MOST_CLIP_SEGMENTS = 8


class Layer(NamedTuple):
    """The page itself, or a form on it."""

    matrix: Any
    """From its own space to places on the page."""
    clip: Rect
    is_opaque: bool = True

    def placed(self, left: float, bottom: float, right: float, top: float) -> Rect:
        a, b, c, d, x, y = self.matrix
        x0, x1 = a * left + c * top + x, a * right + c * bottom + x
        y0, y1 = b * left + d * top + y, b * right + d * bottom + y
        return Rect(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


class Shapes:
    """Adds a page's strokes and fills to its ink."""

    def __init__(self, page: Any, ink: Ink) -> None:
        self._ink = ink
        self._edges, self._rgba = [c_float() for _ in range(4)], [c_uint() for _ in range(4)]
        self._filled, self._stroked = c_int(), c_int()
        self._order = 0
        self.texts: dict[int, tuple[int, Layer]] = {}
        """When and where each text is painted, by its address."""
        left, _, _, top = page.get_bbox()
        shapes = map(
            partial(pdfium.FPDFPage_GetObject, page.raw), range(pdfium.FPDFPage_CountObjects(page.raw))
        )
        self._add_all(shapes, Layer((1, 0, 0, -1, -left, top), Rect(0, 0, ink.width, ink.height)))

    def _add_all(self, shapes: Iterable[Any], layer: Layer) -> None:
        for shape in shapes:
            self._order += 1
            kind = pdfium.FPDFPageObj_GetType(shape)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self.texts[addressof(shape.contents)] = self._order, layer
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                self._add_form(shape, layer)
            elif pdfium.FPDFPageObj_GetBounds(shape, *self._edges):
                self._add(shape, kind, layer)

    def _add_form(self, form: Any, outer: Layer) -> None:
        own = pdfium.FS_MATRIX()
        pdfium.FPDFPageObj_GetMatrix(form, own)
        matrix = PdfMatrix.from_raw(own).multiply(PdfMatrix(*outer.matrix)).get()
        is_opaque = outer.is_opaque and not pdfium.FPDFPageObj_HasTransparency(form)
        shapes = map(
            partial(pdfium.FPDFFormObj_GetObject, form), range(pdfium.FPDFFormObj_CountObjects(form))
        )
        self._add_all(shapes, Layer(matrix, self.clip(form, outer), is_opaque))

    def colour(self, shape: Any) -> Colour | None:
        """None where nothing shows."""
        pdfium.FPDFPageObj_GetFillColor(shape, *self._rgba)
        red, green, blue, alpha = self._rgba
        return (red.value / 255, green.value / 255, blue.value / 255) if alpha.value else None

    def clip(self, shape: Any, layer: Layer) -> Rect:
        """The bounds of what a shape is clipped to, as far as that is simple."""
        area, clip, x, y = layer.clip, pdfium.FPDFPageObj_GetClipPath(shape), c_float(), c_float()
        for path in range(pdfium.FPDFClipPath_CountPaths(clip) if clip else 0):
            if not 0 < (count := pdfium.FPDFClipPath_CountPathSegments(clip, path)) <= _MOST_CLIP_SEGMENTS:
                continue
            xs, ys = [], []
            for index in range(count):
                pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
                xs.append(x.value)
                ys.append(y.value)
            area = _within(layer.placed(min(xs), min(ys), max(xs), max(ys)), area)
        return area

    def _add(self, shape: Any, kind: int, layer: Layer) -> None:
        left, bottom, right, top = self._edges
        box = layer.placed(left.value, bottom.value, right.value, top.value)
        if box.width < _SMALLEST > box.height:
            return
        if kind != pdfium.FPDF_PAGEOBJ_PATH:
            self._add_fill(box, None)
            self._ink.pictures += self._ink.fills[-1:] if kind == pdfium.FPDF_PAGEOBJ_IMAGE else ()
            return
        pdfium.FPDFPath_GetDrawMode(shape, self._filled, self._stroked)
        segments = pdfium.FPDFPath_CountSegments(shape)
        if self._filled.value and segments > _RECTANGLE_SEGMENTS:
            self._add_fill(box, None)
        elif self._filled.value and (colour := self.colour(shape)):
            is_area = segments == _RECTANGLE_SEGMENTS and min(box.width, box.height) > _THICKEST_LINE
            is_plain = is_area and layer.is_opaque and not pdfium.FPDFPageObj_HasTransparency(shape)
            self._add_fill(_within(box, self.clip(shape, layer)) if is_plain else box, colour, is_plain)
        if self._stroked.value and segments <= _RECTANGLE_SEGMENTS:
            self._add_stroke(box, segments)

    def _add_fill(self, box: Rect, colour: Colour | None, is_plain: bool = False) -> None:
        if box.width >= 0 <= box.height:
            self._ink.fills.append(
                Fill(box.left, box.top, box.right, box.bottom, colour, self._order, is_plain)
            )

    def _add_stroke(self, box: Rect, segments: int) -> None:
        """The bounds take in the width of the pen."""
        if box.height <= _THICKEST_LINE:
            self._ink.strokes.append(Rect(box.left, box.middle, box.right, box.middle))
        elif box.width <= _THICKEST_LINE:
            self._ink.strokes.append(Rect(box.centre, box.top, box.centre, box.bottom))
        elif segments == _RECTANGLE_SEGMENTS:
            self._ink.strokes += [Rect(box.left, y, box.right, y) for y in (box.top, box.bottom)]
            self._ink.strokes += [Rect(x, box.top, x, box.bottom) for x in (box.left, box.right)]


def _within(box: Rect, clip: Rect) -> Rect:
    return Rect(
        max(box.left, clip.left),
        max(box.top, clip.top),
        min(box.right, clip.right),
        min(box.bottom, clip.bottom),
    )
