"""A document's text stays text: one function for each place where it could act."""

import re
from functools import lru_cache

# Control characters drive a terminal, direction overrides reorder what stands around them, and a
# lone surrogate (from a file name that is not UTF-8) cannot be encoded.
_CONTROLS = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"
_DIRECTION_OVERRIDES = r"\u202a-\u202e\u2066-\u2069"
_SURROGATES = r"\ud800-\udfff"
_ACTIVE = re.compile(f"[{_CONTROLS}{_DIRECTION_OVERRIDES}{_SURROGATES}]")
_BREAKS = re.compile("[\t\n\r\u2028\u2029]+")
_MARKUP = r"[\\`*\[\]|~$#@]|^[-+]"
_EMPHASIS = r"(?<![^\W_])_|_(?![^\W_])"
_BARE_LINK = r":(?=//)|(?<=www)\."
_MARKDOWN = re.compile(f"{_MARKUP}|{_EMPHASIS}|{_BARE_LINK}", re.IGNORECASE)
_CHAT = re.compile(r"[@<](?=[^\s\u200b])|\](?=[(\[:])")
_LINK_START = re.compile(r":(?=//)|\bwww(?=\.)", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
# Spreadsheets in many locales split at a semicolon, so a formula could also start after one.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]{0,20}[=+\-@＝＋－＠])")


def printable(text: str) -> str:
    """Text that a terminal can only print, with its tabs and line ends."""
    return _ACTIVE.sub("\ufffd", text)


def plain(text: str) -> str:
    """One line that a terminal can only print."""
    return text if text.isprintable() else printable(_BREAKS.sub(" ", text))


@lru_cache(maxsize=4096)
def markdown(text: str) -> str:
    """One line that makes no markup, link, mention or table cell."""
    return _MARKDOWN.sub(r"\\\g<0>", plain(text)).translate(_ENTITIES)


def spreadsheet(text: str) -> str:
    """A CSV cell that cannot become a formula. A leading apostrophe is how spreadsheets mark text."""
    text = plain(text).strip()
    return text if _NUMBER.fullmatch(text) else _FORMULA_START.sub(r"\1'", text)


def chat(text: str) -> str:
    """One line that mentions nobody and hides no link, in any chat's markup.

    A zero-width space parts each.
    """
    return _CHAT.sub("\\g<0>\u200b", plain(text))


def unlinked(text: str) -> str:
    """A chat makes no link of an address in this text."""
    return _LINK_START.sub("\\g<0>\u200b", text)
