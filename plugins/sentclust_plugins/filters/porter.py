"""The `porter` filter."""

import attrs

from sentclust import TokenFilter, Tokens
from sentclust_plugins.common.text.stemming import stem_english


@attrs.frozen
class Porter(TokenFilter):
    """Reduce English words to their stems, so that `run`, `runs` and `running` are one term.

    Words in other scripts, numbers and emoticons are unchanged. Results display a stem as the
    spelling of its most frequent word.

    Source: Porter (1980), An algorithm for suffix stripping, as implemented by PyStemmer.

    Cost: once per distinct word, and one pass over the tokens.
    """

    is_thread_safe = True

    def apply(self, tokens: Tokens) -> Tokens:
        return tokens.apply_stemmer(stem_english)
