import pytest
from claim_sheets import alarms, cited, run
from statements import analysed, table


def products(*rows):
    return "\n".join(
        f"P{n} | memory_bandwidth | {bandwidth}\nP{n} | memory_capacity | {capacity}"
        for n, (bandwidth, capacity) in enumerate(rows)
    )


USUAL = (("2.0 TB/s", "80 GB"), ("3.2 TB/s", "96 GB"))


def test_a_figure_a_thousandth_of_its_neighbours_has_the_wrong_prefix():
    (alarm,) = alarms(run(products(*USUAL, ("4.8 GB/s", "141 GB"))))
    assert alarm.rule == "odd-prefix" and cited(alarm)[0] == "4.8 GB/s"


@pytest.mark.parametrize("last", [("4.8 GB/s", "128 MB"), ("900 GB/s", "32 GB")])
def test_a_product_that_is_small_in_every_row_or_merely_slower_is_not_odd(last):
    assert not alarms(run(products(*USUAL, last)))


@pytest.mark.parametrize(("stated", "rules"), [("48 GB", ["named-size"]), ("76 GB", []), ("160 GB", [])])
def test_memory_is_set_against_the_size_in_the_products_name(stated, rules):
    page = table("GPU | Memory | TDP", "Kite K9 40GB | 40 GB | 250 W", f"Kite K9 80GB | {stated} | 300 W")
    assert [finding.rule for finding in alarms(analysed(page))] == rules


@pytest.mark.parametrize(
    ("rows", "figure"),
    [
        ("K9 | compute format=fp8 | 1,979 TFLOPS\nK9 | compute format=bf16 | 989 PFLOPS", "989 PFLOPS"),
        ("K9 | memory_capacity | 80 GB\nK9 | memory_bandwidth | 3.35 GB/s", "3.35 GB/s"),
        ("K9 | count of=compute_unit | 84\nK9 | count of=shader_core | 5276", "5,276"),
    ],
)
def test_a_figure_that_cannot_go_with_the_others_of_its_table(rows, figure):
    (alarm,) = alarms(run(rows.replace(",", "")))
    assert figure in cited(alarm)


def test_a_bound_that_fails_on_a_figure_which_an_equation_faults_is_no_second_alarm():
    chip = "K9 | memory_capacity | 96 TB\nK9 | memory_bandwidth | 4 TB/s"
    rack = "Rack | count of=accelerator | 36\nRack | memory_capacity | 3456 GB"
    assert [alarm.rule for alarm in alarms(run(f"{chip}\n\n{rack}"))] == ["system-total"]
