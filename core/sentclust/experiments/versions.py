"""The versions of the packages that a grid's results depend on."""

import platform
import re
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires, version

from sentclust.plugin.fingerprints import PluginKey
from sentclust.plugin.registry import BUILTIN_DISTRIBUTION, get_registry

_NUMERIC_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "polars")


def collect_versions(plugin_keys: Iterable[PluginKey]) -> dict[str, str]:
    """Return the versions of sentclust, the numeric libraries and Python.

    For each third-party plugin in `plugin_keys`, add its distribution and direct requirements.
    """
    entries = (get_registry().find_entry(*key) for key in plugin_keys)
    distributions = {entry.distribution for entry in entries if entry.entry_point}
    plugins = sorted(distributions - {BUILTIN_DISTRIBUTION})
    requirements = [
        re.split(r"[^\w.-]", requirement, maxsplit=1)[0].lower()
        for plugin in plugins
        for requirement in requires(plugin) or ()
        if not re.search(r"\bextra\s*==", requirement)
    ]
    versions = {}
    for name in (BUILTIN_DISTRIBUTION, *plugins, *_NUMERIC_LIBRARIES, *requirements):
        with suppress(PackageNotFoundError):  # A requirement may apply to another platform.
            versions[name] = version(name)
    return versions | {"python": platform.python_version()}
