"""Divides a sentence or a cell among its figures: which words are each figure's own."""

import itertools
import re
from dataclasses import dataclass, replace

from ..lexicon import Lexicon, Term
from .context import Layer, strange_words
from .figures import Found
from .passage import Passage, covers, within

REACH = 160
"""No figure owns words further away than this many characters."""

_PUNCTUATION = re.compile(r"[,;|=+•—–→]|\s[-/]\s|\.\s|[()]|:\s|/")
_ASIDE = re.compile(r"\([^()]{0,80}\)")
_NOUN_PHRASE = re.compile(
    r"\s?(?:of\s)?(?:(?!(?:in|on|for|to|from|across|within|is|are|per|of)\b)[\w-]+\s?){0,4}"
)
LOOK_AROUND = 4
"""How many figures away a figure may find the words that it lacks."""
_CARRIES_FORWARD = frozenset(
    {
        "",
        "\n",
        "|",
        ",",
        ";",
        "(",
        "/",
        "=",
        "at",
        "with",
        "and",
        "or",
        "but",
        "giving",
        "delivering",
        "providing",
        "offering",
        "for a total of",
    }
    | {
        "versus",
        "vs",
        "against",
        "compared to",
        "compared with",
        "up from",
        "than",
        "twice the",
        "double the",
        "times the",
    }
)
_CARRIES_BACK = frozenset({"", ",", "/", "and", "or", "versus", "vs", "to"})
_INTRODUCES = (":", "(", "at", "=", "-", "–", "—", "delivering", "providing", "offering")
_NEW_LINE = re.compile(r"(?<!:)\n(?!\()")


@dataclass(frozen=True, slots=True)
class Phrase:
    found: Found
    start: int
    end: int
    joint: str
    """What links it to the figure before: "at", "|", "("."""
    own: Layer


def phrases_of(
    passage: Passage, figures: list[Found], start: int, end: int, lexicon: Lexicon, in_cell: bool
) -> list[Phrase]:
    if not figures:
        return []
    lead = _breaks(passage, max(start, figures[0].number.start - REACH), figures[0].number.start)
    starts = [
        start
        if in_cell and figures[0].number.start - start < 40
        else _opening(passage, lead, max(start, figures[0].number.start - REACH), figures[0].number.start)
    ]
    ends, joints = [], [""]
    # A sentence may end on a figure and still put each one's words after it.
    is_sentence = not in_cell and passage.text[end - 1] == "."
    labels_first = not is_sentence and _labels_first(passage, figures, start, end)
    for left, right in itertools.pairwise(figures):
        stop, resume, joint = _divide(passage, left, right, labels_first)
        ends.append(stop)
        starts.append(resume)
        joints.append(joint)
    last = figures[-1].end
    limit = min(end, last + REACH)
    ends.append(_closing(passage, _breaks(passage, last, limit), limit))
    return [
        Phrase(found, begin, stop, joint, _own_layer(passage, found, begin, stop, lexicon))
        for found, begin, stop, joint in zip(figures, starts, ends, joints, strict=True)
    ]


def _breaks(passage: Passage, start: int, end: int) -> list[tuple[int, int]]:
    """Punctuation and joining words. A remark in brackets stays whole, and so does "FP16/BF16"."""
    text = passage.text
    asides = [match.span() for match in _ASIDE.finditer(text, start, end)]
    found = [
        match.span()
        for match in _PUNCTUATION.finditer(text, start, end)
        if not covers(passage.terms, match.start())
        and not (match[0].strip() == "/" and _joins_words(passage, match, start, end))
    ]
    found += [(t.start, t.end) for t in within(passage.terms, start, end) if t.is_cue("joint", "against")]
    found = [span for span in found if not _lists_formats(passage, *span)]
    return sorted(span for span in found if not any(begin <= span[0] < stop for begin, stop in asides))


def _joins_words(passage: Passage, match: re.Match[str], start: int, end: int) -> bool:
    """The slash of "TB/s/GPU" and "read/write"."""
    following = covers(passage.terms, match.end())
    return bool(following and following.values("per")) or (
        match[0] == "/" and start < match.start() and match.end() < end
    )


def _is_format(term: Term | None) -> bool:
    return bool(term and term.values("format"))


def _only_qualifies(passage: Passage, start: int, end: int) -> bool:
    """ ", bidirectional" and "with sparsity" still belong to the figure before them."""
    terms = within(passage.terms, start, end)
    rest = passage.text[start:end]
    for term in reversed(terms):
        rest = rest[: term.start - start] + rest[term.end - start :]
    kinds = {kind for term in terms for kind, _ in term.meanings}
    useful = kinds & {"sparsity", "direction", "per", "format", "engine", "mode"} or any(
        t.is_cue("each", "estimated", "measured", "total") for t in terms
    )
    return bool(useful) and not re.search(r"\w{2}", rest) and not any(t.is_cue("against") for t in terms)


