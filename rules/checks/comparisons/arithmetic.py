"""Written-out arithmetic, worked again on intervals."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from ....facts.base import digest
from ....facts.claim import Figure
from ....facts.finding import Check
from ....facts.quantity import Interval, rational
from ....facts.statement import Arithmetic
from ...index.claims import Index
from ...rulebook.agreement import BINARY, FAILS, HOLDS, TRUNCATED, Verdict, prefix_factors, uncut
from ...rulebook.equations import Term, evaluate, parse_term, render
from ...rulebook.intervals import interval_text, meaning_text, point, value_text
from ..discrepancy import Discrepancy, gap_between

RULE, IMPLIED_RULE = "written-arithmetic", "implied-total"
REBASED = "a factor of two for sparsity or direction goes without saying"
BITS = Fraction(8)
PREFIX_STEPS = [Fraction(1000) ** power for power in sorted(range(-6, 7), key=abs)]
_SLIPS = {
    10: "a lost or extra digit, or a misplaced decimal point",
    100: "a lost or extra digit, or a misplaced decimal point",
    1000: "×1,000: the wrong unit prefix",
    8: "×8: bits taken for bytes, or the reverse",
    2: "×2: a factor of two was left out, or counted twice",
}


class _Reading(NamedTuple):
    """What each operand's digits are multiplied by, and then the result, to reach base units."""

    scales: Sequence[Fraction]
    factor: Fraction = Fraction(1)
    excuse: str = ""


def check_arithmetic(written: Arithmetic, index: Index) -> tuple[Check, Discrepancy | None] | None:
    """None where the calculation cannot be judged."""
    names = count()
    try:
        term = parse_term(re.sub("a", lambda _: f"a{next(names)}", written.form))
        worked = [(each, *_worked(term, written, each)) for each in _readings(written)]
    except (ValueError, ZeroDivisionError):
        return None
    result = written.result
    judged = [(_verdict(result, computed, reading), computed, value) for reading, computed, value in worked]
    ranks = ("holds", "holds_loosely", "fails")
    verdict, computed, value = min(judged, key=lambda each: ranks.index(each[0].outcome))
    if verdict is FAILS and not any(each.unit for each in written.operands):
        # Bare operands are in the result's own unit.
        _, computed, value = min(judged, key=lambda each: gap_between(result.magnitude, each[2]))
    if verdict is FAILS and not written.certain:
        return None
    sum_text = render(term, {f"a{n}": figure.text for n, figure in enumerate(written.operands)})
    summary = f"{sum_text} = {value_text(value, result)}" + f", not {result.text}" * (verdict is FAILS)
    working = [
        *map(meaning_text, (result, *written.operands)),
        f"{sum_text} gives {interval_text(computed, result)}",
    ]
    working += [f"It holds only if {verdict.excuse}"] if verdict.excuse else []
    # A sum is right or wrong whatever its figures describe, so it does not rest on an unsure reading.
    # A figure has a confidence of its own only where its very digits are in doubt.
    read = (index.by_claim.get(figure.claim or "") for figure in written.figures)
    claims = [entry if entry and entry.is_sure else None for entry in read]
    figures = [
        figure.model_copy(
            update={
                "claim": entry and entry.claim.id,
                "confidence": (entry.claim if entry else figure).confidence,
            }
        )
        for figure, entry in zip(written.figures, claims, strict=True)
    ]
    cited = list(filter(None, claims))
    rule = IMPLIED_RULE if written.implied else RULE
    lead = "figures do not add up" if written.implied else "own arithmetic is wrong"
    check = Check(
        id=digest(rule, result.evidence.position, written.operands[0].evidence.position),
        rule=rule,
        outcome=verdict.outcome,
        subject=cited[0].subject if cited else "",
        summary=summary,
        figures=tuple(figures),
        working=tuple(working),
    )
    if verdict is not FAILS:
        return check, None
    return check, Discrepancy(
        *("rule", "error", rule, f"The document's {lead}: {summary}"),
        cited=cited,
        shown=figures,
        against=list(filter(None, claims[:1])),
        suspects=list(filter(None, claims[:1])),
        gap=gap_between(result.magnitude, value),
        working=working,
        cause=_cause(result, computed),
    )


