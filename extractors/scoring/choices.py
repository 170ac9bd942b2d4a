"""The likeliest product for each figure."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...facts.claim import Stance
from ..context import NEAR
from ..measures.hosts import is_systems_own
from ..measures.meanings import Meaning
from ..measures.stances import stance_of
from ..products.grouping import Product
from ..products.likeness import names_for
from .candidates import Candidate
from .weights import shares, total

NOBODY = "none of them"
"""The sign of the choice that no candidate is meant."""

LIKELY = 0.6
SETTLED = 0.9
SHADER_COUNTS = range(256, 40_000, 32)
"""So many plain "cores" on one chip are a graphics processor's."""


@dataclass(frozen=True, slots=True)
class Choice:
    meaning: Meaning
    candidates: Sequence[Candidate]
    """The likeliest first."""
    products: tuple[Product, ...]
    """The chosen one, or each that a shared key names."""
    share: float
    """The probability of that choice among the candidates."""
    rival: float
    """That of the likeliest other product."""
    qualifiers: tuple[dict[str, str], ...]
    stance: Stance
    signs: frozenset[str] = frozenset()

    @property
    def block(self) -> int:
        return self.meaning.context.figure.passage.block

    @property
    def value(self) -> str:
        return self.meaning.context.figure.number.value


def choose(meaning: Meaning, candidates: Sequence[Candidate], weights: Mapping[str, float]) -> Choice:
    scored = sorted(((total(each.signs, weights), each) for each in candidates), key=lambda pair: -pair[0])
    ranked = [each for _, each in scored]
    nobody = [] if ranked[0].signs & {"its key", "the chip of its line"} else [weights[NOBODY]]
    likely = shares([*(score for score, _ in scored), *nobody])
    is_shared = "its key" in ranked[0].signs and "its key names several products" in meaning.context.signs
    chosen = [
        0,
        *(i for i, each in enumerate(ranked) if i and is_shared and "its key" in each.signs and each.mention),
    ]
    products = tuple(dict.fromkeys(ranked[index].product for index in chosen))
    alike = {*products, *names_for(products[0], [each.product for each in ranked])}
    if "its machine has one accelerator" in meaning.context.signs:  # The figure is the chip's too.
        alike |= {each.product for each in ranked if each.signs & {"its key", "the chip of its line"}}
    return Choice(
        meaning,
        ranked,
        products,
        sum(share for share, each in zip(likely, ranked, strict=False) if each.product in alike),
        max(
            (share for share, each in zip(likely, ranked, strict=False) if each.product not in alike),
            default=0,
        ),
        tuple(each | _implied(meaning, ranked[0]) for each in meaning.qualifiers),
        stance_of(meaning.context),
    )


def _implied(meaning: Meaning, best: Candidate) -> dict[str, str]:
    """The qualifiers that follow from whose figure it is."""
    product, scope, stated = best.product, meaning.scope, meaning.qualifiers[0]
    if product.kind != "system":
        if _is_one_of_its_own(meaning, best):
            is_stacked = any("HBM" in layer.text for layer in meaning.context.near(*NEAR))
            return {"per": "memory_stack" if is_stacked else "accelerator"}
        is_shaders = (
            meaning.measure == "count of core" and int(meaning.context.figure.number.value) in SHADER_COUNTS
        )
        return {"of": "shader_core"} if is_shaders else {}
    if scope and scope.level == "accelerator" and scope.source != "around" and "per" not in stated:
        return {"per": "accelerator"}
    return {"of": "host"} if is_systems_own(meaning.context, meaning.metric, meaning.sign) else {}


def _is_one_of_its_own(meaning: Meaning, best: Candidate) -> bool:
    """On a card's own sheet, "4 x 16 GB" gives each part's memory and not the card's."""
    signs = meaning.context.signs
    is_sheets = bool(best.signs & {"its key", "in the title"}) and "a table of machines" not in signs
    is_open = meaning.metric.startswith("memory_") and "per" not in meaning.qualifiers[0]
    return "multiplied" in signs and is_open and is_sheets and meaning.context.figure.passage.cell is not None


def reconsidered(choices: Sequence[Choice], weights: Mapping[str, float]) -> list[Choice]:
    """A document repeats its figures, and stays with one product from figure to figure."""
    stated = _Settled(choices)
    result: list[Choice] = []
    last = None
    for choice in choices:
        if not any("its key" in each.signs for each in choice.candidates):
            before = last.products[0] if last and _goes_on(last, choice) else None
            choice = choose(
                choice.meaning,
                [_with_echoes(each, choice, before, stated) for each in choice.candidates],
                weights,
            )
        result.append(choice)
        last = choice if choice.share > LIKELY and "a baseline" not in choice.meaning.context.signs else last
    return result


class _Settled:
    """Where the document gives a product a figure beyond doubt."""

    def __init__(self, choices: Sequence[Choice]) -> None:
        self.places: dict[object, set[object]] = defaultdict(set)
        self.values: dict[object, set[str]] = defaultdict(set)
        for choice in (each for each in choices if each.share > SETTLED):
            meaning, product = choice.meaning, choice.products[0]
            self.places[product].add(meaning.context.figure.passage)
            self.values[product, _slot(meaning)].add(choice.value)
            if not meaning.context.count:
                self.places[product, meaning.metric, choice.value].add(meaning.context.figure.passage)

    def is_elsewhere(self, key: object, choice: Choice) -> bool:
        places = self.places.get(key, set())
        return len(places) > (choice.meaning.context.figure.passage in places)


def _slot(meaning: Meaning) -> object:
    return meaning.metric, frozenset(meaning.qualifiers[0].items())


def _with_echoes(candidate: Candidate, choice: Choice, before: Product | None, stated: _Settled) -> Candidate:
    product, meaning = candidate.product, choice.meaning
    # An echo must not explain away a sentence that gives one product's figure to another.
    is_outranked = any("before, acting" in each.signs for each in choice.candidates if each is not candidate)
    values = stated.values.get((product, _slot(meaning)), {choice.value})
    flags = {
        "has this figure elsewhere": stated.is_elsewhere((product, meaning.metric, choice.value), choice)
        and not is_outranked,
        "has the figure before": product == before,
        "has no figure elsewhere": not stated.is_elsewhere(product, choice),
        # The likeliest product keeps its chance: a second value may be the vendor's error.
        "a rival that has another value for it": choice.value not in values and product != choice.products[0],
    }
    return candidate._replace(signs=candidate.signs | {sign for sign, holds in flags.items() if holds})


def _goes_on(last: Choice, choice: Choice) -> bool:
    """The two stand in one paragraph or list, with no name between them."""
    one, other = last.meaning, choice.meaning
    is_alike = one.scope == other.scope and (one.measure == "count of accelerator") == (
        other.measure == "count of accelerator"
    )
    return (
        choice.block - last.block <= 1
        and is_alike
        and not other.context.signs & {"a baseline", "after a name"}
    )
