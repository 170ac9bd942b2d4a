"""Ordinary ways of writing that once gave another figure, or another product's."""

import pytest
from reading import claims, extraction
from sketches import blocks_of, document_of

from specproof.extractors.readers import read
from specproof.facts.errors import DocumentError
from specproof.facts.limits import Limits

POWER = "<mn>1.25</mn>\n<mo>×</mo>\n<msup><mn>10</mn><mn>15</mn></msup>"
TEX = r"1.25 \times 10^{15}"
BOTH = ["¦ K1 ¦ K2", "Memory ¦ 48 GB ¦ 96 GB", "TDP ¦ 200 W ¦ 400 W"]


def page(cell, label="TDP", head=""):
    return f"<html><head>{head}</head><h1>Kite K2</h1><table><tr><th>{label}<td>{cell}</table></html>"


def rows_of(table):
    return [row.strip() for row in table if row != "---"]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.html", page(f"<math>{POWER}</math> FLOPS", "FP8")),
        (
            "a.html",
            page(
                f'<span class="katex"><span class="katex-mathml"><math><semantics><mrow>{POWER}</mrow>'
                f'<annotation>{TEX}</annotation></semantics></math></span><span class="katex-html"'
                ' aria-hidden="true">1.25×1015</span></span> FLOPS',
                "FP8",
            ),
        ),
        ("a.html", page(f'<span style="display: none"><math>{POWER}</math></span><img> FLOPS', "FP8")),
        ("a.html", page(rf"\({TEX}\) FLOPS", "FP8")),
        ("a.html", page(f'<script type="math/tex">{TEX}</script> FLOPS', "FP8")),
        (
            "a.html",
            page(f"<math>{POWER}</math> FLOPS".replace("<m", "<mml:m").replace("</m", "</mml:m"), "FP8"),
        ),
        ("a.html", page(rf"\[{TEX}\] FLOPS", "FP8")),
        ("a.html", page("1.25 × 10<sup>1</sup><sup>5</sup> FLOPS", "FP8")),
        ("a.md", f"# Kite K2\n\n- FP8: ${TEX}$ FLOPS\n- Price: $5"),
        ("a.md", rf"# Kite K2{chr(10) * 2}It does $${TEX}\,\text{{FLOPS}}$$ of FP8."),
        ("a.md", "# Kite K2\n\nIt does 1.25 $\\times$ 10$^{15}$ FLOPS of FP8."),
        ("a.md", f"# Kite K2\n\nIt does {{math}}`{TEX}` FLOPS of FP8."),
        ("a.rst", f"Kite K2\n=======\n\nIt does :math:`{TEX}` FLOPS of FP8."),
    ],
)
def test_a_power_of_ten_in_a_formula(name, source):
    assert claims(source, name) == {"Kite K2: compute fp8 = 1.25 PFLOPS"}


@pytest.mark.parametrize("cell", [r"$1\frac{1}{4}$", "<math><mfrac><mn>5</mn><mn>4</mn></mfrac></math>"])
def test_a_fraction_is_not_two_figures(cell):
    assert not claims(page(f"{cell} PFLOPS", "FP8"), "a.html")


@pytest.mark.parametrize(
    ("cell", "style"),
    [
        ('700<span style="position: absolute; left: -9999px">700</span> W', ""),
        ('<span aria-hidden="true">700</span><span class="x1">700</span> W', ""),
        ('<b>700</b><span><span class="sr-only">700</span></span> W', ""),
        ('<span class="d-none">0700</span>700 W', ""),
        ('<span class="k">1</span>700 W', ".k { display: none }"),
        ('700<span class="c3">1</span> W', ".c3 { vertical-align: super }"),
        ('<span class="o">700 W</span>', ".o { /* text-decoration: line-through */ }"),
        ('700<img src="a.png" alt="±">25 W', ""),
        ('<span class="a">7</span><span class="a">00</span> W', ".a { opacity: 0.9 }"),
    ],
)
def test_numbers_that_touch_only_in_the_source(cell, style):
    (claim,) = extraction(page(cell, head=f"<style>{style}</style>"), "a.html").claims
    assert (claim.text, claim.stance) == ("700 W", "asserted")


def test_two_asterisks_that_multiply_are_no_emphasis():
    assert blocks_of("# K2\n\nIt has 4*24 GB and 2*350 W.", "a.md")[1] == "It has 4*24 GB and 2*350 W."


def test_prices_are_no_formula():
    source = "# K2\n\nIt costs $5 to $10, or $2.50/$3 an hour."
    assert blocks_of(source, "a.md")[1] == "It costs $5 to $10, or $2.50/$3 an hour."


