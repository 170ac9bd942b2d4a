"""The likeliest product for each figure."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...facts.claim import Stance
from ..context import NEAR
from ..measures.hosts import is_systems_own
from ..measures.meanings import Meaning
from ..measures.stances import stance_of
from ..products.grouping import Product, Products
from .candidates import Candidate
from .weights import shares, total

NOBODY = "none of them"
"""The sign of the choice that no candidate is meant."""

LIKELY = 0.6
SETTLED = 0.9
SHADER_COUNTS = range(256, 40_000, 32)
"""So many plain "cores" on one chip are a graphics processor's."""

_FORM = re.compile(r"(?:oam|sxm[0-9]?|pcie|[0-9]{2,3}gb)+")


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
    forms = {each.product for each in ranked if _are_forms(each.product, products[0])}
    alike = {*products, *(forms if len(forms) == 1 else ())}
    alike |= {each.product for each in ranked if _are_one_node(each.product, products[0])}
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


def _are_forms(one: Product, other: Product) -> bool:
    """ "Kite K2" and "Kite K2 OAM"."""
    short, long = sorted((one.id, other.id), key=len)
    return one.kind == other.kind and long.startswith(short) and bool(_FORM.fullmatch(long, len(short)))


def _are_one_node(one: Product, other: Product) -> bool:
    """ "Osprey node", named after its site, and "Kite node", named after its chip."""
    kinds = {each.base.kind for each in (one, other) if each.base and each.name.endswith(" node")}
    return kinds == {"system", "chip"}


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


def told_apart(choices: Sequence[Choice], products: Products) -> list[Choice]:
    """Beside a product's own figure, another "per node" is its node's, and another "per chip" a part's."""
    whole = {_place(each): each.value for each in choices if each.meaning.scope is None}
    result = []
    for choice in choices:
        scope, product = choice.meaning.scope, choice.products[0]
        if (
            scope
            and scope.source in ("own", "subject")
            and whole.get(_place(choice), choice.value) != choice.value
        ):
            if scope.level == "noun" and not product.base:
                choice = replace(choice, products=(products.part_of(product, scope.what),))
            elif scope.level == "accelerator" and scope.source == "own" and not choice.meaning.context.count:
                choice = replace(
                    choice, qualifiers=tuple(each | {"per": "accelerator"} for each in choice.qualifiers)
                )
        result.append(choice)
    return result


def by_their_chips(choices: Sequence[Choice], products: Products) -> list[Choice]:
    """Where a site's nodes hold different chips, each kind of node is a product: "Osprey Kite node"."""
    held: dict[Product, dict[object, set[str]]] = defaultdict(lambda: defaultdict(set))
    for choice in choices:
        count = choice.meaning.context.count
        if (
            choice.meaning.measure == "count of accelerator"
            and count
            and count.named
            and choice.products[0].base
        ):
            for place in _nearby(choice):
                held[choice.products[0]][place].add(products.named(count.named).name)
    result = []
    for choice in choices:
        node = choice.products[0]
        chips = next(filter(None, map(held[node].get, _nearby(choice))), set())
        is_mixed = len({name.split()[0] for name in held[node][None]}) > 1
        if (
            is_mixed
            and len(chips) == 1
            and node.base
            and node.base.kind == "system"
            and node.name.endswith("node")
        ):
            noun = f"{min(chips)} {node.name.removeprefix(node.base.name).strip()}"
            choice = replace(choice, products=(products.part_of(node.base, noun),))
        result.append(choice)
    return result


def _nearby(choice: Choice) -> tuple[object, ...]:
    """Its paragraph, its list, its section and its document."""
    context = choice.meaning.context
    heading = context.own("heading").text
    return context.figure.passage, (heading, context.own("intro").text), heading, None


def _place(choice: Choice) -> object:
    return choice.block, choice.products[0], choice.meaning.metric, frozenset(choice.qualifiers[0].items())
