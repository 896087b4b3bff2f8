"""Topic by sentiment."""

import polars as pl
import pytest

import sentclust
from sentclust.results.quotes import split_quotable_sentences

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
BATTERY = ("The battery charge is excellent.", "The battery charge is terrible.")
DELIVERY = ("The courier delivery was wonderful.", "The courier delivery was awful.")
REVIEWS = [
    f"It came on {day}. {sentence}"
    for sentence, count in zip(BATTERY + DELIVERY, (6, 2, 3, 3), strict=True)
    for day in DAYS[:count]
]
SEEDS = {"battery": ["battery"], "delivery": ["courier"]}


def test_each_topic_has_its_share_praise_and_complaint():
    battery, delivery = sentclust.run([*REVIEWS, ""], topics=2, words=SEEDS).topic_table
    assert (battery.number, battery.name, battery.size) == (0, "battery", 8)
    assert battery.counts == {"negative": 2, "positive": 6, "neutral": 0}
    assert (battery.negative_share, delivery.negative_share) == (0.25, 0.5)
    assert (battery.praise, battery.complaint) == BATTERY
    assert (delivery.praise, delivery.complaint) == DELIVERY


def test_topic_without_negative_rows_has_no_complaint():
    battery = sentclust.run(REVIEWS[:6] + REVIEWS[8:], topics=2, words=SEEDS).topic_table
    row = next(row for row in battery if row.name == "battery")
    assert (row.negative_share, row.praise, row.complaint) == (0, BATTERY[0], "")


def test_topics_are_not_named_by_opinions():
    names = " ".join(row.name for row in sentclust.run(REVIEWS, topics=2).topic_table)
    assert "battery" in names
    assert not any(word in names for word in ("excellent", "terrible", "wonderful", "awful"))


def test_without_sentiment_there_are_only_counts():
    for row in sentclust.run(REVIEWS, preset="topics", k=4, topics=2).topic_table:
        assert (row.negative_share, row.praise, row.complaint) == (None, "", "")
        assert sum(row.counts.values()) == row.size


def test_result_is_independent_of_row_order():
    tables = [sentclust.run(texts, topics=2).topic_table for texts in (REVIEWS, REVIEWS[::-1])]
    assert tables[0] == tables[1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It cost 3.50 in all. Too short!<br />It broke at once",
            ["It cost 3.50 in all.", "It broke at once"],
        ),
        ("هل الأكل لذيذ؟ نعم كان لذيذا", ["هل الأكل لذيذ؟", "نعم كان لذيذا"]),
        ("word " * 40 + "end, the lid leaks", ["the lid leaks"]),
        ("See it at https://example.com/x now", []),
    ],
)
def test_split_quotable_sentences(text, expected):
    assert split_quotable_sentences(pl.DataFrame({"text": [text]}))["text"].to_list() == expected
