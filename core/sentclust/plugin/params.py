"""Parameter declarations, so that method strings, TOML and Python produce equal methods."""

import math
import numbers
import operator
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import attrs

from sentclust.errors import UsageError

type Value = bool | int | float | str

_BOUND_DESCRIPTIONS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
_TYPE_DESCRIPTIONS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@attrs.frozen
class Parameter:
    """A parameter's default, help text and allowed values."""

    default: Value
    help: str
    bounds: tuple[tuple[str, float], ...] = ()
    """Pairs of a comparison in `operator`, such as `ge`, and its limit."""
    choices: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        """A description of the allowed values."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        limits = " and ".join(
            f"{_BOUND_DESCRIPTIONS[comparison]} {limit:.12g}" for comparison, limit in self.bounds
        )
        return _TYPE_DESCRIPTIONS[type(self.default)] + (f", {limits}" if limits else "")

    def parse_value(self, raw_value: Any, name: str) -> Value:
        """Convert `raw_value` to the default's type, or raise a `UsageError` that shows `name`."""
        with suppress(ValueError, TypeError, KeyError, OverflowError):
            value = self._coerce_type(raw_value)
            is_in_bounds = all(
                getattr(operator, comparison)(value, limit) for comparison, limit in self.bounds
            )
            if is_in_bounds and (not self.choices or value in self.choices):
                return value
        raise UsageError(f"{name}={raw_value} is not allowed: give {self.allowed}.")

    def _coerce_type(self, raw_value: Any) -> Value:
        if isinstance(self.default, bool):
            return _BOOLEANS[str(raw_value).lower()]
        if isinstance(self.default, str):
            return str(raw_value)
        if isinstance(raw_value, bool) or not math.isfinite(number := float(raw_value)):
            raise ValueError(raw_value)
        if isinstance(self.default, float):
            return number
        if not number.is_integer() or abs(number) >= 2**63:
            raise ValueError(raw_value)
        return int(raw_value if isinstance(raw_value, numbers.Integral) else number)


def to_public_name(attribute: str) -> str:
    """Return the name of `attribute` in a method string: `min_rows` is `min-rows`."""
    return attribute.rstrip("_").replace("_", "-")


def param[V: (bool, int, float, str)](
    default: V,
    help: str,
    *,
    ge: float | None = None,
    gt: float | None = None,
    le: float | None = None,
    lt: float | None = None,
    choices: Sequence[str] = (),
) -> V:
    """Declare a parameter with the type of its `default`: bool, int, float or str.

    `help` is shown by `list-plugins`. `ge`, `gt`, `le` and `lt` bound a number, and `choices`
    lists the allowed strings.
    """
    limits = {"ge": ge, "gt": gt, "le": le, "lt": lt}
    bounds = tuple((comparison, limit) for comparison, limit in limits.items() if limit is not None)
    parameter = Parameter(default, help, bounds, tuple(choices))

    def convert_field(raw_value: Any, field: Any) -> Value:
        return parameter.parse_value(raw_value, to_public_name(field.name))

    converter: Any = attrs.Converter(convert_field, takes_field=True)
    return attrs.field(default=default, converter=converter, metadata={"param": parameter})
