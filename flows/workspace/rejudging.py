"""What confirming or dismissing findings changes in a stored analysis."""

from collections.abc import Sequence
from typing import NamedTuple

from ...facts.decision import Decision
from ...facts.finding import Fact, Finding
from ...store import Store


class Changes(NamedTuple):
    findings: list[Finding]
    topics: list[tuple[Fact, ...]]


def rejudged(store: Store, made: Sequence[Decision]) -> Changes | None:
    """What follows from the decisions just logged; None if only a new analysis can tell."""
    from ...rules import plain_verdicts, settle

    results, verdicts = store.results, plain_verdicts(store.decisions.read(), made)
    if verdicts is None:
        return None
    stored = results.findings(ids=verdicts).items
    if len(stored) < len(verdicts):  # The finding is gone, so the list of stale decisions changes.
        return None
    findings = [finding.model_copy(update={"decision": verdicts[finding.id]}) for finding in stored]
    facts = results.facts(ids={fact for finding in findings for fact in finding.facts}).items
    topics = []
    for subject_id, metric in {(fact.subject_id, fact.metric) for fact in facts}:
        if cases := results.cases(subject_id, metric):
            others = {finding for case in cases for finding in case.objections} - verdicts.keys()
            topics.append(settle(cases, [*findings, *results.findings(ids=others).items]))
    return Changes(findings, topics)
