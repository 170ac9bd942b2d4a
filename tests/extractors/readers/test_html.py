import pytest
from sketches import blocks_of, document_of

PAIRS = ["Memory ¦ 96 GB", "Power ¦ 400 W"]
GRID = [" ¦ K1 ¦ K2", "---", "Memory ¦ 48 GB ¦ 96 GB", "Power ¦ 300 W ¦ 400 W"]


def page(source):
    return blocks_of(source, "page.html")


def divs(*texts, kind=""):
    return f'<div class="{kind}">' + "".join(f"<div>{text}</div>" for text in texts) + "</div>"


def test_spans_are_expanded():
    source = """<table><caption>Peak</caption>
        <tr><th rowspan=2>Model<th colspan=2>FP8<tr><th>Dense<th>Sparse
        <tr><th colspan=3>Cards<tr><td>K2<td>400<br>TFLOPS<td><p>800</p><p>TFLOPS</p>
        <tfoot><tr><td colspan=3>* At boost clock</table>"""
    assert page(source) == [
        [
            "caption: Peak",
            "Model ¦ FP8 ¦ FP8",
            "Model ¦ Dense ¦ Sparse",
            "---",
            "Cards ¦ Cards ¦ Cards",
            "K2 ¦ 400\nTFLOPS ¦ 800\nTFLOPS",
        ],
        "[^*]: At boost clock",
    ]
    merged = document_of(source, "page.html").blocks[0].rows[0][2]
    assert (merged.row, merged.column) == (0, 1)


@pytest.mark.parametrize(
    "source",
    [
        "<dl><dt>Memory<dd>96 GB<dt>Power:<dd>400 W</dl>",
        "<dl><div><dt>Memory</dt><dd>96 GB</dd></div></dl><dl><dt>Power<dd>400 W</dl>",
        "<dl><div><dd>96 GB</dd><dt>Memory</dt></div><div><dd>400 W</dd><dt>Power</dt></div></dl>",
        "<ul><li><b>Memory:</b> 96 GB<li>Power: 400 W</ul>",
        "<ul><li><span>Memory</span><span>96 GB</span><li><span>Power</span> <span>400 W</span></ul>",
        "<p>Memory: 96 GB<br>Power: 400 W</p>",
        divs("Memory", "96 GB") + divs("Power", "400 W"),
        divs("96 GB", "Memory") + divs("400 W", "Power"),
        divs("96", "GB", "Memory") + divs("<span>400</span><small>W</small>", "Power"),
        divs("Memory", "96 GB", "Power", "400 W"),
        divs("96 GB", "Memory", "400 W", "Power"),
        divs("<img src=a>", "Memory", "96 GB") + divs("<svg></svg>", "Power", "400 W"),
        "<div><h3>96 GB</h3><p>Memory</p></div><div><h3>400 W</h3><p>Power</p></div>",
        "<div><h4>Memory</h4><p>96 GB</p></div><div><h4>Power</h4><p>400 W</p></div>",
        "<div><p class=spec-name>Memory</p><p>96 GB</p></div><div><p class=spec-name>Power<p>400 W</div>",
        "<a href=x><div>Memory</div><div>96 GB</div></a><a href=y><div>Power</div><div>400 W</div></a>",
        "<table><tr><td><table><tr><th>Memory<td>96 GB<tr><th>Power<td>400 W</table><td></table>",
    ],
)
def test_labels_with_values_are_a_table(source):
    assert page(source) == [PAIRS]
    assert document_of(source, "page.html").blocks[0].header_rows == 0


