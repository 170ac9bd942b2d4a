"""What a word looks like, as a part of a product's name."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple

from ..lexicon import Lexicon, Meaning

Shape = Literal["maker", "prefix", "host", "model", "number", "size", "variant", "proper", "capital", "other"]
"""`proper` is an unusual word with a capital, and `capital` an ordinary one. `size` is "80GB"."""

YEAR = re.compile(r"(?:19[89]|20[0-3])[0-9]")
LONGEST_WORD = 48
NAME_USES = 3
"""An ordinary word that has a capital in mid-sentence this often is a name."""

_SIZE = r"[0-9]{1,3} ?(?:GiB|[Gg][Bb]|G)(?![\w/])"
_WORD = re.compile(rf"(?P<size>{_SIZE})|[0-9]{{1,3}}x(?=[A-Z])|[^\W_]++(?:[_.][^\W_]++)*+(?:\+(?![0-9]))?")
_LOWER_CASE = re.compile(r"(?<![\w./@#=-])[a-z]{3,}(?![\w/@-]|\.\w)")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )(?<![A-Z][a-z] )[A-Z][A-Za-z]+(?= [a-z]|[.,;:'’])")
_CAPITALISED = re.compile(r"\b[A-Z][A-Za-z]+")
_SHORT_NAME = re.compile(r"\b(?:L4|X[248])\b(?! ?[Cc]ache)|\b[LX][1-4](?= (?:GPU|card))")
_TIMES = re.compile(r"[0-9]+x")
_STEM = re.compile(r"[A-Za-z]*")
_MODEL = re.compile(r"[A-Za-z][A-Za-z_.]*[0-9][A-Za-z0-9_.]*\+?")
_NUMBER = re.compile(
    r"[1-9][0-9]{0,4}[A-Za-z]{0,3}\+?|[1-9][0-9]{2}[A-Z][0-9]|[vV][0-9]{1,2}[a-z]?|II|III|IV|VII"
)
_NO_NUMBER = re.compile(r"[0-9]+(?:th|nd|rd|st|nm|mm|x|U|k|K|ms|us|ns)")
_LEVEL = r"L[0-3]|Q[1-4]|H[12]"
_LANES = r"[xX](?:[1248]|16|86|64)|x[0-9]+|x86_64"
_PROCESS = r"N[2-7][A-Z]?"
_DOTTED = r"[vVrR][0-9]+\.[0-9.]+|[A-Z][0-9]?\.[0-9A-Z]{1,3}"
_ABBREVIATION = r"[A-Z]2[A-Z]|E[2-5]M[1-3]"
_FILE = r".*\.(?:com|org|html?|md|pdf|png|py|go|txt|sh|h|cu)"
_NO_MODEL = re.compile("|".join((_LEVEL, _LANES, _PROCESS, _DOTTED, _ABBREVIATION, _FILE)))
_PART_NUMBER = re.compile(r"[A-Z]{2}[0-9]{3,4}[A-Za-z]?")
_COMPOUND_ENDS = ("Link", "Links", "Core", "Cores", "Fabric", "Net", "Direct")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for "Kite 3", "KITE-3" and "Kite3"."""
    return "".join(re.findall(r"[^\W_]|\+", name)).lower()


class Word(NamedTuple):
    start: int
    end: int
    text: str
    shape: Shape


