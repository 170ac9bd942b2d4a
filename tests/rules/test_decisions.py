import pytest
from claim_sheets import alarms, claim, decide, run, sheet, stale, statuses, versions
from other_readers import reread

from specproof.facts.claim import Unplaced
from specproof.facts.errors import UsageError
from specproof.facts.extraction import Series

CONFLICT = ("K9 | power | 700 W", "K9 | power | 750 W")
OTHERS = {"one": "K8 | clock | 2 GHz", "two": "K7 | memory_capacity | 96 GB"}
TOTALS = "Rack | count of=accelerator | 72\nRack | memory_capacity | 31.1 TB\nK9 | memory_capacity | {} GB"


@pytest.mark.parametrize(("action", "status"), [("confirm", "disputed"), ("dismiss", "stated")])
def test_a_decided_finding_stays_decided_when_its_page_is_rebuilt(action, status):
    before = run(*CONFLICT)
    log = decide(before, before.findings[0], action)
    after = run("K9 | clock | 2 GHz\nK9 | power | 0.75 kW | prose", CONFLICT[0], decisions=log)
    assert after.findings[0].decision == log[0] and not after.stale_decisions
    assert set(statuses(after, "power").values()) == {status}


def test_a_decision_about_something_gone_is_listed():
    before = run(*CONFLICT)
    log = decide(before, before.findings[0], "dismiss")
    after = run(CONFLICT[0], "K9 | power | 800 W", decisions=log)
    assert stale(after) == [log[0].id] and after.findings[0].decision is None


def test_accepting_a_value_verifies_it_until_a_new_alarm():
    before = run(*CONFLICT)
    log = decide(before, before.findings[0], "accept", value="700")
    after = run(*CONFLICT, decisions=log)
    assert statuses(after, "power") == {"700 W": "verified", "750 W": "superseded"}
    assert after.facts[0].verified_by == ("reviewer:ann",) and after.findings[0].decision == log[0]
    later = run(*CONFLICT, "K9 | power | 900 W", decisions=log)
    assert statuses(later, "power")["700 W"] == "disputed"
    assert any(finding.decision is None for finding in alarms(later))


def test_the_later_of_two_acceptances_stands_and_undo_restores_the_earlier():
    before = run(*CONFLICT)
    log = decide(before, claim(before, "700 W"), "accept")
    log = decide(run(*CONFLICT, decisions=log), claim(before, "750 W"), "accept", log)
    assert statuses(run(*CONFLICT, decisions=log), "power") == {"750 W": "verified", "700 W": "superseded"}
    log = decide(before, log[1], "undo", log)
    assert statuses(run(*CONFLICT, decisions=log), "power") == {"700 W": "verified", "750 W": "superseded"}
    assert run(*CONFLICT, decisions=decide(before, before.findings[0], "undo", log)) == before


def test_an_accepted_value_does_not_outlive_its_revision():
    before = run(versions(CONFLICT[0]))
    log = decide(before, before.facts[0], "accept")
    after = run(versions(*CONFLICT), decisions=log)
    assert statuses(after, "power") == {"750 W": "stated", "700 W": "superseded"}
    assert stale(after) == [log[0].id]


def test_a_correction_reruns_the_checks_and_follows_its_quote_through_versions():
    misread = TOTALS.format(4323)
    before = run(versions(misread))
    log = decide(before, claim(before, "4,323 GB"), "correct", value="432")
    after = run(versions(misread, "K9 | power | 700 W\n" + misread), decisions=log)
    assert alarms(before) and not alarms(after) and not after.stale_decisions
    assert statuses(after, "memory_capacity")["432 GB"] == "verified"
    assert claim(after, "432 GB").corrected_by == "ann"


def test_a_correction_lapses_when_its_quote_changes():
    before = run(versions(TOTALS.format(4323)))
    log = decide(before, claim(before, "4,323 GB"), "correct", value="432 GB")
    after = run(versions(TOTALS.format(4323), TOTALS.format(4324)), decisions=log)
    assert stale(after) == [log[0].id] and claim(after, "4,324 GB")


def test_a_lapsed_correction_invents_no_revision():
    old, reworded = "K9 | power | 700 W", "K9 | power | 700 W | label=TDP"
    log = decide(run(versions(old)), run(versions(old)).claims[0], "correct", value="500")
    after = run(versions(old, reworded), decisions=log)
    assert stale(after) == [log[0].id] and not after.findings


def test_accepting_an_input_leaves_the_stale_total_open():
    sheets = versions(TOTALS.format(432), TOTALS.format(288))
    before = run(sheets)
    log = decide(before, claim(before, "288 GB"), "accept")
    after = run(sheets, decisions=log)
    assert [finding.kind for finding in alarms(after) if not finding.decision] == ["rule"]
    assert statuses(after, "memory_capacity")["288 GB"] == "verified"


