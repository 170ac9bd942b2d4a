"""The products that a figure may belong to, each with the signs for and against it."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ..measures.meanings import Meaning
from ..products.grouping import Product, Products
from ..products.mentions import Mention
from .ways import AFTER_A_CHIP, KEY, Way, Ways

RINGS = (
    (
        *(KEY, "within its name", "paired with it", "its owner", "its possessor"),
        *("before, acting", "before, plain", "the subject after it", "its clause is about it"),
    ),
    (
        "heads its paragraph",
        "a topic in its paragraph",
        "in its label",
        "in its section row",
        "in its caption",
    ),
    ("in its list's item above", "in its lead-in", "heads its list", "in its heading"),
)
"""The signs of a subject, from the sentence outwards. The nearest such name hides those beyond it."""

BEYOND = "beyond a nearer name"

_PLACES = (
    (),
    ("paragraph", "label", "row", "caption"),
    ("lead-in", "list", "line above", "its section", "its heading"),
    ("heading above", "outer heading", "earlier section", "title", "most often"),
)
"""For each ring, the words that show that a sign is of it."""
_IN_TURN = ("a topic in", "named in", "a rival in")
"""Of the names with such a sign, the latest that fits the figure is the likeliest."""
_HEADING = {*RINGS[1], *RINGS[2], "in a heading above", "in the title"} - {"a topic in its paragraph"}
_IN_A_TABLE = ("in its caption", "in its label", "in its section row")
_OWNS = ("its owner", "its possessor", "paired with it", "within its name")
_BESIDE = (*_OWNS, "right after it", "right before it", KEY)
_SHOWING = {"defined", "numbered", "listed", "with its maker"}
_CROWDS = (2, 4, 8)
"""The names beyond a nearer one share their chance: from so many on, each has less."""
_OF_TABLES = {"a table of machines", "a table of virtual machines", "its machine has one accelerator"}


class Candidate(NamedTuple):
    product: Product
    signs: frozenset[str]
    mention: Mention | None = None
    """Where the product is named as it stands, and not by way of another."""


@cache
def _ring(sign: str) -> int:
    return next((ring for ring, places in enumerate(_PLACES) if any(each in sign for each in places)), 0)


@cache
def _is_far(sign: str) -> bool:
    return sign.startswith(BEYOND) or ("earlier section" in sign and "latest" not in sign)


class Candidates:
    def __init__(self, meaning: Meaning, products: Products, chips: Mapping[Product, Product]) -> None:
        self.ways = Ways(meaning, products, chips)
        self.context, self.scope, self.products = meaning.context, meaning.scope, products
        self.leads = self.ways.found()
        self.fitting = {way.product for _, way in self.leads if self.ways.may_own(way)}
        near = [
            way.product for lead, way in self.leads if _ring(lead.sign) < len(RINGS) or "title" in lead.sign
        ]
        self.has_chip = any(each.kind == "chip" and each in self.fitting for each in near)
        if not self.has_chip and not self.ways.is_systems:
            self.fitting |= {each for each in near if each.kind == "family"}

    def found(self) -> list[Candidate]:
        signs = self._by_place()
        mentions = {way: lead.mention for lead, way in reversed(self.leads) if not way.route}
        owners = {way.product for lead, way in self.leads if lead.sign in _OWNS} & self.fitting
        has_system = any(way.product.kind != "chip" and not way.route for way in signs)
        is_alone = len({(way.product.base or way.product) for way in signs}) == 1
        far = [own for own in signs.values() if all(map(_is_far, own))]
        for own in far:
            own.update(f"one of {size} names further out" for size in _CROWDS if len(far) >= size)
        for (product, route), own in signs.items():
            flags = {
                route: bool(route),
                "the only name": is_alone,
                "named after a chip, where no system is named": route == AFTER_A_CHIP and not has_system,
                "one of several, for a rate": "before, counted" in own and self.ways.may_be_sum and not route,
                "a sheet of figures under its title": "in the title" in own and not route and self._is_sheet,
                "heads the section around it": "in a heading above" in own and "in the title" not in own,
                "another name owns it": bool(owners) and product not in owners and KEY not in own,
            }
            flags |= {} if KEY in own else self._beside_others(product)
            own.update(self._fit(product), (sign for sign, holds in flags.items() if holds))
        return [Candidate(way.product, frozenset(own), mentions.get(way)) for way, own in signs.items()]

    @property
    def _is_sheet(self) -> bool:
        """It stands in a table that names nothing itself."""
        is_named = any(lead.sign in _IN_A_TABLE for lead, _ in self.leads)
        return "a cell of its own" in self.context.signs and not is_named

    def _beside_others(self, product: Product) -> dict[str, bool]:
        """A more exact name is likelier to be meant than a wider one."""
        nouns = {lead.mention.noun for lead, way in self.leads if way.product == product}
        has_product = any("listed" in way.product.traits for _, way in self.leads)
        is_machine = product.kind == "system" and "machine" in product.nouns
        return {
            "a family beside a chip": self.has_chip and product.kind == "family",
            "named as an architecture, beside a chip": self.has_chip and nouns == {"architecture_noun"},
            "an architecture beside a product": has_product and "architecture's" in product.traits,
            "a machine, for the whole": self.ways.is_wholes and is_machine,
        }

    def _by_place(self) -> dict[Way, set[str]]:
        """The signs of where each product is named."""
        fitting = [
            (lead, way) for lead, way in self.leads if way.product in self.fitting and lead.mention.shown
        ]
        near = {lead.sign for lead, _ in fitting}
        ring = next((index for index, signs in enumerate(RINGS) if near.intersection(signs)), len(RINGS))
        signs: dict[Way, set[str]] = {way: set() for _, way in self.leads}
        latest: dict[str, Mention] = {}
        for lead, way in self.leads:
            is_latest = (
                way.product in self.fitting and latest.setdefault(lead.sign, lead.mention) is lead.mention
            )
            signs[way].add(self._sign(lead.sign, ring, is_latest))
        for way, own in signs.items():
            if len(own) > 1 and BEYOND in own:
                own.remove(BEYOND)
            if "a baseline" not in self.context.signs and all(_ring(sign) > ring for sign in own - {BEYOND}):
                is_titles = ring < 2 and own >= {"in its heading", "in the title"}
                own.update(["only the title's, beyond a nearer name"] * is_titles)
                own.add(f"{BEYOND} in its {'sentence' if ring == 0 else 'section'}")
            own.update(self._maker(way.product) if ring else ())
        leading = (way for lead, way in fitting if ring == len(RINGS) or lead.sign in RINGS[ring])
        if "a baseline" not in self.context.signs and (nearest := next(leading, None)):
            signs[nearest].add("the nearest name that fits")
        return signs

    def _sign(self, sign: str, nearest: int, is_latest: bool) -> str:
        ring = _ring(sign)
        if "a baseline" in self.context.signs and sign not in _BESIDE:
            role = "a rival" if "rival" in sign else "its subject" if ring <= nearest else "another name"
            return f"a baseline, and {role}"
        if ring > nearest and sign not in _HEADING and not (sign.startswith("a topic in its") and is_latest):
            return BEYOND
        return f"{sign}, the latest" if is_latest and sign.startswith(_IN_TURN) else sign

    def _maker(self, product: Product) -> Iterator[str]:
        layers = self.context.near("before", "lead", "label")
        makers = {maker for layer in layers for maker in layer.values("vendor")}
        if makers and product.vendor:
            yield "its sentence names its maker" if product.vendor in makers else "another maker's"
        elif product.vendor and (makers := set(self.context.own("heading").values("vendor"))):
            yield from ["under another maker's heading"] * (product.vendor not in makers)

    def _fit(self, product: Product) -> Iterator[str]:
        """Whether it is a product at all, and one of a kind that has such a figure."""
        count, traits = self.context.count, product.traits
        kind = "name" if "unsorted" in traits and not product.base else product.kind
        yield from (f"{trait} name" for trait in traits & {"plain", "doubtful", "titled"})
        # One sign for all: a famous name is no likelier to be meant than any other product's.
        yield from ["a known name"] * bool(traits & _SHOWING or traits >= {"with a noun", "often"})
        yield from (f"a {kind}", f"{self.ways.kind}: {kind}", *self._for_scope(product, kind))
        if self.ways.size and not (self.ways.size == "chip-sized" and self.ways.level == "total"):
            yield f"{self.ways.size}: {kind}"
        labels = (part for layer in self.context.near("label") for part in layer.values("part"))
        if self.ways.kind == "power" and self.ways.size == "chip-sized" and "accelerator" in labels:
            yield f"its label is of the accelerator: {kind}"
        if count is None:
            yield from (f"{sign}: {kind}" for sign in self.context.signs & _OF_TABLES)
        elif count.named and self.products.named(count.named) == product:
            yield "what it counts"

    def _for_scope(self, product: Product, kind: str) -> Iterator[str]:
        if (scope := self.scope) is None:
            return
        if (
            scope.level == "accelerator"
            and scope.source != "around"
            and kind == "system"
            and not self.has_chip
        ):
            yield "for each accelerator of a system that names none"
        elif scope.level == "noun" and self.products.is_called(product, scope.what):
            yield f"for noun ({scope.source}): such a system"
        else:
            is_node = scope.level == "total" and product.base and "machine" in product.nouns
            yield f"for {scope.level} ({scope.source}): {'a node' if is_node else kind}"
