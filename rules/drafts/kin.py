"""Which of the known products a draft means by a name, and that product's relatives."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...facts.claim import Subject
from ...facts.names import Name, Names, find_subjects, plain_id
from ..index.products import MOST_RELATIVES
from ..index.spellings import MODEL_NUMBER

STEM = 4
"""So many letters of a name without digits are the same in all its spellings."""


class Kin(NamedTuple):
    """The lists hold subject ids."""

    kind: str | None
    own: list[str]
    """The product, also under a provisional name."""
    forms: list[str]
    """What its name covers: a chip's variants, or a family's members."""
    wider: list[str]
    """What a part of its name stands for, such as the chip that it is one form of."""
    systems: list[str]
    chips: list[str]
    siblings: list[str]

    @property
    def everyone(self) -> set[str]:
        return {*self.own, *self.forms, *self.wider, *self.systems, *self.chips, *self.siblings}


class Directory:
    def __init__(self, subjects: Sequence[Subject], names: Names) -> None:
        # A name that means another machine at every site cannot be the draft's machine.
        self._subjects = [subject for subject in subjects if "-" not in subject.id]
        self._names = names
        self._spelled = [plain_id(" ".join((s.id, s.name, *s.aliases))) for s in self._subjects]

    def kin(self, text: str) -> Kin:
        name = self._names.parse(text)
        alike = self._alike(name)
        found = (find_subjects(text, alike, self._names) or self._behind_maker(name, alike))[:1]
        forms, wider = self._by_variant(self._names.parse(found[0].name) if found else name, alike, found)
        if not found:
            shorter = find_subjects(" ".join(name.model[:-1]), alike, self._names) if name.model[1:] else []
            return Kin(None, [], forms, wider or [each.id for each in shorter], [], [], [])
        (subject,) = found
        final = subject.provisional_for or subject.id
        own = list(dict.fromkeys([subject.id, final, *self._linked("provisional_for", final)]))
        members = [] if subject.provisional_for else self._linked("family", subject.id)
        return Kin(
            kind="chip" if subject.kind == "family" and subject.provisional_for else subject.kind,
            own=own,
            forms=list(dict.fromkeys([*forms, *self._linked("variant_of", subject.id), *members])),
            wider=wider,
            systems=self._linked("built_of", *own, *wider),
            chips=[subject.built_of] if subject.built_of else [],
            siblings=[
                other
                for link in ("family", "variant_of")
                for other in self._linked(link, getattr(subject, link))
                if other not in own
            ],
        )

    def _alike(self, name: Name) -> list[Subject]:
        """Few enough to be parsed one by one."""
        model = self._names.without_fillers(name).model
        marks = re.findall("[0-9]+", " ".join(model))
        stems = [max(marks, key=len)] if marks else [word[:STEM] for word in model]
        pairs = zip(self._subjects, self._spelled, strict=True)
        return [subject for subject, spelled in pairs if any(stem in spelled for stem in stems)]

    def _behind_maker(self, name: Name, alike: Sequence[Subject]) -> list[Subject]:
        """A draft may name a maker that no source does. The word is dropped before a model number only."""
        first, *rest = name.model or ("",)
        if (
            not first.isalpha()
            or first in self._names.of_kind("systems")
            or not MODEL_NUMBER.match("".join(rest))
        ):
            return []
        unowned = [subject for subject in alike if not subject.vendor]
        return find_subjects(" ".join((*rest, *name.variant)), unowned, self._names)

    def _by_variant(
        self, name: Name, alike: Sequence[Subject], found: Sequence[Subject]
    ) -> tuple[list[str], list[str]]:
        """Those whose names say more of the same model, and those whose names say less."""
        is_system = any(subject.kind == "system" for subject in found)
        parsed = ((s.id, self._names.parse(s.name)) for s in alike if (s.kind == "system") == is_system)
        variants = {id: set(own.variant) for id, own in parsed if "".join(own.model) == "".join(name.model)}
        return (
            [id for id, variant in variants.items() if variant > set(name.variant)],
            [id for id, variant in variants.items() if variant < set(name.variant)],
        )

    def _linked(self, link: str, *targets: str | None) -> list[str]:
        wanted = set(filter(None, targets))
        return [s.id for s in self._subjects if getattr(s, link) in wanted][:MOST_RELATIVES] if wanted else []
