"""What changed in the facts since a cursor."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from ..facts.base import Model
from ..facts.vocabulary import Vocabulary
from .export import ExportedFact
from .outputs import Output
from .records import facts_full
from .tables import Rows
from .wording import basis


class Change(Model):
    cursor: str = Field(description="Asks for what came after this change.")
    change: Literal["added", "changed", "removed"]
    noticed: str = Field(description="When it was first asked for: ISO 8601, in UTC.")
    before: dict[str, object] = Field(description="For `changed`, each field that differs, as it was.")
    fact: ExportedFact = Field(description="As it is after the change; for `removed`, as it last was.")


class ChangesResult(Output):
    """Oldest first."""

    changes: tuple[Change, ...]
    cursor: str = Field(description="Ask with this one next time.")
    more: bool = Field(description="The limit held some back.")


def changes_brief(changes: Iterable[Change]) -> Rows:
    def what(change: Change) -> str:
        return ", ".join(f"was {was}" if name == "status" else name for name, was in change.before.items())

    return Rows(
        ("Change", "Product", "Metric", "Basis", "Value", "Status", "Id", "What differs"),
        [
            (
                c.change,
                c.fact.subject,
                c.fact.metric,
                basis(c.fact.qualifiers),
                c.fact.text,
                c.fact.status,
                c.fact.id,
                what(c),
            )
            for c in changes
        ],
    )


def changes_full(result: ChangesResult, vocabulary: Vocabulary) -> Rows:
    header, rows = facts_full((change.fact for change in result.changes), vocabulary)
    return Rows(
        ("cursor", "change", "noticed", *header),
        [(c.cursor, c.change, c.noticed, *row) for c, row in zip(result.changes, rows, strict=True)],
    )
