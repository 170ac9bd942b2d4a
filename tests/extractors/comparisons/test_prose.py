"""Each sentence is tried with its right result, which must hold, and with a wrong one."""

import pytest
from statements import SHEET, alarms, checks, extracted

STATED = [
    ("The Kite K9 carries 192 GB of HBM3E, {} the 128 GB of its predecessor.", "1.5x", "2.5x"),
    ("The Kite K9 moves 9.6 TB/s, which is {} the Kite K7's 4.0 TB/s.", "2.4 times", "3.4 times"),
    ("The Kite K9 has 256 GB of memory — {} the 128 GB found on the Kite K7.", "double", "triple"),
    ("The Kite K9 has 144 GB of memory, {} the 80 GB of the Kite K7.", "nearly twice", "more than twice"),
    ("With 288 GB, the Kite K9 offers {} more memory than the 192 GB Kite K7.", "50%", "75%"),
    ("The Kite K9 draws 560 W, {} less than the 700 W of the Kite K7.", "20 percent", "35 percent"),
    ("The Kite K9 draws 350 W, {} the 700 W of the Kite K7.", "half", "twice"),
    ("The Kite K9 draws 300 W, {} of the 900 W that the Kite K7 needs.", "a third", "a quarter"),
    ("The Kite K9 holds 192 GB, up {} from 128 GB.", "50%", "33%"),
    ("The Kite K9 holds 192 GB, up from 128 GB, a {} increase.", "50%", "150%"),
    ("Memory bandwidth rises from 4.0 TB/s to 6.0 TB/s, a gain of {}.", "50%", "65%"),
    ("Memory bandwidth rises {}, from 4.0 to 6.0 TB/s.", "50%", "65%"),
    ("Memory capacity {} from 96 GB to 192 GB.", "doubles", "triples"),
    ("Marlow has {} the memory to 192 GB from 96 GB.", "doubled", "quadrupled"),
    ("Memory bandwidth climbs {} to 6.0 TB/s, from 4.0 TB/s on the Kite K7.", "50%", "80%"),
    ("The Kite K9 has {} the memory bandwidth of the Kite K7 (9.6 TB/s vs. 4.0 TB/s).", "2.4x", "2.9x"),
    ("The Kite K9 offers 9.6 TB/s versus 4.0 TB/s for the Kite K7, a {} improvement.", "2.4×", "4.2×"),
    ("The Kite K9 offers 9.6 TB/s compared with the Kite K7's 4.0 TB/s ({}).", "2.4x", "4.2x"),
    ("The Kite K9's 9.6 TB/s exceeds the Kite K7's 8.0 TB/s by {}.", "20%", "32%"),
    ("The Kite K9's 9.6 TB/s beats the Kite K7's 4.0 TB/s by a factor of {}.", "2.4", "3.1"),
    ("The Kite K9 has 192 GB of HBM, {} more than the 128 GB of the Kite K7.", "64 GB", "96 GB"),
    ("The Kite K9 has 192 GB of HBM. That is {} the 128 GB of the Kite K7.", "1.5x", "1.9x"),
    ("The Kite K9 has 132 compute units, {} more than the 108 of the Kite K7.", "22%", "32%"),
    ("The Kite K9 packs 208 billion transistors, {} the 80 billion of the Kite K7.", "2.6x", "3.6x"),
    ("The Kite K9 has 288 GB, twice the 144 GB of the Kite K7 and {} the 96 GB of the Kite K5.", "3x", "5x"),
    ("The Kite K9 has 192 GB of HBM at 8 TB/s, {} the capacity of the Kite K7's 128 GB.", "1.5x", "2.1x"),
    ("The Kite K9 delivers {} the 900 TFLOPS of the Kite K7, at 2.7 PFLOPS.", "three times", "five times"),
    (
        "The Kite K9 reaches 2.7 PFLOPS of dense FP8, a {} jump over the Kite K7's 900 TFLOPS.",
        "3-fold",
        "5-fold",
    ),
    ("The Kite K7 topped out at 128 GB; the Kite K9 {} that to 256 GB.", "doubles", "triples"),
    ("The Kite K7 has 128 GB of HBM. The Kite K9 has 192 GB, {} more.", "50%", "70%"),
    ("The Kite K9 has 192 GB of HBM, while the Kite K7 has 128 GB, a {} gap.", "64 GB", "46 GB"),
    ("The Kite K9 has a TDP of {}, the same as the 700 W of the Kite K7.", "700 W", "750 W"),
    ("The Kite K9 runs at 2.1 GHz, {} higher than the 1.75 GHz boost clock of the Kite K7.", "20%", "35%"),
    ("- Memory: 128 GB → 192 GB ({})", "+50%", "+64%"),
    ("The Kite K9 has 192 GB of HBM3E ({} vs. 128 GB on the Kite K7).", "+50%", "+64%"),
    ("The Kite K9 links at 800 Gb/s, {} the 50 GB/s of the Kite K7.", "2x", "16x"),
    ("The Kite K9 has 192 GB of HBM, {} as much as the 64 GB in last year's model.", "3 times", "4 times"),
    (SHEET + "The Kite K9 has {} the memory bandwidth of the Kite K7.", "2.4x", "2.1x"),
    (SHEET + "The Kite K9 offers {} more memory than the K7.", "50%", "75%"),
    (SHEET + "The Kite K9 has 192 GB of HBM, {} that of the Kite K7.", "1.5x", "1.8x"),
    (SHEET + "The Kite K9 has {} the peak FP8 compute of the Kite K7.", "2x", "6x"),
    (SHEET + "Compared with the Kite K7, the Kite K9 has {} the memory bandwidth.", "2.4x", "2.1x"),
    (
        SHEET + "The Kite K9 has {} the memory capacity and 2.4x the memory bandwidth of the K7.",
        "1.5x",
        "1.8x",
    ),
]

