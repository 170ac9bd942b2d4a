"""The demo's workspace. The newest sample of a source is a watched file; older ones are filed copies."""

from pathlib import Path

from ...facts.address import Address
from ...facts.errors import UsageError
from ...facts.settings import Source
from ...facts.vocabulary import read_toml
from ...store import Store
from ...store.files import replace_file
from .add import file_copy

SAMPLES = Path(__file__).parents[2] / "sources" / "samples"


def demo_store(folder: Path) -> Store:
    """Made once. A second demo finds it as the user left it, decisions included."""
    samples = read_toml(SAMPLES / "samples.toml")["samples"]
    newest = {sample["source"]: sample for sample in samples}
    store = Store.create(folder)
    watched = {source.id for source in store.settings().sources}
    if watched and watched.isdisjoint(newest):
        raise UsageError(
            f"{folder}: this workspace is in use, and the demo's samples would mix with its facts"
        )
    store.add_sources(
        [_watched_file(store, sample) for name, sample in newest.items() if name not in watched]
    )
    filed = {fetch.copy_of for fetch in store.fetches.read()}
    for sample in samples:
        if sample is not newest[sample["source"]] and sample["file"] not in filed:
            file_copy(store, SAMPLES / sample["file"], sample["source"], str(sample["date"]))
    return store


def _watched_file(store: Store, sample: dict[str, str]) -> Source:
    location = f"samples/{sample['source']}{Path(sample['file']).suffix}"
    replace_file(store.root / location, (SAMPLES / sample["file"]).read_bytes())
    return Source(
        id=sample["source"], location=Address(location), publisher=sample["publisher"], date=sample["date"]
    )
