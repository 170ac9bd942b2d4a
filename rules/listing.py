"""The rules, described for a reader."""

from collections.abc import Mapping
from typing import Literal

from ..facts.base import Model
from .checks.comparisons import RULES as COMPARISONS
from .checks.equations.trials import equation_text
from .rulebook import Rulebook
from .rulebook.formulas import Formula
from .rulebook.schema import Variable
from .wording import noun

_SCOPES = {"accelerator": "of its accelerator", "part": "of the counted part", "peer": "of a like product"}

BUILT_IN = {
    "same-figure": ("Two statements of one figure agree", "a = b"),
    "same-label": ("Two statements of one value agree on its qualifiers", "basis of a = basis of b"),
    "unit-fits": (
        "A unit measures its metric, and integer formats are counted in OPS",
        "unit = unit of metric",
    ),
    "family-figure": ("A family's figure matches one of its members", "family = some member"),
    "changed": ("A figure keeps its value from one version to the next", "old = new"),
    "changed-in-place": ("A specification of an unread product keeps its value", "old = new"),
    "odd-prefix": ("A figure is of the size of its neighbours in a table", "figure ≈ neighbours"),
    "named-size": ("A product has the memory that its name gives", "capacity = size in the name"),
    "requalified": ("A figure keeps its sparsity, direction and other qualifiers", "old basis = new basis"),
    "later-document": ("A vendor's later document keeps the figure of its earlier one", "old = new"),
    "quoted-old": ("A figure quoted as old is a revision if today's differs", "old = new"),
    "many-clashes": ("Many clashes in one place are one question about the reading", "clashes < agreements"),
}
"""Checks that are code, since they pair claims instead of computing with them."""


class RuleInfo(Model):
    id: str
    kind: Literal["law", "bound", "habit", "built-in"]
    title: str
    equation: str
    variables: dict[str, str]
    passes: str
    fails: str


def list_rules(rulebook: Rulebook) -> tuple[RuleInfo, ...]:
    written = [
        RuleInfo(
            id=formula.id,
            kind=formula.rule.kind,
            title=formula.rule.title,
            equation=equation_text(formula.equation),
            variables={name: describe(formula, each) for name, each in formula.rule.variables.items()},
            passes=_example(formula, formula.rule.passes),
            fails=_example(formula, formula.rule.fails),
        )
        for formula in rulebook.formulas
    ]
    coded = [
        RuleInfo(id=name, kind="built-in", title=title, equation=equation, variables={}, passes="", fails="")
        for name, (title, equation) in (BUILT_IN | COMPARISONS).items()
    ]
    return (*written, *coded)


def describe(formula: Formula, variable: Variable) -> str:
    """Such as "count (of accelerator)" or "the same figure of its accelerator"."""
    if variable.one_of:
        return " or ".join(variable.one_of)
    where = {**variable.where, **{key: (value,) for key, value in variable.assume.items()}}
    spelled = {
        key: [each for value in values for each in formula.rule.for_each.get(value[1:], (value,))]
        for key, values in where.items()
    }
    terms = [f"{key} {' or '.join(noun(v) or 'unstated' for v in values)}" for key, values in spelled.items()]
    metrics = ["any additive figure" if metric == "additive" else noun(metric) for metric in variable.metric]
    parts = [
        variable.stance,
        " or ".join(metrics) or "the same figure",
        f"({'; '.join(terms)})" if terms else None,
        _SCOPES.get(variable.scope[0]) if variable.scope else None,
    ]
    return " ".join(filter(None, parts))


def _example(formula: Formula, figures: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {figures[name]}" for name in formula.rule.variables if name in figures)
