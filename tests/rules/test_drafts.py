"""The verdict on one claim of a draft, with no reader involved."""

from functools import cache

import pytest
from claim_sheets import VOCABULARY, rulebook, run, sheet, versions

from specproof.rules.drafts import Directory, Judge
from specproof.rules.index.claims import Knowledge

VENDOR = """
K9 | memory_capacity | 288 GB
K9 | memory_bandwidth | 5.3 TB/s
K9 | compute format=bf16 sparsity=dense | 1.2 PFLOPS
K9 | compute format=bf16 sparsity=sparse | 2.4 PFLOPS
K9 | compute format=fp64 engine=vector | 61 TFLOPS
K9 | clock of=boost | 2.1 GHz
K9 | scale_up_bandwidth direction=bidirectional | 900 GB/s
K9 | scale_up_bandwidth direction=bidirectional per=link | 150 GB/s
K9 | transistors | >200 billion
K9 | cache_capacity of=l2 | 50 MB | unsure
K9 | count of=link | 6
K8 | memory_capacity | 192 GB
K8 | count of=compute_die | 2
K8 | count of=compute_unit | 104
K8 | host_bandwidth | 1638 GB/s
K8 | compute format=fp8 sparsity=sparse | 3958 TFLOPS
K8 | compute format=fp16 | 700 TFLOPS
Rack | count of=accelerator | 72
Rack | memory_capacity | 20.7 TB
J1 | memory_capacity | 96 GB
J1 | compute format=bf16 | 450 TFLOPS
J1 | compute format=fp8 | 900 TFLOPS
J2 | memory_capacity | 128 GB
J | transistors | 90 billion
V7 SXM | memory_capacity | 80 GB
V7 PCIe | memory_capacity | 40 GB
V7 | transistors | 54 billion
"""
PRESS = """
K9 | memory_capacity | 256 GB
K8 | memory_bandwidth | 3.1 TB/s
K8 | power | 600 W | estimated
Kx | host_bandwidth | 128 GB/s
"""


@cache
def known():
    power = versions("K9 | power | 750 W\nK9 | pin_rate | 6.4 Gb/s", "K9 | power | 1000 W")
    rival = sheet("K8 | memory_bandwidth | 3.7 TB/s", "rival", "Other Press")
    return run(VENDOR, sheet(PRESS, "press", "Press"), rival, power)


def judged(line):
    return all_judged(sheet(line, "draft", None).claims)[0]


def all_judged(claims):
    knowledge = Knowledge(VOCABULARY, rulebook())
    kin = Directory(known().subjects, knowledge.names).kin(claims[0].subject)
    facts = [fact for fact in known().facts if fact.subject_id in kin.everyone]
    return Judge({claims[0].subject: kin}, facts, knowledge).judge(claims)


def test_a_figure_beside_the_right_one_in_its_sentence_is_no_alarm():
    old, new = sheet("K9 | power | 750 W | prose\nK9 | power | 1000 W | prose").claims
    assert [found.verdict for found in all_judged([old, new])] == ["outdated", "agrees"]
    together = [old, new.model_copy(update={"evidence": old.evidence})]
    assert [found.verdict for found in all_judged(together)] == ["unknown", "agrees"]


@pytest.mark.parametrize(
    ("line", "fact", "note"),
    [
        ("K9 | memory_capacity | 288 GB", "288 GB", None),
        ("Acme K9 GPU | memory_capacity | 0.29 TB", "288 GB", None),
        ("K9 | memory_capacity | ~300 GB", "288 GB", None),
        ("K9 | memory_bandwidth | >5 TB/s", "5.3 TB/s", None),
        ("K9 | compute format=bf16 | 1200 TFLOPS", "1.2 PFLOPS", None),
        (
            "K9 | compute format=bf16 | 2.4 PFLOPS",
            "2.4 PFLOPS",
            "sparse figure, which the draft does not say",
        ),
        ("K9 | compute | 1.2 PFLOPS", "1.2 PFLOPS", "dense BF16"),
        ("K9 | clock | 2100 MHz", "2.1 GHz", "boost"),
        ("K8 | compute format=fp8 sparsity=dense | 1979 TFLOPS", "3,958 TFLOPS", "half of the sparse"),
        (
            "K9 | scale_up_bandwidth direction=unidirectional | 450 GB/s",
            "900 GB/s",
            "half of the bidirectional",
        ),
        ("Rack | memory_capacity per=accelerator | 288 GB", "288 GB", None),
        ("V7 | memory_capacity | 40 GB", "40 GB", "V7 PCIe"),
        ("J | memory_capacity | 128 GB", "128 GB", "J2"),
        ("K8 | host_bandwidth | 1.60 TB/s", "1,638 GB/s", "padding"),
        ("Kx | memory_capacity | 288 GB", "288 GB", None),
    ],
)
def test_a_right_figure_agrees(line, fact, note):
    found = judged(line)
    assert (found.verdict, found.fact.text) == ("agrees", fact)
    assert note in found.reason if note else found.reason is None


