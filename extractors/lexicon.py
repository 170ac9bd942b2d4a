"""Text to terms: finds the vocabulary's words, whatever their case, spaces and hyphens."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..facts.vocabulary import Vocabulary
from .figures.units import UnitSpellings

# Words part where their case changes, so that an unknown "QuillLink" still shows a "Link".
_TOKEN = re.compile(
    r"[A-Z]{2,}(?:s(?![a-z])|(?=v[0-9]))|[A-Z]+(?![a-zà-ÿ])|[A-Z]?[a-zà-ÿ]+|[0-9]+|[^\s\-‐‑–_]"
)
_ENDINGS = ("s", "es", "ed", "d", "er", "r", "ers", "ing", "ly", "est")
_DERIVED = re.compile(
    r"..(?:tions?|sions?|ments?|ness|ities|ility|ically|ized?|ised?|izing|ating|ative|ances?|ences?|able|ible|ical|ional|ogy|ous|ful|less|[a-z]{3}ing|[a-z]{4}ly|[a-z]{4}ed)$"
)
_NO_PLURAL = 3
"""Cues up to this length are grammar ("a", "it", "by"), and their form in -s is another word."""
_REMEMBERED = 20_000

TOPICS = (
    *("specification", "measured", "test_setup", "requirement", "hypothetical", "workload", "usage"),
    *("price", "navigation", "host", "storage", "peripheral", "scaling"),
)
"""The cues that say what a stretch of text is about."""

QUALIFIERS = ("format", "sparsity", "engine", "mode", "direction")
SYSTEM_NOUNS = ("machine_noun", "group_noun", "site_noun")


class Meaning(NamedTuple):
    kind: str
    """`metric`, `weak`, `part`, `per`, `cue`, `vendor`, `brand`, or the name of a qualifier."""
    value: str


_NO_MEANINGS = frozenset[Meaning]()


class Term(NamedTuple):
    start: int
    end: int
    meanings: frozenset[Meaning]

    def values(self, kind: str) -> list[str]:
        return list(_values(self.meanings, kind))

    def is_of(self, *kinds: str) -> bool:
        return _is_of(self.meanings, kinds)

    def is_cue(self, *names: str) -> bool:
        return not self.meanings.isdisjoint(_cues(names))


# The vocabulary has few distinct sets of meanings, and the reader asks about them all the time.
@cache
def _values(meanings: frozenset[Meaning], kind: str) -> tuple[str, ...]:
    return tuple(sorted(value for own, value in meanings if own == kind))


@cache
def _is_of(meanings: frozenset[Meaning], kinds: tuple[str, ...]) -> bool:
    return any(kind in kinds for kind, _ in meanings)


@cache
def _cues(names: tuple[str, ...]) -> frozenset[Meaning]:
    return frozenset(Meaning("cue", name) for name in names)


@lru_cache(maxsize=_REMEMBERED)
def squeezed(words: str) -> str:
    """The form under which words are looked up."""
    return "".join(_TOKEN.findall(words)).lower()


class Phrases:
    """Phrases with their meanings, indexed for scanning."""

    def __init__(self, entries: Iterable[tuple[Meaning, Iterable[str]]]) -> None:
        meanings: dict[str, set[Meaning]] = defaultdict(set)
        for meaning, phrases in entries:
            for key in map(squeezed, phrases):
                meanings[key].add(meaning)
                if meaning.kind != "cue" or len(key) > _NO_PLURAL or meaning.value.endswith("noun"):
                    meanings[key + "s"].add(meaning)
        self.meanings = {key: frozenset(found) for key, found in meanings.items()}
        self._openings = {key[: length + 1] for key in meanings for length in range(len(key))}
        self.terms = lru_cache(maxsize=_REMEMBERED)(self._terms)
        """The longest known phrase at each place of a text, left to right."""

    def _terms(self, text: str) -> tuple[Term, ...]:
        tokens = list(_TOKEN.finditer(text))
        words = [token[0].lower() for token in tokens]
        terms, done = [], 0
        for index, (word, following) in enumerate(pairwise([*words, " "])):
            may_open = word in self.meanings or word + following in self._openings
            if (
                may_open
                and tokens[index].start() >= done
                and (term := self._longest(text, tokens, words, index))
            ):
                terms.append(term)
                done = term.end
        return tuple(terms)

    def _longest(self, text: str, tokens: list[re.Match[str]], words: list[str], first: int) -> Term | None:
        start = end = tokens[first].start()
        inside_word = start > 0 and text[start - 1].isalpha() and text[start].isalpha()
        key, best = "", None
        for index in range(first, len(tokens)):
            key += words[index]
            if key not in self._openings or (inside_word and tokens[index].start() != end):
                break
            end = tokens[index].end()
            if key in self.meanings and not (len(key) < 3 and _touches_word(text, start, end)):
                best = Term(start, end, self.meanings[key])
        return best


class Lexicon:
    """A vocabulary, indexed for scanning."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.units = UnitSpellings(vocabulary)
        self._ordinary = frozenset(vocabulary.cues.get("ordinary", ()))
        self._phrases = Phrases(_entries(vocabulary))
        self._topics = Phrases((Meaning("cue", name), vocabulary.cues.get(name, ())) for name in TOPICS)
        self.terms = self._phrases.terms

    def meanings(self, words: str) -> frozenset[Meaning]:
        return self._phrases.meanings.get(squeezed(words), _NO_MEANINGS)

    def values(self, words: str, *kinds: str) -> set[str]:
        return {value for kind, value in self.meanings(words) if kind in kinds}

    def opens_part(self, words: str) -> bool:
        """Whether more words can make a part's noun of these: "GPU" of "GPU die"."""
        return any(
            noun.startswith(f"{words.lower()} ") for nouns in self.vocabulary.parts.values() for noun in nouns
        )

    def first(self, text: str) -> Term | None:
        """The term that follows the space at the start of a text."""
        return next((term for term in self.terms(text)[:1] if term.start == 1), None)

    def is_cue(self, words: str, *names: str) -> bool:
        return not self.meanings(words).isdisjoint(_cues(names))

    def topics(self, text: str) -> frozenset[str]:
        """A word within a metric's name, such as the "limit" of "power limit", is no topic."""
        found = self._topics.terms(text)
        names = [term for term in self.terms(text) if term.values("metric")] if found else []
        free = (term for term in found if not any(_is_within(term, name) for name in names))
        return frozenset(value for term in free for _, value in term.meanings)

    def is_topic(self, words: str, *names: str) -> bool:
        return not self._topics.meanings.get(squeezed(words), _NO_MEANINGS).isdisjoint(_cues(names))

    def is_ordinary(self, word: str) -> bool:
        word = word.lower()
        if word in self._ordinary or _DERIVED.search(word):
            return True
        stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
        stems += [word[:-3] + "e"] * word.endswith("ing") + [word[:-3] + "y"] * word.endswith(("ies", "ied"))
        return any(len(stem) > 2 and stem in self._ordinary for stem in stems)