@pytest.mark.parametrize(
    "cell",
    [
        '<span aria-hidden="true">700</span><span class="sr-only">700</span> W',
        '700<span class="visually-hidden">700 watts</span> W',
        '<span aria-hidden="true">0123456789</span><span class="sr-only">700</span> W',
    ],
)
def test_a_screen_readers_copy(cell):
    assert blocks_of(page(cell), "a.html")[1] == ["TDP ¦ 700 W"]


@pytest.mark.parametrize("definition", ["", ".. include:: <isonum.txt>", ".. |times| unicode:: U+00D7"])
def test_a_substitution_between_two_numbers(definition):
    assert blocks_of(f"{definition}\n\nIt has 4 |times| 144 GB.", "a.rst") == ["It has 4 × 144 GB."]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.html", page("<s>650 W</s>700 W")),
        ("a.html", page("650 W ⇒ 700 W")),
        ("a.html", page("650 W \uf0e0 700 W")),
        ("a.html", page('650 W<i class="fa fa-arrow-right"></i>700 W')),
        ("a.html", page('<span class="is-strikethrough">650 W</span> 700 W')),
        ("a.md", "# Kite K2\n\nIts TDP is ~650 W~ 700 W."),
        ("a.html", page('<span style="color: red; text-decoration: line-through">650 W</span> 700 W')),
        ("a.html", page('<span class="line-through">650 W</span> 700 W')),
        (
            "a.html",
            page("<i class=was>650 W</i> 700 W", head="<style>td .was{text-decoration:line-through}</style>"),
        ),
        ("a.md", "# Kite K2\n\n| Item | Value |\n|-|-|\n| TDP | ~~650 W~~ 700 W |"),
    ],
)
def test_a_struck_out_figure_is_old(name, source):
    stances = {claim.value: claim.stance for claim in extraction(source, name).claims}
    assert stances == {"650": "old", "700": "asserted"}


def test_a_struck_out_number_is_no_group_of_the_next():
    assert "Kite K2: power = 700 W" in claims(page("<del>650</del> 700 W"), "a.html")


@pytest.mark.parametrize(
    "comment",
    [
        "{/* It has 80 GB. */}",
        "{/*\nIt has 80 GB.\n\nReally.\n*/}",
        "{% comment %}\nIt has 80 GB.\n{% endcomment %}",
        "{%- # It has 80 GB. -%}",
        "{{/* It has 80 GB. */}}",
        "% It has 80 GB.",
        "{\n  /* It has 80 GB. */\n}",
        "{\n  // It has 80 GB.\n}",
        "{%  comment old  %}It has 80 GB.{%  endcomment  %}",
        "{#It has 80 GB.#}",
        "{{!-- It has 80 GB. --}}",
        "export const meta = {\n  description: 'It has 80 GB.'\n}",
        "[//]: # (It has 80 GB.)",
        "<!-- It has 80 GB. -->",
    ],
)
def test_a_comment_says_nothing(comment):
    source = f"# K2\n\n{comment}\n\nIt has 96 GB."
    assert blocks_of(source, "a.mdx") == ["# K2", "It has 96 GB."]
    assert document_of(source, "a.mdx").blocks[1].content.line == source.count("\n") + 1


