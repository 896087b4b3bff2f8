"""The `mixed` tokenizer."""

import attrs

from sentclust_plugins.common.text import spelling
from sentclust_plugins.tokenizers.rules import RuleTokenizer


@attrs.frozen
class Mixed(RuleTokenizer):
    """English and Arabic, each word by the rules of its script; other languages as plain words.

    It combines the rules of `english` and `arabic`. Chinese, Japanese, Thai and other scripts
    without spaces give overlapping character bigrams. The tagger supports only English.

    Source: the project's own rules.

    Cost: linear in the length of the text.
    """

    gives_tags = True

    def normalize_words(self, words: str) -> str:
        return spelling.normalize(words)
