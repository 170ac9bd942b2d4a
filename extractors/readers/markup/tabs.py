"""The tabs and boxes of documentation tools to titled sections, line for line.

Their content may be indented, which CommonMark would read as code.
"""

import re
from dataclasses import dataclass, field
from html import escape

_OWN_LINE = "<!---->"
"""An HTML block that opens with a comment ends with its line, so Markdown may follow at once."""

_COMPONENT = r"<(?P<end>/)?(?P<name>[A-Z][a-z][\w.]*+)(?P<rest>(?:\{[^{}]*+\}|[^<>{}])*+)(?<!/)>"
_SHORTCODE = (
    r"\{(?:\{[<%]|%-?)\s*+(?P<end>/|end)?\s*+(?P<name>tab(?:s|pane)?|details|expand)\b"
    r"(?P<rest>[^{}]*?)(?:[>%]\}|-?%)\}"
)
_TAGS = (re.compile(_COMPONENT), re.compile(_SHORTCODE))
_OPEN_COMPONENT = re.compile(r"\s*+<Tab[\w.]*+(?:\s[^>]*+)?\Z")
_INDENTED = re.compile(r"(\s*+)(===|!!!|\?\?\?)[+!]{0,2} (?:[\w-]+ ?)?(?:[\"'](.*)[\"'])?\s*$")
_TAB_LINE = re.compile(r"\s*+(?:== |@tab(?::active)? |///+ (?:tab|details) \| )([^=#]++)(?:#.*)?$")
"""A tab that lasts until the next one, or until the line that closes its set."""
_CLOSING_LINE = re.compile(r"\s*+(?::::++|///++)\s*+$")
_UNTIL_NEXT = "#"
_FENCE = re.compile(r"\s*+(```|~~~)")
_QUOTED = r"\"([^\"]*+)\"|['`]([^'`]*+)['`]"
_TITLES = tuple(
    re.compile(rf"{key}\{{?(?:{_QUOTED})")
    for key in (r"\b(?:label|title|header|tabName)=", r"\b(?:name|value)=", r"\A\s*+")
)
_NUMBERED_TITLE = re.compile(r'\btabName\d+="([^"]*+)"')
_LISTED_TAB = re.compile(r"\s*+<Tab>([^<>]++)</Tab>\s*+")
_ITEMS = re.compile(r"\b(?:items|values)=(?:\"(?P<listed>[^\"]*+)\"|\{(?P<array>.*)\})")
_MOST_TAG_LINES = 30
_LONGEST_TAG_LINE = 4000


@dataclass
class _Box:
    name: str
    """That of its tag. Empty for one that lasts as long as its content is indented."""
    margin: int | None = None
    titles: list[str] = field(default_factory=list)
    """Those that a set of tabs lists for the tabs still to come."""


def with_plain_tabs(lines: list[str]) -> list[str]:
    boxes: list[_Box] = []
    fence = None
    for index in range(len(lines)):
        if not fence:
            _join_tag(lines, index)
        text = lines[index].expandtabs(4) if boxes else lines[index]
        if not text.strip():
            continue
        depth = len(text) - len(text.lstrip())
        closed = _close_indented(boxes, depth)
        if not fence and (opened := _opened(text, boxes)) is not None:
            lines[index] = _OWN_LINE + closed + opened
            continue
        if closed and not lines[index - 1].strip():
            lines[index - 1] = _OWN_LINE + closed
        if boxes:
            margin = boxes[-1].margin = depth if boxes[-1].margin is None else boxes[-1].margin
            lines[index] = text[min(depth, margin) :]
        if (sign := _FENCE.match(text)) and fence in (None, sign[1]):
            fence = None if fence else sign[1]
    return lines


def _join_tag(lines: list[str], index: int) -> None:
    """A tag that lists its tabs may run over several lines."""
    if _OPEN_COMPONENT.match(lines[index]):
        following = range(index + 1, min(index + _MOST_TAG_LINES, len(lines)))
        if last := next((at for at in following if ">" in lines[at]), None):
            lines[index : last + 1] = [" ".join(lines[index : last + 1]), *[""] * (last - index)]


def _close_indented(boxes: list[_Box], depth: int) -> str:
    count = 0
    while boxes and not boxes[-1].name and depth < (boxes[-1].margin or 0):
        boxes.pop()
        count += 1
    return "</section>" * count


def _opened(text: str, boxes: list[_Box]) -> str | None:
    """The HTML for a line that opens or closes boxes."""
    if block := _INDENTED.match(text):
        boxes.append(_Box("", margin=len(block[1]) + 4))
        return _section(block[3] if block[2] != "!!!" else None)
    if (tab := _TAB_LINE.match(text)) or _CLOSING_LINE.match(text):
        closed = "</section>" if boxes and boxes[-1].name == _UNTIL_NEXT and boxes.pop() else ""
        if tab:
            boxes.append(_Box(_UNTIL_NEXT))
            return closed + _section(tab[1].strip())
        if "/" in text:
            return closed
    if len(boxes) > 1 and boxes[-1].name == "TabList" and (listed := _LISTED_TAB.fullmatch(text)):
        boxes[-2].titles.append(listed[1])
        return ""
    for pattern in _TAGS if len(text) < _LONGEST_TAG_LINE else ():
        if pattern.match(text.lstrip()):
            return pattern.sub(lambda tag: _tag(tag, boxes), text.strip())
    return None


def _tag(tag: re.Match[str], boxes: list[_Box]) -> str:
    name, rest = tag["name"], tag["rest"]
    if tag["end"]:
        names = [box.name for box in reversed(boxes)]
        count = names.index(name) + 1 if name in names else 0
        del boxes[len(boxes) - count :]
        return "</section>" * count
    is_set = name.lower() in ("tabs", "tabpane")
    listed = boxes[-1].titles.pop(0) if boxes and boxes[-1].titles and "tab" in name.lower() else None
    title = None if is_set else _title(rest) or listed or (_bare_title(rest) if name == "tab" else None)
    boxes.append(_Box(name, titles=_listed_titles(rest)))
    return _section(title)


def _title(attributes: str) -> str | None:
    found = next(filter(None, (pattern.search(attributes) for pattern in _TITLES)), None)
    return (found[1] or found[2]) if found else None


def _bare_title(attributes: str) -> str | None:
    """Jekyll's tabs name their set and then themselves."""
    return None if "=" in attributes else attributes.strip().split(" ", 1)[-1]


def _listed_titles(attributes: str) -> list[str]:
    if not (items := _ITEMS.search(attributes)):
        return _NUMBERED_TITLE.findall(attributes)
    if items["listed"]:
        return items["listed"].split(",")
    key = r"label:\s*" if "label:" in items["array"] else ""
    return ["".join(title) for title in re.findall(rf"{key}(?:{_QUOTED})", items["array"])]


def _section(title: str | None) -> str:
    return f"<section><summary>{escape(title)}</summary>" if title else "<section>"