@pytest.mark.parametrize(
    "source",
    [
        divs("", "K1", "K2") + divs("Memory", "48 GB", "96 GB") + divs("Power", "300 W", "400 W"),
        divs("K1", "K2") + divs(divs("Memory", "48 GB", "96 GB"), divs("Power", "300 W", "400 W")),
        divs("", "<h3>K1</h3>", "<h3>K2</h3>", "Memory", "48 GB", "96 GB", "Power", "300 W", "400 W"),
        divs("", "K1", "K2") + divs("Memory", divs("48 GB", "96 GB")) + divs("Power", divs("300 W", "400 W")),
        """<div role=table><div role=row><i role=columnheader></i><i role=columnheader>K1</i>
        <i role=columnheader>K2</i></div><div role=rowgroup>
        <div role=row><i role=rowheader>Memory</i><i role=cell>48 GB</i><i role=cell>96 GB</i></div>
        <div role=row><i role=rowheader>Power</i><i role=cell>300 W</i><i role=cell>400 W</i></div>""",
        """<table><tr><th><th>K1<th>K2
        <tr><td>Memory<td><span class="d-md-none">K1</span> 48 GB<td><span class="d-md-none">K2</span> 96 GB
        <tr><td>Power<td>300 W<td>400 W</table>""",
        """<table><thead><tr><th><th>K1<th>K2</table>
        <div><table><tr><td>Memory<td>48 GB<td>96 GB<tr><td>Power<td>300 W<td>400 W</table></div>""",
    ],
)
def test_a_comparison_keeps_its_columns(source):
    assert page(source) == [GRID]


def test_a_comparison_made_of_columns_is_read_with_products_as_rows():
    source = (
        divs("", "Memory", "Power") + divs("<h3>K1</h3>", "48 GB", "300 W") + divs("K2", "96 GB", "400 W")
    )
    assert page(source) == [[" ¦ Memory ¦ Power", "---", "K1 ¦ 48 GB ¦ 300 W", "K2 ¦ 96 GB ¦ 400 W"]]


def test_a_grid_goes_on_after_a_section_and_cells_keep_their_remarks():
    source = (
        divs("Model", "K1", "K2", kind="row")
        + divs("Memory", divs("48 GB", "HBM3"), divs("96 GB", "HBM4"), kind="row")
        + "<h4>Board</h4>"
        + divs("Power", "300 W", "400 W", kind="row")
    )
    assert page(source) == [
        ["Model ¦ K1 ¦ K2", "---", "Memory ¦ 48 GB\nHBM3 ¦ 96 GB\nHBM4", "Board ¦ Board ¦ Board", GRID[-1]]
    ]


def test_a_tile_keeps_its_remark():
    source = divs("Memory", "96 GB", "3 TB/s peak") + divs("400 W", "Power", "air cooled")
    assert page(source) == [["Memory ¦ 96 GB\n3 TB/s peak", "Power ¦ 400 W\nair cooled"]]


@pytest.mark.parametrize(
    "title", ["<div class=card-title>{}</div>", "<p><strong>{}</strong></p>", "<h2>{}</h2>", "<div>{}</div>"]
)
def test_a_cards_title_is_a_heading(title):
    body = divs("Memory", "96 GB") + divs("Power", "400 W")
    cards = "".join(f"<div>{title.format(name)}{body}</div>" for name in ("K1", "K2"))
    assert page(f"<h1>Kestrel</h1>{cards}") == ["# Kestrel", "## K1", PAIRS, "## K2", PAIRS]


def test_cards_of_bare_figures_are_no_grid():
    source = divs("K1", "48 GB memory", "300 W", "2 TB/s") + divs("K2", "96 GB memory", "400 W", "3 TB/s")
    assert page(source) == [
        "## K1",
        "48 GB memory",
        "300 W",
        "2 TB/s",
        "## K2",
        "96 GB memory",
        "400 W",
        "3 TB/s",
    ]


def test_ordinary_text_is_no_table():
    source = """<div><h1>Kestrel K2</h1><p>For inference</p></div>
        <div><h3>Fast</h3><p>96 GB of memory keep a large model on one card.</p></div>
        <ul><li>Low power<li>96 GB of memory</ul><ul><li>Passive cooling<li>400 W</ul>"""
    assert page(source) == [
        "# Kestrel K2",
        "For inference",
        "### Fast",
        "96 GB of memory keep a large model on one card.",
        "- Low power",
        "- 96 GB of memory",
        "- Passive cooling",
        "- 400 W",
    ]


