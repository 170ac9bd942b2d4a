"""A table's phrases to its columns, and each phrase to the columns that it covers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from .geometry import Rect, bounds, flatten, gaps_in, strips
from .phrases import Phrase, lines_of
from .ruling import Ruling

_ALIGNED = 1.5
_MOST_CROSSINGS = 4
_HEADER_HEIGHT = 2.5
_CENTRED = 0.2
"""How far off centre a merged cell may be, as a share of the distance between columns."""


@dataclass(slots=True, eq=False)
class Column(Rect):
    """The stretch that a column's text fills. `flush` is where its lines start, if they start alike."""

    flush: float | None = None
    flush_right: float | None = None


def find_columns(phrases: list[Phrase]) -> list[Column]:
    box = bounds(phrases)
    gutters = _gutters(phrases)
    lefts = [box.left, *(gutter.right for gutter in gutters)]
    rights = [*(gutter.left for gutter in gutters), box.right]
    columns = [Column(left, box.top, right, box.bottom) for left, right in zip(lefts, rights, strict=True)]
    homes = [[column for column in columns if column.shared_width(phrase) > 0] for phrase in phrases]
    for column in columns:
        if own := [phrase for phrase, home in zip(phrases, homes, strict=True) if home == [column]]:
            if column is columns[1 % len(columns)]:
                # A header with an empty corner has no gap to vote with.
                column.left = min(column.left, *(phrase.left for phrase in own))
            column.flush = _shared([p.left for p in own], own)
            column.flush_right = _shared([p.right for p in own], own)
    return columns


def _shared(edges: list[float], phrases: list[Phrase]) -> float | None:
    """The edge that most lines share, although their widths differ."""
    usual = median(edges)
    widths = [p.width for p, edge in zip(phrases, edges, strict=True) if abs(edge - usual) < _ALIGNED]
    return usual if len(widths) > 0.6 * len(edges) and max(widths) - min(widths) > 3 * _ALIGNED else None


def _gutters(phrases: list[Phrase]) -> list[Rect]:
    """Each gap between neighbours on a line votes for a gutter. Merged cells cross it but cannot veto it."""
    lines = [gaps_in(line) for row in strips(phrases) for line in _voting_lines(row)]
    gaps = flatten(lines)
    header = min((gap.top for gap in gaps), default=0) + _HEADER_HEIGHT * phrases[0].size
    crossings: dict[Rect, int] = {}
    while gaps:
        x = _most_voted(gaps, phrases)
        voters = [gap for gap in gaps if gap.left < x < gap.right]
        if not voters:
            break
        gaps = [gap for gap in gaps if not gap.left < x < gap.right]
        count = sum(phrase.left < x < phrase.right for phrase in phrases)
        if count <= _MOST_CROSSINGS * len(voters) or any(gap.top < header for gap in voters):
            crossings[Rect(max(gap.left for gap in voters), 0, min(gap.right for gap in voters), 0)] = count
    gutters: list[Rect] = []
    for gutter in sorted(crossings, key=lambda gutter: gutter.centre):
        if not gutters or _enclose_column(gutters[-1], gutter, lines):
            gutters.append(gutter)
        else:
            fresh = [
                gap for gap in flatten(lines) if all(gap.shared_width(known) <= 0 for known in gutters[:-1])
            ]
            support = {
                rival: sum(gap.left < rival.centre < gap.right for gap in fresh)
                for rival in (gutters[-1], gutter)
            }
            gutters[-1] = max(support, key=lambda rival: (support[rival], -crossings[rival]))
    return gutters


def _voting_lines(row: list[Phrase]) -> list[list[Phrase]]:
    """In a tall strip, one wide cell would hide the gaps of all other lines."""
    lines = lines_of(row)
    return [row] if len(lines) <= 3 else [row, *lines]


def _enclose_column(left: Rect, right: Rect, lines: list[list[Rect]]) -> bool:
    """Two gutters are distinct only if some line has a cell between them and cells beyond both."""
    return left.right < right.left and any(
        before.shared_width(left) > 0 and after.shared_width(right) > 0
        for gaps in lines
        for before, after in pairwise(gaps)
    )


def _most_voted(gaps: list[Rect], phrases: list[Phrase]) -> float:
    events = sorted(
        [(gap.left, 1, 0) for gap in gaps]
        + [(gap.right, -1, 0) for gap in gaps]
        + [(phrase.left, 0, 1) for phrase in phrases]
        + [(phrase.right, 0, -1) for phrase in phrases]
    )
    votes = crossings = 0
    best = (0, 0, 0.0, 0.0)
    for (x, vote, crossing), (following, _, _) in pairwise(events):
        votes += vote
        crossings += crossing
        if following > x:
            best = max(best, (votes, -crossings, following - x, (x + following) / 2))
    return best[3]


