"""The `negation` filter."""

import attrs
import numpy as np

from sentclust import (
    Gap,
    Ints,
    TokenFilter,
    Tokens,
    native_kernel,
    param,
    take_strings,
    unique_inverse,
)
from sentclust_plugins.common.text.wordlists import (
    NEGATION_PREFIX,
    load_function_words,
    load_negators,
)
from sentclust_plugins.filters.compounds import extend_vocabulary

# A negator reaches at most `scope` plus this many tokens, which bounds a run of function words.
_MAX_SKIPPED_TOKENS = 8
# Conjunctions that end a scope.
_CONTRAST_WORDS = "but however although though yet except because لكن ولكن لكنه لكنها بل بس الا لان"
# Directly after a negator these words cancel its scope, as in `not only good`.
_RESTRICTIVE_WORDS = "only just فقط"

# The role of a term in a scope.
_CONTENT_WORD, _FUNCTION_WORD, _NEGATOR, _TERMINATOR, _RESTRICTIVE_WORD = range(5)


@attrs.frozen
class Negation(TokenFilter):
    """Mark the words that a negator governs, so that `not good` and `good` are different terms.

    After an English or Arabic negator, the next `scope` words get the prefix `not_`. The negator
    is kept. Function words are neither marked nor counted. A clause break, an emoji, an emoticon or
    a contrastive conjunction (`but`, `لكن`) ends the scope, and `not only` starts none. A marked
    term is spelled with the negator that most often governs it, as in `no refund`.

    Source: Das and Chen (2001) and Pang, Lee and Vaithyanathan (2002), who mark every word up to
    the next punctuation mark.

    Cost: linear in the number of tokens.
    """

    scope: int = param(3, "The maximum number of words that one negator marks.", ge=1, le=100)

    is_thread_safe = True

    def apply(self, tokens: Tokens) -> Tokens:
        import polars as pl

        # Only the start of these arrays is written, so the rest takes no memory.
        marked, negators = np.empty((2, len(tokens.ids)), np.int64)
        roles = _classify_terms(tokens)
        count = _find_scopes(tokens.ids, tokens.gaps, roles, self.scope, marked, negators)
        if not count:
            return tokens
        base_ids, new_term_indices = unique_inverse(tokens.ids[marked[:count]])
        negator_ids = _find_group_modes(new_term_indices, negators[:count], len(roles))
        terms = pl.Series([NEGATION_PREFIX]) + take_strings(tokens.vocabulary, base_ids)
        spellings = take_strings(tokens.spellings, negator_ids) + " "
        spellings += take_strings(tokens.spellings, base_ids)

        ids = tokens.ids.copy()
        ids[marked[:count]] = len(roles) + new_term_indices
        return extend_vocabulary(
            tokens,
            pl.concat([tokens.vocabulary, terms], rechunk=True),
            pl.concat([tokens.spellings, spellings], rechunk=True),
            may_repeat=NEGATION_PREFIX in "\n".join(tokens.vocabulary_list),
            ids=ids,
        )


@native_kernel
def _find_scopes(
    ids: Ints, gaps: Ints, roles: Ints, scope: int, marked: Ints, negators: Ints
) -> int:
    """List the index of each token to mark, and the id of its negator. Return their count."""
    count = 0
    for negator in range(len(ids)):
        if roles[np.uint32(ids[negator])] != _NEGATOR:
            continue
        max_count = count + scope
        for index in range(negator + 1, min(negator + 1 + scope + _MAX_SKIPPED_TOKENS, len(ids))):
            role = roles[ids[index]]
            is_end = (role == _NEGATOR) | (role == _TERMINATOR) | (gaps[index] >= Gap.CLAUSE)
            is_end |= (role == _RESTRICTIVE_WORD) & (index == negator + 1)
            if is_end or count == max_count:
                break
            if role == _CONTENT_WORD:
                marked[count], negators[count] = index, ids[negator]
                count += 1
    return count


def _classify_terms(tokens: Tokens) -> Ints:
    """Return the uint8 role of each term of `tokens.vocabulary`. Later assignments override."""
    # An n-gram is skipped like a function word, and a term with `_` is already marked.
    roles = np.array(
        [
            _FUNCTION_WORD
            if " " in term
            else _CONTENT_WORD
            if term[:1].isalnum() and "_" not in term
            else _TERMINATOR
            for term in tokens.vocabulary_list
        ],
        np.uint8,
    )
    roles[tokens.match_vocabulary(load_function_words())] = _FUNCTION_WORD
    roles[tokens.match_vocabulary(_RESTRICTIVE_WORDS.split())] = _RESTRICTIVE_WORD
    roles[tokens.match_vocabulary(_CONTRAST_WORDS.split())] = _TERMINATOR
    roles[tokens.match_vocabulary(load_negators())] = _NEGATOR
    return roles


def _find_group_modes(groups: Ints, values: Ints, value_count: int) -> Ints:
    """Return the most frequent of `values` in each group; the smallest value wins a tie.

    Args:
        groups: The group of each item, of shape (n_items,). Every group from 0 up is present.
        values: The value of each item, in [0, `value_count`), of shape (n_items,).
        value_count: The number of possible values.
    """
    pair_keys, pair_counts = np.unique(groups * np.int64(value_count) + values, return_counts=True)
    pair_groups, pair_values = np.divmod(pair_keys, value_count)
    ranking = np.lexsort((-pair_counts, pair_groups))
    group_starts = np.searchsorted(pair_groups, np.arange(pair_groups[-1] + 1))
    modes: Ints = pair_values[ranking[group_starts]]
    return modes
