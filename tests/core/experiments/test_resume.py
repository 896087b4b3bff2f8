"""Reusing stored cells: new evaluators, registered classes, and every grid format."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import version

import attrs
import polars as pl
import pytest

import sentclust
from sentclust.experiments import open_grid, run_grid
from sentclust.plugin.registry import get_registry
from sentclust_plugins.clusterers.hierarchical import Upgma
from support.grids import (
    generate_reviews,
    read_calls,
    read_csv,
    read_results,
    write_csv,
    write_grid,
)
from support.paths import FIXTURES

COUNT_COLUMNS = ["clusters", "unassigned", "noise"]

SCRIPT = """
import attrs
import sentclust
from sentclust.experiments import run_grid

EXPONENT = {exponent}

@attrs.frozen
class Power(sentclust.Weighting):
    "A power of the count."
    offset: float = sentclust.param(0.0, "Added to the count.", ge=0)

    def weigh(self, t):
        with open("calls", "a") as calls:
            calls.write("x")
        return (t.tf + self.offset) ** EXPONENT

sentclust.register_method(Power, "power")
print("script ran")
study = run_grid("grid.toml", "out", jobs=1)
assert not study.errors, study.errors
"""


def test_added_evaluators_score_stored_labels_without_clustering(grid, tmp_path, site):
    axes = 'weight = ["tf", "bm25"]\ncluster = ["dice"]'
    write_grid(tmp_path, axes, 'evaluate = ["ari"]')
    grid("--jobs", 1)
    write_grid(tmp_path, axes, 'evaluate = ["nmi", "ari", "silhouette", "polarity-accuracy"]')
    assert "Evaluating the stored labels of 4" in grid("--jobs", 1).stderr
    assert len(read_calls(site)) == 4
    grid("--jobs", 1, out="fresh")
    assert read_results(tmp_path / "out") == read_results(tmp_path / "fresh")
    assert all(row["silhouette"] and row["nmi"] for row in read_results(tmp_path / "out"))
    versions = json.loads((tmp_path / "out" / "grid.json").read_text())["versions"]
    assert open_grid(tmp_path / "out").versions == versions
    assert versions["dice"] == "1.0"
    assert all(versions[name] == version(name) for name in ("sentclust", "numpy", "scipy", "numba"))


def test_failing_evaluator_loses_no_stored_cell(tmp_path):
    @attrs.frozen
    class Failing(sentclust.Evaluator):
        """Always raises."""

        def score(self, outcome):
            raise ValueError("injected")

    sentclust.register_method(Failing, "failing")
    try:
        studies = [
            run_grid(write_grid(tmp_path, "", f"evaluate = {names}"), tmp_path / "out", jobs=1)
            for names in (["ari"], ["ari", "failing"], ["ari"])
        ]
    finally:
        get_registry().manager.unregister(name="evaluator:failing")
    assert [len(study.errors) for study in studies] == [0, 2, 0]
    assert studies[2].results.equals(studies[0].results)  # Even `seconds` is unchanged.


def test_registered_class_reruns_only_when_its_code_changes(tmp_path):
    write_grid(tmp_path, 'weight = ["power", "power:offset=1"]')
    (tmp_path / "data").mkdir()
    # Neither a worker nor loky's helper processes may import from the working directory.
    (tmp_path / "tempfile.py").write_text("raise SystemExit('imported from the cwd')")

    def count_calls(source):
        (tmp_path / "calls").write_text("")
        (script := tmp_path / "data" / "script.py").write_text(source)
        process = subprocess.run(
            [sys.executable, script], cwd=tmp_path, capture_output=True, text=True
        )
        assert process.stdout == "script ran\n" and process.returncode == 0, process.stderr
        assert "script ran" not in process.stderr and "from the cwd" not in process.stderr
        return len((tmp_path / "calls").read_text())

    assert count_calls(SCRIPT.format(exponent=0.5)) >= 4
    assert count_calls("# A comment shifts the line numbers.\n" + SCRIPT.format(exponent=0.5)) == 0
    assert count_calls(SCRIPT.format(exponent=2)) >= 4


@pytest.mark.parametrize(
    ("name", "status"),
    [("grid-format-1", "16 cells, 8 failed"), ("grid-format-2", "8 cells, 0 failed")],
)
def test_opens_stored_format_without_data_or_plugins(name, status, tmp_path):
    study = open_grid(FIXTURES / name)
    expected = pl.read_csv(FIXTURES / name / "results.csv")
    assert study.results.select(expected.columns).rows() == expected.rows()
    assert study.results.columns[-3:] == COUNT_COLUMNS
    assert study.status == status
    assert study.tables["accuracy.weight.summary"].frame().height == 2
    study.report(tmp_path / "report.html")
    assert "Computed with sentclust 0." in (tmp_path / "report.html").read_text("utf-8")


def test_resumes_format_2_without_clustering(tmp_path, monkeypatch):
    monkeypatch.setattr(Upgma, "revision", 1)  # The revision that wrote the fixture.
    directory = shutil.copytree(FIXTURES / "grid-format-2", tmp_path / "out")
    stored = open_grid(directory)
    config = (directory / "grid.toml").read_text().replace('["accuracy"', '["nmi", "accuracy"')
    (directory / "grid.toml").write_text(config)
    study = run_grid(directory / "grid.toml", directory, jobs=1)
    assert study.results.drop("nmi").equals(stored.results)
    assert study.results["nmi"].null_count() == 0


@pytest.fixture
def unfinished(tmp_path):
    """Release 0.1.0's grid with its config and data, without every fourth line of its log."""
    return shutil.copytree(FIXTURES / "grid-format-1-unfinished", tmp_path / "out")


