"""A figure is read whole, or it has a fault. It is never read by a part."""

import re
import unicodedata
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import VOCABULARY

from specproof.extractors.figures.numbers import decimal_style, find_numbers
from specproof.extractors.figures.numerals import PARTING_SIGNS, with_plain_signs
from specproof.extractors.lexicon import lexicon_of
from specproof.extractors.readers.marks import make_text

LEXICON = lexicon_of(VOCABULARY)


def numbers(raw, *others, declared=None):
    text = make_text(raw).text
    return find_numbers(text, LEXICON, decimal_style([text, *others], declared))


def told(number):
    value = "–".join(filter(None, (number.low, number.value))) + (f"e{number.power}" if number.power else "")
    return " ".join(filter(None, (number.hedge, value, number.unit))) + "?" * bool(number.unsure)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (".6 TB/s", "0.6 TB/s"),
        ("up to .6 TB/s", "0.6 TB/s"),
        (",6 TB/s", "0.6 TB/s"),
        ("3·2 TB/s", "3.2 TB/s"),
        ("6E-01", "0.6"),
        ("6.0e−1 TB/s", "0.60 TB/s"),
        ("6 × 10⁻¹ TB/s", "0.6 TB/s"),
        ("1.25E+15FLOPS", "1.25e15 FLOPS"),
        ("1,250 × 10¹⁵ FLOPS", "1.250e15 FLOPS"),
        ("1.25·10^15 FLOPS", "1.25e15 FLOPS"),
        ("10¹⁵ FLOPS", "1e15 FLOPS"),
        ("2^30 bytes", "1073741824 B"),
        ("1.5 million TFLOPS", "1.5e6 TFLOPS"),
        ("2K TFLOPS", "approximate 2000 TFLOPS"),
        ("800亿", "approximate 80000000000"),
        ("80 Mrd.", "80 billion"),
        ("700 ± 25 W", "700 W"),
        ("(700 ± 25) W", "700 W"),
        ("700 W +/- 5%", "700 W"),
        ("700 W (±25 W)", "700 W"),
        ("700 +25/-10 W", "700 W"),
        ("350−400 W", "350–400 W"),
        ("350W-400W", "350–400 W"),
        ("350〜400 W", "350–400 W"),
        ("350..400 W", "350–400 W"),
        ("3.2 TB s⁻¹", "3.2 TB/s"),
        ("3.2 TB·s-1", "3.2 TB/s"),
        ("3.2 TB∕s", "3.2 TB/s"),
        ("3.2 TB/秒", "3.2 TB/s"),
        ("3.2 terabytes a second", "3.2 TB/s"),
        ("3200 (1)", "3200"),
        ("3.2 TB/s (1)(2)", "3.2 TB/s"),
        ("1½ TB", "1.5 TB"),
        ("1_200 W", "1200 W"),
        ("1'200.5 W", "1200.5 W"),
        ("TDP 1 200 W", "1200 W"),
        ("٧٠٠ W", "700 W"),
        ("max.700 W", "700 W"),
        (">=700 W", "at_least 700 W"),
        ("∼700 W", "approximate 700 W"),
        ("twenty four", "24"),
        ("-50 W", "50 W?"),
        ("700 plus or minus 25 W", "700 W"),
        ("700 +25 −10 W", "700 W"),
        ("700 -10/+25 W", "700 W"),
        ("700 \uf0b1 25 W", "700 W"),
        ("350\xad400 W", "350–400 W"),
        ("350 W to 1 kW", "0.350–1 kW"),
        ("3.2 TB s^{-1}", "3.2 TB/s"),
        ("3.2 TB s −1", "3.2 TB/s"),
        ("3.2 X 10 ^ 3 GB/s", "3.2e3 GB/s"),
        ("3.2 × 10 ³ GB/s", "3.2e3 GB/s"),
        (r"1.25 \times 10^{15} FLOPS", "1.25e15 FLOPS"),
    ],
)
def test_a_figure_is_read_whole(written, meant):
    (number,) = numbers(written)
    assert (told(number), number.fault) == (meant, None)


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("4\ufffd8 TB/s", "unknown sign stands between"),
        ("3'2 TB/s", "unknown sign stands between"),
        ("8·144 GB", "unknown sign stands between"),
        ("\ufffd8 TB/s", "unknown sign touches"),
        ("3⋅2 TB/s", "unknown sign stands between"),
        ("350\ue088400 W", "unknown sign stands between"),
        ("¹/2 TB", "a fraction"),
        ("700 W/m²", "part of another"),
        ("√2 GHz", "unknown sign touches"),
        ("1 1/2 TB", "a fraction"),
        ("1⅓ TB", "a fraction"),
        ("±25 W", "a tolerance"),
        ("−25 W", "negative"),
        ("3 .2 TB/s", "torn apart"),
        ("1, 024 GB", "torn apart"),
        ("1.25 x 1015 FLOPS", "torn apart"),
        ("TDP700W", "run together"),
        ("etc.6 TB/s", "run together"),
        ("20 TB/day", "part of another"),
        ("2 TOPS W⁻¹", "part of another"),
        ("two hundred and eighty GB", "several words"),
    ],
)
def test_or_it_has_a_fault(written, fault):
    (number,) = [number for number in numbers(written) if number.unit]
    assert fault in number.fault


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("40/80 GB", ["40", "80 GB"]),
        ("4 (8)", ["4", "8"]),
        ("QX 3 128 GB", ["3", "128 GB"]),
        ("2026-03-01", []),
        ("PCIe 5.0 - 128 GB/s", ["5.0", "128 GB/s"]),
        ("50 MB - 96 GB", ["50 MB", "96 GB"]),
        ("8, 16 GB", ["8", "16 GB"]),
        ("96+32 GB", ["96", "32 GB?"]),
        ("900-1.2 TB/s", ["900", "1.2 TB/s?"]),
        ("3. 2 TB/s", ["3", "2 TB/s?"]),
        ("TDP: 1, 200 W", ["1", "200 W?"]),
        ("8·80 GB = 640 GB", ["8", "80 GB", "640 GB"]),
    ],
)
def test_neighbours_stay_apart(written, meant):
    assert list(map(told, numbers(written))) == meant


