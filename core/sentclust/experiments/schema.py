"""Type validation for the tables of a config file."""

from collections.abc import Mapping
from typing import Any

from sentclust.errors import UsageError, build_unknown_name_error

type Schema = Mapping[str, tuple[type, ...]]
"""The allowed types of each key. An empty tuple allows any type."""

_TYPE_NAMES = {
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


def validate_table(table: Any, schema: Schema, table_name: str) -> dict[str, Any]:
    """Return a copy of `table` if it matches `schema`. Errors call it `table_name`."""
    if not isinstance(table, Mapping):
        raise UsageError(f"{table_name} is {table!r}: give a table with {', '.join(schema)}.")
    for key, value in table.items():
        if key not in schema:
            raise build_unknown_name_error(f"{table_name} key", str(key), schema)
        if schema[key] and type(value) not in schema[key]:
            expected = " or ".join(_TYPE_NAMES[allowed_type] for allowed_type in schema[key])
            raise UsageError(f"{key} = {value!r} in {table_name}: give {expected}.")
    return dict(table)


def ensure_list(value: Any) -> list[Any]:
    """Return `value` if it is a list, and `[value]` otherwise."""
    return value if isinstance(value, list) else [value]
