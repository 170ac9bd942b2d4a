import pytest
from claim_sheets import alarms, cited, read, run, sheet, statuses

RACK = "Rack | count of=accelerator | 72\n"


def outcomes(analysis, rule):
    return {check.summary: check.outcome for check in analysis.checks if check.rule == rule}


def test_a_total_is_confirmed_from_another_documents_chip():
    analysis = run(RACK + "Rack | memory_capacity | 31.1 TB", "K9 | memory_capacity | 432 GB")
    (check,) = analysis.checks
    assert (check.summary, check.outcome) == ("72 × 432 GB = 31.104 TB", "holds")
    assert cited(check) == ["31.1 TB", "72", "432 GB"]


@pytest.mark.parametrize(
    ("metric", "total", "each", "outcome"),
    [
        ("memory_bandwidth", "1.67 PB/s", "23.3 TB/s", "holds"),
        ("memory_capacity", "13.5 TB", "192 GB", "holds_loosely"),
        ("memory_capacity", "19.4 TB", "270.9 GB", "fails"),
        ("memory_bandwidth", "1.9 PB/s", "27.5 TB/s", "holds_loosely"),
        ("compute format=fp4", "2.88 EFLOPS", "40.3 PFLOPS", "holds_loosely"),
        ("compute format=fp4", "2.87 EFLOPS", "40.3 PFLOPS", "fails"),
    ],
)
def test_rounding_truncation_and_binary_prefixes(metric, total, each, outcome):
    analysis = run(f"{RACK}Rack | {metric} | {total}\nK9 | {metric} | {each}")
    assert list(outcomes(analysis, "system-total").values()) == [outcome]
    assert len(alarms(analysis)) == (outcome == "fails")


def test_the_most_precise_input_is_used():
    analysis = run("""
        K9 | scale_up_bandwidth | 1075.2 GB/s
        K9 | count of=link | 7
        K9 | scale_up_bandwidth per=link | 153 GB/s
        K9 | scale_up_bandwidth per=link | 153.6 GB/s | prose""")
    assert outcomes(analysis, "link-total") == {"7 × 153.6 GB/s = 1,075.2 GB/s": "holds"}


@pytest.mark.parametrize(("total", "due"), [("1.66 PB/s", 0), ("1.68 PB/s", 0), ("1.63 PB/s", 1)])
def test_a_rounder_repeat_of_an_input_gives_no_slack(total, due):
    chip = "K9 | memory_bandwidth | 23.3 TB/s | label=Chip\nK9 | memory_bandwidth | 23 TB/s | prose"
    assert len(alarms(run(f"{RACK}Rack | memory_bandwidth | {total}\n{chip}"))) == due


def test_totals_that_all_miss_by_unlike_factors_suggest_another_variant():
    rows = "{0} | memory_capacity | {1} GB\n{0} | memory_bandwidth | {2} GB/s\n{0} | compute | {3} TFLOPS"
    analysis = run(RACK + rows.format("Rack", 6768, 280800, 60120), rows.format("K9", 80, 3350, 989))
    assert len(analysis.findings) == 3 and not alarms(analysis)


def test_two_systems_of_one_chip_are_compared_across_documents_but_not_on_their_networks():
    rows = "{0} | memory_capacity | {1}\n{0} | scale_out_bandwidth | 400 Gb/s"
    duo = "Duo | count of=accelerator | 2\n" + rows.format("Duo", "384 GB")
    (alarm,) = alarms(run(RACK + rows.format("Rack", "18.3 TB"), duo))
    assert (alarm.rule, cited(alarm)[0]) == ("same-chip", "18.3 TB")


def test_a_total_over_two_kinds_of_port_is_no_alarm():
    ports = "Rack | count of=port | {} | prose\nRack | scale_out_bandwidth per=port | {} Gb/s | prose\n"
    analysis = run(ports.format(8, 400) + ports.format(2, 300) + "Rack | scale_out_bandwidth | 3.8 Tb/s")
    assert list(outcomes(analysis, "mixed-links").values()) == ["holds"]
    assert "link-total" not in {finding.rule for finding in analysis.findings}


def test_a_chain_says_that_it_inferred_both_directions():
    analysis = run(f"""{RACK}Rack | scale_out_bandwidth direction=bidirectional | 43.2 TB/s
        K9 | count of=nic | 3
        K9 | scale_out_bandwidth per=nic | 800 Gb/s""")
    (check,) = analysis.checks
    assert (check.summary, check.outcome) == ("72 × 3 × 800 Gb/s × 2 = 43.2 TB/s", "holds")
    assert "direction is inferred" in check.assumptions[0]


