"""User-facing errors. Each message is one line: the method or file, the bad value, the remedy."""

import difflib
from collections.abc import Iterable


class SentclustError(Exception):
    """A run that failed."""

    exit_code = 1


class UsageError(SentclustError, ValueError):
    """An invalid call, whatever the input data."""

    exit_code = 2


def build_unknown_name_error(category: str, name: str, known_names: Iterable[str]) -> UsageError:
    """Return the error for a `name` of some `category` that is not in `known_names`."""
    choices = list(known_names)
    closest = difflib.get_close_matches(name.lower(), choices, n=1)
    suggestion = f" Did you mean {closest[0]}?" if closest else ""
    return UsageError(
        f"Unknown {category} {name!r}.{suggestion} Choose from: {', '.join(choices)}."
    )
