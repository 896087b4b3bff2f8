"""Aspects on public corpora. Each floor is about two points below today's figure."""

import gzip
import json

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import sentclust


def load_rows(shared, name):
    with gzip.open(shared / "data" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def find_mentions(rows, aspects, **settings):
    return sentclust.run([row["text"] for row in rows], aspects=aspects, **settings).mentions


def compute_matched_f1(rows, mentions):
    """Return the mean F1 of the labelled aspects, each matched to one predicted aspect."""
    labelled = sorted({name for row in rows for name in row["aspects"]})
    expected = np.array([[name in row["aspects"] for name in labelled] for row in rows], float)
    columns = mentions["aspect"].rank("dense").to_numpy() - 1
    predicted = np.zeros((len(rows), columns.max() + 1))
    predicted[mentions["row"].to_numpy(), columns] = 1
    scores = 2 * expected.T @ predicted / (expected.sum(0)[:, None] + predicted.sum(0))
    return scores[linear_sum_assignment(-scores)].mean()


@pytest.mark.parametrize(
    ("name", "excluded_domain", "min_f1"),
    [
        ("en_aspect_restaurants", "", 0.77),
        ("en_aspect_laptops", "", 0.64),
        ("en_aspect_hotels", "", 0.64),
        ("ar_aspect_hotels", "", 0.69),
        ("en_aspect_hotels", "hotels", 0.45),
        ("en_aspect_laptops", "computers", 0.45),
        ("en_aspect_boots", "footwear", 0.45),
    ],
)
def test_auto_aspects(shared, name, excluded_domain, min_f1):
    rows = load_rows(shared, name)
    mentions = find_mentions(rows, "auto", detector=f"catalogue-terms:exclude={excluded_domain}")
    assert compute_matched_f1(rows, mentions) >= min_f1


@pytest.mark.parametrize(
    ("name", "min_f1", "min_polarity"),
    [("en_aspect_mixed", 0.83, 0.71), ("ar_aspect_hotels", 0.70, 0.87)],
)
def test_seeded_aspects_and_their_polarity(shared, name, min_f1, min_polarity):
    rows = load_rows(shared, name)
    mentions = find_mentions(rows, shared / "data" / "words" / f"{name}.txt")
    assert compute_matched_f1(rows, mentions) >= min_f1
    signs = mentions["sentiment"].replace_strict({"negative": -1, "positive": 1, "neutral": 0})
    totals = mentions.select("row", "aspect", signs).group_by("row", "aspect").sum()
    is_correct = [
        total > 0 if label == "pos" else total < 0
        for row, aspect, total in totals.select("row", "aspect", "sentiment").rows()
        if (label := rows[row]["aspects"].get(aspect))
    ]
    assert np.mean(is_correct) >= min_polarity


def test_an_aspect_is_one_row_for_both_languages(shared):
    rows = load_rows(shared, "en_aspect_hotels")[:900] + load_rows(shared, "ar_aspect_hotels")[:900]
    mentions = find_mentions(rows, "auto")
    for name in mentions["aspect"].value_counts(sort=True)["aspect"].head(8):
        assert 0.1 < (mentions.filter(aspect=name)["row"] < 900).mean() < 0.9
