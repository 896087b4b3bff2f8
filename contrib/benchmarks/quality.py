"""Print the quality table: sentiment, topics and aspects on labelled sets, in percent.

python contrib/benchmarks/quality.py [SECTION...] [--preset NAME] [--set NAME]... [--data DIRECTORY]
"""

import argparse
import warnings
from collections.abc import Callable, Iterator, Sequence
from math import isnan, nan
from statistics import fmean

import attrs
from corpora import DataDirectory, parse_arguments
from markdown_table import print_table
from scoring import Scores
from scoring.aspects import score_aspects
from scoring.learn_from import score_sentiment_answers, score_topic_answers
from scoring.sentiment import (
    score_paper_methods,
    score_skewed,
    score_three_classes,
    score_two_classes,
)
from scoring.topics import score_topics

from sentclust.config.resolve import resolve_pipeline

REVIEWS = (
    "d1_movies", "d3_books", "d4_dvd", "d5_electronics", "d6_kitchen", "d7_hotels", "d8_gadgets",
)  # fmt: skip
DOMAINS = ("en_sent_drugs", "en_sent_horror_games", "en_sent_games", "en_sent_employers")
ARABIC = ("ar_sent_ajgt", "ar_sent_restaurants_qaym")
THREE_CLASS = ("en_sent3_tweets", "en_sent3_sentences", "ar_sent3_tweets")
NEWS = ("ar_news_sanad_khaleej", "ar_news_bbc", "ar_news_cnn", "en_topic_bbc", "en_topic_20ng_mini")
SHORT_TEXTS = (
    "en_topic_searchsnippets", "en_topic_stackoverflow", "en_topic_banking77", "en_topic_clinc",
    "en_topic_r8", "ar_topic_banking77", "ar_news_skynews",
)  # fmt: skip
ASPECTS = (
    "en_aspect_restaurants", "en_aspect_hotels", "en_aspect_laptops", "en_aspect_headsets",
    "en_aspect_boots", "ar_aspect_hotels",
)  # fmt: skip

HELD_OUT_SETS = frozenset(
    {
        "d2_snippets",
        "d4_dvd",
        "d8_gadgets",
        "ar_sent3_tweets",
        "en_aspect_hotels",
        "en_aspect_headsets",
    }
)
"""The sets on which no constant or word list was chosen. Every other set counts as tuned on."""


@attrs.frozen
class Section:
    """A table with a row for each of `sets`, their mean, and a row for each of `extra_sets`."""

    title: str
    score_set: Callable[[DataDirectory, str, str], Scores]
    sets: tuple[str, ...]
    extra_sets: tuple[str, ...] = ()
    preset: str = "sentiment"
    is_default: bool = True


SECTIONS = {
    "reviews": Section("Sentiment: reviews", score_two_classes, REVIEWS, ("d2_snippets",)),
    "domains": Section("Sentiment: other domains", score_two_classes, DOMAINS),
    "arabic": Section("Sentiment: Arabic", score_two_classes, ARABIC),
    "three-class": Section("Sentiment: three classes", score_three_classes, THREE_CLASS),
    "news": Section("Topics: news", score_topics, NEWS, preset="topics"),
    "topics": Section("Topics: other sets", score_topics, SHORT_TEXTS, preset="topics"),
    "aspects": Section("Aspects", score_aspects, ASPECTS, ("en_aspect_mixed",)),
    "skewed": Section(
        "Sentiment: unequal classes", score_skewed, REVIEWS, (*DOMAINS, *ARABIC), is_default=False
    ),
    "paper": Section(
        "Sentiment: the paper's methods", score_paper_methods, REVIEWS, ARABIC, is_default=False
    ),
    "learn-sentiment": Section(
        "Sentiment: 50 labels", score_sentiment_answers, (*REVIEWS, *DOMAINS), is_default=False
    ),
    "learn-topics": Section(
        "Topics: 100 labels",
        score_topic_answers,
        (*SHORT_TEXTS[:2], "en_topic_r8", "en_topic_bbc", "en_topic_20ng_mini"),
        preset="topics",
        is_default=False,
    ),
}


def generate_rows(section: Section, data: DataDirectory) -> Iterator[dict[str, str]]:
    """Yield the formatted rows of `section` as they are measured."""
    rows = []
    for name in (*section.sets, *section.extra_sets):
        rows.append(section.score_set(data, name, section.preset))
        yield _format_row(name, "no" if name in HELD_OUT_SETS else "yes", rows[-1])
        if len(rows) == len(section.sets) > 1:
            yield _format_row("**Mean**", "", _compute_means(rows))


def _compute_means(rows: Sequence[Scores]) -> Scores:
    """Return the mean of each column of `rows`, over the cells that hold a number."""
    means: Scores = {}
    for heading in rows[0]:
        cells = (row[heading] for row in rows)
        numbers = [cell for cell in cells if not isinstance(cell, str) and not isnan(cell)]
        means[heading] = fmean(numbers) if numbers else nan
    return means


def _format_row(title: str, tuning_status: str, scores: Scores) -> dict[str, str]:
    cells = {heading: _format_cell(cell) for heading, cell in scores.items()}
    return {"Set": title, "Tuned on": tuning_status} | cells


def _format_cell(cell: float | str) -> str:
    if isinstance(cell, str):
        return cell
    return "" if isnan(cell) else f"{100 * cell:.1f}"


def select_sections(names: Sequence[str], preset: str | None) -> list[Section]:
    """Return the sections `names`; with none, the default ones that `preset` can be scored on."""
    sections = [SECTIONS[name] for name in names]
    if not sections:
        sections = [section for section in SECTIONS.values() if section.is_default]
        if preset is not None:
            task = "sentiment" if resolve_pipeline({"preset": preset}).scores_polarity else "topics"
            sections = [section for section in sections if section.preset == task]
    return [attrs.evolve(section, preset=preset or section.preset) for section in sections]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="default: the first seven")
    parser.add_argument("--preset", help="a preset to score instead of `sentiment` or `topics`")
    parser.add_argument("--set", action="append", help="a set to score instead of the section's")
    data, arguments = parse_arguments(parser)
    if arguments.set and not arguments.sections:
        parser.error("--set needs a section, which determines the metrics")
    for section in select_sections(arguments.sections, arguments.preset):
        if arguments.set:
            section = attrs.evolve(section, sets=tuple(arguments.set), extra_sets=())
        print(f"\n### {section.title} (`{section.preset}`)\n")
        with warnings.catch_warnings(action="ignore"):
            print_table(generate_rows(section, data))


if __name__ == "__main__":
    main()
