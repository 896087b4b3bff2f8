"""Selecting a default preset from what the presets declare."""

import math
from typing import Literal

from sentclust.errors import UsageError
from sentclust.plugin.preset import Role
from sentclust.plugin.registry import BUILTIN_DISTRIBUTION, get_registry


def find_default_preset(role: Role, k: int | Literal["auto"] = 0) -> str:
    """Return the name of the preset that declares itself the default for `role` and `k`."""
    cluster_count = math.inf if k == "auto" else k
    candidates = []
    for entry, preset in get_registry().load_all("preset"):
        rule = preset.get_default_rule()
        if role in rule.roles and rule.min_k <= cluster_count:
            is_builtin = entry.distribution == BUILTIN_DISTRIBUTION
            candidates.append((rule.priority, rule.min_k, is_builtin, entry.name))
    if not candidates:
        raise UsageError(f"No installed preset is the default for {role!r}. Reinstall sentclust.")
    return max(candidates)[-1]
