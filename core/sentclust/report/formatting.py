"""The templates' filters: numbers, colors, text direction and settings."""

import json
import re
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NON_LETTERS = re.compile(r"[\W\d]+")
_RIGHT_TO_LEFT_LETTERS = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]+")

_POLARITY_COLORS = {"negative": "#cf4a2c", "positive": "#2273b5", "neutral": "#aab2bd"}
_PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#6f4c9b", "#999933", "#882255", "#44aa99", "#8c6d31", "#332288",
)  # fmt: skip
"""The Okabe-Ito and Tol colors, which most color-blind readers can tell apart."""


def get_color(index: int, name: str = "") -> str:
    """Return the CSS color of the cluster with `index` and `name`."""
    if name in _POLARITY_COLORS:
        return _POLARITY_COLORS[name]
    if index < len(_PALETTE):
        return _PALETTE[index]
    return f"hsl({index * 137 % 360} 55% {35 + index % 3 * 10}%)"


def replace_control_characters(value: object) -> object:
    """Replace control and bidirectional override characters by U+FFFD, if `value` is plain text."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return _CONTROL_CHARACTERS.sub("\ufffd", value)
    return value


def truncate_text(text: str, max_length: int) -> str:
    """Return `text`, or its beginning and an ellipsis in `max_length` characters."""
    if len(text) <= max_length:
        return text
    beginning = text[: max_length - 1]
    whole_words = beginning.rpartition(" ")[0]
    return (whole_words if len(whole_words) > 0.8 * max_length else beginning) + "…"


def detect_direction(text: str) -> str:
    """Return `rtl` or `ltr`, by the majority of the letters of `text`.

    `dir="auto"` uses the first letter, which is wrong for an Arabic review that opens with a brand.
    """
    letters = _NON_LETTERS.sub("", text)
    return "rtl" if 2 * len(_RIGHT_TO_LEFT_LETTERS.sub("", letters)) < len(letters) else "ltr"


def format_integer(count: int) -> str:
    return f"{count:,}"


def format_percent(share: float) -> str:
    """Format `share` as a whole percentage, with a decimal where that would read 0% or 100%."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.0095 else f"{share:.0%}"


def format_css_percent(share: float) -> str:
    return f"{share:.2%}"


def format_settings(settings: Mapping[str, Any]) -> str:
    """Return the pipeline's `settings` as a `--config` file."""
    settings = dict(settings)
    topic_settings = dict(settings.pop("topics", None) or {})
    words = settings.pop("words", {}) | topic_settings.pop("words", {})
    if topic_settings:
        settings["topics"] = topic_settings["k"]
    lines = [f"{key} = {_format_toml(value)}" for key, value in settings.items()]
    if words:
        lines.append("[words]")
        lines += [f"{_format_toml(name)} = {_format_toml(group)}" for name, group in words.items()]
    if topic_settings:
        lines += ["", "# The topics came from:"]
        lines += [f"# {key} = {_format_toml(value)}" for key, value in topic_settings.items()]
    return "\n".join(lines)


def _format_toml(value: object) -> str:
    """Return `value` as an inline TOML value. Strings and numbers have JSON's syntax."""
    if isinstance(value, Mapping):
        pairs = (f"{_format_toml(key)} = {_format_toml(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_format_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
