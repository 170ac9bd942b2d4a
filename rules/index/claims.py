"""A group's claims of every version, ranked and indexed by product and metric."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from ...facts.claim import Claim
from ...facts.names import Names
from ...facts.vocabulary import Vocabulary
from ..rulebook import Rulebook
from ..wording import metric_text
from .bases import Comparer
from .entries import MOST_VALUES, Basis, Entry, Rank, best_first
from .filing import Sheet
from .groups import Group
from .library import History
from .products import Products, accelerator_in

Places = dict[object, Entry]
"""One value's best claim (under None), and its claim in each block and each sentence."""

Shelf = dict[Basis, dict[tuple[int, ...], Places]]


class Knowledge:
    """The words and rules, which are the same for every group."""

    def __init__(self, vocabulary: Vocabulary, rulebook: Rulebook) -> None:
        self.vocabulary, self.rulebook = vocabulary, rulebook
        self.names = Names(vocabulary)
        self.bases = Comparer(rulebook.bases, vocabulary)


class Index:
    """Built once, and only read after that."""

    def __init__(
        self,
        group: Group,
        claims: Mapping[Sheet, Sequence[Claim]],
        knowledge: Knowledge,
        accepted: Collection[str] = (),
        before: "Index | None" = None,
    ) -> None:
        """The index `before` is of the same group, and lends the entries of unchanged claims."""
        self.accepted = accepted
        """The ids of the claims that a reviewer accepted."""
        self.vocabulary, self.rulebook, self.bases = knowledge.vocabulary, knowledge.rulebook, knowledge.bases
        self.names = knowledge.names
        self.products = Products(group.subjects, group.links)
        self.histories = [history.documents for history in group.histories if group.subjects]
        self.sheets = {sheet.document.id: sheet for sheet in claims}
        self.newest = {history.documents[-1] for history in group.histories if history.is_current}
        self._last_words = {pair for h in group.histories if h.is_current for pair in _unlisted(h, claims)}
        trusted = (pair for pair in claims.items() if pair[0].document.trust != "none")
        lent = {id(entry.claim): entry for entry in before.by_claim.values()} if before else {}
        entries = [
            lent.get(id(claim)) or self._entry(claim, sheet, number)
            for sheet, own in trusted
            for number, claim in enumerate(own)
        ]
        self.changed = {(entry.product, entry.metric) for entry in entries if id(entry.claim) not in lent}
        """The shelves that differ from those before."""
        self.misfits = [entry for entry in entries if not self._unit_fits(entry.claim)]
        """Claims whose unit cannot measure their metric. They make no fact and enter no equation."""
        self.by_claim: dict[str, Entry] = {e.claim.id: e for e in entries if self._unit_fits(e.claim)}
        self.by_document: dict[str, list[Entry]] = {document: [] for document in self.sheets}
        for entry in self.by_claim.values():
            self.by_document[entry.document.id].append(entry)
        self.current = best_first(entry for entry in self.by_claim.values() if entry.current)
        self.evidence: dict[tuple[str, str], list[Entry]] = {}
        """The current, asserted or estimated claims of each product and metric, best first."""
        self._counted: dict[tuple[str, str], list[str]] = {}
        self._shelves: dict[tuple[str, str, str | None], Shelf] = {}
        for entry in self.current:
            if entry.claim.is_evidence:
                self._file(entry)

    def shelf(self, product: str, metric: str, document: str | None = None) -> Shelf:
        """The distinct values stated in one document, or in any."""
        return self._shelves.get((product, metric, document), {})

    def values(self, product: str, metric: str, document: str | None = None) -> list[Entry]:
        shelf = self.shelf(product, metric, document)
        return [places[None] for values in shelf.values() for places in values.values()]

    def chips_of(self, entry: Entry) -> list[str]:
        """What a system's own document counts in it, if it names any."""
        if not entry.is_system:
            return []
        return self._counted.get((entry.product, entry.document.id), [])

    def assumptions(self, entries: Iterable[Entry]) -> tuple[str, ...]:
        """The provisional names on which setting these claims against each other rests."""
        claims, products = list(entries), self.products
        if len({entry.document.id for entry in claims}) == 1 and len({e.product for e in claims}) > 1:
            return ()
        named = {entry.claim.subject_id for entry in claims}
        early = sorted(name for name in named if products.product(name) != name) if len(named) > 1 else []
        return tuple(
            f"{products.name(name)} is taken to be an earlier name of {products.name(products.product(name))}"
            for name in early
        )

    def _unit_fits(self, claim: Claim) -> bool:
        metric = self.vocabulary.metrics.get(claim.metric)
        return metric is None or claim.dimension in metric.dimensions

    def _file(self, entry: Entry) -> None:
        self.evidence.setdefault((entry.product, entry.metric), []).append(entry)
        if entry.claim.part and entry.is_sure and entry.qualifiers.get("of") == "accelerator":
            chips = self._counted.setdefault((entry.product, entry.document.id), [])
            chips += {self.products.product(entry.claim.part)} - set(chips)
        evidence = entry.claim.evidence
        spots = (None, evidence.block, (evidence.block, evidence.quote))
        for document, places in ((entry.document.id, spots), (None, spots[:1])):
            shelf = self._shelves.setdefault((entry.product, entry.metric, document), {})
            values = shelf.setdefault(entry.basis, {})
            if len(values) < MOST_VALUES or entry.ends in values:
                known = values.setdefault(entry.ends, {})
                for place in places:
                    if place not in known or (entry.is_sure and not known[place].is_sure):
                        known[place] = entry

    def _entry(self, claim: Claim, sheet: Sheet, position: int) -> Entry:
        product, qualifiers = self.products.product(claim.subject_id), dict(claim.qualifiers)
        if qualifiers.get("per") == "accelerator":
            del qualifiers["per"]
            product = accelerator_in(product) if self.products.kind(product) == "system" else product
        document = sheet.document
        publisher = self.names.company(document.publisher) if document.publisher else None
        rank, interval = self._rank(claim, sheet, publisher), claim.interval
        is_last_word = rank == Rank.VENDOR and (document.id, claim.subject_id) in self._last_words
        current = document.id in self.newest or is_last_word
        merit = (not claim.is_sure, claim.approximate, -_day(document.date), interval.high - interval.low)
        place = (claim.evidence.cell is None, document.id, claim.subject_id, position)
        subject = self.products.name(claim.subject_id)
        return Entry(
            claim=claim,
            sheet=sheet,
            document=document,
            publisher=publisher,
            subject=subject,
            product=product,
            is_system=self.products.kind(product) == "system",
            qualifiers=qualifiers,
            basis=tuple(sorted(qualifiers.items())),
            rank=rank,
            current=current,
            label=f"{subject} {metric_text(claim.metric, claim.qualifiers, self.vocabulary)}",
            interval=interval,
            magnitude=claim.magnitude,
            order=(not current, claim.id not in self.accepted, rank, *merit, *place),
        )

    def _rank(self, claim: Claim, sheet: Sheet, publisher: str | None) -> Rank:
        if sheet.document.trust == "less":
            return Rank.LESS_TRUSTED
        if claim.stance == "estimated":
            return Rank.ESTIMATE
        vendor = self.products.subjects[claim.subject_id].vendor
        return Rank.VENDOR if vendor and publisher == self.names.company(vendor) else Rank.THIRD_PARTY


def _unlisted(history: History, claims: Mapping[Sheet, Sequence[Claim]]) -> Iterator[tuple[str, str]]:
    """The last edition to describe each product that later ones leave out, with none in its place.

    That edition is still to be had, unlike an earlier version of one file or page.
    """
    if len(history.documents) < 2:
        return
    sheets = {sheet.document.id: sheet for sheet in claims}
    editions = [sheets[each] for each in history.documents if each in sheets]
    later: set[str] = set()
    for new, old in pairwise(reversed(editions)):
        ours, theirs = ({claim.subject_id for claim in claims[each] if claim.is_sure} for each in (old, new))
        later |= {claim.subject_id for claim in claims[new]}
        if old.document.location != new.document.location and theirs <= {c.subject_id for c in claims[old]}:
            yield from ((old.document.id, product) for product in ours - later)


def _day(date: str | None) -> int:
    digits = "".join(filter(str.isdecimal, date or ""))[:8]
    return int(digits.ljust(8, "0"))
