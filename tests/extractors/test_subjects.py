"""Which of the names around a figure it belongs to, and what a table's cells are called."""

import pytest
from reading import claims, extraction, reasons, sure, table


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Kite K2 has twice the VRAM (48 GB).", "Kite K2: memory_capacity = 48 GB"),
        ("Oakmere gives KT300 96 GB of HBM.", "KT300: memory_capacity = 96 GB"),
        (
            "# Cards\n\n## KT300\n\n## KT400\n\n### Memory\n\nCapacity: 96 GB",
            "KT400: memory_capacity = 96 GB",
        ),
        ("The full KT300 die has 144 SMs.", "KT300: count compute_unit = 144"),
        ("# Kite K2\n\nIt is a single-die card with 96 GB of HBM.", "Kite K2: memory_capacity = 96 GB"),
        ("The Kite K2 has 1.97e14 bf16 FLOPs/s.", "Kite K2: compute bf16 = 197 TFLOPS"),
        ("Groq's LPU has 230 MB of SRAM.", "Groq LPU: cache_capacity sram = 230 MB"),
        ("# KT300\n\n- Lark G6 GPU\n- 32 GB of memory", "KT300: memory_capacity = 32 GB"),
        (
            "# Cards\n\n- Kite K2\n  - 32 GB of HBM\n- Kite K3\n  - 64 GB of HBM",
            "Kite K3: memory_capacity = 64 GB",
        ),
        ("# Kite K2\n\nThe Kite K3 is newer. It has 64 GB of HBM.", "Kite K3: memory_capacity = 64 GB"),
    ],
)
def test_a_figure_goes_to_the_name_that_its_words_mean(text, expected):
    assert expected in claims(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Kite K2 GPU has 5.3 GB/s of memory bandwidth.", "Kite K2: memory_bandwidth = 5.3 GB/s"),
        ("The Kite K2 is also rated at 40 TFLOPS of FP64.", "Kite K2: compute fp64 = 40 TFLOPS"),
        ("Its sibling, the Kite K3, keeps 96 GB of HBM.", "Kite K3: memory_capacity = 96 GB"),
        ("The K3 replaces the Kite K2, which offers 96 GB of HBM.", "Kite K2: memory_capacity = 96 GB"),
        ("The Kite K3 raises the capacity to 141 GB.", "Kite K3: memory_capacity = 141 GB"),
    ],
)
def test_what_a_sentence_plainly_says_of_its_subject_is_sure_even_if_wrong(text, expected):
    assert sure(text) == {expected}


def test_a_clause_with_an_unknown_subject_gives_nothing_to_the_name_before_it():
    found = claims("The KT300 has 432 GB of HBM, while Lorimer has 288 GB of HBM.")
    assert "KT300: memory_capacity = 432 GB" in found
    assert "KT300: memory_capacity = 288 GB" not in found


def test_the_bandwidth_of_a_few_megabytes_is_not_surely_the_memorys():
    assert not any(
        "bandwidth" in each for each in sure("The Kite K2 has a 2.5 MB buffer memory with 1.4 TB/s.")
    )


def test_a_size_in_the_name_of_several_chips_is_their_memory():
    text = "This block of the cluster has Kite K2 96GB GPUs, in water-cooled nodes with 128 cores."
    assert "Kite K2: memory_capacity = 96 GB" in claims(text)
    assert "Kite K2: count core = 128" not in claims(text)


def test_a_long_header_that_is_all_one_name_leaves_no_doubt():
    text = table("Item | Radeon RX 9990 XT | Radeon RX 9980 XT", "TDP | 300 W | 250 W", title="Cards")
    assert "Radeon RX 9990 XT: power = 300 W" in sure(text)


def test_a_page_with_a_title_and_no_body_is_read():
    page = "<title>Kite K2</title><p>The Kite K2 has 96 GB of HBM."
    assert claims(page, "page.html") == {"Kite K2: memory_capacity = 96 GB"}


def test_one_of_our_two_accelerators_holds_none():
    assert not sure("The Kite K2 is the older of our two accelerators.")


def test_a_rate_in_brackets_shares_the_unit_and_may_be_the_sparse_one():
    text = table("Item | Kite K2", "FP16 | 312 (624) TFLOPS")
    assert sure(text) == {"Kite K2: compute fp16 = 312 TFLOPS"}
    found = extraction(text)
    assert [each.reason for each in (*found.claims, *found.unplaced) if each.value == "624"] == [
        "it may be dense or sparse"
    ]


def test_a_column_without_a_unit_is_listed_and_not_guessed():
    text = table("GPU | VRAM | TDP", "Kite K2 | 11 | 250", "Kite K3 | 24 | 300", title="Cards")
    assert claims(text) == set()
    assert reasons(text) == dict.fromkeys(("11", "250", "24", "300"), "no unit is printed")


def test_a_makers_column_qualifies_no_figure():
    text = table(
        "Company | Chip | Peak INT8", "Many Threads | KT300 | 200 TOPS", "Open Matrix | KT400 | 400 TOPS"
    )
    assert claims(text) == {"KT300: compute int8 = 200 TOPS", "KT400: compute int8 = 400 TOPS"}


def test_a_record_in_a_header_is_no_product():
    text = table("Board | Oakmere Inc Model: 0F8 Version: B", "TDP | 300 W", "HBM | 96 GB")
    assert {claim.subject for claim in extraction(text).claims} == {"Kite K2"}


def test_a_bare_model_number_takes_its_familys_name():
    text = table("Family | Model | TDP", "Kite | 310 | 150 W", "Kite | 320 | 300 W", title="Cards")
    assert claims(text) == {"Kite 310: power = 150 W", "Kite 320: power = 300 W"}


def test_headers_as_a_program_writes_them():
    text = "name,tdp_watts,TFLOPS32,MemoryGB\nKite K2,250,11.3,16\nKite K3,300,19.5,24"
    assert claims(text, "cards.csv") >= {
        "Kite K2: power = 250 W",
        "Kite K2: compute fp32 = 11.3 TFLOPS",
        "Kite K2: memory_capacity = 16 GB",
    }


def test_limits_run_across_however_few_the_rows():
    text = table(
        "Parameter | Min | Typ | Max | Unit", "Supply | 3.1 | 3.3 | 3.5 | V", "Power | - | 2.5 | 8 | W"
    )
    assert claims(text) == {"Kite K2: typical_power = 2.5 W", "Kite K2: power = 8 W"}


def test_what_a_card_drew_is_a_measurement():
    found = extraction("The Kite K2 drew 172 W on average, against 124 W for the Kite K3.").claims
    assert [claim.stance for claim in found] == ["measured", "measured"]
