"""A second look at the readings under each clash, now that the other figures are known.

A vendor's error is mostly a near miss or a slip of the unit. A misreading lands anywhere, and most often on a
figure that is right for something else. So the shape of a clash tells how far its readings can be trusted.
"""

from ....facts.claim import SURE, Claim
from ...index.claims import Index
from .. import Checked
from .backing import backed
from .doubts import doubted
from .gaps import NEAR

__all__ = ["NEAR", "second_look"]

DOUBTED = 0.6


def second_look(checked: Checked, index: Index) -> dict[str, Claim]:
    """By id, the claims that have become sure or unsure, each with the reason."""
    return {
        entry.claim.id: entry.claim.model_copy(update={"confidence": confidence, "reason": reason})
        for confidence, reasons in ((SURE, backed(checked, index)), (DOUBTED, doubted(checked, index)))
        for entry, reason in reasons
        if entry.claim.id not in index.accepted and not entry.claim.corrected_by
    }
