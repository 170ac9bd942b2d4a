"""The documents as the corrections so far have left them. Each correction is made upon those before it."""

from collections import defaultdict
from contextlib import suppress

from ...facts.claim import Claim, Seen, Subject, Unplaced
from ...facts.decision import Decision
from ...facts.names import Names, plain_id
from ..index.filing import Filing, Position
from .anchors import Finder, Lost
from .identities import find_spelling


class Amendments:
    def __init__(self, finder: Finder, names: Names) -> None:
        self.finder, self._names, self.read = finder, names, finder.filing
        self.changed: dict[str, dict[str, Claim]] = defaultdict(dict)
        """By document and id."""
        self.ignored: dict[str, dict[Position, Unplaced]] = defaultdict(dict)
        self.begun: dict[Position, dict[str, str]] = {}
        """What has been said of an unplaced figure that still lacks its product or its metric."""

    def claims(self, document: str) -> list[Claim]:
        return [
            *(
                {claim.id: claim for claim in self.read.sheet(document).claims} | self.changed[document]
            ).values()
        ]

    def as_read(self, document: str) -> list[Seen]:
        sheet = self.read.sheet(document)
        return [*sheet.claims, *sheet.read.unplaced]

    def product(self, decision: Decision) -> str | None:
        """The id of the one that it gives. A name that no document has makes a new product."""
        if (name := decision.given.get("subject")) is None:
            return None
        key = decision.matched.get("new_subject_id") or plain_id(name)
        if decision.matched.get("new_subject") != "yes" or key in self.read.spellings.by_id:
            with suppress(Lost):
                return self.read.spellings.products[find_spelling(key, name, (), self.finder, self._names)]
        return key

    def product_named(self, name: str, document: str) -> str:
        """By a name that the reader found in the document."""
        spellings = self.read.spellings
        keys = (spellings.product(document, plain_id(name)), self._names.parse(name).key)
        return next((key for key in keys if key in spellings.of_product), keys[0])

    def filing(self) -> Filing:
        ignored = {document: figures for document, figures in self.ignored.items() if figures}
        changed = {
            document: {
                id: c for id, c in claims.items() if c.evidence.position not in ignored.get(document, ())
            }
            for document, claims in self.changed.items()
            if claims
        }
        if not (changed or ignored):
            return self.read
        library, spellings = self.read.library, self.read.spellings
        for claim in (claim for claims in changed.values() for claim in claims.values()):
            if claim.subject_id not in spellings.of_product:
                subject = Subject(id=claim.subject_id, name=claim.subject)
                document = library.held[claim.evidence.document].document
                spellings = spellings.with_product(subject, self._names.parse(subject.name), document)
        return Filing(library, spellings, changed, ignored)


def vouched_for(claim: Claim, decision: Decision) -> Claim:
    reason = (
        f"{decision.who} {'corrected' if decision.given else 'checked'} how it was read: {decision.reason}"
    )
    return claim.model_copy(update={"corrected_by": decision.who, "confidence": 1.0, "reason": reason})
