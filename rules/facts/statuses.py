"""Each fact's status, and the reasons for it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...facts.analysis import Gathering
from ...facts.finding import Fact, Finding, Standing, Status
from ..checks.discrepancy import Discrepancy
from ..checks.equations import Trial
from ..decisions.verdicts import Choices
from ..index.entries import MOST_VALUES, Entry, Rank
from ..rulebook.agreement import is_plain
from ..wording import confidence_text
from .values import Value

_SOURCES: dict[Rank, tuple[Standing, str]] = {
    Rank.VENDOR: ("vendor", "The vendor states it"),
    Rank.THIRD_PARTY: ("third_party", "A third party, or a source of unknown publisher, states it"),
    Rank.ESTIMATE: ("estimate", "It is an estimate"),
    Rank.LESS_TRUSTED: ("less_trusted", "A source that is given less trust states it"),
}


class Verdict(NamedTuple):
    status: Status
    reasons: Sequence[str]
    verified_by: Sequence[str] = ()


def conclude_facts(
    values: Sequence[Value],
    trials: Sequence[Trial],
    findings: Sequence[tuple[Discrepancy, Finding]],
    gathered: Mapping[str, Gathering],
    choices: Choices,
) -> list[Fact]:
    evidence = _Evidence(values, trials, findings, gathered, choices)
    return [evidence.fact(value) for value in values]


class _Evidence:
    """What speaks for each value, and which findings against it."""

    def __init__(
        self,
        values: Sequence[Value],
        trials: Sequence[Trial],
        findings: Sequence[tuple[Discrepancy, Finding]],
        gathered: Mapping[str, Gathering],
        choices: Choices,
    ) -> None:
        self.choices = choices
        self.homes = {entry: value for value in values for entry in value.entries}
        self.trials: dict[Value, list[Trial]] = defaultdict(list)
        self.listed: dict[str, dict[str, Finding]] = defaultdict(dict)
        self.doubts: dict[Value, list[str]] = defaultdict(list)
        self.replacements: dict[Value, list[str]] = defaultdict(list)
        for trial in trials:
            for value in self._values(trial.entries):
                self.trials[value].append(trial)
        for found, finding in findings:
            crowd = gathered.get(finding.id)
            for fact in finding.facts:
                self.listed[fact][crowd.question if crowd else finding.id] = finding
            if not (found.decision and found.decision.action == "dismiss"):
                for each in (found, *found.followers):
                    self._object(each, crowd.is_confirmed if crowd else finding.is_alarm)

    def _values(self, entries: Sequence[Entry]) -> list[Value]:
        return list(dict.fromkeys(self.homes[entry] for entry in entries if entry in self.homes))

    def _object(self, found: Discrepancy, is_alarm: bool) -> None:
        for value in self._values(found.replaced):
            if not value.is_current or (is_alarm and found.rule == "later-document"):
                self.replacements[value].append(found.summary)
        for value in self._values(found.against) if is_alarm else ():
            if self._can_dispute(found, value):
                self.doubts[value].append(found.summary)

    def _can_dispute(self, found: Discrepancy, value: Value) -> bool:
        """Only sources as good as its own best one can, so only the vendor disputes a vendor's figure."""
        if value.own[0] in self.choices.accepted:
            is_settled = found.decision is not None and found.decision.action == "accept"
            if is_settled or not any(entry in self.choices.accepted for entry in found.against):
                return False
        elif found.sides and found.decision and found.decision.action == "accept":
            return False
        sure = [entry.rank for entry in value.entries if entry.is_sure and entry.stands]
        return found.rank <= min(sure) if sure else not found.is_sure

    def fact(self, value: Value) -> Fact:
        best, entries = value.own[0], value.entries
        status, reasons, verified_by = self._verdict(value)
        standing = [entry for entry in entries if entry.stands] or entries
        return Fact(
            **best.claim.quantity_fields(),
            id=value.id,
            subject=best.subject,
            subject_id=best.claim.subject_id,
            metric=best.metric,
            qualifiers=best.claim.qualifiers,
            status=status,
            confidence=max(entry.claim.confidence for entry in (best, *standing)),
            rank="reviewer" if best in self.choices.accepted else _SOURCES[best.rank][0],
            verified_by=tuple(verified_by),
            claims=tuple(entry.claim.id for entry in entries),
            checks=tuple(dict.fromkeys(trial.check.id for trial in self.trials.get(value, ()))),
            findings=tuple(self.listed.get(value.id, ())),
            reasons=tuple(dict.fromkeys([*reasons, *self._remarks(value)])),
        )

    def _verdict(self, value: Value) -> Verdict:
        best, doubts = value.own[0], self.doubts.get(value, [])[:MOST_VALUES]
        if decision := self.choices.accepted.get(best):
            why = f"{decision.who} accepted it: {decision.reason}"
            if doubts:
                return Verdict("disputed", [why, *(f"Since then: {doubt}" for doubt in doubts)])
            return Verdict("verified", [why], [f"reviewer:{decision.who}"])
        if decision := self.choices.rejected.get(best):
            return Verdict("superseded", [f"{decision.who} accepted another value: {decision.reason}"])
        if value in self.replacements or not value.is_current:
            unstated = ["No current document states it as today's figure"]
            return Verdict("superseded", self.replacements.get(value, unstated)[:MOST_VALUES])
        source = f"{_SOURCES[best.rank][1]} ({best.place})"
        if doubts:
            return Verdict("disputed", [source, *doubts])
        if best.rank == Rank.VENDOR and best.is_sure and (proofs := dict(self._proofs(value))):
            return Verdict("verified", [source, *proofs.values()], sorted(proofs))
        return Verdict("stated", [source, self._why_unverified(value)])

    def _why_unverified(self, value: Value) -> str:
        best = value.own[0]
        if not best.is_sure:
            return f"That reading is unsure, with {confidence_text(best.claim)}"
        if best.rank != Rank.VENDOR and any(trial.holds for trial in self.trials.get(value, ())):
            return "Its arithmetic holds, but only the vendor's own figure can be verified"
        return "No law on the vendor's own figures, and no independent publisher, confirms it"

    def _is_firm(self, entry: Entry) -> bool:
        is_replaced = self.homes.get(entry) in self.replacements or entry in self.choices.rejected
        return entry.is_sure and entry.stands and is_plain(entry.claim) and not is_replaced

    def _proofs(self, value: Value) -> Iterator[tuple[str, str]]:
        """The best of each kind comes last."""
        best = value.own[0]
        for trial in reversed(self.trials.get(value, ())):
            is_law = trial.verdict.outcome == "holds" and trial.formula.rule.kind == "law"
            if is_law and all(entry.rank == Rank.VENDOR and self._is_firm(entry) for entry in trial.entries):
                yield f"rule:{trial.formula.id}", f"A law confirms it: {trial.check.summary}"
        for entry in reversed(value.entries):
            if (
                entry.rank == Rank.THIRD_PARTY
                and entry.publisher
                and self._is_firm(entry)
                and not best.is_span
            ):
                publisher = entry.document.publisher
                yield f"publisher:{publisher}", f"{publisher} gives it too ({entry.place})"

    def _remarks(self, value: Value) -> Iterator[str]:
        for finding in list(self.listed.get(value.id, {}).values())[:MOST_VALUES]:
            if finding.kind == "conflict" and not finding.is_alarm:
                yield f"{'In question' if finding.question else 'Noted'}: {finding.summary}"
        yield from (entry.claim.reason for entry in value.entries if entry.claim.corrected_by)
