"""BERTopic with a given number of topics, as the quality table's peer."""

import numpy as np
import polars as pl
from sklearn.cluster import KMeans

from sentclust import Ints
from sentclust_plugins.common.embeddings.choice import needs_multilingual
from sentclust_plugins.common.embeddings.embedder import load_embedder
from sentclust_plugins.common.embeddings.hub import DEFAULT_MULTILINGUAL, TOPIC_ENGLISH


def cluster_with_bertopic(texts: list[str], k: int) -> Ints:
    """Return BERTopic's labels for `texts`, with its UMAP defaults and k-means for `k` topics.

    It gets MiniLM vectors of the first 256 tokens, as its own encoders would compute them.
    """
    from bertopic import BERTopic
    from umap import UMAP

    series = pl.Series(texts)
    is_multilingual = needs_multilingual(series).mean() > 0.5
    embedder = load_embedder(DEFAULT_MULTILINGUAL if is_multilingual else TOPIC_ENGLISH)
    model = BERTopic(
        language="multilingual" if is_multilingual else "english",
        umap_model=UMAP(
            n_neighbors=15, n_components=5, metric="cosine", min_dist=0.0, random_state=0
        ),
        hdbscan_model=KMeans(k, n_init=10, random_state=0),
    )
    labels, _ = model.fit_transform(texts, embedder.embed_unit(series, max_windows=1))
    return np.array(labels)
