"""Finding the header rows among the first rows of a delimited file or a sheet."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from statistics import median, mode
from typing import Any

import attrs
import numpy as np
import polars as pl

from sentclust.data.arrays import Bools
from sentclust.io import names
from sentclust.io.source import Source

type Row = list[str]
HEAD_ROWS = 200  # The number of rows that `find_header` needs.
MAX_TITLE_ROWS = MAX_FOOTER_ROWS = 30
MAX_KEY_WORDS = 3  # As in `1/3/2026 10:00 AM`.
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*(?i:[ap]m)?")
_SURVEY_MARKER = re.compile(r'\{"ImportId".*|Open-Ended Response')  # Qualtrics, SurveyMonkey.
_ANNOTATION = re.compile(
    r"(?i)[dcs]|discrete|continuous|class|meta|ignore|str(ing)?|(free )?text|varchar|int(eger)?|"
    r"float|num(ber|eric)|date|(date)?time|bool(ean)?|(open-ended )?response|:?-{2,}:? *|"
    r"[(\[].{1,12}[)\]]|[%#$€£]|[01]-(5|10)"
)
"""A type, a unit or a horizontal rule, under a column's name."""
_TOTAL_WORD = "(grand )?totals?|المجموع|الإجمالي"
_TOTAL_ROW = re.compile(rf"(?i)({_TOTAL_WORD})[\d\W]*")


@attrs.frozen
class Header:
    """The `titles` of a table's columns, its header `rows`, and its first data row's index."""

    titles: Row
    rows: list[Row]
    data_start: int

    def mask_data_rows(
        self, first_cells: pl.Series, get_row: Callable[[int], Sequence[Any]], source: Source
    ) -> Bools:
        """Return False for each row that is blank, a total or a repeated header.

        `get_row` is called only with the indices whose text in `first_cells` allows for that.
        """
        is_data = np.ones(len(first_cells), bool)
        if len(self.titles) > 1:  # In a single column, a blank row is an empty document.
            titles = "".join(f"|{pl.escape_regex(row[0][:100]) or '$'}" for row in self.rows)
            pattern = rf"^\ufeff?(?:\s*$|(?i:{_TOTAL_WORD}){titles})"
            for index in first_cells.fill_null("").str.contains(pattern).arg_true():
                is_data[index] = self._is_data_row(get_row(index), source)
        return is_data

    def _is_data_row(self, cells: Sequence[Any], source: Source) -> bool:
        row = ["" if cell is None else cell for cell in cells]
        text = " ".join(map(str, row))
        if [str(row[0]).lstrip("\ufeff"), *row[1:]] in self.rows or _TOTAL_ROW.fullmatch(text):
            source.add_warning("skipped the rows that hold totals or repeat the header.")
            return False
        return bool(text.strip())

    def count_footer_rows(self, rows: Sequence[Sequence[Any]], source: Source) -> int:
        """Return how many of the last `rows` are one-cell notes after a gap or a fence."""
        tail = [list(map(str, row)) for row in rows[-MAX_FOOTER_ROWS:]]
        body_count = max((i for i, row in enumerate(tail, 1) if count_filled(row[1:])), default=0)
        key_words = max((len(row[0].split()) for row in tail[:body_count]), default=math.inf)
        # Unless the first column holds ids, dates or names, a lone first cell may be a document.
        has_keys = key_words <= MAX_KEY_WORDS and not names.is_text_name(self.titles[0])
        for index, row in enumerate(tail[body_count:], body_count):
            notes = [note[0] for note in tail[index:] if count_filled(note)]
            has_prose = any(len(note.split()) > key_words for note in notes)
            is_fence = row[0] == "```" and (len(row) > 1 or len(notes) == 1)
            if is_fence or (has_keys and has_prose and not count_filled(row)):
                source.add_warning(f"skipped {names.format_names(notes[:3])} below the table.")
                return len(tail) - index
        return 0

    def build_table(self, columns: Iterable[pl.Series]) -> pl.DataFrame:
        """Name the `columns`, and drop those that have neither a title nor a value."""
        named = zip(self.titles, names.deduplicate_names(self.titles), columns, strict=True)
        is_single = len(self.titles) == 1
        return pl.DataFrame({n: c for t, n, c in named if t.strip() or is_single or c.count()})


def count_filled(row: Row) -> int:
    """Return the number of non-blank cells in `row`."""
    return sum(map(bool, map(str.strip, row)))


def get_used_width(row: Row) -> int:
    """Return the number of cells of `row` up to the last non-blank one."""
    return max((position for position, cell in enumerate(row, 1) if cell.strip()), default=0)


