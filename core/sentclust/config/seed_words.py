"""The user's word groups: lines such as `battery: charge, lasts` or `negative: leaks, too loud`."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from sentclust.errors import UsageError

POLARITIES = ("negative", "positive")
OPINION_GROUPS = (*POLARITIES, "neutral")
"""The group names reserved for sentiment. Any other name seeds a topic."""

_WORD_SEPARATOR = re.compile("[,;،؛\t]")
_LINE_FORMAT = "a name, a colon and its words, as in 'negative: leaks, too loud'"


def read_words(source: Any) -> dict[str, tuple[str, ...]]:
    """Return the distinct words of each group. `source` is a path, or a mapping by group name.

    Groups whose names differ only in case are merged.
    """
    if isinstance(source, str | PathLike):
        raw_groups = _read_word_file(Path(source))
    elif isinstance(source, Mapping):
        raw_groups = list(source.items())
    else:
        raise UsageError(f"words={source!r}: give a file, or a table of word lists by name.")
    groups: dict[str, list[str]] = {}
    display_names = {name: name for name in OPINION_GROUPS}
    for raw_name, raw_words in raw_groups:
        words = _WORD_SEPARATOR.split(raw_words) if isinstance(raw_words, str) else raw_words
        if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
            raise UsageError(f"The words for {raw_name} are {raw_words!r}: give a list of strings.")
        name = str(raw_name).strip()
        name = display_names.setdefault(name.casefold(), name)
        groups.setdefault(name, []).extend(filter(None, map(str.strip, words)))
    for name, group_words in groups.items():
        if not group_words:
            raise UsageError(f"The group {name} has no words: write {_LINE_FORMAT}.")
    return {name: tuple(dict.fromkeys(group_words)) for name, group_words in groups.items()}


def _read_word_file(path: Path) -> list[tuple[str, Any]]:
    from sentclust.io.source import read_text_file

    lines = read_text_file(path).splitlines()
    raw_groups: list[tuple[str, Any]] = []
    for line_number, line in enumerate(lines, 1):
        if line.strip() and not line.lstrip().startswith("#"):
            name, colon, words = line.partition(":")
            if not colon or not name.strip():
                raise UsageError(
                    f"{path}, line {line_number}: {line[:40]!r} should be {_LINE_FORMAT}."
                )
            raw_groups.append((name, words))
    if not raw_groups:
        raise UsageError(f"{path} has no words: on each line write {_LINE_FORMAT}.")
    return raw_groups
