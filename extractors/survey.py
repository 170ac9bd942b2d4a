"""A document's tables and figures, each figure with its context, before any is given to a product."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..facts.document import Heading, Table
from .context import Context, Lead
from .products.mentions import Mention
from .products.texts import Texts
from .sentences.contexts import contexts_in, outer_of
from .sentences.discourse import line_leads
from .tables.contexts import TableFigures
from .tables.keys import Keyed, with_keys
from .tables.layout import grids_of
from .topics import Notes, Setting, settings_of

TITLE_WITHIN = 4
"""A printed title stands among this many first blocks, or is the first heading of the highest level."""


@dataclass(frozen=True)
class Survey:
    texts: Texts
    tables: Sequence[Keyed]
    contexts: Sequence[Context]
    title: Sequence[Mention]


def survey(texts: Texts) -> Survey:
    settings, title = settings_of(texts), _title(texts)
    tables = with_keys(grids_of(texts), settings, texts)
    contexts = _contexts(texts, settings, tables, [*title, *_most_named(texts)])
    return Survey(texts, tables, list(contexts), [lead.mention for lead in title])


def _title(texts: Texts) -> list[Lead]:
    blocks = enumerate(texts.document.blocks)
    headings = [(block.level, index) for index, block in blocks if isinstance(block, Heading)]
    printed = [*sorted(headings)[:1], *(each for each in headings[:1] if each[1] < TITLE_WITHIN)]
    for level, index in printed:
        rivals = (texts.at[other, None] for each, other in headings if each == level and other != index)
        own = {each.name for each in texts.at[index, None].mentions}
        if any(
            names and names[0].is_numbered and not own & {n.name for n in names}
            for names in (each.mentions for each in rivals)
        ):
            continue  # It is the first of several products' sections.
        if leads := list(line_leads(texts.at[index, None], "in the title", texts.lexicon)):
            return leads
    names = [mention for mention in texts.title if mention.may_be_product]
    return [
        Lead(each, "in the title, after another" if index else "in the title")
        for index, each in enumerate(names)
    ]


def _most_named(texts: Texts) -> list[Lead]:
    mentions = [
        each for named in texts.at.values() for each in named.mentions if each.may_be_product and each.shown
    ]
    usual = [name for name, _ in Counter(each.name for each in mentions).most_common(1)]
    plain = (each for each in mentions if each.name in usual and not each.noun and not each.counted)
    return [Lead(each, "named most often") for each in plain][:1]


def _contexts(
    texts: Texts, settings: Sequence[Setting], keyed: Sequence[Keyed], leads: Sequence[Lead]
) -> Iterator[Context]:
    notes, tables = Notes(texts), defaultdict(list)
    for table in keyed:
        tables[table.grid.block].append(table)
    for index, block in enumerate(texts.document.blocks):
        named = texts.at.get((index, None))
        if isinstance(block, Table) or (named and named.passage.numbers):
            outer = outer_of(settings[index], leads, texts.lexicon)
            for table in tables[index]:
                yield from TableFigures(table, outer, notes, texts).contexts()
            if named:
                yield from contexts_in(named, outer, notes, texts.lexicon)
