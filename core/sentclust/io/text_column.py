"""Ranking the columns of a table by how likely each is to hold the documents.

A column's score is its vocabulary size times a weight for its name and a factor for its content.
Vocabulary size favours free text: constants, checkbox lists and template replies reuse few words.
"""

import re
import unicodedata
from collections import Counter

import attrs
import polars as pl

from sentclust.io.names import TEXT_NAMES, normalize_name
from sentclust.io.values import JSON, cast_to_text

# Chosen on the model-written exports in tests/core/io/test_exports.py.
SAMPLE_ROWS = 300
TEXT_WEIGHT = 8.0  # A name such as `review`, or a question. Unknown names have weight 1.
METADATA_WEIGHT = 0.01  # A reply, an identifier, or a closed set of answers.
SHORT_TEXT_FACTOR = 0.1  # Applies below MIN_FREE_TEXT_WORDS, unless the name is a text name.
MIN_FREE_TEXT_WORDS = 2.5  # Mean words per value.
MIN_RIVAL_RATIO = 1 / 3  # A score above this share of the best one makes the choice ambiguous.
MAX_CHOICES = 12  # Distinct values in a closed question.

_POSITIVE = re.compile(r"\b(pros?|positives?|liked?|likes|advantages|ايجابي(ه|ات)?|مميزات|مزايا)\b")
_NEGATIVE = re.compile(r"\b(cons?|negatives?|disliked?|dislikes|disadvantages|سلبي(ه|ات)?|عيوب)\b")
_TEXT = re.compile(
    r"\b(text|reviews?|body|content|comments?|feedback|tweets?|message|article|sentence|document|"
    r"verbatims?|said|says|wrote|opinions?|remarks?|thoughts|impressions?|complaints?|suggestions?|"
    r"نص|محتوي|تغريده|مقال|خبر|"
    r"(مراجع|ملاحظ)(ه|ات|تك|اتك)|تعليق(ات|ك|اتك)?|راي(ك)?|شكوي|اقتراح(ات|اتك)?|رساله)\b"
    rf"|(ticket|issue|problem|case) description$|{_POSITIVE.pattern}|{_NEGATIVE.pattern}"
)
_QUESTION = re.compile(r"[?؟]|^(please|tell|describe|explain|what|why|how|يرجي|اكتب|ما|لماذا|كيف) ")
_PERSONAL_QUESTION = re.compile(
    r"\b(your (\w+ )?(name|e ?mail|phone|address|title)|اسمك|بريدك|عنوانك|هاتفك)\b"
)
_REPLY_NAME = re.compile(
    r"\b(reply|replies|replied|owner|developer|resolution|action taken|رد|ردود|اجراء)\b"
    r"|\b(agent|admin|internal|moderator|clos(e|ing|ure)|work|status) (comment|note|message|text)"
    r"|^(?=.*\b(response|answer)\b).*\b(manage(ment|r)|hotel|business|company|seller|agent|host|"
    r"property|staff|support|vendor|merchant|store|shop|restaurant|brand|our)\b"
)
_NAME_WEIGHTS = {
    METADATA_WEIGHT: re.compile(
        rf"{_REPLY_NAME.pattern}|\b(ids?|(user)?name|author|reviewer|url|link|date|time(stamp)?|at|"
        r"type|status|count|code|language|e ?mail|address( line)?( \d)?|location|city|country|"
        r"tags?|categor(y|ies)|version|agent|rating|score|bio)$"
        r"|^(اسم|مقدم|صاحب|كاتب|رقم|تاريخ|رابط|نوع|مدينه|بريد)\b"
        r"|\b(product|item|app|hotel|user|author|video|listing)\b.*\b(description|title|details|"
        r"features)\b|^وصف (منتج|فندق|تطبيق)"
    ),
    0.15: re.compile(
        r"\b(title|headline|heading|subject|summary|short description|question|عنوان|موضوع|ملخص)\b"
    ),
    0.5: re.compile(r"\b(translat\w+|html|display|clean(ed)?|ترجمه)\b"),
}
"""The weight of a name that is not a question. The first matching pattern applies."""
_REPLY_PHRASE = re.compile(
    r"^\W*(dear|عزيز\w+)\b|\bthanks?( you)?[\w ]{0,15} for (your|taking|sharing|choosing|letting)"
    r"|\bwe(['’]re| are)? (\w+ )?(sorry|apologi[sz]e|glad|delighted|appreciate)|sorry to hear"
    r"|نشكرك|نعتذر|يسعدنا|يؤسفنا|نأسف"
)
_WORD = re.compile(r"(?<![^\s(\"“«])(?:[^\W\d_]+(?![\w@/]|[.:-][\w/])|[☀-➿🌀-🫿])")


@attrs.frozen
class Candidate:
    """A column that contains words, with its score."""

    name: str
    score: float
    name_weight: float
    is_plausible: bool
    """Whether it is free text, or is named as text and is not a closed set of answers."""
    texts: list[str]


