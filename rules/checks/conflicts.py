"""The same figure stated twice, with two values, among the current documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from ...facts.names import plain_id
from ..index.claims import Index
from ..index.entries import MOST_VALUES, Basis, Entry, Rank, by_value
from ..rulebook.intervals import change_text, meaning_text
from .diagnosis import cause_text, likely_causes, part_counts
from .discrepancy import Discrepancy, gap_between, severity_of
from .equations import Trial
from .families import generic_doubt

Value = list[Entry]
"""The claims that agree on one value of one key, best first."""

LEADERS = 3
"""The best values of a key, with which each other value is compared."""

NEAR_RATING = Fraction(1, 4)
NO_FORMAT = "neither figure says in which precision it is counted"


class Dispute(NamedTuple):
    """Two values that disagree, the better one first."""

    one: Value
    other: Value
    pair: tuple[Entry, Entry]
    """The claims that show it best."""
    doubt: str | None
    """Why both may be right."""

    @property
    def level(self) -> int:
        """An alarm, a question or a note."""
        return 2 if self.doubt else 0 if all(entry.is_sure for entry in self.pair) else 1

    @property
    def in_one_document(self) -> bool:
        return self.pair[0].document is self.pair[1].document


def find_conflicts(index: Index, trials: Sequence[Trial]) -> Iterator[Discrepancy]:
    related: set[frozenset[object]] = {
        frozenset((trial.target.reading, entry.reading))
        for trial in trials
        if trial.holds and trial.formula.relation == "=" and trial.formula.rule.report == "holds"
        for entry in trial.entries[1:]
        if entry.qualifiers.get("format") == trial.target.qualifiers.get("format")
    }
    for key in sorted(index.evidence):
        if len(index.evidence[key]) > 1:
            disputes = _Stated(index, index.evidence[key], related).disputes()
            yield from (_discrepancy(dispute, index) for dispute in _one_for_each_value(disputes))


def _one_for_each_value(disputes: Sequence[Dispute]) -> list[Dispute]:
    """Three values make two disputes, but a document that contradicts itself is always reported."""
    kept: list[Dispute] = []
    places: dict[int, list[int]] = defaultdict(list)
    for dispute in sorted(disputes, key=lambda d: (d.level, not d.in_one_document, _closeness(d.pair)[1])):
        sides = (id(dispute.one), id(dispute.other))
        earlier = [places[side][:MOST_VALUES] for side in sides]
        twin = next((n for each in earlier for n in each if _is_twin(kept[n], dispute)), None)
        if twin is not None:
            kept[twin] = _widened(kept[twin], dispute)
        elif not _is_reported(dispute, [[kept[number] for number in each] for each in earlier]):
            twin = len(kept)
            kept.append(dispute)
        else:
            continue
        for side in sides:
            places[side].append(twin)
    return kept


def _is_twin(first: Dispute, dispute: Dispute) -> bool:
    """The same two values, one of them with other qualifiers."""
    straight = first.one[0].agrees(dispute.one[0]) and first.other[0].agrees(dispute.other[0])
    return straight or (first.one[0].agrees(dispute.other[0]) and first.other[0].agrees(dispute.one[0]))


def _widened(first: Dispute, twin: Dispute) -> Dispute:
    if twin.doubt and not first.doubt:
        return first
    one, other = (twin.one, twin.other) if first.one[0].agrees(twin.one[0]) else (twin.other, twin.one)
    return first._replace(
        one=list(dict.fromkeys(first.one + one)), other=list(dict.fromkeys(first.other + other))
    )


def _is_reported(dispute: Dispute, earlier: Sequence[Sequence[Dispute]]) -> bool:
    if dispute.doubt:
        return bool(earlier[1])
    return all(any(each.in_one_document or not dispute.in_one_document for each in side) for side in earlier)


class _Stated:
    """All claims about one metric of one product."""

    def __init__(self, index: Index, entries: Sequence[Entry], related: set[frozenset[object]]):
        self.index, self.related = index, related
        grouped: dict[Basis, list[Entry]] = defaultdict(list)
        for entry in entries:
            grouped[entry.basis].append(entry)
        self.values = {basis: by_value(grouped[basis]) for basis in sorted(grouped)}
        self._documents = {id(v): _by_document(v) for values in self.values.values() for v in values}

    def disputes(self) -> list[Dispute]:
        found = (self._dispute(one, other) for one, other in self._pairs() if not one[0].agrees(other[0]))
        return [dispute for dispute in found if dispute]

    def _pairs(self) -> list[tuple[Value, Value]]:
        """Those on one basis first, then those on compatible bases; the better value on the left."""
        pairs = [
            (one, other)
            for values in self.values.values()
            for place, one in enumerate(values[:LEADERS])
            for other in values[place + 1 :]
        ]
        for left, right in combinations(self.values, 2):
            if self.index.bases.compatible(left, right):
                ours, theirs = self.values[left], self.values[right]
                across = [
                    (a, b) for n, a in enumerate(ours) for b in (theirs if n < LEADERS else theirs[:LEADERS])
                ]
                pairs += [(a, b) if a[0].order < b[0].order else (b, a) for a, b in across]
        return pairs

    def _shared(self, one: Value, other: Value) -> list[tuple[Entry, Entry]]:
        """Pairs of claims by which one document gives both values."""
        ours, theirs = self._documents[id(one)], self._documents[id(other)]
        fewer = min(ours, theirs, key=len)
        both = [document for document in fewer if document in ours and document in theirs][:MOST_VALUES]
        return [(a, b) for document in both for a in ours[document] for b in theirs[document]]

    def _dispute(self, one: Value, other: Value) -> Dispute | None:
        shared = self._shared(one, other)
        options = [(a, b) for a, b in shared if a.stands_beside(b)]
        if any(a.claim.evidence.cell or a.rank == Rank.VENDOR for a, _ in options):
            return None
        # A third party's sentence that gives both values reports the conflict, and takes no side.
        reporting = {entry for pair in options for entry in pair}
        for ours, (rival, *_) in ((one, other), (other, one)):
            reporting.update(e for e in ours[:MOST_VALUES] if e.sheet.prints_beside(e.claim, rival.claim))
        left, right = ([e for e in value[:MOST_VALUES] if e not in reporting] for value in (one, other))
        pairs = [pair for pair in shared if reporting.isdisjoint(pair)]
        pairs = sorted([*pairs, *((a, b) for a in left for b in right)], key=_closeness)
        pair = next((pair for pair in pairs if not pair[0].agrees(pair[1])), None)
        if pair is None or self._reconciled(*pair) or frozenset(e.reading for e in pair) in self.related:
            return None
        doubt = self._doubt(*pair) or self._other_scope(*pair) or self._other_scope(*pair[::-1])
        if doubt and pair[0].document is pair[1].document and "format" in doubt:
            return None
        return Dispute(one, other, pair, doubt)

    def _reconciled(self, one: Entry, other: Entry) -> bool:
        """More fully qualified claims show that the two values are for different things."""
        compatible = self.index.bases.compatible
        return any(not compatible(a, b) for a in self._refinements(one) for b in self._refinements(other))

    def _refinements(self, entry: Entry) -> list[Basis]:
        return [entry.basis] + [
            basis
            for basis, values in self.values.items()
            if not set(basis) <= set(entry.basis)
            and self.index.bases.compatible(basis, entry.basis)
            and any(value[0].agrees(entry) for value in values[:LEADERS])
        ]

    def _part_with(self, entry: Entry) -> Entry | None:
        """The same value, stated for one link, die or other part."""
        if "per" in entry.qualifiers:
            return None
        stated = self.index.values(entry.product, entry.metric)
        of = entry.qualifiers.get("of")
        parts = (each for each in stated if "per" in each.qualifiers and each.qualifiers.get("of") == of)
        return next((part for part in parts if part.magnitude == entry.magnitude), None)

    def _other_scope(self, sentence: Entry, other: Entry) -> str | None:
        """A document that gives both values, a count of parts apart, means both."""
        own = self.index.values(sentence.product, sentence.metric, sentence.document.id)
        small, large = sorted((sentence, other), key=lambda entry: entry.magnitude)
        for count in (
            part_counts(small, self.index) if sentence.row is None and any(map(other.agrees, own)) else ()
        ):
            if count.magnitude > 2 and large.interval.overlaps(small.interval.scaled(count.magnitude)):
                return f"they differ by the {count.label}, so a sentence may speak of a part or of the whole"
        return None

    def _doubt(self, one: Entry, other: Entry) -> str | None:
        index = self.index
        if excuse := index.bases.excuse(one, other):
            return excuse
        for entry in (one, other):
            if entry.row is None and (part := self._part_with(entry)):
                return f"{entry.text} is also the {part.label}, which the sentence may mean"
        heads = [entry.row_name for entry in (one, other) if entry.row_name and not _is_named_by_row(entry)]
        if one.document is other.document and len(set(heads)) == 2:
            return f"one is given for {heads[0]} and the other for {heads[1]}, which may hold other variants"
        if _are_parallel(one, other):
            titles = (entry.claim.labels.heading for entry in (one, other))
            return "like tables under “{}” and “{}” may describe two variants".format(*titles)
        is_one_row = one.shares_label(other) and (one.document is not other.document or not one.is_system)
        if not is_one_row and index.bases.has_several(one) and one.claim.value != other.claim.value:
            return "a product can have more than one of these"
        if not (one.shares_label(other) or self._are_the_only_ratings(one, other)) and self._lacks_format(
            one
        ):
            return NO_FORMAT
        return generic_doubt(one, other, index)

    def _lacks_format(self, entry: Entry) -> bool:
        return "format" in self.index.bases.takes(entry.metric) and "format" not in entry.qualifiers

    def _are_the_only_ratings(self, one: Entry, other: Entry) -> bool:
        """Formats differ by whole factors, so two near figures of a chip that has no others mean the same."""
        stated = {e.magnitude for e in self.index.values(one.product, one.metric, one.document.id)}
        is_near = gap_between(one.magnitude, other.magnitude) <= NEAR_RATING
        is_rated = one.row is not None or other.row is not None
        return (
            is_near and is_rated and one.document is other.document and len(stated) == 2 and not one.is_system
        )


def _are_parallel(one: Entry, other: Entry) -> bool:
    """Tables with the same rows, in sections of one level, of which neither names the product.

    A site's tables count the parts of many kinds of node, so for those the one label is enough.
    """
    ours, theirs = one.claim.labels, other.claim.labels
    if one.document is not other.document or not one.shares_label(other) or ours.heading == theirs.heading:
        return False
    is_named = all(plain_id(e.claim.subject) in plain_id(e.claim.evidence.quote) for e in (one, other))
    is_alike = one.sheet.are_alike(one.claim, other.claim) and ours.sections[:-1] == theirs.sections[:-1]
    return not is_named and (is_alike or (one.is_system and one.metric == "count"))


def _is_named_by_row(entry: Entry) -> bool:
    return plain_id(entry.claim.subject) in plain_id(entry.row_name or "")


def _by_document(value: Value) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = defaultdict(list)
    for entry in value:
        if len(found[entry.document.id]) < MOST_VALUES:
            found[entry.document.id].append(entry)
    return found


def _closeness(pair: tuple[Entry, Entry]) -> tuple[int, int, bool, bool]:
    one, other = pair
    unsure = sum(not entry.is_sure for entry in pair)
    return unsure, one.rank + other.rank, one.document is not other.document, not one.shares_label(other)


def _discrepancy(dispute: Dispute, index: Index) -> Discrepancy:
    one, other = dispute.one, dispute.other
    is_shared = not {entry.document.id for entry in one}.isdisjoint(entry.document.id for entry in other)
    for old, new in () if dispute.doubt or is_shared else ((other, one), (one, other)):
        if _is_later(new, old) and not _is_in_passing(new[0], index):
            return _later_document(old, new)
    return _conflict(dispute, index)


def _is_later(new: Value, old: Value) -> bool:
    """The vendor's own dated documents show which value is the newer."""
    earlier = [entry.document.date for entry in old if entry.rank == Rank.VENDOR]
    is_dated = bool(earlier) and all(_precedes(date, new[0].document.date) for date in earlier)
    return is_dated and new[0].rank == Rank.VENDOR and new[0].publisher == old[0].publisher


