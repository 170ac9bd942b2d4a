"""What a rule file may say. docs/rules.md describes each key."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from ...facts.base import Model
from ...facts.claim import Stance


def _listed(value: object) -> object:
    return (value,) if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Scope = Literal["self", "accelerator", "part", "peer"]
Reach = Literal["quote", "block", "document", "anywhere"]

SCOPE = ("per", "of")
"""Unstated, these qualifiers mean the whole. Any other unstated qualifier is unknown."""


class Variable(Model):
    """A stated figure to look for or, with `one_of`, a constant."""

    metric: Names = ()
    """Without one, an input has the metric and qualifiers of the figure under test."""
    where: dict[str, Names] = Field(default_factory=dict)
    """The values that a qualifier may have; "" lets it be unstated."""
    assume: dict[str, str] = Field(default_factory=dict)
    """Qualifiers that may be unstated, in which case a failure is only a note."""
    scope: Annotated[tuple[Scope, ...], BeforeValidator(_listed)] = ("self",)
    stance: Stance | None = None
    dimension: str | None = None
    lookup: dict[str, str] = Field(default_factory=dict)
    """Stands for another figure, by its printed value: a bus generation for its rate."""
    one_of: Names = ()

    def accepts(self, qualifiers: Mapping[str, str]) -> bool:
        """The qualifiers that it names have values that it allows."""
        return all(qualifiers.get(key, "") in values for key, values in self.where.items()) and all(
            qualifiers.get(key, value) == value for key, value in self.assume.items()
        )

    def pins(self, key: str) -> bool:
        return key in self.where or key in self.assume


class Rule(Model):
    title: str
    kind: Literal["law", "bound", "habit"] = "law"
    equation: str
    test: str | None = None
    """The variable under test. By default, the one that stands alone on a side."""
    variables: dict[str, Variable]
    for_each: dict[str, Names] = Field(default_factory=dict)
    """Repeats the rule, with each value in place of `$name` in a variable's qualifiers."""
    subjects: Literal["any", "chip", "system"] = "any"
    when: Names = ()
    """Conditions on the inputs, written like equations."""
    gives: dict[str, str] = Field(default_factory=dict)
    """What the computed side stands for, where no input says: a lane rate gives one direction."""
    reach: Reach = "anywhere"
    """How far from the figure under test an input may stand for a failure to count."""
    named_by: Names = ()
    """Words that, in a chip's quote, tie it to inputs elsewhere in its block although `reach` is `quote`."""
    same_units: bool = False
    """Inputs must be printed in bits where the figure under test is, and in bytes where it is."""
    report: Literal["both", "holds", "fails"] = "both"
    after: Names = ()
    """Rules that come first: this one is skipped for a figure that they could check."""
    unless: Names = ()
    """Rules that are other explanations: a failure is dropped where one of them holds."""
    excuses: tuple[Literal["shared-figure", "same-ratio", "other-variant"], ...] = ()
    passes: dict[str, str]
    fails: dict[str, str]


class Bases(Model):
    """How qualifiers bear on whether two figures should be equal."""

    factors: dict[str, dict[str, int]] = Field(default_factory=dict)
    parents: dict[str, str] = Field(default_factory=dict)
    two_engines: dict[str, int] = Field(default_factory=dict)
    never_sparse: Names = ()
    several: Names = ()
    main: Names = ()
    ownerless: Names = ()


class RuleFile(Model):
    rules: dict[str, Rule] = Field(default_factory=dict)
    bases: Bases = Field(default_factory=Bases)
    weights: dict[str, int] = Field(default_factory=dict)
    disable: Names = ()