@pytest.mark.parametrize(
    ("line", "expected", "cause"),
    [
        ("K9 | memory_capacity | 256 GB", "288 GB", "lower rank"),
        ("K9 | memory_capacity per=accelerator | 256 GB", "288 GB", "lower rank"),
        ("K9 | memory_capacity | 20.7 TB", "288 GB", "A system's figure, given for one chip"),
        ("K9 | memory_bandwidth | 382 TB/s", "5.3 TB/s", "Rack has 72 of them"),
        ("Rack | memory_capacity | 288 GB", "20.7 TB", "One chip's figure"),
        (
            "K9 | compute format=bf16 sparsity=dense | 2.4 PFLOPS",
            "1.2 PFLOPS",
            "The sparse figure, given as dense",
        ),
        ("K9 | compute format=bf16 sparsity=sparse | 1.2 PFLOPS", "2.4 PFLOPS", "The dense figure"),
        ("K8 | compute format=fp8 sparsity=dense | 3958 TFLOPS", "1,979 TFLOPS", "The sparse figure"),
        ("K9 | compute format=bf16 | 1.9 PFLOPS", "1.2 PFLOPS", "No usual slip"),
        ("K9 | memory_bandwidth | 5.3 GB/s", "5.3 TB/s", "prefix"),
        ("K9 | memory_bandwidth | 5.3 Tb/s", "5.3 TB/s", "Bits"),
        ("K9 | memory_capacity | 228 GB", "288 GB", "mistyped digit"),
        ("J1 | memory_capacity | 128 GB", "96 GB", "is the J2 memory capacity"),
        ("J1 | compute format=bf16 | 900 TFLOPS", "450 TFLOPS", "is the J1 FP8 compute"),
        ("V7 SXM | memory_capacity | 40 GB", "80 GB", "V7 PCIe"),
    ],
)
def test_a_wrong_figure_differs_with_its_cause(line, expected, cause):
    found = judged(line)
    assert (found.verdict, found.expected.startswith(expected)) == ("differs", True)
    assert cause in found.cause


def test_a_figure_that_fits_no_form_of_a_chip_differs():
    found = judged("V7 | memory_capacity | 64 GB")
    assert (found.verdict, "80 GB" in found.reason, "40 GB" in found.reason) == ("differs", True, True)


def test_a_superseded_figure_is_outdated():
    found = judged("K9 | power | 750 W")
    assert (found.verdict, found.expected, found.superseded.text) == ("outdated", "1,000 W", "750 W")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Z1 | power | 300 W", "No product is named Z1"),
        ("K9 | count of=compute_unit | 128", "No fact gives"),
        ("K9 | memory_capacity | 256 GB | unsure", "it should be 288 GB"),
        ("K9 | memory_capacity | 288 GB | unsure", "The reading is unsure"),
        ("K9 | power | 750 W | old", "an earlier figure"),
        ("K9 | memory_bandwidth | 4.1 TB/s | measured", "measurement"),
        ("K8 | memory_bandwidth | 3.1 TB/s", "disputed"),
        ("K8 | memory_bandwidth | 9.9 TB/s", "disputed"),
        ("K8 | power | 700 W", "Only an estimate"),
        ("K9 | cache_capacity of=l2 | 40 MB", "only an unsure reading"),
        ("K9 | transistors | 2000 billion", "only a bound"),
        ("K9 | pin_rate | 6.4 Gb/s", "No current document"),
        ("K8 | compute format=fp16 sparsity=sparse | 1400 TFLOPS", "unstated sparsity"),
        ("K9 | compute format=fp64 engine=matrix | 122 TFLOPS", "No fact gives"),
        ("K9 | compute format=fp64 | 122 TFLOPS", "engine"),
        ("K9 | compute | 7 PFLOPS", "No fact gives"),
        ("K9 | scale_up_bandwidth | 150 GB/s | prose", "per link"),
        ("K9 | count of=link | 8", "more than one"),
        ("K8 | count of=compute_unit | 208", "one part"),
        ("K8 | compute format=fp16 | 1400 TFLOPS", "unstated sparsity"),
        ("Rack | memory_capacity per=accelerator | 20.7 TB", "the whole system's"),
        ("J | memory_capacity | 64 GB", "is a family"),
        ("V7 NVL | memory_capacity | 94 GB", "No fact gives"),
        ("V7 SXM | transistors | 54 billion", "The plain V7 has 54 billion"),
        ("Rack tray | count of=accelerator | 4", "The plain Rack has 72"),
    ],
)
def test_what_may_be_right_is_unknown_with_the_reason(line, reason):
    found = judged(line)
    assert found.verdict == "unknown"
    assert reason in found.reason
