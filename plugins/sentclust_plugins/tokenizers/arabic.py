"""The `arabic` tokenizer."""

import attrs

from sentclust_plugins.common.text import spelling
from sentclust_plugins.tokenizers.rules import RuleTokenizer


@attrs.frozen
class Arabic(RuleTokenizer):
    """Arabic words in normalized spelling, emoji and emoticons.

    Diacritics, tatweel and elongation are removed. أ إ آ become ا, ى and ی become ي, ة becomes ه,
    ک becomes ك, presentation forms become base letters, and digits become ASCII. HTML, URLs and
    e-mail addresses are removed. Words in other scripts get only the language-independent rules.

    Source: the normalisation of Larkey, Ballesteros and Connell (2002), Improving stemming for
    Arabic information retrieval, with further rules for informal text.

    Cost: linear in the length of the text.
    """

    def normalize_words(self, words: str) -> str:
        return spelling.normalize_arabic(spelling.normalize_characters(words))
