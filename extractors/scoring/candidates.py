"""The products that a figure may belong to, each with the signs for and against it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..context import WHOLE, Lead
from ..measures.meanings import Meaning
from ..products.grouping import Product, Products
from ..products.mentions import Mention
from ..products.subjects import inner_chip
from .sizes import OF_A_CHIP, OF_A_SYSTEM, class_of, size_of

RINGS = (
    (
        "its key",
        "within its name",
        "paired with it",
        "its owner",
        "its possessor",
        "before, acting",
        "before, plain",
        "the subject after it",
    ),
    (
        "heads its paragraph",
        "a topic in its paragraph",
        "in its label",
        "in its section row",
        "in its caption",
    ),
    ("in its lead-in", "heads its list", "in its heading"),
)
"""The signs of a subject, from the sentence outwards. The nearest such name hides those beyond it."""

_RING_OF_PLACE = {
    "paragraph": 1,
    "label": 1,
    "row": 1,
    "caption": 1,
    "lead-in": 2,
    "list": 2,
    "line above": 2,
    "its section": 2,
    "its heading": 2,
    "heading above": 3,
    "outer heading": 3,
    "earlier section": 3,
    "title": 3,
    "most often": 3,
}
_IN_TURN = ("a topic in", "named in", "a rival in")
"""Of the names with such a sign, the latest that fits the figure is the likeliest."""
_WITHIN_CELL = (
    "in its label, beside a key",
    "within its name",
    "right before it",
    "right after it",
    "before its bracket",
)
_OWNING = (
    "its owner",
    "its possessor",
    "right after it",
    "right before it",
    "paired with it",
    "within its name",
)
_OWNS = ("its owner", "its possessor", "paired with it", "within its name")
_SHOWING = {"numbered", "with its maker", "with a noun", "often"}
_OF_TABLES = {"a table of machines", "a table of virtual machines", "its machine has one accelerator"}


class Candidate(NamedTuple):
    product: Product
    signs: frozenset[str]
    mention: Mention | None = None
    """Where the product is named as it stands, and not by way of another."""


class _Way(NamedTuple):
    """How a lead reaches a product."""

    product: Product
    route: str = ""


class Candidates:
    def __init__(self, meaning: Meaning, products: Products, chips: Mapping[Product, Product]) -> None:
        """`chips` tells what each system is known to hold."""
        self.meaning, self.context, self.products, self.chips = meaning, meaning.context, products, chips
        self.scope, self.kind = meaning.scope, class_of(meaning)
        self.size = size_of(meaning, products.lexicon.vocabulary)
        self.level = self.scope.level if self.scope else ""

    def found(self) -> list[Candidate]:
        ways = [(lead, way) for lead in self._leads() for way in self._ways(lead)]
        fitting = {way.product for _, way in ways if self._may_own(way)}
        near = {lead.sign for lead, way in ways if way.product in fitting and lead.mention.shown}
        ring = next((index for index, signs in enumerate(RINGS) if near.intersection(signs)), len(RINGS))
        signs: dict[_Way, set[str]] = {way: set() for _, way in ways}
        latest: dict[str, Mention] = {}
        for lead, way in ways:
            is_latest = way.product in fitting and latest.setdefault(lead.sign, lead.mention) is lead.mention
            signs[way].add(self._sign(lead.sign, ring, is_latest))
        mentions = {way: lead.mention for lead, way in reversed(ways) if not way.route}
        owners = {way.product for lead, way in ways if lead.sign in _OWNS and way.product in fitting}
        has_near_chip = any(
            w.product in fitting
            and w.product.kind == "chip"
            and "earlier" not in lead.sign
            and "often" not in lead.sign
            for lead, w in ways
        )
        has_system = any(way.product.kind != "chip" and not way.route for way in signs)
        is_alone = len({(way.product.base or way.product) for way in signs}) == 1
        for (product, route), own in signs.items():
            if far := {sign for sign in own if sign.startswith("beyond")}:
                own -= far
                own.add("named further out too" if own else min(far))
            own.update(["the only name"] * is_alone)
            own |= {
                *self._fit(product, has_near_chip),
                *filter(None, [route, self._maker(product) if ring else ""]),
            }
            if has_near_chip and product.kind == "family" and "its key" not in own:
                own.add("a family beside a chip")
            if route == "named after a chip" and not has_system:
                own.add("named after a chip, where no system is named")
            if owners and product not in owners and "its key" not in own:
                own.add("another name owns it")
        return [Candidate(way.product, frozenset(own), mentions.get(way)) for way, own in signs.items()]

    def _sign(self, sign: str, nearest: int, is_latest: bool) -> str:
        ring = next((ring for place, ring in _RING_OF_PLACE.items() if place in sign), 0)
        if "a baseline" in self.context.signs and sign not in _OWNING and sign != "its key":
            role = "a rival" if "rival" in sign else "its subject" if ring <= nearest else "another name"
            return f"a baseline, and {role}"
        if ring > nearest:
            return f"beyond a nearer name, ring {ring}"
        return f"{sign}, the latest" if is_latest and sign.startswith(_IN_TURN) else sign

    def _leads(self) -> list[Lead]:
        """A table settles whose most of its figures are: its key's, or the chip's that the key holds."""
        every, of = list(self.context.leads), self.products.of
        if self.kind == OF_A_SYSTEM:
            every = [lead for lead in every if lead.sign != "a chip named in its table"]
        keys = [lead for lead in every if lead.sign == "its key"]
        if not keys:
            return every
        if "a cell of prose" in self.context.signs:
            return [
                lead for lead in every if self.level == "accelerator" or lead.sign != "the chip of its line"
            ]
        if (
            self.kind == OF_A_SYSTEM
            or of(keys[0].mention).kind != "system"
            or self.level not in ("", "accelerator")
        ):
            return keys
        if inner := [lead for lead in every if lead.sign in _WITHIN_CELL and self._is_held(lead.mention)]:
            return inner
        chips = [lead for lead in every if lead.sign == "the chip of its line"]
        if inner_chip(of(keys[0].mention), self.products):
            chips = [lead for lead in chips if of(lead.mention).kind != "family"]
        runs_down = "products run down" in self.context.signs
        if self.level or (self.kind == OF_A_CHIP and runs_down):
            return [Lead(chip.mention, "its key") for chip in chips] or (
                keys if not self.level or inner_chip(of(keys[0].mention), self.products) else every
            )
        return [*keys, *chips] if runs_down else keys

    def _is_held(self, mention: Mention) -> bool:
        """A chip in a machine's cell, and not the architecture that describes the machine's own."""
        return self.products.of(mention).kind == "chip" and (mention.is_numbered or mention.counted)

    def _ways(self, lead: Lead) -> Iterator[_Way]:
        product = self.products.of(lead.mention)
        if self.scope and self.level == "noun":
            yield from self._by_noun(lead, product, self.scope.what, self.scope.source != "around")
            return
        if self.scope and self.scope.what == WHOLE and lead.sign != "its key":
            yield _Way(product.base or product)
            return
        if not (self.kind == OF_A_SYSTEM and lead.mention.counted and product.kind != "system"):
            yield _Way(product)
        if (
            lead.sign != "its key"
            and product.base
            and self.level in ("", "total")
            and lead.mention.noun != "group_noun"
        ):
            yield _Way(product.base, "the name before a noun")
        is_open = not self.level and lead.sign != "its key" and "a cell of its own" not in self.context.signs
        may_be_chips = self.level == "accelerator" or (
            is_open and self.size != "large" and self.kind != OF_A_SYSTEM
        )
        if (
            product.kind == "system"
            and may_be_chips
            and (chip := self.chips.get(product) or inner_chip(product, self.products))
        ):
            yield _Way(chip, "by way of its system" if self.level else "the chip of a system")

    def _by_noun(self, lead: Lead, product: Product, noun: str, is_stated: bool) -> Iterator[_Way]:
        """A figure for "each node" is the product's if that is a node, or else a node's named after it."""
        whole = (
            self.products.as_noun(product, noun) if product.kind in ("chip", "system", "family") else product
        )
        if lead.sign == "its key" or whole == product:
            yield _Way(whole)
            return
        is_chip = product.kind != "system" and ("unsorted" not in product.traits or lead.mention.counted)
        is_site = product.kind == "system" and "numbered" not in product.traits
        if not ((is_chip and (is_stated or self.kind == OF_A_SYSTEM)) or (is_site and is_stated)):
            yield _Way(product)
        yield _Way(whole, "named after a chip" if is_chip else "named after another")

    def _may_own(self, way: _Way) -> bool:
        product = way.product
        if product.kind not in ("chip", "system") or way.route in (
            "named after a chip",
            "the name before a noun",
        ):
            return False
        is_open = "unsorted" in product.traits
        if self.level == "accelerator" or self.kind == OF_A_CHIP:
            return product.kind == "chip"
        is_systems = self.kind == OF_A_SYSTEM or self.size == "too large for a chip" or self.level == "noun"
        return product.kind == "system" or not is_systems or is_open

    def _maker(self, product: Product) -> str:
        makers = {
            maker
            for layer in self.context.near("before", "lead", "label")
            for maker in layer.values("vendor")
        }
        if not makers or not product.vendor:
            return ""
        return "its sentence names its maker" if product.vendor in makers else "another maker's"

    def _fit(self, product: Product, has_chip: bool) -> Iterator[str]:
        """Whether it is a product at all, and one of a kind that has such a figure."""
        count, scope = self.context.count, self.scope
        kind = "name" if "unsorted" in product.traits and not product.base else product.kind
        yield from (f"{trait} name" for trait in product.traits & {"plain", "doubtful", "titled"})
        # However many things show that a name is a product's, they say nothing of whose a figure is.
        yield from ["a known name"] * (len(product.traits & _SHOWING) > 1 or "listed" in product.traits)
        yield from ["a model's name"] * bool(product.traits & {"numbered", "listed"})
        yield f"a {kind}"
        yield f"{self.kind}: {kind}"
        if (
            scope
            and self.level == "accelerator"
            and scope.source != "around"
            and kind == "system"
            and not has_chip
        ):
            yield "for each accelerator of a system that names none"
        elif scope:
            is_called = self.level == "noun" and self.products.is_called(product, scope.what)
            what = (
                "such a system" if is_called else "a node" if product.base and self.level == "total" else kind
            )
            yield f"for {self.level} ({scope.source}): {what}"
        if self.size:
            yield f"{self.size}: {kind}"
        if count is None:
            yield from (f"{sign}: {kind}" for sign in self.context.signs & _OF_TABLES)
        elif count.named and self.products.named(count.named) == product:
            yield "what it counts"
