import pytest
from claim_sheets import run, sheet

from specproof.facts.claim import Subject
from specproof.facts.errors import UsageError
from specproof.facts.finding import Fact
from specproof.facts.names import Names, find_subjects
from specproof.facts.vocabulary import load_vocabulary
from specproof.reports.export import export_facts
from specproof.reports.selection import parse_selector
from specproof.reports.wide import load_layout, wide_table

VOCABULARY = load_vocabulary()
CHIP = Subject(id="kt300", name="KT300", vendor="Kestrel", family="kt")


def fact(metric, printed, status="stated", subject="kt300", bound=None, **qualifiers):
    quantity = VOCABULARY.quantity(*printed.split(), bound=bound).quantity_fields()
    named = {"id": printed, "subject": subject, "subject_id": subject, "metric": metric}
    return Fact(**quantity, **named, qualifiers=qualifiers, status=status, claims=())


def bf16(printed, **rest):
    return fact("compute", printed, format="bf16", **rest)


def cell(column, *facts, preset=None, **options):
    layout = load_layout(preset, [] if preset else [column])
    (row,) = wide_table(export_facts(facts, (), (), ()), [CHIP], layout, VOCABULARY, **options)
    return row.cells[column]


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ([], "not stated"),
        ([bf16("2.4 PFLOPS", sparsity="sparse")], "another basis (2.4 PFLOPS bf16 sparse)"),
        ([bf16("2.4 PFLOPS")], "sparsity not stated"),
        ([fact("compute", "1.2 PFLOPS", format="fp16", sparsity="dense")], "only fp16"),
        ([bf16("1.2 PFLOPS", sparsity="dense", subject="kt")], "not stated"),
        ([bf16("86 PFLOPS", sparsity="dense", subject="kt300rack")], "not stated"),
        ([bf16("600 TFLOPS", sparsity="dense", per="compute_die")], "per compute_die"),
        ([bf16("1.2 PFLOPS", sparsity="dense", status="superseded")], "not stated"),
        ([bf16("1.2 PFLOPS", sparsity="dense", status="disputed")], "disputed"),
        ([bf16("1.2 PFLOPS", sparsity="dense", bound="at_least")], "only a bound"),
        (
            [bf16("1.2 PFLOPS", sparsity="dense", mode="training"), bf16("2 PFLOPS", sparsity="dense")],
            "several figures fit",
        ),
    ],
)
def test_a_gap_is_empty_and_says_why(facts, reason):
    gap = cell("compute:bf16:dense", *facts)
    assert gap.value is None
    assert reason in gap.gap


def test_the_most_precise_of_agreeing_figures_is_given_in_base_units():
    facts = bf16("1.2 PFLOPS", sparsity="dense"), bf16("1235 TFLOPS", sparsity="dense", engine="matrix")
    found = cell("compute:bf16:dense", *facts)
    assert (found.value, found.unit, found.gap, found.note) == ("1235000000000000", "OP/s", None, None)


def test_a_column_without_a_sparsity_still_takes_no_sparse_figure():
    assert cell("compute:bf16", bf16("2.4 PFLOPS", sparsity="sparse")).value is None
    assert cell("compute:bf16", bf16("2.4 PFLOPS")).note == "sparsity not stated"


def test_a_weaker_source_does_not_empty_a_cell_but_a_copy_does_not_fill_one():
    vendors = bf16("1.2 PFLOPS", sparsity="dense", engine="matrix", status="verified")
    found = cell("compute:bf16:dense", vendors, bf16("1.5 PFLOPS", sparsity="dense", status="disputed"))
    assert (found.printed, found.note) == ("1.2 PFLOPS", "preferred to the disputed 1.5 PFLOPS bf16 dense")
    failing = bf16("1.2 PFLOPS", sparsity="dense", engine="matrix", status="disputed")
    assert cell("compute:bf16:dense", failing, bf16("1200 TFLOPS", sparsity="dense")).value is None


def test_a_status_that_was_not_asked_for_is_a_gap():
    found = cell("power", fact("power", "700 W"), statuses={"verified"})
    assert (found.value, found.gap) == (None, "700 W is stated, which was not asked for")


def test_a_hosts_memory_is_not_the_chips():
    assert cell("memory_capacity", fact("memory_capacity", "2 TB", of="host")).value is None


