"""Rewrites what documentation tools add to Markdown into CommonMark, line for line."""

import re
from statistics import multimode

from ..plain.tables import aligned_cells, bar_cells
from ..raw import Raw, is_figure
from .formulas import with_plain_tex
from .jsx import with_plain_jsx
from .tabs import with_plain_tabs

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w#\"'])((?:[^\n]*\n){1,200}?)\1[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"^([\w.-]+) ?[:=][ \t]*(\S[^\n]*)", re.MULTILINE)
_WHOLE_CONTAINER = re.compile(r"\s*+:::++[^:].*:::\s*")
_NOTE_DEFINITION = re.compile(r"^( {0,3})(\[\^[\w.-]{1,40}\]:)")
_CARET_SUPERSCRIPT = re.compile(r"(?<!\[)\^([-−]?[\w,*]{1,6})\^")
_TOOL_SYNTAX = re.compile(r"\{#[\w-]{1,80}\}|\{:[^{}\n]{0,200}\}|\[!(?:INCLUDE|[A-Z]{3,9}\])")
_SITE_LINK = re.compile(r"(?<![\w\]!])\[([A-Za-z][^\[\]]{1,200})\]\[[A-Za-z][\w.:-]{1,100}\]")
"""A link whose target another page may define. The parser would print its brackets."""
_RULE_ROW = re.compile(r"\s*+\|?(?:\s*+:?-++:?\s*+\|)++(?:\s*+:?-++:?)?\s*")
_CODE = r"^ *+(?P<fence>```++|~~~++)[^`\n]*+\n[\s\S]*?(?:^ *+(?P=fence)|\Z)|`[^`\n]++`"
_COMMENT_ENDS = {
    re.compile(rf"(?P<code>{_CODE})|{opening}", re.MULTILINE): re.compile(closing)
    for opening, closing in (
        (r"\{\{?-?\s*+/\*", r"\*/\s*+-?\}\}?"),
        (r"^\{\s*+//", r"\n\}"),
        (r"\{%-?\s*+comment\b", r"\{%-?\s*+endcomment\s*+-?%\}"),
        (r"\{\{[<%]\s*+comment\s*+[>%]\}\}", r"\{\{[<%]\s*+/comment\s*+[>%]\}\}"),
        (r"\{%-?\s*+#", r"%\}"),
        (r"\{#(?![\w-][^\n#}]{0,200}+\})", r"#\}"),
        (r"\{\{!", r"\}\}"),
        (r"<%#", r"%>"),
        (r"\{::comment\}", r"\{:/(?:comment)?\}"),
        (r"^export (?:const \w+ =|default )", r"(?=\n\n|\n?\Z)"),
        (r"(?<=\|\n)<!--", r"-->"),
    )
}
_STRUCK_FIGURE = re.compile(r"(?<![\w~\\])~(\d[\w.,/ ]{0,20}\w)~(?![\w~])")
_STRAY_BAR = "∣"
"""Joins the cells of a row that is too long. Their columns are unknown, and no figure is read beside it."""
_LINK_COMMENT = re.compile(r"^\[(?://|comment)\]: (?:#|<>).*", re.MULTILINE)


def split_front_matter(source: str) -> tuple[dict[str, str], str]:
    """The plain fields of YAML or TOML front matter, and the text with empty lines in its place."""
    match = _FRONT_MATTER.match(source)
    if not match or not re.match(r"(?:#.*\n)*[\"']?[\w.-]+[\"']? ?[:=]", match[2]):
        return {}, source
    fields = {key: value.strip().strip("\"'") for key, value in _FIELD.findall(match[2])}
    return fields, "\n" * match[0].count("\n") + source[match.end() :]


def normalise(source: str) -> str:
    source = with_plain_jsx(_without_comments(source))
    lines = [_plain_line(text) for text in with_plain_tabs(source.split("\n"))]
    for index in range(1, len(lines)):
        if not lines[index].strip():
            _close_gap(lines, index)
        if _RULE_ROW.fullmatch(lines[index]) and "|" in lines[index - 1]:
            _frame_table(lines, index)
    return "\n".join(lines)


def _without_comments(source: str) -> str:
    """Those of MDX and of template languages, which are gone before the Markdown is parsed; MDX's exports."""
    for opening, closing in _COMMENT_ENDS.items():
        kept, position = [], 0
        for start in opening.finditer(source):
            if start["code"] or start.start() < position:
                continue
            if not (end := closing.search(source, start.end())):
                break
            # A table goes on below rows that are commented out.
            row = "| |" * (source.endswith("|\n", 0, start.start()) and source.startswith("\n|", end.end()))
            lines = 1 + source.count("\n", start.start(), end.end())
            kept += [source[position : start.start()], "\n".join([row] * lines)]
            position = end.end()
        source = "".join(kept) + source[position:]
    return _LINK_COMMENT.sub("", source)


def _plain_line(text: str) -> str:
    if _WHOLE_CONTAINER.fullmatch(text):
        return ""
    text = _NOTE_DEFINITION.sub(r"\1\\\2", _STRUCK_FIGURE.sub(r"~~\1~~", with_plain_tex(text)))
    text = _SITE_LINK.sub(r"[\1](-)", text)
    return _TOOL_SYNTAX.sub("", _CARET_SUPERSCRIPT.sub(r"<sup>\1</sup>", text))


def _close_gap(lines: list[str], index: int) -> None:
    """An empty line between rows would end the table. A row with a rule under it begins another."""
    below = [text for text in lines[index + 1 : index + 4] if text.strip()]
    if not below or not lines[index - 1].startswith("|") or not lines[index + 1].startswith("|"):
        return
    if _RULE_ROW.fullmatch(below[0]):
        lines[index], lines[index + 1] = below[0], "| |"
    elif not any(map(_RULE_ROW.fullmatch, below[1:2])):
        lines[index] = "| |"


def _frame_table(lines: list[str], index: int) -> None:
    """The parser wants a rule as wide as the header, and takes a bar that opens a row for the frame."""
    rule = lines[index]
    indent = rule.removesuffix(rule.lstrip())
    end = index + 1
    while end < len(lines) and "|" in lines[end] and not _RULE_ROW.fullmatch(lines[end]):
        end += 1
    places = [index - 1, *range(index + 1, end)]
    rows = aligned_cells([Raw(lines[at]) for at in places], is_framed=rule.lstrip().startswith("|"))
    width = max(len(rows[0]), min(multimode(map(len, rows[1:] or rows))))
    rows[0] += [Raw()] * (width - len(rows[0]))
    for at, cells in zip(places, rows, strict=True):
        overflows = any(is_figure(cell.text) for cell in cells[width:])
        if at < index or overflows or len(cells) > len(bar_cells(Raw(lines[at]))):
            texts = [cell.text.replace("|", "\\|").replace("\n", "<br>") for cell in cells]
            if overflows:
                texts[1:] = [(_STRAY_BAR if width > 2 else " \\| ").join(map(str.strip, texts[1:]))]
            lines[at] = f"{indent}|{'|'.join(texts)}|"
    lines[index] = indent + "|---" * width + "|"
