"""Runs a small document through the whole path, and keeps what concerns its stated comparisons."""

from functools import cache

from specproof.extractors import extract
from specproof.facts.extraction import Series
from specproof.facts.limits import Limits
from specproof.facts.vocabulary import load_vocabulary
from specproof.rules import analyse, load_rules
from specproof.rules.checks.comparisons import RULES

TITLE = "# Marlow Kite K9 and Kite K7\n\n"


@cache
def _loaded():
    vocabulary = load_vocabulary()
    return vocabulary, load_rules(vocabulary)


def extracted(text):
    page = text if text.startswith("#") else TITLE + text
    return extract(page.encode(), "page.md", _loaded()[0], Limits())


@cache
def analysed(*versions):
    return analyse([Series(name="page", versions=tuple(map(extracted, versions)))], *_loaded())


def checks(*versions):
    return [check for check in analysed(*versions).checks if check.rule in RULES]


def findings(*versions):
    return [finding for finding in analysed(*versions).findings if finding.rule in RULES]


def alarms(*versions):
    return [finding for finding in findings(*versions) if finding.is_alarm]


def table(*rows):
    lines = [f"| {row} |" for row in rows]
    return "\n".join([lines[0], "|---" * (rows[0].count("|") + 1) + "|", *lines[1:]]) + "\n\n"


SHEET = table(
    " | Kite K7 | Kite K9",
    "Memory capacity | 128 GB | 192 GB",
    "Memory bandwidth | 4.0 TB/s | 9.6 TB/s",
    "FP8 dense | 1,300 TFLOPS | 2,600 TFLOPS",
    "FP8 with sparsity | 2,600 TFLOPS | 5,200 TFLOPS",
    "TDP | 700 W | 840 W",
)
