"""The context rules (valence shifters) that turn an entry's grade into its weight.

These are kernel functions. Each takes the `SPAN` records of one document, and updates them.
"""

from sentclust import Gap
from sentclust_plugins.common.lexicon import constants
from sentclust_plugins.common.lexicon.roles import Role
from sentclust_plugins.common.lexicon.spans import (
    Document,
    Record,
    Records,
    get_gap,
    get_token_roles,
    is_in_scope,
)


def apply_negation(document: Document, spans: Records) -> None:
    """Weigh each of `spans` for negation and degree, and initialize its other results."""
    negator = last_negative = -1
    for index in range(len(spans)):
        span = spans[index]
        is_governed = False
        # In `not expensive and very good`, the negator applies to the blame alone.
        is_consumed = last_negative > negator and span["grade"] > 0
        if negator >= 0 and not is_consumed and _is_in_negation(document, spans, negator, index):
            is_governed = not _is_record(document, spans[negator], span)
            # Without this, the negator's own grade would make `nothing wrong` blame.
            if not is_governed or span["grade"] < -1 or span["roles"] & Role.AFFLICTION:
                spans[negator]["weight"] = 0
        span["match_start"] = spans[negator if is_governed else index]["start"]
        span["match_stop"] = span["stop"]
        span["is_negated"] = is_governed | document.has_negating_clitic[document.ids[span["start"]]]
        _weigh_span(span, _compute_degree_factor(document, span))
        negator = index if span["roles"] & Role.NEGATOR else negator
        last_negative = index if span["grade"] < -1 else last_negative


def _is_in_negation(document: Document, spans: Records, negator: int, index: int) -> bool:
    """Return whether the span `negator` applies to the span `index`."""
    span, negator_roles = spans[index], spans[negator]["roles"]
    scope = 1 if negator_roles & Role.NEAR else constants.NEGATION_SCOPE
    scope = constants.FAR_NEGATION_SCOPE if negator_roles & Role.FAR else scope
    is_exempt = span["roles"] & Role.EMOJI | get_token_roles(document, span["start"]) & Role.NEGATOR
    return is_in_scope(spans, negator, index, scope) and not is_exempt


def _is_record(document: Document, negator: Record, span: Record) -> bool:
    """Return whether `negator` and `span` affirm, like `never been so happy`."""
    if negator["roles"] & Role.RECORD:
        for token in range(span["stop"] - 1, negator["stop"] - 1, -1):
            if get_token_roles(document, token) & Role.RECORD:
                return True
    return False


def _compute_degree_factor(document: Document, span: Record) -> float:
    """Return the factor of `very good` and `slightly slow`. In Arabic such words follow."""
    roles = 0
    if document.gaps[span["start"]] < Gap.CLAUSE:
        roles |= get_token_roles(document, span["start"] - 1)
    if get_gap(document, span["stop"]) < Gap.CLAUSE:
        following_roles = get_token_roles(document, span["stop"])
        roles |= following_roles if following_roles & Role.TRAILING else 0
    boost = constants.BOOSTER_FACTOR if roles & Role.BOOSTER else 1.0
    return boost * (constants.SOFTENER_FACTOR if roles & Role.SOFTENER else 1.0)


def _weigh_span(span: Record, degree_factor: float) -> None:
    """Set the weight and strength of `span`, given whether it is negated."""
    roles = span["roles"]
    span["strength"] = 1 if roles & Role.LEAN else abs(span["grade"])
    if degree_factor > 1 and not roles & (Role.LEAN | Role.NEGATOR):
        span["strength"] = max(span["strength"], constants.OPINION_STRENGTH)
    if not span["is_negated"]:
        span["weight"] *= degree_factor
    elif roles & Role.EXPECTED:
        span["weight"], span["strength"] = constants.FAILURE_WEIGHT, constants.OPINION_STRENGTH
    else:
        _scale_weight(span, constants.NEGATED_FACTORS)
        if roles & Role.AFFLICTION:
            span["weight"] = max(span["weight"], constants.ABSENCE_WEIGHT)
            span["strength"] = max(span["strength"], constants.OPINION_STRENGTH)


def _scale_weight(span: Record, factors: tuple[float, float]) -> None:
    """Multiply the weight of `span` by `factors[0]` if it is praise, and else by `factors[1]`."""
    span["weight"] *= factors[0] if span["weight"] > 0 else factors[1]


def apply_unasserted_scopes(document: Document, spans: Records, question_clause: int) -> None:
    """Discount the `spans` that the writer does not assert.

    `question_clause` is the number of a clause that is known to end in a question mark, or -1.
    """
    # The index of the latest marker of each kind.
    wish = request = question = concession = background = past = comparison = -1
    phrase_scope, clause_scope = constants.PHRASE_SCOPE, constants.CLAUSE_SCOPE
    for index in range(len(spans)):
        span = spans[index]
        roles, gap = span["roles"], document.gaps[span["start"]]
        opening_roles = roles if gap >= Gap.SENTENCE else 0
        if span["weight"] != 0 and not roles & Role.EMOJI:
            is_asked = span["clause"] == question_clause
            is_asked |= is_in_scope(spans, question, index, clause_scope)
            # A phrase that opens a question is rhetorical: `what is not to love?`
            is_unreal = is_asked and (gap < Gap.CLAUSE or span["stop"] - span["start"] == 1)
            is_unreal |= is_in_scope(spans, wish, index, phrase_scope) and not span["is_negated"]
            is_unreal |= is_in_scope(spans, request, index, clause_scope)
            if opening_roles & Role.COMPARATIVE:
                is_unreal |= _is_short_sentence(document, span)
            if is_unreal:
                _scale_weight(span, constants.UNREAL_FACTORS)
            if is_in_scope(spans, concession, index, clause_scope):
                _scale_weight(span, constants.CONCESSION_FACTORS)
            if is_in_scope(spans, background, index, phrase_scope):
                _scale_weight(span, constants.BACKGROUND_FACTORS)
            if is_in_scope(spans, past, index, phrase_scope):
                _scale_weight(span, constants.PAST_FACTORS)
            if is_in_scope(spans, comparison, index, phrase_scope):
                _scale_weight(span, constants.COMPARISON_FACTORS)
        wish = index if roles & Role.UNREAL else wish
        request = index if roles & Role.REQUEST | opening_roles & Role.IMPERATIVE else request
        question = index if opening_roles & Role.QUESTION else question
        concession = index if roles & Role.CONCESSION else concession
        background = index if roles & Role.BACKGROUND else background
        past = index if roles & Role.PAST else past
        comparison = index if roles & Role.COMPARISON else comparison


def _is_short_sentence(document: Document, span: Record) -> bool:
    """Return whether the sentence that `span` opens is a request like `Friendlier staff`."""
    for length in range(1, constants.MAX_REQUEST_TOKENS + 1):
        if get_gap(document, span["start"] + length) >= Gap.SENTENCE:
            return length > 1
    return False


def apply_contrast(spans: Records) -> None:
    """Weigh the `spans` of each sentence with `but`, whose verdict is what follows that word."""
    start = 0
    while start < len(spans):
        stop, last_contrast = start, -1
        while stop < len(spans) and spans[stop]["sentence"] == spans[start]["sentence"]:
            last_contrast = stop if spans[stop]["roles"] & Role.CONTRAST else last_contrast
            stop += 1
        if last_contrast >= 0:
            for index in range(start, last_contrast + 1):
                spans[index]["weight"] *= constants.BEFORE_CONTRAST_FACTOR
            for index in range(last_contrast + 1, stop):
                spans[index]["weight"] *= constants.AFTER_CONTRAST_FACTOR
        start = stop
