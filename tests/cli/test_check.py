import csv
import io
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from commands import kite, sheet, specproof, wren
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import specproof as api


@pytest.fixture
def versions():
    return kite(Path("old.md"), "4.0 TB/s"), kite(Path("new.md"))


def pdf_bytes(**options):
    content = io.BytesIO()
    page = Canvas(content, **options)
    page.drawString(72, 700, "The KT300 accelerator has 144 GB of HBM3E memory.")
    page.save()
    return content.getvalue()


def scan_bytes():
    content = io.BytesIO()
    Image.new("L", (200, 200), 128).save(content, "PDF")
    return content.getvalue()


def test_the_json_keeps_its_contract(versions):
    extracted = specproof("extract", versions[0], "--format", "json")
    assert extracted.status == 0
    assert {"schema", "documents", "claims", "unplaced"} <= extracted.json.keys()
    assert "findings" not in extracted.json
    result = specproof("check", *versions, "--versions", "--format", "json").json
    assert result["schema"] == 1
    assert [(d["location"], d["error"]) for d in result["documents"]] == [("old.md", None), ("new.md", None)]
    (revision,) = (finding for finding in result["findings"] if finding["severity"] != "info")
    assert (revision["kind"], revision["subject"]) == ("revision", "KT300")
    assert {(f["value"], f["unit"]) for f in revision["figures"]} == {("4.0", "TB/s"), ("4.8", "TB/s")}
    assert all(figure["value"] in figure["evidence"]["quote"] for figure in revision["figures"])
    assert {check["outcome"] for check in result["checks"]} == {"holds"}
    claims = {claim["id"] for claim in result["claims"]}
    assert all(fact["claims"] and set(fact["claims"]) <= claims for fact in result["facts"])


def test_a_benchmark_result_is_listed_apart_from_the_claims():
    text = (
        "The KT300 has 4.8 TB/s of memory bandwidth. We measured 4.1 TB/s of memory bandwidth on the KT300."
    )
    Path("test.txt").write_text(text)
    result = specproof("extract", "test.txt", "--format", "json").json
    assert [[claim["value"] for claim in result[key]] for key in ("claims", "measurements")] == [
        ["4.8"],
        ["4.1"],
    ]


def test_exit_status_follows_the_alarms(versions):
    assert specproof("check", versions[1]).status == 0
    assert specproof("check", *versions, "--versions").status == 1
    assert specproof("check", *versions, "--versions", "--fail-on", "never").status == 0


@pytest.mark.parametrize("format", ["table", "markdown"])
def test_a_report_gives_findings_with_both_quotes_then_facts_then_what_was_not_read(versions, format):
    Path("empty.txt").touch()
    report = specproof("check", *versions, "empty.txt", "--versions", "--format", format).out.replace(
        "\\", ""
    )
    order = [report.index(text) for text in ("| 4.0 TB/s”", "Facts", "Not read", "empty.txt")]
    assert order == sorted(order)
    assert report.index("| 4.8 TB/s”") < report.index("Facts")


def test_each_bad_file_gets_one_line_and_the_rest_is_still_checked(versions):
    bad = {
        "empty.pdf": (b"", "empty"),
        "empty.txt": (b"", "empty"),
        "cut.pdf": (pdf_bytes()[:600], "cut off"),
        "locked.pdf": (pdf_bytes(encrypt="secret"), "password"),
        "scan.pdf": (scan_bytes(), "no text"),
        "program.txt": (bytes(range(256)) * 20, "binary"),
        "missing.html": (None, "no such file"),
        "loop.md": (None, "symbolic links"),
    }
    for name, (content, _) in bad.items():
        if content is not None:
            Path(name).write_bytes(content)
    os.symlink("loop.md", "loop.md")
    for command in ("check", "extract"):
        outcome = specproof(command, *bad, *versions, "--format", "json")
        assert outcome.status == 2
        lines = dict(line.split(": ", 1) for line in outcome.err.splitlines())
        assert list(lines) == list(bad)
        assert all(cause in lines[name] for name, (_, cause) in bad.items()), lines
        assert {d["location"]: d["error"] for d in outcome.json["documents"] if d["error"]} == lines
        assert {"4.0", "4.8"} <= {claim["value"] for claim in outcome.json["claims"]}


@pytest.mark.parametrize("format", ["table", "markdown", "html"])
def test_a_document_without_a_claim_is_never_shown_as_clean(versions, format):
    Path("letter.txt").write_text("Thank you for your interest. We will be in touch.\n")
    alone = specproof("check", "letter.txt", "--format", format)
    assert alone.status == 2
    assert "0 alarms" not in alone.out
    beside = specproof("check", "letter.txt", versions[1], "--format", format)
    assert "letter.txt" in beside.out
    assert beside.err.startswith("letter.txt: gave no claim")


