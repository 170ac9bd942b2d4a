"""Patterns across several failures which show that the vendor meant what it printed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ...index.claims import Index
from ...index.entries import MOST_VALUES, Entry
from ...rulebook.intervals import divide
from ..diagnosis import is_off_by
from ..discrepancy import gap_between
from .trials import Trial

MISFITS = 3
"""From this many failed totals on, a system is taken to hold another variant of its chip."""

TUNED = Fraction(1, 4)
"""How much clocks and power limits can change a chip's figure."""

HOST_FORMATS, HOSTS_SHARE = ("fp64", "fp32"), Fraction(1, 5)
"""In these formats, a machine's processors can give up to this share of its rate."""


def with_excuses(trials: Sequence[Trial], index: Index, revised: Collection[Entry]) -> list[Trial]:
    """Gives a doubt to each failure that a namesake, or one of its rule's `excuses`, covers."""
    doubts = dict(_namesakes(trials)) | dict(_unlike_peers(trials, index))
    doubts |= _other_units_rate(trials)
    doubts |= _unproven_units(trials, index)
    doubts |= _other_summands(trials, index)
    unexcused = [trial for trial in trials if trial not in doubts]
    doubts |= _by_rule(unexcused, index, revised)
    return [replace(trial, doubt=doubts[trial]) if trial in doubts else trial for trial in trials]


def _by_rule(
    trials: Sequence[Trial], index: Index, revised: Collection[Entry]
) -> Iterator[tuple[Trial, str]]:
    failures = [trial for trial in trials if trial.is_serious and trial.formula.rule.excuses]
    alike: dict[tuple[str, ...], list[Trial]] = defaultdict(list)
    for trial in failures:
        for key in _kin_keys(trial, index):
            alike[key].append(trial)
    misfits = _other_variants(trials, revised)
    for trial in failures:
        excuses = trial.formula.rule.excuses
        others = [other for key in _kin_keys(trial, index) for other in alike[key][:MOST_VALUES]]
        # A figure that only repeats its input is a slip, however often it is made.
        gains = trial.entries[1].interval.high <= trial.target.interval.low < trial.computed.low
        others = [other for other in others if gains and other.target.product != trial.target.product]
        if "shared-figure" in excuses and _serves_several_formats(trial.target, index, trial.entries[1]):
            yield trial, "one figure serves several formats, whose own figures differ"
        elif "same-ratio" in excuses and any(_misses_alike(trial, other) for other in others):
            yield trial, "a related product shows the same ratio, so it is probably meant"
        elif "other-variant" in excuses and trial in misfits:
            yield trial, "many totals miss the chip's figures, which may be those of another variant"


def _other_variants(trials: Sequence[Trial], revised: Collection[Entry]) -> set[Trial]:
    """Failures of a whole set of totals that neither a revision nor one common factor explains."""
    sets: dict[object, list[Trial]] = defaultdict(list)
    for trial in filter(lambda each: "other-variant" in each.formula.rule.excuses, trials):
        target, source = trial.target, trial.entries[-1]
        if not source.shares_block(target) and source not in revised:
            sets[trial.formula.id, target.product, target.document.id, source.product].append(trial)
    misfits: set[Trial] = set()
    for group in sets.values():
        failed = [trial for trial in group if trial.is_serious]
        if len({trial.target.magnitude for trial in failed}) >= MISFITS:
            elsewhere = failed[0].entries[-1].document is not failed[0].target.document
            uniform = all(_misses_alike(failed[0], trial) for trial in failed)
            if not uniform or (elsewhere and any(trial.holds for trial in group)):
                misfits.update(failed)
    return misfits


def _namesakes(trials: Sequence[Trial]) -> Iterator[tuple[Trial, str]]:
    """Of two figures that one sentence or table has under one key, the rule is about the one that fits."""
    held: dict[object, list[Entry]] = defaultdict(list)
    for trial in filter(lambda each: each.holds, trials):
        held[trial.formula.id, trial.target.key, trial.target.document.id].append(trial.target)
    for trial in filter(lambda each: each.is_serious, trials):
        for other in held.get((trial.formula.id, trial.target.key, trial.target.document.id), ())[
            :MOST_VALUES
        ]:
            if trial.target.stands_beside(other):
                yield trial, f"it stands beside {other.text}, which fits, so it is probably something else"


def _unlike_peers(trials: Sequence[Trial], index: Index) -> Iterator[tuple[Trial, str]]:
    """Two systems must agree on each chip's figure only if it is the very same chip."""
    among = [t for t in trials if any("peer" in each.scope for each in t.formula.patterns[0].values())]
    agreeing = {entry.reading for trial in among if trial.holds for entry in trial.entries}
    for trial in filter(lambda each: each.is_serious, among):
        target = trial.target
        chips = index.products.chips(target.product, target.document.id)
        counts = [entry for entry in trial.entries if entry.metric == "count"]
        # Where no chip is named, two other sizes in the same table must agree.
        is_shown = len({count.magnitude for count in counts}) > 1 and all(
            entry.reading in agreeing and entry.shares_table(target)
            for entry in trial.entries
            if entry.product != target.product
        )
        is_family = any(index.products.kind(chip) == "family" for chip in chips)
        if not chips and not is_shown:
            yield trial, "the document does not say that both are built of one chip"
        elif is_family and gap_between(target.magnitude, trial.computed_value) <= TUNED:
            yield trial, "a family's chip may run faster in one system than in another"
        elif any(len(index.shelf(c.product, "count", c.document.id).get(c.basis, ())) > 1 for c in counts):
            yield trial, "the document gives several counts for one of the systems"


