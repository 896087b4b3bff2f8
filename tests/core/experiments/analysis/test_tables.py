"""The tables of a grid, on synthetic scores with known results."""

from html.parser import HTMLParser

import attrs
import numpy as np
import pytest
from scipy import stats

from sentclust.experiments import Study
from sentclust.experiments.design import AXES, DatasetInfo, Design, Level, Measure
from sentclust.experiments.export import delete_analysis, write_analysis
from sentclust.experiments.record import Record
from support.grids import read_csv

SCORE = Measure("score", "score", {}, True, True)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def build_study(values, datasets=("a", "b"), seeds=(0,), measures=(SCORE,), **axes):
    """`values` has the shape of the grid, or one more axis for several measures."""
    levels = {
        stage: [Level([s for s in name.split("+") if s], name) for name in axes.get(stage, ["x"])]
        for stage in AXES
    }
    infos = [DatasetInfo(name, name, {}, 10, 2, 2, 0.5, {"score": 0.5}, []) for name in datasets]
    design = Design("title", infos, levels, list(seeds), list(measures), {}, "")
    scores = np.reshape(values, (*design.shape, len(measures)))
    records = {
        cell: Record({}, 0, "error")
        if np.isnan(scores[cell]).any()
        else Record(dict(zip((m.label for m in measures), scores[cell].tolist(), strict=True)), 0)
        for cell in design.iter_cells()
    }
    return Study(design, records)


def get_rows(study, name):
    return [pytest.approx(row) for row in study.tables[name].frame().rows()]


# By data set, weighting and clusterer.
SMALL = [[[0.5, 0.7], [0.7, 0.9]], [[0.6, 0.8], [0.5, 0.7]]]
NAMES = {"weight": ["u", "v"], "cluster": ["p", "q"]}


def test_means_bests_gaps_and_ranks_match_worked_example():
    study = build_study(SMALL, **NAMES)
    assert get_rows(study, "score.weight.mean") == [("v", 0.8, 0.6, 0.7), ("u", 0.6, 0.7, 0.65)]
    assert get_rows(study, "score.weight.best") == [("v", 0.9, 0.7, 0.8), ("u", 0.7, 0.8, 0.75)]
    assert get_rows(study, "score.weight.mean-gap") == [("v", 0, -100 / 7, 1.5), ("u", -25, 0, 1.5)]
    assert get_rows(study, "score.cluster.summary") == [
        ("q", 0.775, 0.9, 1, 1),
        ("p", 0.575, 0.7, 2, 2),
    ]
    assert get_rows(study, "score.cluster.baseline")[1] == ("p", 0.1, 0.05, 50, 0.15)
    assert get_rows(study, "score.overview")[0] == ("a", 0.5, 0.7, 0.9, "v > q")
    assert study.tables["score.cluster.significance"].format_rows() == [
        ("q", "1", "", ">>>"),
        ("p", "2", "<<<", ""),
    ]


def test_summary_note_reflects_significance():
    study, single_dataset = (
        build_study(SMALL, **NAMES),
        build_study([0.5, 0.9], datasets=["a"], weight=["u", "v"]),
    )
    assert study.tables["score.cluster.summary"].note.startswith("Each clusterer is significantly")
    assert study.tables["score.weight.summary"].note.startswith("No difference is significant")
    assert "too few scores" in single_dataset.tables["score.weight.summary"].note


def test_ranks_ascending_when_lower_is_better():
    study = build_study(SMALL, measures=[attrs.evolve(SCORE, higher_is_better=False)], **NAMES)
    assert get_rows(study, "score.cluster.summary")[0] == ("p", 0.575, 0.5, 1, 1)
    assert get_rows(study, "score.cluster.mean-gap")[1] == ("q", -100 / 3, -400 / 11, 2)
    assert study.tables["score.cluster.significance"].format_rows()[0] == ("p", "1", "", ">>>")


def test_significance_tables_match_scipy_on_seed_means():
    values = np.random.default_rng(0).random((4, 3, 5, 2))
    study = build_study(values, "abcd", (0, 1), weight=list("uvw"), cluster=list("pqrst"))
    by_weight = dict(zip("uvw", np.moveaxis(values.mean(axis=-1), 1, 0), strict=True))
    tests = study.tables["score.weight.t-tests"].frame().sort("p")
    for first, second, pairs, _, t, p, _ in tests.rows():
        expected = stats.ttest_rel(by_weight[first].ravel(), by_weight[second].ravel())
        assert (pairs, t, p) == pytest.approx((20, expected.statistic, expected.pvalue))
    assert tests["Holm p"][0] == pytest.approx(min(1, 3 * tests["p"][0]))
    expected = stats.friedmanchisquare(*(scores.mean(axis=1) for scores in by_weight.values()))
    assert ("weight", "score", 4, expected.statistic, expected.pvalue) in get_rows(
        study, "friedman"
    )
    spread = {row[0]: row[1] for row in study.tables["score.weight.seeds"].frame().rows()}
    assert spread["u"] == pytest.approx(values[0, 0].std(axis=-1, ddof=1).mean())


def test_step_effect_compares_lists_that_differ_in_one_step():
    values = np.array([[0.5, 0.6], [0.6, 0.8], [0.4, 0.5], [0.7, 0.7], [0.1, 0.1]])
    study = build_study(values, "a", filter=["", "s", "t", "s+t", "u+v"], cluster=["p", "q"])
    assert get_rows(study, "score.filter.steps-mean")[::2] == [
        ("s", "a", 0.7, 0.5, 40),
        ("t", "a", 0.575, 0.625, -8),
    ]
    assert get_rows(study, "score.filter.steps-best")[0] == ("s", "a", 0.75, 0.55, 400 / 11)
    expected = stats.ttest_rel(values[[1, 3]].ravel(), values[[0, 2]].ravel())
    first = study.tables["score.filter.steps-t-tests"].frame().row(0)
    assert first[2:5] == pytest.approx((4, expected.statistic, expected.pvalue))


