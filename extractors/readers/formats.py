"""Telling a document's format from its content and its name."""

import re
from pathlib import PurePosixPath

from ...facts.document import Format
from . import scans

_BY_SUFFIX: dict[str, Format] = {
    ".pdf": "pdf",
    **dict.fromkeys((".html", ".htm", ".xhtml", ".mhtml", ".mht"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    ".rst": "rst",
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    ".docx": "docx",
    ".pptx": "pptx",
}
SUFFIXES = frozenset(_BY_SUFFIX) | (scans.PICTURE_SUFFIXES if scans.is_available() else set())
"""The endings, in lower case and with their dot, of the files that are read from a folder."""

_SAMPLE = 200_000
_PDF_HEADER = re.compile(rb"(?:\A\W{0,8}|[\r\n])%PDF-\d")
_PDF_HEADER_WITHIN = 1024
_PROLOGUE = r"\s*+(?:<\?xml[^<>]*>\s*+|<!--(?:[^-]|-(?!->))*+-->\s*+)*+"
_PAGE_START = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_BLOCK_TAG = r"(?i:<(?:p|div|table|td|h[1-6]|li|dl|br|body|section|span|script)[\s/>])"
_PIPE_RULE = r"^(?:\|? ?:?-{3,}+:? ?\||(?:\| ?:?-++:? ?){2,}+\|$)"
_MARKDOWN = (
    r"^```|^:::|^\[\^\w{1,40}\]:|\A(?:---|\+\+\+)\n\w+ ?[:=]|\*\*\w[^*\n]{0,80}\*\*|\]\((?:http|[./#])"
)
_HASH_HEADING = r"^#{1,6} \S"
_RST = r"^ {0,12}\.\. (?:[\w:-]{1,40}::|_\w|\[|\|)|^\+=[=+]+$|^={2,}+(?: +={2,}+)+ *$|:[a-z]{2,12}:`"
_LIGHT_MARKUP = r"`|\\[*|_\[]|<\w|&\w{2,8};|(?<!\S)[*_|]\w|^[=+~^#\"]{3}|^---|^ {0,12}:\w|\$|~~|\{[/%#{]|^%"
_NOT_IN_A_NUMBER = r"(?<![ :]\d)(?<![ :]\d\d)(?<![ :]\d\d\d)"


def _records(separator: str) -> str:
    """Three lines in a row, near the top. In a sentence, a space follows a comma."""
    cell = rf'(?:"[^"\n]*+"|[^\n{separator}])'
    parted = rf"{_NOT_IN_A_NUMBER if separator == ',' else ''}{separator}(?! )"
    rows = rf"{cell}*+{parted}[^\n]*+(?:[\n{separator}]++{cell}++{parted}[^\n]++){{2}}"
    return rf"\A(?:[^\n]{{0,200}}+\n){{0,6}}?{rows}"


_SIGNS: dict[Format, re.Pattern[str]] = {
    "rst": re.compile(_RST, re.MULTILINE),
    "markdown": re.compile(f"{_MARKDOWN}|{_HASH_HEADING}|{_PIPE_RULE}", re.MULTILINE),
    "html": re.compile(rf"\A\s*+(?=<)(?=[\s\S]*>\s*+\Z)[\s\S]*?{_BLOCK_TAG}"),
    "csv": re.compile("|".join([*map(_records, ",;\t"), r"\Asep=.\n"])),
}
"""Where the name does not tell, the first of these that a file shows decides."""

_TRACES: dict[Format, re.Pattern[str]] = {
    **_SIGNS,
    "html": re.compile(_BLOCK_TAG),
    "markdown": re.compile(rf"{_SIGNS['markdown'].pattern}|>\n\n[^<\s]", re.MULTILINE),
    "csv": re.compile(rf"\A(?![\s\S]*?{_PIPE_RULE})(?!\s*+<)[^,;\t|]*+[,;\t|]", re.MULTILINE),
}
"""A file with this much of the format that its name promises is of that format."""


def is_pdf(content: bytes) -> bool:
    return bool(_PDF_HEADER.search(content[:_PDF_HEADER_WITHIN]))


def text_format(source: str, name: str) -> Format:
    """The name decides, unless the file has no trace of that format."""
    sample, named = source[:_SAMPLE], _named_format(name)
    if _PAGE_START.match(sample):
        return "html"
    if named in _TRACES and _TRACES[named].search(sample):
        return named
    shown: Format = next((format for format, sign in _SIGNS.items() if sign.search(sample)), "text")
    if shown == "text" and named in ("markdown", "rst") and re.search(_LIGHT_MARKUP, sample, re.MULTILINE):
        return "rst" if named == "rst" else "markdown"
    # Only the reader of plain text finds aligned columns, and it knows headings and pipe tables too.
    is_plain = (named, shown) == ("text", "markdown") and not re.search(_MARKDOWN, sample, re.MULTILINE)
    return "text" if is_plain else shown


def _named_format(name: str) -> Format | None:
    path = re.split(r"[?#]", name)[0] if "://" in name else name
    return _BY_SUFFIX.get(PurePosixPath(path).suffix.lower())
