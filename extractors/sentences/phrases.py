"""A sentence to phrases: its figures, each with the words that are its own."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..figures.numbers import Number
from ..lexicon import QUALIFIERS, Lexicon
from ..products.texts import Named
from .counts import count_at
from .ellipsis import with_elided_units
from .phrase import REACH, Phrase, sign_between

MOST_SHARING = 8
BASELINE_REACH = 32

_BREAK = re.compile(r"[,;|—–\n@·•]|\s[/+-]\s|(?<=[A-Z])/(?=[0-9])|\.\s|->|→")
_HANDS_OVER = re.compile(r"(?::|=|\bof|\bis|\bare|\bto)\s*~?\Z")
_BRACKET = re.compile(r"\s?\([^()]*\)")
_TIMES = re.compile(r" ?(?:\(per \w+\) )?[x×*] ?")
_TIMES_COUNT = re.compile(r" ?[x×*] ?[0-9]")
_OWN_MULTIPLE = re.compile(r"\b(?:twice|double|triple|half|times) the (?:(?!of )\w+ ){1,2}(?:\(|at )\Z")
"""In "twice the memory (48 GB)" the figure is the subject's own."""
_YARDSTICK = re.compile(
    r"(?i)(?:\b(?:than|versus|vs\.?|compared (?:to|with)|instead of|in place of|unlike|that of)"
    r"|(?:[0-9] ?[x×]|\b(?:times|twice|doubles?|triples?|half)) the(?: [\w-]+){1,3} of)"
    r"(?: an?| the| standard)? \Z"
)
_PCIE = re.compile(
    r"PCI(?:e|[ -]Express|E)\s?(?:Gen\s?)?(?P<generation>[3-7])(?:\.0)?(?![0-9])"
    r"(?:,?\s?[x×]\s?(?P<lanes>4|8|16)\b)?"
)


def phrases_of(named: Named, span: tuple[int, int], lexicon: Lexicon) -> list[Phrase]:
    text, numbers, is_prose = named.plain, named.passage.numbers, named.passage.cell is None
    first, last = (bisect_left(numbers, edge, key=lambda number: number.start) for edge in span)
    if first == last:
        return list(_interfaces(named.text, span))
    found = [phrase for number in numbers[first:last] if (phrase := _phrase(named, number, lexicon))]
    found = _with_multipliers(text, with_elided_units(named, found, lexicon))
    figures = [phrase for phrase in found if phrase.number.unit or phrase.count or not is_prose]
    phrases = _with_baselines(text, _with_words(text, span, _groups(text, figures), lexicon), lexicon)
    return [*phrases, *_interfaces(named.text, span)]


def _phrase(named: Named, number: Number, lexicon: Lexicon) -> Phrase | None:
    index = bisect_left(named.mentions, number.start + 1, key=lambda mention: mention.start) - 1
    if index >= 0 and number.start < (mention := named.mentions[index]).end:
        is_size = any(word.shape == "size" and word.start == number.start for word in mention.words)
        size = replace(number, unit="GB", doubt=None) if number.doubt else number
        return Phrase(size, inside=mention) if is_size else None
    if number.unit and named.plain[number.end - 1] != named.text[number.end - 1]:
        # What looks like a unit opens a name: "eight B60s".
        start = next(each.start for each in named.mentions if each.end >= number.end)
        number = replace(number, unit=None, doubt=None, end=len(named.text[:start].rstrip()))
    if number.unit == "%" or (not number.value.strip("0.") and not number.fault):
        return None
    return Phrase(number, count_at(named, number, lexicon))


def _with_multipliers(text: str, phrases: Sequence[Phrase]) -> list[Phrase]:
    result = list(phrases)
    for index, phrase in enumerate(phrases):
        factor = phrases[index - 1].number if index and not phrase.count else None
        gap = text[factor.end : phrase.number.start] if factor and not factor.unit else "?"
        follows = _TIMES.fullmatch(gap) or (factor and factor.times and not gap.strip())
        if follows or (phrase.number.unit and _TIMES_COUNT.match(text, phrase.number.end)):
            result[index] = replace(phrase, multiplied=True)
    return result


