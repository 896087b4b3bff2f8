"""Fingerprints of plugin code, to detect that two installations or two runs would differ."""

import hashlib
import io
import json
from collections.abc import Iterable
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle

from sentclust.errors import SentclustError, UsageError
from sentclust.plugin.method import Method
from sentclust.plugin.registry import BUILTIN_DISTRIBUTION, get_registry

type PluginKey = tuple[str, str]
"""The kind and the name of a plugin."""
type Fingerprints = dict[PluginKey, str]


def hash_json(*values: Any) -> str:
    """Return a short hash of JSON-serializable `values`."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:24]


def is_builtin(kind: str, name: str) -> bool:
    """Return whether the plugin `name` of `kind` is part of sentclust."""
    return get_registry().find_entry(kind, name).distribution == BUILTIN_DISTRIBUTION


def find_registered_methods(plugin_keys: Iterable[PluginKey]) -> dict[PluginKey, type[Method]]:
    """Return the class of each plugin in `plugin_keys` that has no entry point."""
    registry = get_registry()
    entries = {key: registry.find_entry(*key) for key in plugin_keys}
    return {
        key: registry.load_entry(entry) for key, entry in entries.items() if not entry.entry_point
    }


def compute_fingerprints(plugin_keys: Iterable[PluginKey]) -> Fingerprints:
    """Return a fingerprint of the code of each distinct plugin in `plugin_keys`."""
    return {key: _compute_fingerprint(*key) for key in dict.fromkeys(plugin_keys)}


def compute_result_fingerprints(plugin_keys: Iterable[PluginKey]) -> Fingerprints:
    """Return, for each plugin in `plugin_keys`, a value that changes when its results may.

    That is a built-in method's `revision`, which outlasts a release, and any other method's code.
    """
    registry, fingerprints = get_registry(), {}
    for key in dict.fromkeys(plugin_keys):
        if is_builtin(*key):
            revision = registry.load_entry(registry.find_entry(*key)).revision
            fingerprints[key] = f"{BUILTIN_DISTRIBUTION} revision {revision}"
        else:
            fingerprints[key] = _compute_fingerprint(*key)
    return fingerprints


def _compute_fingerprint(kind: str, name: str) -> str:
    """Return the distribution and version, plus a source hash for third-party code."""
    entry = get_registry().find_entry(kind, name)
    if entry.entry_point is None:
        return f"{entry.distribution} (code {hash_code(get_registry().load_entry(entry))})"
    release = f"{entry.distribution} {version(entry.distribution)}"
    if entry.distribution == BUILTIN_DISTRIBUTION:
        return release
    # An editable install changes without a new version.
    return f"{release} (source {_hash_source(entry.entry_point.module)})"


def _hash_source(module_name: str) -> str:
    """Hash the outermost regular package of `module_name`, or else the module itself."""
    name_parts = module_name.split(".")
    specs = (find_spec(".".join(name_parts[: depth + 1])) for depth in range(len(name_parts)))
    origin = next(Path(spec.origin) for spec in specs if spec and spec.origin)
    paths = sorted(origin.parent.rglob("*.py")) if origin.stem == "__init__" else [origin]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


class _CodePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Serializes like cloudpickle, minus what varies between processes. Its output is only hashed.

    A class in a notebook has no source file, and it depends on the globals that it refers to.
    """

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # Omit the file name and the line numbers.
            return tuple, ((value.co_code, value.co_consts, value.co_names),)
        reduction = super().reducer_override(value)
        if not isinstance(value, type) or reduction is NotImplemented:
            return reduction
        # Omit cloudpickle's random class id, and attrs' `__hash__`, which embeds a salted hash.
        omitted_names = ("__hash__", "__firstlineno__", "__dict__", "__weakref__", "_abc_impl")
        members = [item for item in vars(value).items() if item[0] not in omitted_names]
        return list, (), None, iter([value.__name__, value.__bases__, members])


def hash_code(value: object) -> str:
    """Hash the class or instance `value`, with the code that a worker would receive or import."""
    value_class = value if isinstance(value, type) else type(value)
    buffer = io.BytesIO()
    pickler = _CodePickler(buffer)
    try:
        pickler.dump(value)
    except Exception as error:
        raise UsageError(
            f"{value_class.__name__} cannot be sent to a worker process ({error}). "
            "Create that object inside its methods, or install the class as a plugin."
        ) from error
    if pickler.reducer_override(value_class) is NotImplemented:  # It is pickled by reference.
        buffer.write(_hash_source(value_class.__module__).encode())
    return hashlib.sha256(buffer.getvalue()).hexdigest()[:12]


def find_mismatch(_payload: object, expected_fingerprints: Fingerprints) -> str | None:
    """Describe the first difference between this installation and `expected_fingerprints`."""
    registry = get_registry()
    for (kind, name), expected in expected_fingerprints.items():
        try:
            extra = registry.load_entry(registry.find_entry(kind, name)).extra
        except SentclustError:
            return f"lacks the {kind} {name}, or cannot load it. Install {expected} there."
        if (actual := _compute_fingerprint(kind, name)) != expected:
            return f"has the {kind} {name} from {actual}. Install {expected} there, as it is here."
        if extra is not None and find_spec(extra.module) is None:
            return f"lacks the extra '{extra.name}', which the {kind} {name} needs. Install it."
    return None
