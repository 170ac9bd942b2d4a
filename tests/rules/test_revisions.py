import pytest
from claim_sheets import alarms, cited, run, sheet, statuses, versions

from specproof.facts.extraction import DocumentInfo, Extraction, Series

OLD, NEW = "K9 | memory_bandwidth | 19.6 TB/s", "K9 | memory_bandwidth | 23.3 TB/s"
RACK = "\nRack | count of=accelerator | 72\nRack | memory_bandwidth | 1.41 PB/s"


def test_a_changed_value_is_an_alarm_and_the_old_one_is_history():
    analysis = run(versions(OLD, NEW))
    (alarm,) = analysis.findings
    assert alarm.summary == "K9 memory bandwidth changed from 19.6 TB/s to 23.3 TB/s (+18.9%)"
    assert statuses(analysis, "memory_bandwidth") == {"23.3 TB/s": "stated", "19.6 TB/s": "superseded"}


def test_a_change_and_its_reversal_are_two_revisions():
    assert len(alarms(run(versions(OLD, NEW, OLD)))) == 2


@pytest.mark.parametrize("banner", ["", "\nK9 | power | 700 W | label=Banner {}"])
def test_a_page_that_keeps_flipping_is_one_finding(banner):
    pages = [text + banner.format(number) for number, text in enumerate([OLD, NEW, OLD, NEW, OLD])]
    analysis = run(versions(*pages))
    (alarm,) = analysis.findings
    assert alarm.id == run(versions(*pages[:2])).findings[0].id
    assert "flips between" in alarm.summary and "4 changes so far, the last to 19.6 TB/s" in alarm.summary
    assert statuses(analysis, "memory_bandwidth") == {"19.6 TB/s": "stated", "23.3 TB/s": "superseded"}


def test_a_row_that_vanishes_and_returns_changed_is_a_revision():
    other = "K9 | power | 700 W"
    (alarm,) = run(versions(f"{other}\n{OLD}", other, f"{other}\n{NEW}")).findings
    assert (alarm.rule, cited(alarm)) == ("changed", ["19.6 TB/s", "23.3 TB/s"])
    assert not run(versions(f"{other}\n{OLD}", other, f"{OLD}\n{other}")).findings


@pytest.mark.parametrize(
    "moved", ["K8 | power | 700 W", "K9 | typical_power | 700 W", "K9 SXM | power | 700 W"]
)
def test_a_figure_that_moved_is_neither_removed_nor_added(moved):
    assert not run(versions(f"{OLD}\nK9 | power | 700 W", f"{OLD}\n{moved}")).findings


def test_a_renamed_product_keeps_its_history_and_a_successor_does_not():
    rows = "{0} | power | 700 W\n{0} | memory_capacity | 96 GB\n{0} | clock | {1} GHz"
    (alarm,) = run(versions(rows.format("K9", "2.1"), rows.format("K9 Module", "2.4"))).findings
    assert alarm.summary == "K9 Module clock changed from 2.1 GHz to 2.4 GHz (+14.3%)"
    assert not alarms(run(versions(rows.format("K8", "2.1"), rows.format("K9", "2.4"))))


def test_a_total_that_moved_with_its_chip_is_the_same_finding():
    (alarm,) = run(versions(OLD + RACK, NEW + RACK.replace("1.41", "1.68"))).findings
    assert cited(alarm) == ["19.6 TB/s", "23.3 TB/s", "1.41 PB/s", "1.68 PB/s"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("power | 1200 W", "power | 1.2 kW | label=TDP", []),
        ("compute format=fp4 | 40 PFLOPS", "compute format=fp4 | 40.3 PFLOPS", [("more-precise", "info")]),
        ("scale_up_bandwidth | 153 GB/s", "scale_up_bandwidth | 153.6 GB/s", [("changed", "warning")]),
        ("memory_capacity | 13.5 TB", "memory_capacity | 13824 GB", [("changed", "warning")]),
        ("power | 700 W", "clock | 2 GHz", [("removed", "info"), ("added", "info")]),
        (
            "compute sparsity=dense | 5 PFLOPS",
            "compute sparsity=sparse | 5 PFLOPS",
            [("requalified", "warning")],
        ),
        ("compute | 5 PFLOPS", "compute engine=matrix | 5 PFLOPS", [("requalified", "info")]),
    ],
)
def test_kinds_of_change(old, new, expected):
    findings = run(versions(f"K9 | {old}", f"K9 | {new}")).findings
    assert [(finding.rule, finding.severity) for finding in findings] == expected