def test_a_stated_direction_is_not_bent_to_fit():
    (alarm,) = alarms(
        run("""
        K9 | scale_up_bandwidth per=link direction=unidirectional | 153.6 GB/s
        K9 | lane_rate | 38.4 Gb/s
        K9 | link_width | 16 bit""")
    )
    assert alarm.rule == "link-rate" and "one direction" in alarm.cause


def test_two_systems_of_one_chip_expose_a_wrong_prefix():
    (alarm,) = alarms(
        run(f"""{RACK}Duo | count of=accelerator | 2
        Rack | compute format=tf32 | 180 TFLOPS
        Duo | compute format=tf32 | 5 PFLOPS
        Rack | compute format=fp32 | 6480 TFLOPS
        Duo | compute format=fp32 | 180 TFLOPS""")
    )
    assert cited(alarm)[0] == "180 TFLOPS" and "prefix" in alarm.cause


def test_one_wrong_figure_is_one_finding_and_only_it_is_disputed():
    analysis = run(f"""{RACK}K9 | compute format=fp8 sparsity=dense | 5.03 PFLOPS
        K9 | compute format=fp8 sparsity=sparse | 10.1 PFLOPS
        Rack | compute format=fp8 sparsity=dense | 392 PFLOPS
        Rack | compute format=fp8 sparsity=sparse | 725 PFLOPS""")
    (alarm,) = alarms(analysis)
    assert cited(alarm)[0] == "392 PFLOPS" and "mistyped digit" in alarm.cause
    assert [text for text, status in statuses(analysis, "compute").items() if status == "disputed"] == [
        "392 PFLOPS"
    ]


def test_a_wrong_count_is_one_finding_for_all_its_totals():
    analysis = run("""
        Rack | count of=accelerator | 64
        Rack | memory_capacity | 31.1 TB
        K9 | memory_capacity | 432 GB
        Rack | memory_bandwidth | 1584 TB/s
        K9 | memory_bandwidth | 22.0 TB/s""")
    (alarm,) = alarms(analysis)
    assert "accelerator count at 72" in alarm.support[0]
    assert statuses(analysis, "count") == {"64": "disputed"}


def test_a_total_worked_out_from_a_sibling_names_it():
    (alarm,) = alarms(
        run(
            f"{RACK}Rack | memory_capacity | 20.7 TB\n"
            "K9 | memory_capacity | 432 GB\nK8 | memory_capacity | 288 GB"
        )
    )
    assert "K8 memory capacity" in alarm.cause


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(
            "K9 | scale_up_bandwidth | 1075.2 GB/s\nK9 | scale_up_bandwidth | 1203.2 GB/s | prose\n"
            "K9 | host_bandwidth | 128 GB/s\n"
            "K9 | count of=link | 7\nK9 | scale_up_bandwidth per=link | 153.6 GB/s",
            id="an aggregate with the host link",
        ),
        pytest.param(
            "K9 | memory_capacity | 141 GB\nK9 | count of=memory_stack | 6\n"
            "K9 | memory_capacity per=memory_stack | 24 GB",
            id="usable memory below what the stacks hold",
        ),
        pytest.param(
            f"{RACK}Rack | compute format=fp8 | 720 PFLOPS | prose\n"
            "K9 | compute format=fp8 sparsity=dense | 5.0 PFLOPS",
            id="an unstated sparsity",
        ),
        pytest.param(
            f"{RACK}Rack | compute format=fp32 | 28.8 PFLOPS\n"
            "K9 | compute format=fp32 engine=vector | 130 TFLOPS",
            id="an unstated engine",
        ),
        pytest.param(
            "K9 | compute format=fp8 | 20.1 PFLOPS\nK9 | compute format=bf16 | 5.0 PFLOPS",
            id="a broken habit",
        ),
        pytest.param(
            f"{RACK}K9 | compute format=fp4 sparsity=dense | 15 PFLOPS\n"
            "K9 | compute format=fp4 sparsity=sparse | 20 PFLOPS\n"
            "Rack | compute format=fp4 sparsity=dense | 1080 PFLOPS\n"
            "Rack | compute format=fp4 sparsity=sparse | 1440 PFLOPS",
            id="the same odd ratio on chip and system",
        ),
        pytest.param(
            "K9 | compute format=fp8 sparsity=dense | 1299 TFLOPS\n"
            "K9 | compute format=bf16 sparsity=dense | 667 TFLOPS\n"
            "K9 | compute format=fp8 sparsity=sparse | 2563 TFLOPS | label=sparse\n"
            "K9 | compute format=bf16 sparsity=sparse | 2563 TFLOPS | label=sparse",
            id="one sparse figure for several formats",
        ),
        pytest.param(
            "K9 | host_bandwidth | 900 GB/s\nK9 | pcie_generation | 5\nK9 | pcie_lanes | 16",
            id="a host link that is not the PCIe one",
        ),
    ],
)
def test_what_only_looks_wrong_is_no_alarm(text):
    analysis = run(text)
    assert analysis.facts and not alarms(analysis)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("fast-memory-floor", f"{RACK}Rack | fast_memory | 12 TB\nK9 | memory_capacity | 192 GB"),
        ("system-power", f"{RACK}Rack | power | 80 kW\nK9 | power | 1400 W"),
        ("measured-peak", "K9 | memory_bandwidth | 5.3 TB/s\nK9 | memory_bandwidth | 6.1 TB/s | measured"),
        ("memory-rate", "K9 | memory_bandwidth | 912 GB/s\n"
        "K9 | pin_rate | 19 Gb/s\nK9 | memory_bus_width | 320 bit"),
        ("part-total", "K9 | count of=compute_die | 2\nK9 | compute format=fp64 | 45.3 TFLOPS\n"
         "K9 | compute format=fp64 per=compute_die | 45.3 TFLOPS | prose"),
        ("part-total", f"{RACK}Rack | count of=tray | 18\nRack | count of=accelerator per=tray | 2"),
        ("system-total", f"{RACK}Rack | memory_capacity | 10 TB\n"
        "Rack | memory_capacity per=accelerator | 192 GB"),
        ("peak-rate", "K9 | compute format=fp16 | 998 TFLOPS\nK9 | count of=compute_unit | 132\n"
         "K9 | clock of=boost | 1.755 GHz\nK9 | ops_per_clock format=fp16 per=compute_unit | 4096"),
    ],
)  # fmt: skip
def test_each_kind_of_law_and_bound_raises_its_alarm(rule, text):
    assert [alarm.rule for alarm in alarms(run(text))] == [rule]


