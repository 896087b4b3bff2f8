"""The lexical grammar of the rule-based tokenizers.

A text is split at spaces into *chunks*, such as `(Don't`, and a chunk into *lexemes*: words,
numbers, emoji, emoticons and punctuation breaks, as they are written.

Both splitters return one UTF-8 buffer for all their input strings. In it, a space terminates each
part, and a part that is a single line feed terminates each string.

String patterns use polars' regex syntax, which has Unicode script classes and never backtracks.
"""

import html
import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from sentclust import Gap
from sentclust_plugins.common.text.markup import ASCII_WORD_BOUNDARY, build_markup_expression

if TYPE_CHECKING:
    import polars as pl

GAP_BY_PUNCTUATION = {
    **dict.fromkeys(".!?…؟۔。！？।॥\n\r\u2028\u2029", Gap.SENTENCE),
    **dict.fromkeys([*",;:()[]{}|•—–،؛，、；：（）\t", "--", "-"], Gap.CLAUSE),
}
"""The kind of break that each punctuation lexeme marks."""

# Character classes. An "unspaced" script is written without spaces between words.
_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_LETTER = rf"[{_UNSPACED_SCRIPTS}&&\p{{L}}]"
_ARABIC_LETTER = r"[\p{Arabic}&&\p{L}]"
# Digits of every script count as letters, so no alternative scans a long prefix and then fails.
_LETTER = rf"[\d[\p{{L}}--\p{{Arabic}}\p{{Katakana}}{_UNSPACED_SCRIPTS}ـー]]"
# Combining marks and invisible format characters continue a word; the keycap mark does not.
_CONTINUATION = r"[\p{M}\x{ad}\x{200c}-\x{200f}\x{2060}\x{feff}--\x{20e3}]"
_PICTOGRAPH = r"[\p{Extended_Pictographic}★☆♡✓✗--©®™‼⁉][\x{fe0f}\p{Emoji_Modifier}]*"

# Lexemes.
_ABBREVIATION = r"(?:[A-Za-z]\.){2,8}(?-u:\B)|(?:[Mm]rs?|Ms|[Dd]r|Prof|St|vs)\."
_NUMBER_WITH_SEPARATORS = r"\d+(?:[.,:/٫٬]\d+)+"
_LETTER_RUN = rf"{_LETTER}[{_LETTER}{_CONTINUATION}]*"
_WORD = rf"{_LETTER_RUN}(?:['’‘`´′]{_LETTER_RUN})*"
_ARABIC_WORD = rf"{_ARABIC_LETTER}[{_ARABIC_LETTER}ـ{_CONTINUATION}]*"
_KATAKANA_WORD = r"\p{Katakana}[\p{Katakana}ーｰﾞﾟ\p{M}]*"
_UNSPACED_RUN = rf"{_UNSPACED_LETTER}[{_UNSPACED_LETTER}\p{{M}}]*"
_EMOJI = rf"{_PICTOGRAPH}(?:\x{{200d}}{_PICTOGRAPH})*|\p{{Regional_Indicator}}{{2}}"
_EMOTICON = (
    rf"[:;=]'?-?(?:\)+|\(+(?-u:\B)|[DPp]+{ASCII_WORD_BOUNDARY})"
    rf"|:-?[/|\]\[*]$|:-?[Oo]$|</?3{ASCII_WORD_BOUNDARY}|\^_*\^|-_+-"
)
_ESCAPED_MARKS = "".join(rf"\x{{{ord(mark):x}}}" for mark in GAP_BY_PUNCTUATION if "-" not in mark)
# A single hyphen is a break only if it is a whole chunk: `well-made` has none.
_PUNCTUATION = rf"[{_ESCAPED_MARKS}]|--|^-$"
# The first alternative that matches wins.
_LEXEME = "(?m)" + "|".join(
    [
        _ABBREVIATION,
        _NUMBER_WITH_SEPARATORS,
        _WORD,
        _ARABIC_WORD,
        _KATAKANA_WORD,
        _UNSPACED_RUN,
        _EMOJI,
        _EMOTICON,
        _PUNCTUATION,
    ]
)

_URL_PATH = r"[^\s<>\x22\p{Han}\p{Hiragana}\p{Katakana}\p{Extended_Pictographic}，。]*"
_URL_OR_EMAIL = (
    rf"{ASCII_WORD_BOUNDARY}(?i-u:https?://|ftp://|www\.){_URL_PATH}"
    rf"|[a-zA-Z0-9.-]+\.(?:com|org|net|edu|gov|co|io|ly|me|be|gl)/{_URL_PATH}"
    r"|[a-zA-Z0-9._+-]+@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)+"
)

# Scraped text is often escaped twice. The semicolon is required, so `R&copy` is not `R©`.
_HTML_ENTITY = re.compile("&(?:amp;)?(#?[a-zA-Z0-9]{1,31};)")

_UNSPACED_LINE = re.compile(
    "\n([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u309f\u3400-\u9fff\U00020000-\U0003ffff].*)"
)


def split_chunks(texts: pl.Series) -> bytes:
    """Strip the markup of `texts` and return their chunks, in the module's buffer format."""
    return _encode_terminated(texts.to_frame().select_seq(_build_chunk_expression()), b" \n ")


def split_lexemes(lines: str) -> bytes:
    """Return the lexemes of the chunks in `lines`, without addresses, in the buffer format."""
    import polars as pl

    # polars spends milliseconds per call on a literal pattern, but caches a column of patterns.
    # The empty second row keeps the column from being treated as a literal.
    columns = {"lines": [_HTML_ENTITY.sub(_unescape_entity, lines), ""], "pattern": [_LEXEME] * 2}
    return _encode_terminated(pl.DataFrame(columns).select_seq(_build_lexeme_expression()), b" ")


@cache
def _build_chunk_expression() -> pl.Expr:
    # A line feed terminates a string in the buffer, so one inside a text becomes a carriage return.
    return build_markup_expression().str.replace_all("\n", "\r", literal=True).str.join(" \n ")


@cache
def _build_lexeme_expression() -> pl.Expr:
    import polars as pl

    without_addresses = pl.col("lines").str.replace_all(_URL_OR_EMAIL, " ")
    return without_addresses.str.extract_all(pl.col("pattern")).list.join(" ")


def split_unspaced_scripts(lines: str) -> str:
    """Replace each of `lines` that is in an unspaced script by its space-separated bigrams."""
    return _UNSPACED_LINE.sub(_format_character_bigrams, "\n" + lines)[1:]


def _encode_terminated(joined: pl.DataFrame, terminator: bytes) -> bytes:
    """Return the first string of `joined` as UTF-8, followed by `terminator`."""
    import polars as pl

    buffer: bytes = joined.to_series().cast(pl.Binary)[0]
    return buffer + terminator


def _unescape_entity(entity_match: re.Match[str]) -> str:
    return html.unescape("&" + entity_match[1]).replace("\n", "\r")


def _format_character_bigrams(line_match: re.Match[str]) -> str:
    """Return the line's overlapping bigrams; a combining mark stays with its base character."""
    text = line_match[1]
    starts = [
        index
        for index, character in enumerate(text)
        if index == 0 or not unicodedata.category(character).startswith("M")
    ]
    ends = [*starts[2:], len(text)]
    return "\n" + " ".join(text[start:end] for start, end in zip(starts, ends, strict=False))
