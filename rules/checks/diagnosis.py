"""The likely cause of a gap. A cause is a suggestion, and never makes a check pass."""

from collections.abc import Iterator
from fractions import Fraction

from ...facts.claim import Claim
from ...facts.quantity import Interval, Quantity, rational
from ..index.claims import Index
from ..index.entries import Entry
from ..rulebook.intervals import middle, number_text
from ..wording import figure_label

UNKNOWN_CAUSE = (
    "No usual slip explains the gap: one figure may be mistyped, out of date, or for another variant"
)
MOST_CAUSES = 3
PARTS = ("accelerator", "compute_die", "link", "superchip")
PRECISE = Fraction(101, 100)


def likely_causes(entry: Entry, expected: Interval, index: Index) -> list[str]:
    """Why a stated figure might be what it is, when the other figures call for `expected`."""
    if not entry.magnitude or expected.high <= 0:
        return []
    causes = list(_factors(entry, expected, index))
    if not any("prefix" in cause for cause in causes):
        causes += [*_of_system(entry, index), *_siblings(entry, expected, index)]
    return causes or list(typing_slips(entry.claim, expected))


def cause_text(causes: list[str]) -> str:
    text = "; or ".join(list(dict.fromkeys(causes))[:MOST_CAUSES])
    return text[:1].upper() + text[1:] or UNKNOWN_CAUSE


def is_off_by(figure: Entry | Quantity, expected: Interval, factor: Fraction | int) -> bool:
    stated = figure.interval
    return stated.overlaps(expected.scaled(factor)) or stated.scaled(factor).overlaps(expected)


def _factors(entry: Entry, expected: Interval, index: Index) -> Iterator[str]:
    if is_off_by(entry, expected, 2):
        keys = [key for key in index.bases.takes(entry.metric) if key in index.bases.data.factors]
        keys = [] if entry.qualifiers.get("format") in index.bases.data.never_sparse else keys
        hints = {
            "sparsity": "a sparse figure taken for a dense one",
            "direction": "one direction taken for both",
        }
        hint = hints.get(keys[0], f"a mix-up of {keys[0]}") if keys else "one part taken for a pair"
        yield f"×2: {hint}, or the reverse"
    in_bytes = entry.claim.dimension in ("B", "B/s")
    if in_bytes and is_off_by(entry, expected, 8):
        yield "×8: bits taken for bytes, or the reverse"
    for factor in (1000, 1000**2):
        if is_off_by(entry, expected, factor):
            yield f"×{factor:,}: the wrong unit prefix"
    for count in part_counts(entry, index) if entry.metric != "count" else ():
        if is_off_by(entry, expected, count.magnitude):
            yield f"×{count.text} ({count.label}): one part's figure taken for the whole, or the reverse"
        elif in_bytes and count.magnitude != 8 and is_off_by(entry, expected, count.magnitude / 8):
            yield f"×{count.text} ÷ 8 ({count.label}): the whole in bytes taken for one part in bits"


def part_counts(entry: Entry, index: Index) -> list[Entry]:
    """How many parts the product has, and how many of it its systems have."""
    products = index.products
    own = index.values(entry.product, "count")
    outer = [count for system in products.systems(entry.product) for count in index.values(system, "count")]
    wanted = [c for c in own if c.qualifiers.get("of") in PARTS and c.key != entry.key]
    wanted += [count for count in outer if count.qualifiers.get("of") == "accelerator"]
    return list({count.magnitude: count for count in reversed(wanted) if count.magnitude > 1}.values())


def sibling_claims(entry: Entry, index: Index) -> list[Claim]:
    """The same figure as stated for related products, and for the others in its document."""
    peers = index.products.peers(entry.product, entry.document.id)
    stated = [e.claim for peer in peers for e in index.values(peer, entry.metric) if e.rank <= entry.rank]
    stated += [c for c in entry.sheet.by_metric.get(entry.metric, ()) if c.subject != entry.claim.subject]
    return [c for c in stated if c.qualifiers == entry.claim.qualifiers and c.is_evidence and c.is_sure]


def _of_system(entry: Entry, index: Index) -> Iterator[str]:
    """A system that is built of the chip has this very figure, under any metric."""
    metrics = [
        name for name, each in index.vocabulary.metrics.items() if entry.claim.dimension in each.dimensions
    ]
    stated = (
        e
        for system in index.products.systems(entry.product)
        for m in metrics
        for e in index.values(system, m)
    )
    if twin := next((e for e in stated if e.magnitude == entry.magnitude and not e.claim.exact), None):
        yield f"a system's figure: {entry.text} is also the {twin.label}"


def _siblings(entry: Entry, expected: Interval, index: Index) -> Iterator[str]:
    alike = sibling_claims(entry, index)
    for claim in (each for each in alike if each.magnitude == entry.magnitude):
        # A sibling that is given both values has the same trouble, and explains nothing.
        if not any(c.subject_id == claim.subject_id and c.interval.overlaps(expected) for c in alike):
            yield f"a sibling's figure: {entry.text} is also the {figure_label(claim, index.vocabulary)}"
            return


def _is_off_by_binary(stated: Quantity, expected: Interval) -> bool:
    """Figures of few digits would fit so small a factor by chance."""
    precise = all(each.high < each.low * PRECISE for each in (stated.interval, expected))
    return precise and any(is_off_by(stated, expected, Fraction(1024, 1000) ** power) for power in (1, 3))


def typing_slips(stated: Quantity, expected: Interval) -> Iterator[str]:
    if is_off_by(stated, expected, 10) or is_off_by(stated, expected, 100):
        yield "a lost or extra digit, or a misplaced decimal point"
    elif stated.dimension == "B/s" and _is_off_by_binary(stated, expected):
        yield "1024 taken for 1000, or the reverse"
    else:
        decimals = len(stated.value.partition(".")[2])
        wanted = round(middle(expected) / rational(stated.scale) * 10**decimals)
        printed, right = str(int(stated.value.replace(".", ""))), str(wanted)
        slips = sum(a != b for a, b in zip(printed, right, strict=False))
        if len(printed) == len(right) > 2 and (
            slips == 1 or (slips == 2 and sorted(printed) == sorted(right))
        ):
            mended = number_text(Fraction(wanted, 10**decimals), 12)
            yield f"a mistyped digit: {stated.text} for {mended} {stated.unit}".rstrip()
