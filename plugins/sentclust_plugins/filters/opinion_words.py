"""The `opinion-words` filter."""

from functools import cache
from itertools import compress

import attrs

from sentclust import TokenFilter, Tokens
from sentclust_plugins.common.lexicon.lexicon import load_default_lexicon
from sentclust_plugins.common.lexicon.roles import Role

_DROPPED_ROLES = Role.OPINION | Role.BOOSTER | Role.SOFTENER


@attrs.frozen
class OpinionWords(TokenFilter):
    """Drop opinion words and emoji, so that clusters form around subjects.

    Words that name a subject are kept, even weakly polar ones such as `refund` and `noise`.
    Put it before a stemmer, which would make `useful` and `use` one word.

    Source: the word lists of the polarity lexicon.

    Cost: linear in the tokens.
    """

    revision = 2

    def apply(self, tokens: Tokens) -> Tokens:
        lexicon = load_default_lexicon()
        nodes, _ = lexicon.look_up_vocabulary(tokens)
        is_dropped = (lexicon.roles[nodes] & _DROPPED_ROLES) > 0
        is_dropped |= tokens.match_vocabulary(_list_dropped_words())
        return tokens.keep(~tokens.expand_to_tokens(is_dropped))


@cache
def _list_dropped_words() -> frozenset[str]:
    """Return the words with `_DROPPED_ROLES`, to be matched against stemmed tokens too."""
    lexicon = load_default_lexicon()
    return frozenset(compress(lexicon.word_nodes, (lexicon.roles & _DROPPED_ROLES.value).tolist()))
