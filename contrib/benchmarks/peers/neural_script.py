"""Sentence Transformers, then k-means or BERTopic. Prints the labels as a JSON array.

python neural_script.py kmeans|bertopic FILE.jsonl ENCODER_DIRECTORY
"""

import json
import sys
from pathlib import Path
from typing import Any

from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans


def run_kmeans(texts: list[str], encoder: Any) -> Any:
    """Return two clusters of `texts`. `encoder` is an E5 model, which expects the prompt."""
    vectors = encoder.encode(texts, prompt="query: ", normalize_embeddings=True)
    return KMeans(2, random_state=0).fit_predict(vectors)


def run_bertopic(texts: list[str], encoder: Any) -> Any:
    """Return the topics of `texts` with BERTopic's default settings."""
    from bertopic import BERTopic

    topics, _ = BERTopic(embedding_model=encoder).fit_transform(texts)
    return topics


if __name__ == "__main__":
    method, path, encoder_directory = sys.argv[1:]
    with Path(path).open(encoding="utf-8") as lines:
        documents = [json.loads(line)["text"] for line in lines]
    run_method = {"kmeans": run_kmeans, "bertopic": run_bertopic}[method]
    labels = run_method(documents, SentenceTransformer(encoder_directory, device="cpu"))
    print(json.dumps([int(label) for label in labels]))
