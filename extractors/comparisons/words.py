"""The words of comparisons, and what a stretch of words is about."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..lexicon import SYSTEM_NOUNS, Lexicon, Term

BASES = ("format", "sparsity", "engine", "mode", "direction")
"""The qualifiers in which two sides can differ. Their scope is kept under `per`."""

DIMENSIONS = ("B/s", "OP/s", "W", "Hz", "B", "number")
"""Most telling first: "memory bandwidth" is a bandwidth."""

LONGEST_PHRASE = 200

_WORD = re.compile(r"[^\W_]+")
_HARMLESS = ("filler", "more", "less", "apart", "rival", "result")
_NAMING = {"vendor", "brand", "format", "sparsity", "engine", "direction", "of", "part"}
_SCOPE_LEAD = re.compile(r"(?i)(?:\b(?:per|each|every|single|one|whole|full|entire)[ -]|[/(] ?)$")
_SCOPES = ("accelerator", "compute_die", "link", "compute_unit", "memory_stack", "nic", "lane")


def _longest_first(phrases: set[str]) -> str:
    """Grouped by first letter, since the pattern is tried at every word."""
    ends: dict[str, list[str]] = {}
    for phrase in sorted(filter(None, map(str.strip, phrases)), key=lambda each: (-len(each), each)):
        first, *others = phrase.split()
        ends.setdefault(first[0].lower(), []).append("[ -]".join(map(re.escape, (first[1:], *others))))
    return "|".join(f"{re.escape(letter)}(?:{'|'.join(each)})" for letter, each in ends.items())


class Words:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._lists = lexicon.vocabulary.comparisons
        self._patterns: dict[tuple[str, ...], re.Pattern[str]] = {}
        self._harmless = {word for name in _HARMLESS for each in self.list(name) for word in each.split()}

    def list(self, name: str) -> tuple[str, ...]:
        return self._lists.get(name, ())

    def pattern(self, *names: str) -> re.Pattern[str]:
        """Matches any phrase of these lists."""
        if names not in self._patterns:
            choices = _longest_first({each for name in names for each in self.list(name)})
            self._patterns[names] = re.compile(rf"(?<![^\W\d])(?:{choices or '(?!)'})(?!\w)", re.IGNORECASE)
        return self._patterns[names]

    def has(self, text: str, *names: str) -> bool:
        return bool(self.pattern(*names).search(text))

    def is_about(self, text: str, dimension: str) -> bool:
        """The words name only products and figures of this dimension: no "efficiency", no "training"."""
        if len(text) > LONGEST_PHRASE:
            return False
        terms = self.lexicon.terms(text)
        for match in _WORD.finditer(text):
            word = match[0].lower()
            if word in self.list(dimension):
                continue
            term = next(
                (each for each in terms if each.start < match.end() and match.start() < each.end), None
            )
            if self._measures(word) and not (term and self._names_metric(term, dimension)):
                return False
            if not (word in self._harmless or self._is_fitting(match[0], term, dimension)):
                return False
        return True

    def _measures(self, word: str) -> bool:
        return any(word in self.list(dimension) for dimension in DIMENSIONS)

    def _names_metric(self, term: Term, dimension: str) -> bool:
        known = self.lexicon.vocabulary.metrics
        return any(
            dimension in known[name].dimensions for name in term.values("metric") + term.values("weak")
        )

    def _is_fitting(self, word: str, term: Term | None, dimension: str) -> bool:
        if term is None:
            return not word.islower() and not self.lexicon.is_ordinary(word)
        if term.values("metric") or term.values("weak"):
            return self._names_metric(term, dimension) or (
                dimension == "number" and bool(term.values("part"))
            )
        if term.is_cue("chip_noun", *SYSTEM_NOUNS, "family_noun", "variant", "system_prefix"):
            return True
        return any(kind in _NAMING for kind, _ in term.meanings) or not (word.isalpha() or word.islower())

    def dimension(self, text: str) -> str | None:
        """The dimension that words such as "the memory bandwidth of" speak of."""
        fitting = [name for name in DIMENSIONS if self.has(text, name) and self.is_about(text, name)]
        # A bare "faster" or "throughput" is said of compute.
        return "OP/s" if "OP/s" in fitting else next(iter(fitting), None)

    def metrics(self, text: str, dimension: str) -> set[str]:
        """The metrics of this dimension that the words name."""
        known, terms = self.lexicon.vocabulary.metrics, self.lexicon.terms(text)
        for kind in ("metric", "weak"):
            named = {name for term in terms for name in term.values(kind)}
            if named := {name for name in named if dimension in known[name].dimensions}:
                return named
        return set()

    def qualifiers(self, text: str) -> dict[str, str]:
        """The qualifiers, and the scope, to which the words give exactly one value."""
        terms = self.lexicon.terms(text)
        found = {key: {value for term in terms for value in term.values(key)} for key in BASES}
        found["per"] = set(_scopes(text, terms, self.list("fabric")))
        return {key: values.pop() for key, values in found.items() if len(values) == 1}


def _scopes(text: str, terms: tuple[Term, ...], fabrics: tuple[str, ...]) -> Iterator[str]:
    """From "per GPU", "/chip", "a single die" and "(rack)"."""
    for term in terms:
        lead = _SCOPE_LEAD.search(text[max(0, term.start - 8) : term.start])
        noun = text[term.start : term.end].lower()
        if not lead or ("(" in lead[0] and not re.match(r"(?: total)?\)", text[term.end : term.end + 7])):
            continue
        if term.is_cue(*SYSTEM_NOUNS):
            yield "system" if noun in ("platform", "instance", "vm") else noun
        elif noun not in fabrics:
            yield from (part for part in term.values("part") if part in _SCOPES)


@lru_cache(maxsize=8)
def words_of(lexicon: Lexicon) -> Words:
    return Words(lexicon)
