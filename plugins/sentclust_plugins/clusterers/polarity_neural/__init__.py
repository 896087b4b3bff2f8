"""Sentiment from a sentence encoder together with the lexicon."""

from sentclust_plugins.clusterers.polarity_neural.clusterer import NeuralPolarity

__all__ = ["NeuralPolarity"]
