"""The `arabic-stem` filter."""

import attrs

from sentclust import TokenFilter, Tokens
from sentclust_plugins.common.text.stemming import stem_arabic


@attrs.frozen
class ArabicStem(TokenFilter):
    """Strip the conjunctions, articles and suffixes of Arabic words (light stemming).

    So وزير, الوزير and والوزير are one term. In this order, it strips:

        articles      ال وال فال بال كال لل, if 2 letters remain
        suffixes      هما هم ها نا ا ان ات ون ين يه ه ي, each in turn, if 3 letters remain
        conjunction   و, if 3 letters remain

    The source strips و first, which gives وزير and الوزير different stems, and has fewer suffixes.
    Function words and negators are unchanged, and no other word is stemmed to one of them.

    Source: Larkey, Ballesteros and Connell (2007), Light stemming for Arabic information retrieval.

    Cost: once per distinct word, and one pass over the tokens.
    """

    is_thread_safe = True

    def apply(self, tokens: Tokens) -> Tokens:
        return tokens.apply_stemmer(stem_arabic)
