"""The cache of converted encoders."""

import pytest

from sentclust.runtime.diagnostics import Diagnostics, record_diagnostics
from sentclust_plugins.common.embeddings import converted_models
from sentclust_plugins.common.embeddings.hub import resolve_model_directory


def read_converted_files(encoder_directory):
    directory = resolve_model_directory(str(encoder_directory))
    with converted_models.open_converted_model(directory) as path:
        return {name: (path / name).read_bytes() for name in ("model.bin", "vocabulary.json")}


def test_converts_only_once(encoder_directory, monkeypatch):
    expected = read_converted_files(encoder_directory)
    monkeypatch.setattr(converted_models, "convert_model", lambda *_: pytest.fail("converted"))
    assert read_converted_files(encoder_directory) == expected


@pytest.mark.parametrize("file_name", ["model.bin", "vocabulary.json"])
@pytest.mark.parametrize("damage", ["flip_bit", "truncate", "delete"])
def test_rebuilds_damaged_entry(encoder_directory, cache_directory, file_name, damage):
    expected = read_converted_files(encoder_directory)
    (path,) = cache_directory.glob(f"encoders/*/{file_name}")
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    if damage == "delete":
        path.unlink()
    else:
        path.write_bytes(content if damage == "flip_bit" else content[:10])
    assert read_converted_files(encoder_directory) == expected
    assert path.read_bytes() == expected[file_name]


def test_interrupted_conversion_leaves_no_entry(encoder_directory, cache_directory, monkeypatch):
    def interrupt_conversion(directory, output_directory):
        (output_directory / "model.bin").write_bytes(b"partial")
        raise KeyboardInterrupt

    monkeypatch.setattr(converted_models, "convert_model", interrupt_conversion)
    with pytest.raises(KeyboardInterrupt):
        read_converted_files(encoder_directory)
    assert not list(cache_directory.glob("encoders/*/*"))


def test_unwritable_cache_warns_and_converts(encoder_directory, cache_directory):
    cache_directory.mkdir()
    (cache_directory / "encoders").write_text("not a directory")
    with record_diagnostics(diagnostics := Diagnostics()):
        assert read_converted_files(encoder_directory)["model.bin"]
    assert "was not cached" in diagnostics.warnings[0]
