import csv
import datetime
import hashlib
import json
from pathlib import Path

import jsonschema
import pytest
from commands import kite, specproof

import specproof as api


@pytest.fixture(autouse=True)
def in_workspace(elsewhere, workspace, monkeypatch):
    monkeypatch.setenv("SPECPROOF_WORKSPACE", str(workspace))


def facts(*options):
    return specproof("facts", *options, "--format", "json").json["facts"]


def values(*options):
    return sorted(fact["value"] for fact in facts(*options))


def table(*arguments):
    return list(csv.DictReader(specproof(*arguments, "--format", "csv").out.splitlines()))


def history(*options):
    return specproof("history", "KT300", "memory_bandwidth", *options, "--format", "json").json


def test_a_fact_stands_alone():
    (fact,) = facts("--subject", "kt300", "--metric", "memory_bandwidth")
    assert (fact["value"], fact["unit"]) == ("4.8", "TB/s")
    assert (fact["base_value"], fact["base_unit"]) == ("4800000000000", "B/s")
    assert (fact["publisher"], fact["date"]) == ("Kestrel", "2025-08-01")
    assert "4.8 TB/s" in fact["quote"]
    assert fact["source"]


def test_filters():
    assert values("--metric", "compute:bf16:dense") == ["1.2"]
    assert values("--metric", "compute:bf16:sparse", "--metric", "power") == ["1.8", "2.4", "700"]
    assert values("--metric", "memory_bandwidth", "--publisher", "wrenware") == ["3.2"]
    assert values("--status", "superseded") == ["4.0"]
    assert values("--metric", "memory_bandwidth", "--status", "all") == ["3.2", "4.0", "4.8"]


def test_as_of_gives_what_stood_then():
    assert values("--metric", "memory_bandwidth", "--as-of", "2025-06") == ["4.0"]
    assert values("--metric", "memory_bandwidth", "--as-of", "2025-07-31") == ["3.2", "4.0"]
    assert values("--as-of", "2024") == []
    assert specproof("facts", "--as-of", "June").status == 2


def test_wide_leaves_a_gap_where_only_the_sparse_figure_is_stated():
    options = ("facts", "--wide", "--metric", "compute:bf16:dense", "--metric", "memory_bandwidth")
    kite_row, wren_row = table(*options)
    assert (kite_row["compute:bf16:dense"], kite_row["memory_bandwidth"]) == (
        "1200000000000000",
        "4800000000000",
    )
    assert wren_row["compute:bf16:dense"] == ""
    assert "sparse" in wren_row["notes"]
    _, halved = table(*options, "--halve-sparse")
    assert halved["compute:bf16:dense"] == "900000000000000"
    assert "halved" in halved["notes"]
    assert specproof(*options).status == 0
    assert specproof(*options, "--strict").status == 1
    assert specproof(*options, "--strict", "--subject", "KT300").status == 0


def test_an_unknown_product_is_a_gap():
    (row,) = table("facts", "--wide", "--subject", "KT30")
    assert "did you mean KT300" in row["notes"]
    assert specproof("facts", "--subject", "KT300", "--subject", "KT30", "--strict").status == 1


def test_the_epoch_preset():
    kite_row, _ = table("facts", "--wide", "--preset", "epoch")
    assert list(kite_row)[:10] == [
        "Hardware name",
        "Manufacturer",
        "Tensor-FP16/BF16 performance (FLOP/s)",
        "FP8 performance (FLOP/s)",
        "FP4 performance (FLOP/s)",
        "Memory (bytes)",
        "Memory bandwidth (byte/s)",
        "Intranode bandwidth (byte/s)",
        "TDP (W)",
        "Link to datasheet",
    ]
    assert (kite_row["Memory (bytes)"], kite_row["TDP (W)"]) == ("144000000000", "700")


