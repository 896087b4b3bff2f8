"""Tuned constants of k-means.

They trade squared error against time, as measured by contrib/benchmarks/clusterers.py.
"""

DEFAULT_START_COUNT = 10
STARTS_PER_GROUP = 5
"""The starts of a group run on one thread and share each scan of the matrix."""
MAX_LANES = 128
"""A group is split into batches that hold about this many centroids in memory at once."""

RANKING_PASSES = 8
"""Passes for every start. They suffice to rank the starts; only the best runs to convergence."""
MAX_PASSES = 500
"""The limit on passes or Lloyd iterations of a start that runs to convergence."""

MIN_SAMPLE_SIZE = 20_000
SAMPLE_ROWS_PER_CLUSTER = 1_000
"""The starts use a sample of max(`MIN_SAMPLE_SIZE`, this * k) rows."""

EXTRA_CLUSTERS = 10
"""Every second group starts with this many extra clusters, and merges them by Ward's cost."""
PASSES_BEFORE_MERGING = 4

BOUNDARY_FRACTION = 0.1
BOUNDARY_PASSES = 12
"""After each full pass, the best start makes up to this many over its `BOUNDARY_FRACTION` of rows
with the smallest margin."""
