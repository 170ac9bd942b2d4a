"""Glyphs to words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from .geometry import Rect
from .ink import CUT, Glyph

CAP_HEIGHT = 0.72
"""A word's rectangle runs from its baseline up to this share of its size, so tight lines stay apart."""

_WORD_GAP = 0.16
_BACK_STEP = 0.4
_SAME_BASELINE = 0.1
_SAME_SIZE = 0.08
_OVERPRINT_SHARE = 0.5
_BAND = 4
_FEWEST_TRACKED = 4
_WIDEST_TRACKING = 0.6
_FEWEST_LEADER_DOTS = 4
_LEADERS = frozenset(".…·_")


@dataclass(slots=True, eq=False)
class Word(Rect):
    text: str
    size: float
    bold: bool
    spaced: bool = False
    """A space character stands before it."""
    order: int = 0
    """Its place in the order of painting."""
    raised: bool = False
    struck: bool = False
    cut: bool = False
    """The edge of its cell cuts it off."""
    glued: bool = False
    """It follows the word before it without a space."""


def find_words(glyphs: Sequence[Glyph]) -> list[Word]:
    words: list[Word] = []
    for group, spaced in _groups(glyphs):
        words += _words_of(group, spaced)
    for order, word in enumerate(words):
        word.order = order
    return _without_overprint(list(_untracked(_without_leaders(words))))


def _groups(glyphs: Sequence[Glyph]) -> Iterator[tuple[list[Glyph], bool]]:
    """Glyphs that were painted one after another, and touch."""
    group: list[Glyph] = []
    spaced = False
    space: Glyph | None = None
    for glyph in glyphs:
        text, start, _, baseline, size, _ = glyph
        if text.isspace():
            if group:
                yield group + [glyph] * (text == CUT), spaced
            group, space = [], glyph
            continue
        if group:
            last = group[-1]
            if text == last.text and abs(start - last.start) < 0.1 * size > abs(baseline - last.baseline):
                continue  # Struck twice, to look bold.
            if not (
                -_BACK_STEP * size < start - last.end < _WORD_GAP * size
                and abs(baseline - last.baseline) < _SAME_BASELINE * size
                and abs(size - last.size) < _SAME_SIZE * size
            ):
                yield group, spaced
                group = []
        if not group:
            # The space that ends a wrapped line says nothing about the next line.
            spaced = space is not None and space.start < start and abs(space.baseline - baseline) < size / 2
            space = None
        group.append(glyph)
    if group:
        yield group, spaced


def _words_of(group: list[Glyph], spaced: bool) -> list[Word]:
    """One word, or those on either side of a row of dots."""
    first = group[0]
    text = "".join([glyph.text for glyph in group]) if len(group) > 1 else first.text
    if (leader := text.find("." * _FEWEST_LEADER_DOTS)) >= 0 and len(text) == len(group):
        parts = group[:leader], group[text.rfind("..") + 2 :]
        return [word for part in parts if part for word in _words_of(part, False)]
    _, left, _, baseline, size, bold = first
    word = Word(left, baseline - CAP_HEIGHT * size, group[-1].end, baseline, text, size, bold, spaced)
    if text.endswith(CUT):
        word.text, word.cut = text.rstrip(CUT), True
    return [word] if word.text else []


def _untracked(words: list[Word]) -> Iterator[Word]:
    """A title's letters may stand so far apart that each seems a word. Its spaces still part the words."""
    for single, group in groupby(words, key=lambda word: len(word.text) == 1):
        letters = list(group)
        if not single or sum(letter.text.isalpha() for letter in letters) < _FEWEST_TRACKED:
            yield from letters
            continue
        word = letters[0]
        for letter in letters[1:]:
            near = 0 < letter.left - word.right < _WIDEST_TRACKING * word.size
            if near and not letter.spaced and (letter.bottom, letter.size) == (word.bottom, word.size):
                word.text += letter.text
                word.right = letter.right
            else:
                yield word
                word = letter
        yield word


def _without_leaders(words: list[Word]) -> list[Word]:
    """Dots that lead from a label to its value may be spaced."""
    kept: list[Word] = []
    dots: list[Word] = []
    for word in words:
        if _LEADERS.issuperset(word.text):
            dots.append(word)
            continue
        if dots and sum(len(dot.text) for dot in dots) < _FEWEST_LEADER_DOTS:
            kept += dots
        dots = []
        kept.append(word)
    return kept + dots[: _FEWEST_LEADER_DOTS - 1]


def _without_overprint(words: list[Word]) -> list[Word]:
    """Of words printed on top of each other (a shadow, a corrected figure) the last one counts."""
    bands: dict[int, list[Word]] = defaultdict(list)
    kept = []
    for word in reversed(words):
        band = int(word.bottom // _BAND)
        left, right = word.left, word.right
        for other in bands[band - 1] + bands[band] + bands[band + 1]:
            if other.left < right and left < other.right and _covers(other, word):
                break
        else:
            bands[band].append(word)
            kept.append(word)
    return kept[::-1]


def _covers(upper: Word, lower: Word) -> bool:
    return upper.shared_width(lower) > _OVERPRINT_SHARE * lower.width and upper.shared_height(
        lower
    ) > _OVERPRINT_SHARE * max(upper.height, lower.height)
