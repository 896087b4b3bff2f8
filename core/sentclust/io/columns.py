"""Resolving the text and label columns of a table, and building its corpus."""

import re
import shlex
from collections.abc import Mapping, Sequence

import attrs
import numpy as np
import polars as pl

from sentclust.data.corpus import Corpus
from sentclust.data.labels import map_labels_to_polarity
from sentclust.data.strings import count_bytes, take_strings
from sentclust.errors import SentclustError, UsageError
from sentclust.io import limits
from sentclust.io.names import TEXT_NAMES, format_names, normalize_name
from sentclust.io.options import ReadOptions
from sentclust.io.source import STANDARD_INPUT
from sentclust.io.text_column import (
    TEXT_WEIGHT,
    find_opposed_pair,
    score_column,
    select_candidates,
    split_name,
)
from sentclust.io.values import cast_to_text

DATA_FRAME = "the data frame"
MISSING_MARKERS = "null Null NULL nan NaN None <NA> n/a N/A #N/A \\N".split()  # noqa: SIM905
_MAX_MARKER_BYTES = max(map(len, MISSING_MARKERS))
_RATING_NAME = re.compile(r"\b(rating|stars?|score|overall|rate|تقييم|نجوم)\b")


def build_corpus_from_table(table: pl.DataFrame, options: ReadOptions, origin: str) -> Corpus:
    """Return the corpus in `table`. Messages refer to it as `origin`."""
    if table.is_empty():
        raise build_empty_input_error(origin)
    return select_columns(table, options, origin, {}).build_corpus(table)


def build_empty_input_error(origin: str) -> SentclustError:
    """Return the error for the input `origin`, which has no rows."""
    return SentclustError(f"{origin}: there are no documents in it. Give at least one row of text.")


@attrs.frozen
class ColumnSelection:
    """The `text` columns and the `label` column of one input."""

    text: tuple[str, ...]
    label: str | None
    metadata: dict[str, str]
    """Entries for `Corpus.source`."""
    warnings: tuple[str, ...]

    def build_corpus(self, table: pl.DataFrame, first_row: int = 0) -> Corpus:
        """Return the corpus in `table`, which starts at index `first_row` of its input."""
        documents = _join_texts([_clear_missing(cast_to_text(table[name])) for name in self.text])
        sizes = count_bytes(documents)
        if sizes[row := int(sizes.argmax())] > limits.MAX_DOCUMENT_BYTES:
            raise SentclustError(
                f"{self.metadata['input']}: the text of row {first_row + row + 1:,} has "
                f"{sizes[row]:,} bytes, over the limit of "
                f"{limits.format_megabytes(limits.MAX_DOCUMENT_BYTES)}. Split or shorten it."
            )
        labels = None if self.label is None else normalize_labels(table[self.label])
        return Corpus(table, documents, labels, self.metadata, self.warnings, self.text)


def select_columns(
    table: pl.DataFrame, options: ReadOptions, origin: str, aliases: Mapping[str, str]
) -> ColumnSelection:
    """Resolve `options` against `table`, whose columns may have the second names in `aliases`."""
    names = table.columns
    label = find_column(names, options.label, "--label", origin, aliases) if options.label else None
    text = [find_column(names, name, "--text", origin, aliases) for name in options.text]
    if not text and set(options.model_text_columns) <= set(names):
        text = list(options.model_text_columns)
    if label in text:
        raise UsageError(f"{origin}: {label!r} cannot be both --text and --label. Change one.")
    warning = None
    if not text:
        excluded = {label, *(match_column(names, name, aliases) for name in options.excluded)}
        columns = [column for column in table if column.name not in excluded]
        text, warning = _infer_text_columns(columns, options, origin, aliases)
    text = list(dict.fromkeys(text))
    metadata = {"input": origin, "text": " + ".join(text)}
    if questions := [aliases[name] for name in text if not aliases.get(name, name).endswith(name)]:
        metadata["question"] = " + ".join(questions)
    if label:
        metadata["label"] = label
    warnings = (f"{origin}: {warning}",) if warning else ()
    return ColumnSelection(tuple(text), label, metadata, warnings)


