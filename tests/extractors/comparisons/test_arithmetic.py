import pytest
from statements import alarms, checks

WORKED = [
    ("That is 72 × 432 GB = {}.", "31.1 TB", "31.1 GB"),
    ("That is 8x80GB = {}.", "640GB", "460GB"),
    ("So 384 bits * 21 Gbps / 8 = {}.", "1,008 GB/s", "1,800 GB/s"),
    ("So 5,120 bit × 3.2 Gb/s = {}.", "2,048 GB/s", "16,384 GB/s"),
    ("So (384 / 8) × 21 Gbps = {}.", "1,008 GB/s", "1,800 GB/s"),
    ("So 8 × 400 Gb/s = {}.", "400 GB/s", "3,200 GB/s"),
    ("So 8 × 400 Gb/s = {}.", "3.2 Tb/s", "2.3 Tb/s"),
    ("So 72 GPUs × 3 NICs × 800 Gb/s × 2 directions ÷ 8 = {}.", "43.2 TB/s", "34.2 TB/s"),
    ("So 132 SMs × 128 cores/SM × 2 FLOPs/cycle × 1.98 GHz = {}.", "66.9 TFLOPS", "96.6 TFLOPS"),
    ("So 16,896 × 2 × 1.98 = {}.", "66.9 TFLOPS", "96.6 TFLOPS"),
    ("So 5120 × 1593 MHz × 2 / 8 / 1000 = {}.", "2,039 GB/s", "2,309 GB/s"),
    ("So 32 GT/s × 16 lanes × 2 = {}.", "128 GB/s", "182 GB/s"),
    ("So 18 trays x 4 GPUs = {}.", "72 GPUs", "76 GPUs"),
    ("So 1,075.2 GB/s + 128 GB/s = {}.", "1,203.2 GB/s", "1,230.2 GB/s"),
    ("So 192 GB - 128 GB = {}.", "64 GB", "46 GB"),
    ("So (4 + 3) × 153.6 GB/s = {}.", "1,075.2 GB/s", "1,705.2 GB/s"),
    ("So 4 × (100 W + 50 W) = {}.", "600 W", "900 W"),
    ("So 8 times 192 GB gives {}.", "1,536 GB", "1,356 GB"),
    ("So 8 × 192 GB comes to about {}.", "1.5 TB", "2.5 TB"),
    ("So 8 × 989 ≈ {}.", "7,900", "9,700"),
    ("So 8 × 989 = {}.", "7,916", "7,196"),
    ("So 9.6 TB/s / 4.0 TB/s = {}.", "2.4x", "4.2x"),
    ("So 160 / 200 = {}.", "80%", "60%"),
    ("So 2,000 TFLOPS / 4 TB/s = {} FLOPs per byte.", "500", "50"),
    ("So 70B × 2 bytes = {}.", "140 GB", "14 GB"),
    ("So 900 GB/s × 80% = {}.", "720 GB/s", "270 GB/s"),
    ("So {} = 7 × 153.6 GB/s.", "1,075.2 GB/s", "1,705.2 GB/s"),
    ("So bandwidth = 12 links × 50 GB/s = {}.", "600 GB/s", "900 GB/s"),
    ("So 2 × 4 × 50 GB/s = 8 × 50 GB/s = {}.", "400 GB/s", "500 GB/s"),
    ("The Kite K9 has {} of HBM (8 × 24 GB).", "192 GB", "129 GB"),
    ("So 12 links × 50 GB/s per link = {}.", "600 GB/s", "900 GB/s"),
    ("So 8 (stacks) × 24 GB (per stack) = {}.", "192 GB", "129 GB"),
]

NOT_A_WHOLE_CALCULATION = [
    "So N × 4 × 8 = 64.",
    "So batch × 4 × 8 = 64.",
    "So 2^10 × 4 = 4,096.",
    "So sqrt(4 × 16) = 8.",
    "So 8 TB/s × 5 ms = 40 GB.",
    "So 500 W × 24 h = 12 kWh.",
    "So 1.5M × 2 × 4 bytes = 12 MB.",
    "So 700 W + 20% = 840 W.",
    "It has 2 x 400 Gb/s or 1 x 200 Gb/s.",
    "It takes 8 x 24 GB for 4 users.",
    "The Kite K9 has 900 GB/s of scale-up bandwidth (18 × 25 GB/s).",
    "The supply gives 6 kW (4 × 3 kW).",
    "Set input/output = 1024/128, with ISL/OSL 32/8 = 40 requests.",
    "Latency = 50 ms, sequence = 32,768 / 1,024, batch = 4.",
    "So 4 / 0 = 7.",
    "The FP16 / FP8 ratio on 2026-01-05 is 7.",
    "A 16x16 tile is 512 B.",
    "A 16 x 16 tile = 512 bytes.",
    "Each 4 x 4 block gives 128 FLOPS.",
    "So 2 x 400G = 100 GB/s each way, or 200 GB/s.",
    "So 18 × 25 GB/s = 900 GB/s bidirectional.",
    "So 8 × 1,000 TFLOPS = 16 PFLOPS with sparsity.",
]


@pytest.mark.parametrize(("sentence", "right", "wrong"), WORKED)
def test_written_arithmetic_is_worked_again(sentence, right, wrong):
    assert {check.outcome for check in checks(sentence.format(right))} == {"holds"}
    assert [check.outcome for check in checks(sentence.format(wrong))] == ["fails"]


@pytest.mark.parametrize("sentence", NOT_A_WHOLE_CALCULATION)
def test_a_fragment_raises_no_alarm(sentence):
    assert not alarms(sentence)


def test_binary_prefixes_hold_only_loosely():
    assert [check.outcome for check in checks("So 72 × 432 GB = 30.4 TB.")] == ["holds_loosely"]
