"""A catalogue: known aspects and their terms, one TOML file per domain."""

from pathlib import Path
from typing import Self

import attrs

from sentclust.plugin.markers import hookimpl


@attrs.frozen
class Catalogue:
    """The domain files in `directory`. Detectors receive the directories of all catalogues."""

    directory: Path = attrs.field(converter=Path)
    description: str = ""

    def get_summary(self) -> str:
        """Return the line that `list-plugins` shows."""
        return self.description

    @hookimpl
    def sentclust_catalogue(self) -> Self:
        return self