class Shapes:
    def __init__(self, lexicon: Lexicon, texts: Collection[str]) -> None:
        """A word that the document's `texts` also write without a capital is an ordinary one."""
        self.lexicon = lexicon
        whole = "\n".join(texts)
        self._lower_case = Counter(_LOWER_CASE.findall(whole))
        self.capitalised = Counter(_MID_SENTENCE.findall(whole))
        """How often each word has a capital between words that have none."""
        self.uses = Counter(_CAPITALISED.findall(whole))
        self.short_models = frozenset(_SHORT_NAME.findall(whole))
        """Those such as "L4" that the document uses as a product's name, and not for a cache."""
        products = lexicon.vocabulary.products
        self.catalogue = frozenset(
            each for name, entry in products.items() for each in (name, *entry.aliases)
        )
        self.openings = frozenset(first[0] for first in map(_WORD.match, self.catalogue) if first)
        """The first word of each name in the catalogue."""
        self._known: dict[str, Shape] = {}

    def words(self, text: str) -> list[Word]:
        known = self._known.get
        return [
            Word(each.start(), each.end(), each[0], known(each[0]) or self._shape_of(each))
            for each in _WORD.finditer(text)
        ]

    def _shape_of(self, match: re.Match[str]) -> Shape:
        is_word = len(match[0]) <= LONGEST_WORD
        self._known[match[0]] = "size" if match["size"] else self._shape(match[0]) if is_word else "other"
        return self._known[match[0]]

    def _shape(self, word: str) -> Shape:
        if word.isascii() and word.isalpha() and word.islower() and not self.lexicon.meanings(word):
            return "other"
        if listed := self._listed(word):
            return listed
        if _NUMBER.fullmatch(word):
            return "other" if _NO_NUMBER.fullmatch(word) else "number"
        if self.lexicon.meanings(word) or self._is_technology(word) or _TIMES.fullmatch(word):
            return "other"
        if _MODEL.fullmatch(word):
            return "other" if _NO_MODEL.fullmatch(word) or self._ran_together(word) else "model"
        if (
            word == word.lower()
            or not word.rstrip("+").isalpha()
            or self.lexicon.units.at(f"{word}/s", 0)
            or self.lexicon.units.at(word, 0)
        ):
            return "other"
        return "proper" if self._is_unusual(word) else "capital"

    def _listed(self, word: str) -> Shape | None:
        lexicon, stem = self.lexicon, _stem(word)
        if any(kind in ("vendor", "brand") for kind, _ in lexicon.meanings(word)):
            return "maker"
        if lexicon.is_cue(word, "system_prefix"):
            return "prefix"
        if lexicon.is_cue(word, "host_line") or lexicon.is_cue(stem, "host_line"):
            return "host"
        is_variant = lexicon.is_cue(stem, "variant") and len(word) - len(stem) <= 1
        return "variant" if is_variant and word[0].isupper() else None

    def _is_technology(self, word: str) -> bool:
        stem = _stem(word)
        is_listed = any(
            self.lexicon.is_cue(each, "technology", "numbering") for each in (stem, stem.rstrip("v"))
        )
        if any(self.lexicon.is_topic(each, "peripheral", "storage") for each in (word, stem)):
            return True
        return (is_listed and not _PART_NUMBER.fullmatch(word)) or word.endswith(_COMPOUND_ENDS)

    def _ran_together(self, word: str) -> bool:
        """ "Memory432" is text that ran together, and "GPU0" labels a diagram. "Pod16" is a name."""
        stem = _stem(word)
        if "_" in word and any(
            self.lexicon.units.at(piece, 0)
            or Meaning("format", piece.lower()) in self.lexicon.meanings(piece)
            for piece in word.split("_")
        ):
            return True
        if word[len(stem) :].isdigit():
            is_part = any(kind in ("part", "format") for kind, _ in self.lexicon.meanings(stem))
            is_unit = len(stem) > 3 and self.lexicon.units.at(stem, 0) is not None
            return is_part or is_unit or (len(stem) > 3 and self.lexicon.is_ordinary(stem))
        return False

    def _is_label(self, word: str) -> bool:
        """ "MemoryGB", "NumSMs"."""
        terms = self.lexicon.terms(word)
        rest = word[terms[-1].end :] if terms else word
        is_known = bool(terms) and sum(term.end - term.start for term in terms) + len(rest) == len(word)
        if not is_known:
            return False
        return rest == "GBs" or bool(self.lexicon.units.at(rest, 0)) if rest else terms[0].is_cue("plain")

    def _is_unusual(self, word: str) -> bool:
        if word in self.catalogue:
            return True
        if word.lower() in self.lexicon.vocabulary.cues["chip_line"]:
            return True
        if re.fullmatch(r"[A-Z]{2,}s|[a-z]+[A-Z]\w*", word) or self._is_label(word):  # "SKUs", "getCount"
            return False
        capitals, lower = self.capitalised[word], self._lower_case[word.lower()]
        if self.lexicon.is_ordinary(word):
            return word.istitle() and capitals >= NAME_USES + 2 * lower
        return len(word) > 2 and (not lower or capitals >= lower / 2)


def _stem(word: str) -> str:
    match = _STEM.match(word)
    return match[0] if match else ""