@pytest.mark.parametrize(
    "source",
    [
        """<div role=tablist><button role=tab aria-controls=a>K1</button>
        <button role=tab id=t>K2</button></div>
        <div id=a role=tabpanel>{0}</div><div role=tabpanel aria-labelledby=t hidden>{1}</div>""",
        """<nav><ul class="nav nav-tabs"><li><a href="#a">K1</a><li><a href="#b">K2</a></ul></nav>
        <div class=tab-content><div id=a>{0}</div><div id=b style="display:none">{1}</div></div>""",
        """<div class=tabs><button>K1</button><button>K2</button></div>
        <div class=tab-panel>{0}</div><div class=tab-panel>{1}</div>""",
        """<div class=tab-bar><div class=tab>K1</div><div class="tab active">K2</div></div>
        <div class=tab-content>{0}</div><div class=tab-content>{1}</div>""",
        """<div class=tab-set><input id=a><label class=tab-label for=a>K1</label>
        <div class=tab-content>{0}</div>
        <input id=b><label class=tab-label for=b>K2</label><div class=tab-content>{1}</div></div>""",
        "<details><summary>K1</summary>{0}</details><details><summary>K2</summary>{1}</details>",
        """<div><button aria-expanded=true aria-controls=a>K1</button><div id=a>{0}</div></div>
        <div><button aria-expanded=false aria-controls=b>K2</button><div id=b hidden>{1}</div></div>""",
    ],
)
def test_tabs_and_accordions_give_headings(source):
    panels = source.format("<p>It has 48 GB.</p>", "<p>It has 96 GB.</p>")
    assert page(f"<h1>Kestrel</h1>{panels}") == [
        "# Kestrel",
        "## K1",
        "It has 48 GB.",
        "## K2",
        "It has 96 GB.",
    ]


def test_a_heading_in_a_tab_stands_below_the_tabs_title():
    source = "<h1>Kestrel</h1><details><summary>K1</summary><h2>Memory</h2><p>It has 48 GB.</details>"
    assert page(source) == ["# Kestrel", "## K1", "### Memory", "It has 48 GB."]


def test_marks_exponents_and_their_notes():
    source = """<p>2 × 10<sup>15</sup> FLOPS<sup><a href="#n1">1</a></sup> at 400 W<sup>2</sup></p>
        <h2>Setup</h2><ol><li>Open the case.<li>Fit the card.</ol>
        <footer><p>Call 555 0100<ol><li id=n1>With sparsity.<li>Typical.</ol>
        <p>© 2026 Kestrel Labs</footer>"""
    assert page(source) == [
        "2 × 10^15 FLOPS[^1] at 400 W[^2]",
        "## Setup",
        "- Open the case.",
        "- Fit the card.",
        "[^1]: With sparsity.",
        "[^2]: Typical.",
    ]
    assert document_of(source, "page.html").margins == ("© 2026 Kestrel Labs",)


@pytest.mark.parametrize(
    "figure",
    [
        "<span class=tooltip>800 TFLOPS<span class=tooltiptext>With sparsity</span></span>",
        "800 TFLOPS<span role=tooltip hidden>With sparsity</span>",
        '<span data-tooltip="With sparsity">800 TFLOPS</span>',
    ],
)
def test_a_tooltip_is_a_footnote(figure):
    assert page(f"<p>It reaches {figure} in FP8.") == [
        "It reaches 800 TFLOPS[^tip-1] in FP8.",
        "[^tip-1]: With sparsity",
    ]


def test_what_surrounds_the_document_is_left_out():
    source = """<html><head><title>K2 | Kestrel</title><link rel=canonical href="https://kestrel.example/k2">
        <meta property="og:site_name" content="Kestrel Labs">
        <meta property="article:published_time" content="2026-03-01T09:00:00Z"><style>p {}</style></head>
        <body class="has-sidebar cookies-open"><nav>K9 with 999 GB</nav>
        <div class=mega-menu><a href=a>K8 with 888 GB</a><a href=b>Shop</a></div>
        <div id=cookie-banner><p>We keep 3 cookies.</div>
        <div class=nav-content><p>It has 96 GB.<p hidden>It has 64 GB.</div>
        <script>let a = "<p>7 GB</p>"</script><div class=site-footer>Since 1999</div></body></html>"""
    document = document_of(source, "page.html")
    assert page(source) == ["It has 96 GB."]
    assert document.title == "K2 | Kestrel"
    assert document.margins == ("https://kestrel.example/k2", "Kestrel Labs", "Published 2026-03-01")


