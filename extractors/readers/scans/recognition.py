"""A picture to ink: set straight, its lines as glyphs, and its long edges as rules."""

from collections.abc import Iterator
from statistics import median

import cv2
import numpy
from PIL.Image import Image

from ..pdf.geometry import Rect
from ..pdf.ink import Ink, Run
from .engine import Found, Pixels, find_lines
from .lettering import glyphs_of, measure

_BODY_POINTS = 10
"""The layout stages' tolerances are in points, so a picture is scaled until its text has this size."""

_NARROWEST, _WIDEST = 1100, 2400
_MOST_SKEW, _SKEW_STEPS, _SKEW_PIXELS = 3, 61, 900
_LEGIBLE = 0.85
_FAINTEST_EDGE = 10
_PLAIN_SHARE = 0.4
_FEWEST_ROWS = 3

# In heights of a line's box.
_SHORTEST_ACROSS, _SHORTEST_DOWN = 3, 1.2


def recognise(picture: Image, unit: float = 1, corner: tuple[float, float] = (0, 0)) -> Ink:
    """In the file, a pixel is `unit` long and the picture begins at `corner`."""
    original = numpy.asarray(picture.convert("L"))
    grey, matrix, found = _upright(original)
    lines = [line for each in found if not _stands_on_end(each) and (line := measure(grey, each))]
    scale = median(line.size for line in lines) / _BODY_POINTS if lines else 1
    back = cv2.invertAffineTransform(matrix) * unit
    (a, b, x), (c, d, y) = back.tolist()
    to_file = (a * scale, b * scale, x + corner[0], c * scale, d * scale, y + corner[1])
    ink = Ink(grey.shape[1] / scale, grey.shape[0] / scale, scanned=True, to_file=to_file)
    if lines:
        page = Rect(0, 0, ink.width, ink.height)
        ink.runs = [Run(glyphs, 0, None, page, order) for order, glyphs in enumerate(glyphs_of(lines, scale))]
        ink.strokes = [Rect(*(edge / scale for edge in rule)) for rule in _rules(grey, found)]
    return ink


def may_be_table(picture: Image) -> bool:
    """A plain background and several rows of marks, which rules out photographs at no cost."""
    grey = numpy.asarray(picture.convert("L"))
    shades = numpy.sort(numpy.bincount((grey // 8).ravel()))
    marked = (numpy.abs(numpy.diff(grey.astype(int), axis=1)) > 4 * _FAINTEST_EDGE).mean(axis=1) > 0.02
    rows = numpy.count_nonzero(marked[1:] & ~marked[:-1])
    return bool(shades[-2:].sum() > _PLAIN_SHARE * grey.size and rows >= _FEWEST_ROWS)


def _stands_on_end(found: Found) -> bool:
    return found.box.height > 1.5 * found.box.width and sum(len(word) for word, _ in found.words) > 2


def _upright(original: Pixels) -> tuple[Pixels, Pixels, list[Found]]:
    """A page may have been scanned sideways or upside down, which shows in how badly it reads."""
    attempts = []
    for quarter in (0, 90, 270, 180):
        grey, matrix = _turned(original, quarter + _skew(numpy.rot90(original, quarter // 90)))
        found = list(find_lines(grey))
        level = [each for each in found if not _stands_on_end(each)]
        attempts.append((sum(each.score**8 * len(each.words) for each in level), grey, matrix, found))
        if not found or (2 * len(level) > len(found) and median(each.score for each in level) > _LEGIBLE):
            break
    return max(attempts, key=lambda attempt: attempt[0])[1:]


def _skew(grey: Pixels) -> float:
    """The angle at which the rows of text stand out most."""
    shrink = min(1, _SKEW_PIXELS / max(grey.shape))
    size = max(2, round(grey.shape[1] * shrink)), max(2, round(grey.shape[0] * shrink))
    small = cv2.resize(numpy.ascontiguousarray(grey), size, interpolation=cv2.INTER_AREA)
    ys, xs = numpy.nonzero(numpy.abs(numpy.diff(small.astype(int), axis=0)) > 3 * _FAINTEST_EDGE)

    def sharpness(angle: float) -> int:
        rows = numpy.rint(ys - xs * numpy.tan(numpy.radians(angle))).astype(int) + _SKEW_PIXELS
        return int((numpy.bincount(rows) ** 2).sum())

    angles: list[float] = numpy.linspace(-_MOST_SKEW, _MOST_SKEW, _SKEW_STEPS).tolist()
    return max(sorted(angles, key=abs), key=sharpness)


def _turned(grey: Pixels, angle: float) -> tuple[Pixels, Pixels]:
    """Against the clock, and at a width that is read well."""
    height, width = grey.shape
    across, down = (height, width) if round(angle / 90) % 2 else (width, height)
    zoom = min(2 if across < _NARROWEST else 1, _WIDEST / across)
    size = max(2, round(across * zoom)), max(2, round(down * zoom))
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), angle, zoom)
    matrix[:, 2] += (size[0] - width) / 2, (size[1] - height) / 2
    smooth = cv2.GaussianBlur(grey, (0, 0), 0.4 / zoom) if zoom < 1 else grey
    return cv2.warpAffine(
        smooth, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    ), matrix


def _rules(grey: Pixels, found: list[Found]) -> Iterator[tuple[float, float, float, float]]:
    line = median(each.box.height for each in found)
    large = [each.box for each in found if each.box.height > _SHORTEST_DOWN * line]
    for left, right, y in _edges(grey, int(_SHORTEST_ACROSS * line)):
        yield left, y, right, y
    for top, bottom, x in _edges(numpy.ascontiguousarray(grey.T), int(_SHORTEST_DOWN * line)):
        if not any(box.left < x < box.right and box.top <= top and bottom <= box.bottom for box in large):
            yield x, top, x, bottom


def _edges(grey: Pixels, length: int) -> Iterator[tuple[float, float, float]]:
    """The start, end and height of each level line, or border of shading."""
    steps = (cv2.absdiff(grey[2:], grey[:-2]) > _FAINTEST_EDGE).astype(numpy.uint8)
    long = cv2.morphologyEx(steps, cv2.MORPH_OPEN, numpy.ones((1, max(length, 1)), numpy.uint8))
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(long, numpy.ones((3, 1), numpy.uint8)))
    for x, y, across, down, _ in stats[1:].tolist():
        yield x, x + across, y + down / 2 + 1