def touched(phrase: Rect, columns: Sequence[Column]) -> range:
    """The columns that a phrase stands in. In a gutter between values it stands in both."""
    left, right = phrase.left, phrase.right
    hits = [
        index
        for index, column in enumerate(columns)
        if column.left < right and left < column.right and column.shared_width(phrase) > _ALIGNED
    ]
    if hits:
        return range(hits[0], hits[-1] + 1)
    nearest = max(range(len(columns)), key=lambda index: columns[index].shared_width(phrase))
    return range(nearest, nearest + 1)


def widened(cell: list[Phrase], own: range, free: range, columns: Sequence[Column], ruling: Ruling) -> range:
    """The columns that a cell covers, given those that are `free` of other text in its row."""
    if len(free) == len(own):
        return own
    box = bounds(cell)
    walled = _walled(box, own, free, columns, ruling)
    if walled is not None:
        return walled
    first, last = columns[own[0]], columns[own[-1]]
    if own[0] == 0 or _is_flush(box.left, first.flush) or _is_flush(box.right, last.flush_right):
        return own
    start = max(free.start, 1)
    options = [range(a, b + 1) for a in range(start, own[0] + 1) for b in range(own[-1], free.stop)]
    pitch = (columns[-1].centre - columns[1].centre) / max(1, len(columns) - 2)
    centred = [span for span in options if _off_centre(box, span, columns, ruling) < _CENTRED * pitch]
    inside = columns[1].centre < box.centre < columns[-1].centre
    astray = inside and (first.flush is not None or last.flush_right is not None)
    alone = free == range(1, len(columns))
    return max(centred, key=len, default=free if astray and alone else own)


def _is_flush(edge: float, flush: float | None) -> bool:
    return flush is not None and abs(edge - flush) < _ALIGNED


def _walled(box: Rect, own: range, free: range, columns: Sequence[Column], ruling: Ruling) -> range | None:
    """Where vertical rules part the columns, a cell reaches from one to the next. None without such rules."""

    def walls(index: int) -> list[Rect]:
        left, right = columns[index], columns[index + 1]
        near = [wall for wall in ruling.down if left.right - 1 <= wall.left <= right.left + 1]
        return [wall for wall in near if wall.shared_height(left) > 0]

    inner = [walls(index) for index in range(free.start, free.stop - 1)]
    # The cells of a shaded header alone do not show how the rows below are parted.
    if not all(sum(wall.height for wall in line) > 0.3 * columns[0].height for line in inner):
        return None
    shut = [any(wall.top <= box.middle <= wall.bottom for wall in line) for line in inner]
    start, end = own[0], own[-1]
    while start > free.start and not shut[start - 1 - free.start]:
        start -= 1
    while end < free.stop - 1 and not shut[end - free.start]:
        end += 1
    # Shading leaves every other row without walls.
    if len(own) < end + 1 - start and not ruling.walls(columns[0].left - 30, box.left, box.middle):
        return None
    return range(start, end + 1)


def _off_centre(box: Rect, span: range, columns: Sequence[Column], ruling: Ruling) -> float:
    first, last = columns[span[0]], columns[span[-1]]
    centres = [(first.centre + last.centre) / 2, (first.left + last.right) / 2]
    if first.flush is not None and len(span) > 1:
        # Columns set flush left reach to the start of the next one, or to the end of the rules.
        pitch = (last.left - first.left) / (len(span) - 1)
        centres.append((first.left + last.left + pitch - box.height) / 2)
        if span.stop == len(columns):
            rules = ruling.between(first.top, first.bottom)
            centres += [(first.left + rule.right) / 2 for rule in rules[:1] if rule.right >= last.right]
    return min(abs(box.centre - centre) for centre in centres)


def by_column(phrases: list[Phrase], columns: Sequence[Column]) -> list[tuple[range, list[Phrase]]]:
    """The phrases of one row as cells, left to right, each with the columns that it stands in."""
    cells: list[tuple[range, list[Phrase]]] = []
    for own, phrase in sorted(((touched(p, columns), p) for p in phrases), key=lambda pair: pair[0].start):
        if cells and own.start < cells[-1][0].stop:
            known, members = cells[-1]
            cells[-1] = (range(known.start, max(known.stop, own.stop)), flatten([members, [phrase]]))
        else:
            cells.append((own, [phrase]))
    return cells
