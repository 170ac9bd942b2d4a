import pytest
from sketches import blocks_of, document_of

TABLE = ["Product ¦ Memory (GB) ¦ Bandwidth (TB/s)", "K1 ¦ 48 ¦ 1,6", "K2 ¦ 96 ¦ 3,2"]
SEMICOLONS = "Product;Memory (GB);Bandwidth (TB/s)\nK1;48;1,6\nK2;96;3,2\n"


@pytest.mark.parametrize("name", ["ours.csv", "ours"])
@pytest.mark.parametrize(
    "source",
    [
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        SEMICOLONS.replace("\n", ";;\n;;;;\n"),
        'Product,Memory (GB),Bandwidth (TB/s)\nK1,48,"1,6"\n\nK2,="96","3,2"',
    ],
)
def test_separators_and_digits_as_saved(source, name):
    assert blocks_of(source, name) == [TABLE]


def test_title_rows_and_notes_stand_around_the_table():
    source = f"Our cards;;\nExported;3 May;\n;;\n{SEMICOLONS};;\n* Preliminary;;\n"
    assert blocks_of(source, "ours.csv") == ["# Our cards", "Exported, 3 May", TABLE, "[^*]: Preliminary"]
    assert document_of(source, "ours.csv").blocks[2].rows[2][0].content.line == 6


def test_a_second_table_has_its_own_header():
    source = f"{SEMICOLONS}\nProduct;Power (W);Clock (GHz)\nK1;300;2\n"
    assert blocks_of(source, "ours.csv") == [TABLE, ["Product ¦ Power (W) ¦ Clock (GHz)", "K1 ¦ 300 ¦ 2"]]


def test_a_row_of_groups_spans_its_columns():
    source = "Card,FP8,,FP16,\nName,Dense,Sparse,Dense,Sparse\nK2,400,800,200,400\n"
    assert blocks_of(source, "ours.csv")[0][:3] == [
        "Card ¦ FP8 ¦ FP8 ¦ FP16 ¦ FP16",
        "Name ¦ Dense ¦ Sparse ¦ Dense ¦ Sparse",
        "---",
    ]


def test_colour_codes_from_a_terminal_are_dropped():
    assert blocks_of(SEMICOLONS.replace("K1", "\x1b[32mK1\x1b[0m"), "ours.csv") == [TABLE]


def test_padding_with_zero_bytes_is_dropped():
    assert blocks_of(SEMICOLONS * 3 + "\0", "ours.csv") == [TABLE * 3]
