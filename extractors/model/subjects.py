"""A model's product names to subjects. A name must be made of what the document prints."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from ...facts.claim import Subject
from ...facts.names import Names, words_of
from ...facts.opinions import NamedProduct, Reply
from ...facts.vocabulary import Vocabulary
from ..products.shapes import name_key
from ..products.subjects import LINKS, listed_subject

_SIZE = re.compile(r"[ -]\(?[0-9]{1,3} ?Gi?B\)?$")


class NamedSubjects:
    def __init__(
        self,
        texts: Iterable[str],
        replies: Sequence[Reply],
        built_in: Sequence[Subject],
        vocabulary: Vocabulary,
        maker: str | None,
        claimed: Collection[str] = (),
    ) -> None:
        """`claimed` are the names that the model gives figures to in this version."""
        self._claimed = claimed
        self._vocabulary, self._names, self._maker = vocabulary, Names(vocabulary), maker
        self._printed = name_key(" ".join(texts))
        self._built_in = {self._key(subject.name): subject for subject in built_in}
        self._described = {self._key(each.name): each for reply in replies[::-1] for each in reply.products}
        self._known: dict[str, Subject] = {}
        self._by_name: dict[str, Subject | None] = {}

    def of(self, name: str) -> Subject | None:
        if name not in self._by_name:
            self._by_name[name] = None  # Links may run in a circle.
            plain = self._without_idle_size(name)
            if (key := self._key(plain)) and self._is_printed(name):
                said = self._described.get(self._key(name))
                self._by_name[name] = self._known.get(key) or self._known.setdefault(
                    key, self._subject(plain, said)
                )
        return self._by_name[name]

    def with_id(self, id: str | None) -> Subject | None:
        return next(
            (each for each in (*self._known.values(), *self._built_in.values()) if each.id == id), None
        )

    def are_akin(self, one: Subject, other: Subject) -> bool:
        """The same product, or one name is the other with more words: "K2" and "Kite K2 SXM"."""
        if one.id == other.id:
            return True
        shorter, longer = sorted((self._pieces(one.name), self._pieces(other.name)), key=len)
        return shorter == longer or (shorter < longer and (one.kind == "system") == (other.kind == "system"))

    def linked(self, subjects: Iterable[Subject]) -> tuple[Subject, ...]:
        """With those that they link to."""
        found: dict[str, Subject] = {}
        waiting = list(subjects)
        while waiting:
            subject = waiting.pop(0)
            if subject.id not in found:
                found[subject.id] = subject
                waiting += filter(None, (self.with_id(getattr(subject, link)) for link in LINKS))
        return tuple(found.values())

    def _key(self, name: str) -> str:
        return self._names.without_fillers(self._names.parse(name)).key

    def _pieces(self, name: str) -> set[str]:
        parsed = self._names.without_fillers(self._names.parse(name))
        return set(re.findall(r"[0-9]+|[^\W0-9]+", " ".join((*parsed.model, *parsed.variant))))

    def _is_printed(self, name: str) -> bool:
        """A noun such as "node" may be added, and nothing else."""
        nouns = self._names.of_kind("machines") | self._names.of_kind("fillers") | {"plus"}
        words = words_of(name)
        own = [word for word in words if word not in nouns] or words
        return all(word in self._printed for word in own)

    def _without_idle_size(self, name: str) -> str:
        """A size that tells no two products apart is a figure. In a name it would hide its revision."""
        base, key = _SIZE.sub("", name), self._key(name)
        if base == name or key in self._built_in or key in self._names.catalogue:
            return name
        siblings = (other for other in self._claimed if _SIZE.search(other) and self._key(other) != key)
        return name if self._key(base) in {self._key(_SIZE.sub("", other)) for other in siblings} else base

    def _subject(self, name: str, described: NamedProduct | None) -> Subject:
        key = self._key(name)
        said = (described or NamedProduct(name=name)).model_copy(update={"name": name})
        if listed := listed_subject(self._names.catalogue.get(key, ""), self._vocabulary):
            links = {link: id for link, id in self._links(said) if not getattr(listed, link)}
            return listed.model_copy(
                update={"name": listed.name if self._is_printed(listed.name) else name, **links}
            )
        known = self._built_in.get(key)
        kind = said.kind if described or known is None else known.kind
        vendor = self._vendor(said.vendor) or (known.vendor if known else self._maker)
        base = known if known and known.kind == kind else Subject(id=name_key(name), name=name)
        return base.model_copy(update={"kind": kind, "vendor": vendor, **dict(self._links(said))})

    def _links(self, said: NamedProduct) -> Iterator[tuple[str, str]]:
        link, name = ("built_of", said.built_of) if said.kind == "system" else ("variant_of", said.variant_of)
        if name and self._key(name) != self._key(said.name) and (other := self.of(name)):
            yield from [(link, other.id)] if other.kind != "system" else []

    def _vendor(self, name: str | None) -> str | None:
        if not name or not self._is_printed(name):
            return None
        company = self._names.company(name)
        return next((each for each in self._vocabulary.vendors if self._names.company(each) == company), name)