def test_rows_are_paired_by_label_and_not_as_sets():
    rows = "K9 | power | {} W | label=Air\nK9 | power | {} W | label=Liquid"
    assert len(alarms(run(versions(rows.format(700, 900), rows.format(900, 700))))) == 2


def test_a_requalified_row_is_not_paired_with_a_new_sentence():
    row = "K9 | compute format=fp4 {} | 50 PFLOPS | label=FP4"
    new = "K9 | compute format=fp4 | 50 PFLOPS | prose\n" + row.format("sparsity=sparse")
    assert [alarm.rule for alarm in alarms(run(versions(row.format(""), new)))] == ["requalified"]


def test_a_new_sibling_is_one_note():
    (note,) = run(versions(OLD, f"K8 | memory_bandwidth | 8 TB/s\nK8 | power | 700 W\n{OLD}")).findings
    assert (note.severity, note.summary) == ("info", "K8 was added, with 2 figures")


def test_a_total_left_behind_is_listed_under_the_revision():
    analysis = run(versions(OLD + RACK, NEW + RACK))
    (revision,) = analysis.findings
    assert revision.dependents == ("Rack memory bandwidth is 1.41 PB/s, but 72 × 23.3 TB/s = 1.6776 PB/s",)
    assert statuses(analysis, "memory_bandwidth")["1.41 PB/s"] == "disputed"


def test_other_pages_that_keep_the_old_value_are_listed():
    analysis = run(versions(OLD, NEW), sheet(OLD + RACK, "blog", publisher="Blog"))
    revision = next(alarm for alarm in alarms(analysis) if alarm.kind == "revision")
    assert revision.dependents[0] == "blog line 1 still gives 19.6 TB/s"
    assert "72 × 19.6 TB/s" in revision.dependents[1]


def test_a_version_that_could_not_be_read_removes_nothing():
    broken = Extraction(document=DocumentInfo(id="broken", location="page", error="empty file"))
    analysis = run(Series(name="page", versions=(sheet(OLD), broken)))
    assert not analysis.findings and statuses(analysis, "memory_bandwidth") == {"19.6 TB/s": "stated"}
    assert len(analysis.documents) == 2


def test_a_figure_quoted_as_old_is_a_revision_but_never_a_second_one():
    quoting = f"{OLD} | prose | old\n{NEW} | prose"
    (alarm,) = alarms(run(quoting))
    assert (alarm.kind, cited(alarm)) == ("revision", ["19.6 TB/s", "23.3 TB/s"])
    assert [alarm.rule for alarm in alarms(run(quoting, versions(OLD, NEW)))] == ["changed"]


@pytest.mark.parametrize(
    ("old", "new", "due"), [("u-k9x64 Rack", "K9 Rack", 1), ("K9", "K9X", 0), ("K9", "K90", 0)]
)
def test_which_names_are_alike(old, new, due):
    rows = "{0} | power | 700 W\n{0} | clock | {1} GHz"
    assert len(alarms(run(versions(rows.format(old, "2.1"), rows.format(new, "2.4"))))) == due


@pytest.mark.parametrize(("location", "status"), [("sheet-2", "stated"), ("sheet-1", "superseded")])
def test_a_product_that_a_later_edition_leaves_out_keeps_its_figures(location, status):
    editions = (
        sheet("K9 | power | 700 W\nK8 | power | 250 W", "sheet-1"),
        sheet("K9 | power | 700 W", location),
    )
    assert statuses(run(Series(name="sheet", versions=editions)), "power")["250 W"] == status
