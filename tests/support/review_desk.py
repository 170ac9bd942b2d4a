"""Small workspaces, and the review app on a loopback port."""

import socket
import threading
from contextlib import contextmanager

import httpx
import uvicorn
from bs4 import BeautifulSoup

from specproof.flows.run import run_once
from specproof.flows.workspace.add import add_sources
from specproof.review.app import create_app
from specproof.store import Store


def workspace_of(folder, *files):
    store = Store.create(folder / "workspace")
    add_sources(store, [str(file) for file in files])
    run_once(store)
    return store


def rows(page):
    return [row.select_one("[name=target]")["value"] for row in page.select("#queue li")]


def words(element):
    return " ".join(element.text.split())


class Visitor(httpx.Client):
    def page(self, path, **parameters):
        response = self.get(path, params=parameters or None, follow_redirects=True)
        assert response.status_code == 200, response.text
        return BeautifulSoup(response.text, "lxml")

    @property
    def form_key(self):
        claim = self.get("/api/claims", params={"limit": 1}).json()["claims"][0]["id"]
        return self.page(f"/claims/{claim}", preview="ignore").select_one("[name=key]")["value"]

    def submit(self, form, **typed):
        fields = {field["name"]: field.get("value", "") for field in form.select("input[name]")}
        response = self.post(form["action"], data=fields | typed, follow_redirects=True)
        assert response.status_code == 200, response.text
        return BeautifulSoup(response.text, "lxml")

    def decide(self, action, target, headers=None, **fields):
        key = self.form_key
        form = {"key": key, "action": action, "target": target, "reason": "checked", "who": "ada", **fields}
        return self.post("/decisions", data=form, headers=headers)


@contextmanager
def visiting(store, access=None):
    app = create_app(store, access)
    # A browser that is still open may hold a connection, for which the server would wait without end.
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=5))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Visitor(base_url=address, trust_env=False, timeout=60) as visitor:
                yield visitor
        finally:
            server.should_exit = True
            thread.join()
            app.state.interim.stop()
