"""Text to mentions: each name, with what the words around it say of it."""

import re
from dataclasses import dataclass, replace

from ..lexicon import QUALIFIERS, SYSTEM_NOUNS, Lexicon, Term
from .runs import COUNT_AFTER, COUNT_BEFORE, Runs
from .shapes import Shapes, Word

SHORT_HEADING = 5
NOUNS = (*SYSTEM_NOUNS, "chip_noun", "family_noun", "architecture_noun", "other_noun")
NOUN_REACH = 40

_IS_A = re.compile(
    r"(?: \([^()]{1,40}\))?(?: is| are| was|,| [-–—]) (?:an?|the|our|its|[A-Z]\w+['’]s) "
    r"(?P<words>[\w ,'’-]{1,90})"
)
_HAS_NODES = re.compile(
    r" (?:[a-z]+ly |also |now )?(?:has|contains|comprises|consists of|is (?:composed|comprised|made up) of)"
    r" (?:a total of )?[0-9][0-9,]* (?:[\w-]+ ){0,3}?nodes\b"
)
_PHRASE_END = re.compile(r" (?:of|for|in|with|that|on|at|from|which|and|to|by|[a-z]{3,}ed)\b(?!-)")
_ADVERB = re.compile(
    r" (?:also|now|still|only|then|each|[a-z]+ly|die|model|version|variant|design|product|part)(?= )"
)
_BASED = re.compile(r"(?i)-(?:based|powered|accelerated)")
_TRADEMARK = re.compile(r"(?<=[a-z])TM\b")
_NO_NOUN = re.compile(r"\w|-(?:scale|level|to)")


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    words: tuple[Word, ...]
    name: str
    lead: int
    """Where its maker's name starts, or else `start`."""
    vendor: str | None = None
    noun: str = ""
    """The cue of the noun that follows, such as `chip_noun`; `host` for a processor."""
    noun_text: str = ""
    predicate: str = ""
    """The cue of the noun in "X is a …" or "the cluster, X"."""
    counted: bool = False
    acts: bool = False
    """A verb of having follows: "X delivers"."""
    heads: bool = False
    """It opens a short heading."""
    is_alone: bool = False
    """It is all of that heading."""
    is_implied: bool = False
    """Its table or list implies its noun, which is not printed."""
    shown: bool = True
    """Somewhere in its document, more than its shape shows that the name is a product's."""

    @property
    def is_numbered(self) -> bool:
        return any(character.isdigit() for character in self.name)

    @property
    def noun_end(self) -> int:
        return self.end + len(self.noun_text) + bool(self.noun_text)

    @property
    def may_be_product(self) -> bool:
        return self.noun not in ("host", "other_noun")


def is_known_chip(mention: Mention, lexicon: Lexicon) -> bool:
    """The catalogue lists it, or the line of accelerators that its first word names."""
    first = mention.words[0].text if mention.words else ""
    listed = lexicon.vocabulary.products.get(mention.name) or lexicon.vocabulary.products.get(first)
    lines = lexicon.vocabulary.cues["chip_line"]
    return listed.kind == "chip" if listed else re.split("[^a-z]", first.lower())[0] in lines


def find_mentions(text: str, shapes: Shapes, prominent: bool = False) -> tuple[Mention, ...]:
    """In a `prominent` place, such as a title, even an ordinary word with a number is a name."""
    runs = Runs(text, shapes, prominent)
    mentions = [_mention(runs, first, end) for first, end in runs.found()]
    terms = shapes.lexicon.terms(text) if mentions else ()
    mentions = [each for each in mentions if not any(_is_part_of(each, term) for term in terms)]
    is_short = prominent and len(runs.words) <= SHORT_HEADING
    if is_short and mentions and not re.search(r"[A-Za-z]", text[: mentions[0].lead]):
        mentions[0] = replace(mentions[0], heads=True, is_alone=mentions[0].end == len(text))
    return tuple(mentions)


def _is_part_of(mention: Mention, term: Term) -> bool:
    """The "Shading" of "Shading Units" is no name."""
    is_within = term.start <= mention.start and mention.end <= term.end
    return (
        is_within
        and not (mention.is_numbered or mention.vendor)
        and term.is_of("metric", "part", *QUALIFIERS)
    )