@pytest.mark.parametrize(
    ("written", "others", "declared", "meant"),
    [
        ("1.200 W", ["3,2 TB/s"], None, "1200 W"),
        ("1.200 W", [], ",", "1200 W"),
        ("1.200 W", ["Die Karte ist schnell und sparsam."], None, "1200 W"),
        ("2,765 TB/s", [], ",", "2.765 TB/s"),
        ("2.765 TB/s", [], None, "2.765 TB/s"),
        ("1,200 W", [], None, "1200 W"),
        ("2,765 TB/s", [], None, "2765 TB/s?"),
        ("1,400 TB/s", ["It is the fastest rack."], None, "1400 TB/s"),
        ("2.765 GB/s", ["3.2 TB/s"], ",", "2.765 GB/s"),
        ("1.200 W", [], None, "1200 W?"),
        ("1.200 W", ["3.2 TB/s"], None, "1200 W?"),
        ("12,000 GB/s", [], ",", "12000 GB/s?"),
        ("1.850 TFLOPS", [], None, "1.850 TFLOPS?"),
        ("1,850 TFLOPS", ["3,2 TB/s", "2.1 GHz"], None, "1850 TFLOPS?"),
    ],
)
def test_a_separator_is_settled_by_the_document_or_is_unsure(written, others, declared, meant):
    assert list(map(told, numbers(written, *others, declared=declared))) == [meant]


def test_a_lent_unit_settles_a_separator_too():
    (number,) = numbers("2,765", declared=",")
    assert (told(number), told(number.in_unit("TB/s"))) == ("2.765?", "2.765 TB/s")


def test_no_sign_between_digits_is_dropped_unexplained():
    signs = [chr(code) for code in range(0x21, 0x10000) if unicodedata.category(chr(code))[0] in "PS"]
    for sign in signs:
        found = find_numbers(f"13{sign}2 TB/s", LEXICON, "point")
        if with_plain_signs(sign) not in PARTING_SIGNS:
            assert all(n.fault or n.value in ("13.2", "13") for n in found), sign
            assert not any(n.value == "13" and n.unit and not n.fault for n in found), sign


PIECES = [*"0123456789" * 3, *".,·'_ \u202f-−–±+/×^()%<>~½\ufffd", " W", " TB/s", "E-", "e", " ± ", "10^"]


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_no_character_next_to_a_number_is_dropped_unexplained(text):
    """Beside a figure without a fault stands nothing that could have been a part of it."""
    for number in find_numbers(text, LEXICON, "point"):
        if number.fault or number.times:
            continue
        before, after = text[: number.start], text[number.end :]
        assert not re.search(r"(?:[0-9±^\ufffd]|(?:\A|\s)[.·]|[0-9][.,·'])\Z", before) or re.search(
            r"(?:\.\.|[%)½×Ws][0-9.,·']*)\Z", before
        ), text
        if not number.unit and text[number.end - 1].isdigit():
            assert not re.match(r"[0-9^\ufffd½]|[.,·'][0-9]", after), text


NOTATIONS = [
    lambda value: f"{value:f}",
    lambda value: f"{value:,f}",
    lambda value: f"{value:,f}".replace(",", "\u202f"),
    lambda value: f"{value:,f}".replace(",", "’"),
    lambda value: f"{value:,f}".translate(str.maketrans(",.", ".,")),
    lambda value: f"{value:f}".replace(".", "·"),
    lambda value: f"{value:f}".removeprefix("0"),
    lambda value: f"{value:E}",
    lambda value: f"{value:E}".replace("E", " × 10^").replace("+", ""),
    lambda value: f"{value:f} ± 0.5",
]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.decimals("0.01", "9999999", places=2).map(Decimal.normalize),
    st.sampled_from(NOTATIONS),
    st.sampled_from(["{} GB/s", "({}GB/s)", "It moves {} GB/s.", "HBM: {} GB s⁻¹*", "8 × {} GB/s"]),
)
def test_any_notation_gives_its_value_or_says_that_it_may_not(value, notation, sentence):
    (number,) = [number for number in numbers(sentence.format(notation(value))) if number.unit]
    assert number.unit == "GB/s"
    assert Decimal(number.value).scaleb(number.power) == value or number.unsure or number.fault
