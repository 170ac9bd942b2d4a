import pytest
from claim_sheets import alarms, cited, read, run, sheet, statuses

RACK = "Rack | count of=accelerator | 72\nRack | memory_bandwidth | 1.67 PB/s\n"


def test_a_conflict_says_which_side_the_totals_support_and_absorbs_their_failure():
    analysis = run(RACK + "K9 | memory_bandwidth | 19.6 TB/s", "K9 | memory_bandwidth | 23.3 TB/s")
    (alarm,) = alarms(analysis)
    assert alarm.kind == "conflict" and {"19.6 TB/s", "23.3 TB/s", "1.67 PB/s"} <= set(cited(alarm))
    assert "72 × 23.3 TB/s fits the Rack memory bandwidth of 1.67 PB/s; 19.6 TB/s does not" in alarm.support


@pytest.mark.parametrize(
    ("one", "other", "severity"),
    [
        ("compute format=fp8 | 10 PFLOPS", "compute format=fp8 sparsity=dense | 5.0 PFLOPS", "info"),
        ("compute format=fp8 | 2.5 PFLOPS", "compute format=fp8 sparsity=dense | 5.0 PFLOPS", "error"),
        ("compute format=fp8 | 6.0 PFLOPS", "compute format=fp8 engine=matrix | 5.0 PFLOPS", "error"),
        ("compute format=fp32 | 250 TFLOPS", "compute format=fp32 engine=matrix | 315 TFLOPS", "info"),
        ("compute format=fp4 | 35 PFLOPS", "compute format=fp4 mode=inference | 50 PFLOPS", "info"),
        ("compute format=mxfp4 | 40 PFLOPS", "compute format=nvfp4 | 50 PFLOPS", None),
        ("scale_up_bandwidth | 1.8 TB/s", "scale_up_bandwidth direction=bidirectional | 3.6 TB/s", "info"),
        ("scale_up_bandwidth | 3.5 TB/s", "scale_up_bandwidth direction=bidirectional | 3.6 TB/s", "error"),
        ("memory_capacity | 288 GB", "memory_capacity of=host | 1.5 TB", None),
        ("memory_capacity | 192 GB", "memory_capacity | 192 GiB", "info"),
        ("scale_out_bandwidth per=port | 25 Gb/s | prose", "scale_out_bandwidth per=port | 40 Gb/s", "info"),
        ("scale_out_bandwidth per=nic | 40 GB/s | prose", "scale_out_bandwidth per=nic | 40 Gb/s", "error"),
        ("count of=link | 7 | prose", "count of=link | 8", "info"),
        ("transistors | ~200 billion | estimated", "transistors | 320 billion", "warning"),
        ("memory_bandwidth | 4.1 TB/s | measured", "memory_bandwidth | 5.3 TB/s", None),
        ("memory_bandwidth | 4.1 TB/s | wrong", "memory_bandwidth | 5.3 TB/s", "info"),
        (
            "compute format=tf32 engine=vector | 653 TFLOPS",
            "compute format=tf32 engine=matrix | 653 TFLOPS",
            "info",
        ),
        ("compute format=int8 | 100 TFLOPS", "compute format=int8 | 100 TOPS", "info"),
    ],
)
def test_a_gap_that_an_unknown_could_explain_is_a_note(one, other, severity):
    findings = run(f"K9 | {one}", f"K9 | {other}").findings
    assert [finding.severity for finding in findings] == [severity] * bool(severity)


def test_rows_with_different_labels_in_one_table_are_different_things():
    table = "K9 | power | 300 W | label=Typical\nK9 | power | 450 W | label=Maximum"
    assert not run(table, "K9 | power | 450 W").findings
    assert len(alarms(run(table.replace("\n", "\n\n")))) == 1


@pytest.mark.parametrize("figure", ["130 TB/s", "1.8 GB/s", "1.8 Tb/s", "1.6 TB/s"])
def test_between_sure_claims_any_gap_is_an_alarm(figure):
    analysis = run(f"K9 | scale_up_bandwidth | 1.8 TB/s\nK9 | scale_up_bandwidth | {figure} | prose")
    assert len(analysis.findings) == len(alarms(analysis)) == 1


def test_a_document_may_give_one_figure_for_the_part_and_for_the_whole():
    rack = "Rack | count of=accelerator | 72\nRack | scale_up_bandwidth | 130 TB/s"
    sentence = "Rack | scale_up_bandwidth | 1.8 TB/s | prose"
    assert not alarms(run(f"{rack}\n{sentence}"))
    assert [finding.question for finding in run(rack, sentence).findings] == [True]


