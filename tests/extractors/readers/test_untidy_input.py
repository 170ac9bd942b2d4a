import random
from email.message import EmailMessage

import pytest
from sketches import sketch

from specproof.extractors.readers import read
from specproof.facts.errors import DocumentError
from specproof.facts.limits import Limits

SOURCES = {
    "html": "<h1>K2 ½</h1>\n<table><tr><th>Memory<td>8 × 12 GB\n<tr><th>Power<td>400 W</table>\n",
    "markdown": "# K2 ½\n\n- **Memory**: 8 × 12 GB\n- **Power**: 400 W\n",
    "rst": "K2 ½\n====\n\n.. list-table::\n\n   * - Memory\n     - 8 × 12 GB\n   * - Power\n     - 400 W\n",
    "text": "K2 ½\n\nMemory: 8 × 12 GB\nPower: 400 W\n",
    "csv": "K2 ½,\nMemory,8 × 12 GB\nPower,400 W\n",
}
NAMES = {"html": "a.html", "markdown": "a.md", "rst": "a.rst", "text": "a.txt", "csv": "a.csv"}
EXPECTED = ["# K2 ½", ["Memory ¦ 8 × 12 GB", "Power ¦ 400 W"]]


@pytest.mark.parametrize("format", SOURCES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends(format, encoding):
    for line_end in ("\n", "\r\n", "\r"):
        content = SOURCES[format].replace("\n", line_end).encode(encoding)
        assert sketch(read(content, NAMES[format], Limits())) == EXPECTED


@pytest.mark.parametrize("format", SOURCES)
@pytest.mark.parametrize("name", ["download", "A.PDF", *NAMES.values()])
def test_a_wrong_or_missing_extension(format, name):
    assert sketch(read(SOURCES[format].encode(), name, Limits())) == EXPECTED


def test_formats_are_detected():
    assert [read(source.encode(), "download", Limits()).format for source in SOURCES.values()] == list(
        SOURCES
    )
    assert read(b"Hello, _world_", "https://example.com/a.md?plain=1", Limits()).format == "markdown"


def test_a_page_saved_as_one_file():
    archive = EmailMessage()
    archive.add_related(SOURCES["html"], subtype="html", cte="quoted-printable")
    archive.get_payload(0)["Content-Location"] = "https://kestrel.example/k2"
    document = read(archive.as_bytes(), "saved.mhtml", Limits())
    assert (sketch(document), document.margins) == (EXPECTED, ("https://kestrel.example/k2",))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (random.Random(1).randbytes(3000), "binary"),
        (bytes(100), "binary"),
        (b"PK\x03\x04word/document.xml", "Office file"),
        (b"GIF89a", "a GIF image"),
        (b"<html><body><div id=app></div><script>draw()</script></body></html>", "scripts"),
        (b"<html><body><table><tr><td>Memory<td>9", "cut off"),
        (b"<div>" * 6000, "limits.max_nesting"),
        (b"> " * 6000 + b"**deep**", "limits.max_nesting"),
        (b"x" * 1_000_001, "limits.max_megabytes"),
        (b"<table>" + b"<tr><td colspan=1000 rowspan=1000>x<td>y" * 1000, "1,000,000 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(content, cause):
    with pytest.raises(DocumentError, match=cause):
        read(content, "a.md", Limits(max_megabytes=1))


def test_deep_nesting_within_the_limit_is_read():
    assert sketch(read(("<div>" * 4900 + SOURCES["html"]).encode(), "a.html", Limits())) == EXPECTED


FRAGMENTS = [
    *'\n\n\n\n\t |*:;,.-=#"`[]^¹²†\xa0',
    *(
        "  ",
        "    ",
        "96 GB",
        "Memory",
        "K2",
        "1. ",
        "* ",
        "---",
        "===",
        "+---+",
        "|---|",
        "....",
        "[^a]",
        ": ",
    ),
    *("<table>", "<tr>", "<td>", "<th colspan=0>", "<td rowspan=3>", "</table>", "<div>", "</div>", "<p>"),
    *("<dl>", "<dt>", "<dd>", "<sup>", "<ol start=²>", "<li>", "<h2>", "<span class=tooltip role=tooltip>"),
    *("<a href=#a>", "<p id=a>", "<div class=tabs>", "<button>", "<div class=tab-panel>", "<footer>", "<br>"),
    *("```{list-table}\n", "```{csv-table}\n", ":::", ".. list-table::\n", ".. tab:: a\n", ".. [#] ", "[#]_"),
]


@pytest.mark.parametrize("name", NAMES.values())
def test_any_text_gives_a_sound_document_or_a_refusal(name):
    dice = random.Random(name)
    tables = 0
    for _ in range(250):
        source = "".join(dice.choices(dice.sample(FRAGMENTS, 14), k=dice.randint(1, 60)))
        try:
            document = read(source.encode(), name, Limits())
        except DocumentError:
            continue
        for block in document.blocks:
            if block.kind == "table":
                tables += 1
                assert len({len(row) for row in block.rows}) == 1, source
            else:
                assert all(0 <= mark.offset <= len(block.content.text) for mark in block.content.marks), (
                    source
                )
                assert 1 <= block.content.line <= source.count("\n") + 1, source
    assert tables


@pytest.mark.parametrize("format", ["html", "markdown", "rst", "text"])
@pytest.mark.parametrize("sign", "1|*")
def test_a_megabyte_of_one_sign_is_read_to_the_end(format, sign):
    """A pattern that took quadratic time would never get there."""
    content = f"{SOURCES[format]}\nx{sign * 1_000_000}x\n\nThe end.".encode()
    assert sketch(read(content, NAMES[format], Limits()))[-1].endswith("The end.")
