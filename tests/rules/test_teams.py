"""Decision logs that were written in two clones, and merged."""

from itertools import permutations

import pytest
from claim_sheets import claim, decide, run, stale, statuses

SHEETS = ("K9 | power | 700 W", "K9 | power | 750 W", "K8 | clock | 2 GHz")


def made(who, target, action, log=(), **given):
    analysis = run(*SHEETS, decisions=log)
    things = {"finding": run(*SHEETS).findings[0], "claim": claim(run(*SHEETS), "2 GHz")}
    return decide(analysis, things.get(target, target), action, log, who=who, **given)


@pytest.mark.parametrize(
    ("ann", "bob"),
    [
        (("confirm", {}), ("dismiss", {})),
        (("accept", {"value": "700"}), ("accept", {"value": "750"})),
        (("accept", {"value": "700"}), ("dismiss", {})),
    ],
)
def test_reviewers_who_disagree_are_shown_and_a_later_decision_settles_it(ann, bob):
    log = made("ann", "finding", ann[0], **ann[1]) + made("bob", "finding", bob[0], **bob[1])
    analysis = run(*SHEETS, decisions=log)
    (finding,) = analysis.findings
    assert analysis == run(*SHEETS, decisions=log[::-1])
    assert finding.decision is None and {each.who for each in finding.disagreement} == {"ann", "bob"}
    assert set(statuses(analysis, "power").values()) == {"disputed"}
    assert sorted(each.why.split()[0] for each in analysis.stale_decisions) == ["ann", "bob"]
    settled = run(*SHEETS, decisions=made("cy", "finding", "accept", log, value="700"))
    assert settled.findings[0].decision.who == "cy" and not stale(settled)
    assert statuses(settled, "power") == {"700 W": "verified", "750 W": "superseded"}


def test_reviewers_who_agree_do_not_disagree():
    analysis = run(*SHEETS, decisions=made("ann", "finding", "dismiss") + made("bob", "finding", "dismiss"))
    assert analysis.findings[0].decision.action == "dismiss" and not stale(analysis)


def test_a_reviewer_who_has_seen_a_decision_can_override_it():
    log = made("bob", "finding", "dismiss", made("ann", "finding", "confirm"))
    for order in (log, log[::-1]):
        assert run(*SHEETS, decisions=order).findings[0].decision.who == "bob"


def test_contrary_corrections_and_identities_are_both_held_back():
    log = made("ann", "claim", "correct", value="3") + made("bob", "claim", "correct", value="4")
    log += made("ann", "K8", "same", other="K9") + made("bob", "K9", "different", other="K8")
    analysis = run(*SHEETS, decisions=log)
    assert analysis.facts == run(*SHEETS).facts and len(stale(analysis)) == 4


def test_any_order_of_lines_and_any_repeated_line_give_the_same_result():
    base = made("ann", "finding", "confirm")
    ours = made("ann", "claim", "correct", made("ann", "finding", "undo", base), value="3")
    theirs = made("bob", "finding", "accept", base, value="750")
    lines = [*ours, theirs[-1]]
    expected = run(*SHEETS, decisions=lines + base)
    assert {fact.text for fact in expected.facts if fact.confidence == 1} == {"3 GHz", "750 W"}
    assert all(run(*SHEETS, decisions=order) == expected for order in permutations(lines))