def _is_in_passing(entry: Entry, index: Index) -> bool:
    """A paper on one product revises no other that it merely sets beside it."""
    title, products = plain_id(entry.document.title or ""), index.products
    named = [each for each in entry.sheet.read.subjects if plain_id(each.name) in title]
    own = (entry.product, *products.chips(entry.product, entry.document.id))
    names = [products.name(each) for product in own for each in (product, *products.parents(product))]
    is_about_it = any(plain_id(name) in title for name in (entry.claim.subject, *names))
    return any(each.kind == "chip" for each in named) and not is_about_it


def _precedes(one: str | None, other: str | None) -> bool:
    """A year alone does not come before a month of that year."""
    return bool(one and other and one[: len(other)] < other[: len(one)])


def _later_document(old: Value, new: Value) -> Discrepancy:
    was, now = old[0], new[0]
    change = change_text(was.magnitude, now.magnitude)
    dates = f"{was.document.date} and {now.document.date}"
    return Discrepancy(
        "revision",
        "warning",
        "later-document",
        f"{now.label} changed from {was.text} to {now.text} ({change}) between {dates}",
        cited=[was, now],
        concerns=new,
        replaced=old,
        sides=(new, old),
        gap=gap_between(was.magnitude, now.magnitude),
        working=[meaning_text(was.claim), meaning_text(now.claim)],
        cause=f"{now.document.publisher} published a new figure: {now.place} is later than {was.place}",
    )


