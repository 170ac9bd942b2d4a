"""What a later reader might make of the same documents."""

from specproof.facts.base import digest
from specproof.facts.extraction import Series
from specproof.facts.names import plain_id

LINKS = ("family", "variant_of", "built_of", "provisional_for")


def reread(series, rename=str, confidence=None):
    """With other names, claim ids, block numbers and quotes."""
    return [
        Series(name=each.name, versions=tuple(_reread(v, rename, confidence) for v in each.versions))
        for each in series
    ]


def _reread(extraction, rename, confidence):
    names = {subject.id: rename(subject.name) for subject in extraction.subjects}

    def id_of(key):
        return key and plain_id(names.get(key) or rename(key.upper()))

    def moved(figure):
        at = figure.evidence
        quote = at.quote.replace(" | ", ": ").replace("Memory", "Specification, memory")
        return {"evidence": at.model_copy(update={"block": at.block + 3, "quote": quote, "highlight": None})}

    def cited(figure):
        return figure.model_copy(update=moved(figure) | {"claim": figure.claim and digest(figure.claim)})

    def side(operands):
        return tuple(each.model_copy(update={"figure": cited(each.figure)}) for each in operands)

    def claim_of(claim):
        reading = {
            "id": digest(claim.id),
            "subject": rename(claim.subject),
            "subject_id": id_of(claim.subject_id),
        }
        return claim.model_copy(
            update=reading | moved(claim) | {"confidence": confidence or claim.confidence}
        )

    def subject_of(subject):
        links = {link: id_of(getattr(subject, link)) for link in LINKS}
        return subject.model_copy(update={"id": id_of(subject.id), "name": names[subject.id], **links})

    comparisons = (
        each.model_copy(update={"left": side(each.left), "right": side(each.right)})
        for each in extraction.comparisons
    )
    return extraction.model_copy(
        update={
            "subjects": tuple(map(subject_of, extraction.subjects)),
            "claims": tuple(map(claim_of, extraction.claims)),
            "comparisons": tuple(comparisons),
        }
    )
