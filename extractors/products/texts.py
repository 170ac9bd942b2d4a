"""Each passage with its mentions, and its words with the names taken out."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from ...facts.document import Code, Document, Heading
from ..figures.passages import Passage, Place
from ..lexicon import Lexicon
from .evidence import Setting, Standing, companies_in, standings
from .mentions import Mention, find_mentions
from .shapes import Shapes, name_key

BLANK = "§"
"""Stands for each character of a name, so that the "PCIe" of "Kite PCIe" names no metric."""

_Rest = ParamSpec("_Rest")
_Answer = TypeVar("_Answer")

_LABEL_HEADING = re.compile(
    r"(?P<name>(?P<host>[a-z][\w.\[\]-]{2,30})|[A-Z][a-z]+ [A-Z])(?: \(.*|[:—–].*| [-—–] .*)?"
)
_NODE_TYPE = re.compile(
    r"(?P<name>[a-z][\w.\[\]-]{2,30}|(?:Gen|Phase|Type|Class|Group) [A-Z0-9]{1,2})"
    r"(?: \([^()]*\))?(?::| [-—–]) [0-9]+x? (?:[\w-]+ ){0,3}(?:nodes|servers)\b"
)


@dataclass(frozen=True, eq=False, slots=True)
class Named:
    passage: Passage
    mentions: tuple[Mention, ...]
    plain: str
    """The text, with names and their makers blanked."""
    answers: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    """Those of `remembered` functions."""

    @property
    def text(self) -> str:
        return self.passage.text

    def between(self, start: int, end: int) -> list[Mention]:
        return [mention for mention in self.mentions if start <= mention.start < end]


def remembered(
    question: Callable[Concatenate[Named, _Rest], _Answer],
) -> Callable[Concatenate[Named, _Rest], _Answer]:
    """Keeps each answer with its passage, so that it lives no longer than the document."""

    @wraps(question)
    def ask(named: Named, /, *rest: _Rest.args, **options: _Rest.kwargs) -> _Answer:
        key = question, rest, *options.items()
        if key not in named.answers:
            named.answers[key] = question(named, *rest, **options)
        answer: _Answer = named.answers[key]
        return answer

    return ask


@dataclass(frozen=True)
class Texts:
    document: Document
    shapes: Shapes
    at: Mapping[Place, Named]
    """Everything but code, in reading order."""
    title: tuple[Mention, ...]
    """The mentions in a title that is not printed."""
    companies: frozenset[str]

    @property
    def lexicon(self) -> Lexicon:
        return self.shapes.lexicon


def with_mentions(document: Document, passages: Mapping[Place, Passage], lexicon: Lexicon) -> Texts:
    prose = {
        place: each for place, each in passages.items() if not isinstance(document.blocks[place[0]], Code)
    }
    shapes = Shapes(lexicon, {passage.text for passage in prose.values()})
    keys = {place: (passage.text, _setting(document, place)) for place, passage in prose.items()}
    title: tuple[str, Setting] = document.title or "", "heading"
    found = {key: _mentions(*key, shapes) for key in dict.fromkeys((*keys.values(), title))}
    lines = [*document.margins, *(text for (text, _), each in found.items() if each)]
    companies = companies_in(lines, lexicon) - set(map(name_key, shapes.catalogue))
    known = standings(((*key, mentions) for key, mentions in found.items()), shapes, companies)
    found = {key: _kept(mentions, known) for key, mentions in found.items()}
    plain = {key: _blanked(key[0], mentions) for key, mentions in found.items()}
    named = {place: Named(prose[place], found[key], plain[key]) for place, key in keys.items()}
    return Texts(document, shapes, named, found[title], companies)


def _setting(document: Document, place: Place) -> Setting:
    return "heading" if isinstance(document.blocks[place[0]], Heading) else "cell" if place[1] else "text"


def _mentions(text: str, setting: Setting, shapes: Shapes) -> tuple[Mention, ...]:
    """A heading may also be a machine's host name, or a label such as "Option B"."""
    found = find_mentions(text, shapes, prominent=setting == "heading")
    if kind := _NODE_TYPE.match(text):
        return (*_node_type(kind["name"], shapes), *(each for each in found if each.lead >= kind.end("name")))
    label = _LABEL_HEADING.fullmatch(text) if setting == "heading" else None
    if label is None or (found and found[0].start < label.end("name")):
        return found
    name, lexicon = label["name"], shapes.lexicon
    if label["host"] and (lexicon.is_ordinary(name) or lexicon.meanings(name) or lexicon.topics(name)):
        return found
    return (Mention(0, len(name), tuple(shapes.words(name)), name, 0, heads=True), *found)


def _node_type(name: str, shapes: Shapes) -> tuple[Mention, ...]:
    """The "bigmem" of "bigmem: 4 nodes with …"."""
    is_word = name.isalpha() and (shapes.lexicon.is_ordinary(name) or shapes.lexicon.meanings(name))
    words = tuple(shapes.words(name))
    return (
        () if is_word else (Mention(0, len(name), words, name, 0, predicate="machine_noun", is_implied=True),)
    )


def _kept(mentions: tuple[Mention, ...], known: Mapping[str, Standing]) -> tuple[Mention, ...]:
    judged = ((mention, known[name_key(mention.name)]) for mention in mentions)
    return tuple(each if it == "shown" else replace(each, shown=False) for each, it in judged if it != "none")


def _blanked(text: str, mentions: tuple[Mention, ...]) -> str:
    pieces, done = [], 0
    for mention in mentions:
        # "Tensor Core GPU" says nothing of tensor cores.
        end = mention.noun_end if mention.noun == "chip_noun" else mention.end
        last_word = text.rfind(" ", mention.end, end)
        end, start = max(mention.end, last_word), max(done, mention.lead)
        pieces += [text[done:start], BLANK * (end - start)]
        done = max(done, end)
    return "".join(pieces) + text[done:]
