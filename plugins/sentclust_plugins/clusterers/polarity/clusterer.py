"""The `polarity` clusterer."""

from typing import ClassVar

import attrs
import numpy as np

from sentclust import Clusterer, Clustering, Layout, State, Task, Vectors, param, warn
from sentclust_plugins.clusterers.polarity.checks import check_cut, check_language, check_opinions
from sentclust_plugins.clusterers.polarity.constants import MIN_CHECKED_ROWS, OPINION_RATE_TOLERANCE
from sentclust_plugins.clusterers.polarity.estimates import SentimentEstimates, build_clustering
from sentclust_plugins.clusterers.polarity.evidence import (
    Evidence,
    collect_evidence,
    estimate_sentiment,
    fit_state,
)
from sentclust_plugins.clusterers.polarity.migrations import migrate_state
from sentclust_plugins.clusterers.polarity.supervision import (
    apply_supervision,
    fit_supervision,
    has_both_sides,
)
from sentclust_plugins.clusterers.polarity.user_words import build_lexicon_table
from sentclust_plugins.common.lexicon.constants import MIN_OPINION_RATE
from sentclust_plugins.common.lexicon.coverage import (
    compute_opinion_rate,
    describe_opinion_shortage,
)
from sentclust_plugins.common.lexicon.keywords import build_sentiment_names
from sentclust_plugins.common.lexicon.lexicon import load_default_lexicon


@attrs.frozen
class Polarity(Clusterer):
    """Negative, positive and neutral (no opinion), from a lexicon adapted to the corpus.

    The lexicon grades English and Arabic words, phrases and emoji. Negation, relief, wishes,
    questions, `but` and intensifiers change a grade in context. Documents with an explicit verdict
    show which other entries are only the corpus's subject, and those are discounted. With P a
    document's praise and N its blame,

        s = log((P + c) / (N + c)) / 2

    where c grows from 1 to 4 with its length. A ridge regression on the vectors, fitted to the
    other documents' sides, is averaged with s. A mixture of two normal classes, centred between
    the positive and the negative verdicts, gives the class shares and each document's probability
    of being positive, which is its score. A logistic model of the evidence finds the documents
    with no opinion: they are neutral with k = 3, and get a side and a score near 0.5 with k = 2.

    Source: this project. The context rules are those known as valence shifters.

    Cost: linear in the number of tokens. Above 20,000 documents it is fitted on a sample.
    """

    min_opinion: float = param(
        MIN_OPINION_RATE, "Refuse a corpus with fewer strong opinions per 100 words.", ge=0
    )

    accepts: ClassVar[tuple[Layout, ...]] = ("sparse",)
    is_thread_safe = True
    revision = 2
    needs_text = True
    reads_words = True
    takes_words = True
    takes_answers = True
    word_groups = "polarity"
    score_kind = "polarity"
    k_range = (2, 3)
    sample = 20_000

    def prepare(self) -> None:
        load_default_lexicon()

    def cluster(self, vectors: Vectors, task: Task) -> Clustering:
        evidence, state = fit_state(vectors, build_lexicon_table(task.words), task.k)
        if self.min_opinion:
            check_language(evidence)
        estimates, state = self.fit_estimates(vectors, evidence, state, task)
        held_out_labels = None
        if task.answers is not None:
            state, held_out_labels = fit_supervision(evidence, estimates, task.answers, state)
        clustering = self._label_documents(evidence, estimates, state)
        if has_both_sides(task.answers) and describe_opinion_shortage(
            evidence.matches, self.min_opinion
        ):
            state["skips_opinion_check"] = np.ones(1, bool)
        elif self.min_opinion:
            check_opinions(evidence, clustering.labels, self.min_opinion)
        state["opinion_rate"] = np.array([compute_opinion_rate(evidence.matches)])
        names = build_sentiment_names(evidence.matches, clustering.labels, task.k)
        return attrs.evolve(
            clustering, state=state, names=dict(enumerate(names)), held_out_labels=held_out_labels
        )

    def assign(self, vectors: Vectors, state: State) -> Clustering:
        return self._assign_documents(vectors, state)[1]

    def predict(self, vectors: Vectors, state: State) -> Clustering:
        evidence, clustering = self._assign_documents(vectors, state)
        if self.min_opinion and len(vectors) >= MIN_CHECKED_ROWS:
            check_language(evidence)
            if "skips_opinion_check" not in state:
                fitted_rate = max(clustering.state["opinion_rate"][0], self.min_opinion)
                min_rate = min(self.min_opinion, OPINION_RATE_TOLERANCE * fitted_rate)
                check_opinions(evidence, clustering.labels, min_rate)
        return clustering

    def fit_estimates(
        self, vectors: Vectors, evidence: Evidence, state: State, task: Task
    ) -> tuple[SentimentEstimates, State]:
        """Return the estimates for the fitted `vectors`, and `state` with all that they need."""
        if self.min_opinion and not has_both_sides(task.answers):
            check_cut(evidence)
        return estimate_sentiment(evidence, state), state

    def compute_estimates(
        self, vectors: Vectors, evidence: Evidence, state: State
    ) -> SentimentEstimates:
        """Return the estimates for `vectors`, whose `evidence` was collected under `state`."""
        return estimate_sentiment(evidence, state)

    def _assign_documents(self, vectors: Vectors, state: State) -> tuple[Evidence, Clustering]:
        state = migrate_state(state)
        evidence = collect_evidence(vectors, state)
        estimates = self.compute_estimates(vectors, evidence, state)
        return evidence, self._label_documents(evidence, estimates, state)

    def _label_documents(
        self, evidence: Evidence, estimates: SentimentEstimates, state: State
    ) -> Clustering:
        if evidence.is_unreadable.any():
            warn("Documents in a language other than English or Arabic were given no sentiment.")
        return build_clustering(apply_supervision(evidence, estimates, state), state)
