"""Pages that answer "200 OK" and are not the document: challenges, consent walls, empty shells."""

import re

from lxml import etree

from ..facts.errors import DocumentError

LARGEST_WALL_BYTES = 2_000_000
LONGEST_WALL_TEXT = 1500
LONGEST_SHELL_TEXT = 120

_HTML = re.compile(rb"<(?:!doctype html|html|head|body|script|div|title|h1)\b", re.I)
_FIGURE = re.compile(r"\d ?(?:[KMGTPE]i?(?:B|b|bps|Hz|FLOPS|OPS|F)|k?W)\b", re.I)
_WALLS = {
    "a bot challenge": (
        *("just a moment", "checking your browser", "are you a robot", "not a robot", "captcha"),
        *("you are human", "you are a human", "unusual traffic", "access denied", "attention required"),
        *("pardon our interruption", "request unsuccessful", "request blocked", "security check"),
    ),
    "a consent wall": (
        *("before you continue", "accept all", "accept cookies", "we value your privacy"),
        *("cookie consent", "cookie preferences", "your consent", "we use cookies"),
    ),
    "a sign-in page": ("sign in to continue", "log in to continue", "please sign in", "please log in"),
    "an error page": ("page not found", "404 not found", "temporarily unavailable", "down for maintenance"),
}
_MAIN_TEXT = "//body//text()[not(ancestor::script or ancestor::style or ancestor::noscript)]"


def parse_html(content: bytes) -> etree._Element | None:
    if not _HTML.search(content[:4096]):
        return None
    try:
        return etree.fromstring(content, etree.HTMLParser(no_network=True))
    except etree.LxmlError:
        return None


def refuse_wall(content: bytes) -> None:
    """Only a short page with no figure is judged, for real pages carry cookie banners too.

    A wall that passes here is caught later, when it gives no claim, but then its cause goes unnamed.
    """
    page = parse_html(content) if len(content) <= LARGEST_WALL_BYTES else None
    if page is None or b"additionalProperty" in content or page.xpath("//table|//dl"):
        return
    text = " ".join(" ".join(page.xpath(_MAIN_TEXT)).split())
    if len(text) > LONGEST_WALL_TEXT or _FIGURE.search(text):
        return
    words = f"{page.findtext('.//title') or ''} {text}".lower()
    for wall, phrases in _WALLS.items():
        if any(phrase in words for phrase in phrases):
            raise DocumentError(f"the server sent {wall} instead of the document")
    if len(text) <= LONGEST_SHELL_TEXT and page.xpath("//script"):
        raise DocumentError(
            "the page is an empty shell that needs JavaScript; watch it with `add ADDRESS --browser`"
        )
