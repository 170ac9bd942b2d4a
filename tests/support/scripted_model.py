"""A chat endpoint on loopback whose replies a test writes."""

import json
import re
import threading
import time
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from vendor_site import Reply

from specproof.extractors import model

PAPER = tomllib.loads(Path(model.__file__).with_name("exam.toml").read_text())
FIGURE = re.compile(r"\{(\d+)\}(\d[\d.,]*\d|\d|[a-z]+)")
TOKENS = 1000


def says(subject, metric, **fields):
    return {"subject": subject, "metric": metric, **fields}


def pointing(text, meanings, products=()):
    """The reply that gives each printed figure its meaning."""
    claims = [
        meanings[printed] | {"figures": [[int(number), printed, meanings[printed]["subject"]]]}
        for number, printed in FIGURE.findall(text)
        if printed in meanings
    ]
    return json.dumps({"products": list(products), "claims": claims})


def exam_reply(text):
    spelled = {"6": "six"}
    meanings = {
        spelled.get(value, value if "." in value else f"{int(value):,}"): says(name, metric, **qualifiers)
        for value, name, metric, qualifiers in PAPER["claims"]
    }
    return pointing(text, meanings)


def completion(content, finish="stop"):
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": content}}
    body = json.dumps({"choices": [choice], "usage": {"total_tokens": TOKENS}})
    return Reply(body, headers={"Content-Type": "application/json"})


class Endpoint:
    """`script` and `exam` take a request's text, and give the model's text or a whole HTTP `Reply`."""

    def __init__(self):
        self.script, self.exam = lambda text: pointing(text, {}), exam_reply
        self.asked, self.exams, self.requests = [], 0, []
        self.released = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self._server.handle_error = lambda *_: None  # Clients give up on purpose.
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.options = ("--model", "sage", "--model-url", self.url)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    def knows(self, meanings, products=()):
        self.script = lambda text: pointing(text, meanings, products)

    def settings(self, retries=0, **more):
        lines = {"name": "sage", "url": self.url, "retries": retries, **more}
        return "[model]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in lines.items())


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        endpoint = self.server.endpoint
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        endpoint.requests.append({"headers": self.headers, "body": body, "time": time.monotonic()})
        text = body["messages"][-1]["content"]
        if text.startswith(PAPER["document"].partition("\n")[0]):
            endpoint.exams += 1
            reply = endpoint.exam(text)
        else:
            endpoint.asked.append(text)
            reply = endpoint.script(text)
        reply = reply if isinstance(reply, Reply) else completion(reply)
        self.send_response(reply.status)
        for name, value in {**reply.headers, "Content-Length": len(reply.body.encode())}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass
