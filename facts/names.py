"""What stays the same however a product's or a publisher's name is spelled."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from .claim import Subject
from .vocabulary import Vocabulary

_WORD = re.compile(r"[^\W_]+|\+")
_MEMORY = re.compile(r"\b([0-9]{1,3}) ?(?:gib|gb|g)\b")
_SIZE = re.compile(r"[0-9]+gb")
_BARE_SIZE = re.compile(r"[1-9][0-9]{1,2}")
_PART_NUMBER = re.compile(r"[a-z]{1,3}[0-9]{3,}[a-z]?")
PLURAL = re.compile(r".*[A-Z].*[0-9]s")
_PCI_EXPRESS = re.compile(r"\bpci[- ]e(?:xpress)?\b")


class Name(NamedTuple):
    model: tuple[str, ...]
    variant: tuple[str, ...] = ()
    """Its memory size and form, which tell one chip's variants apart, in a fixed order."""

    @property
    def key(self) -> str:
        return "".join(self.model + self.variant)


def words_of(name: str) -> list[str]:
    return ["plus" if word == "+" else word for word in _WORD.findall(name.casefold())]


def plain_id(name: str) -> str:
    """As a reader makes a subject's id."""
    return "".join(word for word in _WORD.findall(name.casefold()) if word != "+")


class Names:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = {kind: frozenset(words) for kind, words in vocabulary.names.items()}
        self._forms = {each: form for form, others in vocabulary.forms.items() for each in (form, *others)}
        self._glued = re.compile(rf"(?<=[0-9])(?=(?:{'|'.join(map(re.escape, self._forms)) or '$^'})\b)")
        self._vendors = {
            tuple(words_of(spelling)): name
            for name, vendor in vocabulary.vendors.items()
            for spelling in (name, *vendor.aliases, *vendor.brands, *vendor.domains)
        }
        self._longest_vendor = max(map(len, self._vendors), default=0)
        self._vendor_starts = {words[0] for words in self._vendors if words}
        self.catalogue = {
            self._as_printed(spelling).key: name
            for name, product in vocabulary.products.items()
            for spelling in (*product.aliases, name)
        }
        """The catalogue's name for each key that it knows."""

    def of_kind(self, kind: str) -> frozenset[str]:
        return self._words.get(kind, frozenset())

    def parse(self, text: str) -> Name:
        """Without its vendor, and with the catalogue's name for an alias."""
        name = self._as_printed(text)
        if whole := self.catalogue.get(name.key):
            return self._as_printed(whole)
        model = self.catalogue.get("".join(name.model))
        return Name(self._as_printed(model).model, name.variant) if model else name

    def _as_printed(self, text: str) -> Name:
        text = _MEMORY.sub(r"\1gb", _PCI_EXPRESS.sub("pcie", self._glued.sub(" ", text.casefold())))
        model: list[str] = []
        variant: list[str] = []
        for word in self._without_vendor(words_of(text)):
            if model and (word in self._forms or _SIZE.fullmatch(word)):
                variant.append(self._forms.get(word, word))
            elif variant and _BARE_SIZE.fullmatch(word):
                variant.append(f"{word}gb")
            else:
                model.append(word)
        return Name(tuple(model), tuple(sorted(set(variant))))

    def _without_vendor(self, words: list[str]) -> list[str]:
        for length in range(self._longest_vendor, 0, -1) if words and words[0] in self._vendor_starts else ():
            rest = words[length:]
            if tuple(words[:length]) in self._vendors and rest and not "".join(rest).isdecimal():
                return self._without_vendor(rest)
        return words

    def part_number(self, name: Name) -> str | None:
        """What follows a known product's name, if that is a few letters and three digits or more."""
        for length in range(1, len(name.model)):
            known, rest = "".join(name.model[:length]), "".join(name.model[length:])
            if known in self.catalogue and _PART_NUMBER.fullmatch(rest):
                return rest + "".join(name.variant)
        return None

    def without_fillers(self, name: Name) -> Name:
        return self.parse(" ".join((*_stripped(name.model, self.of_kind("fillers")), *name.variant)))

    def company(self, name: str) -> str:
        """The same for a company, its brands, its sites and its name with a legal form."""
        words = tuple(words_of(name))
        for length in range(min(len(words), self._longest_vendor), 0, -1):
            for part in (words[:length], words[-length:] if "." in name else ()):
                if vendor := self._vendors.get(part):
                    return plain_id(vendor)
        return "".join(_stripped(words, self.of_kind("companies")))


def _stripped(words: Sequence[str], endings: frozenset[str]) -> Sequence[str]:
    while len(words) > 1 and words[-1] in endings:
        words = words[:-1]
    return words


def find_subjects(text: str, subjects: Collection[Subject], names: Names) -> list[Subject]:
    """The product with this id or name, in any usual spelling. Never its family or its variants.

    Several come only from a name that is another machine at every site.
    """
    for matches in _ways_to_match(text, names):
        if found := [subject for subject in subjects if matches(subject)]:
            return found
    return _by_maker(names.without_fillers(names.parse(text)), subjects, names)


def _ways_to_match(text: str, names: Names) -> Iterator[Callable[[Subject], bool]]:
    """The strictest first."""
    yield lambda subject: text in (subject.id, subject.name)
    name, spelled = names.parse(text), words_of(text)
    yield lambda subject: subject.id.partition("-")[0] == name.key != ""
    yield lambda subject: any(
        "".join(words_of(each)) == "".join(spelled) for each in (subject.name, *subject.aliases)
    )
    plain = names.without_fillers(name).key
    yield lambda subject: any(
        names.without_fillers(names.parse(each)).key == plain for each in (subject.name, *subject.aliases)
    )
    if PLURAL.fullmatch(text):
        yield lambda subject: subject.id == plain.removesuffix("s")


def _by_maker(name: Name, subjects: Collection[Subject], names: Names) -> list[Subject]:
    """With a maker's word that the documents leave out, or without one that they have, if only one fits."""

    def fits(subject: Subject) -> bool:
        own, maker = names.parse(subject.name), "".join(words_of(subject.vendor or ""))
        first = own.model[0] if len(own.model) > 1 and own.model[0].isalpha() else None
        is_bare = first and first not in names.of_kind("systems") and own.key == first + name.key
        return bool(is_bare or names.part_number(own) == name.key or (maker and name.key == maker + own.key))

    found = [subject for subject in subjects if fits(subject)] if re.search("[0-9]", name.key) else []
    return found if len(found) == 1 else []
