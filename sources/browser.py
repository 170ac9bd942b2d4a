"""Pages that scripts draw, rendered in Chromium.

The browser has no network of its own. Each of its requests is made by the `Fetcher`, so robots.txt, the
limits and the address guard hold for all that a page loads.
"""

import asyncio
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import httpx

from ..facts.errors import DocumentError
from .addresses import web_address
from .connection import Answer, Request
from .fetching import PASSING_STATUSES, Fetcher, Forbidden
from .files import too_large
from .manners import user_agent
from .walls import parse_html

if TYPE_CHECKING:
    from playwright import async_api

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
CHANNEL = "msedge" if os.name == "nt" else "chrome"
"""Playwright knows where this browser is installed, if it is not on the path."""
NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
LOADED_TYPES = ("script", "stylesheet", "xhr", "fetch")
OWN_HEADERS = ("accept-encoding", "connection", "content-length", "cookie", "host", "user-agent")
HTML_HEADERS = {"content-type": "text/html; charset=utf-8"}
MOST_REQUESTS = 300
MOST_CLICKS = 150
QUIET_SECONDS = 0.25
FIRST_QUIET_SECONDS = 1.0
LONGEST_STIR_SECONDS = 3.0
"""A page that is never still, such as one with a carousel or a ticker, is taken as it is after this long."""
CLOSE_SECONDS = 10
LONGEST_ADDRESS = 200
MISSING_EXTRA = 'a source with `browser` needs an extra: in the clone, pip install ".[browser]"'


