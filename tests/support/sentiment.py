"""Model-written reviews and helpers for the sentiment tests."""

import numpy as np

import sentclust

POSITIVE_REVIEWS = [
    "Great kettle, it boils fast and looks lovely.",
    "I love this blender and use it every day.",
    "The room was spotless and the staff were friendly.",
    "Can't complain, it does the job.",
    "الأكل لذيذ والخدمة ممتازة",
]
NEGATIVE_REVIEWS = [
    "The lid broke after a week. Waste of money.",
    "Not good at all, I sent it back.",
    "Rude staff and a dirty room.",
    "It looks nice but it does not work 😡",
    "المطعم وسخ وما أنصح فيه",
]
REVIEWS = POSITIVE_REVIEWS + NEGATIVE_REVIEWS


def get_cluster_names(assignment):
    """Return the cluster name of each row of `assignment`, or None if it is unassigned."""
    names = [name.text for name in assignment.model.names]
    return [names[label] if label >= 0 else None for label in assignment.labels]


def classify_texts(texts, **settings):
    return get_cluster_names(sentclust.run(texts, **settings))


def compute_calibration_error(probabilities, is_positive):
    """Return the expected calibration error over ten equal bins."""
    bins = np.minimum(probabilities * 10, 9).astype(int)
    return np.abs(np.bincount(bins, probabilities - is_positive)).sum() / len(is_positive)
