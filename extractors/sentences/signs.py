"""What a figure's own sentence says of whether it is a specification."""

import re
from collections.abc import Iterator, Sequence

from ..lexicon import Lexicon
from ..products.mentions import Mention
from ..products.texts import BLANK, Named
from .phrase import REACH, WAS, Phrase

SHORT = 60
"""A passage up to this length is a line of a specification rather than running text."""
LONG = 260
CLOSE_WORDS = 4

_CLAUSE = re.compile(r"[;:]|, (?:which|that|whose|but|and)\b")
_ASIDE = re.compile(r"\([^()]{12,}\)")
"""A remark in brackets. A word or two there is about the figure."""
_SOME = re.compile(r"(?i)\b(?:of our|of my|these|those|any|between|other|first|last|remaining|same|as) \Z")
_EITHER = re.compile(r"(?:32|48|64|96|[0-9]{3})x[248] ?[GT]i?B\Z")
_SUPPOSED = re.compile(r"(?i)(?:(?:for example|now|let's),? )?(?:suppose|assume|imagine|say) ")
_OPTIONS = re.compile(
    r"(?i)\b(?:system|server|platform|partner)s\b[^,;]* with (?:up to )?(?:[0-9]+(?:,| or|-) ?)*\Z"
)
_OF_NODES = re.compile(r"(?i)\b(?:node|server|host)s?,? (?:each )?(?:with|has|have) \Z")
_ARROW = re.compile(r"\s?(?:→|->)")
_EQUATION = re.compile(r"[=÷]|\bequals\b|[0-9] ?[/+] ?[0-9(]")
_CONVERTED = re.compile(r" (?:=|equals|is equal to) ")
_AFTER_NAME = re.compile(rf"{BLANK}(?: \w+)?[ ,(-]{{1,2}}\Z")
_SMALL_SIZES = {"KB", "kB", "KiB", "MB", "MiB"}
_SIZES = ("GB", "GiB", "TB")


def topic_signs(named: Named, phrase: Phrase, start: int, lexicon: Lexicon) -> Iterator[str]:
    """A topic counts within the figure's clause, and from the last name that acts there."""
    text, number = named.plain, phrase.number
    acting = [each.end for each in named.between(start, number.start) if each.acts and not each.counted]
    clause = (
        _CLAUSE.split(text[max([start, *acting]) : number.start])[-1] + text[number.start : phrase.after[1]]
    )
    clause = _ASIDE.sub("", clause)
    before, after = (_ASIDE.sub("", text[slice(*span)]).split() for span in (phrase.before, phrase.after))
    close = lexicon.topics(" ".join([*before[-CLOSE_WORDS:], *after[:CLOSE_WORDS]]))
    near = lexicon.topics(clause)
    yield from (f"phrase: {topic}" for topic in close)
    yield from (f"sentence: {topic}" for topic in near - close)
    yield from (
        f"elsewhere in its sentence: {topic}"
        for topic in lexicon.topics(text[start : number.start]) - near - close
    )


def names_a_link(named: Named, phrase: Phrase, lexicon: Lexicon) -> bool:
    """Whether words around a rate speak of any bandwidth but a memory's."""
    start = phrase.number.start
    terms = lexicon.terms(named.plain[max(0, start - 2 * REACH) : start + REACH])
    metrics = {name for term in terms for kind in ("metric", "weak") for name in term.values(kind)}
    return any(name.endswith("bandwidth") and name != "memory_bandwidth" for name in metrics)


def form_signs(named: Named, span: tuple[int, int], phrase: Phrase, near: Sequence[Phrase]) -> Iterator[str]:
    """`near` are the phrases to either side of it."""
    text, number = named.plain, phrase.number
    before = text[max(span[0], number.start - 3 * REACH) : number.start]
    is_size = number.unit in _SIZES
    signs = {
        "a short line": len(text) <= SHORT,
        "a long sentence": span[1] - span[0] > LONG,
        "opens its line": text[: number.start].lower().strip(" ~≈-•") in ("", "up to"),
        "in a name": phrase.inside is not None
        and not phrase.inside.counted
        and not _is_described(named, phrase.inside)
        and not _ends_clause(text, phrase, near),
        "in a counted name": phrase.inside is not None
        and (phrase.inside.counted or _is_described(named, phrase.inside)),
        "multiplied": phrase.multiplied,
        "a baseline": phrase.baseline,
        "its unit is implied": phrase.elided,
        "one of a list": phrase.position[1] > 1,
        "in brackets": before.count("(") > before.count(")"),
        "a question": text[span[1] - 1] == "?",
        "in an equation": named.passage.cell is None
        and _EQUATION.search(before + text[number.start : min(span[1], number.end + REACH)]) is not None,
        "restates another unit": any(_CONVERTED.fullmatch(text, *gap) for gap in _gaps(phrase, near)),
        "replaced": bool(_ARROW.match(text, number.end) or WAS.search(before)),
        "after an arrow": before.rstrip().endswith(("→", "->")),
        "said of nodes": _OF_NODES.search(before) is not None,
        "beside a processor": _is_beside_processor(named, phrase, number.start - len(before)),
        "after a name": BLANK in text[slice(*phrase.lead)],
        "a size beside a name": is_size
        and bool(_AFTER_NAME.search(before) or text[number.end + 1 :].startswith(BLANK)),
        "beside a memory size": not is_size and any(each.number.unit in _SIZES for each in near),
        "beside a cache's size": not is_size
        and {each.number.unit for each in near} - {None} <= _SMALL_SIZES
        and any(each.number.unit for each in near),
        "among other figures": len({each.number.unit for each in (phrase, *near)}) > 2,
        "spelled": number.spelled,
        "supposed": _SUPPOSED.match(text, span[0]) is not None,
        "counts in other systems": phrase.count is not None
        and named.passage.cell is not None
        and _OPTIONS.search(before) is not None,
        "counts some of them": phrase.count is not None and _SOME.search(before) is not None,
        "counts by a pronoun": phrase.count is not None and phrase.count.noun == "them",
        "either may be the factor": _EITHER.search(text[max(0, number.start - 4) : number.end]) is not None,
    }
    return (sign for sign, holds in signs.items() if holds)


def _is_described(named: Named, name: Mention) -> bool:
    """In "it holds Kite 96GB GPUs" the size describes the chips, as it does where they are counted."""
    return name.noun == "chip_noun" and name.noun_text.endswith("s") and len(named.text) > SHORT


def _gaps(phrase: Phrase, near: Sequence[Phrase]) -> Iterator[tuple[int, int]]:
    """Between a figure and each other one, where neither is a factor or a term."""
    for one, other in (sorted((phrase.number, each.number), key=lambda n: n.start) for each in near):
        if one.unit and other.unit and one.unit != other.unit and len(near) == 1 and one.end < other.start:
            yield one.end, other.start


def _ends_clause(text: str, phrase: Phrase, near: Sequence[Phrase]) -> bool:
    """In "Kite has 16 GB and Lark 48 GB" the size is no part of the name."""
    is_spaced = " " in text[phrase.number.start : phrase.number.end].replace(BLANK, "") or (
        phrase.inside is not None and " G" in phrase.inside.name
    )
    return is_spaced and any(each.number.unit in _SIZES and not each.inside for each in near)


def _is_beside_processor(named: Named, phrase: Phrase, start: int) -> bool:
    number = phrase.number
    names = named.between(start, phrase.after[1] + 2)
    nearest = min(names, key=lambda each: max(each.lead - number.end, number.start - each.end), default=None)
    return nearest is not None and nearest.noun == "host"
