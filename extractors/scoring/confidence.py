"""How sure a reading is, and why."""

from ...facts.claim import SURE
from .choices import Choice
from .weights import Weights, expected, logistic, logit, total

LEAST = 0.55
"""Below this confidence a figure is left unplaced."""
MARGIN = "its product's margin"
"""The one sign with a size: the log odds of the chosen product among the candidates."""
WIDEST_MARGIN = 5.0
CLEAR = 0.6
"""Below this share among the candidates, confidence falls in proportion, whatever else speaks for it."""
CLEAR_LEAD = 0.6
"""The same for how far it is ahead of the next product, as a part of its own share."""
UNSURE = 0.8
"""The most that a figure gets whose very digits are in doubt, or whose metric is only the usual one."""
_PRESUMED = ("called a bandwidth", "called a bandwidth, with no link near", "a rate with no link near")


def margin(choice: Choice) -> float:
    return logit(choice.share, WIDEST_MARGIN)


def confidence_of(choice: Choice, weights: Weights) -> tuple[float, str]:
    """The probability that the reading is right, and the sign that weighs most in that."""
    lean = weights.claim[MARGIN] * margin(choice)
    unrivalled = min(1.0, choice.share / CLEAR, (1 - choice.rival / choice.share) / CLEAR_LEAD)
    confidence = round(logistic(total(choice.signs, weights.claim) + lean) * max(0.0, unrivalled), 2)
    figure = choice.meaning.context.figure
    doubt = "read from a picture" if figure.passage.content.scanned else figure.number.unsure
    if choice.meaning.sign in _PRESUMED and confidence >= SURE:
        doubt = doubt or weights.reasons[choice.meaning.sign]
    if doubt and confidence >= LEAST:
        return min(confidence, UNSURE), doubt
    named = sorted(
        (weights.claim.get(sign, 0.0), weights.reasons[sign])
        for sign in choice.signs
        if sign in weights.reasons and weights.claim[sign] * expected().claim[sign] > 0
    )
    if confidence >= SURE:
        return confidence, named[-1][1] if named and named[-1][0] > 0 else "nothing speaks against it"
    shortfall = lean - weights.claim[MARGIN] * WIDEST_MARGIN / 2
    is_rivalled = any(each.product not in choice.products for each in choice.candidates)
    named.append(
        (shortfall, "several products could be meant" if is_rivalled else "its product is only implied")
    )
    weight, reason = min(named)
    return confidence, reason if weight < 0 else "little shows that it is a specification"
