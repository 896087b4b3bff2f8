"""The `fillers` filter."""

from sentclust_plugins.filters.fillers import Fillers
from support.text import extract_terms


def test_drops_fillers_negators_numbers_and_emoticons():
    assert extract_terms("really not 42 :D 😡 battery mp3", Fillers()) == ["battery", "mp3"]
