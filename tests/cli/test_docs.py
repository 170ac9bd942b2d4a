"""The commands that the README and the docs show are parsed, and run wherever they can be.

A page's commands run in order, in a folder with the demo's workspace. `demo` and `run` do their work
without Prefect here, whose flows have tests of their own.
"""

import contextlib
import io
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from commands import ROOT, specproof

from specproof.cli.app import build_app
from specproof.cli.reference import reference
from specproof.flows.run import run_once
from specproof.flows.workspace import analyse
from specproof.flows.workspace.demo import demo_store
from specproof.store import Store

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SELF_CONTAINED = {"tutorial.md", "facts.md", "drafts.md"}
"""Every command of these pages must run, but for those that never end."""
ENDLESS = {"watch", "review"}

BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
HEREDOC = r"cat > (?P<file>\S+) <<'EOF'\n(?P<content>(?s:.*?))^EOF$"
EXPORT = r"export (?P<variable>SPECPROOF_WORKSPACE)=(?P<value>\S+)"
CALL = r"(?:^ *(?:\$ )?|&& |uv run )specproof (?P<call>(?:.*\\\n)*.*)"
STEP = re.compile(f"{HEREDOC}|{EXPORT}|{CALL}", re.MULTILINE)
PLACEHOLDER = re.compile(r"[0-9a-f]{4,12}|[A-Z_]{3,}|.*(://|\$).*")


class Call(NamedTuple):
    arguments: list[str]
    status: int | None


def blocks(page, *languages):
    return [code for language, code in BLOCK.findall(page.read_text()) if language in languages]


def steps(page):
    return [step for code in blocks(page, "sh", "bash", "console") for step in STEP.finditer(code)]


def call_of(step):
    words = shlex.split(step["call"].replace("\\\n", " "), comments=True)
    end = next((at for at, word in enumerate(words) if re.match(r"2?>|\||&", word)), len(words))
    status = re.search(r"# exit status (\d)", step["call"])
    return Call(words[:end], int(status[1]) if status else None)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    store = demo_store(tmp_path_factory.mktemp("docs") / "specproof-demo")
    run_once(store)
    return store.root


def needs_the_readers_own_things(arguments):
    """An address, an id, or a file that the page does not make."""
    _, bound, _ = build_app().parse_args(arguments, exit_on_error=False)
    given = bound.arguments
    paths = [*given.get("paths", ()), *given.get("more", ()), *filter(None, [given.get("location")])]
    names = [given.get(name) or "" for name in ("id", "dask")]
    return (
        not all(Path(path).exists() for path in paths)
        or any(PLACEHOLDER.fullmatch(name) for name in names)
        or bool(given.get("workspace") and arguments[0] != "init" and not given["workspace"].exists())
        or bool(given.get("vendors"))
    )


def demo_id(word, arguments):
    """What the page leaves to the reader to look up: a finding, or a claim that the decision fits."""
    results = analyse.current(Store.open())
    if word == "FINDING":
        return next(f.id for f in results.findings().items if any(x.text in arguments for x in f.figures))
    metric = "compute" if any("sparsity" in each for each in arguments) else "memory_capacity"
    cells = (claim for claim in results.claims().items if claim.evidence.cell and claim.metric == metric)
    return next(cells).id if word == "CLAIM" else word


def decide(call, demo):
    """Each example starts from the demo as it was, and must be applied."""
    shutil.rmtree("specproof-workspace")
    shutil.copytree(demo, "specproof-workspace")
    run(call._replace(arguments=[demo_id(word, call.arguments) for word in call.arguments]))
    assert len(Store.open().decisions.read()) == ("--dry-run" not in call.arguments), call
    assert not specproof("findings", "--format", "json").json["stale_decisions"], call


def run(call):
    if call.arguments[0] == "run":
        assert not run_once(Store.open()).news.failing
        return
    if "ID" in call.arguments:
        first = specproof("findings", "--format", "json").json["findings"][0]["id"]
        call = call._replace(arguments=[first if word == "ID" else word for word in call.arguments])
    outcome = specproof(*call.arguments)
    allowed = {0, 1} if "--strict" in call.arguments or call.arguments[0] == "check" else {0}
    assert outcome.status in (allowed if call.status is None else {call.status}), (call, outcome.err)
    assert "no fact matches" not in outcome.err, call


@pytest.mark.parametrize("page", [page for page in PAGES if steps(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page(page, demo, monkeypatch):
    shutil.copytree(demo, "specproof-demo")
    if "specproof init" not in page.read_text() or page.name not in SELF_CONTAINED:
        shutil.copytree(demo, "specproof-workspace")
    for step in steps(page):
        if step["file"]:
            Path(step["file"]).write_text(step["content"])
        elif step["variable"]:
            monkeypatch.setenv(step["variable"], step["value"])
        elif "--help" not in (call := call_of(step)).arguments:
            cannot = needs_the_readers_own_things(call.arguments) and page.name not in SELF_CONTAINED
            if call.arguments[0] == "decide" and page.name not in SELF_CONTAINED:
                decide(call, demo)
            elif not cannot and call.arguments[0] not in (*ENDLESS, "demo"):
                run(call)


def test_the_tutorial_tells_the_truth():
    sheets = [step["content"] for step in steps(ROOT / "docs" / "tutorial.md") if step["file"] == "kt300.md"]
    for name, content in zip(("first.md", "second.md"), sheets, strict=True):
        Path(name).write_text(content)
    first = specproof("check", "first.md", "--format", "json").json["findings"]
    assert [f["figures"][0]["unit"] for f in first if f["severity"] != "info"] == ["TFLOPS"]
    second = specproof("check", "first.md", "second.md", "--versions", "--format", "json").json["findings"]
    (revision,) = (f for f in second if f["kind"] == "revision" and f["subject"] == "KT300")
    assert any("32 TB/s" in dependent for dependent in revision["dependents"])


def test_the_roofline_example(demo):
    shutil.copytree(demo, "specproof-demo")
    (code,) = blocks(ROOT / "docs" / "facts.md", "python")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, {})
    assert re.search(
        r"^MI455X: 5(\.0+)? PFLOPS / 23.3 TB/s = 215 FLOP/byte$", printed.getvalue(), re.MULTILINE
    )


def test_the_command_reference_is_current():
    stale = "stale: run `uv run python -m specproof.cli.reference > docs/commands.md`"
    assert (ROOT / "docs" / "commands.md").read_text() == reference(), stale


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", BLOCK.sub("", path.read_text()), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", page.read_text()))
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links]
    assert [t for t in targets if not t[0].exists() or (t[1] and t[1] not in anchors(t[0]))] == []
