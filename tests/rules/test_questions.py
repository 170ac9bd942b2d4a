import pytest
from claim_sheets import alarms, cited, claim, decide, run, sheet, stale, statuses, versions

TOTALS = "Rack | count of=accelerator | 72\nRack | memory_capacity | 31.1 TB\nK9 | memory_capacity | {}"
ROWS = {"power": "{} W", "memory_capacity": "{} GB", "memory_bandwidth": "{} GB/s", "clock": "{} MHz"}


def column(*values, name="K9"):
    return "\n".join(
        f"{name} | {m} | {form.format(v)}" for (m, form), v in zip(ROWS.items(), values, strict=False)
    )


def row(*values):
    return "\n".join(f"P{number} | power | {value} W" for number, value in enumerate(values))


def questions(analysis):
    return [finding for finding in analysis.findings if finding.question]


@pytest.mark.parametrize(
    "sheets", [("K9 | power | 700 W", "K9 | power | 750 W | unsure"), (TOTALS.format("288 GB | unsure"),)]
)
def test_a_discrepancy_with_an_unsure_reading_is_a_question_and_disputes_nothing(sheets):
    analysis = run(*sheets)
    (question,) = analysis.findings
    assert (question.question, question.severity) == (True, "info") and "(no label)" in question.asks
    assert {fact.status for fact in analysis.facts} == {"stated"}


def test_an_unsure_reading_neither_hides_an_alarm_nor_joins_it():
    analysis = run(TOTALS.format("288 GB"), "K9 | memory_capacity | 432 GB | unsure")
    (alarm,) = alarms(analysis)
    assert alarm.rule == "system-total" and all(figure.is_sure for figure in alarm.figures)


def test_a_value_that_is_also_read_surely_raises_the_alarm():
    analysis = run("K9 | power | 700 W", "K9 | power | 750 W | unsure", "K9 | power | 0.75 kW")
    assert [sorted(cited(finding)) for finding in analysis.findings] == [["0.75 kW", "700 W"]]
    assert alarms(analysis)


def test_an_unsure_value_verifies_nothing_and_is_not_verified():
    assert {fact.status for fact in run(TOTALS.format("432 GB | unsure")).facts} == {"stated"}
    blog = sheet("K9 | power | 700 W | unsure", publisher="Blog")
    assert statuses(run("K9 | power | 700 W", blog), "power") == {"700 W": "stated"}


def test_questions_stand_between_alarms_and_notes_by_what_their_answer_would_change():
    blog = sheet(
        "J1 | power | 750 W | unsure\nK8 | power | 500 W\nK7 | memory_capacity | 64 GiB", publisher="Blog"
    )
    vendor = (
        "J1 | power | 700 W\nK8 | power | 550 W | unsure\nK7 | memory_capacity | 64 GB\nK6 | power | 100 W"
    )
    analysis = run(vendor, blog, sheet("K6 | power | 110 W | estimated"))
    levels = [(finding.level, finding.subject) for finding in analysis.findings]
    assert levels == [("warning", "K6"), ("question", "K8"), ("question", "J1"), ("info", "K7")]


def test_confirming_a_question_makes_it_a_decided_alarm():
    sheets = ("K9 | power | 700 W", "K9 | power | 750 W | unsure")
    after = run(*sheets, decisions=decide(run(*sheets), run(*sheets).findings[0], "confirm"))
    assert alarms(after)[0].decision and set(statuses(after, "power").values()) == {"disputed"}


@pytest.mark.parametrize(
    ("sheets", "summary"),
    [
        ((column(700, 96, 900, 1500), column(150, 24, 410, 1500)), "3 figures for K9 in a table of"),
        ((row(100, 200, 300), row(110, 220, 330)), "3 figures of power in a table of"),
        (
            [f"K9 | memory_capacity | {size} GB" for size in (16, 24, 32, 40, 80)],
            "K9 memory capacity has 5 values",
        ),
        (["\n".join(f"K9 | memory_capacity | {size} GB" for size in (16, 24, 32, 40, 80))], "has 5 values"),
    ],
)
def test_many_clashes_in_one_place_are_one_question(sheets, summary):
    analysis = run(*sheets)
    (question,) = analysis.findings
    assert question.question and summary in question.summary
    assert all(fact.status != "disputed" for fact in analysis.facts)
    assert all(fact.findings == (question.id,) for fact in analysis.facts if fact.id in question.facts)


def test_odd_cells_among_many_that_agree_are_alarms():
    assert len(alarms(run(column(700, 96, 900, 1500), column(700, 96, 900, 1700)))) == 1
    right = range(100, 900, 100)
    analysis = run(row(*right), row(110, 220, 330, *right[3:]))
    assert len(alarms(analysis)) == len(analysis.findings) == 3


def test_a_tables_unsure_readings_are_one_question_and_leave_its_alarm():
    unsure = column(150, 24, 410).replace("\n", " | unsure\n") + " | unsure\nK9 | clock | 1700 MHz"
    analysis = run(column(700, 96, 900, 1500), unsure)
    assert [finding.level for finding in analysis.findings] == ["error", "question"]