def _conflict(dispute: Dispute, index: Index) -> Discrepancy:
    one, other, (better, worse), doubt = dispute
    if dispute.in_one_document:
        spots = f" ({better.spot} and {worse.spot})" if better.spot != worse.spot else ""
        where = better.name + spots if spots else better.place
        summary = f"{better.label} is both {better.text} and {worse.text} in {where}"
    else:
        summary = f"{better.label} is {better.text} in {better.place} but {worse.text} in {worse.place}"
    outranked = _outranks(one, other)
    return Discrepancy(
        "conflict",
        "info" if doubt else severity_of(dispute.pair),
        "same-figure",
        summary,
        cited=dispute.pair,
        concerns=one + other if not outranked else [one[0], *other],
        against=other if outranked else one + other,
        sides=(one, other),
        gap=gap_between(better.magnitude, worse.magnitude),
        working=[meaning_text(better.claim), meaning_text(worse.claim), "The intervals do not overlap"],
        cause=f"Not an alarm: {doubt}" if doubt else cause_text(_causes(better, worse, index)),
        support=[f"{one[0].text} is the better-ranked figure ({one[0].place})"] * outranked,
    )


def _causes(better: Entry, worse: Entry, index: Index) -> list[str]:
    if better.document is worse.document:
        return likely_causes(worse, better.interval, index) or likely_causes(better, worse.interval, index)
    if better.document.title and better.document.title == worse.document.title:
        return ["The two documents have one title, so they are probably two editions"]
    return likely_causes(worse, better.interval, index)


def _outranks(one: Value, other: Value) -> bool:
    """By rank, or as the newer word of the one publisher who gives the other value."""
    best = one[0]
    return best.rank < other[0].rank or all(
        best.publisher and e.publisher == best.publisher and _precedes(e.document.date, best.document.date)
        for e in other
    )
