"""The report's sample of documents."""

import numpy as np
import polars as pl

from sentclust.results.document_sample import MAX_SAMPLE_SIZE, MENTION_SCHEMA, DocumentSample

ROW_COUNT = 30_000
RARE_COMPLAINT_IDS = range(0, ROW_COUNT, 1000)


def draw_sample(ids, batch_size):
    """Sample documents with these `ids`. Every tenth is the same text."""
    sample = DocumentSample()
    documents = pl.DataFrame({"id": ids}).with_row_index("row").cast(pl.Int64)
    id_column = pl.col("id")
    for batch in documents.iter_slices(batch_size):
        is_repeat = id_column % 10 == 5
        columns = {
            "text": pl.when(is_repeat).then(pl.lit("ok")).otherwise(pl.format("text {}", "id")),
            "cluster": id_column % 2,
            "topic": -1,
            "typicality": pl.when(is_repeat).then(0).otherwise(id_column / ROW_COUNT),
            "topic_typicality": 0.0,
            "group 0": pl.when(id_column % 5000 == 2).then(pl.lit("rare")).otherwise(pl.lit("a")),
        }
        complaints = batch.filter(id_column.is_in(RARE_COMPLAINT_IDS))
        mentions = complaints.select("row", aspect=0, sentiment=0, start=0, end=4)
        sample.add_batch(batch.select("row", **columns), mentions.cast(MENTION_SCHEMA))
    return sample


def test_is_independent_of_row_order_and_batch_size():
    whole = draw_sample(np.arange(ROW_COUNT), ROW_COUNT)
    batched = draw_sample(np.random.default_rng(0).permutation(ROW_COUNT), 7000)
    assert batched.documents["text"].equals(whole.documents["text"])
    assert batched.get_examples(cluster=0) == ["text 29998", "text 29996", "text 29994"]


def test_is_bounded_and_covers_rare_complaints_and_groups():
    documents = draw_sample(np.arange(ROW_COUNT), 7000).documents
    assert len(documents) < 1.1 * MAX_SAMPLE_SIZE
    shown = documents.head(MAX_SAMPLE_SIZE // 2)
    assert set(RARE_COMPLAINT_IDS) <= set(shown["row"])
    assert (shown["group 0"] == "rare").sum() == 6
    assert (documents["text"] == "ok").sum() <= 1


def test_keeps_small_corpus_whole():
    assert sorted(draw_sample(np.arange(500), 200).documents["row"]) == list(range(500))
