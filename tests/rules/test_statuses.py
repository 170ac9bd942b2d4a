import pytest
from claim_sheets import VOCABULARY, rulebook, run, sheet, statuses

from specproof.facts.errors import UsageError
from specproof.rules import explain

TOTALS = "Rack | count of=accelerator | 72\nRack | memory_capacity | 31.1 TB\nK9 | memory_capacity | 432 GB"


def fact(analysis, text):
    (found,) = (each for each in analysis.facts if each.text == text)
    return found


def test_a_law_verifies_the_vendors_figures_only():
    assert fact(run(TOTALS), "432 GB").verified_by == ("rule:system-total",)
    third_party = fact(run(sheet(TOTALS, publisher="Blog")), "432 GB")
    assert (third_party.status, len(third_party.checks)) == ("stated", 1)


@pytest.mark.parametrize(("publisher", "proofs"), [("Blog", ("publisher:Blog",)), ("ACME", ()), (None, ())])
def test_only_an_independent_publisher_confirms(publisher, proofs):
    analysis = run("K9 | power | 1400 W", sheet("K9 | power | 1.4 kW", publisher=publisher))
    assert [each.verified_by for each in analysis.facts] == [proofs]


def test_a_vague_claim_supports_a_fact_only_if_exactly_one_fits():
    vague = "K9 | compute format=fp32 | 163 TFLOPS"
    vector, matrix = (f"K9 | compute format=fp32 engine={e} | 163.4 TFLOPS\n" for e in ("vector", "matrix"))
    assert [len(each.claims) for each in run(vague, vector).facts] == [2]
    assert [len(each.claims) for each in run(vague, vector + matrix).facts] == [1, 1, 1]


def test_a_third_party_cannot_lend_the_vendor_a_qualifier():
    blog = sheet("K9 | compute format=fp8 sparsity=dense | 20 PFLOPS", publisher="Blog")
    analysis = run("K9 | compute format=fp8 | 20 PFLOPS", blog)
    assert [(each.qualifiers.get("sparsity"), each.status) for each in analysis.facts] == [
        (None, "stated"),
        ("dense", "stated"),
    ]


def test_copies_of_a_document_count_once():
    assert run(sheet(TOTALS), sheet(TOTALS)) == run(sheet(TOTALS))


def test_explain_says_why_figures_agree_and_what_a_rule_lacked():
    analysis = run(
        "Rack | memory_capacity | 31.1 TB\nRack | count of=accelerator | 72", "Rack | memory_capacity | 31 TB"
    )
    told = explain(analysis, fact(analysis, "31.1 TB").id[:6], VOCABULARY, rulebook())
    assert told.agreements == (
        "31 TB agrees with 31.1 TB: 31 TB means [30.5 to 31.5) TB, which overlaps [31.05 to 31.15) TB",
    )
    assert "system-total lacks each: the same figure of its accelerator" in told.missing


def test_everything_with_an_id_can_be_explained():
    analysis = run(TOTALS.replace("432", "288"))
    for thing in (*analysis.facts, *analysis.findings, *analysis.checks, *analysis.claims):
        told = explain(analysis, thing.id, VOCABULARY, rulebook())
        assert told.kind == type(thing).__name__.lower() and told.claims and told.checks and told.documents
    with pytest.raises(UsageError, match="no fact, finding"):
        explain(analysis, "zzz", VOCABULARY, rulebook())


def test_only_the_vendor_disputes_the_vendors_figure():
    def blog(name, figure):
        return sheet(f"K9 | compute format=bf16 {figure}", name, publisher=name)

    vendor = "K9 | compute format=bf16 sparsity=dense engine=matrix | 2.5 PFLOPS"
    analysis = run(
        vendor, blog("A", "sparsity=dense | 2300 TFLOPS"), blog("B", "sparsity=dense | 2500 TFLOPS")
    )
    assert statuses(analysis, "compute") == {"2.5 PFLOPS": "verified", "2,300 TFLOPS": "disputed"}
    assert len(analysis.findings) == 1


def test_a_third_partys_total_does_not_dispute_the_vendors_input():
    rack, chip = TOTALS.replace("432", "288").rsplit("\n", 1)
    found = statuses(run(chip, sheet(rack, publisher="Blog")), "memory_capacity")
    assert found == {"288 GB": "stated", "31.1 TB": "disputed"}


def test_a_bound_never_absorbs_an_exact_figure():
    blog = sheet("K9 | scale_up_bandwidth | 1075.2 GB/s", publisher="Blog")
    analysis = run("K9 | scale_up_bandwidth | >153.6 GB/s", blog)
    assert statuses(analysis, "scale_up_bandwidth") == {"over 153.6 GB/s": "stated", "1,075.2 GB/s": "stated"}


@pytest.mark.parametrize("publisher", ["Acme Inc.", "Acme Systems", "acme.com"])
def test_a_vendors_other_page_is_no_independent_publisher(publisher):
    analysis = run("K9 | power | 700 W", sheet("K9 | power | 0.7 kW", publisher=publisher))
    assert [(each.status, each.rank) for each in analysis.facts] == [("stated", "vendor")]


def test_a_source_with_less_trust_neither_disputes_nor_verifies():
    doubtful = sheet("K9 | power | 750 W\nK9 | clock | 2 GHz", publisher="Blog", trust="less")
    analysis = run("K9 | power | 700 W\nK9 | clock | 2 GHz", doubtful)
    assert [finding.level for finding in analysis.findings] == ["info"]
    assert {(f.text, f.status, f.rank) for f in analysis.facts} == {
        ("700 W", "stated", "vendor"),
        ("2 GHz", "stated", "vendor"),
        ("750 W", "stated", "less_trusted"),
    }


def test_a_source_with_no_trust_makes_no_fact_and_no_finding():
    analysis = run("K9 | power | 700 W", sheet(TOTALS + "\nK9 | power | 750 W", trust="none"))
    assert [each.text for each in analysis.facts] == ["700 W"] and not analysis.findings
    assert len(analysis.claims) == 5
