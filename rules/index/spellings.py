"""Which spellings, in all the documents, are one product."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ...facts.base import digest
from ...facts.claim import Subject
from ...facts.extraction import DocumentInfo
from ...facts.names import PLURAL, Name, Names
from .library import Library

MOST_VOTES = 10
"""For one document's word on a product, however many figures it gives."""

MODEL_NUMBER = re.compile(r"[a-z]+[0-9]")


class Mention(NamedTuple):
    """One document's word on a product."""

    document: DocumentInfo
    subject: Subject
    votes: int


class Spelling(NamedTuple):
    text: str
    name: Name
    mentions: list[Mention]
    site: str | None = None
    """Whose machine it is, for a name that means another machine at every site."""


@dataclass(frozen=True)
class Spellings:
    """A spelling's id is the reader's subject id, with the site's mark where it has a site."""

    by_id: Mapping[str, Spelling]
    products: Mapping[str, str]
    """Each spelling's product id."""
    local: Mapping[tuple[str, str], str]
    """The spelling of a site's own machine, by document and subject id."""

    def product(self, document: str, subject_id: str) -> str:
        spelling = self.local.get((document, subject_id), subject_id)
        return self.products.get(spelling, spelling)

    @cached_property
    def of_product(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for spelling, product in self.products.items():
            found[product].append(spelling)
        return dict(found)

    def mentions(self, product: str) -> list[Mention]:
        return [each for key in self.of_product.get(product, ()) for each in self.by_id[key].mentions]

    def moved(self, products: Mapping[str, str]) -> "Spellings":
        return replace(self, products={**self.products, **products}) if products else self

    def with_product(self, subject: Subject, name: Name, document: DocumentInfo) -> "Spellings":
        """With one that only a reviewer has named."""
        spelling = Spelling(subject.name, name, [Mention(document, subject, 1)])
        return replace(self, by_id={subject.id: spelling, **self.by_id}).moved({subject.id: subject.id})


def most_voted(votes: Iterable[tuple[str | None, int]]) -> str | None:
    """The shorter of two with as many votes, and so the same in any order of the documents."""
    tally: dict[str, int] = {}
    for choice, count in votes:
        if choice:
            tally[choice] = tally.get(choice, 0) + count
    return min(tally, key=lambda choice: (-tally[choice], len(choice), choice), default=None)


def join_spellings(library: Library, names: Names) -> Spellings:
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for document, contents, _ in library.held.values():
        for subject in contents.subjects:
            votes = 1 + min(contents.claims.get(subject.id, 0), MOST_VOTES) * (document.trust == "full")
            mentions[subject.id].append(Mention(document, subject, votes))
    spellings = {}
    for key in sorted(mentions):
        text = most_voted((each.subject.name, each.votes) for each in mentions[key]) or key
        spellings[key] = Spelling(text, names.parse(text), mentions[key])
    products = _joined(spellings, names)
    local = {}
    for key in _local_names(spellings, names):
        spelling, product = spellings.pop(key), products.pop(key)
        for mention in spelling.mentions:
            site = mention.document.publisher or library.source_of(mention.document.id)
            mark = digest(names.company(site) if mention.document.publisher else site)[:6]
            own = local[mention.document.id, key] = f"{key}-{mark}"
            spellings.setdefault(own, spelling._replace(mentions=[], site=site)).mentions.append(mention)
            products[own] = f"{product}-{mark}"
    return Spellings(spellings, products, local)


def _is_system(mentions: Sequence[Mention]) -> bool:
    return most_voted((each.subject.kind, each.votes) for each in mentions) == "system"


def _joined(spellings: Mapping[str, Spelling], names: Names) -> dict[str, str]:
    """Names with one key are one product. So is one with an idle word more, if nothing speaks against it."""
    alike: dict[str, list[Spelling]] = defaultdict(list)
    for key, spelling in spellings.items():
        alike[spelling.name.key or key].append(spelling)
    joins = {key: other for key, group in alike.items() if (other := _plainer(group, alike, names))}
    joins |= _under_makers({key: group for key, group in alike.items() if key not in joins}, names)
    joins |= _under_chips({key: group for key, group in alike.items() if key not in joins}, names)
    keys = {key: spelling.name.key or key for key, spelling in spellings.items()}
    once = {key: joins.get(product, product) for key, product in keys.items()}
    return {key: joins.get(product, product) for key, product in once.items()}


def _plainer(group: Sequence[Spelling], alike: Mapping[str, Sequence[Spelling]], names: Names) -> str | None:
    """The key of the same name in the singular, or without a closing "GPU"."""
    name = group[0].name
    if not name.model or name.key in names.catalogue:
        return None
    if name.model[-1] in names.of_kind("fillers"):
        other = names.without_fillers(name).key
    elif name.key.endswith("s") and all(PLURAL.fullmatch(m.subject.name) for m in _mentions(group)):
        other = name.key.removesuffix("s")
    else:
        return None
    is_like = other in alike and _is_system(_mentions(group)) == _is_system(_mentions(alike[other]))
    return other if is_like and other != name.key else None


def _mentions(group: Sequence[Spelling]) -> list[Mention]:
    return [mention for spelling in group for mention in spelling.mentions]


def _under_makers(alike: Mapping[str, Sequence[Spelling]], names: Names) -> dict[str, str]:
    """A bare model number is the product that has it behind a maker's word, if only one product does."""
    longer: dict[str, list[str]] = defaultdict(list)
    for key, group in alike.items():
        first, *rest = group[0].name.model or ("",)
        is_word = first.isalpha() and first not in names.of_kind("systems")
        if is_word and MODEL_NUMBER.match("".join(rest)) and key not in names.catalogue:
            longer[key.removeprefix(first)].append(key)
    joins: dict[str, str] = {}
    for bare, keys in longer.items():
        fitting = [key for key in keys if bare in alike and _may_be_one(alike[bare], alike[key])]
        if "".join(alike[keys[0]][0].name.model[1:]) in names.catalogue:
            # A known chip has a known maker, so only the name of its generation can stand before it.
            joins |= {key: bare for key in fitting if alike[key][0].name.model[0] in names.catalogue}
        elif len(keys) == 1 and fitting:
            joins[bare] = keys[0]
    return joins


def _under_chips(alike: Mapping[str, Sequence[Spelling]], names: Names) -> dict[str, str]:
    """A bare part number is the one product that has it behind a chip's name, despite a stray claim."""
    longer: dict[str, list[str]] = defaultdict(list)
    for key, group in alike.items():
        if number := names.part_number(group[0].name):
            longer[number].append(key)
    return {
        bare: keys[0]
        for bare, keys in longer.items()
        if len(keys) == 1 and bare in alike and bare not in names.catalogue
        if sum(each.votes - 1 for each in _mentions(alike[bare])) <= 1
        or _may_be_one(alike[bare], alike[keys[0]])
    }


def _may_be_one(one: Sequence[Spelling], other: Sequence[Spelling]) -> bool:
    ours, theirs = _mentions(one), _mentions(other)
    vendors = {most_voted((each.subject.vendor, each.votes) for each in side) for side in (ours, theirs)}
    described = [{each.document.id for each in side if each.votes > 1} for side in (ours, theirs)]
    return (
        _is_system(ours) == _is_system(theirs)
        and len(vendors - {None}) < 2
        and described[0].isdisjoint(described[1])
    )


def _local_names(spellings: Mapping[str, Spelling], names: Names) -> list[str]:
    """Those such as "GPU node" and "<chip> node", unlike a machine's proper name."""
    machines = names.of_kind("machines")
    plain = machines | names.of_kind("roles") | names.of_kind("fillers")
    candidates = [key for key, each in spellings.items() if not machines.isdisjoint(each.name.model[-1:])]
    chips = {
        "".join(each.name.model)
        for each in spellings.values()
        if candidates and not _is_system(each.mentions)
    }

    def is_local(name: Name) -> bool:
        rest = "".join(word for word in name.model if word not in plain and not re.fullmatch("[0-9]x?", word))
        return name.key not in names.catalogue and (not rest or rest in chips or rest in names.catalogue)

    return [key for key in candidates if is_local(spellings[key].name)]
