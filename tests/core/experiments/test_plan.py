"""The order of a grid's cells."""

from collections import Counter
from unittest.mock import Mock

import sentclust
from sentclust.experiments.cell import CellTask, WorkerContext, run_cell
from sentclust.experiments.config import GridConfig
from sentclust.experiments.plan import Plan
from sentclust.pipeline import vectorize
from support.grids import generate_reviews, write_csv


def test_cell_order_computes_shared_stages_once(tmp_path, monkeypatch):
    write_csv(tmp_path / "one.csv", generate_reviews())
    axes = {
        "filter": [["adj-adv"], [], ["adj-adv", "porter"], ["porter"]],
        "weight": ["tf", "bm25"],
        "cluster": ["direct-i2", "rbr-i2"],
    }
    config = {"seeds": [0, 1], "datasets": {"one": "one.csv"}, "axes": axes}
    corpus = sentclust.read(tmp_path / "one.csv", label="label")
    plan = Plan.from_config(GridConfig.read(config, tmp_path), {"one": corpus})
    spy = Mock(wraps=vectorize.execute_step)
    monkeypatch.setattr(vectorize, "execute_step", spy)
    context = WorkerContext(corpus, [], {})
    for cell in sorted(plan.design.iter_cells(), key=plan.get_sort_key):
        assert run_cell(context, CellTask(plan.get_settings(cell), {"ari": ""})).error is None
    stage_counts = Counter(call.args[1] for call in spy.call_args_list)
    # The tokenizer runs with tags and without. The four filter lists have four filters in all.
    assert [stage_counts[stage] for stage in ("tokenize", "filter", "weight")] == [2, 4, 8]
