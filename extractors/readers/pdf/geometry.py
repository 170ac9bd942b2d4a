"""Rectangles on a page, in points from its top left, and the ways to group them.

Layout spends much of its time here, so comparisons stand for `min` and `max`, which are slower.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from operator import attrgetter
from typing import Generic, TypeVar


@dataclass(slots=True, eq=False)
class Rect:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Rect") -> bool:
        """Whether the other's midpoint lies inside."""
        return self.left <= other.centre <= self.right and self.top <= other.middle <= self.bottom

    def shared_width(self, other: "Rect") -> float:
        """Negative where the two stand side by side: then it is the gap between them."""
        right = self.right if self.right < other.right else other.right
        return right - (self.left if self.left > other.left else other.left)

    def shared_height(self, other: "Rect") -> float:
        bottom = self.bottom if self.bottom < other.bottom else other.bottom
        return bottom - (self.top if self.top > other.top else other.top)


R = TypeVar("R", bound=Rect)

_INTERLOCK = 0.2
"""A line centred beside two others may just miss both. This share of its height still joins it."""
_LARGEST_PAGE = 14400
_TOP, _LEFT = attrgetter("top"), attrgetter("left")
TOUCH = 0.5
"""Rectangles that overlap by less than this only touch."""


class Tiles(Generic[R]):
    """Rectangles filed by height on the page, to find those at one height quickly."""

    _BAND = 24

    def __init__(self, rects: Iterable[R]) -> None:
        self._bands: dict[int, list[R]] = defaultdict(list)
        for rect in rects:
            for band in range(self._band(rect.top), self._band(rect.bottom) + 1):
                self._bands[band].append(rect)

    def _band(self, y: float) -> int:
        is_on_page = -_LARGEST_PAGE < y < _LARGEST_PAGE
        return int((y if is_on_page else _LARGEST_PAGE if y > 0 else -_LARGEST_PAGE) // self._BAND)

    def at(self, y: float) -> list[R]:
        return [rect for rect in self._bands.get(self._band(y), ()) if rect.top <= y <= rect.bottom]


def bounds(rects: Iterable[Rect]) -> Rect:
    first, *rest = rects
    left, top, right, bottom = first.left, first.top, first.right, first.bottom
    for rect in rest:
        left = rect.left if rect.left < left else left
        top = rect.top if rect.top < top else top
        right = rect.right if rect.right > right else right
        bottom = rect.bottom if rect.bottom > bottom else bottom
    return Rect(left, top, right, bottom)


def strips(rects: Iterable[R]) -> list[list[R]]:
    """Cut wherever a horizontal line passes between the rectangles. Top to bottom, each left to right."""
    groups: list[list[R]] = []
    reach = float("-inf")
    for rect in sorted(rects, key=_TOP):
        if rect.top >= reach + _INTERLOCK * rect.height or not groups:
            groups.append([])
        groups[-1].append(rect)
        reach = rect.bottom if rect.bottom > reach else reach
    return [sorted(group, key=_LEFT) for group in groups]


def stacks(rects: Iterable[R]) -> list[list[R]]:
    """Cut wherever a vertical line passes between the rectangles. Left to right, each top to bottom."""
    groups: list[list[R]] = []
    reach = float("-inf")
    for rect in sorted(rects, key=_LEFT):
        if rect.left >= reach - TOUCH or not groups:
            groups.append([])
        groups[-1].append(rect)
        reach = rect.right if rect.right > reach else reach
    return [sorted(group, key=_TOP) for group in groups]


def gaps_in(row: Iterable[Rect]) -> list[Rect]:
    """The white spaces between the stacks of a row."""
    boxes = [bounds(stack) for stack in stacks(row)]
    return [Rect(a.right, min(a.top, b.top), b.left, max(a.bottom, b.bottom)) for a, b in pairwise(boxes)]


def gap_between(upper: Sequence[Rect], lower: Sequence[Rect]) -> float:
    return min(rect.top for rect in lower) - max(rect.bottom for rect in upper)


def flatten(groups: Iterable[Iterable[R]]) -> list[R]:
    return list(chain.from_iterable(groups))
