"""The whole path on real documents."""

import os
import shlex
import subprocess
import sys

import pytest
from commands import CORPUS, needs_corpus, specproof

pytestmark = needs_corpus


def cited(item):
    return {f"{figure['value']} {figure['unit']}".strip() for figure in item["figures"]}


def alarms(result):
    return [cited(finding) for finding in result["findings"] if finding["severity"] != "info"]


def test_the_articles_disagree_on_bandwidth_and_cpus_and_confirm_the_racks_memory():
    outcome = specproof("check", CORPUS / "articles", "--format", "json")
    assert outcome.status == 1
    assert any({"19.6 TB/s", "23.3 TB/s"} <= figures for figures in alarms(outcome.json))
    assert any({"36", "18"} <= figures for figures in alarms(outcome.json))
    held = [cited(check) for check in outcome.json["checks"] if check["outcome"] == "holds"]
    assert {"31.1 TB", "72", "432 GB"} in held


@pytest.mark.parametrize("name", ["gb200-nvl72-tf32-unit", "vera-rubin-bandwidth-cut", "trainium2-flops"])
def test_a_real_error_is_found_without_a_false_alarm(name):
    case = CORPUS / "cases" / "real" / name
    command = [sys.executable, CORPUS.parent / "score.py", "findings", "-v", case]
    environment = {**os.environ, "SPECPROOF": shlex.join([sys.executable, "-m", "specproof"])}
    floors = ["--min", "precision=1", "--min", "recall=1"]
    done = subprocess.run([*command, *floors], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_articles_sums_are_checked():
    checks = specproof("check", CORPUS / "articles", "--format", "json").json["checks"]
    held = [cited(check) for check in checks if check["outcome"] == "holds"]
    for figures in ({"1075.2", "153.6", "7"}, {"128", "32 GT/s", "16", "2", "8"}, {"7.4 x", "450 GB/s"}):
        assert any(figures <= each for each in held), figures


def test_the_overviews_dense_figures_for_a_family_are_twice_the_vendors():
    documents = ("articles/mi400-overview.txt", "pdf/amd-mi355x-datasheet-2025-10.pdf")
    findings = specproof("check", *(CORPUS / each for each in documents), "--format", "json").json["findings"]
    twice = [each for each in findings if each["subject"] == "MI350" and "twice" in each["summary"]]
    assert [each["severity"] for each in twice] == ["warning"]
