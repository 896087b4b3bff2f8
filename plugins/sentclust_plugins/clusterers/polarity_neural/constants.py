"""The tuned constants of `polarity-neural`, chosen for its two default encoders."""

# From an encoder's vector to a score on the scale of the lexicon's.
ENGLISH_OFFSET = 0.015
"""Without it, a balanced corpus of product reviews is about 47% positive."""
WINDOW_WORDS, LENGTH_EXPONENT = 170, 0.4
"""A text of several windows has more description to dilute its verdict, so it is scaled up."""
SCORE_SLOPE, MAX_SCORE = 3, 0.8
"""Without this limit, a few effusive texts would form a class of their own."""

# Turning the English axis towards the corpus. Chosen on drug, game and employer reviews.
TARGET_SLOPE = 6.0
"""The regression's target is `tanh(TARGET_SLOPE * (blended score - cut))`."""
AXIS_PENALTY = 10.0
"""The ridge penalty, in units of the mean squared norm of a centred vector."""
AXIS_PRIOR_ROWS = 100
"""The correction has half its weight at this many rows."""
MIN_ANCHOR_SCORE = 0.3
"""A blended score this far from 0 anchors the cut, as an explicit verdict does in `polarity`."""

# The encoder's weight beside the lexicon.
PRIMARY_WEIGHT = 0.7
"""The English encoder is more accurate than the lexicon."""
SECONDARY_WEIGHT = 0.25
"""For the multilingual encoder, and for a verdict in emoji or in the words of `--words`."""

# Opinion or no opinion: a logistic model chosen on English tweets and sentences.
OPINION_INTERCEPT = -1.0
MULTILINGUAL_OFFSET = 0.6
"""That encoder moves a blended score less. Chosen on 600 Arabic tweets."""
INTENSITY_COEFFICIENT = 3.65
"""Of the absolute blended score."""
POSITION_COEFFICIENT = 2.7
"""Of the position on the opinion axis."""
SUPPORT_COEFFICIENT = 0.3
"""Of having an opinion match."""
FACTUAL_LOGIT = -1.0
"""The lexicon's opinion logit counts only below this, where it marks a long factual text."""

# How much is encoded whatever `share` is: about a minute of work. These are limits, not tuned.
BUDGET_WORDS = 300_000
MIN_ENCODED_ROWS, MAX_BUDGET_ROWS = 2_000, 10_000
SAMPLE_SHARE = 0.25
"""The part of the encoded rows that is a random sample, up to `MIN_ENCODED_ROWS`."""
