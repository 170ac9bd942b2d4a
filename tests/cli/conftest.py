import pytest
from commands import kite, specproof, wren

from specproof.flows.run import run_once
from specproof.store import Store


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """Each test has a folder of its own, and no workspace but those that it names."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SPECPROOF_WORKSPACE", raising=False)


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """One chip whose bandwidth was revised in August, and one that states only a sparse BF16 figure."""
    folder = tmp_path_factory.mktemp("chips")
    root = folder / "workspace"
    copies = [
        (kite(folder / "june.md", "4.0 TB/s"), "kite", "2025-06-10", "Kestrel"),
        (kite(folder / "august.md"), "kite", "2025-08-01", "Kestrel"),
        (wren(folder / "wren.md"), "wren", "2025-07-01", "Wrenware"),
    ]
    assert specproof("init", "-w", root).status == 0
    for path, source, date, publisher in copies:
        added = specproof(
            "add", path, "--source", source, "--date", date, "--publisher", publisher, "-w", root
        )
        assert added.status == 0, added.err
    run_once(Store.open(root))
    return root
