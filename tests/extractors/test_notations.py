"""Ordinary ways of writing a figure, each read through to its claim."""

import pytest
from commands import specproof
from pdf_pages import HEIGHT, Sheet
from PIL import Image
from reading import claims, extraction
from reportlab.lib.utils import ImageReader

BOTH = {
    "Kite K1: power = 350 W",
    "Kite K2: power = 700 W",
    "Kite K1: memory_bandwidth = 1.6 TB/s",
    "Kite K2: memory_bandwidth = 3.2 TB/s",
}


def table(*rows, title="Kite K2 accelerator"):
    head, *body = (f"|{row}|" for row in rows)
    return "\n".join([f"# {title}\n", head, "|---" * (head.count("|") - 1) + "|", *body])


def cell(label, value):
    return table("Item|Value", f"{label}|{value}")


def sentence(text):
    return f"# Kite K2 accelerator\n\n{text}"


@pytest.mark.parametrize(
    ("label", "written", "meant"),
    [
        ("Memory bandwidth", ".6 TB/s", "0.6 TB/s"),
        ("Memory bandwidth", "3·2 TB/s", "3.2 TB/s"),
        ("Memory bandwidth (TB/s)", "6E-01", "0.6 TB/s"),
        ("Memory bandwidth", "3.2 TB s⁻¹", "3.2 TB/s"),
        ("Memory bandwidth (GB/s)", "3200 (1)", "3,200 GB/s"),
        ("TDP", "700 ± 25 W", "700 W"),
        ("TDP", "350−400 W", "350–400 W"),
        ("Transistors (millions)", "80,000", "80,000 million"),
        ("Transistors, M", "80,000", "80,000 million"),
        ("Transistors", "4,000M", "4,000 million"),
        ("Transistors", "4,000 M", "4,000 million"),
        ("Transistors", "58B", "58 billion"),
        ("Transistors", "58 B", "58 billion"),
        ("Transistors", "1.2T", "1.2 trillion"),
    ],
)
def test_a_cell(label, written, meant):
    assert [claim.text for claim in extraction(cell(label, written)).claims] == [meant]


@pytest.mark.parametrize(
    ("written", "meant"), [("1.2T", "1.2 trillion"), ("58B", "58 billion"), ("900M", "900 million")]
)
def test_a_letter_gives_the_size_of_a_count_of_transistors(written, meant):
    assert claims(sentence(f"The Kite K2 has {written} transistors.")) == {f"Kite K2: transistors = {meant}"}
    assert claims(sentence(f"The Kite K2 runs a {written} model.")) == set()


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", table("Item|Unit|Kite K1|Kite K2", "TDP|W|350|700", "Memory bandwidth|TB/s|1.6|3.2")),
        ("a.md", table("Item|Kite K1|Kite K2|Unit", "TDP|350|700|W", "Memory bandwidth|1.6|3.2|TB/s")),
        ("a.csv", "Product,TDP,Memory bandwidth\n,W,TB/s\nKite K1,350,1.6\nKite K2,700,3.2"),
        ("a.csv", "Product,TDP,Memory bandwidth\nUnit,[W],[TB/s]\nKite K1,350,1.6\nKite K2,700,3.2"),
        (
            "a.html",
            "<table><caption>Power in W, bandwidth in TB/s</caption><tr><th>Product<th>TDP"
            "<th>Memory bandwidth<tr><td>Kite K1<td>350<td>1.6<tr><td>Kite K2<td>700<td>3.2</table>",
        ),
    ],
)
def test_units_that_stand_apart(name, source):
    assert claims(source, name) == BOTH


def test_a_unit_column_without_a_header():
    assert claims("Kite K2 accelerator\nTDP,700,W\nMemory bandwidth,3.2,TB/s", "a.csv") == {
        claim for claim in BOTH if "K2" in claim
    }


def test_a_caption_gives_each_metric_its_own_unit():
    rows = table("Item|Kite K2", "Memory|96", "Memory bandwidth|3.2").partition("\n\n")[2]
    assert claims(f"Table 1: Memory in GB, bandwidth in TB/s\n\n{rows}") == {
        "Kite K2: memory_capacity = 96 GB",
        "Kite K2: memory_bandwidth = 3.2 TB/s",
    }


@pytest.mark.parametrize(
    "source",
    [
        cell("Memory bandwidth", "2.8 → 3.2 TB/s"),
        cell("Memory bandwidth (TB/s)", "2.8 -> 3.2"),
        cell("Memory bandwidth", "3.2 TB/s (was 2.8)"),
        cell("Memory bandwidth (TB/s)", "3.2 (was 2.8)"),
        cell("Memory bandwidth", "3.2 TB/s (previously 2.8 TB/s)"),
        cell("Memory bandwidth", "~~2.8~~ 3.2 TB/s"),
        cell("Memory bandwidth (TB/s)", "~~2.8~~ 3.2"),
        sentence("The Kite K2's memory bandwidth: 2.8 → 3.2 TB/s."),
        sentence("The Kite K2 has a memory bandwidth of 3.2 TB/s (was 2.8)."),
        sentence("The Kite K2 has 3.2 TB/s of memory bandwidth (was 2.8)."),
        sentence("The Kite K2 has ~~2.8 TB/s~~ 3.2 TB/s of memory bandwidth."),
    ],
)
def test_a_replaced_figure_is_old(source):
    assert {(claim.metric, claim.text, claim.stance) for claim in extraction(source).claims} == {
        ("memory_bandwidth", "2.8 TB/s", "old"),
        ("memory_bandwidth", "3.2 TB/s", "asserted"),
    }


