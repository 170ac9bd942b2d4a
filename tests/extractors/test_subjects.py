import pytest
from reading import claims, extraction

MEMORY = "\n\n- Memory: 96 GB\n- TDP: 300 W"


def subjects(text):
    return {subject.name: subject for subject in extraction(text).subjects}


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Zentra ZX900 accelerator", "ZX900"),
        ("Oakmere Heddle 3 architecture", "Heddle 3"),
        ("Intel Data Center GPU Max 1770", "Max 1770"),
        ("HL-425L Mezzanine Card Datasheet", "HL-425L"),
        ("Meet Fenlark", "Fenlark"),
        ("Atlas 950 Technical Specifications", "Atlas 950"),
        ("Bow-2000 overview", "Bow-2000"),
        ("Kite K2 SXM", "Kite K2 SXM"),
    ],
)
def test_the_title_names_the_product(title, name):
    assert {claim.subject for claim in extraction(f"# {title}{MEMORY}").claims} == {name}


def test_spellings_of_a_name_share_an_id():
    ids = {extraction(f"# {name}{MEMORY}").claims[0].subject_id for name in ("Kite 3", "KITE-3", "Kite3 GPU")}
    assert len(ids) == 1


def test_a_page_without_a_name_gives_no_claim():
    found = extraction(f"# Technical specifications{MEMORY}")
    assert (found.claims, {figure.reason for figure in found.unplaced}) == ((), {"no product is named"})


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("SXM | PCIe", {"Kite K2 SXM", "Kite K2 PCIe"}),
        ("Kite K2 Standard | Kite K2 Pro", {"Kite K2 Standard", "Kite K2 Pro"}),
        ("Kite K2 40GB | Kite K2 80GB", {"Kite K2 40GB", "Kite K2 80GB"}),
    ],
)
def test_columns_are_variants(header, names):
    found = subjects(f"# Kite K2\n\n| | {header} |\n|-|-|-|\n| TDP | 700 W | 350 W |")
    assert {name for name, subject in found.items() if subject.variant_of == found["Kite K2"].id} == names


def test_a_platform_beside_its_chip_is_a_system_built_of_it():
    found = subjects("# Kite K2\n\n| | Kite K2 GPU | Kite K2 Platform |\n|-|-|-|\n| HBM | 96 GB | 768 GB |")
    assert (found["Kite K2 Platform"].kind, found["Kite K2 Platform"].built_of) == (
        "system",
        found["Kite K2"].id,
    )


def test_what_counts_accelerators_is_a_system():
    found = subjects("# Auk R64\n\nThe Auk R64 joins 64 liquid-cooled Auk A8 GPUs.")
    assert (found["Auk R64"].kind, found["Auk R64"].built_of) == ("system", found["Auk A8"].id)


def test_a_rack_is_not_its_node():
    table = "# Auk R64\n\n| Item | Value |\n|-|-|\n| GPUs | 64 |\n| GPUs per node | 4 |"
    assert claims(table) == {"Auk R64: count accelerator = 64", "Auk R64 node: count accelerator = 4"}


def test_an_architecture_stands_for_the_documents_product():
    text = "# Kite K2\n\nKite K2 uses the LARK 5 architecture.\n\nThe LARK 5 GPU has 96 GB of HBM."
    assert claims(text) == {"Kite K2: memory_capacity = 96 GB"}


def test_a_headings_odd_word_does_not_displace_the_product():
    text = f"# Kite K2\n\n## Novel design\n\nNovel ideas went into this chip and its board.{MEMORY}"
    assert {claim.subject for claim in extraction(text).claims} == {"Kite K2"}


def test_a_host_processor_is_no_subject():
    assert claims("# Aviary A8 server\n\nThe Marlow CPU has 480 GB of memory.") == {
        "Aviary A8: memory_capacity host per cpu = 480 GB"
    }


def test_the_catalogue_adds_kinship():
    found = subjects("Helios has 31 TB of HBM.")
    assert found["Helios"].built_of == found["MI455X"].id


def test_publisher_and_date_are_read_from_the_document():
    info = extraction(f"# Kite K2\n\nPublished 3 March 2026{MEMORY}\n\n© 2026 Oakmere Silicon").document
    assert (info.publisher, info.date) == ("Oakmere", "2026-03-03")


def test_a_maker_may_name_products_after_itself():
    text = "# Cards\n\nThe Oakmere 320T card is new. It draws 300 W.\n\n© 2026 Oakmere"
    assert claims(text) == {"Oakmere 320T: power = 300 W"}


def test_a_title_may_give_a_products_part_number_too():
    assert {claim.subject for claim in extraction(f"# Kite 3 Accelerator HL-425L Card{MEMORY}").claims} == {
        "Kite 3"
    }


def test_a_title_of_two_rivals_leaves_a_figure_open():
    assert claims(f"# Kite K2 versus Lark L5{MEMORY}") == set()


def test_a_sheet_on_one_variant_calls_it_by_its_base_name():
    assert claims("# KT300 PCIe\n\nThe KT300 draws 350 W.") == {"KT300 PCIe: power = 350 W"}


def test_a_label_may_name_the_chip_of_the_systems_beside_it():
    table = "# Machines\n\n| | Auk A8 | Auk A64 |\n|-|-|-|\n"
    table += "| Number of Kite K2 chips | 8 | 64 |\n| HBM per chip | 96 GB | 96 GB |"
    assert "Kite K2: memory_capacity = 96 GB" in claims(table)


@pytest.mark.parametrize(
    ("title", "vendor"), [("KT300 datasheet", "Oakmere"), ("A first look at KT300", None)]
)
def test_only_a_datasheet_makes_its_publisher_the_vendor(title, vendor):
    assert subjects(f"# {title}{MEMORY}\n\n© 2026 Oakmere Systems")["KT300"].vendor == vendor


def test_a_counted_chip_loses_its_makers_name():
    assert "Puffin P60" in subjects("# Norland NS4 server\n\n- GPUs: 4x Ardent Puffin P60\n- HBM: 240 GB")