def test_halving_is_marked_and_never_hides_a_dense_figure():
    sparse = bf16("2.5 PFLOPS", sparsity="sparse")
    halved = cell("compute:bf16:dense", sparse, halve_sparse=True)
    assert (halved.value, halved.halved) == ("1250000000000000", True)
    assert "halved" in halved.note
    disputed = bf16("1.1 PFLOPS", sparsity="dense", status="disputed")
    assert cell("compute:bf16:dense", sparse, disputed, halve_sparse=True).value is None


def test_the_epoch_preset_notes_a_related_format_and_refuses_other_bases():
    narrow = fact("compute", "9 PFLOPS", format="mxfp4", sparsity="dense")
    assert cell("FP4 performance (FLOP/s)", narrow, preset="epoch").note == "stated as mxfp4"
    one_way = fact("scale_up_bandwidth", "450 GB/s", direction="unidirectional")
    assert cell("Intranode bandwidth (byte/s)", one_way, preset="epoch").value is None
    vector = bf16("90 TFLOPS", sparsity="dense", engine="vector")
    assert cell("Tensor-FP16/BF16 performance (FLOP/s)", vector, preset="epoch").value is None


@pytest.mark.parametrize(
    ("text", "qualifiers"),
    [
        ("Compute:BF16:dense", {"format": "bf16", "sparsity": "dense"}),
        ("count:cpu", {"of": "cpu"}),
        ("scale-up-bandwidth:link", {"per": "link"}),
        ("memory_capacity:of=host", {"of": "host"}),
    ],
)
def test_selectors(text, qualifiers):
    assert parse_selector(text, VOCABULARY).qualifiers == qualifiers


@pytest.mark.parametrize(
    ("text", "message"),
    [("compte", "did you mean compute"), ("compute:dnse", "dense"), ("compute:fp8:bf16", "only one format")],
)
def test_a_mistyped_selector_is_refused(text, message):
    with pytest.raises(UsageError, match=message):
        parse_selector(text, VOCABULARY)


def test_a_name_finds_its_product_and_no_relative():
    subjects = [CHIP, Subject(id="kt300sxm", name="KT300 SXM"), Subject(id="kt", name="KT", kind="family")]
    for name in ("KT300", "kt-300", "Kestrel KT300"):
        assert find_subjects(name, subjects, Names(VOCABULARY)) == [CHIP]
    assert find_subjects("KT3", subjects, Names(VOCABULARY)) == []


def cell_of(metric, *sources):
    analysis = run(*sources)
    facts = export_facts(analysis.facts, analysis.claims, analysis.documents, analysis.subjects)
    return wide_table(facts, analysis.subjects, load_layout(None, [metric]), VOCABULARY)[0].cells[metric]


def test_the_best_source_fills_the_cell():
    vendor = "K9 | compute format=bf16 engine=matrix | 2.5 PFLOPS"
    blogs = [sheet(f"K9 | compute format=bf16 | {n} TFLOPS", str(n), f"Blog {n}") for n in (80, 2300, 2500)]
    cell = cell_of("compute:bf16", vendor, *blogs)
    assert (cell.printed, cell.status) == ("2.5 PFLOPS", "verified") and "2,300 TFLOPS" in cell.note


def test_a_vendors_bound_or_likely_sparse_figure_gives_way_to_the_exact_dense_one():
    blog = sheet("K9 | power | 750 W\nK9 | compute format=fp8 sparsity=dense | 2.0 PFLOPS", publisher="Blog")
    vendor = "K9 | power | >700 W\nK9 | compute format=fp8 | 4.0 PFLOPS"
    assert [cell_of(metric, vendor, blog).printed for metric in ("power", "compute:fp8")] == [
        "750 W",
        "2.0 PFLOPS",
    ]


def test_a_stray_figure_far_from_the_one_that_documents_share_leaves_the_cell_filled():
    table = "K9 | memory_capacity | 95 GB | label=HBM\nK9 | memory_capacity | {} GB | label=RAM"
    cells = [cell_of("memory_capacity", table.format(n), "K9 | memory_capacity | 95 GB") for n in (448, 190)]
    assert [cell.printed for cell in cells] == ["95 GB", None] and "448 GB" in cells[0].note
