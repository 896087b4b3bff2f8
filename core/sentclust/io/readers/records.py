"""Finding the records in nested JSON, and flattening them to a table with dotted column names."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import polars as pl

from sentclust.io import limits
from sentclust.io.columns import build_ambiguity_error, match_column
from sentclust.io.names import TEXT_NAMES, deduplicate_names, format_names, normalize_name
from sentclust.io.source import Source
from sentclust.io.text_column import (
    MIN_RIVAL_RATIO,
    SAMPLE_ROWS,
    TEXT_WEIGHT,
    Candidate,
    score_column,
    weigh_name,
)
from sentclust.io.values import build_column, replace_lone_surrogates

type Record = dict[str, Any]
type KeyPath = tuple[str, ...]
MAX_DEPTH = 10
MAX_NESTED_KEYS = 200  # An object with more keys is a mapping, and is not split into columns.


def convert_to_records(value: Any, name: str) -> list[Record]:
    """Return the records that the JSON `value` holds. A bare string gets the key `name`."""
    if isinstance(value, list):
        if all(type(item) is dict for item in value):
            return value
        if all(type(item) is list for item in value):  # A header, then rows.
            titles = deduplicate_names(list(map(str, value[0])))
            return [dict(zip(titles, row, strict=False)) for row in value[1:]]
        is_table = all(isinstance(item, dict | str | None) for item in value)
        return [item if isinstance(item, dict) else {name: item} for item in value if is_table]
    if not isinstance(value, dict):
        return []
    parts, rows = list(value.values()), value.get("data")
    if (
        isinstance(value.get("columns"), list)
        and isinstance(rows, list)
        and list in map(type, rows)
    ):
        return convert_to_records([value["columns"], *rows], name)  # pandas, orient="split".
    if set(map(type, parts)) == {dict}:
        row_keys = dict.fromkeys(chain.from_iterable(parts))
        if all(map(str.isdecimal, row_keys)) or ("text" in value and _have_similar_keys(parts)):
            return [{key: part.get(row) for key, part in value.items()} for row in row_keys]
        if _have_similar_keys(parts):
            return [{"key": key} | part for key, part in value.items()]
    lists = {key: part for key, part in value.items() if isinstance(part, list) and part}
    if len(lists) == len(parts) and _have_similar_keys([part[0] for part in parts]):
        return [{"key": key} | row for key in lists for row in convert_to_records(lists[key], name)]
    is_columnar = len(lists) == len(parts) or TEXT_NAMES & set(map(normalize_name, lists))
    has_objects = any(isinstance(part[0], dict | list) for part in lists.values())
    if is_columnar and not has_objects and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    return [value]


def _have_similar_keys(parts: list[Any]) -> bool:
    return len(parts) > 1 and all(
        isinstance(part, dict) and 3 * len(part.keys() & parts[0]) >= 2 * len(parts[0]) > 0
        for part in parts
    )


def extract_records(records: list[Record], path: KeyPath, has_siblings: bool) -> list[Record]:
    """Return the records at `path` under `records`, each with its parent's fields as `parent`.

    A sole parent is left out, unless `has_siblings` says that other batches hold more.
    """
    for key in path:
        children = []
        for record in records:
            found = convert_to_records(record.get(key), key)
            if has_siblings or len(records) > 1:
                parent = {k: v for k, v in record.items() if k != key and not isinstance(v, list)}
                found = [child | {"parent": child.get("parent", parent)} for child in found]
            children += found
        records = children
    return records


def _iter_tables(records: list[Record], path: KeyPath) -> Iterator[tuple[KeyPath, list[Record]]]:
    """Yield the path and a sample of `records`, and of each table nested in them."""
    sample = records[:: 1 + len(records) // SAMPLE_ROWS]
    yield path, sample
    yield from _iter_nested_tables(sample, path)


def _iter_nested_tables(records: list[Record], path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    for key in keys[:MAX_NESTED_KEYS] if len(path) < MAX_DEPTH else ():
        values = [record[key] for record in records if record.get(key)]
        tables = [convert_to_records(value, key) for value in values if not _pivot_answers(value)]
        is_table = any(len(table) > 1 for table in tables) or list in set(map(type, values))
        if children := list(chain.from_iterable(tables)):
            yield from (_iter_tables if is_table else _iter_nested_tables)(children, (*path, key))


def find_record_path(records: list[Record], source: Source) -> KeyPath:
    """Return the key path under `records` of the table that has the text. Raise on a tie."""
    tables = dict(_iter_tables(records, ()))
    if len(tables) == 1:
        return ()
    columns = {path: c for path in tables if (c := _score_table(tables[path], path, source))}
    plausible = [path for path, c in columns.items() if c.is_plausible and len(tables[path]) > 1]
    named = [p for p in plausible if columns[p].name_weight >= TEXT_WEIGHT or source.options.text]
    # A table's key is evidence too. The outer of two similar tables is the main one.
    scores = {
        path: columns[path].score * min(weigh_name(" ".join(path)), 2) / TEXT_WEIGHT ** len(path)
        for path in plausible or [p for p in columns if len(tables[p]) >= len(tables[()])]
        if not any(path[: len(outer)] == outer != path for outer in named)
    }
    best = max(scores, key=scores.__getitem__, default=())
    names = {path: ".".join((*path, columns[path].name)) for path in plausible}
    rivals = [names[p] for p in plausible if scores.get(p, 0) > MIN_RIVAL_RATIO * scores[best]]
    if len(rivals) > 1:
        raise build_ambiguity_error(dict.fromkeys(rivals), source.options, source.name)
    if (skipped := [names[path] for path in named if path != best]) and not source.options.text:
        source.add_warning(f"did not read {format_names(skipped)}. Name it with --text to read it.")
    if best:
        source.metadata["records"] = ".".join(best)
    return best


def _score_table(records: list[Record], path: KeyPath, source: Source) -> Candidate | None:
    """Return the best text column of `records`, among those that `--text` names if it is given."""
    fields = islice(_flatten_records(records, ()), 5 * MAX_NESTED_KEYS)
    columns = {".".join(keys): values for keys, values, _ in fields}
    names = list(columns)
    if source.options.text:
        aliases = {name: ".".join((*path, name)) for name in names}
        names = list(filter(None, [match_column(names, source.options.text[0], aliases)]))
    scored = (score_column(build_column(columns[name]), name, name) for name in names)
    return max(filter(None, scored), key=lambda candidate: candidate.score, default=None)


def _pivot_answers(value: Any) -> Record:
    """Return the answers in the list or mapping `value` by question; empty for other values."""
    fields = {}
    items = value.values() if isinstance(value, dict) else value
    for item in items if isinstance(value, dict | list) else ():
        match item:
            case {"field": {"ref": key} | {"id": key}, "type": str(kind)}:  # Typeform.
                fields[str(key)] = item.get(kind)
            case {"questionId": key, "textAnswers": {"answers": [{"value": answer}, *_]}}:
                fields[str(key)] = answer  # Google Forms.
            case {"id": key, "answers": [dict(answer), *_]}:  # SurveyMonkey.
                fields[str(key)] = answer.get("text")
            case {"userComment": _} | {"developerComment": _}:  # Google Play.
                fields |= item
            case _:
                break
    return fields


def _flatten_records(
    records: Sequence[Record], path: KeyPath, is_derived: bool = False
) -> Iterator[tuple[KeyPath, list[Any], bool]]:
    """Yield each field's key path, its values, and whether it comes from a pivoted list."""
    for key in dict.fromkeys(chain.from_iterable(records)):
        values = [record.get(key) for record in records]
        types, key_path = set(map(type, values)), (*path, key)
        if types & {list, dict} and any(pivoted := [_pivot_answers(value) for value in values]):
            yield from _flatten_records(pivoted, key_path, True)
        if dict in types and len(path) < MAX_DEPTH:
            objects = [value if type(value) is dict else {} for value in values]
            if 0 < len(set(chain.from_iterable(objects))) <= MAX_NESTED_KEYS:
                yield from _flatten_records(objects, key_path, is_derived)
                values = [
                    None if item else value for value, item in zip(values, objects, strict=True)
                ]
                if values.count(None) == len(values):
                    continue
        yield key_path, values, is_derived


def build_record_table(records: Sequence[Record], source: Source) -> pl.DataFrame:
    """Return `records` as a table, and note the key paths of nested fields in `source.layout`."""
    columns: dict[str, pl.Series] = {}
    for path, values, is_derived in _flatten_records(records, ()):
        path = tuple(map(replace_lone_surrogates, path))
        name = ".".join(path)
        while name in columns:  # The key "a.b" and the key "b" under "a".
            name += "_"
        columns[name] = build_column(values)
        maximum = min(limits.MAX_COLUMNS, limits.MAX_CELLS // len(records))
        source.check_limit(len(columns), maximum, "distinct keys", "Give the records the same keys")
        if (name,) != path:
            source.layout.json_paths[name] = () if is_derived else path
        if prefix := source.metadata.get("records"):
            source.aliases[name] = f"{prefix}.{name}"
    return pl.DataFrame(columns or {"text": [None] * len(records)})
