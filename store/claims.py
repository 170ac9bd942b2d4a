"""The claim cache: a file for each document that has been read. A damaged file counts as missing."""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from ..facts.base import Model, digest
from ..facts.errors import WorkspaceError
from ..facts.extraction import Contents, DocumentInfo, Extraction
from .files import replace_file

PLACE_AND_DOUBT = {"id", "evidence", "confidence", "reason"}


class Summary(Model):
    """Enough of an extraction to place it among its source's versions, and far cheaper to load."""

    document: DocumentInfo
    claims: int
    topics: frozenset[tuple[str, str]]
    says: str = Field(description="The same for documents with the same claims, wherever those stand.")
    contents: Contents

    @classmethod
    def of(cls, extraction: Extraction) -> "Summary":
        says = sorted(claim.model_dump_json(exclude=PLACE_AND_DOUBT) for claim in extraction.claims)
        return cls(
            document=extraction.document,
            claims=len(extraction.claims),
            topics=extraction.topics,
            says=digest(says),
            contents=Contents.of(extraction),
        )


class ClaimFiles:
    """Each file has two lines, the summary and the extraction. `reader` names what read it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def summary(self, reader: str, key: str) -> Summary | None:
        with suppress(OSError, ValueError), (self._folder / reader / key).open("rb") as file:
            return Summary.model_validate_json(file.readline())
        return None

    def extraction(self, reader: str, key: str) -> Extraction | None:
        with suppress(OSError, ValueError):
            return Extraction.model_validate_json(
                (self._folder / reader / key).read_bytes().partition(b"\n")[2]
            )
        return None

    def keep(self, reader: str, key: str, extraction: Extraction) -> None:
        """On a full or read-only disk nothing is kept, and the document is read again when it is needed."""
        lines = f"{Summary.of(extraction).model_dump_json()}\n{extraction.model_dump_json()}"
        with suppress(WorkspaceError):
            replace_file(self._folder / reader / key, lines.encode())

    def keep_only(self, reader: str) -> None:
        for folder in self._folder.glob("*/"):
            if folder.name != reader:
                shutil.rmtree(folder, ignore_errors=True)

    def generation(self) -> str:
        """Changes when the same logs and settings may give other claims than before."""
        with suppress(OSError, ValueError):
            return (self._folder / "generation").read_text()
        return ""

    def renew(self) -> None:
        replace_file(self._folder / "generation", uuid.uuid4().hex.encode())
