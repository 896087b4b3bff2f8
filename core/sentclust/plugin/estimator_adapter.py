"""A scikit-learn clusterer as a `Clusterer`, so that any of them can be passed as `cluster=`."""

from typing import Any

import attrs
import numpy as np

from sentclust.data.clustering import Clustering, Task
from sentclust.data.vectors import Vectors
from sentclust.errors import SentclustError
from sentclust.plugin.clusterer import Clusterer

MAX_DENSE_BYTES = 4_000_000_000
"""The limit on the dense copy for an estimator that takes no sparse input."""

_K_PARAMETERS = ("n_clusters", "n_components")


def is_estimator(value: Any) -> bool:
    """Return whether `value` is an instance of a scikit-learn clusterer or mixture."""
    has_interface = hasattr(value, "fit_predict") and hasattr(value, "get_params")
    return has_interface and not isinstance(value, type)


def find_k_parameter(estimator: Any) -> str | None:
    """Return the parameter that fixes the number of clusters of `estimator`, if one is set."""
    values = estimator.get_params(deep=False)
    return next((name for name in _K_PARAMETERS if isinstance(values.get(name), int)), None)


@attrs.frozen(eq=False)
class EstimatorAdapter(Clusterer):
    """Runs a clone of `estimator`, on unit-length rows if `scales_rows` and else on the vectors."""

    estimator: Any
    scales_rows: bool

    @property
    def finds_k(self) -> bool:  # type: ignore[override]
        return find_k_parameter(self.estimator) is None

    @property
    def geometry(self) -> Any:  # type: ignore[override]
        return "cosine" if self.scales_rows else "euclidean"

    @classmethod
    def get_attribute_names(cls) -> dict[str, str]:
        return {}  # Neither field can be written in a method string.

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        from sklearn.base import clone
        from sklearn.utils import get_tags

        estimator = clone(self.estimator)
        if k_parameter := find_k_parameter(estimator):
            estimator.set_params(**{k_parameter: task.k})
        if estimator.get_params(deep=False).get("random_state", 0) is None:
            estimator.set_params(random_state=task.seed)
        matrix = (vectors.unit if self.scales_rows else vectors).matrix
        if isinstance(matrix, np.ndarray) or get_tags(estimator).input_tags.sparse:
            return Clustering(estimator.fit_predict(matrix.copy()))
        if (byte_count := 4 * len(vectors) * vectors.width) > MAX_DENSE_BYTES:
            raise SentclustError(
                f"{type(estimator).__name__} needs dense input, which would take "
                f"{byte_count / 1e9:,.1f} GB. Use fewer columns, as with filter='min-df'."
            )
        return Clustering(estimator.fit_predict(matrix.toarray()))
