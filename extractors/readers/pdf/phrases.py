"""Words to phrases: the stretches of a line that no gutter or rule interrupts."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from .geometry import Rect, flatten
from .ruling import Ruling
from .words import CAP_HEIGHT, Word

# Distances are in ems, the size of the type.
_SAME_BASELINE = 0.06
_SAME_LINE = 0.2
_SPACE = 0.13
_NARROWEST_STEP = 0.22
_UNSPACED_GAP = 0.62
_SPACED_GAP = 0.95
_JUSTIFIED_GAP = 2.0
_BULLET_GAP = 3.2
_SECTION_GAP = 1.3
_SCRIPT_GAP = 0.45
_SCRIPT_SIZE = 0.88
_LEAST_RISE, _MOST_RISE, _MOST_DROP = 0.14, 0.7, 0.52

_BULLET = re.compile(r"[•·∙●○◦▪■□▫◆◇♦‣⁃▶►▸➢➤→✓✔»›>§\ufffd\x7f]")
_DASH = re.compile(r"[-–—+o]")
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}")
_ENUMERATOR = re.compile(r"\(?(?:\d{1,2}|[a-z])[.)]|\[\d{1,2}\]|[*†‡]{1,3}")


@dataclass(slots=True, eq=False)
class Phrase(Rect):
    """`bottom` is the baseline. `text` leaves out the bullet and raised words."""

    words: list[Word]
    text: str
    size: float
    bold: bool
    bullet: bool

    @property
    def order(self) -> int:
        return self.words[0].order


def make_phrase(words: list[Word], bullet: bool = False) -> Phrase:
    level = [word for word in words if not word.raised] or words
    main = max(level, key=lambda word: len(word.text))
    text = "".join(word.text if word.glued else f" {word.text}" for word in level).strip()
    bold = all(word.bold for word in level if word.text[0].isalnum()) and main.bold
    right = max(word.right for word in words)
    top = main.bottom - CAP_HEIGHT * main.size
    return Phrase(words[0].left, top, right, main.bottom, words, text, main.size, bold, bullet)


def find_phrases(words: list[Word], ruling: Ruling) -> list[Phrase]:
    has_spaces = sum(word.spaced for word in words) > len(words) / 5
    dots = sorted(ruling.dots, key=lambda dot: dot.middle)
    phrases: list[Phrase] = []
    lines = list(_with_scripts(_baselines(words)))
    steps = [_steps(line) if has_spaces else [] for line in lines]
    for index, line in enumerate(lines):
        near = flatten(steps[max(0, index - 2) : index] + steps[index + 1 : index + 3])
        gutters = {step.right for step in steps[index] if any(step.shared_width(other) > 0 for other in near)}
        phrases += _bulleted(_split(line, ruling, has_spaces, gutters), dots, ruling)
    return phrases


def lines_of(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """The phrases by baseline, top to bottom, each line left to right."""
    lines: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.bottom):
        if not lines or phrase.bottom - lines[-1][0].bottom > 1.5 * _SAME_LINE * phrase.size:
            lines.append([])
        lines[-1].append(phrase)
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def size_of(phrases: Iterable[Phrase]) -> float:
    return median(phrase.size for phrase in phrases)


def _baselines(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.bottom):
        if not lines or word.bottom - lines[-1][-1].bottom > _SAME_BASELINE * word.size:
            lines.append([])
        lines[-1].append(word)
    return [sorted(line, key=lambda word: word.left) for line in lines]


def _with_scripts(lines: list[list[Word]]) -> Iterator[list[Word]]:
    """Move each superscript, subscript or slightly shifted word to the line of the word that it touches."""
    baselines = [line[0].bottom for line in lines]
    largest = max((word.size for line in lines for word in line), default=0)
    for index, line in enumerate(lines):
        near = range(
            bisect_left(baselines, baselines[index] - _MOST_DROP * largest),
            bisect_left(baselines, baselines[index] + _MOST_RISE * largest),
        )
        for cluster in _clusters(line) if len(near) > 1 else ():
            for other in near:
                if other != index and (host := _host(cluster, lines[other])):
                    for word in cluster:
                        rise = host.bottom - word.bottom
                        word.raised = rise > _LEAST_RISE * host.size and word.size < _SCRIPT_SIZE * host.size
                        line.remove(word)
                    lines[other] += cluster
                    break
    return (sorted(line, key=lambda word: word.left) for line in lines if line)


def _clusters(line: list[Word]) -> list[list[Word]]:
    clusters: list[list[Word]] = []
    for word in sorted(line, key=lambda word: word.left):
        if not clusters or word.left - clusters[-1][-1].right > _UNSPACED_GAP * word.size:
            clusters.append([])
        clusters[-1].append(word)
    return clusters


def _host(cluster: list[Word], line: list[Word]) -> Word | None:
    """The word of this line that the cluster belongs to."""
    first, right = cluster[0], cluster[-1].right
    size = max(word.size for word in cluster)
    for word in line:
        rise = word.bottom - first.bottom
        if word.raised or not -_MOST_DROP * word.size < rise < _MOST_RISE * word.size:
            continue
        if size < _SCRIPT_SIZE * word.size:
            reach = (_SCRIPT_GAP if first.left > word.left else _SPACED_GAP) * word.size
        elif abs(rise) < _SAME_LINE * size and len(cluster) <= len(line):
            reach = (_BULLET_GAP if _is_lone_bullet(cluster) else _UNSPACED_GAP) * size
        else:
            continue
        if -_SCRIPT_GAP * size < max(first.left - word.right, word.left - right) < reach:
            return word
    return None


def _is_lone_bullet(words: Sequence[Word]) -> bool:
    return len(words) == 1 and bool(_BULLET.fullmatch(words[0].text))


def _steps(line: list[Word]) -> list[Rect]:
    """The gaps that no space character explains. One over another, even narrow ones are a gutter."""
    return [
        Rect(before.right, word.top, word.left, word.bottom)
        for before, word in pairwise(line)
        if not word.spaced
        and word.left - before.right > _NARROWEST_STEP * word.size
        and len(before.text) > 1
        and not before.raised
    ]


def _split(line: list[Word], ruling: Ruling, has_spaces: bool, gutters: set[float]) -> list[list[Word]]:
    gaps = [after.left - before.right for before, after in pairwise(line)]
    parts = [[line[0]]]
    for index, (before, word) in enumerate(pairwise(line)):
        gap, size = gaps[index], max(before.size, word.size)
        # Where spaces are characters, a gap without one is the step to another cell.
        widest = _UNSPACED_GAP if has_spaces and not word.spaced else _SPACED_GAP
        apart = gap > widest * size and not (gap < _JUSTIFIED_GAP * size and _justified(line, gaps, index))
        if apart and "|" in (before.text, word.text):
            apart = gap > _JUSTIFIED_GAP * size
        if (
            apart
            or before.cut
            or word.left in gutters
            or (gap > 2 * _SPACE * size and ruling.walls(before.right, word.left, word.middle))
        ):
            parts.append([])
        else:
            word.glued = gap < _SPACE * size and not (word.spaced and gap > _SPACE * size / 2)
        parts[-1].append(word)
    return parts


def _justified(line: list[Word], gaps: list[float], index: int) -> bool:
    """Justified prose stretches all its spaces alike."""
    for start in range(max(0, index - 2), min(index, len(gaps) - 3) + 1):
        alike = all(abs(gap - gaps[index]) < 0.03 * gaps[index] for gap in gaps[start : start + 3])
        if alike and any(word.text.isalpha() and word.text.islower() for word in line[start : start + 4]):
            return True
    return False


def _bulleted(parts: list[list[Word]], dots: list[Rect], ruling: Ruling) -> Iterator[Phrase]:
    """Join each bullet or list number to the words that it stands before."""
    alone = len(parts) == 2
    while parts:
        words = parts.pop(0)
        first = words[0]
        if len(words) == 1 and parts and _leads(first, parts[0][0], alone, ruling):
            words = words + parts.pop(0)
        if len(words) > 1 and _is_bullet(first, words[1]):
            phrase = make_phrase(words[1:], bullet=True)
            phrase.left = first.left
            yield phrase
        elif first.text[0] in "•●▪" and len(first.text) > 1:
            first.text = first.text[1:]
            yield make_phrase(words, bullet=True)
        else:
            yield make_phrase(words, bullet=_follows_dot(first, dots))


def _leads(marker: Word, word: Word, alone: bool, ruling: Ruling) -> bool:
    if word.left - marker.right > _BULLET_GAP * word.size or ruling.walls(
        marker.right, word.left, word.middle
    ):
        return False
    if marker.bold and word.bold and _SECTION_NUMBER.fullmatch(marker.text) and word.text.isalpha():
        return word.left - marker.right < _SECTION_GAP * word.size
    if _DASH.fullmatch(marker.text):
        # In a table a dash is an empty cell.
        return alone or (word.left - marker.right < _JUSTIFIED_GAP * word.size and word.text[1:].islower())
    return marker.raised or bool(_BULLET.fullmatch(marker.text) or _ENUMERATOR.fullmatch(marker.text))


def _is_bullet(marker: Word, word: Word) -> bool:
    """In "> 2 TB/s" the sign is a bound, unless it is set apart as a list's is."""
    if marker.text == ">" and word.text[0].isdigit():
        return marker.bold != word.bold or word.left - marker.right > _SCRIPT_GAP * word.size
    return bool(_BULLET.fullmatch(marker.text) or (_DASH.fullmatch(marker.text) and not word.glued))


def _follows_dot(word: Word, dots: list[Rect]) -> bool:
    """Browsers draw a list's bullets as shapes."""
    start = bisect_left(dots, word.top, key=lambda dot: dot.middle)
    end = bisect_left(dots, word.bottom, key=lambda dot: dot.middle)
    return any(0 < word.left - dot.right < 1.5 * word.size for dot in dots[start:end])