def _worked(term: Term, written: Arithmetic, reading: _Reading) -> tuple[Interval, Fraction]:
    pairs = {f"a{n}": pair for n, pair in enumerate(zip(written.operands, reading.scales, strict=True))}
    intervals = {
        name: each.interval.scaled(scale / rational(each.scale)) for name, (each, scale) in pairs.items()
    }
    points = {name: point(rational(each.value) * scale) for name, (each, scale) in pairs.items()}
    return evaluate(term, intervals).scaled(reading.factor), evaluate(term, points).low * reading.factor


def _is_bits(figure: Figure) -> bool:
    return figure.unit == "bit" or figure.unit.endswith("b/s")


def _is_bytes(figure: Figure) -> bool:
    return figure.dimension in ("B", "B/s") and not _is_bits(figure)


def _prefix(figure: Figure) -> Fraction:
    """A figure's scale with bits left as bits."""
    if figure.unit == "%":
        return Fraction(1, 100)
    return rational(figure.scale) * (BITS if figure.unit.endswith("b/s") else 1)


def _readings(written: Arithmetic) -> Iterator[_Reading]:
    """Authors convert bits and prefixes by hand or in their heads. The likeliest reading comes first."""
    operands, result = written.operands, written.result
    scales = [_prefix(each) for each in operands]
    to_base = rational(result.scale) / _prefix(result)
    factors = [to_base * factor for factor in _bit_factors(written)]
    yield from (_Reading(scales, factor) for factor in factors)
    if any(map(_is_bits, operands)) and any(map(_is_bytes, operands)):
        in_bytes = [
            scale / BITS if _is_bits(each) else scale for each, scale in zip(operands, scales, strict=True)
        ]
        yield _Reading(in_bytes)
    if written.rebased:
        yield from (_Reading(scales, factors[0] * factor, REBASED) for factor in (2, Fraction(1, 2)))
    if result.unit == "%":
        yield _Reading(scales)
    converts = any(each.value in ("1000", "1024") or re.fullmatch("1(000)+", each.value) for each in operands)
    has_prefixes = any(rational(each.scale) != 1 for each in operands)
    if converts or not has_prefixes or not result.unit:
        digits = [Fraction(1, 100) if each.unit == "%" else Fraction(1) for each in operands]
        yield from (_Reading(digits, factor * _prefix(result)) for factor in factors)
    # Bare numbers may be in any prefix: "72 × 432 = 31.1 TB", and a clock without its "GHz".
    is_product_of_bare = result.dimension not in {each.dimension for each in operands} and not has_prefixes
    if result.unit not in ("", "x", "%") and is_product_of_bare:
        yield from (_Reading(scales, factor * step) for factor in factors for step in PREFIX_STEPS)
    if result.dimension == "B":
        binary = [scale * prefix_factors(each)[0] for each, scale in zip(operands, scales, strict=True)]
        yield from (_Reading(binary, factor / prefix_factors(result)[0], BINARY) for factor in factors)


def _bit_factors(written: Arithmetic) -> list[Fraction]:
    """From the operands' bits or bytes to the result's, unless an 8 in the calculation does that."""
    operands, result, one = written.operands, written.result, Fraction(1)
    if not (_is_bits(result) or _is_bytes(result)):
        return [one]
    signs = re.findall(r"([*/]?)\(*a", written.form)
    eights = {sign for sign, each in zip(signs, operands, strict=True) if each.value == "8" and not each.unit}
    has_bits, has_bytes = any(map(_is_bits, operands)), any(map(_is_bytes, operands))
    if _is_bits(result):
        return [one] if not has_bytes else [BITS, one] if eights - {"/"} else [BITS]
    if has_bits:
        return [one, 1 / BITS] if "/" in eights else [1 / BITS, one] if has_bytes else [1 / BITS]
    return [one] if has_bytes or "/" in eights else [one, 1 / BITS]


def _verdict(result: Figure, computed: Interval, reading: _Reading) -> Verdict:
    if result.interval.overlaps(computed):
        return Verdict("holds_loosely", reading.excuse) if reading.excuse else HOLDS
    cut = uncut(result)
    return (
        Verdict("holds_loosely", TRUNCATED)
        if cut and not reading.excuse and cut.overlaps(computed)
        else FAILS
    )


def _cause(result: Figure, computed: Interval) -> str:
    stated = result.interval
    for factor, cause in _SLIPS.items():
        if stated.overlaps(computed.scaled(factor)) or stated.scaled(factor).overlaps(computed):
            return cause
    return "A mistyped figure, or a result left over from other operands"
