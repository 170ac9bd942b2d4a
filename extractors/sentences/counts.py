"""What a bare number counts: "8 Kite GPUs", "four 24 GB stacks", "Kite × 4"."""

import re

from ..context import Count
from ..figures.numbers import Number
from ..lexicon import SYSTEM_NOUNS, Lexicon, Term
from ..products.mentions import Mention
from ..products.shapes import YEAR
from ..products.texts import BLANK, Named

REACH = 90
MOST_ADJECTIVES = 4

_STOP = re.compile(r"[,;:|=()\[\]/+·•]|\.(?!\w)|\s[-–—]\s|\n(?=[0-9])")
_STOP_CUES = ("joint", "owner", "determiner", "grammar", "against", "has", "per", "passing", "unlisted")
_PADDING = re.compile(
    r" \((?:[a-z]+|[0-9]+|per \w+)\)|\]|(?: ?(?:pieces|units|pcs\.?) of| of (?:the|our|these)(?: same)?)(?= )"
)
_OF_THEM = re.compile(r" of (?:them|these|those)(?=[.,;)]| [a-z])")
_NO_COUNT_BEFORE = re.compile(r"(?:[0-9][:/–-]|[#$€£]|\.\.)\Z")
_NO_COUNT_AFTER = re.compile(
    r"[:/][0-9]|[.)] [A-Z]| ?\.{3}"
    r"|[ -]?(?:[mnc]m|sqmm|wide|way|bit|inch|year|hour|high|hi|slot)(?![a-z])|(?<=[x×])[0-9]+[x×]"
)
_AFTER_NAME = re.compile(r"(?: \([^()]{1,16}\))? ?[x×*] ?|:| \((?:x ?)?")
_UNLIKE_CORES = re.compile(r"(?i)(?:fp64|int32|double[ -]precision|rt|tracing)\W+(?:cuda\W+)?\Z")
_ENDS_PHRASE = re.compile(
    rf"\s*(?:$|[^\w\s-])|\s+[a-z]+(?:ed|ing)\b|\s+[0-9({BLANK}]|\n| (?:cores|units|configuration)\b"
)
_ADJECTIVE = re.compile(r"(?:ed|er|al|ful|new|custom|full) *\Z")
_OWN_COUNT = re.compile(r"[0-9]-\Z|(?<![\w.])[0-9]+ \Z")
_LABEL = re.compile(r"(?i)(?:\A|[.;,(] ?)(?:(?:the )?number of |no\. of |# ?)?(?P<noun>[\w -]{2,30}s): \Z")


def count_at(named: Named, number: Number, lexicon: Lexicon) -> Count | None:
    if number.unit or not number.is_whole or number.power or number.value[0] == "0":
        return None
    if count := _after_name(named, number):
        return count
    if not _may_count(named.plain, number, lexicon):
        return None
    return _before_noun(named, number, lexicon) or _without_noun(named, number, lexicon)


def _may_count(text: str, number: Number, lexicon: Lexicon) -> bool:
    before = text[max(0, number.start - 16) : number.start]
    is_factor = re.search(r"(?:[0-9] ?|(?<!\S))x\Z|[0-9] x \Z", before)
    if is_factor or _NO_COUNT_BEFORE.search(before) or _NO_COUNT_AFTER.match(text, number.end):
        return False
    word = re.search(r"\b([A-Z][\w.]*) \Z", before)
    if (
        word
        and not (number.spelled or number.times)
        and lexicon.is_cue(word[1].rstrip("."), "numbering", "technology")
    ):
        return False
    return not (
        YEAR.fullmatch(text, number.start, number.end)
        and before.lower().endswith(("in ", "’s ", "'s ", "the "))
    )


def _after_name(named: Named, number: Number) -> Count | None:
    """ "Kite × 4", "kite:4", "Kite (4)"."""
    last = next((each for each in reversed(named.mentions) if each.end <= number.start), None)
    if last is None or number.spelled or number.start - last.noun_end > 24 or len(number.value) > 3:
        return None
    gap, rest = named.text[last.noun_end : number.start], named.text[number.end : number.end + 2]
    if not _AFTER_NAME.fullmatch(gap) or re.match(r"/[0-9]|[:\w]", rest) or ("(" in gap and rest[:1] != ")"):
        return None
    return Count(None, last, end=number.end)


def _without_noun(named: Named, number: Number, lexicon: Lexicon) -> Count | None:
    """ "Tensor cores: 432", and "a node has four of them"."""
    before = named.plain[max(0, number.start - 48) : number.start]
    if _OF_THEM.match(named.plain, number.end) and any(
        term.is_cue("has", "joint") for term in lexicon.terms(before)[-1:]
    ):
        return Count("accelerator", noun="them", end=number.end)
    label = (
        _LABEL.search(before)
        if named.passage.cell is None and not re.match(r" ?\w", named.plain[number.end :][:2])
        else None
    )
    parts = (
        [part for term in lexicon.terms(label["noun"])[-1:] for part in term.values("part")] if label else []
    )
    return (
        Count(parts[0], noun=label["noun"], end=number.end)
        if label and parts and not _UNLIKE_CORES.search(label["noun"][:-5])
        else None
    )


