"""Units, metrics, qualifier words and product names: TOML data, validated on load."""

import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from .base import Model, digest
from .errors import ConfigError, UsageError
from .quantity import Digits, Quantity, decimal_text, rational

BUILT_IN = Path(__file__).with_name("words")
DECIMAL_PREFIXES = "KMGTPEZ"


class Unit(Model):
    """A base unit. With `prefixes`, it also stands for each prefixed form: `B` for `GB` and `GiB`."""

    dimension: str
    scale: Digits = "1"
    prefixes: Literal["none", "decimal", "decimal and binary"] = "none"
    spellings: tuple[str, ...] = ()
    """Follow a prefix letter, and keep their case: `b/s`, `bps`."""
    words: tuple[str, ...] = ()
    """Follow a prefix letter or word, in any case: `flops` in `teraFLOPS`."""


class Metric(Model):
    title: str
    dimensions: tuple[str, ...]
    words: tuple[str, ...] = ()
    weak_words: tuple[str, ...] = ()
    """Name the metric only where no stronger word stands beside them: "memory" in "cache memory"."""
    qualifiers: tuple[str, ...] = ()
    of: tuple[str, ...] = ()
    """The values of the qualifier `of` that this metric can take."""
    default: bool = False
    """This metric is meant where a figure of its dimension has nothing but plain words around it."""
    at_least: Digits | None = None
    """In base units. In running text, a smaller figure is seldom this metric."""
    chip_at_most: Digits | None = None
    """In base units. In running text, a larger figure is a system's even where only its chip is named."""
    exact: bool = False
    additive: bool = False
    """A system's figure is the sum of its accelerators' figures."""


class Product(Model):
    aliases: tuple[str, ...] = ()
    kind: Literal["chip", "system", "family"] = "chip"
    vendor: str | None = None
    family: str | None = None
    variant_of: str | None = None
    variants: tuple[str, ...] = ()
    """The memory sizes and forms in which it is sold, which its bare name leaves open."""
    built_of: str | None = None
    provisional_for: str | None = None


class Vendor(Model):
    aliases: tuple[str, ...] = ()
    brands: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    """Its names on sites that host code and manuals, where they are not its own name."""


class Vocabulary(Model):
    units: dict[str, Unit] = Field(default_factory=dict)
    metrics: dict[str, Metric] = Field(default_factory=dict)
    qualifiers: dict[str, dict[str, tuple[str, ...]]] = Field(default_factory=dict)
    """Qualifier, then value, then the words that state it."""
    parts: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """What can be counted (`count` with `of`), or be the basis of a figure (`per`), and its nouns."""
    cues: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Words that steer reading: stance, bounds, what is no specification, what is no product."""
    comparisons: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Words that state how two figures relate. They play no part in reading the figures."""
    provenance: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Words and hosts that tell who published a document."""
    names: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Words by which the spellings of one product's or publisher's name differ."""
    forms: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Each form in which a chip is sold, and its other spellings."""
    vendors: dict[str, Vendor] = Field(default_factory=dict)
    products: dict[str, Product] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _references_resolve(self) -> Self:
        dimensions = {unit.dimension for unit in self.units.values()}
        for name, metric in self.metrics.items():
            if unknown := sorted(set(metric.dimensions) - dimensions):
                raise ValueError(f"metrics.{name}.dimensions: no unit has the dimension {unknown[0]!r}")
            if unknown := sorted(set(metric.qualifiers) - set(self.qualifiers)):
                raise ValueError(f"metrics.{name}.qualifiers: there is no qualifier {unknown[0]!r}")
        for name, product in self.products.items():
            for link in ("family", "variant_of", "built_of", "provisional_for"):
                if (other := getattr(product, link)) and other not in self.products:
                    raise ValueError(f"products.{name}.{link}: there is no product {other!r}")
        return self

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.model_dump(mode="json"))

    @cached_property
    def unit_table(self) -> dict[str, tuple[str, str]]:
        """Each unit as claims spell it, with its dimension and scale."""
        table = {}
        for base, unit in self.units.items():
            table[base] = (unit.dimension, unit.scale)
            for power, letter in enumerate(DECIMAL_PREFIXES if unit.prefixes != "none" else "", 1):
                name = ("k" if letter == "K" and base[0] not in "B" else letter) + base
                table[name] = (unit.dimension, decimal_text(rational(unit.scale) * 1000**power))
                if unit.prefixes == "decimal and binary":
                    scale = decimal_text(rational(unit.scale) * 1024**power)
                    table[f"{letter}i{base}"] = (unit.dimension, scale)
        return table

    def quantity(self, value: str, unit: str = "", **fields: Any) -> Quantity:
        """A quantity in a unit as claims spell it. Counts and bit widths are exact."""
        if unit not in self.unit_table:
            raise UsageError(f"there is no unit {unit!r}")
        dimension, scale = self.unit_table[unit]
        fields.setdefault("exact", unit in ("", "bit") and "." not in value)
        try:
            return Quantity(value=value, unit=unit, dimension=dimension, scale=scale, **fields)
        except ValidationError:
            raise UsageError(f"{value!r} is not a plain decimal number") from None

    def vendor_at(self, host: str) -> str | None:
        """The vendor that owns a host name."""
        for name, vendor in self.vendors.items():
            if any(f".{host.lower()}".endswith(f".{domain}") for domain in vendor.domains):
                return name
        return None


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file as people save it. Errors name the file and the place."""
    try:
        content = path.read_bytes()
        wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        return tomllib.loads(content.decode("utf-16" if wide else "utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: {error}") from None


def config_error(path: Path, error: ValidationError) -> ConfigError:
    """The first fault in a file's content, with its key."""
    first = error.errors()[0]
    cause = (
        "unknown key" if first["type"] == "extra_forbidden" else first["msg"].removeprefix("Value error, ")
    )
    place = ".".join(str(key) for key in first["loc"])
    return ConfigError(f"{path}: {place}: {cause}" if place else f"{path}: {cause}")


def _merged(base: Mapping[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge and lists grow, so that a user's file names only what it adds."""
    merged = dict(base)
    for key, value in extra.items():
        old = merged.get(key)
        if isinstance(old, dict) and isinstance(value, dict):
            merged[key] = _merged(old, value)
        elif isinstance(old, list) and isinstance(value, list):
            merged[key] = old + [item for item in value if item not in old]
        else:
            merged[key] = value
    return merged


@cache
def _built_in() -> dict[str, Any]:
    data: dict[str, Any] = {}
    for path in sorted(BUILT_IN.glob("*.toml")):
        data = _merged(data, read_toml(path))
    return data


def load_vocabulary(extension: Path | None = None) -> Vocabulary:
    """The built-in vocabulary, with a user's file on top."""
    data = _merged(_built_in(), read_toml(extension)) if extension else _built_in()
    try:
        return Vocabulary.model_validate(data)
    except ValidationError as error:
        raise config_error(extension or BUILT_IN, error) from None
