"""The vocabulary's words for provenance, ready for matching."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ...facts.document import Document, Footnote, Heading, Paragraph
from ...facts.vocabulary import Vocabulary

LONGEST_TEXT = 5000


def squeezed(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


@lru_cache(maxsize=64)
def any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words in any case, the longest first. Without phrases it matches nothing."""
    choices = (re.escape(phrase).replace("'", "['’]") for phrase in sorted(phrases, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices) or '(?!)'})(?!\w)", re.IGNORECASE)


def texts_of(document: Document) -> Iterator[str]:
    for block in document.blocks:
        if isinstance(block, Heading | Paragraph | Footnote):
            yield block.content.text[:LONGEST_TEXT]


class Wording:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._vendors = {
            squeezed(spelling): name
            for name, vendor in vocabulary.vendors.items()
            for spelling in (name, *vendor.aliases)
        }

    def words(self, *lists: str) -> tuple[str, ...]:
        return tuple(word for name in lists for word in self.vocabulary.provenance.get(name, ()))

    def pattern(self, name: str) -> re.Pattern[str]:
        return any_of(self.words(name))

    def vendor(self, name: str) -> str | None:
        return self._vendors.get(squeezed(name))

    def company(self, name: str) -> str:
        """A catalogued vendor in the catalogue's spelling, and any other name as it is."""
        return self.vendor(name) or name

    def leading_vendor(self, words: Iterable[str]) -> str | None:
        """The vendor whose name these words begin with."""
        listed = list(words)
        starts = (" ".join(listed[:length]) for length in range(len(listed), 0, -1))
        return next(filter(None, map(self.vendor, starts)), None)


_wordings: dict[str, Wording] = {}


def wording_of(vocabulary: Vocabulary) -> Wording:
    if vocabulary.fingerprint not in _wordings:
        _wordings[vocabulary.fingerprint] = Wording(vocabulary)
    return _wordings[vocabulary.fingerprint]
