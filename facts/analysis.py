"""The whole result over a set of documents, and the parts in which it is computed and stored."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from pydantic import Field

from .base import Model
from .claim import Claim, Subject, Unplaced
from .decision import Decision, StaleDecision
from .extraction import DocumentInfo
from .finding import Check, Fact, Finding

Item = DocumentInfo | Subject | Claim | Unplaced | Check | Finding | Fact | Decision

_STATUS_ORDER = {"verified": 0, "stated": 1, "disputed": 2, "superseded": 3}
_HEAVIEST = 9999


class Analysis(Model):
    """Claims of older versions are included, since revisions and superseded facts cite them."""

    documents: tuple[DocumentInfo, ...] = ()
    subjects: tuple[Subject, ...] = ()
    claims: tuple[Claim, ...] = ()
    unplaced: tuple[Unplaced, ...] = ()
    checks: tuple[Check, ...] = ()
    findings: tuple[Finding, ...] = ()
    facts: tuple[Fact, ...] = ()
    stale_decisions: tuple[StaleDecision, ...] = ()
    replaced_decisions: tuple[Decision, ...] = ()

    @classmethod
    def joined(cls, parts: Iterable["Analysis"]) -> Self:
        listed = list(parts)
        items = {name: [item for part in listed for item in getattr(part, name)] for name in cls.model_fields}
        return cls.model_validate({name: sorted(each, key=sort_key) for name, each in items.items()})


def sort_key(item: Item) -> str:
    """Where an item stands in a whole analysis. Items with one key come from one part, and keep its order."""
    fields: tuple[object, ...]
    match item:
        case Claim() | Unplaced():
            at = item.evidence
            place = (at.page or 0, at.block or 0, *(at.cell or (0, 0)), *(at.span or (0, 0)))
            fields = (at.document, *(f"{number:07}" for number in place), getattr(item, "subject_id", ""))
        case Fact():
            key = (
                item.subject,
                item.subject_id,
                item.metric,
                *map("=".join, sorted(item.qualifiers.items())),
            )
            fields = (*key, "", _STATUS_ORDER[item.status])
        case Finding():
            fields = (f"{_HEAVIEST - item.weight:05}", item.subject, item.id)
        case Check():
            fields = (item.subject, item.rule, item.figures[0].label, item.id)
        case DocumentInfo():
            fields = (item.location, item.id)
        case Subject():
            fields = (item.id,)
        case Decision():
            fields = (item.when, item.id)
    return "\t".join(map(str, fields))


class Spot(NamedTuple):
    """Where in a document some figures of one product and metric stand."""

    document: str
    table: int | None
    """The table's block; None in running text."""
    product: str
    metric: str


class Clash(Model):
    """A discrepancy that may be one of many with a common misreading behind them."""

    finding: Finding
    cells: dict[str, Spot] = Field(description="Its figures that nothing confirms, by their place.")
    claims: dict[str, Spot] = Field(default_factory=dict, description="The same, by their claims' ids.")
    figure: str = Field("", description="The product's figure that it gives two values for, if it does.")
    is_firm: bool = Field(False, description="All its figures are read as surely as any can be.")


class Gathering(NamedTuple):
    """The one question that stands for a clash."""

    question: str
    is_confirmed: bool


class Tally(Model):
    """What one group of products contributes to judgements that reach across groups."""

    confirmed: tuple[tuple[Spot, int], ...] = Field((), description="How many figures others confirm.")
    clashes: tuple[Clash, ...] = ()
    gathered: dict[str, Gathering] = Field(default_factory=dict, description="By the clash's id.")
    decisions: dict[str, str | None] = Field(
        default_factory=dict, description="By id, why each is not applied; null if it is."
    )


class Part(NamedTuple):
    key: str
    """A hash of everything that it was computed from."""
    tally: Tally
    analysis: Analysis


class Update(NamedTuple):
    """An analysis, given the parts of an earlier one."""

    kept: list[str]
    fresh: list[Part]
