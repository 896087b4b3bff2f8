"""A whole pipeline, provided by a plugin package."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, get_args

import attrs

from sentclust.plugin.markers import hookimpl

type Role = Literal["base", "text", "matrix", "custom-method", "second-grouping"]
"""A situation in which the core needs a preset that the user did not name.

`base` supplies the settings that other presets omit. `text` and `matrix` are the kinds of input.
`custom-method` is a call that names a weighting, normalizer or clusterer. `second-grouping` is the
pipeline behind `--topics`.
"""


@attrs.frozen
class DefaultRule:
    """A preset's `[default]` table, which declares when it is the default."""

    roles: list[Role] = attrs.Factory(list)
    min_k: int = attrs.field(default=0, converter=int)
    """It applies from this k up, and to `-k auto`. The highest applicable `min_k` wins."""
    priority: int = attrs.field(default=0, converter=int)
    """Takes precedence over `min_k`. Built-in presets have 0, and win a tie."""

    def __attrs_post_init__(self) -> None:
        known_roles = get_args(Role.__value__)
        if not isinstance(self.roles, list) or any(role not in known_roles for role in self.roles):
            raise ValueError(f"roles must be a list from {known_roles}; got {self.roles!r}")


@attrs.frozen
class Preset:
    """A TOML file with a `summary`, the keys of a `--config` file and perhaps a `[default]`."""

    path: Path

    @cached_property
    def _content(self) -> dict[str, Any]:
        return tomllib.loads(self.path.read_text("utf-8"))

    def get_settings(self) -> dict[str, Any]:
        """Return the keys that configure the pipeline."""
        metadata_keys = ("summary", "default")
        return {key: value for key, value in self._content.items() if key not in metadata_keys}

    def get_summary(self) -> str:
        return str(self._content.get("summary", ""))

    def get_default_rule(self) -> DefaultRule:
        return DefaultRule(**self._content.get("default", {}))

    @hookimpl
    def sentclust_preset(self) -> Self:
        return self
