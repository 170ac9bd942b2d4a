"""What a figure is said to be for: each GPU, one link, a rack, all together."""

import re
from collections.abc import Iterator, Sequence

from ..context import Count, Scope, Source
from ..lexicon import SYSTEM_NOUNS, Lexicon, Term
from ..products.texts import BLANK
from .phrase import Phrase

MOST_NOUN_WORDS = 4
MOST_BESIDE_A_NAME = 100
"""In GB. A larger size in "4 Kite GPUs (160 GB)" may be their total."""

_EACH = r"(?:per|each|every|(?:a|one) single|for an?|on an?)(?: of (?:the|these|its)(?: \w+)??)?"
_PER = re.compile(rf"(?i)(?:\b{_EACH}[\s_-]|/\s?)(?=[A-Za-z{BLANK}])")
_SUBJECT = re.compile(
    rf"(?i)(?:\b(?:each(?: of (?:the|these|its))?|every|the|this|these|a|an|one|all)|(?<!\w )\bper)"
    rf"[ -](?=[\w{BLANK}])"
)
_NOUN_WORD = re.compile(rf"[\s-]?(?:[^\W_]+|{BLANK}+)")
_COUNTING = re.compile(r"(?i)\b(?:[0-9]+|two|four|six|eight|single|dual|quad|multi)-\Z")
_DESCRIBES_NODE = re.compile(
    r"(?P<word>(?:Phase|Type|Gen|Class|Group) [A-Z0-9]{1,2}|[A-Za-z][\w-]+)[\"”']? (?:(?i:gpu|compute) )?\Z"
)
_TO_SUBJECT = re.compile(r"\s*(?:\([^()]*\)\s*)?(?::|$)")
_EACH_LATER = re.compile(r"(?i)(?: \([^()]*\))?(?:[,:]? ?\(?(?:that |which |are )?each\b(?! and )| ?[x×] \Z)")
_RESTATED = re.compile(r"[(:,] ?(?:[0-9][0-9.,]*|one|two|four|six|eight) (?:per|each)\b.*", re.DOTALL)
_TOGETHER = re.compile(r"Together|Altogether|Collectively|Combined|Between them|In (?:all|total|aggregate)\b")
_APIECE = re.compile(r"(?i)\b(?:each|apiece|ea)\W*$")
_OF_THE_WHOLE = re.compile(r"(?i)total|combined|aggregate|\bper\b|\bRAM|system|host|main")
_NO_DESCRIPTION = (
    "determiner",
    "owner",
    "per",
    "joint",
    "chip_noun",
    "plain",
    "grammar",
    "has",
    "node_filler",
)
_OWN_SUBJECTS = ("compute_die", "compute_unit", "link", "cpu")
"""The parts that have figures of their own without an "each"."""


def _scope_of(part: str, noun: str, source: Source, lexicon: Lexicon) -> Scope:
    if part == "accelerator":
        return Scope("accelerator", source=source)
    last = lexicon.terms(noun)[-1:]
    if last and last[0].is_cue(*SYSTEM_NOUNS):
        return Scope("noun", _described(noun, last[0], lexicon), source)
    return Scope("part", part, source)


def _counted_scope(count: Count, source: Source, lexicon: Lexicon) -> Scope:
    is_chip = count.part is None or (count.part == "cpu" and count.named and count.named.noun != "host")
    return _scope_of("accelerator" if is_chip else count.part or "", count.noun, source, lexicon)


def _noun_at(text: str, start: int, source: Source, lexicon: Lexicon) -> tuple[Scope, int] | None:
    """The thing that the words from `start` name, and where they end."""
    found, end = None, start
    for _ in range(MOST_NOUN_WORDS):
        if (word := _NOUN_WORD.match(text, end)) is None:
            break
        end = word.end()
        words = text[start:end]
        last = next((term for term in lexicon.terms(words) if term.end == len(words)), None)
        if last and _COUNTING.search(text[max(0, start - 1) : start + last.start]):
            continue
        if last and (part := _part_named(last, words, source)) is not None:
            found = _scope_of(part, words, source, lexicon), end
        elif (last and last.is_cue("rate_basis", "joint", "owner", "has", "grammar")) or (
            found and not lexicon.opens_part(words)
        ):
            break
    return found