NOT_ABOUT_THE_FIGURES = [
    "The Kite K9 draws 700 W, delivering 3x the performance of the 400 W Kite K7.",
    "The 192 GB Kite K9 is 3x faster than the 128 GB Kite K7.",
    "The 700 W Kite K9 is 30% more efficient than the 400 W Kite K7.",
    "At 2.1 GHz, the Kite K9 is 60% faster than the 1.8 GHz Kite K7.",
    "With 9.6 TB/s, the Kite K9 trains models 5x faster than the Kite K7 at 4.0 TB/s.",
    "The Kite K9 has 192 GB of HBM and twice the 50 MB L2 cache of the Kite K7.",
    "The Kite K9 has 192 GB of HBM, enough for twice the 70 GB that the model needs.",
    "Going from 128 GB to 192 GB gives a 3x gain in tokens per second.",
    "Going from 4.0 TB/s to 6.0 TB/s makes inference 20% faster.",
    "Bandwidth rises from 4.0 TB/s to 6.0 TB/s, for a 20% speedup on long prompts.",
    "The Kite K9 offers 2.6 PFLOPS against 2.0 PFLOPS for the Kite K7, or twice that with sparsity.",
    "The node has 1,536 GB of HBM across 8x Kite K9 with 192 GB each.",
    "The Kite K9 has 192 GB, and ships in the second half of the year, after the 128 GB Kite K7.",
    "The Kite K9 gives 80 TFLOPS in single precision and 30 TFLOPS in double precision.",
    "We measured 160 GB/s, 95% of the time, against a peak of 200 GB/s.",
    "The Kite K9 offers 9.6 TB/s versus 4.0 TB/s, at 30% lower cost.",
    "The Kite K9 offers 9.6 TB/s versus 4.0 TB/s for the Kite K7, at 20% more power.",
    "The Kite K9 offers 2.6 PFLOPS, 3x the performance per watt of the 2.0 PFLOPS Kite K7.",
    "The Kite K9 reaches 2.6 PFLOPS at the same 700 W as the Kite K7 with its 1.3 PFLOPS.",
    "The Kite K9 has 192 GB, the same as two 96 GB cards.",
    "The Kite K9 has 192 GB, equal to the memory of four Kite K7 cards of 48 GB.",
    "The Kite K9 has 192 GB of HBM, 5% of which is kept for the 2 GB firmware image.",
    "Power can be set from 400 W to 700 W, in steps of 5%.",
    "Lowering the limit from 700 W to 500 W costs 8%.",
    "Lowering the limit from 700 W to 500 W is 8% slower.",
    "Raising the clock from 1.5 GHz to 2.0 GHz gives a 12% speedup.",
    "Raising bandwidth from 4.0 TB/s to 6.0 TB/s gives a 20% improvement.",
    "Totals come from 3 × 800 Gb/s against 1.0 Tb/s, doubled for both directions.",
    "The Kite K9 has 192 GB, so half of the 512 GB dataset stays on the host.",
    "Of the 192 GB, half the 64 GB reserve is freed at boot.",
    SHEET + "The Kite K9 is 5x faster than the Kite K7.",
    SHEET + "The Kite K9 gives 5x the FP8 performance of the Kite K7.",
    SHEET + "The Kite K9 gives 5x the inference throughput of the Kite K7.",
    SHEET + "The Kite K9 gives 5x the memory bandwidth per watt of the Kite K7.",
    SHEET + "Eight Kite K9 have 12x the memory of the Kite K7.",
    SHEET + "The Kite K9 has 25% less memory than two Kite K7.",
    SHEET + "The Kite K9 uses 40% less power than the Kite K7 on the same job.",
    SHEET + "The Kite K9 needs 40% less memory than the Kite K7.",
    SHEET + "A Kite K9 rack has 108x the memory of the Kite K7.",
]


@pytest.mark.parametrize(("sentence", "right", "wrong"), STATED)
def test_a_stated_result_is_held_to_its_figures(sentence, right, wrong):
    assert {check.outcome for check in checks(sentence.format(right))} == {"holds"}
    assert not alarms(sentence.format(right))
    assert [alarm.kind for alarm in alarms(sentence.format(wrong))] == ["rule"]


@pytest.mark.parametrize("sentence", NOT_ABOUT_THE_FIGURES)
def test_a_result_about_something_else_is_not_checked(sentence):
    assert not checks(sentence)
    assert not alarms(sentence)


def test_a_result_in_the_next_sentence_confirms_but_never_refutes():
    text = "The Kite K9 has 192 GB; the Kite K7 has 128 GB. The ratio is {}."
    (check,) = checks(text.format("1.5"))
    assert check.outcome == "holds"
    assert check.assumptions
    assert not checks(text.format("2.5"))
    assert not checks(text.format("2"))


def test_a_stated_result_is_quoted_with_its_place():
    (comparison,) = extracted(
        "Good news. The Kite K9 has 192 GB, 1.5x the 128 GB of the K7. More soon."
    ).comparisons
    evidence = comparison.stated.evidence
    assert evidence.quote == "The Kite K9 has 192 GB, 1.5x the 128 GB of the K7."
    assert evidence.quote[slice(*evidence.highlight)] == "1.5x"
    assert evidence.line == 3