def resume_grid(directory):
    """Resume the grid in `directory`. Return its study, and the rows that format 1 computed."""
    study = run_grid(directory / "grid.toml", directory, jobs=1)
    return study, study.results.filter(pl.col("clusters").is_null())


def test_migration_keeps_cells_whose_methods_are_unchanged(unfinished, tmp_path):
    stored = open_grid(unfinished)
    assert stored.status == "16 cells, 0 failed, 4 not yet run"
    assert set(stored.results["unassigned"]) == {0, 1}
    study, migrated = resume_grid(unfinished)
    assert study.status == "16 cells, 0 failed"
    # `pca-kmeans` and `accuracy` have gained parameters. `nc-nmf` has a new revision, and so has
    # the tokenizer, but only for the text with a hashtag.
    assert migrated.equals(stored.results.filter(dataset="plain", cluster="pca-kmeans"))
    assert migrated.height == 2
    fresh = run_grid(unfinished / "grid.toml", tmp_path / "fresh", jobs=1)
    columns = pl.exclude("seconds", "clusters", "noise")
    assert study.results.select(columns).equals(fresh.results.select(columns))
    assert json.loads((unfinished / "grid.json").read_text())["format"] == 2
    assert open_grid(unfinished).results.equals(study.results)
    log = (unfinished / "cells.jsonl").read_bytes()
    assert resume_grid(unfinished)[0].results.equals(study.results)
    assert (unfinished / "cells.jsonl").read_bytes() == log


def test_migration_recovers_cells_of_level_that_was_removed_and_restored(unfinished):
    config = (unfinished / "grid.toml").read_text()
    (unfinished / "grid.toml").write_text(config.replace('"tf", ', ""))
    assert resume_grid(unfinished)[1].height == 0
    (unfinished / "grid.toml").write_text(config)
    assert resume_grid(unfinished)[1].height == 2


@pytest.mark.parametrize("change", ["data", "evaluator", "default"])
def test_migration_reruns_cells_after_relevant_change(change, unfinished):
    config_path, manifest_path = unfinished / "grid.toml", unfinished / "grid.json"
    if change == "data":
        for name in ("plain.csv", "hashtag.csv"):
            write_csv(unfinished / name, generate_reviews(9))
    elif change == "evaluator":  # Format 1 has no labels to evaluate.
        config_path.write_text(config_path.read_text().replace('"ari"', '"nmi"'))
    else:  # Each stored fingerprint is now that of other parameters.
        manifest = json.loads(manifest_path.read_text())
        first, second = manifest["design"]["axes"]["weight"]
        first["stamp"], second["stamp"] = second["stamp"], first["stamp"]
        manifest_path.write_text(json.dumps(manifest))
    study, migrated = resume_grid(unfinished)
    assert migrated.is_empty() and len(read_csv(unfinished / "results.csv")) == 16
    assert not study.errors


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 3}', "Upgrade sentclust"), ('{"form', "damaged")]
)
def test_rejects_newer_format_and_damaged_manifest(content, message, unfinished):
    (unfinished / "grid.json").write_text(content)
    with pytest.raises(sentclust.SentclustError, match=message):
        open_grid(unfinished)
