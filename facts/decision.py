"""What a reviewer decided."""

from typing import Literal

from pydantic import Field

from .base import Model
from .document import Box
from .regions import Scope

Action = Literal["confirm", "dismiss", "accept", "correct", "ignore", "same", "different", "undo"]


class Anchor(Model):
    """A printed figure, by what no reader changes: its snapshot, its place and its value."""

    value: str
    unit: str
    document: str | None = Field(None, description="Unknown for most decisions of the first release.")
    page: int | None = None
    line: int | None = None
    box: Box | None = None
    block: int | None = None
    cell: tuple[int, int] | None = None
    span: tuple[int, int] | None = None
    quote: str = ""
    subject_id: str = Field("", description="This and the fields after it say how it was read then.")
    metric: str = ""
    qualifiers: dict[str, str] = Field(default_factory=dict)


class Decision(Model):
    id: str
    action: Action
    target: str = Field(description="The id of a finding, fact, claim or subject; for `undo`, a decision.")
    scope: Scope = Field(
        "figure", description="For `correct` and `ignore`: the figure, or what it stands in."
    )
    who: str
    when: str = Field(description="ISO 8601, in UTC.")
    reason: str
    given: dict[str, str] = Field(
        default_factory=dict,
        description="What the reviewer gave: value, unit, subject, metric, a qualifier, the other subject.",
    )
    matched: dict[str, str] = Field(
        default_factory=dict, description="What the target was at the time, with its `summary`."
    )
    anchors: tuple[Anchor, ...] = Field((), description="The figures that it is about.")
    after: tuple[str, ...] | None = Field(
        None,
        description="The ids of the last decisions that its reviewer could see; null in the first release.",
    )


class StaleDecision(Decision):
    why: str = Field(description="Why it is not applied.")