def test_a_copy_for_narrow_screens_is_dropped_only_if_it_is_a_copy():
    table = "<table><tr><th>Memory<td>96 GB<tr><th>Power<td>400 W</table>"
    narrow = "<div class=specs-mobile><p>Memory: 96 GB<p>Power: 400 W</div>"
    assert page(narrow + table) == page(table + table) == page(narrow) == [PAIRS]


def test_linked_product_data_is_a_table():
    source = """<script type="application/ld+json">{"@graph": [{"@type": "Product", "name": "K2",
        "additionalProperty": [{"name": "Bandwidth", "value": 3.20, "unitText": "TB/s"},
        {"name": "Power", "value": {"value": 400, "unitCode": "WTT"}}]}]}</script>
        <script type="application/ld+json">{broken</script>"""
    assert page(source) == ["# K2", ["Bandwidth ¦ 3.20 TB/s", "Power ¦ 400 W"]]


def test_every_text_knows_its_line():
    source = (
        '<!-- a\ncomment -->\n<p\n class="a">It has\n<b>96 GB</b> and\n3 TB/s.</p>\n<table><tr>\n<td>a\n<td>b'
    )
    paragraph, table = document_of(source, "page.html").blocks
    text = paragraph.content
    assert [text.locate(at, at + 1).line for at in (0, text.text.index("96"), text.text.index("3"))] == [
        4,
        5,
        6,
    ]
    assert [cell.content.line for cell in table.rows[0]] == [8, 9]


@pytest.mark.parametrize(
    "small_print",
    [
        "<p>Subject to change.<br>* With sparsity",
        "<p>Subject to change. *With sparsity",
        "<p>Subject to change.</p><div class=footnote><div>*</div><div>With sparsity</div></div>",
    ],
)
def test_a_note_in_small_print(small_print):
    assert page(f"<p>800 TFLOPS*</p>{small_print}") == [
        "800 TFLOPS[^*]",
        "Subject to change.",
        "[^*]: With sparsity",
    ]


def test_logos_buttons_and_counters():
    source = """<table><tr><th><th><img alt=K1><th>K2 <a class=btn href=shop>Buy now</a>
        <tr><td>Memory<td><span data-count=48>0</span> GB<td>96 GB<tr><td>Power<td>300 W<td>400 W</table>"""
    assert page(source) == [GRID]


def test_a_label_in_bold_needs_neither_colon_nor_space():
    assert page("<ul><li><b>Memory</b>96 GB<li><strong>Power</strong> 400 W</ul>") == [PAIRS]
    assert page("<p><b>96 GB</b>memory at <span>1</span><span>.5</span> GHz") == ["96 GB memory at 1.5 GHz"]


def test_names_and_figures_with_remarks_keep_their_columns():
    def line(*cells):
        return "<div>" + "".join(f"<div class=c>{cell}</div>" for cell in cells) + "</div>"

    source = line("", "<h4>K1</h4><p>Edge</p>", "<h4>K2</h4><p>Cloud</p>") + line(
        "Memory", "<p>48 GB</p><p>HBM3</p>", "<p>96 GB</p><p>HBM4</p>"
    )
    assert page(source) == [[" ¦ K1\nEdge ¦ K2\nCloud", "---", "Memory ¦ 48 GB\nHBM3 ¦ 96 GB\nHBM4"]]


def test_figures_side_by_side_stay_apart_without_a_header():
    source = divs("Power", "300 W", "400 W") + divs("FP4", divs("—", "4 PFLOPS"))
    assert page(source) == [["Power ¦ 300 W ¦ 400 W", "FP4 ¦ — ¦ 4 PFLOPS"]]


def test_a_box_of_labels_beside_a_box_of_values():
    assert page(divs("<p>Memory</p><p>Power</p>", "<p>96 GB</p><p>400 W</p>")) == [PAIRS]
