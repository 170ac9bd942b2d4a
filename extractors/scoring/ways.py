"""From the names around a figure to the products that they can stand for."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ..context import MOST_IN_A_NODE, WHOLE, Lead, Scope
from ..measures.meanings import Meaning
from ..products.grouping import Product, Products
from ..products.mentions import Mention
from ..products.subjects import inner_chip
from .sizes import OF_A_CHIP, OF_A_SYSTEM, class_of, size_of

KEY, LINES_CHIP = "its key", "the chip of its line"
AFTER_A_CHIP, BEFORE_A_NOUN = "named after a chip", "the name before a noun"

_WITHIN_CELL = (
    *(
        "in its label, beside a key",
        "within its name",
        "right before it",
        "right after it",
        "before its bracket",
    ),
)


class Way(NamedTuple):
    """A product, and how a name reaches it where that is not its own name."""

    product: Product
    route: str = ""


class Ways:
    def __init__(self, meaning: Meaning, products: Products, chips: Mapping[Product, Product]) -> None:
        """`chips` tells what each system is known to hold."""
        self.context, self.products, self.chips = meaning.context, products, chips
        self.scope, self.kind = meaning.scope, class_of(meaning)
        self.size = size_of(meaning, products.lexicon.vocabulary)
        self.level = self.scope.level if self.scope else ""

    def found(self) -> list[tuple[Lead, Way]]:
        return [(lead, way) for lead in self._leads() for way in self._ways(lead)]

    def may_own(self, way: Way) -> bool:
        """Whether a product of its kind has such figures."""
        product = way.product
        if product.kind not in ("chip", "system") or way.route in (AFTER_A_CHIP, BEFORE_A_NOUN):
            return False
        if self.level == "accelerator" or self.kind == OF_A_CHIP:
            return product.kind == "chip"
        return product.kind == "system" or not self.is_systems or "unsorted" in product.traits

    @property
    def is_systems(self) -> bool:
        return self.kind == OF_A_SYSTEM or self.size == "too large for a chip" or self.level == "noun"

    @property
    def is_wholes(self) -> bool:
        """It is a total beside each node's figure, or counts more accelerators than a node holds."""
        count, number = self.context.count, self.context.figure.number
        is_many = count is not None and count.part == "accelerator" and float(number.value) > MOST_IN_A_NODE
        return self.scope is not None and (
            self.scope.what == WHOLE or (is_many and self.scope.source == "around")
        )

    @property
    def may_be_sum(self) -> bool:
        """In "64 Kite GPUs delivering 32 PFLOPS" no word says that the rate is each one's."""
        return self.kind == "compute" and self.level != "accelerator"

    @property
    def _is_a_nodes(self) -> bool:
        """Under words that speak of nodes, a few parts are one node's."""
        count = self.context.count
        if count is None:
            return self.size in ("chip-sized", "") and "a table of pairs" in self.context.signs
        return count.part != "node" and float(self.context.figure.number.value) <= MOST_IN_A_NODE

    @cached_property
    def _is_on_a_cards_sheet(self) -> bool:
        """The sheet of a card that names its chips gives the card's figures, unless it says "per chip"."""
        titled = (lead.mention for lead in self.context.leads if lead.sign == "in the title")
        return self.level != "accelerator" and any(each.noun_text.lower().endswith("card") for each in titled)

    def _is_only_held(self, lead: Lead) -> bool:
        """Its table names this chip, but gives the figure of what holds it."""
        is_sum = self.level == "total" and lead.mention.counted
        return lead.sign == "a chip named in its table" and (
            self.kind == OF_A_SYSTEM or is_sum or self._is_on_a_cards_sheet
        )

    def _leads(self) -> Sequence[Lead]:
        """A table settles whose most of its figures are: its key's, or the chip's that the key holds."""
        every = [lead for lead in self.context.leads if not self._is_only_held(lead)]
        keys = [lead for lead in every if lead.sign == KEY]
        if not keys:
            return every
        if "a cell of prose" in self.context.signs:
            return [lead for lead in every if self.level == "accelerator" or lead.sign != LINES_CHIP]
        key = self.products.of(keys[0].mention)
        labelled = [lead for lead in every if lead.sign == _WITHIN_CELL[0] and self._is_known(lead.mention)]
        if labelled and "its label names another product" in self.context.signs:
            return [Lead(labelled[0].mention, "within its name")]
        if key.kind != "system" or self.kind == OF_A_SYSTEM or self.level not in ("", "accelerator"):
            return keys
        inner = [lead for lead in every if lead.sign in _WITHIN_CELL and self._is_held(lead.mention)]
        if "its line holds accelerators" in self.context.signs:
            inner += [Lead(lead.mention, LINES_CHIP) for lead in inner[:1]]
        return inner or self._in_machines_line(key, keys, every)

    def _in_machines_line(self, key: Product, keys: Sequence[Lead], every: Sequence[Lead]) -> Sequence[Lead]:
        own = inner_chip(key, self.products)
        chips = [lead for lead in every if lead.sign == LINES_CHIP]
        chips = [lead for lead in chips if not own or self.products.of(lead.mention).kind != "family"]
        runs_down = "products run down" in self.context.signs
        if self.level or (self.kind == OF_A_CHIP and runs_down):
            return [Lead(chip.mention, KEY) for chip in chips] or (every if self.level and not own else keys)
        return [*keys, *chips] if runs_down else keys

    def _is_held(self, mention: Mention) -> bool:
        """A chip in a machine's cell, and not the architecture that describes the machine's own."""
        return self.products.of(mention).kind == "chip" and (mention.is_numbered or mention.counted)

    def _is_known(self, mention: Mention) -> bool:
        traits = self.products.of(mention).traits
        return self._is_held(mention) and bool(traits & {"listed", "with its maker", "with a noun"})

    def _ways(self, lead: Lead) -> Iterator[Way]:
        product = self.products.of(lead.mention)
        if lead.sign == "within its name" and lead.mention.counted:
            yield Way(self.products.named(lead.mention))
        elif self.scope and self.level == "noun":
            yield from self._by_noun(lead, product, self.scope)
        elif self.scope and self.scope.what == WHOLE and lead.sign != KEY:
            yield Way(product.base or product)
        else:
            yield from self._by_name(lead, product)

    def _by_name(self, lead: Lead, product: Product) -> Iterator[Way]:
        if not (self.kind == OF_A_SYSTEM and lead.mention.counted and product.kind != "system"):
            yield Way(product)
        is_machine = lead.sign != KEY and lead.mention.noun != "group_noun"
        if is_machine and product.base and self.level in ("", "total"):
            yield Way(product.base, BEFORE_A_NOUN)
        is_open = not self.level and lead.sign != KEY and "a cell of its own" not in self.context.signs
        may_be_chips = self.level == "accelerator" or (
            is_open and self.size != "large" and self.kind != OF_A_SYSTEM
        )
        chip = (
            self.chips.get(product) or inner_chip(product, self.products)
            if product.kind == "system"
            else None
        )
        if chip and may_be_chips:
            yield Way(chip, "by way of its system" if self.level else "the chip of a system")

    def _by_noun(self, lead: Lead, product: Product, scope: Scope) -> Iterator[Way]:
        """A figure for "each node" is the product's if that is a node, or else a node's named after it."""
        is_product = product.kind in ("chip", "system", "family")
        whole = self.products.as_noun(product, scope.what) if is_product else product
        if lead.sign == KEY or whole == product:
            yield Way(whole)
            return
        is_chip = product.kind != "system" and ("unsorted" not in product.traits or lead.mention.counted)
        is_site = product.kind == "system" and "machine" not in product.nouns
        if is_site and "node" in scope.what.lower() and (scope.source != "around" or self._is_a_nodes):
            yield Way(whole)
            return
        if not is_chip or (scope.source == "around" and self.kind != OF_A_SYSTEM):
            yield Way(product)
        yield Way(whole, AFTER_A_CHIP if is_chip else "named after another")
