"""Publishers, dates and editions, on small documents about an invented vendor."""

import pytest
from reading import extraction

from specproof.extractors.provenance import attributed, located
from specproof.extractors.provenance.editions import Candidate, editions_among
from specproof.facts.document import Document, Paragraph, Text
from specproof.facts.extraction import DocumentInfo, Extraction
from specproof.facts.vocabulary import Product, Vendor, load_vocabulary

BUILT_IN = load_vocabulary()
ZENTRA = Vendor(aliases=("Zentra Micro Devices",), domains=("zentra.com",), accounts=("zx-docs",))
VOCABULARY = type(BUILT_IN)(
    **dict(BUILT_IN)
    | {"vendors": {"Zentra": ZENTRA, "Quill": Vendor()}, "products": {"ZX900": Product(vendor="Zentra")}}
)
FIGURES = "The Zentra ZX900 has 192 GB of memory."


def info(text, location="document-1.md"):
    return located(extraction(text, "page.md", VOCABULARY).document, location, VOCABULARY)


def page(head="", body=""):
    return f"<!doctype html><html><head>{head}</head><body><h1>ZX900</h1><p>{FIGURES}</p>{body}</body></html>"


def sheet(*lines, margins=(), location="document-1.pdf"):
    blocks = tuple(Paragraph(content=Text(text=line)) for line in lines)
    document = Document(format="pdf", pages=2, blocks=blocks, margins=margins)
    read = Extraction(document=DocumentInfo(id="1", location=location, format="pdf", pages=2))
    return located(attributed(read, document, VOCABULARY).document, location, VOCABULARY)


@pytest.mark.parametrize(
    ("notice", "publisher"),
    [
        ("© Copyright 2025, Kestrel. Last updated on Jul 24, 2026.", "Kestrel"),
        ("Copyright © 2019–2025 Zentra Micro Devices, Inc. All rights reserved.", "Zentra"),
        ("© Copyright Kestrel Technologies Ltd, all rights reserved.", "Kestrel"),
        ("(c) 2024 The Regents of Northfield", "Regents of Northfield"),
        ("Kestrel Labs © 2024", "Kestrel"),
        ("Copyright 2024. All rights reserved.", None),
        ("© Zentra", None),
        ("Photo: © 2024 Zentra", None),
        ("Zentra and the Zentra logo are trademarks of Zentra.\n\n© 2025 Chip Weekly", "Chip Weekly"),
        ("© 2024 Zentra. All rights reserved.\n\n© 2025 Chip Weekly", "Chip Weekly"),
    ],
)
def test_a_notice_names_the_publisher(notice, publisher):
    assert info(f"# Notes\n\n{FIGURES}\n\n{notice}").publisher == publisher


@pytest.mark.parametrize(
    ("address", "publisher"),
    [
        ("https://www.zentra.com/zx900", "Zentra"),
        ("https://raw.githubusercontent.com/zx-docs/manual/main/zx900.md", "Zentra"),
        ("https://zentra.github.io/zx900.html", "Zentra"),
        ("https://github.com/someone/zentra/blob/main/zx900.md", "Someone"),
        ("https://www.kestrel.co.uk/zentra/zx900", "Kestrel"),
        ("https://forums.zentra.com/t/1", "forums.zentra.com"),
        ("https://zentra.com.evil.net/zx900", "Evil"),
        ("https://zentra.fans/zx900", "zentra.fans"),
        ("https://drive.google.com/file/1", None),
        ("http://127.0.0.1:8000/zx900", None),
        ("https://[broken", None),
    ],
)
def test_an_address_names_the_publisher(address, publisher):
    assert info(FIGURES, address).publisher == publisher


def test_a_file_keeps_its_imprint_on_any_site_and_a_page_is_its_sites():
    notice, shop = "© 2025 Zentra, Inc.", "https://www.chipshop.com/zx900"
    assert sheet(FIGURES, margins=(notice,), location=shop).publisher == "Zentra"
    assert info(page(body=f"<p>{notice}</p>"), shop).publisher == "Chipshop"
    assert info(page(f'<link rel="canonical" href="{shop}">', f"<p>{notice}</p>")).publisher == "Chipshop"
    assert info(page("<title>Nodes - Northfield Documentation</title>")).publisher == "Northfield"


def test_slides_are_their_authors_employers():
    assert sheet("ZX900", "A. Writer (writer@zentra.com)").publisher == "Zentra"
    assert sheet("ZX900", "writer@northfield.edu", margins=("© 2024 Zentra",)).publisher == "Northfield"
    assert sheet("ZX900", "writer@gmail.com").publisher is None


MANUAL = f"# Zentra ZX900™ architecture\n\nThis page describes the chip. {FIGURES}"