def _is_within(term: Term, other: Term) -> bool:
    return other.start <= term.start and term.end <= other.end and term[:2] != other[:2]


def _touches_word(text: str, start: int, end: int) -> bool:
    """The "A" of "A8" and of "K300A" is no article."""
    return (text[start].isalpha() and text[start - 1 : start].isalnum()) or text[end : end + 1].isalnum()


def _entries(vocabulary: Vocabulary) -> Iterable[tuple[Meaning, Iterable[str]]]:
    for name, metric in vocabulary.metrics.items():
        yield Meaning("metric", name), metric.words
        yield Meaning("weak", name), metric.weak_words
    for name, values in vocabulary.qualifiers.items():
        for value, words in values.items():
            yield Meaning(name, value), words
    for name, words in vocabulary.parts.items():
        yield Meaning("part", name), words
    for name, words in vocabulary.cues.items():
        if name not in ("ordinary", "chip_line", "architecture_line") and name not in TOPICS:
            yield Meaning("cue", name), words
    for name, vendor in vocabulary.vendors.items():
        yield Meaning("vendor", name), (name, *vendor.aliases)
        yield Meaning("brand", name), vendor.brands


_lexicons: dict[str, Lexicon] = {}


def lexicon_of(vocabulary: Vocabulary) -> Lexicon:
    if vocabulary.fingerprint not in _lexicons:
        _lexicons[vocabulary.fingerprint] = Lexicon(vocabulary)
    return _lexicons[vocabulary.fingerprint]
