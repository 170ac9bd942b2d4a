"""The commands as real processes, on real Prefect servers and a real Dask cluster, all on loopback."""

import io
import json
import os
import select
import signal
import socket
import socketserver
import subprocess
import sys
import threading
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from commands import CORPUS, needs_corpus, specproof
from vendor_site import rss, spec_page, spec_pdf, wait_until, workspace

from specproof.facts.settings import MODEL_KEY, Source
from specproof.flows.run import run_once
from specproof.flows.serving.server import OUR_SERVER, QUIET, is_ready, proxies_sparing

SPECPROOF = (sys.executable, "-c", "import sys; from specproof.cli import main; sys.exit(main())")


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """An environment in which Prefect has a home of its own and no server."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    return kept | {"PREFECT_HOME": str(tmp_path_factory.mktemp("prefect"))}


@pytest.fixture(scope="module")
def served(bare, tmp_path_factory):
    """An environment that names the user's own server."""
    home = {"PREFECT_HOME": str(tmp_path_factory.mktemp("server"))}
    command = (sys.executable, "-m", "specproof.flows.serving.server_main", "--schedules")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=bare | home | QUIET | OUR_SERVER, **pipes) as server:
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


def test_a_models_requests_are_tasks_that_record_no_key(served, site, endpoint, tmp_path):
    store = workspace(tmp_path, site.serve("/zx900", spec_page()), settings=endpoint.settings())
    done = command(served | {MODEL_KEY: "sesame-1234"}, tmp_path, "run", "-w", store.root)
    assert (done.returncode, "2 requests, 2,000 tokens" in done.stdout) == (0, True), done.stderr
    assert {each["headers"]["Authorization"] for each in endpoint.requests} == {"Bearer sesame-1234"}
    wait_until(lambda: "the exam" in {run["name"] for run in ask(served, "task_runs")}, seconds=60)
    records = [ask(served, kind) for kind in ("flow_runs", "task_runs", "artifacts", "logs")]
    assert "sesame" not in str(records) + done.stdout + done.stderr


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


def test_a_cluster_that_loses_one_worker_and_then_all_finds_what_a_local_run_finds(
    served, bare, site, tmp_path
):
    def pages(bandwidth):
        return {f"/{n}": (spec_page if n % 3 else spec_pdf)(f"ZX{n}00", bandwidth) for n in range(1, 10)}

    site.pages = pages("4.8 TB/s")
    (tmp_path / "here.html").write_text(spec_page("ZX100", "7.7 TB/s"))
    sources = [*map(site.url, site.pages), tmp_path / "here.html", site.url("/gone")]
    local, spread = (workspace(tmp_path / name, *sources) for name in ("local", "spread"))
    run_once(local), run_once(spread)
    site.pages = pages("5.2 TB/s")
    run_once(local)
    read = len(list(spread.cache.glob("claims/*/*")))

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
        first = wait_until(lambda: next((w for w in workers if w.children()), None) or run.poll())
        first.kill()
        (second,) = (worker for worker in workers if worker is not first)
        wait_until(lambda: len(list(spread.cache.glob("claims/*/*"))) > read + 3 or run.poll())
        second.kill()
        assert run.wait(240) == 2, (tmp_path / "log").read_text()

    assert "/gone: HTTP 404" in (tmp_path / "log").read_text()
    assert (tmp_path / "log").read_text().count("has no worker left") == 1
    assert len(json.loads((tmp_path / "run.json").read_text())["news"]["revisions"]) == 9
    assert spread.results.analysis() == local.results.analysis()


def test_watch_reports_a_new_product_from_a_feed_and_leaves_no_process(bare, site, tmp_path):
    store = workspace(tmp_path / "workspace", Source(location=site.serve("/feed", rss())))
    log = tmp_path / "log"
    with background(bare, log, *SPECPROOF, "watch", "--every", "5s", "-w", store.root) as watch:
        wait_for_watch(watch, log, lambda: "Watching every 5s" in log.read_text())
        site.serve("/post", "<html><body><h1>Out today</h1><a href='/qv.pdf'>Datasheet</a></body></html>")
        site.pages.update({"/qv.pdf": spec_pdf("QV770"), "/feed": rss("/post")})

        (server,) = (child for child in watch.children(recursive=True) if "--schedules" in child.cmdline())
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
    assert not list(Path(bare["PREFECT_HOME"]).glob("*.db"))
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
    store = workspace(tmp_path, site.url("/a"), settings=site.notify_settings)
    site.hook_status = lambda path, message: 200 if path == "/hook" else 401
    run = command(bare | {"PREFECT_API_URL": site.url("/api")}, tmp_path, "run", "-w", store.root)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1) and "cannot use the Prefect API" in run.stderr
    assert ["cannot use the Prefect API" in each["message"] for each in site.notifications] == [True]


