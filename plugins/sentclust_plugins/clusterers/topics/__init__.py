"""The `topics` and `topics-neural` clusterers."""

from sentclust_plugins.clusterers.topics.method import Topics

__all__ = ["Topics"]
