"""Plays daily runs against a generated vendor, and sets what was reported against its true changes.

python benchmarks/year.py [--seeds 20] [--first 1] [--days 365] [--tallies FILE]

With --tallies, a seed's counts are kept in that file and not played again, so it can be run in pieces.

The server's clone of the workspace runs every day and holds the webhook's address. An analyst's clone runs on
some days. Both confirm findings, and now and then they pull from each other.
"""

import argparse
import json
import random
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import time_machine

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from run_process import start_run
from vendor_site import Site, commit_all, git, workspace
from year_site import CALM_DAYS, Change, Vendor, text_of

from specproof.facts.fetch import now
from specproof.facts.finding import Finding
from specproof.flows.run import run_once
from specproof.flows.workspace import analyse
from specproof.flows.workspace.add import add_sources
from specproof.flows.workspace.decide import decide
from specproof.store import Store

START = 1_798_783_200  # 2027-01-01, 06:00 UTC
HOUR, DAY = 3600, 86_400
CHANCES = {"second clone": 0.25, "merges": 0.08, "decisions": 0.1, "kills": 0.025, "clock jumps": 0.015}
CLOCK_ERRORS = (-3000, -40, -3, 3, 40, 3000)
OPERATIONS_A_RUN = 90
FAULTS = (
    *("missed revisions", "other alarms", "missed messages", "other messages", "days with a wrong fact"),
    *("lost decisions", "clones that differ", "bytes added on quiet days"),
)


class Year:
    def __init__(
        self, seed: int, folder: Path, site: Site, clock: time_machine.Traveller, pace: float
    ) -> None:
        self._chance, self._site, self._clock, self._pace = random.Random(seed), site, clock, pace
        self._vendor = Vendor(site, folder / "sheets", self._chance, pace)
        self._vendor.next_day()
        self._server = workspace(folder / "server", settings='[notify]\nurls = ["$HOOK"]')
        self._server.add_secrets({"HOOK": f"json://{site.host}/hook"})
        add_sources(self._server, self._vendor.sources)
        run_once(self._server)
        git(self._server.root, "init", "-q", "-b", "main")
        commit_all(self._server.root)
        git(folder, "clone", "-q", "server", "analyst")
        self._clones = (self._server, Store.open(folder / "analyst"))
        self._decided: set[Change] = set()
        self._is_disturbed = False
        self.tally: Counter[str] = Counter()

    def play(self, day: int, is_calm: bool) -> None:
        self._vendor.next_day(is_calm)
        was_disturbed, self._is_disturbed = self._is_disturbed, False
        hours = self._chance.sample([0, 5], 2)
        for hour, store in sorted(zip(hours, self._clones, strict=True)):
            if store is self._server or self._happens("second clone", is_calm):
                size, messages = _size(store), len(self._site.notifications)
                self._run(store, START + day * DAY + hour * HOUR, is_calm)
                self._is_disturbed |= len(self._site.notifications) > messages
                if store is self._server and not (
                    self._vendor.has_news or was_disturbed or self._is_disturbed
                ):
                    self.tally.update({"quiet days": 1, "bytes added on quiet days": _size(store) - size})
        self._clock.move_to(START + day * DAY + 8 * HOUR)
        self.tally["days with a wrong fact"] += not self._has_the_facts()
        if self._happens("decisions", is_calm):
            self._confirm_one(self._chance.choice(self._clones))
        if self._happens("merges", is_calm):
            self.merge()

    def _happens(self, event: str, is_calm: bool) -> bool:
        return not is_calm and self._chance.random() < CHANCES[event] * self._pace

    def _run(self, store: Store, when: float, is_calm: bool) -> None:
        if self._happens("clock jumps", is_calm):
            when += self._chance.choice(CLOCK_ERRORS) * DAY
            self.tally["clock jumps"] += 1
            self._is_disturbed = True
        self._clock.move_to(when)
        if self._happens("kills", is_calm):
            moment = self._chance.randint(1, OPERATIONS_A_RUN), self._chance.uniform(0, 0.003)
            (process := start_run(store, kill_at=moment, clock=when)).join()
            self.tally["kills"] += process.exitcode != 0
            self._clock.move_to(when + 600)
        run_once(store)
        self.tally["runs"] += 1

    def _has_the_facts(self) -> bool:
        facts = analyse.current(self._server).facts().items
        held = Counter((fact.subject, fact.text) for fact in facts if fact.status != "superseded")
        shown = Counter(
            (each.name, text_of(*figure)) for each in self._vendor.products for figure in each.shown.items()
        )
        if held != shown:
            print(f"  {now()[:10]}: lacks {list(shown - held)}, has {list(held - shown)}")
        return held == shown

    def _confirm_one(self, store: Store) -> None:
        for finding in analyse.current(store).findings(state="open", kind="revision").items:
            if _change_of(finding) in self._vendor.changes:
                decide(store, "confirm", [finding.id], {}, reason="Announced", who=store.root.name)
                self._decided.add(_change_of(finding))
                return

    def merge(self) -> None:
        for store in self._clones:
            commit_all(store.root)
            git(store.root, "branch", "-f", "before")
        for store, other in (self._clones, self._clones[::-1]):
            git(store.root, "pull", "-q", "--no-edit", other.root, "before")
        one, other = (analyse.current(store).analysis() for store in self._clones)
        self.tally.update({"merges": 1, "clones that differ": one != other})
        self._is_disturbed = True

    def judge(self) -> Counter[str]:
        truth, results = Counter(self._vendor.changes), analyse.current(self._server)
        alarms = [finding for finding in results.findings().items if finding.is_alarm]
        raised = Counter(
            _change_of(finding) if finding.kind == "revision" else finding.id for finding in alarms
        )
        about_sources = [each for each in self._site.notifications if "specproof: source" in each["title"]]
        told = Counter(_change_in(each) for each in self._site.notifications if each not in about_sources)
        failures = self._vendor.events["outages"] + self._vendor.events["false pages"]
        confirmed = {_change_of(finding) for finding in alarms if finding.decision}
        for name, wrong in {
            "revisions": (truth - raised, raised - truth),
            "messages": (truth - told, told - truth),
        }.items():
            if any(wrong):
                print(f"  {name}: missed {list(wrong[0])}, other {list(wrong[1])}")
        self.tally.update(self._vendor.events)
        self.tally.update(
            {
                "true changes": truth.total(),
                "missed revisions": (truth - raised).total(),
                "other alarms": (raised - truth).total(),
                "missed messages": (truth - told).total(),
                "other messages": (told - truth).total() + max(0, len(about_sources) - failures),
                "messages about sources": len(about_sources),
                "decisions": len(self._decided),
                "lost decisions": len(self._decided - confirmed) + len(results.stale_decisions()),
                "snapshots": len(list(self._server.root.glob("snapshots/*/[!.]*"))),
                "bytes": _size(self._server),
            }
        )
        return self.tally


