import re

import pytest

from specproof.facts.decision import Decision
from specproof.facts.errors import ConfigError, UsageError, WorkspaceError
from specproof.facts.settings import Source
from specproof.store import Store


@pytest.fixture
def store(tmp_path):
    return Store.create(tmp_path / "workspace")


def decision(name):
    return Decision(
        id=name, action="dismiss", target="f", who="ana", when="2026-01-01T00:00:00Z", reason="é\n"
    )


def test_a_log_cut_at_any_byte_keeps_its_whole_lines_and_takes_more(store):
    store.decisions.append([decision("a"), decision("b")])
    whole = store.decisions.path.read_bytes()
    for length in range(len(whole) + 1):
        store.decisions.path.write_bytes(whole[:length])
        kept = ["a", "b"][: whole[: length + 1].count(b"\n")]
        assert [d.id for d in store.decisions.read()] == kept
        store.decisions.append([decision("c")])
        assert [d.id for d in store.decisions.read()] == [*kept, "c"]


def test_a_damaged_line_in_the_middle_is_named_and_not_skipped(store):
    store.decisions.append([decision("a")])
    line = store.decisions.path.read_bytes()
    store.decisions.path.write_bytes(line + b"<<<<<<< HEAD\n" + line)
    with pytest.raises(WorkspaceError, match=r"decisions\.jsonl, line 2"):
        store.decisions.read()


def test_a_log_survives_an_editor_and_fields_from_a_later_release(store):
    store.decisions.append([decision("a")])
    line = (
        store.decisions.path.read_bytes().replace(b'"id"', b'"later": 1, "id"').replace(b"}\n", b"}\r\n\r\n")
    )
    store.decisions.path.write_bytes(b"\xef\xbb\xbf" + line)
    assert store.decisions.read() == [decision("a")]


def test_a_newer_format_is_refused(store):
    store.fetches.path.write_text('{"format": 3}\n')
    with pytest.raises(WorkspaceError, match=r"line 1: written in workspace format 3.*upgrade"):
        store.fetches.read()
    (store.root / "specproof.toml").write_text("format = 3\nsomething_new = true\n")
    with pytest.raises(WorkspaceError, match=r"format 3.*upgrade specproof"):
        Store.open(store.root)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[limits]\n\nmax_page = 1", "line 3: limits.max_page: unknown key; did you mean max_pages?"),
        ('[[sources]]\nlocation = "a"\n\n[[sources]]\nlocaton = "b"', "line 5: sources.locaton: unknown key"),
        ('[[source]]\nlocation = "a"', "line 1: source: unknown key; did you mean sources?"),
        ('[sources]\nlocation = "a"', "line 1: sources: write each source under [[sources]]"),
        ('[[sources]]\nlocation = "a"\ndate = "June"', "line 3: sources.date: 'June' is not a date"),
        ('[[sources]]\nlocation = "a"\npattern = "("', "line 3: sources.pattern: not a regular expression"),
        ('[[sources]]\nid = "a"', "line 1: sources: a source needs a location"),
        ('[[sources]]\nlocation = "a"\n[[sources]]\nid = "a"\nlocation = "b"', "two sources have the id 'a'"),
        ('\n[notify]\nurls = "json://a"', "line 3: notify.urls: must be a list"),
        ("[fetch]\nretries = -1", "line 2: fetch.retries"),
        ("format = 1\n[fetch\n", "line 2"),
    ],
)  # fmt: skip
def test_a_typo_in_the_settings_is_named_with_its_place(store, text, message):
    (store.root / "specproof.toml").write_text(text)
    with pytest.raises(ConfigError, match=rf"specproof\.toml.*{re.escape(message)}"):
        Store.open(store.root)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_adding_a_source_keeps_the_users_text_and_the_files_mode(store, encoding):
    path = store.root / "specproof.toml"
    path.write_text("# mine, café\r\n[limits]\r\nmax_pages = 7", encoding=encoding)
    path.chmod(0o600)
    source = Source(id="a", location='C:\\a "b"\n😀\x7f', pattern=r"\d+", date="2025")
    store.add_sources([source])
    assert (store.settings().sources, store.settings().limits.max_pages) == ((source,), 7)
    assert path.read_text().startswith("# mine, café")
    assert path.stat().st_mode & 0o777 == 0o600
    with pytest.raises(UsageError, match="already"):
        store.add_sources([source])


def test_a_damaged_snapshot_is_never_served_and_is_mended_by_the_next_copy(store):
    sha256 = store.keep(b"bytes")
    store.snapshot_path(sha256).write_bytes(b"rot")
    assert store.snapshot(sha256) is None
    assert store.snapshot("../specproof.toml") is None
    assert store.snapshot(store.keep(b"bytes")) == b"bytes"


def test_the_workspace_comes_from_the_argument_then_the_environment(store, tmp_path, monkeypatch):
    monkeypatch.setenv("SPECPROOF_WORKSPACE", str(store.root))
    assert Store.open().root == store.root
    with pytest.raises(WorkspaceError, match="specproof init"):
        Store.open(tmp_path / "elsewhere")
