"""Measures every speed and memory target side by side, and prints a Markdown table.

The exit status is 1 if a target is missed. docs/speed.md gives the method.
"""

import argparse
import compileall
import contextlib
import json
import os
import platform
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import httpx
import workloads
from measuring import SPECPROOF, Command, Cost, in_turns, measure
from serving import review_app, web_server

from specproof.facts.settings import Source
from specproof.flows.processes.pool import worker_count
from specproof.flows.run import run_once
from specproof.flows.workspace.demo import demo_store
from specproof.store import Store

HERE = Path(__file__).resolve().parent
CORPUS = HERE.parents[1] / "shared" / "corpus" / "pdf"
STUDY = HERE.parents[1] / "shared" / "field" / "study"

CHECK = (*SPECPROOF, "check", "--fail-on", "never", "--format", "json")
LIST_WORDS = """
import sys, pdfplumber
for path in sys.argv[1:]:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_words()
            page.close()
"""
BARE_TEXT = """
import sys, pypdfium2
for path in sys.argv[1:]:
    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_range()
"""
IMPORT_LIBRARIES = "import bs4, cyclopts, lxml.etree, rich.console, sympy; from pydantic import BaseModel"
RUN_WITHOUT_PREFECT = """
import sys
from specproof.flows.run import run_once
from specproof.store import Store
run_once(Store.open(sys.argv[1]))
"""
RUN_WITHOUT_REPORTS = """
import sys
from specproof.facts.news import News
from specproof.flows import run
from specproof.store import Store
run.publish = lambda store, spending: News(when="")
run.run_once(Store.open(sys.argv[1]))
"""
PRODUCTS_A_PAGE = 25
REQUESTS = 30


class Result(NamedTuple):
    work: str
    measured: str
    baseline: str
    figure: float
    target: float
    unit: str = "×"

    @property
    def is_met(self) -> bool:
        return self.figure <= self.target

    def row(self) -> str:
        figure = f"{self.figure:.0f}" if self.figure >= 100 else f"{self.figure:.2f}"
        cells = (*self[:3], f"{figure} {self.unit}", f"≤ {self.target:g} {self.unit}")
        return f"| {' | '.join(cells)} | {'met' if self.is_met else 'MISSED'} |"