def _size(store: Store) -> int:
    """Of what goes into git."""
    files = (*store.root.glob("*.jsonl"), *store.root.glob("snapshots/*/[!.]*"))
    return sum(file.stat().st_size for file in files)


def _change_of(finding: Finding) -> Change:
    return finding.subject, finding.figures[0].text, finding.figures[1].text


def _change_in(notification: dict[str, str]) -> tuple[str, ...]:
    figures = re.findall(r'^(.+?): "', notification["message"], re.MULTILINE)
    return notification["title"].split()[-1], *figures[:2]


def simulate(seed: int, days: int, folder: Path, pace: float = 1) -> Counter[str]:
    """`pace` multiplies the chance of every event."""
    with Site() as site, time_machine.travel(START) as clock:
        year = Year(seed, folder, site, clock, pace)
        calm = 3 * CALM_DAYS + 4  # What is under way at the end comes to its own.
        for day in range(1, days):
            year.play(day, is_calm=day >= days - calm)
        year.merge()
        return year.judge()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in (("--seeds", 20), ("--first", 1), ("--days", 365)):
        parser.add_argument(name, type=int, default=default)
    parser.add_argument("--tallies", type=Path)
    options, total = parser.parse_args(), Counter[str]()
    tallies = json.loads(options.tallies.read_text()) if options.tallies and options.tallies.exists() else {}
    for seed in range(options.first, options.first + options.seeds):
        if (name := f"seed {seed}, {options.days} days") not in tallies:
            start = time.process_time()
            with tempfile.TemporaryDirectory() as folder:
                tallies[name] = simulate(seed, options.days, Path(folder))
            tallies[name]["CPU seconds, parsers aside"] = round(time.process_time() - start)
            if options.tallies:
                options.tallies.write_text(json.dumps(tallies))
        faults = {fault: count for fault, count in tallies[name].items() if count and fault in FAULTS}
        print(f"{name}:", faults or "no fault", flush=True)
        total.update(tallies[name])
    print(*(f"{name:28}{count:10}" for name, count in total.items()), sep="\n")
    return any(total[name] for name in FAULTS)


if __name__ == "__main__":
    sys.exit(main())
