"""The tuned constants of lexicon matching.

They were chosen on movie, book, electronics, kitchen, hotel, drug, game and employer reviews and on
Arabic tweets and restaurant reviews. Accuracy is flat around each of them.
"""

# Strengths: the absolute grade of an entry.
OPINION_STRENGTH = 2
"""The least strength of a match that is an opinion by itself."""
VERDICT_STRENGTH = 3
"""The least strength of a match that means the same in every domain."""
GRADE_EXPONENT = 0.3
"""A weight is `grade * (|grade| / 3) ** GRADE_EXPONENT`: strong words are also more reliable."""

# Scopes: the most tokens between a marker and an entry that it affects, plus one.
COORDINATOR_DISTANCE = 3
"""What `and` counts as within a scope. A word with `Role.TRANSPARENT` counts 0, and others 1."""
NEGATION_SCOPE = 3
FAR_NEGATION_SCOPE = 6
"""After a negator with `Role.FAR`."""
PHRASE_SCOPE = 6
"""After a wish, a past or background marker, or a comparison."""
CLAUSE_SCOPE = 12
"""After a concession, a request or the start of a question."""
OUTCOME_SCOPE = 4
"""Between an affliction and the marker that removes or causes it."""
SEVERITY_SCOPE = 2
"""Between an affliction and the adjective that grades it."""
MAX_REQUEST_TOKENS = 3
"""The longest sentence in which an opening comparative is a request: `faster delivery`."""

# Factors for praise and for blame within a scope.
NEGATED_FACTORS = (-0.7, -0.3)
"""`not good` is nearly `bad`, but `not terrible` is faint praise."""
UNREAL_FACTORS = (0.0, 0.6)
"""After a wish, a request or the start of a question."""
CONCESSION_FACTORS = (0.4, 0.4)
BACKGROUND_FACTORS = (0.3, 0.3)
PAST_FACTORS = (-0.4, 0.2)
COMPARISON_FACTORS = (-0.4, -0.2)
"""Praise for another product is blame for this one."""

# Factors for both signs.
BOOSTER_FACTOR = 1.6
SOFTENER_FACTOR = 0.4
BEFORE_CONTRAST_FACTOR = 0.4
AFTER_CONTRAST_FACTOR = 1.3

# Weights that replace an entry's own.
RELIEF_WEIGHT = 2.0
"""`stopped the leak`."""
WORSENING_WEIGHT = -2.5
"""`gave me a rash`, and `did not stop the leak`."""
ABSENCE_WEIGHT = 1.0
"""`no pain`."""
FAILURE_WEIGHT = -2.0
"""`never really worked`, for an entry with `Role.EXPECTED`."""

# From matches to a document's score.
OPENING_BONUS = 0.5
"""The extra weight of a document's first token. It decays over `OPENING_TOKENS`."""
OPENING_TOKENS = 12
CLOSING_BONUS = 0.3
"""The extra weight of a document's last token."""
REPETITION_EXPONENT = 0.6
"""Each of n uses of an entry in a document counts `n ** -REPETITION_EXPONENT`."""
SMOOTHING_BY_LENGTH = ((0, 20), (1, 4))
"""The smoothing constant rises from 1 to 4 as a document grows to 20 tokens."""

# Whether a corpus or a document can be judged.
MIN_OPINION_RATE = 1.6
"""Verdicts per 100 words. News and mailing lists have fewer, and reviews more."""
ARABIC_WORD_LENGTH = 1.7
"""With its clitics, an Arabic word says as much as this many English ones."""
MIN_CORPUS_FAMILIARITY = 0.27
"""The least share of known words in an English or Arabic corpus."""
MIN_DOCUMENT_FAMILIARITY = 0.08
"""The same for one document of `MIN_LANGUAGE_TOKENS` or more."""
MIN_LANGUAGE_TOKENS = 25
"""Fewer unknown words than this do not show a third language."""
MAX_FOREIGN_RATIO = 0.4
"""The most foreign function words per known word in an English or Arabic corpus."""
