"""A method with its name, and its method string: `name` or `name:key=value,key=value`."""

import re
from collections.abc import Mapping
from typing import Any

import attrs

from sentclust.errors import UsageError, build_unknown_name_error
from sentclust.plugin.estimator_adapter import EstimatorAdapter
from sentclust.plugin.method import Method
from sentclust.plugin.params import Value, to_public_name
from sentclust.plugin.registry import get_registry

# A value with a comma goes in double quotes, and a quote in it is doubled, as in CSV.
_KEY_VALUE = re.compile(r'\s*+([\w-]++)\s*+=\s*+(?:"((?:[^"]|"")*+)"\s*+|([^,]*+))(?:,|\Z)')


def parse_spec(spec: str) -> tuple[str, dict[str, str]]:
    """Split the method string `spec` into its name and its unconverted parameter values."""
    name, _, arguments = spec.partition(":")
    values: dict[str, str] = {}
    arguments, position = arguments.rstrip(), 0
    while position < len(arguments):
        if (match := _KEY_VALUE.match(arguments, position)) is None:
            raise UsageError(f"Cannot read the method {spec!r}: write name:key=value,key=value.")
        key, quoted_value, bare_value = match.groups()
        if key in values:
            raise UsageError(f"The method {spec!r} sets {key} twice: keep one.")
        values[key] = (
            bare_value.strip() if quoted_value is None else quoted_value.replace('""', '"')
        )
        position = match.end()
    return name.strip(), values


def format_spec(name: str, values: Mapping[str, Value]) -> str:
    """Return the method string for `name` and its parameter `values`: `parse_spec` inverted."""
    arguments = ",".join(f"{key}={format_value(value)}" for key, value in values.items())
    return f"{name}:{arguments}" if arguments else name


def format_value(value: Value) -> str:
    """Return `value` as it is written in a method string."""
    if not isinstance(value, str):
        return str(value).lower()
    needs_quotes = value != value.strip() or re.search('[,"]', value)
    return '"' + value.replace('"', '""') + '"' if needs_quotes else value


@attrs.frozen
class Step[M: Method]:
    """A method and its registered name, or its class name if it is not registered."""

    name: str
    method: M

    @classmethod
    def from_spec(cls, kind: str, spec: Any) -> Step[Any]:
        """Build a step of `kind`. `spec` is a method string, a table with a `name`, or a method."""
        if isinstance(spec, EstimatorAdapter):
            return Step(type(spec.estimator).__name__, spec)
        if isinstance(spec, Method) and spec.kind == kind:
            entry = get_registry().find_method_entry(spec)
            return Step(entry.name if entry else type(spec).__name__, spec)
        if isinstance(spec, str):
            return _build_step(kind, *parse_spec(spec))
        if isinstance(spec, Mapping) and isinstance(spec.get("name"), str):
            values = {key: value for key, value in spec.items() if key != "name"}
            return _build_step(kind, spec["name"], values)
        raise UsageError(f'{spec!r} is not a {kind}: give one as "name" or "name:key=value".')

    @property
    def plugin_key(self) -> tuple[str, str]:
        """The kind and the name, which identify the plugin."""
        return self.method.kind, self.name

    def to_spec(self, include_defaults: bool = False) -> str:
        """Return the method string. Default values appear only with `include_defaults`."""
        parameters = self.method.get_parameters()
        values = {
            name: value
            for name, value in self.method.get_values().items()
            if include_defaults or value != parameters[name].default
        }
        return format_spec(self.name, values)

    def __str__(self) -> str:
        return f"the {self.method.kind} {self.name}"


def _build_step(kind: str, name: str, raw_values: Mapping[str, Any]) -> Step[Any]:
    registry = get_registry()
    entry = registry.find_entry(kind, name)
    method_class = registry.load_entry(entry)
    attribute_names = method_class.get_attribute_names()
    for key in raw_values:
        if not attribute_names:
            raise UsageError(f"The {kind} {name} has no parameters: leave out {key}.")
        if to_public_name(key) not in attribute_names:
            raise build_unknown_name_error(f"{name} parameter", key, attribute_names)
    parameters, arguments = method_class.get_parameters(), {}
    try:
        # Convert here as well, because a plain attrs field would keep the string.
        for key, raw_value in raw_values.items():
            public_name = to_public_name(key)
            value = parameters[public_name].parse_value(raw_value, public_name)
            arguments[attribute_names[public_name]] = value
        return Step(entry.name, method_class(**arguments))
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from error
