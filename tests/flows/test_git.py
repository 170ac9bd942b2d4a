"""A file in git, in real repositories."""

import shutil

import pytest
from commands import specproof
from vendor_site import changes, current, git, redirect, spec_page, workspace

from specproof.flows.run import run_once


class Repository:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments, date="2025-01-01"):
        git(self.folder, *arguments, date=date)

    def commit(self, date, bandwidth, name="zx.html"):
        (self.folder / name).write_text(spec_page(bandwidth=bandwidth))
        self.git("add", ".")
        self.git("commit", "-qm", "Edit", date=date)


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_files_commits_are_its_versions(tmp_path, is_remote):
    repository = Repository(tmp_path / "repository")
    repository.commit("2025-01-10", "4.8 TB/s", "draft.html")
    repository.git("mv", "draft.html", "zx.html")
    repository.git("commit", "-qm", "Rename", date="2025-02-01")
    repository.commit("2025-03-05", "5.2 TB/s")
    store = workspace(tmp_path / "workspace")
    location = repository.folder.as_uri() if is_remote else repository.folder
    assert specproof("add", location, "--path", "zx.html", "-w", store.root).status == 0
    run_once(store)
    assert [version.date for version in store.results.versions()] == ["2025-01-10", "2025-03-05"]

    repository.commit("2024-12-31", "6.1 TB/s")  # A committer's clock can be wrong.
    assert len(run_once(store).news.revisions) == 1
    expected = [("4.8", "5.2"), ("5.2", "6.1")]
    assert changes(store) == expected

    repository.git("rebase", "-q", "--root", "--force-rebase", date="2025-09-09")
    (store.root / "visits.json").unlink()
    assert run_once(store).news.is_empty

    repository.git("rm", "-q", "zx.html")
    repository.git("commit", "-qm", "Remove")
    assert "has no file zx.html" in run_once(store).news.failing[0].error
    assert changes(store) == expected


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "repository")
    repository.commit("2025-01-10", "4.8 TB/s")
    repository.commit("2025-02-10", "5.2 TB/s")
    return repository


def watching(tmp_path, location, path="zx.html"):
    store = workspace(tmp_path / "workspace")
    assert specproof("add", location, "--path", path, "-w", store.root).status == 0
    return store, run_once(store).news


def test_a_copy_does_not_inherit_the_history_of_its_original(tmp_path, repository):
    repository.commit("2025-03-10", "6.1 TB/s", "copy.html")
    store, _ = watching(tmp_path, repository.folder, "copy.html")
    assert (changes(store), current(store)) == ([], ["6.1"])


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_watched_file_is_followed_to_its_new_name(tmp_path, repository, is_remote):
    store, _ = watching(tmp_path, repository.folder.as_uri() if is_remote else repository.folder)
    repository.git("mv", "zx.html", "zx é.html")
    repository.git("commit", "-qm", "Rename")
    assert run_once(store).news.is_empty
    repository.commit("2025-03-10", "6.1 TB/s", "zx é.html")
    assert run_once(store).news.failing == ()
    assert changes(store) == [("4.8", "5.2"), ("5.2", "6.1")]


def test_a_moved_remote_is_read_where_bare_repositories_must_be_explicit(
    tmp_path, repository, site, monkeypatch
):
    repository.git("update-server-info")
    files = (file for file in (repository.folder / ".git").rglob("*") if file.is_file())
    site.pages = {f"/new/{file.relative_to(repository.folder / '.git')}": file.read_bytes() for file in files}
    references = "info/refs?service=git-upload-pack"
    site.serve(f"/new/{references}", site.pages["/new/info/refs"])
    site.serve(f"/old/{references}", redirect(f"/new/{references}"))
    (tmp_path / "config").write_text("[safe]\nbareRepository = explicit\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    store, news = watching(tmp_path, site.url("/old"))
    assert (news.failing, changes(store)) == ((), [("4.8", "5.2")])


def test_a_pointer_to_large_file_storage_is_not_the_document(tmp_path, repository):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 1234\n"
    (repository.folder / "zx.txt").write_text(pointer)
    repository.commit("2025-03-10", "5.2 TB/s")
    store, news = watching(tmp_path, repository.folder, "zx.txt")
    assert "Git LFS" in news.failing[0].error and not (store.root / "snapshots").exists()


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="no git-lfs on the PATH; .ci/run installs it")
@pytest.mark.parametrize("is_remote", [False, True])
def test_a_file_in_large_file_storage_is_read(tmp_path, repository, is_remote):
    repository.git("lfs", "install", "--local")
    repository.git("lfs", "track", "*.html")
    repository.commit("2025-03-10", "6.1 TB/s")
    assert "git-lfs" in git(repository.folder, "show", "HEAD:zx.html")
    store, news = watching(tmp_path, repository.folder.as_uri() if is_remote else repository.folder)
    assert (news.failing, current(store)) == ((), ["6.1"])
