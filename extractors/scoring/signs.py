"""What speaks for or against a chosen reading: its own words, and the document's other readings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import isclose

from ...facts.vocabulary import Vocabulary
from ..context import NEAR, OWN, Context, Count
from ..lexicon import QUALIFIERS, squeezed
from ..measures.meanings import LINK_METRICS
from ..products.grouping import Product
from .choices import LIKELY, Choice
from .sizes import size_of
from .weights import expected, total

MANY = 3
"""Values for one fact, or kinds of figure for one product."""

FASTEST_LANE = 224
"""In Gb/s."""

_HOST = re.compile(r"(?i)CPU|host|system|main|DIMM|(?<![GP])DDR|\bRAM\b")
PLAIN = "plainly stated"
CLEAR = 0.8
SLIGHT = -0.35
"""A sign that is expected to weigh less than this speaks against a reading."""

_SPELT_OUT = {
    *(f"{verb} by its {words}" for verb in ("named", "hinted") for words in ("label", "own words")),
    *("named by its form", "named by its noun", "named by its unit"),
}
_NAMING = {
    "its key",
    "its clause is about it",
    "a pronoun stands for it in its paragraph",
    "right after it",
    "the only name",
    "before, acting",
    "its owner",
    "its possessor",
    "paired with it",
}
_OF_PLAIN = {"a figure", "stated again", "before, acting", "its owner", "its possessor"}
"""The signs that still tell one plain reading from another."""
_OF_SUBJECT = {
    *("its key", "the chip of its line", "in its label", "within its name", "its possessor", "its owner"),
    *("before, acting", "in its heading", "in the title", "by way of its system", "a family"),
    *("named after another", "named after a chip"),
}


def with_signs(choices: Sequence[Choice], vocabulary: Vocabulary) -> list[Choice]:
    signed = [replace(choice, signs=frozenset(_own_signs(choice, vocabulary))) for choice in choices]
    company = _Company(signed, vocabulary)
    return [_judged(choice, choice.signs | frozenset(company.signs(choice))) for choice in signed]


def _judged(choice: Choice, signs: frozenset[str]) -> Choice:
    """A reading is seldom wrong if its product and metric are spelt out, and nothing speaks against it."""
    is_named = (
        choice.meaning.sign in _SPELT_OUT
        and choice.share > CLEAR
        and bool(choice.candidates[0].signs & _NAMING)
    )
    is_plain = is_named and all(
        expected().claim.get(sign, 0) > SLIGHT or sign == "a figure" for sign in signs
    )
    if not is_plain:
        return replace(choice, signs=signs)
    return replace(choice, signs=frozenset({PLAIN, *(signs & _OF_PLAIN)}))


def _own_signs(choice: Choice, vocabulary: Vocabulary) -> Iterator[str]:
    meaning, context, best = choice.meaning, choice.meaning.context, choice.candidates[0]
    is_tabled = bool(context.signs & {"a cell of its own", "a short cell"})
    is_guess = meaning.sign == "named by its unit alone"
    yield from ("a figure", f"{meaning.measure} in {'a table' if is_tabled else 'text'}", meaning.sign)
    yield from context.signs.difference(*_beside_the_point(choice))
    yield from ["in a table"] * is_tabled + [f"{meaning.metric} {meaning.sign}"] * is_guess
    yield from best.signs & _OF_SUBJECT
    havers = [each for each in choice.candidates if "said to have it" in each.signs]
    yield from ["another name is said to have it"] * bool(
        havers
        and best.product not in (each.product for each in havers)
        and not best.signs & {"within its name", "its owner"}
    )
    if "its key" not in best.signs:
        yield from (f"{trait} name" for trait in best.product.traits)
    size = size_of(meaning, vocabulary)
    # A labelled figure of the wrong size is what the rules exist to find.
    is_labelled = meaning.sign == "named by its label" if is_tabled else _is_said_of_a_chip(choice)
    if size == "far too small" or (size == "too small" and not is_labelled):
        yield size
    elif size and size != "too small" and not is_tabled:
        yield f"{size}, of a {best.product.kind}"
    yield from _count_signs(choice, context.count) if context.count else ()
    yield from (sign for sign, holds in _of_qualifiers(choice).items() if holds)
    if not (is_tabled or context.count or any(context.near(*OWN, "label"))):
        yield "no words of its own"


def _is_said_of_a_chip(choice: Choice) -> bool:
    """ "The Kite GPU has 5.3 GB/s of memory bandwidth"."""
    best = choice.candidates[0]
    is_named = "before, acting" in best.signs and "called a chip" in best.product.traits
    return is_named and choice.meaning.sign == "named by its own words"


def _beside_the_point(choice: Choice) -> Iterator[Iterable[str]]:
    """Signs of a mistake that this reading cannot be."""
    signs = choice.meaning.context.signs
    if choice.qualifiers[0].get("of") in ("host", "cpu", "cpu_core") or choice.meaning.metric.startswith(
        "storage_"
    ):
        yield (sign for sign in signs if "host" in sign or sign == "beside a processor")
    is_spelt_out = (
        choice.meaning.metric == "memory_capacity" and choice.meaning.sign == "named by its own words"
    )
    is_chips = bool(choice.products[0].traits & {"called a chip", "listed"}) and choice.candidates[
        0
    ].signs & {"before, acting", "before, plain"}
    if is_spelt_out or is_chips or choice.qualifiers[0].get("of") in ("accelerator", "node"):
        yield ["among a host's figures"]
    if choice.meaning.metric != "memory_bandwidth" or choice.meaning.sign in (
        "named by its label",
        "named by its own words",
    ):
        yield ["beside a cache's size"]
    if choice.meaning.metric in LINK_METRICS:
        yield (sign for sign in signs if sign.endswith(": scaling"))
    if choice.meaning.metric.startswith("storage_"):
        yield (sign for sign in signs if sign.endswith(": storage"))
    best = choice.candidates[0]
    if "a table of several metrics" in signs and "its key" in best.signs and "a known name" in best.signs:
        yield (sign for sign in signs if sign.startswith(("section: ", "lead-in: ")) and "spec" not in sign)
    if "section: specification" in signs:
        yield ["section: requirement"]
    if choice.candidates[0].signs & {"its owner", "its possessor", "within its name", "before its bracket"}:
        yield ["a baseline", "its label names another product"]


def _of_qualifiers(choice: Choice) -> dict[str, bool]:
    metric, context, qualifiers = choice.meaning.metric, choice.meaning.context, choice.qualifiers[0]
    number, is_stated = (
        context.figure.number,
        "multiplied" in context.signs or (context.scope is not None and context.scope.source != "around"),
    )
    return {
        "a bound": number.hedge in ("at_least", "at_most"),
        "approximate": number.hedge == "approximate",
        "a range": number.low is not None,
        "a lane's rate": metric == "scale_up_bandwidth"
        and number.unit == "Gb/s"
        and "per" not in qualifiers
        and float(number.value) <= FASTEST_LANE,
        "in bits": (number.unit or "").endswith("b/s"),
        "taken for the host's": qualifiers.get("of") == "host"
        and not _HOST.search(" ".join(layer.text for layer in context.near(*NEAR))),
        "for one part": qualifiers.get("per") not in (None, "link", "accelerator") and not is_stated,
        "for one link": qualifiers.get("per") == "link",
        "no format": metric == "compute" and "format" not in qualifiers,
        "no level": metric == "cache_capacity" and "of" not in qualifiers,
        "no kind of clock": metric == "clock" and "of" not in qualifiers,
        "sparsity left open": metric == "compute"
        and "sparsity" not in qualifiers
        and _is_second_rate(context),
        "says bandwidth": context.has("bandwidth_word", *NEAR, "lead"),
        "quoted as old": choice.stance in ("old", "wrong"),
    }


def _is_second_rate(context: Context) -> bool:
    """The 624 of "312/624", where no words tell the two apart."""
    is_told = any(len(layer.values(key)) > 1 for layer in context.near(*NEAR) for key in QUALIFIERS)
    halves = (2 * float(each.value) for each in context.figure.passage.numbers if not each.fault)
    return (
        (context.position == (1, 2) or "in brackets" in context.signs)
        and any(isclose(each, float(context.figure.number.value), rel_tol=0.02) for each in halves)
        and not is_told
        and not any(term.is_of(*QUALIFIERS) for term in context.own("after").terms)
    )


def _count_signs(choice: Choice, count: Count) -> Iterator[str]:
    context, best = choice.meaning.context, choice.candidates[0]
    if count.named:
        yield "counts a named product" if count.part else "counts a name without a noun"
    is_machines_part = choice.meaning.measure in ("count of accelerator", "count of cpu")
    if is_machines_part and context.figure.label and not _labels_parts(context):
        yield "counted under another label"
    if count.noun.startswith("-") and not best.signs & {
        "right after it",
        "its clause is about it",
        "its key",
    }:
        yield "counts as an adjective"
    if choice.value == "1":
        yield (
            "a count of one"
            if "its label counts" in context.signs or context.figure.number.times
            else "counts one"
        )
    is_board = (
        "before, acting" in best.signs
        and choice.value in ("2", "4")
        and best.mention
        and best.mention.noun_text.lower() in ("board", "card", "module")
    )
    is_sorted = not is_board and "its key" not in best.signs and "unsorted" not in best.product.traits
    if choice.meaning.measure in ("count of accelerator", "count of cpu") and is_sorted:
        yield f"{choice.meaning.measure} of a {best.product.kind}"


def _labels_parts(context: Context) -> bool:
    """Whether a cell's label leaves room for a machine's processors or accelerators."""
    labels = list(context.near("label"))
    if any({"accelerator", "cpu", "node"}.intersection(layer.values("part")) for layer in labels):
        return True
    is_other = any(term.is_of("metric", "weak", "part") for layer in labels for term in layer.terms)
    return not is_other and not context.signs & {"an unknown word in its label", "unknown words in its label"}


class _Company:
    """The document's likely readings. Two values for one fact are no sign: one may be the vendor's error."""

    def __init__(self, choices: Sequence[Choice], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._blocks: dict[object, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        self._in_block: dict[object, set[str]] = defaultdict(set)
        self._nouns: dict[object, set[int]] = defaultdict(set)
        self._measures: dict[Product, set[str]] = defaultdict(set)
        self._clashing = _clashing_lines(choices)
        for choice in choices:
            if (
                choice.share >= LIKELY
                and choice.stance != "measured"
                and total(choice.signs, expected().claim) > -1
            ):
                self._add(choice)

    def _add(self, choice: Choice) -> None:
        for key in _keys(choice):
            self._blocks[key][_rounded(choice)].add(choice.block)
            self._in_block[key, choice.block].add(_rounded(choice))
        if choice.meaning.context.figure.passage.cell:
            self._nouns[_keys(choice)[0], choice.block].add(self._rank(choice))
        if choice.qualifiers[0].get("of") != "host":
            self._measures[choice.products[0]].add(choice.meaning.measure)

    def signs(self, choice: Choice) -> Iterator[str]:
        key, measure = _keys(choice)[0], choice.meaning.measure
        values, beside = self._blocks[key], self._in_block[key, choice.block]
        others = self._measures[choice.products[0]] - {measure}
        flags = {
            "a plainer noun counts it too": self._rank(choice)
            > min(self._nouns[key, choice.block], default=99),
            "one of many values": sum(map(bool, values.values())) >= MANY,
            "one of many values in its block": len(beside) >= MANY,
            "its line clashes with an earlier one": choice.meaning.context.line in self._clashing,
            "stated again": len(values[_rounded(choice)]) > 1,
            "its product has no other figure": not others,
            "its product has many figures": len(others) >= MANY,
            "processors of a machine without accelerators": measure == "count of cpu"
            and "count of accelerator" not in others,
        }
        return (sign for sign, holds in flags.items() if holds)

    def _rank(self, choice: Choice) -> int:
        """Where two lines' nouns stand for one part, the noun that is listed first is meant."""
        count = choice.meaning.context.count
        nouns = self._vocabulary.parts["compute_unit"] if count and count.part == "compute_unit" else ()
        return next(
            (rank for rank, noun in enumerate(nouns) if count and squeezed(noun) in squeezed(count.noun)), 0
        )


def _clashing_lines(choices: Sequence[Choice]) -> set[tuple[int, ...]]:
    """Those that give most products a second value for one fact. One odd cell is no such line."""
    first: dict[object, Choice] = {}
    clashes: dict[tuple[int, ...], dict[Product, bool]] = defaultdict(dict)
    for choice in choices:
        if (line := choice.meaning.context.line) and total(choice.signs, expected().claim) > -1:
            earlier = first.setdefault((_keys(choice)[0], choice.block), choice)
            is_other = earlier.meaning.context.line != line and _rounded(earlier) != _rounded(choice)
            clashes[line].setdefault(choice.products[0], is_other and earlier.stance == choice.stance)
    return {line for line, each in clashes.items() if sum(each.values()) >= max(MANY, len(each) / 2)}


def _keys(choice: Choice) -> list[object]:
    metric = choice.meaning.metric
    return [
        (product, metric, frozenset(each.items()))
        for product in choice.products
        for each in choice.qualifiers
    ]


def _rounded(choice: Choice) -> str:
    """Two digits, so that 1.98 PFLOPS restates 1,979 TFLOPS."""
    return f"{float(choice.value):.1e}"[:3]
