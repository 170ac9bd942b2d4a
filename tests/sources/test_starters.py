from urllib.parse import urlsplit

from commands import specproof

from specproof.store import Store


def test_init_adds_only_the_vendors_asked_for_and_only_once(tmp_path):
    assert specproof("init", "-w", tmp_path).status == 0
    assert Store.open(tmp_path).settings().sources == ()
    for vendors in ("amd", "AMD, nvidia"):
        assert specproof("init", "--vendors", vendors, "-w", tmp_path).status == 0
    sources = Store.open(tmp_path).settings().sources
    assert {source.publisher for source in sources} == {"AMD", "NVIDIA"}
    assert {source.kind for source in sources} == {"auto", "feed"}
    assert {urlsplit(source.origin).scheme for source in sources} == {"https"}
    assert len({source.location for source in sources}) == len(sources)


def test_an_unknown_vendor_lists_the_known_ones_and_makes_nothing(tmp_path):
    outcome = specproof("init", "--vendors", "amd,zentra", "-w", tmp_path / "new")
    assert outcome.status == 2
    assert "'zentra'; choose from amd, aws, google, intel, nvidia" in outcome.err
    assert not (tmp_path / "new").exists()