def _part_named(noun: Term, words: str, source: Source) -> str | None:
    is_processor = source != "own" and re.search(r"(?i)(?<!host )processor$", words)
    is_named_die = BLANK in words and words[noun.start :].lower() in ("die", "gpu die")
    if noun.is_cue("chip_noun") or is_processor or is_named_die:
        return "accelerator"
    return next(iter(noun.values("part")), "" if noun.is_cue(*SYSTEM_NOUNS) else None)


def _described(words: str, noun: Term, lexicon: Lexicon) -> str:
    """A site has several kinds of node, so "login node" keeps its first word."""
    text = words[noun.start : noun.end]
    match = _DESCRIBES_NODE.search(words[: noun.start]) if "node" in text.lower() else None
    if match is None or lexicon.is_cue(match["word"], *_NO_DESCRIPTION):
        return text.lower() if text.istitle() else text
    return f"{match['word']} {text.lower()}"


def _is_pair(text: str, slash: re.Match[str], end: int, lexicon: Lexicon) -> bool:
    """ "Cores/Threads" and "CPU/GPU" are pairs, and no rates."""
    noun = text[slash.end() : end]
    is_second = noun.endswith("s") or len(lexicon.terms(noun)) > 1 or noun.lower().startswith("tensor")
    return is_second or text[: slash.start()].endswith(("CPU", "GPU"))


def stated_scope(text: str, lexicon: Lexicon, source: Source = "own") -> Scope | None:
    """From "per GPU", "/node", "on each card" or "total"."""
    for match in _PER.finditer(text):
        found = _noun_at(text, match.end(), source, lexicon)
        if found and match[0].lower().startswith("on a") and "board" in found[0].what.lower():
            continue  # "A module on a baseboard" says where it sits.
        if found and not (match[0].startswith("/") and _is_pair(text, match, found[1], lexicon)):
            return found[0]
    return (
        Scope("total", source=source) if any(term.is_cue("total") for term in lexicon.terms(text)) else None
    )


def noun_scope(text: str, lexicon: Lexicon, source: Source) -> Scope | None:
    """From a label or heading that names a kind of system: "Compute nodes", "TDP (rack)"."""
    nouns = [
        term for term in lexicon.terms(text) if term.is_cue(*SYSTEM_NOUNS) and not term.is_cue("whole_noun")
    ]
    return Scope("noun", _described(text, nouns[-1], lexicon), source) if nouns else None


def subjects_in(text: str, lexicon: Lexicon, source: Source) -> Iterator[tuple[int, Scope]]:
    """Each "the card has" and "every node:" with where it starts."""
    for match in _SUBJECT.finditer(text):
        if (found := _noun_at(text, match.end(), source, lexicon)) is None:
            continue
        scope, end = found
        is_each = match[0].lower().startswith(("each", "every", "per"))
        is_named = BLANK in text[match.end() : end] and scope.level != "part"
        is_named = is_named and not (is_each and scope.level == "accelerator")
        can_own = scope.level != "part" or is_each or (text[end - 1] != "s" and scope.what in _OWN_SUBJECTS)
        if can_own and not is_named and (is_each or _is_subject(text, match.start(), end, lexicon)):
            yield match.start(), scope


