import json

import pytest
from claim_sheets import VOCABULARY, alarms, decide, read, run
from commands import CORPUS, needs_corpus

from specproof.facts.extraction import Series
from specproof.reports.export import export_facts
from specproof.reports.selection import select_facts

pytestmark = needs_corpus


def sources_of(path):
    case = json.loads(path.read_text())
    pages = [read((path.parent / name).resolve()) for name in case["documents"]]
    return [Series(name="page", versions=tuple(pages))] if case["versions"] else pages


def offered(alarm, analysis):
    """The figures that the review app has a button for."""
    in_facts = {claim for fact in analysis.facts for claim in fact.claims}
    count = {"revision": 2, "conflict": 2, "rule": 1, "incomparable": 0}[alarm.kind]
    return [figure for figure in alarm.figures[:count] if figure.claim in in_facts]


def assert_only_it_is_exported(accepted, rejected, analysis):
    everything = export_facts(analysis.facts, analysis.claims, analysis.documents, analysis.subjects)
    facts = select_facts(everything, VOCABULARY)
    (fact,) = (each for each in facts if accepted.claim in each.claims)
    assert (fact.magnitude, fact.status, fact.rank) == (accepted.magnitude, "verified", "reviewer")
    claims = {claim.id: claim for claim in analysis.claims}
    cells = {(claims[each.claim].subject_id, each.evidence.position) for each in rejected}
    rivals = {key for key, claim in claims.items() if (claim.subject_id, claim.evidence.position) in cells}
    assert [each.text for each in facts if each.claims[0] in rivals] == []
    key = (fact.subject_id, fact.metric, fact.qualifiers)
    alike = [each for each in facts if (each.subject_id, each.metric, each.qualifiers) == key]
    assert [each.text for each in alike if not each.interval.overlaps(fact.interval)] == []


@pytest.mark.parametrize("case", sorted(CORPUS.rglob("expected.json")), ids=lambda path: path.parent.name)
def test_accepting_each_value_of_every_alarm_exports_that_value_and_no_rival(case):
    sources = sources_of(case)
    before = run(*sources)
    for alarm in alarms(before):
        figures = offered(alarm, before)
        for figure in figures:
            after = run(*sources, decisions=decide(before, alarm, "accept", claim=figure.claim))
            assert_only_it_is_exported(figure, [each for each in figures if each is not figure], after)
            assert not after.stale_decisions
            assert all(finding.decision for finding in after.findings if finding.id == alarm.id)
