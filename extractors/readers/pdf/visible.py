"""Ink to what a reader sees: the page upright, without hidden text."""

from collections import Counter
from dataclasses import dataclass, replace

from .geometry import R, Rect, Tiles
from .ink import CUT, UNKNOWN, Colour, Fill, Glyph, Ink, Run, turned

WHITE: Colour = (1, 1, 1)
_SAME_COLOUR = 0.02
_SMALLEST_SIZE = 1.5
_SMALLEST_BACKDROP = 3
_OVERHANG = 0.05
_FIGURE_LENGTH = 5
_SCAN_SHARE = 0.6


@dataclass
class Sheet:
    """A page after `turns` quarter turns, which put most of its text upright."""

    area: Rect
    turns: int
    frame: Rect
    """Where the turns alone put the page. All other places count from this corner."""
    glyphs: list[Glyph]
    strokes: list[Rect]
    fills: list[Fill]
    across: dict[int, list[Glyph]]
    """The text that stands on end, by the turns that would lay it on this sheet."""


def with_text_layer(ink: Ink) -> Ink:
    """A scan's own text lies unpainted over its picture, or is painted under it."""
    scans = [each for each in ink.pictures if each.width * each.height > _SCAN_SHARE * ink.width * ink.height]
    if not scans:
        return ink
    layer = ink.unpainted + [run for run in ink.runs if run.order < scans[0].order]
    shown = [run for run in ink.runs if run.order > scans[0].order]
    if sum(len(run.glyphs) for run in layer) <= sum(len(run.glyphs) for run in shown):
        return ink
    return replace(ink, runs=[run._replace(colour=None) for run in layer] + shown, scanned=True)


def visible_sheet(ink: Ink) -> Sheet:
    weights: Counter[int] = Counter()
    for run in ink.runs:
        weights[run.turns] += len(run.glyphs)
    turns = _main_turns(weights)
    frame = turned(Rect(0, 0, ink.width, ink.height), turns)
    glyphs = _seen_glyphs(ink, turns)
    fills, strokes = ink.fills, ink.strokes
    if turns:
        left, top = frame.left, frame.top
        glyphs = [
            g._replace(start=g.start - left, end=g.end - left, baseline=g.baseline - top) for g in glyphs
        ]
        fills, strokes = [_moved(f, turns, frame) for f in fills], [_moved(s, turns, frame) for s in strokes]
    across = {(turns - own) % 4: _seen_glyphs(ink, own) for own in weights if (turns - own) % 2}
    return Sheet(Rect(0, 0, frame.width, frame.height), turns, frame, glyphs, strokes, fills, across)


def _main_turns(weights: Counter[int]) -> int:
    """Long headers on end can outweigh a small table, so the page as it is shown counts double."""
    return max(weights, key=lambda turns: weights[turns] * (1 if turns else 2), default=0)


def _seen_glyphs(ink: Ink, turns: int) -> list[Glyph]:
    backdrops = [fill for fill in ink.fills if min(fill.width, fill.height) >= _SMALLEST_BACKDROP]
    tiles = Tiles([_moved(fill, turns, Rect(0, 0, 0, 0)) for fill in backdrops] if turns else backdrops)
    return [glyph for run in ink.runs if run.turns == turns for glyph in _seen(run, tiles)]


def same_colour(one: Colour | None, other: Colour | None) -> bool:
    if one is None or other is None:
        return False
    is_red_alike = abs(one[0] - other[0]) < _SAME_COLOUR
    return is_red_alike and abs(one[1] - other[1]) < _SAME_COLOUR and abs(one[2] - other[2]) < _SAME_COLOUR


def _moved(rect: R, turns: int, frame: Rect) -> R:
    area = turned(rect, turns)
    left, top = area.left - frame.left, area.top - frame.top
    return replace(rect, left=left, top=top, right=left + area.width, bottom=top + area.height)


def _seen(run: Run, tiles: Tiles[Fill]) -> list[Glyph]:
    first = run.glyphs[0]
    y = first.baseline - first.size / 3
    clip = turned(run.clip, run.turns) if run.turns else run.clip
    if first.size < _SMALLEST_SIZE or not clip.top <= y <= clip.bottom:
        return []
    glyphs = _cut_off(run.glyphs, clip.right) if run.glyphs[-1].end > clip.right else run.glyphs
    if first.start < clip.left:
        glyphs = [glyph for glyph in glyphs if _middle(glyph) >= clip.left]
    level = tiles.at(y)
    if not level:
        return [] if same_colour(run.colour, WHITE) else glyphs
    if covers := [fill for fill in level if fill.order > run.order and fill.plain and fill.colour]:
        glyphs = [glyph for glyph in glyphs if not any(f.left <= _middle(glyph) <= f.right for f in covers)]
    if same_colour(run.colour, WHITE) or any(f.plain and same_colour(run.colour, f.colour) for f in level):
        backdrops = [fill for fill in reversed(level) if fill.order < run.order]
        glyphs = [glyph for glyph in glyphs if not _blends_in(run.colour, _middle(glyph), backdrops)]
    return glyphs


def _middle(glyph: Glyph) -> float:
    return (glyph.start + glyph.end) / 2


def _cut_off(glyphs: list[Glyph], edge: float) -> list[Glyph]:
    """A spreadsheet prints as much as fits into a cell. What is left of a figure is no figure."""
    kept = [glyph for glyph in glyphs if _middle(glyph) <= edge]
    lost = "".join(glyph.text for glyph in glyphs[len(kept) :]).rstrip()
    if not kept or not (lost or (kept[-1].text.strip() and kept[-1].end > edge + _OVERHANG * kept[-1].size)):
        return kept
    last = kept[-1]
    is_torn = bool(lost[:1].strip()) and any(glyph.text.isdigit() for glyph in kept[-_FIGURE_LENGTH:])
    end = min(last.end, edge)
    return kept + [last._replace(text=text, start=end, end=end) for text in UNKNOWN * is_torn + CUT]


def _blends_in(colour: Colour | None, x: float, backdrops: list[Fill]) -> bool:
    """White on white is hidden. On anything but plain rectangles, text is taken to be seen."""
    for fill in backdrops:
        if fill.left <= x <= fill.right:
            return fill.plain and same_colour(colour, fill.colour)
    return same_colour(colour, WHITE)
