"""The claim cache: a file for each document that has been read. A damaged file counts as missing."""

import shutil
import uuid
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from ..facts.base import Model, digest
from ..facts.errors import WorkspaceError
from ..facts.extraction import Contents, DocumentInfo, Extraction
from .files import replace_file

MISSING_SNAPSHOT = "its snapshot is missing or damaged"
_INCIDENTAL = {"id", "claim", "evidence", "confidence", "reason", "reader", "row_label", "label"}


def _content(value: object) -> object:
    """A dumped model without where it stands and how it is worded."""
    if isinstance(value, dict):
        return {key: _content(inner) for key, inner in value.items() if key not in _INCIDENTAL}
    return [_content(inner) for inner in value] if isinstance(value, list) else value


def _digests(models: Iterable[Model]) -> list[str]:
    return sorted({digest(_content(model.model_dump(mode="json"))) for model in models})


class Product(Model):
    name: str
    kin: frozenset[str] = Field(description="Its id, and those of what it is a form or an early name of.")
    figures: int


class Summary(Model):
    """Enough of an extraction to place it among its source's versions, and far cheaper to load."""

    document: DocumentInfo
    claims: int
    topics: frozenset[tuple[str, str]]
    products: dict[str, Product]
    reads: str = Field(description="The same for documents with the same claims, wherever those stand.")
    says: str = Field(description="The same if there is also nothing unread in which they could differ.")
    shows: str = Field(description="The same if their other figures are too, so that either can be dropped.")
    contents: Contents
    open_parts: int = 0

    @classmethod
    def of(cls, extraction: Extraction) -> "Summary":
        info = extraction.document
        # What could not be read may differ in any way. A web page without text is only a shell for scripts.
        unread = (
            info.id if info.unread_pages or (info.error and "--browser" not in info.error) else info.error
        )
        stated = _digests([*extraction.claims, *extraction.comparisons, *extraction.arithmetic])
        says = digest(stated, unread, *(slot.key for part in extraction.open_parts for slot in part.slots))
        unsure = _digests(claim for claim in extraction.claims if not claim.is_sure)
        unplaced = sorted({figure.text for figure in extraction.unplaced})
        return cls(
            document=info,
            claims=len(extraction.claims),
            topics=extraction.topics,
            products=_products(extraction),
            reads=digest(stated, bool(info.error)),
            says=says,
            shows=digest(says, unsure, unplaced, info.publisher),
            contents=Contents.of(extraction),
            open_parts=len(extraction.open_parts),
        )

    @property
    def figures(self) -> int:
        return sum(product.figures for product in self.products.values())

    @property
    def main_product(self) -> str:
        return max(self.products.values(), key=lambda product: product.figures).name

    def figures_kept_in(self, other: "Summary") -> int:
        """For how many of its figures the other has one about the same product, or a form of it."""
        stated: Counter[str] = Counter()
        for key, product in other.products.items():
            stated.update(dict.fromkeys(product.kin, product.figures))
            stated[f"={key}"] = product.figures
        return sum(
            min(product.figures, stated[key] + sum(stated[f"={kin}"] for kin in product.kin - {key}))
            for key, product in self.products.items()
        )


def _products(extraction: Extraction) -> dict[str, Product]:
    figures = {(c.subject_id, c.metric, *sorted(c.qualifiers.items())) for c in extraction.claims}
    counts = Counter(str(figure[0]) for figure in figures)
    names = {claim.subject_id: claim.subject for claim in extraction.claims}
    links = {s.id: (s.variant_of, s.provisional_for, s.family) for s in extraction.subjects}
    return {
        key: Product(name=name, kin=frozenset(filter(None, (key, *links.get(key, ())))), figures=counts[key])
        for key, name in names.items()
    }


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

    def keep(self, reader: str, key: str, summary: Summary, extraction: Extraction) -> None:
        """On a full or read-only disk nothing is kept, and the document is read again when it is needed."""
        lines = f"{summary.model_dump_json()}\n{extraction.model_dump_json()}"
        with suppress(WorkspaceError):
            replace_file(self._folder / reader / key, lines.encode())

    def keep_only(self, reader: str, keys: Collection[str]) -> None:
        for folder in self._folder.glob("*/"):
            if folder.name != reader:
                shutil.rmtree(folder, ignore_errors=True)
        for file in (self._folder / reader).glob("[!.]*"):
            if file.name not in keys:
                with suppress(OSError):
                    file.unlink()

    def generation(self) -> list[str]:
        """Changes when the same logs and settings may give other claims than before."""
        return [self._note("generation"), self._note("losses")]

    def renew(self) -> None:
        self._set_note("generation", uuid.uuid4().hex)

    def note_losses(self, losses: str) -> None:
        """A hash of which snapshots are missing or damaged."""
        if self._note("losses") != losses:
            self._set_note("losses", losses)

    def _note(self, name: str) -> str:
        with suppress(OSError, ValueError):
            return (self._folder.parent / name).read_text()
        return ""

    def _set_note(self, name: str, text: str) -> None:
        with suppress(WorkspaceError):
            replace_file(self._folder.parent / name, text.encode())