def _other_units_rate(trials: Sequence[Trial]) -> Iterator[tuple[Trial, str]]:
    """Twice the rate may be a sparse figure given as dense, which is unlikely in the wide formats."""
    for trial in (each for each in trials if each.is_serious):
        target = trial.target
        is_wide = target.qualifiers.get("format") in HOST_FORMATS
        least = 1 if is_wide and trial.entries[-1].product != target.product else 2
        is_far = any(is_off_by(target, trial.computed, 2**n) for n in range(least, 7))
        if is_far and any(entry.metric == "ops_per_clock" for entry in trial.entries[1:]):
            yield trial, "it misses by a power of two, so the operations are probably another unit's"


def _unproven_units(trials: Sequence[Trial], index: Index) -> Iterator[tuple[Trial, str]]:
    """Another chip's compute unit faults a product only if it fits a neighbour in the same table.

    A miss by a power of two shows another generation's unit.
    """

    def is_borrowed(trial: Trial) -> bool:
        sources = index.products.unit_sources(trial.target.product, trial.target.document.id)
        kin = index.products.relatives(trial.target.product, trial.target.document.id)
        return trial.entries[-1].product in sources and trial.entries[-1].product not in kin

    borrowing = list(filter(is_borrowed, trials))
    for trial in filter(lambda each: each.is_serious, borrowing):
        fits_neighbour = any(other.holds and other.target.shares_table(trial.target) for other in borrowing)
        if not fits_neighbour or any(is_off_by(trial.target, trial.computed, 2**n) for n in range(1, 5)):
            yield trial, f"nothing shows that it has the compute units of the {trial.entries[-1].subject}"


def _other_summands(trials: Sequence[Trial], index: Index) -> Iterator[tuple[Trial, str]]:
    """A machine's total may hold more than its accelerators', and a site's more than one kind of node's."""
    for trial in (each for each in trials if each.is_serious and each.target.is_system):
        target, part = trial.target, trial.entries[-1]
        if part.metric != target.metric or part.product == target.product:
            continue
        if _may_hold_hosts(trial, index):
            yield trial, "the total may include its processors"
        elif part.is_system and any(
            each.evidence.block == part.claim.evidence.block
            and each.qualifiers == part.claim.qualifiers
            and each.magnitude not in (part.magnitude, target.magnitude)
            for each in part.sheet.by_metric[part.metric][: MOST_VALUES**2]
            if part.row is None and part.shares_block(target)
        ):
            yield trial, "its paragraph gives several kinds of node"


def _may_hold_hosts(trial: Trial, index: Index) -> bool:
    target = trial.target
    is_plain = target.metric == "compute" and target.qualifiers.get("engine") != "matrix"
    if not is_plain or target.qualifiers.get("format", "fp64") not in HOST_FORMATS:
        return False
    counts = index.values(target.product, "count", target.document.id)
    is_near = (1 - HOSTS_SHARE) * target.magnitude <= trial.computed_value < target.magnitude
    return is_near and any(each.qualifiers.get("of") == "cpu" for each in counts)


def _kin_keys(trial: Trial, index: Index) -> list[tuple[str, ...]]:
    target = trial.target
    product = target.product.removesuffix("/accelerator")
    document, products = target.document.id, index.products
    kin = (product, *products.chips(product, document), *products.relatives(product, document))
    return [(trial.formula.id, each, target.qualifiers.get("format", "")) for each in kin]


def _misses_alike(trial: Trial, other: Trial) -> bool:
    try:
        one, two = (divide(each.target.interval, each.computed) for each in (trial, other))
    except ZeroDivisionError:
        return False
    return one.overlaps(two)


def _serves_several_formats(target: Entry, index: Index, base: Entry) -> bool:
    """A cell such as "FP8/FP16/BF16 sparse" beside dense rows that differ from format to format."""
    stated = index.values(target.product, target.metric, target.document.id)
    spot = (target.claim.evidence.block, target.claim.evidence.quote)
    shelf = index.shelf(target.product, target.metric, target.document.id)
    formats = {dict(basis).get("format") for basis in shelf if spot in shelf[basis].get(target.ends, ())}
    rest = {key: value for key, value in base.qualifiers.items() if key != "format"}
    return any(
        entry.qualifiers.get("format") in formats - {base.qualifiers.get("format")}
        and all(entry.qualifiers.get(key) == value for key, value in rest.items())
        and not entry.agrees(base)
        for entry in stated
    )
