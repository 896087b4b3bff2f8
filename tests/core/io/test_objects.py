"""Corpora from Python objects."""

import pandas as pd
import pytest

from sentclust import UsageError
from sentclust.io.objects import build_corpus

FRAME = pd.DataFrame({"text": ["good", "bad", "fine"]}, index=[30, 10, 20])


def test_keeps_named_index():
    assert build_corpus(FRAME).table.columns == ["text"]
    named = FRAME.rename_axis("order_id")
    for documents in named, named["text"]:
        assert build_corpus(documents).table.to_dict(
            as_series=False
        ) == named.reset_index().to_dict("list")


def test_aligns_labels_by_index():
    labels = pd.Series(["neg", "neu", "pos", "extra"], index=[10, 20, 30, 40])
    for documents in FRAME, FRAME["text"]:
        assert build_corpus(documents, labels=labels).labels.to_list() == ["pos", "neg", "neu"]
    assert build_corpus(["a", "b", "c", "d"], labels=labels).labels.to_list() == labels.tolist()


@pytest.mark.parametrize("index", [[0, 1, 2], [10, 10, 20]])
def test_rejects_labels_with_other_index(index):
    with pytest.raises(UsageError, match="index"):
        build_corpus(FRAME, labels=pd.Series([*"abc"], index=index))
