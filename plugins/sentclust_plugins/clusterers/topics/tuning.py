"""Tuned constants of the topic clusterers.

Those of the embedding and the search were chosen on the twelve corpora of the `news` and `topics`
benchmarks, and those of the encoder on the seven of `topics`. Those of seeded topics were chosen on
three aspect sets, BBC News, its headlines and a mix of review domains.
"""

# The embedding.
GRAPH_SAMPLE_SIZE = 3000
"""The maximum number of documents in the neighbour graph, which bounds the quadratic steps."""
MIN_DIMENSIONS = 64
"""The embedding has this many dimensions, or 2k if that is more."""
NEIGHBOUR_COUNT = 5
"""The neighbours of each document in the graph; fewer if the topics are small."""
SMOOTHING_PASSES = 2
"""How many times each vector is replaced by the weighted mean of its neighbours."""

# The search.
TRIAL_STARTS = (
    ("embedding", 0),
    ("terms", 0),
    ("embedding", 2),
    ("embedding", 0),
    ("embedding", 4),
    ("terms", 3),
)
"""For successive trials, the vectors that are clustered first and the number of clusters added to
k. Those are then merged by angle, which keeps a large topic whole where I2 would split it."""

# Seeded topics.
WORDS_PER_MENTION = 20
"""Seed words are decisive in a document that has at least one for this many words."""
SEED_BONUS = 0.5
"""What decisive seed words add to a document's cosines, divided among their topics."""
KERNEL_POWER = 4
"""Anchors propagate to other documents with weight cosine ** `KERNEL_POWER` in the embedding."""
MIN_ANCHOR_LIFT = 0.15
"""The anchor density, as a share of that around an anchor, at which a document joins its topic."""

# Text in another language.
MIN_RELATIVE_COVERAGE = 0.55
"""A document needs this multiple of the share of known words that is expected of a new one. It was
chosen on models of 30 to 1,000 rows of eight corpora, and 20 model-written foreign sentences."""

# `topics-neural`.
ENCODER_SHARE = 0.4
"""The encoder's share of a cosine, if the corpus has one script. Terms have the rest."""
ENCODER_CENTERING = 0.5
"""The share of the mean that is subtracted from encoder vectors. At 1, a large topic is split."""
MIN_SCRIPT_SHARE = 0.02
"""A script in a smaller share of the documents does not make a corpus multilingual."""
OFFSET_SHRINKAGE = 5
"""A script's offset is estimated as if it had this many more documents at the corpus mean."""
MAX_ENCODED_CHARACTERS = 400
"""The encoder reads this much of a document, which bounds its time. Terms cover all of it."""
MAX_ENCODED_DOCUMENTS = 5000
"""In a larger corpus, only the documents of the neighbour graph are encoded."""
