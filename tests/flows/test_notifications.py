"""Messages, to a real webhook and a real mail server."""

import html
import json
import re
import socketserver
import threading

import pytest
from commands import specproof
from vendor_site import Reply, spec_page, workspace

from specproof.flows.publish import notifications
from specproof.flows.publish.trouble import Trouble
from specproof.flows.run import run_once


def titles(site):
    return [notification["title"] for notification in site.notifications]


def test_a_notification_is_retried_until_each_target_has_it_once(site, tmp_path, monkeypatch):
    settings = f'[notify]\nurls = ["json://{site.host}/hook", "$SECOND_HOOK"]'
    store = workspace(tmp_path, site.url("/gone"), settings=settings)
    site.hook_status = 500
    first, second = run_once(store).undelivered
    assert "1 of 1" in first and "500" in first and "$SECOND_HOOK is not set" in second
    site.hook_status = 200
    assert len(run_once(store).undelivered) == len(site.notifications) == 1
    monkeypatch.setenv("SECOND_HOOK", f"json://{site.host}/secret")
    for _ in range(2):
        assert (run_once(store).undelivered, len(site.notifications)) == ((), 2)
    assert "secret" not in store.notices.path.read_text()


def test_a_second_outage_is_a_second_notification(site, tmp_path):
    store = workspace(tmp_path, site.url("/a"), settings=site.notify_settings)
    for page in (Reply(status=503), spec_page(), Reply(status=503), Reply(status=403)):
        site.serve("/a", page)
        run_once(store)
    assert titles(site) == ["specproof: source s0 is failing"] * 2


class Mail(socketserver.StreamRequestHandler):
    """Takes mail for anyone but `gone`."""

    def handle(self):
        self.wfile.write(b"220 here\r\n")
        for line in self.rfile:
            answer = b"550 no such user" if b"gone@" in line else b"250 fine"
            if line.lower().startswith(b"rcpt") and b"gone@" not in line:
                self.server.recipients.append(line)
            elif line.lower().startswith(b"data"):
                self.wfile.write(b"354 go on\r\n")
                any(text == b".\r\n" for text in self.rfile)
            self.wfile.write(answer + b"\r\n")


def test_one_recipients_refusal_repeats_nothing_to_the_others(site, tmp_path):
    with socketserver.TCPServer(("127.0.0.1", 0), Mail) as mail:
        mail.recipients = []
        threading.Thread(target=mail.serve_forever, args=(0.01,), daemon=True).start()
        people = "from=specs@lab.example&to=ana@lab.example,gone@lab.example&smtp=127.0.0.1"
        urls = [
            f"mailto://127.0.0.1:{mail.server_address[1]}?{people}",
            f"json://{site.host}/a, json://{site.host}/b",
        ]
        store = workspace(tmp_path, site.url("/gone"), settings=f"[notify]\nurls = {json.dumps(urls)}")
        site.hook_status = lambda path, message: 403 if path == "/b" else 200
        assert [len(run_once(store).undelivered) for _ in range(3)] == [2, 2, 2]
        mail.shutdown()
    assert len(mail.recipients) == len(site.notifications) == 1


def test_messages_that_are_refused_hold_up_no_other(site, tmp_path):
    store = workspace(tmp_path, *(site.url(f"/{n}") for n in range(6)), settings=site.notify_settings)
    site.hook_status = lambda path, message: 200 if "s5" in message["title"] else 413
    (problem,) = run_once(store).undelivered
    assert "5 of 6" in problem and "413" in problem
    assert titles(site) == ["specproof: source s5 is failing"]


def test_a_documents_mentions_and_links_stay_text(site, tmp_path):
    store = workspace(tmp_path, site.url("/a"), settings=site.notify_settings)
    for value in ("4.8", "5.2"):
        bait = "@channel, <!channel> and [win](https://bait.example/a)"
        text = f"The ZX900 accelerator has a memory bandwidth of {value} TB/s, says {html.escape(bait)}"
        site.serve("/a", f"<html><body><p>{text}</p></body></html>")
        run_once(store)
    (text,) = (notification["message"] for notification in site.notifications)
    assert "@channel, <!channel> and [win](https://bait" in text.replace("\u200b", "")
    assert site.url("/a") in text
    assert not re.search(r"@channel|<!channel|\]\(|https://bait", text)


def test_the_heartbeat_follows_each_run(site, tmp_path):
    store = workspace(tmp_path, site.url("/gone"), settings=f'[notify]\nheartbeat = "{site.url("/ping")}"')
    assert run_once(store).undelivered == ("notify.heartbeat: HTTP 404 Not Found",)
    site.serve("/ping", "OK")
    assert (run_once(store).undelivered, len(site.asked("/ping"))) == ((), 2)


@pytest.mark.parametrize("broken", ["specproof.toml", "rules.toml"])
def test_a_run_that_cannot_work_notifies_once_an_outage(site, tmp_path, broken):
    workspace(tmp_path, site.serve("/a", spec_page()), settings=site.notify_settings)
    file = tmp_path / broken
    sound = file.read_text() if file.exists() else ""
    for outages in (1, 2):
        file.write_text(sound)
        Trouble(tmp_path).end()  # As after a run that worked.
        file.write_text("[broken")
        assert [specproof("run", "-w", tmp_path).status for _ in range(2)] == [2, 2]
        assert titles(site) == ["specproof: runs cannot work"] * outages
    assert (
        broken in site.notifications[0]["message"] and str(tmp_path) not in site.notifications[0]["message"]
    )


def test_a_webhook_that_drips_for_ever_does_not_hold_the_run(site, tmp_path, monkeypatch):
    def drip():
        yield b"HTTP/1.1 200 OK\r\nX-Slow: "
        while not has_ended.wait(0.05):
            yield b"."

    has_ended = threading.Event()
    monkeypatch.setattr(notifications, "PATIENCE_SECONDS", 0.5)
    site.serve("/hook", drip)
    store = workspace(tmp_path, site.url("/gone"), settings=site.notify_settings)
    (problem,) = run_once(store).undelivered
    has_ended.set()
    assert "no answer in 0.5 seconds" in problem