class Browser:
    """Starts with the first page that needs it."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._loop = asyncio.Runner()
        self._playwright: async_api.Playwright | None = None
        self._browser: async_api.Browser | None = None

    def render(self, answer: Answer) -> Answer:
        """The page as its scripts leave it, with tabs and accordions open. Any other document as it is."""
        is_xml = "xml" in answer.headers.get("content-type", "").replace("xhtml+xml", "")
        if is_xml or parse_html(answer.content) is None:
            return answer
        try:
            from playwright.async_api import Error
        except ImportError:
            raise DocumentError(MISSING_EXTRA) from None
        seconds = self._fetcher.settings.total_seconds
        try:
            drawn = self._loop.run(asyncio.wait_for(self._render(answer), seconds))
        except TimeoutError:
            raise DocumentError(
                f"drawing the page took over {seconds:g} seconds (setting fetch.total_seconds)"
            ) from None
        except Error as error:
            raise DocumentError(f"the browser failed: {error.message.splitlines()[0]}") from None
        if len(drawn.content) > self._fetcher.limits.max_bytes:
            raise too_large(self._fetcher.limits)
        return drawn

    async def _render(self, answer: Answer) -> Answer:
        context = await (await self._started()).new_context(
            user_agent=user_agent(self._fetcher.settings.contact),
            viewport={"width": 1400, "height": 1000},
            locale="en-US",
            service_workers="block",
            accept_downloads=False,
        )
        tab = _Tab(answer, self._fetcher)
        try:
            return await tab.draw(context)
        finally:
            await tab.stop()
            await asyncio.wait_for(context.close(), CLOSE_SECONDS)

    async def _started(self) -> "async_api.Browser":
        from playwright.async_api import Error, async_playwright

        if self._browser and self._browser.is_connected():
            return self._browser
        self._playwright = self._playwright or await async_playwright().start()
        chromium = self._playwright.chromium
        program = self._fetcher.settings.chromium or _program(chromium.executable_path)
        launch = partial(
            chromium.launch,
            executable_path=program,
            channel=None if program else CHANNEL,
            args=[*NO_NETWORK, f"--js-flags=--max-old-space-size={self._fetcher.limits.parse_megabytes}"],
        )
        try:
            self._browser = await launch(chromium_sandbox=True)
        except Error:  # The sandbox cannot start as root, nor in most containers.
            try:
                self._browser = await launch()
            except Error as error:
                cause = error.message.splitlines()[0]
                raise DocumentError(f"install Chromium, or name it in fetch.chromium ({cause})") from None
        return self._browser

    def close(self) -> None:
        if self._playwright:
            with suppress(TimeoutError):  # Playwright ends the browsers that it started.
                self._loop.run(asyncio.wait_for(self._playwright.stop(), CLOSE_SECONDS))
        self._loop.close()


def _program(playwrights_own: str) -> str | None:
    return next(filter(None, map(shutil.which, (*PROGRAMS, playwrights_own))), None)


class _Tab:
    """One page, and the requests that it makes."""

    def __init__(self, answer: Answer, fetcher: Fetcher) -> None:
        self._answer, self._fetcher = answer, fetcher
        self._turn = asyncio.Lock()
        self._requests = self._pending = self._bytes = 0
        self._is_loaded = self._is_stopped = False
        self._failure: DocumentError | None = None
        self._gap: str | None = None

    async def draw(self, context: "async_api.BrowserContext") -> Answer:
        await context.route("**/*", self._serve)
        await context.route_web_socket("**/*", lambda socket: None)
        await context.add_init_script(path=Path(__file__).with_name("unfold.js"))
        page = await context.new_page()
        await page.goto(str(self._answer.url), wait_until="domcontentloaded", timeout=0)
        await self._settle(page, FIRST_QUIET_SECONDS)
        await page.evaluate("specproofUnfold.scroll()")
        await self._settle(page)
        while not (drawn := await page.evaluate("specproofUnfold.step", MOST_CLICKS)):
            await self._settle(page)
        if self._failure:
            raise self._failure
        if not drawn["is_whole"]:
            self._gap = self._gap or f"the page has over {MOST_CLICKS} tabs and accordions"
        content = str(drawn["html"]).encode(errors="replace")
        return replace(self._answer, content=content, headers=httpx.Headers(HTML_HEADERS), gap=self._gap)

    async def stop(self) -> None:
        """Waits for the request under way, since the fetcher serves one thread at a time."""
        self._is_stopped = True
        async with self._turn:
            pass

    async def _settle(self, page: "async_api.Page", quiet: float = QUIET_SECONDS) -> None:
        """Until a pause passes in which the page neither loads nor changes anything."""
        before, stirred = None, 0.0
        while (
            state := (self._requests, await page.evaluate("specproofUnfold.changes()"))
        ) != before or self._pending:
            if self._failure:
                raise self._failure
            if not self._pending and stirred > LONGEST_STIR_SECONDS:
                return
            stirred += 0 if self._pending else quiet
            before = None if self._pending else state
            await asyncio.sleep(quiet)

    async def _serve(self, route: "async_api.Route") -> None:
        from playwright.async_api import Error

        self._pending += 1
        try:
            with suppress(Error):  # The page may be gone by now.
                if answer := await self._answer_for(route.request):
                    headers = {k: v for k, v in answer.headers.items() if _is_for_browser(k)}
                    await route.fulfill(status=answer.status, headers=headers, body=answer.content)
                else:
                    await route.abort("aborted")
        finally:
            self._pending -= 1

    async def _answer_for(self, asked: "async_api.Request") -> Answer | None:
        """The page itself is served once, so that no script or click can lead to another."""
        if asked.is_navigation_request() and asked.frame.parent_frame is None:
            was_loaded, self._is_loaded = self._is_loaded, True
            return None if was_loaded else self._answer
        if asked.resource_type not in LOADED_TYPES or asked.method not in ("GET", "POST"):
            return None
        self._requests += 1
        async with self._turn:
            if self._requests > MOST_REQUESTS:
                self._gap = f"the page makes over {MOST_REQUESTS} requests"
            if self._is_stopped or self._failure or self._requests > MOST_REQUESTS:
                return None
            return await asyncio.to_thread(
                self._load, asked.url, asked.headers, asked.method, asked.post_data_buffer
            )

    def _load(self, address: str, headers: dict[str, str], method: str, body: bytes | None) -> Answer | None:
        """Pages get by without much of what they ask for, so a failure is only noted."""
        limits = self._fetcher.limits
        passed = {name: value for name, value in headers.items() if name not in OWN_HEADERS}
        try:
            answer = self._fetcher.follow(
                Request(web_address(address), self._answer.url, passed, method, body)
            )
        except Forbidden:
            return None
        except DocumentError as error:
            self._failure = error if str(error) == str(too_large(limits)) else None
            self._note_gap(address, str(error))
            return None
        if answer.status in PASSING_STATUSES or (self._is_own(address) and answer.status >= 400):
            self._note_gap(address, answer.refusal)
        self._bytes += len(answer.content)
        self._failure = too_large(limits) if self._bytes > limits.max_bytes else None
        return None if self._failure or 300 <= answer.status < 400 else answer

    def _is_own(self, address: str) -> bool:
        return address.startswith(str(self._answer.url.join("/")))

    def _note_gap(self, address: str, cause: str) -> None:
        """The site's own request is likelier to hold figures than a tracker's."""
        if self._gap is None or self._is_own(address):
            self._gap = f"{address.partition('?')[0][:LONGEST_ADDRESS]} did not load ({cause})"


def _is_for_browser(header: str) -> bool:
    """The body is decoded already, and nothing may send the browser to the network."""
    return header == "content-type" or header.startswith("access-control-")
