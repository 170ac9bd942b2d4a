"""Whether a stated ratio, percentage, difference or equality follows from two figures."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ....facts.claim import Figure
from ....facts.quantity import Interval, Quantity
from ....facts.statement import Comparison
from ...rulebook.agreement import (
    BINARY,
    FAILS,
    HOLDS,
    TRUNCATED,
    Verdict,
    agree,
    is_plain,
    prefix_factors,
    uncut,
)
from ...rulebook.intervals import divide, middle, number_text, point, subtract, value_text

WORD_TOLERANCE = Fraction(1, 8)
""""Twice" is at least 1.75 times. Read as the digit 2, it would cover 1.5."""

ADDED = 'it counts only what is added: "3x more" for four times as much'
ROUND = "the percentage is rounded to one digit"
_ONE = point(1)


class Outcome(NamedTuple):
    verdict: Verdict
    computed: Interval
    value: Fraction
    """From the printed digits."""
    sum_text: str

    @property
    def holds(self) -> bool:
        return self.verdict.outcome != "fails"


def meaning(comparison: Comparison, stated: Figure) -> Interval:
    """The values that a stated result stands for."""
    interval, value = stated.interval, stated.magnitude
    if stated.bound == "at_least":
        return Interval(value, interval.high)
    if stated.bound == "at_most":
        return Interval(interval.low, value)
    if comparison.worded:
        slack = WORD_TOLERANCE * (2 if stated.approximate else 1)
        return Interval(value * (1 - slack), value * (1 + 2 * WORD_TOLERANCE))
    return interval


def outcome_of(comparison: Comparison, left: Quantity, right: Quantity) -> Outcome | None:
    """The best way to read the result; None where it cannot be computed."""
    stated = comparison.stated
    if stated is None or left.bound or right.bound or min(left.interval.low, right.interval.low) <= 0:
        return None
    if comparison.kind == "equal":
        ratio = divide(left.interval, right.interval)
        return Outcome(
            agree(left, right), ratio, left.magnitude / right.magnitude, f"{left.text} ÷ {right.text}"
        )
    # The likelier order comes first, since a miss is reported in it.
    falls = comparison.sense == "less" and comparison.kind != "ratio"
    falls |= comparison.kind == "ratio" and stated.magnitude < 1
    falls |= comparison.sense == "of" and stated.magnitude < 100
    swap = (left.magnitude < right.magnitude) != falls
    orders = [swap, not swap]
    if comparison.ordered and (comparison.sense or comparison.kind == "ratio"):
        orders = [comparison.kind == "ratio" and comparison.sense == "less" and stated.magnitude > 1]
    outcomes = [
        each
        for order in orders
        for each in _readings(comparison, stated, *((right, left) if order else (left, right)))
    ]
    return min(outcomes, key=lambda each: ("holds", "holds_loosely", "fails").index(each.verdict.outcome))


def _readings(comparison: Comparison, stated: Figure, top: Quantity, base: Quantity) -> Iterator[Outcome]:
    senses = [comparison.sense or ("more" if top.magnitude >= base.magnitude else "less")]
    if comparison.kind == "percent" and comparison.sense is None:
        senses.append("of")
    for sense in senses:
        computed, text = _computed(comparison, sense, top.interval, base.interval, top.text, base.text)
        value = _computed(comparison, sense, point(top.magnitude), point(base.magnitude), "", "")[0].low
        verdict = _verdict(comparison, stated, computed)
        if sense == "of" and not comparison.sense and verdict is not HOLDS:
            verdict = FAILS
        if verdict is FAILS and any(
            meaning(comparison, stated).overlaps(_computed(comparison, sense, a, b, "", "")[0])
            for a, b in _with_prefixes_alike(top, base)
        ):
            verdict = Verdict("holds_loosely", BINARY)
        yield Outcome(verdict, computed, value, text)


def _with_prefixes_alike(top: Quantity, base: Quantity) -> Iterator[tuple[Interval, Interval]]:
    for ours, theirs in zip(prefix_factors(top), prefix_factors(base), strict=True):
        if ours != theirs:
            yield top.interval.scaled(ours), base.interval.scaled(theirs)


def _computed(
    comparison: Comparison, sense: str, top: Interval, base: Interval, a: str, b: str
) -> tuple[Interval, str]:
    if comparison.kind == "difference":
        return (subtract(base, top), f"{b} − {a}") if sense == "less" else (subtract(top, base), f"{a} − {b}")
    ratio = divide(top, base)
    if comparison.kind == "ratio":
        return ratio, f"{a} ÷ {b}"
    if sense == "of":
        return ratio.scaled(100), f"{a} ÷ {b}"
    if sense == "less":
        return subtract(_ONE, ratio).scaled(100), f"1 − {a} ÷ {b}"
    return subtract(ratio, _ONE).scaled(100), f"{a} ÷ {b} − 1"


def _verdict(comparison: Comparison, stated: Figure, computed: Interval) -> Verdict:
    meant = meaning(comparison, stated)
    if meant.overlaps(computed):
        return HOLDS
    if not comparison.worded and (cut := uncut(stated)) and cut.overlaps(computed):
        return Verdict("holds_loosely", TRUNCATED)
    if comparison.kind == "ratio" and comparison.sense == "more" and meant.overlaps(subtract(computed, _ONE)):
        return Verdict("holds_loosely", ADDED)
    is_round = comparison.kind == "percent" and is_plain(stated) and stated.value.endswith("0")
    if (
        is_round
        and stated.magnitude < 100
        and "." not in stated.value
        and abs(middle(computed) - stated.magnitude) < 5
    ):
        return Verdict("holds_loosely", ROUND)
    return FAILS


def result_text(outcome: Outcome, stated: Figure) -> str:
    """Such as "192 GB ÷ 128 GB = 1.5x"."""
    is_share = stated.dimension in ("ratio", "percent")
    value = number_text(outcome.value, 3) + stated.unit if is_share else value_text(outcome.value, stated)
    return f"{outcome.sum_text} = {value}"


def slips(comparison: Comparison, left: Quantity, right: Quantity) -> Iterator[str]:
    """Usual ways to get a result wrong. They explain a miss, and never excuse it."""
    stated = comparison.stated
    assert stated is not None

    def fits(one: Quantity, other: Quantity, **changes: object) -> bool:
        outcome = outcome_of(comparison.model_copy(update=changes), one, other)
        return outcome is not None and outcome.verdict is HOLDS

    if comparison.ordered and fits(right, left):
        yield "the two figures are the other way round"
    if comparison.kind == "percent" and comparison.sense in ("more", "less"):
        if fits(left, right, sense="of", ordered=False):
            yield "a ratio given as a change: 150% of a figure is 50% more"
        elif fits(left, right, sense=None, ordered=False) and not fits(right, left):
            yield "the percentage is taken of the wrong figure"
    factors = {
        1000: "×1,000: a figure has the wrong unit prefix",
        10: "a lost digit or a misplaced decimal point",
    }
    if left.dimension in ("B", "B/s"):
        factors[8] = "×8: bits taken for bytes, or the reverse"
    if left.dimension in ("OP/s", "B/s"):
        hint = (
            "a sparse figure against a dense one"
            if left.dimension == "OP/s"
            else "both directions against one"
        )
        factors[2] = f"×2: the result may come from {hint}, or from a package against one die"
    for factor, cause in factors.items():
        if fits(times(left, factor), right) or fits(left, times(right, factor)):
            yield cause


def times(quantity: Quantity, factor: Fraction | int) -> Quantity:
    """The same digits, standing for a multiple of their value."""
    scale = number_text(Fraction(quantity.scale) * factor, 24).replace(",", "")
    return quantity.model_copy(update={"scale": scale})
