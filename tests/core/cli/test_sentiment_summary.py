"""The summary of sentiment: shares, doubtful rows, scores by name and `--learn-from`."""

import json

import polars as pl
import pytest

import sentclust
from sentclust.cli import build_parser
from support.paths import FIXTURES

SIDE_SCORES = ["polarity-accuracy", "negative-recall", "positive-recall"]


@pytest.fixture
def run_command(capsys):
    def run(*arguments):
        parsed = build_parser().parse_args(list(map(str, arguments)))
        parsed.execute(parsed)
        return " ".join(capsys.readouterr().out.split())

    return run


@pytest.fixture
def rated_file(tmp_path):
    """The ratings contradict the texts in the last 2 of 8 rows."""
    texts = [
        f"{verdict} {item}"
        for item in ("mug", "pan", "jar", "pot")
        for verdict in ("Excellent", "Terrible")
    ]
    pl.DataFrame({"text": texts, "Star rating": [5, 1, 4, 2, 5, 1, 1, 5]}).write_csv(
        tmp_path / "r.csv"
    )
    return tmp_path / "r.csv"


def test_mentions_option_only_for_unused_rating_column(run_command, rated_file, sample_file):
    assert "--learn-from 'Star rating'" in run_command("run", rated_file)
    assert json.loads(run_command("run", rated_file, "--json"))["rating_column"] == "Star rating"
    assert "--learn-from" not in run_command("run", rated_file, "--learn-from", "star rating")
    assert "--learn-from" not in run_command("run", sample_file)


def test_same_column_as_label_gives_cross_validated_scores(run_command, rated_file):
    arguments = ("run", rated_file, "--learn-from", "Star rating", "--label", "Star rating")
    summary = json.loads(run_command(*arguments, "--json"))
    accuracy = summary["cross_validation"]["accuracy"]
    assert summary["scores"]["polarity-accuracy"] == accuracy <= 0.75
    assert f"8 known answers; cross-validated accuracy {accuracy:.1%}" in run_command(*arguments)


def test_run_and_predict_give_scores_by_name(run_command, rated_file, tmp_path):
    options = (rated_file, "--label", "Star rating", "--json")
    for command in (("run", "--save", tmp_path / "m.model"), ("predict", tmp_path / "m.model")):
        summary = json.loads(run_command(*command, *options))
        assert summary["scores"] == dict.fromkeys(SIDE_SCORES, 0.75)
        assert summary["majority_baselines"] == {"polarity-accuracy": 0.5}


def test_format_1_model_gives_no_matched_accuracy(run_command, rated_file, monkeypatch):
    monkeypatch.setattr(sentclust.Preset, "get_settings", None)  # No preset may affect it.
    model = FIXTURES / "model-format-1" / "sentiment.model"
    summary = json.loads(
        run_command("predict", model, rated_file, "--label", "Star rating", "--json")
    )
    assert list(summary["scores"]) == SIDE_SCORES


def test_run_and_predict_give_shares_and_doubtful_rows(run_command, tmp_path):
    path, model = tmp_path / "t.txt", tmp_path / "m.model"
    path.write_text(
        "Excellent, I love it\nTerrible, useless\nAwful, a waste of money\nNo comment\n"
    )
    for command in (("run", "-k", 2, "--save", model), ("predict", model)):
        summary = json.loads(run_command(*command, path, "--json"))
        assert summary["doubtful"] == 1
        assert all(cluster["share"] == cluster["size"] / 4 for cluster in summary["clusters"])
        printed = run_command(*command, path)
        assert "Doubtful 1 " in printed
        assert f"{summary['clusters'][0]['share']:.1%}" in printed


def test_neutral_row_is_not_doubtful():
    assert sentclust.run(["Excellent, I love it", "No comment"]).doubtful_count == 0
