"""Products to subjects: how each is related to the others, and whose it is."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ...facts.claim import Subject
from ...facts.vocabulary import Vocabulary
from .grouping import Product, Products
from .shapes import name_key

LINKS = ("family", "variant_of", "built_of", "provisional_for")


def inner_chip(system: Product, products: Products) -> Product | None:
    """The chip that a system's own name or the catalogue gives: Kite in "Kite node"."""
    listed = products.lexicon.vocabulary.products.get(system.name)
    if listed and listed.built_of:
        return products.find(listed.built_of) or Product(name_key(listed.built_of), listed.built_of, "chip")
    if system.base:
        is_chip = system.base.kind in ("chip", "family") and system.base.traits & {"numbered", "listed"}
        return system.base if is_chip else None
    prefix, _, rest = system.name.partition(" ")
    if products.lexicon.is_cue(prefix, "system_prefix") and re.fullmatch(r"[A-Z]+[0-9]{2,}\w*", rest):
        chip = products.find(rest) or Product(name_key(rest), rest, "chip", system.vendor, system.traits)
        return chip if chip.kind == "chip" else None
    return None


class Subjects:
    def __init__(self, products: Products, chips: Mapping[Product, Product], vendor: str | None) -> None:
        """`chips` tells what each system holds. `vendor` makes the products that name no maker."""
        self._products, self._chips, self._vendor = products, chips, vendor
        self._catalogue = products.lexicon.vocabulary.products
        self._known: dict[Product, Subject] = {}

    def of(self, product: Product) -> Subject:
        if product not in self._known:
            self._known[product] = self._subject(product)
        return self._known[product]

    def _subject(self, product: Product) -> Subject:
        listed = listed_subject(product.name, self._products.lexicon.vocabulary)
        links = {link: other.id for link, other in self._links(product)}
        parent = self._parent(product)
        return Subject(
            id=product.id,
            name=product.name,
            kind="system" if product.kind == "system" else "family" if product.kind == "family" else "chip",
            vendor=product.vendor or (listed and listed.vendor) or (parent and parent.vendor) or self._vendor,
            **({link: getattr(listed, link) for link in LINKS if listed and getattr(listed, link)} | links),
        )

    def _links(self, product: Product) -> Iterator[tuple[str, Product]]:
        if product.kind == "system":
            if chip := self._chips.get(product) or inner_chip(product, self._products):
                yield "built_of", chip
        elif parent := self._parent(product):
            yield "variant_of", parent

    def _parent(self, product: Product) -> Product | None:
        """ "Kite K2" for "Kite K2 80GB PCIe"."""
        if product.name in self._catalogue or product.kind != "chip":
            return None
        for gap in re.finditer("[ -]", product.name):
            start = product.name[: gap.start()]
            parent = self._products.find(start)
            if parent is None and (entry := self._catalogue.get(start)):
                parent = Product(name_key(start), start, entry.kind, entry.vendor)
            if parent and parent != product and parent.kind == "chip" and re.search("[0-9]", start):
                return parent
        return None

    def related(self) -> tuple[Subject, ...]:
        """The subjects so far, and those that the document links them to."""
        found: dict[Product, Subject] = {}
        waiting = list(self._known)
        while waiting:
            if (product := waiting.pop()) not in found:
                found[product] = self.of(product)
                waiting += [other for _, other in self._links(product)]
        return tuple(found.values())


def listed_subject(name: str, vocabulary: Vocabulary) -> Subject | None:
    if (entry := vocabulary.products.get(name)) is None:
        return None
    links = {link: name_key(other) for link in LINKS if (other := getattr(entry, link))}
    return Subject(id=name_key(name), name=name, kind=entry.kind, vendor=entry.vendor, **links)


def with_catalogue(subjects: Iterable[Subject], vocabulary: Vocabulary) -> tuple[Subject, ...]:
    """The subjects, and those of the catalogue that they link to."""
    names = {name_key(name): name for name in vocabulary.products}
    found: dict[str, Subject] = {}
    waiting = list(subjects)
    while waiting:
        subject = waiting.pop(0)
        if found.setdefault(subject.id, subject) is subject:
            linked = (listed_subject(names.get(getattr(subject, link), ""), vocabulary) for link in LINKS)
            waiting += filter(None, linked)
    return tuple(sorted(found.values(), key=lambda subject: subject.id))
