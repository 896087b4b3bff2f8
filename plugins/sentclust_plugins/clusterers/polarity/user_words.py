"""The positive, negative and neutral words of `--words`, laid over the default lexicon."""

from collections.abc import Mapping

from sentclust import UsageError, Vectors
from sentclust_plugins.common.lexicon.lexicon import load_default_lexicon, read_default_table
from sentclust_plugins.common.lexicon.roles import SKIPPED_ROLES, Role

GRADE_BY_GROUP = {"positive": 5.0, "negative": -5.0, "neutral": 0.0}


def build_lexicon_table(word_groups: Mapping[str, Vectors]) -> bytes:
    """Return the default table with a line added for each phrase of `word_groups`.

    A model stores the whole table, because its calibration holds for no other lexicon.
    """
    grades: dict[str, float] = {}
    for group, phrases in word_groups.items():
        if (grade := GRADE_BY_GROUP.get(group.lower())) is None:
            raise UsageError(
                f"polarity: --words has a group {group!r}. Use positive, negative or neutral; "
                "for seed words, add --preset topics or --topics auto."
            )
        assert phrases.counts.words is not None
        for words in filter(None, phrases.counts.words.to_lists()):
            entry = _format_entry(words)
            if grades.setdefault(entry, grade) != grade:
                raise UsageError(f"polarity: --words has {entry!r} in two groups. Keep one.")
    lines = (f"{entry}\t{grade}\t{_get_roles(entry, grade)}\n" for entry, grade in grades.items())
    return read_default_table() + "".join(lines).encode()


def _format_entry(words: list[str]) -> str:
    """Return the phrase `words` without those that matching skips."""
    lexicon = load_default_lexicon()
    kept = [word for word in words if not lexicon.get_roles(word) & SKIPPED_ROLES] or words
    return " ".join(" ".join(kept).split())


def _get_roles(entry: str, grade: float) -> int:
    emoji_role = load_default_lexicon().get_roles(entry) & Role.EMOJI
    return int((Role.OPINION if grade else 0) | emoji_role | Role.USER)
