import pytest
from statements import SHEET, TITLE, alarms, analysed, checks, findings, table

from specproof.extractors import extract
from specproof.facts.limits import Limits
from specproof.facts.vocabulary import load_vocabulary

RACK = "# Marlow Roost R64\n\nThe Roost R64 rack holds 64 Kite K9 GPUs.\n\n"
SPEEDUP = (
    "The Kite K9 delivers 5,200 TFLOPS of FP8 with sparsity, 4x the 1,300 TFLOPS of dense FP8 on the Kite K7."
)


def row(cells):
    return table(" | Kite K9 | Plover P4", "Memory | 192 GB | 128 GB", cells)


def gain(new, result):
    return table(" | Kite K7 | Kite K9 | Gain", f"FP8 (TFLOPS) | 191 | {new} | {result}")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SPEEDUP, "sparse against dense; like for like it is 2x"),
        ("The Kite K9 gives 9 PFLOPS of FP4, 4.5x the 2 PFLOPS of FP8 of the Kite K7.", "FP4 against FP8"),
        (
            "The Kite K9 gives 9 PFLOPS of MXFP4 versus 8 PFLOPS of NVFP4 for the Plover P4.",
            "MXFP4 against NVFP4",
        ),
        (
            "The Kite K9 gives 9 PFLOPS of MXFP4, 50% more than its nearest rival's 6 PFLOPS of NVFP4.",
            "MXFP4 against NVFP4",
        ),
        (
            "The Kite K9 has 1,800 GB/s of bidirectional scale-up bandwidth, 4x the 450 GB/s per "
            "direction of the Kite K7.",
            "bidirectional against unidirectional; like for like it is 2x",
        ),
        (
            "The Kite K9 gives 6 PFLOPS of FP4 for inference, 50% more than the 4 PFLOPS of FP4 for "
            "training on the Plover P4.",
            "inference against training",
        ),
        (
            "The Kite K9 gives 120 TFLOPS of FP64 matrix, 3x the 40 TFLOPS of FP64 vector on the Plover P4.",
            "matrix against vector",
        ),
        (
            "The Kite K9 has 900 GB/s of scale-up bandwidth per GPU, 9x the 100 GB/s per link of the "
            "Plover P4.",
            "per accelerator against per link",
        ),
        (
            RACK + "The Roost R64 has 128 TB/s of scale-up bandwidth per rack, "
            "against 1.0 TB/s per GPU for the Plover P4.",
            "per rack against per accelerator; like for like it is 2x",
        ),
        (row("FP8 | 4 PFLOPS (sparse) | 1 PFLOPS (dense)"), "like for like it is 2x"),
        (
            row("Scale-up bandwidth | 900 GB/s bidirectional | 300 GB/s per direction"),
            "like for like it is 1.5x",
        ),
        (row("4-bit compute | 9 PFLOPS MXFP4 | 8 PFLOPS NVFP4"), "MXFP4 against NVFP4"),
        (
            SHEET + "The Kite K9 has 4x the peak FP8 compute of the Kite K7.",
            "sparse against dense; like for like it is 2x",
        ),
        (
            table(
                " | Kite K7 (dense) | Kite K9 (sparse) | Gain",
                "FP8 | 1 PFLOPS | 4 PFLOPS | 4x",
                "BF16 | 500 TFLOPS | 2 PFLOPS | 4x",
            ),
            "sparse against dense",
        ),
    ],
)
def test_a_comparison_across_bases_is_one_alarm(text, words):
    (alarm,) = alarms(text)
    assert alarm.kind == "incomparable"
    assert words in alarm.summary


@pytest.mark.parametrize(
    "text",
    [
        SPEEDUP + " The two figures are not directly comparable.",
        SPEEDUP + "\n\nOne.\n\nTwo.\n\nThree.\n\nSparse and dense rates are not comparable.",
        "The Kite K9 delivers 5,200 TFLOPS of sparse FP8, 4x the 1,300 TFLOPS of FP8 on the Kite K7.",
        "The Kite K9 gives 9 PFLOPS of MXFP4, 50% more than the 6 PFLOPS of FP4 on the Plover P4.",
        row("Peak compute | 9 PFLOPS FP4 | 2 PFLOPS FP8"),
        table("GPU | FP8", "Kite K9 | 4 PFLOPS*", "Plover P4 | 1 PFLOPS") + "\\* With sparsity.",
    ],
)
def test_a_disclosed_or_doubtful_mismatch_is_a_note(text):
    assert [(f.kind, f.severity) for f in findings(text)] == [("incomparable", "info")]