def _infer_text_columns(
    columns: list[pl.Series], options: ReadOptions, origin: str, aliases: Mapping[str, str]
) -> tuple[list[str], str | None]:
    """Return the names of the text columns among `columns`, and a warning if one applies."""
    names = [column.name for column in columns]
    wordings = {name: alias for name, alias in aliases.items() if not alias.endswith(f".{name}")}
    scored = (score_column(c, c.name, wordings.get(c.name, c.name)) for c in columns)
    candidates = [candidate for candidate in scored if candidate]
    if not any(candidate.is_plausible for candidate in candidates):
        for column in columns:
            if normalize_name(column.name) in TEXT_NAMES and not column.count():
                return [column.name], None
    if not candidates:
        raise SentclustError(
            f"{origin}: no column holds text. Name one with --text: {format_names(names)}."
        )
    selected = select_candidates(candidates)
    if pair := find_opposed_pair(selected, candidates):
        return pair, f"joined {format_names(pair)} into one text. To use one, name it with --text."
    if len(selected) > 1:
        choices = {other.name: wordings.get(other.name) for other in selected}
        raise build_ambiguity_error(choices, options, origin)
    best = selected[0]
    if len(options.model_text_columns) > 1:
        return [best.name], (
            f"used {best.name!r} as the text, but the model was fitted on "
            f"{format_names(options.model_text_columns)} joined. Name them with --text."
        )
    if len(columns) > 1 and not best.is_plausible and best.name_weight < TEXT_WEIGHT:
        return [best.name], (
            f"used {best.name!r} as the text, but it does not look like free text. Choose with "
            f"--text from: {format_names(names)}."
        )
    return [best.name], None


def build_ambiguity_error(
    choices: Mapping[str, str | None], options: ReadOptions, origin: str
) -> UsageError:
    """Return an error with a command for each of `choices`: column names and their questions."""
    command = "sentclust predict MODEL" if options.model_text_columns else "sentclust run"
    path = "-" if origin == STANDARD_INPUT else re.sub(r"(?i)(?<=\.zip)/.*", "", origin)
    commands = []
    for name, question in list(choices.items())[:10]:
        usage = f"{command} {shlex.quote(path)} --text {shlex.quote(name)}"
        usage = f"`text={name!r}`" if origin == DATA_FRAME else f"`{usage}`"
        commands.append(f"{usage} for {format_names([question])}" if question else usage)
    return UsageError(
        f"{origin}: {len(choices)} columns are equally likely to be the text. Choose one: "
        f"{', or '.join(commands)}. Columns of one table are joined if you name several."
    )


def match_column(columns: Sequence[str], name: str, aliases: Mapping[str, str]) -> str | None:
    """Return the one of `columns` with this `name`, alias or 1-based position, ignoring case."""
    for normalize in (str, str.casefold, normalize_name):
        for names in (columns, [aliases.get(column, "") for column in columns]):
            keys = list(map(normalize, names))
            if (key := normalize(name)) and keys.count(key) == 1:
                return columns[keys.index(key)]
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(columns):
        return columns[int(name) - 1]
    return None


def find_column(
    columns: Sequence[str],
    name: str,
    option: str,
    origin: str,
    aliases: Mapping[str, str] | None = None,
) -> str:
    """Like `match_column`, but raise an error that names `origin` and `option` if none matches."""
    if (column := match_column(columns, name, aliases or {})) is None:
        raise UsageError(
            f"{origin}: {option} {name!r} is not a column. Choose from: {format_names(columns)}."
        )
    return column


def find_rating_column(table: pl.DataFrame) -> str | None:
    """Return the first column of `table` that is named as a rating and holds 1 to 5 stars."""
    for column in table:
        if _RATING_NAME.search(split_name(column.name)):
            labels = normalize_labels(column).drop_nulls().unique()
            if 1 < len(labels) <= 50 and map_labels_to_polarity(labels.to_list()):
                return column.name
    return None


def normalize_labels(column: pl.Series) -> pl.Series:
    """Return `column` as stripped class names: `4.0` is `4`, and case variants are unified."""
    if column.dtype.is_float():
        column = column.alias("").fill_nan(None)
    labels = cast_to_text(column).str.strip_chars().replace("", None).alias("label")
    labels = labels.str.replace(r"^(-?\d+)[.,]0{1,2}$", "$1")
    counts = labels.drop_nulls().value_counts().sort("count", "label", descending=True)
    spellings = counts.select(pl.col("label").first().over(pl.col("label").str.to_lowercase()))
    return labels.replace(counts["label"], spellings["label"])


def _clear_missing(texts: pl.Series) -> pl.Series:
    """Return `texts` with the empty string for each null and each of `MISSING_MARKERS`."""
    texts = texts.fill_null("") if texts.has_nulls() else texts
    # Only the short texts are compared, because `replace` would hash every text.
    short_rows = np.flatnonzero(count_bytes(texts) <= _MAX_MARKER_BYTES)
    rows = short_rows[[text in MISSING_MARKERS for text in take_strings(texts, short_rows)]]
    return texts.clone().scatter(rows, "") if len(rows) else texts


def _join_texts(parts: list[pl.Series]) -> pl.Series:
    """Concatenate `parts` row by row, so that each part ends a sentence."""
    text = parts[0]
    for part in parts[1:]:
        head = text.str.strip_chars_end()
        separator = (
            pl.when((head == "") | (part == "")).then(pl.lit(""))
            .when(head.str.contains(r"[.!?؟…]$")).then(pl.lit("\n"))
            .otherwise(pl.lit(" .\n"))
        )  # fmt: skip
        text = pl.select(pl.concat_str(pl.lit(head), separator, pl.lit(part))).to_series()
    return text.alias("text")
