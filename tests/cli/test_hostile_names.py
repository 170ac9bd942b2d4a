"""Markup, formulas and terminal escapes come out as text, in every output."""

import csv
import io
import re

import pytest
from bs4 import BeautifulSoup
from commands import specproof
from markdown_it import MarkdownIt

from specproof.flows.run import run_once
from specproof.store import Store

NAME = "=HYPERLINK(A1) <script>pwn()</script> [pwn](http://pwn.invalid) [bold]\x1b[31m\x9b2J KT300"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
TABLES = ("table", "json", "jsonl", "csv", "markdown")


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    """The catalogue gives a product the hostile name, so that it arrives whole as a subject too."""
    folder = tmp_path_factory.mktemp("hostile")
    store = Store.create(folder / "workspace")
    name = NAME.replace("\x1b", "\\u001b").replace("\x9b", "\\u009b")
    (store.root / "vocabulary.toml").write_text(f'[products]\n"{name}" = {{ aliases = ["KT300"] }}\n')
    paths = [folder / f"=pwn <img src=x onerror=pwn()> \x1b[2J{number}.txt" for number in (1, 2)]
    for path, month, bandwidth in zip(paths, ("06", "08"), ("4.0", "4.8"), strict=True):
        path.write_text(f"{NAME}\n\n{NAME} accelerator has {bandwidth} TB/s of memory bandwidth.\n")
        specproof("add", path, "--source", "=pwn", "--date", f"2025-{month}", "-w", store.root)
    run_once(store)
    (fact,) = specproof("facts", "-w", store.root, "--format", "json").json["facts"]
    assert fact["subject"] == NAME
    calls = {
        "check": ["check", *paths],
        "extract": ["extract", *paths],
        "findings": ["findings"],
        "facts": ["facts"],
        "wide": ["facts", "--wide"],
        "history": ["history", "KT300", "memory_bandwidth"],
        "explain": ["explain", fact["id"]],
    }
    return {name: [*call, "-w", store.root] for name, call in calls.items()}


@pytest.mark.parametrize(
    ("command", "format"),
    [
        *((command, format) for command in ("check", "extract", "findings") for format in (*TABLES, "html")),
        *((command, format) for command in ("facts", "wide", "history") for format in TABLES),
        ("explain", "table"),
        ("explain", "json"),
    ],
)
def test_hostile_text_is_inert(calls, command, format):
    outcome = specproof(*calls[command], "--format", format)
    assert not CONTROL.search(outcome.out + outcome.err)
    shown = outcome.out
    if format == "csv":
        cells = [cell for row in csv.reader(io.StringIO(shown)) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    if format in ("markdown", "html"):
        html = MarkdownIt("commonmark").enable("table").render(shown) if format == "markdown" else shown
        page = BeautifulSoup(html, "lxml")
        assert not page.select("script, img, a[href*='pwn.invalid']")
        shown = page.get_text()
    assert "=HYPERLINK(A1) <script>pwn()</script> [pwn](http://pwn.invalid) [bold]" in shown
