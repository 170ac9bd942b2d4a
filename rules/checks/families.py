"""A figure given for a family, or for a chip without its variant, set against the members' own."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..index.claims import Index
from ..index.entries import Entry, Rank
from ..wording import listed
from .diagnosis import cause_text, likely_causes
from .discrepancy import Discrepancy, figures_of, gap_between

MEMBER_GAP = Fraction(1, 10)
"""Two sentences about a family that are further apart than this may mean different members."""

VARIANT_GAP = Fraction(3, 5)
"""No figure differs more than this between two variants of one chip."""


def generic_doubt(one: Entry, other: Entry, index: Index) -> str | None:
    """Why two values under a name that covers several products may both be right."""
    products, product = index.products, one.product
    if _may_be_variants(one, other, index):
        return f"{one.subject} is sold in several variants, whose figures may differ"
    ours, theirs = index.chips_of(one), index.chips_of(other)
    if ours and theirs and not any(products.are_kin(a, b) for a in ours for b in theirs):
        return f"one is built of the {products.name(ours[0])}, the other of the {products.name(theirs[0])}"
    if not products.is_generic(product):
        return None
    is_family, apart = products.kind(product) == "family", one.document is not other.document
    in_sentences = [entry.row is None for entry in (one, other)]
    if not any(in_sentences) and is_family and one.sheet.has_several_systems:
        return "each table may describe it as fitted in another system"
    if is_family and all(in_sentences) and gap_between(one.magnitude, other.magnitude) > MEMBER_GAP:
        return "sentences about a family may speak of different members or systems"
    matched = [bool(members_with(entry, index)[0]) for entry in (one, other)]
    if (
        all(matched)
        or (apart and is_family)
        or (any(matched) and (apart or len(products.members(product)) > 1))
    ):
        return f"{products.name(product)} covers several products, whose figures may differ"
    return None


def _may_be_variants(one: Entry, other: Entry, index: Index) -> bool:
    """By the catalogue. Within one document, only the memory sizes that name its variants count."""
    name = index.names.parse(one.subject)
    known = index.vocabulary.products.get(index.names.catalogue.get("".join(name.model), one.subject))
    if not (known and known.variants) or any(word[0].isdecimal() for word in name.variant):
        return False
    sizes = [each for each in known.variants if each.endswith("GB")]
    if one.metric == "memory_capacity":
        return all(f"{entry.claim.value.partition('.')[0]}GB" in sizes for entry in (one, other))
    # A name that gives the form leaves only the memory open.
    is_open = not name.variant or (bool(sizes) and one.metric == "memory_bandwidth")
    is_apart = one.document is not other.document
    return is_open and is_apart and gap_between(one.magnitude, other.magnitude) <= VARIANT_GAP


def members_with(entry: Entry, index: Index) -> tuple[list[Entry], list[Entry]]:
    """The same figure as stated for a family's members: those that agree, and those that do not."""
    stated = [
        other
        for member in index.products.members(entry.product)
        for other in index.values(member, entry.metric)
        if index.bases.compatible(other.basis, entry.basis)
    ]
    return [e for e in stated if e.agrees(entry)], [e for e in stated if not e.agrees(entry)]


def family_discrepancies(index: Index) -> Iterator[Discrepancy]:
    """A family's figure must match a member."""
    for product, metric in sorted(index.evidence):
        for entry in index.values(product, metric) if index.products.members(product) else ():
            agreeing, others = members_with(entry, index)
            if not agreeing and not index.bases.has_several(entry):
                yield from filter(None, [_doubled(entry, others) or _unmatched(entry, others, index)])


def _doubled(entry: Entry, members: Sequence[Entry]) -> Discrepancy | None:
    """No unknown member explains a "dense" figure that is exactly what sparsity makes of a known one's."""
    dense = [
        e for e in members if e.qualifiers.get("sparsity") == entry.qualifiers.get("sparsity") == "dense"
    ]
    halves = [e for e in dense if e.rank == Rank.VENDOR and entry.interval.overlaps(e.interval.scaled(2))]
    if not halves or any(entry.magnitude < each.magnitude for each in dense):
        return None
    half = min(halves, key=lambda each: each.order)
    twin = f"the {half.subject}'s {half.text} in {half.place}"
    return Discrepancy(
        "conflict",
        "warning",
        "family-figure",
        f"{entry.label} is {entry.text} in {entry.place}, twice {twin}",
        cited=[entry, half],
        against=[entry],
        gap=gap_between(entry.magnitude, half.magnitude),
        cause="×2: a sparse figure taken for a dense one",
    )


def _unmatched(entry: Entry, members: Sequence[Entry], index: Index) -> Discrepancy | None:
    """Only if every member is known is that an alarm."""
    others = [other for other in members if not index.bases.excuse(entry, other)]
    if not others:
        return None
    name = index.products.name(entry.product)
    catalogued = sum(name in (p.family, p.variant_of) for p in index.vocabulary.products.values())
    stated = {other.product for other in others if _is_own_cell(other, entry, others)}
    known = max(2, len(index.products.members(entry.product)), catalogued)
    # A chip with variants, unlike a family, may be sold under its bare name too.
    is_family = index.products.kind(entry.product) == "family"
    is_complete = is_family and entry.row is not None and len(stated) >= known
    values = listed(f"{other.subject} {other.text}" for other in others)
    return Discrepancy(
        "conflict",
        "warning" if is_complete else "info",
        "family-figure",
        f"{entry.label} of {entry.text} matches none of its members: {values}",
        cited=[entry, others[0]],
        further=figures_of(others[1:]),
        against=[entry],
        gap=gap_between(entry.magnitude, others[0].magnitude),
        cause=cause_text(likely_causes(entry, others[0].interval, index))
        if is_complete
        else "Not an alarm: it may be the figure of a member that no document here describes",
    )


def _is_own_cell(member: Entry, family: Entry, members: list[Entry]) -> bool:
    """The family's document gives this member a table cell that no other member shares."""
    shared = any(other.product != member.product and other.shares_quote(member) for other in members)
    return member.document is family.document and member.row is not None and not shared