def timed(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s ({cost.cpu_seconds:.2f} s CPU)"


def python(script: str, *arguments: object) -> Command:
    return (sys.executable, "-P", "-c", script, *arguments)


def expect(what: str, count: int, wanted: int) -> None:
    """A run that skipped its work would be fast."""
    if count != wanted:
        raise SystemExit(f"expected {wanted} {what}, and got {count}")


def claims_in(cost: Cost) -> int:
    return len(json.loads(cost.output)["claims"])


def growth(work: str, small: Cost, large: Cost) -> Iterator[Result]:
    yield Result(f"{work}: time", timed(large), timed(small), large.seconds / small.seconds, 12)
    sizes = (f"{cost.megabytes:.0f} MB" for cost in (large, small))
    yield Result(f"{work}: memory", next(sizes), next(sizes), large.megabytes / small.megabytes, 12)


def pdfs(options: argparse.Namespace) -> Iterator[Result]:
    folders = {options.pdfs: 0.45} if options.pdfs else {CORPUS: 0.45, STUDY: 0.25}
    for folder, target in folders.items():
        if not (files := sorted(folder.rglob("*.pdf"))):
            print(f"Skipped pdfs: {folder} holds none; name a folder with --pdfs.", file=sys.stderr)
            continue
        ours, theirs = in_turns((*CHECK, *files), python(LIST_WORDS, *files), options.rounds)
        pages = sum(document["pages"] or 0 for document in json.loads(ours.output)["documents"])
        floor = measure(python(BARE_TEXT, *files))
        work = f"`check` on {len(files)} PDFs ({pages} pages), against pdfplumber listing their words"
        baseline = f"{timed(theirs)}. The floor, pypdfium2's bare text: {timed(floor)}"
        yield Result(work, timed(ours), baseline, ours.seconds / theirs.seconds, target)


def small_page(options: argparse.Namespace) -> Iterator[Result]:
    page = workloads.write_pages(Path("small"), 1) / "0000.html"
    ours, imports = in_turns((*SPECPROOF, "check", page), python(IMPORT_LIBRARIES), rounds=5)
    work = "`check` on one small HTML page, against importing its libraries"
    yield Result(work, timed(ours), timed(imports), ours.seconds / imports.seconds, 2)


def long_pdf(options: argparse.Namespace) -> Iterator[Result]:
    cost = measure((*CHECK, workloads.write_pdf(Path("long.pdf"), 1000)), memory=True)
    expect("claims", claims_in(cost), 1000 * workloads.FIGURES_A_PRODUCT)
    yield Result("`check` on a 1,000-page PDF: memory", timed(cost), "", cost.megabytes, 500, "MB")


def documents(options: argparse.Namespace) -> Iterator[Result]:
    costs = []
    for count in (100, 1000):
        costs.append(measure((*CHECK, workloads.write_pages(Path(f"pages-{count}"), count)), memory=True))
        expect("claims", claims_in(costs[-1]), count * workloads.FIGURES_A_PRODUCT)
    yield from growth("`check` on 1,000 documents, against 100", *costs)


@cache
def workspace_of(claims: int) -> tuple[Store, Cost]:
    pages = claims // (PRODUCTS_A_PAGE * workloads.FIGURES_A_PRODUCT)
    store = Store.create(f"claims-{claims}")
    workloads.write_pages(store.root / "pages", pages, PRODUCTS_A_PAGE)
    store.add_sources([Source.model_validate({"location": "pages"})])
    cost = measure(python(RUN_WITHOUT_PREFECT, store.root), memory=True)
    expect("claims", store.results.claims(limit=0).total, claims)
    return store, cost


def claims(options: argparse.Namespace) -> Iterator[Result]:
    yield from growth(
        "A first run on 100,000 claims, against 10,000", workspace_of(10_000)[1], workspace_of(100_000)[1]
    )


def draft(options: argparse.Namespace) -> Iterator[Result]:
    page = workloads.write_pages(Path("draft"), 1, workloads.PRODUCTS_A_TABLE) / "0000.html"
    against = (*CHECK, page, "--against", workspace_of(100_000)[0].root)
    ours, alone = in_turns(against, (*CHECK, page), rounds=5)
    agreeing = sum(each["verdict"] == "agrees" for each in json.loads(ours.output)["verdicts"])
    expect("figures that agree", agreeing, workloads.PRODUCTS_A_TABLE * workloads.FIGURES_A_PRODUCT)
    work = "`check --against` 100,000 claims, against `check` alone"
    yield Result(work, timed(ours), timed(alone), ours.seconds / alone.seconds, 2)


def one_change(options: argparse.Namespace) -> Iterator[Result]:
    stores = [workspace_of(count)[0] for count in (4_000, 40_000)]
    for work, cost_of in (("One `accept`", _accept), ("One changed source", _change_source)):
        runs = [[cost_of(store, turn) for store in stores] for turn in range(5)]
        small, large = (
            sorted(costs, key=lambda cost: cost.cpu_seconds)[2] for costs in zip(*runs, strict=True)
        )
        ratio = large.cpu_seconds / small.cpu_seconds
        yield Result(f"{work} at 40,000 claims, against 4,000: CPU", timed(large), timed(small), ratio, 1.5)


def _accept(store: Store, turn: int) -> Cost:
    fact = store.results.facts(status="disputed", limit=1).items[0]
    cost = measure((*SPECPROOF, "decide", fact.id, "accept", "--reason", "right", "-w", store.root))
    expect("accepted facts", store.results.facts(status="verified").total, turn + 1)
    return cost


def _change_source(store: Store, turn: int) -> Cost:
    page = store.root / "pages" / f"{turn:04}.html"
    page.write_text(page.read_text().replace(" W<", "0 W<", 1))
    cost = measure(python(RUN_WITHOUT_REPORTS, store.root))
    expect("revisions", store.results.findings(kind="revision").total, turn + 1)
    return cost


def unchanged(options: argparse.Namespace) -> Iterator[Result]:
    folder, store = workloads.write_pages(Path("site"), 1000), Store.create("watching")
    with web_server(folder) as site:
        store.add_sources([Source.model_validate({"location": f"{site}/{p.name}"}) for p in folder.iterdir()])
        first, second = json.loads(
            measure((sys.executable, HERE / "timed_runs.py", "empty", store.root)).output
        )
    expect("documents parsed by the first run", first["parsed"], 1000)
    expect("documents parsed by the second run", second["parsed"], 0)
    times = (f"{run['seconds']:.2f} s" for run in (second, first))
    work = "A run over 1,000 unchanged addresses, against the first"
    yield Result(work, next(times), next(times), second["seconds"] / first["seconds"], 0.1)


def review(options: argparse.Namespace) -> Iterator[Result]:
    run_once(demo := demo_store(Path("demo")))
    stores = (workspace_of(100_000)[0], demo)
    products = [f"/products/{store.results.findings(limit=1).items[0].subject_id}" for store in stores]
    with (
        review_app(stores[0]) as large,
        review_app(stores[1]) as small,
        httpx.Client(trust_env=False) as client,
    ):
        for page, paths in (("The review queue", ("/", "/")), ("A product page", products)):
            runs = [
                [_request(client, site + path) for site, path in zip((large, small), paths, strict=True)]
                for _ in range(REQUESTS)
            ]
            ours, base = (statistics.median(times) * 1000 for times in zip(*runs, strict=True))
            work = f"{page} at 100,000 claims, against the demo"
            yield Result(work, f"{ours:.1f} ms", f"{base:.1f} ms", ours / base, 3)


def _request(client: httpx.Client, address: str) -> float:
    start = time.perf_counter()
    client.get(address).raise_for_status()
    return time.perf_counter() - start


ROWS: dict[str, Callable[[argparse.Namespace], Iterator[Result]]] = {
    row.__name__.replace("_", "-"): row
    for row in (pdfs, small_page, long_pdf, documents, claims, one_change, draft, unchanged, review)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; default: all")
    parser.add_argument("--pdfs", type=lambda path: Path(path).resolve(), help="a folder of PDFs")
    parser.add_argument("--rounds", type=int, default=3, help="how often the PDFs are measured")
    options = parser.parse_args()
    if unknown := [row for row in options.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]!r}")
    machine = f"{platform.machine()} {platform.system()}"
    print(f"{worker_count()} cores, {machine}, Python {platform.python_version()}\n")
    print("| Work | Measured | Baseline | Result | Target | |\n|---|---|---|---|---|---|", flush=True)
    met = True
    # An installation has its bytecode, as the baselines' libraries do. A checkout may not.
    for package in HERE.parent.glob("*/__init__.py"):
        compileall.compile_dir(package.parent, quiet=1)
    os.environ.pop("SPECPROOF_WORKSPACE", None)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["PREFECT_HOME"] = os.path.join(scratch, "prefect")
        for name in options.rows or ROWS:
            for result in ROWS[name](options):
                print(result.row(), flush=True)
                met &= result.is_met
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
