"""Column headers that stand on end, as words that the table stages can place over their columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .geometry import Rect, bounds
from .ink import Glyph, turned
from .words import CAP_HEIGHT, Word, find_words

_MOST_WORDS = 8
_MOST_LINES = 200

# Distances are in ems.
_WORD_GAP = 1.0
_LINE_PITCH = 1.45
_REACH_DOWN = 6
_REACH_ASIDE = 2.5


def upright_headers(glyphs: Sequence[Glyph], turns: int, level: Sequence[Word], shift: Rect) -> list[Word]:
    """`turns` more quarter turns put `glyphs` where `level` is, once `shift`'s corner is the origin.

    An axis title stands alone, and a chart's labels have no figures under them.
    """
    labels = [_placed(label, turns, shift) for label in _labels(find_words(glyphs))[:_MOST_LINES]]
    headers: list[Word] = []
    for band in _bands(labels):
        foot, em = max(label.bottom for label in band), band[0].size
        below = [word for word in level if 0 < word.bottom - foot < _REACH_DOWN * em]
        columns = [(label, _under(label, below)) for label in band]
        figures = sum(any(word.text[0].isdigit() for word in words) for _, words in columns)
        if len(band) > 1 and all(words for _, words in columns) and 2 * figures >= len(band):
            baseline = _baseline(band, level, _one_row_above(below, foot))
            first = min(word.order for word in below)
            headers += [
                replace(label, top=baseline - CAP_HEIGHT * em, bottom=baseline, order=first - len(band))
                for label in band
            ]
    return headers


def _labels(words: list[Word]) -> list[Word]:
    """Each label's words, of one line or several, as one."""
    groups: list[list[Word]] = []
    for word in words:
        last = groups[-1][-1] if groups else None
        if last and (_follows(last, word) or _wraps(bounds(groups[-1]), word)):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [
        Word(
            box.left,
            box.top,
            box.right,
            box.bottom,
            " ".join(w.text for w in group),
            group[0].size,
            group[0].bold,
        )
        for group in groups
        if len(group) <= _MOST_WORDS and (box := bounds(group))
    ]


def _follows(last: Word, word: Word) -> bool:
    return last.shared_height(word) > 0 and -1 < word.left - last.right < _WORD_GAP * word.size


def _wraps(label: Rect, word: Word) -> bool:
    is_near = word.left < label.right + _WORD_GAP * word.size and label.left < word.right + word.size
    return is_near and 0 < word.bottom - label.bottom < _LINE_PITCH * word.size


def _placed(label: Word, turns: int, shift: Rect) -> Word:
    box = turned(label, turns)
    left, top = box.left - shift.left, box.top - shift.top
    return replace(label, left=left, top=top, right=left + box.width, bottom=top + box.height)


def _bands(labels: list[Word]) -> Iterator[list[Word]]:
    band: list[Word] = []
    for label in sorted(labels, key=lambda label: label.top):
        if band and label.shared_height(bounds(band)) <= 0:
            yield band
            band = []
        band.append(label)
    yield from [band] if band else ()


def _under(label: Word, words: list[Word]) -> list[Word]:
    return [word for word in words if word.shared_width(label) > -_REACH_ASIDE * label.size / 2]


def _one_row_above(below: list[Word], foot: float) -> float:
    """Any nearer to the first row, the headers would seem to be its first lines."""
    first = min(word.bottom for word in below)
    second = min((word.bottom for word in below if word.top > first), default=first)
    return min(foot, 2 * first - second)


def _baseline(band: list[Word], level: Sequence[Word], foot: float) -> float:
    """That of the corner's words, if there are any, so that all make one row."""
    box = bounds(band)
    corner = [
        word.bottom
        for word in level
        if box.top < word.bottom < box.bottom + band[0].size / 2 and word.left < box.left
    ]
    return max(corner, default=foot)
