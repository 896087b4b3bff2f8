"""The evaluators that compare a cluster's name with the polarity of a label."""

from collections.abc import Mapping
from typing import Any, ClassVar

import attrs
import numpy as np

from sentclust import Evaluator, Outcome, map_labels_to_polarity, warn

_MAX_LABELS_IN_WARNING = 6

# These lists belong to the model formats, so they must not follow changes to the presets.
_FORMAT_1_CLUSTERERS = ("polarity", "polarity-neural")
_FORMAT_1_EVALUATORS = {
    "polarity-accuracy", "accuracy", "balanced-accuracy", "purity", "entropy", "f-measure", "nmi",
    "ari",
}  # fmt: skip
_FORMAT_2_EVALUATORS = ("polarity-accuracy", "negative-recall", "positive-recall", "neutral-recall")


@attrs.frozen
class PolarityAccuracy(Evaluator):
    """The share of documents whose cluster name is the polarity of their label, with no matching.

    Labels may be pos, neg and neutral (also in full or in Arabic), 1 and 0, 1, 0 and -1, or star
    ratings, of which 4 and 5 are positive, 3 neutral, and 1 and 2 negative. Neutral labels are
    skipped if no cluster is named neutral. An unassigned document counts as an error, as does one
    in a cluster with any other name. There is no score if the labels are of another kind.

    Source: this project.

    Cost: linear in the documents.
    """

    revision = 2
    needs_names = True

    def score(self, outcome: Outcome) -> float | None:
        counts = _count_by_polarity(outcome)
        if counts is None and {"positive", "negative"} & set(outcome.names):
            example_labels = ", ".join(outcome.class_names[:_MAX_LABELS_IN_WARNING])
            warn(
                f"No polarity-accuracy: the labels ({example_labels}) must be pos and neg, "
                "1 and 0, or 1 to 5 stars."
            )
        if not counts:
            return None
        correct_count, document_count = np.sum(list(counts.values()), axis=0)
        return float(correct_count / document_count)

    def baseline(self, outcome: Outcome) -> float | None:
        sizes = [size for _, size in (_count_by_polarity(outcome) or {}).values()]
        return max(sizes) / sum(sizes) if sizes else None

    def migrate_settings(self, settings: Mapping[str, Any], model_format: int) -> Mapping[str, Any]:
        # The default evaluators of format 1 match clusters to classes, so they can score inverted
        # sentiment as correct. Any other list was the user's choice, and is kept.
        is_sentiment = (
            model_format == 1 and settings["cluster"].partition(":")[0] in _FORMAT_1_CLUSTERERS
        )
        if is_sentiment and set(settings["evaluate"]) == _FORMAT_1_EVALUATORS:
            return {**settings, "evaluate": _FORMAT_2_EVALUATORS}
        return settings


@attrs.frozen
class _PolarityRecall(Evaluator):
    polarity: ClassVar[str]
    needs_names = True

    def score(self, outcome: Outcome) -> float | None:
        correct_count, size = (_count_by_polarity(outcome) or {}).get(self.polarity, (0, 0))
        return correct_count / size if size else None


@attrs.frozen
class NegativeRecall(_PolarityRecall):
    """The share of the documents labelled negative that are in the cluster named negative.

    It reads labels as `polarity-accuracy` does.

    Source: the usual definition of recall.

    Cost: linear in the documents.
    """

    polarity = "negative"


@attrs.frozen
class PositiveRecall(_PolarityRecall):
    """The share of the documents labelled positive that are in the cluster named positive.

    It reads labels as `polarity-accuracy` does.

    Source: the usual definition of recall.

    Cost: linear in the documents.
    """

    polarity = "positive"


@attrs.frozen
class NeutralRecall(_PolarityRecall):
    """The share of the documents labelled neutral or 3 stars that are in the cluster named neutral.

    It reads labels as `polarity-accuracy` does. There is no score without such a cluster.

    Source: the usual definition of recall.

    Cost: linear in the documents.
    """

    polarity = "neutral"


def _count_by_polarity(outcome: Outcome) -> dict[str, tuple[int, int]] | None:
    """Return the correct and total count of each scored polarity; None for other kinds of label."""
    if (polarities := map_labels_to_polarity(outcome.class_names)) is None:
        return None
    counts = {}
    for polarity in dict.fromkeys(polarities):
        if polarity != "neutral" or polarity in outcome.names:
            by_cluster = outcome.table[:, np.array(polarities) == polarity].sum(axis=1)
            correct_count = by_cluster[:-1][np.array(outcome.names) == polarity].sum()
            counts[polarity] = int(correct_count), int(by_cluster.sum())
    return counts
