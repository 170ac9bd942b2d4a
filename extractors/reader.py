"""The built-in reader: from a survey to an answer for each figure."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..facts.claim import SURE, Subject
from .context import MOST_IN_A_NODE, Context
from .measures.meanings import meaning_of
from .measures.metrics import Refused
from .measures.siblings import with_opposites
from .products.grouping import Product, Products
from .products.mentions import Mention, is_known_chip
from .products.names import full_names, spellings_of
from .products.subjects import Subjects, inner_chip
from .readings import Answer, Reading
from .scoring.candidates import Candidates
from .scoring.choices import LIKELY, Choice, choose, reconsidered
from .scoring.confidence import LEAST, confidence_of
from .scoring.guesses import as_refused, by_its_key, other_readings
from .scoring.parts import by_their_chips, told_apart
from .scoring.signs import with_signs
from .scoring.weights import Weights, expected
from .survey import Survey

Hints = list[tuple[Mention, str]]
"""Signs of a product's kind that its mention's own words do not show."""

_NO_SUBJECT = {"host": "belongs to a host processor", "other": "no product is named"}
_HOLDS = re.compile(
    r" (?:\w+ ){0,3}(?:uses?|features?|(?:powered|accelerated) by|equipped with|(?:based|built) on)"
    r" (?:[\w-]+ ){0,3}"
)


class Chosen(NamedTuple):
    products: Products
    chips: Mapping[Product, Product]
    """What each system holds."""
    choices: list[Choice]
    refused: list[Answer]


def read_figures(
    found: Survey, weights: Weights, vendor: str | None
) -> tuple[list[Answer], tuple[Subject, ...], Products]:
    """An answer for each figure, and the subjects of the answers. `vendor` makes what names no maker."""
    products, chips, choices, refused = chosen(found, weights)
    subjects = Subjects(products, chips, vendor)
    answers = [_answer(choice, weights, products, subjects) for choice in choices]
    return [*with_opposites(answers), *refused], subjects.related(), products


def _answer(choice: Choice, weights: Weights, products: Products, subjects: Subjects) -> Answer:
    context, kind = choice.meaning.context, choice.products[0].kind
    confidence, reason = confidence_of(choice, weights)
    if kind in _NO_SUBJECT or confidence < LEAST:
        return Answer(
            context.figure, refusal=_NO_SUBJECT.get(kind, reason), guesses=as_refused(choice.meaning, choice)
        )
    counted = products.of(context.count.named) if context.count and context.count.named else None
    part = subjects.of(counted) if counted and counted.kind not in _NO_SUBJECT else None
    readings = (
        Reading(
            subjects.of(product),
            choice.meaning.metric,
            confidence,
            reason,
            qualifiers,
            stance=choice.stance,
            part=part,
        )
        for product in choice.products
        for qualifiers in choice.qualifiers
    )
    guesses = other_readings(choice, products.lexicon) if confidence < SURE else ()
    return Answer(context.figure, tuple(readings), guesses=guesses)


def chosen(found: Survey, weights: Weights) -> Chosen:
    """Counts of accelerators come first, since they show which products are systems."""
    lexicon, hints = found.texts.lexicon, _in_tables(found)
    spellings = spellings_of(found.texts, (name for name, _ in hints if not name.counted), found.title)
    names = full_names(spellings, lexicon.vocabulary)
    hints += _machine_families(found)
    counts = [context for context in found.contexts if context.count]
    first = _choices(counts, Products(spellings, names, lexicon, hints), {}, weights).choices
    holdings = list(filter(_is_holding, first))
    products = Products(spellings, names, lexicon, [*hints, *_holders(holdings)])
    last = _choices(found.contexts, products, _chips(holdings, found, products), weights)
    choices = by_their_chips(told_apart(last.choices, products), products)
    return last._replace(choices=with_signs(choices, lexicon.vocabulary))


def _is_holding(choice: Choice) -> bool:
    """A count of accelerators that no word marks as a job's or a deployment's."""
    is_plain = all(
        expected().claim.get(sign, 0) >= 0
        for sign in choice.meaning.context.signs
        if sign.startswith(("phrase: ", "counts "))
    )
    return choice.meaning.measure == "count of accelerator" and choice.share > LIKELY and is_plain


def _in_tables(found: Survey) -> Hints:
    keyed = [
        (name, "chip column" if name.is_implied else table.kind_at(index))
        for table in found.tables
        for index, names in enumerate(table.names)
        for name in names
    ]
    return keyed + [
        (chip, "chip column") for table in found.tables for chips in table.chips for chip in chips
    ]


def _machine_families(found: Survey) -> Hints:
    """ "G5" is a kind of machine where "g5.large" is one."""
    machines = (name.name for name, kind in _in_tables(found) if kind == "machine column")
    stems = {name.partition(".")[0].lower() for name in machines if "." in name}
    mentions = (
        {each.name: each for named in found.texts.at.values() for each in named.mentions} if stems else {}
    )
    return [(each, "system's name") for name, each in mentions.items() if name.lower() in stems]


def _holders(holdings: Sequence[Choice]) -> Iterator[tuple[Mention, str]]:
    for choice in holdings:
        mention, scope = choice.candidates[0].mention, choice.meaning.scope
        is_own = scope is None or scope.level == "total" or scope.source == "around"
        if mention and mention.noun in ("", "machine_noun") and is_own and choice.value != "1":
            is_site = not mention.is_numbered and float(choice.value) > MOST_IN_A_NODE
            yield mention, "holds many accelerators" if is_site else "holds accelerators"


def _chips(holdings: Sequence[Choice], found: Survey, products: Products) -> dict[Product, Product]:
    """What each system holds, where the document gives it one kind of chip."""
    held: dict[Product, set[Product]] = defaultdict(set)
    for choice in holdings:
        context = choice.meaning.context
        labelled = [lead.mention for lead in context.leads if lead.sign.startswith("in its label, beside")]
        counted = [context.count.named] if context.count and context.count.named else []
        held[choice.products[0]].update(map(products.named, [*counted, *labelled]))
    for table in found.tables:
        for names, chips in zip(table.names, table.chips, strict=False):
            for name in names:
                held[products.of(name)].update(map(products.named, chips))
    for system, chip in _said_to_hold(found, products):
        held[system] = held[system] or {chip}
    for system in [each for each in held if each.base and each.base.kind == "system"]:
        held[system.base or system] |= held[system]
    only = {system: chips.pop() for system, chips in held.items() if len(chips) == 1}
    return {
        system: chip
        for system, chip in only.items()
        if chip != system
        and (chip.kind == "chip" or (chip.kind == "family" and not inner_chip(system, products)))
    }


def _said_to_hold(found: Survey, products: Products) -> Iterator[tuple[Product, Product]]:
    """ "Roost instances use Kite GPUs"."""
    for named in found.texts.at.values():
        for one, other in pairwise(named.mentions):
            is_chip = other.noun == "chip_noun" or is_known_chip(other, products.lexicon)
            if (
                is_chip
                and _HOLDS.fullmatch(named.text, one.noun_end, other.lead)
                and products.of(one).kind == "system"
            ):
                yield products.of(one), products.named(other)


def _choices(
    contexts: Sequence[Context], products: Products, chips: Mapping[Product, Product], weights: Weights
) -> Chosen:
    choices, refused = [], []
    for context in contexts:
        meaning = meaning_of(context, products)
        if isinstance(meaning, Refused):
            refused.append(
                Answer(context.figure, refusal=meaning.reason, guesses=by_its_key(context, products))
            )
        elif candidates := Candidates(meaning, products, chips).found():
            choices.append(choose(meaning, candidates, weights.subject))
        else:
            refused.append(
                Answer(meaning.context.figure, refusal="no product is named", guesses=as_refused(meaning))
            )
    return Chosen(products, chips, reconsidered(choices, weights.subject), refused)
