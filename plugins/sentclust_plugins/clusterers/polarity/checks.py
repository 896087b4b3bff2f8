"""The checks on a whole corpus, which are the same for `run` and `predict`."""

import numpy as np

from sentclust import Ints, SentclustError, warn
from sentclust_plugins.clusterers.polarity import constants
from sentclust_plugins.clusterers.polarity.evidence import Evidence
from sentclust_plugins.common.lexicon.coverage import describe_opinion_shortage
from sentclust_plugins.common.lexicon.keywords import NEGATIVE, POSITIVE

_TOPICS_ADVICE = (
    "Use --preset topics to group it by subject, or give its opinion words with --words."
)


def check_language(evidence: Evidence) -> None:
    """Raise `SentclustError` if the corpus of `evidence` is in a third language."""
    if evidence.language.is_third_language():
        raise _build_refusal("it is not in English or Arabic")


def check_opinions(evidence: Evidence, labels: Ints, min_opinion_rate: float) -> None:
    """Raise `SentclustError` if `labels` give sides to a corpus below `min_opinion_rate`."""
    if len(labels) < constants.MIN_CHECKED_ROWS:
        return
    if shortage := describe_opinion_shortage(evidence.matches, min_opinion_rate):
        if np.isin(labels, (NEGATIVE, POSITIVE)).mean() > constants.MAX_SIDED_SHARE:
            raise _build_refusal(shortage)
        warn(f"Most of this text is neutral: {shortage}. {_TOPICS_ADVICE}")


def check_cut(evidence: Evidence) -> None:
    """Raise `SentclustError` if afflictions decide most rows and too few rows have a verdict.

    The afflictions may then be complaints or the corpus's subject, and nothing shows which.
    """
    matches, row_count = evidence.matches, len(evidence.anchors)
    signed_sizes = np.abs(matches.weights) * np.where(matches.is_bare_affliction, 1, -1)
    subject_share = np.mean((matches.sum_by_document(signed_sizes) > 0) & evidence.is_supported)
    anchor_count = np.count_nonzero(evidence.anchors)
    if (
        row_count >= constants.MIN_CHECKED_ROWS
        and subject_share > constants.MAX_SUBJECT_SHARE
        and anchor_count < constants.MIN_ANCHOR_SHARE * row_count
    ):
        raise SentclustError(
            "polarity cannot locate the cut between negative and positive: "
            f"{subject_share:.0%} of the rows rest on words that may be their subject, such as "
            f"symptoms or damage, and only {anchor_count:,} give an explicit verdict. Label some "
            "rows and give --learn-from COLUMN, or use --preset sentiment-neural."
        )


def _build_refusal(reason: str) -> SentclustError:
    return SentclustError(
        f"polarity cannot judge the sentiment of this text: {reason}. {_TOPICS_ADVICE}"
    )
