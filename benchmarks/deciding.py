"""How long a reviewer waits for a decision: `python benchmarks/deciding.py WORKSPACE`. It works on a copy."""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import httpx
import psutil
from bs4 import BeautifulSoup
from serving import review_app

from specproof.flows.workspace.analyse import current
from specproof.store import Store

ROUNDS = 5
STEPS = {
    "Confirm an alarm": ("/", "[value=confirm]"),
    "Accept a value": ("/?kind=conflict", "[value=accept]"),
    "Answer a question": ("/questions", ".answers [value=ignore]"),
}


def _cpu() -> float:
    """The app's own. The analysis of a large group goes on in another process."""
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def _decisions(client: httpx.Client, path: str, button: str) -> Iterator[tuple[float, float]]:
    """From the form's submission until the page that shows its result has arrived."""
    for _ in range(ROUNDS):
        (pressed, *_) = BeautifulSoup(client.get(path).text, "lxml").select(f"#pane {button}")
        form = pressed.find_parent("form") or pressed
        fields = {str(field["name"]): str(field["value"]) for field in form.select("input")}
        start, cpu = time.perf_counter(), _cpu()
        client.post(
            "/decisions", data=fields | {"action": str(pressed["value"]), "reason": "timed"}
        ).raise_for_status()
        yield time.perf_counter() - start, _cpu() - cpu


def main(workspace: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        store = Store.open(shutil.copytree(workspace, Path(scratch, "workspace")))
        print(f"{current(store).claims(limit=0).total:,} claims; the median and the longest of {ROUNDS}")
        with (
            review_app(store) as address,
            httpx.Client(base_url=address, follow_redirects=True, timeout=600, trust_env=False) as client,
        ):
            for name, (path, button) in STEPS.items():
                walls, cpus = zip(*_decisions(client, path, button), strict=True)
                wall, cpu = (f"{statistics.median(each):.2f} s, {max(each):.2f} s" for each in (walls, cpus))
                print(f"{name}: {wall} (the app's CPU: {cpu})")
            start = time.perf_counter()
            client.get("/products").raise_for_status()
            print(f"Until pages with facts follow: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main(sys.argv[1])
