"""Telling a document's format from its content and its name."""

import re
from pathlib import PurePosixPath

from ...facts.document import Format
from ...facts.errors import DocumentError
from .decoding import decode
from .plain.separators import find_separator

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
SUFFIXES = frozenset(_BY_SUFFIX)
"""The endings, in lower case and with their dot, of the files that are read from a folder."""

_SAMPLE = 200_000
_PDF_HEADER = re.compile(rb"(?:\A\W{0,8}|[\r\n])%PDF-\d")
_PDF_HEADER_WITHIN = 1024
_PROLOGUE = r"\s*+(?:<\?xml[^<>]*>\s*+|<!--(?:[^-]|-(?!->))*+-->\s*+)*+"
_PAGE_START = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"<(?:p|div|table|td|h[1-6]|li|dl|br|body|section|span|script)[\s/>]", re.IGNORECASE)
_MARKDOWN_SIGN = re.compile(
    r"^#{1,6} \S|^```|^:::|^\[\^\w{1,40}\]:|\A---\n\w+:|\*\*\w[^*\n]{0,80}\*\*|\]\((?:http|[./#])",
    re.MULTILINE,
)
_RST_SIGN = re.compile(
    r"^ {0,12}\.\. (?:[\w:-]{1,40}::|_\w|\[)|^\+=[=+]+$|^={2,}+(?: +={2,}+)+ *$|:[a-z]{2,12}:`", re.MULTILINE
)
_LIGHT_MARKUP = re.compile(
    r"`|\\[*|_\[]|<\w|&\w{2,8};|(?<!\S)[*_]\w|^[=+~^#\"]{3}|^---|^ {0,12}:\w", re.MULTILINE
)
_HASH_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_PIPE_RULE = re.compile(r"^\|? ?:?-{3,}+:? ?\|", re.MULTILINE)


def detect(content: bytes, name: str) -> Format:
    """The format that `read` will use. For a file that it refuses, the format that the name promises."""
    if is_pdf(content):
        return "pdf"
    try:
        return text_format(decode(content), name)
    except DocumentError:
        return _named_format(name) or "text"


def is_pdf(content: bytes) -> bool:
    return bool(_PDF_HEADER.search(content[:_PDF_HEADER_WITHIN]))


def text_format(source: str, name: str) -> Format:
    """The name decides wherever the content does not speak against it."""
    sample, named = source[:_SAMPLE], _named_format(name)
    markdown, rst = len(_MARKDOWN_SIGN.findall(sample)), len(_RST_SIGN.findall(sample))
    has_tags = bool(_BLOCK_TAG.search(sample))
    if _PAGE_START.match(sample) or (has_tags and _is_page_fragment(source, named, markdown)):
        return "html"
    markdown += has_tags and not rst
    if rst and (named == "rst" or not markdown or (named != "markdown" and rst >= markdown)):
        return "rst"
    if find_separator(sample, is_named=named == "csv" and not _PIPE_RULE.search(sample)):
        return "csv"
    if (named == "markdown" and markdown) or (named in ("markdown", "rst") and _LIGHT_MARKUP.search(sample)):
        return "rst" if named == "rst" and not markdown else "markdown"
    if named == "text":
        # Only the reader of plain text finds aligned columns, and it knows such headings too.
        markdown -= len(_HASH_HEADING.findall(sample)) + 1
    return "markdown" if markdown > 0 else "text"


def _is_page_fragment(source: str, named: Format | None, markdown_signs: int) -> bool:
    """Markdown may begin with HTML too."""
    opens, closes = source.lstrip().startswith("<"), source.rstrip().endswith(">")
    if markdown_signs or _PIPE_RULE.search(source[:_SAMPLE]):
        return named == "html" and opens and closes
    if named == "markdown":
        return opens and closes and not re.search(r"\n\n[^<\s]", source)
    return named == "html" or opens


def _named_format(name: str) -> Format | None:
    path = re.split(r"[?#]", name)[0] if "://" in name else name
    return _BY_SUFFIX.get(PurePosixPath(path).suffix.lower())
