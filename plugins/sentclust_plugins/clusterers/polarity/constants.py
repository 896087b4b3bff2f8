"""The tuned constants of the `polarity` clusterer. Those of matching are in `common.lexicon`.

Unless a constant names other data, it was chosen on movie, book, electronics, kitchen, drug, game
and employer reviews and on Arabic tweets and restaurant reviews, at 20%, 50% and 80% positive.
Scores are on the scale of `LexiconScores.scores`.
"""

# Verdicts: explicit judgements, which locate the cut and the subject words.
MIN_VERDICT_WEIGHT = 2.5
"""The least net verdict weight of a document that counts as an anchor of its side."""
VERDICT_SCALE = 5.0
"""As a soft label, a document's net verdict weight w counts `tanh(w / VERDICT_SCALE)`."""

# Subject words.
BASELINE_AFFLICTION_RATE = 0.007
"""Bare afflictions per token in positive product reviews. A higher rate shows a subject."""
BASELINE_TOKENS = 100
"""The weight of that baseline in the estimate of a corpus's rate."""
LOG_RATIO_PER_WEIGHT = 0.3
"""The expected log of an entry's rate in positive over negative documents, per unit of weight."""
LOG_RATIO_SD = 0.3
"""The prior standard deviation of that log ratio."""
MAX_MULTIPLIER = 1.5
MIN_OPINION_MULTIPLIER = 0.25
"""An entry with a smaller multiplier is a subject word, and no opinion by itself."""

# Adaptation by ridge regression.
RIDGE_PENALTY = 2.0
RIDGE_ITERATIONS = 2
TARGET_SLOPE = 4.0
"""The regression's target is `tanh(TARGET_SLOPE * (score - cut))`."""
LETTER_NGRAM_NORM = 1.5
"""The norm of the Arabic letter n-grams in a feature row. That of the terms is 1."""
FULL_EXPLAINED_VARIANCE = 0.55
"""The share of the scores' variance that a prediction explains when it has all their polarity."""
BLEND_WEIGHT = (0.9, 1.2)
"""The prediction's weight beside the lexicon score: a constant, plus this times uncertainty."""
MAX_ADJUSTMENT = (0.15, 0.6)
"""The furthest that adaptation moves a score: a constant, plus this times uncertainty."""

# Calibration: priors of the mixture of two normal classes.
DEFAULT_MIDDLE, MIDDLE_SD = 0.01, 0.025
"""Halfway between the classes, when there are no anchors."""
HALF_GAP, HALF_GAP_SD = 0.375, 0.15
VARIANCE, VARIANCE_ROWS = 0.09, 10
MAX_EFFECTIVE_ROWS = 200
"""Real classes are not quite normal, so more rows than this must not outweigh the priors."""
ANCHOR_PRIOR_ROWS = 10
"""The anchors' midpoint has half its weight at this effective number of anchors."""
ANCHOR_DRIFT = 0.055
"""The smaller side's anchors include more misreadings, which moves the anchors' midpoint by this
much per unit of the log odds of the positive share."""
MAX_ANCHOR_LOG_ODDS = 2.5
PRIOR_ODDS_WEIGHT = 0.8
"""At full weight, the class odds would leave the smaller class well short of its share."""
SLOPE_FACTOR = 0.85
"""Some of the gap between the classes is only the regression agreeing with the lexicon."""
MAX_CUT = 0.3
"""However skewed the corpus, a plain complaint stays negative and plain praise positive."""
MAX_MIDDLE, MIN_HALF_GAP, MIN_VARIANCE, MAX_SLOPE = 0.3, 0.1, 0.04, 12
"""Duplicate texts form a point mass, which would shift the middle and shrink the variance to 0."""

# Opinion or no opinion: a logistic regression fitted on English tweets and sentences with neutral
# labels, on English and Arabic news, and on book, movie, drug and Arabic restaurant reviews.
OPINION_INTERCEPT = 1.09
EVIDENCE_COEFFICIENT = 1.45
"""Of `log(1 + evidence)`, in which a match that is no opinion counts `CUE_EVIDENCE_FACTOR`."""
CUE_EVIDENCE_FACTOR = 0.4
LENGTH_COEFFICIENT, LENGTH_OFFSET = -0.58, 20
"""Of `log(words + LENGTH_OFFSET)`."""
SUBJECTIVE_COEFFICIENT = 3.25
"""Of the log of observed over expected subjective words, each plus `SUBJECTIVE_SMOOTHING`."""
SUBJECTIVE_RATE, SUBJECTIVE_SMOOTHING = 0.04, 8
REPORTING_COEFFICIENT = -2.81
"""Of `log(1 + reporting words)`."""
OPINION_PRIOR_RANGE = (0.0, 2.0)
"""Limits on the corpus's log odds of an opinion, so that it never overrules a clear document."""
MAX_UNSUPPORTED_PROBABILITY = 0.25
"""The opinion probability of a document without an opinion match is at most this."""
NEUTRAL_CONFIDENCE = 0.3
"""Without an opinion, a score's distance from 0.5 is multiplied by this."""

# Refusal. These are limits, and were not tuned.
MIN_CHECKED_ROWS = 10
"""A smaller corpus is only checked row by row."""
MAX_SIDED_SHARE = 0.2
"""A corpus with almost no opinion is refused if a larger share of rows would get a side."""
OPINION_RATE_TOLERANCE = 0.8
"""`predict` accepts this share of the opinion rate that the model was fitted on, so that a domain
near the minimum is not refused by chance."""
MAX_SUBJECT_SHARE, MIN_ANCHOR_SHARE = 0.5, 0.1
"""The cut cannot be located if afflictions decide more rows and anchors are fewer than this."""