def test_a_version_that_gave_nothing_removes_no_fact(versions):
    Path("wall.txt").write_text("Please accept our cookies to go on.\n")
    result = specproof("check", versions[1], "wall.txt", "--versions", "--format", "json").json
    assert result["findings"] == []
    assert {fact["status"] for fact in result["facts"]} <= {"stated", "verified"}


def test_a_folder_gives_its_documents_and_skips_other_types():
    Path("docs/more").mkdir(parents=True)
    kite(Path("docs/kite.md"))
    wren(Path("docs/more/wren.MD"))
    Path("docs/kite.md.labels.json").write_text("{}")
    outcome = specproof("extract", "docs", "docs/kite.md", "--format", "json")
    assert [d["location"] for d in outcome.json["documents"]] == ["docs/kite.md", "docs/more/wren.MD"]
    Path("bare").mkdir()
    assert specproof("check", "bare").err.startswith("bare: the folder holds no document")


def test_an_address_is_fetched(versions, tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        result = api.check(f"{site}/new.md", f"{site}/gone.md")
        server.shutdown()
    assert "4.8" in {fact.value for fact in result.facts}
    assert "404" in result.documents[1].error


def test_a_workspace_lends_its_words_and_limits(monkeypatch):
    path = sheet(Path("kite.md"), "KT300", {"Feed rate": "4.8 TB/s", "TDP": "700 W"})
    assert "memory_bandwidth" not in {claim.metric for claim in api.extract(path).claims}
    specproof("init")
    Path("specproof-workspace/vocabulary.toml").write_text(
        '[metrics.memory_bandwidth]\nwords = ["feed rate"]\n'
    )
    assert "memory_bandwidth" in {claim.metric for claim in api.extract(path).claims}
    specproof("init", "-w", "tight")
    Path("tight/specproof.toml").write_text("[limits]\nmax_megabytes = 0.00001\n")
    assert "limits.max_megabytes" in specproof("--workspace", "tight", "check", path).err
    monkeypatch.setenv("SPECPROOF_WORKSPACE", "tight")
    assert "limits.max_megabytes" in specproof("check", path).err


def test_the_output_files_name_sets_the_format(versions):
    assert specproof("extract", versions[1], "-o", "claims.csv").out == ""
    rows = {row["value"]: row for row in csv.DictReader(Path("claims.csv").read_text().splitlines())}
    assert (rows["1.2"]["sparsity"], rows["1.2"]["engine"], rows["4.8"]["sparsity"]) == (
        "dense",
        "unknown",
        "",
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["check"],
        ["chek", "new.md"],
        ["check", "new.md", "--format", "yaml"],
        ["check", "new.md", "--workspace", "nowhere"],
        ["check", "new.md", "-o", "no/such/folder.json"],
        ["facts"],
        ["schema", "nothing"],
    ],
)
def test_a_bad_call_gets_one_line_and_status_2(versions, arguments):
    outcome = specproof(*arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)


def test_a_file_name_that_is_not_utf8_is_still_read():
    name = os.fsdecode(b"caf\xe9.md")
    kite(Path(name))
    assert specproof("check", name, "--format", "json").json["documents"][0]["error"] is None


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], {"sympy", "pdfplumber", "prefect", "pydantic"}),
        (["facts", "--wide"], {"sympy", "pdfplumber", "prefect"}),
        (["check", "new.md"], {"pdfplumber", "prefect"}),
        (["check", "new.md", "--against", "$WORKSPACE", "--fail-on", "never"], {"pdfplumber", "prefect"}),
    ],
)
def test_a_command_imports_only_what_it_needs(versions, workspace, arguments, heavy):
    arguments = [workspace if word == "$WORKSPACE" else word for word in arguments]
    command = [sys.executable, "-X", "importtime", "-m", "specproof", *arguments]
    environment = {**os.environ, "SPECPROOF_WORKSPACE": str(workspace)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "cyclopts" in imported
    assert not imported & heavy


@pytest.mark.parametrize("command", ["check", "extract"])
def test_a_result_never_overwrites_a_document(versions, command):
    before = versions[0].read_bytes()
    result = specproof(command, *versions, "-o", versions[0].resolve())
    assert (result.status, "overwrite" in result.err, versions[0].read_bytes()) == (2, True, before)


def test_text_is_not_written_under_the_name_of_a_binary_format(versions):
    result = specproof("check", versions[0], "-o", "report.xlsx")
    assert (result.status, "cannot write xlsx" in result.err, Path("report.xlsx").exists()) == (
        2,
        True,
        False,
    )


@pytest.mark.parametrize("command", ["check", "extract"])
def test_a_bad_file_is_named_once_where_both_streams_meet(versions, command):
    call = [sys.executable, "-m", "specproof", command, versions[0], "absent.pdf"]
    result = subprocess.run(call, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    (line,) = (line for line in result.stdout.splitlines() if "no such file" in line)
    assert (result.returncode, "absent.pdf" in line) == (2, True)
