"""Figures whose unit does not suit what they are said to measure."""

from collections.abc import Iterator

from ..index.claims import Index
from ..index.entries import Entry
from ..wording import listed
from .discrepancy import Discrepancy, figures_of

RULE = "unit-fits"


def unit_discrepancies(index: Index) -> Iterator[Discrepancy]:
    yield from (_misfit(entry, index) for entry in index.misfits if entry.current and entry.claim.is_evidence)
    yield from _miscounted(index)


def _misfit(entry: Entry, index: Index) -> Discrepancy:
    metric = index.vocabulary.metrics[entry.metric]
    stated = index.values(entry.product, entry.metric)
    twins = [each for each in stated if each.claim.value == entry.claim.value]
    units = [name for name, unit in index.vocabulary.units.items() if unit.dimension in metric.dimensions]
    usual = listed(filter(None, units), word="or")
    return Discrepancy(
        "rule",
        "error",
        RULE,
        f"{entry.label} is given as {entry.text}, but is measured in {usual}",
        cited=[entry],
        further=figures_of(twins[:1]),
        cause=f"A slip in the unit: {twins[0].place} gives {twins[0].text}"
        if twins
        else "A slip in the unit, or a figure in the wrong row",
    )


def _miscounted(index: Index) -> Iterator[Discrepancy]:
    """A cell whose formats are all integers yet that counts in FLOPS, or the other way round."""
    cells: dict[object, list[Entry]] = {}
    for entry in index.current:
        if entry.claim.dimension == "OP/s" and "format" in entry.qualifiers:
            cells.setdefault((entry.product, entry.document.id, entry.claim.evidence.quote), []).append(entry)
    for entries in cells.values():
        if all(e.qualifiers["format"].startswith("int") == e.claim.unit.endswith("FLOPS") for e in entries):
            first = entries[0]
            usual = "OPS" if first.claim.unit.endswith("FLOPS") else "FLOPS"
            summary = f"{first.label} is given as {first.text}, though this format is counted in {usual}"
            yield Discrepancy(
                "rule", "info", RULE, summary, [first], cause="Not an alarm: only the unit's name"
            )
