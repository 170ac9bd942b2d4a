"""Kills, a full disk and lost files. The runs are real processes, forked so that each starts at once."""

import os
import random
import shutil
import signal
import subprocess
import sys

import pytest
from commands import specproof
from run_process import start_run
from vendor_site import spec_page, workspace

from specproof.flows.run import run_once
from specproof.flows.workspace import analyse
from specproof.store import Store

PRODUCTS = ("ZX100", "ZX200", "ZX300")
OPERATIONS_A_RUN = 110


def publish(site, edition):
    return [site.serve(f"/{name}", spec_page(name, f"{11 + edition}.5 TB/s")) for name in PRODUCTS]


def committed(store):
    return store.fetches.read(), store.decisions.read(), store.notices.read()


def assert_whole(store, before):
    """It opens, and has kept all that it had. Checked on a copy, so that the next run meets the wreck."""
    copy = store.root.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    opened = Store.open(shutil.copytree(store.root, copy))
    for old, new in zip(before, committed(opened), strict=True):
        assert new[: len(old)] == old
    assert all(opened.snapshot(fetch.sha256) for fetch in opened.fetches.read())
    assert analyse.current(opened).counts().decided == 1


def assert_finished(store, site, edition):
    assert run_once(store).news.failing == ()
    current = [
        f.value for f in store.results.facts(metric="memory_bandwidth").items if f.status != "superseded"
    ]
    assert current == [f"{11 + edition}.5"] * len(PRODUCTS)
    findings = store.results.findings().items
    assert len(findings) == len(store.fetches.read()) - len(PRODUCTS)
    told = " ".join(notification["message"] for notification in site.notifications)
    assert all(finding.id in told for finding in findings)


@pytest.fixture
def store(site, tmp_path):
    """Two editions of each page, and a decision on one of the revisions."""
    store = workspace(tmp_path / "workspace", *publish(site, 0), settings=site.notify_settings)
    run_once(store)
    publish(site, 1)
    finding = run_once(store).news.revisions[0]
    assert specproof("decide", finding.id, "confirm", "--reason", "Seen", "-w", store.root).status == 0
    return store


def test_twenty_kills_at_random_moments_lose_nothing(store, site):
    moments, edition, kills = random.Random(5), 1, 0
    while kills < 20:
        edition += 1
        publish(site, edition)
        before = committed(store)
        process = start_run(store, kill_at=(moments.randint(1, OPERATIONS_A_RUN), moments.uniform(0, 0.003)))
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        kills += process.exitcode != 0
        assert_whole(store, before)
    assert_finished(store, site, edition)


def test_a_full_disk_is_a_plain_error_and_the_next_run_finishes(store, site):
    log_size = store.fetches.path.stat().st_size
    for edition, room in enumerate((0, log_size + 300, 20_000, store.database.path.stat().st_size - 9000), 2):
        publish(site, edition)
        before = committed(store)
        process = start_run(store, largest_file=room)
        process.join()
        assert process.exitcode == 2
        assert_whole(store, before)
    assert not list(store.root.rglob("*.tmp"))
    assert_finished(store, site, edition)


@pytest.mark.parametrize("has_database", [True, False])
def test_queries_work_while_the_disk_is_still_full(store, site, has_database):
    publish(site, 2)
    start_run(store, largest_file=20_000).join()
    if not has_database:
        store.database.path.unlink()
    code = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0));"
        "from specproof.cli import main; sys.exit(main())"
    )
    command = (sys.executable, "-B", "-c", code, "facts", "-w", store.root)
    assert "13.5 TB/s" in subprocess.check_output(command, text=True)


def test_two_runs_at_once_fetch_a_change_and_tell_of_it_once(store, site):
    publish(site, 2)
    processes = [start_run(store) for _ in range(2)]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0]
    assert_finished(store, site, 2)
    assert len(site.notifications) == 2 * len(PRODUCTS)


def scramble(path):
    """The header stays, so that the damage shows only when a table is read."""
    content = path.read_bytes()
    path.write_bytes(content[:4096] + b"\xff" * (len(content) - 4096))


@pytest.mark.parametrize(
    "mishap",
    [
        os.remove,
        lambda path: path.write_text("not a database" * 99),
        lambda path: os.truncate(path, 9000),
        scramble,
    ],
    ids=["deleted", "overwritten", "cut", "scrambled"],
)
def test_losing_the_database_loses_nothing(store, site, mishap):
    before = analyse.current(store).analysis(), store.health()
    mishap(store.database.path)
    assert (analyse.current(store).analysis(), store.health()) == before
    assert run_once(store).news.is_empty
    assert len(site.notifications) == len(PRODUCTS)


def test_a_lost_snapshot_is_fetched_again(store):
    before = store.results.analysis()
    store.snapshot_path(store.fetches.read()[-1].sha256).unlink()
    shutil.rmtree(store.cache)
    analyse.current(store)
    assert "snapshot is missing" in store.health()[-1].error
    assert run_once(store).news.is_empty
    assert store.results.analysis() == before


@pytest.mark.parametrize(
    "mishap", [lambda text: text[:50], lambda text: text[:-50], lambda text: b"\xff" * 99]
)
def test_a_damaged_claim_cache_is_rebuilt(store, mishap):
    before = store.results.analysis()
    for file in (store.cache / "claims").glob("*/*"):
        file.write_bytes(mishap(file.read_bytes()))
    store.database.path.unlink()
    assert run_once(store).news.is_empty
    assert store.results.analysis() == before


def test_a_damaged_newest_snapshot_is_fetched_again(store):
    sha256 = store.fetches.read()[-1].sha256
    store.snapshot_path(sha256).write_text("damaged")
    assert run_once(store).news.is_empty
    assert store.snapshot(sha256)
