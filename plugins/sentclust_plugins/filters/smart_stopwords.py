"""The `smart-stopwords` filter."""

import attrs

from sentclust import TokenFilter, Tokens
from sentclust_plugins.common.text.wordlists import load_word_list


@attrs.frozen
class SmartStopwords(TokenFilter):
    """Drop the 570 English stop words of the SMART system, which include `not` and `best`.

    For opinions, prefer `stopwords`. After `porter`, this filter drops the stems of the listed
    words, and so also other words with those stems: put it first to drop only the listed ones.
    Ma, Yuan and Wu (2017) stem first, which with an unstemmed list keeps `thi` and `wa`.

    Source: Salton (1971), The SMART Retrieval System. The list is taken from python-rake.

    Cost: linear in the number of tokens.
    """

    def apply(self, tokens: Tokens) -> Tokens:
        return tokens.without(load_word_list("smart"))