def test_a_third_partys_wrong_total_does_not_dispute_the_vendors_chip():
    blog = sheet(RACK + "Rack | memory_capacity | 25 TB", publisher="Blog")
    analysis = run(blog, "K9 | memory_capacity | 432 GB")
    assert statuses(analysis, "memory_capacity") == {"432 GB": "stated", "25 TB": "disputed"}


NODES = "Rack | count of=node | 500\nRack | memory_capacity | 205 TB\n"


def sizes(*rows):
    """A table of machines with so many of the K9, and so much of its memory."""
    lines = (
        f"Box{n} | count of=accelerator | {count}\nBox{n} | memory_capacity | {size} GB"
        for n, (count, size) in enumerate(rows)
    )
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        (
            sizes(("0.125", 48), ("0.25", 12), ("0.5", 24), (2, 96)) + "\n\nK9 | memory_capacity | 48 GB",
            "box0",
        ),
        (sizes(("0.125", 48), ("0.25", 12), ("0.5", 24), (2, 96)), "box0"),
        (sizes((1, 24), (2, 48), (4, 96), (8, 24)), "box3"),
        (sizes((1, 24), (4, 96), (16, 1100)), "box2"),
        (
            NODES + "Rack node | memory_capacity | 384 GB",
            "rack",
        ),
        (
            NODES + "Rack | memory_capacity per=node | 384 GB",
            "rack",
        ),
    ],
)
def test_one_odd_total_among_machines_of_several_sizes_is_one_alarm(text, wrong):
    analysis = run(text)
    assert [alarm.kind for alarm in alarms(analysis)] == ["rule"]
    assert (
        wrong
        in {fact.subject_id for fact in analysis.facts if fact.status == "disputed"}
        <= {wrong, "racknode"}
    )


@pytest.mark.parametrize(("part", "due"), [("compute_die", 1), ("compute_unit", 0)])
def test_a_dies_cache_given_as_the_chips_is_an_alarm_and_a_units_is_a_restatement(part, due):
    text = f"K9 | count of={part} | 8\nK9 | cache_capacity of=l2 | 4 MB\n"
    text += f"K9 | cache_capacity of=l2 per={part} | 4 MB"
    assert len(alarms(run(text))) == due


