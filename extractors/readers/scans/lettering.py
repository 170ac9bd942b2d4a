"""Measuring recognised lines on the picture itself: the layout stages need baselines, sizes and gaps."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import cv2
import numpy

from ..marks import SUPERSCRIPTS
from ..pdf.geometry import Rect
from ..pdf.ink import Glyph
from ..pdf.words import CAP_HEIGHT
from .engine import Found, Pixels

_X_HEIGHT = 0.53
_SAME_SIZE = 0.13
_BOLDER = 1.25
_RAISED = str.maketrans("0123456789", SUPERSCRIPTS[:10])
_TRADEMARK = re.compile(r"TM\Z|\A[Mm]\Z")
_LOOKALIKES = (
    (re.compile(r"(?<=[A-Z])0(?=[A-Z]{2})|(?<=FL)0(?=[Pp])"), "O"),
    (re.compile(r"(?<=[A-Z]{2})l(?=e?\b|[A-Z])|(?<=\bA)l\b"), "I"),
    (re.compile(r"(?<=[0-9])O(?=O*[0-9.,]|O*\b)|(?<=[0-9]O)O"), "0"),
)
"""Many typefaces hardly tell O from 0, or I from l. The characters beside them do."""

# Distances are in ems.
_SAME_BASELINE = 0.12
_LEAST_RISE = 0.22
_ROUGHNESS = 0.5
_NARROWEST_SPACE = 0.18


@dataclass
class Line:
    words: list[tuple[str, float, float]]
    baseline: float
    size: float
    weight: float
    """The thickness of its strokes, in ems."""


def measure(grey: Pixels, found: Found) -> Line | None:
    blots, thickness = _blots(grey, found.box)
    if not blots or not found.words:
        return None
    tall = [blot for blot in blots if blot.height > max(blot.height for blot in blots) / 2]
    bottoms = sorted(blot.bottom for blot in tall)
    baseline = bottoms[(len(bottoms) - 1) // 2]
    size = _size("".join(word for word, _ in found.words), tall, baseline)
    cuts = [_gap(blots, a, b, size) for (_, a), (_, b) in pairwise(found.words)]
    words = []
    for (text, rough), (left, right) in zip(found.words, pairwise([-1e9, *cuts, 1e9]), strict=True):
        own = [blot for blot in blots if left <= blot.centre < right] or [rough]
        text = _with_raised_end(_spelled(text), own, baseline - _LEAST_RISE * size)
        words.append((text, min(blot.left for blot in own), max(blot.right for blot in own)))
    return Line(words, baseline, size, thickness / size)


def _size(text: str, tall: list[Rect], baseline: float) -> float:
    """From the height of its capitals. Brackets are taller, and descenders hang lower."""
    letters = sorted(tall, key=lambda blot: blot.height)[: max(1, len(tall) - sum(map(text.count, "()[]|")))]
    heights = [blot.height for blot in letters if abs(blot.bottom - baseline) <= blot.height / 8]
    has_capitals = any(sign.isupper() or sign.isdigit() or sign in "bdfhkl" for sign in text)
    height = heights[-1 - len(heights) // 12] if heights else letters[-1].height
    return height / (CAP_HEIGHT if has_capitals else _X_HEIGHT)


def _blots(grey: Pixels, box: Rect) -> tuple[list[Rect], float]:
    """The connected patches of ink, left to right, without rules and the tails of other lines."""
    left, top = max(0, int(box.left)), max(0, int(box.top))
    patch = grey[top : int(box.bottom) + 1, left : int(box.right) + 1]
    if min(patch.shape) < 3:
        return [], 0
    _, ink = cv2.threshold(patch, 0, 1, cv2.THRESH_OTSU)
    ink = 1 - ink if ink.mean() > 0.5 else ink
    ink[ink.mean(axis=1) > 0.9] = 0
    height = len(ink)
    _, _, stats, _ = cv2.connectedComponentsWithStats(ink)
    blots = [
        Rect(left + x, top + y, left + x + across, top + y + down)
        for x, y, across, down, area in stats[1:].tolist()
        if area > 1 and down < height and height / 8 < y + down / 2 < height * 7 / 8
    ]
    edges = sum(int(numpy.count_nonzero(numpy.diff(ink, axis=axis))) for axis in (0, 1))
    return sorted(blots, key=lambda blot: blot.left), 2 * float(ink.sum()) / max(edges, 1)


def _gap(blots: list[Rect], before: Rect, after: Rect, size: float) -> float:
    """The middle of the widest gap near where one word gives way to the next."""
    low, high = before.right - _ROUGHNESS * size, after.left + _ROUGHNESS * size
    gaps = [
        (b.left - a.right, (a.right + b.left) / 2)
        for a, b in pairwise(blots)
        if low < b.left and a.right < high
    ]
    return max(gaps, default=(0, (low + high) / 2))[1]


def _spelled(text: str) -> str:
    for pattern, meant in _LOOKALIKES:
        text = pattern.sub(meant, text)
    return text


def _with_raised_end(text: str, blots: list[Rect], level: float) -> str:
    """A footnote's digit is recognised as any other, and would turn 700 into 7001."""
    count = next((index for index, blot in enumerate(reversed(blots)) if blot.bottom > level), 0)
    if count and (count == len(blots) or text[:-1].isupper()) and (sign := _TRADEMARK.search(text)):
        return text[: sign.start()] + "™"
    end = text[len(text) - count :]
    return text[:-count] + end.translate(_RAISED) if 0 < count < len(text) and end.isdecimal() else text


def glyphs_of(lines: Sequence[Line], scale: float) -> Iterator[list[Glyph]]:
    """Measures that differ by a pixel or two are evened out, as they are in a typeset page."""
    sizes = _evened([line.size for line in lines], [_SAME_SIZE * line.size for line in lines])
    baselines = _evened([line.baseline for line in lines], [_SAME_BASELINE * line.size for line in lines])
    usual = median(line.weight for line in lines)
    for line, size, baseline in zip(lines, sizes, baselines, strict=True):
        style = baseline / scale, size / scale, line.weight > _BOLDER * usual
        limits = [left - _NARROWEST_SPACE * size for _, left, _ in line.words[1:]]
        yield [
            Glyph(text, start / scale, max(start, min(right, limit)) / scale, *style)
            for (word, left, right), limit in zip(line.words, [*limits, 1e9], strict=True)
            for text, start in ((word, left), (" ", min(right, limit)))
        ]


def _evened(values: list[float], slacks: list[float]) -> list[float]:
    """Each value as the most frequent one near it."""
    usual: list[float] = []
    slack_of = dict(zip(values, slacks, strict=True))
    even = {}
    for value, _ in Counter(values).most_common():
        even[value] = next((other for other in usual if abs(other - value) <= slack_of[value]), value)
        usual += [value] if even[value] == value else []
    return [even[value] for value in values]
