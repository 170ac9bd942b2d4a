import pptx
from office_files import SPECS, add_box, add_slide, deck_file, document, outline


def test_a_slide_is_a_heading_and_a_page():
    deck = deck_file()
    assert outline(deck) == ["#Welcome", "##Our accelerators", SPECS]
    cell = document(deck).blocks[2].rows[1][1].content
    assert (cell.page, cell.place, document(deck).pages) == (2, "slide 2", 2)


def test_merged_cells():
    deck = deck_file([SPECS[0], ["Memory", "96 GB", ""]])
    table = deck.slides[1].shapes[1].table
    table.cell(1, 1).merge(table.cell(1, 2))
    assert outline(deck)[2][1] == ["Memory", "96 GB", "96 GB"]


def test_grouped_shapes_and_speaker_notes():
    deck = pptx.Presentation()
    slide = add_slide(deck, "QX100")
    add_box(slide.shapes.add_group_shape().shapes.add_group_shape().shapes, "It has 96 GB.", 1, 2)
    slide.notes_slide.notes_text_frame.text = "It draws 400 W."
    assert outline(deck) == ["#QX100", "It has 96 GB.", "It draws 400 W."]
    assert document(deck).blocks[2].content.place == "slide 1, notes"


def test_hidden_slides_and_shapes_beside_the_slide_assert_nothing():
    deck = deck_file()
    deck.slides[1].element.set("show", "0")
    add_box(deck.slides[0].shapes, "It has 80 GB.", 11, 2)
    assert outline(deck) == ["#Welcome"]


def test_cards_are_read_column_by_column():
    deck = pptx.Presentation()
    shapes = add_slide(deck, "Range").shapes
    for left, name in ((1, "QX100"), (5, "QX200")):
        add_box(shapes, name, left, 2)
    for left, text in ((1, "96 GB of HBM\n400 W TDP"), (5, "144 GB of HBM\n700 W TDP")):
        add_box(shapes, text, left, 3)
    assert outline(deck)[1:] == [
        "##QX100",
        "96 GB of HBM",
        "400 W TDP",
        "##QX200",
        "144 GB of HBM",
        "700 W TDP",
    ]


def test_loose_boxes_make_a_table_and_big_figures_take_their_captions():
    deck = pptx.Presentation()
    shapes = add_slide(deck, "Range").shapes
    for y, row in enumerate(SPECS):
        for x, text in enumerate(row):
            add_box(shapes, text, 3 * x, 2 + y)
    shapes = add_slide(deck, "QX100").shapes
    for left, figure, caption in ((1, "96 GB", "Memory"), (5, "400 W", "TDP")):
        add_box(shapes, figure, left, 2)
        add_box(shapes, caption, left, 3)
    assert outline(deck) == ["#Range", SPECS, "##QX100", [["Memory", "96 GB"], ["TDP", "400 W"]]]


def test_a_name_heads_the_points_indented_under_it_and_no_others():
    deck = pptx.Presentation()
    frame = add_box(add_slide(deck, "Range").shapes, "QX100\n96 GB\nAll draw 400 W", 1, 2).text_frame
    frame.paragraphs[1].level = 1
    assert outline(deck) == ["#Range", "##QX100", "96 GB", "#Range", "All draw 400 W"]
