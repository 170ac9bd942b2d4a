"""A claim's confidence, and the question that an unsure one raises, in every output."""

import csv
import io

import pytest
from commands import kite, specproof
from review_desk import visiting, workspace_of

from specproof import Workspace, check
from specproof.flows.processes import parsing
from specproof.flows.run import run_once

REASON = "a faint label"


@pytest.fixture
def sheets(tmp_path, monkeypatch):
    """Two that disagree on one figure. The reader is unsure of the second value."""
    parse = parsing.parse

    def doubting(*arguments):
        read = parse(*arguments)
        doubt = {True: {"confidence": 0.62, "reason": REASON}, False: {"confidence": 0.97}}
        claims = tuple(claim.model_copy(update=doubt[claim.value == "5.6"]) for claim in read.claims)
        return read.model_copy(update={"claims": claims})

    monkeypatch.setattr(parsing, "parse", doubting)
    monkeypatch.setattr("specproof.flows.check.parse", doubting)
    return [kite(tmp_path / f"{name}.md", value) for name, value in (("a", "4.8 TB/s"), ("b", "5.6 TB/s"))]


@pytest.mark.parametrize("command", ["extract", "check"])
@pytest.mark.parametrize("format", ["table", "json", "jsonl", "csv", "markdown", "html"])
def test_every_format_shows_the_confidence_and_its_reason(sheets, command, format):
    outcome = specproof(command, *sheets, "--format", format)
    assert outcome.status == 0 and "0.62" in outcome.out and REASON in outcome.out


def test_a_question_fails_no_check(sheets):
    outcome = specproof("check", *sheets, "--fail-on", "info")
    assert outcome.status == 0 and "0 alarms, 1 question, 0 notes. 10 claims (1 unsure)" in outcome.out
    (finding,) = check(sheets).findings
    assert finding.question and [figure.is_sure for figure in finding.figures] == [True, False]


def test_the_exports_show_it_and_an_acceptance_makes_it_sure(sheets, tmp_path):
    store = workspace_of(tmp_path, *sheets)

    def run(*arguments):
        return specproof(*arguments, "-w", store.root)

    def cell():
        return run("facts", "--wide", "--format", "json").json["products"][0]["cells"]["memory_bandwidth"]

    rows = csv.DictReader(io.StringIO(run("facts", "--metric", "memory_bandwidth", "--format", "csv").out))
    assert {row["value"]: row["confidence"] for row in rows} == {"4.8": "0.97", "5.6": "0.62"}
    (unsure,) = (fact for fact in Workspace(store.root).facts() if not fact.is_sure)
    assert unsure.reason == REASON and REASON in run("explain", unsure.id).out
    assert all("0.62" in run(*each).out for each in (["facts"], ["history", "KT300", "memory_bandwidth"]))
    assert (cell()["printed"], cell()["confidence"]) == ("4.8 TB/s", 0.97)
    assert run("decide", unsure.id, "accept", "--reason", "I looked").status == 0
    assert (cell()["printed"], cell()["confidence"]) == ("5.6 TB/s", 1)


def test_an_unsure_reading_alone_fills_no_cell(sheets, tmp_path):
    store = workspace_of(tmp_path, sheets[1])
    assert "only an unsure reading (5.6 TB/s)" in specproof("facts", "--wide", "-w", store.root).out


def test_the_app_and_its_api_show_it(sheets, tmp_path):
    store = workspace_of(tmp_path, *sheets)
    (claim,) = (each for each in store.results.claims().items if not each.is_sure)
    with visiting(store) as visitor:
        for path in (
            "/questions",
            "/products/kt300",
            f"/claims/{claim.id}",
            f"/documents/{claim.evidence.document}",
        ):
            assert "unsure 0.62" in visitor.page(path).text, path
        for path in ("claims", "facts", "findings", "history?subject=KT300&metric=memory_bandwidth"):
            assert '"confidence":0.62' in visitor.get(f"/api/{path}").text, path
        assert [visitor.get(f"/api/findings?question={flag}").json()["total"] for flag in (1, 0)] == [1, 0]
        visitor.decide("correct", claim.id, value="5.6", unit="TB/s")
    assert store.results.counts()[:2] == (1, 0)


def test_a_question_notifies_nobody(sheets, site, tmp_path):
    store = workspace_of(tmp_path)
    with (store.root / "specproof.toml").open("a") as settings:
        settings.write(site.notify_settings + "\n")
    specproof("add", *sheets, "-w", store.root)
    assert [finding.question for finding in run_once(store).news.findings] == [True]
    assert not site.notifications and "<entry>" not in (store.reports / "findings.atom").read_text()