def _closing(passage: Passage, breaks: list[tuple[int, int]], limit: int, open_ended: bool = True) -> int:
    for index, (begin, stop) in enumerate(breaks):
        following = breaks[index + 1][0] if index + 1 < len(breaks) else limit
        is_last = index + 1 == len(breaks)
        if (is_last and not open_ended) or not _only_qualifies(passage, stop, following):
            return begin
    return limit


def _opening(passage: Passage, breaks: list[tuple[int, int]], start: int, figure: int) -> int:
    """A label before a colon, a bracket or "at" belongs to the figure after it."""
    for begin, stop in reversed(breaks):
        touches = len(passage.text[stop:figure].split()) <= 2
        if not (touches and passage.text[begin:stop].strip().lower() in _INTRODUCES):
            return stop
    return start


def _labels_first(passage: Passage, figures: list[Found], start: int, end: int) -> bool:
    """ "Links 600 GB/s Host 64 GB/s", as against "600 GB/s links 64 GB/s host"."""
    before = [t for t in within(passage.terms, start, figures[0].number.start) if not t.is_cue("plain")]
    return bool(before) and not passage.text[figures[-1].end : end].strip(" .")


def _divide(passage: Passage, left: Found, right: Found, labels_first: bool) -> tuple[int, int, str]:
    text, start, end = passage.text, left.end, right.number.start
    if start >= end:
        return start, end, ""
    if end - start > 2 * REACH:
        return (
            _closing(passage, _breaks(passage, start, start + REACH), start + REACH),
            _opening(passage, _breaks(passage, end - REACH, end), end - REACH, end),
            ";",
        )
    breaks = _breaks(passage, start, end)
    if left.kind == "OPS" and right.kind == "Hz" and text[start:end].startswith(" ("):
        return end, end, "("  # "188 TFLOPS (FP16 at 900 MHz)": the bracket describes the rate.
    # A line that opens with a bracket, or follows a colon, continues the one above.
    lines = [match.start() for match in _NEW_LINE.finditer(text, start, end)]
    has_label = text[start:end].rstrip().endswith(":")
    real = [span for span in breaks if text[span[0]] != ":"]
    if lines and (not real or has_label):
        cut = lines[0] if has_label and labels_first else lines[-1]
        return cut, cut + 1, "\n"
    if not real:
        if labels_first or has_label:
            return start, start, ""
        # "280 TFLOPS of FP16 within a power of 185 W": the words after the noun may be the next figure's.
        noun = _NOUN_PHRASE.match(text, start, end)
        return end, noun.end() if noun and left.kind != right.kind else end, ""
    stop = _closing(passage, real, end, open_ended=False)
    later = [span for span in breaks if span[0] >= stop]
    resume = later[0][1] if len(later) == 1 else _opening(passage, later[1:], later[0][1], end)
    joint = text[slice(*real[-1])].strip().lower()
    if labels_first and joint == "(" and stop == real[-1][0] and stop > start + 1:
        return start, start, ""
    return stop, resume, joint


def _own_layer(passage: Passage, found: Found, start: int, end: int, lexicon: Lexicon) -> Layer:
    number = found.number
    after = within(passage.terms, number.start, end)
    before = within(passage.terms, start, number.start)
    noun = _NOUN_PHRASE.match(passage.text, found.end, max(end, found.end))
    strange = bool(noun and strange_words(passage, found.end, noun.end(), lexicon))
    return Layer("own", (*after, *reversed(before)), strange=strange, text=passage.text[start:end])


def neighbours(phrases: list[Phrase], index: int) -> list[Layer]:
    """The words of the figures beside it: "288 GB of HBM at 8 TB/s", "192 or 256 GB of HBM"."""
    kind = phrases[index].found.kind
    layers = []
    for ahead in range(index + 1, min(len(phrases), index + 1 + LOOK_AROUND)):
        earlier, later = phrases[ahead - 1], phrases[ahead]
        is_bare = earlier.found.borrowed or later.found.number.start - earlier.found.end <= len(" versus ")
        if not (is_bare and later.found.kind == kind and later.joint in _CARRIES_BACK):
            break
        layers.append(replace(later.own, role="neighbour", strange=False, alike=True))
    for back in range(index, max(0, index - LOOK_AROUND), -1):
        if phrases[back].joint not in _CARRIES_FORWARD:
            break
        earlier = phrases[back - 1]
        layers.append(replace(earlier.own, role="neighbour", strange=False, alike=earlier.found.kind == kind))
    return layers


def _lists_formats(passage: Passage, start: int, end: int) -> bool:
    """The comma of "(FP16, BF16)" parts no figures, unless a figure follows the second: "FP16, BF16: 900"."""
    before = covers(passage.terms, start - 1) or covers(passage.terms, start - 2)
    after = covers(passage.terms, end) or covers(passage.terms, end + 1)
    if not (after and _is_format(before) and _is_format(after)) or passage.text[start] in ";|":
        return False
    return not re.match(r":? (?:at )?[0-9]", passage.text[after.end : after.end + 6])
