import pytest
from reading import claims, extraction, reasons


def sheet(*rows, title="Kite K2", header="Item | Value"):
    rule = "|".join("-" * (header.count("|") + 1))
    return f"# {title}\n\n| {header} |\n|{rule}|\n" + "".join(f"| {row} |\n" for row in rows)


def facts(*rows, **fields):
    return {claim.removeprefix("Kite K2: ") for claim in claims(sheet(*rows, **fields))}


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (
            r"GPU memory \| Bandwidth | 96 GB \| 3 TB/s",
            {"memory_capacity = 96 GB", "memory_bandwidth = 3 TB/s"},
        ),
        (
            "FP16/BF16 matrix | 5.0 PFLOPS",
            {"compute matrix fp16 = 5.0 PFLOPS", "compute matrix bf16 = 5.0 PFLOPS"},
        ),
        (
            "FP8 dense/sparse | 9/18 PFLOPS",
            {"compute fp8 dense = 9 PFLOPS", "compute fp8 sparse = 18 PFLOPS"},
        ),
        ("FP16 / FP8 (TFLOPS) | 100 / 200", {"compute fp16 = 100 TFLOPS", "compute fp8 = 200 TFLOPS"}),
        (
            "FP64/FP64 Tensor Core | 40 TFLOPS",
            {"compute vector fp64 = 40 TFLOPS", "compute matrix fp64 = 40 TFLOPS"},
        ),
        ("Single precision (TF32) | 650 TFLOPS", {"compute tf32 = 650 TFLOPS"}),
        ("FP8 TFLOPS with FP16 accumulate | 660", {"compute fp8 = 660 TFLOPS"}),
        (
            "Performance | 750 TOPS, 188 TFLOPS (INT8, FP16)",
            {"compute int8 = 750 TOPS", "compute fp16 = 188 TFLOPS"},
        ),
        ("Base / boost clock (MHz) | 1100 / 1900", {"clock base = 1,100 MHz", "clock boost = 1,900 MHz"}),
        (
            "Interconnect | Scale-up: 900 GB/s<br>PCIe: 128 GB/s",
            {"scale_up_bandwidth = 900 GB/s", "host_bandwidth = 128 GB/s"},
        ),
        ("Scale-up links | 7 x 150 GB/s", {"count link = 7", "scale_up_bandwidth per link = 150 GB/s"}),
        ("Scale-up bandwidth per link | 76.8 Gb/s", {"scale_up_bandwidth per link = 76.8 Gb/s"}),
        (
            "Memory interface | 1024-bit x 8 stacks",
            {"memory_bus_width per memory_stack = 1,024 bit", "count memory_stack = 8"},
        ),
        ("Memory speed | 20 Gbps", {"pin_rate = 20 Gb/s"}),
        (
            "Max NICs / network bandwidth (Mbps) | 2 / 8000",
            {"count nic = 2", "scale_out_bandwidth = 8,000 Mb/s"},
        ),
        ("Shader cores per compute unit | 128", {"count shader_core per compute_unit = 128"}),
        ("Power | 600 W (typical 420 W)", {"power = 600 W", "typical_power = 420 W"}),
        ("L2 cache | 50 MB", {"cache_capacity l2 = 50 MB"}),
        ("CPU | 2.1 GHz, 105 MB cache", {"clock host = 2.1 GHz", "cache_capacity host = 105 MB"}),
        ("Memory | 512 GB DDR5 RDIMM", {"memory_capacity host = 512 GB"}),
    ],
)
def test_a_label_and_its_cell(row, expected):
    assert facts(row) == expected


@pytest.mark.parametrize(
    "row",
    [
        "Die size | 379 mm²",
        "Chip size | 814 mm2",
        "DMA bandwidth | 3.5 TB/s",
        "Idle power | 60 W",
        "Input | 50-60 Hz",
        "Decoders | 7 VDEC",
        "Total HBM chips | 30",
        "Launch | 2026",
    ],
)
def test_other_rows_give_no_claim(row):
    assert facts(row) == set()


def test_a_count_for_each_part_is_not_the_chips():
    assert facts("SMs/GPC | 16") == {"count compute_unit per cluster = 16"}


