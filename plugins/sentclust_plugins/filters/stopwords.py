"""The `stopwords` filter."""

import attrs

from sentclust import TokenFilter, Tokens
from sentclust_plugins.common.text.wordlists import load_function_words


@attrs.frozen
class Stopwords(TokenFilter):
    """Drop English and Arabic function words, but keep negators and opinion words.

    The Arabic list includes the common function words of the dialects, and each word with the
    prefixes و and ف. After a stemmer, the filter drops the stems of the listed words.

    Source: the project's own lists, which are model-written.

    Cost: linear in the number of tokens.
    """

    is_thread_safe = True

    def apply(self, tokens: Tokens) -> Tokens:
        return tokens.without(load_function_words())
