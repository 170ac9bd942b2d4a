"""Loading rule files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from ...facts.base import digest
from ...facts.errors import ConfigError
from ...facts.vocabulary import Vocabulary, config_error, read_toml
from .compiling import compiled
from .formulas import Formula, Pattern
from .schema import Bases, RuleFile

BUILT_IN = Path(__file__).parents[1] / "data"
BUILT_IN_FILES = ("bases", "totals", "links", "memory", "compute", "bounds", "habits")
"""In the order in which their rules are tried."""


@dataclass(frozen=True)
class Rulebook:
    formulas: tuple[Formula, ...]
    bases: Bases
    weights: Mapping[str, int]
    fingerprint: str
    _applicable: dict[object, list[tuple[Formula, Pattern]]] = field(default_factory=dict, compare=False)

    def rules_for(
        self, metric: str, basis: tuple[tuple[str, str], ...], is_system: bool, stance: str | None
    ) -> list[tuple[Formula, Pattern]]:
        """The rules that could test such a figure, if their inputs were stated."""
        key = (metric, basis, is_system, stance)
        if key not in self._applicable:
            self._applicable[key] = [
                (formula, pattern)
                for formula in self.formulas
                if formula.rule.subjects in ("any", "system" if is_system else "chip")
                for pattern in formula.patterns
                if pattern[formula.test].stance == stance and formula.can_test(pattern, metric, dict(basis))
            ]
        return self._applicable[key]


def load_rules(vocabulary: Vocabulary, extension: Path | None = None) -> Rulebook:
    """The built-in rules, with a user's file on top. Raises ConfigError with the place and the cause."""
    formulas: dict[str, Formula] = {}
    bases, weights = Bases(), dict[str, int]()
    built_in = [BUILT_IN / f"{name}.toml" for name in BUILT_IN_FILES]
    files = {}
    for path in [*built_in, *([extension] if extension else [])]:
        with _in(path):
            files[path] = file = RuleFile.model_validate(read_toml(path))
            formulas |= {name: compiled(name, rule, vocabulary) for name, rule in file.rules.items()}
        bases, weights = _joined(bases, file.bases), weights | file.weights
    for path, file in files.items():
        with _in(path):
            _check_references(file, formulas)
    disabled = {name for file in files.values() for name in file.disable}
    return Rulebook(
        tuple(formula for formula in formulas.values() if formula.id not in disabled),
        bases,
        weights,
        digest([file.model_dump(mode="json") for file in files.values()]),
    )


@contextmanager
def _in(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise config_error(path, error) from None
    except ValueError as error:
        raise ConfigError(f"{path}: {error}") from None


def _joined(old: Bases, new: Bases) -> Bases:
    return Bases(
        factors=old.factors | new.factors,
        parents=old.parents | new.parents,
        two_engines=old.two_engines | new.two_engines,
        never_sparse=old.never_sparse + new.never_sparse,
        several=old.several + new.several,
        main=old.main + new.main,
        ownerless=old.ownerless + new.ownerless,
    )


def _check_references(file: RuleFile, formulas: Mapping[str, Formula]) -> None:
    places = {"disable": file.disable}
    for name, rule in file.rules.items():
        places |= {f"rules.{name}.after": rule.after, f"rules.{name}.unless": rule.unless}
    for place, others in places.items():
        if unknown := [other for other in others if other not in formulas]:
            raise ValueError(f"{place}: there is no rule {unknown[0]!r}")
    for name, factors in file.bases.factors.items():
        if not factors or min(factors.values()) < 1:
            raise ValueError(f"bases.factors.{name}: needs factors of 1 or more")
