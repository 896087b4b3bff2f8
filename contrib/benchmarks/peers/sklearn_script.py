"""TF-IDF and k-means with scikit-learn. Prints each document's cluster as a JSON array.

python sklearn_script.py FILE.jsonl[.gz] K|auto [MODEL]
python sklearn_script.py FILE.jsonl[.gz] predict MODEL
python sklearn_script.py VECTORS.npy K
"""

import gzip
import json
import pickle
import sys
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import silhouette_score

CANDIDATE_CLUSTER_COUNTS = range(2, 17)
MAX_SILHOUETTE_ROWS = 2500


def fit_model(texts: list[str], k: str) -> tuple[TfidfVectorizer, KMeans]:
    """Fit the vectorizer and k-means on `texts`. `k` is a number or `auto`."""
    vectorizer = TfidfVectorizer(min_df=2, stop_words="english")
    vectors = vectorizer.fit_transform(texts)
    return vectorizer, fit_kmeans(vectors, select_k(vectors) if k == "auto" else int(k))


def fit_kmeans(vectors: Any, k: int, seed: int = 0) -> KMeans:
    return KMeans(k, n_init=10, random_state=seed).fit(vectors)


def predict_labels(model: tuple[TfidfVectorizer, KMeans], texts: list[str]) -> Any:
    vectorizer, kmeans = model
    return kmeans.predict(vectorizer.transform(texts))


def select_k(vectors: Any) -> int:
    """Return the k whose single k-means run on a sample of `vectors` has the best silhouette."""
    sample = vectors[:: 1 + vectors.shape[0] // (MAX_SILHOUETTE_ROWS + 1)]

    def compute_silhouette(k: int) -> float:
        labels = KMeans(k, n_init=1, random_state=0).fit_predict(sample)
        return float(silhouette_score(sample, labels, metric="cosine"))

    return max(CANDIDATE_CLUSTER_COUNTS, key=compute_silhouette)


def compute_labels(path: str, k: str, model_path: str | None = None) -> Any:
    """Return the labels for the arguments of the command line."""
    if path.endswith(".npy"):
        return fit_kmeans(np.load(path), int(k)).labels_
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    if k == "predict" and model_path:
        return predict_labels(pickle.loads(Path(model_path).read_bytes()), texts)
    vectorizer, kmeans = fit_model(texts, k)
    if model_path:
        Path(model_path).write_bytes(pickle.dumps((vectorizer, kmeans)))
    return kmeans.labels_


if __name__ == "__main__":
    print(json.dumps(compute_labels(*sys.argv[1:]).tolist()))