def _before_noun(named: Named, number: Number, lexicon: Lexicon) -> Count | None:
    padding = _PADDING.match(named.plain, number.end)
    # "One of the GPUs", "the 108 of the Kite"
    if (
        padding
        and "of" in padding[0]
        and (number.value == "1" or named.text[: number.start].endswith("the "))
    ):
        return None
    start = padding.end() if padding else number.end
    words = _noun_phrase(named.plain[start : start + REACH], lexicon)
    mention = next(iter(named.between(start, start + len(words))), None)
    alone = (
        Count(None, mention, end=mention.noun_end) if mention and _is_counted(named, mention, start) else None
    )
    if (noun := _head(words, lexicon)) is None:
        is_stacks = number.times and re.fullmatch(r" ?HBM\w{0,2}", words)
        return Count("memory_stack", noun=words, end=start + len(words)) if is_stacks else alone
    described, end = words[: noun.start], start + noun.end
    is_other = lexicon.topics(words[: noun.end]) & {"peripheral", "storage"} or _UNLIKE_CORES.search(
        described
    )
    if is_other or _adjectives(described) > MOST_ADJECTIVES:
        return None
    if not _agrees(named.plain, number, words[: noun.end], end, lexicon):
        return alone if mention and mention.end < end else None
    is_its = mention is not None and not named.plain[end : mention.lead].strip() and not words.startswith("-")
    part = (
        "accelerator"
        if mention and is_its and mention.noun == "chip_noun"
        else _part(noun, named.plain[start : start + REACH], lexicon)
    )
    return Count(part, mention if is_its else None, words[: noun.end], end)


def _is_counted(named: Named, mention: Mention, start: int) -> bool:
    """Only adjectives stand between the number and the name."""
    between = named.plain[start : mention.lead]
    is_noun = (
        re.search(r"[a-z]{2} *\Z", between) and not _ADJECTIVE.search(between) and "-" not in between[1:]
    )
    return _adjectives(between) <= 2 and not between.startswith("-") and not is_noun


def _noun_phrase(text: str, lexicon: Lexicon) -> str:
    """The words up to the first that cannot describe a counted thing."""
    stop = _STOP.search(text)
    text = text[: stop.start()] if stop else text
    for term in lexicon.terms(text):
        is_word = not re.search(r"[-\w]", text[term.start - 1 : term.start] + text[term.end : term.end + 1])
        if term.is_cue(*_STOP_CUES) and is_word and not term.values("part"):
            return text[: term.start]
    return text


def _head(words: str, lexicon: Lexicon) -> Term | None:
    """Of "64-core GPU nodes", the last noun. A number's own "-core" ends the phrase."""
    nouns = [term for term in lexicon.terms(words) if term.values("part") or term.is_cue(*SYSTEM_NOUNS)]
    nouns = [term for term in nouns if term.start < 3 or not _OWN_COUNT.search(words[: term.start])]
    head = next(iter(nouns), None)
    for term in () if words.startswith("-") else nouns[1:]:
        if (
            head is None
            or words[head.end - 1] in "sS"
            or words[head.end : term.start].strip(f" \n0123456789{BLANK}")
        ):
            break
        is_filler = term.values("part") == ["core"] and set(head.values("part")) & {
            "compute_unit",
            "matrix_core",
        }
        head = head._replace(end=term.end) if is_filler else term
    return head


def _adjectives(words: str) -> int:
    return len(re.findall(r"(?<![\w-])[A-Za-z][\w-]+", words))


def _agrees(text: str, number: Number, noun: str, end: int, lexicon: Lexicon) -> bool:
    """ "2,000 GPU applications" counts no GPUs."""
    if (
        noun.startswith("-")
        or noun.endswith(("s", "S", "v"))
        or number.times
        or _ENDS_PHRASE.match(text, end)
    ):
        return not re.match("-[a-z]{2}", text[end : end + 3])
    following = lexicon.first(text[end : end + 24])
    return following is not None and (following.is_cue(*_STOP_CUES) or number.value == "1")


def _part(noun: Term, text: str, lexicon: Lexicon) -> str:
    parts = noun.values("part")
    if "core" not in parts:
        return parts[0] if parts else "node" if noun.is_cue("machine_noun") else "group"
    # "1024-core GPU", "64-core CPU"
    owner = next(
        (term for term in lexicon.terms(text) if term.start > noun.start and term.values("part")), None
    )
    if owner and text.startswith("-") and not _STOP.search(text, 0, owner.start):
        return {
            "accelerator": "shader_core" if "GPU" in text[owner.start : owner.end] else "core",
            "cpu": "cpu_core",
        }.get(owner.values("part")[0], "core")
    return "core"
