"""Vectors from scikit-learn, on a public corpus."""

from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

import sentclust


def test_direct_i2_recovers_bbc_sections(dataset):
    texts, labels = dataset("en_topic_bbc")
    matrix = TfidfVectorizer(min_df=2, stop_words="english").fit_transform(texts)
    for vectors in (matrix, TruncatedSVD(50, random_state=0).fit_transform(matrix)):
        result = sentclust.run(vectors, k=5, cluster="direct-i2", labels=labels)
        assert result.scores["ari"] >= 0.85