def test_both_orientations_agree():
    across = sheet(
        "Memory (GB) | 96 | 144", "TDP | 500 W | 700 W", header=" | Kite K2 | Kite K3", title="Cards"
    )
    down = sheet(
        "Kite K2 | 96 | 500 W", "Kite K3 | 144 | 700 W", header="Model | Memory (GB) | TDP", title="Cards"
    )
    last = sheet(
        "96 | 500 W | Kite K2", "144 | 700 W | Kite K3", header="Memory (GB) | TDP | Product", title="Cards"
    )
    assert claims(across) == claims(down) == claims(last)
    assert "Kite K3: power = 700 W" in claims(down)


def test_the_unmarked_sibling_of_a_sparse_figure_is_inferred_dense():
    found = extraction(
        sheet(r"FP16 Tensor Core | 312 TFLOPS \| 624 TFLOPS\*", "FP32 | 20 TFLOPS") + "\n\\* With sparsity."
    )
    assert [(c.value, c.qualifiers.get("sparsity"), c.inferred) for c in found.claims] == [
        ("312", "dense", ("sparsity",)),
        ("624", "sparse", ()),
        ("20", None, ()),
    ]


def test_the_unmarked_sibling_of_a_matrix_figure_is_vector():
    assert facts("FP64 | 34 TFLOPS", "FP64 Tensor Core | 67 TFLOPS") == {
        "compute vector fp64 = 34 TFLOPS",
        "compute matrix fp64 = 67 TFLOPS",
    }


def test_a_remark_qualifies_the_whole_table():
    assert claims(sheet("FP8 | 2 PFLOPS") + "\nAll figures above are dense.") == {
        "Kite K2: compute fp8 dense = 2 PFLOPS"
    }


def test_a_section_row_gives_the_unit_and_the_metric():
    assert facts("Peak compute (TFLOPS) | ", "BF16 | 900", "Scale-up | ", "Bandwidth | 800 GB/s") == {
        "compute bf16 = 900 TFLOPS",
        "scale_up_bandwidth = 800 GB/s",
    }


def test_a_run_of_formats_shares_the_first_labels_unit():
    assert "compute fp8 = 710 TFLOPS" in facts("BF16 TFLOPS | 355", "FP8 | 710")


def test_per_gpu_rows_belong_to_the_chip():
    rows = ("GPUs | 8x Kite K2", "Memory per GPU | 96 GB", "Total HBM | 768 GB")
    assert claims(sheet(*rows, title="Aviary A8 server")) == {
        "Aviary A8: count accelerator = 8",
        "Kite K2: memory_capacity = 96 GB",
        "Aviary A8: memory_capacity = 768 GB",
    }


def test_per_gpu_rows_keep_their_basis_where_no_chip_is_named():
    assert "Aviary A8: memory_capacity per accelerator = 96 GB" in claims(
        sheet("GPUs | 8", "Memory per GPU | 96 GB", title="Aviary A8")
    )


def test_a_counted_chips_figures_are_its_own():
    assert claims(sheet("GPU | 8 Kite K2 80GB 700W GPUs", title="Aviary A8 server")) == {
        "Aviary A8: count accelerator = 8",
        "Kite K2: memory_capacity = 80 GB",
        "Kite K2: power = 700 W",
    }


def test_a_machines_plain_memory_is_its_hosts():
    found = claims(
        sheet(
            "vm-8 | 96 | 900 | 8 | 640",
            header="Size | vCPUs | Memory (GB) | GPUs | GPU memory (GB)",
            title="Sizes",
        )
    )
    assert {"vm-8: memory_capacity host = 900 GB", "vm-8: memory_capacity = 640 GB"} <= found


def test_a_merged_cell_serves_each_product_but_only_one_sparsity():
    page = (
        "<h1>Cards</h1><table><tr><th></th><th>{}</th><th>{}</th></tr>"
        "<tr><td>FP64</td><td colspan=2>40 TFLOPS</td></tr></table>"
    )
    assert len(claims(page.format("Kite K2", "Kite K3"), "a.html")) == 2
    assert claims(page.replace("Cards", "Kite K2").format("Dense", "Sparse"), "a.html") == {
        "Kite K2: compute fp64 dense = 40 TFLOPS"
    }


def test_of_two_rows_that_count_one_part_the_plainer_noun_wins():
    assert facts("TPCs | 64", "SMs | 128") == {"count compute_unit = 128"}


def test_a_comparison_column_gives_no_claims():
    assert (
        len(claims(sheet("Memory | 96 GB | 144 GB | +48 GB", header=" | Kite K2 | Kite K3 | Difference")))
        == 2
    )


