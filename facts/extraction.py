"""Everything read from one document, and that document's place among others."""

from typing import Literal

from pydantic import Field

from .base import Model
from .claim import Claim, Subject, Unplaced
from .document import Format
from .statement import Arithmetic, Comparison

Trust = Literal["full", "less", "none"]


class DocumentInfo(Model):
    id: str = Field(description="The first twelve digits of `sha256`, or a hash of the location without it.")
    location: str
    sha256: str | None = None
    error: str | None = None
    format: Format | None = None
    title: str | None = None
    publisher: str | None = None
    date: str | None = Field(None, description="Printed or configured: YYYY, YYYY-MM or YYYY-MM-DD.")
    trust: Trust = Field("full", description="How far its source's figures count.")
    pages: int | None = None
    unread_pages: tuple[int, ...] = ()


class Extraction(Model):
    """Depends on the bytes, the extractor and the vocabulary alone, `document.location` aside."""

    document: DocumentInfo
    subjects: tuple[Subject, ...] = ()
    claims: tuple[Claim, ...] = ()
    unplaced: tuple[Unplaced, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    arithmetic: tuple[Arithmetic, ...] = ()


class Series(Model):
    """The successive versions of one source, oldest first. A lone document is a series of one."""

    name: str
    versions: tuple[Extraction, ...]
