"""A document's products: each with one name, one kind and one vendor."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ..lexicon import SYSTEM_NOUNS, Lexicon
from .kinds import Kind, kind_of, signs_of_kind, votes_of
from .mentions import Mention
from .names import Spellings, spelling
from .shapes import name_key

_DESCRIBING = ("gpu", "compute", "series", "based", "powered", "accelerated")

OFTEN = 4
"""From this many mentions on, a name is one that the document is about."""


@dataclass(frozen=True)
class Product:
    id: str
    name: str = field(compare=False)
    kind: Kind = field(compare=False)
    vendor: str | None = field(default=None, compare=False)
    traits: frozenset[str] = field(default=frozenset(), compare=False)
    """The signs that it is a product at all."""
    nouns: frozenset[str] = field(default=frozenset(), compare=False)
    """What a system is called: "server", "rack"."""
    base: "Product | None" = field(default=None, compare=False)
    """For "Kite node", Kite."""


@lru_cache(maxsize=1024)
def singular(noun: str) -> str:
    """ "GPU Compute Nodes" is "node"."""
    words = [word for word in noun.split() if word.lower() not in _DESCRIBING]
    return re.sub(r"(?<=[^si])s$", "", " ".join(words))


class Products:
    def __init__(
        self,
        spellings: Spellings,
        names: Mapping[str, str],
        lexicon: Lexicon,
        hints: Iterable[tuple[Mention, str]] = (),
    ) -> None:
        """`hints` are signs of a kind that a mention's own words do not show."""
        self._spellings, self._names, self.lexicon = spellings, names, lexicon
        mentions: dict[str, list[Mention]] = defaultdict(list)
        keys: dict[str, set[str]] = defaultdict(set)
        for key, name in names.items():
            mentions[name_key(name)] += spellings.mentions[key]
            keys[name_key(name)].add(key)
        signs: dict[str, Counter[str]] = defaultdict(Counter)
        for mention, sign in hints:
            # That "Kite Rack" is a system says nothing of Kite.
            signs[name_key(self._name(mention))][sign] += mention.noun != "group_noun"
        self._unbuilt = {
            (key := name_key(name)): (name, keys[key], mentions[key], signs[key])
            for name in reversed(list(dict.fromkeys(names.values())))
        }
        self._products: dict[str, Product] = {}

    def _at(self, key: str) -> Product:
        """Built when first asked for: most names never stand near a figure."""
        if key not in self._products:
            self._products[key] = self._product(*self._unbuilt[key])
        return self._products[key]

    def _name(self, mention: Mention) -> str:
        return self._names[name_key(spelling(mention))]

    def _product(
        self, name: str, keys: set[str], mentions: Sequence[Mention], signs: Counter[str]
    ) -> Product:
        catalogue = self.lexicon.vocabulary.products
        listed = catalogue.get(name)
        signs = signs + Counter(sign for mention in mentions for sign in signs_of_kind(mention, self.lexicon))
        votes = votes_of(signs)
        # "Kite 80GB PCIe" is of the kind of "Kite".
        if (parent := catalogue.get(re.split("[ -]", name)[0])) and parent.kind == "chip":
            is_variant = all(word.shape in ("variant", "size") for word in mentions[0].words[1:])
            votes["chip"] += 10 if is_variant else 3
        vendors = Counter(mention.vendor for mention in mentions if mention.vendor)
        is_keyed = not keys.isdisjoint(self._spellings.keyed)
        traits = {
            "numbered": mentions[0].is_numbered,
            "listed": listed is not None,
            "with its maker": bool(vendors),
            "with a noun": votes["chip"] + votes["system"] + signs["group_noun"] > 0,
            "called a chip": any(signs[each] for each in ("chip_noun", "is chip_noun", "chip column")),
            "defined": any(
                mention.predicate or (mention.is_alone and signs["holds accelerators"])
                for mention in mentions
            ),
            "architecture's": bool(signs["architecture's name"]),
            "titled": not keys.isdisjoint(self._spellings.titled),
            "often": len(mentions) >= OFTEN,
            "doubtful": not is_keyed and not any(mention.shown for mention in mentions),
            "unsorted": listed is None and not any(votes.values()),
        }
        is_title = traits["titled"] and any(mention.heads and mention.is_alone for mention in mentions)
        traits["plain"] = not (is_keyed or is_title) and not any(
            traits[each] for each in ("numbered", "listed", "with its maker", "with a noun")
        )
        return Product(
            id=name_key(name),
            name=name,
            kind=listed.kind if listed else kind_of(votes, mentions),
            vendor=(listed and listed.vendor) or next((vendor for vendor, _ in vendors.most_common(1)), None),
            traits=frozenset(trait for trait, holds in traits.items() if holds),
            nouns=frozenset(self._nouns(mentions, signs)),
        )

    def _nouns(self, mentions: Sequence[Mention], signs: Counter[str]) -> Iterator[str]:
        """The nouns under which a system is itself, and not a part of it or a group of it."""
        is_site = signs["is site_noun"] or signs["site_noun"] or not mentions[0].is_numbered
        if (
            signs["machine column"]
            or any(each.is_implied and each.predicate for each in mentions)
            or not is_site
        ):
            yield "machine"
        groups = Counter(singular(each.noun_text).lower() for each in mentions if each.noun == "group_noun")
        if any(mention.noun not in SYSTEM_NOUNS for mention in mentions) and not signs["machine_noun"]:
            yield from (noun for noun, _ in groups.most_common(1))
        if signs["system's name"]:
            yield from ("platform", "baseboard", "rack")

    def named(self, mention: Mention) -> Product:
        """The product of its name, whatever noun follows."""
        return self._at(name_key(self._name(mention)))

    def of(self, mention: Mention) -> Product:
        product = self.named(mention)
        return self.as_noun(product, mention.noun_text) if mention.noun in SYSTEM_NOUNS else product

    def find(self, name: str) -> Product | None:
        key = name_key(self._names.get(name_key(name), name_key(name)))
        return self._at(key) if key in self._unbuilt else None

    def is_called(self, product: Product, noun: str) -> bool:
        """Whether "the rack" or "each server" can be this product itself."""
        noun, is_machine = singular(noun).lower(), "machine" in product.nouns
        if product.kind != "system":
            # Nothing is known of its kind, so "the machine" may well be it.
            return "unsorted" in product.traits and self.lexicon.is_cue(noun, "whole_noun", "site_noun")
        if noun in product.nouns:
            return True
        if self.lexicon.is_cue(noun, "machine_noun"):
            return is_machine or not (product.base or noun in ("node", "blade", "chassis", "partition"))
        return self.lexicon.is_cue(noun, "site_noun") and not (is_machine or product.base)

    def as_noun(self, product: Product, noun: str) -> Product:
        """The product itself, or the node, rack or pod that is named after it."""
        base = product.base or product
        if self.is_called(product, noun) or product.kind in ("host", "other"):
            return product
        is_base = base.name.lower().endswith(singular(noun).lower()) or self.is_called(base, noun)
        return base if is_base else self.part_of(base, noun)

    def part_of(self, base: Product, noun: str) -> Product:
        noun = singular(noun) or noun
        name = f"{base.name} {noun.title() if noun.isupper() and len(noun) > 3 else noun}"
        if known := self.find(name):
            return known
        name = self._spellings.catalogue.get(name_key(name), name)
        nouns = {noun.lower(), *["machine"] * self.lexicon.is_cue(noun.split()[-1], "machine_noun")}
        return Product(name_key(name), name, "system", base.vendor, base.traits, frozenset(nouns), base)
