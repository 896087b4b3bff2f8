"""The `smart-stopwords` filter."""

from sentclust_plugins.filters.porter import Porter
from sentclust_plugins.filters.smart_stopwords import SmartStopwords
from support.text import extract_terms


def test_drops_contractions():
    assert extract_terms("ain't c'mon They’re", SmartStopwords()) == []


def test_matches_stems_only_after_a_stemmer():
    assert extract_terms("This was obviously a film", Porter(), SmartStopwords()) == ["film"]
    assert extract_terms("hope thi", SmartStopwords()) == ["hope", "thi"]