def _groups(text: str, phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    """Like figures that only a list's sign parts share the words around them."""
    groups: list[list[Phrase]] = []
    for phrase in phrases:
        if groups and len(groups[-1]) < MOST_SHARING and _shares_words(text, groups[-1][-1], phrase):
            groups[-1].append(phrase)
        else:
            groups.append([phrase])
    return groups


def _shares_words(text: str, one: Phrase, other: Phrase) -> bool:
    sign, unit = sign_between(text, one, other), one.number.unit
    if sign in (None, "(") or one.count or other.count or _base(one) != _base(other):
        return False
    return sign not in (",", ";") or not unit or "OPS" in unit


def _base(phrase: Phrase) -> str:
    return re.sub(r"^[kKMGTPEZ]i?(?=.)|FL", "", phrase.number.unit or "")


def _with_words(
    text: str, span: tuple[int, int], groups: Sequence[list[Phrase]], lexicon: Lexicon
) -> Iterator[Phrase]:
    done = span[0]
    for index, group in enumerate(groups):
        start, end = group[0].number.start, group[-1].end
        starts = [each[0].number.start for each in groups[index + 1 : index + 4]]
        following = next((each for each in starts if each >= end), None)
        limit = min(following or span[1], end + REACH)
        after = (end, max(end, end + _own_length(text[end:limit], following == limit, lexicon)))
        lead = (min(start, max(done, start - REACH)), start)
        before = (lead[0] + _last_break(text[lead[0] : start], lexicon), start)
        for position, phrase in enumerate(group):
            # Words after "2 PFLOPS or 4 PFLOPS" are first of all the last figure's.
            is_whole = phrase is not group[-1] and text[phrase.number.end - 1].isalpha()
            own, shared = ((phrase.end, phrase.end), after) if is_whole else (after, (0, 0))
            yield replace(
                phrase, before=before, after=own, shared=shared, lead=lead, position=(position, len(group))
            )
        # The figures within "four 24 GB stacks" have words of their own.
        done = group[-1].number.end if starts and starts[0] < end else after[1]


def _with_baselines(text: str, phrases: Iterator[Phrase], lexicon: Lexicon) -> Iterator[Phrase]:
    last = None
    for phrase in phrases:
        start = last.number.end if last and phrase.position[0] else phrase.lead[0]
        lead = re.split("[,;:]", text[start : phrase.number.start])[-1][-BASELINE_REACH:]
        cues = [term for term in lexicon.terms(lead) if term.is_cue("against", "has")]
        is_origin = lead.endswith("from ") and re.match(r"(?: \S+){0,4} to ", text[phrase.number.end :][:48])
        goes_on = last is not None and last.baseline and lead.strip() == "and"
        is_against = cues and cues[-1].is_cue("against") and not _OWN_MULTIPLE.search(lead)
        last = replace(phrase, baseline=bool(is_origin or goes_on or is_against))
        yield last


def _breaks(text: str, lexicon: Lexicon) -> list[tuple[int, int]]:
    """Where one figure's words may end, outside whole brackets."""
    flat = _BRACKET.sub(lambda match: "_" * len(match[0]), text)
    flat = flat.replace("@", " ") if re.match(r" ?@ ?[A-Z]", text) else flat
    joints = (term for term in lexicon.terms(text) if term.is_cue("joint", "against", "turn"))
    words = [
        (term.start, term.end)
        for term in joints
        if flat[term.start] != "_" and not text.startswith("-", term.end)
    ]
    return sorted(
        [*words, *(match.span() for pattern in (_BREAK, "[()]") for match in re.finditer(pattern, flat))]
    )


def _own_length(gap: str, is_followed: bool, lexicon: Lexicon) -> int:
    """How much of the gap before the next figure belongs to this one."""
    found = _breaks(gap, lexicon)
    breaks = [
        span
        for span in found
        if gap[slice(*span)] != "\n" or (is_followed and _ends_line(gap, span[0], found))
    ]
    if not breaks:
        return 0 if is_followed and _HANDS_OVER.search(gap) else len(gap)
    ends = [*(start for start, _ in breaks[1:]), len(gap)]
    length = breaks[0][0]
    for (_, start), end in zip(breaks, ends, strict=True):
        # ", bidirectional" and "and INT4" go on qualifying the figure, unless they lead up to the next.
        if (is_followed and end == len(gap)) or not _only_qualifies(gap[start:end], lexicon):
            break
        length = end
    return length


def _ends_line(gap: str, offset: int, breaks: Sequence[object]) -> bool:
    """A line of a cell may only wrap."""
    wraps = gap[offset + 1 : offset + 2].islower() or gap[:offset].endswith((" per", " of", " with"))
    return not wraps and (offset > 0 or len(breaks) == 1)


def _only_qualifies(words: str, lexicon: Lexicon) -> bool:
    terms = lexicon.terms(words)
    fillers = all(
        term.is_of(*QUALIFIERS) or term.is_cue("plain", "respectively", "owner", "both") for term in terms
    )
    covered = sum(len(re.sub(r"\W", "", words[term.start : term.end])) for term in terms)
    return (
        any(term.is_of(*QUALIFIERS) for term in terms)
        and fillers
        and covered == len(re.sub(r"\W", "", words))
    )


def _last_break(lead: str, lexicon: Lexicon) -> int:
    """ "Bandwidth at" and "Fabric (" belong to the figure that follows."""
    ends = [
        end for _, end in _breaks(lead, lexicon) if lead[end:].strip(" ~") or lead[end - 1] in ",;|—–/+\n·•"
    ]
    return ends[-1] if ends else 0


def _interfaces(text: str, span: tuple[int, int]) -> Iterator[Phrase]:
    """ "PCIe Gen 5 x16", where a sentence names one such interface, and not as a yardstick."""
    matches = list(_PCIE.finditer(text, *span))
    if len(matches) != 1 or _YARDSTICK.search(
        text, max(span[0], matches[0].start() - REACH), matches[0].start()
    ):
        return
    for group in ("generation", "lanes"):
        if digits := matches[0][group]:
            start, end = matches[0].span(group)
            edge = (start, start)
            yield Phrase(
                Number(start, end, digits), metric=f"pcie_{group}", before=edge, after=edge, lead=edge
            )
