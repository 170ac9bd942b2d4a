"""Trying every rule on every figure for which the documents give the inputs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ....facts.quantity import significant_place
from ...index.bases import CONVERTED
from ...index.claims import Index
from ...index.entries import Entry
from ...rulebook.agreement import FAILS, NEGLIGIBLE
from ...rulebook.formulas import Formula, Operand, Pattern
from ...rulebook.intervals import point
from ...rulebook.schema import Reach
from .binding import Binder, Binding
from .excuses import with_excuses
from .trials import Trial

SMALL_PARTS = ("compute_unit", "core")
"""A chip has so many of these that nobody takes one's figure for the whole's."""

NEAR_MISS = Fraction(11, 10)


class Conversion(NamedTuple):
    factor: Fraction
    assumption: str | None = None
    doubt: str | None = None


class Attempts:
    """Each rule's best trial for each figure, kept for a later look while the shelves that it read stay."""

    def __init__(self) -> None:
        self._made: dict[tuple[Entry, int], tuple[Trial | None, Set[tuple[str, str]]]] = {}

    def best(self, index: Index, formula: Formula, pattern: Pattern, target: Entry) -> Trial | None:
        if (key := (target, id(pattern))) not in self._made:
            binder = Binder(index, formula, pattern, target)
            self._made[key] = _best_trial(binder), binder.consulted
        return self._made[key][0]

    def forget(self, shelves: Set[tuple[str, str]]) -> None:
        self._made = {key: made for key, made in self._made.items() if made[1].isdisjoint(shelves)}


def try_rules(index: Index, revised: Collection[Entry], attempts: Attempts) -> list[Trial]:
    """`revised` are the claims that replaced another value in an earlier version."""
    targets: dict[object, Entry] = {}
    for entry in index.current:
        claim = entry.claim
        targets.setdefault(
            (entry.document.id, claim.evidence.block, claim.stance, entry.key, entry.ends), entry
        )
    supplied: dict[object, bool] = {}

    def runnable(target: Entry) -> Iterator[tuple[Formula, Pattern]]:
        subjects = (target.product, *index.products.relatives(target.product, target.document.id))
        for formula, pattern in rules_for(target, index):
            if (key := (subjects, id(pattern))) not in supplied:
                supplied[key] = _has_inputs(subjects, formula, pattern, index)
            if supplied[key]:
                yield formula, pattern

    trials = [
        trial
        for target in targets.values()
        for trial in _trials_of(target, runnable(target), index, attempts)
    ]
    return with_excuses(trials, index, revised)


def rules_for(entry: Entry, index: Index) -> list[tuple[Formula, Pattern]]:
    stance = None if entry.claim.is_evidence else entry.claim.stance
    return index.rulebook.rules_for(entry.metric, entry.basis, entry.is_system, stance)


def _has_inputs(subjects: Sequence[str], formula: Formula, pattern: Pattern, index: Index) -> bool:
    """A quick look that spares most searches: the product or a relative states what the rule needs."""
    for name, variable in pattern.items():
        if name != formula.test and variable.metric and variable.scope == ("self",):
            stated = (basis for m in variable.metric for each in subjects for basis in index.shelf(each, m))
            if not any(variable.accepts(dict(basis)) for basis in stated):
                return False
    return True


def _trials_of(
    target: Entry, rules: Iterable[tuple[Formula, Pattern]], index: Index, attempts: Attempts
) -> list[Trial]:
    tried: dict[str, list[Trial]] = defaultdict(list)
    for formula, pattern in rules:
        skipped = any(_settles(trial) for other in formula.rule.after for trial in tried.get(other, ()))
        if not skipped and (trial := attempts.best(index, formula, pattern, target)):
            tried[formula.id].append(trial)
    held = {name for name, trials in tried.items() if any(trial.holds for trial in trials)}
    return [
        trial
        for trials in tried.values()
        for trial in trials
        if trial.formula.rule.report in ("both", "holds" if trial.holds else "fails")
        and (trial.holds or held.isdisjoint(trial.formula.rule.unless))
    ]


def _settles(trial: Trial) -> bool:
    """A failure on another document's input leaves the document's own figures still to be tried."""
    return trial.holds or all(entry.document is trial.target.document for entry in trial.entries)