def _is_subject(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    after = text[end : end + 40]
    acts = any(
        term.is_cue("has") or after[term.start : term.end] in ("is", "are")
        for term in lexicon.terms(after)[:2]
    )
    is_object = any(
        term.is_cue("has", "owner") and term.end + 1 == start for term in lexicon.terms(text[:start])[-1:]
    )
    opens_list = _TO_SUBJECT.match(text, end) and text.rstrip().endswith(":")
    return bool(opens_list) or (acts and not is_object) or after.startswith(("'s", "’s"))


def scope_in_sentence(
    text: str, phrase: Phrase, others: Sequence[Phrase], start: int, outer: Scope | None, lexicon: Lexicon
) -> Scope | None:
    """In "each node has 320 GB in total" the total is one node's. A count's total may be the site's."""
    scope = _own_scope(text, phrase, others, start, lexicon)
    if scope == Scope("total") and not phrase.count:
        stated = [
            each
            for at, each in subjects_in(text[start : phrase.number.start], lexicon, "subject")
            if text.startswith(("Each", "each"), start + at)
        ]
        nodes = [
            each for each in (outer, *stated) if each and each.level == "noun" and each.source == "subject"
        ]
        return nodes[-1] if nodes else scope
    return scope or outer


def _own_scope(
    text: str, phrase: Phrase, others: Sequence[Phrase], start: int, lexicon: Lexicon
) -> Scope | None:
    """`others` are the phrases before it in its sentence, and `start` is where that begins."""
    if phrase.inside and phrase.inside.counted:
        return Scope("accelerator", source="around")
    after = text[slice(*phrase.after)]
    counts = [(each, each.count) for each in others if each.count and each.number.start < phrase.number.start]
    if counts and _is_apiece(text, phrase, *counts[-1]):
        return _counted_scope(counts[-1][1], "own", lexicon)
    if _TOGETHER.match(text, start) and not stated_scope(after, lexicon):
        return Scope("total", source="subject")
    bracket = re.fullmatch(r"[^(]*\((?:whole |entire |full )?(\w+)\)\W*", after)
    if (
        own := (bracket and noun_scope(bracket[1], lexicon, "own"))
        or stated_scope(_RESTATED.sub("", after), lexicon)
        or _stated_before(text, phrase, lexicon)
    ):
        return own
    subjects = list(subjects_in(text[start : phrase.number.start], lexicon, "subject"))
    for each, count in reversed(counts):
        if _is_each(text[each.end : phrase.number.start], count) and all(
            start + at <= each.end + 8 for at, _ in subjects
        ):
            return _counted_scope(count, "subject", lexicon)
    if subjects:
        at, scope = subjects[-1]
        return (
            None
            if scope.level == "part"
            and re.search(r";|, (?:giving|for|so)\b", text[start + at : phrase.number.start])
            else scope
        )
    nodes = [count for _, count in counts if count.part == "node" and count.noun[:1] != "-"]
    return (
        _counted_scope(nodes[-1], "around", lexicon)
        if nodes and "each" not in text[start : phrase.end]
        else _counted_scope(nodes[-1], "subject", lexicon)
        if nodes
        else None
    )


def _stated_before(text: str, phrase: Phrase, lexicon: Lexicon) -> Scope | None:
    """ "Memory per GPU: 80 GB", "a total of 640 GB". "Each node has" is the sentence's subject instead."""
    if text[max(0, phrase.number.start - 24) : phrase.number.start].rstrip().endswith("total of"):
        return Scope("total")
    before = text[slice(*phrase.before)]
    verbs = [term.end for term in lexicon.terms(before) if term.is_cue("has")]
    return stated_scope(before[verbs[-1] if verbs else 0 :], lexicon)


def _is_apiece(text: str, phrase: Phrase, last: Phrase, count: Count) -> bool:
    """ "Four 24 GB stacks", "8 GPUs with 80 GB each", "8 stacks of 24 GB"."""
    if _APIECE.search(text[slice(*phrase.after)]):
        return True
    is_within = phrase.number.start < last.end and not phrase.inside and text[phrase.number.start - 1] != "-"
    gap = re.sub(r" \(\w+\)", "", text[last.end : phrase.number.start])
    is_of = (count.part != "accelerator" and gap in (" of ", " at ", " @ ")) or (
        count.part == "compute_die" and gap == " with "
    )
    is_size = phrase.number.unit in ("GB", "GiB") and float(phrase.number.value) <= MOST_BESIDE_A_NAME
    if count.named and count.named.noun != "host" and count.part in (None, "accelerator") and is_size:
        is_with = gap == " with " and not _OF_THE_WHOLE.search(text[slice(*phrase.after)])
        return is_with or gap in (" (", " w/ ", " / ") or (is_within and count.part is not None)
    return count.part not in (None, "core") and (is_within or is_of)


def _is_each(gap: str, count: Count) -> bool:
    """ "Two dies, each with", up to the end of its clause."""
    is_total = count.part != "accelerator" and gap.count("(") > gap.count(")") and gap[:2] != " ("
    return _EACH_LATER.match(gap) is not None and ";" not in gap and not is_total
