"""Grids: every combination of some methods on some data sets, with significance tests.

    config -> plan -> runner -> checkpoint -> Study -> analysis -> export, report

A `Study` is a `Design` and a `Record` per cell. Both are plain data, stored in the grid's
directory, so reading them needs neither the data sets nor the plugins.
"""

from sentclust.experiments.analysis.table import Table
from sentclust.experiments.directory import open_grid
from sentclust.experiments.runner import run_grid
from sentclust.experiments.study import Study

__all__ = ["Study", "Table", "open_grid", "run_grid"]
