"""Bytes to text, as editors, spreadsheets and browsers save them."""

import codecs
import re
import unicodedata

from ...facts.errors import DocumentError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SIGNATURES = {
    b"{\\rtf": "an RTF file; save it as PDF or HTML",
    b"\x1f\x8b": "a gzip archive; unpack it first",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF89a": "an image",
}
_DECLARED = re.compile(
    rb"<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)=[\"']?([\w-]{1,30})", re.IGNORECASE
)
_WEB_CHARSETS = re.compile(
    r"(?:windows-|cp)125\d|iso-8859-(?:[2-9]|1[356])|shift.jis|euc-..|gb\w+|big5|koi8-."
)
_WEB_ARCHIVE = re.compile(r"^content-type:\s{0,9}multipart/related", re.IGNORECASE | re.MULTILINE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096
_MOST_CONTROLS = 0.02


def decode(content: bytes) -> str:
    """The text of a file, with "\\n" for line ends. Refuses an empty or binary file."""
    for signature, kind in _SIGNATURES.items():
        if content.startswith(signature):
            raise DocumentError(f"not a supported format: it is {kind}")
    text = _to_text(content)
    if _WEB_ARCHIVE.search(text[:_SAMPLE]) and re.match(r"[\w-]{1,40}:", text):
        text = _archived_page(text)
    text = unicodedata.normalize("NFC", _COLOUR_CODE.sub("", text))
    if not text.strip():
        raise DocumentError("the file is empty")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(1, _MOST_CONTROLS * len(sample)):
        raise DocumentError("not a supported format: it is a binary file")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def _to_text(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return content.decode(encoding, "replace")
    # Without a byte-order mark, UTF-16 shows by the zero beside each Latin letter.
    even, odd = content[0:_SAMPLE:2], content[1:_SAMPLE:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 10:
            return content.decode(encoding, "replace")
    text = content.decode("utf-8", "replace")
    faults = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * faults:
        return text
    try:
        return content.decode(_declared_charset(content), "replace")
    except LookupError:
        return content.decode("cp1252", "replace")


def _declared_charset(content: bytes) -> str:
    declared = _DECLARED.search(content[:_SAMPLE])
    name = declared[1].decode().lower() if declared else ""
    return name if _WEB_CHARSETS.fullmatch(name) else "cp1252"


def _archived_page(archive: str) -> str:
    """The page inside an MHTML file, with its address as browsers note it in a saved page."""
    import email

    for part in email.message_from_bytes(archive.encode(errors="replace")).walk():
        page = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(page, bytes):
            address = re.sub(r"[\s<>]", "", str(part.get("Content-Location", "")))
            return f"<!-- saved from url=(0000){address} -->{_to_text(page)}"
    raise DocumentError("the web archive holds no page")
