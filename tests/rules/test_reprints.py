from claim_sheets import alarms, cited, run, versions
from statements import analysed, table

PAGE = """# Notes

| Feature | Value |
|---|---|
| Memory bandwidth | {} TB/s |
| Memory capacity | 96 GB |
| TDP | 700 W |
| Price | {} |
"""


def test_a_specification_that_changes_in_place_is_a_revision_whoever_it_belongs_to():
    (alarm,) = alarms(analysed(PAGE.format("4.8", "8,000"), PAGE.format("5.3", "8,000")))
    assert (alarm.kind, alarm.rule, cited(alarm)) == (
        "revision",
        "changed-in-place",
        ["4.8 TB/s", "5.3 TB/s"],
    )


def test_another_number_that_changes_in_place_is_none():
    assert not alarms(analysed(PAGE.format("4.8", "8,000"), PAGE.format("4.8", "7,500")))


def test_a_bound_that_moves_is_a_revision():
    pages = versions("K9 | memory_bandwidth | >10 TB/s", "K9 | memory_bandwidth | >20 TB/s")
    assert [alarm.rule for alarm in alarms(run(pages))] == ["changed"]


def test_a_last_digit_is_a_change_where_the_products_other_figures_moved_too():
    text = "K9 | power | {} W\nK9 | memory_capacity | {} GB"
    assert not alarms(run(versions(text.format(160, 48), text.format(164, 48))))
    assert len(alarms(run(versions(text.format(160, 48), text.format(164, 96))))) == 2


def test_figures_under_the_same_words_are_paired_by_their_order():
    page = "# Notes\n\n" + 2 * (table("Feature | Value", "Memory | {} GB", "TDP | 700 W") + "Next:\n\n")
    (alarm,) = alarms(analysed(page.format(96, 48), page.format(96, 64)))
    assert cited(alarm) == ["48 GB", "64 GB"]
