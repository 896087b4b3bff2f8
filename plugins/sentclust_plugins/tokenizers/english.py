"""The `english` tokenizer."""

import attrs

from sentclust_plugins.common.text import spelling
from sentclust_plugins.tokenizers.rules import RuleTokenizer


@attrs.frozen
class English(RuleTokenizer):
    """Lower-case English words, with contractions expanded, emoji and emoticons.

    `don't`, `don’t` and `dont` all give `do` and `not`; `John's` gives `john`; `sooo goood` gives
    `so` and `good`. HTML, URLs and e-mail addresses are removed. Words in other scripts get only
    the language-independent rules. A built-in tagger runs if a method needs parts of speech.

    Source: the project's own rules. The tagger's lexicon is that of Brill (1992), A simple
    rule-based part of speech tagger, taken from TextBlob.

    Cost: linear in the length of the text.
    """

    gives_tags = True

    def normalize_words(self, words: str) -> str:
        return spelling.normalize_english(spelling.normalize_characters(words))
