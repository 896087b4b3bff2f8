"""The `porter` filter."""

from sentclust import Tokens
from sentclust_plugins.filters.porter import Porter
from support.text import (
    extract_spellings,
    extract_terms,
)


def test_matches_reference_vocabulary(shared):
    words = (shared / "data/words/porter_vocabulary.txt").read_text().splitlines()
    stems = (shared / "data/words/porter_original_output.txt").read_text().splitlines()
    expected = [stem or word for word, stem in zip(words, stems, strict=True)]
    assert Porter().apply(Tokens.from_lists([words])).to_lists() == [expected]


def test_spells_stem_as_highest_frequency_word():
    assert extract_terms("run runs running running", Porter()) == ["run"] * 4
    assert extract_spellings("run runs running running", Porter()) == ["running"] * 4
    assert extract_spellings("batteries", Porter()) == ["batteries"]
