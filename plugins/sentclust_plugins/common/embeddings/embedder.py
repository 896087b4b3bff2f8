"""Texts of any length to vectors."""

from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING

import attrs
import numpy as np

from sentclust import Floats
from sentclust_plugins.common.disk_cache import DiskCache, hash_file_metadata
from sentclust_plugins.common.embeddings.conversion import can_convert
from sentclust_plugins.common.embeddings.ctranslate2_backend import CTranslate2Backend
from sentclust_plugins.common.embeddings.hub import resolve_model_directory
from sentclust_plugins.common.embeddings.model_directory import ModelDirectory
from sentclust_plugins.common.embeddings.sentence_transformers_backend import (
    SentenceTransformersBackend,
)
from sentclust_plugins.common.embeddings.windows import MAX_WINDOW_TOKENS, WindowSplitter
from sentclust_plugins.common.text.markup import extract_plain_text

if TYPE_CHECKING:
    import polars as pl

AUTO_PREFIX = "auto"
"""The `prefix` that stands for the encoder's default prompt."""
_CHUNK_CHARACTERS = 100_000  # The amount of text between two writes to the cache.
_MAX_MEMOIZED_VECTORS = 20_000
_CACHE_VERSION = 3  # Increment it when a change invalidates cached vectors.


def load_embedder(name: str, prefix: str = AUTO_PREFIX, cache: bool = True) -> Embedder:
    """Return the embedder for `name`: a directory, a hub repository or `repository@revision`.

    `prefix` precedes each text, and `cache` keeps the vectors on disk.
    """
    directory = resolve_model_directory(name)
    return _build_embedder(directory, prefix, cache, hash_file_metadata(directory.list_files()))


@lru_cache(maxsize=2)
def _build_embedder(
    directory: ModelDirectory, prefix: str, cache: bool, metadata_hash: bytes
) -> Embedder:
    """Memoized, so `predict` loads an encoder once. A new `metadata_hash` loads it again."""
    directory.check_supported()
    prefix = directory.default_prompt if prefix == AUTO_PREFIX else prefix.strip()
    return Embedder(directory, prefix, cache)


@attrs.frozen(eq=False, slots=False)
class Embedder:
    """One encoder. Its weights are loaded only when a text is not in the cache."""

    directory: ModelDirectory
    prefix: str
    cache: bool
    _memoized_rows: dict[tuple[str, int | None], bytes] = attrs.field(factory=dict, init=False)
    """Recent vectors, by text and `max_windows`: a method embeds its texts again to assign them."""

    @property
    def dimension(self) -> int:
        """The length of the vectors."""
        return self.directory.dimension

    def embed(self, texts: pl.Series, max_windows: int | None = None) -> Floats:
        """Return the mean of each text's window vectors, which have unit length, as float32 rows.

        If `max_windows` is given, the rest of a longer text is ignored.
        """
        keys = [(text, max_windows) for text in extract_plain_text(texts).to_list()]
        rows = {key: row for key in keys if (row := self._memoized_rows.get(key))}
        if new_keys := [key for key in keys if key not in rows]:
            new_rows = self._load_or_encode([text for text, _ in new_keys], max_windows)
            rows.update(zip(new_keys, new_rows, strict=True))
            if len(self._memoized_rows) + len(new_keys) > _MAX_MEMOIZED_VECTORS:
                self._memoized_rows.clear()
            self._memoized_rows.update(islice(rows.items(), _MAX_MEMOIZED_VECTORS))
        matrix_bytes = bytearray().join(rows[key] for key in keys)
        return np.frombuffer(matrix_bytes, "<f4").reshape(len(texts), self.dimension)

    def embed_unit(self, texts: pl.Series, max_windows: int | None = None) -> Floats:
        """Return `embed(texts, max_windows)` with each row scaled to unit length."""
        return _normalize_rows(self.embed(texts, max_windows))

    def _load_or_encode(self, texts: list[str], max_windows: int | None) -> list[bytes]:
        settings = (self.prefix, MAX_WINDOW_TOKENS, max_windows, _CACHE_VERSION)
        model_key = self.directory.fingerprint + repr(settings).encode()
        return DiskCache("encode", model_key, self.cache).get_or_compute(
            texts, partial(self._encode_texts, max_windows), _CHUNK_CHARACTERS
        )

    def _encode_texts(self, max_windows: int | None, texts: list[str]) -> list[bytes]:
        windows_by_text = [self._splitter.split_text(text, max_windows) for text in texts]
        vectors = _normalize_rows(self._backend.encode_windows(list(chain(*windows_by_text))))
        ends = np.cumsum([len(windows) for windows in windows_by_text])
        return [part.mean(0).astype("<f4").tobytes() for part in np.split(vectors, ends[:-1])]

    @cached_property
    def _splitter(self) -> WindowSplitter:
        return WindowSplitter.from_directory(self.directory, self.prefix)

    @cached_property
    def _backend(self) -> CTranslate2Backend | SentenceTransformersBackend:
        if not can_convert(self.directory.config):
            return SentenceTransformersBackend.from_directory(self.directory, self.prefix)
        skips_prefix = self.prefix and not self.directory.pools_prompt
        first_pooled = len(self._splitter.leading_ids) if skips_prefix else 0
        return CTranslate2Backend.from_directory(self.directory, first_pooled)


def _normalize_rows(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
