"""Text to name runs: stretches of words that have the shape of a product's name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..lexicon import Lexicon

Shape = Literal["word", "model", "version", "variant", "prefix", "vendor", "other"]

WORD = re.compile(r"[0-9]{1,3}x(?=[A-Z])|[^\W_]++(?:[_.][^\W_]++)*+\+?")
_LETTERS = re.compile(r"[A-Za-z]+")
_MODEL = re.compile(
    r"[A-Za-z][A-Za-z_.]{0,24}[0-9][A-Za-z0-9_.]{0,24}\+?|[a-z][a-z0-9]{1,8}\.[0-9]*x*(?:large|small|medium)"
)
_VERSION = re.compile(r"[0-9]{1,4}[A-Za-z]{0,2}|[vV][0-9]{1,2}[a-z]?|II|III|IV|[B-HJ-Z]")
# What looks like a model and is none.
_DATES_AND_LEVELS = r"[QH][1-4]|L[0-3]"
_LANES_AND_NODES = r"X(?:8|16|86|64)|x[0-9]+|N[2-7][A-Z]?"
_DOTTED = r"[vVrR][0-9]+\.[0-9.]+|[A-Z][0-9]?\.[0-9A-Z]{1,3}"
_ABBREVIATIONS = r"P2P|C2C|D2D|E[2-5]M[1-3]"
_FILES = r".*\.(?:com|org|html?|md|pdf|png|py|go|txt)"
_NO_MODEL = re.compile("|".join((_DATES_AND_LEVELS, _LANES_AND_NODES, _DOTTED, _ABBREVIATIONS, _FILES)))
YEAR = re.compile(r"20[1-3][0-9]")
_GENERATION = re.compile(r"Gen[0-9]{2}\b")
_CODE_TAIL = re.compile(r"[A-Z1-9][A-Z0-9]{0,5}|Quad|Dual")
MOST_WORDS = 6
NOUNS = ("system_noun", "chip_noun", "family_noun", "architecture_noun", "other_noun")
_IS_A = re.compile(r" is (?:an?|the|our) (?P<words>(?:(?!of |for |in |with |that |on )[\w-]+,? ){0,5}[\w-]+)")
_COUNT = re.compile(r"(?i)[0-9]{1,4}x?|two|four|eight|sixteen|x")
_SHORT_MODEL = re.compile(
    r"(?:[LQH][1-4]|X(?:8|16|64))\b(?! ?(?:20[0-9]{2}|['’][0-9]|[Cc]ache|/|and L|data|inst))"
)


class Word(NamedTuple):
    start: int
    end: int
    text: str
    shape: Shape


@dataclass(frozen=True, slots=True)
class Run:
    words: tuple[Word, ...]
    vendor: str | None
    noun: str | None
    """The kind of noun that follows: `chip_noun`, `system_noun`, `family_noun` or `other_noun`."""
    noun_text: str
    counted: bool
    """A count stands before it: "72 X"."""
    definite: bool
    """ "The" stands before it."""
    acts: bool
    """A verb of having follows: "X delivers"."""

    @property
    def has_model(self) -> bool:
        return is_numbered(self.words)


def name_key(name: str) -> str:
    """The same for "Kite 3", "KITE-3" and "Kite3"."""
    return "".join(re.findall(r"[^\W_]|\+", name)).lower()


class NameFinder:
    def __init__(self, lexicon: Lexicon, lower_case: frozenset[str]) -> None:
        """`lower_case` holds the words that the document also writes without a capital: no names."""
        self.lexicon = lexicon
        self._lower_case = lower_case
        self._shapes: dict[str, Shape] = {}

    def shape(self, word: str) -> Shape:
        if word not in self._shapes:
            self._shapes[word] = self._shape(word)
        return self._shapes[word]

    def _shape(self, word: str) -> Shape:
        lexicon = self.lexicon
        meanings = lexicon.meanings(word)
        letters = _LETTERS.match(word)
        stem = letters[0] if letters else ""
        if any(kind in ("vendor", "brand") for kind, _ in meanings):
            return "vendor"
        if lexicon.is_cue(word, "system_prefix"):
            return "prefix"
        if lexicon.is_cue(stem, "variant") and len(word) - len(stem) <= 1 and word[0].isupper():
            return "variant"
        if _VERSION.fullmatch(word):
            is_other = (
                YEAR.fullmatch(word)
                or word[0] == "0"
                or (word[0].isdigit() and word.endswith(("th", "nd", "rd", "st", "nm", "x", "U")))
            )
            return "other" if is_other else "version"
        is_technology = lexicon.is_cue(stem, "technology") and not re.fullmatch(
            r"[A-Z]{2}[0-9]{3,4}[A-Za-z]?", word
        )
        if meanings or is_technology or _NO_MODEL.fullmatch(word):
            return "other"
        if _MODEL.fullmatch(word):
            # "Memory432" is text that ran together and "CU35" a diagram's label; "Pod16" is a name.
            is_part = any(kind == "part" and value != "accelerator" for kind, value in lexicon.meanings(stem))
            runs_on = (is_part and stem.isupper() and len(word) - len(stem) < 3) or (
                len(stem) > 3 and (lexicon.is_ordinary(stem) or lexicon.meanings(stem))
            )
            return "other" if runs_on and "_" not in word else "model"
        return "word" if self._is_unusual(word) else "other"

    def _is_unusual(self, word: str) -> bool:
        if not word[:1].isupper() or not word.isalpha() or len(word) < 3 or self.lexicon.units.at(word, 0):
            return False
        is_technology = word.endswith(("Link", "Links", "Core", "Cores", "Fabric", "Net"))
        return not (is_technology or word.lower() in self._lower_case or self.lexicon.is_ordinary(word))

    def words(self, text: str) -> list[Word]:
        words = []
        for match in WORD.finditer(text):
            shape = self.shape(match[0]) if len(match[0]) < 60 else "other"
            if shape == "version" and self._is_figure(text, match):
                shape = "other"
            words.append(Word(match.start(), match.end(), match[0], shape))
        return words

    def _is_figure(self, text: str, match: re.Match[str]) -> bool:
        """The 80 of "Kite 80 GB" and the 8 of "Kite 8-GPU" are no versions."""
        digits = re.match(r"[0-9]+", match[0])
        if not digits:
            return False
        rest = match.start() + digits.end()
        if re.match(r"[,.][0-9]|%|\s?[x×](?![A-Za-z])|-[A-Za-z]{3}", text[rest : rest + 4]):
            return True
        unit = self.lexicon.units.at(text, rest + (text[rest : rest + 1] == " "))
        return unit is not None and text[rest : unit.end] not in ("B", "T")

    def runs(self, text: str, prominent: bool = False) -> list[Run]:
        """In a `prominent` place (a title, a header) even an ordinary word with a number is a name."""
        words = self.words(text)
        runs, index = [], 0
        while index < len(words):
            end = index
            if self._opens_name(text, words, index, prominent):
                end = self._run_end(text, words, index)
                runs.append(self._run(text, words, index, end))
            index = max(end, index + 1)
        return runs

    def _opens_name(self, text: str, words: list[Word], index: int, prominent: bool) -> bool:
        head = words[index]
        before = _neighbour(text, words, index, -1)
        # A word right after a model number describes that model.
        if before and (self._is_host_line(before) or (before.shape == "model" and head.shape == "word")):
            return False
        if head.shape in ("word", "model"):
            return True
        number = _neighbour(text, words, index, +1)
        if number and head.shape == "prefix":
            return number.shape in ("word", "model")
        if not number or number.shape not in ("version", "model") or not head.text.isalpha():
            return False
        return not self.lexicon.is_cue(head.text, "technology") and self._is_numbered_name(
            text, head, number, prominent
        )

    def _is_host_line(self, word: Word) -> bool:
        """What follows the name of a line of host processors is its code name, not a product of ours."""
        return {("cue", "technology"), ("part", "cpu")} <= self.lexicon.meanings(word.text)

    def _is_numbered_name(self, text: str, head: Word, number: Word, prominent: bool) -> bool:
        """Whether a number makes a name of a word that is none by itself."""
        meanings, is_hyphenated = self.lexicon.meanings(head.text), text[head.end] == "-"
        is_long = number.shape == "version" and len(number.text) > 2 and number.text[0].isdigit()
        if head.text.islower():  # "the inf-8 instance"
            return is_hyphenated and not meanings and self.noun_after(text, number.end)[0] == "system_noun"
        if ("part", "accelerator") in meanings:  # "NPU v5", "IPU-M2000"
            return head.text.isupper() and (
                number.text[0] == "v" or (is_hyphenated and number.shape == "model")
            )
        if head.shape == "variant" or head.text == "AI":  # "Max 1770"
            return is_long
        if meanings or head.shape != "other":
            return False
        if len(head.text) == 2 and head.text.isupper():  # "HL-425L", "RX 9170"
            return is_hyphenated or not (
                self.lexicon.units.at(head.text, 0) or self.lexicon.is_ordinary(head.text)
            )
        return prominent and is_long and not head.text.isupper()

    def _run_end(self, text: str, words: list[Word], first: int) -> int:
        end = first + 1
        while end < first + MOST_WORDS and (word := _neighbour(text, words, end - 1, +1)):
            if not self._continues(text, words[end - 1], word, end == first + 1):
                break
            end += 1
        return end

    def _continues(self, text: str, last: Word, word: Word, is_second: bool) -> bool:
        lexicon, is_hyphenated = self.lexicon, text[last.end] == "-"
        if lexicon.is_cue(word.text, "chip_noun"):
            return False
        if is_hyphenated and _CODE_TAIL.fullmatch(word.text) and not lexicon.meanings(word.text):
            return not lexicon.units.at(word.text.lstrip("0123456789"), 0)
        if word.shape == "other":
            # After a name, "L1" and "H2" are its model, not a cache or half a year.
            pattern = _SHORT_MODEL if last.shape == "word" else _GENERATION if last.shape == "model" else None
            return bool(pattern and pattern.match(text, word.start))
        if last.shape in ("model", "version") or (last.shape == "variant" and not is_second):
            return word.shape in ("model", "variant") or (
                word.shape == "version" and not re.fullmatch("[0-9]{1,2}", word.text)
            )
        return word.shape not in ("vendor", "prefix")

    def _run(self, text: str, words: list[Word], first: int, end: int) -> Run:
        vendor, lead = None, first
        while (maker := _neighbour(text, words, lead, -1)) and maker.shape == "vendor":
            lead -= 1
            vendor = next(
                name for kind, name in self.lexicon.meanings(maker.text) if kind in ("vendor", "brand")
            )
        before, after = _neighbour(text, words, lead, -1), _neighbour(text, words, end - 1, +1)
        own = (
            words[first],
            *(w._replace(shape="model") if w.shape == "other" else w for w in words[first + 1 : end]),
        )
        noun, noun_text = self.noun_after(text, own[-1].end)
        verb = after.text if after and after.text.islower() else ""
        return Run(
            words=own,
            vendor=vendor,
            noun=noun or self._predicate(text, own[-1].end),
            noun_text=noun_text,
            counted=before is not None and _is_count(text, words, lead - 1),
            definite=before is not None and before.text.lower() in ("the", "each"),
            acts=self.lexicon.is_cue(verb, "has") or (verb == "is" and is_numbered(own)),
        )

    def noun_after(self, text: str, end: int) -> tuple[str | None, str]:
        """The kind of noun that follows a name, and its words."""
        rest = text[end : end + 40].lstrip('”"')
        terms = self.lexicon.terms(rest) if rest[:1] in (" ", "-", "\n") else []
        if not terms or terms[0].start != 1 or re.match(r"\w|-(?:scale|level)", rest[terms[0].end :]):
            return None, ""
        if (
            len(terms) > 1
            and terms[0].is_cue("family_noun")
            and terms[1].is_cue("machine_noun")
            and terms[1].start == terms[0].end + 1
        ):
            return "system_noun", rest[terms[1].start : terms[1].end]  # "The K8 series virtual machine"
        kind = next((kind for kind in NOUNS if terms[0].is_cue(kind)), None)
        # In "Kite system architecture" and "Kite GPU memory" the first noun only describes the second.
        is_adjective = (
            len(terms) > 1
            and terms[1].start == terms[0].end + 1
            and terms[1].is_cue("architecture_noun", "requirement")
        )
        return (
            (None, "")
            if not kind or (is_adjective and kind == "system_noun")
            else (kind, rest[1 : terms[0].end])
        )

    def _predicate(self, text: str, end: int) -> str | None:
        """ "Kite is a liquid-cooled workstation": `is system` or `chip_noun`."""
        match = _IS_A.match(text, end)
        words = match["words"].replace(",", "").split() if match else []
        ends = next(
            (i for i, word in enumerate(words) if word in ("of", "for", "in", "with", "that", "on")),
            len(words),
        )
        nouns = [word for word in words[:ends] if self.lexicon.is_cue(word, "system_noun", "chip_noun")]
        if not nouns:
            return None
        return "is system" if self.lexicon.is_cue(nouns[-1], "system_noun") else "chip_noun"


def _neighbour(text: str, words: list[Word], index: int, side: int) -> Word | None:
    """The word right before or after another, unless punctuation parts them."""
    left = min(index, index + side)
    return (
        words[index + side]
        if 0 <= left < len(words) - 1 and adjoin(text, words[left], words[left + 1])
        else None
    )


def adjoin(text: str, left: Word, right: Word) -> bool:
    between = text[left.end : right.start]
    # A name may wrap in its cell, but a number that opens a line is a figure.
    return between in ("", " ", "-", "‑", " “", ' "') or (between == "\n" and not right.text[0].isdigit())


def _is_count(text: str, words: list[Word], index: int) -> bool:
    """Not a year, and not the number of a section: "Part 15"."""
    word, before = words[index].text, _neighbour(text, words, index, -1)
    is_label = word.isdigit() and before is not None and before.text.istitle()
    return bool(_COUNT.fullmatch(word)) and not (YEAR.fullmatch(word) or is_label)


def is_numbered(words: Iterable[Word]) -> bool:
    return any(word.shape in ("model", "version") for word in words)
