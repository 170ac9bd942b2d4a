"""Words to runs that have the shape of a product's name: where one opens, and how far it goes."""

import re
from collections.abc import Iterator, Sequence

from .shapes import YEAR, Shapes, Word

MOST_WORDS = 6

_SMALL_COUNT = "two|three|four|five|six|seven|eight|ten|twelve|sixteen|dual|quad"
COUNT_BEFORE = re.compile(
    rf"(?i)(?<![\w.])(?:[0-9][0-9,]{{0,6}}|{_SMALL_COUNT})(?: ?[x×*]\]? ?| )"
    r"(?:\(\w+\) |GPUs? |pieces of )?(?:[a-z]+-[a-z]+ )?\Z"
)
COUNT_AFTER = re.compile(r"(?: \([^()]{1,16}\))? ?[x×*] ?[0-9]{1,2}(?![\w.])")
SHORT_MODEL = re.compile(
    r"(?:[LQH][1-4]|X(?:[1248]|16|64))\b(?! ?(?:20[0-9]{2}|['’][0-9]|[Cc]ache|/|and L|data))"
)

_NODE = re.compile("N[2-7]")
"""Alone, it is a process node."""
_JOINTS = ("", " ", "-", "‑", " “", ' "')
_GOES_ON = re.compile(r"[,.][0-9]|%|\s?[x×](?![A-Za-z])|-[A-Za-z]{3}")
_CODE_TAIL = re.compile(r"[A-Z0-9][A-Za-z0-9]{0,7}|[a-z]+[0-9][\w.]*|[0-9]+[a-z]{1,2}[0-9]\w*")
_CODE = re.compile(
    r"[a-z]+[0-9]\w*(?:-[a-z]+)*-[0-9]\w*|[A-Z]{2,}-[0-9]{3}\w*(?:-[A-Z0-9]+)+"
    r"|[A-Z]{2,}-[0-9]{3,4}(?![GT]B|W\b)[A-Z]{2}\b"
)
"""An instance type or an order code, whose hyphens join words of any shape."""
_GENERATION = re.compile(r" ?(?:Gen ?)?[3-7](?![0-9]| ?G)")
_EDITION = re.compile(r"(?: [A-Z][\w-]+){1,3}? Edition\b|-Q\b")
_LONE_NUMBER = re.compile(r"[0-9]{3,4}(?:[A-Z]{0,3}|s)")
_ARTICLE = re.compile(r"(?i)\b(?:the|an?|my)(?: (?:stock|used|desktop|new|old|single))? \Z")
_STANDS_ALONE = re.compile(
    r"['’]s|[,.;:)](?![0-9])|\Z| (?:is|has|was|and|or|with|at|in|for|which|[a-z]+s (?:an? |the |[0-9]))"
)