def test_the_gathered_question_can_be_decided_whole_or_in_part():
    sheets = (row(100, 200, 300), row(110, 220, 330))
    before = run(*sheets)
    confirmed = run(*sheets, decisions=decide(before, before.findings[0], "confirm"))
    assert [f.is_alarm for f in confirmed.findings] == [True] and not stale(confirmed)
    assert set(statuses(confirmed, "power").values()) == {"disputed"}
    dismissed = run(*sheets, decisions=decide(before, before.findings[0], "dismiss"))
    assert dismissed.findings[0].decision and dismissed.facts == before.facts
    accepted = run(*sheets, decisions=decide(before, before.findings[0], "accept", value="220 W"))
    assert (statuses(accepted, "power")["200 W"], len(questions(accepted))) == ("superseded", 1)


def test_a_correction_never_turns_other_alarms_into_a_question():
    sheets = (row(100, 200, 300), row(110, 220, 300))
    after = run(*sheets, decisions=decide(run(*sheets), claim(run(*sheets), "300 W"), "correct", value="330"))
    assert len(alarms(after)) == 3


def test_a_table_that_doubles_a_familys_dense_figures_is_one_alarm():
    rows = "{0} | compute format=fp8 sparsity=dense | {1} PFLOPS\n"
    rows += "{0} | compute format=fp4 sparsity=dense | {2} PFLOPS"
    analysis = run(rows.format("J1", "5.03", "10.07"), sheet(rows.format("J", 10, 20), "blog", "Blog"))
    (alarm,) = alarms(analysis)
    assert sorted(cited(alarm)) == ["10 PFLOPS", "10.07 PFLOPS", "20 PFLOPS", "5.03 PFLOPS"]
    assert {fact.subject for fact in analysis.facts if fact.status == "disputed"} == {"J"}


@pytest.mark.parametrize(
    "figure", ["memory_bandwidth | 900 GB", "memory_capacity | 80 GB/s", "compute | 2 TB/s"]
)
def test_a_unit_that_does_not_fit_is_an_alarm_and_no_fact(figure):
    analysis = run(f"K9 | {figure}", "K9 | memory_bandwidth | 900 GB/s\nK9 | memory_capacity | 80 GB")
    assert [(each.kind, each.rule, each.is_alarm) for each in analysis.findings] == [
        ("rule", "unit-fits", True)
    ]
    assert len(analysis.facts) == 2


def levels(*sources):
    return [finding.level for finding in run(*sources).findings]


@pytest.mark.parametrize(
    ("stated", "level"),
    [
        ("160 GB | likely | prose", "error"),
        ("153 TB | likely | prose", "error"),
        ("96 GB | likely | prose", "question"),
        ("160 GB | unsure | prose", "question"),
    ],
)
def test_a_near_miss_or_a_wrong_prefix_backs_a_likely_reading(stated, level):
    analysis = run(f"K9 | memory_capacity | 153 GB\nK9 | memory_capacity | {stated}")
    assert [finding.level for finding in analysis.findings] == [level]
    assert all(each.is_sure for each in analysis.claims) == (level == "error")


def test_a_near_miss_that_is_a_siblings_figure_backs_nothing():
    text = "J1 | power | 700 W\nJ2 | power | 750 W\nJ1 | power | 750 W | likely | prose"
    assert levels(text) == ["question"]


def test_a_likely_count_that_other_totals_confirm_can_fault_one():
    text = TOTALS.format("432 GB").replace("| 72", "| 72 | likely")
    analysis = run(text + "\nRack | memory_bandwidth | 22 TB/s\nK9 | memory_bandwidth | 22 TB/s")
    assert [alarm.rule for alarm in alarms(analysis)] == ["system-total"]
    assert "arithmetic confirms" in claim(analysis, "72").reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("K9 | count of=matrix_core | 432\nK9 | count of=matrix_core | 2 | prose", "so far from 432"),
        ("K9 | count of=compute_unit | 208\nK9 | count of=compute_unit | 104 | prose", "so far from 208"),
        (TOTALS.format("432 GB") + "\nK9 | memory_capacity | 90 GB | prose", "so far from 432 GB"),
        (
            "K9 | compute format=fp32 | 20 TFLOPS\nK9 | compute format=fp16 | 312 TFLOPS\n"
            "K9 | compute format=fp32 | 312 TFLOPS | prose",
            "as the K9 FP16 compute",
        ),
    ],
)
def test_a_far_figure_that_is_likely_something_else_is_a_question(text, reason):
    analysis = run(text)
    (question,) = questions(analysis)
    assert reason in question.asks and not alarms(analysis)


@pytest.mark.parametrize("odd", ["9 GB", "9 GB | prose", "432 TB | prose", "9 GB | label=HBM"])
def test_a_wide_gap_that_nothing_explains_is_an_alarm(odd):
    assert levels("K9 | memory_capacity | 432 GB", f"K9 | memory_capacity | {odd}") == ["error"]


def test_a_second_column_that_only_agrees_with_itself_is_one_question():
    rows = "K9 | compute format={0} sparsity=dense | {1} TFLOPS\n"
    rows += "K9 | compute format={0} sparsity=sparse | {2} TFLOPS"
    tables = [
        "\n".join(rows.format(f, n * k, 2 * n * k) for f, n in (("fp8", 410), ("fp4", 820))) for k in (1, 7)
    ]
    assert levels("\n\n".join(tables)) == ["question"]


