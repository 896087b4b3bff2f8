"""`--learn-from`: correcting the sentiment estimates with known answers.

One correction is fitted to the known sides. If some answers are neutral, a second one is fitted to
whether a row gives an opinion. Both use only features that at least two documents have.
"""

import attrs
import numpy as np

from sentclust import Answers, Floats, Ints, State, parallel_map, warn
from sentclust_plugins.clusterers.polarity.calibration import compute_sigmoid
from sentclust_plugins.clusterers.polarity.correction import Predictors
from sentclust_plugins.clusterers.polarity.estimates import SentimentEstimates, build_clustering
from sentclust_plugins.clusterers.polarity.evidence import Evidence
from sentclust_plugins.common.lexicon.keywords import NEGATIVE, NEUTRAL, POSITIVE

MIN_LEARNED_OPINION_LOGIT = 1.0
"""Without neutral answers, learned words give a row an opinion if they add these log odds."""
_MIN_PROBABILITY = 1e-3


def has_both_sides(answers: Answers | None) -> bool:
    """Return whether `answers` has a negative and a positive row, which locate a cut."""
    return answers is not None and bool(np.isin((NEGATIVE, POSITIVE), answers.labels).all())


def fit_supervision(
    evidence: Evidence, estimates: SentimentEstimates, answers: Answers, state: State
) -> tuple[State, Ints]:
    """Return `state` with the corrections for `answers`, and the known rows' held-out labels."""
    if not has_both_sides(answers):
        warn(
            "--learn-from needs both a negative and a positive answer to learn the cut and the "
            "word weights. The given rows keep their answers."
        )
    folds = list(answers.iter_folds())
    *fold_states, full_state = parallel_map(
        lambda known: state | _fit_corrections(evidence, estimates, known),
        [*(training_answers for _, training_answers in folds), answers],
    )
    held_out_labels = np.full(len(answers.labels), -1)
    for (rows, _), fold_state in zip(folds, fold_states, strict=True):
        fold_estimates = apply_supervision(evidence, estimates, fold_state)
        held_out_labels[rows] = build_clustering(fold_estimates, fold_state).labels[rows]
    return full_state, held_out_labels


def apply_supervision(
    evidence: Evidence, estimates: SentimentEstimates, state: State
) -> SentimentEstimates:
    """Return `estimates` with the corrections in `state`, if it has any."""
    logits, probabilities = estimates.polarity_logits, estimates.opinion_probabilities
    if (side_weights := state.get("side_correction")) is not None:
        sides = Predictors(logits, evidence.features)
        logits = sides.apply_correction(side_weights)
        word_logits = sides.sum_words(side_weights) * np.sign(logits)
        is_learned_opinion = np.minimum(word_logits, np.abs(logits)) >= MIN_LEARNED_OPINION_LOGIT
        probabilities = np.maximum(probabilities, 0.5 * is_learned_opinion)
    if (opinion_weights := state.get("opinion_correction")) is not None:
        opinions = Predictors(_compute_opinion_logits(estimates), evidence.features)
        probabilities = compute_sigmoid(opinions.apply_correction(opinion_weights))
    probabilities = np.where(evidence.is_non_answer, estimates.opinion_probabilities, probabilities)
    return attrs.evolve(estimates, polarity_logits=logits, opinion_probabilities=probabilities)


def _fit_corrections(evidence: Evidence, estimates: SentimentEstimates, answers: Answers) -> State:
    is_usable = estimates.is_assignable & ~evidence.is_non_answer
    answers = answers.keep_known(is_usable)
    is_neutral = answers.labels == NEUTRAL
    is_sided = answers.is_known & ~is_neutral
    state: State = {}
    if has_both_sides(answers):
        state["side_correction"] = Predictors(
            estimates.polarity_logits, evidence.features
        ).fit_correction(
            answers.labels == POSITIVE,
            is_sided,
            is_usable & ~is_neutral & (estimates.opinion_probabilities >= 0.5),
        )
    if is_neutral.any() and is_sided.any():
        opinions = Predictors(_compute_opinion_logits(estimates), evidence.features)
        state["opinion_correction"] = opinions.fit_correction(is_sided, answers.is_known, is_usable)
    return state


def _compute_opinion_logits(estimates: SentimentEstimates) -> Floats:
    probabilities = np.clip(estimates.opinion_probabilities, _MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
    return np.asarray(np.log(probabilities / (1 - probabilities)))
