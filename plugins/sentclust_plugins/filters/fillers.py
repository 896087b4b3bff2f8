"""The `fillers` filter."""

import attrs

from sentclust import TokenFilter, Tokens
from sentclust_plugins.common.text.wordlists import load_filler_words

# A letter with no emoticon eyes before it, so `:d` does not match.
_WORD_PATTERN = r"^[^:;=]*\p{L}"


@attrs.frozen
class Fillers(TokenFilter):
    """Drop terms that name no subject: negators, numbers, emoji and words such as `honestly`.

    In short texts, such terms form clusters of their own. Use this filter with `stopwords`, and
    not for sentiment, which depends on these terms.

    Source: the project's own English and Arabic list, which is model-written.

    Cost: linear in the number of tokens.
    """

    is_thread_safe = True

    def apply(self, tokens: Tokens) -> Tokens:
        is_word = tokens.vocabulary.str.contains(_WORD_PATTERN).to_numpy()
        is_filler = tokens.match_vocabulary(load_filler_words())
        return tokens.keep(tokens.expand_to_tokens(is_word & ~is_filler))