def test_host_requirements_are_unplaced():
    text = "# Kite K2\n\n## System requirements\n\n| Part | Needed |\n|-|-|\n| Memory | 64 GB |"
    assert reasons(text) == {"64 GB": "a requirement, not a specification"}


def test_rows_that_name_no_product_are_not_the_products():
    rows = ("Within the tray | 4", "Within the rack | 6")
    assert facts(*rows, header="Reach | Links used") == set()


def test_a_claim_carries_its_quote_and_its_line():
    (claim,) = extraction(sheet("Memory bandwidth | 3.2 TB/s")).claims
    evidence = claim.evidence
    assert (evidence.line, evidence.quote[slice(*evidence.highlight)]) == (5, "3.2 TB/s")
    assert evidence.quote.startswith("Memory bandwidth")


def test_a_table_of_host_processors_gives_no_claims():
    text = (
        "# Aviary A8\n\nThe Aviary A8 server has eight GPUs.\n\n"
        "## Processors\n\n| Model | Clock | TDP |\n|-|-|-|\n"
    )
    assert set(reasons(text + "| MX6952 | 2.1 GHz | 400 W |\n| MX6740 | 2.4 GHz | 300 W |").values()) == {
        "belongs to a host processor"
    }


def test_columns_without_a_header_are_not_one_products():
    assert (
        claims("<h1>Kite K2</h1><table><tr><td>TDP</td><td>300 W</td><td>350 W</td></tr></table>", "a.html")
        == set()
    )


def test_a_bracket_on_its_own_line_stays_with_its_figure():
    assert facts("Interconnect | Scale-up 112 GB/s<br>(bidirectional)<br>PCIe: 64 GB/s") == {
        "scale_up_bandwidth bidirectional = 112 GB/s",
        "host_bandwidth = 64 GB/s",
    }


def test_lanes_are_counted_for_each_link():
    assert facts("Lanes per link | 8") == {"count lane per link = 8"}


def test_a_format_column_may_follow_the_figure():
    assert facts("Peak compute | 900 TFLOPS | FP8", header="Item | Value | Format") == {
        "compute fp8 = 900 TFLOPS"
    }


def test_one_figure_under_a_label_for_dense_and_sparse_has_no_sparsity():
    assert facts(r"FP8 \| FP8 (sparsity) | 5.0 PF") == {"compute fp8 = 5.0 PFLOPS"}


def test_bare_variants_belong_to_their_sections_product():
    table = "\n\n| | SXM | PCIe |\n|-|-|-|\n| TDP | {} W | 350 W |\n\n"
    found = claims("# Cards\n\n## Kite K2" + table.format(500) + "## Lark L5" + table.format(700))
    assert {"Kite K2 SXM: power = 500 W", "Lark L5 SXM: power = 700 W"} <= found


def test_a_table_of_one_figure_a_row():
    table = """
        id,product,metric,per,value,unit,page
        a1,KT300,memory bandwidth,,6.5,TB/s,2
        a2,KT300,scale_up_bandwidth,link,50,GB/s,3
    """
    assert claims(table, "ours.csv") == {
        "KT300: memory_bandwidth = 6.5 TB/s",
        "KT300: scale_up_bandwidth per link = 50 GB/s",
    }


def test_headers_in_snake_case():
    table = "name,memory_gb,mem_bw_tbps,tdp_w\nKT300,190,6.0,950"
    assert claims(table, "ours.csv") == {
        "KT300: memory_capacity = 190 GB",
        "KT300: memory_bandwidth = 6.0 TB/s",
        "KT300: power = 950 W",
    }
    unsure = [claim for claim in extraction(table, "ours.csv").claims if not claim.is_sure]
    assert [(claim.text, claim.reason) for claim in unsure] == [
        ("6.0 TB/s", "its letter case does not tell bits from bytes")
    ]


def test_per_gpu_is_the_whole_of_a_chip_unless_it_restates_a_cards_total():
    assert "scale_up_bandwidth = 900 GB/s" in facts(
        "Interconnect | Scale-up: 900 GB/s per GPU<br>PCIe: 128 GB/s"
    )
    assert "cache_capacity sram per accelerator = 96 MB" in facts("SRAM | 192 MB (96 MB per ASIC)")


def test_a_preliminary_figure_is_still_asserted():
    (claim,) = extraction(sheet("TDP¹ | 700 W") + "\n¹ Preliminary figures.").claims
    assert claim.stance == "asserted"
