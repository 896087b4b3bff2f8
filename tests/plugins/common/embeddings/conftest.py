"""Fixtures for the encoder tests."""

import pytest

from sentclust_plugins.common import disk_cache
from sentclust_plugins.common.embeddings import converted_models
from support.tiny_encoder import build_tiny_encoder


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    """An empty cache directory for vectors and converted models."""
    path = tmp_path / "cache"
    for module in (disk_cache, converted_models):
        monkeypatch.setattr(module, "get_cache_directory", lambda: path)
    return path


@pytest.fixture
def encoder_directory(tmp_path, cache_directory):
    """A tiny encoder that the test may modify."""
    return build_tiny_encoder(tmp_path / "encoder")
