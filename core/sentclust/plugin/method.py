"""The base class of all methods."""

import inspect
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import attrs

from sentclust.plugin.params import Parameter, Value, to_public_name

if TYPE_CHECKING:
    import polars as pl


@attrs.frozen
class Extra:
    """An optional dependency: the `module` to import, and the `name` of the extra that has it."""

    module: str
    name: str


@attrs.frozen
class Method:
    """A frozen attrs class that holds only parameters. Class attributes declare its requirements.

    The core reads those declarations to reject an invalid pipeline before doing any work.
    """

    kind: ClassVar[str]

    needs_text: ClassVar[bool] = False
    """It reads `counts.texts`, `counts.sizes` or `counts.words`, which matrix input lacks."""
    needs_tags: ClassVar[bool] = False
    """It reads `tokens.tags`. Tokenizers compute tags only if a method declares this."""
    is_thread_safe: ClassVar[bool] = False
    """It may be applied to two batches of documents at once, on background threads."""
    extra: ClassVar[Extra | None] = None
    revision: ClassVar[int] = 1
    """Increase it when a built-in method's results change, so that grids rerun its cells.

    Other plugins need none: a grid hashes their source.
    """

    def find_oldest_revision(self, texts: pl.Series) -> int:
        """Return the oldest revision that gives the current results on the documents `texts`."""
        return self.revision

    def prepare(self) -> None:
        """Import libraries and load kernels, so that the stage's timing excludes them."""

    def check_saved(self) -> None:
        """Validate parameters from an untrusted model file.

        Raise `SentclustError` if one would trigger a download or a write.
        """

    def migrate_settings(self, settings: Mapping[str, Any], model_format: int) -> Mapping[str, Any]:
        """Return the pipeline `settings` of a model in `model_format` as they are stored now."""
        return settings

    @classmethod
    def get_summary(cls) -> str:
        """Return the first line of the class docstring."""
        return inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]

    @classmethod
    def get_attribute_names(cls) -> dict[str, str]:
        """Map each parameter's name in a method string to its attribute name."""
        return {to_public_name(field.name): field.name for field in attrs.fields(cls) if field.init}

    @classmethod
    def get_parameters(cls) -> dict[str, Parameter]:
        """Map each parameter's name to its declaration."""
        fields: dict[str, Any] = attrs.fields_dict(cls)
        return {
            name: fields[attribute].metadata.get("param")
            or Parameter(fields[attribute].default, "")
            for name, attribute in cls.get_attribute_names().items()
        }

    def get_values(self) -> dict[str, Value]:
        """Map each parameter's name to its value."""
        attribute_names = self.get_attribute_names()
        return {name: getattr(self, attribute) for name, attribute in attribute_names.items()}
