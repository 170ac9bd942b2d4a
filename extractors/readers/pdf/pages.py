"""One page, from its ink to its drafts."""

from collections.abc import Iterator, Sequence

from .callouts import find_callouts
from .charts import without_charts
from .drafts import Draft, PageDraft, Passage, Scribe
from .geometry import bounds, flatten, stacks, strips
from .grids import make_grids
from .gutters import is_value
from .ink import UNKNOWN, Ink
from .lookalikes import is_cards, is_diagram, split_stacked, stacked_grid
from .margins import set_apart
from .passages import find_passages, make_passage
from .phrases import Phrase, find_phrases, lines_of, make_phrase, size_of
from .regions import find_regions
from .ruling import Ruling, find_ruling
from .strikes import with_strikes
from .tables import split_tables
from .upright import upright_headers
from .visible import visible_sheet, with_text_layer
from .words import find_words

_PADDING = 1.5
_LARGEST_CELL = 13


def draft_page(ink: Ink, number: int) -> PageDraft:
    ink = with_text_layer(ink)
    sheet = visible_sheet(ink)
    words = find_words(sheet.glyphs)
    if sum(UNKNOWN not in word.text for word in words) <= len(words) / 2:
        return PageDraft(number, has_text=False)
    sheet = with_strikes(sheet, words)
    ruling = find_ruling(sheet)
    known = {word.text.lower().strip(".,") for word in words}
    scribe = Scribe(number, sheet.turns, sheet.frame, ink.to_file, ink.scanned, known)
    phrases = without_charts(find_phrases(words, ruling), sheet.fills, ruling)
    for turns, glyphs in sheet.across.items():
        phrases += [make_phrase([word]) for word in upright_headers(glyphs, turns, words, sheet.frame)]
    head, body, foot = set_apart(phrases, sheet.area)
    drafts = [draft for region in find_regions(body, ruling) for draft in _drafts(region, ruling, scribe)]
    return PageDraft(
        number,
        drafts,
        _edge(head, ruling, scribe),
        _edge(foot, ruling, scribe),
        wide=sheet.area.width > sheet.area.height,
    )


def _drafts(region: list[Phrase], ruling: Ruling, scribe: Scribe) -> Iterator[Draft]:
    callouts = find_callouts(region)
    taken = {phrase for callout in callouts for phrase in (callout.figure, *callout.caption)}
    rest = [phrase for phrase in region if phrase not in taken]
    for callout in callouts:
        yield from _flow([p for p in rest if p.bottom < callout.figure.top], ruling, scribe)
        rest = [p for p in rest if p.bottom >= callout.figure.top]
        yield callout.passage(scribe)
    yield from _flow(rest, ruling, scribe)


def _flow(region: list[Phrase], ruling: Ruling, scribe: Scribe) -> Iterator[Draft]:
    for in_columns, phrases in split_tables(region, ruling):
        yield from (_tabular if in_columns else _running)(phrases, ruling, scribe)


def _running(phrases: list[Phrase], ruling: Ruling, scribe: Scribe) -> Iterator[Draft]:
    for part in split_stacked(flatten(lines_of(phrases))):
        grid = stacked_grid(part, scribe)
        yield from [grid] if grid else find_passages(part, ruling, scribe)


def _tabular(phrases: list[Phrase], ruling: Ruling, scribe: Scribe) -> Sequence[Draft]:
    # Typed lists line up their colons, which are no column.
    phrases = [phrase for phrase in phrases if phrase.text != ":"] or phrases
    if is_diagram(phrases):
        return []
    if grid := stacked_grid(phrases, scribe):
        return [grid]
    grids = [] if is_cards(phrases) else make_grids(phrases, ruling, scribe)
    if grids and (len(grids[0].rows) > 1 or _is_pair(phrases) or _is_ruled(phrases, ruling)):
        return grids
    return [draft for stack in stacks(phrases) for draft in _running(stack, ruling, scribe)]


def _is_ruled(phrases: list[Phrase], ruling: Ruling) -> bool:
    """A page break may leave one row of a table on its own, above its rule."""
    box = bounds(phrases)
    rules = ruling.between(box.bottom, box.bottom + _PADDING * size_of(phrases))
    return any(rule.shared_width(box) >= box.width - 1 for rule in rules) and size_of(phrases) < _LARGEST_CELL


def _is_pair(phrases: list[Phrase]) -> bool:
    """A single row is a table if it gives a label figures."""
    label, *values = stacks(phrases)
    return len(label) <= 2 and not is_value(label[0]) and all(is_value(value[0]) for value in values)


def _edge(phrases: list[Phrase], ruling: Ruling, scribe: Scribe) -> list[Passage]:
    if len(strips(phrases)) == 1:
        return [make_passage(stack, scribe) for stack in stacks(phrases)]
    return [passage for stack in stacks(phrases) for passage in find_passages(stack, ruling, scribe)]
