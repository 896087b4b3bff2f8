"""The names of the sentiment clusters, with the words and phrases that weigh most in each."""

import re
from collections import Counter
from itertools import islice

import numpy as np

from sentclust import Bools, Ints, Name, Tokens, concatenate_ranges
from sentclust_plugins.common.lexicon.constants import OPINION_STRENGTH, VERDICT_STRENGTH
from sentclust_plugins.common.lexicon.matches import LexiconMatches
from sentclust_plugins.common.lexicon.roles import Role

NEGATIVE, POSITIVE, NEUTRAL = range(3)
SENTIMENT_NAMES = ("negative", "positive", "neutral")
"""By cluster number."""

_KEYWORD_COUNT = 12
_EVIDENCE_COUNT = 300
_MAX_MATCHES_PER_KEYWORD = 200
_MAX_EVIDENCE_MATCHES = 5000
_CONTRACTIBLE = re.compile(r"^(do|does|did|is|are|was|were|has|have|had|\w+ould|can|will) not\b")


def build_sentiment_names(matches: LexiconMatches, labels: Ints, k: int) -> list[Name]:
    """Return the names of the first `k` clusters, given each document's label (or -1)."""
    match_labels = labels[matches.document_indices]
    is_opinion = matches.strengths >= OPINION_STRENGTH
    # Weak cues such as `rest of` count towards a score, but would puzzle a reader of the summary.
    is_explicit = (matches.strengths >= VERDICT_STRENGTH) | matches.has_role(Role.OPINION)
    names = []
    for label, has_sign in ((NEGATIVE, matches.weights < 0), (POSITIVE, matches.weights > 0)):
        candidates, in_cluster = has_sign & is_opinion, match_labels == label
        keywords = _select_keywords(matches, candidates & is_explicit, in_cluster)
        evidence = _collect_evidence(matches, candidates & in_cluster)
        names.append(Name(SENTIMENT_NAMES[label], keywords, position=label, evidence=evidence))
    return [*names, Name(SENTIMENT_NAMES[NEUTRAL], position=NEUTRAL)][:k]


def _select_keywords(
    matches: LexiconMatches, candidates: Bools, in_cluster: Bools
) -> tuple[str, ...]:
    """Return the `candidates` with the most weight `in_cluster`, less half their weight outside."""
    indices = np.flatnonzero(candidates)
    nodes, in_cluster = matches.nodes[indices], in_cluster[indices]
    weights = np.abs(matches.weights[indices]) * np.where(in_cluster, 1, -0.5)
    totals = np.bincount(nodes, weights, len(matches.lexicon.grades))
    best_nodes = np.argsort(-totals, kind="stable")[:_KEYWORD_COUNT]
    keywords = []
    for node in best_nodes[totals[best_nodes] > 0]:
        selected = indices[in_cluster & (nodes == node)][:_MAX_MATCHES_PER_KEYWORD]
        starts, stops = matches.starts[selected], matches.stops[selected]
        keywords += _spell_commonest(matches.tokens, starts, stops, 1)
    return tuple(dict.fromkeys(keywords))


def _collect_evidence(matches: LexiconMatches, mask: Bools) -> tuple[str, ...]:
    """Return the commonest wordings of the matches in `mask`, with contractions such as `isn't`."""
    indices = np.flatnonzero(mask)
    indices = indices[:: 1 + len(indices) // _MAX_EVIDENCE_MATCHES]
    starts, stops, tokens = matches.starts[indices], matches.stops[indices], matches.tokens
    wordings = _spell_commonest(tokens, starts, stops, _EVIDENCE_COUNT)
    follows_verb = tokens.match_vocabulary(["not"])[tokens.ids[starts]] & (tokens.gaps[starts] == 0)
    with_verbs = _spell_commonest(
        tokens, starts[follows_verb] - 1, stops[follows_verb], _EVIDENCE_COUNT // 10
    )
    contractions = [
        contraction
        for wording in (*with_verbs, *wordings)
        for contraction in _contract_negation(wording.lower())
    ]
    return tuple(dict.fromkeys(wordings + contractions))


def _contract_negation(wording: str) -> list[str]:
    """Return `wording` with its opening `is not` as `isn't`, once for each apostrophe."""
    if not (match := _CONTRACTIBLE.match(wording)):
        return []
    verb = {"can": "ca", "will": "wo"}.get(match[1], match[1])
    return [f"{verb}n{apostrophe}t{wording[match.end() :]}" for apostrophe in "'’"]


def _spell_commonest(tokens: Tokens, starts: Ints, stops: Ints, count: int) -> list[str]:
    """Return the `count` commonest wordings of the token ranges from `starts` to `stops`."""
    lengths = stops - starts
    ids = iter(tokens.ids[concatenate_ranges(starts, lengths)].tolist())
    counter = Counter([tuple(islice(ids, length)) for length in lengths.tolist()])
    phrases = [phrase for phrase, _ in counter.most_common(count)]
    phrase_ids = np.array([word for phrase in phrases for word in phrase], int)
    words = iter(tokens.spellings[phrase_ids].to_list())
    return [" ".join(islice(words, len(phrase))) for phrase in phrases]
