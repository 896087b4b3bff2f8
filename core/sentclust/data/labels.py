"""Interpreting class labels, such as star ratings, as polarities."""

import re
from collections.abc import Sequence

_LABELS_BY_POLARITY = {
    "positive": {"pos", "positive", "+", "good", "true", "ايجابي", "إيجابي", "ايجابى", "إيجابى"},
    "negative": {"neg", "negative", "-", "bad", "false", "سلبي", "سلبى"},
    "neutral": {"neu", "neutral", "mixed", "محايد"},
}
# A number with an optional scale and unit: `4`, `4,5`, `2/5`, `3 out of 5 stars`.
_NUMERIC_LABEL = re.compile(
    r"([+-]?\d+(?:[.,]\d+)?)\s*(?:(?:/|out of|of|من)\s*5(?:\.0)?)?\s*(?:stars?|★|⭐|نجوم|نجمة)?"
)

# The five-star scale. A rating between the two thresholds is neutral.
_MIN_RATING = 0.5
_MAX_NEGATIVE_RATING = 2
_MIN_POSITIVE_RATING = 4
_MAX_RATING = 5


def map_labels_to_polarity(labels: Sequence[str]) -> list[str] | None:
    """Return `positive`, `negative` or `neutral` for each of `labels`; None if any is unknown.

    Pass all the distinct labels of a column together: a number's polarity depends on the scale.
    """
    normalized_labels = [label.strip().lower() for label in labels]
    polarities = [
        polarity
        for label in normalized_labels
        for polarity, known_labels in _LABELS_BY_POLARITY.items()
        if label in known_labels
    ]
    if len(polarities) == len(labels):
        return polarities
    values = [value for label in normalized_labels if (value := _parse_number(label)) is not None]
    return _classify_numbers(values) if len(values) == len(labels) else None


def _classify_numbers(values: list[float]) -> list[str] | None:
    """Return the polarity of each of `values`, or None if together they fit no known scale."""
    distinct_values = set(values)
    if distinct_values == {1, 2}:  # Ambiguous: class codes or star ratings.
        return None
    if distinct_values <= {0, 1}:
        return ["positive" if value else "negative" for value in values]
    if distinct_values <= {-1, 0, 1}:
        return [("negative", "neutral", "positive")[int(value) + 1] for value in values]
    if min(values) >= _MIN_RATING and max(values) <= _MAX_RATING:
        return [_classify_rating(value) for value in values]
    return None


def _classify_rating(rating: float) -> str:
    if rating >= _MIN_POSITIVE_RATING:
        return "positive"
    return "negative" if rating <= _MAX_NEGATIVE_RATING else "neutral"


def _parse_number(label: str) -> float | None:
    """Return the number in `label` or its count of filled star symbols, or None if neither."""
    if not label.strip("★⭐☆\ufe0f "):
        return label.count("★") + label.count("⭐")
    match = _NUMERIC_LABEL.fullmatch(label)
    return float(match[1].replace(",", ".")) if match else None
