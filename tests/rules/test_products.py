import pytest
from claim_sheets import VOCABULARY, alarms, decide, run, sheet

from specproof.facts.names import Names, find_subjects


def said(name, watts=300, publisher=None, **identity):
    page = sheet(f"{name} | power | {watts} W", f"{name}-{watts}", publisher)
    subjects = (page.subjects[0].model_copy(update={"vendor": None, **identity}),)
    return page.model_copy(update={"subjects": subjects})


def products(*names):
    return run(*(said(name) for name in names)).subjects


@pytest.mark.parametrize(
    "names",
    [
        ("Q100 SXM 40GB", "Q100 40GB SXM", "Q100-SXM4-40GB", "Q100 SXM 40", "Q100 40 GB SXM"),
        ("Q100", "Q100s", "Q100 GPU", "NVIDIA Q100", "Q100 Tensor Core GPU"),
        ("Velm R40", "R40", "Velm R-40"),
        ("H100 PCIe", "Hopper H100 PCI-E"),
        ("TPU v6e", "Trillium"),
    ],
)
def test_spellings_are_joined(names):
    (product,) = products(*names)
    assert {product.name, *product.aliases} == set(names)


@pytest.mark.parametrize(
    "names",
    [
        ("Falcon X200", "Osprey X200", "X200"),
        ("Q40", "Q40S"),
        ("L40", "L40s"),
        ("n150", "n150s"),
        ("RX 5700", "RX 5700 XT"),
        ("A100", "DGX A100"),
        ("Q100 40GB", "Q100 80GB", "Q100 PCIe"),
    ],
)
def test_names_that_differ_stay_apart(names):
    assert len(products(*names)) == len(names)


def test_joined_spellings_are_checked_against_each_other_and_can_be_parted():
    pages = (said("Q100 SXM 40GB", 400), said("Q100 40GB SXM", 500))
    analysis = run(*pages)
    assert len(alarms(analysis)) == 1 and len({fact.subject for fact in analysis.facts}) == 1
    assert {claim.subject for claim in analysis.claims} == {"Q100 SXM 40GB", "Q100 40GB SXM"}
    assert not run(*pages, decisions=decide(analysis, analysis.findings[0], "different")).findings


def test_a_bare_name_is_linked_to_its_variants_and_may_mean_any():
    pages = [said("Q100 SXM", 400), said("Q100 80GB SXM", 400), said("Q100 PCIe", 250, vendor="Acme")]
    analysis = run(*pages, said("Q100", 400), said("Q100", 250))
    assert {s.name: s.variant_of for s in analysis.subjects} == {
        "Q100": None,
        "Q100 SXM": "q100",
        "Q100 PCIe": "q100",
        "Q100 80GB SXM": "q100sxm",
    }
    assert {subject.vendor for subject in analysis.subjects} == {"Acme"} and not alarms(analysis)


def test_each_site_has_its_own_node():
    def node(name, watts, site):
        return said(name, watts, site, kind="system")

    analysis = run(node("A100 node", 2000, "North"), node("A100 node", 3000, "South"))
    assert sorted(s.name for s in analysis.subjects) == ["A100 node (North)", "A100 node (South)"]
    assert (
        not analysis.findings and len(find_subjects("A100 node", analysis.subjects, Names(VOCABULARY))) == 2
    )
    assert len(run(node("A100 node", 2000, "North"), node("A100 node", 2100, "North")).subjects) == 1
    assert len(alarms(run(node("Borealis node", 2000, "North"), node("Borealis node", 3000, "South")))) == 1


def test_kind_and_vendor_come_from_the_best_evidence():
    strays = [said("Q100", 301 + n, kind="system", vendor="Boxco") for n in range(2)]
    for right in (
        [said("Q100", 300, "Acme", vendor="Acme")],
        [said("Q100", n, vendor="Acme") for n in (7, 8, 9)],
    ):
        assert [(s.kind, s.vendor) for s in run(*strays, *right).subjects] == [("chip", "Acme")]
    (known,) = run(said("A100 80GB SXM", kind="system", vendor="Boxco")).subjects
    assert (known.kind, known.vendor) == ("chip", "NVIDIA")


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("nvidia a100-sxm4-80gb", "A100 80GB SXM"),
        ("A100 SXM 80 GB", "A100 80GB SXM"),
        ("A100s", "A100"),
        ("NVIDIA A100 Tensor Core GPU", "A100"),
        ("AMD Radeon RX 5700 XT", "Radeon RX 5700 XT"),
        ("rx5700xt", "Radeon RX 5700 XT"),
        ("r40", "Velm R40"),
        ("Google Trillium", "TPU v6e"),
        ("A100 PCIe", None),
        ("RX 5700", None),
        ("X200", None),
    ],
)
def test_any_usual_spelling_finds_a_product_and_no_other(typed, found):
    known = products(
        "A100", "A100 80GB SXM", "Radeon RX 5700 XT", "Velm R40", "TPU v6e", "Falcon X200", "Osprey X200"
    )
    assert [subject.name for subject in find_subjects(typed, known, Names(VOCABULARY))] == [found] * bool(
        found
    )


def test_a_part_number_is_the_card_that_has_it_behind_a_chips_name():
    analysis = run(said("Gaudi 3 QL-338", vendor="Intel"), said("QL-338", kind="system"), said("Gaudi 3"))
    (card,) = find_subjects("QL-338", analysis.subjects, Names(VOCABULARY))
    assert (card.name, card.kind, card.vendor) == ("Gaudi 3 QL-338", "chip", "Intel")
    alone = products("Gaudi 3 QL-338")
    assert find_subjects("QL-338", alone, Names(VOCABULARY)) == list(alone)
