import io
import zipfile

import pytest
from office_files import SPECS, document, outline, saved, workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.worksheet.cell_range import CellRange

from specproof.extractors.readers import read
from specproof.extractors.readers.office.number_formats import shown
from specproof.facts.errors import DocumentError
from specproof.facts.limits import Limits


def test_a_sheet_is_a_heading_and_each_cell_knows_its_address():
    book = workbook([[], *([None, *row] for row in SPECS)])
    assert outline(book) == ["#Specs", SPECS]
    assert document(book).blocks[1].rows[2][2].content.locate(0, 3).place == "sheet Specs, cell D4"


def test_a_default_name_is_no_product_but_ends_the_sheet_before():
    book = workbook(name="Sheet1")
    book.create_sheet("Sheet2").append(["TDP", "300 W"])
    assert outline(book) == [SPECS, "#Sheet", [["TDP", "300 W"]]]


def test_a_title_above_the_header_and_a_note_below():
    book = workbook([["Our accelerators"], ["Exported:", "3 May"], [], *SPECS, ["* With sparsity"]])
    book.active.merge_cells("A1:C1")
    assert outline(book) == ["#Specs", "##Our accelerators", "Exported: 3 May", SPECS, "With sparsity"]


def test_merged_cells_stand_in_every_slot():
    book = workbook([[None, "QX100"], [None, "SXM", "PCIe"], ["Memory", "96 GB"], ["TDP", "700 W", "350 W"]])
    book.active.merge_cells("B1:C1")
    book.active.merge_cells("B3:C3")
    assert outline(book)[1] == [
        ["", "QX100", "QX100"],
        ["", "SXM", "PCIe"],
        ["Memory", "96 GB", "96 GB"],
        ["TDP", "700 W", "350 W"],
    ]


def test_tables_above_each_other():
    second = [["Model", "TDP (W)", "Clock (MHz)"], ["QX300", "300", "1900"]]
    book = workbook([["Cards"], *SPECS, [], ["Modules"], *second])
    assert outline(book) == ["#Specs", "##Cards", SPECS, "##Modules", second]


def test_a_bold_row_after_a_gap_is_a_header_and_a_plain_one_is_not():
    rest = [["Cooling", "Air", "Liquid"], ["Clock", "1.7 GHz", "1.9 GHz"]]
    book = workbook([*SPECS, [], *rest])
    assert outline(book)[1:] == [SPECS + rest]
    for cell in book.active[6]:
        cell.font = Font(bold=True)
    assert outline(book)[1:] == [SPECS, rest]


def test_tables_beside_each_other_but_not_a_spacer_column():
    left, right = [["Memory", "96 GB"], ["TDP", "400 W"]], [["Memory", "144 GB"], ["TDP", "700 W"]]
    rows = [["QX100", None, None, "QX200"], *([*a, None, *b] for a, b in zip(left, right, strict=True))]
    assert outline(workbook(rows)) == ["#Specs", "##QX100", left, "##QX200", right]
    assert outline(workbook([[*row[:2], None, row[2]] for row in SPECS])) == ["#Specs", SPECS]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (3.2, '0.0 "TB/s"', "3.2 TB/s"),
        (3, '0.00" TB/s"', "3.00 TB/s"),
        (1200, r"#,##0\ \W", "1200 W"),
        (96, 'General" GB"', "96 GB"),
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (0.6, "#.##", "0.6"),
        (0.6, ".00", "0.60"),
        (0.189, "0.0%", "18.9%"),
        (1.25e15, "0.00E+00", "1.25E+15"),
        (80e9, '0,,," billion"', "80 billion"),
        (4800, '[>=1000]0.0," TB/s";0" GB/s"', "4.8 TB/s"),
        (900, '[>=1000]0.0," TB/s";0" GB/s"', "900 GB/s"),
        (1200, '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', "1200"),
        (-5, "0;[Red](0)", "(5)"),
        (-5, "0.0", "-5.0"),
        (1.5, '# ?/? "GB"', "1.5 GB"),
        (12, "[$€-407] 0", "€ 12"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(value, number_format, text):
    assert shown(value, number_format) == text


def test_a_formula_gives_its_saved_value():
    book = workbook([["Memory", "=8*12"], ["TDP", "400 W"]])
    book.active["B1"].number_format = '0 "GB"'
    target = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved(book))) as source, zipfile.ZipFile(target, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"</f><v></v>", b"</f><v>96</v>"))
    assert read(target.getvalue(), "a.xlsx", Limits()).blocks[1].rows[0][1].content.text == "96 GB"


def test_what_is_hidden_asserts_nothing_but_a_folded_group_does():
    book = workbook()
    old = book.create_sheet("Draft")
    old.append(["TDP", "1 W"])
    old.sheet_state = "hidden"
    book.active.column_dimensions["B"].hidden = True
    book.active.row_dimensions[2].hidden = True
    book.active.row_dimensions.group(4, hidden=True)
    assert outline(book) == ["#Specs", [[row[0], row[2]] for row in (SPECS[0], *SPECS[2:])]]


def test_raised_and_struck_parts_of_a_cell():
    book = workbook()
    book.active["B2"] = CellRichText(TextBlock(InlineFont(strike=True), "80 GB"), " 96 GB")
    book.active["B4"] = CellRichText("400", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    rows = document(book).blocks[1].rows
    assert (rows[1][1].content.text, rows[1][1].content.struck) == ("80 GB 96 GB", ((0, 5),))
    assert (rows[3][1].content.text, rows[3][1].content.marks) == ("400", ((3, "1"),))


def test_a_far_cell_costs_nothing_and_a_huge_merge_is_refused():
    book = workbook()
    book.active["XFD1048576"] = "End"
    assert [row[:3] for row in outline(book)[1][:4]] == SPECS
    book.active.merged_cells.add(CellRange("E1:XFC1000000"))
    with pytest.raises(DocumentError, match="more than 1,000,000 cells"):
        document(book)


def test_accents_as_macos_stores_them():
    assert outline(workbook([["Me\u0301moire", "96 GB"]]))[1] == [["Mémoire", "96 GB"]]
