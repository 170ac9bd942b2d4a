"""A vendor's web site and a webhook on loopback, and documents about invented products to serve from it."""

import hashlib
import io
import json
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from specproof.facts.settings import Source
from specproof.flows.workspace import analyse
from specproof.store import Store

CHALLENGE = (
    "<!doctype html><html><head><title>Just a moment...</title><script src='/c.js'></script></head>"
    "<body><h1>Checking your browser</h1><p>Verify you are human to go on.</p></body></html>"
)


def spec_page(name="ZX900", bandwidth="4.8 TB/s", memory="192 GB", style="plain", extra=""):
    rows = {"Memory capacity": memory, "Memory bandwidth": bandwidth, "Maximum power": "700 W"}
    if style == "plain":
        body = "<table>" + "".join(f"<tr><td>{k}</td><td>{v}</td></tr>" for k, v in rows.items()) + "</table>"
    else:
        pairs = "".join(f"<dt>{k}</dt><dd><b>{v}</b></dd>" for k, v in reversed(rows.items()))
        body = f"<nav><a href='/'>Home</a></nav><section class='{style}'><dl>{pairs}</dl></section>"
    title = f"{name} accelerator"
    head = f"<!doctype html><html><head><title>{title}</title></head>"
    return f"{head}<body><h1>{title}</h1>{body}{extra}</body></html>"


def spec_pdf(name="ZX900", bandwidth="4.8 TB/s"):
    from reportlab.pdfgen.canvas import Canvas

    file = io.BytesIO()
    canvas = Canvas(file, invariant=True)
    canvas.setFont("Helvetica-Bold", 20)
    canvas.drawString(72, 760, f"{name} accelerator")
    canvas.setFont("Helvetica", 11)
    canvas.drawString(72, 720, f"The {name} has 288 GB of memory and a memory bandwidth of {bandwidth}.")
    canvas.save()
    return file.getvalue()


def rss(*links):
    items = "".join(
        f"<item><title>News</title><link>{link}</link><pubDate>Mon, 02 Mar 2026 10:00:00 GMT</pubDate></item>"
        for link in links
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Zentra</title>{items}</channel></rss>'


def workspace(folder, *sources, settings=""):
    """Sources are addresses, paths or `Source`s. Failures are not tried again, which keeps tests quick."""
    store = Store.create(folder)
    (store.root / "specproof.toml").write_text(f"format = 1\n{settings}\n[fetch]\nretries = 0\n")
    store.add_sources(
        [s if isinstance(s, Source) else Source(id=f"s{n}", location=str(s)) for n, s in enumerate(sources)]
    )
    return store


def changes(store):
    """The old and new value of each revision that is an alarm."""
    findings = analyse.current(store).findings(kind="revision").items
    return sorted((f.figures[0].value, f.figures[1].value) for f in findings if f.is_alarm)


def alarms(store):
    return [finding.summary for finding in analyse.current(store).findings().items if finding.is_alarm]


def current(store, metric="memory_bandwidth"):
    facts = analyse.current(store).facts(metric=metric).items
    return sorted(fact.value for fact in facts if fact.status != "superseded")


def edit_settings(store, old, new):
    path = store.root / "specproof.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def git(folder, *arguments, date="2025-01-01"):
    environment = {"PATH": os.environ["PATH"], "GIT_COMMITTER_DATE": f"{date}T12:00:00Z"}
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "pull.rebase=false")
    command = ["git", *identity, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit_all(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Work", "--allow-empty")


def redirect(target):
    return Reply(status=302, headers={"Location": target})


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict
    status: int
    time: float


class Site:
    """`pages` maps a path to a body, a `Reply`, or a function that gives one of those."""

    def __init__(self):
        self.pages = {}
        self.requests = []
        self.notifications = []
        self.hook_status = 200
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self._server.handle_error = lambda *_: None  # Clients are killed on purpose.
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.notify_settings = f'[notify]\nurls = ["json://{self.host}/hook"]\n'

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path):
        return f"http://{self.host}{path}"

    def serve(self, path, page):
        self.pages[path] = page
        return self.url(path)

    def asked(self, path):
        return [request for request in self.requests if request.path == path]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        page = site.pages.get(self.path, Reply(status=404))
        page = page() if callable(page) else page
        if isinstance(page, Iterator):  # The raw bytes of an answer, piece by piece.
            self.close_connection = True
            for piece in page:
                self.wfile.write(piece)
            return
        reply = page if isinstance(page, Reply) else Reply(page)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        status, etag = reply.status, f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        if status == 200 and self.headers["If-None-Match"] == etag:
            status, body = 304, b""
        site.requests.append(Request(self.path, dict(self.headers), status, time.monotonic()))
        self._send(status, {"ETag": etag, "Content-Length": len(body), **reply.headers}, body)

    def do_POST(self):
        site = self.server.site
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path in site.pages:
            self.do_GET()
            return
        status = site.hook_status(self.path, message) if callable(site.hook_status) else site.hook_status
        if status == 200:
            site.notifications.append(message | {"path": self.path})
        self._send(status, {"Content-Length": 0}, b"")

    def _send(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
