"""A real model that is far too small must change no claim. docs/model.md says how to serve one."""

import os

import pytest
from commands import ROOT, specproof

URL = os.environ.get("SPECPROOF_TINY_MODEL_URL")


@pytest.mark.skipif(not URL, reason="SPECPROOF_TINY_MODEL_URL names no server")
def test_a_tiny_model_makes_nothing_worse():
    call = ("check", ROOT / "sources" / "samples", "--format", "json")
    alone, helped = specproof(*call), specproof(*call, "--model", "tiny", "--model-url", URL)
    assert helped.json["model"]["tokens"] > 0, helped.err
    assert helped.status == alone.status
    assert helped.json["claims"] == alone.json["claims"] != []
    assert helped.json["findings"] == alone.json["findings"]