def test_a_figure_that_fits_neither_the_dense_nor_the_sparse_one_is_one_alarm():
    vendor = "K9 | compute format=fp8 sparsity=dense | 1.3 PFLOPS\n"
    vendor += "K9 | compute format=fp8 sparsity=sparse | 2.6 PFLOPS"
    blog = sheet("K9 | compute format=fp8 | 383 TFLOPS", "blog", "Blog")
    (alarm,) = alarms(run(vendor, blog))
    assert cited(alarm)[:2] == ["1.3 PFLOPS", "383 TFLOPS"]


@pytest.mark.parametrize(
    ("old", "new", "level"),
    [
        ("K9 | power | 700 W | label=TDP", "K9 | power | 750 W | label=Board power", "warning"),
        ("K9 | power | 700 W | label=TDP", "K9 | power | 90 W | label=TDP", "warning"),
        ("K9 | power | 700 W | label=TDP", "K9 | power | 90 W | label=Idle", "question"),
        ("K9 | power | 700 W\nK8 | power | 750 W", "K9 | power | 750 W\nK8 | power | 700 W", "question"),
    ],
)
def test_a_change_is_doubted_if_only_the_reading_may_have_changed(old, new, level):
    assert set(levels(versions(old, new))) == {level}


def test_a_failed_total_does_not_blame_an_accepted_input():
    blog = sheet("K9 | memory_capacity | 288 GB", "blog", "Blog")
    rack = "Rack | count of=accelerator | 72\nRack | memory_capacity | 31.1 TB"
    log = decide(run(blog), claim(run(blog), "288 GB"), "accept")
    after = run(blog, rack, decisions=log)
    assert statuses(after, "memory_capacity")["288 GB"] == "verified" and len(alarms(after)) == 1


def test_a_near_miss_ranks_above_a_gap_that_a_misreading_could_make():
    text = "K8 | power | 700 W\nK8 | power | 350 W | prose\nK9 | power | 700 W\nK9 | power | 750 W | prose"
    assert [alarm.subject for alarm in alarms(run(text))] == ["K9", "K8"]


def test_a_sentences_count_that_is_far_from_the_sum_of_the_parts_is_a_question():
    text = "K9 | count of=compute_die | 2\nK9 | count of=compute_unit per=compute_die | 64\n"
    assert levels(text + "K9 | count of=compute_unit | 16 | prose") == ["question"]
    assert levels(text + "K9 | count of=compute_unit | 16") == ["error"]


def test_a_likely_reading_is_sure_once_its_documents_arithmetic_confirms_it():
    assert claim(run(TOTALS.format("432 GB | likely")), "432 GB").is_sure
    assert not claim(run("K9 | memory_capacity | 432 GB | likely"), "432 GB").is_sure


def test_a_likely_reading_is_sure_once_another_publisher_says_the_same_in_other_words():
    ours = "K9 | power | 700 W | likely"
    theirs = "K9 | power | 700 W | label=Board power"
    assert all(each.is_sure for each in run(ours, sheet(theirs, publisher="Blog")).claims)
    assert not all(each.is_sure for each in run(ours, theirs).claims)


def test_two_sentences_of_one_document_raise_an_alarm_only_if_both_are_read_firmly():
    firm = sheet("K9 | power | 700 W | prose\nK9 | power | 750 W | prose")
    assert alarms(run(firm))
    claims = (firm.claims[0], firm.claims[1].model_copy(update={"confidence": 0.92}))
    assert [each.question for each in run(firm.model_copy(update={"claims": claims})).findings] == [True]


def test_two_like_tables_that_differ_in_several_figures_may_be_two_variants():
    assert alarms(run(f"{column(700, 80, 900)}\n\n{column(500, 80, 900)}"))
    analysis = run(f"{column(700, 80, 900)}\n\n{column(500, 64, 900)}")
    assert questions(analysis) and not alarms(analysis)


def test_a_sentence_with_the_figure_of_another_product_that_it_names_is_a_question():
    def findings(label):
        return run(
            f"K9 | power | 700 W\nK8 | power | 500 W\nK9 | power | 500 W | prose | label={label}"
        ).findings

    assert [each.question for each in findings("The K9 follows the K8 at")] == [True]
    assert [each.question for each in findings("The K9 draws")] == [False]


def test_a_sentence_that_fits_neither_its_tables_dense_nor_its_sparse_figure_is_one_alarm():
    rows = "K9 | compute format=fp8 sparsity={} | {} TFLOPS"
    page = [
        rows.format("dense", 500),
        rows.format("sparse", 1000),
        "K9 | compute format=fp8 | 610 TFLOPS | prose",
    ]
    assert len(alarms(run("\n".join(page)))) == 1


def test_copies_of_a_sentence_do_not_back_a_far_count():
    page = "Rack | count of=accelerator | 16\nRack | count of=accelerator | 30000 | prose"
    assert not alarms(run(page, page))