@pytest.mark.parametrize(
    ("opening", "tab", "closing"),
    [
        ("<Tabs>", '  <TabItem value="x" label="{name}">\n{body}\n  </TabItem>', "</Tabs>"),
        ("<Tabs items={['K1', 'K2']}>", "  <Tabs.Tab>\n{body}\n  </Tabs.Tab>", "</Tabs>"),
        ('<Tabs\n  items={["K1", "K2"]}\n>', "<Tab>\n\n{body}\n\n</Tab>", "</Tabs>"),
        ("{{< tabs >}}", '{{% tab name="{name}" %}}\n{body}\n{{% /tab %}}', "{{< /tabs >}}"),
        ('{{< tabs "id" >}}', '{{< tab "{name}" >}}\n{body}\n{{< /tab >}}', "{{< /tabs >}}"),
        ('{{< tabs items="K1,K2" >}}', "{{< tab >}}\n{body}\n{{< /tab >}}", "{{< /tabs >}}"),
        ("{% tabs %}", '{% tab title="{name}" %}\n{body}\n{% endtab %}', "{% endtabs %}"),
        ("{{< tabs >}}", "{{< tab {name} >}}\n{body}\n{{< /tab >}}", "{{< /tabs >}}"),
        ('{{< tabs tabName1="K1" tabName2="K2" >}}', "{{< tab >}}\n{body}\n{{< /tab >}}", "{{< /tabs >}}"),
        ("", '{{< details "{name}" >}}\n{body}\n{{< /details >}}', ""),
        (":::tabs", "== {name}\n{body}\n", ":::"),
        ("", "/// tab | {name}\n{body}\n///\n", ""),
        (
            "<Tabs>\n<TabList>\n<Tab>K1</Tab>\n<Tab>K2</Tab>\n</TabList>",
            "<TabPanel>\n{body}\n</TabPanel>",
            "</Tabs>",
        ),
        ("!!! note\n", '    === "{name}"\n{body}\n', ""),
    ],
)
def test_each_tab_keeps_its_table(opening, tab, closing):
    def filled(name, size):
        body = "\n".join(" " * 8 + row for row in ("| Item | Value |", "|-|-|", f"| Memory | {size} GB |"))
        return tab.replace("{name}", name).replace("{body}", body)

    blocks = blocks_of(
        "\n".join(["# Cards\n", opening, filled("K1", 48), filled("K2", 96), closing]), "a.mdx"
    )
    assert [block[-1] if isinstance(block, list) else block.strip("# ") for block in blocks] == [
        *("Cards", "K1", "Memory ¦ 48 GB", "K2", "Memory ¦ 96 GB")
    ]


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("header", ["| K1 | K2", " | K1 | K2", "K1 | K2"])
def test_a_blank_corner_without_outer_bars(name, header):
    source = f"# Cards\n\n{header}\n---|---|---\nMemory | 48 GB | 96 GB\nTDP | 200 W | 400 W"
    assert rows_of(blocks_of(source, name)[1]) == BOTH


@pytest.mark.parametrize(
    "row",
    [
        "<tr><td>Memory</td><td colSpan={2}>96 GB</td></tr>",
        "<tr><td>Memory</td><td style={{ textAlign: 'center' }} colSpan={ '2' }>{96}{' '}GB</td></tr>",
        '<tr><td>Memory</td><td\n  onClick={() => pick({\n})}\n  colSpan={2}\n>{"96 GB"}</td></tr>',
        "<tr><td>Memory</td><td colSpan={2}><i style={{display: 'none'}}>80 GB</i>96 GB</td></tr>",
        "\n    <tr>\n\n      <td>Memory</td>\n\n      <td colSpan={2}>96 GB</td>\n    </tr>",
        "<Tr><Td>Memory</Td><Td colSpan={2}>96 GB</Td></Tr>",
        "<TableRow>\n<TableCell>Memory</TableCell>\n<TableCell colSpan={2}>96 GB</TableCell>\n</TableRow>",
    ],
)
def test_a_table_in_jsx(row):
    source = f"# Cards\n\n<table>\n<tr><th /><th>K1</th><th>K2</th></tr>\n{row}\n</table>\n\nThe end."
    _, table, end = document_of(source, "a.mdx").blocks
    assert [cell.content.text for cell in table.rows[1]] == ["Memory", "96 GB", "96 GB"]
    assert (len(table.rows), end.content.line) == (2, source.count("\n") + 1)


@pytest.mark.parametrize("comment", ["<!-- | TDP | 1 W | 2 W | -->", "{/*\n| TDP | 1 W | 2 W |\n*/}"])
def test_a_table_goes_on_below_a_comment(comment):
    source = f"| | K1 | K2 |\n|-|-|-|\n| Memory | 48 GB | 96 GB |\n{comment}\n| TDP | 200 W | 400 W |"
    assert rows_of(blocks_of(source, "a.mdx")[0]) == BOTH


def test_no_comment_opens_in_code():
    source = "# K2\n\n```js\nexport const a = 1\n```\nIt has `{/*` 96 GB `*/}`."
    assert "96 GB" in blocks_of(source, "a.mdx")[-1]


def test_a_header_without_its_corner_above_sections():
    source = "| K1 | K2 |\n|-|-|\n| Memory | 48 GB | 96 GB |\n| Power |\n| TDP | 200 W | 400 W |"
    assert rows_of(blocks_of(source, "a.md")[0])[0] == BOTH[0]


def test_an_arrow_after_a_calculation_replaces_nothing():
    assert blocks_of(page("8 × 700 W => 5.6 kW"), "a.html")[1] == ["TDP ¦ 8 × 700 W = 5.6 kW"]


@pytest.mark.parametrize("rows", ['K1, "a,", 700\nK2, "b", 800', "K1,8,700\nK2,8,800,"])
def test_quotes_after_spaces_and_a_stray_comma_move_nothing(rows):
    assert blocks_of(f"Product,Note,TDP (W)\n{rows}", "a.csv")[0][-1].endswith("¦ 800")