def test_a_warning_about_one_qualifier_does_not_cover_another():
    assert alarms(SPEEDUP + "\n\nOne.\n\nMXFP4 and NVFP4 are different formats.")


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        "The Kite K9 gives 5,200 TFLOPS of FP8 with sparsity, twice its 2,600 TFLOPS of dense FP8.",
        "The Kite K9 gives 4 PFLOPS of FP4, twice the 2 PFLOPS of FP8.",
        "The Kite K9 gives 2 PFLOPS of BF16, twice the 1 PFLOPS of FP16 on the Kite K7.",
        "The Kite K9 moves 100 GB/s per link, twice the 50 GB/s of the Kite K7.",
        "The Kite K9 gives 5,200 TFLOPS of sparse FP8, 2x the 1,300 TFLOPS of dense FP8 on the Kite K7.",
        "The Kite K9 gives 2,600 TFLOPS of dense FP8 and 5,200 TFLOPS with sparsity, against "
        "1,300 TFLOPS dense for the Kite K7.",
        "The Kite K9 gives 2,600 TFLOPS dense or 5,200 TFLOPS sparse, versus 1,300 TFLOPS dense "
        "or 2,600 TFLOPS sparse on the Kite K7.",
        RACK + "The Roost R64 has 12,288 GB of HBM per rack, 64x the 192 GB per GPU of the Kite K9.",
        row("FP8 | 2 PFLOPS dense, 4 PFLOPS sparse | 1 PFLOPS dense"),
    ],
)
def test_like_for_like_and_deliberate_contrasts_are_silent(text):
    assert not findings(text)


def test_a_result_that_is_cut_short_is_a_note():
    (note,) = findings(gain(1299, "6.7x"))
    assert (note.severity, [check.outcome for check in checks(gain(1299, "6.7x"))]) == (
        "info",
        ["holds_loosely"],
    )


def test_a_result_left_behind_by_a_revision_is_listed_under_it():
    result = analysed(gain(955, "5.0x"), gain(1299, "5.0x"))
    (revision,) = [finding for finding in result.findings if finding.is_alarm]
    assert [figure.text for figure in revision.figures][:3] == ["955 TFLOPS", "1,299 TFLOPS", "5.0x"]
    assert "the document states 5.0x" in revision.dependents[0]


def test_a_right_result_on_a_replaced_figure_is_listed_under_the_revision():
    text = "The Kite K9 has {} of memory bandwidth.\n\n" + table(
        " | Kite K7 | Kite K9 | Gain", "Memory bandwidth | 4.0 TB/s | 8.0 TB/s | 2.0x"
    )
    result = analysed(text.format("8.0 TB/s"), text.format("9.6 TB/s"))
    assert any("the stated 2.0x" in line for finding in result.findings for line in finding.dependents)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("The Kite K9 has 192 GB, 33% more than the 128 GB of the Kite K7.", "wrong figure"),
        ("The Kite K9 has 192 GB, 150% more than the 128 GB of the Kite K7.", "a ratio given as a change"),
        ("The Kite K9 has 128 GB, 1.5x the 192 GB of the Kite K7.", "other way round"),
        ("The Kite K9 gives 10 TFLOPS, 4.0x the 2.5 PFLOPS of the Kite K7.", "prefix"),
        ("The Kite K9 links at 800 Gb/s, 16x the 50 GB/s of the Kite K7.", "bits"),
        (
            "The Kite K9 gives 2,600 TFLOPS of dense FP8, 4.0x the 1,300 TFLOPS of dense FP8 on the Kite K7.",
            "sparse",
        ),
        ("So 256 bits x 10 Gbps / 8 = 32 GB/s.", "digit"),
    ],
)
def test_an_alarm_names_its_likely_cause(text, cause):
    (alarm,) = alarms(text)
    assert cause in alarm.cause


@pytest.mark.parametrize(
    "text",
    [
        "The Kite K9 has 256 GB, 3x more than the 64 GB of the Kite K7.",
        "The Kite K9 has 188 GB, 50% more than the 128 GB of the Kite K7.",
    ],
)
def test_common_liberties_hold_loosely(text):
    assert [check.outcome for check in checks(text)] == ["holds_loosely"]
    assert not alarms(text)


def test_a_finding_keeps_its_id_when_the_page_is_rearranged():
    assert alarms(SPEEDUP)[0].id == alarms("An introduction.\n\n" + SPEEDUP)[0].id


def test_a_workspace_can_add_words(tmp_path):
    words = tmp_path / "vocabulary.toml"
    words.write_text('[comparisons]\ndisclosure = ["nicht vergleichbar"]\n')
    page = f"{TITLE}{SPEEDUP} Nicht vergleichbar.".encode()
    plain, extended = (extract(page, "page.md", load_vocabulary(path), Limits()) for path in (None, words))
    assert not plain.comparisons[0].disclosed
    assert "sparsity" in extended.comparisons[0].disclosed


def test_a_multiple_of_another_interface_in_one_direction_is_an_alarm():
    (alarm,) = alarms(
        "The Kite K9 has 1,600 GB/s of bidirectional scale-up bandwidth, "
        "ten times the 160 GB/s that its PCIe port moves in each direction."
    )
    assert alarm.kind == "incomparable" and "like for like it is 5x" in alarm.summary


@pytest.mark.parametrize(
    "text",
    [
        "The Kite K9 gives up FP64: compute cut 30x (39 → 1.3 TFLOPS).",
        "With 540 against 450 GB/s, an 8-GPU node has more bandwidth than an 8-GPU rival - 1.2x - in all.",
    ],
)
def test_a_fall_and_a_machines_size_are_not_misjudged(text):
    assert alarms(text) == []
