"""Cutting a long document to an excerpt that keeps its mentions, and adjusting their offsets."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from sentclust.data.aspects import NEGATIVE
from sentclust.report.data import Mention

MAX_EXCERPT_LENGTH = 900
MAX_MENTION_LENGTH = 300
"""In a document that must be cut, characters kept of each mention."""

type Span = tuple[int, int]


def cut_excerpt(text: str, mentions: Sequence[Mention]) -> tuple[str, Sequence[Mention]]:
    """Return the excerpt of `text`, and `mentions`, which are sorted, with offsets into it.

    The first mention of each aspect and sentiment takes precedence. One that does not fit is
    returned with an empty span, so that the filters still find its document.
    """
    if len(text) <= MAX_EXCERPT_LENGTH:
        return text, mentions
    distinct = {mention[:2]: mention for mention in reversed(mentions)}
    starts = [mention[2] for mention in mentions]
    excerpt, position = "", 0
    shifted: list[Mention] = []
    for start, end in _select_spans(text, distinct.values()):
        if text[position:start].strip():
            excerpt += " … " if position else "… "
        elif start > position > 0:
            excerpt += " "
        shift = len(excerpt) - start
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        for aspect, sentiment, left, right in mentions[first:last]:
            shifted.append((aspect, sentiment, left + shift, min(right, end) + shift))
            distinct.pop((aspect, sentiment), None)
        excerpt += text[start:end]
        position = end
    shifted += [(aspect, sentiment, 0, 0) for aspect, sentiment in sorted(distinct)]
    return excerpt + (" …" if position < len(text) else ""), shifted


def _select_spans(text: str, mentions: Iterable[Mention]) -> list[Span]:
    """Return the sorted, disjoint spans of `text` to show: complaints first, then its opening."""
    spans: set[Span] = set()
    remaining_length = MAX_EXCERPT_LENGTH
    for _, sentiment, start, end in sorted(mentions, key=lambda item: item[1] != NEGATIVE):
        length = min(end - start, MAX_MENTION_LENGTH)
        # Complaints may take twice the limit, because the complaint links lead to them.
        allowance = MAX_EXCERPT_LENGTH if sentiment == NEGATIVE else 0
        if (start, start + length) not in spans and length <= remaining_length + allowance:
            spans.add((start, start + length))
            remaining_length -= length
    if remaining_length > MAX_MENTION_LENGTH // 4:
        last_space = text.rfind(" ", remaining_length // 2, remaining_length)
        spans.add((0, last_space if last_space > 0 else remaining_length))
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
