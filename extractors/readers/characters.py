"""Bytes to text, and the files that hold none."""

import email
import re
import unicodedata

import chardet
import webencodings

from ...facts.errors import DocumentError

_SIGNATURES = {
    b"{\\rtf": "an RTF file; save it as DOCX or PDF",
    b"\x1f\x8b": "a gzip archive; unpack it first",
    b"GIF89a": "a GIF image; save it as PNG",
}
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_DECLARED = re.compile(rb"<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)=[\"']?([\w-]{1,30})", re.I)
_WEB_ARCHIVE = re.compile(rb"(?=[\w-]{1,40}:)(?:.*\n){0,40}?content-type:\s{0,9}multipart/related", re.I)
_COLOUR_CODE = re.compile(rb"\x1b\[[\d;]{0,20}m")
_SAMPLE = 4096


def text_of(content: bytes, charset: str | None = None) -> str:
    """With "\\n" for line ends. `charset` is the one that HTTP declares. Refuses an empty or binary file."""
    for signature, kind in _SIGNATURES.items():
        if content.startswith(signature):
            raise DocumentError(f"not a supported format: it is {kind}")
    if _WEB_ARCHIVE.match(content[:_SAMPLE]):
        return _archived_page(content)
    # A declaration outlives the saving of its file, so Unicode always stays possible.
    content, legacy = _COLOUR_CODE.sub(b"", content), _legacy_encoding(content, charset)
    encoding = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=[*_UNICODE, legacy],
        no_match_encoding=legacy,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise DocumentError("not a supported format: it is a binary file")
    text = content.decode(encoding, "replace")
    if not text.strip():
        raise DocumentError("the file is empty")
    return (
        unicodedata.normalize("NFC", text)
        .replace("\r\n", "\n")
        .replace("\r", "\n")
        .replace("\0", "")
        .lstrip("\ufeff")
    )


def _legacy_encoding(content: bytes, charset: str | None) -> str:
    """The declared one, as browsers understand its name, or else the one in which Windows saves."""
    in_page = _DECLARED.search(content[:_SAMPLE])
    declared = webencodings.lookup(charset or (in_page[1].decode() if in_page else ""))
    if declared is None or declared.name.startswith(("utf", "replacement", "x-user")):
        return "cp1252"
    return str(declared.codec_info.name)


def _archived_page(archive: bytes) -> str:
    """The page inside an MHTML file, with its address as browsers note it in a saved page."""
    for part in email.message_from_bytes(archive).walk():
        page = part.get_payload(decode=True)
        if (
            part.get_content_type() == "text/html"
            and isinstance(page, bytes)
            and not _WEB_ARCHIVE.match(page)
        ):
            address = re.sub(r"[\s<>]", "", str(part.get("Content-Location", "")))
            return f"<!-- saved from url=(0000){address} -->{text_of(page, part.get_content_charset())}"
    raise DocumentError("the web archive holds no page")
