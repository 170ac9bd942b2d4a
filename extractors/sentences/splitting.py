"""Text to sentences."""

import re
from functools import lru_cache

_ABBREVIATIONS = (
    "vs",
    "e.g",
    "i.e",
    "approx",
    "est",
    "no",
    "fig",
    "inc",
    "max",
    "min",
    "ca",
    "cf",
    "incl",
    "rev",
)
_END = re.compile(r"(?<=[.!?])[\"'”’)]?\s+(?=[^a-z\s])|\n+")


@lru_cache(maxsize=4096)
def sentences(text: str, lines: bool = True) -> tuple[tuple[int, int], ...]:
    """The start and end of each sentence. With `lines`, a line break ends one too."""
    spans, start = [], 0
    for match in _END.finditer(text):
        if match[0].startswith("\n") and text[match.start() - 1 : match.start()] not in ".!?":
            if not lines:
                continue
        elif (
            text[max(0, match.start() - 9) : match.start() - 1].lower().split(" ")[-1].lstrip("(")
            in _ABBREVIATIONS
        ):
            continue
        spans.append((start, match.start()))
        start = match.end()
    return *spans, (start, len(text))