def test_leaders_table_uses_four_best_clusterers():
    study = build_study(
        [[0.9, 0.9, 0.9, 0.9, 0], [0.6] * 4 + [0.5]], "a", weight="uv", cluster="pqrst"
    )
    assert get_rows(study, "score.weight.leaders-gap") == [("u", 0, 1), ("v", -100 / 3, 2)]


def test_excludes_failed_setting_for_all_levels():
    study = build_study(
        [[0.9, 0.1], [0.8, np.nan], [np.nan, np.nan]], "a", weight="uvw", cluster="pq"
    )
    assert get_rows(study, "score.weight.mean") == [
        ("u", 0.9, 0.9),
        ("v", 0.8, 0.8),
        ("w", None, None),
    ]
    assert "Left out: 1 run" in study.tables["score.weight.mean"].note
    assert study.warnings == ["3 cells failed: error"]


def test_vector_evaluator_forms_curve_and_skips_clusterer_tables(tmp_path):
    measures = [Measure(f"near:r={r}", "near", {"r": r}, True, False) for r in (5, 1)]
    values = np.repeat([[[0.6, 0.7]], [[0.8, 0.9]]], 2, axis=1)
    study = build_study(values, "a", measures=measures, **NAMES)
    assert get_rows(study, "weight.curve-1") == [("a", "u", 0.7, 0.6), ("a", "v", 0.9, 0.8)]
    assert not any("cluster" in name for name in study.tables)
    assert study.tables["near-r-5.weight.t-tests"].frame()["pairs"].to_list() == [1]
    study.report(tmp_path / "r.html")
    assert (tmp_path / "r.html").read_text("utf-8").count("<polyline") == 2


@pytest.mark.parametrize("seed", range(6))
def test_report_renders_with_missing_and_tied_scores(seed, tmp_path):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 1 + seed % 3, 2 * 2 * 5 * 2) / 2
    values[rng.random(len(values)) < seed / 5] = np.nan
    study = build_study(values, seeds=(0, 1), filter=["", "s"], cluster="pqrst")
    study.report(tmp_path / "r.html")
    assert "nan" not in (tmp_path / "r.html").read_text("utf-8").lower().replace("dominant", "")


def test_escapes_names_in_csv_latex_and_html(tmp_path):
    names = ("=1+1", "mean", "<script>a</script>", "[x]\\input{a}_50%&$\x1b", "أخبار", "007")
    write_analysis(build_study(np.arange(12) / 12, names, weight=["@u", "*v"]), tmp_path)
    tables = tmp_path / "tables"
    listed = [row["dataset"] for row in read_csv(tables / "datasets.csv")]
    assert listed == ["'=1+1", *names[1:]]
    first = read_csv(tables / "score.weight.mean.csv")[1]
    assert (first["weighting"], list(first)[1:3], list(first)[-1]) == (
        "'@u",
        ["'=1+1", "mean"],
        "mean_2",
    )
    latex = (tables / "datasets.tex").read_text("utf-8")
    assert r"{[}x]\textbackslash{}input\{a\}\_50\%\&\$ " in latex
    assert r"\textless{}script" in latex and "أخبار" in latex
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(page := (tmp_path / "report.html").read_text("utf-8"))
    assert "svg" in tags and "script" not in tags and "\x1b" not in page


def test_long_latex_table_is_paginated():
    study = build_study(np.arange(20) / 20, cluster=list("abcdefghij"))
    pages = study.tables["score.cluster.t-tests"].to_latex().split(r"\end{table}")[:-1]
    assert [page.count("\\\\\n") for page in pages] == [1 + 40, 1 + 5]
    assert ["(continued)" in page for page in pages] == [False, True]
    assert all(r"\resizebox" in page for page in pages)


def test_summary_note_reports_differences_within_group():
    def build_summary(*levels):
        study = build_study(np.transpose(levels), tuple("abc"), weight=list("uvwx")[: len(levels)])
        return study.tables["score.weight.summary"]

    high, noisy, low = [0.9, 0.91, 0.92], [0.2, 0.6, 1], [0.3, 0.3, 0.3]
    assert build_summary(high, noisy, low).columns[-1].values == [1, 1, 1]
    assert "Only some pairs differ" in build_summary(high, noisy, low).note
    assert "differ too" in build_summary(high, noisy, low, [-9, -9, -9]).note
    assert (
        "significance table" not in build_summary(high, noisy).note + build_summary(high, low).note
    )


def test_warning_summary_shows_largest_example():
    study = build_study(SMALL, **NAMES)
    counts = ["1", "1", "1", "1,200", "665", "9", "1", "1"]
    records = {
        cell: attrs.evolve(record, warnings=[f"Unassigned: {n}."])
        for (cell, record), n in zip(study.records.items(), counts, strict=True)
    }
    assert Study(study.design, records).warnings == ["8 cells warned, such as: Unassigned: 1,200."]


def test_delete_analysis_keeps_user_files(tmp_path):
    write_analysis(build_study(SMALL, **NAMES), tmp_path)
    (tmp_path / "tables" / "mine.csv").touch()
    delete_analysis(tmp_path)
    assert [path.name for path in tmp_path.rglob("*.*")] == ["mine.csv"]
