"""Leaves out what is on a page but no part of the document: menus, banners, hidden text, second copies."""

import re
from collections import Counter

from ..raw import is_label
from .tree import NOTE, Node

FOOTER = "#footer"
"""The name given to a page's footer, of which only footnotes and the copyright line are read."""

# Not "head": libxml2 leaves a page's text in it, where the page omits its body tag.
_UNREAD = frozenset(
    [
        "title",
        "script",
        "style",
        "template",
        "noscript",
        "svg",
        "canvas",
        "iframe",
        "object",
        "video",
        "audio",
        "select",
        "textarea",
        "nav",
        "rt",
    ]
)
_UNREAD_ROLES = frozenset({"navigation", "search", "menu", "menubar", "doc-backlink"})
_UNREAD_CLASSES = frozenset({"headerlink", "backrefs", "fn-backref", "footnote-backref", "material-icons"})
_MENU_HINTS = frozenset(
    {"nav", "navbar", "navigation", "menu", "sidebar", "breadcrumb", "breadcrumbs", "toc", "related"}
)
_CONSENT = re.compile(r"cookie|consent|gdpr|onetrust", re.IGNORECASE)
_FOOTER_NAME = re.compile(r"(?:^|\s)(?:(?:site|page|global|main)[-_]{0,2})?footer(?:\s|$)", re.IGNORECASE)
_NO_PLACE = re.compile(r"display\s*+:\s*+none", re.IGNORECASE)
_HIDING_STYLE = re.compile(rf"{_NO_PLACE.pattern}|visibility\s*+:\s*+hidden", re.IGNORECASE)
_FOLDED_HINTS = frozenset(
    {
        "tab",
        "tabpanel",
        "panel",
        "pane",
        "accordion",
        "collapse",
        "more",
        "spec",
        "specs",
        "region",
        "footnotes",
    }
)
_NARROW_SCREEN = re.compile(
    r"mobile|(?:sm|md|lg|xl):hidden|d-(?:sm|md|lg|xl)-none|visible-xs|for-small", re.I
)
_WIDE_SCREEN = re.compile(r"(?:hide|hidden|no|not)[-_a-z]{0,5}mobile|mobile[-_]{0,2}(?:hid|none)", re.I)
_NUMBER = re.compile(r"\d[\d.,]*")
_LINK_SHARE_OF_MENU = 0.6


def strip_chrome(node: Node, *, in_content: bool = False) -> None:
    for child in node.elements:
        if _is_unread(child) or _is_hidden(child) or _is_menu(child, in_content) or _is_consent_banner(child):
            if "hidden" in child.attributes or _NO_PLACE.search(child.get("style")):
                child.remove()
            else:
                child.empty()
            continue
        if _is_footer(child, in_content):
            child.tag = FOOTER
        strip_chrome(child, in_content=in_content or child.tag in ("main", "article", "section", "table"))


def strip_narrow_copies(root: Node) -> None:
    """A part for narrow screens goes if its numbers stand elsewhere too, and so does a cell's own header."""
    copies = [
        node
        for node in root.descendants()
        if _NARROW_SCREEN.search(node.get("class")) and not _WIDE_SCREEN.search(node.get("class"))
    ]
    on_page = Counter(_NUMBER.findall(root.words())) if copies else Counter()
    gone: set[Node] = set()
    in_cells = {inner for node in root.descendants() if node.tag == "td" for inner in node.elements}
    for node in copies:
        if node in in_cells and is_label(node.words()):
            node.empty()
        own = Counter(_NUMBER.findall(node.words()))
        if node not in gone and len(own) > 1 and all(on_page[number] > own[number] for number in own):
            on_page.subtract(own)
            gone.update(node.descendants())
            node.remove()


def _holds(node: Node, *tags: str) -> bool:
    return any(inner.tag in tags for inner in node.descendants())


def _is_unread(node: Node) -> bool:
    classes = set(node.get("class").split())
    return node.tag in _UNREAD or node.get("role") in _UNREAD_ROLES or bool(classes & _UNREAD_CLASSES)


def _is_hidden(node: Node) -> bool:
    """A closed tab or accordion is hidden too, but a click shows it."""
    if "hidden" not in node.attributes and not _HIDING_STYLE.search(node.get("style")):
        return False
    if node.tag in (NOTE, "tr", "tbody", "table", "dl", "body") or node.hints & _FOLDED_HINTS:
        return False
    return not (node.get("data-opened") or node.get("aria-labelledby") or _holds(node, "table", "dl", "h1"))


def _is_menu(node: Node, in_content: bool) -> bool:
    is_frame = not in_content and (node.tag in ("header", "aside") or node.get("role") == "banner")
    if not (is_frame or node.hints & _MENU_HINTS) or _holds(node, "h1", "main", "table"):
        return False
    links = (inner for inner in node.descendants() if inner.tag in ("a", "button", "nav"))
    return sum(len(link.words()) for link in links) > _LINK_SHARE_OF_MENU * len(node.words())


def _is_consent_banner(node: Node) -> bool:
    if not _CONSENT.search(f"{node.get('class')} {node.get('id')} {node.get('aria-label')}"):
        return False
    return node.tag not in ("html", "body", "main") and not _holds(node, "h1", "main", "article")


def _is_footer(node: Node, in_content: bool) -> bool:
    is_named = node.tag == "footer" or _FOOTER_NAME.search(f"{node.get('class')} {node.get('id')}")
    if node.get("role") != "contentinfo" and (in_content or not is_named):
        return False
    return not node.hints & {"card", "tile"} and not _holds(node, "h1", "main")
