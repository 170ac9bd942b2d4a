"""A pasted or uploaded draft."""

import pytest
from bs4 import BeautifulSoup
from office_files import saved, workbook

TEXT = "The MI455X has 288 GB of HBM4 memory. </textarea><script>alert(1)</script>"


def post(client, text="", file=("", b"")):
    response = client.post("/draft", files={"text": (None, text), "file": file})
    return response.status_code, BeautifulSoup(response.text, "lxml")


def test_a_pasted_draft_is_marked_and_links_to_the_fact(reader):
    status, page = post(reader, TEXT)
    assert (status, page.select_one("mark.differs").text) == (200, "288 GB")
    assert page.select_one("#draft-text").text.strip() == TEXT
    assert "432 GB" in reader.page(page.select_one(".margin cite a")["href"]).text
    assert not page.select("main script")


def test_a_revised_figure_is_outdated_even_while_a_stale_page_repeats_it(reader):
    _, page = post(reader, "The MI455X has a memory bandwidth of 19.6 TB/s.")
    assert "Now 23.3 TB/s (changed 2026-07-23)" in page.select_one(".margin").text


def test_an_uploaded_spreadsheet_is_marked(reader):
    rows = [["Specification", "MI455X"], ["Memory capacity", "432 GB"], ["Memory bandwidth", "13.3 TB/s"]]
    _, page = post(reader, file=("C:\\drafts\\q3.xlsx", saved(workbook(rows))))
    assert [mark["class"][0] for mark in page.select(".spot mark")] == ["agrees", "differs"]
    assert "q3.xlsx, sheet Specs, cell B3" in page.select_one(".alarms").text


@pytest.mark.parametrize(
    ("file", "cause"), [(("", b""), "Paste a draft"), (("a.pdf", b"%PDF-1.7 torn"), "a.pdf: ")]
)
def test_an_unusable_draft_gets_its_cause(reader, file, cause):
    status, page = post(reader, file=file)
    assert (status, cause in page.select_one("[role=alert]").text) == (400, True)


def test_a_draft_past_the_limit_is_refused(demo, visitor):
    settings = demo.root / "specproof.toml"
    settings.write_text(settings.read_text() + "\n[limits]\nmax_megabytes = 0.1\n")
    status, page = post(visitor, file=("a.txt", b"a" * 120_000))
    assert (status, "max_megabytes" in page.text) == (413, True)