@pytest.mark.parametrize(
    "source",
    [
        table("Parameter|Min|Typ|Max|Unit", "Power|300|550|700|W"),
        table("Parameter|Min.|Typ.|Max.", "Power (W)|–|550|700"),
        table("Parameter|Typical|Max", "Power|550 W|700 W"),
    ],
)
def test_min_typ_and_max_are_one_products(source):
    assert claims(source) == {"Kite K2: typical_power = 550 W", "Kite K2: power = 700 W"}


@pytest.mark.parametrize("mark", ['"', "〃", "″", "ditto"])
def test_a_ditto_mark_repeats_the_row_above(mark):
    source = table("Product|Memory|TDP", "Kite K1|48 GB|350 W", f"Kite K2|{mark}|700 W", title="Cards")
    assert "Kite K2: memory_capacity = 48 GB" in claims(source)


@pytest.mark.parametrize(
    "source",
    [
        "Product,TDP (W),Memory bandwidth (TB/s)\nKite K1,350,1.6\nKite K2,700,3.2\nTotal,1050,4.8",
        "Item,Kite K1,Kite K2,Total\nTDP (W),350,700,1050\nMemory bandwidth (TB/s),1.6,3.2,4.8",
        "Product,TDP,Memory bandwidth\n<b>Kite K1</b>,350&nbsp;W,1.6 TB/s\nKite K2,700W<sup>1</sup>,3.2 TB/s",
    ],
)
def test_what_spreadsheets_and_exports_add(source):
    assert claims(source, "a.csv") == BOTH


def test_a_date_is_no_product():
    assert claims("Released,Memory (GB),TDP (W)\n2024-03-01,96,700\n2025-06-15,144,900", "a.csv") == set()


def datasheet(path, *, is_scan, sum="8 x 96 GB = 768 GB"):
    sheet = Sheet()
    if is_scan:
        sheet.canvas.drawImage(ImageReader(Image.new("L", (8, 8), 250)), 0, 0, 600, HEIGHT)
        sheet.canvas.addLiteral("3 Tr")
    rows = [["Specification", "Kite K2"], ["Memory", "96 GB"], ["Memory bandwidth", "3.2 TB/s"]]
    sheet.text(72, 100, "Kite K2 accelerator", 20).rows([72, 200], 140, rows)
    path.write_bytes(sheet.text(72, 260, f"In all, {sum}.").content())
    return path


def test_a_scans_figure_is_unsure_until_another_document_gives_it(tmp_path):
    scan, printed = datasheet(tmp_path / "a.pdf", is_scan=True), datasheet(tmp_path / "b.pdf", is_scan=False)
    alone, both = (specproof("check", *paths, "--format", "json").json for paths in ([scan], [scan, printed]))
    assert {claim["reason"] for claim in alone["claims"]} == {"read from a picture"}
    for result, is_sure in ((alone, False), (both, True)):
        (fact,) = [fact for fact in result["facts"] if fact["metric"] == "memory_bandwidth"]
        assert (fact["confidence"] >= 0.9) is is_sure


@pytest.mark.parametrize("is_scan", [True, False])
def test_a_wrong_sum_in_a_scan_is_only_a_question(tmp_path, is_scan):
    path = datasheet(tmp_path / "a.pdf", is_scan=is_scan, sum="8 x 96 GB = 708 GB")
    findings = specproof("check", path, "--format", "json").json["findings"]
    assert [finding["question"] for finding in findings if "708" in finding["summary"]] == [is_scan]


@pytest.mark.parametrize(
    ("row", "claim"),
    [
        ("Transistors|80,000,000,000|", "transistors = 80,000,000,000"),
        ("Transistors|80,000|millions", "transistors = 80,000 million"),
        ("Memory bandwidth|4.8 TB ps|", "memory_bandwidth = 4.8 TB/s"),
        ("TDP|700<small>1</small> W|", "power = 700 W"),
        ("Memory|96<sub>1</sub> GB|", "memory_capacity = 96 GB"),
    ],
)
def test_a_scale_a_rate_and_a_small_mark_are_read_whole(row, claim):
    assert claims(table("Item|Value|Unit", row)) == {f"Kite K2: {claim}"}


@pytest.mark.parametrize("row", ["Transistors|80", "TDP|700 (600) W", "Memory bandwidth|3,2 To/s"])
def test_a_named_metrics_number_without_a_unit_is_listed(row):
    read = extraction(table("Item|Value", row))
    assert (read.claims, [each.reason for each in read.unplaced]) == ((), ["no unit is printed"])


@pytest.mark.parametrize("cell", ["3.2 TB/s [was: 2.8 TB/s]", "3.2 TB/s (old: 2.8)", "3.2 ← 2.8 TB/s"])
def test_the_old_figure_may_come_second(cell):
    read = extraction(table("Item|Value", f"Memory bandwidth|{cell}"))
    assert {claim.text: claim.stance for claim in read.claims} == {"3.2 TB/s": "asserted", "2.8 TB/s": "old"}


def test_a_typical_value_is_the_rating_only_without_a_maximum():
    source = table("Item|Min|Typ|Max|Unit", "Boost clock|900|1500|1800|MHz", "Memory|–|96|–|GB")
    assert claims(source) == {"Kite K2: clock boost = 1,800 MHz", "Kite K2: memory_capacity = 96 GB"}


def test_a_link_that_another_page_defines_is_its_text():
    source = table("Product|TDP", "[Kite K1][ref-k1]|350 W", "[Kite K2][ref-k2]|700 W", title="Cards")
    assert claims(source) == {"Kite K1: power = 350 W", "Kite K2: power = 700 W"}
