"""How the products of one group are related."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ...facts.claim import Subject
from .groups import Link

MOST_RELATIVES = 12
"""Looked at for one figure, which keeps the work linear in the number of products."""


def accelerator_in(system: str) -> str:
    """The id under which a system's figures "per accelerator" are kept."""
    return f"{system}/accelerator"


class Products:
    """A *product* is a subject id with any provisional name replaced by the final one."""

    def __init__(self, subjects: Iterable[Subject], links: Iterable[Link]) -> None:
        self.subjects = {subject.id: subject for subject in subjects}
        self._members: dict[str, list[str]] = defaultdict(list)
        self._linked: dict[tuple[str, str, str | None], list[str]] = defaultdict(list)
        for key in self.subjects:
            for parent in self._lineage(key):
                _note(self._members[parent], self.product(key))
        for kind, document, one, other in links:
            for place in (document, None) if kind == "built_of" else (document,):
                _note(self._linked[kind, self.product(one), place], self.product(other))
                if kind == "built_of":
                    _note(self._linked["built_into", self.product(other), place], self.product(one))

    def _lineage(self, key: str) -> list[str]:
        """The wider names of a variant, the nearest first, and then its family."""
        found: list[str] = []
        subject = self.subjects.get(key)
        while subject and subject.variant_of and subject.variant_of not in (key, *found):
            found.append(subject.variant_of)
            subject = self.subjects.get(subject.variant_of)
        family = self.subjects[key].family if key in self.subjects else None
        return [*found, family] if family else found

    def product(self, subject_id: str) -> str:
        subject = self.subjects.get(subject_id)
        final = subject.provisional_for if subject else None
        return final if final and final in self.subjects else subject_id

    def name(self, subject_id: str) -> str:
        subject = self.subjects.get(subject_id)
        return subject.name if subject else subject_id

    def kind(self, product: str) -> str:
        subject = self.subjects.get(product)
        return subject.kind if subject else "chip"

    def members(self, product: str) -> Sequence[str]:
        """A family's members, or a chip's variants."""
        return self._members.get(product, ())

    def parents(self, product: str) -> list[str]:
        return [parent for parent in self._lineage(product) if self.product(parent) != product]

    def relatives(self, product: str, document: str) -> Sequence[str]:
        """Its parents and members. A chip of no known family borrows from a document's only family."""
        found = [*self.parents(product), *self.members(product)]
        return found or self._linked.get(("borrows", product, document), ())

    def are_kin(self, one: str, other: str) -> bool:
        """They are one product, or one name covers the other."""
        return one == other or one in self.parents(other) or other in self.parents(one)

    def is_generic(self, product: str) -> bool:
        """The name covers several products, whose figures may differ."""
        return self.kind(product) == "family" or bool(self.members(product))

    def chips(self, system: str, document: str) -> Sequence[str]:
        """What a system is built of, by this document's word if it gives one."""
        stated = self._linked.get(("built_of", system, document))
        return stated or self._linked.get(("built_of", system, None), ())

    def origin(self, subject_id: str, document: str) -> str:
        """The widest name of a product, or of a system's chip."""
        product = self.product(subject_id)
        chip = next(iter(self.chips(product, document)), product)
        return [chip, *self.parents(chip)][-1]

    def parts(self, system: str, document: str) -> Sequence[str]:
        """The document's trays or nodes whose names start as this system's does."""
        return self._linked.get(("has_part", system, document), ())

    def unit_sources(self, product: str, document: str) -> Sequence[str]:
        """The one chip whose compute unit the document describes. Its other products may be built on it."""
        return self._linked.get(("unit", product, document), ())

    def systems(self, chip: str, document: str | None = None) -> Sequence[str]:
        return self._linked.get(("built_into", chip, document), ())

    def peers(self, product: str, document: str) -> list[str]:
        """Systems of the same chip, or other sizes; for a chip, its wider names and their members."""
        if self.kind(product) == "system":
            chips = self.chips(product, document)
            found = [
                other for place in (document, None) for chip in chips for other in self.systems(chip, place)
            ]
            found += self._linked.get(("size", product, document), ())
        else:
            wider = self.parents(product) or self._linked.get(("borrows", product, document), [])
            found = [other for parent in wider for other in (parent, *self.members(parent))]
        return [other for other in dict.fromkeys(found) if other != product]


def _note(known: list[str], product: str) -> None:
    if len(known) < MOST_RELATIVES and product not in known:
        known.append(product)