def _best_trial(binder: Binder) -> Trial | None:
    """A rule fails only if it holds on none of the stated inputs, and none leaves a doubt."""
    best: tuple[tuple[int, Fraction], Trial] | None = None
    for bound in binder.bindings():
        for trial in _trials(binder, bound):
            if trial.verdict.outcome == "holds":
                return trial
            if trial.holds:
                merit = (0, Fraction(0))
            elif _can_fault(binder, bound):
                merit = (_standing(trial), _miss(trial))
            else:
                continue
            if best is None or merit < best[0]:
                best = merit, trial
    return best[1] if best else None


def _standing(trial: Trial) -> int:
    """A doubt goes before a failure. But a near miss shows which engine's figure a total was made from."""
    if trial.doubt:
        return 3 if "engine" in trial.doubt and _miss(trial) > NEAR_MISS else 1
    return 5 if not trial.is_sure else 2 if _miss(trial) <= NEAR_MISS else 4


def _miss(trial: Trial) -> Fraction:
    """By what factor the trial fails."""
    stated, computed = trial.target.magnitude, trial.computed_value
    return max(stated / computed, computed / stated) if stated and computed else Fraction(0)


def _can_fault(binder: Binder, bound: Binding) -> bool:
    rule, target = binder.formula.rule, binder.target
    is_named = not target.is_system and any(
        word in target.claim.evidence.quote.lower() for word in rule.named_by
    )
    reach = "block" if is_named and rule.reach == "quote" else rule.reach
    return all(
        entry not in binder.borrowed and _within(reach, binder.target, entry) for entry in bound.values()
    )


def _within(reach: Reach, target: Entry, entry: Entry) -> bool:
    if reach in ("anywhere", "document"):
        return reach == "anywhere" or entry.document is target.document
    return entry.shares_block(target) if reach == "block" else entry.shares_quote(target)


def _trials(binder: Binder, bound: Binding) -> Iterator[Trial]:
    """One for each choice of constants, and each way to read the unstated qualifiers."""
    formula, stated = binder.formula, dict[str, Operand]()
    for name, entry in bound.items():
        interval = point(entry.magnitude) if entry in binder.rounder else entry.interval
        if (operand := formula.operand(name, entry.claim, interval, entry.magnitude)) is None:
            return
        stated[name] = operand
    assumed = binder.index.assumptions(bound.values())
    try:
        choices = list(formula.with_constants(stated))
        ways = list(product(choices, _conversions(binder, bound)))
        has_plain_way = any(not way.assumption and not way.doubt for _, way in ways)
        if len(choices) > 1:
            ways = _nearest(formula, ways)
        for operands, (factor, assumption, doubt) in ways:
            verdict = formula.verdict(operands, factor)
            is_guess = doubt or (assumption and has_plain_way)
            if is_guess and (verdict == FAILS or formula.rule.report == "holds"):
                continue
            assumptions = (*assumed, assumption) if assumption else assumed
            trial = Trial(formula, bound, operands, factor, verdict, assumptions)
            if doubt:
                trial = Trial(formula, bound, operands, Fraction(1), FAILS, assumed, doubt)
            elif verdict == FAILS:
                trial = replace(trial, doubt=_doubt(binder, trial))
            yield trial
    except ZeroDivisionError:
        return


Way = tuple[dict[str, Operand], Conversion]


def _nearest(formula: Formula, ways: Sequence[Way]) -> list[Way]:
    """Of many constants, the first that fits, else the closest for each conversion."""
    for way in ways:
        if not way[1].doubt and formula.fits(way[0], way[1].factor):
            return [way]

    def distance(way: Way) -> Fraction:
        return abs(formula.computed_value(way[0]) * way[1].factor - way[0][formula.test].value)

    nearest: dict[Conversion, Way] = {}
    for way in sorted(ways, key=distance):
        nearest.setdefault(way[1], way)
    return list(nearest.values())


