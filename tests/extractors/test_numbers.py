import random

import pytest
from reading import VOCABULARY, claims, extraction, reasons

from specproof.extractors.figures.numbers import find_numbers
from specproof.extractors.lexicon import lexicon_of


def only_claim(label, cell):
    (claim,) = extraction(f"# Kite K2\n\n| Item | Value |\n|-|-|\n| {label} | {cell} |").claims
    return claim


@pytest.mark.parametrize(
    ("label", "cell", "text"),
    [
        ("FP8", "1,979 teraFLOPS", "1,979 TFLOPS"),
        ("FP8", "1\u2009979 TFLOP/s", "1,979 TFLOPS"),
        ("FP8", "1 979 TFLOPs", "1,979 TFLOPS"),
        ("FP8", "4.6 PF", "4.6 PFLOPS"),
        ("FP8", "1.97e14 FLOPs/s", "197 TFLOPS"),
        ("FP8", "2 × 10^15 FLOPS", "2 PFLOPS"),
        ("Compute", "40.3 peak PFLOPS", "40.3 PFLOPS"),
        ("INT8", "400+ TOPS", "over 400 TOPS"),
        ("INT8", "120 trillion operations per second", "120 TOPS"),
        ("Memory bandwidth", "4,6 TB/s", "4.6 TB/s"),
        ("Memory bandwidth", "1075.2 GB/S", "1,075.2 GB/s"),
        ("Memory bandwidth", "2765 GBps", "2,765 GB/s"),
        ("Memory bandwidth", "3.6 terabytes per second", "3.6 TB/s"),
        ("Memory bandwidth", "2.9 tb/sec", "2.9 TB/s"),
        ("Network", "800Gbps", "800 Gb/s"),
        ("Network", "800G", "800 Gb/s"),
        ("Memory", "Up to 96GiB", "96 GiB"),
        ("TDP", "350-400W", "350–400 W"),
        ("TDP", "between 300 and 350 watts", "300–350 W"),
        ("TDP", "~1.2 kW", "~1.2 kW"),
        ("Transistors", "208B", "208 billion"),
        ("Memory bus", "5,120-bit", "5,120 bit"),
        ("Compute dies", "Eight", "8"),
    ],
)
def test_figures_as_people_write_them(label, cell, text):
    assert only_claim(label, cell).text == text


def test_e_notation_keeps_its_precision():
    interval = only_claim("FP8", "2.00e14 FLOPS").interval
    assert interval.high - interval.low == 10**12


def test_the_document_settles_what_a_point_means():
    sheet = "# Kite K2\n\n- Memory bandwidth: 4,6 TB/s\n- FP8: 1.850 TFLOPS\n- Clock: 2,15 GHz"
    assert "Kite K2: compute fp8 = 1,850 TFLOPS" in claims(sheet)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("- Memory bandwidth: 4,6 TB/s\n- FP8: 1.85.0 TFLOPS", "ambiguous separators"),
        ("- Network: 400 gb/s\n- TDP: 300 W", "its letter case does not tell bits from bytes"),
        ("Memory: 432 GB HBM423.3 TB/s", "run together with the word before it"),
    ],
)
def test_an_ambiguous_form_is_unplaced(lines, reason):
    assert list(reasons(f"# Kite K2\n\n{lines}").values()) == [reason]


def test_a_figure_may_open_a_line_of_its_cell():
    assert claims("# Kite K2\n\n| Item | Value |\n|-|-|\n| Network | Ethernet<br>800 Gb/s |") == {
        "Kite K2: scale_out_bandwidth = 800 Gb/s"
    }


PIECES = [
    *"0123456789,.,.  -–x×/|()^e+~%\n",
    "GB",
    "TB/s",
    "PF",
    "W",
    "eight",
    "GPUs",
    "FP8",
    "Kite K2",
    " per ",
    " to ",
    "10^",
    "HBM",
    "٣",
    "²",
]


def test_fuzzed_numbers_lie_in_order_within_their_text():
    rng, lexicon = random.Random(1), lexicon_of(VOCABULARY)
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randrange(24)))
        numbers = find_numbers(text, lexicon, rng.choice(["point", "comma", "mixed"]))
        edges = [edge for number in numbers for edge in (number.start, number.end)]
        assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges), text


def test_fuzzed_documents_quote_every_figure():
    rng = random.Random(2)

    def noise():
        return "".join(rng.choices(PIECES, k=rng.randrange(14))).replace("|", "/").replace("\n", " ")

    for _ in range(400):
        rows = "\n".join(
            f"| {rng.choice(['Memory', 'GPUs', 'FP8 (TFLOPS)', noise()])} | {noise()} | {noise()} |"
            for _ in range(3)
        )
        found = extraction(f"# Kite K2\n\nIt has {noise()}.\n\n| | Kite K2 | {noise()} |\n|-|-|-|\n{rows}")
        for figure in (*found.claims, *found.unplaced):
            start, end = figure.evidence.highlight
            assert any(character.isalnum() for character in figure.evidence.quote[start:end]), rows
