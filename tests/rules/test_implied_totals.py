import pytest
from statements import alarms, analysed, checks, table

HEAD = "Partition | Nodes | GPUs per node | Total GPUs"


def test_a_row_whose_total_is_not_nodes_times_each_is_one_alarm():
    page = table(HEAD, "short | 12 | 4 | 48", "long | 10 | 8 | 88", "debug | 2 | 4 | 8")
    (alarm,) = alarms(page)
    assert alarm.rule == "implied-total" and [figure.text for figure in alarm.figures] == ["88", "10", "8"]
    assert sorted(check.outcome for check in checks(page)) == ["fails", "holds", "holds"]


def test_a_column_that_never_adds_up_means_something_else():
    assert not alarms(table(HEAD, "short | 12 | 4 | 20", "long | 10 | 8 | 31", "debug | 2 | 4 | 3"))


def test_the_labels_may_head_the_rows():
    page = table("Cluster | Alder", "Nodes | 24", "GPUs per node | 4", "Total GPUs | 92")
    assert [alarm.rule for alarm in alarms(page)] == ["implied-total"]


@pytest.mark.parametrize(("total", "raised"), [("136", 0), ("132", 1), ("12", 0)])
def test_a_last_row_of_totals_is_faulted_for_a_near_miss(total, raised):
    page = table("Partition | GPUs", "short | 48", "long | 80", "debug | 8", f"Total | {total}")
    assert len(alarms(page)) == raised


@pytest.mark.parametrize(("total", "raised"), [(168, 0), (160, 1)])
def test_a_paragraph_that_counts_nodes_and_accelerators(total, raised):
    page = f"The partition has 42 nodes. Each has 4 GPUs, which makes {total} GPUs."
    assert checks(page) and sum(finding.is_alarm for finding in analysed(page).findings) == raised


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("The box holds 8 accelerators with 192 GB each, for a total of {} TB.", "1.5", "1.2"),
        ("With four cards at 165 TFLOPS each, the workstation reaches {} TFLOPS.", "660", "720"),
        ("We have 8 GPUs and {} GB of GPU memory (40 GB per GPU).", "320", "384"),
        ("Each node has 4 GPUs with 80 GB each, for a total of {} GB of GPU memory.", "320", "360"),
        ("Birch has 2,978 nodes. Each node has four GPUs.\n\nIn total, it has {} GPUs.", "11,912", "11,812"),
        ("- 42 nodes\n- 4 x Ondra X40 GPUs per node\n- {} GPUs in total", "168", "160"),
        ("There are 16 racks, each with 72 GPUs, for a total of {} GPUs.", "1,152", "1,252"),
        ("It has four GPUs. Every GPU has a 400 {} adapter, which gives it 1.6 Tb/s.", "Gb/s", "GB/s"),
        ("The Kite K9 has a memory bandwidth of 1,935 GB/s ({} TB/s).", "1.9", "1.6"),
    ],
)
def test_a_sum_that_sentences_imply_is_confirmed_or_is_one_finding(text, right, wrong):
    assert [check.outcome for check in checks(text.format(right))] == ["holds"]
    assert not analysed(text.format(right)).findings
    (alarm,) = analysed(text.format(wrong)).findings
    assert alarm.is_alarm and wrong in alarm.summary


@pytest.mark.parametrize(
    "text",
    [
        "The box has 4 GPUs with 80 GB each and a total of 384 GB of RAM.",
        "Ivy has 100 nodes. Each large node has 4 GPUs. It has 360 GPUs in total.",
        "Ivy has 20 nodes, each with 4 GPUs, and 2 nodes with 8 GPUs. It has 96 GPUs in total.",
        "Ivy has 20 nodes, each with 4 GPUs. The site has 900 GPUs in total.",
        "Ivy has 74 cabinets, each holding 128 nodes, for 9,500 nodes in all.",
        "A pod has 1,024 chips. Each pod row gives 1 EFLOPS per chip type, or 2 EFLOPS with sparsity.",
        "Each link runs at 200 Gb/s (50 GB/s).",
    ],
)
def test_a_total_of_something_else_raises_nothing(text):
    assert not alarms(text)


@pytest.mark.parametrize(("last", "raised"), [(32, 0), (36, 1)])
def test_the_other_rows_show_what_a_column_of_totals_is_made_of(last, raised):
    rows = ("a | 11 | 8 | 88", "b | 5 | 8 | 40", "c | 2 | 4 | 8", f"d | 4 | 8 | {last}")
    page = table("Name | Count | GPUs | Total GPUs", *rows)
    assert len(checks(page)) == 4 and len(alarms(page)) == raised


@pytest.mark.parametrize(("total", "outcomes"), [(112, ["holds"]), (120, ["fails"]), (900, [])])
def test_a_total_in_the_text_is_set_against_the_list_of_partitions(total, outcomes):
    rows = table("Partition | Nodes | GPUs per node", "gpu | 20 | 4", "large | 4 | 8", "cpu | 90 | 0")
    assert [check.outcome for check in checks(f"{rows}In total, Ivy has {total} GPUs.")] == outcomes
