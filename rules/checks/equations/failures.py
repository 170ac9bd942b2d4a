"""Failed trials become findings: one for each cause, naming the figure that is most likely wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ...index.claims import Index
from ...index.entries import MOST_VALUES, Entry
from ...rulebook.intervals import middle, value_text
from ...wording import figure_label
from ..diagnosis import cause_text, likely_causes, sibling_claims
from ..discrepancy import Discrepancy, Earlier, figures_of, gap_between, severity_of
from .trials import Trial


class Witnesses:
    """The trials that bear on each stated value."""

    def __init__(self, trials: Sequence[Trial]):
        self._held: dict[object, list[Trial]] = defaultdict(list)
        self._failed: dict[object, list[Trial]] = defaultdict(list)
        for trial in trials:
            if trial.holds and trial.formula.relation != "=":
                continue
            for entry in trial.entries:
                (self._held if trial.holds else self._failed)[entry.reading].append(trial)

    def holding(self, entry: Entry, laws_only: bool = False) -> list[Trial]:
        """Equations that hold with this value in them, laws first."""
        found = self._held.get(entry.reading, [])
        laws = [trial for trial in found[: MOST_VALUES**2] if trial.formula.rule.kind == "law"]
        return (laws if laws or laws_only else found)[:MOST_VALUES]

    def failing(self, entry: Entry) -> list[Trial]:
        return self._failed.get(entry.reading, [])


def failure_discrepancies(
    failures: Sequence[Trial], witnesses: Witnesses, index: Index, earlier: Earlier
) -> Iterator[Discrepancy]:
    blamed: set[object] = set()
    for is_sure in (True, False):
        serious = [trial for trial in failures if trial.is_serious and trial.is_sure == is_sure]
        for suspect, group in _by_cause(
            [t for t in serious if is_sure or t.target.reading not in blamed], witnesses
        ):
            found = _failure(group, suspect, witnesses, index, earlier)
            blamed.update(entry.reading for entry in found.against)
            yield found
    for trial in failures:
        if not trial.is_serious and blamed.isdisjoint(entry.reading for entry in trial.entries):
            yield _note(trial)


def _spot(entry: Entry) -> tuple[object, ...]:
    """The same for the claims that one cell gives for several formats."""
    basis = tuple(pair for pair in entry.basis if pair[0] != "format")
    return entry.product, entry.metric, basis, entry.magnitude


def _by_cause(failures: Sequence[Trial], witnesses: Witnesses) -> Iterator[tuple[Entry | None, list[Trial]]]:
    """Failures share a cause if they share a figure, and one other value of it would mend them all."""
    sharing: dict[object, list[tuple[Entry, Trial]]] = defaultdict(list)
    for trial in failures:
        for entry in trial.entries:
            # A count that more totals confirm than fault is not what is wrong.
            outvoted = len(witnesses.holding(entry, laws_only=True)) > len(witnesses.failing(entry))
            if entry is trial.target or not (entry.claim.exact and outvoted):
                sharing[_spot(entry)].append((entry, trial))
    done: set[Trial] = set()
    for pairs in sorted(sharing.values(), key=lambda pairs: -len({_signature(t) for _, t in pairs})):
        pairs = [(entry, trial) for entry, trial in pairs if trial not in done]
        if len({_signature(trial) for _, trial in pairs}) < 2:
            continue
        implied = [trial.implied(entry) for entry, trial in pairs]
        wanted = next(filter(None, implied), None)
        alike = [
            pair
            for pair, each in zip(pairs, implied, strict=True)
            if each and wanted and each.overlaps(wanted)
        ]
        if len({_signature(trial) for _, trial in alike}) > 1:
            alike.sort(key=lambda pair: pair[0] is not pair[1].target)
            done.update(trial for _, trial in alike)
            mirrored = len({frozenset(_signature(trial)[1:]) for _, trial in alike}) == 1
            yield None if mirrored else alike[0][0], list(dict.fromkeys(trial for _, trial in alike))
    for trial in failures:
        if trial not in done:
            yield None, [trial]


def _signature(trial: Trial) -> tuple[object, ...]:
    return trial.formula.id, *map(_spot, trial.entries)


def _suspects(trial: Trial, witnesses: Witnesses, index: Index) -> list[Entry]:
    """The figures that nothing else confirms, from the worst-ranked source. A reviewer ranks first."""
    entries = [entry for entry in trial.entries if entry.claim.id not in index.accepted] or trial.entries
    worst = max(entry.rank for entry in entries)
    weakest = [entry for entry in entries if entry.rank == worst]
    doubted = [entry for entry in weakest if not witnesses.holding(entry, laws_only=True)]
    return [entry for entry in doubted if not witnesses.holding(entry)] or doubted or weakest[:1]


def _summary(trial: Trial) -> str:
    target = trial.target
    if trial.formula.relation == "=" and trial.formula.rule.kind == "habit":
        return f"{target.label} is {target.text}, where {_other_side(trial, 'the {} of {}')} would be usual"
    if trial.formula.relation == "=":
        return f"{target.label} is {target.text}, but {_other_side(trial)}"
    limit = "less" if trial.formula.relation == ">=" else "more"
    return f"{target.label} is {target.text}, {limit} than {_other_side(trial, 'the {} of {}')}"


def _other_side(trial: Trial, form: str = "the {} is {}") -> str:
    if isinstance(trial.formula.term, str) and len(trial.entries) > 1:
        return form.format(trial.entries[1].label, trial.result_text)
    return trial.result_text


def _failure(
    group: list[Trial], suspect: Entry | None, witnesses: Witnesses, index: Index, earlier: Earlier
) -> Discrepancy:
    first = group[0]
    is_known = suspect is not None and suspect.claim.id not in index.accepted
    suspects = [suspect] if suspect and is_known else _suspects(first, witnesses, index)
    spots = set(map(_spot, suspects))
    everyone = [entry for trial in group for entry in trial.entries]
    against = [entry for entry in everyone if _spot(entry) in spots]
    others = [f"{_summary(trial)}, too" for trial in group if _signature(trial) != _signature(first)]
    found = Discrepancy(
        "rule",
        severity_of(first.entries),
        first.formula.id,
        _summary(first),
        cited=first.entries,
        further=figures_of(everyone),
        concerns=everyone,
        against=against,
        suspects=first.entries if first.formula.relation != "=" else (),
        gap=gap_between(first.target.magnitude, first.computed_value),
        working=first.check.working,
        support=[*_implied(first, suspects), *others, *_confirmations(first, suspects, witnesses)],
        assumptions=first.assumptions,
    )
    for entry, old in _revised_inputs(first, earlier):
        if entry is not first.target:
            against = [each for each in against if _spot(each) != _spot(entry)] or [first.target]
        cause = f"An older figure: this was right when the {entry.label} was {old.text}"
        return replace(found, rests_on=[old], against=against, cause=cause)
    return replace(found, cause=cause_text(_causes(first, suspects, index)))


def _implied(trial: Trial, suspects: Sequence[Entry]) -> Iterator[str]:
    if len(suspects) == 1 and trial.formula.relation == "=" and (implied := trial.implied(suspects[0])):
        entry = suspects[0]
        value = trial.computed_value if entry is trial.target else middle(implied)
        value = Fraction(round(value)) if entry.claim.exact and entry is not trial.target else value
        yield f"The other figures put the {entry.label} at {value_text(value, entry.claim)}"


def _confirmations(trial: Trial, suspects: Sequence[Entry], witnesses: Witnesses) -> Iterator[str]:
    for entry in trial.entries:
        if entry not in suspects and (held := witnesses.holding(entry)):
            yield f"{entry.text} fits {held[0].target.label}: {held[0].check.summary}"


def _revised_inputs(trial: Trial, earlier: Earlier) -> Iterator[tuple[Entry, Entry]]:
    """Each figure with an older value of it under which the trial holds."""
    for entry in trial.entries:
        for old in earlier.get(entry, ()):
            if (retried := trial.with_other(entry, old)) and retried.holds:
                yield entry, old


def _causes(trial: Trial, suspects: Sequence[Entry], index: Index) -> list[str]:
    found = (likely_causes(entry, implied, index) for entry in suspects if (implied := trial.implied(entry)))
    own = next(filter(None, found), [])
    return own if any("sibling" in cause for cause in own) else list(_sibling_inputs(trial, index)) or own


def _sibling_inputs(trial: Trial, index: Index) -> Iterator[str]:
    """The result may have been worked out from a related product's figure."""
    for entry in trial.entries[1:]:
        implied = trial.implied(entry) if trial.formula.relation == "=" else None
        for other in sibling_claims(entry, index) if implied else ():
            if implied and other.interval.overlaps(implied) and other.subject != trial.target.claim.subject:
                label = figure_label(other, index.vocabulary)
                yield f"a sibling's figure: it fits the {label} of {other.text}"
                return


def _note(trial: Trial) -> Discrepancy:
    reason = trial.doubt if trial.formula.rule.kind != "habit" else None
    reason = reason or f"it breaks only a habit ({trial.formula.rule.title})"
    return Discrepancy(
        "rule",
        "info",
        trial.formula.id,
        _summary(trial),
        cited=trial.entries,
        gap=gap_between(trial.target.magnitude, trial.computed_value),
        working=list(trial.check.working),
        cause=f"Not an alarm: {reason}",
        assumptions=list(trial.assumptions),
    )
