"""The options of the readers."""

import attrs

from sentclust.errors import UsageError


def _parse_delimiter(value: str | None) -> str | None:
    return "\t" if value in ("tab", "\\t") else value


@attrs.frozen
class ReadOptions:
    """How to read an input. An option left at its default is inferred from the file."""

    text: tuple[str, ...] = ()
    """The text columns. Several are joined."""
    label: str | None = None
    encoding: str | None = None
    delimiter: str | None = attrs.field(default=None, converter=_parse_delimiter)
    header: bool = True
    skip_rows: int = 0
    """The number of leading lines, or rows of a sheet, to skip."""
    model_text_columns: tuple[str, ...] = ()
    """The text columns of a model's training input: the default for `text` if all are present."""
    excluded: tuple[str, ...] = ()
    """Columns, as the user typed them, that are never inferred to be the text column."""

    def __attrs_post_init__(self) -> None:
        names = self.text if self.label is None else (*self.text, self.label)
        if not all(isinstance(name, str) for name in names):
            raise UsageError("text= and label= take names of columns. Give the classes as labels=.")
        if self.skip_rows < 0:
            raise UsageError(f"--skip-rows {self.skip_rows}: give 0 or more.")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise UsageError(f"--delimiter {self.delimiter!r}: give one character, or `tab`.")
        try:
            "".encode("utf-8" if self.encoding is None else self.encoding)
        except LookupError, ValueError:
            raise UsageError(
                f"--encoding {self.encoding!r} is unknown. Try utf-8, utf-16, windows-1252 or "
                "windows-1256."
            ) from None