@pytest.mark.parametrize(
    ("clock", "width", "bandwidth", "due"),
    [(3201, 6144, 9833, 1), (3201, 6144, 4917, 0), (1300, 8192, 5325, 0), (2625, 384, 1008, 0)],
)
def test_a_memory_clock_that_is_doubled_twice(clock, width, bandwidth, due):
    text = f"K9 | clock of=memory | {clock} MHz\nK9 | memory_bus_width | {width} bit\n"
    assert len(alarms(run(f"{text}K9 | memory_bandwidth | {bandwidth} GB/s"))) == due


def size_table(*rows):
    header = "| Size | GPUs | Total GPU memory (GB) |\n|---|---|---|\n"
    return "# Machines\n\n" + header + "".join(f"| {n} | {c} | {total} |\n" for n, c, total in rows)


@pytest.mark.parametrize(
    ("rows", "wrong"),
    [
        ([("ZN16", 1, 48), ("ZN32", 2, 96), ("ZN64", 4, 48)], ["48 GB"]),
        ([("ZN16", 1, 48), ("ZN32", 2, 96), ("ZN64", 4, 760)], ["760 GB"]),
        ([("ZN16", 1, 48), ("ZN32", 2, 96), ("ZN64", 4, 192)], []),
        ([("ZN16", 1, 16), ("ZN32", 2, 48), ("ZN64", 4, 320)], []),
        ([("ZN16", 8, 320), ("ZN32", 8, 320), ("ZN64", 8, 640)], []),
    ],
)
def test_the_sizes_of_an_instance_type_agree_on_a_chip_that_is_not_named(rows, wrong, tmp_path):
    (tmp_path / "sizes.md").write_text(size_table(*rows))
    assert [cited(alarm)[0] for alarm in alarms(run(read(tmp_path / "sizes.md")))] == wrong


def test_a_total_over_some_of_the_nodes_is_a_note():
    text = "Rack | count of=node | 24 | prose\nRack node | memory_capacity | 640 GB\n"
    text += "Rack | memory_capacity | {} GB"
    assert [len(alarms(run(text.format(total)))) for total in (8320, 15900)] == [0, 1]


def test_a_sentence_may_round_a_count():
    text = "K9 | count of=compute_unit | 132\nK9 | count of=shader_core per=compute_unit | 128\n"
    text += "K9 | count of=shader_core | {} | prose"
    assert [len(alarms(run(text.format(cores)))) for cores in (16000, 17000, 15000, 16986)] == [0, 0, 1, 1]


@pytest.mark.parametrize(("neighbour", "due"), [(180, 1), (200, 0)])
def test_another_chips_unit_faults_a_board_only_if_it_fits_its_neighbour(neighbour, due):
    text = "K9 | cache_capacity of=sram per=compute_unit | 1.5 MB\n"
    for board, cache in (("B1", neighbour), ("B2", 210)):
        text += f"\n{board} | count of=compute_unit | 120\n{board} | cache_capacity of=sram | {cache} MB"
    assert len(alarms(run(text))) == due


@pytest.mark.parametrize(("cache", "due"), [(210, 1), (360, 0), (90, 0)])
def test_a_board_that_misses_another_chips_unit_by_a_power_of_two_has_other_units(cache, due):
    text = "K9 | cache_capacity of=sram per=compute_unit | 1.5 MB\n"
    for board, size in (("B1", 180), ("B2", cache)):
        text += f"\n{board} | count of=compute_unit | 120\n{board} | cache_capacity of=sram | {size} MB"
    assert len(alarms(run(text))) == due


@pytest.mark.parametrize(("rate", "due"), [(1050, 1), (3796, 0), (237.2, 0)])
def test_a_rate_that_misses_by_four_or_more_times_counts_another_units_operations(rate, due):
    text = f"K9 | compute format=fp16 sparsity=dense | {rate} TFLOPS\nK9 | count of=compute_unit | 132\n"
    text += "K9 | clock of=boost | 1.755 GHz\nK9 | ops_per_clock format=fp16 per=compute_unit | 4096"
    assert len(alarms(run(text))) == due


@pytest.mark.parametrize(("second", "due"), [("384 GB", 1), ("768 GB", 0)])
def test_a_paragraph_with_several_kinds_of_node_faults_no_total(second, due):
    lines = f"Rack node | memory_capacity | 384 GB | prose\nBox0 | memory_capacity | {second} | prose"
    read = sheet("Rack | count of=node | 500 | prose\nRack | memory_capacity | 205 TB | prose\n" + lines)
    joined = (
        c.model_copy(update={"evidence": c.evidence.model_copy(update={"block": 0})}) for c in read.claims
    )
    assert len(alarms(run(read.model_copy(update={"claims": tuple(joined)})))) == due