def test_a_manual_without_a_notice_is_the_vendors_by_its_voice():
    assert (info(MANUAL).publisher, info(MANUAL).publisher_by) == ("Zentra", "voice")
    assert info(MANUAL, "https://chipweekly.com/zx900").publisher == "Chipweekly"
    plain = MANUAL.replace("™", "")
    assert [info(plain, name).publisher for name in ("a.md", "zentra/a.md")] == [None, "Zentra"]


@pytest.mark.parametrize(
    "text",
    [
        f"# Zentra ZX900 datasheet\n\n{FIGURES}",
        f"# Zentra ZX900\n\nThe purpose-built Zentra® chip is here. {FIGURES}",
        f"{MANUAL} Zentra says that it ships in May.",
        f"{MANUAL} According to Zentra it ships in May.",
        f"{MANUAL} Ask Slurm for one.",
        f"{MANUAL} Quill has a rival, and Quill is cheaper.",
        f"{MANUAL}\n\n## Sources\n\nA datasheet.",
    ],
)
def test_no_name_or_title_makes_an_outsiders_text_the_vendors(text):
    assert info(text, "zentra/zentra-zx900-datasheet.md").publisher is None


@pytest.mark.parametrize(
    ("lines", "margin", "date"),
    [
        (["WP-01 | August 2017"], "© 2016 Zentra", "2017-08"),
        (["Rev. 4.0 November 2025"], "", "2025-11"),
        (["Oct 20, 2025"], "4/24/26, 6:59 PM", "2025-10-20"),
        (["Published 3 March 2024", "Last updated on Jul 24, 2026."], "", "2026-07-24"),
        (["Published 03/19/2025"], "", "2025-03-19"),
        (["Published 03/04/2025"], "", "2025"),
        ([], "© 2024 Zentra. 3267163. JUN24.", "2024-06"),
        ([], "© 2019-2023 Zentra", "2023"),
        (["Available in March 2027", "The chip was first shown to customers on 3 May 2024."], "", None),
        (["February 31, 2025"], "", None),
    ],
)
def test_a_printed_date(lines, margin, date):
    assert sheet("ZX900", *lines, margins=(margin,)).date == date


@pytest.mark.parametrize(
    ("location", "date"),
    [
        ("sheet-2024-09.md", "2024-09"),
        ("sheet_20240912.md", "2024-09-12"),
        ("Sheet March 2025.md", "2025-03"),
        ("https://chipweekly.com/2024/09/12/zx900", "2024-09-12"),
        ("backup-2021-01/sheet.md", None),
        ("zx-2080.md", None),
        ("zx2024.md", None),
    ],
)
def test_a_date_in_the_name_and_none_in_a_pages_copyright(location, date):
    assert info(page(body="<p>© 2026 Zentra</p>"), location).date == date


def editions(*names, products=None):
    topics = [{(product, "power")} for product in products or ["zx900"] * len(names)]
    found = [Candidate(DocumentInfo(id=n, location=n), each) for n, each in zip(names, topics, strict=True)]
    return [[names[position] for position in chain] for chain in editions_among(found)]


@pytest.mark.parametrize(
    "names",
    [
        ["sheet-rev1.pdf", "sheet-rev9.pdf", "Sheet_Rev10.pdf"],
        ["sheet-v1.9.pdf", "sheet-v1.10.html"],
        ["sheet-revA.pdf", "sheet-rev-B.pdf"],
        ["sheet-2024-09.pdf", "sheet-2025-03.pdf"],
        ["sheet-dec2024.pdf", "sheet-apr2025.pdf"],
        ["https://a.example/2024/09/sheet.pdf", "https://a.example/2025/03/sheet.pdf"],
    ],
)
def test_editions_are_ordered_by_their_names(names):
    assert editions(*reversed(names)) == [names]


def test_a_products_name_that_looks_like_a_revision_leaves_the_other_marks_in_force():
    names = ["r50-2024-09.md", "r50-2025-03.md"]
    assert editions(*names, products=["velmr50"] * 2) == [names]


@pytest.mark.parametrize(
    ("names", "products"),
    [
        (["notes-1.md", "notes-2.md"], None),
        (["sheet.pdf", "sheet-rev2.pdf"], None),
        (["a/sheet-rev1.pdf", "b/sheet-rev2.pdf"], None),
        (["sheet-rev1.pdf", "sheet-rev1.html"], None),
        (["sheet-2024.pdf", "sheet-2024-09.pdf"], None),
        (["kt-v4.md", "kt-v5.md"], ["kt-v4", "kt-v4"]),
        (["news-2025-03.md", "news-2025-04.md"], ["zx900", "qr70"]),
    ],
)
def test_what_is_only_named_alike_is_no_edition(names, products):
    assert editions(*names, products=products) == []
