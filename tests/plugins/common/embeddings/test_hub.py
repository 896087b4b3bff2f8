"""Encoder names, revisions and the hub's cache."""

import shutil
import socket
import subprocess
import sys

import polars as pl
import pytest

from sentclust import SentclustError
from sentclust_plugins.common.embeddings import conversion
from sentclust_plugins.common.embeddings.embedder import load_embedder
from sentclust_plugins.common.embeddings.hub import (
    DEFAULT_ENGLISH,
    find_cached_model,
    is_pinned_model,
    resolve_model_directory,
)

hub_constants = pytest.importorskip("huggingface_hub.constants")

OLD_COMMIT, NEW_COMMIT = "a" * 40, "b" * 40


@pytest.fixture
def snapshots(tmp_path, encoder_directory, monkeypatch):
    """A hub cache with two commits of `owner/tiny`, whose branch main is at `NEW_COMMIT`."""
    repository = tmp_path / "hub" / "models--owner--tiny"
    (encoder_directory / "modules.json").write_text("[]")
    for commit in (OLD_COMMIT, NEW_COMMIT):
        shutil.copytree(encoder_directory, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(NEW_COMMIT)
    monkeypatch.setattr(hub_constants, "HF_HUB_CACHE", str(repository.parent))
    return repository / "snapshots"


def test_revision_selects_snapshot(snapshots):
    assert find_cached_model(f"owner/tiny@{OLD_COMMIT}") == snapshots / OLD_COMMIT
    assert find_cached_model("owner/tiny@main") == snapshots / NEW_COMMIT
    assert find_cached_model("owner/tiny") == snapshots / NEW_COMMIT
    assert find_cached_model(f"owner/tiny@{'c' * 40}") is None


@pytest.mark.parametrize("file_name", ["model.safetensors", "modules.json"])
def test_incomplete_snapshot_is_not_cached(snapshots, file_name):
    (snapshots / NEW_COMMIT / file_name).unlink()
    assert find_cached_model("owner/tiny") is None


def test_default_repository_without_revision_is_pinned():
    repository, commit = DEFAULT_ENGLISH.split("@")
    assert is_pinned_model(repository)
    assert not is_pinned_model(f"{repository}@main")
    directory = resolve_model_directory(repository)
    assert directory.path.name == commit
    assert directory.fingerprint.hex() in conversion._INT8_FINGERPRINTS


def test_error_names_missing_directory(tmp_path):
    with pytest.raises(SentclustError, match="missing' is not a directory"):
        resolve_model_directory(str(tmp_path / "missing"))


def test_cached_encoder_needs_no_network(monkeypatch):
    resolve_model_directory(DEFAULT_ENGLISH)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("resolved a host"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("opened a connection"))
    embedder = load_embedder(DEFAULT_ENGLISH, "offline:", cache=False)
    assert embedder.embed(pl.Series(["good"])).shape == (1, 384)


def test_converted_encoder_imports_no_pytorch():
    load_embedder(DEFAULT_ENGLISH, cache=False).embed(pl.Series(["good"]))
    script = (
        "import sys, sentclust;"
        "sentclust.run(['good film', 'bad film'], weight='encoder:cache=false', k=2);"
        "assert 'ctranslate2' in sys.modules and not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
