"""Bytes to a document, and a document to claims. Pure: the same input gives the same output."""

import hashlib
from functools import cache
from pathlib import Path

from ..facts.document import Document
from ..facts.extraction import Extraction
from ..facts.limits import Limits
from ..facts.vocabulary import Vocabulary
from . import pipeline
from .labels import labelled
from .provenance import attributed
from .readers import read, scans

__all__ = ["extract", "extract_from", "extractor_version"]


def extract(
    content: bytes, location: str, vocabulary: Vocabulary, limits: Limits, charset: str | None = None
) -> Extraction:
    """The claims of a document. Raises `DocumentError` if it cannot be read."""
    document = read(content, location, limits, charset)
    extraction = extract_from(document, hashlib.sha256(content).hexdigest(), location, vocabulary)
    return extraction.model_copy(
        update={"document": extraction.document.model_copy(update={"charset": charset})}
    )


def extract_from(document: Document, sha256: str, location: str, vocabulary: Vocabulary) -> Extraction:
    """The claims of a document that has been read, with the publisher and the date that it shows."""
    extraction = labelled(pipeline.extract_from(document, sha256, location, vocabulary), document)
    return attributed(extraction, document, vocabulary)


@cache
def extractor_version() -> str:
    """A hash of the code that reads documents, so that no change to it can leave a cache stale."""
    folder = Path(__file__).parent
    digest = hashlib.sha256(b"ocr" if scans.is_available() else b"")
    for path in sorted([*folder.rglob("*.py"), *folder.with_name("facts").glob("*.py")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
