import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from office_files import SPECS, document, outline, word_file


def with_xml(*blocks):
    file = docx.Document()
    for block in list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{''.join(blocks)}</w:body>")):
        file.element.body.sectPr.addprevious(block)
    return file


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_headings_tables_and_lists_with_their_places():
    file = word_file()
    file.add_paragraph().add_run("QX100 in detail").bold = True
    file.add_paragraph("It has 96 GB.", "List Bullet")
    file.sections[0].footer.paragraphs[0].text = "© 2026 Quillon"
    assert outline(file) == ["##Our accelerators", SPECS, "###QX100 in detail", "It has 96 GB."]
    read = document(file)
    assert read.blocks[1].rows[3][1].content.place == "table 1, row 4"
    assert (read.blocks[3].role, read.blocks[3].content.place) == ("item", "paragraph 3")
    assert read.margins == ("© 2026 Quillon",)


def test_merged_cells():
    file = word_file([["Spec", "QX100", "QX200"], ["Memory", "96 GB", ""], ["", "3 TB/s", "4 TB/s"]])
    table = file.tables[0]
    table.cell(1, 1).merge(table.cell(1, 2))
    table.cell(1, 0).merge(table.cell(2, 0))
    assert outline(file)[1][1:] == [["Memory", "96 GB", "96 GB"], ["Memory", "3 TB/s", "4 TB/s"]]


def test_tracked_changes_read_as_accepted_and_hidden_text_is_left_out():
    deleted = "<w:del><w:r><w:delText>80</w:delText></w:r></w:del>"
    moved = f"<w:moveFrom>{run(' and 300 W')}</w:moveFrom>"
    hidden = run(" (really 90 GB)", "<w:vanish/>")
    file = with_xml(
        f"<w:p>{run('It has ')}{deleted}<w:ins>{run('96')}</w:ins>{run(' GB')}{moved}{hidden}</w:p>"
    )
    assert outline(file) == ["It has 96 GB"]


def test_a_deleted_row_is_left_out():
    file = word_file()
    row = list(file.element.body.iter("{*}tr"))[1]
    row.insert(0, parse_xml(f"<w:trPr {nsdecls('w')}><w:del/></w:trPr>"))
    assert outline(file)[1] == [SPECS[0], *SPECS[2:]]


def test_exponents_struck_text_and_equations():
    up = '<w:vertAlign w:val="superscript"/>'
    power = "<m:sSup><m:e><m:r><m:t>10</m:t></m:r></m:e><m:sup><m:r><m:t>15</m:t></m:r></m:sup></m:sSup>"
    file = with_xml(
        f"<w:p>{run('It does 2 × 10')}{run('1', up)}{run('5', up)}{run(' FLOPS.')}</w:p>",
        f"<w:p>{run('It does 2 × ')}<m:oMath>{power}</m:oMath>{run(' FLOPS.')}</w:p>",
        f"<w:p>{run('It has ')}{run('80 GB', '<w:strike/>')}{run(' 96 GB.')}</w:p>",
    )
    assert outline(file)[:2] == ["It does 2 × 10^15 FLOPS."] * 2
    assert document(file).blocks[2].content.struck == ((7, 12),)


def test_numbers_that_only_their_look_keeps_apart():
    parts = "<m:num><m:r><m:t>5</m:t></m:r></m:num><m:den><m:r><m:t>4</m:t></m:r></m:den>"
    file = with_xml(
        f"<w:p>{run('It has ')}{run('80', '<w:strike/>')}{run('96 GB.')}</w:p>",
        f"<w:p>{run('It has')}<m:oMath><m:f>{parts}</m:f></m:oMath>{run(' TB.')}</w:p>",
    )
    assert outline(file) == ["It has 80 96 GB.", "It has 5⁄4 TB."]


def test_a_footnote_follows_its_mark():
    file = with_xml(f'<w:p>{run("It does 624 TFLOPS.")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>')
    note = f'<w:footnote w:id="2"><w:p>{run("With sparsity.")}</w:p></w:footnote>'
    xml = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml, file.part.package)
    file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    text, note = document(file).blocks
    assert (text.content.marks[0].label, note.content.text) == (note.label, "With sparsity.")


def test_text_boxes_and_content_controls_are_read_and_the_table_of_contents_is_not():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('It has 96 GB.')}</w:p></w:txbxContent></w:pict></w:r>"
    control = f"<w:sdt><w:sdtContent><w:p>{run('It draws 400 W.')}</w:p></w:sdtContent></w:sdt>"
    file = with_xml(f"<w:p>{run('See the box.')}{box}</w:p>", control)
    file.add_paragraph("Memory\t12", file.styles.add_style("toc 1", 1))
    assert outline(file) == ["See the box.", "It has 96 GB.", "It draws 400 W."]


def test_columns_made_with_tabs():
    file = docx.Document()
    for row in SPECS:
        file.add_paragraph("\t\t".join(row))
    assert outline(file) == [SPECS]
