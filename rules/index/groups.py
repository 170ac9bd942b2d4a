"""Products that no rule can set against each other are analysed apart, in groups."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, permutations
from typing import Literal, NamedTuple

from ...facts.claim import Subject
from ...facts.extraction import SUBSYSTEMS
from ...facts.names import words_of
from .filing import Filing
from .library import History
from .subjects import LINKS

FEWEST_SIZES, MOST_SIZES = 3, 12


class Link(NamedTuple):
    """A relation between two products that one document gives."""

    kind: Literal["built_of", "borrows", "has_part", "size", "unit"]
    document: str
    one: str
    other: str


class Group(NamedTuple):
    subjects: Sequence[Subject]
    links: Sequence[Link]
    histories: Sequence[History]
    """Of every source that speaks of one of the subjects."""
    document: str | None = None
    """A group without products stands for a document, and checks its statements that cite no claim."""


def split(filing: Filing, subjects: Mapping[str, Subject]) -> list[Group]:
    """Sharing a document is no tie: it would make nearly everything one group."""
    library = filing.library
    links: dict[str, list[Link]] = defaultdict(list)
    with_variants = {subject.variant_of for subject in subjects.values()}
    for document in sorted(library.held):
        for link in _links(document, filing, subjects):
            if link.kind != "borrows" or link.one not in with_variants:
                links[link.one].append(link)
    ties = chain(_ties(filing, subjects), ((k.one, k.other) for own in links.values() for k in own))
    groups = []
    for products in _connected(subjects, ties):
        documents = {document for product in products for document in filing.documents(product)}
        histories = {history for document in documents for history in library.histories_of(document)}
        own = [link for product in products for link in links.get(product, ())]
        groups.append(Group([subjects[product] for product in products], own, sorted(histories)))
    return groups + [Group((), (), library.histories_of(document), document) for document in library.held]


def _connected(products: Collection[str], ties: Iterable[Iterable[str]]) -> list[list[str]]:
    leaders: dict[str, str] = {}

    def leader(product: str) -> str:
        path = []
        while product in leaders:
            path.append(product)
            product = leaders[product]
        leaders.update(dict.fromkeys(path, product))
        return product

    for tie in ties:
        for one, other in pairwise(tie):
            if (first := leader(one)) != (second := leader(other)):
                leaders[max(first, second)] = min(first, second)
    found: dict[str, list[str]] = defaultdict(list)
    for product in sorted(products):
        found[leader(product)].append(product)
    return list(found.values())


def _ties(filing: Filing, subjects: Mapping[str, Subject]) -> Iterator[Iterable[str]]:
    library, product = filing.library, filing.spellings.product
    for subject in subjects.values():
        yield subject.id, *filter(None, (getattr(subject, link) for link in LINKS))
    for document, held in library.held.items():
        yield from ([product(document, each) for each in tie] for tie in held.contents.ties)
    for document, claims in filing.corrected.items():
        read = {claim.id: claim.subject_id for claim in library.extraction(document).claims}
        yield from ((c.subject_id, product(document, read[c.id])) for c in claims.values() if c.id in read)
    for history in library.histories:
        yield from _possible_renames(history, filing)


def _links(document: str, filing: Filing, subjects: Mapping[str, Subject]) -> Iterator[Link]:
    product, contents = filing.spellings.product, filing.library.held[document].contents
    described = {product(document, key) for key in contents.claims}
    named: dict[str, dict[str, Subject]] = defaultdict(dict)
    for said in contents.subjects:
        subject = subjects[product(document, said.id)]
        named[subject.kind][subject.id] = subject
        if subject.kind == "system" and subject.built_of:
            chip = product(document, said.built_of) if said.built_of else subject.built_of
            yield Link("built_of", document, subject.id, chip)
    for family in named["family"].values() if len(named["family"]) == 1 else ():
        for each in (chip for chip in named["chip"].values() if {chip.id, family.id} <= described):
            if not (each.family or each.variant_of) and len({each.vendor, family.vendor} - {None}) < 2:
                yield Link("borrows", document, each.id, family.id)
    for source in (product(document, key) for key in contents.units if len(contents.units) == 1):
        boards = [key for key in named["chip"] if key in described and key != source]
        yield from (Link("unit", document, key, source) for key in boards if len(boards) <= MOST_SIZES)
    unknown = [each for each in named["system"].values() if each.id in described and not each.built_of]
    yield from (Link("size", document, *pair) for pair in _sizes(unknown))
    words = {key: words_of(system.name) for key, system in named["system"].items()}
    for part in (key for key in words if not set(SUBSYSTEMS).isdisjoint(words[key])):
        counting = (product(document, key) for key in contents.wholes)
        wholes = (key for key in counting if key != part and words.get(key, [])[:1] == words[part][:1])
        yield from (Link("has_part", document, whole, part) for whole in wholes)


def _sizes(systems: Sequence[Subject]) -> Iterator[tuple[str, str]]:
    """Systems whose names differ in one number alone, as the sizes of one instance type do."""
    series: dict[tuple[str, str], list[str]] = defaultdict(list)
    for system in systems:
        for number in re.finditer("[0-9]+", system.name):
            series[system.name[: number.start()], system.name[number.end() :]].append(system.id)
    for sizes in (each for each in series.values() if len(each) >= FEWEST_SIZES):
        yield from permutations(sizes[:MOST_SIZES], 2)


def _possible_renames(history: History, filing: Filing) -> Iterator[list[str]]:
    """The products that one version drops, with those that the next one brings."""
    held, product = filing.library.held, filing.spellings.product
    versions = history.documents if len(history.documents) > 1 else ()
    described = {each: {product(each, key) for key in held[each].contents.claims} for each in set(versions)}
    for old, new in set(pairwise(versions)):
        if described[old] - described[new] and described[new] - described[old]:
            yield sorted(described[old] ^ described[new])
