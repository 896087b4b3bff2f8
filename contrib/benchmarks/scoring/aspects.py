"""Aspect detection and polarity, against sets that label the aspects of each sentence."""

from collections.abc import Sequence
from math import nan
from pathlib import Path

import numpy as np
import polars as pl
from corpora import DataDirectory
from scipy.optimize import linear_sum_assignment

import sentclust
from scoring import Scores
from sentclust import Floats

MAX_MATCHED_ASPECTS = 25
LABEL_SIGNS = {"pos": 1, "neg": -1}
MENTION_SIGNS = {"positive": 1, "negative": -1, "neutral": 0}

type Annotations = list[dict[str, str | None]]
"""For each row, the polarity label of each of its aspects."""


def score_aspects(data: DataDirectory, name: str, preset: str) -> Scores:
    """Score `--aspects auto`, and `--aspects` with the seed words of the set `name`."""
    records = data.load_records(name)
    texts = [record["text"] for record in records]
    annotations: Annotations = [record["aspects"] for record in records]
    aspects = sorted(set().union(*annotations))

    automatic = _find_mentions(texts, preset, "auto")
    frequencies = automatic.group_by("aspect", maintain_order=True).len()
    ranking = frequencies.sort("len", descending=True, maintain_order=True)["aspect"]
    candidates = ranking.head(MAX_MATCHED_ASPECTS).to_list()
    f1_matrix = _compute_f1_matrix(annotations, aspects, automatic, candidates)
    matched_f1 = f1_matrix[linear_sum_assignment(f1_matrix, maximize=True)].sum() / len(aspects)

    seeded = _find_mentions(texts, preset, data.path / "data" / "words" / f"{name}.txt")
    return {
        "Aspects": str(len(aspects)),
        "F1, `auto`": matched_f1,
        "F1, seed words": _compute_f1_matrix(annotations, aspects, seeded, aspects)
        .diagonal()
        .mean(),
        "Polarity": _compute_polarity_accuracy(annotations, seeded),
    }


def _find_mentions(texts: list[str], preset: str, aspects: str | Path) -> pl.DataFrame:
    mentions = sentclust.run(texts, preset=preset, aspects=aspects).mentions
    assert mentions is not None
    return mentions


def _compute_f1_matrix(
    annotations: Annotations,
    aspects: Sequence[str],
    mentions: pl.DataFrame,
    candidates: Sequence[str],
) -> Floats:
    """Return the F1 of the rows of each of `aspects` against those of each of `candidates`."""
    candidate_rows = [set(mentions.filter(aspect=name)["row"]) for name in candidates]
    matrix = np.zeros((len(aspects), len(candidates)))
    for index, aspect in enumerate(aspects):
        expected = {row for row, labels in enumerate(annotations) if aspect in labels}
        matrix[index] = [
            2 * len(expected & rows) / (len(expected) + len(rows)) for rows in candidate_rows
        ]
    return matrix


def _compute_polarity_accuracy(annotations: Annotations, mentions: pl.DataFrame) -> float:
    """Return the accuracy on the detected aspects that are labelled `pos` or `neg`.

    The signs of one aspect's mentions in one row are summed, and a sum of 0 is wrong.
    """
    signs = pl.col("sentiment").cast(pl.String).replace_strict(MENTION_SIGNS)
    outcomes = [
        total * LABEL_SIGNS[label] > 0
        for row, aspect, total in mentions.group_by("row", "aspect").agg(signs.sum()).iter_rows()
        if (label := annotations[row].get(aspect)) in LABEL_SIGNS
    ]
    return float(np.mean(outcomes)) if outcomes else nan
