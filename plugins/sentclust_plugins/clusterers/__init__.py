"""Clusterers: vectors to labels.

    polarity/, polarity_neural.py    sentiment polarity
    topics/                          topics, and their number
    partitional/                     direct, rbr and their short forms
    hierarchical/                    upgma, slink, clink, agglo and its short forms
    medoids/                         pam, clarans
    spectral.py                      spect-un, spect-rw, spect-sy
    kmeans/, pca_kmeans.py, nc_nmf/  one method each

Shared routines are in `sentclust_plugins.common.numerics`. A `kernels` module imports numba, so it
is imported only when its method runs.
"""
