"""`format-1-decisions/` has every kind of decision, as the first release wrote it. Never write it again."""

import codecs
import shutil
from pathlib import Path

import pytest
from commands import specproof
from other_readers import reread

from specproof.facts.extraction import Series
from specproof.flows.workspace import analyse
from specproof.flows.workspace.series import gather
from specproof.rules import analyse as analysed
from specproof.store import Store

DECIDED_FINDINGS = {
    "revision confirmed": ["4.8 TB/s", "5.2 TB/s"],
    "conflict confirmed": ["700 W", "750 W"],
    "conflict dismissed": ["3.2 TB/s", "3.6 TB/s"],
    "law dismissed": ["1,500 TFLOPS", "900 TFLOPS"],
    "ratio confirmed": ["32 GB", "3x"],
    "finding accepted": ["64 GB", "96 GB"],
}


@pytest.fixture
def store(tmp_path):
    return Store.open(shutil.copytree(Path(__file__).with_name("format-1-decisions"), tmp_path / "workspace"))


def under(store, **reader):
    held = gather(store).series
    series = [
        Series(
            name=name, versions=tuple(v.load().model_copy(update={"document": v.document}) for v in versions)
        )
        for name, versions in held
    ]
    return analysed(
        reread(series, **reader), store.vocabulary(), analyse.rulebook(store), store.decisions.read()
    )


def fact(analysis, text, **qualifiers):
    (found,) = (f for f in analysis.facts if f.text == text and qualifiers.items() <= f.qualifiers.items())
    return found


def assert_figures_decided(analysis):
    decided = {
        f.decision.reason: sorted(each.text for each in f.figures[:2])
        for f in analysis.findings
        if f.decision
    }
    assert decided == DECIDED_FINDINGS
    statuses = {
        text: fact(analysis, text).status for text in ("96 GB", "64 GB", "144 GB", "3.6 TB/s", "450 W")
    }
    assert list(statuses.values()) == ["verified", "superseded", "verified", "stated", "stated"]
    assert fact(analysis, "750 W").status == "disputed"
    assert fact(analysis, "960 GB/s").is_sure and fact(analysis, "144 GB").is_sure
    assert fact(analysis, "520 TFLOPS", format="bf16").qualifiers["sparsity"] == "sparse"
    assert [f.subject for f in analysis.facts if f.text == "48 GB"].count("LK55") == 1


def assert_all_in_force(analysis):
    assert_figures_decided(analysis)
    assert analysis.stale_decisions == ()
    assert fact(analysis, "800 GB/s").subject_id == fact(analysis, "250 W").subject_id
    assert all(finding.decision for finding in analysis.findings if finding.kind == "conflict")


def test_every_decision_is_in_force(store):
    assert_all_in_force(analyse.current(store).analysis())


@pytest.mark.parametrize("name", ["{}", "Falcon {}", "{} 80GB SXM", "{} Max"])
@pytest.mark.parametrize("confidence", [None, 0.6])
def test_they_hold_under_a_reader_with_other_names_ids_quotes_and_doubts(store, name, confidence):
    assert_all_in_force(under(store, rename=name.format, confidence=confidence))


def test_under_unrecognisable_names_each_holds_or_is_listed_with_the_reason(store):
    analysis = under(store, rename=lambda name: codecs.encode(name, "rot13"))
    assert_figures_decided(analysis)
    assert {each.reason: each.why for each in analysis.stale_decisions} == {
        "merged": "no product can now be taken for HP7",
        "kept apart": "no product can now be taken for TV8",
    }


def test_one_whose_document_is_gone_is_listed_with_the_reason(store):
    settings = store.root / "specproof.toml"
    blocks = settings.read_text().split("\n\n")
    settings.write_text("\n\n".join(b for b in blocks if '"pair"' not in b and '"wr200-review"' not in b))
    listed = specproof("findings", "-w", store.root, "--format", "json").json["stale_decisions"]
    assert {each["reason"]: each["why"] for each in listed}[
        "conflict dismissed"
    ] == "its finding is no longer raised"
    assert sum(each["action"] == "correct" and "no document" in each["why"] for each in listed) == 4
    assert "its finding is no longer raised" in specproof("findings", "-w", store.root).out


def test_a_new_decision_overrides_an_old_one_and_an_old_one_can_be_undone(store):
    finding = next(f for f in analyse.current(store).findings().items if f.decision.reason == "law dismissed")
    for action, expected in (("confirm", "confirm"), ("undo", "dismiss"), ("undo", None)):
        assert (
            specproof(
                "decide", finding.id, action, "--reason", "again", "--who", "cy", "-w", store.root
            ).status
            == 0
        )
        (decided,) = analyse.current(store).findings(ids=finding.id).items
        assert (decided.decision and decided.decision.action) == expected
