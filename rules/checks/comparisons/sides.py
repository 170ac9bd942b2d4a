"""The figures of a stated comparison, claims or not, and a finding that can cite them all."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....facts.claim import Figure
from ....facts.statement import Operand
from ...index.claims import Index
from ...index.entries import Entry


@dataclass(frozen=True, eq=False)
class Side:
    figure: Figure
    entry: Entry | None
    qualifiers: dict[str, str]
    written: dict[str, str]

    @property
    def name(self) -> str:
        """Such as "192 GB (Kite 3)"."""
        return f"{self.figure.text} ({self.entry.subject})" if self.entry else self.figure.text

    @property
    def place(self) -> tuple[object, ...]:
        return self.figure.evidence.position

    def unread(self) -> "Side":
        """As a bare figure, if its reading is unsure."""
        if self.entry is None or self.entry.is_sure:
            return self
        figure = self.figure.model_copy(update={"claim": None, "confidence": None})
        return Side(figure, None, self.qualifiers, self.written)


def side_of(operand: Operand, index: Index) -> Side:
    """A claim is taken as it stands now, with a reviewer's corrections."""
    entry = index.by_claim.get(operand.figure.claim or "")
    if entry is None:
        return Side(operand.figure.model_copy(update={"claim": None}), None, operand.written, operand.written)
    return Side(entry.figure, entry, operand.written | entry.claim.qualifiers, operand.written)


def entries_of(sides: Sequence[Side]) -> list[Entry]:
    return [side.entry for side in sides if side.entry]
