"""Finding text in a language, or in a code, that the lexicon does not cover."""

import attrs
import numpy as np

from sentclust import Bools, Ints
from sentclust_plugins.common.lexicon import constants
from sentclust_plugins.common.lexicon.matches import LexiconMatches, count_words
from sentclust_plugins.common.lexicon.roles import Role
from sentclust_plugins.common.text.wordlists import load_function_words

_OTHER_SCRIPT = r"^[\p{L}--\p{Latin}--\p{Arabic}]"
_MAX_ASCII = 127
_MAX_DOCUMENT_WEIGHT = 100
"""In tokens, so that one long unreadable cell cannot decide the language of a file."""


@attrs.frozen(eq=False)
class LanguageCounts:
    """The tokens of each document, by what they show about its language."""

    lengths: Ints
    familiar: Ints
    """English or Arabic function words, and words of the lexicon."""
    foreign: Ints
    """Very common words of other languages."""
    other_script: Ints
    """Unknown words whose letters are neither Latin nor Arabic."""
    has_match: Bools

    @classmethod
    def from_matches(cls, matches: LexiconMatches) -> LanguageCounts:
        """Count the tokens of the documents of `matches`."""
        tokens, nodes, lexicon = matches.tokens, matches.vocabulary_nodes, matches.lexicon
        is_foreign = (lexicon.roles[nodes] & Role.FOREIGN.value) > 0
        # Only exact forms count: without its clitics, many an Arabic word looks Persian.
        for index in np.flatnonzero(is_foreign).tolist():
            is_foreign[index] = tokens.vocabulary_list[index] in lexicon.word_nodes
        is_known = (nodes > 0) | tokens.match_vocabulary(load_function_words())
        is_other_script = (tokens.initials > _MAX_ASCII) & (nodes == 0)
        if is_other_script.any():
            candidates = tokens.vocabulary.filter(is_other_script)
            is_other_script[is_other_script] = candidates.str.contains(_OTHER_SCRIPT).to_numpy()
        masks = (is_known & ~is_foreign, is_foreign, is_other_script)
        familiar, foreign, other_script = (count_words(tokens, mask) for mask in masks)
        has_match = np.bincount(matches.document_indices, minlength=len(tokens)) > 0
        return cls(tokens.lengths, familiar, foreign, other_script, has_match)

    def mask_unreadable(self) -> Bools:
        """Return a mask of the documents that are plainly not English or Arabic."""
        # A few foreign words may be a name or a quotation, unless there is no other evidence.
        foreign = self.foreign + self.other_script * ~self.has_match
        is_foreign = (foreign >= np.where(self.has_match, 3, 1)) & (foreign > self.familiar)
        is_unfamiliar = self.familiar < constants.MIN_DOCUMENT_FAMILIARITY * self.lengths
        return is_foreign | is_unfamiliar & (self.lengths >= constants.MIN_LANGUAGE_TOKENS)

    def is_third_language(self) -> bool:
        """Return whether the corpus as a whole is not English or Arabic.

        Cognates such as `excellent` and `horrible` would make French look full of opinions.
        """
        weights = np.minimum(_MAX_DOCUMENT_WEIGHT / np.maximum(self.lengths, 1), 1)
        counts = (self.lengths, self.familiar, self.foreign, self.other_script)
        total, familiar, foreign, other_script = ((weights * count).sum() for count in counts)
        sampling_margin = 1 + 1 / np.sqrt(max(float(total), 1))
        is_unfamiliar = familiar * sampling_margin < constants.MIN_CORPUS_FAMILIARITY * total
        is_foreign = is_unfamiliar and total >= constants.MIN_LANGUAGE_TOKENS
        is_foreign |= foreign > constants.MAX_FOREIGN_RATIO * familiar or other_script > total / 2
        # In a file of a few rows, one unreadable row may hold most of the words.
        is_readable = self.has_match & (self.foreign + self.other_script == 0)
        is_readable &= self.familiar >= np.maximum(self.lengths / 2, 1)
        return bool(is_foreign and is_readable.mean() < 0.5)
