import attrs
import numpy as np
import pytest

import sentclust
from sentclust import Clustering
from sentclust_plugins.namers.polarity import PolarityNamer
from support.sentiment import POSITIVE_REVIEWS, REVIEWS


@pytest.mark.parametrize("negative", [0, 1])
def test_finds_the_negative_cluster(negative):
    vectors = sentclust.run(REVIEWS, preset="plain").fit.vectors
    labels = np.array([text in POSITIVE_REVIEWS for text in vectors.counts.texts]) ^ negative
    names = PolarityNamer().name(vectors, Clustering(labels), 2)
    assert (names[negative].text, names[1 - negative].text) == ("negative", "positive")
    assert [name.position for name in names] == [negative, 1 - negative]
    matrix_only = attrs.evolve(vectors, counts=attrs.evolve(vectors.counts, words=None, texts=None))
    names = PolarityNamer().name(matrix_only, Clustering(labels), 2)
    assert "positive" not in [name.text for name in names]


def test_does_not_name_topics_by_polarity():
    subjects = ("hotel room bed", "kettle lid spout")
    texts = [f"{verdict} {subject}" for verdict in ("great", "awful") for subject in subjects]
    result = sentclust.run(texts, preset="plain")
    assert not {"positive", "negative"} & {name.text for name in result.model.names}
    assert any("by topic" in warning for warning in result.warnings)


def test_more_than_three_clusters_get_keywords_without_warning():
    texts = [f"{subject} {n}" for subject in ("hotel", "kettle", "train", "novel") for n in "ab"]
    result = sentclust.run(texts, preset="plain", filter="stopwords", k=4)
    assert result.warnings == []
    assert all(cluster.keywords for cluster in result.clusters)
