"""JSON and JSON Lines."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import SentclustError, UsageError
from sentclust.io import limits
from sentclust.io.inputs import read_batches
from sentclust.io.options import ReadOptions
from sentclust.io.values import cast_to_json
from sentclust.io.writers.tables import write_tables
from support.files import ARABIC_REVIEWS, REVIEWS


@pytest.mark.parametrize(
    "content",
    [
        '{"text": "good"}\n\n{"text": "جيد"}',
        '\ufeff{"text": "good"}\r\n{"text": "\\u062c\\u064a\\u062f"}\r\n',
        '[\n {\n "text": "good"\n },\n {"text": "جيد"}\n]',
        '["good", "جيد"]',
        '```json\n[\n {\n "text": "good"\n },\n {"text": "جيد"}\n]\n```\n',
        '```\n{"text": "good"}\n{"text": "جيد"}\n```',
        '{"count": 2, "reviews": [{"text": "good"}, {"text": "جيد"}]}',
        '{"count": 2, "reviews": ["good", "جيد"]}',
        '{"text": {"0": "good", "1": "جيد"}}',
        '{"text": ["good", "جيد"], "id": [1, 2]}',
        '{"columns": ["text"], "index": [0, 1], "data": [["good"], ["جيد"]]}',
        '{"a": {"text": "good"}, "b": {"text": "جيد"}}',
        '[{"text": "good"}, {"text": "جيد"}]'.encode("utf-16"),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "noextension"])
def test_reads_each_json_layout(read_file, name, content):
    assert read_file(name, content).documents.to_list() == ["good", "جيد"]


def test_converts_non_string_texts(read_file):
    lines = '{"text": "a\\ud83d"}\n{"text": null}\n{"id": 1}\n{"text": 5}\n{"text": "b\u2028c"}\n'
    assert read_file("a.jsonl", lines).documents.to_list() == ["a\ufffd", "", "", "5", "b\u2028c"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": b}\n', "line 2 is not valid JSON"),
        ('{"text": "a"}\n{"text": "b', "line 2 is not valid JSON"),
        ('[{"text": "a"},', "truncated"),
        ('["a", "pos"]\n["b", "neg"]\n', "must be an object"),
        pytest.param('{"a":' * 100_000, "too deeply", id="deep"),
    ],
)
def test_rejects_invalid_json(read_file, content, message):
    with pytest.raises(SentclustError, match=message):
        read_file("a.json", content)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text(max_size=5)


VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4
)


KEYS = st.sampled_from(["a", "b", "", "*", "^a$"])


@pytest.mark.parametrize("array", [False, True])
@pytest.mark.parametrize(
    "override",
    [
        {"text": 4},
        {"text": ["a"]},
        {"text": "a\ud83d b"},
        {"text": "a\ud83d\uff01"},
        {"x": 4},
        {"n": 1.0},
        {"n": 2**63},
        {"n": True},
        {"late": None},
        {"text": None, "x": 1e-7},
    ],
)
def test_preserves_record_with_different_types(read_file, override, array):
    records = [{"text": "ok", "n": 1, "x": 0.5}] * 3
    records.append(records[0] | override)
    content = json.dumps(records) if array else "\n".join(map(json.dumps, records))
    table = read_file("a.json", content).table
    last = {column.name: json.loads(cast_to_json(column)[-1] or "null") for column in table}
    assert repr(last) == repr(records[-1]).replace("\\ud83d", "\ufffd")


def test_reports_line_number_across_batches(read_file, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 200)
    with pytest.raises(SentclustError, match="line 101 is not valid JSON"):
        read_file("a.jsonl", '{"text": "a"}\n' * 100 + '{"text": "b",}\n')


def test_line_limit_does_not_apply_to_json_document(read_file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 100_000)
    monkeypatch.setattr(limits, "BATCH_BYTES", 100_000)
    assert len(read_file("noextension", json.dumps([{"text": "so good"}] * 20_000))) == 20_000


@given(st.lists(st.dictionaries(KEYS, VALUES), min_size=2), st.integers(2, 200), st.booleans())
def test_values_round_trip_at_any_batch_size(tmp_path_factory, records, batch_bytes, is_array):
    records = [{"text": "ok", **record} for record in records]
    path = tmp_path_factory.getbasetemp() / "values.json"
    path.write_text(
        json.dumps(records, indent=1) if is_array else "\n".join(map(json.dumps, records))
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BATCH_BYTES", batch_bytes)
        patch.setattr(limits, "CACHE_BYTES", batch_bytes)
        batches = list(read_batches([path], ReadOptions(text=("text",))))
    write_tables(path, [batch.table for batch in batches], layout=batches[0].layout)
    assert list(map(drop_nulls, json.loads(path.read_text()))) == list(map(drop_nulls, records))


def drop_nulls(value):
    """Return `value` without null fields and empty objects, which equal a missing key."""
    if not isinstance(value, dict):
        return value
    return {
        key: kept for key, item in value.items() if (kept := drop_nulls(item)) is not None
    } or None


def test_text_option_selects_table_and_nested_field(read_file):
    posts = [{"meta": {"body": text}} for text in REVIEWS]
    content = json.dumps(
        {"posts": posts, "answers": [{"body": text} for text in ARABIC_REVIEWS], "n": 2}
    )
    with pytest.raises(UsageError, match=r"--text posts\.meta\.body|--text answers\.body"):
        read_file("a.json", content)
    assert read_file("a.json", content, text=("meta.body",)).documents.to_list() == REVIEWS
    assert (
        read_file("a.json", content, text=("answers.body",)).documents.to_list() == ARABIC_REVIEWS
    )


@pytest.mark.parametrize("batch_bytes", [10, 200, 1000])
def test_nested_records_carry_parent_fields(read_file, monkeypatch, batch_bytes):
    monkeypatch.setattr(limits, "BATCH_BYTES", batch_bytes)
    lines = [
        json.dumps({"name": name, "reviews": [{"text": "good"}, {"text": "bad"}]})
        for name in "abcd"
    ]
    assert read_file("a.jsonl", "\n".join(lines)).table["parent.name"].to_list() == [*"aabbccdd"]


def test_warns_of_unread_table_with_text(read_file):
    records = [{"text": text, "comments": [{"text": f"{text} too"}]} for text in REVIEWS]
    corpus = read_file("a.json", json.dumps(records))
    assert corpus.documents.to_list() == REVIEWS
    assert "'comments.text'" in corpus.warnings[0]
