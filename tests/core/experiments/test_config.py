"""Validation of a grid's config and output directory."""

import math

import pytest

from sentclust import UsageError
from sentclust.experiments import run_grid
from sentclust.experiments.config import GridConfig
from support.grids import generate_reviews, read_csv, write_csv
from support.paths import ROOT

CONFIGS = ROOT / "contrib" / "experiments"
DATA = '[datasets]\none = { path = "one.csv", label = "label" }\n'


@pytest.mark.parametrize(
    ("name", "cells"),
    [("ma2017", 6912), ("ma2017-unbalanced", 324), ("ma2017-optimizers", 384), ("omar2020", 160)],
)
def test_study_configs_have_expected_cell_counts(name, cells):
    grid = GridConfig.read(CONFIGS / f"{name}.toml")
    assert len(grid.datasets) * len(grid.seeds) * math.prod(map(len, grid.axes.values())) == cells


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("", "no data set"),
        ("k = ", "not TOML"),
        ("seed = 1\n" + DATA, "Did you mean seeds"),
        ('k = "many"\n' + DATA, '"classes"'),
        ("k = [2, 3]\n" + DATA, "one whole number"),
        ("k = true\n" + DATA, "whole number"),
        ("seeds = [1, 1]\n" + DATA, "1 twice"),
        ("seeds = 5\n" + DATA, "give a list"),
        (DATA + "k = 2", "k is set once .* move it above"),
        (DATA + "[axes]\nseeds = [1, 2]", "seeds is set once"),
        ('[datasets]\npath = "one.csv"\nlabel = "label"', "Give each data set a name"),
        ("seeds = [-1]\n" + DATA, "seed"),
        ("evaluate = []\n" + DATA, "evaluate is empty"),
        (DATA + '[axes]\nweighting = ["tf"]', "Did you mean weight"),
        (DATA + '[axes]\nweight = ["bm26"]', "Did you mean bm25"),
        (DATA + '[axes]\nweight = ["bm25", "bm25:k1=1.2"]', "bm25 twice"),
        (DATA + '[axes]\nweight = [["tf"]]', "is not a weighting"),
        (DATA + "[axes]\nweight = []", "weight is empty"),
        (DATA + '[families]\na = ["pam"]\nb = ["pam"]', "pam twice"),
        ("[datasets]\none = 3", "give a table"),
        ('[datasets]\none = { label = "label" }', "names no file"),
        ('[datasets]\none = { path = "one.csv", lable = "x" }', "Did you mean label"),
        ('[datasets]\none = { path = "one.csv", label = "x" }', "not a column"),
        ('[datasets]\none = { path = "one.csv", sample = { pos = 0 } }', "a number from 1"),
        ('[datasets]\none = { path = "one.csv", sample = { pos = 1 } }', "no labels"),
        ('[datasets]\none = { path = "one.csv", join = { min_kb = 2, max_kb = 1 } }', "min_kb"),
        ('k = "classes"\n[datasets]\none = "one.csv"', "no labels"),
    ],
)
def test_rejects_invalid_config_before_running_cells(config, message, tmp_path):
    write_csv(tmp_path / "one.csv", generate_reviews())
    (tmp_path / "grid.toml").write_text(config)
    with pytest.raises(UsageError, match=message):
        run_grid(tmp_path / "grid.toml", tmp_path / "out")
    assert not (tmp_path / "out" / "results.csv").exists()


def test_rejects_output_directory_that_would_overwrite_user_files(tmp_path):
    write_csv(tmp_path / "results.csv", generate_reviews())
    write_csv(tmp_path / "one.csv", generate_reviews())
    for path, output, message in [
        ("results.csv", tmp_path, "is an input"),
        ("one.csv", tmp_path, "not a grid's directory"),
        ("one.csv", tmp_path / "one.csv", "cannot be used as a directory"),
    ]:
        with pytest.raises(UsageError, match=message):
            run_grid({"datasets": {"one": path}}, output, data=tmp_path)
    assert len(read_csv(tmp_path / "results.csv")) == len(read_csv(tmp_path / "one.csv")) == 60


def test_paper_configs_use_published_optimizers_and_accuracy():
    for name in ("ma2017", "ma2017-unbalanced", "omar2020"):
        config = GridConfig.read(CONFIGS / f"{name}.toml")
        for (step,) in config.axes["cluster"]:
            if optimizer := step.method.get_parameters().get("optimizer"):
                assert step.method.optimizer != optimizer.default
        if name != "omar2020":
            assert config.base.evaluate[0].to_spec() == "accuracy:unassigned=largest"
