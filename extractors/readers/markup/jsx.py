"""The JSX in MDX to the HTML that it stands for, line for line."""

import re
from html import escape

_EXPRESSION = r"\{(?:[^{}]|\{[^{}]{0,2000}+\}){0,2000}+\}"
_TAG = re.compile(rf"<[a-z][a-z0-9]*+\s(?:{_EXPRESSION}|[^<>{{}}]){{0,2000}}+>")
_ATTRIBUTE = re.compile(rf"(?<==){_EXPRESSION}|\bclassName(?==)")
_VALUE = r"""\s*+(?:(-?[0-9][0-9.]*+)|"([^"\n]*+)"|'([^'\n]*+)'|`([^`$\n]*+)`)\s*+"""
_LITERAL = re.compile(rf"\{{{_VALUE}\}}")
_PRINTED = re.compile(rf"(?:(?<=>)|(?<![={{])(?=\{{ ?[\"']))\{{(?![^{{}}\n]*+\n){_VALUE}\}}")
_STYLE = re.compile(rf"\b([A-Za-z]++):{_VALUE}")
_ROW = re.compile(r"<(?:Tr|TableRow)[\s>]")
_TABLE_PART = re.compile(r"(?:(?<=<)|(?<=</))(?:T(?:able|head|body|r|h|d)|Table(?:Body|Row|Cell))(?=[\s>])")
_HTML_NAMES = {"TableBody": "tbody", "TableRow": "tr", "TableCell": "td"}
_TABLE_LINE = re.compile(r"^[ \t]++(?=</?(?:t[rdh]|thead|tbody|tfoot)[\s>])", re.MULTILINE)


def with_plain_jsx(source: str) -> str:
    if _ROW.search(source):
        source = re.sub(r"<(/?)TableHead(?:er)?>", r"<\1thead>", source)
        source = _TABLE_PART.sub(lambda name: _HTML_NAMES.get(name[0], name[0].lower()), source)
    # MDX has no indented code, so an empty line between two rows does not end their table.
    source = _TABLE_LINE.sub(lambda indent: "" if _follows_gap(indent) else indent[0], source)
    source = _TAG.sub(lambda tag: _ATTRIBUTE.sub(_attribute, tag[0]), source)
    return _PRINTED.sub(_value, source)


def _follows_gap(line: re.Match[str]) -> bool:
    return bool(re.search(r"\n[ \t]*\n\Z", line.string[max(0, line.start() - 80) : line.start()]))


def _attribute(part: re.Match[str]) -> str:
    if part[0] == "className":
        return "class"
    literal = _LITERAL.fullmatch(part[0])
    rules = (
        f"{re.sub('(?=[A-Z])', '-', rule[1]).lower()}:{rule[rule.lastindex or 0]}"
        for rule in _STYLE.finditer(part[0])
    )
    lines = "\n data-line" * part[0].count("\n")  # An empty line would end the block.
    return f'"{escape(_value(literal) if literal else ";".join(rules))}"{lines}'


def _value(literal: re.Match[str]) -> str:
    return literal[literal.lastindex or 0]