def test_a_correction_can_move_a_claim_to_another_subject_or_basis():
    before = run(*CONFLICT)
    for given in ({"subject": "K9 Max"}, {"of": "host"}, {"stance": "measured"}):
        after = run(*CONFLICT, decisions=decide(before, claim(before, "750 W"), "correct", **given))
        assert not after.findings


def test_same_merges_two_subjects_and_different_parts_them_again():
    sheets = ("K8 | power | 700 W", "K9 | power | 750 W")
    log = decide(run(*sheets), "K8", "same", other="K9")
    merged = run(*sheets, decisions=log)
    assert [subject.name for subject in merged.subjects] == ["K9"] and len(alarms(merged)) == 1
    parted = run(*sheets, decisions=decide(merged, "K8", "different", log, other="K9"))
    assert not parted.findings and not parted.stale_decisions


def test_different_cuts_a_provisional_link():
    sheets = ("Kx | power | 700 W", "K9 | power | 750 W")
    assert alarms(run(*sheets))
    assert not run(*sheets, decisions=decide(run(*sheets), "K9", "different", other="Kx")).findings


@pytest.mark.parametrize(
    ("target", "action", "given", "message"),
    [
        ("claim", "dismiss", {}, "no finding"),
        ("finding", "accept", {}, "say which value to accept: 7"),
        ("finding", "accept", {"value": "800"}, "not exactly one"),
        ("finding", "undo", {}, "no decision to undo"),
        ("finding", "delete", {}, "no action"),
        ("claim", "correct", {}, "changes nothing"),
        ("claim", "correct", {"value": "lots"}, "not a plain decimal"),
        ("claim", "correct", {"value": "7,5"}, "not a plain decimal"),
        ("claim", "correct", {"unit": "GB"}, "power is not measured in GB"),
        ("claim", "correct", {"sparsity": "thin"}, "sparsity cannot be"),
        ("claim", "correct", {"colour": "red"}, "no qualifier"),
        ("K9", "same", {"other": "K7"}, "no subject 'K7'"),
        ("K9", "same", {"other": "k9"}, "both names are K9"),
    ],
)
def test_a_senseless_decision_is_refused(target, action, given, message):
    analysis = run(*CONFLICT)
    things = {"claim": analysis.claims[0], "finding": analysis.findings[0]}
    with pytest.raises(UsageError, match=message):
        decide(analysis, things.get(target, target), action, **given)


def test_the_very_value_that_is_accepted_is_the_facts():
    sheets = [f"K9 | scale_up_bandwidth | {value} TB/s" for value in ("3.5", "3", "3.6")]
    after = run(*sheets, decisions=decide(run(*sheets), claim(run(*sheets), "3 TB/s"), "accept"))
    assert statuses(after, "scale_up_bandwidth") == {"3 TB/s": "verified", "3.6 TB/s": "superseded"}


def test_an_acceptance_covers_both_cells_whole():
    sheets = ("K9 | compute format=fp8 | 10 PFLOPS", "K9 | compute format=fp8/fp6 | 10 TFLOPS")
    log = decide(run(*sheets), run(*sheets).findings[0], "accept", value="10 PFLOPS")
    assert [f.text for f in run(*sheets, decisions=log).facts if f.status != "superseded"] == ["10 PFLOPS"]
    log = decide(run(*sheets), run(*sheets).findings[0], "accept", value="10 TFLOPS")
    assert [f.text for f in run(*sheets, decisions=log).facts if f.status == "verified"] == ["10 TFLOPS"] * 2


def test_nothing_stays_verified_by_a_rejected_value():
    sheets = (TOTALS.format(432), "K9 | memory_capacity | 288 GB")
    assert statuses(run(*sheets), "memory_capacity")["31.1 TB"] == "verified"
    after = run(*sheets, decisions=decide(run(*sheets), claim(run(*sheets), "288 GB"), "accept"))
    assert statuses(after, "memory_capacity") == {
        "288 GB": "verified",
        "432 GB": "superseded",
        "31.1 TB": "stated",
    }


def test_an_old_value_can_be_accepted_until_the_figure_changes_again():
    log = decide(run(versions(*CONFLICT)), run(versions(*CONFLICT)).findings[0], "accept", value="700")
    assert statuses(run(versions(*CONFLICT), decisions=log), "power") == {
        "700 W": "verified",
        "750 W": "superseded",
    }
    later = run(versions(*CONFLICT, "K9 | power | 800 W"), decisions=log)
    assert stale(later) == [log[0].id] and statuses(later, "power")["800 W"] == "stated"


