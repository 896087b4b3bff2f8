"""Writing a file so that it is either complete or unchanged."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sentclust.errors import SentclustError, UsageError
from sentclust.io.names import get_label_paths
from sentclust.runtime.signals import raise_on_termination_signal


def check_output_path(path: str | Path, inputs: Sequence[str | Path]) -> None:
    """Raise `UsageError` if `path` is not writable, or writing it would change any of `inputs`."""
    target = _resolve_path(path)
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            target.stat()  # `exists` suppresses the error for a name that is too long.
        for name in inputs:
            source = Path("/dev/stdin") if str(name) == "-" else Path(name).expanduser()
            files = filter(os.path.isfile, (source, *get_label_paths(source).values()))
            if target.exists() and any(map(target.samefile, files)):
                raise UsageError(f"{path} is an input, and would be overwritten. Choose another.")
            is_inside = source.is_dir() and target.is_relative_to(source.resolve())
            if is_inside and target.suffix.lower() == ".txt":
                raise UsageError(f"{path} would be read as a document of {name}. Write elsewhere.")
        if target.is_dir():
            raise UsageError(f"{path} is a directory. Name a file, as in {Path(path, 'out.csv')}.")
        if not target.parent.is_dir():
            raise UsageError(f"{path}: the directory {target.parent} does not exist. Create it.")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise UsageError(f"{path} is read-only or not a regular file. Choose another name.")
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise UsageError(_format_write_error(path, error)) from None


@contextmanager
def write_atomically(path: str | Path) -> Iterator[Path]:
    """Yield a temporary file that replaces `path` if the block succeeds.

    Its parent is a locked directory beside `path`, in which the caller may keep scratch files.
    The lock dies with its process, which lets a later call remove what a killed one left behind.
    """
    from filelock import FileLock

    target = _resolve_path(path)
    directory = target.with_name(f".sentclust-{secrets.token_hex(6)}.tmp")
    temporary = directory / "output"
    with raise_on_termination_signal():
        try:
            if target.exists() and not target.is_file():
                raise OSError("it is not a regular file")
            for abandoned in target.parent.glob(".sentclust-*.tmp/output", recurse_symlinks=False):
                with suppress(OSError):  # Includes the timeout on the lock of a running process.
                    with FileLock(abandoned.with_name("lock"), blocking=False):
                        abandoned.unlink()
                    shutil.rmtree(abandoned.parent)
            directory.mkdir()
            with FileLock(directory / "lock"):
                temporary.touch()
                if target.exists():
                    shutil.copymode(target, temporary)
                yield temporary
                with temporary.open("rb+") as file:
                    os.fsync(file.fileno())
                temporary.replace(target)
        except OSError as error:
            raise SentclustError(_format_write_error(path, error)) from None
        finally:
            shutil.rmtree(directory, ignore_errors=True)


def _resolve_path(path: str | Path) -> Path:
    return Path(os.path.realpath(Path(path).expanduser()))


def _format_write_error(path: str | Path, error: OSError) -> str:
    return f"{path} cannot be written ({error.strerror or error}). Fix that or choose another path."
