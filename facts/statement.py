"""What a document says about its own figures: comparisons and written-out arithmetic."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from .base import Model
from .claim import Figure

Relation = Literal["ratio", "percent", "difference", "equal", "beside"]
Sense = Literal["more", "less", "of"]
Certainty = Literal["certain", "table", "possible"]
"""Whether a miss is the document's fault: always, where most like results of its table hold, or never."""


class Operand(Model):
    """One side of a comparison. It need not be a claim: a rival is often left unnamed."""

    figure: Figure
    written: dict[str, str] = Field(default_factory=dict, description="The qualifiers right beside it.")


class Comparison(Model):
    """The document sets one of `left` against one of `right`, with or without a stated result."""

    kind: Relation
    left: tuple[Operand, ...]
    right: tuple[Operand, ...]
    stated: Figure | None = None
    sense: Sense | None = Field(default=None, description='"20% more", "20% less" or "20% of".')
    worded: bool = Field(default=False, description='The result is a word, such as "twice".')
    ordered: bool = Field(default=False, description="`right` is known to be the baseline.")
    certainty: Certainty = "certain"
    rivals: bool = Field(default=False, description="The sides are different products, or interfaces.")
    disclosed: tuple[str, ...] = Field(
        default=(), description="The qualifiers in which it admits a mismatch."
    )

    @property
    def figures(self) -> list[Figure]:
        return [operand.figure for operand in (*self.left, *self.right)]


class Arithmetic(Model):
    """A written-out calculation."""

    operands: tuple[Figure, ...]
    form: str = Field(description='Such as "(a+a)*a/a": each "a" is the next operand.')
    result: Figure
    certain: bool = Field(default=True, description="The calculation is whole, and its units are understood.")
    rebased: bool = Field(
        False, description="The result names a sparsity or direction, so it may be doubled."
    )
    implied: bool = Field(False, description="Labels or words give the calculation, and no signs.")

    @property
    def figures(self) -> list[Figure]:
        return [self.result, *self.operands]


Statement = Comparison | Arithmetic


def judged_together(statements: Sequence[Statement]) -> list[list[Statement]]:
    """The stated results of one table bear on each other. Any other statement stands alone."""
    sets: dict[object, list[Statement]] = defaultdict(list)
    for number, each in enumerate(statements):
        if isinstance(each, Comparison) and not (each.stated or each.rivals):
            continue  # Without a result or a rival, there is nothing to judge.
        at = each.stated.evidence if isinstance(each, Comparison) and each.stated else None
        sets[("table", at.block) if at and at.cell else number].append(each)
    return list(sets.values())
