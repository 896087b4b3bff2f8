"""Excerpts of long documents."""

from sentclust.data.aspects import NEGATIVE, POSITIVE
from sentclust.report.highlighting import MAX_EXCERPT_LENGTH, cut_excerpt


def test_keeps_late_mentions_with_adjusted_offsets():
    filler = "filler words " * 200
    text = f"{filler}the battery died{filler}lovely screen{filler}"
    mentions = [
        (aspect, sentiment, text.index(span), text.index(span) + len(span))
        for aspect, sentiment, span in (
            (0, NEGATIVE, "the battery died"),
            (1, POSITIVE, "lovely screen"),
        )
    ]
    excerpt, shifted = cut_excerpt(text, mentions)
    assert [excerpt[start:end] for *_, start, end in shifted] == [
        "the battery died",
        "lovely screen",
    ]
    assert len(excerpt) <= MAX_EXCERPT_LENGTH + 3 * len(" … ")


def test_mention_that_does_not_fit_keeps_its_aspect():
    mentions = [(index, POSITIVE, 400 * index, 400 * index + 350) for index in range(10)]
    excerpt, shifted = cut_excerpt("x" * 4000, mentions)
    assert sorted(aspect for aspect, *_ in shifted) == list(range(10))
    assert (
        sum(end - start for *_, start, end in shifted) == excerpt.count("x") == MAX_EXCERPT_LENGTH
    )
