"""Tuned constants of the direct and bisecting optimizers.

They were chosen for criterion value against time on CLUTO's matrices tr23, re0, wap, k1b and la1,
and `SPHERICAL_PLAN` also on the `TUNING_CORPORA` of contrib/benchmarks/partitional.py. Temperatures
and margins are in units of the mean absolute gain of a row's best move.
"""

from typing import NamedTuple


class Schedule(NamedTuple):
    """One greedy pass, then `pass_count` passes that cool from `initial_temperature`."""

    initial_temperature: float
    pass_count: int


class Plan(NamedTuple):
    """The effort of an optimizer."""

    run_count: int
    sample_nonzeros: int
    """Above this many nonzeros, the runs use a sample of the rows."""
    initial: Schedule
    """Annealing from random labels: with all the extra clusters, or of one bisection."""
    intermediate: Schedule
    """Annealing with k + 1 clusters. For a tree, a high temperature would erase its structure."""
    final: Schedule
    """Annealing after the last merge."""
    max_merge_candidates: int
    """How many alternatives for the last merge are annealed concurrently."""
    final_rounds: int
    """Greedy rounds at the end of each run. They make the ranking of the runs more reliable."""


INITIAL_SCHEDULE = Schedule(0.7, 6)
DIRECT_PLAN = Plan(
    run_count=4,
    sample_nonzeros=1_000_000,
    initial=INITIAL_SCHEDULE,
    intermediate=Schedule(0.7, 7),
    final=Schedule(0.45, 7),
    max_merge_candidates=3,
    final_rounds=1,
)
SPHERICAL_PLAN = Plan(
    run_count=2,
    sample_nonzeros=500_000,
    initial=Schedule(0.5, 6),
    intermediate=Schedule(0.5, 7),
    final=Schedule(0.3, 5),
    max_merge_candidates=1,
    final_rounds=0,
)
"""Replaces `DIRECT_PLAN` under I2, whose faster kernel handles one trial at a time."""
BISECTING_PLAN = DIRECT_PLAN._replace(
    run_count=2, initial=Schedule(0.4, 5), intermediate=Schedule(0.35, 7)
)

MIN_SAMPLE_ROWS = 2_000
MIN_SAMPLE_ROWS_PER_CLUSTER = 100
SMALL_ROW_COUNT = 1_000
SMALL_RUN_COUNT = 4
"""Direct runs below `SMALL_ROW_COUNT` rows, where the criterion varies most between runs."""
TRIALS_PER_BISECTION = 8
"""Eight two-way trials fill one SIMD vector."""

EXTRA_CLUSTERS_PER_CLUSTER = 1.5
"""A direct run adds about this many clusters for each of the k, and later merges them."""
MAX_EXTRA_CLUSTERS = 48
MAX_K_WITH_EXTRA_CLUSTERS = 400
"""Above this k none are added: merging takes cubic time, and gains less as k grows."""

FINAL_TEMPERATURE = 0.1
"""The temperature toward which every schedule cools linearly."""
BOUNDARY_MARGIN = 0.1
"""Between full greedy passes, only rows with at most this margin are visited."""
MAX_BOUNDARY_PASSES = 30
"""The maximum number of such partial passes between two full passes."""

# `optimizer=greedy`: not tuned, but CLUTO's defaults for -ntrials and -niter.
GREEDY_TRIAL_COUNT = 10
GREEDY_MAX_PASSES = 10
