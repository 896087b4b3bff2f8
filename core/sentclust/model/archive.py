"""The container of a model file: a zip of JSON and NumPy arrays, with no pickle.

The file is untrusted, so every size is checked, and members are read only into memory.
"""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sentclust.data.arrays import State
from sentclust.errors import SentclustError
from sentclust.io.atomic import write_atomically

MAX_MODEL_BYTES = 1_000_000_000
"""The limit on a model's uncompressed size."""
MAX_JSON_BYTES = 10_000_000

_RESERVED, _ESCAPED = ["%", "\n"], ["%25", "%0A"]
_BOUNDED_COMPRESSION = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
"""Only these methods decompress no more at a time than the caller requests."""


def write_archive(path: Path, members: Mapping[str, bytes]) -> None:
    """Atomically write `members`, which maps names to content, to `path`."""
    _validate_sizes(path, {name: len(content) for name, content in members.items()})
    with write_atomically(path) as temporary_path, zipfile.ZipFile(temporary_path, "w") as archive:
        for name, content in members.items():
            # Uncompressed, as weights hardly shrink. The fixed date makes the file reproducible.
            archive.writestr(zipfile.ZipInfo(name), content)


def validate_archive(archive: zipfile.ZipFile, path: Path) -> None:
    """Raise if reading `archive`, opened from `path`, could exceed the size limits."""
    members = archive.infolist()
    if {member.compress_type for member in members} - _BOUNDED_COMPRESSION:
        raise ValueError("it uses an unsupported compression method")
    _validate_sizes(path, {member.filename: member.file_size for member in members})


def _validate_sizes(path: Path, sizes: Mapping[str, int]) -> None:
    json_bytes = sum(size for name, size in sizes.items() if name.endswith("model.json"))
    checks = ((sum(sizes.values()), MAX_MODEL_BYTES, ""), (json_bytes, MAX_JSON_BYTES, " of names"))
    for size, limit, content in checks:
        if size > limit:
            raise SentclustError(
                f"The model {path} has {size / 1e6:,.0f} MB{content}, over the limit of "
                f"{limit / 1e6:,.0f} MB. Fit it with a smaller -k, or with --filter min-df."
            )


def encode_array(name: str, array: NDArray[Any]) -> bytes:
    """Return `array` in the `.npy` format. `name` identifies it in an error."""
    if np.asarray(array).dtype.hasobject:
        raise SentclustError(f"Cannot save {name}: a method's state may hold no Python object.")
    np.save(buffer := io.BytesIO(), array, allow_pickle=False)
    return buffer.getvalue()


def read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    """Read the `.npy` member `name`."""
    with archive.open(name) as member:
        try:
            array: NDArray[Any] = np.lib.format.read_array(member, allow_pickle=False)
        except MemoryError:
            raise ValueError(f"{name} declares an impossible size") from None
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise ValueError(f"{name} holds NaN")
    return array


def read_state(archive: zipfile.ZipFile, prefix: str) -> State:
    """Read the arrays whose member names start with `prefix`."""
    return {
        name.removeprefix(prefix).removesuffix(".npy"): read_array(archive, name)
        for name in archive.namelist()
        if name.startswith(prefix)
    }


def encode_strings(strings: pl.Series) -> NDArray[np.uint8]:
    """Return `strings` as UTF-8 lines, with `%` and line breaks percent-encoded."""
    text = strings.str.join("\n")[0]
    if "%" in text or text.count("\n") >= len(strings):
        text = strings.str.replace_many(_RESERVED, _ESCAPED).str.join("\n")[0]
    return np.frombuffer(text.encode(), np.uint8)


def read_strings(archive: zipfile.ZipFile, name: str, expected_count: int) -> pl.Series:
    """Read the `expected_count` strings that `encode_strings` stored as the member `name`."""
    text = str(read_array(archive, name).data, "utf-8")
    if not (text or expected_count):
        return pl.Series(dtype=pl.String)
    if (line_count := text.count("\n") + 1) != expected_count:
        raise ValueError(f"{name} must have {expected_count} lines; got {line_count}")
    lines: pl.Series = pl.Series([text]).str.split("\n")[0]
    return lines.str.replace_many(_ESCAPED, _RESERVED) if "%" in text else lines
