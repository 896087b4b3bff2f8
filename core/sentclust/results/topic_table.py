"""Topic by sentiment: the polarity of each topic, with a positive and a negative quote."""

import attrs

from sentclust.config.seed_words import POLARITIES
from sentclust.results.assignment import Assignment
from sentclust.results.quotes import select_topic_quotes


@attrs.frozen
class TopicRow:
    """One topic, cross-tabulated with the main clusters."""

    number: int
    name: str
    size: int
    counts: dict[str, int]
    """The topic's number of documents in each main cluster, by cluster name."""
    negative_share: float | None
    """Among the assigned documents. None if there are none, or if no cluster is `negative`."""
    praise: str
    complaint: str
    """Like `praise`, a sentence from the documents, or empty if none is confident enough."""


def build_topic_table(main: Assignment, topics: Assignment) -> list[TopicRow]:
    """Return a row for each cluster of `topics`, cross-tabulated with the clusters of `main`."""
    main_names = [name.text for name in main.model.names]
    contingency = main.observations.count_topics_by_cluster(main.model)[:, :-1]
    negative, positive = POLARITIES
    quotes = select_topic_quotes(main, topics)
    rows = []
    for number, (name, size) in enumerate(zip(topics.model.names, topics.sizes, strict=True)):
        counts = dict(zip(main_names, contingency[number].tolist(), strict=True))
        total = sum(counts.values())
        rows.append(
            TopicRow(
                number=number,
                name=name.text,
                size=int(size),
                counts=counts,
                negative_share=counts[negative] / total if negative in counts and total else None,
                praise=quotes.get((number, positive), ""),
                complaint=quotes.get((number, negative), ""),
            )
        )
    return rows
