import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from commands import kite, sheet, specproof, wren
from review_desk import workspace_of

from specproof.facts.errors import UsageError
from specproof.flows.workspace.decide import decide


@pytest.fixture
def store(tmp_path):
    """Two sheets that disagree on one figure, and another product."""
    sheets = kite(tmp_path / "a.md"), kite(tmp_path / "b.md", "5.6 TB/s"), wren(tmp_path / "c.md")
    return workspace_of(tmp_path, *sheets)


@pytest.fixture
def finding(store):
    return store.results.findings(kind="conflict").items[0]


def run(store, *arguments):
    return specproof(*arguments, "-w", store.root)


def open_ids(store, *options):
    return [finding["id"] for finding in run(store, "findings", "-f", "json", *options).json["findings"]]


def facts(store, subject, metric):
    found = run(store, "facts", "--subject", subject, "--metric", metric, "-f", "json").json["facts"]
    return [(fact["value"], fact["status"]) for fact in found]


@pytest.mark.parametrize("action", ["confirm", "dismiss"])
def test_a_decided_finding_leaves_the_list_until_it_is_undone(store, finding, action):
    assert run(store, "decide", finding.id[:6], action, "--reason", "looked", "--who", "ada").status == 0
    assert finding.id not in open_ids(store)
    assert finding.id in open_ids(store, "--all")
    (made,) = store.decisions.read()
    assert (made.action, made.target, made.who, made.reason) == (action, finding.id, "ada", "looked")
    assert run(store, "decide", made.id, "undo", "--reason", "too hasty").status == 0
    assert finding.id in open_ids(store)


def test_accepting_a_value_verifies_it_at_once(store, finding):
    assert run(store, "decide", finding.id, "accept", "--value", "5.6 TB/s", "--reason", "newer").status == 0
    assert facts(store, "KT300", "memory_bandwidth") == [("5.6", "verified")]


def test_a_correction_changes_value_and_qualifier(store):
    claim = next(c for c in store.results.claims(subject_id="wr200").items if c.value == "1.8")
    options = "--value", "0.9", "--qualifier", "sparsity=dense", "--reason", "wrong column"
    assert run(store, "decide", claim.id, "correct", *options).status == 0
    assert [value for value, _ in facts(store, "WR200", "compute:bf16:dense")] == ["0.9"]
    assert facts(store, "WR200", "compute:bf16:sparse") == []


def test_products_are_named_for_same_and_different(store):
    before = open_ids(store)
    assert run(store, "decide", "WR200", "same", "--other", "KT300", "--reason", "code name").status == 0
    assert open_ids(store) != before
    assert run(store, "decide", "WR200", "different", "--other", "KT300", "--reason", "two chips").status == 0
    assert open_ids(store) == before


@pytest.mark.parametrize(
    "arguments",
    [
        ("confirm",),
        ("confirm", "--reason", " "),
        ("shrug", "--reason", "why"),
        ("accept", "--reason", "why"),
        ("accept", "--value", "9.9", "--reason", "why"),
        ("correct", "--qualifier", "dense", "--reason", "why"),
        ("undo", "--reason", "why"),
    ],
)
def test_a_senseless_decision_gets_one_line_and_is_not_recorded(store, finding, arguments):
    result = run(store, "decide", finding.id, *arguments)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert store.decisions.read() == []


def test_of_several_decisions_none_is_recorded_if_one_is_refused(store, finding):
    with pytest.raises(UsageError):
        decide(store, "dismiss", [finding.id, "no such id"], {}, reason="both")
    assert store.decisions.read() == []


def test_a_taken_port_is_named(store):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(store, "review", "--port", taken.getsockname()[1])
    assert (result.status, "cannot listen" in result.err) == (2, True)


def test_review_serves_on_loopback_until_ctrl_c(store):
    command = [sys.executable, "-m", "specproof", "review", "--port", "0"]
    with subprocess.Popen([*command, "-w", "."], cwd=store.root, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            assert "KT300" in httpx.get(address, trust_env=False, timeout=60).text
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(30), server.stderr.read()) == (0, "")


@pytest.mark.parametrize("name", ["WR200", "kt300"])
def test_a_merger_is_undone_by_either_name(store, name):
    before = open_ids(store)
    merged = run(store, "decide", "WR200", "same", "--other", "KT300", "--reason", "code name")
    assert "WR200 → KT300" in merged.out
    assert run(store, "decide", name, "undo", "--reason", "two chips").status == 0
    assert open_ids(store) == before


def test_a_correction_is_undone_by_the_id_that_it_was_given(store):
    old = store.results.facts(subject_id="wr200", metric="memory_capacity").items[0].id
    assert run(store, "decide", old, "correct", "--value", "98", "--reason", "misread").status == 0
    assert run(store, "decide", old, "undo", "--reason", "it was right").status == 0
    assert facts(store, "WR200", "memory_capacity") == [("96", "stated")]


def test_a_finding_about_two_products_names_them_for_different(tmp_path):
    early = sheet(tmp_path / "a.md", "MI400", {"Memory bandwidth": "19.6 TB/s"})
    store = workspace_of(
        tmp_path, early, sheet(tmp_path / "b.md", "MI455X", {"Memory bandwidth": "23.3 TB/s"})
    )
    (id,) = open_ids(store)
    assert "MI400 and MI455X" in run(store, "decide", id, "different", "--reason", "two chips").out
    assert open_ids(store) == []


def test_a_finding_about_one_product_cannot_say_same(store, finding):
    result = run(store, "decide", finding.id, "same", "--reason", "why")
    assert (result.status, "--other" in result.err) == (2, True)


def test_only_a_conflicts_rivals_can_be_accepted(tmp_path):
    rack = tmp_path / "a.md"
    rack.write_text(
        "# KT300\n\n| Specification | KT300 | KT300 Platform |\n|---|---|---|\n"
        "| Accelerators | 1 | 8 |\n| Memory bandwidth | 4.0 TB/s | 32 TB/s |\n"
    )
    store = workspace_of(tmp_path, rack, kite(tmp_path / "b.md"))
    (conflict,) = store.results.findings(kind="conflict").items
    assert "32 TB/s" in [figure.text for figure in conflict.figures]
    result = run(store, "decide", conflict.id, "accept", "--value", "32 TB/s", "--reason", "why")
    assert (result.status, "32 TB/s" in result.err, store.decisions.read()) == (2, False, [])


def test_all_says_how_many_findings_are_decided(store, finding):
    run(store, "decide", finding.id, "confirm", "--reason", "looked")
    assert "1 of them decided" in run(store, "findings", "--all").out


def test_explaining_a_finding_says_each_thing_once(store, finding):
    text = run(store, "explain", finding.id).out
    assert [text.count(each) for each in (finding.summary, "5.6 TB/s means", "| 5.6 TB/s”")] == [1, 1, 1]


def test_findings_names_sources_that_were_not_fetched_yet(store, tmp_path):
    assert "not fetched" not in run(store, "findings").err
    run(store, "add", kite(tmp_path / "d.md", "6.4 TB/s"))
    assert "1 source not fetched yet" in run(store, "findings").err


def test_history_marks_a_corrected_figure(store):
    claim = next(c for c in store.results.claims(subject_id="wr200").items if c.value == "96")
    run(store, "decide", claim.id, "correct", "--value", "98", "--reason", "misread", "--who", "ada")
    assert "98 GB (as corrected by ada)" in run(store, "history", "WR200", "memory_capacity").out
