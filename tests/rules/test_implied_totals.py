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
