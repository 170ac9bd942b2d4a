"""Listening on a port until the user stops the app."""

import errno
import os
import socket
import sys
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from urllib.parse import urlencode

import uvicorn

from ..facts.errors import UsageError
from ..flows.workspace import analyse
from ..store import Store
from .access import Access, is_loopback
from .app import create_app

USUAL_PORT = 8642
SHUTDOWN_SECONDS = 3


def serve(
    store: Store,
    host: str,
    port: int | None,
    token: str | None,
    names: Sequence[str],
    *,
    browser: bool,
    say: Callable[[str], None],
) -> None:
    app = create_app(store, Access.for_address(host, token, names))
    analyse.current(store)
    with _listen(host, port) as listener:
        address = _address(host, listener.getsockname()[1])
        say(f"Reviewing {store.root} at {address} (Ctrl-C stops it)")
        if not is_loopback(host):
            say("The token travels unencrypted: beyond a network that you trust, put a TLS proxy in front.")
        if browser and _has_desktop():
            webbrowser.open(address + (f"?{urlencode({'token': token})}" if token else ""))
        # No access log: an address may carry the token.
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=SHUTDOWN_SECONDS
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        app.state.interim.stop()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    wanted = USUAL_PORT if port is None else port
    if not 0 <= wanted <= 65535:
        raise UsageError(f"there is no port {wanted}")
    try:
        listener = socket.create_server((host, wanted), family=family)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(host, 0)
        cause = (error.strerror or "").partition(" (while")[0]
        raise UsageError(f"cannot listen on {host}, port {wanted}: {cause}") from None
    # Or every response on a kept connection waits 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser and wait for it."""
    windowed = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return sys.stderr.isatty() and bool(windowed)