def test_one_wrong_value_is_one_finding_however_its_rivals_are_qualified():
    rivals = ("K9 | compute format=fp8 engine=matrix | 10 PFLOPS", "K9 | compute format=fp8 | 10.07 PFLOPS")
    assert len(alarms(run(*rivals, "K9 | compute format=fp8 | 10 TFLOPS"))) == 1


def test_a_round_figure_does_not_join_two_that_differ():
    (alarm,) = alarms(run(*(f"K9 | memory_bandwidth | {value} TB/s" for value in ("5", "4.8", "5.3"))))
    assert set(cited(alarm)) == {"4.8 TB/s", "5.3 TB/s"}


def test_a_provisional_name_is_compared_with_its_assumption_printed():
    analysis = run("Kx | memory_bandwidth | 19.6 TB/s", "K9 | memory_bandwidth | 23.3 TB/s")
    assert alarms(analysis)[0].assumptions == ("Kx is taken to be an earlier name of K9",)
    assert {fact.subject for fact in analysis.facts} == {"Kx", "K9"}


def test_a_familys_figure_need_only_match_one_member():
    members = "J1 | power | 1000 W\nJ2 | power | 1400 W\n"
    assert not run(members + "J | power | ~1000 W").findings
    assert [alarm.rule for alarm in alarms(run(members + "J | power | 700 W"))] == ["family-figure"]
    assert not alarms(run("J2 | power | 1400 W\nJ | power | 1000 W"))


def test_the_vendors_later_document_is_a_revision():
    old, new = (
        sheet(f"K9 | power | {w} W", f"brief-{w}", date=d) for w, d in ((700, "2024-06"), (750, "2025"))
    )
    analysis = run(new, old)
    assert [(alarm.kind, cited(alarm)) for alarm in alarms(analysis)] == [("revision", ["700 W", "750 W"])]
    assert statuses(analysis, "power") == {"750 W": "stated", "700 W": "superseded"}


def test_dates_that_cannot_be_ordered_leave_a_conflict():
    one, other = (
        sheet(f"K9 | power | {w} W", f"brief-{w}", date=d) for w, d in ((700, "2025"), (750, "2025-06"))
    )
    assert statuses(run(one, other), "power") == {"750 W": "disputed", "700 W": "disputed"}


def test_the_vendor_outranks_any_number_of_third_parties():
    blogs = [sheet("K9 | power | 700 W", name, publisher=name) for name in ("A", "B", "C")]
    assert statuses(run("K9 | power | 750 W", *blogs), "power") == {"750 W": "stated", "700 W": "disputed"}


@pytest.mark.parametrize(
    ("one", "other", "due"),
    [
        ("memory_capacity | 40 GB", "memory_capacity | 80 GB", 0),
        ("memory_capacity | 40 GB", "memory_capacity | 48 GB", 1),
        ("power | 250 W", "power | 400 W", 0),
        ("power | 250 W", "power | 6500 W", 1),
    ],
)
def test_a_bare_name_may_mean_any_variant_that_the_catalogue_knows(one, other, due):
    assert len(alarms(run(f"A100 | {one}", f"A100 | {other}"))) == due


def test_a_boxs_power_given_to_its_chip_names_the_box():
    box = "Duo | power_supply | 310 W\nK9 | power | 140 W"
    (alarm,) = alarms(run(box, sheet("K9 | power | 310 W", publisher="Blog")))
    assert alarm.cause == "A system's figure: 310 W is also the Duo power supply"


def test_two_rows_of_a_list_are_two_variants(tmp_path):
    rows = "| Kite K9 | 40 GB | 250 W |\n| Kite K9 | 80 GB | 300 W |\n| Kite K7 | 16 GB | 70 W |\n"
    (tmp_path / "list.md").write_text("# GPUs\n\n| GPU | Memory | TDP |\n|---|---|---|\n" + rows)
    analysis = run(read(tmp_path / "list.md"))
    assert len(analysis.facts) == 6 and not alarms(analysis)


def test_a_chip_may_differ_between_the_rows_of_two_machines(tmp_path):
    table = (
        "| Instance | GPU type | GPUs | Memory per GPU |\n|---|---|---|---|\n| {} | Kite K9 | 8 | {} GB |\n\n"
    )
    text = "# Instances\n\n" + table.format("k9.8xlarge", 40) + "Or:\n\n" + table.format("k9e.8xlarge", 48)
    (tmp_path / "list.md").write_text(text)
    (note,) = run(read(tmp_path / "list.md")).findings
    assert note.level == "info" and "k9e.8xlarge" in note.cause
