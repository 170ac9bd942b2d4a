"""In a table of machines, whether a line gives each accelerator's figure or the machine's total."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import isclose

from ...facts.vocabulary import Vocabulary
from ..context import MOST_IN_A_NODE, Context, Scope

LEAST_OF_ONE, MOST_OF_ONE = 11, 300
"""The usual range of one accelerator's memory, in GB."""

ROUNDING = 0.05

Entry = tuple[int, Context]
"""A figure, with the index of its product's row or column."""


def with_line_scopes(entries: Sequence[Entry], chips: Sequence[str], vocabulary: Vocabulary) -> list[Context]:
    """A total grows with its count. Most rows decide, so that one odd cell stays odd."""
    counts: dict[int, int] = {}
    lines: dict[tuple[int, ...], dict[int, Fraction]] = defaultdict(dict)
    for index, context in entries:
        if _counts_accelerators(context):
            counts.setdefault(index, int(context.figure.number.value))
        elif context.figure.number.unit and "multiplied" not in context.signs:
            lines[context.line].setdefault(index, _in_giga(context, vocabulary))
    sizes = {
        context.line for _, context in entries if context.figure.number.unit in ("GB", "GiB", "TB", "TiB")
    }
    scopes = {line: _scope(values, counts, chips, line in sizes) for line, values in lines.items()}
    groups = _groups(entries, counts)
    return [
        _of_group(context)
        if index in groups
        else _scoped(context, scopes.get(context.line), counts.get(index))
        for index, context in entries
    ]


def _groups(entries: Sequence[Entry], counts: dict[int, int]) -> set[int]:
    """The rows that count the accelerators of all their nodes together, though no word says so."""
    nodes = {
        index: int(context.figure.number.value)
        for index, context in entries
        if context.count and context.count.part == "node" and context.scope is None
    }
    return {
        index
        for index, count in counts.items()
        if count > MOST_IN_A_NODE and nodes.get(index, 0) > 1 and count % nodes[index] == 0
    }


def _of_group(context: Context) -> Context:
    is_open = context.count is not None and context.count.part != "node" and context.scope is None
    return replace(context, signs=context.signs | {"its row adds up several nodes"}) if is_open else context


def _in_giga(context: Context, vocabulary: Vocabulary) -> Fraction:
    """With a binary prefix taken for its decimal twin."""
    number = context.figure.number
    _, scale = vocabulary.unit_table[(number.unit or "").replace("iB", "B")]
    return Fraction(number.value) * Fraction(scale) / 10**9


def _counts_accelerators(context: Context) -> bool:
    count = context.count
    is_total = context.scope is not None and context.scope.level == "total"
    is_chip = count is not None and (
        count.part == "accelerator"
        or (count.part is None and count.named is not None and count.named.noun != "host")
    )
    return is_chip and not is_total and context.figure.number.value != "0"


def _scope(
    values: dict[int, Fraction], counts: dict[int, int], chips: Sequence[str], is_memory: bool
) -> Scope | None:
    last: dict[str, int] = {}
    votes = 0
    for index in (index for index in values if index in counts):
        chip = chips[index] if index < len(chips) else ""
        if (other := last.get(chip)) is not None and counts[other] != counts[index]:
            votes += isclose(values[index] * counts[other], values[other] * counts[index], rel_tol=ROUNDING)
            votes -= values[index] == values[other]
        last[chip] = index
    if not votes:  # 80 GB cannot be the total of eight accelerators and of one; 640 GB is hardly one's.
        several = [(values[index], counts[index]) for index in values if counts.get(index, 1) > 1]
        votes = (
            sum(
                (value > MOST_OF_ONE and (value % count == 0 or value > 2 * MOST_OF_ONE))
                - (value < LEAST_OF_ONE * count)
                for value, count in several
            )
            * is_memory
        )
    return Scope("total" if votes > 0 else "accelerator", source="column") if votes else None


def _scoped(context: Context, scope: Scope | None, count: int | None) -> Context:
    if context.count or not context.figure.number.unit:
        return context
    signs = context.signs | ({"its machine has one accelerator"} if count == 1 else set())
    is_stated = context.scope is not None and context.scope.source == "own"
    return replace(context, signs=signs, scope=context.scope if is_stated else scope or context.scope)
