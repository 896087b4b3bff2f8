"""Breakdowns and changes, through Python and the command line."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

import sentclust
from sentclust.results.proportions import compute_excess_p_values, compute_wilson_interval

PRAISE, RUDE, LATE = (
    "Excellent product, I love it.",
    "The customer service was rude and useless.",
    "The delivery was terrible and late.",
)
FIRE = "It caught fire, a dangerous disaster."


def build_frame(*groups):
    """Each of `groups` is (text, row count, branch, month)."""
    rows = [
        (text, branch, f"2024-{month:02}-15")
        for text, count, branch, month in groups
        for _ in range(count)
    ]
    return pd.DataFrame(rows, columns=["review", "branch", "date"])


@pytest.fixture(scope="module")
def frame():
    steady = [
        (text, count, branch, month)
        for month in range(1, 7)
        for text, count, branch in ((PRAISE, 30, "York"), (RUDE, 8, "York"), (PRAISE, 30, "Hull"))
    ]
    return build_frame(*steady, (LATE, 70, "Hull", 6), (RUDE, 3, "Tiny", 1), ("", 2, None, 1))


@pytest.fixture(scope="module")
def result(frame):
    return sentclust.run(frame, aspects="auto", by=["branch", "date:month"])


def test_counts_equal_pandas_group_by(result):
    rows = pd.DataFrame(result.table.to_dicts()).fillna({"branch": "(blank)"})
    for group in result.breakdowns["branch"].to_dicts():
        members = rows[rows["branch"] == group["value"]]
        assert group["size"] == len(members)
        for name in ("negative", "positive", "neutral"):
            assert group[name] == (members["cluster_name"] == name).sum()


def test_small_group_does_not_lead(result):
    assert result.breakdowns["branch"]["value"].to_list() == ["Hull", "York", "Tiny", "(blank)"]


def test_lists_distinctive_complaints(result):
    complaints = dict(result.breakdowns["branch"]["value", "complaints"].rows())
    assert (complaints["Hull"], complaints["York"]) == (["Delivery"], ["Customer service"])


def test_lists_no_distinctive_complaints_without_complaints():
    praise = pd.DataFrame({"text": ["Friendly staff", "Great battery"], "shop": ["a", "b"]})
    table = sentclust.run(praise, aspects="auto", by="shop").breakdowns["shop"]
    assert table["complaints"].to_list() == [[], []]


def test_finds_changes_in_latest_period(result):
    changes = result.changes.to_dicts()
    first = changes[0]
    assert (first["name"], first["period"], first["is_new"]) == ("Delivery", "2024-06", True)
    assert (first["count"], first["size"], first["baseline_share"]) == (70, 138, 0)
    assert [change["name"] for change in changes if change["kind"] == "group"] == ["Hull"]


def test_steady_periods_have_no_changes(frame):
    assert sentclust.run(frame[frame["review"] != LATE], by="date:month").changes.is_empty()


def test_topic_run_counts_clusters(frame):
    result = sentclust.run(frame, preset="plain", name="keywords", k=3, by="branch")
    counts = np.array(result.breakdowns["branch"]["counts"].to_list())
    assert counts.sum(axis=0).tolist() == result.sizes.tolist()


def test_saved_model_reports_new_phrase(reviews, tmp_path):
    sentclust.run(reviews * 5).save(path := tmp_path / "model")
    model = sentclust.load(path)
    assert model.predict(reviews).changes.is_empty()
    first = model.predict(reviews * 5 + [FIRE] * 30).changes.row(0, named=True)
    assert (first["kind"], first["count"], first["quotes"]) == ("phrase", 30, [FIRE])


def test_predict_compares_with_stored_shares(frame, result):
    changes = result.model.predict([PRAISE] * 100 + [RUDE] * 100).changes
    rude = changes.filter(name="Customer service").row(0, named=True)
    assert (rude["share"], rude["baseline_share"]) == (0.5, 51 / len(frame))


def test_predict_command_matches_run(cli, frame, result, tmp_path):
    frame.to_csv(tmp_path / "in.csv", index=False)
    result.save(tmp_path / "model")
    by = ("--by", "BRANCH", "--by", "date:month")
    summary = json.loads(cli("predict", "model", "in.csv", *by, "--json", "-o", "o.xlsx").stdout)
    expected = result.to_dict()
    for key in ("documents", "unplaced", "aspects", "breakdowns", "changes"):
        assert summary[key] == expected[key]
    sheets = ["Summary", "Aspects", "By branch", "By date", "Changes"]
    assert openpyxl.load_workbook(tmp_path / "o.xlsx").sheetnames[1:] == sheets
    assert "New: Complaints about Delivery" in cli("predict", "model", "in.csv", *by).stdout


def test_predict_with_ambiguous_dates_leaves_output_intact(cli, result, tmp_path):
    (tmp_path / "in.csv").write_text("text,date\nGreat food,1/2/2024\nAwful food,3/4/2024\n")
    (tmp_path / "out.csv").write_text("earlier")
    result.save(tmp_path / "model")
    outputs = ("-o", "out.csv", "--mentions", "mentions.csv", "--report", "report.html")
    process = cli("predict", "model", "in.csv", "--by", "date", *outputs)
    assert process.returncode == 2 and "date:dmy" in process.stderr
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "out.csv", "model"}


def test_grouping_by_text_column_keeps_it_as_text():
    table = pd.DataFrame({"branch": ["Leeds", "York"], "text": [PRAISE, RUDE]})
    assert sentclust.run(table, by="text").names == ["positive", "negative"]


def test_wilson_interval_matches_scipy():
    expected = stats.binomtest(7, 40).proportion_ci(method="wilson")
    assert np.concatenate(compute_wilson_interval(np.array([7]), np.array([40]))) == pytest.approx(
        [expected.low, expected.high]
    )


@pytest.mark.parametrize("table", [(12, 100, 20, 900), (60, 100, 40, 100), (5, 5, 100, 1000)])
def test_p_value_is_at_least_fishers(table):
    count, size, other_count, other_size = table
    cells = [[count, size - count], [other_count, other_size - other_count]]
    exact = stats.fisher_exact(cells, alternative="greater").pvalue
    assert exact <= compute_excess_p_values(*table) < 0.05
