"""Names under which a figure would say the same thing, so that they are no rivals for it."""

import re
from collections.abc import Collection

from .grouping import Product

_FORM = re.compile(r"(?:oam|sxm[0-9]?|pcie|[0-9]{2,3}gb)+")


def names_for(product: Product, others: Collection[Product]) -> set[Product]:
    """Of two forms, such as a module and a card, neither stands for the plain name."""
    forms = {each for each in others if _are_forms(each, product)}
    return {*(forms if len(forms) == 1 else ()), *(each for each in others if _are_one_node(each, product))}


def _are_forms(one: Product, other: Product) -> bool:
    """ "Kite K2" and "Kite K2 OAM"."""
    short, long = sorted((one.id, other.id), key=len)
    return one.kind == other.kind and long.startswith(short) and bool(_FORM.fullmatch(long, len(short)))


def _are_one_node(one: Product, other: Product) -> bool:
    """ "Osprey node", named after its site, and "Kite node", named after its chip."""
    kinds = {each.base.kind for each in (one, other) if each.base and each.name.endswith(" node")}
    return kinds == {"system", "chip"}
