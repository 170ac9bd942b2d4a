"""`check --against`: verdicts, and gating a repository with them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml
from bs4 import BeautifulSoup
from commands import ROOT, sheet, specproof
from office_files import deck_file, saved, workbook

import specproof as api

DRAFT = """\
# KT300 and WR200

| Specification | KT300 | WR200 |
|---|---|---|
| Memory capacity | 144 GB | **144 GB** |
| Memory bandwidth | 4.0 TB/s | 3.2 TB/s |
| TDP | 700 W | 450 W |
"""
VERDICTS = ["agrees", "differs", "outdated", "agrees", "agrees", "unknown"]
ROWS = [[cell.strip(" *") for cell in line.split("|")[1:-1]] for line in DRAFT.splitlines() if "| " in line]


@pytest.fixture
def check(workspace):
    Path("draft.md").write_text(DRAFT)
    return lambda *arguments, against=workspace: specproof("check", *arguments, "--against", against)


def verdicts(outcome):
    return [each["verdict"] for each in outcome.json["verdicts"]]


def test_every_figure_gets_a_verdict_in_document_order(check):
    outcome = check("draft.md", "-f", "json")
    assert (outcome.status, verdicts(outcome)) == (1, VERDICTS)
    right, wrong, old, *_, unknown = outcome.json["verdicts"]
    assert (right["fact"]["status"], "144 GB" in right["fact"]["quote"]) == ("stated", True)
    assert (wrong["expected"], "96 GB" in wrong["fact"]["quote"], "KT300" in wrong["cause"]) == (
        "96 GB",
        True,
        True,
    )
    assert (old["expected"], old["changed"], old["superseded"]["value"]) == ("4.8 TB/s", "2025-08-01", "4.0")
    assert unknown["reason"] == "No fact gives the power of WR200"
    jsonschema.validate(outcome.json, specproof("schema", "verdicts").json)


def test_a_product_is_found_behind_a_maker_that_no_source_names(check):
    sheet(Path("a.md"), "Kestrel KT300", {"Memory capacity": "144 GB"})
    assert verdicts(check("a.md", "-f", "json")) == ["agrees"]


def test_a_product_that_is_no_longer_listed_keeps_its_last_figures(check):
    old = DRAFT.replace("**144 GB**", "96 GB")
    new = "\n".join(line.rsplit("|", 2)[0] + "|" if "|" in line else line for line in old.splitlines())
    specproof("init", "-w", "own")
    for date, text in (("2025-01-01", old), ("2025-02-01", new)):
        Path("page.md").write_text(text.replace("KT300", "AMD KT300").replace("WR200", "AMD WR200"))
        specproof("add", "page.md", "--source", "page", "--date", date, "--publisher", "AMD", "-w", "own")
    _, wrong, _, right, *_ = check("draft.md", "-f", "json", against="own").json["verdicts"]
    assert (wrong["verdict"], right["verdict"], right["fact"]["status"]) == (
        "differs",
        "agrees",
        "superseded",
    )
    assert "last said" in right["reason"]


def test_a_sentence_is_checked_and_nothing_is_stored(check, workspace):
    def files():
        return {path: path.read_bytes() for path in workspace.rglob("*") if path.is_file()}

    Path("note.txt").write_text("The KT300 GPU has 128 GB of HBM3E memory.\n")
    before = files()
    outcome = check("note.txt")
    assert (outcome.status, "note.txt:1:19" in outcome.out, "144 GB, not 128 GB" in outcome.out) == (
        1,
        True,
        True,
    )
    assert files() == before


@pytest.mark.parametrize(
    ("name", "file", "place"),
    [("a.pptx", deck_file, "Slide 2"), ("a.xlsx", workbook, "Sheet Specs, cell C2")],
)
def test_slides_and_spreadsheets_get_the_same_verdicts(check, name, file, place):
    Path(name).write_bytes(saved(file(ROWS)))
    assert verdicts(check(name, "-f", "json")) == VERDICTS
    assert check(name, "-f", "github").out.startswith(
        f"::error file={name},title=specproof%3A differs::{place}"
    )


@pytest.mark.parametrize("name", ["facts.json", "facts.jsonl", "facts.csv"])
def test_an_exported_file_stands_in_for_the_workspace(check, workspace, name):
    specproof("facts", "-w", workspace, "--status", "all", "-o", name)
    Path(name).write_bytes(b"\xef\xbb\xbf" + Path(name).read_bytes().replace(b"\n", b"\r\n"))
    pinned, live = (check("draft.md", "-f", "json", against=each).json for each in (name, workspace))
    assert [v["verdict"] for v in pinned["verdicts"]] == VERDICTS
    assert pinned["alarms"] == live["alarms"]


@pytest.mark.parametrize(
    "content", ["", "{}", "[1]", '{"facts": []}', '{"facts": [{}]}', "a,b\n1,2\n", '{"facts": 3', DRAFT]
)
def test_another_file_is_refused_by_name(check, content):
    Path("facts.json").write_text(content)
    outcome = check("draft.md", against="facts.json")
    assert (outcome.status, outcome.err.startswith("specproof: facts.json: ")) == (2, True)


def test_a_csv_of_facts_may_be_untidy_and_a_bad_cell_is_named(check, workspace):
    header, *rows = specproof("facts", "-w", workspace, "--status", "all", "-f", "csv").out.splitlines()
    Path("facts.csv").write_text("\n".join([header.upper().replace(",", ", "), "  ", *rows]))
    assert verdicts(check("draft.md", "-f", "json", against="facts.csv")) == VERDICTS
    Path("facts.csv").write_text("\n".join([header, rows[0].replace(",1.2,", ",n/a,")]))
    assert "line 2: 'n/a'" in check("draft.md", against="facts.csv").err


def test_an_empty_or_missing_workspace_passes_no_draft(check):
    specproof("init", "-w", "empty")
    assert [check("draft.md", against=each).status for each in ("empty", "missing", ".")] == [2, 2, 2]


def test_a_check_with_a_workspace_says_that_its_facts_were_not_used(check, workspace):
    assert f"add --against {workspace}" in specproof("check", "draft.md", "-w", workspace).err


def test_a_page_without_figures_passes_and_an_unreadable_one_does_not(check):
    Path("about.md").write_text("# About\n\nWe write about hardware.\n")
    assert (check("about.md").status, check("about.md", "missing.md").status) == (0, 2)


def test_the_python_api_gives_the_same(check, workspace):
    for result in (api.check("draft.md", against=workspace), api.Workspace(workspace).check_text(DRAFT)):
        assert [verdict.verdict for verdict in result.verdicts] == VERDICTS


def test_the_html_form_marks_each_figure_and_keeps_text_inert(check):
    Path("draft.md").write_text(DRAFT + "\nSee &lt;script&gt;alert(1)&lt;/script&gt;.\n")
    page = BeautifulSoup(check("draft.md", "-f", "html").out, "lxml")
    assert [mark["class"][0] for mark in page.select(".spot mark")] == VERDICTS
    assert [page.select_one(link["href"]).text for link in page.select(".alarms a")] == ["144 GB", "4.0 TB/s"]
    assert not page.select("script")


@pytest.mark.parametrize("format", ["table", "markdown", "csv", "jsonl"])
def test_every_format_gives_the_right_value(check, format):
    outcome = check("draft.md", "-f", format)
    assert (outcome.status, "4.8 TB/s" in outcome.out, "outdated" in outcome.out) == (1, True, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_sarif_is_valid_and_points_at_the_figure(check, encoding):
    Path("my docs").mkdir()
    Path("my docs/a.md").write_text(DRAFT, encoding, newline="\r\n")
    log = check(Path("my docs").absolute(), "missing.md", "-f", "sarif").json
    schema = json.loads((Path(__file__).with_name("standards") / "sarif-2.1.0.json").read_text())
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    (run,) = log["runs"]
    assert not run["invocations"][0]["executionSuccessful"]
    assert [(result["ruleId"], result["level"]) for result in run["results"]] == [
        ("differs", "error"),
        ("outdated", "warning"),
    ]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20docs/a.md"},
        "region": {"startLine": 5, "startColumn": 32, "endColumn": 38},
    }


def test_annotations_are_one_line_each(check):
    shutil.move("draft.md", "a,b\n%.md")
    lines = check("a,b\n%.md", "-f", "github").out.splitlines()
    assert [line.split(",title")[0] for line in lines] == [
        "::error file=a%2Cb %25.md,line=5,col=32,endColumn=38",
        "::warning file=a%2Cb %25.md,line=6,col=22,endColumn=30",
    ]


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("a.md", "{} <!-- specproof: ignore (the sample's figure) -->", 0),
        ("a.md", "<!-- specproof: ignore -->\n\n{}", 0),
        ("a.md", "Fine. <!-- specproof: ignore -->\n\n{}", 1),
        ("a.md", "<!-- specproof: ignore -->\n\nFine.\n\n{}", 1),
        ("a.md", "It is fast,\nand new. {}\nSo it is. <!-- specproof: ignore -->", 1),
        ("a.rst", ".. specproof: ignore\n\n{}", 0),
        ("a.html", "<html><body>\n<p>{}</p> <!-- specproof: ignore -->\n</body></html>", 0),
    ],
)
def test_a_comment_excuses_its_line_alone(check, name, text, status):
    Path(name).write_text(text.format("The KT300 GPU has 128 GB of HBM3E memory.") + "\n")
    outcome = check(name, "-f", "json")
    assert (outcome.status, verdicts(outcome)) == (status, ["differs"])


def test_with_a_baseline_only_new_alarms_fail(check, monkeypatch):
    sheet(Path("other.md"), "KT300", {"TDP": "500 W"})
    assert check("draft.md", "--baseline", "known.json").status == 2
    for name in ("other.md", "draft.md"):
        assert check(name, "--baseline", "known.json", "--update-baseline").status == 0
    Path("draft.md").write_text(DRAFT.replace("\n\n", "\n\nMoved down.\n\n"))
    Path("below").mkdir()
    monkeypatch.chdir("below")
    known = ("../draft.md", "../other.md", "--baseline", "../known.json", "-f", "sarif")
    outcome = check(*known)
    assert (outcome.status, outcome.json["runs"][0]["results"]) == (0, [])
    Path("../other.md").write_text(Path("../other.md").read_text() + "\nThe KT300 GPU has a TDP of 500 W.\n")
    outcome = check(*known)
    assert (outcome.status, len(outcome.json["runs"][0]["results"])) == (1, 1)


def test_a_finding_is_gated_without_facts_too():
    rows = {"BF16 dense": "1.2 PFLOPS", "BF16 with sparsity": "2.4 TFLOPS"}
    path = sheet(Path("a.md"), "KT300", rows)
    outcome = specproof("check", path, "-f", "github")
    assert (outcome.status, "file=a.md,line=" in outcome.out) == (1, True)
    path.write_text(path.read_text().replace("FLOPS |", "FLOPS | <!-- specproof: ignore -->"))
    assert specproof("check", path).status == 0


def test_a_wrong_figure_that_also_breaks_a_rule_is_one_alarm(check):
    sheet(Path("a.md"), "KT300", {"BF16 dense": "1.2 PFLOPS", "BF16 with sparsity": "2.4 TFLOPS"})
    result = check("a.md", "-f", "json").json
    assert (bool(result["findings"]), [alarm["rule"] for alarm in result["alarms"]]) == (True, ["differs"])


def test_the_pre_commit_hook(check, workspace):
    """pre-commit validates the manifest and runs its hook, with this environment in place of a new one."""
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    hook |= {"language": "system", "entry": f"'{sys.executable}' -m {hook['entry']}"}
    Path(".pre-commit-config.yaml").write_text(
        yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
    )
    specproof("facts", "-w", workspace, "--status", "all", "-o", "facts.json")

    def run(*command):
        environment = {**os.environ, "PRE_COMMIT_HOME": os.path.abspath(".git/hooks-home")}
        return subprocess.run(command, capture_output=True, text=True, env=environment)

    run("git", "init")
    run("git", "add", ".")
    pre_commit = (sys.executable, "-m", "pre_commit")
    assert run(*pre_commit, "validate-manifest", ROOT / ".pre-commit-hooks.yaml").returncode == 0
    done = run(*pre_commit, "run")
    assert (done.returncode, "draft.md:5:32" in done.stdout) == (1, True), done.stdout
