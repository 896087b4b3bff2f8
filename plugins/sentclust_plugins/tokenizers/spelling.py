"""The documented import path of `normalize`, which gives the term for a word of a word list."""

from sentclust_plugins.common.text.spelling import normalize

__all__ = ["normalize"]
