"""XLSX, DOCX and PPTX: which of them a file is, and why one cannot be used."""

import io
import warnings
import zipfile
from collections.abc import Callable

from ....facts.document import Document
from ....facts.errors import DocumentError
from ....facts.limits import Limits, over_limit

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_SAVE_AGAIN = "save it as XLSX, DOCX or PPTX"


def is_office(content: bytes) -> bool:
    return content.startswith((_ZIP, _COMPOUND_FILE))


def read_office(content: bytes, limits: Limits) -> Document:
    if content.startswith(_COMPOUND_FILE):
        if _ENCRYPTED_STREAM in content:
            raise DocumentError("the Office file is encrypted: save a copy without its password")
        raise DocumentError(f"it is an old binary Office file (XLS, DOC or PPT): {_SAVE_AGAIN}")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings(action="ignore"):
            # `zipfile` gives no more of a member than the size that is listed for it.
            if sum(member.file_size for member in archive.infolist()) > limits.max_bytes:
                raise over_limit(f"{limits.max_megabytes:g} MB after decompression", "max_megabytes")
            return _reader(archive)(content, limits)
    except (DocumentError, MemoryError):
        raise
    except Exception as error:  # On a broken file the three libraries raise errors of any type.
        raise DocumentError(f"the Office file is damaged or cut off: open it and {_SAVE_AGAIN}") from error


def _reader(archive: zipfile.ZipFile) -> Callable[[bytes, Limits], Document]:
    names = archive.namelist()
    if "[Content_Types].xml" not in names:
        if "content.xml" in names:
            raise DocumentError(f"it is an OpenDocument file: {_SAVE_AGAIN}")
        raise DocumentError("not a supported format: it is a ZIP archive; unpack it first")
    if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
        raise DocumentError(f"it is a Strict Open XML file: {_SAVE_AGAIN} of the ordinary kind")
    kinds = archive.read("[Content_Types].xml")
    if b"wordprocessingml.document.main" in kinds:
        from .word import read_docx

        return read_docx
    if b"presentationml.presentation.main" in kinds:
        from .slides import read_pptx

        return read_pptx
    if b"spreadsheetml.sheet.main" in kinds or b"sheet.macroEnabled.main" in kinds:
        from .workbook import read_xlsx

        return read_xlsx
    raise DocumentError(f"it is an Office file of a kind that is not read: {_SAVE_AGAIN}")