def test_a_row_with_a_stray_bar_gives_no_claims():
    source = "| | Kite K1 | Kite K2 |\n|-|-|-|\n| Memory | 24 GB | 48 GB | 96 GB |\n| TDP | 200 W | 400 W |"
    assert claims(source, "a.md") == {"Kite K1: power = 200 W", "Kite K2: power = 400 W"}


@pytest.mark.parametrize(
    ("cell", "row"),
    [
        ('<td style="visibility: hidden">-', "TDP ¦  ¦ 400 W"),
        ("<td hidden>-<td>200 W", "TDP ¦ 200 W ¦ 400 W"),
    ],
)
def test_a_cell_that_is_left_out_moves_no_other(cell, row):
    source = f"<table><tr><th><th>K1<th>K2<tr><td>TDP{cell}<td>400 W</table>"
    assert rows_of(blocks_of(source, "a.html")[0])[1] == row


def test_a_rowspan_ends_with_its_head():
    head = "<thead><tr><th rowspan=2><th>K1<th>K2</thead>"
    body = "<tbody><tr><td>Memory<td>48 GB<td>96 GB<tr><td>TDP<td>200 W<td>400 W</tbody>"
    assert rows_of(blocks_of(f"<table>{head}{body}</table>", "a.html")[0]) == BOTH


@pytest.mark.parametrize(
    "source",
    [
        "Product,TDP (W),Memory (GB)\nK1,700,48\nK2,1,200,96\n",
        "Product,TDP (W),Cooling\nK1,700,Air\nK2,1,200,Liquid\n",
        "Product,TDP (W),Memory (GB),Notes\nK1,700,48,new\nK2,1,200,96,\n",
        "Memory,96 GB\nClock,2 GHz\nTDP,1,200 W\n",
    ],
)
def test_an_unquoted_comma_in_a_number_gets_a_message(source):
    with pytest.raises(DocumentError, match=r"line 3 has more cells than its header: .* 1,200"):
        document_of(source, "a.csv")


def test_a_lone_quote_in_a_csv_file_is_a_ditto_mark():
    source = 'Product,TDP (W),Memory (GB)\nKite K1,700,48\nKite K2,",96\nKite K3,","128"\n'
    assert {"Kite K2: power = 700 W", "Kite K3: memory_capacity = 128 GB"} <= claims(source, "a.csv")


def test_a_quote_that_is_never_closed_gets_a_message():
    with pytest.raises(DocumentError, match="line 2 opens a quote"):
        document_of('Product,Memory,TDP\nK1,"48 GB,200 W\nK2,96 GB,400 W\n', "a.csv")


def test_a_remark_beside_a_table_is_no_split_number():
    source = "Product,Memory (GB),TDP (W)\nK1,48,200\nK2,96,400,preliminary\n"
    assert blocks_of(source, "a.csv")[0][2] == "K2 ¦ 96 ¦ 400 ¦ preliminary"


def test_the_format_or_the_language_settles_a_separator():
    assert claims("Product;Memory bandwidth (TB/s)\nKite K2;2,765", "a.csv") == {
        "Kite K2: memory_bandwidth = 2.765 TB/s"
    }
    (german,) = extraction(page("1.200 W").replace("<html>", "<html lang=de-DE>"), "a.html").claims
    (unsettled,) = extraction(page("1.200 W"), "a.html").claims
    assert (german.text, unsettled.text) == ("1,200 W", "1,200 W")
    assert "separator" in unsettled.reason and not unsettled.is_sure and "separator" not in german.reason


@pytest.mark.parametrize(
    ("charset", "encoding", "head"),
    [
        ("Shift_JIS", "cp932", ""),
        ("Shift_JIS", "cp932", "<meta charset=utf-8>"),
        (None, "cp932", "<meta charset=shift_jis>"),
        ("ISO-8859-1", "utf-8", ""),
        ("no-such", "utf-8", ""),
    ],
)
def test_the_declared_charset(charset, encoding, head):
    content = page("３５０～４００ W", "消費電力", head).encode(encoding)
    cells = read(content, "a.html", Limits(), charset).blocks[1].rows[0]
    assert [cell.content.text for cell in cells] == ["消費電力", "350~400 W"]


def test_a_csv_past_the_cell_limit_is_refused_before_its_end():
    with pytest.raises(DocumentError, match="1,000,000 cells"):
        read(b"a,1,2,3,4,5,6,7,8,9\n" * 100_001 + b'"' + b"x" * 200_000, "a.csv", Limits())
