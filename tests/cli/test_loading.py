"""Exports, as pandas and DuckDB load them with no option set."""

import duckdb
import pandas
import pytest
from commands import sheet, specproof
from review_desk import workspace_of


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """With figures past 63 and past 64 bits, and two names that are no accelerators."""
    folder = tmp_path_factory.mktemp("large")
    rows = {"Memory capacity": "144 GB", "BF16 dense": "12 EFLOPS", "FP8 dense": "24 EFLOPS", "TDP": "700 W"}
    sheets = [
        sheet(folder / "a.md", "Helios", rows),
        sheet(
            folder / "b.md", "NVIDIA KT300", {**rows, "BF16 dense": "1.2 PFLOPS", "FP8 dense": "2.4 PFLOPS"}
        ),
        sheet(folder / "c.md", "HB36", {"Memory capacity": "36 GB", "Memory bandwidth": "1.2 TB/s"}),
        sheet(folder / "d.md", "Viewmark 12", {"TDP": "75 W"}),
    ]
    return workspace_of(folder, *sheets).root


@pytest.mark.parametrize(
    ("arguments", "name", "column", "largest"),
    [
        (["facts"], "a.csv", "base_value", 24e18),
        (["facts"], "a.csv", "value", 700),
        (["facts"], "a.jsonl", "base_number", 24e18),
        (["facts", "--wide"], "a.csv", "compute:fp8:dense", 24e18),
        (["facts", "--wide", "--with-sources"], "a.csv", "compute:bf16:dense", 12e18),
        (["facts", "--preset", "epoch"], "a.csv", "FP8 performance (FLOP/s)", 2.4e15),
        (["history", "Helios", "compute"], "a.csv", "base_value", 24e18),
        (["history", "Helios", "compute"], "a.jsonl", "base_number", 24e18),
        (["changes"], "a.csv", "base_value", 24e18),
        (["extract", "$SHEET"], "a.csv", "base_value", 24e18),
        (["check", "$SHEET", "--against", "$WORKSPACE"], "a.csv", "fact_value", 700),
    ],
)
def test_numbers_load_as_numbers(large, arguments, name, column, largest):
    given = {"$SHEET": large.parent / "a.md", "$WORKSPACE": large}
    assert specproof(*(given.get(word, word) for word in arguments), "-w", large, "-o", name).status == 0
    frame = pandas.read_csv(name) if name.endswith("csv") else pandas.read_json(name, lines=True)
    assert (frame[column].dtype.kind in "if", frame[column].max()) == (True, pytest.approx(largest))
    assert duckdb.sql(f"SELECT max(\"{column}\") FROM '{name}'").fetchall()[0][0] == pytest.approx(largest)


def test_json_loads_too(large):
    specproof("facts", "-w", large, "-o", "a.json")
    query = "SELECT max(fact.base_number) FROM (SELECT unnest(facts) AS fact FROM 'a.json')"
    assert duckdb.sql(query).fetchall()[0][0] == pytest.approx(24e18)


def test_the_wide_csv_can_carry_each_cells_origin(large):
    specproof("facts", "-w", large, "--wide", "--with-sources", "--subject", "KT300", "-o", "a.csv")
    (row,) = pandas.read_csv("a.csv").to_dict("records")
    assert (row["power"], row["power status"], row["power source"][-4:]) == (700, "stated", "b.md")


def test_the_epoch_preset_lists_accelerators_with_their_vendor(large):
    specproof("facts", "-w", large, "--preset", "epoch", "-o", "a.csv")
    assert list(pandas.read_csv("a.csv")["Hardware name"]) == ["NVIDIA KT300"]
