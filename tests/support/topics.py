"""Synthetic corpora with known topics."""

import numpy as np

import sentclust


def make_topic_corpus(*sizes, seed=0):
    """Return texts and labels for classes of `sizes`. Class c has the words `c{c}w0` and up."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    texts = [
        " ".join(
            [f"c{label}w{index}" for index in rng.integers(40, size=10)]
            + [f"any{index}" for index in rng.integers(200, size=15)]
        )
        for label in labels
    ]
    return texts, labels.tolist()


def run_topics(texts, **options):
    """Return the result of the `topics` preset on `texts`."""
    return sentclust.run(texts, preset="topics", **options)
