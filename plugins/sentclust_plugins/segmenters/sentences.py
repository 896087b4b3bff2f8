"""The `sentences` segmenter."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, ClassVar

import attrs

from sentclust import Segmenter, Segments, get_thread_count, parallel_map, split_text_blocks
from sentclust_plugins.segmenters.markers import MARKER, mark_matches, split_at_markers

if TYPE_CHECKING:
    import polars as pl

_BLOCK_BYTES = 1 << 23
"""The text that all threads process at a time. A block has a fixed cost of about 10 ms."""
_MAX_BLOCK_COUNT = 8
_TERMINATORS = (".", "!", "?", "؟", "…", "۔", '."', '!"', '?"', ".)", "!)", ".”")
_ABBREVIATIONS = "Mr Mrs Ms Dr Prof St Ave approx Approx e.g i.e vs a.m p.m U.S U.K ft oz lbs"
_TAGS = ("<br>", "<br/>", "<br />", "<BR>", "<p>", "</p>", "<li>", "</li>", "<div>", "</div>")
# `good.The`, `good...bad` and Arabic without a space. The marker replaces the last terminator.
_UNSPACED_END = r"[.!?]([A-Z][a-z ]|[ء-ي])|[.!?]([.!?][a-z])"
# A long line before a lower-case letter is only a wrapped paragraph.
_LINE_ENDS = (r"(?m)(^[^\n]{0,50}|[.!?]\r?)\n()", r"()\n([^a-z])")


@cache
def build_sentence_replacements() -> dict[str, str]:
    """Return each literal sentence boundary with its marked form. Earlier entries win."""
    protected = [f" {word}. " for word in _ABBREVIATIONS.split()] + ["Mr. ", "Mrs. ", "Dr. "]
    return {
        **{text: text for text in protected},
        **{f"{end} ": end + MARKER for end in _TERMINATORS},
        **{text: MARKER * len(text) for text in (*_TAGS, "\u2028", "•", " | ", "。")},
    }


@attrs.frozen
class Sentences(Segmenter):
    """Sentences, by their punctuation, line breaks and HTML breaks, in English and Arabic.

    Decimal numbers, host names and common abbreviations do not end a sentence.

    Source: the project's own rules.

    Cost: linear in the length of the text.
    """

    fallbacks: ClassVar[Mapping[int, str]] = {}
    """The patterns that split long segments; see `split_at_markers`."""

    is_thread_safe = True

    def segment(self, texts: pl.Series) -> Segments:
        def segment_block(block: pl.Series) -> Segments:
            return split_at_markers(self.mark_boundaries(block), self.fallbacks)

        blocks = split_text_blocks(
            texts, _BLOCK_BYTES // min(get_thread_count(), _MAX_BLOCK_COUNT)
        ) or [texts]
        return Segments.from_parts(parallel_map(segment_block, blocks))

    def get_replacements(self) -> dict[str, str]:
        """Return each literal boundary with its marked form."""
        return build_sentence_replacements()

    def mark_boundaries(self, texts: pl.Series) -> pl.Series:
        """Return `texts` with one character replaced by `MARKER` at each boundary."""
        marked = texts.str.replace_many(self.get_replacements(), leftmost=True)
        if marked.str.contains("\n", literal=True).any():
            for pattern in _LINE_ENDS:
                marked = mark_matches(marked, pattern)
        return marked.str.replace_all(_UNSPACED_END, MARKER + "${1}${2}")