def is_value(cell: str) -> bool:
    """Return whether `cell` is a number, date or statement rather than a name."""
    is_statement = len(cell[:500].split()) > 5 and not re.search("[?؟]|:$", cell)
    return is_statement or cell.endswith("!") or bool(_NUMBER_OR_DATE.fullmatch(cell.strip()))


def has_text_name(row: Row, source: Source) -> bool:
    """Return whether a cell of `row` is a common text column name, or one given by `--text`."""
    requested = [name.strip() for name in source.options.text if not name.isdecimal()]
    normalized = set(map(names.normalize_name, requested)) - {""}
    cells = [cell.strip() for cell in row if len(cell) < 1000]
    unpunctuated = [cell for cell in cells if not cell.endswith((".", "!"))]
    return any(cell in requested for cell in cells) or any(
        names.is_text_name(cell) or names.normalize_name(cell) in normalized
        for cell in unpunctuated
    )


def find_header(rows: list[Row], source: Source) -> Header:
    """Return the header among the first `rows`. Report titles and extra rows to `source`."""
    filled_indices = [index for index, row in enumerate(rows) if count_filled(row)]
    if not source.options.header:
        return Header([""] * len(rows[filled_indices[0]]), [], filled_indices[0])
    index = _find_header_index(rows, filled_indices, source)
    if skipped := [" ".join(rows[above]).strip() for above in filled_indices if above < index]:
        shown = names.format_names(skipped[:3])
        source.add_warning(f"skipped {shown} above the header. If it is data, use --no-header.")
    stop, titles = index + 1, rows[index]
    while stop < min(index + 4, len(rows)) and _is_extra_header(rows, index, stop):
        stop += 1
    if extra_rows := rows[index + 1 : stop]:
        shown = names.format_names(list(filter(None, extra_rows[0]))[:3])
        source.add_warning(f"skipped {len(extra_rows)} extra header row(s), from {shown}.")
        titles = _merge_header_rows(titles, extra_rows[0], source)
    return Header(titles, rows[index:stop], stop)


def _find_header_index(rows: list[Row], filled_indices: list[int], source: Source) -> int:
    width = mode(sorted((get_used_width(rows[i]) for i in filled_indices), reverse=True))
    first_full = next(index for index in filled_indices if get_used_width(rows[index]) >= width)
    positions = [
        i for i in filled_indices[:MAX_TITLE_ROWS] if i <= first_full or _is_under_titles(rows, i)
    ]
    certain = [index for index in positions if _is_header(rows, index, source)]
    is_data = _is_data(rows, first_full)

    def rank_row(index: int) -> tuple[bool, int, bool]:
        is_title = names.normalize_name("".join(rows[index])) in names.TITLE_NAMES
        is_named = has_text_name(rows[index], source) and not is_title
        return is_named, count_filled(rows[index]), index in certain

    index = max(certain + [first_full] * (not is_data), key=rank_row, default=first_full)
    if index not in certain:
        name, shown = "".join(rows[index]).strip(), names.format_names(rows[index][:4])
        if count_filled(rows[index]) == 1 and name[-1] not in "?؟":
            is_data |= " " in name or median(len("".join(row)) for row in rows) < 3 * len(name)
            # Of two leading words, either may be the header.
            is_data |= any(len(" ".join(rows[i]).split()) == 1 for i in filled_indices[1:2])
        if is_data:
            raise source.build_error(
                f"the first row ({shown}) looks like data, not column names. Add --no-header if it "
                "is data, --skip-rows N if it is a title, or --text NAME if it is the header."
            )
        source.add_warning(f"used {shown} as the header. If it is data, add --no-header.")
    elif _may_be_title(rows, index):
        shown = names.format_names(rows[index + 2])
        source.add_warning(f"read {shown} as a document. If it is the header, add --text {shown}.")
    return index


def _may_be_title(rows: list[Row], index: int) -> bool:
    """Return whether row `index` is one cell above a blank row and a row of one or two words."""
    word_counts = [len(" ".join(row).split()) for row in rows[index + 1 : index + 3]]
    return len(rows[index]) == 1 and word_counts in ([0, 1], [0, 2])


def _is_under_titles(rows: list[Row], index: int) -> bool:
    """Return whether the rows above `index` are narrower, or are short and set off by a gap."""
    row, counts = rows[index], [count_filled(row) for row in rows[:index]]
    if sum(map(names.is_common_name, row)) < 2 and any(map(is_value, row)):
        return False
    is_set_off = counts[-1] == 0 or (max(counts) == 1 and sum(counts) < 4)
    are_short = all(len(cell) <= 120 for title in rows[:index] for cell in title)
    return max(counts) < count_filled(row) or (is_set_off and are_short)