class Runs:
    def __init__(self, text: str, shapes: Shapes, prominent: bool) -> None:
        self.text, self.words, self.lexicon = text, shapes.words(text), shapes.lexicon
        self._shapes, self._prominent = shapes, prominent

    def found(self) -> Iterator[tuple[int, int]]:
        """The index of each run's first word, and the one past its last."""
        end = 0
        for index, word in enumerate(self.words):
            if index >= end and not (word.shape == "other" and word.text.islower()) and self._opens(index):
                end = self._end(index)
                yield index, end

    def beside(self, index: int, side: int) -> Word | None:
        """The word right before or after another, unless punctuation parts them."""
        left = min(index, index + side)
        if not 0 <= left < len(self.words) - 1:
            return None
        between = self.text[self.words[left].end : self.words[left + 1].start]
        # A name may wrap in its cell, but a number that opens a line is a figure.
        wraps = between == "\n" and self.words[left + 1].shape != "number"
        return self.words[index + side] if between in _JOINTS or wraps else None

    def possessor(self, index: int) -> Word | None:
        """The maker in "Oakmere's Kite"."""
        maker = self.words[index - 2] if index > 1 and self.words[index - 2].shape == "maker" else None
        return maker if maker and self.text[maker.end : self.words[index].start] in ("'s ", "’s ") else None

    def _opens(self, index: int) -> bool:
        head, before, after = self.words[index], self.beside(index, -1), self.beside(index, +1)
        if head.shape in ("model", "host"):
            return True
        if head.shape in ("capital", "other") and self._opens_listed_name(index):
            return True
        if head.shape == "proper":
            return not self._describes_model(index) and not self._only_opens_sentence(head, after)
        if head.shape == "prefix":
            return after is not None and after.shape in ("proper", "model", "number", "capital")
        if before and before.shape == "maker" and self._follows_maker(head, after):
            return True
        if self.possessor(index) and self._is_kind_of_chip(head, after):
            return True
        if head.shape == "number":
            return self._is_lone_number(head, before, after)
        if SHORT_MODEL.match(self.text, head.start):
            return head.text in self._shapes.short_models
        return after is not None and self._takes_number(head, after)

    def _opens_listed_name(self, index: int) -> bool:
        """A name in the catalogue may open with an ordinary word: "Project Swift"."""
        if self.words[index].text not in self._shapes.openings:
            return False
        start, rest = self.words[index].start, self.words[index + 1 : index + MOST_WORDS]
        return any(self.text[start : word.end] in self._shapes.catalogue for word in rest)

    def _describes_model(self, index: int) -> bool:
        """The unusual words right after a model number are no name of their own."""
        while (before := self.beside(index, -1)) and before.shape == "proper":
            index -= 1
        return before is not None and before.shape == "model"

    def _only_opens_sentence(self, head: Word, after: Word | None) -> bool:
        """The first word of "Altogether Kite has", where the document has Kite without it."""
        uses = self._shapes.uses
        return after is not None and after.shape == "proper" and uses[head.text] == 1 and uses[after.text] > 2

    def _follows_maker(self, head: Word, after: Word | None) -> bool:
        if head.shape == "number":
            return len(head.text) > 2 and self._is_version(head) and not YEAR.fullmatch(head.text)
        if head.shape in ("capital", "variant") and after and after.shape in ("model", "number"):
            return self._is_version(after)
        return SHORT_MODEL.match(self.text, head.start) is not None or self._is_kind_of_chip(head, after)

    def _is_kind_of_chip(self, head: Word, after: Word | None) -> bool:
        """A maker's own kind of chip, such as its "NPU", may have no other name."""
        is_noun = head.text.isupper() and head.text != "GPU" and self.lexicon.is_cue(head.text, "chip_noun")
        return is_noun and (after is None or self.lexicon.is_cue(after.text, "has"))

    def _is_lone_number(self, head: Word, before: Word | None, after: Word | None) -> bool:
        """ "910C", "v5e", "4060 Ti", and the 4090 of "six 4090 GPUs" and of "the 4090 has"."""
        if head.text[0] == "v":
            return head.text[-1].isalpha()
        if not self._is_version(head) or not _LONE_NUMBER.fullmatch(head.text):
            return False
        if before and self.lexicon.is_cue(before.text, "technology", "numbering"):
            return False
        digits = head.text.removesuffix("s")
        if not digits.isdigit():
            return head.text.lstrip("0123456789") not in tuple("BMKGTWV")
        if after and after.shape == "variant" and not self.lexicon.values(after.text, "metric", "weak"):
            return True
        lead = self.text[max(0, head.start - 16) : head.start]
        if COUNT_BEFORE.search(lead):
            return digits != head.text or (after is not None and self.lexicon.is_cue(after.text, "chip_noun"))
        is_alone = _ARTICLE.search(lead) and _STANDS_ALONE.match(self.text, head.end)
        return bool(is_alone) and len(head.text) == 4 and digits == head.text and not YEAR.fullmatch(digits)

    def _takes_number(self, head: Word, number: Word) -> bool:
        """Whether a number makes a name of a word that is none by itself."""
        if number.shape not in ("number", "model") or not self._is_version(number):
            return False
        is_hyphenated = self.text[head.end] == "-"
        is_long = number.shape == "number" and len(number.text) > 2 and not YEAR.fullmatch(number.text)
        if "accelerator" in self.lexicon.values(head.text, "part"):  # "NPU v5", "IPU-M2000"
            return head.text.isupper() and (
                number.text[0] == "v" or (is_hyphenated and number.shape == "model")
            )
        if head.shape == "variant" or head.text == "AI":  # "Max 1770"
            return is_long
        if head.shape != "capital":
            return False
        if len(head.text) == 2 and head.text.isupper():  # "HL-425L", "RX 9170"
            return is_hyphenated or not self.lexicon.is_ordinary(head.text)
        return is_long and (self._prominent or is_hyphenated)

    def _is_version(self, word: Word) -> bool:
        """The 80 of "Kite 80 GB" and the 8 of "Kite 8-GPU" are no versions."""
        digits = re.match(r"[0-9]+", word.text)
        if not digits:
            return True
        rest = word.start + digits.end()
        if _GOES_ON.match(self.text, rest):
            return len(digits[0]) > 2 and COUNT_AFTER.match(self.text, rest) is not None
        unit = self.lexicon.units.at(self.text, rest + (self.text[rest : rest + 1] == " "))
        return (
            unit is None
            or self.text[rest : unit.end] in ("B", "T")
            or self.text[unit.end : word.end].isalnum()
        )

    def _end(self, first: int) -> int:
        end, last = first + 1, min(first + MOST_WORDS, len(self.words))
        goes_on = self._goes_on_host if self.words[first].shape == "host" else self._goes_on
        while end < last and (word := self.beside(end - 1, +1)) and goes_on(self.words[first:end], word):
            end += 1
        if edition := _EDITION.match(self.text, self.words[end - 1].end):
            end += sum(word.end <= edition.end() for word in self.words[end : end + MOST_WORDS])
        start = self.words[first].start
        if code := _CODE.match(self.text, start):
            end = max(
                end, first + sum(word.end <= code.end() for word in self.words[first : first + MOST_WORDS])
            )
        spelt = {stop: self.text[start : self.words[stop - 1].end] for stop in range(end + 1, last + 1)}
        return max(
            [
                end,
                *(stop for stop, name in spelt.items() if name.replace("\n", " ") in self._shapes.catalogue),
            ]
        )

    def _goes_on_host(self, run: Sequence[Word], word: Word) -> bool:
        if word.shape == "number":
            return (len(word.text) > 2 and self._is_version(word)) or word.text[0] == "v"
        is_grade = word.text.istitle() and not self.lexicon.is_cue(word.text, "joint", "has")
        return word.shape in ("model", "host", "variant") or (
            is_grade and not word.text.startswith("Process")
        )

    def _goes_on(self, run: Sequence[Word], word: Word) -> bool:
        last, is_hyphenated = run[-1], self.text[run[-1].end] == "-"
        is_numbered = any(each.shape in ("model", "number") for each in run)
        if word.shape == "size":
            is_figure = " " in word.text and self.text.startswith(" of ", word.end)
            return (is_numbered or last.shape == "variant") and not is_figure
        if word.shape == "variant":
            return not _GENERATION.match(self.text, word.end)
        if word.shape == "number":
            return self._is_version(word) and (is_hyphenated or self._may_number(last, word, is_numbered))
        if word.shape == "proper":
            return not is_numbered or self._is_generation(run, word)
        if word.shape == "capital":
            is_letter = len(word.text) < 3 and word.text.isupper() and word.text not in ("A", "I", "AI")
            return last.shape == "prefix" or (
                is_letter and (is_hyphenated or last.shape == "proper" or not is_numbered)
            )
        if word.shape == "other" and is_hyphenated and _CODE_TAIL.fullmatch(word.text):
            return not self.lexicon.meanings(word.text) and self._is_version(word) and not word.text.isdigit()
        return word.shape == "model" or (
            last.shape == "proper"
            and bool(SHORT_MODEL.match(self.text, word.start) or _NODE.fullmatch(word.text))
        )

    def _is_generation(self, run: Sequence[Word], word: Word) -> bool:
        """Where only a number names a model, its architecture is a part of the name: "Kite 6000 Lark"."""
        is_plain_number = any(each.text.isdigit() and len(each.text) > 3 for each in run)
        return (is_plain_number and word.text in self._shapes.catalogue) or (
            len(run) == 1 and len(run[0].text) == 2
        )

    def _may_number(self, last: Word, word: Word, is_numbered: bool) -> bool:
        if word.text[0] in "vV" or self.lexicon.is_cue(last.text, "system_suffix"):
            return True
        if YEAR.fullmatch(word.text):
            return last.text.isupper() and len(last.text) == 3 and word.text[3] == "0"
        if is_numbered:
            return len(last.text) == 2 and len(word.text) > 2 and word.text[-1].isupper()  # "K9 290X"
        noun = self.lexicon.first(self.text[word.end : word.end + 40])
        is_count = noun is not None and set(noun.values("part")) - {"accelerator", "node", "cpu"}
        return not is_count or (len(word.text) == 1 and last.text.isupper())
