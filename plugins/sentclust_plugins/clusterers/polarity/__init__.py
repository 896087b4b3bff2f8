"""Sentiment without labels: a lexicon, adapted to the corpus and cut where the classes meet."""

from sentclust_plugins.clusterers.polarity.clusterer import Polarity

__all__ = ["Polarity"]
