"""The `adj-adv` filter."""

import attrs

from sentclust import Tag, TokenFilter, Tokens


@attrs.frozen
class AdjAdv(TokenFilter):
    """Keep only adjectives and adverbs, the words that most often carry an opinion.

    The tags come from the tokenizer: `english` and `mixed` have a built-in English tagger, and
    `stanza` tags English and Arabic. `not` is kept: it is an adverb in the Penn Treebank's tags,
    which the source uses, although Universal Dependencies tags it as a particle.

    Source: Ma, Yuan and Wu (2017), Exploring performance of clustering methods on document
    sentiment analysis.

    Cost: linear in the number of tokens, after tagging.
    """

    needs_tags = True

    def apply(self, tokens: Tokens) -> Tokens:
        assert tokens.tags is not None
        is_modifier = (tokens.tags == int(Tag.ADJ)) | (tokens.tags == int(Tag.ADV))
        is_word_not = tokens.expand_to_tokens(tokens.match_vocabulary(["not"]))
        return tokens.keep(is_modifier | is_word_not)
