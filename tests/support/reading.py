"""Reads a small document and gives its claims as lines that a test can compare."""

from textwrap import dedent

from specproof.extractors import extract
from specproof.facts.limits import Limits
from specproof.facts.vocabulary import load_vocabulary

VOCABULARY = load_vocabulary()


def extraction(text, name="sheet.md", vocabulary=VOCABULARY):
    return extract(dedent(text).strip().encode() + b"\n", name, vocabulary, Limits())


def line(claim):
    words = [f"per {value}" if key == "per" else value for key, value in claim.qualifiers.items()]
    return f"{claim.subject}: {' '.join([claim.metric, *words])} = {claim.text}"


def claims(text, name="sheet.md"):
    return {line(claim) for claim in extraction(text, name).claims if not claim.metric.startswith("pcie")}


def reasons(text, name="sheet.md"):
    return {figure.text: figure.reason for figure in extraction(text, name).unplaced}


def sure(text):
    return {line(claim) for claim in extraction(text).claims if claim.is_sure}


def table(*rows, title="Kite K2"):
    lines = [rows[0], "|".join("-" * (rows[0].count("|") + 1)), *rows[1:]]
    return f"# {title}\n\n" + "".join(f"| {each} |\n" for each in lines)
