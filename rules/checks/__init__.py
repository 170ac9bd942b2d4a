"""Every check of one group's claims."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...facts.finding import Check
from ...facts.statement import Statement
from ..index.claims import Index
from ..index.entries import Entry
from .comparisons import check_statements
from .conflicts import find_conflicts
from .discrepancy import Discrepancy, Earlier
from .equations import Attempts, Trial, Witnesses, failure_discrepancies, try_rules
from .families import family_discrepancies
from .outliers import outlier_discrepancies
from .quotations import quoted_discrepancies
from .repeats import repeat_checks, repeat_notes
from .revisions import find_revisions
from .support import weigh_sides
from .units import unit_discrepancies


class Checked(NamedTuple):
    discrepancies: list[Discrepancy]
    checks: list[Check]
    trials: list[Trial]
    witnesses: Witnesses
    earlier: Earlier
    results: list[tuple[Entry, str]]
    """Each claim from which a stated result follows, with that result in words."""


def run_checks(index: Index, statements: Sequence[Statement], attempts: Attempts) -> Checked:
    """Revisions come first, since they tell the later checks which values are old."""
    revisions, in_versions = find_revisions(index)
    trials = try_rules(index, in_versions, attempts)
    witnesses = Witnesses(trials)
    paired = [*revisions, *quoted_discrepancies(index), *find_conflicts(index, trials)]
    earlier = _with_replacements(in_versions, paired)
    paired, mended = weigh_sides(paired, witnesses, index)
    failures = [trial for trial in trials if not trial.holds and trial not in mended]
    stated = check_statements(statements, index, earlier)
    found = [*paired, *family_discrepancies(index), *repeat_notes(index), *unit_discrepancies(index)]
    found += outlier_discrepancies(index)
    found += [*failure_discrepancies(failures, witnesses, index, earlier), *stated.discrepancies]
    trials = [*trials, *mended.values()]
    checks = [*(trial.check for trial in trials), *repeat_checks(index), *stated.checks]
    distinct = list({check.id: check for check in checks}.values())
    return Checked(found, distinct, trials, witnesses, earlier, stated.results)


def _with_replacements(in_versions: Earlier, found: Sequence[Discrepancy]) -> Earlier:
    """Also the values that a later document, or a quotation, shows to be old."""
    earlier = defaultdict(list, {entry: list(olds) for entry, olds in in_versions.items()})
    for each in found:
        if each.rule in ("later-document", "quoted-old") and each.is_sure:
            for entry in each.sides[0] if each.sides else each.cited[1:]:
                earlier[entry].append(each.cited[0])
    return dict(earlier)
