"""A figure that its own table, or its product's own name, shows to be wrong."""

import re
from collections.abc import Iterator
from fractions import Fraction

from ...facts.claim import Claim, Figure
from ..index.claims import Index
from ..index.entries import MOST_VALUES, Entry
from ..wording import figure_label, listed
from .discrepancy import Discrepancy, gap_between

PREFIX_RULE, NAME_RULE = "odd-prefix", "named-size"

SCALED = ("memory_capacity", "memory_bandwidth", "compute", "clock", "scale_up_bandwidth")
FEWEST_PEERS = 2
WIDEST_SPREAD, FAR = 10, 100
"""Peers lie within the first factor of each other, and an odd figure beyond the second from them all."""

USABLE = Fraction(15, 100)
"""So much of the memory in a product's name may be reserved."""


def outlier_discrepancies(index: Index) -> Iterator[Discrepancy]:
    for entry in index.current:
        if entry.row is not None and entry.claim.is_evidence and entry.metric in SCALED:
            yield from filter(None, [_odd_prefix(entry, index) or _other_size(entry, index)])


def _peers(claim: Claim, entry: Entry) -> list[Claim]:
    """The other products' cells under the same label."""
    line = entry.sheet.by_label.get((claim.evidence.block, claim.row_label, claim.metric), ())
    alike = (each for each in line[: MOST_VALUES**2] if each.qualifiers == claim.qualifiers)
    return [each for each in alike if each.subject != claim.subject and each.is_sure and each.magnitude]


def _odd_prefix(entry: Entry, index: Index) -> Discrepancy | None:
    """With its neighbours' prefix it would be one of them. A product of another size is odd in every row."""
    peers = _peers(entry.claim, entry)
    if len(peers) < FEWEST_PEERS or any(each.unit == entry.claim.unit for each in peers):
        return None
    low, high = min(each.magnitude for each in peers), max(each.magnitude for each in peers)
    mended = (entry.magnitude * 1000, entry.magnitude / 1000)
    is_far = entry.magnitude * FAR < low or entry.magnitude > high * FAR
    if not is_far or high > WIDEST_SPREAD * low or not any(low / 2 <= each <= high * 2 for each in mended):
        return None
    own = (e for e in index.by_document[entry.document.id] if e.product == entry.product)
    beside = [e for e in own if e.shares_table(entry) and e.printed_at != entry.printed_at]
    usual = [
        any(1 < WIDEST_SPREAD * e.magnitude / peer.magnitude < WIDEST_SPREAD**2 for peer in others)
        for e in beside
        if (others := _peers(e.claim, e))
    ]
    if not usual or not all(usual):
        return None
    return Discrepancy(
        "rule",
        "error",
        PREFIX_RULE,
        f"{entry.label} is {entry.text}, where the others in its table have {listed(p.text for p in peers)}",
        cited=[entry],
        further=[each.figure(figure_label(each, index.vocabulary)) for each in peers[:FEWEST_PEERS]],
        against=[entry],
        suspects=[entry],
        gap=Fraction(999, 1000),
        cause="×1,000: the wrong unit prefix",
    )


def _other_size(entry: Entry, index: Index) -> Discrepancy | None:
    """Such as "K9 80GB | 40 GB". A multiple of the size may be that of several, and a sliver a slice."""
    name, evidence = entry.claim.subject, entry.claim.evidence
    size = re.search(r"\b([0-9]+) ?GB\b", name)
    if not size or entry.metric != "memory_capacity" or entry.qualifiers or entry.is_system:
        return None
    named = index.vocabulary.quantity(size[1], "GB")
    gap, start = gap_between(named.magnitude, entry.magnitude), evidence.quote.find(name)
    if start < 0 or not USABLE < gap <= Fraction(1, 2) or entry.magnitude >= 2 * named.magnitude:
        return None
    place = evidence.model_copy(update={"highlight": (start + size.start(), start + size.end())})
    return Discrepancy(
        "conflict",
        "error",
        NAME_RULE,
        f"{entry.label} is {entry.text} in {entry.place}, but its name says {named.text}",
        cited=[entry],
        shown=[entry.figure, Figure(**named.quantity_fields(), evidence=place, label="size in its name")],
        against=[entry],
        gap=gap,
        cause="A figure copied from another variant's row, or the wrong name",
    )
