"""The commands as real processes, on real Prefect servers and a real Dask cluster, all on loopback."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress

import httpx
import psutil
import pytest
from commands import CORPUS, needs_corpus, specproof
from vendor_site import rss, spec_page, spec_pdf, wait_until, workspace

from specproof.facts.settings import Source
from specproof.flows.run import run_once
from specproof.flows.serving.server import OUR_SERVER, QUIET

SPECPROOF = (sys.executable, "-c", "import sys; from specproof.cli import main; sys.exit(main())")


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """An environment in which Prefect has a home of its own and no server."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    return kept | {"PREFECT_HOME": str(tmp_path_factory.mktemp("prefect"))}


@pytest.fixture(scope="module")
def served(bare):
    """An environment that names the user's own server."""
    command = (sys.executable, "-m", "specproof.flows.serving.server_main", "--schedules")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=bare | QUIET | OUR_SERVER, **pipes) as server:
        port = int(server.stdout.readline())
        assert server.stdout.readline() == b"ready\n"
        yield bare | {"PREFECT_API_URL": f"http://127.0.0.1:{port}/api"}


def ask(environment, kind):
    return httpx.post(f"{environment['PREFECT_API_URL']}/{kind}/filter", json={}, timeout=60).json()


def command(environment, folder, *arguments):
    return subprocess.run(
        [*SPECPROOF, *arguments], env=environment, cwd=folder, capture_output=True, text=True
    )


@contextmanager
def background(environment, log, *arguments):
    with log.open("w") as file:
        process = psutil.Popen(
            arguments,
            env=environment,
            stdout=file,
            stderr=file,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # Background jobs ignore it.
        )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in (*process.children(recursive=True), process):
                each.kill()
        process.wait()


def wait_for_watch(watch, log, condition):
    wait_until(lambda: condition() or watch.poll() is not None or "specproof: " in log.read_text())
    assert condition(), log.read_text()


def all_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return wait_until(lambda: all(map(has_ended, processes)), seconds=30)


def test_the_demo_is_a_flow_with_a_task_a_document_and_a_report_artifact(served, tmp_path):
    demo = command(served, tmp_path, "demo")
    assert (demo.returncode, "Traceback" in demo.stderr) == (0, False), demo.stderr
    assert "changed from 19.6 TB/s to 23.3 TB/s" in demo.stdout
    report = tmp_path / "specproof-demo" / "reports" / "report.html"
    assert str(report) in demo.stdout and "23.3 TB/s" in report.read_text()
    assert any("23.3 TB/s" in artifact["data"] for artifact in ask(served, "artifacts"))
    samples = {f"samples/{path.name}" for path in (tmp_path / "specproof-demo" / "samples").iterdir()}
    wait_until(lambda: samples <= {run["name"] for run in ask(served, "task_runs")}, seconds=60)


@needs_corpus
def test_a_run_over_http_finds_what_check_finds_in_real_documents(served, site, tmp_path):
    def alarms(findings):
        return {(f["kind"], *(x["value"] for x in f["figures"])) for f in findings if f["severity"] != "info"}

    cases = {}
    for name in ("gb200-nvl72-tf32-unit", "vera-rubin-bandwidth-cut", "trainium2-flops"):
        folder = CORPUS / "cases" / "real" / name
        cases[name] = [
            folder / path for path in json.loads((folder / "expected.json").read_text())["documents"]
        ]
    articles = sorted((CORPUS / "articles").glob("*.txt"))
    histories = {f"/{name}{paths[0].suffix}": paths for name, paths in cases.items()}
    histories |= {f"/{path.name}": [path] for path in articles}
    store = workspace(tmp_path, *map(site.url, histories))
    for edition in range(max(map(len, histories.values()))):
        site.pages = {at: paths[: edition + 1][-1].read_bytes() for at, paths in histories.items()}
        run = command(served, tmp_path, "run", "-w", store.root)
        assert run.returncode == 0, run.stderr
    found = alarms(specproof("findings", "--format", "json", "-w", store.root).json["findings"])
    for arguments in ([*paths, "--versions"] for paths in cases.values()):
        expected = alarms(specproof("check", *arguments, "--format", "json").json["findings"])
        assert expected and {alarm[:2] for alarm in expected} <= {alarm[:2] for alarm in found}
    assert any({"19.6", "23.3"} <= set(alarm) for alarm in found)
    assert any({"36", "18"} <= set(alarm) for alarm in found)


