"""Clusters, their kinds of node, and instances: whose figure is whose."""

import pytest
from reading import claims, reasons, sure, table

SITE = "# Otter\n\nOtter is the university's cluster.\n\n"


def accelerators(text):
    return {line for line in claims(text) if "count accelerator" in line}


def test_a_name_that_has_nodes_is_a_site():
    text = "# Hardware\n\nMarmot has 42 GPU nodes, each with:\n\n- 4 × Kite K2 GPUs\n- 512 GB of RAM"
    assert claims(text) == {
        "Marmot: count node = 42",
        "Marmot node: count accelerator = 4",
        "Marmot node: memory_capacity host = 512 GB",
    }


def test_nodes_with_different_chips_are_different_products():
    text = SITE + "- 12 nodes with 4x Kite K2 GPUs\n- 6 nodes with 8x Lark L30 GPUs"
    assert accelerators(text) == {
        "Otter Kite K2 node: count accelerator = 4",
        "Otter Lark L30 node: count accelerator = 8",
    }


def test_a_line_may_open_with_its_nodes_name():
    text = "Phase 2 (2024): 12 nodes with 4x Kite K2 GPUs, in the old hall."
    assert accelerators(text) == {"Phase 2: count accelerator = 4"}
    assert "several products could be meant" in str(reasons(SITE + text))


def test_columns_may_be_kinds_of_node():
    text = table(
        "Item | Small node | Large node",
        "Accelerators | 4x Kite K2 | 8x Kite K3",
        "Main memory | 512 GB | 2 TB",
        title="Otter hardware",
    )
    assert accelerators(text) == {"Small node: count accelerator = 4", "Large node: count accelerator = 8"}


@pytest.mark.parametrize(
    "text",
    [
        "Each node has 8 Kite K2 GPUs and a total of 320 GB of GPU memory.",
        "## GPU nodes\n\nEach has:\n\n- 8 Kite K2 GPUs\n- 320 GB of total GPU memory",
    ],
)
def test_a_total_within_each_node_is_the_nodes(text):
    assert "Otter node: memory_capacity = 320 GB" in claims(SITE + text)


def test_a_row_that_adds_up_its_nodes_gives_no_nodes_count():
    text = table("Type | Nodes | GPUs", "ot-k2 | 50 | 200", "ot-k3 | 10 | 4", title="Otter")
    assert accelerators(text) == {"ot-k3: count accelerator = 4"}
    assert reasons(text)["200"] == "it may be the total of several nodes"


def test_each_gpu_of_a_site_is_the_chip_that_its_nodes_hold():
    text = (
        SITE + "## Nodes\n\nEach node has four Kite K2 GPUs.\n\n## Rates\n\nEach GPU has 104 compute units."
    )
    assert "Kite K2: count compute_unit = 104" in claims(text)


def test_each_gpu_of_an_instance_is_the_chip_that_it_uses():
    text = (
        "## R7 instances\n\nR7 instances use Kite K2 GPUs.\n\n### Features\n\nEach GPU has 48 GB of memory."
    )
    assert claims(text) == {"Kite K2: memory_capacity = 48 GB"}


def test_a_size_beside_a_chip_in_a_machines_row_is_the_chips():
    text = table("Node | GPUs per node | GPU", "ot01 | 4 | Kite K2 (32 GB)", "ot02 | 2 | Kite K3 (16 GB)")
    assert claims(text) >= {"Kite K2: memory_capacity = 32 GB", "Kite K3: memory_capacity = 16 GB"}


def test_a_size_within_a_counted_name_is_the_chips_whatever_follows():
    assert "Kite K2: memory_capacity = 80 GB" in claims(
        "# Roost R8\n\nIt has 8x Kite K2 80GB GPUs per system."
    )


def test_the_memory_of_a_machine_with_one_accelerator_is_not_in_doubt():
    text = table(
        "Instance | GPU model | GPUs | GPU memory | vCPUs",
        "r7.small | Kite K2 | 1 | 16 GB | 8",
        "r7.large | Kite K2 | 4 | 4 × 16 GB | 80",
        title="Sizes",
    )
    assert "16 GB" not in reasons(text)


def test_rows_of_machines_that_go_by_their_chip_are_its_nodes():
    text = table("GPU | GPUs per node | RAM", "Kite K2 | 4 | 256 GB", "Kite K3 | 8 | 512 GB", title="Nodes")
    assert accelerators(text) == {
        "Kite K2 node: count accelerator = 4",
        "Kite K3 node: count accelerator = 8",
    }


def test_one_counted_row_does_not_make_a_table_one_of_machines():
    rows = [f"Kite K{n} | {n}0 GB | {n}00 GB/s" for n in range(2, 6)]
    text = table("GPU | Memory | Bandwidth", *rows, "2x Kite K9 | 180 GB | 1,800 GB/s", title="Cards")
    assert "Kite K2: memory_bandwidth = 200 GB/s" in sure(text)


def test_a_rate_after_several_chips_is_not_surely_one_chips():
    assert not any("compute" in line for line in sure("We run 64 Kite K2 GPUs delivering 32 PFLOPS of FP8."))


def test_the_power_of_a_machines_gpu_is_the_chips():
    text = table("Item | Value", "GPU | 8x Kite K2", "GPU max power | 700 W", title="Roost R8")
    assert "Kite K2: power = 700 W" in claims(text)


def test_a_card_keeps_its_sheets_figures_from_its_chips():
    text = table(
        "Item | Value", "AI processor | 2 x Kite K2", "Memory | 48 GB", title="Roost R8 Accelerator Card"
    )
    assert "Roost R8: memory_capacity = 48 GB" in claims(text)


def test_a_servers_order_code_is_one_name():
    assert claims("# RST-821GE\n\n- 8 Kite K2 GPUs") == {"RST-821GE: count accelerator = 8"}