def _conversions(binder: Binder, bound: Binding) -> list[Conversion]:
    """The factors that could take the computed side to the basis of the figure under test."""
    bases, formula, target = binder.index.bases, binder.formula, binder.target
    found = [Conversion(Fraction(1))]
    for key in bases.takes(target.metric):
        if key not in bases.data.factors or binder.pattern[formula.test].pins(key):
            continue
        inputs = [e for n, e in bound.items() if e is not target and key in binder.shared_keys(n, e.metric)]
        given = formula.rule.gives.get(key)
        theirs = next((entry.qualifiers[key] for entry in inputs if key in entry.qualifiers), given)
        ours = target.qualifiers.get(key)
        alike = not ours and not theirs and all(bases.on_one_basis(key, target, entry) for entry in inputs)
        if alike or not (inputs or given):
            continue
        found = [
            _converted(before, factor, key, bool(ours and theirs), key == CONVERTED or bool(given))
            for before in found
            for factor in bases.factors(key, ours, theirs)
        ]
    return found


def _converted(before: Conversion, factor: Fraction, key: str, stated: bool, usual: bool) -> Conversion:
    if factor == 1 or stated:
        return before._replace(factor=before.factor * factor)
    step = f"×{factor}" if factor > 1 else f"÷{1 / factor}"
    if usual:
        return Conversion(
            before.factor * factor, f"{step} for {key} is inferred: it is not stated", before.doubt
        )
    return Conversion(before.factor * factor, None, f"an unstated {key} would explain the {step}")


def _doubt(binder: Binder, trial: Trial) -> str | None:
    target = binder.target
    ratio = target.magnitude / trial.computed_value if trial.computed_value else Fraction(0)
    if abs(ratio - 1) < NEGLIGIBLE and not target.claim.exact:
        return "the gap is under 0.01%, as rounding along the way leaves it"
    if target.metric == "count" and target.row is None and _is_rounded(target, trial.computed_value):
        return "a sentence may round a count"
    parts = [entry for entry in trial.entries if "per" in entry.qualifiers and entry is not target]
    if target.metric == "count" and target.row is None and any(map(target.agrees, parts)):
        return "the sentence may repeat the count for one part without saying so"
    for unit in (
        entry for entry in parts if entry.qualifiers["per"] in SMALL_PARTS and entry.metric == target.metric
    ):
        if target.magnitude**2 < unit.magnitude * trial.computed_value:
            return f"it is nearer the {unit.label} than their sum, so it is probably for one of them"
    if target.metric == "count" and len(trial.entries) > 2 and trial.entries[1].key == target.key:
        return "both count the same parts"
    if target.metric == "scale_out_bandwidth" and not parts and _is_several_times(trial):
        return "each accelerator may have several adapters of that rate"
    if target.row is None and binder.index.products.kind(target.product) == "family":
        return "a sentence about a family may speak of any member or system"
    if doubt := _unlike_parts(binder, trial):
        return doubt
    for name, entry in trial.bound.items():
        for key, value in binder.pattern[name].assume.items():
            if key not in entry.qualifiers:
                return f"{entry.text} is not stated to be the {value} figure"
        keys = binder.shared_keys(name, entry.metric)
        if question := binder.index.bases.open_question(target.qualifiers, entry.qualifiers, ratio, keys):
            return question
    return None


def _unlike_parts(binder: Binder, trial: Trial) -> str | None:
    """A total is count times figure only if the parts are alike, and a cluster's nodes seldom are."""
    for entry in trial.entries[1:]:
        stated = binder.index.values(entry.product, entry.metric, entry.document.id)
        for other in (each for each in stated if each.key == entry.key and each.shares_quote(entry)):
            if not other.agrees(entry):
                return f"{entry.text} stands beside {other.text}, so the parts may not be alike"
        is_apart = entry.qualifiers == {"of": "node"} and not entry.shares_block(trial.target)
        if is_apart and trial.computed_value and trial.formula.relation == "=":
            nodes = entry.magnitude * trial.target.magnitude / trial.computed_value
            if nodes.denominator == 1 and 1 < nodes < entry.magnitude:
                return f"it fits {nodes} of the {entry.text} nodes, and the others may be of another kind"
    return None


def _is_several_times(trial: Trial) -> bool:
    """Eight times is left out, since bits taken for bytes give that."""
    is_apart = not trial.entries[-1].shares_block(trial.target)
    return is_apart and any(trial.target.interval.overlaps(trial.computed.scaled(n)) for n in (2, 3, 4, 6))


def _is_rounded(count: Entry, exact: Fraction) -> bool:
    digits = count.claim.value
    return digits.endswith("00") and abs(count.magnitude - exact) < significant_place(digits)
