"""One rule to its formula. It is refused unless its dimensions agree and its examples come out right."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from math import prod

from ...facts.errors import UsageError
from ...facts.vocabulary import Vocabulary
from .equations import Equation, Term, evaluate, names, parse_equation, parse_term
from .formulas import Constant, Formula, Operand
from .intervals import point
from .schema import Rule, Variable
from .typed import check_qualifier, written

MOST_CHOICES = 256
"""Of constants, and of `for_each` repetitions, in one rule."""

ADDITIVE = "additive"
"""In place of a metric: every metric that the vocabulary marks so."""


@contextmanager
def _at(rule: str, key: str) -> Iterator[None]:
    try:
        yield
    except ZeroDivisionError:
        raise ValueError(f"rules.{rule}.{key}: divides by zero") from None
    except (ValueError, UsageError) as error:
        raise ValueError(f"rules.{rule}.{key}: {error}") from None


def compiled(name: str, rule: Rule, vocabulary: Vocabulary) -> Formula:
    with _at(name, "when"):
        conditions = tuple(map(parse_equation, rule.when))
        conditional = names(*(side for each in conditions for side in (each.left, each.right)))
        if unknown := set(conditional) - set(rule.variables):
            raise ValueError(f"{min(unknown)!r} is not under variables")
    with _at(name, "equation"):
        equation = parse_equation(rule.equation)
        test, relation, term = _solved(equation, rule, conditional)
    with _at(name, "for_each"):
        if not 0 < prod(map(len, rule.for_each.values())) <= MOST_CHOICES:
            raise ValueError(f"needs from 1 to {MOST_CHOICES} combinations")
    choices = [dict(zip(rule.for_each, values, strict=True)) for values in product(*rule.for_each.values())]
    patterns: list[dict[str, Variable]] = [{} for _ in choices]
    constants, lookups = {}, {}
    for key, variable in rule.variables.items():
        with _at(name, f"variables.{key}"):
            if variable.one_of:
                constants[key] = [_constant(text, vocabulary) for text in variable.one_of]
                if prod(map(len, constants.values())) > MOST_CHOICES:
                    raise ValueError(f"more than {MOST_CHOICES} combinations of constants")
                continue
            if variable.lookup:
                lookups[key] = {v: _constant(text, vocabulary) for v, text in variable.lookup.items()}
            for pattern, choice in zip(patterns, choices, strict=True):
                pattern[key] = _resolved(variable, choice, vocabulary)
    formula = Formula(
        name,
        rule,
        equation,
        test,
        relation,
        term,
        conditions,
        constants={key: tuple(each.operand for each in values) for key, values in constants.items()},
        lookups={key: {v: each.operand for v, each in table.items()} for key, table in lookups.items()},
        patterns=tuple(patterns),
    )
    with _at(name, "equation"):
        fixed = constants | {key: list(table.values()) for key, table in lookups.items()}
        _check_dimensions(formula, fixed, vocabulary)
    for key, example in (("passes", rule.passes), ("fails", rule.fails)):
        with _at(name, key):
            if example_holds(formula, example, vocabulary) != (key == "passes"):
                raise ValueError(f"this example {'fails' if key == 'passes' else 'passes'}")
    return formula


def _solved(equation: Equation, rule: Rule, conditional: list[str]) -> tuple[str, str, Term]:
    """The variable under test, its relation to the rest, and the rest."""
    from .algebra import solve

    used = names(equation.left, equation.right)
    if unknown := [name for name in used if name not in rule.variables]:
        raise ValueError(f"{unknown[0]!r} is not under variables")
    if unused := [name for name in rule.variables if name not in used + conditional]:
        raise ValueError(f"the variable {unused[0]!r} is not used")
    test = rule.test or next(
        (side for side in (equation.left, equation.right) if isinstance(side, str)), None
    )
    if test not in used or test is None:
        raise ValueError("no variable stands alone on a side, so `test` must name one")
    if not rule.variables[test].metric or rule.variables[test].one_of or rule.variables[test].lookup:
        raise ValueError(f"the variable under test, {test!r}, must be a stated figure with a metric")
    if (equation.relation == "=") == (rule.kind == "bound") and rule.kind != "habit":
        raise ValueError('a law needs =, and kind = "bound" needs <= or >=')
    if equation.left == test and test not in names(equation.right):
        return test, equation.relation, equation.right
    if equation.right == test and test not in names(equation.left):
        return test, {"=": "=", "<=": ">=", ">=": "<="}[equation.relation], equation.left
    if equation.relation != "=":
        raise ValueError(f"in a bound, {test!r} must stand alone on one side")
    return test, "=", solve(equation, test)


def _constant(text: str, vocabulary: Vocabulary) -> Constant:
    """An exact figure such as "8 GT/s", or a fraction such as "128/130"."""
    if re.fullmatch(r"[0-9]+/[0-9]+", text):
        value, dimension = evaluate(parse_term(text), {}).low, "number"
    else:
        quantity = written(text, vocabulary)
        value, dimension = quantity.magnitude, quantity.dimension
    return Constant(Operand(text, point(value), value), dimension)


def _resolved(variable: Variable, choice: Mapping[str, str], vocabulary: Vocabulary) -> Variable:
    """With its metrics spelled out and `$name` filled in."""
    metrics = [name for name in variable.metric if name != ADDITIVE]
    if unknown := [name for name in metrics if name not in vocabulary.metrics]:
        raise ValueError(f"there is no metric {unknown[0]!r}")
    if ADDITIVE in variable.metric:
        metrics += [name for name, metric in vocabulary.metrics.items() if metric.additive]
    where = {
        key: tuple(choice.get(value[1:], value) if value.startswith("$") else value for value in values)
        for key, values in variable.where.items()
    }
    for key, values in [*where.items(), *((key, (value,)) for key, value in variable.assume.items())]:
        for value in values:
            check_qualifier(key, value, vocabulary)
    return variable.model_copy(update={"metric": tuple(dict.fromkeys(metrics)), "where": where})


def _check_dimensions(formula: Formula, fixed: Mapping[str, list[Constant]], vocabulary: Vocabulary) -> None:
    from .algebra import check_dimensions

    pattern = formula.patterns[0]

    def dimensions_of(variable: Variable) -> list[str]:
        found = {d for metric in variable.metric for d in vocabulary.metrics[metric].dimensions}
        if variable.dimension and variable.dimension not in found:
            raise ValueError(f"{' or '.join(variable.metric)} is never in {variable.dimension!r}")
        return [variable.dimension] if variable.dimension else sorted(found)

    options = {name: dimensions_of(variable) for name, variable in pattern.items() if variable.metric}
    options |= {name: sorted({each.dimension for each in values}) for name, values in fixed.items()}
    for choice in product(*options.values()):
        dimensions = dict(zip(options, choice, strict=True))
        dimensions = dict.fromkeys(pattern, dimensions[formula.test]) | dimensions
        for equation in (formula.equation, *formula.conditions):
            check_dimensions(equation, dimensions)


def example_holds(formula: Formula, example: Mapping[str, str], vocabulary: Vocabulary) -> bool:
    pattern = formula.patterns[0]
    if set(example) != set(pattern):
        raise ValueError(f"needs a figure for each of {', '.join(pattern)}, and for nothing else")
    stated = {}
    for name, text in example.items():
        quantity = written(text, vocabulary)
        metrics = pattern[name].metric or pattern[formula.test].metric
        fitting = any(quantity.dimension in vocabulary.metrics[metric].dimensions for metric in metrics)
        operand = formula.operand(name, quantity, quantity.interval, quantity.magnitude)
        if not fitting or operand is None:
            raise ValueError(f"{name} cannot be {text!r}")
        stated[name] = operand
    return any(formula.verdict(operands).outcome != "fails" for operands in formula.with_constants(stated))
