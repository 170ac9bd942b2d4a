"""Bytes to a document, and a document to claims. Pure: the same input gives the same output."""

import hashlib
from functools import cache
from pathlib import Path

from ..facts.extraction import Extraction
from ..facts.limits import Limits
from ..facts.opinions import Hearing
from ..facts.vocabulary import Vocabulary
from .readers import read, scans

__all__ = ["extract", "extractor_version"]


def extract(
    content: bytes,
    location: str,
    vocabulary: Vocabulary,
    limits: Limits,
    charset: str | None = None,
    hearing: Hearing | None = None,
) -> Extraction:
    """The claims of a document. Raises `DocumentError` if it cannot be read."""
    from .pipeline import extract_from  # Only a parsing process needs it, and it is slow to load.

    document = read(content, location, limits, charset)
    extraction = extract_from(document, hashlib.sha256(content).hexdigest(), location, vocabulary, hearing)
    return extraction.model_copy(
        update={"document": extraction.document.model_copy(update={"charset": charset})}
    )


@cache
def extractor_version() -> str:
    """A hash of the code that reads documents, so that no change to it can leave a cache stale."""
    folder = Path(__file__).parent
    digest = hashlib.sha256(b"ocr" if scans.is_available() else b"")
    code = [*folder.rglob("*.py"), *folder.glob("scoring/*.*"), *folder.with_name("facts").glob("*.py")]
    for path in sorted(set(code)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
