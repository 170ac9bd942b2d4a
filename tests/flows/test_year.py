import importlib

from commands import ROOT


def test_a_short_and_eventful_year_has_no_fault(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    year = importlib.import_module("year")
    tally = year.simulate(seed=3, days=55, folder=tmp_path, pace=3)
    assert {fault: tally[fault] for fault in year.FAULTS if tally[fault]} == {}
    assert all(
        tally[event]
        for event in ("true changes", "outages", "kills", "clock jumps", "decisions", "quiet days")
    )
