"""The agglomerative clusterers, as plugins."""

from typing import ClassVar

import attrs

from sentclust import Clusterer, Clustering, Task, Vectors, param
from sentclust_plugins.clusterers.hierarchical.linkage import cut_linkage, get_linkage
from sentclust_plugins.common.numerics import criteria
from sentclust_plugins.common.numerics.empty_clusters import complete_labels


@attrs.frozen
class _LinkageClusterer(Clusterer):
    """Base class that builds the full linkage under `scheme` and cuts it at k clusters."""

    revision = 2
    _scheme: ClassVar[str]

    @property
    def scheme(self) -> str:
        """The `scheme` argument of `get_linkage`."""
        return self._scheme

    def memory(self, n: int) -> int:
        # float32 cosines (n, n), and links (n / 2, n) of the merged clusters.
        return 6 * n * n

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        linkage = get_linkage(vectors, self.scheme)
        # Among tied merges, the cut can separate duplicates, which must share a cluster.
        labels = complete_labels(self, vectors, cut_linkage(linkage, task.k), task.k)
        return Clustering(labels, tree=linkage)


@attrs.frozen
class Upgma(_LinkageClusterer):
    """Average link: merges the two clusters with the highest mean cosine between them.

    With D_a the sum of the n_a unit rows of cluster a, the best pair has the largest

        D_a . D_b / (n_a n_b)

    Source: Zhao and Karypis 2002; CLUTO's `-clmethod=agglo -crfun=upgma`.

    Cost: about n^2 time, and up to 6 n^2 bytes.
    """

    _scheme = "upgma"


@attrs.frozen
class Slink(_LinkageClusterer):
    """Single link: merges the two clusters with the highest maximum cosine between them.

    The best pair of clusters a and b has the largest

        max cos(i, j) over i in a and j in b

    On text it tends to give one large cluster and k - 1 outliers.

    Source: Zhao and Karypis 2002; CLUTO's `-clmethod=agglo -crfun=slink`.

    Cost: about n^2 time, and up to 6 n^2 bytes.
    """

    _scheme = "slink"


@attrs.frozen
class Clink(_LinkageClusterer):
    """Complete link: merges the two clusters with the highest minimum cosine between them.

    The best pair of clusters a and b has the largest

        min cos(i, j) over i in a and j in b

    On sparse text this reaches 0 early, and every later merge is a tie. The oldest clusters
    are merged first, which balances the sizes.

    Source: Zhao and Karypis 2002; CLUTO's `-clmethod=agglo -crfun=clink`.

    Cost: about n^2 time, and up to 6 n^2 bytes.
    """

    _scheme = "clink"


@attrs.frozen
class AggloWslink(Slink):
    """CLUTO's weighted single link, which gives the same tree as `slink`.

    CLUTO weights each pair of starting clusters once. For single documents with cosine s it gets

        w = s / (s + 4)

    That increases with s, and single link depends only on the order of the links.

    Source: CLUTO's `-clmethod=agglo -crfun=wslink`.

    Cost: that of `slink`, whose tree it shares in a grid.
    """


@attrs.frozen
class AggloWclink(Clink):
    """CLUTO's weighted complete link, which gives the same tree as `clink`.

    CLUTO weights each pair of starting clusters once. For single documents with cosine s it gets

        w = s / (s + 4)

    That increases with s, and complete link depends only on the order of the links.

    Source: CLUTO's `-clmethod=agglo -crfun=wclink`.

    Cost: that of `clink`, whose tree it shares in a grid.
    """


@attrs.frozen
class AggloI2(_LinkageClusterer):
    """Merges the two clusters with the smallest decrease in I2, the spherical k-means objective.

    With D_a the sum of the unit rows of cluster a, the best pair has the largest

        |D_a + D_b| - |D_a| - |D_b|

    Source: Zhao and Karypis 2002; CLUTO's `-clmethod=agglo -crfun=i2`.

    Cost: about n^2 time, and up to 6 n^2 bytes.
    """

    _scheme = "i2"


@attrs.frozen
class AggloH1(_LinkageClusterer):
    """Merges the two clusters that maximize H1, the ratio of internal to external similarity.

    With D_r the sum of the n_r unit rows of cluster r, and D the sum of all rows:

        H1 = (sum |D_r|^2 / n_r) / (sum n_r D_r . D / |D_r|)

    Each merge changes both sums, and so the ranking of all pairs. Upper bounds prune most
    pairs. Each merge is exactly the best one if the denominator is positive, which it always is
    without negative weights. For centred vectors the similarity is (1 + cosine) / 2.

    Source: Zhao and Karypis 2002; CLUTO's `-clmethod=agglo -crfun=h1`.

    Cost: about n^2 time, and up to 6 n^2 bytes.
    """

    revision = 3
    _scheme = "h1"


@attrs.frozen
class Agglomerative(_LinkageClusterer):
    """Merges the two clusters that are best for any of CLUTO's seven criteria.

    With D_r the sum of the n unit rows of cluster r, q = D_r . D_r and t = D_r . (sum of all rows):

        i1   max  sum q / n              g1   min  sum t / q
        i2   max  sum sqrt(q)            g1p  min  sum n^2 t / q
        e1   min  sum n t / sqrt(q)      h1   max  i1 / e1          h2   max  i2 / e1

    For centred vectors, a criterion with t is computed on the similarity (1 + cosine) / 2.

    Source: Zhao and Karypis 2002; CLUTO's `-clmethod=agglo`.

    Cost: about n^2 time, and up to 6 n^2 bytes.
    """

    revision = 3

    criterion: str = param("i2", "The function to optimize.", choices=criteria.CRITERIA)

    @property
    def scheme(self) -> str:
        return self.criterion
