import pytest
from claim_sheets import VOCABULARY

from specproof.rules.rulebook.agreement import agree
from specproof.rules.rulebook.typed import written


@pytest.mark.parametrize(
    ("one", "other", "outcome"),
    [
        ("40.3 PFLOPS", "40.265 PFLOPS", "holds"),
        ("1.58 PB/s", "1,580 TB/s", "holds"),
        ("614.4 Gb/s", "76.8 GB/s", "holds"),
        ("24 GB", "22888 MiB", "holds"),
        ("153 GB/s", "153.6 GB/s", "holds_loosely"),
        ("192 GB", "192 GiB", "holds_loosely"),
        ("13.5 TB", "13824 GB", "holds_loosely"),
        ("3.5 TB/s", "3.6 TB/s", "fails"),
        ("3 TB/s", "3.6 TB/s", "fails"),
        ("160 GB/s", "153.6 GB/s", "fails"),
        ("10 PFLOPS", "5.0 PFLOPS", "fails"),
        ("1.4 TB", "1536 GB", "fails"),
        ("1.35 TB/s", "1382 GB/s", "fails"),
        ("140", "141", "fails"),
        ("8 GB", "8 GB/s", "fails"),
    ],
)
def test_agreement_is_symmetric_and_its_excuses_are_narrow(one, other, outcome):
    left, right = written(one, VOCABULARY), written(other, VOCABULARY)
    assert agree(left, right).outcome == agree(right, left).outcome == outcome