def _mention(runs: Runs, first: int, end: int) -> Mention:
    text, words, lexicon = runs.text, tuple(runs.words[first:end]), runs.lexicon
    lead, vendor = _maker(runs, first)
    brand, own = runs.beside(first, -1), ""
    if brand and words[0].shape != "model" and lexicon.values(brand.text, "brand"):
        words = (brand, *words)
    elif vendor and len(words) == 1 and lexicon.is_cue(words[0].text, "chip_noun"):
        own = f"{vendor} {words[0].text}"
    noun, noun_text = noun_at(text, words[-1].end, lexicon)
    stop = words[-1].end + len(noun_text) + bool(noun_text)
    is_set_off = text.startswith(",", stop) and text[:lead].endswith(", the ")  # "Its rival, the Kite, has"
    return Mention(
        start=words[0].start,
        end=words[-1].end,
        words=words,
        name=own or re.sub(r"[\s“\"]+", " ", _TRADEMARK.sub("", text[words[0].start : words[-1].end])),
        lead=lead,
        vendor=vendor,
        noun="host" if words[0].shape == "host" else noun,
        noun_text=noun_text,
        predicate=_predicate(text, stop, lexicon)
        or _apposition(text[max(0, lead - NOUN_REACH) : lead], lexicon),
        counted=bool(COUNT_BEFORE.search(text[max(0, lead - 32) : lead]) or COUNT_AFTER.match(text, stop)),
        acts=_acts(text, stop + is_set_off, lexicon),
    )


def _maker(runs: Runs, first: int) -> tuple[int, str | None]:
    vendor = None
    while (word := runs.beside(first, -1)) and word.shape == "maker":
        first -= 1
        vendor = min(runs.lexicon.values(word.text, "vendor", "brand"))
    if vendor is None and (word := runs.possessor(first)) and runs.words[first].shape == "other":
        vendor = min(runs.lexicon.values(word.text, "vendor", "brand"))
    return runs.words[first].start, vendor


def noun_at(text: str, end: int, lexicon: Lexicon) -> tuple[str, str]:
    """The cue of the noun that follows a name, and its words."""
    if based := _BASED.match(text, end):
        cue, words = noun_at(text, based.end(), lexicon)
        return (cue, f"{based[0][1:]} {words}") if cue in SYSTEM_NOUNS else ("", "")
    rest = text[end : end + NOUN_REACH]
    terms = lexicon.terms(rest) if rest[:1] in (" ", "-", "\n") else ()
    if not terms or terms[0].start != 1 or _NO_NOUN.match(rest, terms[0].end):
        return "", ""
    noun = terms[0]
    if len(terms) > 1 and terms[1].start == noun.end + 1:
        # In "Kite GPU nodes" the last noun counts, but "Kite system architecture" has none.
        if noun.is_cue("chip_noun", "family_noun") and terms[1].is_cue(*SYSTEM_NOUNS):
            noun = terms[1]
        elif noun.is_cue(*SYSTEM_NOUNS) and terms[1].is_cue("architecture_noun"):
            return "", ""
    words = rest[1 : noun.end]
    if words.lower().startswith(("cpu", "socket", "host")) and "cpu" in noun.values("part"):
        return "host", words
    cue = next((cue for cue in NOUNS if noun.is_cue(cue)), "")
    return cue, words if cue else ""


def _acts(text: str, end: int, lexicon: Lexicon) -> bool:
    start = adverb.end() if (adverb := _ADVERB.match(text, end)) else end
    words = re.sub(r"\A is (?:also|now|still)", " is", text[start : start + 32])
    verb = lexicon.first(words)
    return verb is not None and verb.is_cue("has") and words[1].islower()


def _predicate(text: str, end: int, lexicon: Lexicon) -> str:
    """ "Kite is a liquid-cooled workstation": `machine_noun`."""
    if _HAS_NODES.match(text, end):
        return "site_noun"
    match = _IS_A.match(text, end)
    terms = lexicon.terms(_PHRASE_END.split(match["words"])[0]) if match else ()
    cues = [cue for term in terms for cue in (*SYSTEM_NOUNS, "chip_noun") if term.is_cue(cue)]
    return cues[-1] if cues else ""


def _apposition(before: str, lexicon: Lexicon) -> str:
    """ "Our new cluster, Kite" and "a rack called Kite"."""
    match = re.search(r"\b(?P<noun>[a-z]+)(?<!s)(?:,|,? (?P<verb>[a-z]+))? (?:the )?[“\"]?\Z", before)
    if match is None or (match["verb"] and not lexicon.is_cue(match["verb"], "introduces")):
        match = re.search(r"\b(?P<noun>[a-z]+)(?<!s) [“\"]?\Z", before)
    if match is None or not re.search(
        r"(?i)\b(?:the|our|its|an?|['’]s) (?:[\w-]+ ){0,3}\Z", before[: match.start()]
    ):
        return ""
    is_phrase = re.search(
        r"(?i)\b(?:in|on|for|with|of|per|to) \w+ (?:[\w-]+ ){0,3}\Z", before[: match.start()]
    )
    nouns = (cue for cue in (*SYSTEM_NOUNS, "chip_noun") if lexicon.is_cue(match["noun"], cue))
    return "" if is_phrase and "," in match[0] else next(nouns, "")