def split_name(name: str) -> str:
    """Return the words of `name` in lower case, without diacritics or the Arabic article."""
    name = re.sub(r"\.(label|value|rendered)$", "", name)
    name = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).casefold()
    name = re.sub(r"[\u0300-\u036f\u064b-\u0655]", "", name).replace("ة", "ه").replace("ى", "ي")
    return " ".join(word.removeprefix("ال") for word in re.findall(r"[^\W_]+|[?؟]", name))


def weigh_name(name: str) -> float:
    """Return the prior weight of a column called `name`."""
    words = split_name(name)
    if set(words.split()) == {"text"}:
        return 100 * TEXT_WEIGHT
    if _QUESTION.search(words):
        return METADATA_WEIGHT if _PERSONAL_QUESTION.search(words) else TEXT_WEIGHT
    if name.startswith("parent."):  # A field of the JSON object that contains the records.
        return METADATA_WEIGHT
    for weight, pattern in _NAME_WEIGHTS.items():
        if pattern.search(words) and len(name.split()) < 7:
            return weight
    return TEXT_WEIGHT if _TEXT.search(words) else 1.0


def score_column(column: pl.Series, name: str, wording: str) -> Candidate | None:
    """Score the `column` called `name`, whose question or name is `wording`; None if wordless."""
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum, pl.Object, JSON):
        return None
    values = column.alias("").drop_nulls()
    sample = cast_to_text(values.gather_every(1 + len(values) // SAMPLE_ROWS)).drop_nulls()
    texts = [text for text in sample.str.head(500).str.to_lowercase() if text.strip()]
    texts = [text for text in texts if not re.match(r"\[?\{|\[[\"'\]\d]", text)]
    if not any(re.search(r"[^\W\d_]|[☀-➿🌀-🫿]", text) for text in texts):
        return None
    words = _WORD.findall(" ".join(texts))
    is_long = len(words) >= MIN_FREE_TEXT_WORDS * len(texts)
    name_weight = weigh_name(wording)
    has_text_name = name_weight >= TEXT_WEIGHT and not _QUESTION.search(split_name(wording))
    is_metadata = _is_closed_set(texts, has_text_name and is_long) or (
        normalize_name(name) not in TEXT_NAMES
        and 2 * sum(bool(_REPLY_PHRASE.search(text)) for text in texts) > len(texts)
    )
    factor = 1 if is_long or has_text_name else SHORT_TEXT_FACTOR
    weight = min(name_weight, TEXT_WEIGHT) * METADATA_WEIGHT if is_metadata else name_weight
    is_plausible = factor == 1 and not is_metadata and name_weight > METADATA_WEIGHT
    score = (len(set(words)) + 0.1) * weight * factor
    return Candidate(name, score, name_weight, is_plausible, texts)


def _is_closed_set(texts: list[str], is_named_free_text: bool) -> bool:
    """Return whether `texts` are a constant, or single or multiple choices from a short list."""
    distinct = set(texts)
    if len(distinct) == 1:
        return len(texts) > 2
    if len(distinct) <= min(MAX_CHOICES, len(texts) / 2) and not is_named_free_text:
        return True
    options = Counter(option.strip() for text in distinct for option in re.split("[;,|،؛]", text))
    return len(options) <= 3 * MAX_CHOICES and options.total() >= 2 * len(options)


def select_candidates(candidates: list[Candidate]) -> list[Candidate]:
    """Return the best of `candidates`, and those with a better name or a similar score."""
    best = max(candidates, key=lambda candidate: candidate.score)
    threshold = (best.name_weight, MIN_RIVAL_RATIO * best.score)
    rivals = [c for c in candidates if c.is_plausible and (c.name_weight, c.score) > threshold]
    return [
        best,
        *(other for other in rivals if other is not best and not _is_variant(other, best)),
    ]


def _is_variant(first: Candidate, second: Candidate) -> bool:
    """Return whether two columns hold the same texts, such as a raw and a cleaned version."""
    pairs = [
        (set(a.split()), set(b.split())) for a, b in zip(first.texts, second.texts, strict=False)
    ]
    return 2 * sum(2 * len(a & b) > len(a | b) for a, b in pairs) > len(pairs)


def find_opposed_pair(selected: list[Candidate], candidates: list[Candidate]) -> list[str]:
    """Return the names of two `candidates` such as pros and cons, if they include `selected`."""
    sides: dict[str, bool] = {}
    for candidate in candidates:
        words = split_name(candidate.name)
        is_positive, is_negative = bool(_POSITIVE.search(words)), bool(_NEGATIVE.search(words))
        if candidate.is_plausible and is_positive != is_negative and not _QUESTION.search(words):
            sides[candidate.name] = is_positive
    is_pair = sorted(sides.values()) == [False, True]
    return list(sides) if is_pair and all(other.name in sides for other in selected) else []
