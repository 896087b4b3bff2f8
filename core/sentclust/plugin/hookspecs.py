"""The whole plugin surface: one hook for each kind, and one entry-point group `sentclust.<kind>`.

The base classes implement these hooks, so a plugin's author only subclasses one of them.
"""

from sentclust.plugin.catalogue import Catalogue
from sentclust.plugin.clusterer import Clusterer
from sentclust.plugin.detector import Detector
from sentclust.plugin.evaluator import Evaluator
from sentclust.plugin.filter import Filter
from sentclust.plugin.markers import hookspec
from sentclust.plugin.namer import Namer
from sentclust.plugin.normalizer import Normalizer
from sentclust.plugin.preset import Preset
from sentclust.plugin.scorer import Scorer
from sentclust.plugin.segmenter import Segmenter
from sentclust.plugin.tokenizer import Tokenizer
from sentclust.plugin.weighting import Weighting

KINDS = (
    "tokenizer",
    "filter",
    "weighting",
    "normalizer",
    "clusterer",
    "namer",
    "evaluator",
    "segmenter",
    "detector",
    "scorer",
    "catalogue",
    "preset",
)
METHOD_KINDS = tuple(kind for kind in KINDS if kind not in ("catalogue", "preset"))
"""The kinds whose plugins are `Method` classes."""


@hookspec(firstresult=True)
def sentclust_tokenizer() -> type[Tokenizer] | None:
    """Provide a method that splits texts into words."""


@hookspec(firstresult=True)
def sentclust_filter() -> type[Filter] | None:
    """Provide a method that changes the tokens, or drops columns of the counts."""


@hookspec(firstresult=True)
def sentclust_weighting() -> type[Weighting] | None:
    """Provide a method that turns counts into vectors."""


@hookspec(firstresult=True)
def sentclust_normalizer() -> type[Normalizer] | None:
    """Provide a method that removes the effect of document length from the vectors."""


@hookspec(firstresult=True)
def sentclust_clusterer() -> type[Clusterer] | None:
    """Provide a method that groups the vectors."""


@hookspec(firstresult=True)
def sentclust_namer() -> type[Namer] | None:
    """Provide a method that names the clusters."""


@hookspec(firstresult=True)
def sentclust_evaluator() -> type[Evaluator] | None:
    """Provide a method that scores a clustering."""


@hookspec(firstresult=True)
def sentclust_segmenter() -> type[Segmenter] | None:
    """Provide a method that splits documents into sentences or clauses."""


@hookspec(firstresult=True)
def sentclust_detector() -> type[Detector] | None:
    """Provide a method that finds the aspects of segments."""


@hookspec(firstresult=True)
def sentclust_scorer() -> type[Scorer] | None:
    """Provide a method that scores the sentiment towards each detected aspect."""


@hookspec(firstresult=True)
def sentclust_catalogue() -> Catalogue | None:
    """Provide known aspects and their terms."""


@hookspec(firstresult=True)
def sentclust_preset() -> Preset | None:
    """Provide a whole pipeline."""
