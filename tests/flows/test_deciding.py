import pytest
from commands import kite, sheet
from review_desk import workspace_of

from specproof.flows.run import run_once
from specproof.flows.workspace import analyse
from specproof.flows.workspace.add import add_sources
from specproof.flows.workspace.decide import decide
from specproof.flows.workspace.demo import demo_store


@pytest.fixture
def sheets(tmp_path):
    """Three that disagree on one figure."""
    values = ("4.8 TB/s", "5.6 TB/s", "6.4 TB/s")
    return [str(kite(tmp_path / f"{number}.md", value)) for number, value in enumerate(values)]


@pytest.fixture
def store(tmp_path, sheets):
    return workspace_of(tmp_path, *sheets)


def stored(store):
    results = store.results
    disputed, decided = results.facts(status="disputed"), results.findings(state="decided")
    by_id = [results.facts(ids=fact.id).items for fact in results.facts().items]
    return results.analysis(), results.counts(), disputed, decided, by_id, store.database.basis()


def assert_as_if_recomputed(store):
    before = stored(store)
    store.database.reset()
    analyse.recompute(store)
    assert before == stored(store)


def test_triage_stores_what_a_new_analysis_would(tmp_path, sheets):
    store = demo_store(tmp_path / "demo")
    add_sources(store, sheets)
    run_once(store)
    alarms = [finding.id for finding in store.results.findings().items if finding.is_alarm]
    steps = [*(("dismiss", [id]) for id in alarms), ("confirm", alarms[::2]), ("undo", alarms)]
    disputed = [store.results.facts(status="disputed").total]
    for action, targets in steps:
        decide(store, action, targets, {}, reason="looked")
        disputed.append(store.results.facts(status="disputed").total)
        assert_as_if_recomputed(store)
    assert disputed[0] > disputed[len(alarms)] == 0 < disputed[-1]


def test_a_dismissal_that_overrides_an_acceptance_and_its_undo(store):
    finding = store.results.findings(kind="conflict").items[0]
    decide(store, "accept", [finding.id], {"value": finding.figures[0].text}, reason="measured")
    for action in ("dismiss", "undo"):
        decide(store, action, [finding.id], {}, reason="looked again")
        assert_as_if_recomputed(store)
    assert store.results.findings(ids=finding.id).items[0].decision.action == "accept"


def test_undoing_a_decision_whose_finding_is_gone(store, tmp_path):
    finding = store.results.findings(kind="conflict").items[0]
    (made,) = decide(store, "confirm", [finding.id], {}, reason="real")
    for number in range(3):
        kite(tmp_path / f"{number}.md", "7.2 TB/s")
    run_once(store)
    assert [each.id for each in store.results.stale_decisions()] == [made.id]
    decide(store, "undo", [made.id], {}, reason="mended")
    assert store.results.stale_decisions() == ()


def test_an_alarm_is_not_announced_again_under_its_products_new_name(tmp_path, sheets):
    store = workspace_of(
        tmp_path, *sheets[:2], sheet(tmp_path / "wren.md", "WR200", {"Boost clock": "2 GHz"})
    )
    before = store.results.findings(subject_id="kt300").items
    decide(store, "same", ["KT300"], {"other": "WR200"}, reason="renamed")
    (renamed,) = store.results.findings().items
    assert renamed.id != before[0].id and renamed not in run_once(store).news.findings