@pytest.mark.parametrize("given", [{"value": "450"}, {"sparsity": "sparse"}, {"subject": "K8"}])
def test_a_correction_covers_the_whole_cell_and_no_other(given):
    text = "K9 | compute format=fp16/bf16 | 900 TFLOPS | label=Peak\n\n" * 2
    after = run(text, decisions=decide(run(text), run(text).claims[0], "correct", **given))
    assert (
        sorted((c.evidence.line, c.corrected_by or "") for c in after.claims)
        == [(1, "ann")] * 2 + [(3, "")] * 2
    )


def test_a_corrected_format_leaves_the_cells_other_formats():
    text = "K9 | compute format=fp16/bf16 | 900 TFLOPS"
    after = run(text, decisions=decide(run(text), run(text).claims[0], "correct", format="fp8"))
    assert [each.qualifiers["format"] for each in after.claims] == ["fp8", "bf16"]


def test_a_correction_hides_no_revision_of_its_row():
    page = versions(*CONFLICT)
    after = run(page, decisions=decide(run(page), claim(run(page), "750 W"), "correct", subject="K8"))
    assert [alarm.summary for alarm in alarms(after)] == ["K8 power changed from 700 W to 750 W (+7.1%)"]


def test_a_correction_can_be_corrected_and_either_undone():
    text = CONFLICT[0]
    log = decide(run(text), run(text).claims[0], "correct", value="500")
    log = decide(run(text, decisions=log), run(text).claims[0], "correct", log, metric="typical_power")
    for undone, expected in ((0, ("typical_power", "700")), (1, ("power", "500"))):
        (fact,) = run(text, decisions=decide(run(text), log[undone], "undo", log)).facts
        assert (fact.metric, fact.value) == expected


@pytest.mark.parametrize(
    ("action", "given"), [("accept", {}), ("correct", {}), ("correct", {"value": "710"})]
)
def test_a_reviewers_word_makes_a_claim_sure(action, given):
    text = CONFLICT[0] + " | unsure"
    after = run(text, decisions=decide(run(text), run(text).claims[0], action, **given))
    assert after.claims[0].confidence == after.facts[0].confidence == 1 and "ann" in after.claims[0].reason


def test_a_correction_places_a_figure_that_the_reader_has_since_given_up():
    read = sheet("K9 | power | 700 W\nK9 | clock | 2 GHz")
    log = decide(run(read), claim(run(read), "700 W"), "correct", value="750")
    figure = Unplaced(
        **read.claims[0].quantity_fields(), reason="no metric", evidence=read.claims[0].evidence
    )
    after = run(read.model_copy(update={"claims": read.claims[1:], "unplaced": (figure,)}), decisions=log)
    assert statuses(after, "power") == {"750 W": "stated"} and not after.unplaced and not stale(after)


def test_new_decisions_outlive_any_renaming():
    pages = [
        versions(*CONFLICT),
        *(Series(name=name, versions=(sheet(text, name),)) for name, text in OTHERS.items()),
    ]
    log = decide(run(*pages), run(*pages).findings[0], "dismiss")
    log = decide(run(*pages), claim(run(*pages), "2 GHz"), "accept", log)
    log = decide(run(*pages), claim(run(*pages), "96 GB"), "correct", log, value="69")
    log = decide(run(*pages), "K7", "same", log, other="K8")
    after = run(*reread(pages, lambda name: f"Z{int(name[1]) * 11}", confidence=0.5), decisions=log)
    assert not stale(after) and after.findings[0].decision == log[0]
    assert {(f.subject, f.text, f.status) for f in after.facts if f.is_sure} == {
        ("Z88", "2 GHz", "verified"),
        ("Z88", "69 GB", "stated"),
    }


def test_a_dismissed_conflict_does_not_dismiss_the_revision_that_ends_it():
    other = sheet(CONFLICT[1], "other")
    log = decide(run(versions(CONFLICT[0]), other), run(versions(CONFLICT[0]), other).findings[0], "dismiss")
    after = run(versions(*CONFLICT), other, decisions=log)
    assert [(alarm.kind, alarm.decision) for alarm in alarms(after)] == [("revision", None)]


def test_a_decided_conflict_stays_decided_when_its_documents_prove_to_be_editions():
    one, other = sheet(CONFLICT[0], "rev1"), sheet(CONFLICT[1], "rev2")
    log = decide(run(one, other), run(one, other).findings[0], "confirm")
    (revision,) = run(Series(name="brief", versions=(one, other)), decisions=log).findings
    assert (revision.kind, revision.decision) == ("revision", log[0])
