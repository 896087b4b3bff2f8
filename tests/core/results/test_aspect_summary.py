"""Mentions and the aspect table, in Python and on the command line."""

import json

import polars as pl
import pytest

import sentclust
from sentclust import UsageError
from sentclust.cli.aspect_summary import format_ratio
from sentclust.pipeline import segment
from sentclust.results.running_totals import RunningTotals

SEEDS = {"battery": ["battery"], "screen": ["screen"], "strap": ["strap"]}
TEXTS = [
    "The battery is awful. The battery is terrible. The screen is great.",
    "The battery is awful.",
    "😡 Useless battery, call me on +44 20 7946 0958",
    "",
    "Excellent battery but a terrible screen",
    "The screen is excellent",
]


@pytest.fixture(scope="module")
def result():
    return sentclust.run(TEXTS, aspects=SEEDS)


def test_table_counts_documents_and_ranks_by_complaints(result):
    assert result.aspect_table.drop("quotes", "positive_quotes").rows() == [
        ("battery", 4, 3, 1, 3 / 6, 1 / 6, 3.0),
        ("screen", 3, 1, 2, 1 / 6, 2 / 6, 0.5),
        ("strap", 0, 0, 0, 0.0, 0.0, None),
    ]


def test_quotes_are_distinct_and_masked(result):
    quotes = result.aspect_table["quotes"][0].to_list()
    assert len(quotes) == 2
    assert any("Useless battery" in quote for quote in quotes)
    assert "7946" not in "".join(quotes)
    assert result.mentions["text"].str.contains("7946").any()


def test_rows_list_their_aspects(result):
    assert result.table.select("negative_aspects", "positive_aspects").rows()[2:5] == [
        ("battery", None),
        (None, None),
        ("screen", "battery"),
    ]
    both = result.model.predict(["Awful screen. Awful battery."])
    assert both.table["negative_aspects"].to_list() == ["battery; screen"]


def test_mention_texts_of_long_document_match_their_offsets(result):
    text = "".join(f"Awful battery 😡 number {index}. " for index in range(400))
    mentions = result.model.predict([text]).mentions
    assert len(mentions) == 400
    assert mentions["text"].to_list() == [text[a:b] for a, b in mentions["start", "end"].rows()]


def test_without_aspects_there_are_no_mentions():
    result = sentclust.run(TEXTS)
    assert (result.mentions, result.aspect_table) == (None, None)
    assert "negative_aspects" not in result.table.columns


def test_prediction_without_text_gives_empty_tables(result):
    prediction = result.model.predict([""])
    assert prediction.mentions.schema == result.mentions.schema
    assert prediction.mentions.is_empty()
    assert prediction.aspect_table["documents"].sum() == 0


def test_batches_and_row_order_change_nothing(monkeypatch, reviews):
    monkeypatch.setattr(segment, "MIN_SAMPLE_SIZE", 40)
    monkeypatch.setattr(segment, "SAMPLE_BYTES", 1)
    result = sentclust.run(reviews, aspects="auto")
    monkeypatch.setattr(segment, "BATCH_BYTES", 700)
    assert result.model.predict(reviews).mentions.equals(result.mentions)
    assert sentclust.run(reviews[::-1], aspects="auto").aspect_table.equals(result.aspect_table)
    totals = RunningTotals(result.model)
    for start in range(0, len(reviews), 25):
        totals.add_batch(result.model.predict(reviews[start : start + 25]))
    assert totals.aspect_table.equals(result.aspect_table)


def test_aspects_do_not_change_the_clusters(reviews):
    with_aspects = sentclust.run(reviews, aspects="auto", preset="topics", k=3)
    assert (
        with_aspects.labels.tolist() == sentclust.run(reviews, preset="topics", k=3).labels.tolist()
    )
    assert with_aspects.aspect_table["negative"][0] > 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"aspects": 3}, "give 'auto', a file"),
        ({"aspects": {"": ["word"]}}, "empty name"),
        ({"aspects": {"fit; size": ["word"]}}, "has a semicolon"),
        ({"detector": "catalogue-terms"}, "needs --aspects"),
    ],
)
def test_rejects_invalid_settings(settings, message):
    with pytest.raises(UsageError, match=message):
        sentclust.run(TEXTS, **settings)


@pytest.mark.parametrize(
    ("counts", "expected"), [((5, 2), "2.5:1"), ((3, 6), "1:2"), ((4, 0), "4:0")]
)
def test_format_ratio(counts, expected):
    assert format_ratio(*counts) == expected


def test_predict_command_repeats_run(cli, sample_file, tmp_path):
    (tmp_path / "own.txt").write_text("couriers: courier\n")
    aspects = ["--aspects", "auto", "--aspects", "own.txt"]
    run = cli("run", sample_file, *aspects, "--mentions", "run.csv", "--save", "m", "--json")
    assert "couriers" in [aspect["name"] for aspect in json.loads(run.stdout)["aspects"]]
    predict = cli("predict", "m", sample_file, sample_file, "--mentions", "predict.csv")
    assert "Complaints" in predict.stdout
    expected = pl.read_csv(tmp_path / "run.csv")
    assert expected.columns == ["row", "aspect", "sentiment", "score", "text", "start", "end"]
    repeated = pl.concat([expected, expected.with_columns(pl.col("row") + 60)])
    assert pl.read_csv(tmp_path / "predict.csv").equals(repeated)


def test_mentions_flag_is_validated_before_work(cli, sample_file, tmp_path):
    (tmp_path / "own.csv").write_text("couriers: courier\n")
    assert "needs --aspects" in cli("run", sample_file, "--mentions", "out.csv").stderr
    assert cli("run", sample_file, "--aspects", "own.csv", "--mentions", "own.csv").returncode
    assert (tmp_path / "own.csv").read_text() == "couriers: courier\n"
