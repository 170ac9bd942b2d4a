"""Figures that a document quotes as old or as wrong. They are history, and no evidence."""

from collections.abc import Iterator

from ..index.claims import Index
from ..index.entries import Entry
from ..rulebook.intervals import change_text, meaning_text
from .discrepancy import Discrepancy, gap_between


def quoted_discrepancies(index: Index) -> Iterator[Discrepancy]:
    """A figure quoted as old is a revision known at second hand. One quoted as wrong is a note."""
    for quoted in index.current:
        if quoted.claim.stance in ("old", "wrong") and (now := _successor(quoted, index)):
            if quoted.claim.stance == "old":
                yield _revision(quoted, now)
            else:
                summary = f"{quoted.place} quotes {quoted.text} as a wrong {now.label}; it is {now.text}"
                yield Discrepancy("conflict", "info", "quoted-wrong", summary, [quoted, now])


def _successor(quoted: Entry, index: Index) -> Entry | None:
    """Today's figure, by the quoting document's word if it gives one, unless the two agree."""
    for document in (quoted.document.id, None):
        stated = index.values(quoted.product, quoted.metric, document)
        if stated := [entry for entry in stated if index.bases.compatible(entry.basis, quoted.basis)]:
            now = min(
                stated, key=lambda entry: (entry.basis != quoted.basis, entry.agrees(quoted), entry.order)
            )
            return None if now.agrees(quoted) or index.bases.excuse(now, quoted) else now
    return None


def _revision(old: Entry, now: Entry) -> Discrepancy:
    change = change_text(old.magnitude, now.magnitude)
    return Discrepancy(
        "revision",
        "warning",
        "quoted-old",
        f"{now.label} changed from {old.text} to {now.text} ({change}), as {old.place} reports",
        cited=[old, now],
        replaced=[old],
        gap=gap_between(old.magnitude, now.magnitude),
        working=[meaning_text(old.claim), meaning_text(now.claim)],
        cause=f"An older figure: {old.place} quotes {old.text} as such",
    )
