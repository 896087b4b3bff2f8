"""Breakdowns and changes on public corpora."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

import sentclust


def test_firms_rank_as_their_mean_stars(shared):
    path = shared / "data" / "wild" / "employer_reviews.csv"
    result = sentclust.run(path, text=["headline", "pros", "cons"], by=["firm", "date_review"])
    stars = dict(pl.read_csv(path).group_by("firm").agg(pl.mean("overall_rating")).rows())
    ranked = result.breakdowns["firm"].filter(pl.col("size") >= 100)["value"]
    assert spearmanr(range(len(ranked)), [stars[firm] for firm in ranked]).statistic >= 0.6
    assert result.groupings["date_review"].unreadable_count == 0


@pytest.mark.parametrize("aspects", [None, "auto"])
def test_new_complaint_leads_changes(dataset, aspects):
    texts, _ = dataset("d6_kitchen")
    model = sentclust.run(texts[:1000], aspects=aspects).model
    first = model.predict(texts[1000:] + ["it caught fire"] * 40).changes.row(0, named=True)
    assert first["is_new"]
    assert "fire" in first["quotes"][0]


def test_random_halves_show_no_change(dataset):
    texts, _ = dataset("d5_electronics")
    change_counts = []
    for seed in range(10):
        shuffled = np.random.default_rng(seed).permutation(np.array(texts, object))
        model = sentclust.run(shuffled[:1000], aspects="auto").model
        change_counts.append(len(model.predict(shuffled[1000:]).changes))
    assert np.count_nonzero(change_counts) <= 1
