"""Pages that are turned, cropped, corrected or only skimmed read as the plain page does."""

import io

import pypdfium2
import pytest
from pdf_pages import COMPARISON, HEIGHT, PROSE, SPECS, Sheet, grids, texts

from specproof.extractors.readers.pdf import files, read_pdf
from specproof.facts.errors import DocumentError
from specproof.facts.limits import Limits

COLUMNS = [72, 200, 300, 400]


def changed(sheet, change):
    pdf, file = pypdfium2.PdfDocument(sheet.content()), io.BytesIO()
    change(pdf[0])
    pdf.save(file)
    return file.getvalue()


def two_columns():
    sheet = Sheet().text(72, 100, "Zeta Z1", 20).lines(72, 140, PROSE).rows([340, 440], 140, SPECS)
    for row in range(len(SPECS)):
        sheet.rule(340, 540, 145 + 16 * row)
    return sheet


def is_inked(content, box):
    picture = pypdfium2.PdfDocument(content)[0].render(grayscale=True).to_pil()
    return picture.crop(box).getextrema()[0] < 128


@pytest.mark.parametrize(
    "change",
    [
        *(lambda page, angle=angle: page.set_rotation(angle) for angle in (90, 180, 270)),
        lambda page: page.set_cropbox(-100, -100, 900, 1100),
        lambda page: page.set_cropbox(50, 300, 600, 740),
    ],
    ids=["90", "180", "270", "crop box past the media box", "cropped"],
)
def test_a_turned_or_cropped_page(change):
    content, plain = changed(two_columns(), change), two_columns().read()
    document = read_pdf(content, Limits())
    assert (grids(document), texts(document)) == ([SPECS], texts(plain))
    assert is_inked(content, document.blocks[-1].rows[3][1].content.locate(0, 3).box)


@pytest.mark.parametrize("angle", [90, -90])
def test_column_headers_that_stand_on_end(angle):
    sheet = Sheet().rows(COLUMNS, 160, COMPARISON[1:])
    for x, name in zip(COLUMNS[1:], COMPARISON[0][1:], strict=True):
        sheet.canvas.saveState()
        sheet.canvas.translate(x + 12, HEIGHT - (146 if angle > 0 else 112))
        sheet.canvas.rotate(angle)
        sheet.canvas.drawString(0, 0, name)
        sheet.canvas.restoreState()
    assert grids(sheet.read()) == [COMPARISON]


def struck(document):
    cells = [c.content for b in document.blocks if b.kind == "table" for row in b.rows for c in row]
    prose = [block.content for block in document.blocks if block.kind != "table"]
    return [text.text[start:end] for text in cells + prose for start, end in text.struck]


def test_a_line_through_a_figure_strikes_it_out():
    rows = [*SPECS[:3], ["Power", "650 W 700 W"]]
    in_table = Sheet().rows([72, 200], 130, rows).rule(200, 229, 175).read()
    in_prose = Sheet().text(72, 100, "650 W 700 W is all that it draws.").fill(72, 96.5, 101, 97.2, 0).read()
    assert (grids(in_table), struck(in_table), struck(in_prose)) == ([rows], ["650 W"], ["650 W"])


def test_a_line_through_a_part_of_a_word_parts_two_figures():
    document = Sheet().text(72, 100, "6501,200 W is all that it draws.").fill(72, 96.5, 88.7, 97.2, 0).read()
    assert (struck(document), document.blocks[0].content.text[:11]) == (["650"], "650 1,200 W")


def test_an_annotation_strikes_out_too():
    sheet = Sheet().text(72, 100, "650 W 700 W is all that it draws.")
    sheet.canvas.highlightAnnotation("", (72, HEIGHT - 102, 101, HEIGHT - 91))
    content = sheet.content().replace(b"/Subtype /Highlight", b"/Subtype /StrikeOut")
    assert struck(read_pdf(content, Limits())) == ["650 W"]


def test_an_underline_or_a_passing_rule_strikes_nothing():
    sheet = Sheet().text(72, 100, "700 W").rule(72, 101, 101).text(72, 200, "96 GB").rule(20, 500, 197)
    assert struck(sheet.read()) == []


def test_only_pages_with_a_table_of_figures_are_painted_and_the_rest_is_still_read(monkeypatch):
    painted, read_ink = [], files.read_ink
    monkeypatch.setattr(
        files, "read_ink", lambda page, limits: painted.append(page.page_number) or read_ink(page, limits)
    )
    sheet = Sheet().text(72, 100, "Zeta Z1", 20).lines(72, 140, PROSE).turn()
    document = (
        sheet.text(72, 100, "It has 132 SMs and 80 billion transistors.")
        .turn()
        .rows([72, 200], 130, SPECS)
        .read()
    )
    assert (painted, grids(document), texts(document, "heading")) == ([3], [SPECS], ["Zeta Z1"])
    assert texts(document)[-1] == "It has 132 SMs and 80 billion transistors."


def test_a_blank_pdf_is_not_called_damaged():
    pdf, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    pdf.new_page(612, 792)
    pdf.save(file)
    with pytest.raises(DocumentError, match="has no text"):
        read_pdf(file.getvalue(), Limits())


def test_text_that_its_cell_cuts_off_joins_no_other_and_is_no_figure():
    sheet = Sheet()
    rows = [["Card", "Memory size (GB)", "TDP (W)"], ["Z1", "96", "700"], ["Z2", "144", "123456789012"]]
    for y, row in enumerate(rows):
        for x, text in enumerate(row):
            sheet.canvas.saveState()
            sheet.canvas.addLiteral(f"{72 + 50 * x} 0 50 {HEIGHT} re W n")
            sheet.text(72 + 50 * x, 100 + 16 * y, text).canvas.restoreState()
    assert grids(sheet.read()) == [
        [["Card", "Memory siz", "TDP (W)"], rows[1], ["Z2", "144", "123456789\ufffd"]]
    ]


def test_what_a_form_covers_or_clips_is_not_read():
    sheet = Sheet()
    sheet.canvas.beginForm("part", 0, 0, 300, HEIGHT)
    sheet.text(72, 100, "80 GB").fill(70, 88, 110, 104, 1).text(72, 200, "96 GB").text(320, 300, "64 GB")
    sheet.canvas.endForm()
    sheet.canvas.translate(40, -60)
    sheet.canvas.doForm("part")
    (block,) = sheet.read().blocks
    assert (block.content.text, block.content.locate(0, 2).box[0]) == ("96 GB", 112)
