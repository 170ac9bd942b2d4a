import pytest
from reading import claims, extraction, reasons

KNOWN = "# Notes\n\nThe Kite K2 GPU and the Lark L5 GPU are out.\n\n## Details\n\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Kite K2 has 96 GB of HBM at 3 TB/s.",
            {"Kite K2: memory_capacity = 96 GB", "Kite K2: memory_bandwidth = 3 TB/s"},
        ),
        ("Lark L5 is new. It draws 700 W.", {"Lark L5: power = 700 W"}),
        (
            "Kite K2 has 96 GB of HBM, while Lark L5 offers 144 GB.",
            {"Kite K2: memory_capacity = 96 GB", "Lark L5: memory_capacity = 144 GB"},
        ),
        (
            "Memory grew: 96 GB on Kite K2, 144 GB on Lark L5.",
            {"Kite K2: memory_capacity = 96 GB", "Lark L5: memory_capacity = 144 GB"},
        ),
        (
            "Kite K2 and Lark L5 have 96 and 144 GB of HBM respectively.",
            {"Kite K2: memory_capacity = 96 GB", "Lark L5: memory_capacity = 144 GB"},
        ),
        (
            "Kite K2 offers 512 TOPS and 1024 TOPS of INT8 and INT4 respectively.",
            {"Kite K2: compute int8 = 512 TOPS", "Kite K2: compute int4 = 1,024 TOPS"},
        ),
        (
            "Kite K2 reaches 2 PFLOPS of FP8 against 3 PFLOPS for Lark L5.",
            {"Kite K2: compute fp8 = 2 PFLOPS", "Lark L5: compute fp8 = 3 PFLOPS"},
        ),
        (
            "Lark L5 has 144 GB of HBM, 1.5x the 96 GB of its predecessor.",
            {"Lark L5: memory_capacity = 144 GB"},
        ),
        (
            "Kite K2 lists 50 PFLOPS of FP4 inference; 35 training.",
            {"Kite K2: compute fp4 inference = 50 PFLOPS", "Kite K2: compute fp4 training = 35 PFLOPS"},
        ),
        (
            "Kite K2 is built from two dies, each with 104 compute units.",
            {"Kite K2: count compute_die = 2", "Kite K2: count compute_unit per compute_die = 104"},
        ),
        (
            "Kite K2 has 12 links, and every link carries 56 GB/s in each direction.",
            {"Kite K2: count link = 12", "Kite K2: scale_up_bandwidth unidirectional per link = 56 GB/s"},
        ),
        (
            "The Aviary rack holds 72 Kite K2 GPUs with 96 GB of HBM each.",
            {"Aviary rack: count accelerator = 72", "Kite K2: memory_capacity = 96 GB"},
        ),
        (
            "The Aviary A8 server has 8x 80GB GPUs.",
            {"Aviary A8: count accelerator = 8", "Aviary A8: memory_capacity per accelerator = 80 GB"},
        ),
        (
            "Kite K2 has 96 GB of HBM, so a node offers 384 GB of HBM.",
            {"Kite K2: memory_capacity = 96 GB", "Kite K2 node: memory_capacity = 384 GB"},
        ),
        ("Kite K2, the successor of Lark L5, has 96 GB of HBM.", {"Kite K2: memory_capacity = 96 GB"}),
        ("For dense deployments, Kite K2 delivers 900 TOPS of INT8.", {"Kite K2: compute int8 = 900 TOPS"}),
        (
            "If you need more, consider Lark L5, which has 144 GB of HBM.",
            {"Lark L5: memory_capacity = 144 GB"},
        ),
    ],
)
def test_whose_figure_it_is(text, expected):
    assert claims(KNOWN + text) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Suppose that the weights on Kite K2 occupy 350 GB of memory.", "hypothetical"),
        ("Lark L5 has another 48 GB of memory.", "a difference"),
        ("Kite K2 needs 64 GB of memory in its host.", "a requirement, not a specification"),
        ("Kite K2 is fast. Lark L5 is large. The memory holds 96 GB.", "several products could be meant"),
        ("In a rack, Kite K2 reaches 2.9 EFLOPS.", "too large for one chip, and no system is named"),
        ("Kite K2 has a Loomweave of 900 GB/s.", "no word says what it measures"),
    ],
)
def test_what_is_no_specification_is_unplaced(text, reason):
    assert claims(KNOWN + text) == set()
    assert list(reasons(KNOWN + text).values()) == [reason]


@pytest.mark.parametrize(
    "text",
    [
        "Kite K2 can split a model across two GPUs.",
        "Kite K2 uses PCIe Gen 5 links.",
        "Order code AB-K2-30W.",
        "```\nKite K2 has 96 GB of HBM\n```",
        "It is faster than Kite K2 40GB.",
    ],
)
def test_other_numbers_give_no_claim(text):
    assert claims(KNOWN + text) == set()


@pytest.mark.parametrize(
    ("words", "stance"),
    [
        ("offers", "asserted"),
        ("has an estimated", "estimated"),
        ("previously had", "old"),
        ("was wrongly given", "wrong"),
        ("sustained", "measured"),
    ],
)
def test_stance(words, stance):
    (claim,) = extraction(f"{KNOWN}Kite K2 {words} 3.2 TB/s of memory bandwidth.").claims
    assert claim.stance == stance


def test_a_footnote_qualifies_the_figure_that_it_marks():
    text = "# Kite K2\n\nIt offers 4 PFLOPS¹ of FP8 and 1 PFLOPS of BF16.\n\n¹ With sparsity."
    assert claims(text) == {"Kite K2: compute fp8 sparse = 4 PFLOPS", "Kite K2: compute bf16 = 1 PFLOPS"}


def test_a_sum_of_chips_is_the_systems():
    text = (
        "# Aviary A8\n\nIt holds eight Kite K2 GPUs. Each Kite K2 is new. Together they supply 768 GB of HBM."
    )
    assert "Aviary A8: memory_capacity = 768 GB" in claims(text)


@pytest.mark.parametrize(
    "text",
    [
        "Kite K2 packs its logic onto an 823 sqmm die.",
        "The management controller drives a screen from 64 MB of memory.",
        "Sizes are binary, so 1023 GiB equals 1098.4 GB.",
    ],
)
def test_sentences_about_other_things_give_no_claim(text):
    assert claims(f"# Kite K2\n\n{text}") == set()


def test_a_sentence_that_ends_on_a_figure_keeps_each_figures_words():
    text = "# Kite K2\n\nThe card gives 560 TFLOPS of FP8 and 280 TFLOPS of FP16 within a power of 185 W."
    assert claims(text) == {
        "Kite K2: compute fp8 = 560 TFLOPS",
        "Kite K2: compute fp16 = 280 TFLOPS",
        "Kite K2: power = 185 W",
    }


def test_our_measurement_is_of_the_documents_product():
    (claim,) = extraction("# Kite K2\n\nIn a copy loop we measured 2.9 TB/s of memory bandwidth.").claims
    assert (claim.subject, claim.stance) == ("Kite K2", "measured")
