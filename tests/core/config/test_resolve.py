"""Method strings, presets, config files and word files."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import UsageError
from sentclust.config.pipeline import Pipeline
from sentclust.config.resolve import read_config, resolve_pipeline
from sentclust.config.seed_words import read_words
from sentclust.config.step import Step, format_spec, parse_spec
from sentclust_plugins.weighting.bm25 import BM25


def test_string_toml_and_python_give_equal_objects():
    forms = [
        "bm25:k1=2,b=0.6",
        " bm25: b = .6, k1=2.0,",
        {"name": "bm25", "k1": 2, "b": 0.6},
        BM25(2, 0.6),
    ]
    assert {Step.from_spec("weighting", form) for form in forms} == {Step("bm25", BM25(2.0, 0.6))}


@given(st.dictionaries(st.from_regex(r"[a-z][a-z0-9-]{0,5}", fullmatch=True), st.text()))
def test_method_string_round_trips_any_value(values):
    assert parse_spec(format_spec("name", values)) == ("name", values)


@given(st.text('bk1=,:" .-e9\n', max_size=12))
def test_any_method_string_parses_or_raises_usage_error(rest):
    try:
        assert Step.from_spec("weighting", f"bm25:{rest}").method.k1 >= 0
    except UsageError as error:
        assert "bm25" in str(error)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"weight": "bm52"}, "Did you mean bm25"),
        ({"weight": "bm25:k=1"}, "Choose from: k1, b"),
        ({"weight": "bm25:b=2"}, "b=2 is not allowed: give a number, at least 0 and at most 1"),
        ({"weight": "bm25:b=nan"}, "b=nan is not allowed"),
        ({"weight": "bm25:b"}, "write name:key=value"),
        ({"weight": "bm25:b=1,b=0"}, "sets b twice"),
        ({"weight": "dph:c=1"}, "has no parameters"),
        ({"weight": 3}, "is not a weighting"),
        ({"filter": ["min-df:n=1.5"]}, "give a whole number"),
        ({"wieght": "dph"}, "Did you mean weight"),
        ({"k": 0}, "-k 0: give a whole number from 1, or auto"),
        ({"seed": -1}, "seed=-1"),
        ({"preset": "sentiment", "k": 4}, "--preset topics"),
        ({"normalize": "zscore"}, "direct-i2 cannot take the centred vectors .* kmeans"),
        ({"tokenizer": "arabic", "filter": ["adj-adv"]}, "--tokenizer stanza"),
        ({"cluster": "upgma", "words": {"a": ["b"]}}, "does not use --words"),
    ],
)
def test_invalid_setting_error_names_remedy(settings, message):
    with pytest.raises(UsageError, match=message):
        resolve_pipeline(settings)


@pytest.mark.parametrize(
    ("settings", "preset"),
    [
        ({}, "sentiment"),
        ({"k": "3", "tokenizer": "english"}, "sentiment"),
        ({"k": "4"}, "topics"),
        ({"k": "auto"}, "topics"),
        ({"k": 9, "weight": "dph"}, "plain"),
        ({"normalize": "cosine"}, "plain"),
        ({"preset": "topics", "cluster": "upgma"}, "topics"),
    ],
)
def test_selects_default_preset(settings, preset):
    assert resolve_pipeline(settings).preset == preset


def test_flags_override_the_config_which_overrides_the_preset(tmp_path):
    (path := tmp_path / "c.toml").write_text(
        '\ufeffpreset = "topics"\nweight = "dph"\nk = 5', "utf-8"
    )
    pipeline = resolve_pipeline(read_config(path), {"k": "7", "weight": None, "filter": ["none"]})
    assert (pipeline.k, pipeline.weight.name, pipeline.filter) == (7, "dph", ())
    assert pipeline.cluster == resolve_pipeline({"preset": "topics"}).cluster


def test_column_filters_run_last():
    filters = resolve_pipeline({"filter": ["min-df", "stopwords", "porter"]}).filter
    assert [step.name for step in filters] == ["stopwords", "porter", "min-df"]


def test_pipeline_round_trips_through_settings():
    pipeline = resolve_pipeline(
        {"topics": 4, "words": {"Negative": ["leaks"], "battery": ["charge"], "Neutral": ["cheap"]}}
    )
    assert pipeline.words == {"negative": ("leaks",), "neutral": ("cheap",)}
    assert pipeline.topics.words == {"battery": ("charge",)}
    assert Pipeline.from_settings(pipeline.to_settings(include_defaults=True)) == pipeline


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_reads_word_file_in_any_encoding(tmp_path, encoding):
    text = "# mine\r\nBattery : charge,lasts long, \r\n\r\n"
    text += "التوصيل: الشحن، المندوب\r\nbattery: charge; dies"
    (path := tmp_path / "words.txt").write_bytes(text.encode(encoding))
    expected = {"Battery": ("charge", "lasts long", "dies"), "التوصيل": ("الشحن", "المندوب")}
    assert read_words(path) == expected


def test_rejects_word_file_without_group_names(tmp_path):
    (path := tmp_path / "words.txt").write_text("a: b\ncharge, lasts")
    with pytest.raises(UsageError, match="line 2"):
        read_words(path)
