"""What a document says."""

from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from .base import Model, digest
from .document import Box
from .quantity import Quantity

Stance = Literal["asserted", "estimated", "old", "wrong", "measured"]

POSSIBLE = 0.7
"""From this confidence on, one strong sign from the rules makes a reading sure."""

LIKELY = 0.8
"""From here on, one more sign makes a reading sure."""

SURE = 0.9
"""From this confidence on, a claim can raise an alarm or be verified."""

BUILT_IN = "built-in"


def shown_confidence(confidence: float) -> str:
    """Cut short, not rounded, so that no unsure claim shows as 0.90."""
    return f"{int(round(confidence * 100, 6)) / 100:.2f}"


class Evidence(Model):
    document: str
    page: int | None = None
    line: int | None = None
    place: str | None = Field(
        None,
        exclude_if=lambda place: place is None,
        description='In an Office file: "sheet Specs, cell B7", "slide 3" or "table 2, row 4".',
    )
    quote: str = Field(description="The sentence, or the table row's label and cell.")
    highlight: tuple[int, int] | None = Field(None, description="Where the figure stands in `quote`.")
    box: Box | None = Field(None, description="The figure on its PDF page: left, top, right, bottom.")
    block: int | None = Field(None, description="The index of the paragraph or table in the document.")
    cell: tuple[int, int] | None = Field(None, description="Row and column in that table.")
    span: tuple[int, int] | None = Field(None, description="Where the figure stands in the block or cell.")

    @property
    def position(self) -> tuple[object, ...]:
        """The same for all the claims that one printed figure gives."""
        return self.document, self.block, self.cell, self.span


class Labels(Model):
    """The words that a figure stands under. A decision on its row, column, table or section rests on them."""

    heading: str = Field("", exclude_if=not_)
    sections: tuple[int, ...] = Field((), exclude_if=not_, description="The blocks of all headings above it.")
    caption: str = Field("", exclude_if=not_)
    rows: tuple[str, ...] = Field((), exclude_if=not_, description="One for each row that its cell covers.")
    columns: tuple[str, ...] = Field((), exclude_if=not_)
    is_scanned: bool = Field(False, exclude_if=not_, description="It was recognised in a picture.")


Guesses = Annotated[
    tuple[dict[str, str], ...],
    Field(exclude_if=not_, description="What else it may be, the likeliest first, as `correct` takes it."),
]


class Subject(Model):
    """A product. Identity only: its figures are claims."""

    id: str = Field(description="The same for every spelling of the name.")
    name: str
    aliases: tuple[str, ...] = Field((), description="Its other names in the documents.")
    kind: Literal["chip", "system", "family"] = "chip"
    vendor: str | None = None
    family: str | None = Field(None, description="The id of the family that it belongs to.")
    variant_of: str | None = Field(None, description="The id of the chip that it is one form of.")
    built_of: str | None = Field(None, description="The id of the accelerator in this system.")
    provisional_for: str | None = Field(None, description="The id of the product this name later became.")


class Figure(Quantity):
    """A stated figure, as a check or a finding cites it."""

    evidence: Evidence
    claim: str | None = Field(None, description="The id of the claim, where the figure is one.")
    label: str = Field("", description="What the figure is, in a few words.")
    confidence: float | None = Field(None, description="That of the claim, where the figure is one.")

    @property
    def is_sure(self) -> bool:
        return self.confidence is None or self.confidence >= SURE


class Claim(Quantity):
    id: str
    subject: str
    subject_id: str
    metric: str
    qualifiers: dict[str, str] = Field(default_factory=dict, description="Unknown ones are left out.")
    inferred: tuple[str, ...] = Field((), description="The qualifiers that a marked sibling implies.")
    stance: Stance = "asserted"
    confidence: float = Field(1.0, ge=0, le=1, description="How likely it is that this was read right.")
    reason: str = Field("", description="What the confidence rests on, in a few words.")
    reader: str = Field(BUILT_IN, description="`built-in`, or the name of the language model that read it.")
    part: str | None = Field(None, description="For a count of named products, the id of that product.")
    row_label: str = Field("", description="The row's label in a table; empty in prose.")
    corrected_by: str | None = Field(
        None, exclude_if=lambda who: who is None, description="The reviewer who corrected what was read."
    )
    evidence: Evidence
    labels: Labels = Labels()
    guesses: Guesses = ()

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE

    @property
    def is_evidence(self) -> bool:
        """Figures quoted as old or wrong, and measurements, say nothing about today's specification."""
        return self.stance in ("asserted", "estimated")

    def figure(self, label: str = "") -> Figure:
        fields = self.quantity_fields()
        return Figure(
            **fields, evidence=self.evidence, claim=self.id, label=label, confidence=self.confidence
        )


class Unplaced(Quantity):
    """A figure that was seen and not understood."""

    reason: str
    evidence: Evidence
    id: str = Field(default_factory=lambda fields: digest(fields["evidence"].position))
    labels: Labels = Labels()
    guesses: Guesses = ()
    ignored_by: str | None = Field(
        None, exclude_if=not_, description="The reviewer who says that it is no specification."
    )


Seen = Claim | Unplaced
"""A printed figure, placed or not."""