def test_the_servers_word_is_understood_with_windows_line_ends():
    assert is_ready(io.BytesIO(b"ready\r\n")) and not is_ready(io.BytesIO(b"not ready\n"))


def test_sparing_our_server_leaves_the_systems_proxy_on(monkeypatch):
    monkeypatch.setattr(urllib.request, "getproxies", lambda: {"https": "http://proxy.example:3128"})
    spared = {"https_proxy": "http://proxy.example:3128", "no_proxy": "127.0.0.1:1"}
    assert proxies_sparing("127.0.0.1:1") == spared
    monkeypatch.setattr(urllib.request, "getproxies", dict)
    assert proxies_sparing("127.0.0.1:1") == {}


PRUNING = """
import asyncio, datetime
from prefect.server.database import provide_database_interface
from sqlalchemy import func, select
from specproof.flows.serving import server_main

async def main():
    db, start = provide_database_interface(), datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)
    await server_main._prepare()
    async with db.session_context(begin_transaction=True) as session:
        session.add(flow := db.Flow(name="specproof"))
        await session.flush()
        for when in (start + datetime.timedelta(hours=n) for n in range(130)):
            session.add(db.FlowRun(flow_id=flow.id, expected_start_time=when, state_type="COMPLETED"))
            session.add(db.Artifact(created=when, data="report"))
    await server_main._prune()
    async with db.session_context() as session:
        print([await session.scalar(select(func.count(table.id))) for table in (db.FlowRun, db.Artifact)])

asyncio.run(main())
"""


def test_our_server_keeps_only_the_last_runs(bare, tmp_path):
    environment = bare | QUIET | {"PREFECT_HOME": str(tmp_path)}
    assert (
        subprocess.check_output([sys.executable, "-c", PRUNING], env=environment, text=True) == "[100, 100]\n"
    )


class Relay(socketserver.ThreadingTCPServer):
    """Passes connections on to a server, except while it `is_cut`."""

    daemon_threads = True
    block_on_close = False

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.is_cut = port, False
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def finish_request(self, near, address):
        with socket.create_connection(("127.0.0.1", self.port)) as far, suppress(OSError):
            while not self.is_cut:
                for each in select.select([near, far], [], [], 0.1)[0]:
                    if not (piece := each.recv(65536)):
                        return
                    (far if each is near else near).sendall(piece)


FAULT = """
import os, sys

def fail(event, arguments):
    if event == "open" and str(arguments[0]).endswith("run.lock") and os.path.exists({flag!r}):
        with open({flag!r}, "a") as count:
            count.write("x")
        1 / 0

sys.addaudithook(fail)
"""


def test_watch_outlives_an_unexpected_error_and_an_outage_of_prefect_and_says_so_once(served, site, tmp_path):
    settings = f'{site.notify_settings}heartbeat = "{site.serve("/ping", "OK")}"'
    store = workspace(tmp_path / "workspace", site.serve("/a?token=hunter2", spec_page()), settings=settings)
    # A fault of our own, in every process and for as long as the file `fault` exists.
    (tmp_path / "sitecustomize.py").write_text(FAULT.format(flag=str(fault := tmp_path / "fault")))
    fault.touch()
    log = tmp_path / "log"

    def await_words(words):
        wait_until(lambda: watch.poll() is not None or words in log.read_text())
        assert watch.poll() is None, log.read_text()

    with Relay(httpx.URL(served["PREFECT_API_URL"]).port) as relay:
        api = f"http://127.0.0.1:{relay.server_address[1]}/api"
        path = os.pathsep.join([str(tmp_path), *filter(None, sys.path)])
        environment = served | {"PREFECT_API_URL": api, "PYTHONPATH": path}
        with background(environment, log, *SPECPROOF, "watch", "--every", "3s", "-w", store.root) as watch:
            wait_until(lambda: len(fault.read_text()) >= 2)
            assert not site.asked("/ping")
            fault.unlink()
            await_words("Runs work again")
            relay.is_cut = True
            await_words("runs go on without Prefect")
            site.serve("/a?token=hunter2", spec_page(bandwidth="5.2 TB/s"))
            await_words("from 4.8 TB/s to 5.2 TB/s")
            relay.is_cut = False
            await_words("Prefect works again")
            watch.terminate()
            assert watch.wait(60) == 0
        relay.shutdown()
    text = log.read_text()
    assert text.count("unexpected ZeroDivisionError") == text.count("runs go on") == 1, text
    assert "Traceback" not in text and len(site.asked("/ping")) > 1, text
    told = [each["title"].removeprefix("specproof: ") for each in site.notifications]
    assert told == ["runs cannot work", "Prefect cannot be used", "revision in ZX900"]
    assert "hunter2" not in text + str(
        [ask(served, kind) for kind in ("flow_runs", "task_runs", "artifacts")]
    )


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
