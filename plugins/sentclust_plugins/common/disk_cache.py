"""An SQLite cache of a slow model's result for each text."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import attrs

from sentclust import get_cache_directory, progress, warn

_MAX_CACHE_BYTES = 2 << 30


def hash_file_metadata(files: Iterable[Path], *settings: object) -> bytes:
    """Return a digest that changes when one of `files` is rewritten or `settings` changes."""
    metadata = []
    for file in files:
        status = file.stat()
        # A copy can preserve the size and mtime of the file that it replaces, but not the ctime.
        metadata.append((file.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hashlib.sha256(repr((metadata, settings)).encode()).digest()


@attrs.frozen
class DiskCache:
    """Results in the file `name`.sqlite, keyed by a hash of `model_key` and the text."""

    name: str
    model_key: bytes
    """Identifies the model and every setting that affects a result."""
    enabled: bool

    def get_or_compute(
        self,
        texts: Sequence[str],
        compute: Callable[[list[str]], list[bytes]],
        chunk_characters: int,
    ) -> list[bytes]:
        """Return a result for each of `texts`.

        Uncached texts go to `compute` in chunks of about `chunk_characters` characters. Each chunk
        is stored when it is done, so an interrupted run resumes.
        """
        results = self._read_results(texts)
        # Texts of similar length batch well, and sorting by content makes the chunks deterministic.
        uncached = sorted(set(texts) - results.keys(), key=lambda text: (len(text), text))
        with progress(f"{self.name} characters", sum(map(len, uncached))) as advance:
            for chunk in _split_chunks(uncached, chunk_characters):
                computed = dict(zip(chunk, compute(chunk), strict=True))
                self._write_results(computed)
                results |= computed
                advance(sum(map(len, chunk)))
        return [results[text] for text in texts]

    def _hash_text(self, text: str) -> bytes:
        return hashlib.sha256(self.model_key + text.encode()).digest()

    def _read_results(self, texts: Sequence[str]) -> dict[str, bytes]:
        results = {}
        if self.enabled:
            with self._warn_on_error() as path, _open_database(path) as database:
                query = "SELECT value FROM results WHERE key = ?"
                for text in set(texts):
                    if row := database.execute(query, [self._hash_text(text)]).fetchone():
                        results[text] = row[0]
        return results

    def _write_results(self, results: dict[str, bytes]) -> None:
        if self.enabled:
            with self._warn_on_error() as path, _open_database(path) as database:
                rows = [(self._hash_text(text), value) for text, value in results.items()]
                database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)
                if path.stat().st_size > _MAX_CACHE_BYTES:
                    database.execute(
                        "DELETE FROM results WHERE rowid <= (SELECT avg(rowid) FROM results)"
                    )

    @contextmanager
    def _warn_on_error(self) -> Iterator[Path]:
        """Yield the database's path. A full disk or a corrupt file only gives a warning."""
        path = get_cache_directory() / f"{self.name}.sqlite"
        try:
            yield path
        except (OSError, sqlite3.Error) as error:
            warn(f"The cache {path} was not used ({error}). It is safe to delete.")


@contextmanager
def _open_database(path: Path) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)  # The results reveal the content of the user's texts.
    with closing(sqlite3.connect(path, timeout=30)) as database, database:
        database.execute("PRAGMA auto_vacuum = FULL")
        database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)")
        yield database


def _split_chunks(texts: list[str], chunk_characters: int) -> Iterator[list[str]]:
    start = character_count = 0
    for stop, text in enumerate(texts, 1):
        character_count += len(text)
        if character_count >= chunk_characters or stop == len(texts):
            yield texts[start:stop]
            start, character_count = stop, 0
