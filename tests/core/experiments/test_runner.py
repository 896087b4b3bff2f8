"""Running grids on this machine: results, failures, kills, and changes between runs."""

import json
import os
import shutil
import signal

import attrs
import numpy as np
import pytest
from scipy.sparse import csr_array, save_npz
from sklearn.cluster import DBSCAN, KMeans

import sentclust
from sentclust.experiments import open_grid, run_grid
from sentclust.plugin.registry import get_registry
from support.grids import (
    generate_reviews,
    is_running,
    read_calls,
    read_csv,
    read_results,
    start_command,
    wait_until,
    write_csv,
    write_grid,
)
from support.vectors import is_same_partition

STAGES = ["tokenizer", "filter", "weight", "normalize", "cluster", "name"]
AXES = """
filter = [["stopwords", "porter"], ["stopwords"], []]
weight = ["tf", "bm25:b=0.5,k1=2"]
cluster = ["direct-i2", "upgma", "spect-sy"]
"""
SCORES = ["accuracy", "ari", "polarity-accuracy", "knn-agreement:r=1", "knn-agreement:r=3"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    directory = tmp_path_factory.mktemp("grid")
    config = write_grid(directory, AXES, f'k = "classes"\nseeds = [0, 7]\nevaluate = {SCORES}')
    return directory, run_grid(config, directory / "out", jobs=2)


def test_cell_scores_and_labels_equal_single_runs(finished):
    directory, study = finished
    rows = read_csv(directory / "out" / "results.csv")
    assert list(rows[0]) == [
        "dataset",
        *STAGES,
        "seed",
        *SCORES,
        "seconds",
        "error",
        "clusters",
        "unassigned",
        "noise",
    ]
    assert len(rows) == 72 and not study.errors
    corpora = {d: sentclust.read(directory / f"{d}.csv", label="label") for d in ("one", "two")}
    for index, row in enumerate(rows):
        stages = {stage: row[stage] for stage in STAGES} | {"filter": row["filter"].split("+")}
        single_run = sentclust.run(
            corpora[row["dataset"]], seed=row["seed"], evaluate=SCORES, **stages
        )
        assert {name: float(row[name]) for name in SCORES if row[name]} == single_run.scores
        assert is_same_partition(study.get_labels(index), single_run.labels)


def test_writes_analysis_and_reopens_directory(finished):
    directory, study = finished
    assert study.design.datasets[0].baselines == pytest.approx(
        {"accuracy": 2 / 3, "ari": 0, "polarity-accuracy": 2 / 3}
    )
    assert {"weight.curve-1", "accuracy.filter.steps-t-tests", "friedman"} < set(study.tables)
    files = {f"{name}.{suffix}" for name in study.tables for suffix in ("csv", "tex")}
    assert {path.name for path in (directory / "out" / "tables").iterdir()} == files | {"index.csv"}
    assert "<polyline" in (directory / "out" / "report.html").read_text("utf-8")
    assert open_grid(directory / "out").results.equals(study.results)


def test_results_match_across_worker_counts_and_run_command(finished, cli, tmp_path):
    directory, _ = finished
    process = cli("grid", directory / "grid.toml", "-o", "out", "--jobs", 1)
    assert process.returncode == 0 and "Weightings by accuracy" in process.stdout
    assert read_results(tmp_path / "out") == read_results(directory / "out")
    row = read_results(tmp_path / "out")[-1]
    flags = [part for key in (*STAGES, "seed") for part in (f"--{key}", row[key])]
    single_run = json.loads(
        cli("run", directory / "two.csv", "--label", "label", *flags, "--json").stdout
    )
    assert single_run["scores"]["ari"] == float(row["ari"])


def test_prints_only_main_tables_by_default(finished, cli, tmp_path):
    directory, study = finished
    shutil.copytree(directory / "out", tmp_path / "out")

    def list_printed_tables(*flags):
        text = " ".join(cli("grid", directory / "grid.toml", "-o", "out", *flags).stdout.split())
        return {name for name, table in study.tables.items() if table.title in text}

    main = {
        name for name in list_printed_tables() if "filter" not in name and "cluster" not in name
    }
    assert main == {
        "accuracy.overview",
        "accuracy.weight.summary",
        "accuracy.weight.significance",
        "weight.scores",
    }
    assert list_printed_tables("--all-tables") > {
        name for name in study.tables if name.startswith("accuracy")
    }


def test_accepts_matrix_and_unlabelled_text_with_empty_rows(tmp_path):
    (tmp_path / "m.mat").write_text("4 3 6\n1 2\n1 3 2 1\n3 2\n2 1 3 4\n")
    (tmp_path / "m.mat.rclass").write_text("a\na\nb\nb\n")
    write_csv(tmp_path / "t.csv", [*generate_reviews(), ("", "x"), ("...", "x")])
    write_csv(tmp_path / "same.csv", [("ok", "a")] * 5)
    datasets = {"m": "m.mat", "t": {"path": "t.csv", "text": "text"}, "same": "same.csv"}
    config = {"datasets": datasets, "evaluate": ["accuracy", "silhouette"]}
    study = run_grid(config, tmp_path / "out", data=tmp_path, jobs=1)
    assert study.results["accuracy"].to_list() == [1, None, None]
    assert study.results["silhouette"].is_null().to_list() == [False, False, True]
    assert "1 distinct document for 2 clusters" in study.results["error"][2]
    assert "t has no labels" in study.warnings[0]
    assert study.results.select("clusters", "unassigned").rows() == [(2, 0), (2, 2), (None, None)]
    assert study.get_labels(1)[-2:].tolist() == [-1, -1]
    with pytest.raises(sentclust.SentclustError, match="row 2 has no labels"):
        study.get_labels(2)


def test_warns_about_default_k_and_inapplicable_evaluator(tmp_path):
    write_csv(
        tmp_path / "t.csv", [(text, "abc"[n % 3]) for n, (text, _) in enumerate(generate_reviews())]
    )
    datasets = {"t": {"path": "t.csv", "label": "label"}}
    config = {"datasets": datasets, "evaluate": ["polarity-accuracy", "ari"]}
    first, second = run_grid(config, tmp_path / "out", data=tmp_path).warnings[:2]
    assert "3 classes, and gets the preset's 2" in first and "from polarity-accuracy" in second
    assert run_grid(config | {"k": 2}, tmp_path / "out", data=tmp_path).warnings[0] == second


@pytest.mark.parametrize("preset", ["plain", "topics"])
def test_preset_adapts_to_matrix_as_in_run(preset, tmp_path):
    rows = [f"{9 - 8 * (n % 2)}.{n} {1 + 8 * (n % 2)}.5 0.{n + 1}" for n in range(8)]
    (tmp_path / "dense.mat").write_text("\n".join(["8 3", *rows, ""]))
    (tmp_path / "sparse.mat").write_text("4 3 6\n1 2\n1 3 2 1\n3 2\n2 1 3 4\n")
    write_csv(tmp_path / "text.csv", generate_reviews())
    files = {path.stem: str(path) for path in sorted(tmp_path.iterdir())}
    settings = {"preset": preset, "k": 2, "evaluate": ["silhouette"]}
    study = run_grid({"datasets": files, **settings}, tmp_path / "out", jobs=1)
    assert study.results["weight"][0] == "tf" != study.results["weight"][1]
    for row in study.results.iter_rows(named=True):
        single_run = sentclust.run(sentclust.read(files[row["dataset"]]), **settings)
        assert row["silhouette"] == single_run.scores["silhouette"]
        assert row["weight"] == single_run.pipeline.weight.to_spec()
        assert row["filter"] == (
            "+".join(s.to_spec() for s in single_run.pipeline.filter) or "none"
        )
    assert open_grid(tmp_path / "out").results.equals(study.results)


def test_failure_or_crash_affects_only_its_cell(grid, tmp_path, site):
    acts = ["fail", "crash", "exit", "print"]
    config = write_grid(tmp_path, f"cluster = {[f'dice:act={act}' for act in acts]}")
    config.write_text(config.read_text().replace("two =", "#").replace("one =", '"[b]\\u001b" ='))
    process = grid()
    assert process.returncode == 0 and "4 cells, 3 failed" in process.stdout
    assert "noted by the plugin" in process.stderr
    assert "by the plugin" not in process.stdout and "[b]\\x1b" in process.stdout
    assert "\x1b" not in process.stdout + process.stderr
    fail, crash, exited, succeeded = read_results(tmp_path / "out")
    assert "dice failed (ValueError: =1+1 <script>\\x1b" in fail["error"] and not fail["accuracy"]
    assert "died twice with SIGKILL" in crash["error"] and "SystemExit" in exited["error"]
    assert succeeded["accuracy"] and not succeeded["error"]

    config.write_text(config.read_text().replace("'dice:act=crash', ", ""))
    before = len(read_calls(site))
    grid("--jobs", 1)
    assert [act for _, act in read_calls(site)[before:]] == ["fail", "exit"]


def test_exits_with_error_when_every_cell_fails(grid, tmp_path):
    write_grid(tmp_path, 'normalize = ["zscore"]\ncluster = ["dice"]')
    process = grid("--jobs", 1)
    assert process.returncode == 1 and "cannot take the centred vectors" in process.stderr


def test_resumes_after_kill_without_orphans_or_repeated_cells(grid, tmp_path, site, env):
    write_grid(tmp_path, 'weight = ["tf", "bm25"]\ncluster = ["dice", "dice:act=wait"]')
    out = tmp_path / "out"
    (site / "hold").touch()

    def list_waiting_pids():
        return [pid for pid, act in read_calls(site) if act == "wait" and is_running(pid)]

    for signal_number in (signal.SIGKILL, signal.SIGINT):
        with start_command(
            "grid",
            "grid.toml",
            "-o",
            out,
            "--jobs",
            2,
            cwd=tmp_path,
            env=env,
            start_new_session=True,
        ) as process:
            try:
                wait_until(lambda: len(list_waiting_pids()) == 2 and read_results(out))
                if signal_number == signal.SIGKILL:
                    second = grid()
                    assert second.returncode == 1 and "Another grid is running" in second.stderr
            finally:
                # Ctrl-C signals the whole process group, and a kill only the parent.
                send_signal = os.killpg if signal_number == signal.SIGINT else os.kill
                send_signal(process.pid, signal_number)
            stderr = process.communicate(timeout=60)[1]
            assert "Traceback" not in stderr and "Warning" not in stderr, stderr
        wait_until(lambda: not list_waiting_pids())
        with (out / "cells.jsonl").open("a") as log:
            log.write('{"key": "cut sho')

    assert "not yet run" in open_grid(out).status
    (site / "hold").unlink()
    assert grid("--jobs", 1).returncode == 0
    assert [act for _, act in read_calls(site)].count("") == 4
    grid("--jobs", 1, out="whole")
    assert read_results(out) == read_results(tmp_path / "whole") and len(read_results(out)) == 8


def test_reruns_only_cells_affected_by_change(grid, tmp_path, site):
    def rerun_grid():
        before = len(read_calls(site))
        process = grid("--jobs", 1)
        return len(read_calls(site)) - before, process.stderr

    config = write_grid(tmp_path, 'weight = ["tf", "bm25"]\ncluster = ["dice"]')
    assert rerun_grid()[0] == 4
    first = read_results(tmp_path / "out")

    write_csv(tmp_path / "two.csv", generate_reviews(5))
    call_count, stderr = rerun_grid()
    assert call_count == 2 and "the data or k of two changed" in stderr
    assert (
        read_results(tmp_path / "out")[:2] == first[:2] and read_results(tmp_path / "out") != first
    )

    config.write_text(config.read_text().replace(', "bm25"', ""))
    call_count, stderr = rerun_grid()
    assert call_count == 0 and "weight bm25 was removed" in stderr
    assert len(read_results(tmp_path / "out")) == 2
    assert not list((tmp_path / "out" / "tables").glob("*weight*"))

    with (site / "dice_plugin.py").open("a") as source:
        source.write("# edited\n")
    call_count, stderr = rerun_grid()
    assert call_count == 2 and "cluster dice changed" in stderr


def test_plugin_on_axis_appears_in_every_table(finished, tmp_path):
    if "pl2" not in (entry.name for entry in get_registry().list_entries("weighting")):
        pytest.skip("contrib/sentclust-pl2 is not installed")
    directory, _ = finished
    config = tmp_path / "grid.toml"
    config.write_text((directory / "grid.toml").read_text().replace('"tf"', '"tf", "pl2"'))
    study = run_grid(config, tmp_path / "out", data=directory, jobs=1)
    assert not study.errors
    names = [name for name in study.tables if "weight" in name]
    assert len(names) > 20
    for name in names:
        for suffix in ("csv", "tex"):
            assert "pl2" in (tmp_path / "out" / "tables" / f"{name}.{suffix}").read_text("utf-8")
    assert "<title>pl2" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_matrix_datasets_score_as_in_run(tmp_path):
    texts, labels = map(list, zip(*generate_reviews(), strict=True))
    noise = np.random.default_rng(0).normal(size=(60, 4))
    dense = noise + 2.0 * (np.array(labels) == "pos")[:, None] - 1
    sparse = csr_array(np.maximum(dense, 0))
    np.save(tmp_path / "dense.npy", dense)
    save_npz(tmp_path / "sparse.npz", sparse)
    (tmp_path / "labels.txt").write_text("\n".join(labels))
    write_csv(tmp_path / "texts.csv", generate_reviews())
    datasets = {
        "array": {"documents": dense, "labels": labels},
        "npy": {"path": tmp_path / "dense.npy", "labels": "labels.txt"},
        "texts": {"path": "texts.csv", "label": "label", "vectors": "dense.npy"},
        "memory": {"documents": texts, "labels": labels, "vectors": dense},
        "sparse": {"documents": sparse, "labels": np.array(labels)},
        "npz": {"path": "sparse.npz", "labels": labels},
        "sampled": {"documents": texts, "labels": labels, "vectors": dense, "sample": {"neg": 9}},
        "unlabelled": dense,
    }
    config = {"datasets": datasets, "evaluate": ["ari"], "axes": {"cluster": ["clink"]}}
    study = run_grid(config, tmp_path / "out", data=tmp_path, jobs=1)
    assert not study.errors
    dense_ari, sparse_ari = (
        sentclust.run(matrix, labels=labels, cluster="clink").scores["ari"]
        for matrix in (dense, sparse)
    )
    assert study.results["ari"].to_list()[:6] == [dense_ari] * 4 + [sparse_ari] * 2
    assert len(study.get_labels(6)) == 9
    np.save(tmp_path / "dense.npy", noise)
    changed = run_grid(config, tmp_path / "out", data=tmp_path, jobs=1).results["ari"]
    assert changed[0] == dense_ari != changed[1] == changed[2]


def test_reports_found_cluster_count_and_noise(tmp_path):
    @attrs.frozen
    class Thirds(sentclust.Clusterer):
        """Makes three clusters, and marks every tenth row as noise."""

        finds_k = True

        def cluster(self, vectors, task):
            indices = np.arange(len(vectors))
            return sentclust.Clustering(np.where(indices % 10, indices % 3, -1))

    sentclust.register_method(Thirds, "thirds")
    texts = [*(text for text, _ in generate_reviews(row_count=40)), *["..."] * 10]
    config = {"datasets": {"one": {"documents": texts}}, "axes": {"cluster": ["thirds"]}}
    try:
        study = run_grid(config, tmp_path, jobs=1)
    finally:
        get_registry().manager.unregister(name="clusterer:thirds")
    assert study.results.select("clusters", "unassigned", "noise").rows() == [(3, 14, 4)]
    assert study.tables["clusters"].frame().rows() == [("one", "thirds", 3, 3, 3, 28, 8)]
    assert not study.tables["clusters"].is_collapsed
    assert any("no usable word, and so no cluster: 10." in warning for warning in study.warnings)


def test_scikit_learn_clusterers_score_as_in_run(tmp_path):
    texts, labels = map(list, zip(*generate_reviews(), strict=True))
    estimators = [KMeans(3), DBSCAN(eps=0.9, min_samples=3)]
    datasets = {"one": {"documents": texts, "labels": labels}}
    config = {"datasets": datasets, "evaluate": ["ari"], "axes": {"cluster": estimators}}
    results = run_grid(config, tmp_path, jobs=1).results
    assert results["cluster"].to_list() == list(map(repr, estimators))
    for estimator, row in zip(estimators, results.iter_rows(named=True), strict=True):
        single_run = sentclust.run(texts, labels=labels, cluster=estimator)
        assert row["ari"] == single_run.scores["ari"]
        assert row["clusters"] == single_run.labels.max() + 1
        assert row["noise"] == np.count_nonzero(single_run.labels < 0)
    assert results["noise"][1] > 0
    assert run_grid(config, tmp_path, jobs=1).results.equals(results)  # Even `seconds`.
