"""Chosen figures that turn out to be those of a product's node or part."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..products.grouping import Product, Products
from .choices import Choice


def told_apart(choices: Sequence[Choice], products: Products) -> list[Choice]:
    """Beside a product's own figure, another "per node" is its node's, and another "per chip" a part's.

    So is any "per chip" beside a count of the product's several chips.
    """
    whole = {_place(each): each.value for each in choices if each.meaning.scope is None}
    several = (
        each for each in choices if each.meaning.measure == "count of accelerator" and each.value != "1"
    )
    holders = {(each.block, each.products[0]) for each in several}
    result = []
    for choice in choices:
        scope, product = choice.meaning.scope, choice.products[0]
        is_held = scope and scope.level == "accelerator" and (choice.block, product) in holders
        is_another = is_held or whole.get(_place(choice), choice.value) != choice.value
        if scope and scope.source in ("own", "subject") and is_another:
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
