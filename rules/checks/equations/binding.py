"""Finding the stated figures that a rule's variables stand for."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ....facts.claim import LIKELY
from ....facts.extraction import SUBSYSTEMS
from ...index.bases import CONVERTED
from ...index.claims import Index, Places
from ...index.entries import Entry
from ...index.products import accelerator_in
from ...rulebook.formulas import Formula, Pattern
from ...rulebook.schema import SCOPE, Scope
from ...wording import noun

Binding = dict[str, Entry]

MOST_BINDINGS = 48


class Binder:
    """The ways to fill one rule's variables for one figure under test."""

    def __init__(self, index: Index, formula: Formula, pattern: Pattern, target: Entry):
        self.index, self.formula, self.pattern, self.target = index, formula, pattern, target
        self.borrowed: set[Entry] = set()
        """Inputs stated for a family or variant instead: they can confirm a figure, but not fault it."""
        self.rounder: set[Entry] = set()
        """Inputs that are also stated more precisely: a result may be worked from one, but gains no slack."""
        self.lacked: str | None = None
        """The first variable for which nothing was stated."""
        self.consulted: set[tuple[str, str]] = set()
        """Each product and metric whose claims bear on the bindings."""

    def bindings(self) -> list[Binding]:
        names = [name for name in self.pattern if name != self.formula.test]
        return list(islice(self._extend({self.formula.test: self.target}, names), MOST_BINDINGS))

    def shared_keys(self, name: str, metric: str) -> list[str]:
        """The qualifiers on which an input must go with the figure under test."""
        variable, bases = self.pattern[name], self.index.bases
        ours = bases.takes(self.target.metric)
        return [key for key in bases.takes(metric) if key in ours and not variable.pins(key)]

    def _extend(self, bound: Binding, names: Sequence[str]) -> Iterator[Binding]:
        if not names:
            yield bound
            return
        candidates = self._candidates(names[0], bound)
        if not candidates:
            self.lacked = self.lacked or names[0]
        for entry in candidates:
            yield from self._extend({**bound, names[0]: entry}, names[1:])

    def _candidates(self, name: str, bound: Binding) -> list[Entry]:
        """The document's own figures if it has any, else other documents', else a relative's."""
        products, own = self.index.products, self.target.document.id
        subjects = [each for scope in self.pattern[name].scope for each in self._subjects(scope, bound)]
        if found := self._stated(name, subjects, own, bound) or self._stated(name, subjects, None, bound):
            self.borrowed.update(entry for entry in found if self._may_be_another_chip(name, entry))
            return found
        relatives = [relative for each in subjects for relative in products.relatives(each, own)]
        if relatives and "peer" not in self.pattern[name].scope:
            found = self._stated(name, relatives, own, bound) or self._stated(name, relatives, None, bound)
            self.borrowed.update(entry for entry in found if not self._is_inherited(entry))
        if not found and self.target.metric == "cache_capacity" and not self.pattern[name].metric:
            stated = self._stated(name, products.unit_sources(self.target.product, own), own, bound)
            found = [entry for entry in stated if entry.qualifiers.get("per") == "compute_unit"]
        return found

    def _may_be_another_chip(self, name: str, entry: Entry) -> bool:
        """Away from the figure's own table, a name that covers several chips may mean another of them."""
        products, target = self.index.products, self.target
        if entry.shares_block(target):
            return False
        is_peer = "peer" in self.pattern[name].scope
        chips = products.chips(entry.product, entry.document.id) if is_peer else [entry.product]
        if entry.document is not target.document:
            return any(map(products.is_generic, chips))
        is_family = any(products.kind(chip) == "family" for chip in chips)
        return entry.product != target.product and is_family and target.sheet.has_several_systems

    def _is_inherited(self, entry: Entry) -> bool:
        """Members differ in how many units they have, but not in what the same page says a unit holds."""
        if entry.product in self.index.products.parents(self.target.product) and _is_of_dies(entry):
            return (
                entry.document is self.target.document and self.index.products.kind(entry.product) == "chip"
            )
        of_family = self.index.products.kind(entry.product) == "family"
        per_unit = entry.qualifiers.get("per") == "compute_unit"
        return of_family and per_unit and entry.document is self.target.document

    def _subjects(self, scope: Scope, bound: Binding) -> Sequence[str]:
        products, product, document = self.index.products, self.target.product, self.target.document.id
        if scope == "self":
            return [product]
        if scope == "peer":
            chosen = [entry.product for name, entry in bound.items() if "peer" in self.pattern[name].scope]
            return chosen[:1] or products.peers(product, document)
        counts = [e for name, e in bound.items() if e.metric == "count" and name != self.formula.test]
        if scope == "accelerator":
            likely = (e.claim for e in counts if e.claim.confidence >= LIKELY)
            named = [each.part for each in likely if each.part and each.qualifiers.get("of") == scope]
            self.consulted.add((product, "count"))
            chips = [*map(products.product, named), *self.index.chips_of(self.target)]
            chips += products.chips(product, document)
            if not chips and len(nodes := products.parts(product, document)) == 1:
                chips += products.chips(nodes[0], document)
            return [accelerator_in(product), *(chip for chip in dict.fromkeys(chips) if chip != product)]
        return [part for count in counts for part in self._parts(count) if part != product]

    def _parts(self, count: Entry) -> list[str]:
        """The product that a count names, else a related system called by the counted noun."""
        products = self.index.products
        if count.claim.part and count.is_sure and count.qualifiers.get("of") in SUBSYSTEMS:
            return [products.product(count.claim.part)]
        word = noun(count.qualifiers.get("of", "")).casefold()
        kin = [*products.peers(count.product, count.document.id)]
        kin += products.parts(count.product, count.document.id)
        return [each for each in dict.fromkeys(kin) if word in products.name(each).casefold().split()]

    def _stated(
        self, name: str, subjects: Sequence[str], document: str | None, bound: Binding
    ) -> list[Entry]:
        variable, found = self.pattern[name], list[Entry]()
        for metric in variable.metric or (self.target.metric,):
            for subject in subjects:
                self.consulted.add((subject, metric))
                if not (shelf := self.index.shelf(subject, metric, document)):
                    continue
                suits = self.index.bases.suitable.setdefault((id(variable), self.target.key[1:], metric), {})
                for basis, values in shelf.items():
                    if basis not in suits:
                        suits[basis] = self._goes_with(name, next(iter(values.values()))[None])
                    if suits[basis]:
                        found += [self._nearest(places) for places in values.values()]
        if not found:
            return found
        taken = [entry.reading for entry in bound.values() if entry.claim.is_evidence]
        found = [entry for entry in found if entry.reading not in taken]
        if self.formula.rule.same_units:
            found = [entry for entry in found if entry.in_bits == self.target.in_bits]
        return self._preferred(name, found) if len(found) > 1 else found

    def _goes_with(self, name: str, entry: Entry) -> bool:
        variable, ours, theirs = self.pattern[name], self.target.qualifiers, entry.qualifiers
        if not variable.accepts(theirs):
            return False
        for key in SCOPE:
            wanted = ours.get(key) if key == "of" and not variable.metric else None
            if not variable.pins(key) and theirs.get(key) != wanted:
                return False
        keys = self.shared_keys(name, entry.metric)
        free = (CONVERTED, *(key for key in self.formula.rule.gives if key not in theirs))
        return all(self.index.bases.matches(k, ours.get(k), theirs.get(k)) for k in keys if k not in free)

    def _nearest(self, places: Places) -> Entry:
        evidence = self.target.claim.evidence
        return places.get((evidence.block, evidence.quote)) or places.get(evidence.block) or places[None]

    def _preferred(self, name: str, found: list[Entry]) -> list[Entry]:
        """Those on the very same basis and in the same row, if any; the most precise first."""
        target = self.target
        alike = [
            entry
            for entry in found
            if all(
                entry.qualifiers.get(key) == target.qualifiers[key]
                for key in self.shared_keys(name, entry.metric)
                if key in target.qualifiers
            )
        ] or found
        alike = [entry for entry in alike if not entry.is_span] or alike
        in_row = [entry for entry in alike if entry.shares_table(target) and entry.shares_label(target)]
        chosen = in_row or alike
        self.rounder.update(entry for entry in chosen if any(_refines(other, entry) for other in chosen))
        return sorted(
            chosen,
            key=lambda e: (
                not e.is_sure,
                e.rank,
                e.interval.high - e.interval.low,
                not e.shares_block(target),
                e.order,
            ),
        )


def _is_of_dies(entry: Entry) -> bool:
    return "compute_die" in (entry.qualifiers.get("per"), entry.qualifiers.get("of"))


def _refines(finer: Entry, rounder: Entry) -> bool:
    inner, outer = finer.interval, rounder.interval
    return finer.is_sure and finer.rank <= rounder.rank and outer.low < inner.low and inner.high < outer.high