def test_history_answers_for_a_month_with_quote_and_snapshot():
    assert [(e["date"], e["value"]) for e in history()["entries"]] == [
        ("2025-06-10", "4.0"),
        ("2025-08-01", "4.8"),
    ]
    june = history("--as-of", "2025-06", "--publisher", "Kestrel")
    (entry,) = june["entries"]
    assert (entry["value"], entry["until"], june["note"]) == ("4.0", "2025-08-01", None)
    content = Path(entry["snapshot_path"]).read_bytes()
    assert hashlib.sha256(content).hexdigest() == entry["snapshot"]
    assert "4.0 TB/s" in entry["quote"]


def test_history_says_when_nothing_is_dated_then():
    assert history("--as-of", "2025-05")["entries"] == []
    assert "2025-05 or earlier" in specproof("history", "KT300", "memory_bandwidth", "--as-of", "2025-05").out
    july = history("--as-of", "2025-07")
    assert [entry["value"] for entry in july["entries"]] == ["4.0"]
    assert "Nothing held" in july["note"]
    assert [entry["value"] for entry in history("--as-of", "2025-08")["entries"]] == ["4.8"]
    assert history("--publisher", "Wrenware")["entries"] == []


def test_findings_and_their_explanation():
    (revision,) = specproof("findings", "--kind", "revision", "--format", "json").json["findings"]
    assert revision["id"] in specproof("findings").out
    assert table("findings", "--subject", "WR200", "--severity", "warning") == []
    explained = specproof("explain", revision["id"][:6]).out
    assert "4.0 TB/s" in explained
    assert "4.8 TB/s" in explained
    assert specproof("explain", "nothing").status == 2


def test_rules_are_listed_with_their_equations():
    rules = {rule["id"]: rule for rule in specproof("rules", "--format", "json").json["rules"]}
    assert rules["system-total"]["equation"] in specproof("rules").out


def test_the_python_api(workspace):
    opened = api.Workspace(workspace)
    (fact,) = opened.facts("KT300", "compute:bf16:dense")
    assert isinstance(fact, api.ExportedFact)
    assert fact.magnitude == 1_200_000_000_000_000
    assert [finding.kind for finding in opened.findings() if finding.is_alarm] == ["revision"]
    past = opened.history("KT300", "memory_bandwidth", as_of=datetime.date(2025, 7, 4))
    assert [entry.value for entry in past.entries] == ["4.0"]
    assert all(getattr(api, name) for name in api.__all__)
    with pytest.raises(api.SpecproofError):
        api.Workspace("nowhere")


def test_every_json_output_fits_its_schema():
    documents = [kite(Path("old.md"), "4.0 TB/s"), kite(Path("new.md"), "over 4.8 TB/s"), "missing.pdf"]
    calls = {
        "check": ["check", *documents],
        "extract": ["extract", *documents],
        "findings": ["findings"],
        "facts": ["facts", "--status", "all"],
        "wide": ["facts", "--wide", "--subject", "KT300", "--subject", "WR200", "--subject", "none"],
        "history": ["history", "KT300", "compute"],
        "explain": ["explain", facts()[0]["id"]],
        "rules": ["rules"],
        "sources": ["sources"],
    }
    general = specproof("schema").json
    jsonschema.Draft202012Validator.check_schema(general)
    any_output = jsonschema.Draft202012Validator(general)
    for name, call in calls.items():
        output = specproof(*call, "--format", "json").json
        own = jsonschema.Draft202012Validator(specproof("schema", name).json)
        own.validate(output)
        any_output.validate(output)
        assert not own.is_valid({**output, "schema": 2})
    for call in list(calls.values())[:6]:
        lines = specproof(*call, "--format", "jsonl").out.splitlines()
        assert lines, call
        for line in lines:
            any_output.validate(json.loads(line))
    assert not any_output.is_valid({"schema": 1, "facts": [{"value": 4.8}]})


def test_a_filter_that_matches_nothing_offers_the_choices():
    assert "did you mean Kestrel" in specproof("facts", "--publisher", "Kestrl").err
    assert "memory_bandwidth" in specproof("facts", "--metric", "bandwidth").err
