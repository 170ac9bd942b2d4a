"""Units as people write them, to units as claims spell them."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...facts.vocabulary import DECIMAL_PREFIXES, Vocabulary

_PREFIX_WORDS = dict(
    zip(DECIMAL_PREFIXES, ["kilo", "mega", "giga", "tera", "peta", "exa", "zetta"], strict=True)
)
_PREFIX_WORD = "|".join(_PREFIX_WORDS.values())
_PER = r"\s?[/⁄∕\\]\s?|[\s_-](?:per|pro|par|por)[\s_-]|\s(?:a|each|every)\s(?=second(?![\w-]))|_|\sp/"
_SECOND = r"(?:se[ck][ou]nd[eos]?|secs?|sek|s)(?![a-z])|[秒с]"
_INVERSE = r"(?:[\^ ]?[-−–⁻][1¹](?![0-9])|\^[({][-−–]1[)}])"
_PER_SECOND = rf"(?:(?:{_PER})(?:{_SECOND})|\s(?:\(per second\)|ps\b)|[\s·×⋅.*]s(?:ec|econd)?{_INVERSE})"
_UNIT = re.compile(
    rf"(?P<name>%|(?i:(?:{_PREFIX_WORD})[ -])?[A-Za-z]{{1,24}}(?![A-Za-z]))(?P<rate>(?i:{_PER_SECOND}))?"
)
_SPELLED_OUT = re.compile(
    rf"(?P<size>billion|trillion|quadrillion|quintillion|{_PREFIX_WORD})[ -]?(?P<float>floating[ -]point )?"
    rf"operations{_PER_SECOND}",
    re.IGNORECASE,
)
_SIZE_PREFIXES = {"billion": "G", "trillion": "T", "quadrillion": "P", "quintillion": "E"} | {
    word: letter for letter, word in _PREFIX_WORDS.items()
}
_REMEMBERED = 4096
_WORD_START = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]|(?<=[a-z]{3})[A-Z]|(?<=(?:16|32|64))[TGP](?=(?i:flop))")
_PRECISION = re.compile(r"(?<=(?i:ops))(?:16|32|64)(?![0-9])|(?![0-9])")
_AFTER_DIGITS = re.compile(r"(?<![A-Za-z0-9])[0-9.,]+[ -]?\Z")


class WrittenUnit(NamedTuple):
    name: str
    end: int
    doubt: str | None = None
    """What the context must confirm: `memory` for "gb/s", `network` for "800G", `bits` for "tbps"."""


class UnitSpellings:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._cased: dict[str, str] = {}
        self._caseless: dict[str, str] = {}
        for base, unit in vocabulary.units.items():
            forms = {name.removesuffix(base): name for name in vocabulary.unit_table if _is_form(name, base)}
            for prefix, name in (forms if unit.prefixes != "none" else {"": base}).items():
                for letter in {prefix, prefix.upper(), prefix.lower() if prefix == "K" else prefix}:
                    spellings = (base, *unit.spellings) if base not in ("", "x") else ()
                    self._cased |= {letter + spelling: name for spelling in spellings}
                for lead in {prefix.lower(), _PREFIX_WORDS.get(prefix.upper(), prefix.lower())}:
                    self._caseless |= {squeeze(lead + word): name for word in unit.words}
        self._cased |= {f"{prefix}F": f"{prefix}FLOPS" for prefix in "TPE"}
        self._cased |= {f"{prefix}F/s": f"{prefix}FLOPS" for prefix in "TPE"}
        for word in ("top", "pop", "mop", "eop", "flop"):
            self._caseless.pop(word, None)
        self.in_label = lru_cache(maxsize=_REMEMBERED)(self._in_label)

    def at(self, text: str, start: int) -> WrittenUnit | None:
        """The unit that begins at `start`."""
        if spelled := _SPELLED_OUT.match(text, start):
            base = "FLOPS" if spelled["float"] else "OPS"
            return WrittenUnit(_SIZE_PREFIXES[spelled["size"].lower()] + base, spelled.end())
        match = _UNIT.match(text, start)
        if not match:
            return None
        written = match["name"] + ("/s" if match["rate"] else "")
        if name := self._cased.get(written) or self._caseless.get(squeeze(written)):
            return WrittenUnit(name, match.end())
        return self._doubtful(written, match.end())

    def _doubtful(self, written: str, end: int) -> WrittenUnit | None:
        """Forms whose letter case no longer parts bits from bytes, and line rates without their "/s"."""
        if written in ("G", "Gb", "Gbit", "Tb", "T", "GBE", "gbe", "Gbe", "GE"):
            return WrittenUnit(f"{written[0].upper()}b/s", end, "network")
        if written.islower() and written.endswith("bps") and (name := self._cased.get(written.capitalize())):
            return WrittenUnit(name, end, "bits")
        as_bytes = written.upper().replace("/S", "/s").replace("PS", "/s").replace("IB", "iB")
        if len(written) > 1 and (written.islower() or written.isupper()) and as_bytes in self._cased:
            name = self._cased[as_bytes]
            return WrittenUnit(name, end, "memory") if "B" in name else None
        return None

    def _in_label(self, text: str) -> tuple[tuple[int, WrittenUnit], ...]:
        """The units that a row label or a header gives for the bare numbers under it, with their starts."""
        found: list[tuple[int, WrittenUnit]] = []
        for start in (word.start() for word in _WORD_START.finditer(text)):
            unit = None if found and start < found[-1][1].end else self.at(text, start)
            if not unit or unit.doubt == "network" or not _PRECISION.match(text, unit.end):
                continue
            # In "FP16 TFLOPS" the digits before the unit belong to a word; in "80 GB" they make a figure.
            is_figures = _AFTER_DIGITS.search(text, max(0, start - 12), start)
            # A lone letter is a unit only in brackets or after a comma: "Power (W)", not "Model B".
            is_clear = unit.end - start > 1 or text[:start].rstrip().endswith(
                ("(", "[", ",", " in", "/", "_")
            )
            is_clear = is_clear or (text[start - 1 : start].islower() and text[start:] == "W")
            if is_clear and not is_figures:
                found.append((start, unit))
        return tuple(found)


def squeeze(word: str) -> str:
    return word.lower().replace(" ", "").replace("-", "")


def _is_form(name: str, base: str) -> bool:
    return (
        bool(base)
        and name.endswith(base)
        and bool(re.fullmatch(r"(?:[kKMGTPEZ]i?)?", name.removesuffix(base)))
    )