def test_a_cluster_that_loses_a_worker_finds_what_a_local_run_finds(served, bare, site, tmp_path):
    def pages(bandwidth):
        return {f"/{n}": (spec_page if n % 3 else spec_pdf)(f"ZX{n}00", bandwidth) for n in range(1, 10)}

    site.pages = pages("4.8 TB/s")
    (tmp_path / "here.html").write_text(spec_page("ZX100", "7.7 TB/s"))
    sources = [*map(site.url, site.pages), tmp_path / "here.html", site.url("/gone")]
    local, spread = (workspace(tmp_path / name, *sources) for name in ("local", "spread"))
    run_once(local), run_once(spread)
    site.pages = pages("5.2 TB/s")
    run_once(local)

    with ExitStack() as stack:

        def dask(name, module, *options):
            arguments = (sys.executable, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1", *options)
            quiet = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", card)
            return stack.enter_context(background(bare | QUIET, tmp_path / name, *arguments, *quiet))

        card = tmp_path / "scheduler.json"
        dask("scheduler", "dask_scheduler", "--port", "0")
        workers = [dask(name, "dask_worker", "--no-nanny", "--nthreads", "1") for name in "ab"]
        wait_until(lambda: all("Registered to" in (tmp_path / name).read_text() for name in "ab"))
        options = ("--dask", json.loads(card.read_text())["address"], "-o", tmp_path / "run.json")
        run = stack.enter_context(
            background(served, tmp_path / "log", *SPECPROOF, "run", "-w", spread.root, *options)
        )
        # A worker has a child process once it has begun to parse.
        wait_until(
            lambda: next((worker for worker in workers if worker.children()), None) or run.poll()
        ).kill()
        assert run.wait(240) == 2, (tmp_path / "log").read_text()

    assert "/gone: HTTP 404" in (tmp_path / "log").read_text()
    assert len(json.loads((tmp_path / "run.json").read_text())["news"]["revisions"]) == 9
    assert spread.results.analysis() == local.results.analysis()


def test_watch_reports_a_new_product_from_a_feed_and_leaves_no_process(bare, site, tmp_path):
    store = workspace(tmp_path / "workspace", Source(location=site.serve("/feed", rss())))
    log = tmp_path / "log"
    with background(bare, log, *SPECPROOF, "watch", "--every", "5s", "-w", store.root) as watch:
        wait_for_watch(watch, log, lambda: "Watching every 5s" in log.read_text())
        site.serve("/post", "<html><body><h1>Out today</h1><a href='/qv.pdf'>Datasheet</a></body></html>")
        site.pages.update({"/qv.pdf": spec_pdf("QV770"), "/feed": rss("/post")})

        (server,) = (child for child in watch.children() if "--schedules" in child.cmdline())
        (address,) = (socket.laddr for socket in server.net_connections() if socket.status == "LISTEN")
        assert address.ip == "127.0.0.1"
        assert httpx.post(f"http://127.0.0.1:{address.port}/api/flows/filter", timeout=60).status_code == 401
        second = specproof("watch", "-w", store.root)
        assert second.status == 2 and "another `specproof watch`" in second.err

        wait_for_watch(watch, log, lambda: "QV770: memory capacity 288 GB" in log.read_text())
        family = watch.children(recursive=True)
        watch.terminate()
        assert watch.wait(60) == 0
        assert all_ended(family)
    assert "Traceback" not in log.read_text()
    assert "QV770" in sorted((store.reports / "runs").iterdir())[-1].read_text()


def test_scheduled_runs_do_not_overlap_and_ctrl_c_ends_one_under_way(served, site, tmp_path):
    released, visits = threading.Event(), []

    def hangs_after_the_first_run():
        visits.append(None)
        return spec_page() if len(visits) == 1 or released.wait() else ""

    store = workspace(tmp_path / "workspace", site.serve("/a", hangs_after_the_first_run))
    log = tmp_path / "log"
    with background(served, log, *SPECPROOF, "watch", "--every", "2s", "-w", store.root) as watch:
        wait_for_watch(watch, log, lambda: len(visits) == 2)
        wait_until(lambda: "CANCELLED" in {run["state_type"] for run in ask(served, "flow_runs")})
        assert len(visits) == 2
        family = watch.children(recursive=True)
        os.killpg(watch.pid, signal.SIGINT)
        assert watch.wait(60) == 0
        assert all_ended(family)
    released.set()
    assert "Traceback" not in log.read_text() and "Starting a Prefect server" not in log.read_text()
    assert {deployment["paused"] for deployment in ask(served, "deployments")} == {True}


def test_a_killed_run_takes_its_own_server_along(bare, site, tmp_path):
    reached, released = threading.Event(), threading.Event()
    store = workspace(
        tmp_path / "workspace", site.serve("/a", lambda: reached.set() or (released.wait() and ""))
    )
    with background(bare, tmp_path / "log", *SPECPROOF, "run", "-w", store.root) as run:
        assert reached.wait(240)
        family = run.children(recursive=True)
        run.kill()
        assert family and all_ended(family)
    released.set()


def test_an_api_that_is_down_is_one_plain_line(bare, site, tmp_path):
    store = workspace(tmp_path, site.url("/a"))
    site.hook_status = 401
    run = command(bare | {"PREFECT_API_URL": site.url("/api")}, tmp_path, "run", "-w", store.root)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1) and "cannot use the Prefect API" in run.stderr


@pytest.mark.parametrize(
    "options",
    [
        ("--every", "6"),
        ("--every", "0s"),
        ("--every", "6 moons"),
        ("--cron", "* *"),
        ("--cron", "0 0 31 2 *"),
    ],
)
def test_a_bad_schedule_is_refused_at_once(options, tmp_path):
    outcome = specproof("watch", *options, "-w", tmp_path)
    assert outcome.status == 2 and outcome.err.startswith(f"specproof: {options[0]}")
