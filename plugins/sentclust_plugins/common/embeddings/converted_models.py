"""The cache of encoders that are converted to CTranslate2's format."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from isal import isal_zlib

from sentclust import get_cache_directory, warn
from sentclust_plugins.common.embeddings.conversion import convert_model
from sentclust_plugins.common.embeddings.model_directory import ModelDirectory

_CONVERSION_VERSION = 1  # Increment it when a change to the conversion invalidates cached models.
_CONVERTED_FILES = ("model.bin", "config.json", "vocabulary.json")
_CHECKSUM_FILE = "crc32"
_READ_BLOCK_BYTES = 1 << 20


@contextmanager
def open_converted_model(directory: ModelDirectory) -> Iterator[Path]:
    """Yield the path of the converted copy of `directory`, which is valid inside the block.

    A missing or damaged cache entry is rebuilt. With a read-only cache the copy is temporary.
    """
    entry_name = f"{directory.fingerprint.hex()}-{_CONVERSION_VERSION}"
    entry_path = get_cache_directory() / "encoders" / entry_name
    with ExitStack() as cleanup:
        try:
            if not _is_intact(entry_path):
                _build_entry(directory, entry_path)
        except OSError as error:
            warn(f"The converted encoder was not cached ({error}), so each run converts it again.")
            entry_path = Path(cleanup.enter_context(TemporaryDirectory()))
            convert_model(directory, entry_path)
        yield entry_path


def _build_entry(directory: ModelDirectory, entry_path: Path) -> None:
    """Convert into a staging directory, and publish it at `entry_path` with one rename."""
    from filelock import FileLock

    entry_path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(entry_path.with_suffix(".lock")):
        if _is_intact(entry_path):  # Another process built it while this one waited for the lock.
            return
        staging_path = entry_path.with_suffix(".partial")
        for stale_path in (staging_path, entry_path):
            shutil.rmtree(stale_path, ignore_errors=True)
        staging_path.mkdir()
        try:
            convert_model(directory, staging_path)
            (staging_path / _CHECKSUM_FILE).write_bytes(_compute_checksum(staging_path))
            staging_path.rename(entry_path)
        finally:
            shutil.rmtree(staging_path, ignore_errors=True)


def _is_intact(entry_path: Path) -> bool:
    """CTranslate2 has no checksum of its own, so it would load corrupt weights with no error."""
    try:
        return (entry_path / _CHECKSUM_FILE).read_bytes() == _compute_checksum(entry_path)
    except OSError:
        return False


def _compute_checksum(entry_path: Path) -> bytes:
    checksum = 0
    for name in _CONVERTED_FILES:
        with (entry_path / name).open("rb") as file:
            while block := file.read(_READ_BLOCK_BYTES):
                checksum = isal_zlib.crc32(block, checksum)
    return f"{checksum:08x}".encode()
