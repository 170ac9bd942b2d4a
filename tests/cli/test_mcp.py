"""`specproof mcp`, as the official client sees it over standard input and output."""

import asyncio
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

CALLS = {
    "fact": ("facts", {"subject": "kt-300 GPU", "metric": "memory_bandwidth"}),
    "misspelt": ("facts", {"subject": "KT30O"}),
    "only sparse": ("facts", {"subject": "WR200", "metric": "compute:bf16:dense"}),
    "no metric": ("facts", {"subject": "KT300", "metric": "speed"}),
    "search": ("search_products", {"query": "kt3"}),
    "wide": ("wide_table", {"subjects": ["KT300", "WR200"], "metrics": ["compute:bf16:dense"]}),
    "history": ("history", {"subject": "KT300", "metric": "memory_bandwidth"}),
    "findings": ("findings", {"subject": "KT300"}),
    "text": ("check_text", {"text": "The KT300 GPU has 128 GB of HBM3E memory."}),
}


@pytest.fixture(scope="module")
def session(workspace):
    async def talk():
        arguments = ["-m", "specproof", "mcp", "-w", str(workspace)]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server, read_timeout_seconds=120) as client:
            answers = {name: await client.call_tool(*call) for name, call in CALLS.items()}
            return {"tools": (await client.list_tools()).tools, **answers}

    return asyncio.run(talk())


def test_every_tool_only_reads(session):
    assert {tool.name for tool in session["tools"]} == {name for name, _ in CALLS.values()}
    assert all(tool.annotations.read_only_hint and tool.description for tool in session["tools"])


def test_every_figure_comes_with_status_quote_and_source(session):
    (fact,) = session["fact"].structured_content["facts"]
    cell = session["wide"].structured_content["products"][0]["cells"]["compute:bf16:dense"]
    old, _ = session["history"].structured_content["entries"]
    (verdict,) = session["text"].structured_content["verdicts"]
    for each, figure in (
        (fact, "4.8 TB/s"),
        (cell, "1.2 PFLOPS"),
        (old, "4.0 TB/s"),
        (verdict["fact"], "144 GB"),
    ):
        assert each["status"] and each["source"] and figure in each["quote"]
    assert (old["status"], verdict["verdict"]) == ("superseded", "differs")
    revision = session["findings"].structured_content["findings"][0]
    assert (revision["status"], [f["figure"] in f["quote"] for f in revision["figures"]]) == (
        "open",
        [True, True],
    )


def test_a_gap_gives_its_reason(session):
    assert "did you mean KT300" in session["misspelt"].structured_content["gap"]
    assert "1.8 PFLOPS bf16 sparse" in session["only sparse"].structured_content["gap"]
    assert "sparse" in session["wide"].structured_content["products"][1]["cells"]["compute:bf16:dense"]["gap"]
    assert session["no metric"].is_error
    assert "memory_bandwidth" in session["no metric"].content[0].text


def test_products_are_found_by_part_of_their_name(session):
    assert [product["name"] for product in session["search"].structured_content["products"]] == ["KT300"]