def _is_header(rows: list[Row], index: int, source: Source) -> bool:
    """Return whether row `index` has known names, or words above a column of numbers."""
    row, name_count = rows[index], sum(map(names.is_common_name, rows[index]))
    is_class = has_text_name(_find_recurring_cells(rows, index), source)  # Such as `review`.
    return (
        name_count > 1
        or (has_text_name(row, source) and not is_class)
        or (name_count == 1 and not _is_data(rows, index))
        or _has_survey_marker(rows[index + 1 : index + 3])
        or (count_filled(row) > 1 and _count_words_above_numbers(rows, index) > 0)
    )


def _is_data(rows: list[Row], index: int) -> bool:
    has_pandas_names = rows[index] == list(map(str, range(len(rows[index]))))
    has_values = any(map(is_value, rows[index])) or bool(_find_recurring_cells(rows, index))
    return has_values and not has_pandas_names


def _find_recurring_cells(rows: list[Row], index: int) -> Row:
    """Return the cells of row `index` that recur below it, as classes do and names do not."""
    start = index + 1 + (len(rows) > index + 5)  # A second header row may repeat some names.
    below = {cell for row in rows[start:] if row != rows[index] for cell in enumerate(row)}
    return [cell for i, cell in enumerate(rows[index]) if cell.strip() and (i, cell) in below]


def _find_cells_above_numbers(rows: list[Row], index: int) -> Row:
    """Return the cells of row `index` whose columns contain only numbers or dates below it."""
    columns = zip(rows[index], *filter(count_filled, rows[index + 1 :]), strict=False)
    values = ((cell, list(filter(None, below))) for cell, *below in columns)
    return [c for c, below in values if below[1:] and all(map(_NUMBER_OR_DATE.fullmatch, below))]


def _count_words_above_numbers(rows: list[Row], index: int) -> int:
    cells = _find_cells_above_numbers(rows, index)
    return sum(bool(re.match(r"(?i)(?!n/?a$|null$|nan$)\W?[^\W\d]", cell)) for cell in cells)


def _has_survey_marker(rows: list[Row]) -> bool:
    return any(_SURVEY_MARKER.fullmatch(cell) for row in rows for cell in row)


def _is_extra_header(rows: list[Row], header_index: int, index: int) -> bool:
    """Return whether row `index` holds question wording, answer options, import ids or types."""
    row, is_second = rows[index], index == header_index + 1
    cells, pairs = list(filter(None, row)), list(zip(rows[header_index], row, strict=False))
    if _has_survey_marker(rows[index : index + 2]):
        return True
    if len(pairs) < 2 or not cells or row == rows[header_index]:
        return False
    if all(map(_ANNOTATION.fullmatch, cells)) and (len(cells) > 1 or not is_second):
        return not _find_recurring_cells(rows, index)
    if set(cells) == {"-"}:  # The unit of a dimensionless number.
        return is_second and _find_cells_above_numbers(rows, index).count("-") == len(cells)
    if is_second and _find_cells_above_numbers(rows, index)[:2] == ["", ""]:
        # Answer options are listed under a question that spans untitled columns.
        return any(cell and not title for title, cell in pairs)
    evidence = _count_words_above_numbers(rows, index)
    cells = [cell for cell in cells if not _ANNOTATION.fullmatch(cell)]
    evidence += evidence >= len(cells)  # A row of units.
    evidence += sum(names.normalize_name(t) == names.normalize_name(c) != "" for t, c in pairs)
    evidence += all(row) and sum(bool(re.search("[?؟]", cell)) for cell in cells)
    has_data = any(map(_NUMBER_OR_DATE.fullmatch, cells)) or _find_recurring_cells(rows, index)
    return is_second and evidence > 1 and not has_data


def _merge_header_rows(titles: Row, second_row: Row, source: Source) -> Row:
    """Return `titles` with untitled columns named from `second_row`, and record its wording."""
    merged, question = [], ""
    for title, wording in zip(titles, second_row + [""] * len(titles), strict=False):
        question = title.strip() or question
        merged.append(title if title.strip() or not wording else f"{question} - {wording}")
        if len(wording) > len(title.strip()) > 0 and not _ANNOTATION.fullmatch(wording):
            source.aliases[question] = " ".join(wording.split())
    return merged
