"""Terminal views of what only `rules` defines, which `reports` may not import."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from ..facts.finding import Check
from ..reports.terminal import figure_view, finding_view, labelled, line, section, table
from ..reports.wording import Places, basis, counted, joined, sureness
from ..rules import Explanation, RuleInfo

FACT_COLUMNS = ("Id", "Product", "Metric", "Basis", "Value", "Status", "Confidence")


def _check_view(check: Check) -> RenderableType:
    return Group(
        line(f"{check.outcome.replace('_', ' ')}  {check.rule}  {check.summary}", "bold", indent=2),
        *(line(step, indent=4) for step in check.working),
        *(labelled("Assumes", assumption, indent=4) for assumption in check.assumptions),
    )


def explanation_view(explanation: Explanation) -> RenderableType:
    places = Places(explanation.documents)
    claims = [
        claim.figure(
            joined(
                f"{claim.subject} {claim.metric} {basis(claim.qualifiers)}".strip(),
                claim.stance,
                claim.reason,
                f"claim {claim.id}",
            )
        )
        for claim in explanation.claims
    ]
    facts = [
        (f.id, f.subject, f.metric, basis(f.qualifiers), f.text, f.status, sureness(f.confidence))
        for f in explanation.facts
    ]
    # A finding's own heading, reasons and claims have said all that its view would.
    findings = () if explanation.kind == "finding" else explanation.findings
    sections: dict[str, Sequence[RenderableType]] = {
        "Why": _lines(explanation.reasons),
        "Claims": [figure_view(figure, places) for figure in claims],
        "Intervals": _lines([each for each in explanation.intervals if each not in explanation.reasons]),
        "Why these agree": _lines(explanation.agreements),
        "Checks": [_check_view(check) for check in explanation.checks],
        "Checks that lacked an input": _lines(explanation.missing),
        "Assumptions": _lines(explanation.assumptions),
        "Findings": [finding_view(finding, places) for finding in findings],
        "Facts": [table(FACT_COLUMNS, facts)] if facts else [],
    }
    return Group(
        line(explanation.title, "bold"),
        line(f"{explanation.kind} {explanation.id}: {explanation.status}"),
        Text(),
        *(section(title, *parts) for title, parts in sections.items() if parts),
    )


def _lines(sentences: Sequence[str]) -> list[RenderableType]:
    return [line(sentence, indent=2) for sentence in sentences]


def rules_view(rules: Sequence[RuleInfo]) -> RenderableType:
    views = [
        Group(
            line(f"{rule.id} ({rule.kind}): {rule.title}", "bold"),
            line(rule.equation, indent=2),
            *(labelled(name, meaning, indent=4) for name, meaning in rule.variables.items()),
            Text(),
        )
        for rule in rules
    ]
    return Group(*views, line(f"{counted(len(rules), 'rule')}."))
