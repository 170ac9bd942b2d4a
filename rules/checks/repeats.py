"""Figures that are stated twice and do agree, and slips of labelling that leave the value right."""

from collections.abc import Iterator
from itertools import combinations

from ...facts.base import digest
from ...facts.finding import Check
from ..index.claims import Index
from ..index.entries import Entry
from ..rulebook.agreement import BINARY, Verdict, agree, is_plain
from ..rulebook.intervals import meaning_text, value_text
from .discrepancy import Discrepancy


def _repeats(index: Index) -> Iterator[tuple[Entry, Entry, Verdict]]:
    """Each value of a key that agrees with a more precise one."""
    for product, metric in sorted(index.evidence):
        for values in index.shelf(product, metric).values():
            entries = [places[None] for places in values.values()]
            entries.sort(key=lambda entry: (entry.interval.high - entry.interval.low, entry.order))
            for place, entry in enumerate(entries):
                for finer in entries[:place]:
                    if (verdict := agree(entry.claim, finer.claim)).outcome != "fails":
                        yield entry, finer, verdict
                        break


def repeat_checks(index: Index) -> Iterator[Check]:
    for entry, finer, verdict in _repeats(index):
        excuse = [f"It holds only if {verdict.excuse}"] if verdict.excuse else []
        yield Check(
            id=digest("same-figure", entry.claim.id, finer.claim.id),
            rule="same-figure",
            outcome=verdict.outcome,
            subject=entry.subject,
            summary=f"{entry.text} agrees with {finer.text}",
            figures=(entry.figure, finer.figure),
            working=(meaning_text(entry.claim), meaning_text(finer.claim), *excuse),
            assumptions=index.assumptions((entry, finer)),
        )


def repeat_notes(index: Index) -> Iterator[Discrepancy]:
    for entry, finer, verdict in _repeats(index):
        if verdict.excuse == BINARY:
            summary = f"{entry.label} is {entry.text} and {finer.text}, which is "
            summary += value_text(finer.magnitude, entry.claim)
            cause = f"Not an alarm: they agree if {BINARY}"
            yield Discrepancy("conflict", "info", "same-figure", summary, [entry, finer], cause=cause)
    for product, metric in sorted(index.evidence):
        if index.bases.takes(metric):
            yield from _relabelled(index, index.values(product, metric))


def _relabelled(index: Index, entries: list[Entry]) -> Iterator[Discrepancy]:
    """Two documents give one value, and each calls it something that the other does not."""
    alike: dict[object, list[Entry]] = {}
    for entry in filter(lambda each: is_plain(each.claim), entries):
        scope = tuple(entry.qualifiers.get(key) for key in ("per", "of", "format"))
        alike.setdefault((scope, entry.magnitude), []).append(entry)
    for one, other in (pair for group in alike.values() for pair in combinations(group, 2)):
        keys = one.qualifiers.keys() & other.qualifiers.keys() - index.bases.data.factors.keys()
        differing = sorted(key for key in keys if one.qualifiers[key] != other.qualifiers[key])
        if differing and not _also_states(index, one, other) and not _also_states(index, other, one):
            ours, theirs = (f"{e.qualifiers[differing[0]]} in {e.place}" for e in (one, other))
            summary = f"{one.subject}'s {one.text} is called {ours}, but {theirs}"
            cause = "Not an alarm: both may be true, but they are kept as two facts"
            yield Discrepancy("conflict", "info", "same-label", summary, [one, other], cause=cause)


def _also_states(index: Index, entry: Entry, other: Entry) -> bool:
    return other.basis in index.shelf(entry.product, entry.metric, entry.document.id)
