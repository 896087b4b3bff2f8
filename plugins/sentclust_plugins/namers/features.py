"""The `features` namer."""

import attrs
import numpy as np

from sentclust import Bools, Clustering, Floats, Name, Namer, Vectors, param
from sentclust_plugins.namers.keywords import Keywords


@attrs.frozen
class Features(Namer):
    """Keyword names, with CLUTO's similarities and its descriptive and discriminating features.

    Rows have unit length. D is the sum of the cluster's n rows, and E that of the m other rows:

        ISim = D.D / n^2        ESim = D.E / (n m)

    ISdev and ESdev are the sample standard deviations of each member's mean cosine to the rows
    inside and outside. With u and v the two sums at unit length, a term's shares are:

        descriptive = u_j^2        discriminating = (u_j - v_j)^2 / |u - v|^2

    Unlike CLUTO, it signs a discriminating term: `-` means that it has less weight in the cluster
    than outside. The dimensions of an encoder are not terms, so its vectors get only similarities.

    Source: the `-showfeatures` report of CLUTO 2.1.2's vcluster.

    Cost: the nonzero weights times k.
    """

    top: int = param(5, "The number of features of each kind per cluster.", ge=1)

    def name(self, vectors: Vectors, clustering: Clustering, k: int) -> list[Name]:
        labels = clustering.labels
        cluster_sums = vectors.unit.sums(labels, k).astype(np.float64)
        total_sum = cluster_sums.sum(axis=0)
        assigned_labels = labels[labels >= 0]
        names = Keywords().name(vectors, clustering, k)
        for cluster in np.unique(assigned_labels):
            inside_sum = cluster_sums[cluster]
            outside_sum = total_sum - inside_sum
            details = dict(names[cluster].details)
            details |= _compute_similarities(
                vectors.unit, labels == cluster, inside_sum, outside_sum, len(assigned_labels)
            )
            if vectors.layout != "dense":
                contrast = _normalize_vector(inside_sum) - _normalize_vector(outside_sum)
                details["descriptive"] = self._format_features(vectors, inside_sum, "")
                details["discriminating"] = self._format_features(vectors, contrast, "+")
            names[cluster] = attrs.evolve(names[cluster], details=details)
        return names

    def _format_features(self, vectors: Vectors, direction: Floats, positive_sign: str) -> str:
        """List the `top` terms by their share of the squared norm of `direction`.

        Args:
            vectors: The source of the terms' spellings.
            direction: A weight per term, of shape (n_terms,).
            positive_sign: The prefix of a term with a positive weight; a negative one gets `-`.
        """
        shares = np.square(_normalize_vector(direction))
        feature_count = min(self.top, np.count_nonzero(shares))
        columns = np.argsort(-shares, kind="stable")[:feature_count]
        signs = ["-" if direction[column] < 0 else positive_sign for column in columns]
        spellings = vectors.counts.spellings.gather(columns)
        features = zip(signs, spellings, shares[columns], strict=True)
        return ", ".join(f"{sign}{spelling} {share:.1%}" for sign, spelling, share in features)


def _normalize_vector(vector: Floats) -> Floats:
    """Return `vector` at unit length; a zero vector stays zero."""
    norm = np.sqrt(np.square(vector).sum())
    unit_vector: Floats = vector / (norm or 1)
    return unit_vector


def _compute_similarities(
    unit_vectors: Vectors,
    is_member: Bools,
    inside_sum: Floats,
    outside_sum: Floats,
    assigned_count: int,
) -> dict[str, float]:
    """Return ISim, ISdev, ESim and ESdev for one cluster.

    Args:
        unit_vectors: All rows, at unit length.
        is_member: The cluster's rows, as a mask of shape (n_docs,).
        inside_sum: The sum D of the cluster's rows, of shape (n_terms,).
        outside_sum: The sum E of the rows of the other clusters, of shape (n_terms,).
        assigned_count: The number of rows in all clusters.
    """
    inside_count = int(np.count_nonzero(is_member))
    outside_count = max(assigned_count - inside_count, 1)
    centroids = np.column_stack([inside_sum / inside_count, outside_sum / outside_count])
    mean_cosines = unit_vectors.dot(centroids)[is_member].astype(np.float64)
    isim, esim = mean_cosines.mean(axis=0).tolist()
    isdev, esdev = mean_cosines.std(axis=0, ddof=int(inside_count > 1)).tolist()
    return {"ISim": isim, "ISdev": isdev, "ESim": esim, "ESdev": esdev}
