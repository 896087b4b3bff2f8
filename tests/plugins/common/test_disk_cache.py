"""The cache of slow models' results."""

import pytest

from sentclust.runtime.diagnostics import Diagnostics, record_diagnostics
from sentclust_plugins.common import disk_cache
from sentclust_plugins.common.disk_cache import DiskCache


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "get_cache_directory", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def list_computed_chunks(texts, model_key=b"one", enabled=True, chunk_characters=100):
    """Look up `texts`, and return the chunks that had to be computed."""
    chunks = []

    def compute(chunk):
        chunks.append(chunk)
        return [text.upper().encode() for text in chunk]

    results = DiskCache("test", model_key, enabled).get_or_compute(texts, compute, chunk_characters)
    assert results == [text.upper().encode() for text in texts]
    return chunks


def test_each_text_is_computed_once_per_model():
    assert list_computed_chunks(["ccc", "a", "bb", "a", ""], chunk_characters=3) == [
        ["", "a", "bb"],
        ["ccc"],
    ]
    assert list_computed_chunks(["bb", "new"]) == [["new"]]
    assert list_computed_chunks(["bb"], model_key=b"two") == [["bb"]]


def test_keeps_finished_chunks_after_interrupt():
    def interrupt_at_b(chunk):
        if chunk == ["b"]:
            raise KeyboardInterrupt
        return [b"A"]

    with pytest.raises(KeyboardInterrupt):
        DiskCache("test", b"one", True).get_or_compute(["a", "b"], interrupt_at_b, 1)
    assert list_computed_chunks(["a", "b"]) == [["b"]]


def test_disabled_cache_writes_nothing(cache_directory):
    assert (
        list_computed_chunks(["a"], enabled=False)
        == list_computed_chunks(["a"], enabled=False)
        == [["a"]]
    )
    assert not cache_directory.exists()


@pytest.mark.parametrize("corrupt_path", ["cache", "cache/test.sqlite"])
def test_corrupt_cache_warns_and_recomputes(tmp_path, corrupt_path):
    (tmp_path / corrupt_path).parent.mkdir(exist_ok=True)
    (tmp_path / corrupt_path).write_bytes(b"not a database" * 100)
    with record_diagnostics(diagnostics := Diagnostics()):
        assert list_computed_chunks(["a"]) == [["a"]]
    assert "safe to delete" in diagnostics.warnings[0]


def test_evicts_oldest_entries_at_size_limit(cache_directory, monkeypatch):
    monkeypatch.setattr(disk_cache, "_MAX_CACHE_BYTES", 100_000)
    texts = [f"{i:03}" * 3000 for i in range(40)]
    list_computed_chunks(texts)
    assert (cache_directory / "test.sqlite").stat().st_size < 130_000
    assert list_computed_chunks([texts[0], texts[-1]]) == [[texts[0]]]
